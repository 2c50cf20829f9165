//! Statistics. Built-in ones, those of each school and named attributes share one numbering, so
//! that one kind of modifier serves them all.

use crate::id::{SchoolId, StatId};

macro_rules! built_in {
    ($($id:ident $name:literal $default:literal $about:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($id,)* }

        impl StatId {
            $(#[doc = $about] pub const $id: Self = Self(Position::$id as u32);)*
        }

        /// The name, default and meaning of each built-in statistic, in the order of their ids.
        pub const BUILT_IN_STATS: &[(&str, f64, &str)] = &[$(($name, $default, $about),)*];
    };
}

built_in! {
    MAX_HEALTH "max_health" 100.0 "The most health that it can have.",
    SPEED "speed" 4.5 "Metres a second.",
    HASTE "haste" 0.0 "Casts, channels and swings take 1 / (1 + haste) as long.",
    ARMOUR "armour" 0.0 "Stops armour / (armour + rules.armour_scale) of physical damage.",
    CRIT "crit" 0.0 "The chance that its damage or healing is critical.",
    CRIT_DAMAGE "crit_damage" 2.0 "The factor on a critical amount.",
    MISS "miss" 0.0 "The chance that its harmful abilities miss.",
    DODGE "dodge" 0.0 "Adds to the chance that physical abilities miss it.",
    DAMAGE_DONE "damage_done" 1.0 "The factor on the damage that it deals.",
    DAMAGE_TAKEN "damage_taken" 1.0 "The factor on the damage that it takes.",
    HEALING_DONE "healing_done" 1.0 "The factor on the healing that it does.",
    HEALING_TAKEN "healing_taken" 1.0 "The factor on the healing that it takes.",
    THREAT "threat_multiplier" 1.0 "The factor on the threat that it causes. A tank's is 2.5 unless set.",
    AFFINITY "affinity" 1.0 "From 0 to 1: how well it gains and keeps aggro points.",
}

/// The suffix and default of the statistics that each school has, such as `fire_damage`.
pub const SCHOOL_STATS: [(&str, f64); 3] = [("damage", 1.0), ("resistance", 0.0), ("threat", 1.0)];

impl SchoolId {
    /// The school that armour stops and silence allows.
    pub const PHYSICAL: Self = Self(0);

    pub(crate) fn damage(self) -> StatId {
        self.stat(0)
    }

    pub(crate) fn resistance(self) -> StatId {
        self.stat(1)
    }

    pub(crate) fn threat(self) -> StatId {
        self.stat(2)
    }

    fn stat(self, which: u32) -> StatId {
        StatId(BUILT_IN_STATS.len() as u32 + self.0 * SCHOOL_STATS.len() as u32 + which)
    }
}

/// A change to a statistic. Its value is `(base + every add) × every multiply`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modifier {
    /// Which one.
    pub stat: StatId,
    /// Added to the base, once for each stack.
    pub add: f64,
    /// The factor. Each further stack moves it as far from 1 again.
    pub multiply: f64,
}

/// Writes `base` into `stats`, with each modifier applied for its number of stacks.
pub fn apply_modifiers<'a>(
    stats: &mut Vec<f64>,
    base: &[f64],
    modifiers: impl Iterator<Item = (&'a Modifier, f64)> + Clone,
) {
    stats.clear();
    stats.extend_from_slice(base);
    for (modifier, stacks) in modifiers.clone() {
        stats[modifier.stat.0 as usize] += modifier.add * stacks;
    }
    for (modifier, stacks) in modifiers {
        let stat = &mut stats[modifier.stat.0 as usize];
        *stat = (*stat * (1.0 + (modifier.multiply - 1.0) * stacks).max(0.0)).clamp(-1e15, 1e15);
    }
}
