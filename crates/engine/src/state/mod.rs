//! The mutable state of a world: plain data and the indexes over it, with no combat rules.

mod awake_set;
mod change_list;
mod combat;
mod derived_stats;
mod dithering;
mod names;
mod notifications;
mod plan;
pub(crate) mod prefetch;
mod query_budget;
mod resource_pool;
mod routine;
mod snapshot;
mod team;
mod think_schedule;
mod timers;
mod timing_wheel;
mod unit;
mod units;
mod validate;
mod variables;
mod zones;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

pub(crate) use combat::{
    ActiveAura, Cast, Charm, Combat, Contribution, Cooldown, IncomingDamage, LeashGrace, Opponent,
    Script, Search,
};
pub(crate) use dithering::Dithering;
pub(crate) use plan::{Goal, Plan, Task};
pub(crate) use resource_pool::ResourcePool;
pub(crate) use routine::{IdleMovement, Routine};
pub(crate) use snapshot::Snapshot;
pub(crate) use team::{Ally, BorrowedHostility, KindCounts, Relations, Team, Teams};
pub(crate) use timers::{Timer, Timers};
pub(crate) use unit::{BrainState, Label, Motion, Status, Unit};
pub(crate) use units::{SavedUnits, Turn, Units};
pub(crate) use variables::Variables;
pub(crate) use zones::{Zone, Zones};

use crate::context::Context;
use crate::defs::{Definitions, Loadout};
use crate::event::{Event, EventKind, Origin, Outcome};
use crate::id::{DoorId, EffectsId, Id, KindId, List, Millis, TeamId, UnitId};
use crate::limits::{self, Limit};
use crate::space::{Doors, Point, Space, Terrain};

/// A queued application of a list of effects to one unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub(crate) source: UnitId,
    pub(crate) target: UnitId,
    pub(crate) effects: EffectsId,
    pub(crate) origin: Origin,
    pub(crate) part: Part,
    /// The point of impact, if not the target. Summons appear here, and knockback pushes away from
    /// it.
    pub(crate) point: Option<Point>,
    /// The multiplier on the impact's damage and healing.
    pub(crate) scale: f64,
    pub(crate) stacks: u32,
    /// The amount of damage or healing that triggered the impact, as for a proc.
    pub(crate) amount: i64,
    /// The length of the chain of effects that led to this one, which is capped to stop proc loops.
    pub(crate) depth: u8,
    /// The number of units that the same area hit.
    pub(crate) hits: u16,
    /// The unit that the target is paired with, as by a tether.
    pub(crate) partner: Option<UnitId>,
    /// The serial number of a snapshot that the source keeps for these effects, or 0 for none.
    pub(crate) snapshot: u32,
    /// Whether the effects are those of an aura's tick or expiry.
    pub(crate) is_tick: bool,
    /// Whether the damage or healing skips the source's multipliers, and is never critical.
    pub(crate) is_flat: bool,
    /// Whether the target has blocked the damage.
    pub(crate) is_blocked: bool,
}

impl Impact {
    pub(crate) fn new(source: UnitId, target: UnitId, effects: EffectsId, origin: Origin) -> Self {
        let part = Part::All;
        Self {
            source,
            target,
            effects,
            origin,
            part,
            point: None,
            scale: 1.0,
            stacks: 1,
            amount: 0,
            depth: 0,
            hits: 1,
            partner: None,
            snapshot: 0,
            is_tick: false,
            is_flat: false,
            is_blocked: false,
        }
    }
}

impl ActiveAura {
    /// The impact of this aura's `effects` on `bearer`, scaled by its stacks.
    pub(crate) fn impact(&self, bearer: UnitId, effects: EffectsId) -> Impact {
        let impact = Impact::new(self.source, bearer, effects, Origin::Aura(self.aura));
        Impact { scale: self.stacks.into(), stacks: self.stacks, partner: self.partner, ..impact }
    }
}

/// Which effects of a list an impact applies. An ability that hits many targets is split, so that
/// its effects on the caster happen only once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    All,
    /// Only the effects on the unit that was hit.
    Hit,
    /// Only the effects that name their own recipient with `on`, such as the caster or its pet.
    SideEffects,
}

/// A world's whole state.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) now: Millis,
    /// When the current step ends.
    pub(crate) step_ends: Millis,
    /// When the current time slice of the AI ends.
    pub(crate) slice_ends: Millis,
    /// The bucket of the think schedule that runs at the end of the current time slice.
    pub(crate) bucket: usize,
    pub(crate) seed: u64,
    /// The time between two thoughts of a unit.
    pub(crate) think_interval: Millis,
    /// How far ahead of its start the AI queues a cast.
    pub(crate) queue_ahead: Millis,
    /// When walking units were last moved, which is at the end of each step and of each time slice.
    pub(crate) moved_at: Millis,
    pub(crate) units: Units,
    pub(crate) teams: Teams,
    /// Whether any team has ever had an ally. While it is false, alliance checks are skipped.
    pub(crate) has_had_alliances: bool,
    /// Whether any team has a plan. Most worlds have none, and then never look for one.
    pub(crate) has_plans: bool,
    pub(crate) relations: Relations,
    /// `None` until a door has been opened or closed.
    pub(crate) doors: Option<Arc<Doors>>,
    pub(crate) kind_counts: List<KindId, KindCounts>,
    pub(crate) variables: Variables,
    pub(crate) names: names::GivenNames,
    /// The loadouts that units share which differ from their kind in level alone.
    pub(crate) loadouts_by_level: BTreeMap<(KindId, i32), Arc<Loadout>>,
    pub(crate) zones: Zones,
    pub(crate) timers: Timers,
    /// The queue of effects waiting to be applied, in order.
    pub(crate) impacts: VecDeque<Impact>,
    pub(crate) events: Vec<Event>,
    /// How many of `events` have been returned to the caller.
    pub(crate) shown: usize,
    /// The units that are walking.
    pub(crate) movers: Vec<UnitId>,
    /// The units whose opponents or haters have changed since the queues were last resolved.
    pub(crate) hostility_changed: VecDeque<UnitId>,
    /// Foes that a team has just gained, and that its companions have yet to become hostile to.
    pub(crate) new_foes: VecDeque<(TeamId, UnitId)>,
    /// The hostility that units have taken on in support of another team.
    pub(crate) borrowed_hostility: Vec<BorrowedHostility>,
    /// Whether an opponent has been added since `borrowed_hostility` was last reviewed.
    pub(crate) borrowed_hostility_dirty: bool,
    /// Teams whose alliances a death or a revival has affected, each with whether one was restored.
    pub(crate) alliances_changed: VecDeque<(TeamId, bool)>,
    /// The largest aggro radius of any behaviour, or 0 if no kind of unit has a behaviour.
    pub(crate) max_aggro_range: f32,
    /// The units that must choose a target at once, without waiting for their next thought.
    pub(crate) retarget: VecDeque<UnitId>,
    /// Whether a unit has spawned, died, despawned or changed sides since `outcome` was checked.
    pub(crate) outcome_dirty: bool,
    pub(crate) outcome: Option<Outcome>,
    /// The number of effects and timers so far, which measures the work done.
    pub(crate) work: u64,
    /// The value of `work` at which the current step's budget runs out.
    pub(crate) work_limit: u64,
    /// The total cost of all thoughts, in the same units as `work`. It is not limited.
    pub(crate) think_cost: u64,
    pub(crate) query_budget: query_budget::QueryBudget,
    /// Scratch buffers, reused to avoid allocation. They are empty between uses.
    pub(crate) spare_lists: Vec<Vec<UnitId>>,
    pub(crate) ranking: Vec<(u64, UnitId)>,
    /// Whether the next call that advances time appends to the last call's results.
    pub(crate) keeps_results: bool,
    /// The threat gained on the party's foes, by whom and by what. `None` unless the lab has asked for it.
    pub(crate) threat_log: Option<Vec<(UnitId, Origin, f64)>>,
}

impl State {
    /// Creates the state of a world with no units.
    pub(crate) fn new(defs: &Definitions, seed: u64, hosted: bool) -> Self {
        Self {
            now: 0,
            step_ends: defs.rules.step,
            slice_ends: defs.rules.time_slice(),
            bucket: 0,
            seed,
            think_interval: defs.rules.think_interval(),
            queue_ahead: defs
                .rules
                .queue_window
                .unwrap_or(Millis::MAX)
                .min(defs.rules.think_interval()),
            moved_at: 0,
            units: Units::new(defs.rules.slices_per_thought() as usize, hosted),
            teams: Teams::new(
                defs.teams
                    .iter()
                    .map(|team| Team {
                        faction: team.faction,
                        route: team.route.clone(),
                        plan: team.plan.is_given().then(Box::default),
                        ..Team::default()
                    })
                    .collect(),
            ),
            has_had_alliances: false,
            has_plans: defs.teams.iter().any(|team| team.plan.is_given()),
            relations: Relations::new(&defs.factions),
            doors: None,
            kind_counts: defs.kinds.ids().map(|_| KindCounts::default()).collect(),
            variables: Variables { shared: defs.variables.clone(), ..Variables::default() },
            names: names::GivenNames::default(),
            loadouts_by_level: BTreeMap::new(),
            zones: Zones::default(),
            timers: Timers::default(),
            impacts: VecDeque::new(),
            events: Vec::with_capacity(64),
            shown: 0,
            movers: Vec::new(),
            hostility_changed: VecDeque::new(),
            new_foes: VecDeque::new(),
            retarget: VecDeque::new(),
            borrowed_hostility: Vec::new(),
            borrowed_hostility_dirty: false,
            alliances_changed: VecDeque::new(),
            max_aggro_range: if defs.has_behaviours {
                defs.behaviours.iter().map(|one| one.social).fold(0.0, f32::max)
            } else {
                0.0
            },
            outcome_dirty: true,
            outcome: None,
            work: 0,
            work_limit: u64::MAX,
            think_cost: 0,
            query_budget: query_budget::QueryBudget::default(),
            spare_lists: Vec::new(),
            ranking: Vec::new(),
            keeps_results: false,
            threat_log: None,
        }
    }

    /// The context for one call. Its terrain is the game's level (`space`) if there is one, and otherwise
    /// the content's arena with this world's doors.
    pub(crate) fn context<'a>(
        &self,
        defs: &'a Definitions,
        space: Option<&'a dyn Space>,
    ) -> Context<'a> {
        let arena = || Terrain::arena(&defs.arena, self.doors.clone(), self.units.hosted);
        Context::new(defs, space.map_or_else(arena, Terrain::game))
    }

    pub(crate) fn is_door_open(&self, defs: &Definitions, door: DoorId) -> bool {
        self.doors.as_ref().unwrap_or(&defs.arena.doors).open[door.index()]
    }

    /// Allies `team` with a team or one of its members, or ends its alliance if `main` is `None`.
    /// The id in `main` is that of the ally's team.
    pub(crate) fn set_ally(&mut self, team: TeamId, main: Option<(Ally, TeamId)>) {
        self.teams[team].ally = main.map(|main| main.0);
        self.has_had_alliances |= main.is_some();
        if let Some((_, main)) = main.filter(|main| !self.teams[main.1].allies.contains(&team)) {
            self.teams[main].allies.push(team);
        }
    }

    #[inline(always)]
    pub(crate) fn emit(&mut self, kind: EventKind) {
        self.notify_of(&kind);
        self.events.push(Event { at: self.now, kind });
    }

    /// Queues an impact, unless it exceeds the chain depth limit or the step's work budget.
    pub(crate) fn queue_impact(&mut self, impact: Impact) {
        if impact.depth > limits::CHAIN_DEPTH {
            self.report_limit(impact.source, Limit::ChainDepth);
        } else if self.spend_work(impact.source) {
            self.impacts.push_back(impact);
        }
    }

    /// Drops the events that the caller has seen, and frees the capacity left over from a burst.
    #[inline]
    pub(crate) fn forget_returned_events(&mut self) {
        const KEPT_CAPACITY: usize = 1 << 11;
        let shown = std::mem::take(&mut self.shown);
        if shown == self.events.len() {
            self.events.clear()
        } else {
            drop(self.events.drain(..shown))
        }
        if self.events.capacity() > 4 * KEPT_CAPACITY && shown < KEPT_CAPACITY {
            self.events.shrink_to(KEPT_CAPACITY);
        }
    }

    /// Starts the next time slice, with the next bucket of the think schedule.
    #[inline]
    pub(crate) fn begin_slice(&mut self, length: Millis) {
        self.bucket = if self.bucket + 1 < self.units.buckets() { self.bucket + 1 } else { 0 };
        self.slice_ends += length;
    }

    /// Starts the next step, and frees old slots.
    #[inline]
    pub(crate) fn begin_step(&mut self, length: Millis) {
        self.step_ends += length;
        self.units.free_slots(self.now);
    }

    /// How many turns a unit that is having one now gets before `time`, up to a limit.
    pub(crate) fn turns_before(&self, time: Millis) -> u8 {
        const MOST: Millis = 64;
        let wait = (time - self.now - 1).clamp(0, MOST * self.think_interval);
        (wait as u32 / self.think_interval as u32) as u8
    }

    /// The seconds since walking units were last moved.
    #[inline]
    pub(crate) fn seconds_to_walk(&self) -> f32 {
        ((self.now - self.moved_at) as f64 / 1000.0) as f32
    }

    /// Renews the work budget and the query budget for a new step or time slice.
    pub(crate) fn allow_work(&mut self) {
        self.work_limit = self.work
            + limits::WORK_PER_STEP
            + limits::WORK_PER_AWAKE_UNIT * self.units.awake().len() as u64;
        self.query_budget.allow(limits::QUERIED_UNITS_PER_STEP);
    }

    /// Has a team's plan made again before its next thought.
    pub(crate) fn review_plan(&mut self, team: TeamId) {
        let now = self.now;
        self.has_plans = true;
        self.notify_team(team);
        self.teams[team].plan.get_or_insert_default().review_by(now);
    }

    /// The plan of `unit`'s team, if it has ever needed one.
    pub(crate) fn plan_for(&self, unit: &Unit) -> Option<&Plan> {
        if self.has_plans { self.teams[unit.team].plan.as_deref() } else { None }
    }

    /// Counts one piece of work by `unit`, and returns whether it fits the step's budget. Only the
    /// first overrun in a step is reported.
    pub(crate) fn spend_work(&mut self, unit: UnitId) -> bool {
        self.work += 1;
        if self.work - 1 == self.work_limit {
            self.report_limit(unit, Limit::Work);
        }
        self.work <= self.work_limit
    }

    pub(crate) fn report_limit(&mut self, unit: UnitId, limit: Limit) {
        self.emit(EventKind::LimitReached { unit, limit });
    }

    /// Runs `act` on each unit that `gather` lists. The list is built first, so `act` may change
    /// the state that it came from.
    pub(crate) fn for_each(
        &mut self,
        gather: impl FnOnce(&Self, &mut Vec<UnitId>),
        mut act: impl FnMut(&mut Self, UnitId),
    ) {
        self.with_list(gather, |state, list| list.iter().for_each(|&id| act(state, id)));
    }

    /// Like [`for_each`](Self::for_each), but only for the `most` units nearest to `point`, nearest
    /// first.
    pub(crate) fn for_nearest(
        &mut self,
        (most, point): (usize, Point),
        gather: impl FnOnce(&Self, &mut Vec<UnitId>),
        mut act: impl FnMut(&mut Self, UnitId),
    ) {
        self.with_nearest((most, point), gather, |state, list| {
            list.iter().for_each(|&id| act(state, id))
        });
    }

    /// Like [`for_nearest`](Self::for_nearest), but passes the whole list to `act`.
    pub(crate) fn with_nearest(
        &mut self,
        (most, point): (usize, Point),
        gather: impl FnOnce(&Self, &mut Vec<UnitId>),
        act: impl FnOnce(&mut Self, &[UnitId]),
    ) {
        let mut ranking = std::mem::take(&mut self.ranking);
        let gather = |state: &Self, list: &mut Vec<UnitId>| {
            gather(state, list);
            ranking.extend(list.drain(..).map(|id| {
                // The bits of a non-negative float sort in the same order as its value.
                let far = state.units[id].at(state.now).distance_squared(point).to_bits();
                (u64::from(far) << 32 | u64::from(state.units[id].rng.tie_break()), id)
            }));
            if ranking.len() > most {
                ranking.select_nth_unstable(most);
                ranking.truncate(most);
            }
            ranking.sort_unstable();
            list.extend(ranking.drain(..).map(|ranked| ranked.1));
        };
        self.with_list(gather, act);
        self.ranking = ranking;
    }

    /// Fills a scratch list with `gather`, and passes the whole list to `act`.
    pub(crate) fn with_list(
        &mut self,
        gather: impl FnOnce(&Self, &mut Vec<UnitId>),
        act: impl FnOnce(&mut Self, &[UnitId]),
    ) {
        let mut list = self.spare_lists.pop().unwrap_or_default();
        gather(self, &mut list);
        act(self, &list);
        list.clear();
        self.spare_lists.push(list);
    }
}
