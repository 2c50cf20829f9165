//! The read-only view of the world that every stage of one AI update shares.

use std::cell::Cell;

use super::trace::Trace;
use crate::context::Context;
use crate::defs::{Ability, Definitions, Kind, Loadout};
use crate::defs::{Gambit, Id};
use crate::explanation::Scruple;
use crate::id::{AbilityId, Millis};
use crate::query::formula::Scope;
use crate::query::{bodies, reaction_time, relations};
use crate::space::Heading;
use crate::space::{Point, Terrain};
use crate::state::Plan;
use crate::state::{Combat, State, Unit};

/// The thinking unit (`me`), the world around it, and what this thought has decided so far.
#[derive(Clone, Copy)]
pub(super) struct ThinkContext<'a> {
    pub(super) world: &'a Context<'a>,
    pub(super) defs: &'a Definitions,
    pub(super) state: &'a State,
    pub(super) me: &'a Unit,
    pub(super) kind: &'a Kind,
    pub(super) combat: &'a Combat,
    pub(super) loadout: &'a Loadout,
    /// The plan of the unit's team, if it has met a boss mechanic or has a raid plan.
    pub(super) plan: Option<&'a Plan>,
    /// The unit's current position.
    pub(super) here: Point,
    /// The foe that the unit intends to attack.
    pub(super) focus: Option<&'a Unit>,
    /// The furthest distance from which the unit can attack `focus`, with what it can use now.
    pub(super) reach: f32,
    /// The reason, if any, that the unit is holding its attacks on `focus`.
    pub(super) holding: Option<Scruple>,
    /// The way that a boss mechanic needs the unit to face, if one does.
    pub(super) must_face: Option<Heading>,
    /// A cast that can start by this time is worth queueing now.
    pub(super) queue_horizon: Millis,
    pub(super) trace: Trace<'a>,
    /// The first time at which this thought could come out otherwise, with no notification.
    pub(super) deadline: &'a Cell<Millis>,
}

impl<'a> ThinkContext<'a> {
    #[inline(always)]
    pub(super) fn new(
        world: &'a Context<'a>,
        state: &'a State,
        me: &'a Unit,
        plan: Option<&'a Plan>,
        trace: Trace<'a>,
        deadline: &'a Cell<Millis>,
    ) -> Self {
        let defs: &Definitions = world;
        let (kind, combat, focus) =
            (&defs.kinds[me.kind], me.combat(), relations::living_target(state, me));
        let loadout = me.own_loadout.as_deref().unwrap_or(&kind.loadout);
        Self {
            world,
            defs,
            state,
            me,
            kind,
            combat,
            loadout,
            reach: loadout.reach,
            here: me.at(state.now),
            focus,
            holding: None,
            plan,
            must_face: None,
            trace,
            deadline,
            queue_horizon: state.now + state.queue_ahead,
        }
    }

    /// Keeps the unit from [waiting](super::waiting), as the thought has read something that can change at any moment.
    #[inline(always)]
    pub(super) fn stay_alert(&self) {
        self.deadline.set(self.state.now);
    }

    /// Whether the unit could still skip its next turn.
    #[inline(always)]
    pub(super) fn may_wait(&self) -> bool {
        self.deadline.get() > self.state.now
    }

    /// Makes the unit think again by `time`.
    #[inline(always)]
    pub(super) fn wait_until(&self, time: Millis) {
        self.deadline.set(self.deadline.get().min(time));
    }

    /// Makes the unit think again once it could queue a cast that starts at `time`.
    #[inline(always)]
    pub(super) fn wait_to_queue_for(&self, time: Millis) {
        self.wait_until(time - self.state.queue_ahead);
    }

    /// An ability, with this unit's own numbers.
    pub(super) fn ability(&self, id: AbilityId) -> &'a Ability {
        self.me.ability(self.defs, id)
    }

    /// The nearest distance from which the unit can attack. It has none once it has to close in.
    pub(super) fn min_reach(&self) -> f32 {
        if self.reach < self.loadout.reach { 0.0 } else { self.loadout.min_reach }
    }

    pub(super) fn terrain(&self) -> &'a Terrain<'a> {
        &self.world.terrain
    }

    /// The current position of `unit`.
    pub(super) fn position_of(&self, unit: &Unit) -> Point {
        unit.at(self.state.now)
    }

    /// What the bodies of this unit and `other` add to any range between them.
    #[inline(always)]
    pub(super) fn radii(&self, other: &Unit) -> f32 {
        bodies::radii(self.defs, self.me, other)
    }

    /// Whether the unit has a cast queued, or one in progress that ends after `queue_horizon`.
    pub(super) fn is_busy(&self) -> bool {
        self.combat.queued.is_some()
            || self.combat.cast.as_ref().is_some_and(|cast| cast.ends > self.queue_horizon)
    }

    /// The `move` gambits that the raid plan of the unit's team gives to all its members.
    pub(super) fn raid_plan_gambits(&self) -> &'a [Gambit] {
        self.defs.teams.get(self.me.team.index()).map_or(&[], |team| &team.plan.gambits)
    }

    pub(super) fn main_tank(&self) -> Option<&'a Unit> {
        relations::main_tank(self.state, self.me)
    }

    /// The formula scope in which a gambit's condition is evaluated for `candidate`.
    pub(super) fn scope(&self, candidate: &'a Unit, random_bits: u64) -> Scope<'a> {
        Scope {
            it: Some(candidate),
            random_bits,
            perceived: true,
            ..Scope::of(self.defs, self.state, self.me, self.focus)
        }
    }

    /// Whether the unit's reaction time has passed for something that `source` began at `since`.
    pub(super) fn has_noticed(&self, source: &Unit, since: Millis) -> bool {
        reaction_time::has_noticed(&self.kind.ai, self.me, source, since, self.state.now)
    }

    /// The members of the unit's team and their summons, dead or alive.
    pub(super) fn team(&self) -> impl Iterator<Item = &'a Unit> + use<'a> {
        let state = self.state;
        state.teams[self.me.team].everyone().map(|id| &state.units[id])
    }

    /// The first living, player-controlled unit on the team.
    pub(super) fn player(&self) -> Option<&'a Unit> {
        self.team().find(|unit| unit.played && unit.free_roaming && unit.is_alive())
    }

    /// The opponents that the unit has located and that are not stealthed.
    pub(super) fn foes(&self) -> impl Iterator<Item = &'a Unit> + Clone + use<'a> {
        let (state, found) =
            (self.state, self.combat.opponents.iter().filter(|opponent| opponent.found));
        found
            .map(|opponent| &state.units[opponent.id])
            .filter(|foe| !foe.status.cannot_be_targeted())
    }
}
