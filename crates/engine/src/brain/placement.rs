//! Positions that content or the team's plan dictates: a script's `move_to`, `move` gambits, and
//! the place to which a tank takes its boss.

use super::reach;
use super::think_context::ThinkContext;
use crate::defs::{Controls, Destination, Quarter};
use crate::space::{Heading, Point};
use crate::state::Unit;

/// How far a boss may be from its spot before its tank moves it, in metres: (at rest, once moving).
const BOSS_SLACK: (f32, f32) = (2.5, 1.0);
/// The distance from a place at which a unit counts as being there, in metres.
const THERE: f32 = 0.7;

/// The point that a `move` gambit sends the unit to, with `other` as its candidate. That is the
/// unit's own position if it is already where the gambit wants it.
pub(super) fn gambit_spot(ctx: &ThinkContext, destination: Destination, other: &Unit) -> Point {
    let (here, there) = (ctx.here, ctx.position_of(other));
    let radii = ctx.radii(other);
    let away =
        there.heading_to(here).unwrap_or(Heading::COMPASS[ctx.me.rng.tie_break() as usize % 16]);
    match destination {
        Destination::Place(place) if !here.within(THERE, place) => place,
        Destination::Near(metres) if !here.within(metres + radii, there) => {
            there.ahead(away, metres * 0.7 + radii)
        }
        Destination::Away(metres)
            if other.id != ctx.me.id && here.within(metres + radii, there) =>
        {
            // A wall may be in the way, so the nearest point of the whole circle is taken.
            let ring = Heading::COMPASS
                .into_iter()
                .map(|turn| there.ahead(away.turned(turn), metres + radii + THERE));
            let open = ring.filter(|&point| ctx.terrain().can_stand(here, point));
            open.min_by_key(|point| point.distance_squared(here).to_bits()).unwrap_or(here)
        }
        Destination::Side(quarter) => {
            let (facing, range) = (other.heading(ctx.state.now), ctx.defs.rules.melee_range);
            let left = facing.turned(Heading::NORTH);
            let way = match quarter {
                _ if Quarter::of(facing, away) == quarter && here.within(range + radii, there) => {
                    return here;
                }
                Quarter::Front => facing,
                Quarter::Behind => facing.reversed(),
                Quarter::Flank if left.dot(away) >= 0.0 => left,
                Quarter::Flank => left.reversed(),
            };
            there.ahead(way, range * 0.75 + radii)
        }
        Destination::Place(_) | Destination::Near(_) | Destination::Away(_) => here,
    }
}

/// Where a tank walks to bring `foe` to the spot that the plan has for it. `None` if the foe is
/// there, or is not this unit's to move.
#[cold]
pub(super) fn lead_boss(ctx: &ThinkContext, foe: &Unit) -> Option<Point> {
    let spot = ctx.plan?.boss_spot(foe.id)?;
    let (boss, reach) = (ctx.position_of(foe), foe.loadout(ctx.defs).reach);
    let slack = if foe.motion.is_some() { BOSS_SLACK.1 } else { BOSS_SLACK.0 };
    let can_be_led = foe.target == Some(ctx.me.id)
        && ctx.me.is_tank()
        && reach <= 3.0 * ctx.defs.rules.melee_range
        && foe.speed > 0.0
        && !foe.status.controls.any_of(Controls::RESTRAINS)
        && foe.combat().held_place(ctx.state.now).is_none();
    let way = boss.heading_to(spot).filter(|_| can_be_led && !boss.within(slack, spot))?;
    // A boss stops short of its tank, so the tank goes that far past the spot.
    let goal = ctx.terrain().nearest_walkable(spot.ahead(way, reach * 0.8 + ctx.radii(foe)));
    // A tank that left the boss's territory would make it give up.
    Some(goal).filter(|&goal| reach::is_in_territory_of(ctx, foe, goal.ahead(way, BOSS_SLACK.0)))
}
