using System;

namespace Holdthreat
{
    /// <summary>The result of a call to the native library.</summary>
    public enum Status
    {
        /// <summary>The call succeeded.</summary>
        Ok,
        /// <summary>An argument is invalid, such as a null or a number that is out of range.</summary>
        BadArgument,
        /// <summary>The content has nothing with the given name.</summary>
        UnknownName,
        /// <summary>The unit is not, or no longer, in the world.</summary>
        UnknownUnit,
        /// <summary>The call is not allowed now, usually because a combat rule refuses it.</summary>
        Refused,
        /// <summary>The content has errors.</summary>
        BadContent,
        /// <summary>The data is damaged, comes from a newer release, or is not a save or a character.</summary>
        BadSave,
        /// <summary>An <c>ILevel</c> called back into the world that was querying it, which is not allowed.</summary>
        Busy,
        /// <summary>The library hit an internal error. The object can now only be disposed of.</summary>
        Panic,
    }

    /// <summary>Thrown when a call to the native library fails.</summary>
    public sealed class HoldthreatException : Exception
    {
        internal HoldthreatException(Status status, string message, string refusal) : base(message)
        {
            Status = status;
            Refusal = refusal;
        }

        /// <summary>The category of the failure.</summary>
        public Status Status { get; }

        /// <summary>
        /// The refusal code, such as <c>out_of_range</c>, or an empty string if the failure has none.
        /// </summary>
        public string Refusal { get; }
    }
}
