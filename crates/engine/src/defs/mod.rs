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
        #[derive(Clone, Debug, PartialEq)]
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

use std::collections::BTreeMap;

mod ability;
mod ability_modifier;
mod analysis;
mod area;
mod aura;
mod behaviour;
mod control;
mod effect;
mod encounter;
mod endless_zone;
mod enrage;
mod equipment;
mod expr;
mod gambit;
mod loadout;
mod loadout_builder;
mod look;
mod mechanics;
mod name_list;
mod raid_plan;
mod scaling;
mod script;
mod shared_list;
mod shared_text;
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
pub use endless_zone::{EndlessZone, Exit};
pub use equipment::*;
pub use expr::*;
pub use gambit::*;
pub use holdthreat_threat::Pick;
pub use loadout::*;
pub use loadout_builder::*;
pub use look::{Look, label, readable};
pub(crate) use mechanics::{TOO_SUDDEN, Traits, warning};
pub use mechanics::{analyse_kinds, depends_on_position};
pub use name_list::NameList;
pub use raid_plan::*;
pub use scaling::*;
pub use script::*;
pub use shared_list::SharedList;
pub use shared_text::SharedText;
pub use sheet::*;
pub use stat_formulas::*;
pub use stats::*;
pub use unit::*;

use crate::id::{
    AbilityId, AuraId, DoorId, FactionId, HostEffectId, KindId, PhaseId, ResourceId, SchoolId,
    TeamId, VariableId,
};
pub use crate::id::{
    AuraGroupId, AuraTypeId, BehaviourId, EffectsId, GroupId, Id, ItemId, List, PlaceId,
    RaidGroupId, RegionId, RouteId, StatId, TagId,
};
use crate::rng::mix;
use crate::space::Point;
pub use crate::space::{
    Arena, Door, Layout, Obstacle, Region, Route, from_millimetres, to_millimetres,
};
pub use crate::tactics::Triage;

/// All the compiled data of one content, from which worlds are created.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    /// The content as one TOML text, with every include and setting merged in.
    pub source: SharedText,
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
    /// How a server runs the encounter as an endless zone.
    pub zone: EndlessZone,
    /// The built-in level: its bounds, obstacles and doors.
    pub arena: Arena,
    /// The abilities.
    pub abilities: SharedList<AbilityId, Ability>,
    /// The auras.
    pub auras: SharedList<AuraId, Aura>,
    /// The behaviours.
    pub behaviours: List<BehaviourId, Behaviour>,
    /// Every list of effects, so that queues can refer to one by number.
    pub effects: SharedList<EffectsId, Vec<Effect>>,
    /// The items that units can equip.
    pub equipment: SharedList<ItemId, Equipment>,
    /// The talents that units can take.
    pub talents: SharedList<ItemId, Equipment>,
    /// The kinds of unit.
    pub kinds: SharedList<KindId, Kind>,
    /// The resources.
    pub resources: List<ResourceId, Resource>,
    /// The teams that are placed at the start.
    pub teams: SharedList<TeamId, Team>,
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
    /// The largest `radius` of any kind. Set by `analyse_kinds`.
    pub largest_radius: f32,
    /// Whether any kind has a behaviour. Set by `analyse_kinds`.
    pub has_behaviours: bool,
    /// Writes default gambits. The content crate supplies it, as it has the parser.
    pub default_gambits: Option<DefaultGambits>,
}

impl Definitions {
    /// Shares the memory of whatever is the same in `other`, such as the content that this is a variant of.
    pub fn share_with(&mut self, other: &Self) {
        macro_rules! share {
            ($($($field:ident).+),*) => { $(self.$($field).+.share_with(&other.$($field).+);)* };
        }
        share!(source, abilities, auras, effects, equipment, talents, kinds, teams);
        share!(
            names.abilities,
            names.auras,
            names.equipment,
            names.talents,
            names.kinds,
            names.teams
        );
        share!(names.places, names.regions, names.routes, names.doors, names.phases, names.tags);
    }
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
    pub abilities: NameList<AbilityId>,
    /// The names of auras.
    pub auras: NameList<AuraId>,
    /// The names of dispel types.
    pub aura_types: NameList<AuraTypeId>,
    /// The names of groups of auras.
    pub aura_groups: NameList<AuraGroupId>,
    /// The names of the tags of abilities.
    pub tags: NameList<TagId>,
    /// The names of equipment.
    pub equipment: NameList<ItemId>,
    /// The names of talents.
    pub talents: NameList<ItemId>,
    /// The names of behaviours.
    pub behaviours: NameList<BehaviourId>,
    /// The names of factions, followed by those of creature types.
    pub factions: NameList<FactionId>,
    /// The names of shared cooldowns.
    pub groups: NameList<GroupId>,
    /// The names of the custom effects that the game implements.
    pub host_effects: NameList<HostEffectId>,
    /// The names of kinds of unit.
    pub kinds: NameList<KindId>,
    /// The names of script phases.
    pub phases: NameList<PhaseId>,
    /// The names of resources.
    pub resources: NameList<ResourceId>,
    /// The names of schools of damage.
    pub schools: NameList<SchoolId>,
    /// The names of stats and attributes, followed by the maximum of each resource.
    pub stats: NameList<StatId>,
    /// The names of teams.
    pub teams: NameList<TeamId>,
    /// The names of variables.
    pub variables: NameList<VariableId>,
    /// The names of places.
    pub places: NameList<PlaceId>,
    /// The names of regions.
    pub regions: NameList<RegionId>,
    /// The names of routes.
    pub routes: NameList<RouteId>,
    /// The names of doors.
    pub doors: NameList<DoorId>,
    /// The names of the groups in raid plans.
    pub raid_groups: NameList<RaidGroupId>,
    /// The text of every line of dialogue.
    pub sayings: Vec<String>,
    /// The places that reloaded content keeps for names which it lacks, by (section, name).
    pub reserved: BTreeMap<(&'static str, String), usize>,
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
