//! What a report shows beyond a batch's figures. Its size does not grow with the fights.

mod collector;
mod sums;

pub(crate) use collector::DetailsCollector;
pub(crate) use sums::{
    Curve, CurveKind, DeathCause, Details, Example, FightGroup, Usage, base_name,
};
