//! The deterministic random number generator (RNG): one stream for each seed, unit and purpose.
//!
//! A roll is a hash of the unit's key, the purpose and a counter. A content change that adds rolls
//! for one purpose therefore leaves all other streams unchanged, which keeps variants comparable.

/// What a roll is for. Each purpose has its own stream.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Amount,
    Miss,
    Crit,
    Proc,
    /// Weighted choices, and `chance` in effects.
    Effect,
    /// Random target selection by a threat table.
    Variety,
    /// The RNG identity of a summoned unit.
    Summon,
    /// A gambit's `chance` or `random`. This and the following purposes are used only with
    /// [`Rng::bits_for`], so they have no counter. They must stay last, because `Rng::counts` has one
    /// counter for each purpose that comes before this one.
    Gambit,
    Reaction,
    Mistake,
}

/// A unit's random streams: its key, and the number of rolls so far for each purpose.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rng {
    pub(crate) key: u64,
    pub(crate) counts: [u32; Purpose::Gambit as usize],
}

impl Rng {
    /// Creates a unit's streams. `identity` must not depend on unrelated events in the fight, or
    /// those events would change the unit's rolls.
    pub(crate) fn new(seed: u64, identity: u64) -> Self {
        Self { key: mix(mix(seed, 0), identity), counts: Default::default() }
    }

    /// The next roll in `0.0..1.0`.
    pub(crate) fn roll(&mut self, purpose: Purpose) -> f64 {
        fraction(self.bits(purpose))
    }

    /// Rolls, and returns true with probability `chance`. A chance of 0 does not advance the
    /// stream.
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

    /// The random bits at index `occurrence` of a stream. This does not advance the stream.
    pub(crate) fn bits_for(&self, purpose: Purpose, occurrence: u64) -> u64 {
        mix(self.key.wrapping_add(purpose as u64), occurrence)
    }

    /// A number that orders units at random, so that ties do not favour low ids.
    pub(crate) fn tie_break(&self) -> u32 {
        (self.key >> 32) as u32
    }
}

/// Hashes two numbers into one, with a round of the SplitMix64 finaliser for each.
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
