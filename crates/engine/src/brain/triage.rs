//! Healer AI: builds the inputs of [`Triage`](crate::tactics::Triage) from the world state.

use super::think_context::ThinkContext;
use crate::command::Intent;
use crate::defs::{Ability, Preference, Role, StatId};
use crate::explanation::Score;
use crate::id::Millis;
use crate::id::UnitId;
use crate::query::formula::{Scope, seconds};
use crate::query::tasks;
use crate::state::Unit;
use crate::tactics::{Heal, Patient};

/// A heal may be cancelled when its target is missing less than this fraction of its amount.
const CANCEL_BELOW_MISSING: f64 = 0.15;
/// The fraction of an ally's health that a foreseen blow must take for a healer to prepare for it.
const PREPARES_FOR: f64 = 0.25;
/// How long before a foreseen blow a healer starts the heal for it.
const PRECAST: Millis = 1000;
/// How long before a foreseen blow a healer starts to top up those whom it will hit.
const TOP_UP: Millis = 6000;

/// The heals that a team is casting, has queued or has in flight, as (target, expected amount).
/// They are sorted by target for binary search, because a large team can have hundreds.
#[derive(Clone, Debug, Default)]
pub(super) struct IncomingHeals(Vec<(UnitId, f64)>);

impl IncomingHeals {
    /// Rebuilds the list for the thinking unit's team.
    pub(super) fn look(&mut self, ctx: &ThinkContext) {
        self.0.clear();
        for healer in ctx.team() {
            for intent in healer.combat().pending_casts(ctx.state.now) {
                if let Some((ally, amount)) = pending_heal(ctx, healer, intent) {
                    let place = self.0.partition_point(|heal| heal.0 <= ally.id);
                    self.0.insert(place, (ally.id, amount));
                }
            }
        }
    }

    /// Describes `ally` for triage, counting incoming heals as health. `None` if it is at full
    /// health and taking no damage.
    pub(super) fn patient(&self, ctx: &ThinkContext, ally: &Unit) -> Option<Patient> {
        let (mut incoming, mut health) =
            (ally.combat().incoming.per_second(ctx.state.now), ally.health as f64);
        if ctx.plan.is_some_and(|plan| !plan.tasks.is_empty()) {
            (health, incoming) = with_coming_blows(ctx, ally, incoming);
        }
        if health == ally.max_health as f64 && incoming == 0.0 {
            return None;
        }
        let heals = &self.0[self.0.partition_point(|heal| heal.0 < ally.id)..];
        let incoming_heals: f64 =
            heals.iter().take_while(|heal| heal.0 == ally.id).map(|heal| heal.1).sum();
        let patient =
            Patient::new(health + incoming_heals, ally.max_health as f64).taking(incoming);
        Some(match () {
            () if ally.is_tank() => patient.tank(),
            () if ally.id == ctx.me.id => patient.oneself(),
            () => patient,
        })
    }
}

/// The health and the damage per second to triage `ally` by, given the blows that are coming. One that
/// is about to land counts as taken, so that the heal comes right after it. A later one makes it
/// more pressing to top up an ally who is already hurt.
#[cold]
fn with_coming_blows(ctx: &ThinkContext, ally: &Unit, incoming: f64) -> (f64, f64) {
    let is_big = |damage: &f64| *damage >= PREPARES_FOR * ally.max_health as f64;
    let expected = |time| {
        Some(tasks::expected_damage(ctx.defs, ctx.state, ctx.me, ally, time))
            .filter(is_big)
            .unwrap_or(0.0)
    };
    let (health, soon) = (ally.health as f64, expected(PRECAST));
    let later = if ally.health < ally.max_health { expected(TOP_UP) - soon } else { 0.0 };
    // A blow never makes an ally look past saving, as triage would then give up on it.
    ((health - soon).max(health.min(1.0 + 3.0 * incoming)), incoming + later / seconds(TOP_UP))
}

/// The target and the expected amount of `intent`, if it is a heal on a living unit.
#[inline(always)]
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
    ability.bonus.map_or(each, |bonus| bonus.heal.of(each))
        * f64::from(ticks)
        * healer.stat(ctx.defs, StatId::HEALING_DONE)
        * ally.stat(ctx.defs, StatId::HEALING_TAKEN)
}

/// The healer's mana as a fraction of its maximum. Infinite if it uses no mana, so it is never low.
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

/// Scores each heal on each living teammate, for the debug explanation. It covers the heals in the
/// unit's triage gambits, or all heals for a healer that has no such gambit.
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

/// Whether the heal being cast should be cancelled: its target has died, or is nearly at full
/// health and not under attack. Channels that have begun are never cancelled.
#[inline(always)]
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
    let mut attackers =
        ally.combat().hostile_from.iter().filter(|&&foe| state.units[foe].target == Some(ally.id));
    let attacker = attackers.next();
    if !attacker.is_some_and(|&foe| ally.team == me.team && ctx.combat.opponent(foe).is_some()) {
        ctx.stay_alert();
    }
    attacker.is_none()
        && ((ally.max_health - ally.health) as f64) < CANCEL_BELOW_MISSING * amount
        && tasks::expected_damage(ctx.defs, state, me, ally, cast.ends - state.now) == 0.0
}
