//! Works out how heroes must be when a hit lands, wherever they stand: facing away from a gaze,
//! facing the safe way for a forced march, moving or still.

use super::board::{Board, Scene};
use super::hit::{GroundKind, Hit, Reach};
use super::waves::TOGETHER;
use crate::callout::Advice;
use crate::space::{Heading, Point};
use crate::state::{Goal, Task};

/// Adds the poses of one hero to `tasks`.
pub(super) fn add(scene: Scene, board: &Board, hero: usize, tasks: &mut Vec<Task>) {
    let id = board.heroes[hero].id;
    for (index, hit) in board.hits.iter().enumerate() {
        let exposure = board.exposure(index, hero);
        let spot = board.places_when(hit.lands)[hero].1;
        if hit.ground().is_some_and(|ground| {
            ground.footprint_at(board.places_when(hit.lands)).depth(spot) < -3.0
        }) {
            continue;
        }
        if let Some(moving) = exposure.moving {
            let (goal, advice) = if moving {
                (Goal::KeepMoving, Advice::KeepMoving)
            } else {
                (Goal::StandStill, Advice::StandStill)
            };
            tasks.push(hit.task(id, goal, advice));
        }
        match (exposure.facing, exposure.harm.march) {
            (Some(false), _) if hit.carrier() != Some(hero) => {
                tasks.push(hit.task(id, look_away(board, hero, hit, spot), Advice::LookAway))
            }
            (Some(true), _) => tasks.extend(
                spot.heading_to(hit.anchor).map(|way| hit.task(id, Goal::Face(way), Advice::Face)),
            ),
            (_, Some(march)) if !matches!(hit.reach, Reach::Area(_)) => tasks.push(hit.task(
                id,
                Goal::Face(safest_march(scene, board, hero, hit, spot, march)),
                Advice::Face,
            )),
            _ => {}
        }
    }
}

/// The way to face that avoids `hit` and every other gaze that lands with it.
fn look_away(board: &Board, hero: usize, hit: &Hit, spot: Point) -> Goal {
    let is_with_it = |&(index, other): &(usize, &Hit)| {
        board.exposure(index, hero).facing == Some(false)
            && other.carrier() != Some(hero)
            && other.lands <= hit.until + TOGETHER
            && hit.lands <= other.until + TOGETHER
    };
    let eye = |hit: &Hit| {
        hit.carrier().map_or(hit.anchor, |carrier| board.places_when(hit.lands)[carrier].1)
    };
    let eyes = board
        .hits
        .iter()
        .enumerate()
        .filter(is_with_it)
        .filter_map(|(_, gaze)| spot.heading_to(eye(gaze)));
    if eyes.clone().count() <= 1 {
        return Goal::LookAway(eye(hit));
    }
    let exposure = |way: &Heading| eyes.clone().map(|eye| eye.dot(*way)).fold(-1.0, f32::max);
    Goal::Face(
        Heading::COMPASS
            .into_iter()
            .min_by(|a, b| exposure(a).total_cmp(&exposure(b)))
            .unwrap_or_default(),
    )
}

/// The way to face so that a forced march from `spot` crosses no pool and ends on safe ground.
fn safest_march(
    scene: Scene,
    board: &Board,
    hero: usize,
    hit: &Hit,
    spot: Point,
    (turn, metres): (Heading, f32),
) -> Heading {
    let (ctx, speed) = (scene.ctx, board.heroes[hero].speed);
    let cost = |way: &Heading| {
        let goal = spot.ahead(way.turned(turn), metres + 1.0);
        let end = ctx.terrain.slide(spot, goal);
        let dangers = board.hits.iter().filter_map(|other| {
            Some((
                other,
                other
                    .ground()
                    .filter(|it| it.kind == GroundKind::Danger && it.carrier.is_none())?,
            ))
        });
        let depths =
            dangers.filter(|(other, _)| other.until >= hit.lands).map(|(other, ground)| {
                let walked = speed * (other.lands - hit.lands) as f32 / 1000.0;
                // After the march, the hero has what time is left to walk out of an area.
                let depth_at = |metres_on: f32| {
                    (ground.footprint.depth(spot.stepped(end, metres_on)) + 1.0
                        - (walked - metres).max(0.0))
                    .max(0.0)
                };
                if other.until > other.lands {
                    depth_at(metres / 2.0) + depth_at(metres)
                } else {
                    depth_at(walked.max(0.0))
                }
            });
        let from_work = board.heroes[hero].work.map_or(0.0, |work| end.distance(work.0));
        let falls = ctx.arena.falls && ctx.terrain.drops(spot, goal);
        depths.fold(0.01 * from_work + 1000.0 * f32::from(falls), |sum, depth| sum + depth)
    };
    Heading::COMPASS
        .into_iter()
        .map(|way| (cost(&way), way))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Heading::EAST, |best| best.1)
}
