//! Compiles what a game defines at run time.

use holdthreat_engine::defs::analyse_kinds;
use holdthreat_engine::{Content, Definition};

use crate::errors::Errors;
use crate::read::form::Reader;
use crate::read::layers;

/// Compiles new abilities, auras, equipment or talents against a world's content, for
/// [`World::define`](holdthreat_engine::World::define). `toml` has those sections of a content file,
/// and each name in it must be new.
///
/// ```
/// use holdthreat_content::{Encounter, compile_definition};
/// use holdthreat_engine::{Change, World};
///
/// let mut world = World::new(Encounter::bundled("warchief")?.content(), 1);
/// let toml = "abilities.quick_fireball = { like = 'fireball', cast = '1s' }";
/// world.define(&compile_definition(world.content(), toml)?)?;
///
/// let mage = world.find("mage").ok_or("no mage")?;
/// let spell = world.content().find("quick_fireball").ok_or("no spell")?;
/// world.change(mage, Change::Learn(spell))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compile_definition(content: &Content, toml: &str) -> Result<Definition, Errors> {
    extended(content, toml).map(|extended| Definition::new(content, extended))
}

/// `content` with the definitions in `toml` added.
pub(crate) fn extended(content: &Content, toml: &str) -> Result<Content, Errors> {
    let mut reader = Reader { defs: content.definitions().clone(), ..Reader::default() };
    layers::add(&mut reader, toml, &mut None);
    reader.errors.or(())?;
    analyse_kinds(&mut reader.defs);
    Ok(Content::new(reader.defs))
}

/// Like [`extended`], for a definition that a save or a character brings along. `None` if `content`
/// has it already, or has been edited so that it no longer fits.
pub(crate) fn carried_over(content: &Content, toml: &str) -> Option<Content> {
    let is_new = content.definitions().defined.iter().all(|layer| layer.text != toml);
    is_new.then(|| extended(content, toml).ok()).flatten()
}
