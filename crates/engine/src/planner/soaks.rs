//! Decides who takes which tower, and gathers the team on its stack markers.

use super::board::{Board, Scene};
use super::hit::GroundKind;
use super::rating::{self, PER_METRE};

/// The cost that keeps a hero from being given a tower that it could not reach in time.
const TOO_FAR: f32 = 5000.0;

/// Gives the towers of a wave to the heroes for whom they cost least, and puts those heroes in them.
pub(super) fn assign_towers(scene: Scene, board: &mut Board, wave: usize) {
    for hero in 0..board.heroes.len() {
        board.heroes[hero].towers[wave] = tower_called_for(board, wave, hero);
    }
    loop {
        // The tower that is hardest to fill chooses first, so that it gets the few who can reach it.
        let open = board.hits_in(wave).filter(|&hit| is_open(board, wave, hit));
        let offers = open.filter_map(|hit| {
            let free =
                (0..board.heroes.len()).filter(|&hero| board.heroes[hero].towers[wave].is_none());
            let costs = free.map(|hero| (cost_of_taking(scene, board, wave, hit, hero), hit, hero));
            costs.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 < TOO_FAR)
        });
        let Some((_, hit, hero)) = offers.max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        board.heroes[hero].towers[wave] = Some(hit);
        let tower = board.hits[hit].ground().map(|ground| ground.footprint);
        if let Some(tower) = tower.filter(|tower| !tower.covers(board.places[wave][hero].1)) {
            board.places[wave][hero].1 = tower.middle();
            board.heroes[hero].is_pending = true;
        }
    }
}

/// The tower that a player has been told to soak. They keep it unless a marker falls on them, as a person cannot
/// follow a plan that changes at the last moment.
fn tower_called_for(board: &Board, wave: usize, hero: usize) -> Option<usize> {
    let spot = board.heroes[hero].called_to[wave]?;
    let is_marked = board.hits_in(wave).any(|hit| board.hits[hit].carrier() == Some(hero));
    board.hits_in(wave).filter(|_| !is_marked).find(|&hit| {
        board.hits[hit].ground().is_some_and(|ground| {
            matches!(ground.kind, GroundKind::Tower { .. }) && ground.footprint.covers(spot)
        })
    })
}

/// Whether `hit` is a tower that needs more heroes. A player who is late does not count, so another goes as well.
fn is_open(board: &Board, wave: usize, hit: usize) -> bool {
    let Some(ground) = board.hits[hit].ground() else { return false };
    let GroundKind::Tower { needs, .. } = ground.kind else { return false };
    let soakers = board.heroes.iter().filter(|hero| {
        hero.towers[wave] == Some(hit) && (!hero.is_fixed || ground.footprint.covers(hero.here))
    });
    soakers.count() < needs as usize
}

fn cost_of_taking(scene: Scene, board: &Board, wave: usize, hit: usize, index: usize) -> f32 {
    let (hero, Some(ground)) = (&board.heroes[index], board.hits[hit].ground()) else {
        return TOO_FAR;
    };
    let GroundKind::Tower { needs, split, .. } = ground.kind else { return TOO_FAR };
    let (tower, is_there) =
        (ground.footprint, ground.footprint.covers(board.places[wave][index].1));
    // A hero with a tower in an earlier wave comes from that one.
    let earlier =
        (0..wave).rev().find(|&it| hero.towers[it].is_some() && !board.waves[it].is_ongoing);
    let (from, since) = earlier.map_or((hero.here, scene.state.now), |it| {
        (board.places[it][index].1, board.waves[it].until)
    });
    let entry = if tower.covers(from) { from } else { tower.moved_to_depth(from, 0.1) };
    let way = scene.ctx.terrain.path_length(from, entry).unwrap_or(f32::MAX);
    let seconds = if board.waves[wave].is_ongoing {
        60.0
    } else {
        (board.waves[wave].lands - since) as f32 / 1000.0
    };
    if !is_there && (hero.is_fixed || way > hero.speed * seconds) {
        return TOO_FAR;
    }
    let damage = board.exposure(hit, index).harm.damage / if split { needs as f32 } else { 1.0 };
    let carries = board.hits_in(wave).any(|other| board.hits[other].carrier() == Some(index));
    let is_tight = way > hero.speed * (seconds - 0.8);
    let drawbacks = 50.0 * f32::from(carries)
        + 30.0 * f32::from(is_tight && !is_there)
        + 2.0 * f32::from(hero.is_tanking);
    // Whoever is already going keeps the tower, so that the plan does not change under the team.
    let head_start = if is_there { 25.0 } else { 0.0 };
    (rating::damage_cost(hero, damage)
        + rating::idle_cost(scene, hero, entry)
        + PER_METRE * way
        + drawbacks
        - head_start)
        .min(TOO_FAR - 1.0)
}

/// Divides the heroes who have nothing else to do among the stacks of a wave, in even numbers.
pub(super) fn assign_stacks(board: &mut Board, wave: usize) {
    let stacks = board.hits_in(wave).filter(|&hit| board.hits[hit].is_stack()).count();
    if stacks == 0 {
        return;
    }
    for hero in 0..board.heroes.len() {
        let is_own =
            |&hit: &usize| board.hits[hit].is_stack() && board.hits[hit].carrier() == Some(hero);
        let own = board.hits_in(wave).find(is_own);
        board.heroes[hero].stacks[wave] = own;
    }
    loop {
        // The emptiest stack takes whoever means to stand nearest to it, so a plan under way holds.
        let members =
            |hit| board.heroes.iter().filter(|hero| hero.stacks[wave] == Some(hit)).count();
        let stacks = board.hits_in(wave).filter(|&hit| board.hits[hit].is_stack());
        let fewest = stacks.clone().map(members).min();
        let pairs = stacks.filter(|&hit| Some(members(hit)) == fewest).flat_map(|hit| {
            let (board, footprint) =
                (&*board, board.hits[hit].ground().map(|it| it.footprint_at(&board.places[wave])));
            let gap = move |hero: usize| {
                footprint.map_or(0.0, |it| -it.depth(board.places[wave][hero].1))
            };
            (0..board.heroes.len())
                .filter(move |&hero| {
                    is_free(board, wave, hero)
                        && (!board.heroes[hero].is_fixed
                            || gap(hero) <= 0.0
                            || board.heroes[hero].is_player)
                })
                .map(move |hero| (gap(hero), hit, hero))
        });
        let Some((_, hit, hero)) = pairs.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        board.heroes[hero].stacks[wave] = Some(hit);
    }
}

fn is_free(board: &Board, wave: usize, index: usize) -> bool {
    let hero = &board.heroes[index];
    hero.stacks[wave].is_none()
        && hero.towers[wave].is_none()
        && board.hits_in(wave).all(|hit| board.hits[hit].carrier() != Some(index))
}

/// Puts every hero who is still to choose a spot on its stack. A search then starts from a full
/// stack, where joining an empty one would look like certain death to each.
pub(super) fn gather_stacks(board: &mut Board, wave: usize) {
    for (index, hero) in board.heroes.iter().enumerate().filter(|it| it.1.is_pending) {
        let (Some(hit), places) =
            (hero.stacks[wave].map(|hit| &board.hits[hit]), &mut board.places[wave])
        else {
            continue;
        };
        let middle = hit.ground().map_or(hero.here, |ground| ground.footprint.middle());
        places[index].1 = hit.carrier().map_or(middle, |carrier| places[carrier].1);
    }
}
