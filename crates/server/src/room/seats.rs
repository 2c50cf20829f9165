//! Seat assignment: which player controls which hero.

use holdthreat_replay::scene::Name;
use subtle::ConstantTimeEq;
use tokio::time::Instant;

use super::client::Client;
use crate::protocol::{Join, Objection, SeatListing};

/// The identity of a connected player.
#[derive(Clone)]
pub(crate) struct Identity {
    /// The display name that other players see.
    pub(crate) name: Name,
    /// The authenticated user from the player's token. `None` for a guest.
    pub(crate) user: Option<String>,
}

/// The player who occupies a seat.
pub(super) struct Occupant {
    pub(super) identity: Identity,
    /// The secret token with which the player can take the seat back after a disconnect.
    pub(super) resume: String,
    pub(super) ready: bool,
    pub(super) presence: Presence,
}

#[allow(clippy::large_enum_variant)] // Nearly every player is `Here`, so boxing saves nothing.
pub(super) enum Presence {
    Here(Client),
    /// The player is disconnected, and the seat is reserved until this time.
    Away(Instant),
}

impl Occupant {
    pub(super) fn client(&mut self) -> Option<&mut Client> {
        if let Presence::Here(client) = &mut self.presence { Some(client) } else { None }
    }

    pub(super) fn is_here(&self) -> bool {
        matches!(self.presence, Presence::Here(_))
    }
}

/// Picks the index of the seat for `join`: the one that its resume token matches, or else the one
/// that it names, or else the first free one.
pub(super) fn choose(
    seats: &[SeatListing],
    occupants: &[Option<Occupant>],
    join: &Join,
    identity: &Identity,
) -> Result<usize, Objection> {
    if let Some(token) = &join.resume {
        let holds = |occupant: &Occupant| {
            bool::from(occupant.resume.as_bytes().ct_eq(token.as_bytes()))
                && occupant.identity.user == identity.user
        };
        return occupants
            .iter()
            .position(|occupant| occupant.as_ref().is_some_and(holds))
            .ok_or(Objection::BadResume);
    }
    let Some(name) = &join.seat else {
        return occupants.iter().position(Option::is_none).ok_or(Objection::RoomFull);
    };
    let index = seats.iter().position(|seat| seat.unit == name).ok_or(Objection::UnknownSeat)?;
    if occupants[index].is_none() { Ok(index) } else { Err(Objection::SeatTaken) }
}

/// Copies the seat listings, and fills in each one's player and status.
pub(super) fn list(seats: &[SeatListing], occupants: &[Option<Occupant>]) -> Vec<SeatListing> {
    let list = |(seat, occupant): (&SeatListing, &Option<Occupant>)| SeatListing {
        player: occupant.as_ref().map(|occupant| occupant.identity.name.clone()),
        away: occupant.as_ref().is_some_and(|occupant| !occupant.is_here()),
        ready: occupant.as_ref().is_some_and(|occupant| occupant.ready),
        ..seat.clone()
    };
    seats.iter().zip(occupants).map(list).collect()
}
