//! Ends the waits of the units whose AI a change concerns. `brain::waiting` says when a unit may wait.
//!
//! A waiting unit depends only on itself, its team, its opponents and the ground that it stands on.
//! Most changes to those are events, so they are handled here. The few others call these methods.

use super::{State, Zone};
use crate::event::EventKind;
use crate::id::{TeamId, UnitId};
use crate::limits;

impl State {
    /// Ends the waits that an event concerns.
    #[inline(always)]
    pub(super) fn notify_of(&mut self, event: &EventKind) {
        use EventKind::*;
        match *event {
            HealthChanged { unit, .. } | Queued { unit, .. } => self.units.notify(unit),
            CastStarted { unit, .. }
            | CastDelayed { unit, .. }
            | CastFinished { unit, .. }
            | Channelled { unit, .. }
            | CastStopped { unit, .. }
            | Interrupted { target: unit, .. } => self.notify_with_haters(unit),
            Spawned { unit, .. }
            | Despawned { unit }
            | Died { unit, .. }
            | Revived { unit, .. }
            | Reset { unit, .. }
            | AuraApplied { target: unit, .. }
            | AuraEnded { target: unit, .. }
            | Displaced { unit, .. }
            | Switched { unit, .. }
            | Targeted { unit, .. }
            | Stance { unit, .. }
            | Phase { unit, .. }
            | CombatEntered { unit }
            | CombatLeft { unit }
            | LoadoutChanged { unit }
            | ChangedTeam { unit, .. }
            | ChangedFaction { unit, .. }
            | Allied { unit, .. } => self.notify_around(unit),
            Hostile { unit, target, .. } | Found { unit, target } | Calmed { unit, target, .. } => {
                self.notify_around(unit);
                self.notify_around(target);
            }
            ChangedRelation { .. } | Door { .. } => self.units.notify_all(),
            // A blow matters only by its threat, or by making a monster flee. Those notify by themselves, as zones do.
            Damage { .. }
            | Healed { .. }
            | ResourceChanged { .. }
            | Missed { .. }
            | Parried { .. } => {}
            Blocked { .. } | Immune { .. } | Taunted { .. } | Launched { .. } => {}
            Telegraph { .. } | Caught { .. } | Unmet { .. } | Fell { .. } | Thrown { .. } => {}
            Refused { .. } | HostEffect { .. } | Said { .. } | Renamed { .. } => {}
            Credited { .. } | LimitReached { .. } | Ended { .. } => {}
        }
    }

    /// Ends the waits of a unit, of its team, and of those who are hostile to it.
    #[inline(never)]
    pub(crate) fn notify_around(&mut self, id: UnitId) {
        if let Some(team) = self.units.get_or_removed(id).map(|unit| unit.team) {
            self.notify_team(team);
            self.notify_with_haters(id);
        }
    }

    /// Ends the waits in a team. Nobody waits in a crowd, and newcomers join at the end of a list, so
    /// the first few of each list are enough.
    pub(crate) fn notify_team(&mut self, team: TeamId) {
        let team = &self.teams[team];
        for list in [&team.members, &team.summons] {
            list.iter().take(limits::CROWD).for_each(|&id| self.units.notify(id));
        }
    }

    #[inline(never)]
    fn notify_with_haters(&mut self, id: UnitId) {
        self.units.notify(id);
        for index in 0..limits::CROWD {
            let haters = self.units.get(id).map(|unit| &unit.combat().hostile_from);
            let Some(&hater) = haters.and_then(|haters| haters.get(index)) else { break };
            self.units.notify(hater);
        }
    }

    /// Ends the waits of those whom a new zone covers.
    pub(crate) fn notify_of_zone(&mut self, zone: &Zone) {
        if self.units.hosted {
            return;
        } else if zone.moves && self.zones.moving().len() <= 1 {
            // It could go anywhere. Nobody who dodges begins a wait while there is such a zone.
            return self.units.notify_all();
        }
        let range = zone.footprint.shape.reach() + Zone::MARGIN;
        let gather = |state: &Self, list: &mut Vec<UnitId>| {
            state.units.near_bounds(zone.footprint.origin, range, |unit| list.push(unit.id))
        };
        self.for_each(gather, |state, id| state.units.notify(id));
    }
}
