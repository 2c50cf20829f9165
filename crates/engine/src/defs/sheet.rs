//! Defines the character sheet: how one unit differs from its kind. It holds names and not ids, so
//! that it is saved and exported as it is, and means the same in edited content.

use serde::{Deserialize, Serialize};

use crate::limits;

/// Whether the game may give a unit or an item this name: it is not too long, and fits on one line.
pub(crate) fn is_valid_name(name: &str) -> bool {
    (1..=limits::NAME).contains(&name.chars().count())
        && name.trim() == name
        && !name.contains(char::is_control)
}

/// A unit's own level, statistics, equipment, talents and abilities.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sheet {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<i32>,
    /// The base statistics that replace the kind's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stats: Vec<(String, f64)>,
    /// The maxima of resources that replace the kind's, or give the unit a resource that it lacked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) resources: Vec<(String, u32)>,
    /// All that the unit wears. `None` while that is the kind's equipment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) equipment: Option<Vec<Item>>,
    /// All its talents, once for each rank. `None` while they are the kind's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) talents: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) learnt: Vec<String>,
    /// The abilities of the kind that the unit no longer has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) forgotten: Vec<String>,
}

impl Sheet {
    /// The sheet of a unit that differs from its kind in level at most.
    pub(crate) fn of_level(level: Option<i32>) -> Self {
        Self { level, ..Self::default() }
    }

    pub(crate) fn longest_list(&self) -> usize {
        let (worn, taken) = (self.equipment.iter().flatten(), self.talents.iter().flatten());
        let lists =
            [self.stats.len(), self.resources.len(), self.learnt.len(), self.forgotten.len()];
        lists.into_iter().fold(worn.count().max(taken.count()), usize::max)
    }

    /// Checks every number and list against the limits, and says what is wrong.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let (items, most) = (self.equipment.iter().flatten(), limits::AMOUNT as f64);
        let mut numbers = self.stats.iter().chain(items.clone().flat_map(|item| &item.add));
        let mut factors = items.clone().flat_map(|item| &item.multiply);
        let parts = |item: &Item| item.like.len().max(item.add.len()).max(item.multiply.len());
        let faults = [
            (
                self.level.is_some_and(|it| !(0..=limits::LEVEL).contains(&it)),
                "a level is out of range",
            ),
            (self.longest_list() > limits::SHEET_ENTRIES, "a list is over its limit"),
            (
                items.clone().any(|item| parts(item) > limits::ITEM_PARTS),
                "an item has too many parts",
            ),
            (
                items.clone().any(|item| !is_valid_name(&item.name)),
                "an item's name cannot be shown",
            ),
            (!numbers.all(|it| it.1.abs() <= most), "a statistic is out of range"),
            (!factors.all(|it| (0.0..=1e6).contains(&it.1)), "a multiplier is out of range"),
            (
                !self.resources.iter().all(|it| (1..=1_000_000_000).contains(&it.1)),
                "the maximum of a resource is out of range",
            ),
        ];
        faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(fault.1))
    }
}

/// Something for a unit to [equip](crate::Change::Equip): one of the content's `[equipment]`, or
/// loot that the game has rolled.
///
/// ```
/// # use holdthreat_engine::Item;
/// let plain = Item::new("plate");
/// let rolled = Item::new("Plate of the Bear").like("plate").adding("max_health", 140.0);
/// assert_eq!(rolled.name, "Plate of the Bear");
/// ```
#[doc(alias = "gear", alias = "loot", alias = "equipment")]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Item {
    /// The item's name, by which it is taken off. If `like` is empty and the content has equipment
    /// of this name, the item is that.
    pub name: String,
    /// The content's equipment that the item is made of, such as a base and its affixes. It has all
    /// their modifiers, procs and abilities.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub like: Vec<String>,
    /// Further amounts that it adds to statistics, by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub add: Vec<(String, f64)>,
    /// Further multipliers on statistics, by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub multiply: Vec<(String, f64)>,
}

impl Item {
    /// Creates the content's equipment of this name, or else an item to be given what it does.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Gives the item all that one of the content's `[equipment]` does.
    #[must_use]
    pub fn like(mut self, equipment: impl Into<String>) -> Self {
        self.like.push(equipment.into());
        self
    }

    /// Makes the item add to a statistic or an attribute.
    #[must_use]
    pub fn adding(mut self, stat: impl Into<String>, amount: f64) -> Self {
        self.add.push((stat.into(), amount));
        self
    }

    /// Makes the item multiply a statistic or an attribute.
    #[must_use]
    pub fn multiplying(mut self, stat: impl Into<String>, factor: f64) -> Self {
        self.multiply.push((stat.into(), factor));
        self
    }

    /// The names of the content's equipment that the item may be made of.
    pub(crate) fn parts(&self) -> &[String] {
        if self.like.is_empty() { std::slice::from_ref(&self.name) } else { &self.like }
    }
}
