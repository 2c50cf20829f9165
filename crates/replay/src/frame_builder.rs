//! Builds a recording's frames: for each step, the events and a patch of each unit that changed.

use std::collections::BTreeMap;

use holdthreat_engine::{Event, EventKind, UnitId, UnitView, World};

use crate::digest::{Digest, DigestSum};
use crate::narration::Narrator;
use crate::scene::{Frame, NamedEvent, Unit, Zone};
use crate::snapshot;
use crate::unit_names::{Name, UnitNames};

/// Follows a world from call to call. It reads only the units that the engine lists as changed, so
/// idle units cost nothing after the first frame.
#[derive(Debug)]
pub(crate) struct FrameBuilder {
    pub(crate) unit_names: UnitNames,
    narrator: Narrator,
    /// Every unit as of the last frame, with the digest of its exact state and its name then.
    units: BTreeMap<UnitId, (Unit, Digest, Name)>,
    check: DigestSum,
    zones: Vec<Zone>,
    open_doors: Vec<Name>,
    /// The events since the last frame.
    events: Vec<NamedEvent>,
    /// The units that may have changed or left since the last frame, with repeats.
    changed: Vec<UnitId>,
    /// How many of the world's events and explanations are left from calls already observed.
    repeated: (usize, usize),
}

impl FrameBuilder {
    /// A builder whose first frame will hold every unit of `world`.
    pub(crate) fn new(world: &World) -> Self {
        let (narrator, units, check, zones, open_doors, events, repeated) = Default::default();
        let (unit_names, changed) =
            (UnitNames::of(world), world.units().map(UnitView::id).collect());
        Self { unit_names, narrator, units, check, zones, open_doors, events, changed, repeated }
    }

    /// Takes note of the results of a call that passed time. It must see every such call.
    pub(crate) fn observe(&mut self, world: &World) {
        let (events, explanations) = std::mem::take(&mut self.repeated);
        let events = world.events().get(events..).unwrap_or_default();
        let explanations = world.explanations().get(explanations..).unwrap_or_default();
        self.unit_names.add_spawned(world, events);
        self.narrator.observe(world, &self.unit_names, events, explanations);
        let named = |event| NamedEvent::of(event, world.content(), &self.unit_names);
        self.events.extend(events.iter().map(named));
        self.changed.extend(
            world.changed_units().map(UnitView::id).chain(events.iter().filter_map(despawned)),
        );
        self.changed.sort();
        self.changed.dedup();
    }

    /// Has the world's next call return the last one's results too, and skips those when it comes.
    pub(crate) fn keep_results(&mut self, world: &mut World) {
        self.repeated = (world.events().len(), world.explanations().len());
        world.keep_results();
    }

    /// The frame of the step that has just ended, without its inputs.
    pub(crate) fn finish_step(&mut self, world: &World) -> Frame {
        let events = std::mem::take(&mut self.events);
        let mut frame = Frame { ms: world.now(), events, ..Frame::default() };
        let changed = std::mem::take(&mut self.changed);
        changed.iter().for_each(|&id| self.update_unit(world, id, &mut frame));
        // A name that has passed to another unit is not gone: that unit's patch has every field.
        frame.gone.retain(|name| frame.units.iter().all(|unit| unit.0 != *name));
        frame.gone.sort();
        frame.minds = self.narrator.patches(world, &self.unit_names, &changed);
        frame.check = self.check.total().to_string().into();

        let zone = |view| snapshot::zone(world.content(), &self.unit_names, view);
        let zones: Vec<_> = world.zones().map(zone).collect();
        if zones != self.zones {
            frame.zones = Some(zones.clone());
            self.zones = zones;
        }
        frame.open_doors = snapshot::open_doors(world, &mut self.open_doors);
        frame
    }

    fn update_unit(&mut self, world: &World, id: UnitId, frame: &mut Frame) {
        let name = self.unit_names.name(id);
        let before = match world.unit(id).filter(|view| !view.is_despawned()) {
            Some(view) => {
                let (unit, mut digest) =
                    (snapshot::unit(world.content(), &self.unit_names, view), Digest::default());
                digest.add(name.as_bytes());
                digest.add_unit(view);
                self.check.add(digest);
                let shown = self.units.get(&id).filter(|before| before.2 == *name);
                let patch = unit.since(shown.map(|before| &before.0));
                frame.units.extend(patch.map(|patch| (name.clone(), patch)));
                self.units.insert(id, (unit, digest, name.clone()))
            }
            None => self.units.remove(&id),
        };
        if let Some((_, digest, old_name)) = before {
            frame
                .gone
                .extend((old_name != *name || !self.units.contains_key(&id)).then_some(old_name));
            self.check.remove(digest);
        }
    }
}

fn despawned(event: &Event) -> Option<UnitId> {
    if let EventKind::Despawned { unit, .. } = event.kind { Some(unit) } else { None }
}
