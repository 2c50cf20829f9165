//! Writes the board into a plan: each hero's spots with the reason for them, and the damage to expect.

use super::board::{Board, Scene};
use super::hit::{GroundKind, Hit, Reach};
use super::{poses, rating};
use crate::callout::Advice;
use crate::defs::{StatId, Traits};
use crate::event::Origin;
use crate::id::UnitId;
use crate::query::formula::Scope;
use crate::query::{harm, tasks};
use crate::space::{Point, Shape};
use crate::state::{Goal, Plan, Task, Unit};

/// Damage below this fraction of a hero's health is not worth preparing for.
const NOTABLE: f32 = 0.1;

/// Fills `plan` with every hero's tasks.
pub(super) fn write(scene: Scene, board: &Board, plan: &mut Plan) {
    for (index, hero) in board.heroes.iter().enumerate() {
        if !hero.is_fixed || hero.is_player {
            plan.tasks
                .extend((0..board.waves.len()).filter_map(|wave| stand(scene, board, wave, index)));
        }
        poses::add(scene, board, index, &mut plan.tasks);
        plan.tasks.extend((0..board.hits.len()).filter_map(|hit| blow(scene, board, hit, index)));
        if has_big_blow(scene, &scene.state.units[hero.id], board.heroes.len()) {
            plan.saving_defences.push(hero.id);
        }
    }
    let is_timed = |task: &Task| !matches!(task.goal, Goal::Stand { is_ongoing: true, .. });
    plan.tasks.sort_unstable_by_key(|task| {
        (
            task.unit,
            is_timed(task),
            task.lands,
            task.advice as u8,
            task.until,
            task.source,
            task.since,
        )
    });
    for wave in board.waves.iter().filter(|wave| !wave.is_ongoing) {
        plan.review_by(wave.until);
    }
}

/// The task of standing at a hero's spot for a wave.
fn stand(scene: Scene, board: &Board, wave: usize, index: usize) -> Option<Task> {
    let (hero, spot, is_ongoing) =
        (&board.heroes[index], board.places[wave][index].1, board.waves[wave].is_ongoing);
    let is_reason = |&hit: &usize| !is_ongoing || board.hits[hit].is_ongoing(scene.state.now);
    let reasons = board
        .hits_in(wave)
        .filter(is_reason)
        .filter_map(|hit| Some((hit, advise(scene, board, wave, hit, index)?)));
    let (hit, (_, advice, with)) = reasons.min_by_key(|(_, reason)| reason.0)?;
    let hit = &board.hits[hit];
    if advice == Advice::StayClear && can_steer_clear(scene, board, wave, index) {
        return None;
    }
    let other_towers = board
        .hits_in(wave)
        .filter(|&other| advice == Advice::Soak && Some(other) != hero.towers[wave]);
    let wrong_spot = other_towers
        .filter_map(|other| board.hits[other].ground())
        .find(|it| matches!(it.kind, GroundKind::Tower { .. }));
    let goal = Goal::Stand {
        spot,
        is_ongoing,
        cost: hero.costs[wave].max(0.0),
        wrong_spot: wrong_spot.map(|it| it.footprint.middle()),
    };
    let (lands, until) = if is_ongoing {
        (hit.lands, hit.until)
    } else {
        (board.waves[wave].lands, board.waves[wave].until)
    };
    Some(Task { with, lands, until, ..hit.task(hero.id, goal, advice) })
}

/// Whether a hero that is safe from a wave can be left to move as it likes, because its own steering
/// will keep it out of all the wave's areas.
fn can_steer_clear(scene: Scene, board: &Board, wave: usize, hero: usize) -> bool {
    let (Scene { ctx, state, .. }, lands) = (scene, board.waves[wave].lands);
    let is_fixed_zone = |hit: &Hit| match hit.ground() {
        Some(it) => {
            it.is_zone
                && it.kind == GroundKind::Danger
                && it.carrier.is_none()
                && it.chased.is_none()
        }
        None => !hit.varies() && !hit.traits.throws,
    };
    let is_seen =
        lands - state.now <= ctx.kinds[state.units[board.heroes[hero].id].kind].ai.dodge_within;
    let has_only_zones = |wave| board.hits_in(wave).all(|hit| is_fixed_zone(&board.hits[hit]));
    let is_only_one =
        || board.waves.iter().filter(|it| !it.is_ongoing).count() == 1 && has_only_zones(0);
    is_seen && has_only_zones(wave) && (board.waves[wave].is_ongoing || is_only_one())
}

/// What a hit asks of a hero, with a rank that is lowest for what it is most useful to be told.
fn advise(
    scene: Scene,
    board: &Board,
    wave: usize,
    index: usize,
    hero: usize,
) -> Option<(u8, Advice, Option<UnitId>)> {
    let (hit, places, here) = (&board.hits[index], &board.places[wave], board.heroes[hero].here);
    let (harm, spot) = (board.exposure(index, hero).harm, places[hero].1);
    let nearest = || {
        let others = places.iter().enumerate().filter(|it| it.0 != hero).map(|it| it.1);
        others.min_by_key(|place| place.1.distance_squared(spot).to_bits()).map(|place| place.0)
    };
    let has_to_move = !here.within(0.5, spot);
    let ground = match &hit.reach {
        &Reach::Hero(victim) if victim != hero => {
            let is_tied = hit.traits.tether && hit.partner == Some(places[hero].0);
            let advice = (8, Advice::StayClear, Some(places[victim].0));
            return (hit.traits.crowd || is_tied).then_some(advice);
        }
        Reach::Hero(_) | Reach::Everyone if harm.pull != 0.0 => {
            return Some((4, Advice::Knockback, None));
        }
        Reach::Hero(_) | Reach::Everyone => {
            return (hit.varies() || hit.traits.throws).then_some((
                5,
                Advice::Reposition,
                hit.partner,
            ));
        }
        Reach::Area(ground) => ground,
    };
    let footprint = ground.footprint_at(places);
    let carrier = hit.carrier().map(|carrier| places[carrier].0);
    let margin = rating::margin(scene, &board.heroes[hero]);
    let is_in = |point: Point| footprint.depth(point) > 0.05 - margin;
    let is_in_the_hole = matches!(footprint.shape, Shape::Ring { inner, .. } if footprint.origin.within(inner, spot));
    Some(match ground.kind {
        GroundKind::Gaze => return None,
        GroundKind::Tower { .. } if board.heroes[hero].towers[wave] == Some(index) => {
            (0, Advice::Soak, None)
        }
        GroundKind::Stack { .. } if footprint.covers(spot) => (1, Advice::Stack, carrier),
        _ if hit.carrier() == Some(hero) => {
            let marked = board
                .hits_in(wave)
                .filter_map(|other| board.hits[other].carrier())
                .filter(|&other| other != hero)
                .count();
            let advice = match () {
                () if ground.lingers => Advice::Drop,
                () if footprint.shape.is_frontal() => Advice::Bait,
                () if marked >= 2 => Advice::Spread,
                () => Advice::TakeAway,
            };
            (2, advice, nearest())
        }
        _ if footprint.covers(spot)
            && ground.needs_sight
            && !scene.ctx.terrain.sees(footprint.origin, spot) =>
        {
            (3, Advice::Hide, None)
        }
        _ if footprint.covers(spot) && harm.pull != 0.0 => (4, Advice::Knockback, None),
        _ if footprint.covers(spot) && hit.varies() => (5, Advice::Reposition, None),
        _ if is_in(here) && has_to_move && is_in_the_hole => (6, Advice::MoveIn, carrier),
        _ if is_in(here) && has_to_move => {
            (if hit.is_pool() { 7 } else { 6 }, Advice::Dodge, carrier)
        }
        _ => (if hit.is_pool() { 9 } else { 8 }, Advice::StayClear, carrier),
    })
}

/// The task of being ready for a hit, if the hero will take notable damage from it even so.
fn blow(scene: Scene, board: &Board, index: usize, hero: usize) -> Option<Task> {
    let hit = &board.hits[index];
    let places = board.places_when(hit.lands);
    let (count, is_split) = match &hit.reach {
        _ if hit.lands <= scene.state.now => return None,
        &Reach::Hero(victim) => ((victim == hero).then_some(1)?, false),
        Reach::Everyone => (places.len(), false),
        Reach::Area(ground) => {
            let footprint = ground.footprint_at(places);
            let is_hit = |point| {
                footprint.covers(point)
                    && (!ground.needs_sight || scene.ctx.terrain.sees(footprint.origin, point))
            };
            is_hit(places[hero].1).then_some(())?;
            let is_split = matches!(
                ground.kind,
                GroundKind::Stack { split: true } | GroundKind::Tower { split: true, .. }
            );
            (places.iter().filter(|place| is_hit(place.1)).count(), is_split)
        }
    };
    let damage = board.harm_at(scene, index, hero, places, count).blow() * hit.landings
        / if is_split { count as f32 } else { 1.0 };
    let unit = &scene.state.units[board.heroes[hero].id];
    let undefended = damage / defence(scene, unit);
    // The plan gives no spot for a small telegraph, which the AI steps out of by itself. A player needs telling.
    let is_to_be_left = unit.played && hit.ground().is_some_and(|ground| ground.is_sidestepped);
    let advice = if is_to_be_left { Advice::Dodge } else { Advice::Defend };
    (undefended >= NOTABLE * board.heroes[hero].max_health)
        .then(|| Task { until: hit.lands, ..hit.task(unit.id, Goal::Take(undefended), advice) })
}

/// The multiplier that a unit's auras now put on the damage that it takes.
fn defence(scene: Scene, unit: &Unit) -> f32 {
    (unit.stat(scene.ctx, StatId::DAMAGE_TAKEN) as f32).max(0.01)
}

/// Whether some foe has an attack for which `unit` should keep its defensive cooldowns.
fn has_big_blow(scene: Scene, unit: &Unit, heroes: usize) -> bool {
    let Scene { ctx, state, .. } = scene;
    scene.foes().any(|foe| {
        ctx.kinds[foe.kind].profile.blows.iter().any(|&id| {
            let ability = foe.ability(ctx, id);
            let shared_by = match &ability.area {
                Some(area) if area.split || Traits::of(ctx, ability.effects).depend_on_others() => {
                    heroes
                }
                Some(area) if area.follows || area.needs > 0 || area.is_room_wide() => 1,
                // A blow on one hero, or a cleave, is for the tank.
                _ if unit.is_tank() => 1,
                _ => return false,
            };
            let damage = harm::estimate(
                Scope::of(ctx, state, foe, Some(unit)),
                Origin::Ability(id),
                ability.effects,
                true,
            )
            .blow();
            f64::from(damage / defence(scene, unit)) / shared_by as f64
                >= tasks::BIG_BLOW * unit.max_health as f64
        })
    })
}
