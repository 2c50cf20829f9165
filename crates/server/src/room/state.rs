//! Defines `Room`, and the few questions about it that all its jobs ask.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use holdthreat_engine::defs::EndlessZone;
use holdthreat_engine::{Millis, Point, UnitId};
use holdthreat_replay::scene::Name;
use tokio::time::Instant;

use super::catalog::{Catalog, HostedEncounter};
use super::fight::Fight;
use super::player::{Player, PlayerId};
use super::recording_writer::RecordingWriter;
use super::results::{FightResult, Tally};
use crate::metrics::Metrics;
use crate::protocol::Listing;
use crate::replication::{Encoded, Reach, Replicator};
use crate::store::Store;

/// The settings and services that all the rooms of a server share.
pub(crate) struct SharedSettings {
    pub(crate) catalog: Catalog,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) recording_writer: Option<RecordingWriter>,
    /// A server with no zones has no store.
    pub(crate) store: Option<Store>,
    /// How long the place of a disconnected player is kept.
    pub(crate) hold: Duration,
    /// A fixed seed for every fight. With `None`, each fight gets a random one.
    pub(crate) seed: Option<u64>,
    /// The most players from outside a player's party that a zone shows.
    pub(crate) crowd: usize,
}

impl SharedSettings {
    pub(super) fn next_seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| getrandom::u64().unwrap_or_default())
    }
}

/// A world and the players in it, as a game's [hooks](crate::Game) are given it. It is one party's fight, or an
/// endless zone.
#[doc(alias = "Match", alias = "Zone", alias = "Instance", alias = "Shard")]
pub struct Room {
    pub(super) name: Name,
    pub(super) shared: Arc<SharedSettings>,
    pub(super) hosted: Arc<HostedEncounter>,
    pub(super) fight: Fight,
    pub(super) players: BTreeMap<PlayerId, Player>,
    /// The player of each unit that has one.
    pub(super) player_ids: BTreeMap<UnitId, PlayerId>,
    /// A crowded zone has several, which sync in different steps, so that no one step has to serve every client.
    pub(super) lanes: Vec<Replicator>,
    pub(super) listing: Encoded<Arc<Listing>>,
    /// Whether `listing` must be rebuilt before the next frames.
    pub(super) listing_is_stale: bool,
    /// Whether a world that stands still has news, and so needs a sync.
    pub(super) needs_sync: bool,
    /// The time of the present step.
    pub(super) now: Instant,
    pub(super) closing: bool,
    pub(super) is_storage_down: bool,
    /// Those that the game has not been told of yet.
    pub(super) results: Vec<FightResult>,

    /// The unit in each seat, in the order of `hosted.seats`. It is empty in a zone.
    pub(super) heroes: Vec<UnitId>,
    /// The number of fights started so far.
    pub(super) fights: u32,
    /// When the latest fight started. `None` before the first.
    pub(super) started: Option<Instant>,
    /// When the countdown ends, while everyone is ready and somebody has asked for one.
    pub(super) countdown_ends: Option<Instant>,
    pub(super) tally: Tally,

    /// In a zone, where each monster that has no `respawn` of its own comes back.
    pub(super) homes: BTreeMap<UnitId, Point>,
    /// Those of them that are dead, each with the world time of its return, soonest first.
    pub(super) respawns: VecDeque<(Millis, UnitId)>,
}

impl Room {
    /// Creates a room that waits for its first fight, or a zone that is running.
    pub(crate) fn new(
        name: Name,
        hosted: Arc<HostedEncounter>,
        shared: Arc<SharedSettings>,
    ) -> Self {
        let seed = if hosted.is_zone { shared.next_seed() } else { 0 };
        let fight = Fight::new(&hosted.content, seed, None, shared.metrics.clone());
        let reach = if hosted.is_zone { Reach::Zone { crowd: shared.crowd } } else { Reach::Room };
        let mut room = Self {
            listing: Encoded::new(Listing::empty(name.clone()).into()),
            name,
            shared,
            hosted,
            fight,
            players: BTreeMap::new(),
            player_ids: BTreeMap::new(),
            results: Vec::new(),
            heroes: Vec::new(),
            tally: Tally::default(),
            homes: BTreeMap::new(),
            respawns: VecDeque::new(),
            lanes: vec![Replicator::new(reach)],
            listing_is_stale: true,
            needs_sync: false,
            now: Instant::now(),
            closing: false,
            is_storage_down: false,
            fights: 0,
            started: None,
            countdown_ends: None,
        };
        room.find_heroes();
        if room.is_zone() {
            room.open_zone();
        }
        room.update_listing();
        room
    }

    pub(crate) fn step_time(&self) -> Duration {
        Duration::from_millis(self.hosted.content.step().unsigned_abs())
    }

    /// Whether nobody plays here. A player who is disconnected still counts, and a spectator does not.
    pub(crate) fn is_empty(&self) -> bool {
        self.player_ids.is_empty()
    }

    pub(super) fn zone_settings(&self) -> &EndlessZone {
        &self.hosted.content.definitions().zone
    }

    pub(super) fn unit_name(&self, unit: UnitId) -> Name {
        self.fight.unit_names.name(unit).clone()
    }

    /// The player of the unit that has this name.
    pub(super) fn player_called(&self, name: &str) -> Option<&Player> {
        self.player_of(self.fight.unit_names.id(name)?)
    }
}
