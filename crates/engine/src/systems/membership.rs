//! Moves a unit between teams, and changes its name and who controls it.

use crate::command::{Order, Refusal};
use crate::context::Context;
use crate::defs::{Definitions, Relation, is_valid_name};
use crate::event::{Calm, EventKind};
use crate::id::{FactionId, TeamId, UnitId};
use crate::query::cast_checks::check_value;
use crate::query::{names, relations};
use crate::state::{Ally, Label, State};
use crate::systems::{formation, hostility, movement, waking};

/// Gives a unit a name of the game's choice. One such as `archer#2` is kept for the engine to give.
pub(crate) fn rename(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    name: &str,
) -> Result<(), Refusal> {
    check_value(is_valid_name(name) && names::as_numbered(defs, name).is_none())?;
    match names::find(defs, state, name) {
        Some(holder) if holder != id => return Err(Refusal::NameTaken),
        Some(_) => return Ok(()),
        None => set_name(defs, state, id, name),
    }
    state.emit(EventKind::Renamed { unit: id });
    Ok(())
}

/// Sets a unit's name, which must be free. If its team lists a member of that name, the unit is that member.
pub(crate) fn set_name(defs: &Definitions, state: &mut State, id: UnitId, name: &str) {
    state.names.release(id);
    let unit = &mut state.units[id];
    let member = names::as_member(defs, unit.team, name).filter(|_| unit.owner.is_none());
    let numbered = names::as_numbered(defs, name);
    unit.label = match (member, numbered) {
        (Some(index), _) => Label::Member(index),
        (_, Some((kind, number))) if kind == unit.kind => Label::Number(number),
        _ => {
            state.names.give(id, name);
            Label::Given
        }
    };
    if let Some((kind, number)) = numbered {
        // No later unit of that kind may be given the same number.
        let spawned = &mut state.kind_counts[kind].spawned;
        *spawned = number.max(*spawned);
    }
}

/// Switches a unit's AI off, so that it acts only on commands, or on again.
pub(crate) fn set_played(defs: &Definitions, state: &mut State, id: UnitId, played: bool) {
    let unit = &mut state.units[id];
    let played = played || defs.kinds[unit.kind].player;
    if let Some(charm) = unit.combat.as_mut().and_then(|combat| combat.charm.as_mut()) {
        charm.played = played;
        return;
    }
    (unit.played, unit.motion, unit.brain.leader) = (played, None, None);
    unit.give(Order::Follow);
    if !unit.is_hero() {
        unit.combat.iter_mut().for_each(|combat| combat.attacking &= !played);
        refresh_control(defs, state, id);
    }
}

/// Works out again what drives a unit: its behaviour, its threat table, its party or the game.
pub(crate) fn refresh_control(defs: &Definitions, state: &mut State, id: UnitId) {
    movement::leave_routine(defs, state, id);
    let combat = state.units.combat(id);
    (combat.search, combat.stuck_since, combat.fled_at) = (None, None, None);
    let unfound = combat.opponents.iter_mut().filter(|link| !link.found);
    let found: Vec<_> = unfound
        .map(|link| {
            link.found = true;
            link.id
        })
        .collect();
    combat.leash_graces.clear();
    combat.provoked_at = state.now;
    let inherited = state.units[id].owner.and_then(|owner| state.units.get(owner)?.behaviour);
    let unit = &mut state.units[id];
    (unit.behaviour, unit.motion) = (inherited, None);
    unit.derive_from_kind(defs);
    state.hostility_changed.extend([id].into_iter().chain(found));
    state.retarget.push_back(id);
    waking::wake_followers(defs, state, state.units[id].team);
}

/// Where a unit belongs.
#[derive(Clone, Copy)]
pub(crate) struct Allegiance {
    pub(crate) team: TeamId,
    pub(crate) faction: Option<FactionId>,
    pub(crate) owner: Option<UnitId>,
}

/// Moves a unit and all its summons to another team or owner. Its fights with those who are now its
/// friends end, and a party member joins those of its new team.
pub(crate) fn transfer(ctx: &Context, state: &mut State, id: UnitId, to: Allegiance) {
    let from = state.units[id].team;
    let gather = |state: &State, family: &mut Vec<UnitId>| {
        family.push(id);
        add_summons(state, family);
    };
    state.with_list(gather, |state, family| {
        for &one in family {
            let owner = if one == id { to.owner } else { state.units[one].owner };
            move_one(ctx, state, one, Allegiance { owner, ..to });
        }
        for &one in family {
            make_peace(state, one);
            hostility::join_team_fights(ctx, state, one);
            waking::alert_nearby(ctx, state, one);
        }
    });
    for team in [from, to.team] {
        formation::arrange(ctx, state, team);
        if state.teams[team].plan.is_some() {
            state.review_plan(team);
        }
        state.alliances_changed.push_back((team, false));
    }
    state.outcome_dirty = true;
}

/// Adds to `units` all their summons, and the summons of those in turn.
pub(crate) fn add_summons(state: &State, units: &mut Vec<UnitId>) {
    let mut next = 0;
    while let Some(&unit) = units.get(next) {
        units.extend(&state.units[unit].combat().summons);
        next += 1;
    }
}

/// Takes a unit off its team's lists, and its owner's.
pub(crate) fn leave_rosters(state: &mut State, id: UnitId) {
    state.notify_around(id);
    let unit = &state.units[id];
    let (team, owner) = (unit.team, unit.owner.filter(|&owner| state.units.get(owner).is_some()));
    let roster = &mut state.teams[team];
    for list in [&mut roster.members, &mut roster.summons, &mut roster.tanks] {
        list.retain(|&other| other != id);
    }
    if let Some(owner) = owner {
        let combat = state.units.combat(owner);
        combat.summons.retain(|&other| other != id);
        combat.pet = combat.pet.filter(|&pet| pet != id);
    }
}

fn move_one(defs: &Definitions, state: &mut State, id: UnitId, to: Allegiance) {
    let unit = &state.units[id];
    let (name, from, is_alive) = (names::of(defs, state, unit), unit.team, unit.is_alive());
    let owner = to.owner.filter(|&owner| state.units.get(owner).is_some());
    let is_its_pet = owner.is_some_and(|owner| state.units[owner].combat().pet == Some(id));
    state.teams[from].alive -= u32::from(is_alive && unit.owner.is_none());
    leave_rosters(state, id);

    let unit = &mut state.units[id];
    (unit.team, unit.owner, unit.faction) = (to.team, to.owner, to.faction);
    (unit.brain.leader, unit.brain.waypoint) = (None, 0);
    unit.give(Order::Follow);
    unit.derive_from_kind(defs);
    let roster = &mut state.teams[to.team];
    if to.owner.is_some() { &mut roster.summons } else { &mut roster.members }.push(id);
    roster.tanks.extend(unit.is_tank().then_some(id));
    roster.alive += u32::from(is_alive && to.owner.is_none());
    roster.has_had_members = true;
    if let Some(owner) = owner {
        let combat = state.units.combat(owner);
        combat.summons.push(id);
        combat.pet = if is_its_pet { Some(id) } else { combat.pet };
    }
    set_name(defs, state, id, &name);
    hostility::follow_to_team(state, id, from);
    bring_allies(state, id, from);
    state.units.wake(id);
    let charmer = to.owner.filter(|_| state.units[id].combat().charm.is_some());
    state.emit(EventKind::ChangedTeam { unit: id, charmer });
}

/// Keeps the teams that are allied with this unit in particular allied with it in its new team.
fn bring_allies(state: &mut State, id: UnitId, from: TeamId) {
    let to = state.units[id].team;
    for index in 0..state.teams[from].allies.len() {
        let ally = state.teams[from].allies[index];
        if matches!(state.teams[ally].ally, Some(Ally::Member(member)) if member == id) {
            state.set_ally(ally, (ally != to).then_some((Ally::Member(id), to)));
        }
    }
}

/// Ends a unit's fights with those who are now its friends, or no longer its enemies.
fn make_peace(state: &mut State, id: UnitId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let unit = &state.units[id];
        list.extend(unit.combat().enemies().filter(|&other| {
            let other = &state.units[other];
            let link = unit.combat().opponent(other.id).or(other.combat().opponent(id));
            match relations::relation(state, unit, other) {
                Relation::Friend => true,
                Relation::Neutral => link.is_some_and(|link| link.was_enemy),
                _ => false,
            }
        }));
    };
    state.for_each(gather, |state, other| {
        hostility::end_hostility(state, id, other, Calm::Peace);
        hostility::end_hostility(state, other, id, Calm::Peace);
    });
}
