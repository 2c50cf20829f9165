//! Loading and migrating saves. The engine reads a save's state, but needs this crate to compile
//! its content.

use holdthreat_engine::{Content, Dropped, Save, SaveError, World};

use crate::encounter::{compile_gambits, restore};

/// The result of [`load_into`]: a saved world, migrated to content that may have changed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Migrated {
    /// The loaded world. Units keep their ids, and all other ids are those of the new content.
    pub world: World,
    /// What was dropped from the save because the new content no longer has it.
    pub dropped: Vec<Dropped>,
}

/// Loads a [save](World::save), using the content stored in it. The world continues exactly as the
/// saved one would have.
///
/// ```
/// use holdthreat_content::{Encounter, load};
/// use holdthreat_engine::World;
///
/// let mut world = World::new(Encounter::bundled("warchief")?.content(), 1);
/// world.advance(5_000);
///
/// let loaded = load(&world.save())?;
/// assert_eq!(loaded.state_hash(), world.state_hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn load(save: &[u8]) -> Result<World, SaveError> {
    let save = Save::open(save)?;
    let content =
        restore(save.content()).map_err(|errors| SaveError::Content(errors.to_string()))?;
    load_opened(&save, &content).map(|migrated| migrated.world)
}

/// Loads a [save](World::save) into content that may have been edited since. Kinds of unit,
/// abilities, auras and the rest are matched by name. If the content is unchanged, this is as exact
/// as [`load`].
///
/// ```
/// use holdthreat_content::{Encounter, load_into};
/// use holdthreat_engine::World;
///
/// let encounter = Encounter::bundled("warchief")?;
/// let mut world = World::new(encounter.content(), 1);
/// world.advance(5_000);
///
/// // A patch changes a cooldown, and the old save still loads.
/// let patched = encounter.with(&[], &["abilities.taunt.cooldown=10s"])?;
/// let migrated = load_into(&world.save(), &patched)?;
/// assert_eq!(migrated.world.now(), world.now());
/// assert!(migrated.dropped.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn load_into(save: &[u8], content: &Content) -> Result<Migrated, SaveError> {
    load_opened(&Save::open(save)?, content)
}

fn load_opened(save: &Save, content: &Content) -> Result<Migrated, SaveError> {
    let compile = |lines: &[&str]| compile_gambits(content, lines.iter().copied()).ok();
    World::load(save, content, &compile).map(|(world, dropped)| Migrated { world, dropped })
}
