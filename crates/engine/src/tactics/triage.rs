//! Heal triage: scores each heal on each ally, to choose what to cast and on whom.

use std::hint::select_unpredictable;

/// The settings by which a healer chooses a heal and its target.
///
/// ```
/// use holdthreat_engine::tactics::{Heal, Patient, Triage};
///
/// let heals = [Heal::new(900.0, 2.5), Heal::new(500.0, 1.0).weighing(0.6)];
/// let party = [
///     ("tank", Patient::new(450.0, 3000.0).taking(300.0).tank()),
///     ("archer", Patient::new(700.0, 1400.0)),
/// ];
/// // The big heal would land too late.
/// let best = Triage::default().choose(party, &heals, 1.0).unwrap();
/// assert_eq!((best.patient, best.heal), ("tank", 1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Triage {
    /// The score that a heal must exceed to be cast.
    pub threshold: f64,
    /// The fraction of mana below which the healer conserves it.
    pub low_mana: f64,
    /// Replaces `threshold` while mana is below `low_mana`.
    pub low_mana_threshold: f64,
    /// The minimum damage per second that every patient is assumed to take when danger is rated.
    pub least_incoming: f64,
    /// The time to death, in seconds, at which a patient's danger factor is 0.5.
    pub horizon: f64,
    /// The multiplier on the score of healing a tank.
    pub tank_weight: f64,
    /// The multiplier on the score of the healer healing itself.
    pub self_weight: f64,
    /// Whether the engine's AI cancels a heal that is no longer needed.
    pub cancel: bool,
}

impl Default for Triage {
    fn default() -> Self {
        Self {
            threshold: 0.01,
            low_mana: 0.3,
            low_mana_threshold: 0.05,
            least_incoming: 80.0,
            horizon: 8.0,
            tank_weight: 1.3,
            self_weight: 1.15,
            cancel: true,
        }
    }
}

/// A living ally, as a healer sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patient {
    health: f64,
    max_health: f64,
    incoming: f64,
    is_tank: bool,
    is_healer: bool,
}

impl Patient {
    /// Creates a patient who is taking no damage. Include incoming heals in `health`.
    pub fn new(health: f64, max_health: f64) -> Self {
        Self { health, max_health, incoming: 0.0, is_tank: false, is_healer: false }
    }

    /// Sets the damage per second that the patient is taking.
    #[must_use]
    pub fn taking(self, incoming: f64) -> Self {
        Self { incoming, ..self }
    }

    /// Marks the patient as a tank, so that [`Triage::tank_weight`] applies.
    #[must_use]
    pub fn tank(self) -> Self {
        Self { is_tank: true, ..self }
    }

    /// Marks the patient as the healer itself, so that [`Triage::self_weight`] applies.
    #[must_use]
    pub fn oneself(self) -> Self {
        Self { is_healer: true, ..self }
    }
}

/// A heal that can be cast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heal {
    amount: f64,
    seconds: f64,
    weight: f64,
    low_mana_weight: Option<f64>,
}

impl Heal {
    /// Creates a heal that restores about `amount` health after a cast time of `seconds`.
    pub fn new(amount: f64, seconds: f64) -> Self {
        Self { amount, seconds, weight: 1.0, low_mana_weight: None }
    }

    /// Sets a multiplier on the heal's score. Use less than 1 for an expensive heal.
    #[must_use]
    pub fn weighing(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Sets the multiplier to use instead while mana is below [`Triage::low_mana`].
    #[must_use]
    pub fn on_low_mana(self, weight: f64) -> Self {
        Self { low_mana_weight: Some(weight), ..self }
    }
}

/// The result of [`Triage::choose`]: which heal to cast, and on whom.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prescription<Id> {
    /// The id of the patient to heal.
    pub patient: Id,
    /// The index of the chosen heal in the list of heals.
    pub heal: usize,
    /// The score of that heal on that patient.
    pub score: f64,
}

impl Triage {
    /// The best pair of patient and heal, if any beats the threshold. `mana` is the healer's mana
    /// as a fraction from 0 to 1. Ties go to the earlier pair, and a NaN score never wins.
    #[inline(always)]
    pub fn choose<Id: Copy>(
        &self,
        patients: impl IntoIterator<Item = (Id, Patient)>,
        heals: &[Heal],
        mana: f64,
    ) -> Option<Prescription<Id>> {
        let (mut whom, mut which, mut highest) = (None, 0, self.threshold_at(mana));
        for (id, patient) in patients {
            for (place, heal) in heals.iter().enumerate() {
                // The comparison is unpredictable, so branchless selects avoid mispredictions.
                let score = self.score(&patient, heal, mana);
                whom = select_unpredictable(score > highest, Some(id), whom);
                which = select_unpredictable(score > highest, place, which);
                highest = if score > highest { score } else { highest };
            }
        }
        whom.map(|patient| Prescription { patient, heal: which, score: highest })
    }

    /// The score that a heal must beat, for a healer with this fraction of its mana.
    #[inline]
    pub fn threshold_at(&self, mana: f64) -> f64 {
        if mana < self.low_mana { self.low_mana_threshold } else { self.threshold }
    }

    /// Scores one heal on one patient: the fraction of health missing, times the danger of dying,
    /// times the square of the fraction that would not overheal, times the weights.
    ///
    /// A heal that would land after the predicted death scores just above the threshold, with the
    /// fastest heal highest. Scoring it 0 would stop all healing after one big hit, which makes
    /// every heal look too late.
    #[inline]
    pub fn score(&self, patient: &Patient, heal: &Heal, mana: f64) -> f64 {
        let Patient { health, max_health, incoming, is_tank, is_healer } = *patient;
        let own = if is_healer { self.self_weight } else { 1.0 };
        let weight = if is_tank { self.tank_weight } else { own };
        let heal_weight =
            heal.low_mana_weight.filter(|_| mana < self.low_mana).unwrap_or(heal.weight);
        let predicted = health - incoming * heal.seconds;
        if predicted <= 0.0 {
            return self.threshold_at(mana) + 1e-6 * weight / (1.0 + heal.seconds);
        } else if heal.amount <= 0.0 {
            return 0.0;
        }
        let missing = (max_health - predicted).max(0.0);
        let pressure = incoming.max(self.least_incoming) * self.horizon;
        // Each factor is a numerator and a denominator, so that one division serves them all.
        let need = (missing, max_health);
        let danger = (pressure, pressure + predicted);
        let used = (if missing < heal.amount { missing } else { heal.amount }, heal.amount);
        (need.0 * (danger.0 * weight * heal_weight)) * (used.0 * used.0)
            / (danger.1 * (need.1 * used.1 * used.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_match_the_worked_figures() {
        let tank = |health| Patient::new(health, 3000.0).taking(300.0).tank();
        let (big, quick) = (Heal::new(900.0, 2.5), Heal::new(500.0, 1.0).weighing(0.6));
        for (patient, heal, want) in [
            (tank(1800.0), big, 0.5878),
            (Patient::new(700.0, 1400.0), big, 0.1445),
            (tank(450.0), big, Triage::default().threshold),
            (tank(450.0), quick, 0.6974),
        ] {
            let got = Triage::default().score(&patient, &heal, 1.0);
            assert!((got - want).abs() < 5e-5, "{patient:?}: {got} is not {want}");
        }
    }

    #[test]
    fn nobody_is_healed_for_a_scratch_or_on_numbers_that_are_none() {
        let party = [Patient::new(2990.0, 3000.0), Patient::new(f64::NAN, 3000.0)];
        let heals = [Heal::new(900.0, 2.5)];
        assert_eq!(Triage::default().choose(party.into_iter().enumerate(), &heals, 1.0), None);
    }
}
