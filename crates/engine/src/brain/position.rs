//! Where a unit would like to stand.

use super::eyes::Eyes;
use super::steering::STOPS_SHORT;
use super::{errands, march};
use crate::command::Order;
use crate::defs::{Relation, Role, Start};
use crate::explanation::Errand;
use crate::query::{senses, sides};
use crate::space::{Heading, Point};
use crate::state::{Mind, Unit};
use crate::tactics::DangerMap;

/// How far inside its reach a unit stands, as a share.
const COMFORT: f32 = 0.75;
/// How far from its spot a unit in melee, or in the back line, may be before it bothers to move.
const SLACK: (f32, f32) = (0.8, 2.0);
/// How near its spot a unit that is already walking gets.
const ARRIVED: f32 = 0.3;
/// How far behind its leader a follower walks, and how far it lets the leader get.
const HEEL: (f32, f32) = (3.0, 5.0);
/// The share of health below which a healer goes after a teammate that it cannot reach.
const ERRAND: f64 = 0.7;
/// How near to an idle enemy a companion will not chase, if that has no social range of its own.
const BERTH: f32 = 18.0;

/// The place to walk to, or `None` if the unit is content where it is.
pub(super) fn spot(eyes: &Eyes, mind: &Mind, hazards: &DangerMap) -> Option<Point> {
    let notes = eyes.notes;
    let spot = if mind.order == Order::Hold {
        notes.errand(Errand::Hold);
        return None;
    } else if let Some(errand) =
        senses::behaviour(eyes.defs, eyes.me).and_then(|behaviour| errands::errand(eyes, behaviour))
    {
        notes.errand(Errand::Stance);
        errand?
    } else if let Some(patient) = patient_out_of_reach(eyes) {
        notes.errand(Errand::Patient);
        eyes.place(patient)
    } else if let Some(foe) = eyes.focus {
        against(eyes, mind, hazards, foe)?
    } else {
        notes.errand(Errand::Follow);
        march::onward(eyes, mind).unwrap_or_else(|| at_heel(eyes, mind))?
    };
    (!is_near_enough(eyes, spot)).then_some(spot)
}

/// Where to fight `foe` from, unless going there would start another fight.
fn against(eyes: &Eyes, mind: &Mind, hazards: &DangerMap, foe: &Unit) -> Option<Point> {
    let post = in_formation(eyes, foe).filter(|_| !matches!(mind.order, Order::Pull(_)));
    eyes.notes.errand(if post.is_some() { Errand::Formation } else { Errand::Approach });
    let spot = match post {
        Some(post) => take_post(eyes, hazards, foe, post)?,
        None => approach(eyes, foe)?,
    };
    if mind.order == Order::Follow && wakes_a_pack(eyes, spot) {
        eyes.notes.errand(Errand::Caution);
        return None;
    }
    Some(spot)
}

/// Whether a game has brought the unit as near to `spot` as its agents may ever come. Otherwise it
/// would be on its way for ever, and never stop to cast.
fn is_near_enough(eyes: &Eyes, spot: Point) -> bool {
    eyes.state.units.hosted
        && eyes.here.ground_distance(spot) <= STOPS_SHORT
        && (eyes.here.z - spot.z).abs() < HEEL.0
}

/// A place at some distance from a foe, in some direction.
struct Post<'a> {
    anchor: &'a Unit,
    heading: Heading,
    distance: f32,
    slack: f32,
}

/// The unit's place in its party's formation, if the fight has that shape.
fn in_formation<'a>(eyes: &Eyes<'a>, foe: &'a Unit) -> Option<Post<'a>> {
    let Eyes { state, me, kind, .. } = *eyes;
    if !me.companion || !kind.ai.formation || !foe.follows_threat || rise(eyes, foe) > 1.0 {
        return None;
    }
    let (team, victim) = (&state.teams[me.team], sides::victim(state, foe)?);
    let in_melee = |heading| Post {
        anchor: foe,
        heading,
        distance: eyes.defs.rules.melee_range * COMFORT,
        slack: SLACK.0,
    };
    let behind = || eyes.place(victim).heading_to(eyes.place(foe)).filter(|_| victim.id != me.id);
    match me.role {
        // The foe between the tank and the party, so that what it does in front misses them.
        Some(Role::Tank) if victim.id == me.id => {
            (team.alive > 1).then(|| in_melee(team.side.reversed()))
        }
        Some(Role::Tank) => behind()
            .filter(|_| victim.is_tank())
            .map(|way| in_melee(way.turned(Heading::COMPASS[3]))),
        Some(Role::Healer | Role::Ranged) => {
            // Only around a foe that a tank holds still. Backing away from another is a chase.
            let anchor =
                sides::victim(state, eyes.main_tank()?).filter(|anchor| anchor.follows_threat)?;
            let held = sides::victim(state, anchor)?.is_tank();
            let distance = kind.ai.distance.min(kind.reach * 0.9).max(kind.min_reach + 1.0);
            held.then(|| Post {
                anchor,
                heading: team.side.turned(me.bearing),
                distance,
                slack: SLACK.1,
            })
        }
        _ if kind.reach > 2.0 * eyes.defs.rules.melee_range => None,
        _ => behind()
            .filter(|_| eyes.place(victim).within(kind.reach * 2.0, eyes.place(foe)))
            .map(|way| in_melee(way.turned(me.bearing))),
    }
}

/// The post itself, or if that ground will not do, the nearest turn around its anchor that will.
fn take_post(eyes: &Eyes, hazards: &DangerMap, foe: &Unit, post: Post) -> Option<Point> {
    let ideal = eyes.place(post.anchor).ahead(post.heading, post.distance);
    let slack = if eyes.me.motion.is_some() { ARRIVED } else { post.slack };
    if eyes.here.within(slack, ideal) && reaches(eyes, eyes.here, foe) {
        return None;
    }
    let will_do = |point: Point| {
        eyes.ground().can_stand(eyes.here, point)
            && hazards.danger_on(eyes.ground(), point) == 0.0
            && reaches(eyes, point, foe)
    };
    if will_do(ideal) {
        return Some(ideal);
    } else if will_do(eyes.here) {
        return None;
    }
    let centre = eyes.place(post.anchor);
    let turns =
        (1..16usize).map(|turn| if turn % 2 == 0 { 16 - turn / 2 } else { turn.div_ceil(2) });
    let mut places =
        turns.map(|turn| centre.ahead(post.heading.turned(Heading::COMPASS[turn]), post.distance));
    places.find(|&point| will_do(point)).or_else(|| approach(eyes, foe))
}

/// Whether the unit could attack `foe` from `point`.
#[inline(always)]
fn reaches(eyes: &Eyes, point: Point, foe: &Unit) -> bool {
    let (kind, place) = (eyes.kind, eyes.place(foe));
    (kind.min_reach == 0.0 || !point.within(kind.min_reach, place))
        && point.within(kind.reach, place)
        && eyes.ground().sees(point, place)
}

/// Just inside reach and sight of a foe.
fn approach(eyes: &Eyes, foe: &Unit) -> Option<Point> {
    let (me, reach) = (eyes.me, eyes.kind.reach);
    if !eyes.ground().sees(eyes.here, eyes.place(foe)) {
        return Some(eyes.place(foe));
    }
    let enough = if me.motion.is_some() { reach * (COMFORT + 0.05) } else { reach };
    let heading = || eyes.place(foe).heading_to(eyes.here).unwrap_or_default();
    let least = eyes.kind.min_reach;
    if least > 0.0 && foe.target != Some(me.id) && eyes.here.within(least, eyes.place(foe)) {
        return Some(eyes.place(foe).ahead(heading(), (least + reach) / 2.0));
    }
    (!eyes.here.within(enough, eyes.place(foe))).then(|| {
        // Range counts height, and a game's ground need not rise to the foe's before it gets there.
        let (gap, rise) = (least + (reach - least) * COMFORT, rise(eyes, foe));
        let gap = if rise > 0.0 { (gap * gap - rise * rise).max(0.0).sqrt() } else { gap };
        eyes.place(foe).ahead(heading(), gap)
    })
}

/// The difference in height to a foe, on a game's own ground.
fn rise(eyes: &Eyes, foe: &Unit) -> f32 {
    if eyes.state.units.hosted { (eyes.here.z - eyes.place(foe).z).abs() } else { 0.0 }
}

/// A little behind whoever the unit follows: the giver of its order, its owner, a player or the
/// leader of a march.
#[inline(never)]
fn at_heel(eyes: &Eyes, mind: &Mind) -> Option<Point> {
    let Eyes { state, me, .. } = *eyes;
    let told = mind.leader.or(me.owner).and_then(|id| state.units.living(id));
    let leader = told.or_else(|| eyes.player()).or_else(|| march::leader(eyes))?;
    let enough = if me.motion.is_some() { HEEL.0 + ARRIVED } else { HEEL.1 };
    let heading = eyes.place(leader).heading_to(eyes.here).filter(|_| me.companion)?;
    (!eyes.here.within(enough, eyes.place(leader)))
        .then(|| eyes.place(leader).ahead(heading, HEEL.0))
}

fn patient_out_of_reach<'a>(eyes: &Eyes<'a>) -> Option<&'a Unit> {
    let Eyes { defs, me, kind, .. } = *eyes;
    if me.role != Some(Role::Healer) {
        return None;
    }
    let in_need =
        |ally: &&Unit| ally.is_alive() && (ally.health as f64) < ERRAND * ally.max_health as f64;
    let worst =
        eyes.team().filter(in_need).min_by(|a, b| a.health_share().total_cmp(&b.health_share()))?;
    let heals = kind
        .abilities
        .iter()
        .map(|&id| &defs.abilities[id].profile)
        .filter(|profile| profile.heal.is_some());
    let range = heals.map(|profile| profile.range).reduce(f32::max)?;
    (!eyes.here.within(range, eyes.place(worst))
        || !eyes.ground().sees(eyes.here, eyes.place(worst)))
    .then_some(worst)
}

/// Whether walking to `spot` would take a companion towards enemies that are not yet fighting.
fn wakes_a_pack(eyes: &Eyes, spot: Point) -> bool {
    let Eyes { defs, state, me, .. } = *eyes;
    let mut wakes = false;
    if me.loyal && eyes.kind.ai.pulls && defs.encounter.start == Start::Idle {
        state.units.near(spot, BERTH.max(state.widest_social), state.now, |other| {
            let berth = senses::behaviour(defs, other).map_or(BERTH, |behaviour| behaviour.social);
            wakes |= !other.in_combat
                && spot.within(berth, eyes.place(other))
                && sides::relation(state, me, other) == Relation::Enemy
                && spot.distance_squared(eyes.place(other))
                    < eyes.here.distance_squared(eyes.place(other))
                && eyes.ground().sees(spot, eyes.place(other));
        });
    }
    wakes
}
