//! The planner's picture of a fight: the heroes, the coming hits, and where each hero means to be.

use std::ops::Range;

use super::hit::{GroundKind, Hit, Reach};
use crate::command::Order;
use crate::context::Context;
use crate::defs::{Controls, EffectsId, Rank, Role};
use crate::id::{Millis, TeamId, UnitId};
use crate::limits;
use crate::query::formula::{Scope, WhatIf};
use crate::query::harm::{self, Harm};
use crate::query::{bodies, leash, relations};
use crate::space::Point;
use crate::state::{Impact, State, Unit};

/// The most waves that a plan has: the ongoing hits, and the next four moments at which hits land.
pub(super) const WAVES: usize = 5;
/// The fraction of its range within which a hero counts as able to attack or heal.
const RANGE_MARGIN: f32 = 0.92;

/// The world that a review reads, and the team that it is for.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) ctx: &'a Context<'a>,
    pub(super) state: &'a State,
    pub(super) team: TeamId,
}

impl<'a> Scene<'a> {
    /// The living units that are hostile to the team.
    pub(super) fn foes(self) -> impl Iterator<Item = &'a Unit> + Clone {
        let foes = self.state.teams[self.team].foes.iter();
        foes.filter_map(move |foe| self.state.units.living(foe.0)).take(limits::PLANNED_UNITS)
    }

    /// Whether `point` is outside the territory of a boss, which gives up on a hero who stands there.
    pub(super) fn is_out_of_bounds(self, point: Point) -> bool {
        let mut bosses = self.foes().filter(|foe| foe.rank == Rank::Boss);
        bosses.any(|boss| !leash::is_in_territory(self.ctx, self.state, boss, point))
    }

    /// What `effects` of `hit` would do to the unit `victim`, in the world that `what_if` imagines.
    pub(super) fn harm(
        self,
        hit: &Hit,
        effects: EffectsId,
        victim: UnitId,
        what_if: &WhatIf,
        hits: usize,
    ) -> Harm {
        let Self { ctx, state, .. } = self;
        let impact = Impact {
            scale: hit.stacks.into(),
            stacks: hit.stacks,
            partner: hit.partner,
            hits: hits as u16,
            ..Impact::new(hit.source, victim, effects, hit.by)
        };
        let scope = Scope::of(ctx, state, &state.units[hit.source], Some(&state.units[victim]));
        // The areas that a hit casts on known heroes are hits of their own in the forecast.
        let with_areas = hit.ground().is_some();
        harm::estimate(
            Scope { impact: Some(&impact), what_if: Some(what_if), ..scope },
            hit.by,
            effects,
            with_areas,
        )
    }
}

/// A living unit of the team.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hero {
    pub(super) id: UnitId,
    pub(super) here: Point,
    pub(super) speed: f32,
    /// Health and absorb shields.
    pub(super) health: f32,
    pub(super) max_health: f32,
    /// The point that the hero must be near to do its job, and how near.
    pub(super) work: Option<(Point, f32)>,
    /// Whether a foe that would follow the hero is attacking it as its tank.
    pub(super) is_tanking: bool,
    /// Whether the hero cannot or will not go where the plan says, so that others must make way.
    pub(super) is_fixed: bool,
    pub(super) is_player: bool,
    /// Whether the hero has yet to be given a spot for some wave.
    pub(super) is_pending: bool,
    /// For each wave, what the hero's spot cost when it was chosen.
    pub(super) costs: [f32; WAVES],
    /// For each wave, the hit whose tower the hero must stand in.
    pub(super) towers: [Option<usize>; WAVES],
    /// For each wave, the spot in a tower that a player has already been told to go to.
    pub(super) called_to: [Option<Point>; WAVES],
    /// For each wave, the hit whose stack the hero carries or joins.
    pub(super) stacks: [Option<usize>; WAVES],
}

/// Hits that land so close together that a hero must take them all from one spot.
#[derive(Clone, Debug)]
pub(super) struct Wave {
    pub(super) lands: Millis,
    pub(super) until: Millis,
    /// Whether the hits are already landing again and again.
    pub(super) is_ongoing: bool,
    /// The part of `Board::wave_hits` that lists the hits.
    pub(super) hits: Range<usize>,
}

/// What one hit does to one hero, and how the hero should take it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Exposure {
    /// The harm where the heroes stand now, in the best pose.
    pub(super) harm: Harm,
    /// Whether the hero should be moving, if that matters.
    pub(super) moving: Option<bool>,
    /// Whether the hero should face the hit's anchor, if that matters.
    pub(super) facing: Option<bool>,
}

/// Everything that one review works on.
#[derive(Clone, Debug, Default)]
pub(super) struct Board {
    pub(super) heroes: Vec<Hero>,
    pub(super) hits: Vec<Hit>,
    /// One row for each hit, with an entry for each hero.
    exposures: Vec<Exposure>,
    pub(super) waves: Vec<Wave>,
    /// The indices of the hits of each wave in turn.
    pub(super) wave_hits: Vec<usize>,
    /// Where the heroes are now.
    pub(super) now_at: Vec<(UnitId, Point)>,
    /// For each wave, where each hero means to be.
    pub(super) places: [Vec<(UnitId, Point)>; WAVES],
}

impl Board {
    /// Empties the board, and puts the team's living units on it.
    pub(super) fn gather(&mut self, scene: Scene) {
        let state = scene.state;
        self.heroes.clear();
        self.hits.clear();
        self.exposures.clear();
        let living = state.teams[scene.team].everyone().filter_map(|id| state.units.living(id));
        self.heroes.extend(living.take(limits::PLANNED_UNITS).map(|unit| hero(scene, unit)));
        self.now_at.clear();
        self.now_at.extend(self.heroes.iter().map(|hero| (hero.id, hero.here)));
    }

    pub(super) fn index_of(&self, id: UnitId) -> Option<usize> {
        self.heroes.iter().position(|hero| hero.id == id)
    }

    pub(super) fn exposure(&self, hit: usize, hero: usize) -> &Exposure {
        &self.exposures[hit * self.heroes.len() + hero]
    }

    /// The indices of the hits in a wave.
    pub(super) fn hits_in(&self, wave: usize) -> impl Iterator<Item = usize> + Clone {
        self.wave_hits[self.waves[wave].hits.clone()].iter().copied()
    }

    /// Where the heroes mean to be at `time`: at their spots for the wave that lands then, or else
    /// where they are.
    pub(super) fn places_when(&self, time: Millis) -> &[(UnitId, Point)] {
        let wave = self
            .waves
            .iter()
            .position(|wave| !wave.is_ongoing && (wave.lands..=wave.until).contains(&time));
        wave.map_or(&self.now_at, |wave| &self.places[wave])
    }

    /// Adds `hit` and works out what it does to each hero. One that can hurt nobody is left out.
    pub(super) fn add(&mut self, scene: Scene, hit: Hit) {
        let first = self.exposures.len();
        for (index, hero) in self.heroes.iter().enumerate() {
            let is_spared = matches!(hit.reach, Reach::Hero(victim) if victim != index);
            let exposure = if is_spared {
                Exposure::default()
            } else {
                expose(scene, &hit, hero.id, &self.now_at)
            };
            self.exposures.push(exposure);
        }
        let matters =
            |it: &Exposure| !it.harm.is_none() || it.moving.is_some() || it.facing.is_some();
        let is_tower =
            hit.ground().is_some_and(|ground| matches!(ground.kind, GroundKind::Tower { .. }));
        if hit.varies() || is_tower || self.exposures[first..].iter().any(matters) {
            self.hits.push(hit);
        } else {
            self.exposures.truncate(first);
        }
    }

    /// What a hit does to a hero, if the heroes stand at `places` and it hits `count` of them.
    pub(super) fn harm_at(
        &self,
        scene: Scene,
        index: usize,
        hero: usize,
        places: &[(UnitId, Point)],
        count: usize,
    ) -> Harm {
        let (hit, exposure) = (&self.hits[index], self.exposure(index, hero));
        if !hit.varies() {
            return exposure.harm;
        }
        let what_if = WhatIf {
            places,
            moving: exposure.moving.unwrap_or(false),
            facing: exposure.facing.unwrap_or(true),
        };
        scene.harm(hit, hit.effects, self.heroes[hero].id, &what_if, count)
    }
}

fn hero(scene: Scene, unit: &Unit) -> Hero {
    let Scene { ctx, state, .. } = scene;
    let (here, target) = (unit.at(state.now), relations::living_target(state, unit));
    let can_move = unit.speed > 0.0
        && !unit.status.controls.any_of(Controls::CANNOT_MOVE)
        && !unit.status.controls.any_of(Controls::CANNOT_ACT);
    let follows_plan = unit.played
        || (unit.dodges(ctx) && !unit.combat().is_placed && unit.brain.order != Order::Hold);
    let patient =
        (unit.role == Some(Role::Healer)).then(|| relations::main_tank(state, unit)).flatten();
    let shields: i64 = unit.combat().auras.iter().map(|aura| aura.absorb).sum();
    Hero {
        id: unit.id,
        // A hero that a `move` gambit has sent somewhere is counted as already there.
        here: unit.motion.filter(|_| unit.combat().is_placed).map_or(here, |motion| motion.goal),
        speed: unit.speed.max(0.01),
        health: (unit.health + shields) as f32,
        max_health: unit.max_health as f32,
        work: patient.or(target).map(|other| {
            (
                other.at(state.now),
                unit.loadout(ctx).reach * RANGE_MARGIN + bodies::radii(ctx, unit, other),
            )
        }),
        is_tanking: unit.is_tank() && target.is_some_and(|foe| foe.target == Some(unit.id)),
        is_fixed: !can_move || !follows_plan,
        is_player: unit.played,
        is_pending: false,
        costs: [f32::MIN; WAVES],
        towers: [None; WAVES],
        called_to: [None; WAVES],
        stacks: [None; WAVES],
    }
}

/// Works out what `hit` does to one unit, trying both poses wherever its formulas ask for one.
fn expose(scene: Scene, hit: &Hit, victim: UnitId, places: &[(UnitId, Point)]) -> Exposure {
    let harm = |moving, facing| {
        scene.harm(hit, hit.effects, victim, &WhatIf { places, moving, facing }, 1)
    };
    let size = |harm: Harm| (harm.damage, harm.debuffs);
    let better = |with: Harm, without: Harm| {
        (size(with) != size(without)).then(|| size(with) < size(without))
    };
    let moving = hit.traits.moving.then(|| better(harm(true, true), harm(false, true))).flatten();
    let is_moving = moving.unwrap_or(false);
    let facing =
        hit.traits.facing.then(|| better(harm(is_moving, true), harm(is_moving, false))).flatten();
    let harm = harm(is_moving, facing.unwrap_or(true));
    match hit.ground() {
        Some(ground) if ground.kind == GroundKind::Gaze => Exposure {
            harm: Harm::default(),
            moving: None,
            facing: (!harm.is_none()).then_some(false),
        },
        _ => Exposure { harm, moving, facing },
    }
}
