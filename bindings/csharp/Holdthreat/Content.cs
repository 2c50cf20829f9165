using System;
using System.Collections.Generic;
using System.Text;
using static Holdthreat.Native;

namespace Holdthreat
{
    /// <summary>
    /// Loaded game data: abilities, auras, units, teams and rules. Many worlds can share it, and they remain valid
    /// after it is disposed of.
    /// </summary>
    public sealed class Content : IDisposable
    {
        internal readonly ContentHandle Handle;

        Content(ContentHandle handle) { Handle = handle; }

        /// <summary>Loads a content file and the files that it includes, or a bundled encounter by name.</summary>
        public static Content Open(string path)
        {
            Check(ht_content_open(Utf8(path), out var handle));
            return new Content(handle);
        }

        /// <summary>
        /// Loads content from TOML text, which can include only bundled files. <c>name</c> is the file name to show in
        /// error messages.
        /// </summary>
        public static Content Parse(string name, string toml)
        {
            var bytes = Encoding.UTF8.GetBytes(toml);
            Check(ht_content_parse(Utf8(name), bytes, (UIntPtr)bytes.Length, out var handle));
            return new Content(handle);
        }

        /// <summary>
        /// Loads content from the game's own assets. <c>read</c> is asked for <c>path</c>, and then for each file,
        /// spreadsheet and map that is included. It returns the file's bytes, or null if there is no such file.
        /// </summary>
        public static Content Load(string path, Func<string, byte[]> read) => new Content(FileReader.Load(path, read));

        /// <summary>
        /// Returns a copy with variants and settings applied, as <c>--variant</c> and <c>--set</c> do. A setting is
        /// <c>PATH=VALUE</c>. Either list may be null.
        /// </summary>
        public Content With(IEnumerable<string> variants, IEnumerable<string> settings = null)
        {
            Check(ht_content_with(Handle, Lines(variants), Lines(settings), out var handle));
            return new Content(handle);
        }

        /// <summary>Describes the content as JSON: its kinds, abilities, looks, variants, files and warnings.</summary>
        public string Describe()
        {
            Check(ht_content_describe(Handle, out var json));
            return Encoding.UTF8.GetString(Take(json));
        }

        /// <summary>The names of the bundled encounters.</summary>
        public static IEnumerable<string> Bundled()
        {
            for (uint index = 0; ht_bundled((UIntPtr)index) != IntPtr.Zero; index++) yield return Text(ht_bundled((UIntPtr)index));
        }

        /// <summary>Frees the native handle. Worlds that were created from this content remain valid.</summary>
        public void Dispose() => Handle.Dispose();

        static byte[] Lines(IEnumerable<string> lines) => lines == null ? null : Utf8(string.Join("\n", lines));
    }
}
