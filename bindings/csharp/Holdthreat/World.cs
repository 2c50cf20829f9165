using System;
using static Holdthreat.Native;

namespace Holdthreat
{
    /// <summary>
    /// The simulation of one fight, or of one region of an open world. Units are identified by ids that are never
    /// reused, and 0 means no unit.
    /// </summary>
    public sealed partial class World : IDisposable
    {
        readonly WorldHandle handle;
        readonly LevelCallbacks callbacks = new LevelCallbacks();
        readonly Strings strings = new Strings();

        World(WorldHandle handle) { this.handle = handle; }

        /// <summary>Creates a world. The same content, seed and calls always give the same fight.</summary>
        public World(Content content, ulong seed, Setup setup = Setup.Usual)
        {
            Check(ht_world_new(content.Handle, seed, (uint)setup, out handle));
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
            if (callbacks.Level != null) copy.SetLevel(callbacks.Level);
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
        public void SetLevel(ILevel level) => callbacks.Set(handle, level ?? throw new ArgumentNullException(nameof(level)));

        /// <summary>
        /// Turns on or off the keeping of the AI's reasons, for the questions <c>why</c> and <c>explanations</c> of
        /// <c>Ask</c>. It costs time, and has no effect on the fight.
        /// </summary>
        public void Explain(bool on) => Check(ht_explain(handle, on));

        /// <summary>Frees the native world.</summary>
        public void Dispose() => handle.Dispose();
    }
}
