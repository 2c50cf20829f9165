//! The combat rules, as functions that change the `State`.
//!
//! The modules are listed in dependency order: each calls only those above it. To cause work in a
//! later module, a system adds to one of the state's queues or sets a timer, and `resolve` runs it.

pub(crate) mod regen;

pub(crate) mod waking;

pub(crate) mod movement;

pub(crate) mod snapshots;

pub(crate) mod credit;

pub(crate) mod procs;

pub(crate) mod hostility;

pub(crate) mod threat;

pub(crate) mod alerts;

pub(crate) mod zones;

pub(crate) mod delivery;

pub(crate) mod casting;

pub(crate) mod auto_attack;

pub(crate) mod auras;

pub(crate) mod script;

pub(crate) mod formation;

pub(crate) mod loadouts;

pub(crate) mod membership;

pub(crate) mod charm;

pub(crate) mod lifecycle;

pub(crate) mod stances;

pub(crate) mod patrols;

pub(crate) mod doors;

pub(crate) mod spawning;

pub(crate) mod perception;

pub(crate) mod leash_grace;

pub(crate) mod disengage;

pub(crate) mod factions;

pub(crate) mod teams;

pub(crate) mod health;

pub(crate) mod forced_movement;

pub(crate) mod effects;

pub(crate) mod commands;

pub(crate) mod host_changes;

pub(crate) mod resolve;

pub(crate) mod outcome;
