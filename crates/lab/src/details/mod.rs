//! The extra statistics in an HTML report: curves, damage meters and causes of wipes. Their size
//! does not grow with the number of fights.

mod collector;
mod sums;

pub(crate) use collector::DetailsCollector;
pub(crate) use sums::{Curve, CurveKind, DeathCause, Details, Example, FightGroup, Usage};
