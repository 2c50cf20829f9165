//! Standalone AI helpers: heal triage, and steering around dangerous ground.
//!
//! They need no `World`, so a game with its own units and rules can use them. The engine's AI runs
//! the same code.

pub(crate) mod danger;
mod triage;

pub use danger::{DangerMap, Walker};
pub use triage::{Heal, Patient, Prescription, Triage};
