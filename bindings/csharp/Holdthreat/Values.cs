using System;
using System.Collections.Generic;

namespace Holdthreat
{
    /// <summary>The options for creating a world. They can be combined.</summary>
    [Flags]
    public enum Setup
    {
        /// <summary>The engine moves the units, and the world starts with the content's units in place.</summary>
        Usual = 0,
        /// <summary>The game moves the units. See <c>World.Walks</c> and <c>World.SetPosition</c>.</summary>
        Hosted = 1,
        /// <summary>The world starts with no units.</summary>
        Empty = 2,
    }

    /// <summary>The relation between two factions.</summary>
    public enum Relation
    {
        /// <summary>They cannot harm each other.</summary>
        Friend,
        /// <summary>They fight only if provoked.</summary>
        Neutral,
        /// <summary>They are in conflict.</summary>
        Enemy,
    }

    /// <summary>A standing order for a companion (an AI-controlled party member or a pet).</summary>
    public enum Order
    {
        /// <summary>Stay with whoever gave the order, and fight when the team does.</summary>
        Follow,
        /// <summary>Hold position and fight from there, moving only to dodge.</summary>
        Hold,
        /// <summary>Follow and heal, but attack nobody.</summary>
        Passive,
        /// <summary>Attack the given foe until it dies.</summary>
        Focus,
        /// <summary>Get the given foe's aggro, and bring it back to the party.</summary>
        Pull,
    }

    /// <summary>A position in metres, with Z up. If your engine has Y up, as Unity does, swap Y and Z.</summary>
    public struct Point
    {
        /// <summary>The distance east of the origin.</summary>
        public float X;
        /// <summary>The distance north of the origin.</summary>
        public float Y;
        /// <summary>The height.</summary>
        public float Z;

        /// <summary>Creates a point from its coordinates.</summary>
        public Point(float x, float y, float z = 0) { X = x; Y = y; Z = z; }
    }

    /// <summary>A unit's request to move, which the game carries out in a <c>Setup.Hosted</c> world.</summary>
    public struct Walk
    {
        /// <summary>The unit that wants to move.</summary>
        public ulong Unit;
        /// <summary>The point to walk towards.</summary>
        public Point To;
        /// <summary>The speed to walk at, in metres per second.</summary>
        public float Speed;
    }

    /// <summary>One entry of a unit's threat table: another unit that it is hostile to.</summary>
    public struct Opponent
    {
        /// <summary>The opponent's id.</summary>
        public ulong Unit;
        /// <summary>The opponent's threat.</summary>
        public double Threat;
        /// <summary>
        /// The opponent's threat as a fraction of what would pull aggro, for a threat meter. It is -1 unless the unit
        /// picks its targets by threat and has a target.
        /// </summary>
        public double Meter;
    }

    /// <summary>A combat event. docs/events.md lists the events and their fields.</summary>
    public sealed class Event
    {
        /// <summary>The world time of the event, in milliseconds.</summary>
        public long Ms;
        /// <summary>The type of the event, such as <c>damage</c>.</summary>
        public string Name;
        /// <summary>The event's <c>unit</c> or <c>source</c> field, or 0 if it has neither.</summary>
        public ulong Unit;
        /// <summary>The event's <c>target</c> field, or 0 if it has none.</summary>
        public ulong Target;
        /// <summary>The event's <c>amount</c> field, or 0 if it has none.</summary>
        public double Amount;
        /// <summary>The event's position, or all zeros if it has none.</summary>
        public Point Point;
        /// <summary>All the event's fields, by name. An optional field with no value is left out.</summary>
        public Dictionary<string, Field> Fields;
    }

    /// <summary>The value of one field of an event. Only the member that matches its type is set.</summary>
    public struct Field
    {
        /// <summary>The value if it is a string, such as an ability's name. Otherwise null.</summary>
        public string Text;
        /// <summary>The value if it is a unit.</summary>
        public ulong Unit;
        /// <summary>The value if it is a number or a time. A boolean is 1 or 0.</summary>
        public double Number;
        /// <summary>The value if it is a position.</summary>
        public Point Point;
    }

    /// <summary>A snapshot of one unit, from <c>World.Unit</c>. It does not update as the world changes.</summary>
    public struct UnitState
    {
        /// <summary>The unit's kind: the name of its entry in the content's <c>[units]</c>.</summary>
        public string Kind;
        /// <summary>The unit's party role, such as <c>tank</c> or <c>healer</c>, or null if it has none.</summary>
        public string Role;
        /// <summary>The unit's current health, which is 0 if it is dead.</summary>
        public long Health;
        /// <summary>The unit's maximum health.</summary>
        public long MaxHealth;
        /// <summary>The unit's current target, or 0.</summary>
        public ulong Target;
        /// <summary>The unit that summoned this one, or 0.</summary>
        public ulong Owner;
        /// <summary>
        /// Why the unit's threat table chose or kept its target, as a stable name such as <c>overtaken</c>. Null if the
        /// unit does not pick targets by threat and no taunt or fixate is forcing one.
        /// </summary>
        public string Reason;
        /// <summary>The name of the ability that the unit is casting or channelling, or null.</summary>
        public string Casting;
        /// <summary>The world time at which the cast started, or 0 if there is no cast.</summary>
        public long CastStartedMs;
        /// <summary>The world time at which the cast, including any channel, ends. 0 if there is no cast.</summary>
        public long CastEndsMs;
        /// <summary>The time left on the unit's global cooldown (GCD), or 0 if it is not running.</summary>
        public long GlobalCooldownMs;
        /// <summary>The unit's position.</summary>
        public Point Position;
        /// <summary>The direction that the unit faces, in degrees anticlockwise from east.</summary>
        public float Degrees;
        /// <summary>
        /// The unit's movement speed in metres per second, or 0 while it is dead or crowd control stops it from walking
        /// freely.
        /// </summary>
        public float Speed;
        /// <summary>The unit's team.</summary>
        public uint Team;
        /// <summary>Whether the unit is in combat, either attacking or being attacked.</summary>
        public bool InCombat;
    }

    /// <summary>What a unit should do about a coming boss mechanic, from <c>World.Callout</c>.</summary>
    public struct Callout
    {
        /// <summary>What to do, such as <c>stack</c> or <c>look_away</c>.</summary>
        public string Advice;
        /// <summary>The name of the ability or the aura that is coming.</summary>
        public string By;
        /// <summary>The unit to stack on or to get away from, or 0.</summary>
        public ulong With;
        /// <summary>The safe place to stand, if it matters where the unit is.</summary>
        public Point? Spot;
        /// <summary>The world time at which the mechanic hits.</summary>
        public long LandsMs;
    }

    /// <summary>An aura (a buff or a debuff) that is active on a unit.</summary>
    public struct Aura
    {
        /// <summary>The aura's name.</summary>
        public string Name;
        /// <summary>The unit that most recently applied the aura.</summary>
        public ulong Source;
        /// <summary>The world time at which the aura expires, or -1 if it has no duration.</summary>
        public long EndsMs;
        /// <summary>The current number of stacks.</summary>
        public uint Stacks;
    }

    /// <summary>An area effect on the ground: a telegraph, or an area that lingers.</summary>
    public struct Zone
    {
        /// <summary>The name of the ability that created the area.</summary>
        public string Ability;
        /// <summary>The area's shape: <c>circle</c>, <c>ring</c>, <c>cone</c>, <c>line</c>, <c>rectangle</c>, <c>cross</c> or <c>arc</c>.</summary>
        public string Shape;
        /// <summary>The unit that cast the ability.</summary>
        public ulong Source;
        /// <summary>The world time of the area's first hit.</summary>
        public long LandsMs;
        /// <summary>The world time of the area's last hit.</summary>
        public long EndsMs;
        /// <summary>The centre of a circle or a ring, or the point where a cone or a line starts.</summary>
        public Point Origin;
        /// <summary>The direction of a cone or a line, in degrees anticlockwise from east.</summary>
        public float Degrees;
        /// <summary>The outer radius of a circle, a ring or a cone, or the length of a line.</summary>
        public float Reach;
        /// <summary>The inner radius of a ring, the full angle of a cone in degrees, or the width of a line.</summary>
        public float Breadth;
    }

    /// <summary>
    /// Something that was dropped when a save was loaded, because the edited content no longer has it.
    /// </summary>
    public struct Dropped
    {
        /// <summary>The sort of thing that was dropped, such as <c>aura</c>. <c>unit</c> means a whole unit.</summary>
        public string What;
        /// <summary>The name of the thing that was dropped.</summary>
        public string Name;
        /// <summary>The unit that had it, or 0.</summary>
        public ulong Unit;
    }
}
