using System;
using System.Linq;
using static Holdthreat.Native;

namespace Holdthreat
{
    // Read-only queries of a world.
    public sealed partial class World
    {
        /// <summary>Returns the world time: the milliseconds simulated since the world was created.</summary>
        public long Now()
        {
            Check(ht_now(handle, out var ms));
            return ms;
        }

        /// <summary>Returns <c>win</c>, <c>wipe</c> or <c>timeout</c>, or null while the fight is undecided.</summary>
        public string Outcome()
        {
            Check(ht_outcome(handle, out var outcome));
            return Text(outcome);
        }

        /// <summary>Looks up one of the content's teams by name. Throws if there is no such team.</summary>
        public uint FindTeam(string name)
        {
            Check(ht_find_team(handle, Utf8(name), out var team));
            return team;
        }

        /// <summary>
        /// Finds a unit by name, such as <c>warchief</c> or <c>archer#2</c>, and throws if there is none. This searches
        /// every unit, so keep the id instead of calling it each frame.
        /// </summary>
        public ulong FindUnit(string name)
        {
            Check(ht_find_unit(handle, Utf8(name), out var unit));
            return unit;
        }

        /// <summary>Returns the current state of a unit, alive or dead.</summary>
        public UnitState Unit(ulong unit)
        {
            Check(ht_unit(handle, unit, out var it));
            return new UnitState
            {
                Kind = Text(it.Kind), Role = Text(it.Role), Health = it.Health, MaxHealth = it.MaxHealth,
                Target = it.Target, Owner = it.Owner, Reason = Text(it.Reason), Casting = Text(it.Casting),
                CastStartedMs = it.CastStartedMs, CastEndsMs = it.CastEndsMs, GlobalCooldownMs = it.GlobalCooldownMs,
                Position = it.Position, Degrees = it.Degrees, Speed = it.Speed, Team = it.Team, InCombat = it.InCombat != 0,
            };
        }

        /// <summary>
        /// Returns the current amount of one of a unit's resources, and sets <c>most</c> to its maximum. Both are 0 if
        /// the unit does not have that resource.
        /// </summary>
        public long Resource(ulong unit, string resource, out long most)
        {
            Check(ht_resource(handle, unit, Utf8(resource), out var amount, out most));
            return amount;
        }

        /// <summary>Returns the milliseconds until a unit has a charge of an ability, or 0 if it has one now.</summary>
        public long Cooldown(ulong unit, string ability)
        {
            Check(ht_cooldown(handle, unit, Utf8(ability), out var ms));
            return ms;
        }

        /// <summary>Lists the id of every unit, alive or dead.</summary>
        public ulong[] Units() =>
            List((ulong[] items, UIntPtr room, out UIntPtr count) => ht_units(handle, items, room, out count));

        /// <summary>
        /// Lists the units that may have changed in the last <c>Step</c> or <c>Advance</c>, in the calls that led up to
        /// it, or in any made since. A game that mirrors the world need only read these.
        /// </summary>
        public ulong[] ChangedUnits() =>
            List((ulong[] items, UIntPtr room, out UIntPtr count) => ht_changed_units(handle, items, room, out count));

        /// <summary>
        /// Lists the move request of every unit that wants to walk. Any other unit should stand still.
        /// </summary>
        public Walk[] Walks() =>
            List((Walk[] items, UIntPtr room, out UIntPtr count) => ht_walks(handle, items, room, out count));

        /// <summary>Lists a unit's threat table: every unit that it is hostile to.</summary>
        public Opponent[] Opponents(ulong unit) =>
            List((Opponent[] items, UIntPtr room, out UIntPtr count) => ht_opponents(handle, unit, items, room, out count));

        /// <summary>Lists the buffs and debuffs on a unit, oldest first.</summary>
        public Aura[] Auras(ulong unit) =>
            List((RawAura[] items, UIntPtr room, out UIntPtr count) => ht_auras(handle, unit, items, room, out count))
                .Select(it => new Aura { Name = Text(it.Name), Source = it.Source, EndsMs = it.EndsMs, Stacks = it.Stacks })
                .ToArray();

        /// <summary>Lists the telegraphs and lingering areas on the ground.</summary>
        public Zone[] Zones() =>
            List((RawZone[] items, UIntPtr room, out UIntPtr count) => ht_zones(handle, items, room, out count))
                .Select(it => new Zone
                {
                    Ability = Text(it.Ability), Shape = Text(it.Shape), Source = it.Source, LandsMs = it.LandsMs,
                    EndsMs = it.EndsMs, Origin = it.Origin, Degrees = it.Degrees, Reach = it.Reach, Breadth = it.Breadth,
                })
                .ToArray();

        /// <summary>Lists what <c>Load</c> dropped from this world because the new content no longer has it.</summary>
        public Dropped[] Dropped() =>
            List((RawDropped[] items, UIntPtr room, out UIntPtr count) => ht_dropped(handle, items, room, out count))
                .Select(it => new Dropped { What = Text(it.What), Name = Text(it.Name), Unit = it.Unit })
                .ToArray();
    }
}
