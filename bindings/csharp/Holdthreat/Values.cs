using System;
using System.Collections.Generic;

namespace Holdthreat
{
    /// <summary>How a world begins.</summary>
    [Flags]
    public enum Setup
    {
        /// <summary>It moves its own units, and starts with the content's.</summary>
        Usual = 0,
        /// <summary>The game moves the units.</summary>
        Hosted = 1,
        /// <summary>It starts with nobody in it.</summary>
        Empty = 2,
    }

    /// <summary>How two factions stand.</summary>
    public enum Relation
    {
        /// <summary>They cannot harm each other.</summary>
        Friend,
        /// <summary>They fight only if provoked.</summary>
        Neutral,
        /// <summary>They are in conflict.</summary>
        Enemy,
    }

    /// <summary>What a companion is told to do.</summary>
    public enum Order
    {
        /// <summary>Stay with whoever gave the order.</summary>
        Follow,
        /// <summary>Stay put, except to dodge.</summary>
        Hold,
        /// <summary>Follow and heal, but attack nobody.</summary>
        Passive,
        /// <summary>Attack a foe until it dies.</summary>
        Focus,
        /// <summary>Anger a foe, and bring it back.</summary>
        Pull,
    }

    /// <summary>A place in metres. Where y is up, as in Unity, swap y and z.</summary>
    public struct Point
    {
        /// <summary>East.</summary>
        public float X;
        /// <summary>North.</summary>
        public float Y;
        /// <summary>Up.</summary>
        public float Z;

        /// <summary>A place.</summary>
        public Point(float x, float y, float z = 0) { X = x; Y = y; Z = z; }
    }

    /// <summary>A unit's wish to walk.</summary>
    public struct Walk
    {
        /// <summary>Who.</summary>
        public ulong Unit;
        /// <summary>Where to.</summary>
        public Point To;
        /// <summary>Metres a second.</summary>
        public float Speed;
    }

    /// <summary>An entry of a unit's threat table.</summary>
    public struct Opponent
    {
        /// <summary>Who.</summary>
        public ulong Unit;
        /// <summary>Its threat.</summary>
        public double Threat;
        /// <summary>That as a share of what would pull, or -1.</summary>
        public double Meter;
    }

    /// <summary>Something that happened. docs/events.md lists the events and their fields.</summary>
    public sealed class Event
    {
        /// <summary>When.</summary>
        public long Ms;
        /// <summary>What, such as <c>damage</c>.</summary>
        public string Name;
        /// <summary>Its field <c>unit</c> or <c>source</c>, or else 0.</summary>
        public ulong Unit;
        /// <summary>Its field <c>target</c>, or else 0.</summary>
        public ulong Target;
        /// <summary>Its <c>amount</c>, or else 0.</summary>
        public double Amount;
        /// <summary>Its place, if it has one.</summary>
        public Point Point;
        /// <summary>All its fields, but for those that are absent.</summary>
        public Dictionary<string, Field> Fields;
    }

    /// <summary>The value of a field, in the member that suits it.</summary>
    public struct Field
    {
        /// <summary>A name or a word.</summary>
        public string Text;
        /// <summary>A unit.</summary>
        public ulong Unit;
        /// <summary>An amount, a time, or 1 for yes.</summary>
        public double Number;
        /// <summary>A place.</summary>
        public Point Point;
    }

    /// <summary>A unit as it was when it was looked at.</summary>
    public struct UnitState
    {
        /// <summary>Its kind.</summary>
        public string Kind;
        /// <summary>Its role, or null.</summary>
        public string Role;
        /// <summary>Its health. 0 for the dead.</summary>
        public long Health;
        /// <summary>The most that it can have.</summary>
        public long MaxHealth;
        /// <summary>Its target, or 0.</summary>
        public ulong Target;
        /// <summary>Whoever summoned it, or 0.</summary>
        public ulong Owner;
        /// <summary>Why its threat table chose that target, as a stable word, or null.</summary>
        public string Reason;
        /// <summary>The ability that it is casting, or null.</summary>
        public string Casting;
        /// <summary>When that began.</summary>
        public long CastStartedMs;
        /// <summary>When it is free of it.</summary>
        public long CastEndsMs;
        /// <summary>The time until its global cooldown ends.</summary>
        public long GlobalCooldownMs;
        /// <summary>Where it is.</summary>
        public Point Position;
        /// <summary>Its direction, anticlockwise from east.</summary>
        public float Degrees;
        /// <summary>Metres a second.</summary>
        public float Speed;
        /// <summary>Its team.</summary>
        public uint Team;
        /// <summary>Whether it is fighting or being fought.</summary>
        public bool InCombat;
    }

    /// <summary>An aura on a unit.</summary>
    public struct Aura
    {
        /// <summary>Its name.</summary>
        public string Name;
        /// <summary>Who applied it last.</summary>
        public ulong Source;
        /// <summary>When it runs out, or -1 for never.</summary>
        public long EndsMs;
        /// <summary>Its stacks.</summary>
        public uint Stacks;
    }

    /// <summary>A telegraph or a lingering area.</summary>
    public struct Zone
    {
        /// <summary>Its ability.</summary>
        public string Ability;
        /// <summary><c>circle</c>, <c>ring</c>, <c>cone</c> or <c>line</c>.</summary>
        public string Shape;
        /// <summary>Whose it is.</summary>
        public ulong Source;
        /// <summary>When it first strikes.</summary>
        public long LandsMs;
        /// <summary>When it last strikes.</summary>
        public long EndsMs;
        /// <summary>Its centre, or where a cone or a line starts.</summary>
        public Point Origin;
        /// <summary>Its direction, anticlockwise from east.</summary>
        public float Degrees;
        /// <summary>Its radius, or a line's length.</summary>
        public float Reach;
        /// <summary>The radius of a ring's hole, a cone's angle, or a line's width.</summary>
        public float Breadth;
    }

    /// <summary>Something in a save that the content it was loaded into no longer has.</summary>
    public struct Dropped
    {
        /// <summary>Its sort, such as <c>aura</c>.</summary>
        public string What;
        /// <summary>Its name.</summary>
        public string Name;
        /// <summary>The unit that had it, or 0.</summary>
        public ulong Unit;
    }
}
