//! What the rules read and never change.

use std::ops::Deref;

use crate::defs::Definitions;
use crate::space::{Ground, Space};

/// The definitions, and the ground that they are played on for the length of one call.
#[derive(Clone, Copy)]
pub(crate) struct Realm<'a> {
    defs: &'a Definitions,
    pub(crate) ground: Ground<'a>,
}

impl<'a> Realm<'a> {
    /// On the game's level if there is one, and otherwise in the content's arena.
    pub(crate) fn new(defs: &'a Definitions, space: Option<&'a dyn Space>, hosted: bool) -> Self {
        Self { defs, ground: space.map_or(Ground::Arena(&defs.arena, !hosted), Ground::Game) }
    }
}

impl Deref for Realm<'_> {
    type Target = Definitions;

    fn deref(&self) -> &Definitions {
        self.defs
    }
}
