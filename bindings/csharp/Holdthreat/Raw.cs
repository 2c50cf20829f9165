using System;

// Mirrors of the C structs that hold pointers to native memory. The wrapper copies them into managed values at once, so
// that no pointer outlives its world.
#pragma warning disable 649 // The library fills them in.
namespace Holdthreat
{
    internal struct Bytes { public IntPtr Data; public UIntPtr Length; }

    internal struct RawDropped { public IntPtr What, Name; public ulong Unit; }

    internal struct RawField { public IntPtr Name, Text; public ulong Unit; public double Number; public Point Point; }

    internal struct RawAura { public IntPtr Name; public ulong Source; public long EndsMs; public uint Stacks; }

    internal struct RawEvent
    {
        public long Ms;
        public IntPtr Name;
        public ulong Unit, Target;
        public double Amount;
        public Point Point;
        public IntPtr Fields;
        public UIntPtr FieldCount;
    }

    internal struct RawUnitState
    {
        public IntPtr Kind, Role;
        public long Health, MaxHealth;
        public ulong Target;
        public IntPtr Reason;
        public ulong Owner;
        public IntPtr Casting;
        public long CastStartedMs, CastEndsMs, GlobalCooldownMs;
        public Point Position;
        public float Degrees, Speed;
        public uint Team;
        public byte InCombat;
    }

    internal struct RawZone
    {
        public IntPtr Ability, Shape;
        public ulong Source;
        public long LandsMs, EndsMs;
        public Point Origin;
        public float Degrees, Reach, Breadth;
    }
}
