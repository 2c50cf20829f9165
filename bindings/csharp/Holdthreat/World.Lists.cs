using System;
using System.Collections.Generic;
using static Holdthreat.Native;

namespace Holdthreat
{
    // Lists of what is in a world. Each method returns a new array, or makes no garbage and refills a list.
    public sealed partial class World
    {
        readonly NativeList<WorldHandle, ulong> units = new NativeList<WorldHandle, ulong>(
            (WorldHandle world, ulong _, ulong[] items, UIntPtr room, out UIntPtr count) => ht_units(world, items, room, out count));
        readonly NativeList<WorldHandle, ulong> changedUnits = new NativeList<WorldHandle, ulong>(
            (WorldHandle world, ulong _, ulong[] items, UIntPtr room, out UIntPtr count) => ht_changed_units(world, items, room, out count));
        readonly NativeList<WorldHandle, Walk> walks = new NativeList<WorldHandle, Walk>(
            (WorldHandle world, ulong _, Walk[] items, UIntPtr room, out UIntPtr count) => ht_walks(world, items, room, out count));
        readonly NativeList<WorldHandle, HtZone> zones = new NativeList<WorldHandle, HtZone>(
            (WorldHandle world, ulong _, HtZone[] items, UIntPtr room, out UIntPtr count) => ht_zones(world, items, room, out count));
        readonly NativeList<WorldHandle, HtDropped> dropped = new NativeList<WorldHandle, HtDropped>(
            (WorldHandle world, ulong _, HtDropped[] items, UIntPtr room, out UIntPtr count) => ht_dropped(world, items, room, out count));
        readonly NativeList<WorldHandle, Opponent> opponents = new NativeList<WorldHandle, Opponent>(ht_opponents);
        readonly NativeList<WorldHandle, HtAura> auras = new NativeList<WorldHandle, HtAura>(ht_auras);

        /// <summary>Lists the id of every unit, alive or dead.</summary>
        public ulong[] Units() => Units(new List<ulong>()).ToArray();

        /// <summary>Refills <c>into</c> with what <c>Units()</c> lists, and returns it.</summary>
        public List<ulong> Units(List<ulong> into) => units.Read(into, handle);

        /// <summary>
        /// Lists the units that may have changed when time last advanced, in the calls that led up to that, or in any
        /// made since. A game that mirrors the world need only read these.
        /// </summary>
        public ulong[] ChangedUnits() => ChangedUnits(new List<ulong>()).ToArray();

        /// <summary>Refills <c>into</c> with what <c>ChangedUnits()</c> lists, and returns it.</summary>
        public List<ulong> ChangedUnits(List<ulong> into) => changedUnits.Read(into, handle);

        /// <summary>Lists the move request of every unit that wants to walk. Any other unit should stand still.</summary>
        public Walk[] Walks() => Walks(new List<Walk>()).ToArray();

        /// <summary>Refills <c>into</c> with what <c>Walks()</c> lists, and returns it.</summary>
        public List<Walk> Walks(List<Walk> into) => walks.Read(into, handle);

        /// <summary>Lists a unit's threat table: every unit that it is hostile to.</summary>
        public Opponent[] Opponents(ulong unit) => Opponents(unit, new List<Opponent>()).ToArray();

        /// <summary>Refills <c>into</c> with what <c>Opponents(unit)</c> lists, and returns it.</summary>
        public List<Opponent> Opponents(ulong unit, List<Opponent> into) => opponents.Read(into, handle, unit);

        /// <summary>Lists the buffs and debuffs on a unit, oldest first.</summary>
        public Aura[] Auras(ulong unit) => Auras(unit, new List<Aura>()).ToArray();

        /// <summary>Refills <c>into</c> with what <c>Auras(unit)</c> lists, and returns it.</summary>
        public List<Aura> Auras(ulong unit, List<Aura> into) => auras.Read(
            into, (it, names) => new Aura { Name = names.Of(it.name), Source = it.source, EndsMs = it.ends_ms, Stacks = it.stacks },
            strings, handle, unit);

        /// <summary>Lists the telegraphs and lingering areas on the ground.</summary>
        public Zone[] Zones() => Zones(new List<Zone>()).ToArray();

        /// <summary>Refills <c>into</c> with what <c>Zones()</c> lists, and returns it.</summary>
        public List<Zone> Zones(List<Zone> into) => zones.Read(
            into,
            (it, names) => new Zone
            {
                Ability = names.Of(it.ability), Shape = names.Of(it.shape), Source = it.source, LandsMs = it.lands_ms,
                EndsMs = it.ends_ms, Origin = it.origin, Degrees = it.degrees, Reach = it.reach, Breadth = it.breadth,
            },
            strings, handle);

        /// <summary>Lists what <c>Load</c> dropped from this world because the new content no longer has it.</summary>
        public Dropped[] Dropped() => dropped.Read(
            new List<Dropped>(), (it, names) => new Dropped { What = names.Of(it.what), Name = names.Of(it.name), Unit = it.unit },
            strings, handle).ToArray();
    }
}
