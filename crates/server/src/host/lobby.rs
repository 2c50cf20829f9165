//! The lobby: opens rooms, routes joins to them, and runs each room's tick loop on its own task,
//! which the runtime spreads over the cores.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use holdthreat_replay::scene::Name;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::Instant;

use crate::limits;
use crate::protocol::{self, Closing, Directory, Listing, Objection, Offer};
use crate::room::{HostedEncounter, JoinRequest, Room, SharedSettings, WorkLimitExceeded};

/// Rooms start on multiples of this time, so that many step together. Waking a thread and warming
/// its instruction cache costs more than one room's step.
const START_ALIGNMENT_MS: u64 = 15;

/// The server's stage of shutdown. It only moves forward.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Phase {
    Serving,
    /// Fights under way go on, and nothing new begins.
    Draining,
    Stopping,
}

/// A join that waits for the room's next step, and the channel for its result.
type PendingJoin = (JoinRequest, oneshot::Sender<Result<(), Objection>>);

/// The lobby's link to a running room: its queue of joins, and its entry in `/rooms`.
struct RoomHandle {
    /// The limit on connections bounds this queue. The room closes when it is dropped.
    joins: mpsc::UnboundedSender<PendingJoin>,
    listing: Arc<Listing>,
    /// If every player has dropped, how long the room had then been open.
    abandoned_after: Option<Duration>,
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

pub(super) struct Lobby {
    hosted_encounters: Vec<Arc<HostedEncounter>>,
    shared: Arc<SharedSettings>,
    max_rooms: usize,
    opened: Instant,
    rooms: Mutex<BTreeMap<Name, RoomHandle>>,
    pub(super) phase: watch::Sender<Phase>,
    /// How many rooms are open. It changes only when one opens or closes.
    pub(super) open: watch::Sender<usize>,
}

impl Lobby {
    pub(super) fn new(
        hosted_encounters: Vec<Arc<HostedEncounter>>,
        shared: SharedSettings,
        max_rooms: usize,
    ) -> Self {
        let (phase, open) = (watch::Sender::new(Phase::Serving), watch::Sender::new(0));
        Self {
            hosted_encounters,
            shared: shared.into(),
            max_rooms,
            opened: Instant::now(),
            rooms: Mutex::default(),
            phase,
            open,
        }
    }

    pub(super) fn directory(&self) -> Directory {
        let encounter = |hosted: &Arc<HostedEncounter>| Offer {
            name: hosted.name.clone(),
            about: hosted.content.about().into(),
            seats: hosted.seats.clone(),
        };
        let rooms = self
            .rooms()
            .values()
            .take(limits::LISTED_ROOMS)
            .map(|handle| handle.listing.clone())
            .collect();
        Directory {
            protocol: protocol::VERSION,
            encounters: self.hosted_encounters.iter().map(encounter).collect(),
            rooms,
        }
    }

    /// Seats a player in the room that it asks for, opening the room if need be.
    pub(super) async fn admit(self: &Arc<Self>, request: JoinRequest) -> Result<(), Objection> {
        let (answer, answered) = oneshot::channel();
        {
            let (mut rooms, resumes) = (self.rooms(), request.join.resume.is_some());
            if !resumes && *self.phase.borrow() > Phase::Serving {
                return Err(Objection::Draining);
            }
            match rooms.get(request.join.room.as_str()) {
                Some(handle) => {
                    handle.joins.send((request, answer)).map_err(|_| Objection::Draining)?
                }
                None if resumes => return Err(Objection::BadResume),
                None => return self.open(&mut rooms, request),
            }
        }
        answered.await.unwrap_or(Err(Objection::Draining))
    }

    fn open(
        self: &Arc<Self>,
        rooms: &mut BTreeMap<Name, RoomHandle>,
        request: JoinRequest,
    ) -> Result<(), Objection> {
        let evictable =
            rooms.iter().filter_map(|(name, handle)| Some((handle.eviction_rank()?, name)));
        let evicted = match rooms.len() >= self.max_rooms {
            true => Some(evictable.min().ok_or(Objection::TooManyRooms)?.1.clone()),
            false => None,
        };
        let wanted = request.join.encounter.as_ref();
        let hosted = self
            .hosted_encounters
            .iter()
            .find(|hosted| wanted.is_none_or(|name| hosted.name == name));
        let name = Name::from(&request.join.room);
        let mut room = Room::new(
            name.clone(),
            hosted.ok_or(Objection::UnknownEncounter)?.clone(),
            self.shared.clone(),
        );
        room.admit(request)?;
        if let Some(evicted) = evicted {
            tracing::info!(room = %evicted, "room evicted");
            rooms.remove(&evicted);
        }
        let ((joins, pending_joins), stepped_at) =
            (mpsc::unbounded_channel(), Arc::new(AtomicU64::new(self.clock())));
        let listing = room.listing().clone();
        rooms.insert(
            name.clone(),
            RoomHandle { joins, listing, abandoned_after: None, stepped_at: stepped_at.clone() },
        );
        self.publish_room_count(rooms);
        tokio::spawn(
            self.clone().supervise(name, self.clone().run(room, pending_joins, stepped_at)),
        );
        Ok(())
    }

    /// Whether every room is stepping.
    pub(super) fn is_healthy(&self) -> bool {
        let oldest = self.rooms().values().map(|handle| handle.stepped_at.load(Relaxed)).min();
        oldest.is_none_or(|then| {
            Duration::from_millis(self.clock().saturating_sub(then)) < limits::STUCK
        })
    }

    /// The milliseconds since the lobby opened.
    fn clock(&self) -> u64 {
        self.opened.elapsed().as_millis() as u64
    }

    /// Runs a room. If it fails or panics, only its own players lose anything.
    async fn supervise(
        self: Arc<Self>,
        name: Name,
        room: impl Future<Output = Result<(), WorkLimitExceeded>> + Send + 'static,
    ) {
        let error = match tokio::spawn(room).await {
            Ok(Ok(())) => return tracing::info!(room = %name, "room closed"),
            Ok(Err(exceeded)) => exceeded.to_string(),
            Err(panic) => panic.to_string(),
        };
        tracing::error!(room = %name, error, "room failed");
        self.shared.metrics.room_failures.inc();
        self.remove(&mut self.rooms(), &name);
    }

    async fn run(
        self: Arc<Self>,
        mut room: Room,
        mut pending_joins: mpsc::UnboundedReceiver<PendingJoin>,
        stepped_at: Arc<AtomicU64>,
    ) -> Result<(), WorkLimitExceeded> {
        let (mut deadline, mut listing) = (self.next_aligned_start(), room.listing().clone());
        let opened = Instant::now();
        let mut timer = std::pin::pin!(tokio::time::sleep_until(deadline));
        loop {
            timer.as_mut().await;
            let (now, phase) = (Instant::now(), *self.phase.borrow());
            self.shared.metrics.step_lateness_seconds.observe((now - deadline).as_secs_f64());
            stepped_at.store((now - self.opened).as_millis() as u64, Relaxed);
            while let Ok((request, answer)) = pending_joins.try_recv() {
                answer.send(room.admit(request)).ok();
            }
            if phase > Phase::Serving {
                room.begin_shutdown();
            }
            room.step(now)?;
            let stops =
                phase == Phase::Stopping || (phase == Phase::Draining && !room.is_being_played());
            if stops
                || room.is_empty()
                || pending_joins.is_closed()
                || !Arc::ptr_eq(&listing, room.listing())
            {
                // Joins are queued under this lock too, so an empty room cannot close with one
                // waiting.
                let mut rooms = self.rooms();
                listing = room.listing().clone();
                if pending_joins.is_closed() {
                    // It has been evicted, and its name may be another room's by now.
                    room.close(Closing::Stopping);
                    return Ok(());
                } else if stops || (room.is_empty() && pending_joins.is_empty()) {
                    self.remove(&mut rooms, &listing.name);
                    room.close(Closing::Stopping);
                    return Ok(());
                }
                if let Some(handle) = rooms.get_mut(&listing.name) {
                    let is_abandoned =
                        listing.seats.iter().all(|seat| seat.player.is_none() || seat.away);
                    handle.abandoned_after =
                        handle.abandoned_after.or(Some(now - opened)).filter(|_| is_abandoned);
                    handle.listing = listing.clone();
                }
            }
            deadline = next_deadline(deadline, room.step_time(), now);
            timer.as_mut().reset(deadline);
            if deadline <= now {
                // The room is catching up and will not sleep, so let other tasks run.
                tokio::task::yield_now().await;
            }
        }
    }

    fn next_aligned_start(&self) -> Instant {
        let intervals = self.clock() / START_ALIGNMENT_MS + 1;
        self.opened + Duration::from_millis(intervals * START_ALIGNMENT_MS)
    }

    fn remove(&self, rooms: &mut BTreeMap<Name, RoomHandle>, name: &str) {
        rooms.remove(name);
        self.publish_room_count(rooms);
    }

    fn publish_room_count(&self, rooms: &BTreeMap<Name, RoomHandle>) {
        self.shared.metrics.rooms.set(rooms.len() as i64);
        self.open.send_replace(rooms.len());
    }

    fn rooms(&self) -> MutexGuard<'_, BTreeMap<Name, RoomHandle>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The time of a room's next step. It follows from the last deadline rather than from `now`, so
/// that lateness does not accumulate, but is never more than `CATCH_UP` behind.
fn next_deadline(last: Instant, step: Duration, now: Instant) -> Instant {
    (last + step).max(now.checked_sub(limits::CATCH_UP).unwrap_or(last))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::Metrics;

    #[test]
    fn a_room_catches_up_a_stall_only_so_far() {
        let (last, step, ms) =
            (Instant::now(), Duration::from_millis(30), Duration::from_millis(1));
        let lost = |behind| next_deadline(last, step, last + step + behind) - (last + step);
        assert_eq!([limits::CATCH_UP, limits::CATCH_UP + ms].map(lost), [Duration::ZERO, ms]);
    }

    /// A lobby with two rooms that never step.
    fn lobby() -> Arc<Lobby> {
        let shared = SharedSettings {
            metrics: Metrics::new().into(),
            recording_writer: None,
            hold: limits::PING,
            seed: None,
        };
        let lobby = Arc::new(Lobby::new(Vec::new(), shared, 9));
        for name in ["doomed", "sound"].map(Name::from) {
            let (encounter, state, seats) = Default::default();
            let listing =
                Listing { name: name.clone(), encounter, fight: 0, state, closing: false, seats }
                    .into();
            lobby.rooms().insert(
                name,
                RoomHandle {
                    joins: mpsc::unbounded_channel().0,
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
