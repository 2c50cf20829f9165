//! The lobby: opens and lists rooms, and routes joins and calls to them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use holdthreat_replay::scene::Name;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::Instant;

use crate::game::Game;
use crate::limits;
use crate::protocol::{self, Directory, Listing, Objection};
use crate::room::{Entry, HostedEncounter, JoinRequest, Journey, Refused, Room, SharedSettings};

/// This is in the name of a party's own room. No client can open such a room or take a seat in it, and none is listed.
pub(super) const PRIVATE_MARK: char = '~';

/// The server's stage of shutdown. It only moves forward.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Phase {
    Serving,
    /// Fights under way go on, and nothing new begins.
    Draining,
    Stopping,
}

pub(super) type GameFactory = Box<dyn Fn(&Room) -> Box<dyn Game> + Send + Sync>;

/// What waits for a room's next step.
pub(super) enum Job {
    Join(Box<JoinRequest>, oneshot::Sender<Result<(), Box<Refused>>>),
    Call(Box<dyn FnOnce(&mut Room) + Send>),
}

/// The lobby's link to a running room: its queue of jobs, and its entry in `/rooms`.
pub(super) struct RoomHandle {
    /// The limit on connections bounds the joins in this queue. The room closes when it is dropped.
    jobs: mpsc::UnboundedSender<Job>,
    pub(super) listing: Arc<Listing>,
    /// If every player has dropped, how long the room had then been open.
    pub(super) abandoned_after: Option<Duration>,
    /// When the room last stepped, in milliseconds since the lobby opened.
    stepped_at: Arc<AtomicU64>,
}

impl RoomHandle {
    /// If a new room can take this one's place, its rank among those that can. The least played is the lowest.
    fn eviction_rank(&self) -> Option<(bool, Duration)> {
        let rank = (self.listing.state == "running", self.abandoned_after?);
        (!rank.0 || rank.1 < limits::ESTABLISHED).then_some(rank)
    }
}

pub(super) type RoomHandles = BTreeMap<Name, RoomHandle>;

pub(super) struct Lobby {
    pub(super) shared: Arc<SharedSettings>,
    pub(super) make_game: GameFactory,
    /// Takes the characters that have left one room for another.
    pub(super) journeys: mpsc::UnboundedSender<Journey>,
    max_rooms: usize,
    pub(super) opened: Instant,
    rooms: Mutex<RoomHandles>,
    pub(super) phase: watch::Sender<Phase>,
    /// How many rooms and zones are open. It changes only when one opens or closes.
    pub(super) open: watch::Sender<usize>,
}

impl Lobby {
    /// Opens the lobby and its zones. Also returns the journeys that begin in its rooms.
    pub(super) fn start(
        shared: SharedSettings,
        make_game: GameFactory,
        max_rooms: usize,
    ) -> (Arc<Self>, mpsc::UnboundedReceiver<Journey>) {
        let (phase, open) = (watch::Sender::new(Phase::Serving), watch::Sender::new(0));
        let ((journeys, begun), opened, rooms) =
            (mpsc::unbounded_channel(), Instant::now(), Mutex::default());
        let lobby = Arc::new(Self {
            shared: shared.into(),
            make_game,
            journeys,
            max_rooms,
            opened,
            rooms,
            phase,
            open,
        });
        lobby
            .shared
            .catalog
            .zones
            .iter()
            .for_each(|zone| lobby.open(&mut lobby.rooms(), zone.name.clone(), zone));
        (lobby, begun)
    }

    /// Lists what the server hosts, for a client whose token may be for only one room.
    pub(super) fn directory(&self, assigned_room: Option<String>) -> Directory {
        let is_listed = |name: &str| {
            !name.contains(PRIVATE_MARK) && assigned_room.as_ref().is_none_or(|only| only == name)
        };
        let (catalog, handles) = (&self.shared.catalog, self.rooms());
        let rooms = handles.iter().filter(|room| is_listed(room.0)).take(limits::LISTED_ROOMS);
        let rooms = rooms.map(|room| room.1.listing.clone()).collect();
        drop(handles);
        Directory {
            protocol: protocol::VERSION,
            encounters: catalog.encounters.iter().map(|hosted| hosted.offer()).collect(),
            rooms,
            zones: catalog
                .zones
                .iter()
                .filter(|zone| is_listed(&zone.name))
                .map(|zone| zone.offer())
                .collect(),
            assigned_room,
        }
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.rooms().keys().map(Name::to_string).collect()
    }

    /// Queues some code for a room's next step, and returns whether there is such a room.
    pub(super) fn post(&self, room: &str, code: Box<dyn FnOnce(&mut Room) + Send>) -> bool {
        self.rooms().get(room).is_some_and(|handle| handle.jobs.send(Job::Call(code)).is_ok())
    }

    /// Lets a client into the room that it asks for, opening the room if need be.
    pub(super) async fn admit(self: &Arc<Self>, request: JoinRequest) -> Result<(), Box<Refused>> {
        let (answer, answered) = oneshot::channel();
        {
            let mut rooms = self.rooms();
            let returns = matches!(request.entry, Entry::Resume(_) | Entry::TakeOver { .. });
            if !returns && *self.phase.borrow() > Phase::Serving {
                return Err(request.refuse(Objection::Draining));
            } else if !rooms.contains_key(&request.room)
                && let Err(objection) = self.open_for(&mut rooms, &request)
            {
                return Err(request.refuse(objection));
            }
            rooms[&request.room].jobs.send(Job::Join(request.into(), answer)).ok();
        }
        answered.await.unwrap_or_else(|_| {
            Err(Refused { request: None, denial: Objection::Draining.into() }.into())
        })
    }

    /// Opens the room that a request names. On a full server, that takes the place of an abandoned one.
    fn open_for(
        self: &Arc<Self>,
        rooms: &mut RoomHandles,
        request: &JoinRequest,
    ) -> Result<(), Objection> {
        let catalog = &self.shared.catalog;
        let hosted = match (&request.entry, &request.encounter) {
            (Entry::Resume(_), _) => return Err(Objection::BadResume),
            (Entry::TakeOver { .. }, _) => return Err(Objection::CharacterInUse),
            (Entry::Spectator, _) => return Err(Objection::UnknownRoom),
            _ if catalog.zone(&request.room).is_some() => return Err(Objection::UnknownRoom),
            (_, Some(name)) => catalog.encounter(name),
            (_, None) => catalog.encounters.first(),
        };
        let hosted = hosted.ok_or(Objection::UnknownEncounter)?;
        if rooms.len() >= self.max_rooms.saturating_add(catalog.zones.len()) {
            let evictable =
                rooms.iter().filter_map(|(name, handle)| Some((handle.eviction_rank()?, name)));
            let evicted = evictable.min().ok_or(Objection::TooManyRooms)?.1.clone();
            tracing::info!(room = %evicted, "room evicted");
            rooms.remove(&evicted);
        }
        self.open(rooms, request.room.clone(), hosted);
        Ok(())
    }

    pub(super) fn open(
        self: &Arc<Self>,
        rooms: &mut RoomHandles,
        name: Name,
        hosted: &Arc<HostedEncounter>,
    ) {
        let room = Room::new(name.clone(), hosted.clone(), self.shared.clone());
        let ((jobs, pending_jobs), stepped_at) =
            (mpsc::unbounded_channel(), Arc::new(AtomicU64::new(self.clock())));
        let handle = RoomHandle {
            jobs,
            listing: room.listing().clone(),
            abandoned_after: None,
            stepped_at: stepped_at.clone(),
        };
        rooms.insert(name.clone(), handle);
        self.publish_room_count(rooms);
        tokio::spawn(
            self.clone().supervise(name, self.clone().run(room, pending_jobs, stepped_at)),
        );
    }

    /// Whether every room is stepping.
    pub(super) fn is_healthy(&self) -> bool {
        let oldest = self.rooms().values().map(|handle| handle.stepped_at.load(Relaxed)).min();
        oldest.is_none_or(|then| {
            Duration::from_millis(self.clock().saturating_sub(then)) < limits::STUCK
        })
    }

    /// The milliseconds since the lobby opened.
    pub(super) fn clock(&self) -> u64 {
        self.opened.elapsed().as_millis() as u64
    }

    /// Moves on to a later stage of shutdown.
    pub(super) fn advance_phase(&self, to: Phase) {
        if self.phase.send_if_modified(|phase| *phase < to && std::mem::replace(phase, to) != to) {
            tracing::info!(
                rooms = *self.open.borrow(),
                "{}",
                if to == Phase::Draining { "draining" } else { "stopping" }
            );
        }
    }

    pub(super) fn remove(&self, rooms: &mut RoomHandles, name: &str) {
        rooms.remove(name);
        self.publish_room_count(rooms);
    }

    fn publish_room_count(&self, rooms: &RoomHandles) {
        self.shared.metrics.rooms.set(rooms.len() as i64);
        self.open.send_replace(rooms.len());
    }

    pub(super) fn rooms(&self) -> MutexGuard<'_, RoomHandles> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::Metrics;

    /// A lobby with two rooms that never step.
    fn lobby() -> Arc<Lobby> {
        let shared = SharedSettings {
            metrics: Metrics::new().into(),
            catalog: Default::default(),
            recording_writer: None,
            store: None,
            crowd: 0,
            hold: limits::PING,
            seed: None,
        };
        let (lobby, _) = Lobby::start(shared, Box::new(|_| Box::new(())), 9);
        for name in ["doomed", "sound"].map(Name::from) {
            let listing = Listing::empty(name.clone()).into();
            lobby.rooms().insert(
                name,
                RoomHandle {
                    jobs: mpsc::unbounded_channel().0,
                    listing,
                    abandoned_after: None,
                    stepped_at: Arc::default(),
                },
            );
        }
        lobby
    }

    #[tokio::test(start_paused = true)]
    async fn one_room_that_stops_stepping_makes_the_server_unhealthy() {
        let lobby = lobby();
        tokio::time::advance(limits::STUCK - Duration::from_millis(1)).await;
        lobby.rooms()["sound"].stepped_at.store(lobby.clock(), Relaxed);
        assert!(lobby.is_healthy());
        tokio::time::advance(Duration::from_millis(1)).await;
        assert!(!lobby.is_healthy());
    }

    #[tokio::test]
    async fn a_room_that_panics_is_counted_and_freed_alone() {
        let lobby = lobby();
        lobby.clone().supervise("doomed".into(), async { panic!("a bug") }).await;
        assert_eq!(lobby.rooms().keys().collect::<Vec<_>>(), ["sound"]);
        assert_eq!(lobby.shared.metrics.room_failures.get(), 1);
    }
}
