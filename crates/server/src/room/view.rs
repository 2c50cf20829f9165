//! What one client has been told, and so what its next frame must hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use holdthreat_engine::{Content, Millis, UnitId, UnitView};
use holdthreat_replay::scene::{Name, NamedEvent, Zone};
use holdthreat_replay::snapshot;

use super::fight::Fight;
use super::snapshots::Snapshots;
use super::updates::Report;
use super::visibility::Visibility;
use crate::limits;
use crate::protocol::{Answer, Listing, Own, Update};

/// After this long with nothing to tell, a frame goes all the same, for the client's clock.
const HEARTBEAT: Millis = 900;

/// What a room has to tell after a step.
pub(super) struct StepUpdates<'a> {
    pub(super) fight: &'a Fight,
    pub(super) reports: &'a [Report],
    /// The units, if this step is a sync.
    pub(super) snapshots: Option<&'a Snapshots>,
    pub(super) listing: &'a Arc<Listing>,
}

impl StepUpdates<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.reports.is_empty() && self.snapshots.is_none()
    }
}

/// A client's picture of its room. The default is that of one who has been told nothing.
#[derive(Default)]
pub(super) struct View {
    /// The time of its last frame.
    last_frame_at: Option<Millis>,
    units: BTreeMap<UnitId, Name>,
    zones: Vec<Zone>,
    own: Option<Own>,
    listing: Option<Arc<Listing>>,
    /// The events of others, which wait for the next frame rather than cause one.
    events: Vec<Arc<NamedEvent>>,
}

impl View {
    /// Whether its next frame must have everything.
    pub(super) fn is_blank(&self) -> bool {
        self.last_frame_at.is_none()
    }

    pub(super) fn has(&self, unit: UnitId) -> bool {
        self.units.contains_key(&unit)
    }

    /// The frame for the player of `unit`, if one is due. It takes the `answers` with it.
    pub(super) fn frame(
        &mut self,
        updates: &StepUpdates,
        unit: UnitId,
        answers: &mut Vec<Answer>,
    ) -> Option<Update> {
        let world = updates.fight.world();
        let mut due = !answers.is_empty() || updates.snapshots.is_some();

        let visibility = Visibility::of(world, unit)?;
        for report in updates.reports.iter().filter(|report| visibility.is_in(&report.audience)) {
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

fn changed(known: &mut Option<Own>, now: Own) -> Option<Own> {
    (known.as_ref() != Some(&now)).then(|| known.insert(now).clone())
}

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
