//! What goes to the world, and what comes from it.

use bevy::prelude::*;
use holdthreat::{Change, Command, Dropped, HostEffectId, Origin};

/// Has a fighter act, through the same checks as a brain.
#[derive(Message, Clone, Debug)]
pub struct Act(pub Entity, pub Command);

/// Changes a fighter by the game's authority.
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
    /// Any event, as the engine gives it. The commonest also come as the messages below.
    Happened {
        /// The event.
        event: holdthreat::Event,
    }
    /// A fighter took damage.
    Damaged {
        /// Who dealt it.
        source: Entity,
        /// Who took it.
        target: Entity,
        /// With what.
        by: Origin,
        /// The health lost.
        amount: i64,
        /// Whether it was critical.
        critical: bool,
    }
    /// A fighter was healed.
    Healed {
        /// Who healed.
        source: Entity,
        /// Who was healed.
        target: Entity,
        /// With what.
        by: Origin,
        /// The health gained.
        amount: i64,
        /// Whether it was critical.
        critical: bool,
    }
    /// A fighter was taunted.
    Taunted {
        /// The taunter.
        source: Entity,
        /// Who was taunted.
        target: Entity,
    }
    /// A fighter became hostile to another, or stopped being.
    Hostility {
        /// The fighter.
        entity: Entity,
        /// The other.
        target: Entity,
        /// Which it now is.
        hostile: bool,
    }
    /// A fighter died. Its entity stays.
    Died {
        /// The fighter.
        entity: Entity,
        /// Who dealt the blow.
        source: Entity,
    }
    /// A knockback, a pull or a charge asks the game to throw a fighter.
    Thrown {
        /// The fighter.
        entity: Entity,
        /// Where it should land, if nothing is in the way.
        to: Vec3,
    }
    /// Content asks the game to carry out an effect of the game's own.
    HostEffect {
        /// Which.
        effect: HostEffectId,
        /// Who caused it.
        source: Entity,
        /// Whom it goes to.
        target: Entity,
        /// The value of its `amount`.
        amount: f64,
        /// Where it struck.
        at: Vec3,
    }
    /// An [`Act`], an [`Alter`], a place or a [`Fighter`](crate::Fighter) was refused. Such a
    /// `Fighter` is removed.
    Refused {
        /// Whose.
        entity: Entity,
        /// Why.
        refusal: holdthreat::Refusal,
    }
    /// The content changed, and the fight goes on under it. Look ids of content up again.
    Reloaded {
        /// What the world had that the new content does not.
        dropped: Vec<Dropped>,
    }
}
