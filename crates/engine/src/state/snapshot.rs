//! Snapshots: values that are fixed when a cast finishes or an aura is applied, for effects that land
//! later. Most casts and auras need none.

use smallvec::SmallVec;

use crate::defs::Bonus;
use crate::id::StatId;

/// What effects read in place of their caster's present numbers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Snapshot {
    /// The value of `spent`.
    pub(crate) spent: i64,
    /// For an aura that a proc applied, the value of `amount`.
    pub(crate) amount: i64,
    /// The ability's bonus, which an aura that has since been used up may have given.
    pub(crate) bonus: Bonus,
    /// For an aura with `snapshot`, the caster's level.
    pub(crate) level: Option<i32>,
    /// For an aura with `snapshot`, those of the caster's statistics that its effects read.
    pub(crate) stats: SmallVec<[(StatId, f64); 8]>,
    /// What an aura's `add` formulas came to, for those that do not follow its bearer's statistics.
    pub(crate) added: SmallVec<[(StatId, f64); 1]>,
    /// The strength of one stack of an aura that has a `group`.
    pub(crate) strength: f64,
    /// Whether an aura's caster is in another world, so that its bearer only stands in as the caster.
    pub(crate) is_imported: bool,
}

impl Snapshot {
    /// The snapshot that changes nothing.
    pub(crate) const NONE: Self = Self {
        spent: 0,
        amount: 0,
        bonus: Bonus::NONE,
        level: None,
        stats: SmallVec::new_const(),
        added: SmallVec::new_const(),
        strength: 0.0,
        is_imported: false,
    };

    /// Brings every number into the range in which no rule overflows, as after reading a file.
    pub(crate) fn clamp(&mut self) {
        let Bonus { damage, heal, crit, crit_damage, duration } = &mut self.bonus;
        let scalings = [damage, heal, crit, crit_damage, duration];
        let of_bonus = scalings.into_iter().flat_map(|it| [&mut it.add, &mut it.multiply]);
        let of_stats = self.stats.iter_mut().chain(&mut self.added).map(|it| &mut it.1);
        for number in of_bonus.chain(of_stats).chain([&mut self.strength]) {
            *number = number.clamp(-1e18, 1e18);
        }
    }

    /// The caster's value of a statistic, if it was fixed.
    pub(crate) fn stat(&self, stat: StatId) -> Option<f64> {
        self.stats.iter().find(|known| known.0 == stat).map(|known| known.1)
    }
}
