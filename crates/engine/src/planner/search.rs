//! Finds each hero its spots. Heroes choose in turn, each around the choices of the others, until
//! none can do better. A hero's spots for successive waves are chosen together, as the cheapest path.

use std::ops::Range;

use super::board::{Board, Scene, WAVES, Wave};
use super::rating::{self, PER_METRE, Rating};
use super::soaks;
use super::spots::{Breadth, Proposer};
use crate::id::Millis;
use crate::space::{Heading, Point};

/// The most turns that each hero gets.
const ROUNDS: usize = 4;
/// The number of partial paths that a search extends to the next wave: (at first, when that fails).
const BEAM: (usize, usize) = (6, 48);
/// The least distance between the ends of two such paths, in metres.
const BEAM_GAP: f32 = 2.5;
/// The work, in hits and heroes looked at, after which a review makes do with what it has.
const WORK_LIMIT: u64 = 3_000_000;
/// The further metres that a way round some pools is taken to need.
const DETOUR: f32 = 7.0;
/// The change in cost that makes a hero look for new spots.
const TOLERANCE: f32 = 0.05;

/// A way to get through the waves so far.
#[derive(Clone, Copy, Debug)]
struct Path {
    cost: f32,
    /// For each wave, the index of the spot.
    spots: [u16; WAVES],
    /// Where the hero is after the last of those waves.
    at: Point,
    is_faulty: bool,
}

/// The buffers of a search.
#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    spots: Vec<Point>,
    /// The rating of each spot in the current wave, once it has been asked for.
    ratings: Vec<Option<Rating>>,
    paths: Vec<Path>,
    longer: Vec<Path>,
    order: Vec<usize>,
    /// For each wave, what it costs the current hero to miss its tower.
    tower_costs: [f32; WAVES],
    work: u64,
}

impl Search {
    /// The work that the last review took.
    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Chooses every hero's spot for every wave.
    pub(super) fn place_everyone(&mut self, scene: Scene, board: &mut Board) {
        self.work = (board.hits.len() * board.heroes.len()) as u64;
        let Some(first) = board.waves.first() else { return };
        // The ongoing wave says where to wait, and the others are reached from wherever a hero is.
        let (timed, count) = (usize::from(first.is_ongoing), board.waves.len());
        for wave in 0..count {
            soaks::assign_towers(scene, board, wave);
            soaks::assign_stacks(board, wave);
        }

        let mut order = std::mem::take(&mut self.order);
        order.clear();
        order.extend(0..board.heroes.len());
        order.sort_unstable_by_key(|&hero| (turn(board, hero), hero));
        let markers = order.partition_point(|&hero| turn(board, hero).0 == 0);
        if markers > 0 && order[..markers].iter().any(|&hero| is_alone(board, hero)) {
            board.heroes.iter_mut().for_each(|hero| hero.is_pending = !hero.is_fixed);
        }
        for round in 0..ROUNDS {
            let mut has_changed = false;
            for (place, &hero) in order.iter().enumerate() {
                if round == 0 && place == markers {
                    (0..count).for_each(|wave| soaks::gather_stacks(board, wave));
                }
                if !board.heroes[hero].is_fixed {
                    has_changed |= self.improve(scene, board, hero, 0..timed)
                        | self.improve(scene, board, hero, timed..count);
                    board.heroes[hero].is_pending = false;
                }
            }
            if !has_changed {
                break;
            }
        }
        // The others have made way for a player who is out of place, who is still told where is best.
        for &hero in &order {
            if board.heroes[hero].is_fixed && board.heroes[hero].is_player {
                self.improve(scene, board, hero, 0..timed);
                self.improve(scene, board, hero, timed..count);
            }
        }
        self.order = order;
    }

    /// Looks for better spots for a hero, unless its present ones will do. Returns whether it moved.
    fn improve(
        &mut self,
        scene: Scene,
        board: &mut Board,
        hero: usize,
        waves: Range<usize>,
    ) -> bool {
        if waves.is_empty() || self.work > WORK_LIMIT {
            return false;
        }
        for wave in waves.clone() {
            let tower = board.heroes[hero].towers[wave];
            self.tower_costs[wave] =
                tower.map_or(0.0, |hit| rating::unmet_cost(scene, board, &board.hits[hit]));
        }
        if self.is_content(scene, board, hero, waves.clone()) {
            return false;
        }
        let before: [_; WAVES] = std::array::from_fn(|wave| {
            board.places[wave].get(hero).filter(|_| waves.contains(&wave)).copied()
        });
        self.spots.clear();
        let mut best_cost = f32::MAX;
        for breadth in [Breadth::Likely, Breadth::Rings, Breadth::Everywhere, Breadth::Nearby] {
            Proposer { scene, board, waves: waves.clone(), hero, spots: &mut self.spots }
                .propose(breadth);
            let width = if breadth == Breadth::Everywhere { BEAM.1 } else { BEAM.0 };
            let best = self.cheapest_path(scene, board, hero, waves.clone(), width, best_cost);
            if let Some(best) = best {
                best_cost = best.cost;
                waves.clone().for_each(|wave| {
                    board.places[wave][hero].1 = self.spots[usize::from(best.spots[wave])]
                });
            }
            if best.is_some_and(|best| !best.is_faulty) || self.work > WORK_LIMIT {
                break;
            }
        }
        for wave in waves.clone() {
            board.heroes[hero].costs[wave] =
                self.rate(scene, board, wave, hero, board.places[wave][hero].1).cost;
        }
        waves.into_iter().any(|wave| before[wave] != Some(board.places[wave][hero]))
    }

    /// Whether a hero's spots are flawless, or no worse than when they were chosen, and still in
    /// reach. A hero that is fine where it stands has its spots moved there.
    fn is_content(
        &mut self,
        scene: Scene,
        board: &mut Board,
        index: usize,
        waves: Range<usize>,
    ) -> bool {
        let hero = board.heroes[index];
        let has_a_part = |wave: usize| {
            hero.towers[wave].is_some()
                || board.hits_in(wave).any(|hit| {
                    board.hits[hit].is_stack() || board.hits[hit].carrier() == Some(index)
                })
        };
        let has_a_part = waves.clone().any(has_a_part);
        if has_a_part && hero.is_pending {
            return false;
        }
        let mut from = hero.here;
        for wave in waves.clone() {
            let spot = board.places[wave][index].1;
            if !has_a_part && spot != from && waves.len() == 1 {
                let staying = self.rate(scene, board, wave, index, from);
                // Uptime is not worth a walk through a pool.
                if !staying.is_faulty
                    && (!staying.is_idle || crossing_cost(board, wave, index, from, spot) > 0.0)
                {
                    board.places[wave][index].1 = from;
                    return true;
                }
            }
            let rating = self.rate(scene, board, wave, index, spot);
            let known = hero.costs[wave];
            let is_fine = !(rating.is_faulty || rating.is_idle)
                || rating.cost <= known + TOLERANCE + 0.02 * known.abs();
            if !is_fine
                || from.distance(spot) > stride(scene, board, index, wave, waves.start) + 1.0
            {
                return false;
            }
            from = rating.after;
        }
        true
    }

    fn rate(
        &mut self,
        scene: Scene,
        board: &mut Board,
        wave: usize,
        hero: usize,
        spot: Point,
    ) -> Rating {
        let crowds =
            board.hits_in(wave).filter(|&hit| board.hits[hit].traits.depend_on_others()).count();
        self.work += (board.waves[wave].hits.len() + board.heroes.len() * (1 + crowds)) as u64;
        let kept = std::mem::replace(&mut board.places[wave][hero].1, spot);
        let mut rating = rating::rate(scene, board, wave, hero, self.tower_costs[wave]);
        // A formula has no edge to keep a margin from, so where a game moves the units, and they may
        // stop short, the ground around the spot is tried too.
        if scene.state.units.hosted
            && !rating.is_faulty
            && board.hits_in(wave).any(|hit| board.hits[hit].varies())
        {
            for way in Heading::COMPASS.into_iter().step_by(4) {
                board.places[wave][hero].1 =
                    spot.ahead(way, rating::margin(scene, &board.heroes[hero]));
                rating.cost += 0.05
                    * (rating::rate(scene, board, wave, hero, 0.0).cost - rating.cost).max(0.0);
            }
        }
        board.places[wave][hero].1 = kept;
        rating
    }

    fn rating_of(
        &mut self,
        scene: Scene,
        board: &mut Board,
        wave: usize,
        hero: usize,
        spot: usize,
    ) -> Rating {
        let rating = self.ratings[spot]
            .unwrap_or_else(|| self.rate(scene, board, wave, hero, self.spots[spot]));
        *self.ratings[spot].insert(rating)
    }

    /// The cheapest way through `waves` by the listed spots, if it costs less than `limit`. Only
    /// the best `width` paths are kept at each wave.
    fn cheapest_path(
        &mut self,
        scene: Scene,
        board: &mut Board,
        hero: usize,
        waves: Range<usize>,
        width: usize,
        limit: f32,
    ) -> Option<Path> {
        self.paths.clear();
        self.paths.push(Path {
            cost: 0.0,
            spots: [0; WAVES],
            at: board.heroes[hero].here,
            is_faulty: false,
        });
        for wave in waves.clone() {
            let leg = Leg {
                wave,
                hero,
                stride: stride(scene, board, hero, wave, waves.start),
                is_first: wave == waves.start,
                is_last: wave + 1 == waves.end,
            };
            self.ratings.clear();
            self.ratings.resize(self.spots.len(), None);
            self.longer.clear();
            // In the last wave only the best path matters, so whatever costs more is not even rated.
            let mut bound = limit;
            for spot in 0..self.spots.len() {
                if let Some(path) = self.extend(scene, board, leg, spot, bound) {
                    bound = if leg.is_last { path.cost } else { bound };
                    self.longer.push(path);
                }
            }
            self.longer
                .sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost).then(a.spots.cmp(&b.spots)));
            // Paths that end close together have much the same future, so only the best of them is kept.
            self.paths.clear();
            for path in &self.longer {
                if self.paths.len() < width
                    && !self.paths.iter().any(|kept| kept.at.within(BEAM_GAP, path.at))
                {
                    self.paths.push(*path);
                }
            }
        }
        self.paths.first().copied()
    }

    /// The cheapest path that ends at `spot`, if it costs less than `bound`.
    fn extend(
        &mut self,
        scene: Scene,
        board: &mut Board,
        leg: Leg,
        spot: usize,
        mut bound: f32,
    ) -> Option<Path> {
        let (Leg { wave, hero, .. }, to, mut best) = (leg, self.spots[spot], None);
        for index in 0..self.paths.len() {
            let path = self.paths[index];
            self.work += 1;
            let straight = path.at.distance(to);
            let least = PER_METRE * straight + leg.lateness_cost(straight);
            if path.cost + least >= bound {
                continue;
            }
            let rating = self.rating_of(scene, board, wave, hero, spot);
            if path.cost + rating.cost >= bound {
                // The paths are sorted by cost, so no later one can do better.
                break;
            } else if path.cost + rating.cost + least >= bound {
                continue;
            }
            let Some(length) = scene.ctx.terrain.path_length(path.at, to) else { continue };
            let mut cost = path.cost + rating.cost + PER_METRE * length;
            let short_by = length - leg.stride;
            if short_by > 0.0 {
                // A hero that cannot arrive in time takes the wave much as if it had stayed.
                let stayed = if leg.is_first { 0 } else { usize::from(path.spots[wave - 1]) };
                let worse =
                    (self.rating_of(scene, board, wave, hero, stayed).cost - rating.cost).max(0.0);
                cost += worse * short_by.min(1.0) + leg.lateness_cost(length);
            }
            // With time to spare, the hero's own steering finds a way around what lies between.
            let crossing =
                if cost < bound { crossing_cost(board, wave, hero, path.at, to) } else { 0.0 };
            let can_go_around = length + DETOUR < leg.stride && !board.waves[wave].is_ongoing;
            cost += crossing * if can_go_around { 0.1 } else { 1.0 };
            let is_late = short_by > 0.0
                || (crossing > 0.0 && !can_go_around && !board.waves[wave].is_ongoing);
            if cost < bound {
                let mut spots = path.spots;
                spots[wave] = spot as u16;
                (bound, best) = (
                    cost,
                    Some(Path {
                        cost,
                        spots,
                        at: rating.after,
                        is_faulty: path.is_faulty || rating.is_faulty || is_late,
                    }),
                );
            }
        }
        best
    }
}

/// One hero's walk to its spot for one wave.
#[derive(Clone, Copy)]
struct Leg {
    wave: usize,
    hero: usize,
    /// The metres that the hero can walk in time.
    stride: f32,
    is_first: bool,
    is_last: bool,
}

impl Leg {
    /// The cost of arriving late from a walk of `length`. Being late for one wave must never look
    /// like a way to be early for the next.
    fn lateness_cost(&self, length: f32) -> f32 {
        (length - self.stride).max(0.0) * if self.is_last { 0.5 } else { 20.0 }
    }
}

/// The order in which heroes choose. Stack markers go first, as the rest come to them. Then tanks
/// and other carriers go, those who must be nearest the boss first, and then everyone else.
fn turn(board: &Board, index: usize) -> (u8, u32) {
    let (hero, mut carried) =
        (&board.heroes[index], board.hits.iter().filter(|hit| hit.carrier() == Some(index)));
    let group = match () {
        () if carried.clone().any(|hit| hit.is_stack()) => 0,
        () if carried.next().is_none() => 3,
        () if hero.is_tanking => 1,
        () => 2,
    };
    (group, hero.work.map_or(u32::MAX, |work| work.1.to_bits()))
}

/// Whether a hero has a stack marker that nobody else means to stand in.
fn is_alone(board: &Board, hero: usize) -> bool {
    (0..board.waves.len()).any(|wave| {
        let stacks = board
            .hits_in(wave)
            .map(|hit| &board.hits[hit])
            .filter(|hit| hit.is_stack() && hit.carrier() == Some(hero));
        let mut footprints =
            stacks.filter_map(|hit| Some(hit.ground()?.footprint_at(&board.places[wave])));
        footprints.any(|footprint| {
            board.places[wave].iter().filter(|place| footprint.covers(place.1)).count() <= 1
        })
    })
}

/// The metres that a hero can walk before `wave` lands: from now if it is the `first`, and
/// otherwise from the wave before. It includes most of the margin that spots keep from danger.
fn stride(scene: Scene, board: &Board, index: usize, wave: usize, first: usize) -> f32 {
    let (state, hero) = (scene.state, &board.heroes[index]);
    let sets_off = match () {
        () if board.waves[wave].is_ongoing => return f32::MAX,
        () if wave > first => board.waves[wave - 1].until + state.think_interval,
        () if state.units[hero.id].motion.is_some() => state.now + state.think_interval / 2,
        () => state.now + state.think_interval,
    };
    hero.speed * (board.waves[wave].lands - sets_off).max(0) as f32 / 1000.0 + 0.4
}

/// The cost of the pools and other ongoing areas that lie on the straight way to a spot for `wave`.
fn crossing_cost(board: &Board, wave: usize, index: usize, from: Point, to: Point) -> f32 {
    const SAMPLES: [f32; 6] = [0.1, 0.26, 0.42, 0.58, 0.74, 0.9];
    if from == to {
        return 0.0;
    }
    let hero = &board.heroes[index];
    let seconds = from.distance(to) / hero.speed / SAMPLES.len() as f32;
    let Wave { lands, is_ongoing, .. } = board.waves[wave];
    let is_on_the_ground = |&hit: &usize| {
        board.hits[hit].until > board.hits[hit].lands
            && board.hits[hit].lands < lands + Millis::from(is_ongoing)
    };
    board.hits_in(wave).filter(is_on_the_ground).fold(0.0, |sum, hit| {
        let Some(ground) = board.hits[hit].ground().filter(|ground| {
            ground.carrier.is_none() && ground.footprint.depth(from) > -from.distance(to)
        }) else {
            return sum;
        };
        let inside = SAMPLES
            .iter()
            .filter(|&&share| ground.footprint.covers(from.towards(to, share)))
            .count() as f32;
        let per_second = board.exposure(hit, index).harm.damage * board.hits[hit].landings / 4.0;
        sum + rating::damage_cost(hero, per_second * seconds * inside)
            + f32::from(per_second > 0.0) * inside * seconds * 2.0
    })
}
