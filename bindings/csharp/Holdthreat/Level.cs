using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
#if UNITY_5_3_OR_NEWER
using AOT;
#endif
using static Holdthreat.Native;

namespace Holdthreat
{
    /// <summary>
    /// Answers line-of-sight and reachability queries from the game's own level. Its methods must not call the world
    /// that is querying it.
    /// </summary>
    public interface ILevel
    {
        /// <summary>Whether a unit standing at <c>from</c> has line of sight to one standing at <c>to</c>.</summary>
        bool Sees(Point from, Point to);

        /// <summary>Whether a unit can walk from <c>from</c> to <c>to</c>, by any path.</summary>
        bool Reaches(Point from, Point to);
    }

    /// <summary>A level with a navigation mesh. <c>asker</c> is the unit that an answer is for, or 0.</summary>
    public interface INavigableLevel : ILevel
    {
        /// <summary>The first corner of the path, so that the AI knows how long a walk is. Null means <c>to</c>.</summary>
        Point? NextWaypoint(ulong asker, Point from, Point to);

        /// <summary>The nearest walkable point, so that nobody is sent into a wall. Null means <c>point</c>.</summary>
        Point? NearestWalkable(ulong asker, Point point);
    }

    /// <summary>A level whose answers depend on who asks, as when some units fly. <c>asker</c> may be 0.</summary>
    public interface IPerUnitLevel : ILevel
    {
        /// <summary>Called in place of <c>Sees</c>.</summary>
        bool SeesFor(ulong asker, Point from, Point to);

        /// <summary>Called in place of <c>Reaches</c>.</summary>
        bool ReachesFor(ulong asker, Point from, Point to);
    }

    /// <summary>Passes the native library's queries to a world's level. The callbacks are static, as IL2CPP needs.</summary>
    internal sealed class LevelCallbacks
    {
        // These fields keep the delegates alive while native code holds pointers to them.
        static readonly HtUnitQuestion sees = Sees, reaches = Reaches;
        static readonly HtPointQuestion nextWaypoint = NextWaypoint, nearestWalkable = NearestWalkable;

        ExceptionDispatchInfo thrown;

        internal ILevel Level { get; private set; }

        internal void Set(WorldHandle world, ILevel level)
        {
            // The handle is weak, as a level that refers to its world would otherwise keep both alive for good.
            if (!world.Callbacks.IsAllocated) world.Callbacks = GCHandle.Alloc(this, GCHandleType.Weak);
            var hasPaths = level is INavigableLevel;
            Check(ht_set_level_with_paths(
                world, sees, reaches, hasPaths ? nextWaypoint : null, hasPaths ? nearestWalkable : null,
                GCHandle.ToIntPtr(world.Callbacks)));
            Level = level;
        }

        /// <summary>Throws the first exception that the level has thrown since the last call, if any.</summary>
        internal void Rethrow()
        {
            var first = thrown;
            thrown = null;
            first?.Throw();
        }

        static LevelCallbacks Of(IntPtr user) => (LevelCallbacks)GCHandle.FromIntPtr(user).Target;

        // An exception must not unwind through native code, so it is kept for Rethrow.
        static T Ask<T>(IntPtr user, ulong asker, Point from, Point to, Func<ILevel, ulong, Point, Point, T> ask)
        {
            var callbacks = Of(user);
            try { return ask(callbacks.Level, asker, from, to); }
            catch (Exception exception)
            {
                callbacks.thrown = callbacks.thrown ?? ExceptionDispatchInfo.Capture(exception);
                return default(T);
            }
        }

        [MonoPInvokeCallback(typeof(HtUnitQuestion))]
        static bool Sees(IntPtr user, ulong asker, ref Point from, ref Point to) =>
            Ask(user, asker, from, to, (level, unit, a, b) => (level as IPerUnitLevel)?.SeesFor(unit, a, b) ?? level.Sees(a, b));

        [MonoPInvokeCallback(typeof(HtUnitQuestion))]
        static bool Reaches(IntPtr user, ulong asker, ref Point from, ref Point to) =>
            Ask(user, asker, from, to, (level, unit, a, b) => (level as IPerUnitLevel)?.ReachesFor(unit, a, b) ?? level.Reaches(a, b));

        [MonoPInvokeCallback(typeof(HtPointQuestion))]
        static bool NextWaypoint(IntPtr user, ulong asker, ref Point from, ref Point to, out Point answer) =>
            Give(Ask(user, asker, from, to, (level, unit, a, b) => ((INavigableLevel)level).NextWaypoint(unit, a, b)), out answer);

        [MonoPInvokeCallback(typeof(HtPointQuestion))]
        static bool NearestWalkable(IntPtr user, ulong asker, ref Point from, ref Point to, out Point answer) =>
            Give(Ask(user, asker, from, to, (level, unit, _, b) => ((INavigableLevel)level).NearestWalkable(unit, b)), out answer);

        static bool Give(Point? point, out Point answer)
        {
            answer = point.GetValueOrDefault();
            return point.HasValue;
        }
    }
}
