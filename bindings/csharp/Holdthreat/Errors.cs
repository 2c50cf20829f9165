using System;

namespace Holdthreat
{
    /// <summary>How a call went.</summary>
    public enum Status
    {
        /// <summary>It worked.</summary>
        Ok,
        /// <summary>An argument is null or out of range.</summary>
        BadArgument,
        /// <summary>The content has nothing of that name.</summary>
        UnknownName,
        /// <summary>The unit is not, or no longer, in the world.</summary>
        UnknownUnit,
        /// <summary>The rules refuse it.</summary>
        Refused,
        /// <summary>The content has errors.</summary>
        BadContent,
        /// <summary>The save is damaged, newer, or no save.</summary>
        BadSave,
        /// <summary>A level called the world that was asking it.</summary>
        Busy,
        /// <summary>A fault in the library. The object can now only be disposed of.</summary>
        Panic,
    }

    /// <summary>A call that failed.</summary>
    public sealed class HoldthreatException : Exception
    {
        internal HoldthreatException(Status status, string message, string refusal) : base(message)
        {
            Status = status;
            Refusal = refusal;
        }

        /// <summary>How.</summary>
        public Status Status { get; }

        /// <summary>The rule that refused it, such as <c>out_of_range</c>, or else empty.</summary>
        public string Refusal { get; }
    }
}
