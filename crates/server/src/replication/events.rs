//! The events since the last sync, converted once for all the clients of a room, and indexed by where they happened.

use std::collections::BTreeMap;

use holdthreat_engine::{Event, EventKind, Field, Point, UnitId, UnitView};
use holdthreat_replay::scene::{NamedEvent, Value};

use super::frame_writer::{Encoded, ListWriter};
use super::ground_areas::GroundAudience;
use super::visibility::{Reach, Scene, UNSEEN, Visibility};
use crate::limits::{PENDING, SIGHT};

/// Up to this many events, looking at each is quicker than keeping an index.
const FEW: usize = 32;

/// The players who may receive an event.
enum Audience {
    Everyone,
    /// Only the player who controls this unit.
    Player(UnitId),
    /// The players who can see this unit, as it was then.
    Witnesses {
        unit: UnitId,
        at: Point,
        is_hidden: bool,
        is_of_a_player: bool,
    },
    Ground(GroundAudience),
}

/// What events are looked up by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// The events that every player must look at.
    Anywhere,
    /// The events that name this unit as their `unit`, `target` or `source`, or that are for its player alone.
    Unit(UnitId),
    /// The events in a square whose side is `SIGHT` that are details, or those that are not.
    Cell { is_detail: bool, x: i32, y: i32 },
}

struct RoomEvent {
    event: Encoded<NamedEvent>,
    audience: Audience,
    /// Whether a player in a crowd can do without it, unless it involves their party.
    is_detail: bool,
    /// Its `unit`, `target` and `source`.
    involved: [Option<UnitId>; 3],
    /// The hidden units that it names, each with the index of its field.
    hidden: Vec<(usize, UnitId)>,
}

#[derive(Default)]
pub(super) struct Events {
    all: Vec<RoomEvent>,
    /// Indexes into `all`, in order. It is empty while there are `FEW`.
    index: BTreeMap<Key, Vec<usize>>,
    /// Reused for each client.
    found: Vec<usize>,
}

/// Those of some sorted indexes that are `first` or more.
fn from(indexes: &[usize], first: usize) -> &[usize] {
    &indexes[indexes.partition_point(|&index| index < first)..]
}

fn cell(point: Point) -> (i32, i32) {
    ((point.x / SIGHT).floor() as i32, (point.y / SIGHT).floor() as i32)
}

/// Whether an event is a number or a change of state that the units' snapshots show anyway, and nothing to watch.
fn is_detail(event: &EventKind) -> bool {
    use EventKind::*;
    !matches!(
        event,
        Spawned { .. }
            | Despawned { .. }
            | Died { .. }
            | Revived { .. }
            | CastStarted { .. }
            | CastFinished { .. }
            | CastStopped { .. }
            | Launched { .. }
            | Interrupted { .. }
            | Displaced { .. }
            | Fell { .. }
            | HostEffect { .. }
            | Phase { .. }
            | Said { .. }
    )
}

impl Events {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.index.clear();
    }

    pub(super) fn add(&mut self, scene: Scene, event: &Event) {
        let fields = scene.world.content().fields(&event.kind);
        let involved @ [unit, target, source] = ["unit", "target", "source"].map(|name| {
            fields.iter().find_map(|field| match *field {
                (key, Field::Unit(id)) if key == name => Some(id),
                _ => None,
            })
        });
        let witnesses = |unit: UnitView| Audience::Witnesses {
            unit: unit.id(),
            at: unit.position(),
            is_hidden: unit.is_hidden(),
            is_of_a_player: scene.is_of_a_player(unit),
        };
        let audience = match (event.kind, unit.or(target).or(source)) {
            (
                EventKind::Refused { unit, .. }
                | EventKind::Queued { unit, .. }
                | EventKind::ResourceChanged { unit, .. }
                | EventKind::Credited { to: unit, .. },
                _,
            ) => Audience::Player(unit),
            (EventKind::Telegraph { source, ability, area, .. }, _) => {
                Audience::Ground(GroundAudience::of(scene, source, ability, &area))
            }
            (_, None) => Audience::Everyone,
            (_, Some(unit)) => match scene.world.unit(unit) {
                Some(unit) => witnesses(unit),
                None => return,
            },
        };
        let hidden = (NamedEvent::HEAD..).zip(&fields).filter_map(|(index, field)| match field.1 {
            Field::Unit(id) if scene.is_hidden(id) => Some((index, id)),
            _ => None,
        });
        let hidden = hidden.collect();
        let is_detail = matches!(audience, Audience::Witnesses { .. }) && is_detail(&event.kind);
        let event = Encoded::new(NamedEvent::from_fields(event, fields, scene.names));
        self.all.push(RoomEvent { event, audience, is_detail, involved, hidden });
        if self.all.len() > FEW {
            let indexed = if self.index.is_empty() { 0 } else { self.all.len() - 1 };
            for (index, event) in self.all.iter().enumerate().skip(indexed) {
                event.keys().for_each(|key| self.index.entry(key).or_default().push(index));
            }
        }
    }

    /// The indexes from `first` on that are listed under a key.
    fn under(&self, key: &Key, first: usize) -> &[usize] {
        from(self.index.get(key).map_or(&[], Vec::as_slice), first)
    }

    /// Whether any event from the `first` on names a unit. Its player is then sent a frame without waiting for a sync.
    pub(super) fn involve(&self, unit: UnitId, first: usize) -> bool {
        match self.index.is_empty() {
            true => {
                self.all[first..].iter().any(|event| event.keys().any(|key| key == Key::Unit(unit)))
            }
            false => !self.under(&Key::Unit(unit), first).is_empty(),
        }
    }

    /// Writes the events from the `first` on that a player may see. `known` has the sorted units in that player's view.
    pub(super) fn write(
        &mut self,
        list: &mut ListWriter,
        visibility: &Visibility,
        first: usize,
        known: &[UnitId],
        is_in_a_crowd: bool,
    ) {
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        if self.all.len() - first <= FEW {
            found.extend(first..self.all.len());
        } else {
            let (x, y) = cell(visibility.eye);
            for (x, is_detail) in (x - 1..=x + 1)
                .flat_map(|x| [(x, false), (x, true)])
                .filter(|it| !(it.1 && is_in_a_crowd))
            {
                let column =
                    Key::Cell { is_detail, x, y: y - 1 }..=Key::Cell { is_detail, x, y: y + 1 };
                self.index
                    .range(column)
                    .for_each(|(_, indexes)| found.extend(from(indexes, first)));
            }
            let party =
                visibility.me.into_iter().filter(|_| is_in_a_crowd).flat_map(UnitView::teammates);
            for key in
                party.chain(visibility.me).map(|unit| Key::Unit(unit.id())).chain([Key::Anywhere])
            {
                found.extend(self.under(&key, first));
            }
            found.sort_unstable();
            found.dedup();
        }
        let events = found.iter().map(|&index| &self.all[index]);
        for event in events.filter(|event| event.audience.includes(visibility, known)).take(PENDING)
        {
            let mut secrets =
                event.hidden.iter().filter(|hidden| !visibility.is_ally(hidden.1)).peekable();
            if secrets.peek().is_none() {
                list.shared(&event.event);
            } else {
                let mut censored = event.event.value.clone();
                secrets.for_each(|&(field, _)| censored.0[field].1 = Value::Text(UNSEEN));
                list.item(&censored);
            }
        }
        self.found = found;
    }
}

impl RoomEvent {
    fn keys(&self) -> impl Iterator<Item = Key> {
        let of_audience = match self.audience {
            Audience::Everyone | Audience::Ground(_) => Key::Anywhere,
            Audience::Player(unit) => Key::Unit(unit),
            Audience::Witnesses { at, .. } => {
                Key::Cell { x: cell(at).0, y: cell(at).1, is_detail: self.is_detail }
            }
        };
        self.involved.into_iter().flatten().map(Key::Unit).chain([of_audience])
    }
}

impl Audience {
    fn includes(&self, visibility: &Visibility, known: &[UnitId]) -> bool {
        match *self {
            Self::Everyone => true,
            Self::Player(unit) => visibility.is_me(unit),
            Self::Witnesses { unit, .. } if visibility.is_me(unit) => true,
            Self::Witnesses { unit, at, is_hidden, is_of_a_player } => {
                let may_be_in_the_crowd =
                    is_of_a_player && matches!(visibility.reach, Reach::Zone { .. });
                visibility.is_near(at, 0.0)
                    && (!may_be_in_the_crowd || known.binary_search(&unit).is_ok())
                    && (!is_hidden || visibility.is_ally(unit))
            }
            Self::Ground(ref ground) => ground.includes(visibility),
        }
    }
}
