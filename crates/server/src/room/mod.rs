//! A room: one fight, its seats, and the step that serves its clients. It never blocks on a client.

mod client;
mod commands;
mod fight;
mod recording_writer;
mod seats;
mod snapshots;
mod updates;
mod view;
mod visibility;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use client::Client;
use fight::Fight;
pub(crate) use fight::{HostedEncounter, WorkLimitExceeded};
use holdthreat_engine::{Gambits, Millis, UnitId, UnitView, Word};
use holdthreat_replay::scene::Name;

pub(crate) use recording_writer::RecordingWriter;
pub(crate) use seats::Identity;
use seats::{Occupant, Presence};
use snapshots::Snapshots;
use updates::RoomEvent;

use tokio::time::Instant;
use view::{StepUpdates, View};

use crate::client_socket::{ClientSocket, Incoming};
use crate::codec::Codec;
use crate::limits;
use crate::metrics::Metrics;
use crate::protocol::{
    self, Answer, Closing, Denial, Join, Listing, Objection, Request, RoomRequest, ServerMessage,
    Welcome,
};

/// The time between two syncs (the steps that send unit snapshots), before rounding to whole steps.
/// Answers, and events that involve a player's own unit, are sent without waiting for one.
const SYNC: Millis = 90;

/// The settings and services that all the rooms of a server share.
pub(crate) struct SharedSettings {
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) recording_writer: Option<RecordingWriter>,
    /// How long the seat of a disconnected player stays reserved.
    pub(crate) hold: Duration,
    /// A fixed seed for every fight. With `None`, each fight gets a random one.
    pub(crate) seed: Option<u64>,
}

/// A client's request for a seat, which has passed the protocol, token and name checks.
pub(crate) struct JoinRequest {
    pub(crate) seq: u32,
    pub(crate) join: Join,
    pub(crate) identity: Identity,
    pub(crate) client_socket: Arc<ClientSocket>,
    pub(crate) codec: Codec,
    /// A new random resume token. It is used unless the client is resuming a seat that has one.
    pub(crate) secret: String,
}

pub(crate) struct Room {
    shared: Arc<SharedSettings>,
    hosted: Arc<HostedEncounter>,
    fight: Fight,
    /// The unit of each seat, in the order of `hosted.seats`.
    heroes: Vec<UnitId>,
    /// The player in each seat, in the same order. `None` for a free seat.
    occupants: Vec<Option<Occupant>>,
    snapshots: Snapshots,
    listing: Arc<Listing>,
    /// Whether `listing` must be rebuilt in the next step.
    listing_is_stale: bool,
    /// The number of fights started so far.
    fights: u32,
    /// When the latest fight started. `None` before the first.
    started: Option<Instant>,
    closing: bool,
}

impl Room {
    pub(crate) fn new(
        name: Name,
        hosted: Arc<HostedEncounter>,
        shared: Arc<SharedSettings>,
    ) -> Self {
        let fight = Fight::new(&hosted, 0, None, shared.metrics.clone());
        let (encounter, seats) = (hosted.name.clone(), hosted.seats.clone());
        Self {
            heroes: seats.iter().filter_map(|seat| fight.unit_names.id(&seat.unit)).collect(),
            occupants: seats.iter().map(|_| None).collect(),
            listing: Listing {
                name,
                encounter,
                fight: 0,
                state: "waiting".into(),
                closing: false,
                seats,
            }
            .into(),
            snapshots: Snapshots::default(),
            listing_is_stale: false,
            fights: 0,
            started: None,
            closing: false,
            fight,
            hosted,
            shared,
        }
    }

    /// The room's public listing. Every change makes a new `Arc`, so `Arc::ptr_eq` detects changes.
    pub(crate) fn listing(&self) -> &Arc<Listing> {
        &self.listing
    }

    pub(crate) fn step_time(&self) -> Duration {
        Duration::from_millis(self.hosted.content.step().unsigned_abs())
    }

    /// Whether every seat is free. A seat that is reserved for a disconnected player is not free.
    pub(crate) fn is_empty(&self) -> bool {
        self.occupants.iter().all(Option::is_none)
    }

    /// Whether a fight is running that has a player, either connected or with a reserved seat.
    pub(crate) fn is_being_played(&self) -> bool {
        self.is_running() && !self.is_empty()
    }

    /// Stops new fights from starting, for a graceful shutdown. The current fight continues.
    pub(crate) fn begin_shutdown(&mut self) {
        self.listing_is_stale |= !std::mem::replace(&mut self.closing, true);
    }

    pub(crate) fn close(self, why: Closing) {
        for occupant in self.occupants.into_iter().flatten() {
            if let Presence::Here(client) = occupant.presence {
                client.client_socket.close(why);
            }
        }
    }

    /// Gives a joining client a seat, and sends it the welcome. A refused join changes nothing.
    pub(crate) fn admit(
        &mut self,
        JoinRequest { seq, join, identity, client_socket, codec, secret }: JoinRequest,
    ) -> Result<(), Objection> {
        if join.encounter.as_ref().is_some_and(|wanted| self.hosted.name != wanted) {
            return Err(Objection::OtherEncounter);
        }
        let seat_index = seats::choose(&self.hosted.seats, &self.occupants, &join, &identity)?;
        let (content, seat) = (&self.hosted.content, self.hosted.seats[seat_index].unit.clone());
        let hero =
            self.fight.world().unit(self.heroes[seat_index]).ok_or(Objection::UnknownSeat)?;
        let (identity, resume) = match self.occupants[seat_index].take() {
            Some(Occupant { identity, resume, presence, .. }) => {
                if let Presence::Here(old) = presence {
                    old.client_socket.close(Closing::Replaced);
                }
                (identity, resume)
            }
            None => (identity, secret),
        };
        tracing::info!(room = %self.listing.name, %seat, player = %identity.name, resumed = join.resume.is_some(), "joined");
        let mut mates: Vec<_> = hero.teammates().filter(|mate| mate.is_hero()).collect();
        mates.sort_by_key(|mate| mate.id());
        let gambits = |mate: UnitView| {
            let lines = content.gambits(mate.kind()).into_iter().flat_map(Gambits::lines);
            (mate.name().into(), lines.map(String::from).collect())
        };
        let welcome = Welcome {
            seq,
            protocol: protocol::VERSION,
            encounter: self.hosted.name.clone(),
            seat,
            abilities: hero.abilities().iter().map(|&id| content.name(id).into()).collect(),
            attack: hero.attack().map(|id| content.name(id).into()),
            gambits: mates.into_iter().map(gambits).collect(),
            resume: resume.clone(),
            sync_ms: self.sync_time(),
            stage: self.hosted.stage.clone(),
        };
        let client = Client::open(client_socket, codec, &ServerMessage::Welcome(welcome));
        self.occupants[seat_index] =
            Some(Occupant { identity, resume, ready: false, presence: Presence::Here(client) });
        self.hand_over(seat_index, true);
        Ok(())
    }

    /// Runs one step: handles the clients' requests, advances the world, and sends the frames.
    pub(crate) fn step(&mut self, now: Instant) -> Result<(), WorkLimitExceeded> {
        (0..self.occupants.len()).for_each(|seat_index| self.handle_requests(seat_index, now));
        let (mut reports, mut sync) = (Vec::new(), false);
        if self.may_start(now) {
            self.start(now);
            reports = self.reports();
        } else if self.is_running() {
            self.fight.step()?;
            self.snapshots.note_changes(self.fight.world());
            reports = self.reports();
            self.listing_is_stale |= !self.is_running();
            sync = self.fight.world().now() % self.sync_time() == 0;
        }
        for client in self.occupants.iter_mut().flatten().filter_map(Occupant::client) {
            sync |= client.wants_sync();
        }
        if std::mem::take(&mut self.listing_is_stale) {
            self.update_listing();
            sync = true;
        }
        if sync {
            let seats = self.occupants.iter().zip(&self.heroes);
            let watched = seats.filter(|seat| seat.0.as_ref().is_some_and(Occupant::is_here));
            self.snapshots.refresh(
                self.fight.world(),
                &self.fight.unit_names,
                watched.map(|seat| *seat.1),
            );
        }
        let snapshots = sync.then_some(&self.snapshots);
        let updates = StepUpdates {
            fight: &self.fight,
            reports: &reports,
            snapshots,
            listing: &self.listing,
        };
        for (occupant, &hero) in self.occupants.iter_mut().zip(&self.heroes) {
            if let Some(client) = occupant.as_mut().and_then(Occupant::client) {
                client.send(&updates, hero, &self.shared.metrics);
            }
        }
        Ok(())
    }

    /// Handles one seat's queued requests and any disconnect. Frees the seat if its reservation has
    /// expired.
    fn handle_requests(&mut self, seat_index: usize, now: Instant) {
        let (running, metrics) = (self.is_running(), &self.shared.metrics);
        let Some(occupant) = &mut self.occupants[seat_index] else { return };
        let client = match &mut occupant.presence {
            Presence::Here(client) => client,
            Presence::Away(until) if now < *until => return,
            Presence::Away(_) => return self.free_seat(seat_index),
        };
        // Backpressure: once `PENDING` answers are unsent, further requests stay in the queue.
        for _ in 0..limits::COMMANDS_PER_STEP.min(limits::PENDING - client.answers.len()) {
            let (seq, request) = match client.client_socket.take_incoming() {
                Some(Incoming::Request(seq, request)) => (seq, request),
                Some(Incoming::Left) => return self.free_seat(seat_index),
                Some(Incoming::Lost) => return self.hold(seat_index, now),
                None => break,
            };
            let result = request.and_then(|request| match request {
                Request::Unit(action) if running => commands::execute(
                    &mut self.fight,
                    self.heroes[seat_index],
                    &client.view,
                    &action,
                ),
                Request::Unit(_) => Err(Objection::NotRunning.into()),
                Request::Room(RoomRequest::Join(_)) => Err(Objection::AlreadyJoined.into()),
                Request::Room(RoomRequest::Ready { .. }) if self.closing => {
                    Err(Objection::Draining.into())
                }
                Request::Room(RoomRequest::Ready { on }) => {
                    self.listing_is_stale |= std::mem::replace(&mut occupant.ready, on) != on;
                    Ok(())
                }
            });
            if let Err(Denial(refusal, _)) = result {
                metrics.refusals.get_or_create(&[("refusal", refusal)]).inc();
            }
            metrics.commands.inc();
            client.answers.push(Answer::new(seq, result));
        }
        if client.answers.len() == limits::PENDING && client.client_socket.has_ended() {
            self.hold(seat_index, now);
        }
    }

    /// Reserves the seat of a disconnected player, and hands the hero to the AI meanwhile.
    fn hold(&mut self, seat_index: usize, now: Instant) {
        if let Some(occupant) = &mut self.occupants[seat_index] {
            tracing::info!(room = %self.listing.name, seat = %self.hosted.seats[seat_index].unit, player = %occupant.identity.name, "dropped");
            (occupant.presence, occupant.ready) = (Presence::Away(now + self.shared.hold), false);
        }
        self.hand_over(seat_index, false);
    }

    fn free_seat(&mut self, seat_index: usize) {
        if let Some(occupant) = self.occupants[seat_index].take() {
            tracing::info!(room = %self.listing.name, seat = %self.hosted.seats[seat_index].unit, player = %occupant.identity.name, "left");
            // Otherwise the others' votes for a restart could become unanimous, with nobody having agreed.
            let running = self.is_running();
            self.occupants.iter_mut().flatten().for_each(|other| other.ready &= !running);
        }
        self.hand_over(seat_index, false);
    }

    fn hand_over(&mut self, seat_index: usize, played: bool) {
        self.fight.hand_over(self.heroes[seat_index], played);
        self.listing_is_stale = true;
    }

    fn is_running(&self) -> bool {
        self.started.is_some() && self.fight.world().outcome().is_none()
    }

    /// Whether to start or restart the fight now, which needs every connected player to be ready.
    fn may_start(&self, now: Instant) -> bool {
        let mut connected =
            self.occupants.iter().flatten().filter(|occupant| occupant.is_here()).peekable();
        let can_restart = self.started.is_none_or(|started| now >= started + limits::RESTART);
        // A running fight does not restart while a player is disconnected. Otherwise the disconnect
        // would make the others' ready votes unanimous, and end a fight that the player may resume.
        let awaits_reconnect =
            self.is_running() && !self.occupants.iter().flatten().all(Occupant::is_here);
        !awaits_reconnect
            && connected.peek().is_some()
            && connected.all(|occupant| occupant.ready)
            && can_restart
            && !self.closing
    }

    fn start(&mut self, now: Instant) {
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let seed = self
            .shared
            .seed
            .unwrap_or_else(|| getrandom::u64().unwrap_or(since_epoch.subsec_nanos().into()));
        (self.fights, self.started, self.listing_is_stale) = (self.fights + 1, Some(now), true);
        let file =
            format!("{}-{}-{}.jsonl", since_epoch.as_millis(), self.listing.name, self.fights);
        let recording_file = self
            .shared
            .recording_writer
            .as_ref()
            .map(|recording_writer| recording_writer.recording_file(&file));
        tracing::info!(room = %self.listing.name, encounter = %self.hosted.name, recording = recording_file.as_ref().map(|_| file), "fight started");
        self.shared.metrics.fights.inc();
        (self.fight, self.snapshots) = (
            Fight::new(&self.hosted, seed, recording_file, self.shared.metrics.clone()),
            Snapshots::default(),
        );
        for (occupant, &hero) in self.occupants.iter_mut().zip(&self.heroes) {
            let Some(occupant) = occupant else { continue };
            occupant.ready = false;
            if let Some(client) = occupant.client() {
                client.view = View::default();
                self.fight.hand_over(hero, true);
            }
        }
    }

    fn reports(&self) -> Vec<RoomEvent> {
        let world = self.fight.world();
        world
            .events()
            .iter()
            .map(|event| RoomEvent::of(world, &self.fight.unit_names, event))
            .collect()
    }

    fn update_listing(&mut self) {
        let undecided = if self.started.is_some() { "running" } else { "waiting" };
        self.listing = Arc::new(Listing {
            name: self.listing.name.clone(),
            encounter: self.hosted.name.clone(),
            fight: self.fights,
            state: self.fight.world().outcome().map_or(undecided, Word::name).into(),
            closing: self.closing,
            seats: seats::list(&self.hosted.seats, &self.occupants),
        });
    }

    /// `SYNC` rounded to a whole number of steps, and at least one step.
    fn sync_time(&self) -> Millis {
        let step = self.hosted.content.step();
        ((SYNC + step / 2) / step).max(1) * step
    }
}
