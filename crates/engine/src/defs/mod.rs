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
mod ability_modifier;
mod analysis;
mod area;
mod aura;
mod behaviour;
mod control;
mod effect;
mod encounter;
mod equipment;
mod expr;
mod gambit;
mod loadout;
mod loadout_builder;
mod mechanics;
mod raid_plan;
mod script;
mod sheet;
mod stat_formulas;
mod stats;
mod unit;

pub use ability::*;
pub use ability_modifier::*;
pub use analysis::{analyse_effects, profile};
pub use area::*;
pub use aura::*;
pub use behaviour::*;
pub use control::*;
pub use effect::*;
pub use encounter::*;
pub use equipment::*;
pub use expr::*;
pub use gambit::*;
pub use holdthreat_threat::Pick;
pub use loadout::*;
pub use loadout_builder::*;
pub use mechanics::analyse_kinds;
pub(crate) use mechanics::{TOO_SUDDEN, Traits, warning};
pub use raid_plan::*;
pub use script::*;
pub use sheet::*;
pub use stat_formulas::*;
pub use stats::*;
pub use unit::*;

use crate::id::{
    AbilityId, AuraId, FactionId, HostEffectId, KindId, PhaseId, ResourceId, SchoolId, TeamId,
    VariableId,
};
pub use crate::id::{
    AuraGroupId, AuraTypeId, BehaviourId, EffectsId, GroupId, Id, ItemId, List, PlaceId,
    RaidGroupId, StatId, TagId,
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
    /// The fingerprints that the content had before each of `defined`. Their ids still hold.
    pub earlier_fingerprints: Vec<u64>,
    /// The definitions that the game has added at run time, oldest first.
    pub defined: Vec<Defined>,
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
    /// The items that units can equip.
    pub equipment: List<ItemId, Equipment>,
    /// The talents that units can take.
    pub talents: List<ItemId, Equipment>,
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
    /// Whether any aura has a `group` or a `modify`. Set by `analyse_effects`.
    pub has_groups_or_modify: bool,
    /// Whether an aura can change the maximum of a resource. Set by `analyse_kinds`.
    pub has_changing_maxima: bool,
    /// Writes default gambits. The content crate supplies it, as it has the parser.
    pub default_gambits: Option<DefaultGambits>,
}

/// Writes the default gambits of a unit of a kind and with a loadout, for some of its abilities.
pub type DefaultGambits = fn(&Definitions, &Kind, &Loadout, &[AbilityId]) -> Vec<Gambit>;

/// Abilities, auras, equipment or talents that the game has added to its content at run time.
#[derive(Clone, Debug)]
pub struct Defined {
    /// The TOML that defines them.
    pub text: String,
    /// Their names.
    pub names: Vec<String>,
}

impl Defined {
    /// What comes before each definition in the content's source.
    pub const HEADING: &str = "[[defined]]\n";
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
    /// The names of groups of auras.
    pub aura_groups: List<AuraGroupId, String>,
    /// The names of the tags of abilities.
    pub tags: List<TagId, String>,
    /// The names of equipment.
    pub equipment: List<ItemId, String>,
    /// The names of talents.
    pub talents: List<ItemId, String>,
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
    /// The names of stats and attributes, followed by the maximum of each resource.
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
    /// The places that reloaded content keeps for names which it lacks, as (section, name, index).
    pub reserved: Vec<(&'static str, String, usize)>,
}

impl Names {
    /// The statistic that is the maximum of a resource.
    pub fn maximum_of(&self, resource: ResourceId) -> StatId {
        StatId::at(self.stats.len() - self.resources.len() + resource.index())
    }

    /// Whether a statistic is the maximum of a resource.
    pub fn is_maximum(&self, stat: StatId) -> bool {
        stat.index() + self.resources.len() >= self.stats.len()
    }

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
