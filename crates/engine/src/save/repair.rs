//! Repairs a loaded state, so that it meets the invariants that the rules rely on.
//!
//! Edited content can remove units and zones, and a file can hold anything. Both cases get the same
//! treatment: dangling references are dropped, and each index is made to agree with its data. A
//! valid state passes through unchanged, including the order of its lists.

use std::collections::{BTreeMap, BTreeSet};

use crate::defs::Definitions;
use crate::id::{Millis, NEVER, UnitId};
use crate::limits;
use crate::state::{Cast, Combat, IncomingDamage, Label, Snapshot, State, Unit};
use crate::systems::{loadouts, regen};

pub(super) fn repair(defs: &Definitions, state: &mut State) {
    let everyone: Vec<_> = state.units.iter().map(|unit| unit.id).collect();
    state.teams.repair();
    for &id in &everyone {
        repair_unit(defs, state, id);
    }
    // Owners come before teams, because whether a unit is a member or a summon depends on them.
    repair_owners(state, &everyone);
    repair_teams(state, &everyone);
    repair_hostility(state, &everyone);
    repair_zones(state, &everyone);

    let walkers = everyone.iter().copied().filter(|&id| state.units[id].motion.is_some());
    let walkers: Vec<_> = walkers.collect();
    state.movers.extend(walkers);
    state.movers.retain(|&id| {
        state.units.get(id).is_some()
            && !std::mem::replace(&mut state.units[id].listed_as_mover, true)
    });
    state.variables.own.retain(|key, _| state.units.get(key.0).is_some());
}

/// Makes `list` hold exactly the items of `all`, once each. Items already in it keep their order.
fn reconcile<T: Ord + Copy>(list: &mut Vec<T>, all: impl IntoIterator<Item = T>) {
    let mut all: BTreeSet<T> = all.into_iter().collect();
    list.retain(|item| all.remove(item));
    list.extend(all);
}

/// Groups the values of (key, value) pairs by key.
fn grouped<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups = BTreeMap::<K, Vec<V>>::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

/// Recomputes a unit's loadout, stats and resource pools. If its maximum health has changed, it
/// keeps the same fraction of health.
fn repair_unit(defs: &Definitions, state: &mut State, id: UnitId) {
    let (unit, now) = (&state.units[id], state.now);
    let (kind, gambits) = (unit.kind, unit.combat().gambits.clone());
    let has_name = state.names.unit(state.names.name(id)) == Some(id);
    let team = state.teams.in_slot_of(unit.team);
    let own =
        loadouts::build(defs, state, kind, unit.loadout(defs).sheet.clone(), gambits.as_ref()).0;
    if !state.teams.has(team) {
        state.teams[team].is_removed = false;
        state.teams.repair();
    }
    let unit = &mut state.units[id];
    unit.team = team;
    match (unit.label, has_name) {
        (Label::Given, false) => unit.label = Label::Number(0),
        (Label::Member(_) | Label::Number(_), true) => state.names.release(id),
        _ => {}
    }
    if let Some(combat) = &mut unit.combat {
        repair_combat(defs, now, combat);
    }
    let before = unit.max_health.clamp(1, limits::AMOUNT);
    unit.set_loadout(own);
    unit.refresh_stats(defs);
    let health = i128::from(unit.health.clamp(0, before)) * i128::from(unit.max_health);
    unit.health = (health as u128).div_ceil(before as u128) as i64;
    unit.pools = regen::fitted_pools(defs, unit, now, false);
}

fn repair_combat(defs: &Definitions, now: Millis, combat: &mut Combat) {
    let is_sound = |cast: &Cast| {
        (0..=now).contains(&cast.started)
            && [cast.started, cast.finishes, cast.ends, now + (1 << 40)].is_sorted()
            && cast.ticks.is_none_or(|ticks| ticks < 1 << 20)
    };
    combat.cast = combat.cast.filter(is_sound);
    combat.incoming.newest = combat.incoming.newest.clamp(0, now / IncomingDamage::BUCKET);
    combat.diminished.retain(|entry| entry.1 < u32::MAX);
    combat.auras.truncate(limits::AURAS_PER_UNIT);
    combat.aura_snapshots.retain(|kept| combat.auras.iter().any(|it| it.serial == kept.0));
    let of_casts = combat.snapshots.iter_mut().map(|kept| &mut kept.2);
    of_casts
        .chain(combat.aura_snapshots.iter_mut().map(|kept| &mut kept.1))
        .for_each(Snapshot::clamp);
    for applied in &mut combat.auras {
        applied.is_suppressed = false;
        let aura = &defs.auras[applied.aura];
        applied.stacks = applied.stacks.clamp(1, aura.max_stacks);
        applied.consumed = applied.consumed.min(applied.stacks);
        applied.absorb = applied.absorb.clamp(0, limits::AMOUNT);
        applied.next_tick = if aura.every.is_some() { applied.next_tick } else { NEVER };
    }
}

/// Breaks cycles of ownership, and makes each unit's summons and pet match the `owner` fields.
fn repair_owners(state: &mut State, everyone: &[UnitId]) {
    for &id in everyone {
        let owner = |unit: &&Unit| state.units.get(unit.owner?);
        let mut line = std::iter::successors(Some(&state.units[id]), owner);
        if line.nth(limits::SUMMONS_PER_TEAM + 1).is_some() {
            // A chain of owners longer than the limit on summons can only come from a damaged save.
            state.units[id].owner = None;
        }
    }
    let owned = everyone.iter().filter_map(|&id| Some((state.units[id].owner?, id)));
    let mut owned = grouped(owned);
    for &id in everyone {
        let own = owned.remove(&id).unwrap_or_default();
        if !own.is_empty() || state.units[id].combat.is_some() {
            let combat = state.units[id].combat.get_or_insert_with(|| Box::new(Combat::new()));
            reconcile(&mut combat.summons, own);
            combat.pet = combat.pet.filter(|pet| combat.summons.contains(pet));
        }
    }
}

/// Rebuilds each team's lists, and the living counts of teams and kinds, from the units.
fn repair_teams(state: &mut State, everyone: &[UnitId]) {
    let mut rosters = grouped(everyone.iter().map(|&id| (state.units[id].team, &state.units[id])));
    for id in state.teams.ids() {
        let (team, roster) = (&mut state.teams[id], rosters.remove(&id).unwrap_or_default());
        let those = |such: fn(&Unit) -> bool| {
            roster.iter().filter(move |unit| such(unit)).map(|unit| unit.id)
        };
        reconcile(&mut team.members, those(|unit| unit.owner.is_none()));
        reconcile(&mut team.summons, those(|unit| unit.owner.is_some()));
        reconcile(&mut team.tanks, those(Unit::is_tank));
        state.has_had_alliances |= team.ally.is_some();
        team.plan.iter_mut().for_each(|plan| plan.tasks.sort_by_key(|task| task.unit));
        state.has_plans |= team.plan.is_some();
        team.alive = those(|unit| unit.owner.is_none() && unit.is_alive()).count() as u32;
    }
    for &id in everyone {
        // A charm needs a living unit with a charmer, and a team for a member to go back to.
        let unit = &mut state.units[id];
        let can_serve = unit.is_alive() && unit.owner.is_some();
        let Some(combat) = &mut unit.combat else { continue };
        combat.charm.take_if(|it| !can_serve || (it.owner.is_none() && !state.teams.has(it.team)));
        if let Some(charm) = combat.charm.filter(|charm| charm.owner.is_none()) {
            state.teams[charm.team].charmed += 1;
        }
    }
    state
        .units
        .iter()
        .for_each(|unit| state.kind_counts[unit.kind].alive += u32::from(unit.is_alive()));
}

/// Drops invalid opponents, and then makes threat tables, haters and teams' foes agree with the
/// opponent lists, which are the source of truth.
fn repair_hostility(state: &mut State, everyone: &[UnitId]) {
    for &id in everyone {
        let Some(mut combat) = state.units[id].combat.take() else { continue };
        let mut seen = BTreeSet::from([id]);
        let lives = |id| state.units.is_alive(id);
        combat.opponents.retain(|link| lives(id) && lives(link.id) && seen.insert(link.id));
        let entries: Vec<_> = combat.table.entries().map(|entry| entry.id()).collect();
        for stranger in entries.into_iter().filter(|other| *other == id || !seen.contains(other)) {
            combat.table.remove(stranger);
        }
        state.units[id].combat = Some(combat);
    }
    let links = || {
        let of =
            |&id: &UnitId| state.units[id].combat().opponents.iter().map(move |link| (link.id, id));
        everyone.iter().flat_map(of)
    };
    let mut hostile_from = grouped(links());
    let mut foes = grouped(links().map(|(hated, hater)| (state.units[hated].team, hater)));
    for id in state.teams.ids() {
        let counts = grouped(foes.remove(&id).into_iter().flatten().map(|foe| (foe, ())));
        reconcile(
            &mut state.teams[id].foes,
            counts.iter().map(|(&foe, links)| (foe, links.len() as u32)),
        );
    }
    for &id in everyone {
        let hostile_from = hostile_from.remove(&id).unwrap_or_default();
        if !hostile_from.is_empty() || state.units[id].combat.is_some() {
            let combat = state.units[id].combat.get_or_insert_with(|| Box::new(Combat::new()));
            reconcile(&mut combat.hostile_from, hostile_from);
        }
    }
}

/// Rebuilds each unit's list of zones, and removes zones whose source is gone or has no combat
/// state.
fn repair_zones(state: &mut State, everyone: &[UnitId]) {
    let mut by_source = grouped(state.zones.with_slots().map(|(slot, zone)| (zone.source, slot)));
    for &id in everyone {
        if let Some(combat) = &mut state.units[id].combat {
            reconcile(&mut combat.zones, by_source.remove(&id).unwrap_or_default());
            if let Some(cast) = &mut combat.cast {
                cast.telegraph = cast.telegraph.filter(|slot| combat.zones.contains(slot));
            }
            // Only a telegraphed cast has zones of its own. Older saves mark those by `telegraph` alone.
            let first = combat.cast.and_then(|cast| cast.telegraph);
            for &slot in &combat.zones {
                state.zones.get_mut(slot).into_iter().for_each(|zone| {
                    zone.of_cast = first.is_some_and(|first| zone.of_cast || slot == first)
                });
            }
        }
    }
    by_source.into_values().flatten().for_each(|slot| _ = state.zones.remove(slot));
}
