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

        /// <summary>The names of the bundled encounters.</summary>
        public static IEnumerable<string> Bundled()
        {
            for (uint index = 0; ht_bundled((UIntPtr)index) != IntPtr.Zero; index++) yield return Text(ht_bundled((UIntPtr)index));
        }

        /// <summary>Frees the native handle. Worlds that were created from this content remain valid.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
