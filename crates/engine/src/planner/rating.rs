//! Answers "what if I stood there?": the cost of one spot for one hero in one wave.
//!
//! Costs are in percent of a hero's health. Harm to the hero and to its allies comes first, and
//! lost uptime decides among the spots that are equally safe.

use super::board::{Board, Hero, Scene};
use super::hit::{Ground, GroundKind, Hit, Reach};
use crate::defs::Quarter;
use crate::id::UnitId;
use crate::query::formula::WhatIf;
use crate::query::harm::Harm;
use crate::query::{relations, surprises, throws};
use crate::space::{Footprint, Heading, Point};

/// The weight of damage that takes all of a hero's remaining health. It falls off with the square,
/// so that one near-lethal hit costs far more than the same damage shared.
const NEAR_DEATH: f32 = 400.0;
/// The further cost of a death.
const DEATH: f32 = 1000.0;
/// The cost of taking any hit that could be avoided, however small. It outweighs all uptime.
const AVOIDABLE: f32 = 1.0;
/// The cost of each metre inside an area, which leads a search towards the way out.
const PER_METRE_DEEP: f32 = 0.02;
/// The cost of staying out of a stack.
const SHIRKING: f32 = 1.5;
/// The cost of a spot from which a hero cannot do its job: (for most, for a tank with a foe on it).
const IDLE: (f32, f32) = (0.25, 0.6);
/// The cost of each metre walked, and of each metre that a hero is from doing its job.
pub(super) const PER_METRE: f32 = 0.01;
/// The distance to keep from the edge of an area, in metres.
const MARGIN: f32 = 0.75;
/// How much further than its edge a pool is dropped from a boss: (at least, if possible).
const POOL_GAP: (f32, f32) = (5.0, 12.0);

/// What a spot would cost a hero.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rating {
    pub(super) cost: f32,
    /// Where the hero is once the wave has landed, which differs from the spot after a knockback.
    pub(super) after: Point,
    /// Whether some harm remains that a better spot might avoid.
    pub(super) is_faulty: bool,
    /// Whether the hero cannot do its job from the spot.
    pub(super) is_idle: bool,
}

/// The distance that a hero keeps from the edge of an area. A player, or a game's own movement, is less exact.
pub(super) fn margin(scene: Scene, hero: &Hero) -> f32 {
    if scene.state.units.hosted || hero.is_player { MARGIN + 0.6 } else { MARGIN }
}

/// The cost of `damage` to `hero`.
pub(super) fn damage_cost(hero: &Hero, damage: f32) -> f32 {
    let share = damage / hero.health;
    100.0 * damage / hero.max_health
        + NEAR_DEATH * share * share
        + if share >= 1.0 { DEATH } else { 0.0 }
}

/// The cost of the uptime that `hero` loses at `spot`.
pub(super) fn idle_cost(scene: Scene, hero: &Hero, spot: Point) -> f32 {
    match hero.work {
        Some((work, range)) if !spot.within(range, work) || !scene.ctx.terrain.sees(spot, work) => {
            let (flat, per_metre) =
                if hero.is_tanking { (IDLE.1, 2.0 * PER_METRE) } else { (IDLE.0, PER_METRE) };
            flat + per_metre * (spot.distance(work) - range).clamp(0.0, 15.0)
        }
        _ => 0.0,
    }
}

/// What the team suffers if a tower is not soaked.
pub(super) fn unmet_cost(scene: Scene, board: &Board, hit: &Hit) -> f32 {
    let Some(GroundKind::Tower { unmet, .. }) = hit.ground().map(|ground| ground.kind) else {
        return 0.0;
    };
    let what_if = WhatIf { places: &board.now_at, moving: false, facing: true };
    let costs = board
        .heroes
        .iter()
        .map(|hero| damage_cost(hero, scene.harm(hit, unmet, hero.id, &what_if, 1).damage));
    // What is not damage, such as a buff for the boss, is taken to be worth most of a hero's health.
    costs.fold(0.0, |sum, cost| sum + cost).max(300.0)
}

/// Rates the spot that `hero` has on the board for `wave`. `tower_cost` is the cost of missing its tower.
pub(super) fn rate(
    scene: Scene,
    board: &Board,
    wave: usize,
    hero: usize,
    tower_cost: f32,
) -> Rating {
    let places = &board.places[wave][..];
    let spot = places[hero].1;
    let mut rater = Rater {
        scene,
        board,
        wave,
        places,
        index: hero,
        hero: &board.heroes[hero],
        spot,
        after: spot,
        // A hero does not give up a safe spot, and a cast, for the last of the margin.
        margin: margin(scene, &board.heroes[hero])
            * if spot == board.heroes[hero].here { 0.6 } else { 1.0 },
        damage: 0.0,
        cost: 0.0,
        is_faulty: false,
        stack_gap: None,
    };
    for hit in board.hits_in(wave) {
        rater.add_hit(hit, tower_cost);
    }
    rater.finish()
}

struct Rater<'a> {
    scene: Scene<'a>,
    board: &'a Board,
    wave: usize,
    places: &'a [(UnitId, Point)],
    index: usize,
    hero: &'a Hero,
    spot: Point,
    after: Point,
    margin: f32,
    /// The hero's own damage so far.
    damage: f32,
    cost: f32,
    is_faulty: bool,
    /// How far the hero is from being well inside the nearest stack, if the wave has any.
    stack_gap: Option<f32>,
}

impl Rater<'_> {
    fn add_hit(&mut self, index: usize, tower_cost: f32) {
        let hit = &self.board.hits[index];
        match &hit.reach {
            &Reach::Hero(victim) if victim != self.index => {
                if hit.traits.depend_on_others() {
                    let harm = self.harm(index, victim, 1);
                    self.cost +=
                        damage_cost(&self.board.heroes[victim], harm.damage * hit.landings)
                            + f32::from(harm.debuffs);
                }
            }
            Reach::Hero(_) | Reach::Everyone => self.take(index, hit.anchor, 1.0, 1),
            Reach::Area(ground) => {
                let footprint = ground.footprint_at(self.places);
                match ground.kind {
                    GroundKind::Gaze => {}
                    GroundKind::Stack { split } => self.add_stack(index, ground, &footprint, split),
                    GroundKind::Tower { needs, split, .. }
                        if self.hero.towers[self.wave] == Some(index) =>
                    {
                        let gap = self.gap_to(&footprint);
                        self.fault(gap > 0.0, tower_cost * gap.min(1.0) + PER_METRE_DEEP * gap);
                        self.take(
                            index,
                            footprint.origin,
                            if split { 1.0 / needs as f32 } else { 1.0 },
                            needs as usize,
                        );
                    }
                    _ if hit.carrier() == Some(self.index) => {
                        self.add_carried(index, ground, &footprint)
                    }
                    _ if hit.carrier().is_some_and(|carrier| self.makes_way(carrier)) => {}
                    _ => self.add_danger(index, ground, &footprint),
                }
            }
        }
    }

    fn harm(&self, hit: usize, hero: usize, count: usize) -> Harm {
        self.board.harm_at(self.scene, hit, hero, self.places, count)
    }

    fn fault(&mut self, applies: bool, cost: f32) {
        if applies {
            (self.is_faulty, self.cost) = (true, self.cost + cost);
        }
    }

    /// Charges the hero for `share` of a hit, and follows where that throws it from `anchor`.
    fn take(&mut self, index: usize, anchor: Point, share: f32, count: usize) {
        let (hit, harm) = (&self.board.hits[index], self.harm(index, self.index, count));
        self.damage += harm.damage * hit.landings * share;
        if hit.varies() {
            self.fault(
                harm.damage > 0.0 || harm.debuffs,
                AVOIDABLE * f32::from(harm.debuffs) * share,
            );
        }
        if harm.pull != 0.0 && share >= 1.0 {
            self.throw(anchor, harm.pull);
        }
    }

    fn throw(&mut self, anchor: Point, pull: f32) {
        let (ctx, from) = (self.scene.ctx, self.after);
        let end = |pull| throws::destination(ctx, from, Heading::EAST, anchor, pull);
        if ctx.arena.falls && !self.scene.state.units[self.hero.id].status.is_flying() {
            let falls = ctx.terrain.drops(from, end(pull));
            self.fault(falls, DEATH + NEAR_DEATH + from.distance(anchor));
            self.fault(
                !falls && ctx.terrain.drops(from, end(pull + self.margin.copysign(pull))),
                20.0,
            );
        }
        // Right on the anchor, the smallest step changes the direction of the throw.
        self.fault(pull < 0.0 && from.within(self.margin, anchor), 20.0);
        self.after = ctx.terrain.slide(from, end(pull));
    }

    /// From 0 to 1, how surely an area hits `point`, with the depth of the point in it.
    fn cover(&self, ground: &Ground, footprint: &Footprint, point: Point) -> (f32, f32) {
        // An area that runs after a hero is taken to be where it will be in a second.
        let depth = footprint.depth(point) + ground.chased.map_or(0.0, |chased| chased.1);
        if depth <= -self.margin
            || (ground.needs_sight && !self.scene.ctx.terrain.sees(footprint.origin, point))
        {
            (0.0, 0.0)
        } else if depth < 0.0 {
            let closeness = 1.0 + depth / self.margin;
            (0.99 * closeness * closeness * closeness, 0.0)
        } else {
            (1.0, depth)
        }
    }

    /// How far the hero's spot is from being safely inside `footprint`.
    fn gap_to(&self, footprint: &Footprint) -> f32 {
        (self.margin.min(footprint.shape.inner_radius() / 2.0) - footprint.depth(self.spot))
            .max(0.0)
    }

    /// Whether another hero is still to choose its spot, and will keep clear of this one's.
    fn makes_way(&self, other: usize) -> bool {
        let carries = || {
            self.board.hits_in(self.wave).any(|hit| self.board.hits[hit].carrier() == Some(other))
        };
        self.board.heroes[other].is_pending && (self.hero.is_tanking || carries())
    }

    fn add_danger(&mut self, index: usize, ground: &Ground, footprint: &Footprint) {
        let hit = &self.board.hits[index];
        if ground.tanked_by == Some(self.index) {
            // A tank takes a cone wherever it waits. Were that charged to the place of waiting, the
            // place would seem no worse once the cone lingers, and the tank would stay in it.
            if !self.board.waves[self.wave].is_ongoing {
                self.take(index, footprint.origin, 1.0, 1);
            }
            return;
        } else if !hit.varies() && self.board.exposure(index, self.index).harm.is_none() {
            return;
        }
        let mut cover = self.cover(ground, footprint, self.spot);
        if self.after != self.spot && hit.until > hit.lands {
            let thrown = self.cover(ground, footprint, self.after);
            cover = if thrown > cover { thrown } else { cover };
        }
        let (share, depth) = cover;
        if share > 0.0 {
            self.take(index, footprint.origin, share, 1);
            // Nobody runs a long way from a knockback or a blast that cannot be wholly escaped.
            let is_worth_leaving = depth < 15.0 || !(hit.varies() || hit.traits.throws);
            let is_harmful = !hit.varies() || !self.harm(index, self.index, 1).is_none();
            self.fault(
                is_worth_leaving && is_harmful,
                share * (AVOIDABLE + PER_METRE_DEEP * depth.min(30.0)),
            );
        }
        if ground.chased.is_some_and(|chased| chased.0 == self.index) {
            // A hero that is being chased needs room to keep running.
            self.cost +=
                0.15 * (6.0 - self.scene.ctx.terrain.clearance_at(self.spot, 6.0)).max(0.0);
        }
    }

    /// Charges the hero for what the area that it carries does to it and to the others.
    fn add_carried(&mut self, index: usize, ground: &Ground, footprint: &Footprint) {
        let hit = &self.board.hits[index];
        if footprint.covers(self.spot) && !hit.is_stack() {
            self.damage += self.harm(index, self.index, 1).damage;
        }
        let carrier = self.index;
        for (other, &(_, place)) in self.places.iter().enumerate().filter(|it| it.0 != carrier) {
            let (share, depth) = self.cover(ground, footprint, place);
            // A stack is a danger only to those who belong to another.
            let is_welcome = hit.is_stack()
                && (self.board.heroes[other].is_pending
                    || self.board.heroes[other].stacks[self.wave].is_none_or(|its| its == index));
            if share > 0.0 && !is_welcome && !self.makes_way(other) {
                let harm = self.harm(index, other, 2);
                let cost =
                    damage_cost(&self.board.heroes[other], harm.damage * hit.landings * share);
                self.fault(!harm.is_none(), cost + share * (AVOIDABLE + PER_METRE_DEEP * depth));
            }
        }
        if ground.lingers {
            for foe in self.scene.foes().filter(|foe| foe.follows_threat).take(4) {
                let gap = -footprint.depth(foe.at(self.scene.state.now));
                self.fault(gap < POOL_GAP.0, 0.5 * (POOL_GAP.0 - gap));
                self.cost += 3.0 * PER_METRE * (POOL_GAP.1 - gap).max(0.0);
            }
        }
    }

    /// Charges the hero for what a stack does to all who are in it.
    fn add_stack(&mut self, index: usize, ground: &Ground, footprint: &Footprint, split: bool) {
        let (board, hit) = (self.board, &self.board.hits[index]);
        let (own, carries_it) = (self.hero.stacks[self.wave], hit.carrier() == Some(self.index));
        if carries_it {
            self.add_carried(index, ground, footprint);
            if self.hero.is_pending {
                return self.add_meeting_point(index);
            }
        } else if own.is_some_and(|own| own != index) {
            // Nobody takes two stacks, unless the other's marker has yet to choose its spot.
            if hit.carrier().is_none_or(|carrier| !board.heroes[carrier].is_pending) {
                self.add_danger(index, ground, footprint);
            }
            return;
        }
        let is_in = |&(_, place): &(UnitId, Point)| self.cover(ground, footprint, place).0 >= 1.0;
        let inside = self.places.iter().enumerate().filter(|it| is_in(it.1)).map(|it| it.0);
        let (count, is_inside) = (inside.clone().count(), is_in(&self.places[self.index]));
        let share = if split { 1.0 / count as f32 } else { 1.0 };
        // A formula is worked out for one hero in the stack, who stands for the others.
        let sample = hit
            .carrier()
            .or(inside.clone().next())
            .filter(|_| hit.varies())
            .map(|first| self.harm(index, first, count));
        let others = inside.filter(|&other| other != self.index).map(|other| {
            damage_cost(
                &board.heroes[other],
                sample.unwrap_or(board.exposure(index, other).harm).damage * share,
            )
        });
        self.cost += others.fold(0.0, |sum, cost| sum + cost);
        if is_inside {
            self.damage += self.harm(index, self.index, count).damage * share;
        }
        let gap = if carries_it { 0.0 } else { self.gap_to(footprint).max(f32::from(!is_inside)) };
        self.stack_gap = Some(self.stack_gap.map_or(gap, |nearest| nearest.min(gap)));
    }

    /// Charges a stack marker for what its spot would cost the others who have to come to it.
    fn add_meeting_point(&mut self, stack: usize) {
        let seconds = (self.board.waves[self.wave].lands - self.scene.state.now) as f32 / 1000.0;
        for other in self
            .board
            .heroes
            .iter()
            .filter(|other| other.id != self.hero.id && other.stacks[self.wave] == Some(stack))
        {
            let way = other.here.distance(self.spot);
            let is_too_far =
                way - 2.0 > if other.is_fixed { 0.0 } else { other.speed * (seconds - 0.3) };
            self.cost += (PER_METRE * way + idle_cost(self.scene, other, self.spot)) / 2.0
                + if is_too_far { SHIRKING } else { 0.0 };
        }
    }

    fn finish(mut self) -> Rating {
        let Scene { ctx, state, .. } = self.scene;
        if let Some(gap) = self.stack_gap.filter(|_| self.hero.towers[self.wave].is_none()) {
            self.fault(gap > 0.0, SHIRKING * gap.min(1.0) + PER_METRE_DEEP * gap);
        }
        let unit = &state.units[self.hero.id];
        if let Some(foe) = relations::living_target(state, unit)
            .filter(|foe| foe.follows_threat && !self.hero.is_tanking)
        {
            let (place, facing) = (foe.at(state.now), foe.heading(state.now));
            // Cleaves come with no warning, so the front of a boss is left to its tank.
            let is_in_front = place.within(8.0, self.spot)
                && place
                    .heading_to(self.spot)
                    .is_none_or(|way| Quarter::of(facing, way) == Quarter::Front);
            self.cost += 0.15 * f32::from(is_in_front)
                + 0.5 * f32::from(surprises::is_unsafe(ctx, state, foe, self.spot));
        }
        let idle = idle_cost(self.scene, self.hero, self.spot);
        let cost = self.cost + damage_cost(self.hero, self.damage) + idle;
        Rating { cost, after: self.after, is_faulty: self.is_faulty, is_idle: idle > 0.0 }
    }
}
