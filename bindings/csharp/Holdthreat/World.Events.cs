using System;
using System.Collections.Generic;
using Holdthreat.Events;
using static Holdthreat.Native;

namespace Holdthreat
{
    // The passing of time, and the events that come of it.
    public sealed partial class World
    {
        readonly NativeList<WorldHandle, HtField> fields = new NativeList<WorldHandle, HtField>(
            (WorldHandle world, ulong _, HtField[] items, UIntPtr room, out UIntPtr count) => ht_event_fields(world, items, room, out count));
        List<Event> unreturned = new List<Event>();
        double leftoverMs;

        /// <summary>
        /// Advances by a frame's time in seconds, and makes no garbage. A fraction of a millisecond carries over to the
        /// next call. Read the events with <c>Poll</c> before time next advances, or they are lost.
        /// </summary>
        public void Update(double seconds)
        {
            var due = leftoverMs + 1000 * seconds;
            if (!(due >= 0 && due <= int.MaxValue)) throw new ArgumentOutOfRangeException(nameof(seconds));
            Native.Check(ht_advance(handle, (long)due));
            leftoverMs = due - (long)due;
            callbacks.Rethrow();
        }

        /// <summary>Takes the next event of the last <c>Update</c>, and returns false if none is left.</summary>
        public bool Poll(out CombatEvent happened)
        {
            happened = default(CombatEvent);
            if (!ht_poll(handle, out var raw)) return false;
            happened = new CombatEvent { Ms = raw.ms, Name = strings.Of(raw.name), Unit = raw.unit, Target = raw.target };
            var all = fields.Read(handle);
            for (var index = 0; index < all.Count; index++) happened.Add(strings.Of(all.Array[index].name), FieldOf(all.Array[index]));
            return true;
        }

        /// <summary>
        /// Advances to the end of the current simulation step (tick). Returns every event not yet returned, as new
        /// objects. <c>Update</c> and <c>Poll</c> make none.
        /// </summary>
        public List<Event> Step() => Collect(ht_step(handle));

        /// <summary>Advances by <c>ms</c> milliseconds, up to an hour. Returns every event not yet returned.</summary>
        public List<Event> Advance(long ms) => Collect(ht_advance(handle, ms));

        Field FieldOf(HtField it) => new Field { Text = strings.Of(it.text), Unit = it.unit, Number = it.number, Point = it.point };

        List<Event> Collect(Status status)
        {
            Native.Check(status);
            while (ht_poll(handle, out var raw))
            {
                var byName = new Dictionary<string, Field>();
                foreach (var field in fields.Read(handle)) byName[strings.Of(field.name)] = FieldOf(field);
                unreturned.Add(new Event
                {
                    Ms = raw.ms, Name = strings.Of(raw.name), Unit = raw.unit, Target = raw.target, Amount = raw.amount,
                    Point = raw.point, Fields = byName,
                });
            }
            callbacks.Rethrow();
            var events = unreturned;
            unreturned = new List<Event>();
            return events;
        }
    }
}
