//! Kill credit: who struck a unit first, and who contributed how much to its death.

use crate::event::EventKind;
use crate::id::UnitId;
use crate::limits;
use crate::state::{Contribution, State};

/// Credits `source`, or whoever summoned it, with damage to `victim`.
#[inline(always)]
pub(crate) fn damage(state: &mut State, victim: UnitId, source: UnitId, amount: i64) {
    let is_summon = state.units[source].owner.is_some();
    let credit = &mut state.units.combat(victim).credit;
    match credit.iter_mut().find(|known| known.unit == source) {
        Some(known) if known.damage > 0 && !is_summon => {
            known.damage = (known.damage + amount).min(1 << 50)
        }
        _ => other_damage(state, victim, source, amount),
    }
}

/// Credits a unit's first damage to `victim`, or that of a summon.
#[inline(never)]
fn other_damage(state: &mut State, victim: UnitId, source: UnitId, amount: i64) {
    let Some(place) = entry(state, victim, source) else { return };
    let credit = &mut state.units.combat(victim).credit;
    let is_first = credit[0].damage == 0;
    credit[place].damage = (credit[place].damage + amount).min(1 << 50);
    if is_first && amount > 0 {
        credit[..=place].rotate_right(1);
    }
}

/// Credits `healer` with its healing of `patient`, split among the units that are fighting that one.
#[inline(never)]
pub(crate) fn healing(state: &mut State, patient: UnitId, healer: UnitId, amount: i64) {
    let enemies = state.units[patient].combat().hostile_from.len().min(limits::HEAL_THREAT_ENEMIES);
    for index in 0..enemies {
        let enemy = state.units[patient].combat().hostile_from[index];
        if let Some(place) = entry(state, enemy, healer) {
            let healing = &mut state.units.combat(enemy).credit[place].healing;
            *healing = (*healing + (amount + index as i64) / enemies as i64).min(1 << 50);
        }
    }
}

/// The index of the contribution of `source` to the death of `victim`, which is added if it is new.
#[inline(always)]
fn entry(state: &mut State, victim: UnitId, mut source: UnitId) -> Option<usize> {
    while let Some(owner) = state.units[source].owner.filter(|&it| state.units.get(it).is_some()) {
        source = owner;
    }
    let credit = &mut state.units.combat(victim).credit;
    credit.iter().position(|known| known.unit == source).or_else(|| {
        (source != victim && credit.len() < limits::CONTRIBUTORS).then(|| {
            credit.push(Contribution { unit: source, damage: 0, healing: 0 });
            credit.len() - 1
        })
    })
}

/// Reports the contributions to a unit's death, of those who are still in the world.
pub(crate) fn announce(state: &mut State, dead: UnitId) {
    for place in 0..state.units[dead].combat().credit.len() {
        let Contribution { unit: to, damage, healing } = state.units[dead].combat().credit[place];
        if state.units.get(to).is_some() && damage + healing > 0 {
            let first = place == 0 && damage > 0;
            state.emit(EventKind::Credited { unit: dead, to, first, damage, healing });
        }
    }
    forget(state, dead);
}

/// Forgets the contributions to a fight that is over.
pub(crate) fn forget(state: &mut State, id: UnitId) {
    state.units[id].combat.iter_mut().for_each(|combat| combat.credit.clear());
}
