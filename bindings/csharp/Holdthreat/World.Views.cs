using System;
using System.Linq;
using static Holdthreat.Native;

namespace Holdthreat
{
    // Looking at a world.
    public sealed partial class World
    {
        /// <summary>The milliseconds since it began.</summary>
        public long Now()
        {
            Check(ht_now(handle, out var ms));
            return ms;
        }

        /// <summary><c>win</c>, <c>wipe</c> or <c>timeout</c>, or until then null.</summary>
        public string Outcome()
        {
            Check(ht_outcome(handle, out var outcome));
            return Text(outcome);
        }

        /// <summary>One of the content's teams.</summary>
        public uint FindTeam(string name)
        {
            Check(ht_find_team(handle, Utf8(name), out var team));
            return team;
        }

        /// <summary>The unit of this name. It looks at them all.</summary>
        public ulong FindUnit(string name)
        {
            Check(ht_find_unit(handle, Utf8(name), out var unit));
            return unit;
        }

        /// <summary>A unit, alive or dead.</summary>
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

        /// <summary>How much of a resource a unit has, and can have.</summary>
        public long Resource(ulong unit, string resource, out long most)
        {
            Check(ht_resource(handle, unit, Utf8(resource), out var amount, out most));
            return amount;
        }

        /// <summary>The milliseconds until a unit has a charge of an ability.</summary>
        public long Cooldown(ulong unit, string ability)
        {
            Check(ht_cooldown(handle, unit, Utf8(ability), out var ms));
            return ms;
        }

        /// <summary>Every unit.</summary>
        public ulong[] Units() =>
            List((ulong[] items, UIntPtr room, out UIntPtr count) => ht_units(handle, items, room, out count));

        /// <summary>The units that may have changed in the last step or advance, or by calls before and since. All others are as they were.</summary>
        public ulong[] ChangedUnits() =>
            List((ulong[] items, UIntPtr room, out UIntPtr count) => ht_changed_units(handle, items, room, out count));

        /// <summary>Everyone who wishes to walk. The rest should stand still.</summary>
        public Walk[] Walks() =>
            List((Walk[] items, UIntPtr room, out UIntPtr count) => ht_walks(handle, items, room, out count));

        /// <summary>A unit's threat table.</summary>
        public Opponent[] Opponents(ulong unit) =>
            List((Opponent[] items, UIntPtr room, out UIntPtr count) => ht_opponents(handle, unit, items, room, out count));

        /// <summary>A unit's auras, oldest first.</summary>
        public Aura[] Auras(ulong unit) =>
            List((RawAura[] items, UIntPtr room, out UIntPtr count) => ht_auras(handle, unit, items, room, out count))
                .Select(it => new Aura { Name = Text(it.Name), Source = it.Source, EndsMs = it.EndsMs, Stacks = it.Stacks })
                .ToArray();

        /// <summary>The telegraphs and lingering areas.</summary>
        public Zone[] Zones() =>
            List((RawZone[] items, UIntPtr room, out UIntPtr count) => ht_zones(handle, items, room, out count))
                .Select(it => new Zone
                {
                    Ability = Text(it.Ability), Shape = Text(it.Shape), Source = it.Source, LandsMs = it.LandsMs,
                    EndsMs = it.EndsMs, Origin = it.Origin, Degrees = it.Degrees, Reach = it.Reach, Breadth = it.Breadth,
                })
                .ToArray();

        /// <summary>What loading this world dropped.</summary>
        public Dropped[] Dropped() =>
            List((RawDropped[] items, UIntPtr room, out UIntPtr count) => ht_dropped(handle, items, room, out count))
                .Select(it => new Dropped { What = Text(it.What), Name = Text(it.Name), Unit = it.Unit })
                .ToArray();
    }
}
