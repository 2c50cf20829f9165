//! Which heal to cast, and on whom.

use std::hint::select_unpredictable;

/// How a healer weighs its choices.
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
    /// The least score worth a cast.
    pub threshold: f64,
    /// The share of mana below which it economises.
    pub low_mana: f64,
    /// The least score worth a cast then.
    pub low_mana_threshold: f64,
    /// The least damage a second that anyone is assumed to take.
    pub least_incoming: f64,
    /// The seconds to death at which danger is one half.
    pub horizon: f64,
    /// The weight of a tank.
    pub tank_weight: f64,
    /// The weight of the healer itself.
    pub self_weight: f64,
    /// Whether a brain breaks off a heal that is no longer needed.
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
    /// One who is taking no damage. Count the heals that are on their way in `health`.
    pub fn new(health: f64, max_health: f64) -> Self {
        Self { health, max_health, incoming: 0.0, is_tank: false, is_healer: false }
    }

    /// The same, taking this much damage a second.
    #[must_use]
    pub fn taking(self, incoming: f64) -> Self {
        Self { incoming, ..self }
    }

    /// The same, as a tank.
    #[must_use]
    pub fn tank(self) -> Self {
        Self { is_tank: true, ..self }
    }

    /// The same, as the healer who is choosing.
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
    /// One that gives about `amount`, after a cast of `seconds`.
    pub fn new(amount: f64, seconds: f64) -> Self {
        Self { amount, seconds, weight: 1.0, low_mana_weight: None }
    }

    /// The same, with a factor on its score: below 1 for a heal that is dear.
    #[must_use]
    pub fn weighing(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// The same, with another factor for when mana is low.
    #[must_use]
    pub fn on_low_mana(self, weight: f64) -> Self {
        Self { low_mana_weight: Some(weight), ..self }
    }
}

/// The heal to cast.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prescription<Id> {
    /// On whom.
    pub patient: Id,
    /// Its place in the list of heals.
    pub heal: usize,
    /// Its score.
    pub score: f64,
}

impl Triage {
    /// The best pair of patient and heal, if any is worth a cast. `mana` is the healer's share of
    /// it, from 0 to 1. Ties go to the earlier, and a score that is no number never wins.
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
                // No processor can guess which will win, so nothing branches on it.
                let score = self.score(&patient, heal, mana);
                whom = select_unpredictable(score > highest, Some(id), whom);
                which = select_unpredictable(score > highest, place, which);
                highest = if score > highest { score } else { highest };
            }
        }
        whom.map(|patient| Prescription { patient, heal: which, score: highest })
    }

    /// The score that a heal must beat, for a healer with this share of its mana.
    #[inline]
    pub fn threshold_at(&self, mana: f64) -> f64 {
        if mana < self.low_mana { self.low_mana_threshold } else { self.threshold }
    }

    /// What one heal is worth on one patient: its need, times its danger, times the square of the
    /// share of the heal that would count.
    ///
    /// A heal that would come too late is worth nothing, yet a single big hit makes every heal look
    /// so. It therefore scores just over the threshold, the quickest highest.
    #[inline]
    pub fn score(&self, patient: &Patient, heal: &Heal, mana: f64) -> f64 {
        let Patient { health, max_health, incoming, is_tank, is_healer } = *patient;
        let own = if is_healer { self.self_weight } else { 1.0 };
        let weight = if is_tank { self.tank_weight } else { own };
        let thrift = heal.low_mana_weight.filter(|_| mana < self.low_mana).unwrap_or(heal.weight);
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
        (need.0 * (danger.0 * weight * thrift)) * (used.0 * used.0)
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
