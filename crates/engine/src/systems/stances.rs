//! The stance of a unit with a behaviour, and its way back to its routine.

use crate::context::Context;
use crate::defs::{Behaviour, Defence, Definitions, Id, Stance, StatId, Temperament};
use crate::event::{EventKind, Origin};
use crate::id::{Millis, UnitId};
use crate::limits;
use crate::query::alliances::{self, AllianceGroup};
use crate::query::cast_checks;
use crate::query::formula::seconds;
use crate::state::{IdleMovement, Routine, State, Unit};
use crate::systems::{lifecycle, movement, waking};

/// Brings a unit's stance in line with what is so, and announces any change.
pub(crate) fn update(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    let Some(behaviour) = unit.behaviour(defs).filter(|_| unit.is_alive()) else { return };
    let (before, stance) = (unit.stance, stance_of(state, behaviour, unit));
    if stance == before {
        return;
    }
    let now = state.now;
    if before == Stance::Following {
        // It has no post of its own, so its leash runs from where it is.
        let unit = &mut state.units[id];
        unit.routine = Routine::standing(unit.at(now), unit.facing);
    }
    if stance != state.units[id].routine.stance() {
        movement::leave_routine(defs, state, id);
    }
    if stance == Stance::Returning {
        rejoin_patrol(state, id);
        if state.units.hosted {
            state.units.combat(id).stuck_since = Some(now);
        }
    }
    state.units[id].stance = stance;
    state.units.wake(id);
    state.emit(EventKind::Stance { unit: id, stance });
    if stance == Stance::Following
        && behaviour.evade
        && matches!(before, Stance::Engaged | Stance::Fleeing)
    {
        lifecycle::reset(defs, state, id);
    }
    if matches!(stance, Stance::Engaged | Stance::Fleeing) {
        waking::alert_team(state, id);
    }
}

fn stance_of(state: &State, behaviour: &Behaviour, unit: &Unit) -> Stance {
    let (combat, timid) = (unit.combat(), behaviour.temper == Temperament::Timid);
    let team_is_fighting = || {
        let may_help = !timid && unit.stance != Stance::Returning && unit.owner.is_none();
        may_help
            && alliances::most_of(state, AllianceGroup::Team(unit.team), |mate| {
                // A fight against those whom it has given up is none of its business.
                mate.combat()
                    .opponents
                    .iter()
                    .any(|link| link.found && !combat.ignored.contains(&link.id))
            })
    };
    if unit.has_found_anyone() {
        let is_beaten =
            behaviour.defends_by(Defence::Flee) && unit.health_share() < behaviour.flee_below;
        if is_beaten { Stance::Fleeing } else { Stance::Engaged }
    } else if timid && unit.in_combat {
        Stance::Fleeing
    } else if combat.search.is_some() {
        if behaviour.ambush { Stance::Ambushing } else { Stance::Searching }
    } else if team_is_fighting() {
        Stance::MovingUp
    } else if alliances::guide(state, unit).is_some() {
        Stance::Following
    } else if unit.on_routine {
        unit.routine.stance()
    } else {
        Stance::Returning
    }
}

/// The first of a patrol to turn back restarts it, from its nearest waypoint and when it will get
/// there. While others still walk it, it must catch them up.
fn rejoin_patrol(state: &mut State, id: UnitId) {
    let (unit, now) = (&state.units[id], state.now);
    let IdleMovement::Patrol { route, .. } = &unit.routine.movement else { return };
    let members = &state.teams[unit.team].members;
    let keeps_it =
        |mate: &Unit| mate.id != id && (mate.on_routine || mate.stance == Stance::Returning);
    if !members.iter().filter_map(|&mate| state.units.living(mate)).any(keeps_it) {
        let (stop, from) = route.nearest_stop(unit.at(now));
        let arrival = now + (stop.distance(unit.at(now)) / unit.speed.max(0.1) * 1000.0) as Millis;
        for &mate in members {
            if let IdleMovement::Patrol { walked, since, .. } =
                &mut state.units[mate].routine.movement
            {
                (*walked, *since) = (from, arrival);
            }
        }
    }
}

/// Takes up the routine again once a returning unit is back. One with no way back is put there, as
/// is one that a game has failed to bring.
pub(crate) fn arrive(ctx: &Context, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    let (unit, now) = (&state.units[id], state.now);
    if unit.stance != Stance::Returning
        || cast_checks::can_act(unit).is_err()
        || unit.combat().cast.is_some()
    {
        return;
    }
    let (here, home) = (unit.at(now), unit.routine.at(now).0);
    // A game's agents stop short of their goal, and follow ground that rises and falls.
    let (slack, level) = if state.units.hosted { (1.0, home.z) } else { (0.3, here.z) };
    if !here
        .raised(level)
        .within(slack + unit.routine.pace * seconds(state.think_interval) as f32, home)
    {
        let can_walk = unit.loadout(ctx).stats[StatId::SPEED.index()] > 0.0;
        let is_lost =
            unit.combat().stuck_since.is_some_and(|since| now - since >= limits::WAY_HOME);
        if can_walk
            && !is_lost
            && ctx.terrain.route(here, ctx.terrain.nearest_walkable(home)).is_some()
        {
            return;
        }
        movement::displace(ctx, state, id, home, Origin::Script);
    }
    if behaviour.evade {
        lifecycle::reset(ctx, state, id);
    }
    state.units.resume_routine(id);
    waking::wake_nearby(ctx, state, id);
    update(ctx, state, id);
}
