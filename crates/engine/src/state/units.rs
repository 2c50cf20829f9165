//! The store of units, with the indexes that let idle ones cost nothing: who is awake, and who
//! is where.

use std::collections::{BTreeSet, VecDeque};
use std::ops::{Index, IndexMut};

use super::combat::Combat;
use super::think_schedule::ThinkSchedule;
use super::unit::Unit;
use crate::capacity;
use crate::id::{Millis, UnitId};
use crate::space::{Grid, Point};

/// Every unit, by slot.
#[derive(Clone, Debug)]
pub(crate) struct Units {
    /// Whether the host moves them.
    pub(crate) hosted: bool,
    slots: Vec<Unit>,
    /// The next id of each free slot.
    free: Vec<UnitId>,
    /// Those removed lately, each with the time from which its slot may be used again.
    leaving: VecDeque<(Millis, UnitId)>,
    buckets: ThinkSchedule,
    awake: u64,
    grid: Grid,
    /// Those with a behaviour who are asleep, so that a crowd that is awake costs no search.
    sleepers: Grid,
    /// Combat states that nobody is using.
    #[allow(clippy::vec_box)] // The boxes themselves are what is reused.
    spare: Vec<Box<Combat>>,
}

impl Units {
    pub(crate) fn new(buckets: usize, hosted: bool) -> Self {
        let (slots, free, leaving, spare) = Default::default();
        Self {
            hosted,
            slots,
            free,
            leaving,
            buckets: ThinkSchedule::new(buckets),
            awake: 0,
            grid: Grid::default(),
            sleepers: Grid::default(),
            spare,
        }
    }

    /// Units as they were saved, with their [`free_lists`](Self::free_lists), as far as that is true.
    pub(crate) fn restore(
        buckets: usize,
        hosted: bool,
        slots: Vec<Unit>,
        mut free: Vec<UnitId>,
        mut leaving: VecDeque<(Millis, UnitId)>,
    ) -> Self {
        let mut seen = BTreeSet::new();
        let slot = |id: &UnitId| slots.get(id.slot() as usize);
        free.retain(|id| slot(id).is_some_and(Unit::is_vacant) && seen.insert(id.slot()));
        leaving.retain(|(_, id)| {
            slot(id).is_some_and(|it| it.gone && it.id == *id) && seen.insert(id.slot())
        });
        let mut units = Self { slots, free, leaving, ..Self::new(buckets, hosted) };
        for unit in &mut units.slots {
            if unit.gone {
                (unit.health, unit.awake, unit.motion, unit.combat) = (0, false, None, None);
                continue;
            }
            let (centre, radius) = unit.bounds();
            units.grid.place(unit.id.slot(), centre, radius);
            if unit.is_sleeper() {
                units.sleepers.place(unit.id.slot(), centre, radius);
            } else if unit.awake {
                units.buckets.join(unit.tie_break());
                units.awake += 1;
            }
        }
        units
    }

    /// Every slot, the vacant ones too.
    pub(crate) fn slots(&self) -> &[Unit] {
        &self.slots
    }

    /// The ids that are next to be given, and those who are leaving.
    pub(crate) fn free_lists(&self) -> (&[UnitId], &VecDeque<(Millis, UnitId)>) {
        (&self.free, &self.leaving)
    }

    /// Stores the unit that `make` builds around a fresh id.
    pub(crate) fn add(&mut self, make: impl FnOnce(UnitId) -> Unit) -> UnitId {
        let fresh = UnitId::first_in(self.slots.len() as u32);
        let id = self.free.pop().unwrap_or(fresh);
        let unit = make(id);
        capacity::reserve_one(&mut self.slots);
        match self.slots.get_mut(id.slot() as usize) {
            Some(slot) => *slot = unit,
            None => self.slots.push(unit),
        }
        self.update_grids(id);
        id
    }

    /// Takes a unit out of play. Its id stays readable until `forget_at`.
    pub(crate) fn remove(&mut self, id: UnitId, forget_at: Millis) {
        self.sleep(id);
        self.drop_combat(id);
        self.grid.remove(id.slot());
        self.sleepers.remove(id.slot());
        self[id].gone = true;
        self.leaving.push_back((forget_at, id));
    }

    /// Frees the slots whose time has come. A slot out of generations is retired.
    pub(crate) fn free_slots(&mut self, now: Millis) {
        while let Some(&(_, id)) = self.leaving.front().filter(|first| first.0 <= now) {
            self.leaving.pop_front();
            self.slots[id.slot() as usize].id = UnitId::VACANT;
            self.free.extend(id.successor());
        }
    }

    /// The number of slots in use.
    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// The unit, even if it has just been removed.
    pub(crate) fn get_or_removed(&self, id: UnitId) -> Option<&Unit> {
        self.slots.get(id.slot() as usize).filter(|unit| unit.id == id)
    }

    /// The unit, if it is in play, alive or dead.
    pub(crate) fn get(&self, id: UnitId) -> Option<&Unit> {
        self.get_or_removed(id).filter(|unit| !unit.gone)
    }

    pub(crate) fn get_mut(&mut self, id: UnitId) -> Option<&mut Unit> {
        self.slots.get_mut(id.slot() as usize).filter(|unit| unit.id == id && !unit.gone)
    }

    pub(crate) fn living(&self, id: UnitId) -> Option<&Unit> {
        self.get_or_removed(id).filter(|unit| unit.is_alive())
    }

    pub(crate) fn is_alive(&self, id: UnitId) -> bool {
        self.living(id).is_some()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Unit> {
        self.slots.iter().filter(|unit| !unit.gone)
    }

    /// A unit's combat state for writing. An idle unit is lent one, and woken so that it will
    /// give it back.
    #[inline]
    pub(crate) fn combat(&mut self, id: UnitId) -> &mut Combat {
        if !self[id].awake {
            self.wake(id);
        }
        self.slots[id.slot() as usize].combat.get_or_insert_with(|| blank(&mut self.spare))
    }

    pub(crate) fn drop_combat(&mut self, id: UnitId) {
        if let Some(mut combat) = self[id].combat.take() {
            combat.recycle();
            self.spare.push(combat);
        }
    }

    /// Puts a unit somewhere, and so off its routine.
    pub(crate) fn set_position(&mut self, id: UnitId, position: Point) {
        (self[id].on_routine, self[id].position_from_routine) = (false, false);
        self.track(id, position);
    }

    /// Notes where a unit that is not carried has got to.
    #[inline]
    pub(crate) fn track(&mut self, id: UnitId, position: Point) {
        self[id].position = position;
        self.has_moved(id);
    }

    /// The same, for one whose position is already written.
    #[inline(always)]
    pub(crate) fn has_moved(&mut self, id: UnitId) {
        let unit = &self.slots[id.slot() as usize];
        match unit.is_sleeper() {
            true => self.update_grids(id),
            false => self.grid.place(id.slot(), unit.position, 0.0),
        }
    }

    /// Brings the grids in line with where a unit is.
    #[cold]
    fn update_grids(&mut self, id: UnitId) {
        let unit = &self.slots[id.slot() as usize];
        let (centre, radius) = unit.bounds();
        self.grid.place(id.slot(), centre, radius);
        if unit.is_sleeper() {
            self.sleepers.place(id.slot(), centre, radius);
        }
    }

    /// Visits the living within `range` of `point` on the ground, in no fixed order.
    pub(crate) fn near<'a>(
        &'a self,
        point: Point,
        range: f32,
        now: Millis,
        mut visit: impl FnMut(&'a Unit),
    ) {
        self.near_bounds(point, range, |unit| {
            if !unit.position_from_routine || unit.at(now).ground_distance(point) <= range {
                visit(unit);
            }
        });
    }

    /// The same, with those whose routine could bring them that near.
    pub(crate) fn near_bounds<'a>(&'a self, point: Point, range: f32, visit: impl FnMut(&'a Unit)) {
        self.grid.near(point, range, self.if_alive(visit));
    }

    /// Visits the living sleepers whose routine could bring them within `range` of `point`.
    pub(crate) fn sleeping<'a>(&'a self, point: Point, range: f32, visit: impl FnMut(&'a Unit)) {
        self.sleepers.near(point, range, self.if_alive(visit));
    }

    /// Passes on the units in the slots that a grid finds, except the dead.
    fn if_alive<'a>(&'a self, mut visit: impl FnMut(&'a Unit)) -> impl FnMut(u32) {
        move |slot| {
            let unit = &self.slots[slot as usize];
            if unit.is_alive() {
                visit(unit);
            }
        }
    }

    /// Has a unit keep to its routine, which carries it unless the host does.
    pub(crate) fn resume_routine(&mut self, id: UnitId) {
        let (position_from_routine, unit) = (!self.hosted, &mut self[id]);
        (unit.on_routine, unit.position_from_routine, unit.motion) =
            (true, position_from_routine, None);
        self.update_grids(id);
    }

    pub(crate) fn wake_all(&mut self) {
        self.sleepers = Grid::default();
        for unit in self.slots.iter_mut().filter(|unit| !unit.awake && !unit.gone) {
            unit.awake = true;
            self.awake += 1;
            self.buckets.join(unit.tie_break());
        }
    }

    pub(crate) fn buckets(&self) -> usize {
        self.buckets.count()
    }

    #[cold]
    pub(crate) fn wake(&mut self, id: UnitId) {
        if !self[id].gone && !std::mem::replace(&mut self[id].awake, true) {
            self.buckets.join(self[id].tie_break());
            self.sleepers.remove(id.slot());
            self.awake += 1;
        }
    }

    pub(crate) fn sleep(&mut self, id: UnitId) {
        if std::mem::take(&mut self[id].awake) {
            self.buckets.leave(self[id].tie_break());
            self.awake -= 1;
            self.update_grids(id);
        }
    }

    pub(crate) fn awake(&self) -> u64 {
        self.awake
    }

    /// Who thinks next, once `taken` turns of a shift are over.
    #[inline]
    pub(crate) fn next_to_think(&mut self, bucket: usize, taken: &mut usize) -> Option<UnitId> {
        self.buckets.next(bucket, taken, |id| {
            let unit = &self.slots[id.slot() as usize];
            unit.id == id && unit.awake
        })
    }
}

/// A combat state to lend.
#[cold]
#[allow(clippy::vec_box)]
fn blank(spare: &mut Vec<Box<Combat>>) -> Box<Combat> {
    spare.pop().unwrap_or_else(|| Box::new(Combat::new()))
}

/// For ids that are known to be in play. Others go through [`Units::get`].
impl Index<UnitId> for Units {
    type Output = Unit;

    fn index(&self, id: UnitId) -> &Unit {
        debug_assert!(self.get_or_removed(id).is_some(), "stale id {id:?}");
        &self.slots[id.slot() as usize]
    }
}

impl IndexMut<UnitId> for Units {
    fn index_mut(&mut self, id: UnitId) -> &mut Unit {
        debug_assert!(self.get_or_removed(id).is_some(), "stale id {id:?}");
        &mut self.slots[id.slot() as usize]
    }
}
