using System;
using System.Runtime.InteropServices;

namespace Holdthreat
{
    /// <summary>A pointer to a native object. <c>SafeHandle</c> frees it only once, and never during a call.</summary>
    internal abstract class Handle : SafeHandle
    {
        protected Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    /// <summary>Keeps Unity's linker, which knows the attribute by its name, from stripping what only the marshaller calls.</summary>
    [AttributeUsage(AttributeTargets.Constructor)]
    internal sealed class PreserveAttribute : Attribute { }

    internal sealed class ContentHandle : Handle
    {
        [Preserve] public ContentHandle() { }

        protected override bool ReleaseHandle() { Native.ht_content_free(handle); return true; }
    }

    internal sealed class WorldHandle : Handle
    {
        [Preserve] public WorldHandle() { }

        /// <summary>How native code finds the world's <c>LevelCallbacks</c>, once it has a level.</summary>
        internal GCHandle Callbacks;

        protected override bool ReleaseHandle()
        {
            Native.ht_world_free(handle);
            if (Callbacks.IsAllocated) Callbacks.Free();
            return true;
        }
    }

    internal sealed class TableHandle : Handle
    {
        [Preserve] public TableHandle() { }

        protected override bool ReleaseHandle() { Native.ht_table_free(handle); return true; }
    }
}
