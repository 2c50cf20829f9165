//! Pieces of the party's brain that need no world, for a game with units and rules of its own.
//! The engine's brains use these very ones.

mod danger;
mod triage;

pub use danger::{DangerMap, Walker};
pub use triage::{Heal, Patient, Prescription, Triage};
