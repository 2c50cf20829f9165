//! What one client has been told, and so what its next frame must hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use holdthreat_engine::{Content, Millis, UnitId, UnitView};
use holdthreat_replay::camera;
use holdthreat_replay::scene::{Happening, Name, Zone};

use super::fight::Fight;
use super::news::{Portraits, Report};
use super::sight::Sight;
use crate::limits;
use crate::protocol::{Answer, Listing, Own, Update};

/// After this long with nothing to tell, a frame goes all the same, for the client's clock.
const HEARTBEAT: Millis = 900;

/// What a room has to tell after a step.
pub(super) struct Bulletin<'a> {
    pub(super) fight: &'a Fight,
    pub(super) reports: &'a [Report],
    /// The units, if this step is a sync.
    pub(super) portraits: Option<&'a Portraits>,
    pub(super) listing: &'a Arc<Listing>,
}

impl Bulletin<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.reports.is_empty() && self.portraits.is_none()
    }
}

/// A client's picture of its room. The default is that of one who has been told nothing.
#[derive(Default)]
pub(super) struct View {
    /// The time of its last frame.
    told: Option<Millis>,
    units: BTreeMap<UnitId, Name>,
    zones: Vec<Zone>,
    own: Option<Own>,
    listing: Option<Arc<Listing>>,
    /// The events of others, which wait for the next frame rather than cause one.
    events: Vec<Arc<Happening>>,
}

impl View {
    /// Whether its next frame must have everything.
    pub(super) fn is_blank(&self) -> bool {
        self.told.is_none()
    }

    pub(super) fn has(&self, unit: UnitId) -> bool {
        self.units.contains_key(&unit)
    }

    /// The frame for the player of `unit`, if one is due. It takes the `answers` with it.
    pub(super) fn frame(
        &mut self,
        bulletin: &Bulletin,
        unit: UnitId,
        answers: &mut Vec<Answer>,
    ) -> Option<Update> {
        let world = bulletin.fight.world();
        let mut due = !answers.is_empty() || bulletin.portraits.is_some();

        let sight = Sight::of(world, unit)?;
        for report in bulletin.reports.iter().filter(|report| sight.is_in(&report.audience)) {
            due |= report.involves.contains(&Some(unit));
            if self.events.len() < limits::PENDING {
                self.events.push(report.happening.clone());
            }
        }
        if !due || (self.is_blank() && bulletin.portraits.is_none()) {
            return None;
        }
        let mut frame = Update {
            reset: self.is_blank(),
            answers: std::mem::take(answers),
            events: std::mem::take(&mut self.events),
            own: changed(&mut self.own, own(world.content(), sight.me(), world.now())),
            ..Update::default()
        };
        if !self.listing.as_ref().is_some_and(|known| Arc::ptr_eq(known, bulletin.listing)) {
            frame.room = Some(self.listing.insert(bulletin.listing.clone()).clone());
        }
        if let Some(portraits) = bulletin.portraits {
            self.add_units(&mut frame, &sight, portraits);
            let zones = world
                .zones()
                .filter(|zone| sight.sees_ground(zone.source, zone.ability, &zone.footprint));
            let zones: Vec<_> = zones
                .map(|zone| camera::zone(world.content(), &bulletin.fight.roster, zone))
                .collect();
            frame.zones = (zones != self.zones)
                .then_some(zones)
                .inspect(|zones| self.zones.clone_from(zones));
        }
        let is_overdue = self.told.is_none_or(|then| world.now() - then >= HEARTBEAT);
        (is_overdue || frame != Update::default())
            .then(|| Update { ms: *self.told.insert(world.now()), ..frame })
    }

    fn add_units(&mut self, frame: &mut Update, sight: &Sight, portraits: &Portraits) {
        self.units.retain(|&id, name| {
            let stays = portraits.0.contains_key(&id) && sight.sees(id, true);
            frame.gone.extend((!stays).then(|| name.clone()));
            stays
        });
        for (&id, portrait) in &portraits.0 {
            let patch = if self.has(id) {
                portrait.patch.clone()
            } else if sight.sees(id, false) {
                self.units.insert(id, portrait.name.clone());
                portrait.unit.since(None).map(Arc::new)
            } else {
                None
            };
            frame.units.extend(patch.map(|patch| (portrait.name.clone(), patch)));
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
        destination: me.destination().map(camera::place),
        attacking: me.is_attacking(),
        queued: me.queued().map(|ability| content.name(ability).into()),
        global_ms: until(me.global_cooldown()),
        cooldowns: me.abilities().iter().filter_map(cooldown).collect(),
    }
}
