//! Defines `HostedWorld`, a world that cannot be changed without the game's level.

use std::ops::Deref;

use crate::command::{Intent, Refusal};
use crate::content::Content;
use crate::id::UnitId;
use crate::setup::Setup;
use crate::space::Space;
use crate::step::Within;
use crate::world::World;

/// A [hosted](Setup::hosted) world for a game that has a level of its own.
///
/// A call made directly on a [`World`] asks the content's arena, so a game that forgets
/// [`within`](World::within) casts through its own walls. This type can be read as a `World`, but
/// can be changed only through `within`, so that mistake does not compile.
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::{HostedWorld, OpenGround, Setup, World};
/// # let content = Encounter::open("warchief")?.with(&[], &[])?;
/// let mut world = HostedWorld::new(&content, Setup::new(7));
/// world.within(&OpenGround).advance(16);
/// assert_eq!(world.now(), 16);
///
/// assert!(HostedWorld::try_from(World::clone(&world)).is_ok());
/// assert!(HostedWorld::try_from(World::new(&content, 7)).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// ```compile_fail
/// fn tick(world: &mut holdthreat_engine::HostedWorld) {
///     world.advance(16);
/// }
/// ```
#[derive(Clone, Debug)]
pub struct HostedWorld(World);

impl HostedWorld {
    /// Creates a world whose units the game moves, whatever `setup` says of that.
    pub fn new(content: &Content, setup: Setup) -> Self {
        Self(World::with(content, setup.hosted()))
    }

    /// Pairs the world with the game's level for one call that changes it.
    pub fn within<'w: 's, 's>(&'w mut self, level: &'s dyn Space) -> Within<'w, 's> {
        self.0.within(level)
    }

    /// [`World::can_cast`], on the game's level.
    pub fn can_cast(&self, level: &dyn Space, unit: UnitId, intent: Intent) -> Result<(), Refusal> {
        self.0.can_cast_within(Some(level), unit, intent)
    }

    /// The world with no such guard, for a recorder, or to turn its explanations on.
    pub fn unguarded(&mut self) -> &mut World {
        &mut self.0
    }
}

/// Guards a world that was loaded from a save. One that is not hosted is given back as the error.
impl TryFrom<World> for HostedWorld {
    type Error = World;

    fn try_from(world: World) -> Result<Self, World> {
        if world.is_hosted() { Ok(Self(world)) } else { Err(world) }
    }
}

impl Deref for HostedWorld {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}
