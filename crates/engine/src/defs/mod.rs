//! Defines compiled content: plain data indexed by id, and shared by every world that uses it.
//!
//! The content crate builds these types, and guarantees that every id is in range and every number
//! is within its limits. They are public only for that crate, and are not part of the stable API.

/// Declares a definition: a struct of public fields, each with its default.
macro_rules! definition {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty $(= $default:expr)?,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: definition!(@default $($default)?),)* }
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

mod ability;
mod analysis;
mod area;
mod aura;
mod behaviour;
mod control;
mod effect;
mod encounter;
mod expr;
mod gambit;
mod loadout;
mod mechanics;
mod raid_plan;
mod script;
mod stats;
mod unit;

pub use ability::*;
pub use analysis::{analyse_effects, profile};
pub use area::*;
pub use aura::*;
pub use behaviour::*;
pub use control::*;
pub use effect::*;
pub use encounter::*;
pub use expr::*;
pub use gambit::*;
pub use holdthreat_threat::Pick;
pub use loadout::*;
pub use mechanics::analyse_kinds;
pub(crate) use mechanics::{TOO_SUDDEN, Traits, warning};
pub use raid_plan::*;
pub use script::*;
pub use stats::*;
pub use unit::*;

use crate::id::{
    AbilityId, AuraId, FactionId, HostEffectId, KindId, PhaseId, ResourceId, SchoolId, TeamId,
    VariableId,
};
pub use crate::id::{
    AuraTypeId, BehaviourId, EffectsId, GroupId, Id, List, PlaceId, RaidGroupId, StatId,
};
use crate::rng::mix;
use crate::space::Point;
pub use crate::space::{Arena, Obstacle, Route};
pub use crate::tactics::Triage;

/// All the compiled data of one content, from which worlds are created.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    /// The content as one TOML text, with every include and setting merged in.
    pub source: String,
    /// The name of every id.
    pub names: Names,
    /// The [fingerprint](Names::fingerprint) of those names.
    pub fingerprint: u64,
    /// The combat settings that apply to every unit.
    pub rules: Rules,
    /// How the fight starts and ends.
    pub encounter: Encounter,
    /// The built-in level: its bounds, walls, pillars and pits.
    pub arena: Arena,
    /// The abilities.
    pub abilities: List<AbilityId, Ability>,
    /// The auras.
    pub auras: List<AuraId, Aura>,
    /// The behaviours.
    pub behaviours: List<BehaviourId, Behaviour>,
    /// Every list of effects, so that queues can refer to one by number.
    pub effects: List<EffectsId, Vec<Effect>>,
    /// The kinds of unit.
    pub kinds: List<KindId, Kind>,
    /// The resources.
    pub resources: List<ResourceId, Resource>,
    /// The teams that are placed at the start.
    pub teams: List<TeamId, Team>,
    /// The factions and creature types, with their starting relations.
    pub factions: List<FactionId, Faction>,
    /// The initial value of each variable.
    pub variables: List<VariableId, f64>,
    /// The named places.
    pub places: List<PlaceId, Point>,
    /// Whether any aura or monster keeps casting a harmful area around itself. Set by `analyse_kinds`.
    pub has_pulses: bool,
}

/// The name behind each id, with one list for each type of id.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// The names of abilities.
    pub abilities: List<AbilityId, String>,
    /// The names of auras.
    pub auras: List<AuraId, String>,
    /// The names of dispel types.
    pub aura_types: List<AuraTypeId, String>,
    /// The names of behaviours.
    pub behaviours: List<BehaviourId, String>,
    /// The names of factions, followed by those of creature types.
    pub factions: List<FactionId, String>,
    /// The names of shared cooldowns.
    pub groups: List<GroupId, String>,
    /// The names of the custom effects that the game implements.
    pub host_effects: List<HostEffectId, String>,
    /// The names of kinds of unit.
    pub kinds: List<KindId, String>,
    /// The names of script phases.
    pub phases: List<PhaseId, String>,
    /// The names of resources.
    pub resources: List<ResourceId, String>,
    /// The names of schools of damage.
    pub schools: List<SchoolId, String>,
    /// The names of stats and attributes.
    pub stats: List<StatId, String>,
    /// The names of teams.
    pub teams: List<TeamId, String>,
    /// The names of variables.
    pub variables: List<VariableId, String>,
    /// The names of places.
    pub places: List<PlaceId, String>,
    /// The names of the groups in raid plans.
    pub raid_groups: List<RaidGroupId, String>,
    /// The text of every line of dialogue.
    pub sayings: Vec<String>,
}

impl Names {
    /// Hashes the [names that gambits can use](Self::lists), in order. Gambits compiled for one
    /// content are valid in another with the same fingerprint, as their ids mean the same there.
    pub fn fingerprint(&self) -> u64 {
        let word = |hash, name: &String| {
            name.bytes().fold(mix(hash, 256), |hash, byte| mix(hash, byte.into()))
        };
        self.lists().iter().fold(0, |hash, list| list.iter().fold(mix(hash, 257), word))
    }

    /// The names that gambits and formulas can refer to.
    pub fn lists(&self) -> [&[String]; 11] {
        [
            &self.abilities,
            &self.auras,
            &self.aura_types,
            &self.kinds,
            &self.phases,
            &self.resources,
            &self.stats,
            &self.teams,
            &self.variables,
            &self.places,
            &self.raid_groups,
        ]
    }
}
