//! Defines the messages that the game sends to the engine, and those that it receives.

use bevy::prelude::*;
use holdthreat::{Change, Command, Dropped, HostEffectId, Origin};

/// Send this to ask a fighter to act. The combat rules check the command, as they do the AI's.
#[derive(Message, Clone, Debug)]
pub struct Act(pub Entity, pub Command);

/// Send this to edit a fighter directly, such as to set its health. It skips the checks that an
/// [`Act`] goes through, so never accept one from a client.
#[derive(Message, Clone, Debug)]
pub struct Alter(pub Entity, pub Change);

macro_rules! messages {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Message, Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }
    )*

        pub(crate) fn register(app: &mut App) {
            app.add_message::<Act>().add_message::<Alter>()$(.add_message::<$name>())*;
        }
    };
}

messages! {
    /// Sent for every engine event, unconverted. The most common events also have messages of their
    /// own, such as [`Damaged`], which refer to entities.
    Happened {
        /// The event.
        event: holdthreat::Event,
    }
    /// A fighter took damage.
    Damaged {
        /// The fighter that dealt the damage.
        source: Entity,
        /// The fighter that took the damage.
        target: Entity,
        /// What caused the damage, such as an ability or an aura.
        by: Origin,
        /// The health lost.
        amount: i64,
        /// Whether it was a critical hit.
        critical: bool,
    }
    /// A fighter was healed.
    Healed {
        /// The healer.
        source: Entity,
        /// The fighter that was healed.
        target: Entity,
        /// What caused the healing, such as an ability or an aura.
        by: Origin,
        /// The health gained.
        amount: i64,
        /// Whether it was a critical heal.
        critical: bool,
    }
    /// A fighter was taunted.
    Taunted {
        /// The taunter.
        source: Entity,
        /// The fighter that was taunted.
        target: Entity,
    }
    /// A fighter became hostile to another (it aggroed), or stopped being hostile to it.
    Hostility {
        /// The fighter whose hostility changed.
        entity: Entity,
        /// The fighter that it is, or was, hostile to.
        target: Entity,
        /// `true` if it became hostile, and `false` if it stopped.
        hostile: bool,
    }
    /// A fighter died. Its entity is not despawned.
    Died {
        /// The fighter that died.
        entity: Entity,
        /// The fighter that dealt the killing blow.
        source: Entity,
    }
    /// A knockback, a pull or a charge asks the game to move a fighter. The plugin does not move
    /// it.
    Thrown {
        /// The fighter to move.
        entity: Entity,
        /// Where it should land, if nothing is in the way.
        to: Vec3,
    }
    /// Asks the game to carry out one of its own effects: one listed in `rules.host_effects`.
    HostEffect {
        /// The effect to carry out.
        effect: HostEffectId,
        /// The fighter that caused the effect.
        source: Entity,
        /// The fighter that the effect applies to.
        target: Entity,
        /// The value of the effect's `amount` formula.
        amount: f64,
        /// Where the effect landed.
        at: Vec3,
    }
    /// The engine refused an [`Act`], an [`Alter`], a fighter's new position, or a new
    /// [`Fighter`](crate::Fighter). A refused `Fighter` component is removed from its entity.
    Refused {
        /// The entity that the request was for.
        entity: Entity,
        /// Why the request was refused.
        refusal: holdthreat::Refusal,
    }
    /// The content was reloaded, and the fight continues with it. The ids of abilities, auras and
    /// other content keep their meaning. Look up new names in the [`Combat`](crate::Combat) resource's content.
    Reloaded {
        /// What was dropped from the world because the new content no longer has it.
        dropped: Vec<Dropped>,
    }
}
