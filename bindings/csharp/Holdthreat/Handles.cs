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

    internal sealed class ContentHandle : Handle
    {
        protected override bool ReleaseHandle() { Native.ht_content_free(handle); return true; }
    }

    internal sealed class WorldHandle : Handle
    {
        protected override bool ReleaseHandle() { Native.ht_world_free(handle); return true; }
    }

    internal sealed class TableHandle : Handle
    {
        protected override bool ReleaseHandle() { Native.ht_table_free(handle); return true; }
    }
}
