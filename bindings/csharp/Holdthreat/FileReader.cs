using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
#if UNITY_5_3_OR_NEWER
using AOT;
#endif
using static Holdthreat.Native;

namespace Holdthreat
{
    /// <summary>Hands the game's files to the native library during one load. The callback is static, as IL2CPP needs.</summary>
    internal sealed class FileReader
    {
        static readonly HtReadFile callback = Read;

        Func<string, byte[]> read;
        // The last file stays pinned until the library has copied it.
        GCHandle pinned;
        ExceptionDispatchInfo thrown;

        internal static ContentHandle Load(string path, Func<string, byte[]> read)
        {
            var reader = new FileReader { read = read ?? throw new ArgumentNullException(nameof(read)) };
            var user = GCHandle.Alloc(reader);
            try
            {
                var status = ht_content_load(Utf8(path), callback, GCHandle.ToIntPtr(user), out var content);
                reader.thrown?.Throw();
                Check(status);
                return content;
            }
            finally
            {
                reader.Unpin();
                user.Free();
            }
        }

        [MonoPInvokeCallback(typeof(HtReadFile))]
        static IntPtr Read(IntPtr user, IntPtr path, out UIntPtr length)
        {
            var reader = (FileReader)GCHandle.FromIntPtr(user).Target;
            byte[] bytes = null;
            try { bytes = reader.read(Text(path)); }
            catch (Exception exception) { reader.thrown = reader.thrown ?? ExceptionDispatchInfo.Capture(exception); }
            reader.Unpin();
            length = (UIntPtr)(bytes?.Length ?? 0);
            if (bytes == null) return IntPtr.Zero;
            reader.pinned = GCHandle.Alloc(bytes, GCHandleType.Pinned);
            return reader.pinned.AddrOfPinnedObject();
        }

        void Unpin()
        {
            if (pinned.IsAllocated) pinned.Free();
        }
    }
}
