//! Defines the options for creating a world.

/// The options for [`World::with`](crate::World::with). They are fixed for the life of the world.
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::{Setup, World};
/// let content = Encounter::open("warchief")?.with(&[], &[])?;
///
/// // The game will spawn the units and move them itself.
/// let world = World::with(&content, Setup::new(7).hosted().empty());
/// assert!(world.is_hosted());
/// assert_eq!(world.units().count(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "config", alias = "options", alias = "WorldBuilder")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The seed of all the world's random numbers.
    pub seed: u64,
    /// Whether the game moves the units. If so, the engine moves nobody: the game reads where units
    /// want to go from [`World::walks`](crate::World::walks), and reports where they are with
    /// [`Change::Position`](crate::Change::Position).
    pub hosted: bool,
    /// Whether the world starts with no units. The content's teams exist, but have no members.
    pub empty: bool,
}

impl Setup {
    /// Creates the default setup: the engine moves the units, and spawns those in the content.
    pub fn new(seed: u64) -> Self {
        Self { seed, hosted: false, empty: false }
    }

    /// Makes the game [responsible for movement](field@Self::hosted).
    #[must_use]
    pub fn hosted(self) -> Self {
        Self { hosted: true, ..self }
    }

    /// Makes the world [start with no units](field@Self::empty).
    #[must_use]
    pub fn empty(self) -> Self {
        Self { empty: true, ..self }
    }
}
