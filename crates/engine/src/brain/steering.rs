//! Steering: sixteen directions, each rated for danger and for interest.

use super::eyes::Eyes;
use crate::defs::{Controls, Side};
use crate::explanation::Steering;
use crate::query::formula::seconds;
use crate::query::sides;
use crate::space::{Arena, Footprint, Heading, Point};

/// How far outside a hazard is safe. Without it a unit would stand on the very rim.
const MARGIN: f32 = 0.5;
/// How far around itself a unit looks for hazards: to its spot, as a rule.
const LOOKOUT: f32 = 12.0;
/// Dangers closer together than this are equal, and interest decides.
const GRAIN: f32 = 0.04;
/// A second probe this many strides out, at this weight, sees past a dip between two hazards.
const FAR_PROBE: (f32, f32) = (3.0, 0.25);

/// The ground that a unit knows to be dangerous.
#[derive(Clone, Debug, Default)]
pub(super) struct Hazards(Vec<Hazard>);

#[derive(Clone, Copy, Debug)]
struct Hazard {
    ground: Footprint,
    /// Whether walls give shelter from it.
    blockable: bool,
}

impl Hazards {
    /// Takes in every hostile zone nearby that lands soon or lingers, and that it has noticed.
    pub(super) fn look(&mut self, eyes: &Eyes) {
        let Eyes { defs, state, me, kind, .. } = *eyes;
        self.0.clear();
        if !kind.ai.dodge.unwrap_or(me.companion) {
            return;
        }
        state.zones.near(eyes.here, LOOKOUT, |zone| {
            let source = &state.units[zone.source];
            let ability = &defs.abilities[zone.ability];
            if ability.area_side() == Side::Foes
                && !ability.area.as_ref().is_some_and(|area| area.trap)
                && zone.lands - state.now <= kind.ai.dodge_within
                && !sides::are_friends(state, me, source)
                && !zone.is_soaked_by(me)
                && eyes.has_noticed(source, zone.since)
            {
                self.0.push(Hazard { ground: zone.footprint, blockable: ability.needs_sight });
            }
        });
    }

    /// The sum of how deep `point` is in each hazard. In whole millimetres, so that the order of
    /// the hazards cannot change it.
    pub(super) fn danger(&self, arena: &Arena, point: Point) -> f32 {
        let depth = |hazard: &Hazard| {
            let depth = ((hazard.ground.depth(point) + MARGIN).max(0.0) * 1000.0) as i64;
            if depth > 0 && hazard.blockable && !arena.sees(hazard.ground.origin, point) {
                0
            } else {
                depth
            }
        };
        self.0.iter().map(depth).sum::<i64>() as f32 * 0.001
    }

    /// The nearest safe place behind a pillar or a wall, if that is nearer than the way out.
    fn cover(&self, arena: &Arena, here: Point, way_out: f32) -> Option<Point> {
        let shadows = self.0.iter().flat_map(|hazard| arena.shadows(hazard.ground.origin, here));
        let safe = shadows
            .filter(|&point| point.within(way_out, here) && self.danger(arena, point) == 0.0);
        let key =
            |point: &Point| [here.distance_squared(*point), point.x, point.y].map(f32::to_bits);
        safe.min_by_key(key)
    }

    /// Where to walk until the next thought, if anywhere, given where the unit would like to be.
    pub(super) fn steer(&self, eyes: &Eyes, spot: Option<Point>) -> Option<Point> {
        let (me, arena) = (eyes.me, &eyes.defs.arena);
        if me.speed == 0.0 || me.status.controls.any_of(Controls::PINNED) {
            return None;
        } else if self.0.is_empty() {
            return spot;
        }
        let (here, danger) = (eyes.here, |point| self.danger(arena, point));
        let inside = danger(here) > 0.0;
        if inside && let Some(cover) = self.cover(arena, here, danger(here)) {
            return Some(cover);
        }
        let (stride, next) = (stride(eyes), first_leg(eyes, spot));
        let wish = next.and_then(|next| here.heading_to(next));
        if !inside {
            let (spot, next, wish) = (spot?, next?, wish?);
            if danger(here.ahead(wish, stride.min(here.distance(next)))) == 0.0 {
                return Some(if here.within(stride, next) { next } else { spot });
            } else if danger(spot) > 0.0 {
                return None;
            }
        }
        let rate = |heading: Heading| {
            let cost = (self.danger_towards(eyes, heading, inside)? / GRAIN).ceil();
            Some((cost, heading.agreement(wish.unwrap_or(me.facing)), here.ahead(heading, stride)))
        };
        let options = Heading::COMPASS.into_iter().filter_map(rate);
        let (cost, interest, point) =
            options.min_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)))?;
        (inside || (cost == 0.0 && interest > -0.1)).then_some(point)
    }

    /// The danger of a stride in one direction, unless a wall is in the way. A unit that is
    /// `inside` a hazard also looks further.
    fn danger_towards(&self, eyes: &Eyes, heading: Heading, inside: bool) -> Option<f32> {
        let (arena, here, stride) = (&eyes.defs.arena, eyes.here, stride(eyes));
        let near = Some(here.ahead(heading, stride)).filter(|&near| arena.is_clear(here, near))?;
        let far =
            || self.danger(arena, arena.slide(near, here.ahead(heading, stride * FAR_PROBE.0)));
        Some(self.danger(arena, near) + if inside { far() * FAR_PROBE.1 } else { 0.0 })
    }

    /// All that steering goes by, for those who watch.
    pub(super) fn chart(&self, eyes: &Eyes, spot: Option<Point>, way: Option<Point>) -> Steering {
        let inside = self.danger(&eyes.defs.arena, eyes.here) > 0.0;
        Steering {
            hazards: self.0.iter().map(|hazard| hazard.ground).collect(),
            endangered: inside,
            errand: None,
            danger: Heading::COMPASS.map(|heading| self.danger_towards(eyes, heading, inside)),
            spot,
            wish: first_leg(eyes, spot).and_then(|next| eyes.here.heading_to(next)),
            way,
        }
    }
}

/// How far the unit gets before its next thought has taken effect.
fn stride(eyes: &Eyes) -> f32 {
    eyes.me.speed * seconds(eyes.state.thought + eyes.defs.rules.step) as f32
}

/// The end of the first straight stretch on the way to `spot`.
fn first_leg(eyes: &Eyes, spot: Option<Point>) -> Option<Point> {
    eyes.defs.arena.route(eyes.here, eyes.defs.arena.settle(spot?))
}
