//! Tracks what one client has been sent of the world, and writes the rest as a delta from that.

use holdthreat_engine::{Content, Millis, Point, UnitId, UnitView};
use holdthreat_replay::scene::{Name, Unit, Zone};
use holdthreat_replay::snapshot;

use super::frame_writer::{FrameWriter, ListWriter};
use super::interest::Interest;
use super::replicator::Replicator;
use super::snapshots::Snapshot;
use super::visibility::{Reach, SLACK, Scene, Visibility};
use crate::protocol::Own;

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
    own: Option<Own>,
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
            replicator.events.write(list, &visibility, self.next_event, &self.ids)
        });
        self.next_event = if replicator.is_sync { 0 } else { replicator.events.len() };
        let own = visibility.me.map(|me| own(scene.world.content(), me, scene.world.now()));
        if own != self.own {
            frame.optional("own", own.as_ref());
            self.own = own;
        }
    }

    /// Writes a patch for each known unit that changed, and the whole of each that came into view. Returns the names
    /// of those that left it.
    fn write_units(
        &mut self,
        list: &mut ListWriter,
        replicator: &mut Replicator,
        visibility: &Visibility,
    ) -> Vec<Name> {
        let Replicator { snapshots, wanted, can_hide, reach, .. } = replicator;
        self.interest.choose(visibility, &self.ids, wanted);
        let ids = std::mem::replace(&mut self.ids, Vec::with_capacity(wanted.len()));
        let known = std::mem::replace(&mut self.known, Vec::with_capacity(wanted.len()));
        let (mut before, mut gone) = (ids.into_iter().zip(known).peekable(), Vec::new());
        let party =
            visibility.me.map(UnitView::team).filter(|_| matches!(reach, Reach::Zone { .. }));
        for &id in &*wanted {
            gone.extend(
                std::iter::from_fn(|| before.next_if(|unit| unit.0 < id)).map(|unit| unit.1.name),
            );
            let mut known = before.next_if(|unit| unit.0 == id).map(|unit| unit.1);
            let slack = if known.is_some() { SLACK } else { 0.0 };
            let snapshot = snapshots.get(visibility.scene, id, *can_hide).filter(|snapshot| {
                let is_near =
                    visibility.is_near(snapshot.position, slack) || party == Some(snapshot.team);
                (is_near && (!snapshot.is_hidden || visibility.is_ally(id))) || visibility.is_me(id)
            });
            gone.extend(
                known
                    .take_if(|known| snapshot.is_none_or(|now| now.name != known.name))
                    .map(|known| known.name),
            );
            if let Some(snapshot) = snapshot {
                self.ids.push(id);
                self.known.push(write_unit(list, snapshot, known, visibility));
            }
        }
        gone.extend(before.map(|unit| unit.1.name));
        gone
    }
}

/// Brings the client's knowledge of one unit up to date, and returns it.
fn write_unit(
    list: &mut ListWriter,
    snapshot: &Snapshot,
    known: Option<Known>,
    visibility: &Visibility,
) -> Known {
    let secrets = if snapshot.hidden_mentions.is_empty() {
        Vec::new()
    } else {
        visibility.secrets(&snapshot.hidden_mentions)
    };
    let censored = (!secrets.is_empty()).then(|| Box::new(snapshot.censored(&secrets)));
    match (known, &censored) {
        (Some(known @ Known { censored: None, .. }), None) => {
            snapshot.patch.iter().for_each(|patch| list.shared(patch));
            return known;
        }
        (_, None) => list.shared(snapshot.whole()),
        (known, Some(unit)) => {
            let before = known.and_then(|known| known.censored);
            unit.since(before.as_deref()).inspect(|patch| list.item(&(&snapshot.name, patch)));
        }
    }
    Known { name: snapshot.name.clone(), censored }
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
