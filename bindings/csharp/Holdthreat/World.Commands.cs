using System;
using static Holdthreat.Native;

namespace Holdthreat
{
    // Commands and direct changes. A command is checked by the combat rules, and returns a refusal as a string. A
    // direct change skips those checks, so it must never come from a player, and it throws if it fails.
    public sealed partial class World
    {
        /// <summary>
        /// Runs any operation in docs/operations.md, given as JSON:
        /// <c>{"call": "damage", "unit": "ogre", "amount": 50}</c>. Returns the id of the unit or team that it added,
        /// or else 0, and throws if it is refused. Operations can bypass the combat rules, so never pass text from a
        /// player.
        /// </summary>
        public ulong Call(string json)
        {
            Check(ht_call(handle, Utf8(json), out var created));
            return created;
        }

        /// <summary>
        /// Answers any question in docs/operations.md, such as a tooltip or an export. The question and the answer are
        /// JSON. It changes nothing.
        /// </summary>
        public string Ask(string json)
        {
            Check(ht_ask(handle, Utf8(json), out var answer));
            return Text(answer);
        }

        /// <summary>
        /// Casts an ability now, or queues it until the current cast or global cooldown ends. With a <c>target</c> of
        /// 0, the caster's current target is used, and a heal falls back to the caster. Returns null on success, or a
        /// refusal code such as <c>out_of_range</c>.
        /// </summary>
        public string Cast(ulong unit, string ability, ulong target = 0) =>
            Refusal(ht_cast(handle, unit, strings.Utf8(ability), target));

        /// <summary>Casts a ground-targeted ability at a point. Returns null on success, or a refusal code.</summary>
        public string CastAt(ulong unit, string ability, Point at) =>
            Refusal(ht_cast_at(handle, unit, strings.Utf8(ability), at));

        /// <summary>
        /// Cancels a unit's current cast, and clears its spell queue. Returns null on success, or a refusal code.
        /// </summary>
        public string Cancel(ulong unit) => Refusal(ht_cancel(handle, unit));

        /// <summary>Asks a unit to walk to a point. Returns null on success, or a refusal code.</summary>
        public string Move(ulong unit, Point to) => Refusal(ht_move(handle, unit, to));

        /// <summary>Stops a unit's walk. Returns null on success, or a refusal code.</summary>
        public string Stop(ulong unit) => Refusal(ht_stop(handle, unit));

        /// <summary>Selects a unit's target, or clears it with 0. Returns null on success, or a refusal code.</summary>
        public string Target(ulong unit, ulong target) => Refusal(ht_target(handle, unit, target));

        /// <summary>Turns a unit's auto-attacks on or off. Returns null on success, or a refusal code.</summary>
        public string AutoAttack(ulong unit, bool on) => Refusal(ht_auto_attack(handle, unit, on));

        /// <summary>
        /// Makes <c>unit</c> give an order to <c>companion</c>: an AI-controlled party member, or the unit's own pet.
        /// <c>foe</c> is the target of a focus or a pull. Returns null on success, or a refusal code.
        /// </summary>
        public string Order(ulong unit, ulong companion, Order order, ulong foe = 0) =>
            Refusal(ht_order(handle, unit, companion, (int)order, foe));

        /// <summary>
        /// Makes <c>unit</c> replace the gambits (the AI priority list) of <c>companion</c>. <c>lines</c> holds one
        /// gambit on each line. Returns null on success, or a refusal code. Throws if a gambit has errors.
        /// </summary>
        public string SetGambits(ulong unit, ulong companion, string lines) =>
            Refusal(ht_set_gambits(handle, unit, companion, Utf8(lines)));

        /// <summary>Reports where the game's own movement has taken a unit.</summary>
        public void SetPosition(ulong unit, Point at) => Check(ht_set_position(handle, unit, at));

        /// <summary>Turns a unit to face a direction, in degrees anticlockwise from east.</summary>
        public void SetFacing(ulong unit, float degrees) => Check(ht_set_facing(handle, unit, degrees));

        /// <summary>Moves a unit instantly, and cancels any move that it has under way.</summary>
        public void Teleport(ulong unit, Point to) => Check(ht_teleport(handle, unit, to));

        /// <summary>Sets a unit's health. Setting it to 0 kills the unit.</summary>
        public void SetHealth(ulong unit, long health) => Check(ht_set_health(handle, unit, health));

        /// <summary>Sets the current amount of one of a unit's resources, such as mana.</summary>
        public void SetResource(ulong unit, string resource, long amount) =>
            Check(ht_set_resource(handle, unit, strings.Utf8(resource), amount));

        /// <summary>
        /// Deals physical damage to a unit. <c>from</c> is the attacker, or 0 for none. Armour, absorb shields and
        /// threat apply as usual.
        /// </summary>
        public void Damage(ulong unit, long amount, ulong from = 0) => Check(ht_damage(handle, unit, amount, from));

        /// <summary>Heals a unit. <c>from</c> is the healer, or 0 for none.</summary>
        public void Heal(ulong unit, long amount, ulong from = 0) => Check(ht_heal(handle, unit, amount, from));

        /// <summary>
        /// Applies one stack of an aura to a unit. <c>from</c> is the caster, or 0 for the unit itself.
        /// </summary>
        public void ApplyAura(ulong unit, string aura, ulong from = 0) =>
            Check(ht_apply_aura(handle, unit, strings.Utf8(aura), from));

        /// <summary>Removes an aura from a unit.</summary>
        public void RemoveAura(ulong unit, string aura) => Check(ht_remove_aura(handle, unit, strings.Utf8(aura)));

        /// <summary>Sets the threat of <c>attacker</c> on the threat table of <c>unit</c>.</summary>
        public void SetThreat(ulong unit, ulong attacker, double points) =>
            Check(ht_set_threat(handle, unit, attacker, points));

        /// <summary>Hands a hero (a party member) to a player, or with false back to the AI.</summary>
        public void SetPlayed(ulong unit, bool played) => Check(ht_set_played(handle, unit, played));

        /// <summary>Resurrects a unit with full health. Throws for a summon or a living unit.</summary>
        public void Revive(ulong unit) => Check(ht_revive(handle, unit));

        /// <summary>Removes a unit from the world.</summary>
        public void Despawn(ulong unit) => Check(ht_despawn(handle, unit));

        /// <summary>Sets the world's value of a variable, which applies to every unit that has no override.</summary>
        public void SetVariable(string name, double value) => Check(ht_set_variable(handle, strings.Utf8(name), value));

        /// <summary>Overrides a variable for one unit. A null value goes back to the world's value.</summary>
        public void SetVariable(ulong unit, string name, double? value) =>
            Check(ht_set_unit_variable(handle, unit, strings.Utf8(name), value == null ? null : new[] { value.Value }));

        /// <summary>Moves a team to a faction. A null faction takes it out of any faction.</summary>
        public void SetFaction(uint team, string faction) => Check(ht_set_faction(handle, team, Utf8(faction)));

        /// <summary>Makes two factions friends, neutral or enemies.</summary>
        public void SetRelation(string one, string other, Relation relation) =>
            Check(ht_set_relation(handle, Utf8(one), Utf8(other), (int)relation));

        /// <summary>Allies a team with another team, whose leader it then follows.</summary>
        public void AllyWithTeam(uint team, uint with) => Check(ht_ally_with_team(handle, team, with));

        /// <summary>Allies a team with one unit, until that unit dies. Pass 0 to end the team's alliance.</summary>
        public void AllyWithUnit(uint team, ulong with) => Check(ht_ally_with_unit(handle, team, with));

        /// <summary>
        /// Adds a unit to a team, and returns its id. <c>kind</c> names an entry of <c>[units]</c> in the content, and
        /// <c>degrees</c> is the direction that the unit faces, anticlockwise from east.
        /// </summary>
        public ulong Spawn(string kind, uint team, Point at, float degrees = 0)
        {
            Check(ht_spawn(handle, strings.Utf8(kind), team, at, degrees, out var unit));
            return unit;
        }

        /// <summary>
        /// Adds an empty team for <c>Spawn</c> to fill, and returns its id. <c>faction</c> may be null. If a route is
        /// given, the members patrol it.
        /// </summary>
        public uint AddTeam(string faction, params Point[] route)
        {
            Check(ht_add_team(handle, Utf8(faction), route, (UIntPtr)route.Length, out var team));
            return team;
        }

        void Check(Status status)
        {
            callbacks.Rethrow();
            Native.Check(status);
        }

        string Refusal(Status status)
        {
            callbacks.Rethrow();
            if (status == Status.Refused) return strings.LastRefusal();
            Check(status);
            return null;
        }
    }
}
