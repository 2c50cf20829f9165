//! The snapshots of units that a room sends its clients, made once for all of them.
//!
//! Only a unit that some client asks for has one, and it is remade only if the unit has changed. So a room's
//! cost does not grow with the idle units in its world.

use std::cell::OnceCell;

use holdthreat_engine::{Advice, Millis, Point, TeamId, UnitId, UnitView, Word, World};
use holdthreat_replay::scene::{Name, Unit, UnitPatch};
use holdthreat_replay::snapshot;

use super::frame_writer::Encoded;
use super::visibility::Scene;

/// A list of foes and a threat table with more entries than this change at nearly every sync, and would be most of each
/// frame. So they are sent only at one sync in so many.
const LONG_TABLE: usize = 12;
const SYNCS_PER_LONG_TABLE: u64 = 5;

/// One item of a frame's `units`.
type NamedPatch = Encoded<(Name, UnitPatch)>;

#[derive(Default)]
pub(super) struct Snapshots {
    /// By the slot of the unit's id.
    slots: Vec<Option<Box<Snapshot>>>,
    /// By slot too, whether the unit has changed since its snapshot. It is kept apart, as every step writes it.
    is_stale: Vec<bool>,
    /// The slots that hold a snapshot.
    used: Vec<usize>,
    /// The number of the present sync.
    sync: u64,
    /// The world time of the sync before.
    synced: Millis,
}

pub(super) struct Snapshot {
    id: UnitId,
    /// The sync that it is of.
    sync: u64,
    /// Whether it had another name in the sync before.
    pub(super) is_renamed: bool,
    pub(super) is_hidden: bool,
    pub(super) position: Point,
    pub(super) team: TeamId,
    pub(super) name: Name,
    /// The hidden units among `mentions`.
    pub(super) hidden_mentions: Vec<UnitId>,
    /// The fields that changed since the sync before, if any did.
    pub(super) patch: Option<NamedPatch>,
    /// The other units that it names. It is left empty if the content can hide none.
    mentions: Vec<UnitId>,
    whole: OnceCell<Box<NamedPatch>>,
    unit: Unit,
}

impl Snapshots {
    /// Marks the snapshots of changed units as stale. Call it after every step, because the engine
    /// only lists the changes of the latest step.
    pub(super) fn note_changes(&mut self, world: &World) {
        for id in world.touched_units() {
            if let Some(is_stale) = self.is_stale.get_mut(id.slot() as usize) {
                *is_stale = true;
            }
        }
    }

    /// A unit's snapshot for the present sync, or `None` if it has left the world.
    #[inline]
    pub(super) fn get(&mut self, scene: Scene, id: UnitId, can_hide: bool) -> Option<&Snapshot> {
        let slot = id.slot() as usize;
        if !matches!(self.slots.get(slot), Some(Some(known)) if known.id == id && known.sync == self.sync)
        {
            self.refresh(
                scene,
                scene.world.unit(id).filter(|unit| !unit.is_despawned())?,
                can_hide,
            );
        }
        self.slots[slot].as_deref()
    }

    fn refresh(&mut self, scene: Scene, view: UnitView, can_hide: bool) {
        let (id, slot) = (view.id(), view.id().slot() as usize);
        self.slots.resize_with(self.slots.len().max(slot + 1), || None);
        self.is_stale.resize(self.slots.len(), true);
        let is_new = self.slots[slot].is_none();
        let snapshot = self.slots[slot].get_or_insert_with(|| {
            self.used.push(slot);
            let (position, name, hidden_mentions, patch, mentions, whole, unit) =
                Default::default();
            let (sync, is_renamed, is_hidden, team) = (0, false, false, view.team());
            Box::new(Snapshot {
                id,
                sync,
                is_renamed,
                is_hidden,
                position,
                team,
                name,
                hidden_mentions,
                patch,
                mentions,
                whole,
                unit,
            })
        });
        (snapshot.sync, snapshot.patch, snapshot.is_renamed) = (self.sync, None, false);
        if std::mem::take(&mut self.is_stale[slot])
            || is_new
            || snapshot.id != id
            || view.drifts_after(self.synced)
        {
            let mut unit = snapshot::unit(scene.world.content(), scene.names, view);
            let is_long = unit.foes.len().min(snapshot.unit.foes.len()) > LONG_TABLE;
            if is_long
                && snapshot.id == id
                && !(self.sync + slot as u64).is_multiple_of(SYNCS_PER_LONG_TABLE)
            {
                unit.foes.clone_from(&snapshot.unit.foes);
                unit.threat.clone_from(&snapshot.unit.threat);
                self.is_stale[slot] = true;
            } else {
                snapshot.mentions.clear();
            }
            let name = scene.names.name(id);
            snapshot.is_renamed = snapshot.name != *name;
            snapshot.name.clone_from(name);
            let patch = (!is_new).then(|| unit.since(Some(&snapshot.unit))).flatten();
            snapshot.patch = patch.map(|patch| Encoded::new((snapshot.name.clone(), patch)));
            (snapshot.id, snapshot.is_hidden) = (id, view.is_hidden());
            (snapshot.position, snapshot.team, snapshot.unit) =
                (view.position(), view.team(), unit);
            snapshot.whole.take();
            snapshot.mentions.extend(can_hide.then(|| mentions(view)).into_iter().flatten());
            snapshot.mentions.sort_unstable();
            snapshot.mentions.dedup();
        }
        snapshot.hidden_mentions.clear();
        snapshot
            .hidden_mentions
            .extend(snapshot.mentions.iter().filter(|&&other| scene.is_hidden(other)));
    }

    /// Ends a sync, and forgets the units that no client asked for in it.
    pub(super) fn end_sync(&mut self, now: Millis) {
        self.used.retain(|&slot| {
            self.slots[slot].take_if(|snapshot| snapshot.sync != self.sync);
            self.slots[slot].is_some()
        });
        (self.sync, self.synced) = (self.sync + 1, now);
    }
}

/// Every unit that a unit's snapshot can name.
fn mentions(unit: UnitView) -> impl Iterator<Item = UnitId> {
    let (aimed_at, called_to) =
        (unit.cast().and_then(|cast| cast.target), unit.callout().and_then(|callout| callout.with));
    let singles =
        [unit.owner(), unit.patron(), unit.target(), aimed_at, called_to].into_iter().flatten();
    singles
        .chain(unit.opponents().map(|foe| foe.id))
        .chain(unit.auras().filter_map(|aura| aura.tether))
}

impl Snapshot {
    /// Every field, for a client that does not know the unit yet.
    pub(super) fn whole(&self) -> &NamedPatch {
        self.whole.get_or_init(|| {
            Encoded::new((self.name.clone(), self.unit.since(None).unwrap_or_default())).into()
        })
    }

    /// The unit as a client is told of it who may not know these names.
    pub(super) fn censored(&self, secrets: &[&Name]) -> Unit {
        let mut unit = self.unit.clone();
        let aimed_at = unit.cast.as_mut().map(|cast| &mut cast.target);
        let tethers = unit.auras.iter_mut().map(|aura| &mut aura.tether);
        for name in [&mut unit.owner, &mut unit.patron, &mut unit.target]
            .into_iter()
            .chain(aimed_at)
            .chain(tethers)
        {
            name.take_if(|name| secrets.contains(&&*name));
        }
        unit.foes.retain(|name| !secrets.contains(&name));
        unit.threat.retain(|entry| !secrets.contains(&&entry.0));
        if let Some(callout) = &mut unit.callout
            && callout.with.take_if(|name| secrets.contains(&&*name)).is_some()
        {
            callout.text = Advice::named(&callout.advice).map_or("", Word::meaning).into();
        }
        unit
    }
}
