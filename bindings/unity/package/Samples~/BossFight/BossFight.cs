using System.Collections.Generic;
using Holdthreat;
using Holdthreat.Events;
using UnityEngine;

/// <summary>Add this to an empty object and press Play. It plays a fight with capsules, and logs how that goes.</summary>
public sealed class BossFight : MonoBehaviour
{
    /// <summary>The capsules go on Unity's layer Ignore Raycast, so that they block nobody's sight.</summary>
    const int FighterLayer = 2;

    /// <summary>The name of a bundled encounter.</summary>
    public string Encounter = "warchief";

    readonly Dictionary<ulong, GameObject> bodies = new Dictionary<ulong, GameObject>();
    readonly List<Walk> walks = new List<Walk>();
    World world;

    void Start()
    {
        using (var content = Content.Open(Encounter)) world = new World(content, 7, Setup.Hosted);
        world.SetLevel(new UnityLevel());
    }

    void FixedUpdate()
    {
        world.Update(Time.fixedDeltaTime);
        while (world.Poll(out var happened))
        {
            if (happened.Is(out SpawnedEvent spawned)) AddBody(spawned);
            else if (happened.Is(out DespawnedEvent gone) && bodies.Remove(gone.Unit, out var body)) Destroy(body);
            else if (happened.Is(out ThrownEvent thrown)) Place(thrown.Unit, thrown.Point.ToVector3());
            else if (happened.Is(out DisplacedEvent moved)) Place(moved.Unit, moved.Point.ToVector3());
            else if (happened.Is(out DiedEvent died)) Debug.Log($"{bodies[died.Unit].name} dies to {died.By}");
            else if (happened.Is(out EndedEvent ended)) Debug.Log($"The fight ends in a {ended.Outcome}");
        }
        foreach (var walk in world.Walks(walks))
        {
            var here = bodies[walk.Unit].transform.position;
            Place(walk.Unit, Vector3.MoveTowards(here, walk.To.ToVector3(), walk.Speed * Time.fixedDeltaTime));
        }
    }

    void OnDestroy() => world?.Dispose();

    void AddBody(SpawnedEvent spawned)
    {
        var body = bodies[spawned.Unit] = GameObject.CreatePrimitive(PrimitiveType.Capsule);
        body.name = spawned.Kind;
        body.layer = FighterLayer;
        body.transform.position = spawned.Point.ToVector3();
    }

    void Place(ulong unit, Vector3 position)
    {
        bodies[unit].transform.position = position;
        world.SetPosition(unit, position.ToPoint());
    }
}
