//! The lobby: opens rooms, routes joins to them, and runs each room's tick loop on its own task,
//! which the runtime spreads over the cores.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use holdthreat_replay::scene::Name;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::Instant;

use crate::game::{Game, Runner};
use crate::limits;
use crate::protocol::{self, Closing, Directory, Listing, Objection};
use crate::room::{
    Entry, HostedEncounter, JoinRequest, Journey, Refused, Room, SharedSettings, WorkLimitExceeded,
};

/// Rooms start on multiples of this time, so that many step together. Waking a thread and warming
/// its instruction cache costs more than one room's step.
const START_ALIGNMENT_MS: u64 = 15;
/// How long one step spends on joins and calls. The rest wait, so that a rush of logins does not hold up play.
const JOB_TIME: Duration = Duration::from_millis(5);
/// How long after it has failed a zone opens again.
const REOPEN_DELAY: Duration = Duration::from_secs(1);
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
enum Job {
    Join(Box<JoinRequest>, oneshot::Sender<Result<(), Box<Refused>>>),
    Call(Box<dyn FnOnce(&mut Room) + Send>),
}

/// The lobby's link to a running room: its queue of jobs, and its entry in `/rooms`.
struct RoomHandle {
    /// The limit on connections bounds the joins in this queue. The room closes when it is dropped.
    jobs: mpsc::UnboundedSender<Job>,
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

type RoomHandles = BTreeMap<Name, RoomHandle>;

pub(super) struct Lobby {
    pub(super) shared: Arc<SharedSettings>,
    make_game: GameFactory,
    /// Takes the characters that have left one room for another.
    journeys: mpsc::UnboundedSender<Journey>,
    max_rooms: usize,
    opened: Instant,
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

    fn open(self: &Arc<Self>, rooms: &mut RoomHandles, name: Name, hosted: &Arc<HostedEncounter>) {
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
    fn clock(&self) -> u64 {
        self.opened.elapsed().as_millis() as u64
    }

    /// Runs a room. If it fails or panics, only its own players lose anything, and a zone opens again.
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
        if let Some(zone) = self.shared.catalog.zone(&name) {
            tokio::time::sleep(REOPEN_DELAY).await;
            if *self.phase.borrow() == Phase::Serving {
                self.open(&mut self.rooms(), name, zone);
            }
        }
    }

    async fn run(
        self: Arc<Self>,
        room: Room,
        mut pending_jobs: mpsc::UnboundedReceiver<Job>,
        stepped_at: Arc<AtomicU64>,
    ) -> Result<(), WorkLimitExceeded> {
        let (mut listing, game, metrics) =
            (room.listing().clone(), (self.make_game)(&room), &self.shared.metrics);
        let (mut runner, opened) = (Runner::new(room, game, metrics.clone()), Instant::now());
        let mut deadline = self.next_aligned_start();
        let mut timer = std::pin::pin!(tokio::time::sleep_until(deadline));
        loop {
            timer.as_mut().await;
            let (now, phase) = (Instant::now(), *self.phase.borrow());
            metrics.step_lateness_seconds.observe((now - deadline).as_secs_f64());
            stepped_at.store((now - self.opened).as_millis() as u64, Relaxed);
            while let Ok(job) = pending_jobs.try_recv() {
                match job {
                    Job::Join(request, answer) => _ = answer.send(runner.admit(*request)),
                    Job::Call(code) => runner.run(code),
                }
                if now.elapsed() > JOB_TIME {
                    break;
                }
            }
            if phase > Phase::Serving {
                runner.room.begin_shutdown();
            }
            match runner.step(now) {
                Ok(journeys) => {
                    journeys.into_iter().for_each(|journey| _ = self.journeys.send(journey))
                }
                Err(exceeded) => {
                    runner.close(Closing::RoomFailed);
                    return Err(exceeded);
                }
            }
            let room = &runner.room;
            let stops = phase == Phase::Stopping
                || (phase == Phase::Draining && (room.is_empty() || !room.is_running()));
            let is_unused = room.is_empty() && !room.is_zone();
            if stops
                || is_unused
                || pending_jobs.is_closed()
                || !Arc::ptr_eq(&listing, room.listing())
            {
                // Joins are queued under this lock too, so an empty room cannot close with one waiting.
                let mut rooms = self.rooms();
                listing = room.listing().clone();
                // The name of an evicted room may be another's by now.
                if pending_jobs.is_closed() {
                    break;
                } else if stops || (is_unused && pending_jobs.is_empty()) {
                    self.remove(&mut rooms, &listing.name);
                    break;
                } else if let Some(handle) = rooms.get_mut(&listing.name) {
                    let is_abandoned = !room.is_zone()
                        && listing.seats.iter().all(|seat| seat.player.is_none() || seat.away);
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
        runner.close(Closing::Stopping);
        Ok(())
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

    fn next_aligned_start(&self) -> Instant {
        let intervals = self.clock() / START_ALIGNMENT_MS + 1;
        self.opened + Duration::from_millis(intervals * START_ALIGNMENT_MS)
    }

    fn remove(&self, rooms: &mut RoomHandles, name: &str) {
        rooms.remove(name);
        self.publish_room_count(rooms);
    }

    fn publish_room_count(&self, rooms: &RoomHandles) {
        self.shared.metrics.rooms.set(rooms.len() as i64);
        self.open.send_replace(rooms.len());
    }

    fn rooms(&self) -> MutexGuard<'_, RoomHandles> {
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
            catalog: Default::default(),
            recording_writer: None,
            store: None,
            crowd: 0,
            hold: limits::PING,
            seed: None,
        };
        let (lobby, _) = Lobby::start(shared, Box::new(|_| Box::new(())), 9);
        for name in ["doomed", "sound"].map(Name::from) {
            let (encounter, state, seats) = Default::default();
            let listing = Listing {
                name: name.clone(),
                encounter,
                fight: 0,
                state,
                closing: false,
                seats,
                storage_down: false,
            }
            .into();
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
