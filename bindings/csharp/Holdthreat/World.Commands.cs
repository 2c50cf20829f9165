using System;
using static Holdthreat.Native;

namespace Holdthreat
{
    // Commands and changes. A command returns null, or the rule that refuses it, such as "out_of_range".
    public sealed partial class World
    {
        /// <summary>Makes any call of docs/operations.md, given as JSON: <c>{"call": "damage", "unit": "ogre", "amount": 50}</c>.
        /// Returns the unit or team that it added, or else 0. A refusal is thrown. Never pass it text from a player.</summary>
        public ulong Call(string json)
        {
            Check(ht_call(handle, Utf8(json), out var created));
            return created;
        }

        /// <summary>Casts now or next, on a unit or on the caster's own target.</summary>
        public string Cast(ulong unit, string ability, ulong target = 0) =>
            Refusal(ht_cast(handle, unit, Utf8(ability), target));

        /// <summary>Casts at the ground.</summary>
        public string CastAt(ulong unit, string ability, Point at) =>
            Refusal(ht_cast_at(handle, unit, Utf8(ability), at));

        /// <summary>Breaks off the present cast.</summary>
        public string Cancel(ulong unit) => Refusal(ht_cancel(handle, unit));

        /// <summary>Sets out to walk.</summary>
        public string Move(ulong unit, Point to) => Refusal(ht_move(handle, unit, to));

        /// <summary>Stops walking.</summary>
        public string Stop(ulong unit) => Refusal(ht_stop(handle, unit));

        /// <summary>Selects a target, or with 0 none.</summary>
        public string Target(ulong unit, ulong target) => Refusal(ht_target(handle, unit, target));

        /// <summary>Turns auto-attacks on or off.</summary>
        public string AutoAttack(ulong unit, bool on) => Refusal(ht_auto_attack(handle, unit, on));

        /// <summary>Gives a companion an order.</summary>
        public string Order(ulong unit, ulong companion, Order order, ulong foe = 0) =>
            Refusal(ht_order(handle, unit, companion, order, foe));

        /// <summary>Replaces a companion's gambits, one a line.</summary>
        public string SetGambits(ulong unit, ulong companion, string lines) =>
            Refusal(ht_set_gambits(handle, unit, companion, Utf8(lines)));

        /// <summary>Tells where the game's own movement has brought a unit.</summary>
        public void SetPosition(ulong unit, Point at) => Check(ht_set_position(handle, unit, at));

        /// <summary>Turns a unit, anticlockwise from east.</summary>
        public void SetFacing(ulong unit, float degrees) => Check(ht_set_facing(handle, unit, degrees));

        /// <summary>Moves a unit at once.</summary>
        public void Teleport(ulong unit, Point to) => Check(ht_teleport(handle, unit, to));

        /// <summary>Sets a unit's health. At 0 it dies.</summary>
        public void SetHealth(ulong unit, long health) => Check(ht_set_health(handle, unit, health));

        /// <summary>Sets a resource.</summary>
        public void SetResource(ulong unit, string resource, long amount) =>
            Check(ht_set_resource(handle, unit, Utf8(resource), amount));

        /// <summary>Deals damage. Armour, shields and threat all count.</summary>
        public void Damage(ulong unit, long amount, ulong from = 0) => Check(ht_damage(handle, unit, amount, from));

        /// <summary>Heals.</summary>
        public void Heal(ulong unit, long amount, ulong from = 0) => Check(ht_heal(handle, unit, amount, from));

        /// <summary>Applies an aura.</summary>
        public void ApplyAura(ulong unit, string aura, ulong from = 0) =>
            Check(ht_apply_aura(handle, unit, Utf8(aura), from));

        /// <summary>Ends an aura.</summary>
        public void RemoveAura(ulong unit, string aura) => Check(ht_remove_aura(handle, unit, Utf8(aura)));

        /// <summary>Sets an attacker's threat on a unit's table.</summary>
        public void SetThreat(ulong unit, ulong attacker, double points) =>
            Check(ht_set_threat(handle, unit, attacker, points));

        /// <summary>Hands a hero to a player, or back to its brain.</summary>
        public void SetPlayed(ulong unit, bool played) => Check(ht_set_played(handle, unit, played));

        /// <summary>Raises a unit from the dead.</summary>
        public void Revive(ulong unit) => Check(ht_revive(handle, unit));

        /// <summary>Takes a unit out of the world.</summary>
        public void Despawn(ulong unit) => Check(ht_despawn(handle, unit));

        /// <summary>Sets a variable for the world.</summary>
        public void SetVariable(string name, double value) => Check(ht_set_variable(handle, Utf8(name), value));

        /// <summary>Gives a unit a value of its own for a variable, or with null the world's again.</summary>
        public void SetVariable(ulong unit, string name, double? value) =>
            Check(ht_set_unit_variable(handle, unit, Utf8(name), value == null ? null : new[] { value.Value }));

        /// <summary>Moves a team to a faction, or with null to none.</summary>
        public void SetFaction(uint team, string faction) => Check(ht_set_faction(handle, team, Utf8(faction)));

        /// <summary>Sets how two factions stand.</summary>
        public void SetRelation(string one, string other, Relation relation) =>
            Check(ht_set_relation(handle, Utf8(one), Utf8(other), relation));

        /// <summary>Allies a team with another.</summary>
        public void AllyWithTeam(uint team, uint with) => Check(ht_ally_with_team(handle, team, with));

        /// <summary>Allies a team with a unit, or with 0 ends its alliance.</summary>
        public void AllyWithUnit(uint team, ulong with) => Check(ht_ally_with_unit(handle, team, with));

        /// <summary>Adds a unit.</summary>
        public ulong Spawn(string kind, uint team, Point at, float degrees = 0)
        {
            Check(ht_spawn(handle, Utf8(kind), team, at, degrees, out var unit));
            return unit;
        }

        /// <summary>Adds an empty team, which patrols any route.</summary>
        public uint AddTeam(string faction, params Point[] route)
        {
            Check(ht_add_team(handle, Utf8(faction), route, (UIntPtr)route.Length, out var team));
            return team;
        }

        void Check(Status status)
        {
            RethrowFromLevel();
            Native.Check(status);
        }

        string Refusal(Status status)
        {
            RethrowFromLevel();
            if (status == Status.Refused) return Text(ht_error_refusal());
            Check(status);
            return null;
        }
    }
}
