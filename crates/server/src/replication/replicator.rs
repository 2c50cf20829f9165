//! The part of replication that a room's clients share: snapshots, events and ground areas.

use holdthreat_engine::{Content, EventKind, Millis, UnitId, UnitView};

use super::events::Events;
use super::ground_areas::GroundArea;
use super::snapshots::Snapshots;
use super::visibility::{Reach, Scene};

/// Up to this many units, looking at each is quicker than searching the grid.
const FEW_UNITS: usize = 64;

pub(crate) struct Replicator {
    pub(super) reach: Reach,
    pub(super) snapshots: Snapshots,
    pub(super) events: Events,
    pub(super) areas: Vec<GroundArea>,
    /// Whether this step sends units, ground areas and every event. Other steps send only what cannot wait.
    pub(super) is_sync: bool,
    /// Whether the content has any aura that hides a unit, and how many of its auras have been looked at for that.
    pub(super) can_hide: bool,
    known_auras: usize,
    /// In a room whose world is small, the sorted ids of all its units, so that no client needs a search.
    pub(super) few_units: Option<Vec<UnitId>>,
    /// Reused for each client.
    pub(super) wanted: Vec<UnitId>,
}

impl Replicator {
    pub(crate) fn new(reach: Reach) -> Self {
        let (snapshots, events, areas, is_sync, can_hide, known_auras, few_units, wanted) =
            Default::default();
        Self { reach, snapshots, events, areas, is_sync, can_hide, known_auras, few_units, wanted }
    }

    /// The time between two syncs: 90 ms, rounded to a whole number of steps.
    pub(crate) fn sync_time(content: &Content) -> Millis {
        let step = content.step();
        ((90 + step / 2) / step).max(1) * step
    }

    /// Takes note of the step that the world has just run.
    pub(crate) fn observe(&mut self, scene: Scene) {
        self.snapshots.note_changes(scene.world);
        for event in scene.world.events() {
            // A zone goes on whatever its encounter's `win` and `time_limit` say.
            if !matches!((event.kind, self.reach), (EventKind::Ended { .. }, Reach::Zone { .. })) {
                self.events.add(scene, event);
            }
        }
    }

    /// Makes the frames that follow a sync. Every client that is not blank must then be given one.
    pub(crate) fn begin_sync(&mut self, scene: Scene) {
        self.snapshots.note_changes(scene.world);
        let auras = &scene.world.content().definitions().auras;
        self.can_hide |= auras
            .ids()
            .skip(std::mem::replace(&mut self.known_auras, auras.ids().count()))
            .any(|id| auras[id].hidden);
        let units: Vec<_> = scene.world.units().take(FEW_UNITS + 1).map(UnitView::id).collect();
        self.few_units =
            (units.len() <= FEW_UNITS && matches!(self.reach, Reach::Room)).then_some(units);
        (self.is_sync, self.areas) = (true, GroundArea::all(scene));
    }

    /// Call it once a step's frames have been sent.
    pub(crate) fn end_step(&mut self, now: Millis) {
        if std::mem::take(&mut self.is_sync) {
            self.snapshots.end_sync(now);
            self.events.clear();
        }
    }
}
