//! Where a unit with a behaviour goes when it is not simply attacking.

use super::eyes::Eyes;
use crate::defs::{Behaviour, Defence, Stance};
use crate::query::{alliances, senses};
use crate::space::{Heading, Point};
use crate::state::Unit;

/// How far a unit runs at a time, when it runs away.
const DASH: f32 = 8.0;
/// How far behind its guide a follower walks.
const TRAIL: f32 = 3.0;
/// A follower that is this many social ranges behind is lost, until its guide comes by again.
const LOST: f32 = 2.0;

/// Where its stance takes it, or `None` if that is for the fight to say.
#[inline(never)]
pub(super) fn errand(eyes: &Eyes, behaviour: &Behaviour) -> Option<Option<Point>> {
    let (Eyes { state, me, .. }, here) = (*eyes, eyes.here);
    Some(match me.stance {
        Stance::Engaged => return keep_distance(eyes, behaviour).map(Some),
        Stance::Searching => eyes
            .combat
            .search
            .map(|search| search.towards)
            .filter(|&place| !here.within(1.0, place)),
        Stance::Fleeing => {
            let threats = eyes.combat.haters.iter().map(|&id| &state.units[id]).chain(eyes.foes());
            nearest(eyes, threats).map(|threat| away_from(eyes, threat))
        }
        Stance::MovingUp => {
            let front = nearest(eyes, eyes.team().filter(|mate| mate.has_found_anyone()));
            front
                .map(|mate| eyes.place(mate))
                .filter(|&place| !here.within(behaviour.assist / 2.0, place))
        }
        Stance::Following => alliances::guide(state, me).and_then(|guide| {
            // Each trails at an angle of its own, so that a flock is not a queue.
            let aside = Heading::COMPASS[(14 + me.dice.lot() as usize % 5) % 16];
            let place =
                eyes.place(guide).ahead(guide.heading(state.now).reversed().turned(aside), TRAIL);
            (here.within(LOST * behaviour.social, place) && !here.within(1.0, place))
                .then_some(place)
        }),
        Stance::Returning => Some(me.routine.at(state.now + state.thought).0),
        _ => None,
    })
}

/// A step back, for one that kites or keeps to the back line.
fn keep_distance(eyes: &Eyes, behaviour: &Behaviour) -> Option<Point> {
    let Eyes { defs, me, kind, here, .. } = *eyes;
    let comes_for_me = |foe: &&Unit| {
        foe.target == Some(me.id) && here.within(2.0 * defs.rules.melee_range, eyes.place(foe))
    };
    // It turns to fight before its own steps would make it give up.
    let may_kite =
        behaviour.defends_by(Defence::Kite) && me.routine.strayed(here) < behaviour.leash / 2.0;
    let chaser = if may_kite { nearest(eyes, eyes.foes().filter(comes_for_me)) } else { None };
    let room = kind.ai.distance.min(kind.reach * 0.7);
    let crowding = eyes.focus.filter(|foe| {
        behaviour.back_line && foe.target != Some(me.id) && here.within(room, eyes.place(foe))
    });
    let back_off = |foe: &Unit| {
        eyes.place(foe).ahead(eyes.place(foe).heading_to(here).unwrap_or_default(), room + 1.0)
    };
    chaser
        .map(|foe| away_from(eyes, foe))
        .or(crowding.filter(|_| room > defs.rules.melee_range).map(back_off))
}

fn away_from(eyes: &Eyes, threat: &Unit) -> Point {
    let away = eyes.place(threat).heading_to(eyes.here).unwrap_or(eyes.me.facing);
    eyes.ground().slide(eyes.here, eyes.here.ahead(away, DASH))
}

fn nearest<'a>(eyes: &Eyes, units: impl Iterator<Item = &'a Unit>) -> Option<&'a Unit> {
    units.min_by_key(|unit| (eyes.here.distance_squared(eyes.place(unit)).to_bits(), unit.lot()))
}

/// The nearest place to `point` that a unit may go to.
pub(super) fn confined(eyes: &Eyes, point: Point) -> Point {
    let radius = senses::behaviour(eyes.defs, eyes.me).and_then(|behaviour| behaviour.territory);
    let Some(radius) = radius.filter(|_| eyes.me.stance != Stance::Returning) else { return point };
    let centre = senses::home(eyes.state, eyes.me);
    let outside = centre.heading_to(point).filter(|_| centre.ground_distance(point) > radius - 0.1);
    outside.map_or(point, |way| Point { z: point.z, ..centre.ahead(way, radius - 0.1) })
}
