//! How a world begins.

/// The choices that are fixed for the life of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// What all its dice are made from.
    pub seed: u64,
    /// Whether the game moves the units. The world then moves nobody: it asks for
    /// [walks](crate::World::walks), and is told [positions](crate::Change::Position).
    pub hosted: bool,
    /// Whether it starts with nobody in it. The content's teams are there, without their members.
    pub empty: bool,
}

impl Setup {
    /// A world that moves its own units, and starts with the content's.
    pub fn new(seed: u64) -> Self {
        Self { seed, hosted: false, empty: false }
    }

    /// The same, [moved by the game](field@Self::hosted).
    #[must_use]
    pub fn hosted(self) -> Self {
        Self { hosted: true, ..self }
    }

    /// The same, [with nobody in it](field@Self::empty).
    #[must_use]
    pub fn empty(self) -> Self {
        Self { empty: true, ..self }
    }
}
