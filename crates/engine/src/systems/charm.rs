//! Charm (mind control). A charmed unit moves to its charmer's team as a pet, so every rule about
//! friends, pets and orders holds for it, and it moves back when the charm ends.

use crate::context::Context;
use crate::defs::Control;
use crate::event::{Cause, Ending, Stop};
use crate::id::UnitId;
use crate::query::relations;
use crate::state::{ActiveAura, Charm, State, Timer, Unit};
use crate::systems::membership::{self, Allegiance};
use crate::systems::{auras, casting, hostility};

/// Makes a unit's allegiance agree with its auras: it serves the caster of its oldest charm. A charm
/// ends if its caster has died or reset, or was the unit's friend.
#[inline]
pub(crate) fn update(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    if unit.status.controls.has(Control::Charm) || unit.combat().charm.is_some() {
        review(ctx, state, id);
    }
}

#[cold]
fn review(ctx: &Context, state: &mut State, id: UnitId) {
    let is_charm =
        |it: &&ActiveAura| ctx.auras[it.aura].control == Some(Control::Charm) && !it.is_suppressed;
    loop {
        let unit = &state.units[id];
        let applied = unit.combat().auras.iter().find(is_charm).copied();
        let charmer = applied.and_then(|applied| {
            let caster = state.units.living(applied.source)?;
            (caster.disengaged_at < applied.since).then_some(caster)
        });
        let served = unit.combat().charm.and(unit.owner);
        match (applied, charmer) {
            _ if served == charmer.map(|it| it.id) && charmer.is_some() == applied.is_some() => {
                return;
            }
            _ if served.is_some() => release(ctx, state, id),
            (_, Some(charmer)) if can_serve(state, unit, charmer) => {
                begin(ctx, state, id, charmer.id)
            }
            _ => {
                let is_it = |other: &ActiveAura| Some(other.serial) == applied.map(|it| it.serial);
                auras::end_where(ctx, state, id, 1, Ending::Removed, is_it);
            }
        }
    }
}

fn can_serve(state: &State, unit: &Unit, charmer: &Unit) -> bool {
    !relations::are_friends(state, unit, charmer) && !is_owned_by(state, charmer.id, unit.id)
}

/// Whether `id` is `master`, or its summon at any remove.
fn is_owned_by(state: &State, id: UnitId, master: UnitId) -> bool {
    std::iter::successors(Some(id), |&id| state.units.get(id)?.owner).any(|it| it == master)
}

fn begin(ctx: &Context, state: &mut State, id: UnitId, charmer: UnitId) {
    casting::stop(ctx, state, id, Stop::Controlled);
    let Unit { team, faction, owner, is_pet, played, .. } = state.units[id];
    state.units.combat(id).charm = Some(Charm { team, faction, owner, is_pet, played });
    state.teams[team].charmed += u32::from(owner.is_none());
    let unit = &mut state.units[id];
    (unit.is_pet, unit.played, unit.orphan) = (true, false, false);
    let Unit { team, faction, .. } = state.units[charmer];
    change_sides(ctx, state, id, Allegiance { team, faction, owner: Some(charmer) });
}

/// Sends a charmed unit back to where it belongs, hostile to its charmer. It does nothing to any other.
#[inline]
pub(crate) fn release(ctx: &Context, state: &mut State, id: UnitId) {
    let Some(Charm { team, faction, owner, is_pet, played }) = state.units[id].combat().charm
    else {
        return;
    };
    state.units.combat(id).charm = None;
    state.teams[team].charmed -= u32::from(owner.is_none());
    let master = owner.and_then(|owner| state.units.get(owner));
    // A summon that has come to own its summoner has nobody to go back to, and leaves the world. So
    // does a pet whose owner has left, or has called another.
    let is_replaced = is_pet && master.is_none_or(|master| master.combat().pet.is_some());
    let is_stranded = owner.is_some_and(|owner| is_replaced || is_owned_by(state, owner, id));
    let home = match master.filter(|_| !is_stranded) {
        Some(master) => Allegiance { team: master.team, faction: master.faction, owner },
        None => {
            let team = if state.teams.has(team) { team } else { state.units[id].team };
            Allegiance { team, faction, owner: owner.filter(|_| !is_stranded) }
        }
    };
    let (orphan, charmer) =
        (owner.is_some() && !master.is_some_and(Unit::is_alive), state.units[id].owner);
    let unit = &mut state.units[id];
    (unit.is_pet, unit.played, unit.orphan) = (is_pet && home.owner.is_some(), played, orphan);
    change_sides(ctx, state, id, home);
    if let Some(owner) = home.owner.filter(|&owner| is_pet && state.units.get(owner).is_some()) {
        state.units.combat(owner).pet.get_or_insert(id);
    }
    if is_stranded {
        state.timers.set(state.now, id, Timer::Despawn);
    } else if let Some(charmer) = charmer {
        hostility::engage(ctx, state, id, charmer, Cause::Attacked);
    }
}

/// Has the units that `charmer` has charmed reviewed, as it dies, resets or leaves.
pub(crate) fn review_servants(state: &mut State, charmer: UnitId) {
    let summons = state.units[charmer].combat().summons.iter();
    state.hostility_changed.extend(summons.filter(|&&it| state.units[it].combat().charm.is_some()));
}

fn change_sides(ctx: &Context, state: &mut State, id: UnitId, to: Allegiance) {
    state.units.combat(id).attacking = false;
    state.units[id].target = None;
    membership::refresh_control(ctx, state, id);
    membership::transfer(ctx, state, id, to);
    // A summon takes its behaviour from its owner, which it has only now.
    membership::refresh_control(ctx, state, id);
}
