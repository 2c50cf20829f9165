// Stands in for the parts of Unity that the package uses, on open ground, and runs the sample for two minutes. It finds
// mistakes in our own code. It cannot show that Unity's real interface is as written here.
using System;
using System.Reflection;

static class Player
{
    static int Main()
    {
        var fight = new BossFight();
        Action<string> send = name => typeof(BossFight).GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(fight, null);
        send("Start");
        for (var frame = 0; frame < 6000; frame++) send("FixedUpdate");
        send("OnDestroy");
        return UnityEngine.Debug.All.Contains("The fight ends in a win") ? 0 : 1;
    }
}

namespace AOT
{
    public class MonoPInvokeCallbackAttribute : Attribute { public MonoPInvokeCallbackAttribute(Type type) { } }
}

namespace UnityEngine
{
    public enum PrimitiveType { Capsule }
    public enum QueryTriggerInteraction { Ignore }
    public class Transform { public Vector3 position; }
    public class MonoBehaviour { public static void Destroy(GameObject body) { } }
    public static class Time { public static float fixedDeltaTime => 0.02f; }
    public static class Physics { public static bool Linecast(Vector3 from, Vector3 to, int mask, QueryTriggerInteraction triggers) => false; }

    public static class Debug
    {
        public static string All = "";
        public static void Log(object line) { Console.WriteLine(line); All += line; }
    }

    public class GameObject
    {
        public string name;
        public int layer;
        public Transform transform { get; } = new Transform();
        public static GameObject CreatePrimitive(PrimitiveType type) => new GameObject();
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator *(Vector3 a, float by) => new Vector3(a.x * by, a.y * by, a.z * by);

        public static Vector3 MoveTowards(Vector3 from, Vector3 to, float most)
        {
            var way = to + from * -1;
            var length = (float)Math.Sqrt(way.x * way.x + way.y * way.y + way.z * way.z);
            return length <= most ? to : from + way * (most / length);
        }
    }
}

namespace UnityEngine.AI
{
    public enum NavMeshPathStatus { PathComplete }
    public struct NavMeshHit { public Vector3 position { get; set; } }

    public class NavMeshPath
    {
        public NavMeshPathStatus status => NavMeshPathStatus.PathComplete;
        public int GetCornersNonAlloc(Vector3[] corners) => 2;
    }

    public static class NavMesh
    {
        public const int AllAreas = -1;
        public static bool CalculatePath(Vector3 from, Vector3 to, int areas, NavMeshPath path) => true;

        public static bool SamplePosition(Vector3 at, out NavMeshHit hit, float distance, int areas)
        {
            hit = new NavMeshHit { position = at };
            return true;
        }
    }
}
