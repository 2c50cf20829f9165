//! The rules, as functions over the state. Each module calls only those listed before it, and
//! reaches later ones through the queues of the state.

pub(crate) mod regen;

pub(crate) mod waking;

pub(crate) mod movement;

pub(crate) mod procs;

pub(crate) mod hostility;

pub(crate) mod threat;

pub(crate) mod delivery;

pub(crate) mod auto_attack;

pub(crate) mod casting;

pub(crate) mod auras;

pub(crate) mod script;

pub(crate) mod formation;

pub(crate) mod lifecycle;

pub(crate) mod spawning;

pub(crate) mod perception;

pub(crate) mod disengage;

pub(crate) mod stances;

pub(crate) mod factions;

pub(crate) mod health;

pub(crate) mod effects;

pub(crate) mod commands;

pub(crate) mod host_changes;

pub(crate) mod resolve;

pub(crate) mod outcome;
