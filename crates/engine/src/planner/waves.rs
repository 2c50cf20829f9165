//! Groups the coming hits into waves, and starts each hero from the spots that it had in the old plan.

use super::board::{Board, Scene, WAVES, Wave};
use super::hit::{GroundKind, Hit};
use crate::callout::Advice;
use crate::id::Millis;
use crate::state::{Goal, Plan, Task};

/// Hits that land within this time of each other are one wave, as nobody can move between them.
pub(super) const TOGETHER: Millis = 400;
/// The longest that heroes usually wait at their spots for a wave.
const WAITING: Millis = 3000;
/// This close to a wave, a player who is not at their spot is no longer expected to get there.
const PLAYER_DEADLINE: Millis = 2500;

/// Fills the board's waves and places. The ongoing wave, if there is one, comes first.
pub(super) fn group(scene: Scene, board: &mut Board, old: &Plan) {
    let now = scene.state.now;
    board.waves.clear();
    board.wave_hits.clear();

    let ongoing = board.hits.iter().filter(|hit| hit.is_ongoing(now) && depends_on_place(hit));
    if let Some(until) = ongoing.map(|hit| hit.until).max() {
        // Nobody waits out one hit where another is about to land.
        let is_fixed = |hit: &Hit| {
            hit.ground().is_some_and(|it| {
                it.kind == GroundKind::Danger && it.is_zone && it.carrier.is_none()
            })
        };
        add_wave(board, now, until, true, |hit| {
            hit.is_ongoing(now) || (hit.lands <= now + WAITING && is_fixed(hit))
        });
    }
    // Small telegraphs get a wave only if they could spoil a spot that is wanted for something else.
    let needs_plan = |hit: &Hit| {
        depends_on_place(hit)
            && !hit.ground().is_some_and(|it| it.is_sidestepped)
            && (hit.lands > now || !hit.is_pool())
    };
    let waves = if board.hits.iter().any(needs_plan) { WAVES } else { 0 };
    let mut after = now;
    for _ in 1..waves {
        let coming = || {
            board
                .hits
                .iter()
                .filter(|hit| depends_on_place(hit))
                .map(|hit| hit.lands)
                .filter(|&lands| lands > after)
        };
        let Some(lands) = coming().min() else { break };
        let until = coming().filter(|&time| time <= lands + TOGETHER).fold(lands, Millis::max);
        // Heroes take their spots early, so what lingers until shortly before the wave counts too.
        let arrives = (lands - WAITING).max(after + 1);
        // Where a hero will have dropped a pool is not known until it has.
        let is_gone = |hit: &Hit| {
            hit.lands < lands
                && hit.carrier().is_some()
                && hit.ground().is_some_and(|it| it.lingers)
        };
        add_wave(board, lands, until, false, |hit| {
            hit.lands <= until
                && hit.until >= if hit.until > hit.lands { arrives } else { lands }
                && !is_gone(hit)
        });
        after = until;
    }
    (0..board.waves.len()).for_each(|wave| resume(scene, board, wave, old));
}

/// Whether it matters where heroes stand when `hit` lands.
fn depends_on_place(hit: &Hit) -> bool {
    match hit.ground() {
        Some(ground) => ground.kind != GroundKind::Gaze,
        None => hit.varies() || hit.traits.throws,
    }
}

fn add_wave(
    board: &mut Board,
    lands: Millis,
    until: Millis,
    is_ongoing: bool,
    has: impl Fn(&Hit) -> bool,
) {
    let first = board.wave_hits.len();
    // Pools come last, so that what a knockback does is known when they are rated.
    for pools in [false, true] {
        let hits =
            board.hits.iter().enumerate().filter(|(_, hit)| has(hit) && hit.is_pool() == pools);
        board.wave_hits.extend(hits.map(|(index, _)| index));
    }
    board.waves.push(Wave { lands, until, is_ongoing, hits: first..board.wave_hits.len() });
}

/// Puts each hero at its old spot for a wave, or else where the wave before leaves it.
fn resume(scene: Scene, board: &mut Board, wave: usize, old: &Plan) {
    let Wave { lands, is_ongoing: is_now, .. } = board.waves[wave];
    let only_pools = is_now
        && board.hits_in(wave).all(|hit| {
            board.hits[hit].is_pool()
                || board.hits[hit].lands > lands
                || !depends_on_place(&board.hits[hit])
        });
    let old_spot = |task: &Task| match task.goal {
        Goal::Stand { spot, cost, is_ongoing, .. }
            if is_ongoing == is_now && (is_now || (task.lands - lands).abs() <= TOGETHER) =>
        {
            Some((spot, cost))
        }
        _ => None,
    };
    board.places[wave].clear();
    for (index, hero) in board.heroes.iter_mut().enumerate() {
        let kept = old.tasks_of(hero.id).iter().find_map(old_spot);
        let was_soaking = |task: &Task| task.advice == Advice::Soak && old_spot(task).is_some();
        if hero.is_player && old.tasks_of(hero.id).iter().any(was_soaking) {
            hero.called_to[wave] = kept.map(|kept| kept.0);
        }
        let is_late = |spot| {
            !hero.here.within(2.0 + hero.speed * (lands - scene.state.now) as f32 / 2000.0, spot)
        };
        if hero.is_player
            && lands - scene.state.now < PLAYER_DEADLINE
            && kept.is_some_and(|kept| is_late(kept.0))
        {
            hero.is_fixed = true;
        }
        let spot = match kept {
            _ if hero.is_fixed => hero.here,
            Some((spot, cost)) => {
                hero.costs[wave] = cost;
                spot
            }
            None => {
                hero.is_pending |= !only_pools;
                if wave > 0 { board.places[wave - 1][index].1 } else { hero.here }
            }
        };
        board.places[wave].push((hero.id, spot));
    }
}
