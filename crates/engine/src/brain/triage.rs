//! What a healer knows of its allies and its heals, for triage to weigh.

use super::eyes::Eyes;
use crate::command::Intent;
use crate::defs::{Ability, Preference, Role, StatId};
use crate::explanation::Score;
use crate::id::UnitId;
use crate::query::formula::{Scope, seconds};
use crate::state::Unit;
use crate::tactics::{Heal, Patient};

/// A heal of which less than this share would count is not worth finishing.
const WASTE: f64 = 0.15;

/// The heals that a team has on their way: on whom, and how much. They are kept in order of whom,
/// as an army has hundreds.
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
                if let Some((ally, amount)) = promise(eyes, healer, intent) {
                    let place = self.0.partition_point(|heal| heal.0 <= ally.id);
                    self.0.insert(place, (ally.id, amount));
                }
            }
        }
    }

    /// `ally` as a patient, unless it plainly needs nothing.
    pub(super) fn patient(&self, eyes: &Eyes, ally: &Unit) -> Option<Patient> {
        let incoming = ally.combat().incoming.per_second(eyes.state.now);
        if ally.health == ally.max_health && incoming == 0.0 {
            return None;
        }
        let heals = &self.0[self.0.partition_point(|heal| heal.0 < ally.id)..];
        let coming: f64 =
            heals.iter().take_while(|heal| heal.0 == ally.id).map(|heal| heal.1).sum();
        let patient =
            Patient::new(ally.health as f64 + coming, ally.max_health as f64).taking(incoming);
        Some(match () {
            () if ally.is_tank() => patient.tank(),
            () if ally.id == eyes.me.id => patient.oneself(),
            () => patient,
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

/// The healer's share of its mana. One that has none is never short of it.
pub(super) fn mana(eyes: &Eyes) -> f64 {
    eyes.me.mana_share(eyes.defs, eyes.state.now).unwrap_or(f64::INFINITY)
}

/// The score of one heal on one ally.
pub(super) fn score(
    eyes: &Eyes,
    ability: &Ability,
    ally: &Unit,
    patient: &Patient,
    mana: f64,
) -> f64 {
    let time = seconds(eyes.me.hasted(eyes.defs, ability.cast));
    let heal = Heal::new(expected(eyes, eyes.me, ability, ally), time)
        .weighing(ability.weight)
        .on_low_mana(ability.low_mana_weight.unwrap_or(ability.weight));
    eyes.kind.ai.triage.score(patient, &heal, mana)
}

/// Every score, for those who watch: of the heals that its gambits choose between, or for a healer
/// that does no triage, of all its heals.
pub(super) fn chart(eyes: &Eyes, coming: &mut Coming) -> Vec<Score> {
    let lines = eyes.gambits.lines.iter();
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
                |patient| score(eyes, &eyes.defs.abilities[ability], ally, patient, mana(eyes));
            Score { ally: ally.id, ability, score: patient.as_ref().map_or(0.0, of) }
        }));
    }
    scores
}

/// Whether the heal being cast has lost its purpose: its target died, or is safe and all but whole.
pub(super) fn is_wasted(eyes: &Eyes) -> bool {
    let Eyes { state, me, kind, .. } = *eyes;
    let Some(cast) =
        eyes.combat.cast.as_ref().filter(|cast| kind.ai.triage.cancel && cast.ticks.is_none())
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
