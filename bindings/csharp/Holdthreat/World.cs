using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static Holdthreat.Native;

namespace Holdthreat
{
    /// <summary>A game's level. It must not call the world that asks it.</summary>
    public interface ILevel
    {
        /// <summary>Whether someone who stands at one place can see someone at the other.</summary>
        bool Sees(Point from, Point to);

        /// <summary>Whether someone can walk from one place to the other, by any path.</summary>
        bool Reaches(Point from, Point to);
    }

    /// <summary>A fight, or a zone of a game. Units are numbers that are never used again, and 0 is nobody.</summary>
    public sealed partial class World : IDisposable
    {
        readonly WorldHandle handle;
        ILevel level;
        // Held here, or the collector would take them from under the library.
        Question sees, reaches;
        ExceptionDispatchInfo thrownByLevel;
        List<Event> unreturned = new List<Event>();

        World(WorldHandle handle) { this.handle = handle; }

        /// <summary>The start of a world.</summary>
        public World(Content content, ulong seed, Setup setup = Setup.Usual)
        {
            Check(ht_world_new(content.Handle, seed, setup, out handle));
        }

        /// <summary>Loads a save: as it was, or by name into edited content. Set its level again.</summary>
        public static World Load(byte[] save, Content into = null)
        {
            Native.Check(ht_world_load(save, (UIntPtr)save.Length, into?.Handle ?? new ContentHandle(), out var handle));
            return new World(handle);
        }

        /// <summary>The whole world and its content.</summary>
        public byte[] Save()
        {
            Check(ht_world_save(handle, out var bytes));
            return Take(bytes);
        }

        /// <summary>Starts to record every call, the level's answers and the AI's reasons, in memory. It must come before time first passes.</summary>
        public void StartRecording(string title) => Check(ht_start_recording(handle, Utf8(title)));

        /// <summary>Ends the recording at the last whole step. Returns a file for <c>holdthreat watch</c>, <c>why</c> and <c>verify</c>.</summary>
        public byte[] FinishRecording()
        {
            Check(ht_finish_recording(handle, out var bytes));
            return Take(bytes);
        }

        /// <summary>A copy that goes on exactly as this one does, for rollback.</summary>
        public World Clone()
        {
            Check(ht_world_clone(handle, out var copied));
            var copy = new World(copied);
            if (level != null) copy.SetLevel(level);
            return copy;
        }

        /// <summary>A hash of the whole state, the same on every platform.</summary>
        public ulong StateHash()
        {
            Check(ht_state_hash(handle, out var hash));
            return hash;
        }

        /// <summary>Has the world ask a level. If that throws, the answer is no, and the call rethrows once it is done.</summary>
        public void SetLevel(ILevel level)
        {
            this.level = level ?? throw new ArgumentNullException(nameof(level));
            sees = Guarded(level.Sees);
            reaches = Guarded(level.Reaches);
            Check(ht_set_level(handle, sees, reaches, IntPtr.Zero));
        }

        /// <summary>Runs to the end of the present step. Returns every event not yet returned.</summary>
        public List<Event> Step() => Events(ht_step(handle));

        /// <summary>Lets any time pass, up to an hour. Returns every event not yet returned.</summary>
        public List<Event> Advance(long ms) => Events(ht_advance(handle, ms));

        /// <summary>Frees it.</summary>
        public void Dispose() => handle.Dispose();

        // Copies the library's bytes, and frees them.
        static byte[] Take(Bytes bytes)
        {
            var copy = new byte[(int)bytes.Length];
            Marshal.Copy(bytes.Data, copy, 0, copy.Length);
            ht_bytes_free(bytes);
            return copy;
        }

        // An exception must not unwind through the library.
        Question Guarded(Func<Point, Point, bool> ask) => (IntPtr user, ref Point from, ref Point to) =>
        {
            try { return ask(from, to); }
            catch (Exception thrown)
            {
                thrownByLevel = thrownByLevel ?? ExceptionDispatchInfo.Capture(thrown);
                return false;
            }
        };

        List<Event> Events(Status status)
        {
            Native.Check(status);
            while (ht_poll(handle, out var raw))
            {
                var fields = new Dictionary<string, Field>();
                for (var place = 0; place < (int)raw.FieldCount; place++)
                {
                    var it = Marshal.PtrToStructure<RawField>(raw.Fields + place * Marshal.SizeOf<RawField>());
                    fields[Text(it.Name)] = new Field { Text = Text(it.Text), Unit = it.Unit, Number = it.Number, Point = it.Point };
                }
                unreturned.Add(new Event
                {
                    Ms = raw.Ms, Name = Text(raw.Name), Unit = raw.Unit, Target = raw.Target, Amount = raw.Amount,
                    Point = raw.Point, Fields = fields,
                });
            }
            RethrowFromLevel();
            var events = unreturned;
            unreturned = new List<Event>();
            return events;
        }

        void RethrowFromLevel()
        {
            var thrown = thrownByLevel;
            thrownByLevel = null;
            thrown?.Throw();
        }
    }
}
