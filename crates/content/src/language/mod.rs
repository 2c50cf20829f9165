//! The parser for the expression language of formulas, conditions and gambits.

mod expression;
mod facts;
mod gambit;
mod tokens;

pub(crate) use expression::{Parsed, expression};
pub(crate) use facts::RESERVED;
pub(crate) use gambit::{gambit, selector};
pub(crate) use tokens::{quoted, time_unit};
