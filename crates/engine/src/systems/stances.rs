//! The open-world AI state machine (`Stance`: patrolling, engaged, returning and so on), and a
//! monster's return home after a fight.

use crate::context::Context;
use crate::defs::{Behaviour, Defence, Id, Stance, StatId, Temperament};
use crate::event::{EventKind, Origin};
use crate::id::{Millis, UnitId};
use crate::limits;
use crate::query::alliances::{self, AllianceGroup};
use crate::query::cast_checks;
use crate::query::formula::seconds;
use crate::state::{IdleMovement, Routine, State, Unit};
use crate::systems::{lifecycle, movement, waking};

/// Recomputes the stance of a unit with a behaviour. If it has changed, this runs the transition
/// and emits a `Stance` event.
pub(crate) fn update(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    let Some(behaviour) = unit.behaviour(ctx).filter(|_| unit.is_alive()) else { return };
    let (before, stance) = (unit.stance, stance_of(state, behaviour, unit));
    let fled_at = unit.combat().fled_at;
    if fled_at.is_some() != (is_beaten(behaviour, unit) && unit.has_found_anyone()) {
        state.units.combat(id).fled_at = fled_at.xor(Some(state.now));
    }
    if stance == before {
        return;
    }
    let now = state.now;
    if before == Stance::Following {
        // A follower has no post of its own, so measure its leash from where it stopped following.
        let unit = &mut state.units[id];
        unit.routine = Routine::standing(unit.at(now), unit.facing);
    }
    if stance != state.units[id].routine.stance() {
        movement::leave_routine(ctx, state, id);
    }
    if stance == Stance::Returning {
        rejoin_patrol(state, id);
        if state.units.hosted {
            // Start the clock for `limits::WAY_HOME`, in case the game never walks the unit home.
            state.units.combat(id).stuck_since = Some(now);
        }
    }
    state.units[id].stance = stance;
    state.units.wake(id);
    state.emit(EventKind::Stance { unit: id, stance });
    // A follower never returns to a post, so its evade reset happens here and not in `arrive`.
    if stance == Stance::Following
        && behaviour.evade
        && matches!(before, Stance::Engaged | Stance::Fleeing)
    {
        lifecycle::reset(ctx, state, id);
    }
}

/// Whether a unit that flees at low health is that low.
fn is_beaten(behaviour: &Behaviour, unit: &Unit) -> bool {
    behaviour.defends_by(Defence::Flee) && unit.health_share() < behaviour.flee_below
}

/// The stance that a unit should be in now. The cases are in priority order.
fn stance_of(state: &State, behaviour: &Behaviour, unit: &Unit) -> Stance {
    let (combat, timid) = (unit.combat(), behaviour.temper == Temperament::Timid);
    let team_is_fighting = || {
        let may_help = !timid && unit.stance != Stance::Returning && unit.owner.is_none();
        may_help
            && alliances::majority(state, AllianceGroup::Team(unit.team), |mate| {
                // Do not assist against opponents that this unit has given up as unreachable.
                mate.combat()
                    .opponents
                    .iter()
                    .any(|link| link.found && !combat.unreachable.contains(&link.id))
            })
    };
    if unit.has_found_anyone() {
        let has_fled = combat.fled_at.is_some_and(|then| state.now - then >= behaviour.flee_time);
        if is_beaten(behaviour, unit) && !has_fled { Stance::Fleeing } else { Stance::Engaged }
    } else if timid && unit.in_combat {
        Stance::Fleeing
    } else if combat.search.is_some() {
        if behaviour.ambush { Stance::Ambushing } else { Stance::Searching }
    } else if team_is_fighting() {
        Stance::MovingUp
    } else if alliances::unit_to_follow(state, unit).is_some() {
        Stance::Following
    } else if unit.on_routine {
        unit.routine.stance()
    } else {
        Stance::Returning
    }
}

/// Restarts a team's patrol if `id` is the first member to return to it. The patrol resumes from
/// the waypoint nearest to the unit, at the time when the unit will arrive there. If a teammate is
/// still patrolling or is already returning, the patrol is unchanged and the unit must catch up.
fn rejoin_patrol(state: &mut State, id: UnitId) {
    let (unit, now) = (&state.units[id], state.now);
    let IdleMovement::Patrol { route, .. } = &unit.routine.movement else { return };
    let members = &state.teams[unit.team].members;
    let is_on_patrol =
        |mate: &Unit| mate.id != id && (mate.on_routine || mate.stance == Stance::Returning);
    if !members.iter().filter_map(|&mate| state.units.living(mate)).any(is_on_patrol) {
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

/// Puts a returning unit back on its idle routine once it is home, and resets it if it evades. The
/// unit is teleported home if it cannot walk there, or if the host has not brought it there within
/// `limits::WAY_HOME`.
pub(crate) fn arrive(ctx: &Context, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    let (unit, now) = (&state.units[id], state.now);
    if unit.stance != Stance::Returning
        || cast_checks::can_act(unit).is_err()
        || unit.combat().cast.is_some()
    {
        return;
    }
    let (here, home) = (unit.at(now), unit.routine.at(now).0);
    // A game's navigation agents stop short of their goal and follow uneven ground, so a hosted
    // world allows more slack and ignores height.
    let (slack, level) = if state.units.hosted { (1.0, home.z) } else { (0.3, here.z) };
    if !here
        .raised(level)
        .within(slack + unit.routine.pace * seconds(state.think_interval) as f32, home)
    {
        let can_walk = unit.loadout(ctx).stats[StatId::SPEED.index()] > 0.0;
        let is_lost =
            unit.combat().stuck_since.is_some_and(|since| now - since >= limits::WAY_HOME);
        if can_walk && !is_lost && ctx.terrain.has_path(here, ctx.terrain.nearest_walkable(home)) {
            return;
        }
        movement::teleport(ctx, state, id, home, Origin::Script);
    }
    // A unit that still has an opponent left its post only to cast, and has given up nothing.
    if behaviour.evade && state.units[id].combat().opponents.is_empty() {
        lifecycle::reset(ctx, state, id);
    }
    state.units.resume_routine(id);
    waking::wake_nearby(ctx, state, id);
    update(ctx, state, id);
}
