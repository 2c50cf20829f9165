using System;
using static Holdthreat.Native;

namespace Holdthreat
{
    /// <summary>How fit an attacker is to be a target. A better standing beats any amount of threat.</summary>
    public enum Standing
    {
        /// <summary>An ordinary target.</summary>
        Online,
        /// <summary>The monster cannot get to it.</summary>
        OutOfReach,
        /// <summary>A bystander.</summary>
        Last,
        /// <summary>Immune, or under control that damage would break.</summary>
        Suppressed,
        /// <summary>Unseen or unattackable: never chosen.</summary>
        Offline,
    }

    /// <summary>A living attacker as the monster sees it now.</summary>
    public struct Candidate
    {
        /// <summary>Who.</summary>
        public ulong Id;
        /// <summary>How far away.</summary>
        public float Distance;
        /// <summary>Its share of health, from 0 to 1.</summary>
        public float Health;
        /// <summary>Its share of mana, or 1.</summary>
        public float Resource;
        /// <summary>How fit it is to be a target.</summary>
        public Standing Standing;

        /// <summary>An ordinary target, whole.</summary>
        public Candidate(ulong id, float distance) : this() { Id = id; Distance = distance; Health = Resource = 1; }
    }

    /// <summary>An attacker's threat.</summary>
    public struct Entry
    {
        /// <summary>Who.</summary>
        public ulong Id;
        /// <summary>How much.</summary>
        public double Threat;
    }

    /// <summary>Whom to attack, and why.</summary>
    public struct Decision
    {
#pragma warning disable 649 // The library fills them in.
        ulong target;
        IntPtr reason;
        byte found, switched;
#pragma warning restore 649

        /// <summary>The target, if there is one.</summary>
        public ulong? Target => found != 0 ? target : (ulong?)null;

        /// <summary>Why, as a fixed word such as <c>overtaken</c>.</summary>
        public string Reason => Text(reason);

        /// <summary>Whether it differs from the last choice.</summary>
        public bool Switched => switched != 0;
    }

    /// <summary>One monster's memory of who has angered it, by the game's own ids.</summary>
    public sealed class ThreatTable : IDisposable
    {
        readonly TableHandle handle;

        /// <summary>A table of the model <c>classic</c>, <c>aggro_points</c> or <c>weighted</c>.</summary>
        public ThreatTable(string model = "classic") { Check(ht_table_new(Utf8(model), out handle)); }

        /// <summary>Changes one rule: <c>Set("switch.melee_margin", "1.2")</c>.</summary>
        public void Set(string rule, string value) => Check(ht_table_set(handle, Utf8(rule), Utf8(value)));

        /// <summary>Records a hit on the monster.</summary>
        public void Damage(ulong id, double amount, double multiplier = 1) =>
            Check(ht_table_damage(handle, id, amount, multiplier));

        /// <summary>Records healing on its opponents, without the overheal.</summary>
        public void Healing(ulong id, double amount, double multiplier = 1, uint enemies = 1) =>
            Check(ht_table_healing(handle, id, amount, multiplier, enemies));

        /// <summary>Adds raw points, or takes them away.</summary>
        public void Add(ulong id, double points) => Check(ht_table_add(handle, id, points));

        /// <summary>Multiplies an attacker's points.</summary>
        public void Scale(ulong id, double factor) => Check(ht_table_scale(handle, id, factor));

        /// <summary>Raises the taunter to the top, and forces the target for a time.</summary>
        public void Taunt(ulong id, double seconds) => Check(ht_table_taunt(handle, id, seconds));

        /// <summary>Forces the target over any taunt.</summary>
        public void Fixate(ulong id, double seconds) => Check(ht_table_fixate(handle, id, seconds));

        /// <summary>Makes an attacker rank last for a time.</summary>
        public void Detaunt(ulong id, double seconds) => Check(ht_table_detaunt(handle, id, seconds));

        /// <summary>Forgets an attacker.</summary>
        public void Remove(ulong id) => Check(ht_table_remove(handle, id));

        /// <summary>Forgets everyone.</summary>
        public void Clear() => Check(ht_table_clear(handle));

        /// <summary>Lets time pass.</summary>
        public void Tick(double seconds) => Check(ht_table_tick(handle, seconds));

        /// <summary>The attackers, in order of arrival.</summary>
        public Entry[] Entries() =>
            List((Entry[] items, UIntPtr room, out UIntPtr count) => ht_table_entries(handle, items, room, out count));

        /// <summary>Chooses among the living. The roll, from 0 to 1, is for a model with variety.</summary>
        public Decision Choose(Candidate[] candidates, double roll = 1)
        {
            Check(ht_table_choose(handle, candidates, (UIntPtr)candidates.Length, roll, out var decision));
            return decision;
        }

        /// <summary>Frees it.</summary>
        public void Dispose() => handle.Dispose();
    }
}
