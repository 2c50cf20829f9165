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
pub(super) struct Holder {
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

impl Holder {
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
    holders: &[Option<Holder>],
    join: &Join,
    identity: &Identity,
) -> Result<usize, Objection> {
    if let Some(token) = &join.resume {
        let holds = |holder: &Holder| {
            bool::from(holder.resume.as_bytes().ct_eq(token.as_bytes()))
                && holder.identity.user == identity.user
        };
        return holders
            .iter()
            .position(|holder| holder.as_ref().is_some_and(holds))
            .ok_or(Objection::BadResume);
    }
    let Some(name) = &join.seat else {
        return holders.iter().position(Option::is_none).ok_or(Objection::RoomFull);
    };
    let index = seats.iter().position(|seat| seat.unit == name).ok_or(Objection::UnknownSeat)?;
    if holders[index].is_none() { Ok(index) } else { Err(Objection::SeatTaken) }
}

/// Copies the seat listings, and fills in each one's player and status.
pub(super) fn list(seats: &[SeatListing], holders: &[Option<Holder>]) -> Vec<SeatListing> {
    let list = |(seat, holder): (&SeatListing, &Option<Holder>)| SeatListing {
        player: holder.as_ref().map(|holder| holder.identity.name.clone()),
        away: holder.as_ref().is_some_and(|holder| !holder.is_here()),
        ready: holder.as_ref().is_some_and(|holder| holder.ready),
        ..seat.clone()
    };
    seats.iter().zip(holders).map(list).collect()
}
