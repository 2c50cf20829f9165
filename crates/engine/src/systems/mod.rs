//! The rules, as functions over the state. Each module calls only those listed before it, and
//! reaches later ones through the queues of the state.

pub(crate) mod upkeep;

pub(crate) mod waking;

pub(crate) mod motion;

pub(crate) mod procs;

pub(crate) mod hostility;

pub(crate) mod threat;

pub(crate) mod delivery;

pub(crate) mod swings;

pub(crate) mod casting;

pub(crate) mod auras;

pub(crate) mod script;

pub(crate) mod formation;

pub(crate) mod life;

pub(crate) mod spawning;

pub(crate) mod noticing;

pub(crate) mod calming;

pub(crate) mod stances;

pub(crate) mod politics;

pub(crate) mod health;

pub(crate) mod effects;

pub(crate) mod commands;

pub(crate) mod changes;

pub(crate) mod settling;

pub(crate) mod outcome;
