//! Reads a merged TOML tree into the engine's definitions, and collects every error on the way.

pub(crate) mod compound;
pub(crate) mod form;
pub(crate) mod numbers;
pub(crate) mod words;

mod abilities;
pub(crate) mod ai;
mod areas;
pub(crate) mod arena;
mod auras;
mod behaviours;
mod class_gambits;
mod effects;
mod endless_zone;
mod equipment;
mod fight_setup;
pub(crate) mod file;
mod formulas;
pub(crate) mod layers;
mod lints;
mod looks;
pub(crate) mod map_keys;
mod modifiers;
pub(crate) mod names;
pub(crate) mod outlines;
mod placement;
mod raid_plans;
mod roles;
mod scripts;
mod sections;
pub(crate) mod stable_ids;
mod teams;
mod threat;
pub(crate) mod units;
