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
mod marks;
mod rules;
#[cfg(feature = "serde")]
mod saved;
mod source;
mod table;

pub use candidate::{Candidate, Standing};
pub use decision::{Decision, Reason};
pub use entry::{Entry, MAX_POINTS};
pub use error::Error;
pub use marks::MAX_TIMED_EFFECTS;
pub use rules::{Choice, Decay, Gain, MAX_CAPACITY, Pick, Rules, Score, Switch, Taunt};
pub use source::Source;
pub use table::{Inherit, ThreatTable};
