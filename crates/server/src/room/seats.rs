//! Who has which hero.

use holdthreat_replay::scene::Name;
use subtle::ConstantTimeEq;
use tokio::time::Instant;

use super::client::Client;
use crate::protocol::{Join, Objection, SeatListing};

/// Who is at the other end of a connection.
#[derive(Clone)]
pub(crate) struct Identity {
    /// What the others see.
    pub(crate) name: Name,
    /// What a token vouches for. A guest has none.
    pub(crate) user: Option<String>,
}

/// The player of a seat.
pub(super) struct Holder {
    pub(super) identity: Identity,
    pub(super) resume: String,
    pub(super) ready: bool,
    pub(super) presence: Presence,
}

#[allow(clippy::large_enum_variant)] // Nearly every player is here.
pub(super) enum Presence {
    Here(Client),
    /// Dropped. The seat is held until then.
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

/// The place in the list of the seat that `join` may have.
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
    let place = seats.iter().position(|seat| seat.unit == name).ok_or(Objection::UnknownSeat)?;
    if holders[place].is_none() { Ok(place) } else { Err(Objection::SeatTaken) }
}

/// The seats, with who has each.
pub(super) fn list(seats: &[SeatListing], holders: &[Option<Holder>]) -> Vec<SeatListing> {
    let list = |(seat, holder): (&SeatListing, &Option<Holder>)| SeatListing {
        player: holder.as_ref().map(|holder| holder.identity.name.clone()),
        away: holder.as_ref().is_some_and(|holder| !holder.is_here()),
        ready: holder.as_ref().is_some_and(|holder| holder.ready),
        ..seat.clone()
    };
    seats.iter().zip(holders).map(list).collect()
}
