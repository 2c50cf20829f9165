//! What one unit has before it during one thought.

use super::trace::Trace;
use crate::context::Context;
use crate::defs::{Ability, Definitions, Kind, Loadout};
use crate::explanation::Scruple;
use crate::id::{AbilityId, Millis};
use crate::query::formula::Scope;
use crate::query::{reaction_time, relations};
use crate::space::{Point, Terrain};
use crate::state::{Combat, State, Unit};

/// The world from where one unit stands.
#[derive(Clone, Copy)]
pub(super) struct ThinkContext<'a> {
    pub(super) world: &'a Context<'a>,
    pub(super) defs: &'a Definitions,
    pub(super) state: &'a State,
    pub(super) me: &'a Unit,
    pub(super) kind: &'a Kind,
    pub(super) combat: &'a Combat,
    pub(super) loadout: &'a Loadout,
    /// Where it is.
    pub(super) here: Point,
    /// The foe that it means to attack.
    pub(super) focus: Option<&'a Unit>,
    /// Why it is holding its attacks on that foe, if it is.
    pub(super) holding: Option<Scruple>,
    /// A cast that can start by this time is worth queueing now.
    pub(super) queue_horizon: Millis,
    pub(super) trace: Trace<'a>,
}

impl<'a> ThinkContext<'a> {
    #[inline]
    pub(super) fn new(
        world: &'a Context<'a>,
        state: &'a State,
        me: &'a Unit,
        trace: Trace<'a>,
    ) -> Self {
        let defs: &Definitions = world;
        let (kind, combat, focus) =
            (&defs.kinds[me.kind], me.combat(), relations::victim(state, me));
        Self {
            world,
            defs,
            state,
            me,
            kind,
            combat,
            loadout: me.own_loadout.as_deref().unwrap_or(&kind.loadout),
            here: me.at(state.now),
            focus,
            holding: None,
            trace,
            queue_horizon: state.now + state.queue_ahead,
        }
    }

    /// An ability, with this unit's own numbers.
    pub(super) fn ability(&self, id: AbilityId) -> &'a Ability {
        self.me.ability(self.defs, id)
    }

    pub(super) fn terrain(&self) -> Terrain<'a> {
        self.world.terrain
    }

    /// Where a unit is.
    pub(super) fn position_of(&self, unit: &Unit) -> Point {
        unit.at(self.state.now)
    }

    /// Whether it has a cast under way or queued that will outlast this thought.
    pub(super) fn is_busy(&self) -> bool {
        self.combat.queued.is_some()
            || self.combat.cast.as_ref().is_some_and(|cast| cast.ends > self.queue_horizon)
    }

    pub(super) fn main_tank(&self) -> Option<&'a Unit> {
        relations::main_tank(self.state, self.me)
    }

    /// The scope of a gambit that is asking about `candidate`.
    pub(super) fn scope(&self, candidate: &'a Unit, random_bits: u64) -> Scope<'a> {
        Scope {
            it: Some(candidate),
            random_bits,
            perceived: true,
            ..Scope::of(self.defs, self.state, self.me, self.focus)
        }
    }

    /// Whether it has had time to notice what `source` began at `since`.
    pub(super) fn has_noticed(&self, source: &Unit, since: Millis) -> bool {
        reaction_time::has_noticed(&self.kind.ai, self.me, source, since, self.state.now)
    }

    /// Its team and their summons, dead or alive.
    pub(super) fn team(&self) -> impl Iterator<Item = &'a Unit> + use<'a> {
        let state = self.state;
        state.teams[self.me.team].everyone().map(|id| &state.units[id])
    }

    /// The first of its team that lives and that a player has.
    pub(super) fn player(&self) -> Option<&'a Unit> {
        self.team().find(|unit| unit.played && unit.is_alive())
    }

    pub(super) fn foes(&self) -> impl Iterator<Item = &'a Unit> + use<'a> {
        let (state, found) =
            (self.state, self.combat.opponents.iter().filter(|opponent| opponent.found));
        found.map(|opponent| &state.units[opponent.id]).filter(|foe| !foe.status.hidden)
    }
}
