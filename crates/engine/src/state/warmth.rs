//! Brings units into the processor's cache before they are needed.
//!
//! In a big world a thought spends most of its time waiting for memory, one pointer after another.
//! Reading a few units' data in tight loops lets those waits overlap. It changes nothing else.

use std::hint::black_box;

use super::State;
use super::unit::Unit;
use crate::id::UnitId;

/// Fewer awake units than this stay in the cache anyway.
const MANY: u64 = 256;
/// How many to warm at once.
pub(crate) const GROUP: usize = 16;

impl State {
    /// Whether warming is worth its cost.
    pub(crate) fn outgrows_the_cache(&self) -> bool {
        self.units.awake() >= MANY
    }

    /// Each loop reads what the one before has found the address of.
    #[inline(never)]
    pub(crate) fn warm(&self, ids: impl Iterator<Item = UnitId> + Clone) {
        let units = ids.filter_map(|id| self.units.slots().get(id.slot() as usize));
        let target = |unit: &Unit| self.units.slots().get(unit.target?.slot() as usize);
        units.clone().for_each(body);
        for unit in units.clone() {
            let (combat, team) = (unit.combat(), &self.teams[unit.team]);
            black_box((
                combat.cast.is_some(),
                combat.queued.is_some(),
                combat.search.is_some(),
                combat.engaged,
            ));
            black_box((
                combat.table.len(),
                combat.table.is_forced(),
                combat.table.clock(),
                combat.table_time,
            ));
            black_box((
                combat.opponents.len(),
                combat.locks.len(),
                combat.auras.len(),
                combat.attacking,
            ));
            black_box((team.members.len(), team.tanks.len(), team.ally.is_some()));
            target(unit).into_iter().for_each(body);
        }
        for unit in units {
            let (combat, team) = (unit.combat(), &self.teams[unit.team]);
            black_box((
                combat.opponents.first().map(|it| it.id),
                combat.locks.first().map(|it| it.1),
            ));
            black_box((
                team.members.first().copied(),
                target(unit).map(|it| it.combat().auras.len()),
            ));
        }
    }
}

/// Reads a field of each part of a unit.
fn body(unit: &Unit) {
    black_box((
        unit.id,
        unit.health,
        unit.position.x,
        unit.target,
        unit.behaviour,
        unit.kind,
        unit.carried,
    ));
    black_box((
        unit.mind.rolls,
        unit.dice.lot(),
        unit.routine.pace,
        unit.motion.is_some(),
        unit.combat.is_some(),
    ));
}
