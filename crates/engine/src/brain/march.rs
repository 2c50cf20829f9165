//! A party of companions on a route: it rests, pulls what is in its way, and moves on.

use super::eyes::Eyes;
use crate::command::Order;
use crate::defs::Relation;
use crate::query::{alliances, sides};
use crate::space::{Point, Route};
use crate::state::{Mind, Unit};

/// How near counts as having reached a waypoint, for the leader and for those behind it.
const REACHED: (f32, f32) = (1.5, 8.0);
/// How far ahead the leader looks for something to pull: beyond the usual social range.
const SCOUTING: f32 = 25.0;

/// Keeps count of the waypoints, and has a rested leader pull the next enemy.
#[inline]
pub(super) fn plan(eyes: &Eyes, mind: &mut Mind) {
    if let Some(route) = eyes.state.teams[eyes.me.team].route.as_ref().filter(|_| eyes.me.loyal) {
        follow(eyes, mind, route);
    }
}

#[inline(never)]
fn follow(eyes: &Eyes, mind: &mut Mind, route: &Route) {
    let Eyes { state, me, kind, here, .. } = *eyes;
    let leads = is_leader(eyes);
    if here
        .within(if leads { REACHED.0 } else { REACHED.1 }, route.waypoint(mind.waypoint as usize))
    {
        mind.waypoint = mind.waypoint.wrapping_add(1);
    }
    if !leads || !kind.ai.pulls || mind.order != Order::Follow || me.in_combat || !is_ready(eyes) {
        return;
    }
    let (mut next, key) =
        (None, |foe: &Unit| (here.distance_squared(eyes.place(foe)).to_bits(), foe.lot()));
    state.units.near(here, SCOUTING, state.now, |foe| {
        let is_fair_game = sides::relation(state, me, foe) == Relation::Enemy && !foe.status.hidden;
        if is_fair_game
            && next.is_none_or(|best| key(foe) < key(best))
            && eyes.ground().sees(here, eyes.place(foe))
        {
            next = Some(foe);
        }
    });
    if let Some(foe) = next {
        mind.order = Order::Pull(foe.id);
        mind.leader =
            eyes.team().find(|mate| mate.is_alive() && mate.id != me.id).map(|mate| mate.id);
    }
}

/// Whom a companion walks behind, on a team that has a route. Nobody follows a puller in.
pub(super) fn leader<'a>(eyes: &Eyes<'a>) -> Option<&'a Unit> {
    eyes.state.teams[eyes.me.team].route.as_ref()?;
    alliances::leader(eyes.state, eyes.me.team)
        .filter(|leader| !matches!(leader.mind.order, Order::Pull(_)))
}

/// Where the leader of a team on a route goes between fights. `None` for anyone else.
pub(super) fn onward(eyes: &Eyes, mind: &Mind) -> Option<Option<Point>> {
    let route = eyes.state.teams[eyes.me.team]
        .route
        .as_ref()
        .filter(|_| is_leader(eyes) && !mind.returning)?;
    Some(is_ready(eyes).then(|| route.waypoint(mind.waypoint as usize)))
}

/// A party with a player in it goes where that one does.
fn is_leader(eyes: &Eyes) -> bool {
    alliances::leader(eyes.state, eyes.me.team).is_some_and(|leader| leader.id == eyes.me.id)
        && eyes.player().is_none()
}

/// Whether everyone has the health and mana that the leader waits for, as far as waiting helps.
fn is_ready(eyes: &Eyes) -> bool {
    let Eyes { defs, state, kind, .. } = *eyes;
    eyes.team().filter(|mate| mate.is_alive()).all(|mate| {
        let heals = defs.kinds[mate.kind].regen.of(mate.max_health) > 0.0;
        let mana = mate.mana_share(defs, state.now).unwrap_or(1.0);
        (!heals || mate.health_share() >= kind.ai.rest_until) && mana >= kind.ai.rest_until
    })
}
