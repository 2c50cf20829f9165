//! A party of companions on a route: it rests, pulls what is in its way, and moves on.

use super::think_context::ThinkContext;
use crate::command::Order;
use crate::defs::Relation;
use crate::query::{alliances, relations};
use crate::space::{Point, Route};
use crate::state::{BrainState, Unit};

/// How near counts as having reached a waypoint, for the leader and for those behind it.
const REACHED: (f32, f32) = (1.5, 8.0);
/// How far ahead the leader looks for something to pull: beyond the usual social range.
const PULL_RANGE: f32 = 25.0;

/// Keeps count of the waypoints, and has a rested leader pull the next enemy.
#[inline]
pub(super) fn plan(ctx: &ThinkContext, brain: &mut BrainState) {
    if let Some(route) = ctx.state.teams[ctx.me.team].route.as_ref().filter(|_| ctx.me.party_member)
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
        let is_fair_game =
            relations::relation(state, me, foe) == Relation::Enemy && !foe.status.hidden;
        if is_fair_game
            && next.is_none_or(|best| key(foe) < key(best))
            && ctx.terrain().sees(here, ctx.position_of(foe))
        {
            next = Some(foe);
        }
    });
    if let Some(foe) = next {
        brain.order = Order::Pull(foe.id);
        brain.leader =
            ctx.team().find(|mate| mate.is_alive() && mate.id != me.id).map(|mate| mate.id);
    }
}

/// Whom a companion walks behind, on a team that has a route. Nobody follows a puller in.
pub(super) fn leader<'a>(ctx: &ThinkContext<'a>) -> Option<&'a Unit> {
    ctx.state.teams[ctx.me.team].route.as_ref()?;
    alliances::leader(ctx.state, ctx.me.team)
        .filter(|leader| !matches!(leader.brain.order, Order::Pull(_)))
}

/// Where the leader of a team on a route goes between fights. `None` for anyone else.
pub(super) fn next_waypoint(ctx: &ThinkContext, brain: &BrainState) -> Option<Option<Point>> {
    let route = ctx.state.teams[ctx.me.team]
        .route
        .as_ref()
        .filter(|_| is_leader(ctx) && !brain.returning)?;
    Some(is_ready(ctx).then(|| route.waypoint(brain.waypoint as usize)))
}

/// A party with a player in it goes where that one does.
fn is_leader(ctx: &ThinkContext) -> bool {
    alliances::leader(ctx.state, ctx.me.team).is_some_and(|leader| leader.id == ctx.me.id)
        && ctx.player().is_none()
}

/// Whether everyone has the health and mana that the leader waits for, as far as waiting helps.
fn is_ready(ctx: &ThinkContext) -> bool {
    let ThinkContext { defs, state, kind, .. } = *ctx;
    ctx.team().filter(|mate| mate.is_alive()).all(|mate| {
        let heals = mate.loadout(defs).regen.of(mate.max_health) > 0.0;
        let mana = mate.mana_share(defs, state.now).unwrap_or(1.0);
        (!heals || mate.health_share() >= kind.ai.rest_until) && mana >= kind.ai.rest_until
    })
}
