//! Compiled content: plain data with dense ids, shared by every world that plays it.
//!
//! The content crate builds these and vouches for them: every id is in range and every number is
//! within its limits. They are public for its sake, and are no part of the stable interface.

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
mod aura;
mod behaviour;
mod control;
mod effect;
mod encounter;
mod expr;
mod gambit;
mod loadout;
mod stats;
mod unit;

pub use ability::*;
pub use analysis::{analyse_effects, profile};
pub use aura::*;
pub use behaviour::*;
pub use control::*;
pub use effect::*;
pub use encounter::*;
pub use expr::*;
pub use gambit::*;
pub use holdthreat_threat::Pick;
pub use loadout::*;
pub use stats::*;
pub use unit::*;

use crate::id::{
    AbilityId, AuraId, FactionId, HostEffectId, KindId, PhaseId, ResourceId, SchoolId, TeamId,
    VariableId,
};
pub use crate::id::{AuraTypeId, BehaviourId, EffectsId, GroupId, Id, List, StatId};
use crate::rng::mix;
pub use crate::space::{Arena, Obstacle, Route};
pub use crate::tactics::Triage;

/// Everything that a world is played from.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    /// The content as one TOML text, with every include and setting merged in.
    pub source: String,
    /// What everything is called.
    pub names: Names,
    /// The [fingerprint](Names::fingerprint) of those names.
    pub fingerprint: u64,
    /// The rules that hold for everyone.
    pub rules: Rules,
    /// How the fight starts and ends.
    pub encounter: Encounter,
    /// The ground.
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
    /// Who is there at the start.
    pub teams: List<TeamId, Team>,
    /// Who opposes whom at the start.
    pub factions: List<FactionId, Faction>,
    /// The value of each variable until the host sets it.
    pub variables: List<VariableId, f64>,
}

/// The name behind each id.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Of abilities.
    pub abilities: List<AbilityId, String>,
    /// Of auras.
    pub auras: List<AuraId, String>,
    /// Of aura types.
    pub aura_types: List<AuraTypeId, String>,
    /// Of behaviours.
    pub behaviours: List<BehaviourId, String>,
    /// Of factions, and then of creature types.
    pub factions: List<FactionId, String>,
    /// Of shared cooldowns.
    pub groups: List<GroupId, String>,
    /// Of the effects that the host carries out.
    pub host_effects: List<HostEffectId, String>,
    /// Of kinds of unit.
    pub kinds: List<KindId, String>,
    /// Of phases.
    pub phases: List<PhaseId, String>,
    /// Of resources.
    pub resources: List<ResourceId, String>,
    /// Of schools.
    pub schools: List<SchoolId, String>,
    /// Of statistics and attributes.
    pub stats: List<StatId, String>,
    /// Of teams.
    pub teams: List<TeamId, String>,
    /// Of variables.
    pub variables: List<VariableId, String>,
    /// The lines that scripts say.
    pub sayings: Vec<String>,
}

impl Names {
    /// Equal for two contents only if their ids mean the same.
    pub fn fingerprint(&self) -> u64 {
        let word = |hash, name: &String| {
            name.bytes().fold(mix(hash, 256), |hash, byte| mix(hash, byte.into()))
        };
        self.lists().iter().fold(0, |hash, list| list.iter().fold(mix(hash, 257), word))
    }

    /// The names that gambits and formulas can refer to.
    pub fn lists(&self) -> [&[String]; 9] {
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
        ]
    }
}
