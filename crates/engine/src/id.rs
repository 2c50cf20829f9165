//! Defines the id types: indices for things in content, and generational handles for units.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::ops::{Deref, DerefMut, Index, IndexMut, Range};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A time or a duration in milliseconds. A world starts at 0.
pub type Millis = i64;

/// The time of a deadline that never comes. It is small enough that adding a duration to it cannot
/// overflow.
pub(crate) const NEVER: Millis = Millis::MAX / 4;

/// A handle to a unit in a world. Ids are never reused, so a stale one is refused and cannot refer
/// to another unit.
#[doc(alias = "Entity", alias = "EntityId", alias = "handle")]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId(NonZeroU64);

impl UnitId {
    const SLOT_BITS: u32 = 21;
    /// The marker stored in a free slot. It equals no id that a caller can construct.
    pub(crate) const VACANT: Self = Self(NonZeroU64::MAX);

    /// The id of the first unit to occupy `slot`. The slot is in the high 32 bits, and the
    /// generation in the low 32.
    pub(crate) fn first_in(slot: u32) -> Self {
        Self(NonZeroU64::MIN | u64::from(slot) << 32)
    }

    /// A small index that no other unit in the world has at the same time.
    #[doc(hidden)]
    #[inline]
    pub fn slot(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    /// The id of the next unit to occupy this slot, or `None` if its generations are used up.
    pub(crate) fn successor(self) -> Option<Self> {
        self.0.checked_add(1).map(Self).filter(|next| next.slot() == self.slot())
    }

    /// Packs the id into one number, for other languages and for a game's own saves. The number is
    /// never 0, and is below 2⁵³, so JavaScript holds it exactly.
    pub fn to_bits(self) -> u64 {
        u64::from(self.0.get() as u32) << Self::SLOT_BITS | u64::from(self.slot())
    }

    /// Unpacks a number from [`to_bits`](Self::to_bits). Returns `None` if no id packs to it.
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

/// A unit id is serialized as the number from [`UnitId::to_bits`].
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

/// An id that is the index of a definition in its [`List`].
pub trait Id: Copy + PartialEq {
    /// The id of the definition at `index`.
    fn at(index: usize) -> Self;
    /// The index of the definition in its list.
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
    /// The id of an ability.
    #[doc(alias = "SpellId", alias = "SkillId")]
    AbilityId(u32),
    /// The id of an aura: a buff, a debuff, a DoT, a shield or crowd control.
    #[doc(alias = "BuffId", alias = "DebuffId", alias = "StatusEffectId")]
    AuraId(u32),
    /// The id of a group of auras that do not add up.
    AuraGroupId(u32),
    /// The id of a dispel type, such as poison.
    AuraTypeId(u32),
    /// The id of a behaviour: a set of open-world AI settings.
    BehaviourId(u16),
    /// The id of a door.
    DoorId(u32),
    /// The id of a list of effects. The default id, 0, is the empty list.
    EffectsId(u32),
    /// The id of a faction or of a creature type.
    FactionId(u16),
    /// The id of a cooldown that several abilities share.
    GroupId(u32),
    /// The id of a custom effect that the game implements.
    HostEffectId(u32),
    /// The id of a piece of equipment, or of a talent.
    ItemId(u32),
    /// The id of a kind of unit (an archetype): one `[units.NAME]` of the content.
    #[doc(alias = "archetype", alias = "UnitType")]
    KindId(u32),
    /// The id of a phase of a boss script.
    PhaseId(u32),
    /// The id of a named place.
    PlaceId(u32),
    /// The id of a group in a raid plan.
    RaidGroupId(u32),
    /// The id of a named region.
    RegionId(u32),
    /// The id of a named route.
    RouteId(u32),
    /// The id of a resource, such as mana.
    ResourceId(u32),
    /// The id of a school of damage, such as fire. The default id is physical.
    #[doc(alias = "DamageType", alias = "element")]
    SchoolId(u32),
    /// The id of a built-in stat or of a named attribute.
    StatId(u32),
    /// The id of a tag, by which modifiers and procs pick abilities.
    TagId(u32),
    /// The id of a variable: a number that the game sets and formulas read.
    VariableId(u32),
}

/// The id of a team: a party, a pack or a patrol.
#[doc(alias = "pack", alias = "party")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TeamId(pub(crate) u32);

/// The index is that in the content's teams. For a team that the game added, it is past any of those.
impl Id for TeamId {
    fn at(index: usize) -> Self {
        let index = index as u32;
        Self(if index < Self::ADDED.start { index } else { index + Self::ADDED.len() as u32 })
    }

    #[inline]
    fn index(self) -> usize {
        match self.0 {
            first if first < Self::ADDED.start => first as usize,
            _ if self.added_slot().is_some() => usize::MAX,
            later => later as usize - Self::ADDED.len(),
        }
    }
}

impl TeamId {
    /// The ids of the first teams that the game adds at run time. The content's teams have the ids
    /// below and above these, so that editing the content cannot shift them.
    const ADDED: Range<u32> = 1000..1_901_000;
    /// The low bits of an id, which give the team's slot. The rest count the removed teams that had
    /// that slot before, so that a stale id never means another team.
    pub(crate) const SLOT_BITS: u32 = 21;
    /// The number of ids that are left for the content's teams.
    pub(crate) const MOST_IN_CONTENT: usize =
        (1 << Self::SLOT_BITS) - (Self::ADDED.end - Self::ADDED.start) as usize;

    /// The id of a team that the game added.
    pub(crate) fn added(slot: usize, generation: u32) -> Self {
        Self(generation << Self::SLOT_BITS | (Self::ADDED.start + slot as u32))
    }

    /// Its slot among the teams that the game added, or `None` if it is the id of a team of the content.
    #[inline]
    pub(crate) fn added_slot(self) -> Option<u32> {
        let slot = self.0 & ((1 << Self::SLOT_BITS) - 1);
        Self::ADDED.contains(&slot).then(|| slot - Self::ADDED.start)
    }

    /// Returns the id as a number, for other languages and for a game's own saves.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// Rebuilds an id from [`to_bits`](Self::to_bits). Any number is accepted here, but a world
    /// refuses an id that is not one of its teams.
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

/// A list that is indexed by the id type `I`, so that ids of different things cannot be mixed up.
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

    /// Whether `id` is in range for this list.
    pub fn has(&self, id: I) -> bool {
        id.index() < self.0.len()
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
