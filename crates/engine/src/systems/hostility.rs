//! Who is hostile to whom. Opponents, table entries, haters and a team's foes are four views of
//! one set of links, and only this module makes or breaks one.

use crate::defs::{Definitions, Relation};
use crate::event::{Calm, Cause, EventKind};
use crate::id::{TeamId, UnitId};
use crate::query::sides;
use crate::state::{Opponent, State};

/// Makes `id` hostile to `other`, if both live and they are not friends. Returns whether it now is.
#[inline]
pub(crate) fn engage(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    other: UnitId,
    cause: Cause,
) -> bool {
    state.units[id].combat().opponent(other).is_some() || link(defs, state, id, other, cause)
}

fn link(defs: &Definitions, state: &mut State, id: UnitId, other: UnitId, cause: Cause) -> bool {
    let (Some(unit), Some(foe)) = (state.units.living(id), state.units.living(other)) else {
        return false;
    };
    if sides::are_friends(state, unit, foe) {
        return false;
    }
    let (rules, team, now) = (defs.kinds[unit.kind].threat, foe.team, state.now);
    let combat = state.units.combat(id);
    if combat.opponents.is_empty() {
        combat.table.reset();
        combat.table_time = now;
        // Content vouches for its rules.
        combat.table.set_rules(rules).ok();
    }
    if let Some(evicted) = combat.table.track(other) {
        release(state, id, evicted, Calm::Crowded);
    }
    state.units.combat(id).opponents.push(Opponent { id: other, cause, since: now });
    state.units.combat(other).haters.push(id);
    let foes = &mut state.teams[team].foes;
    match foes.iter_mut().find(|foe| foe.0 == id) {
        Some(foe) => foe.1 += 1,
        None => {
            foes.push((id, 1));
            state.new_foes.push_back((team, id));
        }
    }
    state.unsettled.extend([id, other]);
    state.emit(EventKind::Hostile { unit: id, target: other, cause });
    true
}

/// A harmful act makes both hostile.
pub(crate) fn provoke(defs: &Definitions, state: &mut State, source: UnitId, target: UnitId) {
    engage(defs, state, target, source, Cause::Attacked);
    engage(defs, state, source, target, Cause::Attacking);
}

/// Ends the hostility of `id` to `other`, and its threat with it.
pub(crate) fn release(state: &mut State, id: UnitId, other: UnitId, why: Calm) {
    let combat = state.units.combat(id);
    let Some(index) = combat.opponents.iter().position(|opponent| opponent.id == other) else {
        return;
    };
    combat.opponents.remove(index);
    combat.table.remove(other);
    state.units.combat(other).haters.retain(|&hater| hater != id);
    state.teams[state.units[other].team].foes.retain_mut(|foe| {
        foe.1 -= u32::from(foe.0 == id);
        foe.1 > 0
    });
    if state.units[id].target == Some(other) {
        state.undecided.push_back(id);
    }
    state.unsettled.extend([id, other]);
    state.emit(EventKind::Calmed { unit: id, target: other, why });
}

/// Breaks every link to and from a unit.
pub(crate) fn release_all(state: &mut State, id: UnitId, why: Calm) {
    while let Some(opponent) = state.units[id].combat().opponents.last() {
        release(state, id, opponent.id, why);
    }
    while let Some(&hater) = state.units[id].combat().haters.last() {
        release(state, hater, id, why);
    }
}

/// Makes a unit hostile to its enemies, nearest first, as far as its table has room.
pub(crate) fn whistle(defs: &Definitions, state: &mut State, id: UnitId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let unit = &state.units[id];
        let enemies = state
            .units
            .iter()
            .filter(|other| sides::relation(state, unit, other) == Relation::Enemy);
        list.extend(enemies.map(|other| other.id));
        state.units.sort_by_distance(list, unit.position);
    };
    state.for_each(gather, |state, enemy| join(defs, state, id, enemy, Cause::Whistle));
}

/// Turns a team's companions on a foe that has turned on one of the team.
pub(crate) fn rally(defs: &Definitions, state: &mut State, team: TeamId, foe: UnitId) {
    if state.teams[team].foes.iter().any(|known| known.0 == foe) {
        state.for_each(
            |state, list| {
                list.extend(state.teams[team].everyone().filter(|&id| state.units[id].companion))
            },
            |state, companion| join(defs, state, companion, foe, Cause::Teammate),
        );
    }
}

/// Turns a companion that was away on the foes that its team already has.
pub(crate) fn catch_up(defs: &Definitions, state: &mut State, id: UnitId) {
    let (team, companion) = (state.units[id].team, state.units[id].companion);
    state.for_each(
        |state, list| {
            list.extend(state.teams[team].foes.iter().map(|foe| foe.0).filter(|_| companion))
        },
        |state, foe| join(defs, state, id, foe, Cause::Teammate),
    );
}

/// Engages someone who has done nothing to the unit, and so pushes nobody off its table.
pub(crate) fn join(defs: &Definitions, state: &mut State, id: UnitId, other: UnitId, cause: Cause) {
    let unit = &state.units[id];
    if unit.combat().opponents.len() < defs.kinds[unit.kind].threat.capacity as usize {
        engage(defs, state, id, other, cause);
    }
}
