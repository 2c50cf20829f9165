using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static Holdthreat.Native;

namespace Holdthreat
{
    /// <summary>
    /// Answers line-of-sight and reachability queries from the game's own level. Its methods must not call the world
    /// that is querying it.
    /// </summary>
    public interface ILevel
    {
        /// <summary>Whether a unit standing at <c>from</c> has line of sight to one standing at <c>to</c>.</summary>
        bool Sees(Point from, Point to);

        /// <summary>Whether a unit can walk from <c>from</c> to <c>to</c>, by any path.</summary>
        bool Reaches(Point from, Point to);
    }

    /// <summary>
    /// The simulation of one fight, or of one region of an open world. Units are identified by ids that are never
    /// reused, and 0 means no unit.
    /// </summary>
    public sealed partial class World : IDisposable
    {
        readonly WorldHandle handle;
        ILevel level;
        // This array keeps the delegates from being garbage collected while native code holds pointers to them.
        readonly Question[] callbacks = new Question[2];
        ExceptionDispatchInfo thrownByLevel;
        List<Event> unreturned = new List<Event>();

        World(WorldHandle handle) { this.handle = handle; }

        /// <summary>Creates a world. The same content, seed and calls always give the same fight.</summary>
        public World(Content content, ulong seed, Setup setup = Setup.Usual)
        {
            Check(ht_world_new(content.Handle, seed, setup, out handle));
        }

        /// <summary>
        /// Creates a world from a save. By default it uses the content stored in the save. With <c>into</c>, the save
        /// is migrated to that content, matching everything by name, and <c>Dropped</c> lists what no longer exists.
        /// The level is not saved, so call <c>SetLevel</c> again.
        /// </summary>
        public static World Load(byte[] save, Content into = null)
        {
            Native.Check(ht_world_load(save, (UIntPtr)save.Length, into?.Handle ?? new ContentHandle(), out var handle));
            return new World(handle);
        }

        /// <summary>
        /// Moves this running world onto edited content. Units keep their ids, and <c>Dropped</c> lists what no longer
        /// exists. It is refused while the world is being recorded.
        /// </summary>
        public void Reload(Content content) => Check(ht_world_reload(handle, content.Handle));

        /// <summary>Serializes the whole world and its content, for <c>Load</c>.</summary>
        public byte[] Save()
        {
            Check(ht_world_save(handle, out var bytes));
            return Take(bytes);
        }

        /// <summary>
        /// Starts recording, in memory, every call that changes the world, the level's answers, and the reasons for the
        /// AI's decisions. Call it before time first advances.
        /// </summary>
        public void StartRecording(string title) => Check(ht_start_recording(handle, Utf8(title)));

        /// <summary>
        /// Ends the recording at the last complete step. Returns the contents of a file that the commands
        /// <c>holdthreat watch</c>, <c>why</c> and <c>verify</c> can read.
        /// </summary>
        public byte[] FinishRecording()
        {
            Check(ht_finish_recording(handle, out var bytes));
            return Take(bytes);
        }

        /// <summary>
        /// Copies the world, for rollback. The copy shares this world's level, and given the same calls it continues
        /// exactly as this world does. It is not recorded.
        /// </summary>
        public World Clone()
        {
            Check(ht_world_clone(handle, out var copied));
            var copy = new World(copied);
            if (level != null) copy.SetLevel(level);
            return copy;
        }

        /// <summary>
        /// Hashes the world's whole state, to detect desyncs. The hash is the same on every platform. Compare only
        /// hashes from the same release.
        /// </summary>
        public ulong StateHash()
        {
            Check(ht_state_hash(handle, out var hash));
            return hash;
        }

        /// <summary>
        /// Makes the world query the game's own level instead of the content's arena. If the level throws, that query
        /// is answered false, and the call that made it rethrows the exception once it has finished.
        /// </summary>
        public void SetLevel(ILevel level)
        {
            if (level == null) throw new ArgumentNullException(nameof(level));
            Question newSees = Guarded(level.Sees), newReaches = Guarded(level.Reaches);
            // The old callbacks must stay alive if this fails.
            Native.Check(ht_set_level(handle, newSees, newReaches, IntPtr.Zero));
            this.level = level;
            callbacks[0] = newSees;
            callbacks[1] = newReaches;
        }

        /// <summary>
        /// Advances to the end of the current simulation step (tick). Returns every event not yet returned.
        /// </summary>
        public List<Event> Step() => Events(ht_step(handle));

        /// <summary>Advances by <c>ms</c> milliseconds, up to an hour. Returns every event not yet returned.</summary>
        public List<Event> Advance(long ms) => Events(ht_advance(handle, ms));

        /// <summary>Frees the native world.</summary>
        public void Dispose() => handle.Dispose();

        // Copies a native buffer into a managed array, and frees the buffer.
        static byte[] Take(Bytes bytes)
        {
            var copy = new byte[(int)bytes.Length];
            Marshal.Copy(bytes.Data, copy, 0, copy.Length);
            ht_bytes_free(bytes);
            return copy;
        }

        // Wraps a level query so that an exception is stored for RethrowFromLevel. It must not unwind through native
        // code.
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
                for (var index = 0; index < (int)raw.FieldCount; index++)
                {
                    var it = Marshal.PtrToStructure<RawField>(raw.Fields + index * Marshal.SizeOf<RawField>());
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
