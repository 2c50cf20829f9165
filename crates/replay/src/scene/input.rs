//! What went into a world from outside.

use super::Name;

described! {
    /// Something that a unit was made to do, before a step.
    pub struct Input {
        /// The unit.
        pub unit: Name,
        /// What it did.
        #[serde(flatten)]
        pub action: Action,
    }

    /// A command, by name.
    #[serde(tag = "do", rename_all = "snake_case")]
    #[cfg_attr(feature = "typescript", ts(optional_fields = nullable))]
    pub enum Action {
        /// Casts now, or when the present cast or global cooldown ends.
        Cast {
            /// What.
            ability: Name,
            /// On whom, if not on the caster's target or, for a heal, itself.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            target: Option<Name>,
            /// Where, for an ability aimed at the ground.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            point: Option<Spot>,
        },
        /// Breaks off the present cast, and drops the queued one.
        Cancel,
        /// Walks to a point, around any walls, at the unit's own speed.
        Move {
            /// Where.
            to: Spot,
        },
        /// Stops walking.
        Stop,
        /// Selects a target, or none.
        Target {
            /// Whom.
            #[serde(default)]
            target: Option<Name>,
        },
        /// Turns auto-attacks on the target on or off.
        AutoAttack {
            /// Which.
            on: bool,
        },
        /// Gives a companion an order, which holds until the next.
        Order {
            /// A teammate that the AI plays, or the unit's own pet.
            companion: Name,
            /// The order.
            order: Order,
        },
        /// Replaces a companion's gambits.
        Gambits {
            /// A teammate that the AI plays, or the unit's own pet.
            companion: Name,
            /// The new lines.
            lines: Vec<String>,
        },
    }

    /// What a companion is told to do.
    #[serde(rename_all = "snake_case")]
    pub enum Order {
        /// Stay with whoever gave the order, and fight when the team does.
        Follow,
        /// Stay put, except to dodge.
        Hold,
        /// Follow and heal, but attack nobody.
        Passive,
        /// Attack this unit until it dies.
        Focus(Name),
        /// Anger this unit, and bring it back.
        Pull(Name),
    }

    /// An exact place: metres east and north, and perhaps up.
    #[derive(Copy)]
    #[serde(untagged)]
    pub enum Spot {
        /// At the height of the unit that acts.
        Level(f32, f32),
        /// At a height of its own.
        Raised(f32, f32, f32),
    }
}
