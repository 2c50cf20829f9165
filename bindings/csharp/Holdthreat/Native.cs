using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Holdthreat
{
    /// <summary>Helpers for calling the native library. Its imports are in Native.Imports.cs.</summary>
    internal static partial class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR
        // These platforms link the library into the game.
        const string Library = "__Internal";
#else
        const string Library = "holdthreat_c";
#endif

        internal static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        internal static string Text(IntPtr text)
        {
            if (text == IntPtr.Zero) return null;
            var length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            return Encoding.UTF8.GetString(Copy(text, length));
        }

        /// <summary>Copies a native buffer into a managed array, and frees the buffer.</summary>
        internal static byte[] Take(HtBytes bytes)
        {
            var copy = Copy(bytes.data, (int)bytes.length);
            ht_bytes_free(bytes);
            return copy;
        }

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw new HoldthreatException(status, Text(ht_error_message()), Text(ht_error_refusal()));
        }

        static byte[] Copy(IntPtr bytes, int length)
        {
            var copy = new byte[length];
            Marshal.Copy(bytes, copy, 0, length);
            return copy;
        }
    }

#if !UNITY_5_3_OR_NEWER
    /// <summary>Stands in for Unity's attribute, with which IL2CPP lets native code call a static method.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
#endif
}
