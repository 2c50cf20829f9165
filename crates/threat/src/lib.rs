#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod candidate;
mod choice;
mod clock;
mod decay;
mod decision;
mod entry;
mod error;
mod rules;
#[cfg(feature = "serde")]
mod saved;
mod source;
mod table;
mod timed_effects;

pub use candidate::{Candidate, Standing};
pub use decision::{Decision, Reason};
pub use entry::{Entry, MAX_POINTS};
pub use error::Error;
pub use rules::{Choice, Decay, Gain, MAX_CAPACITY, Pick, Rules, Score, Switch, Taunt};
pub use source::Source;
pub use table::{Inherit, ThreatTable};
pub use timed_effects::MAX_TIMED_EFFECTS;
