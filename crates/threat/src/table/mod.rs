//! Defines the threat table. Each module below has one group of its methods.

mod gains;
mod queries;
mod target_selection;
mod taunts;

use alloc::vec::Vec;

use crate::clock::Nanos;
use crate::entry::{Entries, Entry};
use crate::error::Error;
use crate::rules::{Rules, RulesStorage};
use crate::timed_effects::TimedEffects;

/// What a summoned add takes over from its summoner's table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inherit {
    /// Only the threat from healing so far, so that the add goes for the healer.
    #[default]
    Healing,
    /// All threat.
    Everything,
    /// No threat. The attackers are still put on the add's table.
    Nothing,
}

/// One monster's threat (aggro) table: who has attacked it, how much threat each has, and which of
/// them it targets.
///
/// Time passes only through [`tick`](Self::tick), so nothing expires early on a monster that the
/// game updates less often. Queries, choices and removals never create an entry.
///
/// ```
/// use holdthreat_threat::{Candidate, ThreatTable};
///
/// let mut wolf = ThreatTable::classic();
/// let in_melee = |_id| Some(Candidate::at(2.0));
///
/// wolf.damage("tank", 100.0)?;
/// wolf.healing("priest", 80.0, 1)?; // healing earns half as much threat as damage
/// assert_eq!(wolf.threat("priest"), 40.0);
/// assert_eq!(wolf.choose(in_melee).target, Some("tank"));
///
/// wolf.remove("tank"); // the tank has died
/// assert_eq!(wolf.choose(in_melee).target, Some("priest"));
/// # Ok::<(), holdthreat_threat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("aggro", "hate list", "enmity"))]
pub struct ThreatTable<Id> {
    pub(crate) entries: Entries<Id>,
    pub(crate) timed_effects: TimedEffects<Id>,
    pub(crate) now: Nanos,
    pub(crate) rules: RulesStorage,
    /// The last target chosen. It is kept after its entry is removed, so that the next choice can
    /// report [`Reason::TargetDied`].
    pub(crate) target: Option<Id>,
    /// The runner-up that the last roll for variety picked, until the next roll.
    pub(crate) variety_target: Option<Id>,
    /// The earliest time of the next roll for variety.
    pub(crate) next_roll: Nanos,
}

impl<Id: Copy + PartialEq> Default for ThreatTable<Id> {
    fn default() -> Self {
        Self::classic()
    }
}

/// Creating and clearing a table.
impl<Id: Copy + PartialEq> ThreatTable<Id> {
    /// An empty table under [`Rules::classic`].
    pub const fn classic() -> Self {
        Self::empty(RulesStorage::Preset(&const { Rules::classic() }))
    }

    /// An empty table under [`Rules::aggro_points`].
    pub const fn aggro_points() -> Self {
        Self::empty(RulesStorage::Preset(&const { Rules::aggro_points() }))
    }

    /// An empty table under [`Rules::weighted`].
    pub const fn weighted() -> Self {
        Self::empty(RulesStorage::Preset(&const { Rules::weighted() }))
    }

    /// An empty table under any rules that pass [`Rules::check`].
    pub fn with_rules(rules: Rules) -> Result<Self, Error> {
        let mut table = Self::classic();
        table.set_rules(rules).map(|()| table)
    }

    const fn empty(rules: RulesStorage) -> Self {
        let entries = Entries::new();
        let timed_effects = TimedEffects(Vec::new());
        Self {
            entries,
            timed_effects,
            now: 0,
            rules,
            target: None,
            variety_target: None,
            next_roll: 0,
        }
    }

    /// Changes the rules and keeps the entries. If the new capacity is too small, the lowest go.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        rules.check()?;
        self.rules.set(rules);
        while self.len() > rules.capacity as usize {
            self.evict();
        }
        Ok(())
    }

    /// Removes an attacker and its timed effects. Returns its entry, if it had one.
    pub fn remove(&mut self, id: Id) -> Option<Entry<Id>> {
        let index = self.entries.find(id)?;
        self.timed_effects.remove(|timed| timed.id == id);
        Some(self.entries.remove(index))
    }

    /// Removes every entry. The clock keeps running, and allocations are kept for the next fight.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.timed_effects.0.clear();
        (self.target, self.variety_target, self.next_roll) = (None, None, 0);
    }

    /// Removes every entry, and resets the clock to 0.
    pub fn reset(&mut self) {
        self.clear();
        self.now = 0;
    }
}
