//! `Context`: the read-only inputs of every system, which are the content definitions and the
//! level.

use std::ops::Deref;

use crate::defs::Definitions;
use crate::space::{Space, Terrain};

/// The definitions and the terrain, borrowed for one call into the world. It derefs to
/// `Definitions`.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    defs: &'a Definitions,
    pub(crate) terrain: Terrain<'a>,
}

impl<'a> Context<'a> {
    /// Uses the game's level (`space`) as the terrain if there is one, and otherwise the content's
    /// arena.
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
