//! Defines `Game`, the hooks that a game runs in each room, and what they are told.

use holdthreat_engine::{HostEffectId, Point, UnitId};

use crate::protocol::{Denial, Message, Objection};
use crate::room::{FightResult, PlayerId, Room};

/// A game's own logic in one room. Each room has its own value, made by [`ServerBuilder::game`](crate::ServerBuilder::game).
///
/// Hooks run within the room's step, so they must not wait for a disk or a network: hand such work to a thread, and
/// bring its result back with [`Rooms::call`](crate::Rooms::call). An error or a panic in a hook is logged, and the
/// room goes on.
#[doc(alias = "hooks", alias = "MatchHandler", alias = "Plugin", alias = "callbacks")]
#[allow(unused_variables)]
pub trait Game: Send + 'static {
    /// A zone has opened, or a fight has started. A fight has a new world, to which only players' characters carry
    /// over. So this is where to give gear or levels to the content's own heroes.
    fn on_start(&mut self, room: &mut Room) -> Result<(), Denial> {
        Ok(())
    }

    /// A player or a spectator has entered the room, and is about to be welcomed. It is not called when one resumes.
    fn on_join(&mut self, room: &mut Room, player: PlayerId) -> Result<(), Denial> {
        Ok(())
    }

    /// A player is about to leave the room, for any reason. Their unit is still in the world, and is saved after this.
    fn on_leave(&mut self, room: &mut Room, player: PlayerId) -> Result<(), Denial> {
        Ok(())
    }

    /// A player or a spectator has sent one of the game's own messages. An error is the answer that they get.
    fn on_message(
        &mut self,
        room: &mut Room,
        player: PlayerId,
        message: &Message,
    ) -> Result<(), Denial> {
        Err(Objection::Rejected.saying("this server takes no messages of a game's own"))
    }

    /// The world has run a step, and [`World::events`](holdthreat_engine::World::events) has what happened in it.
    #[doc(alias = "tick", alias = "update")]
    fn on_step(&mut self, room: &mut Room) -> Result<(), Denial> {
        Ok(())
    }

    /// The content asks for one of the game's own effects, through its `host` effect.
    fn on_host_effect(&mut self, room: &mut Room, effect: &HostEffect) -> Result<(), Denial> {
        Ok(())
    }

    /// A unit has died.
    #[doc(alias = "kill", alias = "loot")]
    fn on_death(&mut self, room: &mut Room, death: &Death) -> Result<(), Denial> {
        Ok(())
    }

    /// A fight has ended or been abandoned, or players have killed a boss in a zone.
    fn on_end(&mut self, room: &mut Room, result: &FightResult) -> Result<(), Denial> {
        Ok(())
    }
}

/// A game that adds nothing.
impl Game for () {}

/// A request from the content to carry out one of the game's own effects.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HostEffect {
    /// The effect, whose name the world's content has.
    pub effect: HostEffectId,
    /// The unit that caused it.
    pub source: UnitId,
    /// The unit that it is on.
    pub target: UnitId,
    /// The amount that the content gave it.
    pub amount: f64,
    /// Where it happens.
    pub point: Point,
}

/// A unit's death.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Death {
    /// The unit that died.
    pub unit: UnitId,
    /// The unit that dealt the killing blow, if any did.
    pub killer: Option<UnitId>,
    /// Every unit that had a part in the death. A summon's part goes to its owner.
    pub credit: Vec<Credit>,
}

/// One unit's part in a [`Death`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Credit {
    /// The unit.
    pub unit: UnitId,
    /// Its player, if it has one.
    pub player: Option<PlayerId>,
    /// Whether it struck first, and so has the tag.
    pub first: bool,
    /// Its damage to the dead unit.
    pub damage: i64,
    /// Its healing of those whom the dead unit was fighting.
    pub healing: i64,
}
