//! The encounters that a server hosts, as rooms or as zones.

use std::sync::Arc;

use holdthreat_engine::{Content, FactionId, KindId, Point, Role, TeamId, UnitView, Word, World};
use holdthreat_replay::scene::{Name, Stage};
use holdthreat_replay::snapshot;

use crate::protocol::{Offer, SeatListing};
use crate::replication::Encoded;

#[derive(Default)]
pub(crate) struct Catalog {
    /// Those that a new room can play.
    pub(crate) encounters: Vec<Arc<HostedEncounter>>,
    pub(crate) zones: Vec<Arc<HostedEncounter>>,
}

impl Catalog {
    pub(crate) fn encounter(&self, name: &str) -> Option<&Arc<HostedEncounter>> {
        self.encounters.iter().find(|hosted| hosted.name == name)
    }

    pub(crate) fn zone(&self, name: &str) -> Option<&Arc<HostedEncounter>> {
        self.zones.iter().find(|hosted| hosted.name == name)
    }
}

/// An encounter, with the data that all rooms playing it share.
pub(crate) struct HostedEncounter {
    pub(crate) name: Name,
    pub(crate) content: Content,
    pub(crate) is_zone: bool,
    pub(crate) seats: Vec<Seat>,
    pub(super) stage: Encoded<Arc<Stage>>,
}

/// A hero that the content places. In a room a player takes it over, and in a zone it is a class for new characters.
pub(crate) struct Seat {
    pub(super) name: Name,
    pub(super) kind: KindId,
    pub(super) level: i32,
    pub(super) role: Option<Role>,
    pub(super) team: TeamId,
    pub(super) faction: Option<FactionId>,
    pub(super) at: Point,
}

impl HostedEncounter {
    pub(crate) fn new(name: &str, content: Content, is_zone: bool) -> Self {
        let seat = |hero: UnitView| Seat {
            name: hero.name().into(),
            kind: hero.kind(),
            level: hero.level(),
            role: hero.role(),
            team: hero.team(),
            faction: hero.faction(),
            at: hero.position(),
        };
        let seats =
            World::new(&content, 0).units().filter(|unit| unit.is_hero()).map(seat).collect();
        Self {
            name: name.into(),
            stage: Encoded::new(snapshot::stage(&content).into()),
            seats,
            is_zone,
            content,
        }
    }

    pub(crate) fn offer(&self) -> Offer {
        let seats = self.seats.iter().map(|seat| self.free_seat(seat)).collect();
        Offer { name: self.name.clone(), about: self.content.about().into(), seats }
    }

    pub(super) fn free_seat(&self, seat: &Seat) -> SeatListing {
        SeatListing {
            unit: seat.name.clone(),
            team: self.content.name(seat.team).into(),
            role: seat.role.map(|role| role.name().into()),
            player: None,
            away: false,
            ready: false,
        }
    }

    /// The seat of the party's first member, or else the first of any team. A hosted encounter always has one.
    pub(super) fn first_seat(&self) -> &Seat {
        self.seats.iter().find(|seat| seat.team == self.content.party()).unwrap_or(&self.seats[0])
    }

    /// Where a zone's characters arrive, and return to after death.
    pub(super) fn spawn(&self) -> Point {
        self.content.definitions().zone.spawn.unwrap_or(self.first_seat().at)
    }
}
