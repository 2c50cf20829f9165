//! `Context`: the read-only inputs of every system, which are the content definitions and the
//! level.

use std::ops::Deref;

use crate::defs::Definitions;
use crate::space::Terrain;

/// The definitions and the terrain, borrowed for one call into the world. It derefs to
/// `Definitions`.
pub(crate) struct Context<'a> {
    defs: &'a Definitions,
    pub(crate) terrain: Terrain<'a>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(defs: &'a Definitions, terrain: Terrain<'a>) -> Self {
        Self { defs, terrain }
    }
}

impl Deref for Context<'_> {
    type Target = Definitions;

    fn deref(&self) -> &Definitions {
        self.defs
    }
}
