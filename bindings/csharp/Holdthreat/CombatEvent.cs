namespace Holdthreat.Events
{
    /// <summary>
    /// A combat event from <c>World.Poll</c>. It makes no garbage, and can be kept. Its <c>Is</c> methods give it a
    /// type: <c>if (happened.Is(out DamageEvent hit))</c>. A unit that is absent is 0, and a name is null.
    /// </summary>
    public partial struct CombatEvent
    {
        /// <summary>The world time of the event, in milliseconds.</summary>
        public long Ms;
        /// <summary>The type of the event, such as <c>damage</c>. Later releases may add types.</summary>
        public string Name;
        /// <summary>The event's <c>unit</c> or <c>source</c> field, or 0 if it has neither.</summary>
        public ulong Unit;
        /// <summary>The event's <c>target</c> field, or 0 if it has none.</summary>
        public ulong Target;

        // The fields are held in the struct itself, as an array would be garbage.
        Slot first, second, third, fourth, fifth, sixth, seventh, eighth;

        struct Slot
        {
            public string Name;
            public Field Value;
        }

        /// <summary>Adds a field. With no room, as for an event of a later release, the first is dropped.</summary>
        internal void Add(string name, Field value)
        {
            eighth = seventh;
            seventh = sixth;
            sixth = fifth;
            fifth = fourth;
            fourth = third;
            third = second;
            second = first;
            first = new Slot { Name = name, Value = value };
        }

        Field Get(string name) => Find(name).Value;

        bool Has(string name) => Find(name).Name != null;

        Slot Find(string name) =>
            first.Name == name ? first : second.Name == name ? second : third.Name == name ? third
            : fourth.Name == name ? fourth : fifth.Name == name ? fifth : sixth.Name == name ? sixth
            : seventh.Name == name ? seventh : eighth.Name == name ? eighth : default(Slot);
    }
}
