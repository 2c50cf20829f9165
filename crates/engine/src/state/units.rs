//! The store of units, with the indexes that let idle ones cost nothing: the awake set, the think
//! schedule, the spatial grids and the list of changes.

use std::collections::{BTreeSet, VecDeque};
use std::ops::{Index, IndexMut};

use super::awake_set::AwakeSet;
use super::change_list::ChangeList;
use super::combat::Combat;
use super::think_schedule::ThinkSchedule;
use super::unit::Unit;
use crate::capacity;
use crate::id::{Millis, UnitId};
use crate::invariant::{Validation, check, same_items};
use crate::space::{Grid, Point};

/// Every unit of a world, by id.
#[derive(Clone, Debug)]
pub(crate) struct Units {
    /// Whether the host moves the units, rather than the engine.
    pub(crate) hosted: bool,
    /// The unit in each slot, vacant ones too. A unit's id holds its slot.
    slots: Vec<Unit>,
    awake: AwakeSet,
    /// The next id of each free slot.
    free: Vec<UnitId>,
    /// The units despawned lately, each with the time from which its slot may be used again.
    leaving: VecDeque<(Millis, UnitId)>,
    schedule: ThinkSchedule,
    /// Every unit in play, by position.
    grid: Grid,
    /// Only the sleepers that can be woken by someone near, and the fighters that have paused their scans. Walking through a crowd
    /// that is already awake then costs no search.
    watchers: Grid,
    changes: ChangeList,
    /// A pool of combat states that no unit is using.
    #[allow(clippy::vec_box)] // The boxes themselves are what is reused.
    spare: Vec<Box<Combat>>,
}

/// What a unit does when its turn comes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Turn {
    Think,
    /// It is waiting, but must make sure that no stranger has come near.
    Scan,
    Skip,
}

/// What a save keeps of [`Units`].
pub(crate) struct SavedUnits<Slots> {
    pub(crate) hosted: bool,
    /// The unit in every slot, vacant ones too.
    pub(crate) slots: Slots,
    pub(crate) free: Vec<UnitId>,
    pub(crate) leaving: VecDeque<(Millis, UnitId)>,
}

impl Units {
    /// An empty store, whose units think once in `buckets` time slices.
    pub(crate) fn new(buckets: usize, hosted: bool) -> Self {
        let (slots, awake, free, leaving, grid, watchers, changes, spare) = Default::default();
        let schedule = ThinkSchedule::new(buckets);
        Self { hosted, slots, awake, free, leaving, schedule, grid, watchers, changes, spare }
    }

    /// Rebuilds the store from a save, dropping invalid or duplicate entries of the free lists.
    pub(crate) fn restore(buckets: usize, saved: SavedUnits<Vec<Unit>>) -> Self {
        let SavedUnits { hosted, slots, mut free, mut leaving } = saved;
        let mut seen = BTreeSet::new();
        let slot = |id: &UnitId| slots.get(id.slot() as usize);
        free.retain(|id| slot(id).is_some_and(Unit::is_vacant) && seen.insert(id.slot()));
        leaving.retain(|(_, id)| {
            slot(id).is_some_and(|it| it.despawned && it.id == *id) && seen.insert(id.slot())
        });
        let mut units = Self { free, leaving, ..Self::new(buckets, hosted) };
        for mut unit in slots {
            let (id, gone, awake) = (unit.id, unit.despawned, std::mem::take(&mut unit.awake));
            unit.combat.iter_mut().for_each(|combat| combat.scans_paused &= awake);
            if gone {
                (unit.health, unit.motion, unit.combat) = (0, None, None);
            }
            units.slots.push(unit);
            if !gone {
                units.touch(id);
                if awake {
                    units.wake(id);
                }
                units.update_grids(id);
            }
        }
        units
    }

    /// What [`restore`](Self::restore) needs. It rebuilds the fields that are ignored here.
    pub(crate) fn saved(&self) -> SavedUnits<impl Iterator<Item = &Unit>> {
        let Self {
            hosted,
            slots,
            awake: _,
            free,
            leaving,
            schedule: _,
            grid: _,
            watchers: _,
            changes: _,
            spare: _,
        } = self;
        SavedUnits {
            hosted: *hosted,
            slots: slots.iter(),
            free: free.clone(),
            leaving: leaving.clone(),
        }
    }

    /// Stores the unit that `make` builds around a fresh id. It starts asleep.
    pub(crate) fn add(&mut self, make: impl FnOnce(UnitId) -> Unit) -> UnitId {
        let id = self.free.pop().unwrap_or_else(|| {
            capacity::reserve_one(&mut self.slots);
            self.slots.push(Unit::vacant());
            UnitId::first_in(self.slots.len() as u32 - 1)
        });
        self.slots[id.slot() as usize] = make(id);
        self.touch(id);
        self.update_grids(id);
        id
    }

    /// Takes a unit out of play. Its id stays readable until `forget_at`.
    pub(crate) fn remove(&mut self, id: UnitId, forget_at: Millis) {
        self.sleep(id);
        self.drop_combat(id);
        self.grid.remove(id.slot());
        self.watchers.remove(id.slot());
        self[id].despawned = true;
        self.leaving.push_back((forget_at, id));
    }

    /// Frees the slots whose time has come. A slot that is out of generations is never used again.
    pub(crate) fn free_slots(&mut self, now: Millis) {
        while let Some(&(_, id)) = self.leaving.front().filter(|first| first.0 <= now) {
            self.leaving.pop_front();
            self.slots[id.slot() as usize].id = UnitId::VACANT;
            self.free.extend(id.successor());
        }
    }

    /// Whether any despawned unit is still readable.
    pub(crate) fn has_leavers(&self) -> bool {
        !self.leaving.is_empty()
    }

    /// The number of slots in use.
    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// The unit, even if it has just been despawned.
    #[inline(always)]
    pub(crate) fn get_or_removed(&self, id: UnitId) -> Option<&Unit> {
        self.slots.get(id.slot() as usize).filter(|unit| unit.id == id)
    }

    /// The unit, if it is in play, alive or dead.
    #[inline]
    pub(crate) fn get(&self, id: UnitId) -> Option<&Unit> {
        self.get_or_removed(id).filter(|unit| !unit.despawned)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: UnitId) -> Option<&mut Unit> {
        let unit = self.slots.get_mut(id.slot() as usize)?;
        (unit.id == id && !unit.despawned).then(|| self.changes.note_write(unit))
    }

    /// The unit, if it is in play and alive.
    #[inline]
    pub(crate) fn living(&self, id: UnitId) -> Option<&Unit> {
        self.get_or_removed(id).filter(|unit| unit.is_alive())
    }

    pub(crate) fn is_alive(&self, id: UnitId) -> bool {
        self.living(id).is_some()
    }

    /// Every unit in play, in the order of slots. No step may call this.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Unit> {
        self.slots.iter().filter(|unit| !unit.despawned)
    }

    /// A unit's combat state, for writing. An idle unit borrows one from the pool, and is woken so
    /// that it will give it back when it next goes to sleep.
    #[inline]
    pub(crate) fn combat(&mut self, id: UnitId) -> &mut Combat {
        if !self.slots[id.slot() as usize].awake {
            self.wake(id);
        }
        self.slots[id.slot() as usize].combat.get_or_insert_with(|| blank(&mut self.spare))
    }

    /// Returns a unit's combat state to the pool.
    pub(crate) fn drop_combat(&mut self, id: UnitId) {
        self.set_scans_paused(id, false);
        if let Some(mut combat) = self[id].combat.take() {
            combat.recycle();
            self.spare.push(combat);
        }
    }

    /// Puts a unit at `position`, which takes it off its idle routine.
    pub(crate) fn set_position(&mut self, id: UnitId, position: Point) {
        (self[id].on_routine, self[id].position_from_routine) = (false, false);
        self.track(id, position);
    }

    /// Updates the position of a unit whose routine does not compute it.
    #[inline]
    pub(crate) fn track(&mut self, id: UnitId, position: Point) {
        self[id].position = position;
        self.has_moved(id);
    }

    /// Updates the grids after a direct write to a unit's `position`.
    #[inline(always)]
    pub(crate) fn has_moved(&mut self, id: UnitId) {
        let unit = &self.slots[id.slot() as usize];
        match unit.wakes_on_approach() {
            true => self.update_grids(id),
            false => self.grid.place(id.slot(), unit.position, 0.0),
        }
    }

    /// Files a unit in the grids under the circle that it stays in.
    #[cold]
    fn update_grids(&mut self, id: UnitId) {
        let unit = &self.slots[id.slot() as usize];
        let (centre, radius) = unit.bounds();
        self.grid.place(id.slot(), centre, radius);
        if unit.wakes_on_approach() {
            self.watchers.place(id.slot(), centre, radius);
        }
    }

    /// Visits the living units within `range` of `point` on the ground, in no fixed order.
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

    /// Like [`near`](Self::near), but also visits those whose routine could bring them that near.
    pub(crate) fn near_bounds<'a>(&'a self, point: Point, range: f32, visit: impl FnMut(&'a Unit)) {
        self.grid.near(point, range, self.if_alive(visit));
    }

    /// Like [`near_bounds`](Self::near_bounds), but also visits the dead.
    pub(crate) fn near_dead_or_alive<'a>(
        &'a self,
        point: Point,
        range: f32,
        mut visit: impl FnMut(&'a Unit),
    ) {
        self.grid.near(point, range, |slot| visit(&self.slots[slot as usize]));
    }

    /// Visits the living units that [wake on approach](Unit::wakes_on_approach), and can come within `range` of `point`.
    pub(crate) fn watchers<'a>(&'a self, point: Point, range: f32, visit: impl FnMut(&'a Unit)) {
        self.watchers.near(point, range, self.if_alive(visit));
    }

    /// Turns a visitor of living units into one of the slots that a grid finds.
    fn if_alive<'a>(&'a self, mut visit: impl FnMut(&'a Unit)) -> impl FnMut(u32) {
        move |slot| {
            let unit = &self.slots[slot as usize];
            if unit.is_alive() {
                visit(unit);
            }
        }
    }

    /// Puts a unit back on its idle routine, which gives its position unless the host moves units.
    pub(crate) fn resume_routine(&mut self, id: UnitId) {
        let (position_from_routine, unit) = (!self.hosted, &mut self[id]);
        (unit.on_routine, unit.position_from_routine, unit.motion) =
            (true, position_from_routine, None);
        self.update_grids(id);
    }

    pub(crate) fn wake_all(&mut self) {
        self.watchers = Grid::default();
        for slot in 0..self.slots.len() as u32 {
            if !self.slots[slot as usize].is_vacant() {
                self.wake(self.slots[slot as usize].id);
            }
            if self.slots[slot as usize].combat().scans_paused {
                self.update_grids(self.slots[slot as usize].id);
            }
        }
    }

    /// The number of time slices between two thoughts of a unit.
    pub(crate) fn buckets(&self) -> usize {
        self.schedule.count()
    }

    /// Adds a unit to the awake set and the think schedule, unless it is there.
    #[cold]
    pub(crate) fn wake(&mut self, id: UnitId) {
        let unit = &mut self.slots[id.slot() as usize];
        if !unit.despawned && !std::mem::replace(&mut unit.awake, true) {
            self.schedule.join(unit.tie_break());
            self.watchers.remove(id.slot());
            self.awake.insert(id);
        }
    }

    /// Takes a unit out of the awake set and the think schedule, if it is there.
    pub(crate) fn sleep(&mut self, id: UnitId) {
        self.set_scans_paused(id, false);
        let unit = &mut self.slots[id.slot() as usize];
        if std::mem::take(&mut unit.awake) {
            self.schedule.leave(unit.tie_break());
            self.changes.touch(unit);
            self.awake.remove(id);
            self.update_grids(id);
        }
    }

    /// Sets whether an awake unit is told of those who come near.
    pub(crate) fn set_scans_paused(&mut self, id: UnitId, scans_paused: bool) {
        let Some(combat) = &mut self.slots[id.slot() as usize].combat else { return };
        match (std::mem::replace(&mut combat.scans_paused, scans_paused), scans_paused) {
            (false, true) => self.update_grids(id),
            (true, false) => self.watchers.remove(id.slot()),
            _ => {}
        }
    }

    /// Makes a unit that has paused its scans scan at its next turn.
    #[inline]
    pub(crate) fn resume_scans(&mut self, id: UnitId) {
        if self.slots[id.slot() as usize].combat().scans_paused {
            self.set_scans_paused(id, false);
            self.combat(id).next_scan_at = 0;
            self.notify(id);
        }
    }

    /// Uses up one turn of a unit's wait, and returns what the unit must do in it.
    #[inline(always)]
    pub(crate) fn begin_turn(&mut self, id: UnitId) -> Turn {
        let unit = &mut self.slots[id.slot() as usize];
        if unit.turns_to_wait == 0 {
            return Turn::Think;
        }
        unit.turns_to_wait -= 1;
        let Some(left) = unit.turns_to_scan.checked_sub(1) else { return Turn::Scan };
        unit.turns_to_scan = left;
        Turn::Skip
    }

    /// Ends a unit's wait, so that it thinks at its next turn. It does not wake a sleeper.
    #[inline(always)]
    pub(crate) fn notify(&mut self, id: UnitId) {
        self.slots[id.slot() as usize].turns_to_wait = 0;
    }

    /// Ends every unit's wait.
    #[cold]
    pub(crate) fn notify_all(&mut self) {
        self.awake.ids().iter().for_each(|id| self.slots[id.slot() as usize].turns_to_wait = 0);
    }

    /// The awake units, in no fixed order.
    pub(crate) fn awake(&self) -> impl ExactSizeIterator<Item = &Unit> {
        self.awake.ids().iter().map(|&id| &self[id])
    }

    /// The next unit to think in this time slice's `bucket`, of which `taken` turns are over.
    #[inline]
    pub(crate) fn next_to_think(&mut self, bucket: usize, taken: &mut usize) -> Option<UnitId> {
        self.schedule.next(bucket, taken, |id| {
            let unit = &self.slots[id.slot() as usize];
            unit.id == id && unit.awake
        })
    }

    /// The units that are likely to think after those `taken` turns.
    pub(super) fn upcoming_turns(
        &self,
        bucket: usize,
        taken: usize,
    ) -> impl Iterator<Item = UnitId> {
        self.schedule.upcoming(bucket, taken)
    }

    /// The grid of every unit in play.
    pub(super) fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Whichever unit is now in the slot of `id`.
    pub(super) fn in_slot_of(&self, id: UnitId) -> Option<&Unit> {
        self.slots.get(id.slot() as usize)
    }

    /// Lists a unit as changed. Writing to a unit through this store does so already.
    pub(crate) fn touch(&mut self, id: UnitId) {
        self.changes.touch(&mut self.slots[id.slot() as usize]);
    }

    /// Forgets the changes that the caller has been shown, as time is about to pass from `now`.
    #[inline]
    pub(crate) fn forget_reported_changes(&mut self, now: Millis) {
        self.changes.forget_reported(now);
    }

    /// Lets the next report add to this one. Repeats are dropped, so that a long run stays short.
    pub(crate) fn keep_reported_changes(&mut self) {
        self.changes.reported.sort_unstable();
        self.changes.reported.dedup();
    }

    /// Takes the next sleeper that has been written to, and adds it to the report.
    #[inline]
    pub(crate) fn report_next_change(&mut self) -> Option<UnitId> {
        loop {
            let id = self.changes.pending.pop()?;
            if self.get(id).is_some() {
                self.slots[id.slot() as usize].listed_as_changed = false;
                self.changes.reported.push(id);
                return Some(id);
            }
        }
    }

    /// Notes whether a sleeper can change with no write.
    pub(crate) fn set_drifting(&mut self, id: UnitId, drifts: bool) {
        self.changes.drifting.grow(self.slots.len());
        self.changes.drifting.set(id.slot() as usize, drifts);
    }

    /// The time from which changes are reported.
    pub(crate) fn changes_since(&self) -> Millis {
        self.changes.since
    }

    /// The units that are awake or have been written to since then. Some may come twice.
    pub(crate) fn touched(&self) -> impl Iterator<Item = &Unit> {
        let written = self.changes.reported.iter().chain(&self.changes.pending);
        self.awake().chain(written.filter_map(|&id| self.get(id)))
    }

    /// The units that could change with no write when they were last reported.
    pub(crate) fn drifting(&self) -> impl Iterator<Item = &Unit> {
        self.changes.drifting.ones().map(|slot| &self.slots[slot]).filter(|unit| !unit.despawned)
    }

    /// Checks the awake set, the free lists, the think schedule and the grids against the units.
    pub(crate) fn validate(&self) -> Validation {
        self.awake.validate()?;
        for (slot, unit) in (0..).zip(&self.slots) {
            check!(unit.is_vacant() || unit.id.slot() == slot, "{:?} is in slot {slot}", unit.id);
        }
        let flagged = self.slots.iter().filter(|unit| unit.awake).map(|unit| unit.id);
        check!(
            same_items(flagged, self.awake.ids().iter().copied()),
            "the awake set and the units' flags differ"
        );
        let is_free = |id: &UnitId| self.slots.get(id.slot() as usize).is_some_and(Unit::is_vacant);
        check!(self.free.iter().all(is_free), "a slot on the free list is in use");
        let is_leaving = |id| self.get_or_removed(id).is_some_and(|unit| unit.despawned);
        check!(self.leaving.iter().all(|it| is_leaving(it.1)), "a leaving unit is still in play");
        for unit in self.awake() {
            check!(!unit.despawned, "{:?} is awake but despawned", unit.id);
            check!(self.schedule.has(unit.tie_break()), "{:?} is awake with no turn", unit.id);
        }
        let flagged = self.iter().filter(|unit| unit.listed_as_changed).map(|unit| unit.id);
        let pending = self.changes.pending.iter().copied().filter(|&id| self.get(id).is_some());
        check!(same_items(flagged, pending), "the list of changed units and their flags differ");
        let circle = |unit: &Unit| (unit.id.slot(), unit.bounds());
        self.grid.validate(self.iter().map(circle)).map_err(|how| format!("in the grid, {how}"))?;
        let watchers = self.iter().filter(|unit| unit.wakes_on_approach()).map(circle);
        self.watchers.validate(watchers).map_err(|how| format!("in the grid of watchers, {how}"))
    }
}

/// A blank combat state, from the pool if it has one.
#[cold]
#[allow(clippy::vec_box)]
fn blank(spare: &mut Vec<Box<Combat>>) -> Box<Combat> {
    spare.pop().unwrap_or_else(|| Box::new(Combat::new()))
}

/// For ids that are known to be in play. Others go through [`Units::get`].
impl Index<UnitId> for Units {
    type Output = Unit;

    #[inline(always)]
    fn index(&self, id: UnitId) -> &Unit {
        debug_assert!(self.get_or_removed(id).is_some(), "stale id {id:?}");
        &self.slots[id.slot() as usize]
    }
}

/// Every write to a sleeper comes through here, which is what makes the list of changes complete.
impl IndexMut<UnitId> for Units {
    #[inline(always)]
    fn index_mut(&mut self, id: UnitId) -> &mut Unit {
        debug_assert!(self.get_or_removed(id).is_some(), "stale id {id:?}");
        self.changes.note_write(&mut self.slots[id.slot() as usize])
    }
}
