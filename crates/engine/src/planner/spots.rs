//! Proposes the spots that a search rates: first a few likely ones, and then ever more of the ground.

use std::ops::Range;

use super::board::{Board, Scene};
use super::hit::{GroundKind, Reach};
use super::rating;
use crate::space::{Footprint, Heading, Point};

/// How widely a search looks. It moves on to the next only while its best spots are faulty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Breadth {
    /// The nearest ways out of each area and into each soak, and a ring around the hero's target.
    Likely,
    /// A few rings around the hero.
    Rings,
    /// All the ground that the hero can reach in time.
    Everywhere,
    /// Small steps from the best spots so far.
    Nearby,
}

/// The most spots that `Likely` takes from areas.
const MOST_FROM_AREAS: usize = 48;

/// Lists spots for one hero in some waves.
pub(super) struct Proposer<'a> {
    pub(super) scene: Scene<'a>,
    pub(super) board: &'a Board,
    pub(super) waves: Range<usize>,
    pub(super) hero: usize,
    pub(super) spots: &'a mut Vec<Point>,
}

impl Proposer<'_> {
    /// Adds the spots of `breadth` to the list.
    pub(super) fn propose(&mut self, breadth: Breadth) {
        let hero = &self.board.heroes[self.hero];
        match breadth {
            Breadth::Likely => {
                self.spots.push(hero.here);
                for wave in self.waves.clone() {
                    self.add(self.board.places[wave][self.hero].1);
                    self.add_from_areas(wave);
                }
                // A stack is best taken where the tank and melee can stay in it.
                let carries_stack = self
                    .board
                    .hits
                    .iter()
                    .any(|hit| hit.is_stack() && hit.carrier() == Some(self.hero));
                if let Some((boss, range)) = self
                    .board
                    .heroes
                    .iter()
                    .find(|it| it.is_tanking && carries_stack)
                    .and_then(|tank| tank.work)
                {
                    self.add_ring(boss, range * 0.8, 2, 0);
                }
                if let Some((work, range)) = hero.work {
                    let radius = (range * 0.85).min(work.distance(hero.here).max(range * 0.4));
                    self.add_ring(work, radius, 2, 0);
                }
            }
            Breadth::Rings => {
                for (ring, radius) in [2.5, 5.0, 8.0, 11.0, 15.0, 21.0].into_iter().enumerate() {
                    self.add_ring(hero.here, radius, 2, ring % 2);
                }
            }
            Breadth::Everywhere => {
                let last = &self.board.waves[self.waves.end - 1];
                let seconds = if last.is_ongoing {
                    6.0
                } else {
                    (last.lands - self.scene.state.now) as f32 / 1000.0
                };
                let furthest = (hero.speed * seconds + 2.0).min(70.0);
                let nudge = Heading::from_degrees(8.0);
                let mut turn = nudge;
                for ring in 1..=12 {
                    turn = turn.turned(nudge);
                    for way in Heading::COMPASS {
                        self.add_moved_clear(
                            hero.here.ahead(way.turned(turn), furthest * ring as f32 / 12.0),
                        );
                    }
                }
            }
            Breadth::Nearby => {
                self.spots.truncate(1);
                for wave in self.waves.clone() {
                    let best = self.board.places[wave][self.hero].1;
                    self.add(best);
                    self.add_ring(best, 0.8, 2, 0);
                    self.add_ring(best, 2.0, 2, 1);
                }
            }
        }
    }

    fn add(&mut self, point: Point) {
        let (terrain, here) = (&self.scene.ctx.terrain, self.board.heroes[self.hero].here);
        let point = terrain.nearest_walkable(point.raised(here.z));
        if self.spots.last() != Some(&point) {
            self.spots.extend(Some(point).filter(|&point| !self.scene.is_out_of_bounds(point)));
        }
    }

    /// Adds the hiding places from `origin` that are nearest to `near`.
    fn add_cover(&mut self, origin: Point, near: Point) {
        /// The most places to add, and how far away they can be, in metres.
        const COVER: (usize, f32) = (16, 40.0);
        let first = self.spots.len();
        let terrain = &self.scene.ctx.terrain;
        terrain.cover_points(origin, near, COVER.1, |point| self.add(point));
        self.spots[first..]
            .sort_unstable_by_key(|it| [it.distance(near), it.x, it.y].map(f32::to_bits));
        self.spots.truncate(first + COVER.0);
    }

    /// Adds every `step`th point of the compass around `centre`, starting from the `first`.
    fn add_ring(&mut self, centre: Point, radius: f32, step: usize, first: usize) {
        Heading::COMPASS
            .into_iter()
            .skip(first)
            .step_by(step)
            .for_each(|way| self.add(centre.ahead(way, radius)));
    }

    fn add_from_areas(&mut self, wave: usize) {
        let (board, margin) =
            (self.board, rating::margin(self.scene, &self.board.heroes[self.hero]) + 0.05);
        let (hero, from) =
            (&board.heroes[self.hero], board.places[wave.saturating_sub(1)][self.hero].1);
        let from = if wave == self.waves.start { hero.here } else { from };
        self.add_moved_clear(from);
        for index in board.hits_in(wave) {
            let hit = &board.hits[index];
            if board.exposure(index, self.hero).harm.pull != 0.0 {
                self.add_ring(hit.anchor, 2.0, 1, 0);
            }
            let Reach::Area(ground) = &hit.reach else { continue };
            let footprint = ground.footprint_at(&board.places[wave]);
            let is_danger = ground.kind == GroundKind::Danger || hit.is_stack();
            if hero.stacks[wave].map_or(hit.is_stack(), |own| own == index)
                || hero.towers[wave] == Some(index)
            {
                self.add(footprint.moved_to_depth(from, margin));
                self.add(
                    hit.carrier()
                        .map_or(footprint.middle(), |carrier| board.places[wave][carrier].1),
                );
            } else if is_danger
                && hit.carrier() != Some(self.hero)
                && footprint.depth(from) > -margin
                && self.spots.len() < MOST_FROM_AREAS
            {
                self.add(
                    footprint.moved_to_depth(
                        from,
                        -margin - ground.chased.map_or(0.0, |chased| chased.1),
                    ),
                );
                if ground.needs_sight {
                    self.add_cover(footprint.origin, from);
                }
            }
        }
    }

    /// Adds `point`, after pushing it out of the areas that cover it. This finds safe ground that
    /// is too narrow for any grid of points to fall on.
    fn add_moved_clear(&mut self, point: Point) {
        let (board, margin) =
            (self.board, rating::margin(self.scene, &self.board.heroes[self.hero]) + 0.05);
        // The waves take turns, so that each has spots that suit it.
        let wave = self.waves.start + self.spots.len() % self.waves.len();
        let dangers = board.hits_in(wave).filter(|&index| {
            board.hits[index].carrier() != Some(self.hero)
                && !board.exposure(index, self.hero).harm.is_none()
        });
        let grounds = dangers.filter_map(|index| {
            board.hits[index].ground().filter(|ground| ground.kind == GroundKind::Danger)
        });
        let mut point = self.scene.ctx.terrain.nearest_walkable(point);
        for _ in 0..3 {
            let covers =
                |footprint: &Footprint| (0.05 - margin..4.0).contains(&footprint.depth(point));
            let Some(footprint) =
                grounds.clone().map(|ground| ground.footprint_at(&board.places[wave])).find(covers)
            else {
                break;
            };
            point = footprint.moved_to_depth(point, -margin);
        }
        self.add(point);
    }
}
