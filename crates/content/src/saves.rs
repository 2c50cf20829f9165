//! Loading and migrating saves. The engine reads a save's state, but needs this crate to compile
//! its content.

use holdthreat_engine::defs::Defined;
use holdthreat_engine::{Content, Dropped, Save, SaveError, World};

use crate::definitions::carried_over;
use crate::encounter::{compile_gambits, restore};
use crate::errors::Errors;
use crate::include;
use crate::read::file::{Base, compile};
use crate::read::stable_ids;
use crate::source::Span;
use crate::tree::{Node, Value};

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
    let save = Save::open(save)?;
    load_opened(&save, &with_definitions_of(save.content(), content))
}

/// Moves a running world onto edited content, and keeps its ids. An id that the game holds still
/// means the same ability, aura or kind. If that no longer exists, calls with the id are refused.
///
/// Look up names in the new world's own [content](World::content) from then on.
///
/// ```
/// use holdthreat_content::{Encounter, reload};
/// use holdthreat_engine::{AbilityId, World};
///
/// let before = Encounter::from_toml("a", "[abilities]\nbolt = {}\nheal = {}")?;
/// let after = Encounter::from_toml("a", "[abilities]\nnova = {}\nheal = {}")?;
/// let world = World::new(before.content(), 1);
/// let [bolt, heal]: [AbilityId; 2] = ["bolt", "heal"].map(|it| world.content().find(it).unwrap());
///
/// let world = reload(&world, after.content())?.world;
/// assert_eq!([bolt, heal].map(|id| world.content().name(id)), ["", "heal"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "hot_reload")]
pub fn reload(world: &World, content: &Content) -> Result<Migrated, SaveError> {
    let (span, mut errors) = (Span::whole("reloaded content", content.source()), Errors::default());
    let stable = Node::parse(&span, &mut errors).ok_or(errors).and_then(|mut tree| {
        include::take_format(&mut tree)?;
        tree.take("ids");
        if let Value::Table(entries) = &mut tree.value {
            entries.push(stable_ids::entry(&world.content().definitions().names, &span));
        }
        compile(tree, Some(Base::new(content)))
    });
    load_into(&world.save(), &stable.map_err(|errors| SaveError::Content(errors.to_string()))?)
}

/// `content`, with those of the run-time definitions in the `source` of other content that fit it.
fn with_definitions_of(source: &str, content: &Content) -> Content {
    let start = source.find(&format!("\n{}", Defined::HEADING)).unwrap_or(source.len());
    let tree = Node::parse(&Span::whole("", &source[start..]), &mut Errors::default());
    let layers = tree.iter().filter_map(|tree| tree.get("defined")).flat_map(Node::items);
    let texts = layers.filter_map(|layer| layer.get("toml")?.text());
    texts.fold(content.clone(), |content, text| carried_over(&content, text).unwrap_or(content))
}

fn load_opened(save: &Save, content: &Content) -> Result<Migrated, SaveError> {
    let compile = |lines: &[&str]| compile_gambits(content, lines.iter().copied()).ok();
    World::load(save, content, &compile).map(|(world, dropped)| Migrated { world, dropped })
}
