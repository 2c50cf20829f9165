using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Holdthreat
{
    /// <summary>Converts the names that cross to and from one native object, each only once, so that they make no garbage.</summary>
    internal sealed class Strings
    {
        /// <summary>The most arguments that are kept, in case a game passes on whatever its players type.</summary>
        const int MostArguments = 10000;

        // The key is a long, as some runtimes box an IntPtr to compare it.
        readonly Dictionary<long, string> results = new Dictionary<long, string>();
        readonly Dictionary<string, byte[]> arguments = new Dictionary<string, byte[]>();
        readonly List<string> refusals = new List<string>();

        /// <summary>The text at an address that stays valid for as long as the native object lives.</summary>
        internal string Of(IntPtr text)
        {
            if (!results.TryGetValue((long)text, out var known)) results[(long)text] = known = Native.Text(text);
            return known;
        }

        /// <summary>A name as null-terminated UTF-8.</summary>
        internal byte[] Utf8(string name)
        {
            if (name == null) return null;
            if (arguments.TryGetValue(name, out var known)) return known;
            if (arguments.Count == MostArguments) arguments.Clear();
            return arguments[name] = Native.Utf8(name);
        }

        /// <summary>The code of the last refusal. Its address changes, so it is known by its letters.</summary>
        internal string LastRefusal()
        {
            var code = Native.ht_error_refusal();
            foreach (var known in refusals)
            {
                var same = 0;
                while (same < known.Length && Marshal.ReadByte(code, same) == known[same]) same++;
                if (same == known.Length && Marshal.ReadByte(code, same) == 0) return known;
            }
            refusals.Add(Native.Text(code));
            return refusals[refusals.Count - 1];
        }
    }
}
