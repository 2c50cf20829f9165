//! What one unit has before it during one thought.

use super::notes::Notes;
use crate::defs::{Definitions, Gambits, Kind};
use crate::explanation::Scruple;
use crate::id::Millis;
use crate::query::formula::Scope;
use crate::query::{sides, skill};
use crate::realm::Realm;
use crate::space::{Ground, Point};
use crate::state::{Combat, State, Unit};

/// The world from where one unit stands.
#[derive(Clone, Copy)]
pub(super) struct Eyes<'a> {
    pub(super) realm: &'a Realm<'a>,
    pub(super) defs: &'a Definitions,
    pub(super) state: &'a State,
    pub(super) me: &'a Unit,
    pub(super) kind: &'a Kind,
    pub(super) combat: &'a Combat,
    pub(super) gambits: &'a Gambits,
    /// Where it is.
    pub(super) here: Point,
    /// The foe that it means to attack.
    pub(super) focus: Option<&'a Unit>,
    /// Why it is holding its attacks on that foe, if it is.
    pub(super) holding: Option<Scruple>,
    /// A cast that can start by this time is worth queueing now.
    pub(super) horizon: Millis,
    pub(super) notes: Notes<'a>,
}

impl<'a> Eyes<'a> {
    #[inline]
    pub(super) fn new(
        realm: &'a Realm<'a>,
        state: &'a State,
        me: &'a Unit,
        notes: Notes<'a>,
    ) -> Self {
        let defs: &Definitions = realm;
        let (kind, combat, focus) = (&defs.kinds[me.kind], me.combat(), sides::victim(state, me));
        Self {
            realm,
            defs,
            state,
            me,
            kind,
            combat,
            gambits: combat.gambits.as_ref().unwrap_or(&kind.gambits),
            here: me.at(state.now),
            focus,
            holding: None,
            notes,
            horizon: state.now + state.foresight,
        }
    }

    pub(super) fn ground(&self) -> Ground<'a> {
        self.realm.ground
    }

    /// Where a unit is.
    pub(super) fn place(&self, unit: &Unit) -> Point {
        unit.at(self.state.now)
    }

    /// Whether it has a cast under way or queued that will outlast this thought.
    pub(super) fn is_busy(&self) -> bool {
        self.combat.queued.is_some()
            || self.combat.cast.as_ref().is_some_and(|cast| cast.ends > self.horizon)
    }

    pub(super) fn main_tank(&self) -> Option<&'a Unit> {
        sides::main_tank(self.state, self.me)
    }

    /// The scope of a gambit that is asking about `candidate`.
    pub(super) fn scope(&self, candidate: &'a Unit, luck: u64) -> Scope<'a> {
        Scope {
            it: Some(candidate),
            luck,
            perceived: true,
            ..Scope::of(self.defs, self.state, self.me, self.focus)
        }
    }

    /// Whether it has had time to notice what `source` began at `since`.
    pub(super) fn has_noticed(&self, source: &Unit, since: Millis) -> bool {
        skill::has_noticed(&self.kind.ai, self.me, source, since, self.state.now)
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
