//! Decides whether a character may set out for another zone, for its party's room, or back from that.

use holdthreat_engine::{Refusal, UnitView};
use holdthreat_replay::scene::Name;

use super::player::{Departure, Destination, PlayerId};
use super::state::Room;
use crate::limits;
use crate::protocol::{Denial, Objection};
use crate::store::Pass;

impl Room {
    /// Handles a player's own request to travel, or with `None` to return from a room to the character's zone.
    pub(super) fn request_travel(&mut self, id: PlayerId, to: Option<Name>) -> Result<(), Denial> {
        let (player, is_zone) = (self.player(id)?, self.is_zone());
        let (character, unit) =
            (player.character.as_ref().ok_or(Objection::WrongRoom)?, self.fight.unit(player.unit));
        let to = to.unwrap_or(character.record.zone.clone());
        if self.is_running() && unit.is_some_and(UnitView::in_combat) {
            return Err(Objection::InCombat.into());
        } else if is_zone && !unit.is_some_and(UnitView::is_alive) {
            return Err(Refusal::Dead.into());
        } else if self.now < player.arrived + limits::TRAVEL_PAUSE {
            return Err(Objection::TooSoon.into());
        } else if !is_zone {
            return if to == character.record.zone {
                self.set_out(id, to, None)
            } else {
                Err(Objection::NoWayThere.into())
            };
        }
        let mut exits = self.zone_settings().exits.iter().filter(|exit| exit.to == to);
        let exit = exits
            .find(|exit| unit.is_some_and(|unit| unit.position().distance(exit.at) <= exit.radius));
        self.set_out(id, to, exit.map(|exit| exit.arrive.clone()))
    }

    /// Has a character leave for `to` in the next step. With a `pass` that need not be open, and the character arrives
    /// at the place that the pass names, if it names one.
    pub(super) fn set_out(
        &mut self,
        id: PlayerId,
        to: Name,
        pass: Option<Option<String>>,
    ) -> Result<(), Denial> {
        let player = self
            .players
            .get_mut(&id)
            .filter(|player| player.departure.is_none())
            .ok_or(Objection::UnknownPlayer)?;
        // Each arrival is sent a welcome, and those must not pile up for a client that does not read.
        if player.client().is_none_or(|client| client.socket.is_backed_up()) {
            return Err(Objection::UnknownPlayer
                .saying("the player is not connected, or is too far behind"));
        }
        player.update_record(&self.fight, &self.hosted);
        let character = player
            .character
            .as_mut()
            .filter(|it| it.claim.is_some())
            .ok_or(Objection::WrongRoom)?;
        let (record, catalog) = (&mut character.record, &self.shared.catalog);
        let destination = match catalog.zone(&to).or(catalog.encounter(&to)) {
            _ if self.closing => return Err(Objection::Draining.into()),
            _ if to == self.hosted.name => {
                return Err(Objection::NoWayThere.saying("the character is there already"));
            }
            Some(_) if to == record.zone => Destination::Zone(to.clone(), None),
            Some(hosted) if pass.is_none() && !hosted.content.definitions().zone.open => {
                return Err(Objection::NoWayThere.into());
            }
            Some(hosted) => {
                hosted.read(record, &mut Vec::new())?;
                if hosted.is_zone {
                    Destination::Zone(to.clone(), None)
                } else {
                    Destination::Room(to.clone())
                }
            }
            // Another server checks for itself whether the character may arrive.
            None if self.is_storage_down => return Err(Objection::StorageDown.into()),
            None => {
                let url = self.shared.store.as_ref().and_then(|store| store.url_of(&to));
                Destination::Zone(to.clone(), Some(url.ok_or(Objection::UnknownEncounter)?))
            }
        };
        record.pass = pass.filter(|_| to != record.zone).map(|place| Pass { zone: to, place });
        player.depart(Departure::Travel(destination));
        Ok(())
    }
}
