//! A deterministic combat engine for RPGs and MMOs: threat, party AI, gambits and spells, driven
//! by content files.
//!
//! Load an [`Encounter`], create a [`World`] from it, and run the loop yourself: send
//! [`Command`]s, step the world, and read the [`Event`]s that it returns.
//!
//! ```
//! use holdthreat::{Command, Encounter, EventKind, Intent, World};
//!
//! // The bundled fight, with the mage's AI switched off so that we can play it.
//! let content = Encounter::open("warchief")?.with(&[], &["units.mage.player=true"])?;
//! let mut world = World::new(&content, 7);
//! let mage = world.find("mage").ok_or("no mage")?;
//! let boss = world.find("warchief").ok_or("no boss")?;
//! let fireball = content.find("fireball").ok_or("no fireball")?;
//!
//! world.command(mage, Command::Cast(Intent::new(fireball).on(boss)))?;
//! let mut dealt = 0;
//! while world.now() < 3000 {
//!     for event in world.step() {
//!         if let EventKind::Damage { source, amount, .. } = event.kind && source == mage {
//!             dealt += amount;
//!         }
//!     }
//! }
//! assert!(dealt > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A game with its own level and movement creates a [`HostedWorld`], and passes the
//! level to each call through [`HostedWorld::within`]. A game that wants only aggro can use the
//! [`threat`] table on its own.

pub use holdthreat_content::{
    Encounter, Error as ContentError, Errors as ContentErrors, Migrated, Table, Value, Variant,
    Warning as ContentWarning, bundled, compile_definition, compile_gambits, load, load_into,
    read_character, reload, sign_character, verify_character,
};
#[doc(hidden)]
pub use holdthreat_engine::operation;
pub use holdthreat_engine::{
    AbilityId, Advice, AmountKind, AuraId, AuraView, Callout, Calm, CastView, Cause, Change,
    Character, CharacterError, Command, Content, Definition, DoorId, Dropped, Ending, Errand,
    Event, EventKind, Explanation, FactionId, Field, Footprint, Gambits, Heading, Hitch,
    HostEffectId, HostedWorld, Import, Intent, Item, KindId, Loss, Millis, Motive, Named,
    OpenGround, OpponentView, Order, Origin, Outcome, PhaseId, Point, Politics, RULES_REVISION,
    Rank, Reason, Refusal, Relation, ResourceId, ResourceView, Role, SaveError, Saying, SchoolId,
    Score, Scruple, Setup, Shape, Snag, Space, Spawn, Stance, Steering, Stop, TeamId, Tooltip,
    TooltipAmount, UnitId, UnitView, VariableId, Verdict, Walk, Within, Word, World, ZoneView,
    limits, tactics,
};
pub use holdthreat_replay as replay;
pub use holdthreat_threat as threat;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct EmbeddingGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/characters.md")]
struct CharactersGuide;
