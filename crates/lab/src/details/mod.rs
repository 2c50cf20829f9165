//! What a report shows beyond a batch's figures. Its size does not grow with the fights.

mod ledger;
mod sums;

pub(crate) use ledger::Ledger;
pub(crate) use sums::{Cause, Curve, Details, Example, Gauge, Group, Usage, kin};
