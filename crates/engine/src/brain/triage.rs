//! Triage: scores every pair of ally and heal.

use super::eyes::Eyes;
use crate::command::Intent;
use crate::defs::{Ability, Preference, Role, StatId, Triage};
use crate::explanation::Score;
use crate::id::UnitId;
use crate::query::formula::{Scope, seconds};
use crate::state::Unit;

/// A heal of which less than this share would count is not worth finishing.
const WASTE: f64 = 0.15;

/// An ally as a healer sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patient {
    /// With the heals that are on their way.
    health: f64,
    max_health: f64,
    /// Damage a second.
    incoming: f64,
    weight: f64,
}

impl Patient {
    /// What a heal of `amount` that takes `time` seconds is worth, before the spell's own weight.
    fn score(&self, settings: &Triage, amount: f64, time: f64) -> f64 {
        let predicted = (self.health - self.incoming * time).min(self.max_health);
        if predicted <= 0.0 || amount <= 0.0 {
            return 0.0;
        }
        let need = 1.0 - predicted / self.max_health;
        let time_to_death = predicted / self.incoming.max(settings.least_incoming);
        let danger = 1.0 / (1.0 + time_to_death / settings.horizon);
        let used = amount.min(self.max_health - predicted) / amount;
        need * danger * used * used * self.weight
    }
}

/// The heals that a team has on their way: on whom, and how much.
#[derive(Clone, Debug, Default)]
pub(super) struct Coming(Vec<(UnitId, f64)>);

impl Coming {
    pub(super) fn look(&mut self, eyes: &Eyes) {
        self.0.clear();
        for healer in eyes.team() {
            let combat = healer.combat();
            let in_the_air = combat
                .flights
                .iter()
                .filter(|flight| flight.1 > eyes.state.now)
                .map(|flight| flight.0);
            for intent in combat.intents().chain(in_the_air) {
                self.0
                    .extend(promise(eyes, healer, intent).map(|(ally, amount)| (ally.id, amount)));
            }
        }
    }

    /// `ally` as a patient, unless it plainly needs nothing.
    pub(super) fn patient(&self, eyes: &Eyes, ally: &Unit) -> Option<Patient> {
        let (incoming, settings) =
            (ally.combat().incoming.per_second(eyes.state.now), &eyes.kind.ai.triage);
        if ally.health == ally.max_health && incoming == 0.0 {
            return None;
        }
        let coming: f64 = self.0.iter().filter(|heal| heal.0 == ally.id).map(|heal| heal.1).sum();
        let own = if ally.id == eyes.me.id { settings.self_weight } else { 1.0 };
        let weight = if ally.is_tank() { settings.tank_weight } else { own };
        Some(Patient {
            health: ally.health as f64 + coming,
            max_health: ally.max_health as f64,
            incoming,
            weight,
        })
    }
}

/// Whom an intent will heal, and by about how much.
fn promise<'a>(eyes: &Eyes<'a>, healer: &Unit, intent: Intent) -> Option<(&'a Unit, f64)> {
    let ability = &eyes.defs.abilities[intent.ability];
    ability.profile.heal.as_ref()?;
    let ally = eyes.state.units.living(intent.target?)?;
    Some((ally, expected(eyes, healer, ability, ally)))
}

fn expected(eyes: &Eyes, healer: &Unit, ability: &Ability, ally: &Unit) -> f64 {
    let scope = Scope::of(eyes.defs, eyes.state, healer, Some(ally));
    let each = ability.profile.heal.as_ref().map_or(0.0, |amount| scope.between(amount, 0.5));
    let ticks = ability.channel.as_ref().map_or(1, |channel| channel.ticks);
    each * f64::from(ticks)
        * healer.stat(eyes.defs, StatId::HEALING_DONE)
        * ally.stat(eyes.defs, StatId::HEALING_TAKEN)
}

/// Whether the healer is short of mana, and the least score that it would then cast for.
pub(super) fn thrift(eyes: &Eyes) -> (bool, f64) {
    let settings = &eyes.kind.ai.triage;
    let low = eyes
        .me
        .mana_share(eyes.defs, eyes.state.now)
        .is_some_and(|share| share < settings.low_mana);
    (low, if low { settings.low_mana_threshold } else { settings.threshold })
}

/// The score of one heal on one ally. One that would come too late scores nothing, yet a single
/// big hit makes every heal look so. It is therefore a last resort, the quickest first.
pub(super) fn score(
    eyes: &Eyes,
    ability: &Ability,
    ally: &Unit,
    patient: &Patient,
    (low_mana, threshold): (bool, f64),
) -> f64 {
    let weight = ability.low_mana_weight.filter(|_| low_mana).unwrap_or(ability.weight);
    let time = seconds(eyes.me.hasted(eyes.defs, ability.cast));
    if patient.health <= patient.incoming * time {
        return threshold + 1e-6 * patient.weight / (1.0 + time);
    }
    patient.score(&eyes.kind.ai.triage, expected(eyes, eyes.me, ability, ally), time) * weight
}

/// Every score, for those who watch: of the heals that its gambits choose between, or for a healer
/// that does no triage, of all its heals.
pub(super) fn chart(eyes: &Eyes, coming: &mut Coming) -> Vec<Score> {
    let lines = eyes.gambits().lines.iter();
    let triaged = lines.filter(|line| matches!(line.preference, Preference::Triage));
    let mut heals: Vec<_> = triaged.flat_map(|line| line.abilities()).copied().collect();
    if heals.is_empty() && eyes.me.role == Some(Role::Healer) {
        heals.extend(
            eyes.kind
                .abilities
                .iter()
                .filter(|&&id| eyes.defs.abilities[id].profile.heal.is_some()),
        );
    }
    heals.sort_unstable();
    heals.dedup();
    coming.look(eyes);
    let mut scores = Vec::new();
    for ally in eyes.team().filter(|ally| ally.is_alive()) {
        let patient = coming.patient(eyes, ally);
        scores.extend(heals.iter().map(|&ability| {
            let of =
                |patient| score(eyes, &eyes.defs.abilities[ability], ally, patient, thrift(eyes));
            Score { ally: ally.id, ability, score: patient.as_ref().map_or(0.0, of) }
        }));
    }
    scores
}

/// Whether the heal being cast has lost its purpose: its target died, or is safe and all but whole.
pub(super) fn is_wasted(eyes: &Eyes) -> bool {
    let Eyes { state, me, kind, .. } = *eyes;
    let Some(cast) =
        me.combat().cast.as_ref().filter(|cast| kind.ai.triage.cancel && cast.ticks.is_none())
    else {
        return false;
    };
    let Some((ally, amount)) = promise(eyes, me, cast.intent) else {
        return eyes.defs.abilities[cast.intent.ability].profile.heal.is_some();
    };
    let attacked =
        || ally.combat().haters.iter().any(|&foe| state.units[foe].target == Some(ally.id));
    ((ally.max_health - ally.health) as f64) < WASTE * amount && !attacked()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_match_the_worked_figures() {
        let tank = |health| Patient { health, max_health: 3000.0, incoming: 300.0, weight: 1.3 };
        let crossbow = Patient { health: 700.0, max_health: 1400.0, incoming: 0.0, weight: 1.0 };
        let (big, quick) = ((900.0, 2.5, 1.0), (500.0, 1.0, 0.6));
        for (patient, (amount, time, weight), want) in [
            (tank(1800.0), big, 0.5878),
            (crossbow, big, 0.1445),
            (tank(450.0), big, 0.0),
            (tank(450.0), quick, 0.6974),
        ] {
            let got = patient.score(&Triage::default(), amount, time) * weight;
            assert!((got - want).abs() < 5e-5, "{patient:?}: {got} is not {want}");
        }
    }
}
