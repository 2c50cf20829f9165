using System;
using System.Collections.Generic;
using System.Text;
using static Holdthreat.Native;

namespace Holdthreat
{
    /// <summary>Abilities, units and rules. Worlds share it, and outlive it.</summary>
    public sealed class Content : IDisposable
    {
        internal readonly ContentHandle Handle;

        Content(ContentHandle handle) { Handle = handle; }

        /// <summary>Loads a file with all that it includes, or a bundled encounter by name.</summary>
        public static Content Open(string path)
        {
            Check(ht_content_open(Utf8(path), out var handle));
            return new Content(handle);
        }

        /// <summary>Loads the text of a TOML file. The name is for errors.</summary>
        public static Content Parse(string name, string toml)
        {
            var bytes = Encoding.UTF8.GetBytes(toml);
            Check(ht_content_parse(Utf8(name), bytes, (UIntPtr)bytes.Length, out var handle));
            return new Content(handle);
        }

        /// <summary>The names of the bundled encounters.</summary>
        public static IEnumerable<string> Bundled()
        {
            for (uint place = 0; ht_bundled((UIntPtr)place) != IntPtr.Zero; place++) yield return Text(ht_bundled((UIntPtr)place));
        }

        /// <summary>Frees it.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
