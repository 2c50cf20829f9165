//! What the rules read and never change.

use std::ops::Deref;

use crate::defs::Definitions;
use crate::space::{Space, Terrain};

/// The definitions, and the ground that they are played on for the length of one call.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    defs: &'a Definitions,
    pub(crate) terrain: Terrain<'a>,
}

impl<'a> Context<'a> {
    /// On the game's level if there is one, and otherwise in the content's arena.
    pub(crate) fn new(defs: &'a Definitions, space: Option<&'a dyn Space>, hosted: bool) -> Self {
        Self { defs, terrain: space.map_or(Terrain::Arena(&defs.arena, !hosted), Terrain::Game) }
    }
}

impl Deref for Context<'_> {
    type Target = Definitions;

    fn deref(&self) -> &Definitions {
        self.defs
    }
}
