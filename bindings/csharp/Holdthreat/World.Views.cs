using System;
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
            return strings.Of(outcome);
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
                Kind = strings.Of(it.kind), Role = strings.Of(it.role), Health = it.health, MaxHealth = it.max_health,
                Target = it.target, Owner = it.owner, Reason = strings.Of(it.reason), Casting = strings.Of(it.casting),
                CastStartedMs = it.cast_started_ms, CastEndsMs = it.cast_ends_ms, GlobalCooldownMs = it.global_cooldown_ms,
                Position = it.position, Degrees = it.degrees, Speed = it.speed, Team = it.team, InCombat = it.in_combat != 0,
            };
        }

        /// <summary>Returns what the team's plan asks of a unit next, or null if it asks nothing.</summary>
        public Callout? Callout(ulong unit)
        {
            Check(ht_callout(handle, unit, out var it));
            if (it.advice == IntPtr.Zero) return null;
            return new Callout
            {
                Advice = strings.Of(it.advice), By = strings.Of(it.by), With = it.with, LandsMs = it.lands_ms,
                Spot = it.has_spot != 0 ? it.spot : (Point?)null,
            };
        }

        /// <summary>
        /// Returns a unit's callout in words, such as "Stack on Cleric", or an empty string. Each call makes a new string.
        /// </summary>
        public string CalloutText(ulong unit)
        {
            Check(ht_callout(handle, unit, out var it));
            return Text(it.text);
        }

        /// <summary>
        /// Returns the current amount of one of a unit's resources, and sets <c>most</c> to its maximum. Both are 0 if
        /// the unit does not have that resource.
        /// </summary>
        public long Resource(ulong unit, string resource, out long most)
        {
            Check(ht_resource(handle, unit, strings.Utf8(resource), out var amount, out most));
            return amount;
        }

        /// <summary>Returns the milliseconds until a unit has a charge of an ability, or 0 if it has one now.</summary>
        public long Cooldown(ulong unit, string ability)
        {
            Check(ht_cooldown(handle, unit, strings.Utf8(ability), out var ms));
            return ms;
        }
    }
}
