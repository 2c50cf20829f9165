//! Decides where tanks hold their bosses: where the raid plan says, at the right distance from a
//! twin, and out of pools.

use super::board::{Board, Scene};
use crate::defs::{Effect, EffectKind, Rank};
use crate::id::Millis;
use crate::query::formula::{Scope, WhatIf};
use crate::query::{bodies, relations, tanking};
use crate::space::{Heading, Point};
use crate::state::{Plan, Unit};

/// The room that melee needs between a boss and a pool, beyond melee range: (at least, when moving it).
const ROOM: (f32, f32) = (0.5, 3.0);
/// The furthest that twins are ever kept apart, in metres.
const FURTHEST: f32 = 60.0;
/// The distance that is added to what twins need, as a boss never stands exactly on its spot.
const SLACK: f32 = 6.0;
/// The time between looks at twins, which change tanks and drift together.
const TWIN_REVIEW: Millis = 2000;

/// Chooses a spot for each boss that needs one, and has its tank work from there.
pub(super) fn place_bosses(scene: Scene, board: &mut Board, old: &Plan, plan: &mut Plan) {
    let Scene { ctx, state, .. } = scene;
    for boss in scene.foes().filter(|foe| foe.rank == Rank::Boss && foe.speed > 0.0) {
        let Some(tank) =
            relations::living_target(state, boss).and_then(|tank| board.index_of(tank.id))
        else {
            continue;
        };
        let (holder, kept) = (&state.units[board.heroes[tank].id], old.boss_spot(boss.id));
        let spot = planned_spot(scene, holder, boss, plan).or_else(|| {
            let by_twin = beside_twin(scene, board, boss, kept, plan);
            let spot = by_twin.or(kept).unwrap_or(boss.at(state.now));
            out_of_pools(scene, board, spot)
                .or(by_twin)
                .or(kept.filter(|kept| !kept.within(2.0, boss.at(state.now))))
        });
        if let Some(spot) = spot {
            plan.boss_spots.push((boss.id, spot));
            if board.heroes[tank].is_tanking && !spot.within(2.0, boss.at(state.now)) {
                board.heroes[tank].work =
                    Some((spot, ctx.rules.melee_range + bodies::radius(ctx, boss)));
            }
        }
    }
}

/// Where the raid plan wants `boss` now.
fn planned_spot(scene: Scene, hero: &Unit, boss: &Unit, plan: &mut Plan) -> Option<Point> {
    let route = tanking::plan(scene.ctx, hero, boss)?;
    let time = scene.state.now - boss.combat().engaged_since?;
    if route.at.len() > 1 {
        plan.review_by(scene.state.now + route.every - time % route.every);
    }
    route.place_at(time)
}

/// How far `point` is from the nearest pool that has landed or soon will.
fn room_at(board: &Board, point: Point) -> f32 {
    let pools = board.hits.iter().filter(|hit| hit.is_pool()).filter_map(|hit| hit.ground());
    pools.map(|pool| -pool.footprint.depth(point)).fold(f32::MAX, f32::min)
}

/// The nearest place with room for melee, if pools leave none at `spot`.
fn out_of_pools(scene: Scene, board: &Board, spot: Point) -> Option<Point> {
    let (terrain, melee) = (&scene.ctx.terrain, scene.ctx.rules.melee_range);
    if room_at(board, spot) >= melee + ROOM.0 {
        return None;
    }
    let ring = |radius: f32| Heading::COMPASS.into_iter().map(move |way| spot.ahead(way, radius));
    let room =
        |point: &Point| room_at(board, *point).min(terrain.clearance_at(*point, 60.0) + ROOM.1);
    [3.0, 6.0, 9.0, 12.0, 16.0, 20.0, 26.0].into_iter().find_map(|radius| {
        let roomy = ring(radius)
            .filter(|point| room(point) >= melee + ROOM.1 && terrain.can_stand(spot, *point));
        roomy.max_by(|a, b| room(a).total_cmp(&room(b)))
    })
}

/// A spot at the right distance from another boss, if being near to it or far from it helps `boss`.
fn beside_twin(
    scene: Scene,
    board: &Board,
    boss: &Unit,
    kept: Option<Point>,
    plan: &mut Plan,
) -> Option<Point> {
    let (state, terrain) = (scene.state, &scene.ctx.terrain);
    let is_linked = |unit: &Unit| !scene.ctx.kinds[unit.kind].profile.near_allies.is_empty();
    let twin = scene.foes().find(|it| {
        it.rank == Rank::Boss && it.id != boss.id && (is_linked(it) || is_linked(boss))
    })?;
    let gains = |gap: f32| gain_at(scene, boss, twin, gap) + gain_at(scene, twin, boss, gap);
    let (near, far) = (gains(1.0), gains(FURTHEST));
    if near == far {
        return None;
    }
    plan.review_by(state.now + TWIN_REVIEW);
    let (here, placed) = (boss.at(state.now), plan.boss_spot(twin.id));
    let other = placed.unwrap_or(twin.at(state.now));
    if near < far {
        return placed
            .or((twin.speed == 0.0).then_some(other))
            .or(kept)
            .or(Some(here.towards(other, 0.5)));
    }
    let gap = (1..FURTHEST as u8 / 2)
        .map(|step| 2.0 * f32::from(step))
        .find(|&gap| gains(gap) == far)
        .unwrap_or(FURTHEST)
        + SLACK;
    // The first of two bosses that can both be moved goes half of the way.
    let (centre, radius) = if placed.is_some() || twin.speed == 0.0 {
        (other, gap)
    } else {
        (here.towards(other, 0.5), gap / 2.0)
    };
    if let Some(kept) = kept.filter(|kept| placed.is_none() || !kept.within(gap - 1.0, other)) {
        return Some(kept);
    }
    let spots =
        Heading::COMPASS.into_iter().map(|way| terrain.nearest_walkable(centre.ahead(way, radius)));
    let cost = |spot: &Point| {
        let lacks = |room: f32| (scene.ctx.rules.melee_range + ROOM.0 - room).max(0.0);
        here.distance(*spot)
            + 20.0 * (radius - centre.distance(*spot))
            + 10.0
                * (lacks(room_at(board, *spot))
                    + lacks(terrain.clearance_at(*spot, scene.ctx.rules.melee_range + ROOM.0)))
    };
    spots.filter(|&spot| terrain.can_stand(here, spot)).min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// The number of recurring effects that help `boss` or its twin when they are `gap` metres apart,
/// less the number that hurt them.
fn gain_at(scene: Scene, boss: &Unit, twin: &Unit, gap: f32) -> i32 {
    let Scene { ctx, state, .. } = scene;
    let places = [(boss.id, Point::default()), (twin.id, Point::new(gap, 0.0))];
    let what_if = WhatIf { places: &places, moving: false, facing: true };
    let scope = Scope { what_if: Some(&what_if), ..Scope::of(ctx, state, boss, Some(boss)) };
    let happens = |effect: &&Effect| {
        let selects = |clauses: &[crate::defs::Clause]| {
            clauses.iter().all(|it| Scope { it: Some(twin), ..scope }.holds(&it.expr))
        };
        let reaches = match effect.action {
            EffectKind::Cast(id) => ctx.abilities[id]
                .area
                .as_ref()
                .is_none_or(|area| ctx.abilities[id].profile.harmful || gap <= area.shape.reach()),
            _ => true,
        };
        reaches
            && effect.when.as_ref().is_none_or(|when| scope.holds(when))
            && effect.selector.as_ref().is_none_or(|it| selects(&it.condition))
    };
    let gain = |effect: &Effect| match effect.action {
        EffectKind::Damage(..) | EffectKind::Kill => -1,
        EffectKind::Aura(id, _) if ctx.auras[id].profile.harmful => -1,
        EffectKind::RemoveAura(id) if !ctx.auras[id].profile.harmful => -1,
        _ => 1,
    };
    let effects =
        ctx.kinds[boss.kind].profile.near_allies.iter().flat_map(|&list| &ctx.effects[list]);
    effects.filter(happens).map(gain).sum()
}
