//! What a healer knows of its allies and its heals, for triage to weigh.

use super::think_context::ThinkContext;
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
pub(super) struct IncomingHeals(Vec<(UnitId, f64)>);

impl IncomingHeals {
    pub(super) fn look(&mut self, ctx: &ThinkContext) {
        self.0.clear();
        for healer in ctx.team() {
            let combat = healer.combat();
            let in_the_air = combat
                .flights
                .iter()
                .filter(|flight| flight.1 > ctx.state.now)
                .map(|flight| flight.0);
            for intent in combat.intents().chain(in_the_air) {
                if let Some((ally, amount)) = pending_heal(ctx, healer, intent) {
                    let place = self.0.partition_point(|heal| heal.0 <= ally.id);
                    self.0.insert(place, (ally.id, amount));
                }
            }
        }
    }

    /// `ally` as a patient, unless it plainly needs nothing.
    pub(super) fn patient(&self, ctx: &ThinkContext, ally: &Unit) -> Option<Patient> {
        let incoming = ally.combat().incoming.per_second(ctx.state.now);
        if ally.health == ally.max_health && incoming == 0.0 {
            return None;
        }
        let heals = &self.0[self.0.partition_point(|heal| heal.0 < ally.id)..];
        let incoming_heals: f64 =
            heals.iter().take_while(|heal| heal.0 == ally.id).map(|heal| heal.1).sum();
        let patient = Patient::new(ally.health as f64 + incoming_heals, ally.max_health as f64)
            .taking(incoming);
        Some(match () {
            () if ally.is_tank() => patient.tank(),
            () if ally.id == ctx.me.id => patient.oneself(),
            () => patient,
        })
    }
}

/// Whom an intent will heal, and by about how much.
fn pending_heal<'a>(
    ctx: &ThinkContext<'a>,
    healer: &Unit,
    intent: Intent,
) -> Option<(&'a Unit, f64)> {
    let ability = healer.ability(ctx.defs, intent.ability);
    ability.profile.heal.as_ref()?;
    let ally = ctx.state.units.living(intent.target?)?;
    Some((ally, expected(ctx, healer, ability, ally)))
}

fn expected(ctx: &ThinkContext, healer: &Unit, ability: &Ability, ally: &Unit) -> f64 {
    let scope = Scope::of(ctx.defs, ctx.state, healer, Some(ally));
    let each = ability.profile.heal.as_ref().map_or(0.0, |amount| scope.between(amount, 0.5));
    let ticks = ability.channel.as_ref().map_or(1, |channel| channel.ticks);
    each * f64::from(ticks)
        * healer.stat(ctx.defs, StatId::HEALING_DONE)
        * ally.stat(ctx.defs, StatId::HEALING_TAKEN)
}

/// The healer's share of its mana. One that has none is never short of it.
pub(super) fn mana(ctx: &ThinkContext) -> f64 {
    ctx.me.mana_share(ctx.defs, ctx.state.now).unwrap_or(f64::INFINITY)
}

/// The score of one heal on one ally.
pub(super) fn score(
    ctx: &ThinkContext,
    ability: &Ability,
    ally: &Unit,
    patient: &Patient,
    mana: f64,
) -> f64 {
    let time = seconds(ctx.me.hasted(ctx.defs, ability.cast));
    let heal = Heal::new(expected(ctx, ctx.me, ability, ally), time)
        .weighing(ability.weight)
        .on_low_mana(ability.low_mana_weight.unwrap_or(ability.weight));
    ctx.kind.ai.triage.score(patient, &heal, mana)
}

/// Every score, for those who watch: of the heals that its gambits choose between, or for a healer
/// that does no triage, of all its heals.
pub(super) fn explain(ctx: &ThinkContext, incoming_heals: &mut IncomingHeals) -> Vec<Score> {
    let lines = ctx.loadout.gambits.lines.iter();
    let triaged = lines.filter(|line| matches!(line.preference, Preference::Triage));
    let mut heals: Vec<_> = triaged.flat_map(|line| line.abilities()).copied().collect();
    if heals.is_empty() && ctx.me.role == Some(Role::Healer) {
        heals.extend(
            ctx.loadout.abilities.iter().filter(|&&id| ctx.ability(id).profile.heal.is_some()),
        );
    }
    heals.sort_unstable();
    heals.dedup();
    incoming_heals.look(ctx);
    let mut scores = Vec::new();
    for ally in ctx.team().filter(|ally| ally.is_alive()) {
        let patient = incoming_heals.patient(ctx, ally);
        scores.extend(heals.iter().map(|&ability| {
            let of = |patient| score(ctx, ctx.ability(ability), ally, patient, mana(ctx));
            Score { ally: ally.id, ability, score: patient.as_ref().map_or(0.0, of) }
        }));
    }
    scores
}

/// Whether the heal being cast has lost its purpose: its target died, or is safe and all but whole.
pub(super) fn is_wasted(ctx: &ThinkContext) -> bool {
    let ThinkContext { state, me, kind, .. } = *ctx;
    let Some(cast) =
        ctx.combat.cast.as_ref().filter(|cast| kind.ai.triage.cancel && cast.ticks.is_none())
    else {
        return false;
    };
    let Some((ally, amount)) = pending_heal(ctx, me, cast.intent) else {
        return ctx.ability(cast.intent.ability).profile.heal.is_some();
    };
    let attacked =
        || ally.combat().haters.iter().any(|&foe| state.units[foe].target == Some(ally.id));
    ((ally.max_health - ally.health) as f64) < WASTE * amount && !attacked()
}
