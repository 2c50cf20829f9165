//! Tracks what one client has been sent, and builds its next frame as a delta from that.

use std::collections::BTreeMap;
use std::sync::Arc;

use holdthreat_engine::{Content, Millis, UnitId, UnitView};
use holdthreat_replay::scene::{Name, NamedEvent, Zone};
use holdthreat_replay::snapshot;

use super::fight::Fight;
use super::snapshots::Snapshots;
use super::updates::RoomEvent;
use super::visibility::Visibility;
use crate::limits;
use crate::protocol::{Answer, Listing, Own, Update};

/// The time without a frame after which a sync sends an empty one, so that the client can keep its
/// clock in step.
const HEARTBEAT: Millis = 900;

/// The results of one step, from which each client's frame is built.
pub(super) struct StepUpdates<'a> {
    pub(super) fight: &'a Fight,
    pub(super) reports: &'a [RoomEvent],
    /// The unit snapshots. `None` unless this step is a sync.
    pub(super) snapshots: Option<&'a Snapshots>,
    pub(super) listing: &'a Arc<Listing>,
}

impl StepUpdates<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.reports.is_empty() && self.snapshots.is_none()
    }
}

/// The state of the room as one client knows it. The default is for one that has been sent nothing.
#[derive(Default)]
pub(super) struct View {
    /// The world time of the last frame that the client was sent.
    last_frame_at: Option<Millis>,
    units: BTreeMap<UnitId, Name>,
    zones: Vec<Zone>,
    open_doors: Vec<Name>,
    own: Option<Own>,
    listing: Option<Arc<Listing>>,
    /// Events that wait for the client's next frame. An event that does not involve the client's
    /// own unit does not trigger a frame by itself.
    events: Vec<Arc<NamedEvent>>,
}

impl View {
    /// Whether the client has no state to apply a delta to, so that it needs a full snapshot.
    pub(super) fn is_blank(&self) -> bool {
        self.last_frame_at.is_none()
    }

    pub(super) fn has(&self, unit: UnitId) -> bool {
        self.units.contains_key(&unit)
    }

    /// Builds the frame for the player of `unit`, if one is due, and moves `answers` into it.
    pub(super) fn frame(
        &mut self,
        updates: &StepUpdates,
        unit: UnitId,
        answers: &mut Vec<Answer>,
    ) -> Option<Update> {
        let world = updates.fight.world();
        let mut due = !answers.is_empty() || updates.snapshots.is_some();

        let visibility = Visibility::of(world, unit)?;
        for report in updates.reports.iter().filter(|report| visibility.contains(&report.audience))
        {
            due |= report.involves.contains(&Some(unit));
            if self.events.len() < limits::PENDING {
                self.events.push(report.event.clone());
            }
        }
        if !due || (self.is_blank() && updates.snapshots.is_none()) {
            return None;
        }
        let mut frame = Update {
            reset: self.is_blank(),
            answers: std::mem::take(answers),
            events: std::mem::take(&mut self.events),
            own: changed(&mut self.own, own(world.content(), visibility.me(), world.now())),
            ..Update::default()
        };
        if !self.listing.as_ref().is_some_and(|known| Arc::ptr_eq(known, updates.listing)) {
            frame.room = Some(self.listing.insert(updates.listing.clone()).clone());
        }
        if let Some(snapshots) = updates.snapshots {
            self.add_units(&mut frame, &visibility, snapshots);
            frame.open_doors = snapshot::open_doors(world, &mut self.open_doors);
            let zones = world
                .zones()
                .filter(|zone| visibility.sees_ground(zone.source, zone.ability, &zone.footprint));
            let zones: Vec<_> = zones
                .map(|zone| snapshot::zone(world.content(), &updates.fight.unit_names, zone))
                .collect();
            frame.zones = (zones != self.zones)
                .then_some(zones)
                .inspect(|zones| self.zones.clone_from(zones));
        }
        let is_overdue = self.last_frame_at.is_none_or(|then| world.now() - then >= HEARTBEAT);
        (is_overdue || frame != Update::default())
            .then(|| Update { ms: *self.last_frame_at.insert(world.now()), ..frame })
    }

    /// Adds the units to `frame`: those that left sight, a patch for each known unit that changed,
    /// and a full snapshot of each that came into sight.
    fn add_units(&mut self, frame: &mut Update, visibility: &Visibility, snapshots: &Snapshots) {
        self.units.retain(|&id, name| {
            let stays = snapshots.units.contains_key(&id) && visibility.sees(id, true);
            frame.gone.extend((!stays).then(|| name.clone()));
            stays
        });
        for (&id, snapshot) in &snapshots.units {
            let patch = if self.has(id) {
                snapshot.patch.clone()
            } else if visibility.sees(id, false) {
                self.units.insert(id, snapshot.name.clone());
                snapshot.unit.since(None).map(Arc::new)
            } else {
                None
            };
            frame.units.extend(patch.map(|patch| (snapshot.name.clone(), patch)));
        }
    }
}

/// Stores `now` in `known` and returns it, or returns `None` if the two are already equal.
fn changed(known: &mut Option<Own>, now: Own) -> Option<Own> {
    (known.as_ref() != Some(&now)).then(|| known.insert(now).clone())
}

/// The state of `me` that only its own player is sent, such as cooldowns.
fn own(content: &Content, me: UnitView, now: Millis) -> Own {
    let until = |wait: Millis| (wait > 0).then_some(now + wait);
    let cooldown =
        |&ability| until(me.cooldown(ability)).map(|ready| (content.name(ability).into(), ready));
    Own {
        speed: me.speed(),
        destination: me.destination().map(snapshot::place),
        attacking: me.is_attacking(),
        queued: me.queued().map(|ability| content.name(ability).into()),
        global_ms: until(me.global_cooldown()),
        cooldowns: me.abilities().iter().filter_map(cooldown).collect(),
    }
}
