//! The holdthreat combat engine: one deterministic rule set for a simulator, a game and a server.
//!
//! A [`World`] simulates some [`Content`]. Units act through [`Command`]s, whether a player or the
//! AI sends them. The host (the game that embeds the engine) edits units directly through
//! [`Change`]s. Each [`World::step`] returns the [`Event`]s that happened. Most users want the
//! `holdthreat` crate, which adds the loading of content.

mod brain;
mod callout;
mod capacity;
mod character;
mod command;
mod content;
mod context;
#[doc(hidden)]
pub mod defs;
mod event;
mod explanation;
mod hosted;
mod id;
mod invariant;
pub mod limits;
#[doc(hidden)]
pub mod operation;
mod planner;
mod query;
mod rng;
mod save;
mod setup;
mod space;
mod state;
mod step;
mod systems;
pub mod tactics;
mod thinking;
mod tooltip;
mod view;
mod word;
mod world;

pub use callout::{Advice, Callout};
pub use character::{Character, CharacterError, Import};
pub use command::{Change, Command, Intent, Order, Politics, Refusal, Spawn};
pub use content::{Content, Definition, Named};
pub use defs::{Gambits, Item, Rank, Relation, Role, Stance};
pub use event::{Calm, Cause, Ending, Event, EventKind, Field, Origin, Outcome, Saying, Stop};
pub use explanation::{
    Errand, Explanation, Hitch, Motive, Score, Scruple, Snag, Steering, Verdict,
};
pub use holdthreat_threat::Reason;
pub use hosted::HostedWorld;
pub use id::{
    AbilityId, AuraId, DoorId, FactionId, HostEffectId, KindId, Millis, PhaseId, ResourceId,
    SchoolId, TeamId, UnitId, VariableId,
};
pub use save::{Dropped, Loss, SaveError};
#[doc(hidden)]
pub use save::{Save, seal};
pub use setup::Setup;
pub use space::{Footprint, Heading, OpenGround, Point, Shape, Space};
pub use step::Within;
pub use tooltip::{AmountKind, Tooltip, TooltipAmount};
pub use view::{AuraView, CastView, OpponentView, ResourceView, UnitView, Walk, ZoneView};
#[doc(hidden)]
pub use word::Sealed;
pub use word::Word;
pub use world::{RULES_REVISION, World};
