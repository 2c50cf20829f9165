//! Storage and spatial lookup of ground effects (zones): telegraphs and lingering areas.

use std::collections::BTreeSet;

use super::unit::Unit;
use crate::defs::Area;
use crate::id::{AbilityId, Millis, UnitId};
use crate::invariant::{Validation, check, same_items};
use crate::space::{Footprint, Grid, Heading, Point, Shape};
use crate::tactics::danger;

/// An area that an ability is about to hit, or keeps hitting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Zone {
    pub(crate) source: UnitId,
    pub(crate) ability: AbilityId,
    pub(crate) aimed_at: Option<UnitId>,
    pub(crate) footprint: Footprint,
    /// When the zone is first shown. That is in the future for the next landing of a repeating area.
    pub(crate) since: Millis,
    pub(crate) lands: Millis,
    pub(crate) ends: Millis,
    /// Distinguishes the zone from others with the same source, so that stale timers are ignored.
    pub(crate) serial: u32,
    /// The effect chain depth that the zone's impacts inherit.
    pub(crate) depth: u8,
    /// The serial number of the snapshot of the zone's cast, or 0 for none.
    pub(crate) snapshot: u32,
    /// Whether the zone telegraphs its source's current cast, and so ends with it.
    pub(crate) of_cast: bool,
    /// Whether the zone follows or chases `aimed_at`.
    pub(crate) moves: bool,
    /// For a zone that follows its target, the angle that is added to the direction of that target.
    pub(crate) turn: Option<Heading>,
    /// The number of landings of a repeating area that come after this one.
    pub(crate) repeats_left: u32,
}

impl Zone {
    /// A zone whose edge is further than this many metres from a unit does not make it move.
    pub(crate) const MARGIN: f32 = 2.0 * danger::MARGIN;

    /// Whether `unit` should stay in the zone on purpose. A tank takes a cone that is aimed at it,
    /// because stepping aside would turn the monster towards the party. It does leave what lingers.
    pub(crate) fn is_tanked_by(&self, unit: &Unit, area: &Area, now: Millis) -> bool {
        unit.is_tank()
            && (self.of_cast || now <= self.lands)
            && self.aimed_at == Some(unit.id)
            && matches!(self.footprint.shape, Shape::Cone { .. })
            && area.is_aimed()
            && area.repeat.is_none()
    }

    /// Whether the zone is on `unit` wherever it goes.
    pub(crate) fn follows(&self, unit: &Unit, area: &Area) -> bool {
        area.follows && self.aimed_at == Some(unit.id)
    }
}

/// The active zones, in reusable slots, with a spatial grid over them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Zones {
    slots: Vec<Option<Zone>>,
    free: Vec<u32>,
    grid: Grid,
    /// The slots of the zones that move, in no fixed order.
    moving: Vec<u32>,
}

impl Zones {
    /// Rebuilds the store from a save. `free` gives the order in which empty slots are reused.
    pub(crate) fn restore(slots: Vec<Option<Zone>>, mut free: Vec<u32>) -> Self {
        let (mut grid, mut empty) = (Grid::default(), BTreeSet::new());
        for (slot, zone) in (0..).zip(&slots) {
            match zone {
                Some(zone) => grid.place(slot, zone.footprint.origin, zone.footprint.shape.reach()),
                None => _ = empty.insert(slot),
            }
        }
        free.retain(|slot| empty.remove(slot));
        free.extend(empty);
        let moves = |&slot: &u32| slots[slot as usize].is_some_and(|zone| zone.moves);
        let moving = (0..slots.len() as u32).filter(moves).collect();
        Self { slots, free, grid, moving }
    }

    /// What [`restore`](Self::restore) needs: every slot, and the order of the free ones.
    pub(crate) fn saved(&self) -> (&[Option<Zone>], &[u32]) {
        let Self { slots, free, grid: _, moving: _ } = self;
        (slots, free)
    }

    /// Every zone with its slot.
    pub(crate) fn with_slots(&self) -> impl Iterator<Item = (u32, &Zone)> {
        (0..).zip(&self.slots).filter_map(|(slot, zone)| Some((slot, zone.as_ref()?)))
    }

    /// Checks the free list and the grid against the slots.
    pub(crate) fn validate(&self) -> Validation {
        let empty = (0..self.slots.len() as u32).filter(|&slot| self.get(slot).is_none());
        check!(same_items(empty, self.free.iter().copied()), "the free list of zones is wrong");
        let moving = self.with_slots().filter(|it| it.1.moves).map(|it| it.0);
        check!(
            same_items(moving, self.moving.iter().copied()),
            "the list of moving zones is wrong"
        );
        let circles = self
            .with_slots()
            .map(|(slot, zone)| (slot, (zone.footprint.origin, zone.footprint.shape.reach())));
        self.grid.validate(circles).map_err(|how| format!("in the grid of zones, {how}"))
    }

    pub(crate) fn add(&mut self, zone: Zone) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some(zone);
        self.moving.extend(zone.moves.then_some(slot));
        self.grid.place(slot, zone.footprint.origin, zone.footprint.shape.reach());
        slot
    }

    pub(crate) fn get(&self, slot: u32) -> Option<&Zone> {
        self.slots.get(slot as usize)?.as_ref()
    }

    pub(crate) fn get_mut(&mut self, slot: u32) -> Option<&mut Zone> {
        self.slots[slot as usize].as_mut()
    }

    pub(crate) fn remove(&mut self, slot: u32) -> Option<Zone> {
        let zone = self.slots[slot as usize].take()?;
        self.free.push(slot);
        self.grid.remove(slot);
        if zone.moves {
            self.moving.retain(|&other| other != slot);
        }
        Some(zone)
    }

    /// The slots of the zones that follow or chase a unit.
    pub(crate) fn moving(&self) -> &[u32] {
        &self.moving
    }

    /// Moves a zone.
    pub(crate) fn place(&mut self, slot: u32, footprint: Footprint) {
        if let Some(zone) = self.get_mut(slot) {
            zone.footprint = footprint;
            self.grid.place(slot, footprint.origin, footprint.shape.reach());
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.free.len() == self.slots.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Zone> {
        self.slots.iter().flatten()
    }

    /// Visits the zones that may come within `range` of `point`, in no fixed order.
    pub(crate) fn near(&self, point: Point, range: f32, mut visit: impl FnMut(&Zone)) {
        self.grid.near(point, range, |slot| self.get(slot).into_iter().for_each(&mut visit));
    }
}
