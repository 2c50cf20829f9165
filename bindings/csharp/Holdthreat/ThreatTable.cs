using System;
using System.Collections.Generic;
using System.Text;
using static Holdthreat.Native;

namespace Holdthreat
{
    /// <summary>
    /// An attacker's priority tier as a target, listed from highest to lowest. A higher tier beats any amount of
    /// threat.
    /// </summary>
    public enum Standing
    {
        /// <summary>An ordinary target.</summary>
        Online,
        /// <summary>Ranked below those in reach, because the monster cannot get to it.</summary>
        OutOfReach,
        /// <summary>Ranked below those out of reach too, as for a bystander.</summary>
        Last,
        /// <summary>A last resort, because it is immune or under crowd control that damage would break.</summary>
        Suppressed,
        /// <summary>Never chosen, because it cannot be seen or attacked.</summary>
        Offline,
    }

    /// <summary>A living attacker's current state, which the game passes to <c>ThreatTable.Choose</c>.</summary>
    public struct Candidate
    {
        /// <summary>The attacker's id.</summary>
        public ulong Id;
        /// <summary>The attacker's distance from the monster, in metres.</summary>
        public float Distance;
        /// <summary>The attacker's health, as a fraction from 0 to 1.</summary>
        public float Health;
        /// <summary>The attacker's mana or similar, as a fraction from 0 to 1. Use 1 if it has no resource.</summary>
        public float Resource;
        /// <summary>The attacker's priority tier as a target.</summary>
        public Standing Standing;

        /// <summary>Creates an ordinary target with full health and mana.</summary>
        public Candidate(ulong id, float distance) : this() { Id = id; Distance = distance; Health = Resource = 1; }
    }

    /// <summary>One entry of a <c>ThreatTable</c>.</summary>
    public struct Entry
    {
        /// <summary>The attacker's id.</summary>
        public ulong Id;
        /// <summary>The attacker's threat.</summary>
        public double Threat;
    }

    /// <summary>The result of <c>ThreatTable.Choose</c>: whom the monster attacks, and why.</summary>
    public struct Decision
    {
#pragma warning disable 649 // The library fills them in.
        ulong target;
        IntPtr reason;
        byte found, switched;
#pragma warning restore 649
        static readonly Strings reasons = new Strings();

        /// <summary>The target's id, or null if nobody can be attacked.</summary>
        public ulong? Target => found != 0 ? target : (ulong?)null;

        /// <summary>Why this target was chosen or kept, as a stable name such as <c>overtaken</c>.</summary>
        public string Reason
        {
            get { lock (reasons) return reasons.Of(reason); }
        }

        /// <summary>Whether the target has changed since the previous choice.</summary>
        public bool Switched => switched != 0;
    }

    /// <summary>
    /// One monster's threat (aggro) table. It needs no world, and identifies attackers by the game's own ids.
    /// </summary>
    public sealed class ThreatTable : IDisposable
    {
        readonly TableHandle handle;
        readonly NativeList<TableHandle, Entry> entries = new NativeList<TableHandle, Entry>(
            (TableHandle table, ulong _, Entry[] items, UIntPtr room, out UIntPtr count) => ht_table_entries(table, items, room, out count));

        /// <summary>
        /// Creates an empty table. The model is <c>classic</c>, <c>aggro_points</c> or <c>weighted</c>.
        /// </summary>
        public ThreatTable(string model = "classic") { Check(ht_table_new(Utf8(model), out handle)); }

        /// <summary>Changes one of the table's rules, by its path: <c>Set("switch.melee_margin", "1.2")</c>.</summary>
        public void Set(string rule, string value) => Check(ht_table_set(handle, Utf8(rule), Utf8(value)));

        /// <summary>
        /// Records that attacker <c>id</c> hit the monster. <c>multiplier</c> is the attacker's threat multiplier, such
        /// as 2.5 for a tank.
        /// </summary>
        public void Damage(ulong id, double amount, double multiplier = 1) =>
            Check(ht_table_damage(handle, id, amount, multiplier));

        /// <summary>
        /// Records that healer <c>id</c> healed one of the monster's opponents. Leave overhealing out of <c>amount</c>.
        /// Call this on the table of each monster in the fight, and pass their number as <c>enemies</c>.
        /// </summary>
        public void Healing(ulong id, double amount, double multiplier = 1, uint enemies = 1) =>
            Check(ht_table_healing(handle, id, amount, multiplier, enemies));

        /// <summary>
        /// Adds threat to an attacker, with no multipliers. A negative amount removes threat, down to 0.
        /// </summary>
        public void Add(ulong id, double points) => Check(ht_table_add(handle, id, points));

        /// <summary>Multiplies an attacker's threat, if the attacker is on the table.</summary>
        public void Scale(ulong id, double factor) => Check(ht_table_scale(handle, id, factor));

        /// <summary>Raises the taunter's threat to the top, and forces the monster to target it for a time.</summary>
        public void Taunt(ulong id, double seconds) => Check(ht_table_taunt(handle, id, seconds));

        /// <summary>
        /// Forces the monster to target <c>id</c> for a time, overriding any taunt. No threat changes.
        /// </summary>
        public void Fixate(ulong id, double seconds) => Check(ht_table_fixate(handle, id, seconds));

        /// <summary>Makes an attacker rank last as a target for a time. It keeps its threat.</summary>
        public void Detaunt(ulong id, double seconds) => Check(ht_table_detaunt(handle, id, seconds));

        /// <summary>Removes an attacker from the table.</summary>
        public void Remove(ulong id) => Check(ht_table_remove(handle, id));

        /// <summary>Removes every attacker from the table.</summary>
        public void Clear() => Check(ht_table_clear(handle));

        /// <summary>Advances the table's clock: threat decays, and timed effects such as taunts end.</summary>
        public void Tick(double seconds) => Check(ht_table_tick(handle, seconds));

        /// <summary>Lists the attackers and their threat, in the order in which they joined the table.</summary>
        public Entry[] Entries() => Entries(new List<Entry>()).ToArray();

        /// <summary>Refills <c>into</c> with what <c>Entries()</c> lists, and returns it. It makes no garbage.</summary>
        public List<Entry> Entries(List<Entry> into) => entries.Read(into, handle);

        /// <summary>
        /// Returns an attacker's threat as a fraction of what would pull aggro, for a threat meter, or -1 if the monster
        /// has no target among <c>candidates</c>.
        /// </summary>
        public double Meter(ulong id, Candidate[] candidates)
        {
            Check(ht_table_meter(handle, id, candidates, (UIntPtr)candidates.Length, out var meter));
            return meter;
        }

        /// <summary>Describes the table as JSON: its rules, its target, and all that each attacker has done.</summary>
        public string Describe()
        {
            Check(ht_table_describe(handle, out var json));
            return Encoding.UTF8.GetString(Take(json));
        }

        /// <summary>
        /// Chooses the monster's target, and remembers it for the next choice. An attacker that is missing from
        /// <c>candidates</c> counts as dead. <c>roll</c> is a random number from 0 to 1: if it is below the rule
        /// <c>choice.variety</c>, the runner-up may be chosen.
        /// </summary>
        public Decision Choose(Candidate[] candidates, double roll = 1)
        {
            Check(ht_table_choose(handle, candidates, (UIntPtr)candidates.Length, roll, out var decision));
            return decision;
        }

        /// <summary>Frees the native table.</summary>
        public void Dispose() => handle.Dispose();
    }
}
