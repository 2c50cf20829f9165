using UnityEngine;
using UnityEngine.AI;

namespace Holdthreat
{
    /// <summary>Converts between Unity's positions, which have Y up, and the engine's, which have Z up.</summary>
    public static class UnityPoints
    {
        /// <summary>The engine's point for a position in the scene.</summary>
        public static Point ToPoint(this Vector3 position) => new Point(position.x, position.z, position.y);

        /// <summary>The position in the scene of one of the engine's points.</summary>
        public static Vector3 ToVector3(this Point point) => new Vector3(point.X, point.Z, point.Y);
    }

    /// <summary>
    /// The scene as a world's level: sight comes from physics, and paths from the NavMesh. Where there is no NavMesh,
    /// the ground is open. Create it in <c>Awake</c> or later, as Unity makes no path before that.
    /// </summary>
    public sealed class UnityLevel : INavigableLevel
    {
        /// <summary>The layers that block sight. Leave out those of the fighters.</summary>
        public int SightMask = 1;
        /// <summary>The height above a unit's position from which it looks, and at which it is seen.</summary>
        public float EyeHeight = 1;
        /// <summary>How far from the NavMesh a position can be and still be taken to it, in metres.</summary>
        public float SnapDistance = 5;

        readonly NavMeshPath path = new NavMeshPath();
        readonly Vector3[] corners = new Vector3[3];

        /// <inheritdoc/>
        public bool Sees(Point from, Point to) => !Physics.Linecast(
            from.ToVector3() + Vector3.up * EyeHeight, to.ToVector3() + Vector3.up * EyeHeight, SightMask, QueryTriggerInteraction.Ignore);

        /// <inheritdoc/>
        public bool Reaches(Point from, Point to) => Snap(from) == null || FindPath(from, to);

        /// <inheritdoc/>
        public Point? NextWaypoint(ulong asker, Point from, Point to) =>
            FindPath(from, to) && path.GetCornersNonAlloc(corners) > 2 ? corners[1].ToPoint() : (Point?)null;

        /// <inheritdoc/>
        public Point? NearestWalkable(ulong asker, Point point) => Snap(point)?.ToPoint();

        Vector3? Snap(Point point) =>
            NavMesh.SamplePosition(point.ToVector3(), out var hit, SnapDistance, NavMesh.AllAreas) ? hit.position : (Vector3?)null;

        bool FindPath(Point from, Point to)
        {
            Vector3? start = Snap(from), end = Snap(to);
            return start != null && end != null && NavMesh.CalculatePath(start.Value, end.Value, NavMesh.AllAreas, path)
                && path.status == NavMeshPathStatus.PathComplete;
        }
    }
}
