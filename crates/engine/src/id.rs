//! Handles: dense numbers for things in content, and generational ones for units.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A time or a duration in milliseconds. A world starts at 0.
pub type Millis = i64;

/// A deadline that never comes. Far enough from overflow to add durations to.
pub(crate) const NEVER: Millis = Millis::MAX / 4;

/// A unit in a world. Once the unit is gone its id is refused, and never names another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId(NonZeroU64);

impl UnitId {
    const SLOT_BITS: u32 = 21;
    /// What a free slot holds. It equals no id that can be asked for.
    pub(crate) const VACANT: Self = Self(NonZeroU64::MAX);

    /// The first to have a slot. The slot is in the high half, and the generation in the low.
    pub(crate) fn first_in(slot: u32) -> Self {
        Self(NonZeroU64::MIN | u64::from(slot) << 32)
    }

    pub(crate) fn slot(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    /// The next to have its slot, unless that is out of generations.
    pub(crate) fn successor(self) -> Option<Self> {
        self.0.checked_add(1).map(Self).filter(|next| next.slot() == self.slot())
    }

    /// It as one number, for other languages and for a game's own saves. The number is never 0, and
    /// is below 2⁵³, so JavaScript holds it exactly.
    pub fn to_bits(self) -> u64 {
        u64::from(self.0.get() as u32) << Self::SLOT_BITS | u64::from(self.slot())
    }

    /// The id that gave this number, if any could have.
    pub fn from_bits(bits: u64) -> Option<Self> {
        let generation = u32::try_from(bits >> Self::SLOT_BITS).ok()?;
        Some(Self(
            NonZeroU64::new(generation.into())? | (bits & ((1 << Self::SLOT_BITS) - 1)) << 32,
        ))
    }
}

impl fmt::Debug for UnitId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("UnitId")
            .field("slot", &self.slot())
            .field("generation", &(self.0.get() as u32))
            .finish()
    }
}

/// Written as its [bits](UnitId::to_bits).
impl Serialize for UnitId {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(self.to_bits())
    }
}

impl<'de> Deserialize<'de> for UnitId {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::from_bits(u64::deserialize(from)?)
            .ok_or_else(|| de::Error::custom("it is no unit's id"))
    }
}

/// The position of a definition in its [`List`].
pub trait Id: Copy + PartialEq {
    /// The id of the definition at `index`.
    fn at(index: usize) -> Self;
    /// Its position.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($width:ty),)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) $width);

        impl Id for $name {
            fn at(index: usize) -> Self {
                Self(index as $width)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An ability.
    AbilityId(u32),
    /// An aura.
    AuraId(u32),
    /// A class of auras that one dispel removes, such as poison.
    AuraTypeId(u32),
    /// A behaviour.
    BehaviourId(u16),
    /// A list of effects. The first is empty.
    EffectsId(u32),
    /// A faction or a creature type.
    FactionId(u16),
    /// A cooldown that several abilities share.
    GroupId(u32),
    /// An effect that the host carries out.
    HostEffectId(u32),
    /// A kind of unit: one `[units.NAME]` of the content.
    KindId(u32),
    /// A phase of a script.
    PhaseId(u32),
    /// A resource such as mana.
    ResourceId(u32),
    /// A school of damage. The first is physical.
    SchoolId(u32),
    /// A statistic or a named attribute.
    StatId(u32),
    /// A team.
    TeamId(u32),
    /// A number that the host sets, and content reads.
    VariableId(u32),
}

impl TeamId {
    /// The first id of the teams that a host adds. Edits to content cannot shift those.
    pub(crate) const FIRST_ADDED: u32 = 1000;

    /// It as a number, for other languages and for a game's own saves.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The id that gave this number. A world refuses one that is none of its teams.
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

/// A list that only its own kind of id can index.
#[derive(Clone, Debug, PartialEq)]
pub struct List<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> List<I, T> {
    /// Appends an item, and returns its id.
    pub fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::at(self.0.len() - 1)
    }

    /// Every id, in order.
    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::at)
    }

    /// Whether `id` is one of this list's.
    pub fn has(&self, id: I) -> bool {
        id.index() < self.0.len()
    }
}

impl<I: Id> List<I, String> {
    /// The id of a name.
    pub fn find(&self, name: &str) -> Option<I> {
        self.0.iter().position(|known| known == name).map(I::at)
    }
}

impl<I, T> Default for List<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for List<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self(items.into_iter().collect(), PhantomData)
    }
}

impl<I, T> Deref for List<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I, T> DerefMut for List<I, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<I: Id, T> Index<I> for List<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for List<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
