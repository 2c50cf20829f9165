//! Read-only queries on the world's state. They change nothing, so systems, the AI and views can
//! all call them.

pub(crate) mod aggro_range;
pub(crate) mod alliances;
pub(crate) mod areas;
pub(crate) mod attack_table;
pub(crate) mod aura_snapshot;
pub(crate) mod aura_strength;
pub(crate) mod bodies;
pub(crate) mod cast_checks;
pub(crate) mod chains;
pub(crate) mod drift;
pub(crate) mod formula;
pub(crate) mod harm;
pub(crate) mod leash;
pub(crate) mod leftovers;
pub(crate) mod names;
pub(crate) mod potency;
pub(crate) mod reaction_time;
pub(crate) mod relations;
pub(crate) mod selection;
pub(crate) mod steadiness;
pub(crate) mod surprises;
pub(crate) mod tanking;
pub(crate) mod tasks;
pub(crate) mod threat_candidates;
pub(crate) mod throws;
