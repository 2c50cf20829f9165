//! Reads a unit's tasks from its team's plan: those that it has noticed, the damage that it expects,
//! and its callout.

use crate::callout::{Advice, Callout};
use crate::defs::{Definitions, StatId};
use crate::id::Millis;
use crate::query::reaction_time;
use crate::state::{Goal, Plan, State, Task, Unit};

/// A blow needs a defence if it takes this fraction of a unit's maximum health.
pub(crate) const BIG_BLOW: f64 = 0.4;
/// A blow also needs a defence if it takes this fraction of the health that a unit has left.
const NEAR_LETHAL: f64 = 0.8;
/// Below this fraction of its health, a unit uses a defence that it was keeping.
const EMERGENCY: f64 = 0.25;
/// The longest before a blow that a defence is used, so that it also covers what comes after.
const DEFENCE_LEAD: Millis = 2500;

/// The tasks of `unit` that are not over yet.
pub(crate) fn pending<'a>(
    state: &'a State,
    unit: &Unit,
) -> impl Iterator<Item = &'a Task> + Clone + use<'a> {
    let tasks = state.plan_for(unit).map_or(&[][..], |plan| plan.tasks_of(unit.id));
    tasks.iter().filter(|task| task.until > state.now)
}

/// Whether `unit`'s reaction time has passed for the hit behind `task`.
pub(crate) fn has_noticed(defs: &Definitions, state: &State, unit: &Unit, task: &Task) -> bool {
    let source = state.units.get(task.source).unwrap_or(unit);
    reaction_time::has_noticed(&defs.kinds[unit.kind].ai, unit, source, task.since, state.now)
}

/// The damage that `watcher` expects `unit` to take within `time`, with its present defences.
pub(crate) fn expected_damage(
    defs: &Definitions,
    state: &State,
    watcher: &Unit,
    unit: &Unit,
    time: Millis,
) -> f64 {
    let is_seen =
        |task: &&Task| task.lands <= state.now + time && has_noticed(defs, state, watcher, task);
    let seen =
        pending(state, unit).filter(is_seen).filter(|_| watcher.played || watcher.dodges(defs));
    seen.fold(0.0, |sum, task| sum + damage(defs, unit, task))
}

fn damage(defs: &Definitions, unit: &Unit, task: &Task) -> f64 {
    let Goal::Take(damage) = task.goal else { return 0.0 };
    f64::from(damage) * unit.stat(defs, StatId::DAMAGE_TAKEN).max(0.0)
}

/// Whether `damage` is enough to be worth one of `unit`'s defensive cooldowns.
fn is_big(unit: &Unit, damage: f64) -> bool {
    let damage = damage - unit.combat().auras.iter().map(|aura| aura.absorb as f64).sum::<f64>();
    damage >= (BIG_BLOW * unit.max_health as f64).min(NEAR_LETHAL * unit.health as f64)
}

/// Whether `watcher` should now give `unit` a defence that lasts for `time`. If the fight has no
/// blow to keep it for, any moment of combat will do.
pub(crate) fn needs_defence(
    defs: &Definitions,
    state: &State,
    watcher: &Unit,
    unit: &Unit,
    time: Millis,
) -> bool {
    let is_kept = |plan: &Plan| plan.saving_defences.contains(&unit.id);
    if !watcher.dodges(defs) || !state.plan_for(unit).is_some_and(is_kept) {
        return unit.in_combat;
    }
    let lead = (time - state.think_interval)
        .clamp(state.think_interval.min(time), DEFENCE_LEAD.max(state.think_interval));
    unit.health_share() < EMERGENCY
        || is_big(unit, expected_damage(defs, state, watcher, unit, lead))
}

/// What to tell the player of `unit` now: the next thing that its team's plan asks of it.
pub(crate) fn callout(defs: &Definitions, state: &State, unit: &Unit) -> Option<Callout> {
    let is_worth_saying =
        |task: &&Task| task.advice != Advice::Defend || is_big(unit, damage(defs, unit, task));
    // Among hits that land together, having to move comes first, and merely staying clear last.
    let priority = |task: &&Task| {
        let is_idle = matches!(task.advice, Advice::StayClear | Advice::Defend);
        (is_idle, task.lands.max(state.now), !matches!(task.goal, Goal::Stand { .. }))
    };
    let is_fighting = unit.is_alive() && unit.combat().engaged_since.is_some();
    let tasks = pending(state, unit).filter(|_| is_fighting);
    let callout = callout_of(tasks.clone().filter(is_worth_saying).min_by_key(priority)?);
    // A player who is told of a later hit must still not leave for its spot while an earlier one covers that.
    let earlier = tasks
        .filter(|task| matches!(task.goal, Goal::Stand { is_ongoing: false, .. }))
        .filter(|task| callout.spot.is_some() && task.lands < callout.lands)
        .min_by_key(|task| task.lands);
    Some(Callout { spot: earlier.map_or(callout.spot, |task| callout_of(task).spot), ..callout })
}

/// Describes a task as a callout.
pub(crate) fn callout_of(task: &Task) -> Callout {
    let spot = if let Goal::Stand { spot, .. } = task.goal { Some(spot) } else { None };
    Callout { advice: task.advice, by: task.by, with: task.with, spot, lands: task.lands }
}
