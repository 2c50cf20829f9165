//! Tells teams when something that needs a plan has begun. Everything else, such as one small
//! telegraph in the open, is left to each unit's own steering, so that a plain fight plans nothing.

use crate::context::Context;
use crate::defs::{Ability, Definitions, TOO_SUDDEN};
use crate::id::UnitId;
use crate::query::areas;
use crate::query::relations;
use crate::state::{Cast, State, Unit, Zone};

/// Whether a plan would be used for `unit`: by its AI, or for its player's callouts.
fn uses_plans(defs: &Definitions, unit: &Unit) -> bool {
    unit.played || unit.dodges(defs)
}

/// Has the team of `id` make its plan again.
pub(crate) fn alert_team(defs: &Definitions, state: &mut State, id: UnitId) {
    if uses_plans(defs, &state.units[id]) {
        state.review_plan(state.units[id].team);
    }
}

/// Has every team that `source` is fighting make its plan again.
pub(crate) fn alert_opponents(defs: &Definitions, state: &mut State, source: UnitId) {
    for index in 0..state.units[source].combat().opponents.len() {
        alert_team(defs, state, state.units[source].combat().opponents[index].id);
    }
}

/// Alerts the caster's opponents to a cast with no telegraph, if it is a mechanic or a big blow.
pub(crate) fn on_cast(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    ability: &Ability,
    cast: &Cast,
) {
    let blows = &defs.kinds[state.units[id].kind].profile.blows;
    let is_worth_a_plan = ability.profile.is_mechanic || blows.contains(&cast.intent.ability);
    if is_worth_a_plan
        && cast.telegraph.is_none()
        && cast.ends - cast.started >= TOO_SUDDEN
        && !state.units[id].companion
    {
        alert_opponents(defs, state, id);
    }
}

/// Alerts the teams near a zone that has just been shown, unless they can simply step out of it.
pub(crate) fn on_zone(ctx: &Context, state: &mut State, zone: &Zone) {
    let source = &state.units[zone.source];
    let ability = source.ability(ctx, zone.ability);
    if !ability.profile.harmful {
        return;
    }
    let (origin, reach) = (zone.footprint.origin, zone.footprint.shape.reach() + areas::ROOM);
    let needs_plan = !areas::is_sidestepped(ctx, state, zone);
    let has_plan = |unit: &Unit| state.plan_for(unit).is_some_and(|plan| plan.places_anyone());
    if needs_plan && source.combat().opponents.is_empty() {
        // The dead have no opponents, but can still leave a blast behind.
        let source = zone.source;
        state.for_each(
            |state, list| {
                state.units.near(origin, reach, state.now, |unit| {
                    list.extend(
                        (!relations::are_friends(state, &state.units[source], unit))
                            .then_some(unit.id),
                    );
                })
            },
            |state, id| alert_team(ctx, state, id),
        );
    } else if needs_plan || relations::opponents(state, source).any(has_plan) {
        alert_opponents(ctx, state, zone.source);
    }
}

/// Has the caster's opponents drop the tasks that they had for a cast which was stopped.
pub(crate) fn on_cast_stopped(defs: &Definitions, state: &mut State, id: UnitId) {
    let has_tasks = |unit: &Unit| state.plan_for(unit).is_some_and(|plan| !plan.tasks.is_empty());
    if relations::opponents(state, &state.units[id]).any(has_tasks) {
        alert_opponents(defs, state, id);
    }
}
