//! Defines unit stats and their modifiers. Built-in stats, per-school stats and named attributes
//! share one range of ids, so that one kind of modifier serves them all.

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
    MAX_HEALTH "max_health" 100.0 "The unit's maximum health.",
    SPEED "speed" 4.5 "Movement speed, in metres per second.",
    HASTE "haste" 0.0 "Casts, channels and swings take 1 / (1 + haste) as long. With auras, haste counts from -90% to 900%.",
    ARMOUR "armour" 0.0 "Reduces physical damage by the fraction armour / (armour + rules.armour_scale).",
    CRIT "crit" 0.0 "The chance that the unit's damage or healing is critical.",
    CRIT_DAMAGE "crit_damage" 2.0 "The multiplier on critical damage and healing.",
    MISS "miss" 0.0 "The chance that the unit's harmful abilities miss.",
    DODGE "dodge" 0.0 "Adds to the chance that physical abilities miss the unit.",
    DAMAGE_DONE "damage_done" 1.0 "The multiplier on the damage that the unit deals.",
    DAMAGE_TAKEN "damage_taken" 1.0 "The multiplier on the damage that the unit takes.",
    HEALING_DONE "healing_done" 1.0 "The multiplier on the healing that the unit does.",
    HEALING_TAKEN "healing_taken" 1.0 "The multiplier on the healing that the unit receives.",
    THREAT "threat_multiplier" 1.0 "The multiplier on the unit's threat. Unless set, 2.5 for a tank.",
    AFFINITY "affinity" 1.0 "From 0 to 1. In the `aggro-points` model, a higher value gains \
        threat faster and loses it more slowly.",
    PARRY "parry" 0.0 "The chance that the unit parries a melee blow, unless it comes from behind.",
    BLOCK "block" 0.0 "The chance that the unit blocks a melee blow, unless it comes from behind.",
    BLOCK_VALUE "block_value" 0.0 "The damage that a block takes off a blow, after armour.",
}

/// The suffix and default of the statistics that each school has, such as `fire_damage`.
pub const SCHOOL_STATS: [(&str, f64); 3] = [("damage", 1.0), ("resistance", 0.0), ("threat", 1.0)];

impl SchoolId {
    /// The physical school. Armour reduces its damage, and silence does not block its abilities.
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

/// A change to a stat. The stat's final value is `(base + every add) × every multiply`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modifier {
    /// The stat to change.
    pub stat: StatId,
    /// Added to the base, once for each stack.
    pub add: f64,
    /// The multiplier for one stack. It stacks additively: 1.5 becomes 2.0 at two stacks.
    pub multiply: f64,
}

impl Modifier {
    /// A modifier that only adds.
    pub fn adding(stat: StatId, add: f64) -> Self {
        Self { stat, add, multiply: 1.0 }
    }

    /// The multiplier for a number of stacks.
    pub(crate) fn factor(&self, stacks: f64) -> f64 {
        (1.0 + (self.multiply - 1.0) * stacks).max(0.0)
    }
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
        *stat = (*stat * modifier.factor(stacks)).clamp(-1e15, 1e15);
    }
}
