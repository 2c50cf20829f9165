//! Brings a loaded world in line with content that has been edited.

use super::catalogue::Catalogue;
use crate::defs::Cue;
use crate::event::Calm;
use crate::id::{NEVER, UnitId};
use crate::query::senses;
use crate::realm::Realm;
use crate::state::{Habit, State, Timer};
use crate::systems::{
    auras, calming, formation, hostility, motion, script, spawning, upkeep, waking,
};

/// `before` and `now` name what the content had, and has. The next step does the rest.
pub(super) fn refit(realm: &Realm, state: &mut State, before: &Catalogue, now: &Catalogue) {
    state.census.iter_mut().for_each(|census| census.fired = 0);
    state.census_changed = true;
    state.units.wake_all();
    let everyone: Vec<_> = state.units.iter().map(|unit| unit.id).collect();
    for id in everyone {
        routine(realm, state, id);
        upkeep::set_rates(realm, state, id);
        upkeep::keep_regenerating(realm, state, id);
        waking::stir(realm, state, id);
        if state.units[id].combat.is_some() {
            threat(realm, state, id);
            ticks(realm, state, id);
            triggers(realm, state, id, before, now);
            // A queued cast may have been waiting for one that is no more.
            state.timers.set(state.now, id, Timer::Queue);
            state.unsettled.push_back(id);
            state.undecided.push_back(id);
        }
    }
    state.teams.ids().for_each(|team| formation::arrange(realm, state, team));
    calming::review(realm, state);
}

/// One that keeps to a post strolls as its behaviour now says.
fn routine(realm: &Realm, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    let Some(behaviour) = senses::behaviour(realm, unit) else {
        return motion::leave_routine(realm, state, id);
    };
    if !matches!(unit.routine.habit, Habit::Patrol { .. }) {
        let post = (unit.routine.post, unit.routine.facing);
        unit.routine = spawning::about_a_post(realm, unit.kind, behaviour, post, unit.dice.lot());
        if unit.on_routine {
            state.units.resume_routine(id);
        }
    }
}

/// A table takes its kind's rules, and those whom it has no more room for are let go.
fn threat(realm: &Realm, state: &mut State, id: UnitId) {
    let rules = realm.kinds[state.units[id].kind].threat;
    state.units.combat(id).table.set_rules(rules).ok();
    loop {
        let combat = state.units[id].combat();
        let spare = combat.opponents.iter().find(|link| !combat.table.contains(link.id));
        match spare.filter(|_| combat.opponents.len() > rules.capacity as usize) {
            Some(link) => hostility::release(state, id, link.id, Calm::Crowded),
            None => return,
        }
    }
}

/// An aura that has gained ticks starts them now.
fn ticks(realm: &Realm, state: &mut State, id: UnitId) {
    for place in 0..state.units[id].combat().auras.len() {
        let now = state.now;
        let applied = &mut state.units.combat(id).auras[place];
        if let Some(every) = realm.auras[applied.aura].every.filter(|_| applied.next_tick == NEVER)
        {
            applied.next_tick = now + every;
            auras::schedule(state, id, place);
        }
    }
}

/// A script that is new starts now, and so does a new timed trigger of one that runs.
fn triggers(realm: &Realm, state: &mut State, id: UnitId, before: &Catalogue, now: &Catalogue) {
    let unit = &state.units[id];
    let (kind, name) = (&realm.kinds[unit.kind], &realm.names.kinds[unit.kind]);
    let Some(running) = unit.combat().script else {
        if kind.is_scripted() && unit.is_alive() && unit.combat().engaged.is_some() {
            script::begin(realm, state, id);
        }
        return;
    };
    for ((place, trigger), cue) in (0..).zip(&kind.triggers).zip(now.triggers(name)) {
        let runs = trigger.phase.is_none() || trigger.phase == running.phase;
        if let Cue::Time(first, _) = trigger.cue
            && runs
            && !before.triggers(name).contains(cue)
        {
            let serial =
                if trigger.phase.is_some() { running.phase_serial } else { running.fight_serial };
            state.timers.set(state.now + first, id, Timer::Trigger(place, serial));
        }
    }
    if let (None, Some(&first)) = (running.phase, kind.phases.first()) {
        script::enter(realm, state, id, first);
    }
}
