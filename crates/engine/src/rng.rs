//! Random numbers: one stream for each seed, unit and purpose.
//!
//! A roll is a hash of the unit's key, the purpose and a count, so a variant that adds rolls of
//! one kind leaves all the others as they were.

/// What a roll decides.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Amount,
    Miss,
    Crit,
    Proc,
    /// Weighted choices, and `chance` in effects.
    Effect,
    Variety,
    Summon,
    /// Rolls that brains keep their own count of. They must stay last.
    Gambit,
    Reaction,
    Mistake,
}

/// A unit's streams.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rng {
    pub(crate) key: u64,
    pub(crate) counts: [u32; Purpose::Gambit as usize],
}

impl Rng {
    /// `identity` must not depend on what else happened in the fight.
    pub(crate) fn new(seed: u64, identity: u64) -> Self {
        Self { key: mix(mix(seed, 0), identity), counts: Default::default() }
    }

    /// The next roll in `0.0..1.0`.
    pub(crate) fn roll(&mut self, purpose: Purpose) -> f64 {
        fraction(self.bits(purpose))
    }

    /// Whether the next roll falls under `chance`. No chance at all takes no roll.
    pub(crate) fn passes(&mut self, purpose: Purpose, chance: f64) -> bool {
        chance > 0.0 && self.roll(purpose) < chance
    }

    /// The next 64 random bits.
    pub(crate) fn bits(&mut self, purpose: Purpose) -> u64 {
        let count = &mut self.counts[purpose as usize];
        *count = count.wrapping_add(1);
        let occurrence = u64::from(*count);
        self.bits_for(purpose, occurrence)
    }

    /// The bits that belong to `occurrence`: the same however often they are asked for.
    pub(crate) fn bits_for(&self, purpose: Purpose, occurrence: u64) -> u64 {
        mix(self.key.wrapping_add(purpose as u64), occurrence)
    }

    /// A number that orders units at random, so that ties do not favour low ids.
    pub(crate) fn tie_break(&self) -> u32 {
        (self.key >> 32) as u32
    }
}

/// Two rounds of the SplitMix64 finaliser, one for each input.
pub(crate) fn mix(key: u64, value: u64) -> u64 {
    let scramble = |mut z: u64| {
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    };
    scramble(scramble(key).wrapping_add(value.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15)))
}

/// Maps 64 random bits to `0.0..1.0`.
pub(crate) fn fraction(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_roll_for_one_purpose_leaves_the_others_alone() {
        let (mut plain, mut busy) = (Rng::new(7, 1), Rng::new(7, 1));
        busy.roll(Purpose::Crit);
        assert_eq!(plain.roll(Purpose::Amount), busy.roll(Purpose::Amount));
        assert_ne!(plain.roll(Purpose::Amount), Rng::new(8, 1).roll(Purpose::Amount));
    }

    #[test]
    fn first_rolls_of_neighbouring_seeds_are_even() {
        let mut tenths = [0; 10];
        for seed in 0..100_000 {
            tenths[(Rng::new(seed, 0).roll(Purpose::Amount) * 10.0) as usize] += 1;
        }
        assert!(tenths.iter().all(|count| (9_600..10_400).contains(count)), "{tenths:?}");
    }
}
