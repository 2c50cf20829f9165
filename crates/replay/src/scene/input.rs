//! What went into a world from outside.

use super::Name;

described! {
    /// Something that was done to a unit, before a step.
    pub struct Input {
        /// The unit.
        pub unit: Name,
        /// What.
        #[serde(flatten)]
        pub deed: Deed,
    }

    /// A unit's own doing, or the host's. Only the first may come from a client.
    #[serde(untagged)]
    pub enum Deed {
        /// A command.
        Action(Action),
        /// A change.
        Decree(Decree),
    }

    /// A change by the host, by name.
    #[serde(tag = "change", content = "with", rename_all = "snake_case")]
    pub enum Decree {
        /// Moves the unit at once.
        Teleport(Spot),
        /// Sets its health.
        Health(i64),
        /// Sets a resource.
        Resource(Name, i64),
        /// Deals damage to it, from a unit or from nobody.
        Damage(i64, Option<Name>),
        /// Heals it, from a unit or from nobody.
        Heal(i64, Option<Name>),
        /// Applies an aura, from a unit or from itself.
        Aura(Name, Option<Name>),
        /// Ends an aura.
        RemoveAura(Name),
        /// Sets another unit's threat on its table.
        Threat(Name, f64),
        /// Hands it to a player, or back to its brain.
        Played(bool),
        /// Raises it from the dead.
        Revive,
        /// Takes it out of the world.
        Despawn,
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
