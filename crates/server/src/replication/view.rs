//! Tracks what one client has been sent of the world, and writes the rest as a delta from that.

use holdthreat_engine::{Point, UnitId, UnitView};
use holdthreat_replay::scene::{Name, Unit, Zone};
use holdthreat_replay::snapshot;

use super::frame_writer::{FrameWriter, ListWriter};
use super::interest::Interest;
use super::own_state::OwnState;
use super::replicator::Replicator;
use super::snapshots::Snapshot;
use super::visibility::{Reach, SLACK, Scene, Visibility};

/// The world as one client knows it. The default is for one that has been sent nothing.
#[derive(Default)]
pub(crate) struct View {
    has_synced: bool,
    /// The units in view, sorted.
    ids: Vec<UnitId>,
    /// What the client knows of each, in the same order.
    known: Vec<Known>,
    interest: Interest,
    eye: Point,
    /// The index of the first of the room's events that has not been looked at for this client.
    next_event: usize,
    zones: Vec<Zone>,
    open_doors: Vec<Name>,
    own: OwnState,
}

struct Known {
    name: Name,
    /// What the client was sent, if that left out the names of hidden units and so differs from the room's snapshot.
    censored: Option<Box<Unit>>,
}

impl View {
    /// Whether the client has no state to apply a delta to, so that it needs a full snapshot.
    pub(crate) fn is_blank(&self) -> bool {
        !self.has_synced
    }

    /// How many units are in view.
    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }

    pub(crate) fn has(&self, unit: UnitId) -> bool {
        self.ids.binary_search(&unit).is_ok()
    }

    /// Whether the player of `unit` must be sent the world's news in this step.
    pub(crate) fn is_due(&self, replicator: &Replicator, unit: UnitId) -> bool {
        replicator.is_sync || (self.has_synced && replicator.events.involve(unit, self.next_event))
    }

    /// Writes what the player of `unit` has not been told yet. Outside a sync, a blank view is not to be written.
    pub(crate) fn write(
        &mut self,
        frame: &mut FrameWriter,
        replicator: &mut Replicator,
        scene: Scene,
        unit: UnitId,
    ) {
        let visibility = Visibility::of(scene, unit, self.eye, replicator.reach);
        self.eye = visibility.eye;
        frame.optional("reset", (!std::mem::replace(&mut self.has_synced, true)).then_some(true));
        if replicator.is_sync {
            let mut gone = Vec::new();
            frame.list("units", |list| gone = self.write_units(list, replicator, &visibility));
            // A name that has passed to another unit is not gone: that unit's patch has every field.
            gone.retain(|name| scene.names.id(name).is_none_or(|holder| !self.has(holder)));
            frame.list("gone", |list| gone.iter().for_each(|name| list.item(name)));
            frame.optional("open_doors", snapshot::open_doors(scene.world, &mut self.open_doors));
            let zones: Vec<_> =
                replicator.areas.iter().filter_map(|area| area.seen_by(&visibility)).collect();
            if zones != self.zones {
                frame.field("zones", &zones);
                self.zones = zones;
            }
        }
        frame.list("events", |list| {
            replicator.events.write(
                list,
                &visibility,
                self.next_event,
                &self.ids,
                self.interest.is_in_a_crowd,
            )
        });
        self.next_event = if replicator.is_sync { 0 } else { replicator.events.len() };
        frame.optional("own", visibility.me.and_then(|me| self.own.update(scene.world, me)));
    }

    /// Writes a patch for each known unit that changed, and the whole of each that came into view. Returns the names
    /// of those that left it.
    fn write_units(
        &mut self,
        list: &mut ListWriter,
        replicator: &mut Replicator,
        visibility: &Visibility,
    ) -> Vec<Name> {
        let Replicator { snapshots, wanted, few_units, can_hide, reach, .. } = replicator;
        let wanted = few_units.as_ref().unwrap_or_else(|| {
            self.interest.choose(visibility, &self.ids, wanted);
            wanted
        });
        let party =
            visibility.me.map(UnitView::team).filter(|_| matches!(reach, Reach::Zone { .. }));
        // Both lists are sorted, and few units come or go in one sync. So the client's is edited in place.
        let (mut place, mut gone) = (0, Vec::new());
        for &id in wanted {
            while self.ids.get(place).is_some_and(|&known| known < id) {
                gone.push(self.remove(place));
            }
            let mut is_known = self.ids.get(place) == Some(&id);
            let snapshot = snapshots.get(visibility.scene, id, *can_hide).filter(|snapshot| {
                let is_near =
                    visibility.is_near(snapshot.position, if is_known { SLACK } else { 0.0 });
                let is_shown = !snapshot.is_hidden || visibility.is_ally(id);
                ((is_near || party == Some(snapshot.team)) && is_shown) || visibility.is_me(id)
            });
            if is_known && snapshot.is_none_or(|snapshot| snapshot.is_renamed) {
                gone.push(self.remove(place));
                is_known = false;
            }
            let Some(snapshot) = snapshot else { continue };
            if !is_known {
                self.ids.insert(place, id);
                self.known.insert(place, Known { name: snapshot.name.clone(), censored: None });
            }
            write_unit(list, snapshot, &mut self.known[place].censored, is_known, visibility);
            place += 1;
        }
        self.ids.truncate(place);
        gone.extend(self.known.drain(place..).map(|known| known.name));
        gone
    }

    /// Takes a unit out of view, and returns its name.
    fn remove(&mut self, place: usize) -> Name {
        self.ids.remove(place);
        self.known.remove(place).name
    }
}

/// Brings the client's knowledge of one unit up to date.
fn write_unit(
    list: &mut ListWriter,
    snapshot: &Snapshot,
    censored: &mut Option<Box<Unit>>,
    is_known: bool,
    visibility: &Visibility,
) {
    let secrets = (!snapshot.hidden_mentions.is_empty())
        .then(|| visibility.secrets(&snapshot.hidden_mentions));
    match secrets.filter(|secrets| !secrets.is_empty()) {
        None if censored.take().is_some() || !is_known => list.shared(snapshot.whole()),
        None => snapshot.patch.iter().for_each(|patch| list.shared(patch)),
        Some(secrets) => {
            let unit = snapshot.censored(&secrets);
            unit.since(censored.as_deref()).inspect(|patch| list.item(&(&snapshot.name, patch)));
            *censored = Some(unit.into());
        }
    }
}
