//! Moves an AI party along its route: it rests, pulls the enemies in its way, and walks on.

use super::orders::CurrentOrder;
use super::reach;
use super::think_context::ThinkContext;
use crate::command::Order;
use crate::defs::{Relation, Start};
use crate::id::Millis;
use crate::query::{alliances, leash, relations};
use crate::space::Point;
use crate::state::{BrainState, Unit};

/// The distance in metres at which a waypoint counts as reached: (for the leader, for the others).
const REACHED: (f32, f32) = (1.5, 8.0);
/// How far, in metres, the leader looks for an enemy to pull. It exceeds the default aggro radius.
const PULL_RANGE: f32 = 25.0;

/// How far, in metres, a party with no route looks for the enemies that gave up its fight.
const HUNT_RANGE: f32 = 100.0;
/// The longest that the leader waits for its party: (to catch up, to rest).
const LONGEST_WAIT: (Millis, Millis) = (30_000, 300_000);
/// The leader's `goal_time` after a pull that failed. It then walks on without pulling or resting.
const GIVEN_UP: Millis = 2 * LONGEST_WAIT.1;
/// The leader waits for a teammate that is further away than this, in metres.
const STRAGGLING: f32 = 15.0;

/// Advances the unit's waypoint, and makes the leader pull the nearest enemy once the party has
/// rested. `has_given_up` says that the unit's order has just run out of time.
#[inline(always)]
pub(super) fn plan(ctx: &ThinkContext, goal: &mut CurrentOrder, has_given_up: bool) {
    if ctx.me.party_member && marches(ctx) {
        follow(ctx, goal, has_given_up);
    }
}

/// Whether the unit's team walks on by itself between fights. It does if it has a route. It also
/// goes after the enemies of a fight that started at once, if they have given up.
#[inline(always)]
fn marches(ctx: &ThinkContext) -> bool {
    let team = &ctx.state.teams[ctx.me.team];
    team.route.is_some() || (team.foes.is_empty() && ctx.defs.encounter.start == Start::Whistle)
}

/// The point that the unit is marching to: its waypoint, or with no route the nearest enemy.
fn waypoint(ctx: &ThinkContext, brain: &BrainState) -> Option<Point> {
    match &ctx.state.teams[ctx.me.team].route {
        Some(route) => {
            Some(ctx.terrain().nearest_walkable(route.waypoint(brain.waypoint as usize)))
        }
        None => {
            let has_path = |foe: &Unit| ctx.terrain().has_path(ctx.here, ctx.position_of(foe));
            nearest_enemy(ctx, HUNT_RANGE, has_path).map(|foe| ctx.position_of(foe))
        }
    }
}

/// The nearest enemy within `range` that can be targeted, and that `suits`.
fn nearest_enemy<'a>(
    ctx: &ThinkContext<'a>,
    range: f32,
    suits: impl Fn(&Unit) -> bool,
) -> Option<&'a Unit> {
    let ThinkContext { state, me, here, .. } = *ctx;
    let key = |foe: &Unit| (here.distance_squared(ctx.position_of(foe)).to_bits(), foe.tie_break());
    let mut nearest = None;
    state.units.near(here, range, state.now, |foe| {
        if relations::relation(state, me, foe) == Relation::Enemy
            && !foe.status.cannot_be_targeted()
            && nearest.is_none_or(|best| key(foe) < key(best))
            && suits(foe)
        {
            nearest = Some(foe);
        }
    });
    nearest
}

#[inline(never)]
fn follow(ctx: &ThinkContext, goal: &mut CurrentOrder, has_given_up: bool) {
    let ThinkContext { state, me, kind, here, .. } = *ctx;
    let (leads, terrain) = (is_leader(ctx), ctx.terrain());
    let waypoint = state.teams[me.team].route.as_ref().and_then(|_| waypoint(ctx, goal.brain));
    let is_reached = waypoint.is_some_and(|it| match leads {
        true => here.within(REACHED.0, it) && terrain.sees(here, it),
        false => here.within(REACHED.1, it),
    });
    let is_cut_off = |it| leads && !me.in_combat && !terrain.has_path(here, it);
    if is_reached || waypoint.is_some_and(is_cut_off) {
        ctx.stay_alert();
        goal.brain.waypoint = goal.brain.waypoint.wrapping_add(1);
    }
    match goal.brain.order {
        _ if !leads => {}
        // A fight that comes to the party goes before the one that its leader meant to start.
        Order::Pull(foe) if me.in_combat && ctx.combat.opponent(foe).is_none() => {
            goal.set(Order::Follow)
        }
        Order::Follow if me.in_combat || is_reached => *goal.time = 0,
        Order::Follow if has_given_up => *goal.time = GIVEN_UP,
        Order::Follow if !is_ready(ctx) => *goal.time += state.think_interval,
        _ => {}
    }
    let may_pull = goal.brain.order == Order::Follow && *goal.time < GIVEN_UP;
    let is_at_peace = !me.in_combat && state.teams[me.team].foes.is_empty();
    if leads
        && may_pull
        && kind.ai.pulls
        && ctx.loadout.schools != 0
        && is_at_peace
        && is_ready(ctx)
    {
        pull_nearest(ctx, goal);
    }
}

fn pull_nearest(ctx: &ThinkContext, goal: &mut CurrentOrder) {
    let ThinkContext { world, state, me, here, .. } = *ctx;
    let next = nearest_enemy(ctx, PULL_RANGE, |foe| {
        !leash::refuses_to_fight(world, state, foe, me)
            && ctx.terrain().sees(here, ctx.position_of(foe))
            && reach::can_attack(ctx, foe)
    });
    if let Some(foe) = next {
        goal.set(Order::Pull(foe.id));
        // The puller runs back to `brain.leader`, so point that at a teammate who stays behind.
        goal.brain.leader =
            ctx.team().find(|mate| mate.is_alive() && mate.id != me.id).map(|mate| mate.id);
    }
}

/// The unit to follow, on a team that marches. `None` while the leader is pulling, so that the
/// party does not run in after it.
pub(super) fn leader<'a>(ctx: &ThinkContext<'a>) -> Option<&'a Unit> {
    alliances::leader(ctx.state, ctx.me.team)
        .filter(|leader| marches(ctx) && !matches!(leader.brain.order, Order::Pull(_)))
}

/// Where the route leader walks between fights: its next waypoint, or `Some(None)` while the party
/// rests. Returns `None` for any other unit, and for a leader that is returning from a pull.
pub(super) fn next_waypoint(ctx: &ThinkContext, brain: &BrainState) -> Option<Option<Point>> {
    let walks_on = leads(ctx) && !brain.returning;
    walks_on.then(|| is_ready(ctx).then(|| waypoint(ctx, brain)).flatten())
}

/// Whether the unit leads a team that marches.
pub(super) fn leads(ctx: &ThinkContext) -> bool {
    ctx.me.party_member && marches(ctx) && is_leader(ctx)
}

/// Whether this unit leads the route. No AI unit does while the team has a living player.
fn is_leader(ctx: &ThinkContext) -> bool {
    alliances::leader(ctx.state, ctx.me.team).is_some_and(|leader| leader.id == ctx.me.id)
        && ctx.player().is_none()
}

/// Whether every living teammate has caught up, and has recovered health and mana to
/// `ai.rest_until`. What does not regenerate is not waited for, and no wait is endless.
fn is_ready(ctx: &ThinkContext) -> bool {
    let (ThinkContext { defs, state, kind, .. }, waited) = (*ctx, ctx.combat.goal_time);
    let is_rested = |mate: &Unit| {
        let heals = mate.loadout(defs).regen.of(mate.max_health) > 0.0;
        let mana = mate.mana(defs).filter(|pool| pool.rate > 0);
        (!heals || mate.health_share() >= kind.ai.rest_until)
            && mana.is_none_or(|pool| pool.share(state.now) >= kind.ai.rest_until)
    };
    let straggles = |mate: &Unit| {
        mate.party_member
            && !ctx.here.within(STRAGGLING, ctx.position_of(mate))
            && ctx.terrain().has_path(ctx.position_of(mate), ctx.here)
    };
    ctx.team().filter(|mate| mate.is_alive()).all(|mate| {
        (waited >= LONGEST_WAIT.0 || !straggles(mate))
            && (waited >= LONGEST_WAIT.1 || is_rested(mate))
    })
}
