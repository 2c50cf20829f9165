//! Moves an AI party along its route: it rests, pulls the enemies in its way, and walks on.

use super::think_context::ThinkContext;
use crate::command::Order;
use crate::defs::Relation;
use crate::query::{alliances, relations};
use crate::space::{Point, Route};
use crate::state::{BrainState, Unit};

/// The distance in metres at which a waypoint counts as reached: (for the leader, for the others).
const REACHED: (f32, f32) = (1.5, 8.0);
/// How far, in metres, the leader looks for an enemy to pull. It exceeds the default aggro radius.
const PULL_RANGE: f32 = 25.0;

/// Advances the unit's waypoint, and makes the leader pull the nearest enemy once the party has
/// rested.
#[inline(always)]
pub(super) fn plan(ctx: &ThinkContext, brain: &mut BrainState) {
    if ctx.me.party_member
        && let Some(route) = &ctx.state.teams[ctx.me.team].route
    {
        follow(ctx, brain, route);
    }
}

#[inline(never)]
fn follow(ctx: &ThinkContext, brain: &mut BrainState, route: &Route) {
    let ThinkContext { state, me, kind, here, .. } = *ctx;
    let leads = is_leader(ctx);
    if here
        .within(if leads { REACHED.0 } else { REACHED.1 }, route.waypoint(brain.waypoint as usize))
    {
        brain.waypoint = brain.waypoint.wrapping_add(1);
    }
    if !leads || !kind.ai.pulls || brain.order != Order::Follow || me.in_combat || !is_ready(ctx) {
        return;
    }
    let (mut next, key) = (None, |foe: &Unit| {
        (here.distance_squared(ctx.position_of(foe)).to_bits(), foe.tie_break())
    });
    state.units.near(here, PULL_RANGE, state.now, |foe| {
        let can_pull = relations::relation(state, me, foe) == Relation::Enemy && !foe.status.hidden;
        if can_pull
            && next.is_none_or(|best| key(foe) < key(best))
            && ctx.terrain().sees(here, ctx.position_of(foe))
        {
            next = Some(foe);
        }
    });
    if let Some(foe) = next {
        brain.order = Order::Pull(foe.id);
        // The puller runs back to `brain.leader`, so point that at a teammate who stays behind.
        brain.leader =
            ctx.team().find(|mate| mate.is_alive() && mate.id != me.id).map(|mate| mate.id);
    }
}

/// The unit to follow, on a team that has a route. `None` while the leader is pulling, so that the
/// party does not run in after it.
pub(super) fn leader<'a>(ctx: &ThinkContext<'a>) -> Option<&'a Unit> {
    ctx.state.teams[ctx.me.team].route.as_ref()?;
    alliances::leader(ctx.state, ctx.me.team)
        .filter(|leader| !matches!(leader.brain.order, Order::Pull(_)))
}

/// Where the route leader walks between fights: its next waypoint, or `Some(None)` while the party
/// rests. Returns `None` for any other unit, and for a leader that is returning from a pull.
pub(super) fn next_waypoint(ctx: &ThinkContext, brain: &BrainState) -> Option<Option<Point>> {
    let route = ctx.state.teams[ctx.me.team]
        .route
        .as_ref()
        .filter(|_| is_leader(ctx) && !brain.returning)?;
    Some(is_ready(ctx).then(|| route.waypoint(brain.waypoint as usize)))
}

/// Whether this unit leads the route. No AI unit does while the team has a living player.
fn is_leader(ctx: &ThinkContext) -> bool {
    alliances::leader(ctx.state, ctx.me.team).is_some_and(|leader| leader.id == ctx.me.id)
        && ctx.player().is_none()
}

/// Whether every living teammate has recovered health and mana to `ai.rest_until`. Health is
/// ignored for those who do not regenerate it.
fn is_ready(ctx: &ThinkContext) -> bool {
    let ThinkContext { defs, state, kind, .. } = *ctx;
    ctx.team().filter(|mate| mate.is_alive()).all(|mate| {
        let heals = mate.loadout(defs).regen.of(mate.max_health) > 0.0;
        let mana = mate.mana_share(defs, state.now).unwrap_or(1.0);
        (!heals || mate.health_share() >= kind.ai.rest_until) && mana >= kind.ai.rest_until
    })
}
