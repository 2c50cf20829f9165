using System;
using System.Collections.Generic;

namespace Holdthreat
{
    /// <summary>One of the native functions that list things, with a buffer that is reused from call to call.</summary>
    internal sealed class NativeList<THandle, TItem>
    {
        /// <summary>Calls the native function. One that is not about a unit ignores <c>unit</c>.</summary>
        internal delegate Status Function(THandle handle, ulong unit, TItem[] items, UIntPtr room, out UIntPtr count);

        readonly Function function;
        TItem[] items = new TItem[64];

        internal NativeList(Function function) { this.function = function; }

        /// <summary>The items, which are valid until the next call.</summary>
        internal ArraySegment<TItem> Read(THandle handle, ulong unit = 0)
        {
            Native.Check(function(handle, unit, items, (UIntPtr)items.Length, out var count));
            if ((int)count <= items.Length) return new ArraySegment<TItem>(items, 0, (int)count);
            items = new TItem[2 * (int)count];
            return Read(handle, unit);
        }

        /// <summary>Replaces the contents of <c>into</c> with the items, and returns it.</summary>
        internal List<TItem> Read(List<TItem> into, THandle handle, ulong unit = 0) =>
            Read(into, (item, _) => item, null, handle, unit);

        /// <summary>Replaces the contents of <c>into</c> with the converted items, and returns it.</summary>
        internal List<T> Read<T>(List<T> into, Func<TItem, Strings, T> convert, Strings strings, THandle handle, ulong unit = 0)
        {
            var found = Read(handle, unit);
            into.Clear();
            for (var index = 0; index < found.Count; index++) into.Add(convert(found.Array[index], strings));
            return into;
        }
    }
}
