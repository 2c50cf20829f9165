//! Loads saves. The engine reads their state, and needs this crate to compile their content.

use holdthreat_engine::{Content, Dropped, Save, SaveError, World};

use crate::encounter::{compile_gambits, restore};

/// A world that was loaded into other content than it was saved with.
#[derive(Debug)]
#[non_exhaustive]
pub struct Migrated {
    /// The world. Its units keep their ids. All other ids are the new content's.
    pub world: World,
    /// What it had that the new content does not.
    pub dropped: Vec<Dropped>,
}

/// The world in a [save](World::save), with the content that the save carries. It goes on exactly
/// as the saved one would have.
pub fn load(save: &[u8]) -> Result<World, SaveError> {
    let save = Save::open(save)?;
    let content =
        restore(save.content()).map_err(|errors| SaveError::Content(errors.to_string()))?;
    load_opened(&save, &content).map(|migrated| migrated.world)
}

/// The world in a [save](World::save), under content that may have been edited since. Everything
/// is found again by its name. With the content unchanged, it is as exact as [`load`].
pub fn load_into(save: &[u8], content: &Content) -> Result<Migrated, SaveError> {
    load_opened(&Save::open(save)?, content)
}

fn load_opened(save: &Save, content: &Content) -> Result<Migrated, SaveError> {
    let compile = |lines: &[&str]| compile_gambits(content, lines.iter().copied()).ok();
    World::load(save, content, &compile).map(|(world, dropped)| Migrated { world, dropped })
}
