//! Keeps the places of disconnected players for a while, and removes those who leave.

use holdthreat_engine::Change;

use super::joining::{Entry, JoinRequest};
use super::player::{Departure, Destination, Player, PlayerId, Presence};
use super::state::Room;
use crate::limits;
use crate::protocol::{Closing, ServerMessage};

/// A character that has left its room, with its player's connection, and where it is going.
pub(crate) struct Journey {
    /// Its `room` is the zone that the character is stored in, which is where it returns if it cannot arrive.
    pub(crate) request: JoinRequest,
    pub(crate) to: Destination,
}

impl Room {
    /// Keeps the place of a player whose connection has ended.
    pub(super) fn disconnect(&mut self, id: PlayerId, has_quit: bool) {
        let Some(player) = self.players.get_mut(&id) else { return };
        if !has_quit {
            tracing::info!(room = %self.name, seat = %self.fight.unit_names.name(player.unit), player = player.name(), "dropped");
        }
        (player.presence, player.ready) = (Presence::Away { since: self.now, has_quit }, false);
        self.listing_is_stale |= player.seat.is_some();
    }

    /// Hands the units of absent players to the AI, and returns the players who are to be removed now.
    pub(crate) fn review_players(&mut self) -> Vec<PlayerId> {
        self.expire_invitations();
        let (is_zone, is_running, mut unfollowed) = (self.is_zone(), self.is_running(), Vec::new());
        for player in self.players.values_mut() {
            if player.is_connected() && !is_zone && !player.is_spectator {
                continue;
            }
            let unit = self.fight.unit(player.unit).map(|unit| unit.in_combat());
            let in_combat = unit == Some(true) && is_running && !player.is_spectator;
            match unit {
                _ if is_zone && self.closing && !in_combat => {
                    player.depart(Departure::Closed(Closing::Stopping))
                }
                None if player.is_spectator => unfollowed.push(player.id),
                None if is_zone => {
                    player.depart(Departure::Kicked("the character has left the world".into()))
                }
                _ => {}
            }
            let Presence::Away { since, has_quit } = player.presence else { continue };
            if self.now - since >= self.shared.hold
                || player.is_spectator
                || (has_quit && !in_combat)
            {
                player.depart(Departure::Quit);
                continue;
            }
            // Outside combat the AI would walk off and pull, which a player who is back in a moment does not want.
            let needs_ai = in_combat
                || (!is_zone && (player.is_autopiloted || self.now - since >= limits::DROP_GRACE));
            if std::mem::replace(&mut player.is_autopiloted, needs_ai) != needs_ai {
                self.fight.try_change(player.unit, Change::Played(!needs_ai));
            }
        }
        unfollowed.into_iter().for_each(|id| _ = self.follow(id, None));
        self.players.values().filter(|player| player.departure.is_some()).map(Player::id).collect()
    }

    /// Has every player leave for this reason, and returns them.
    pub(crate) fn dismiss_all(&mut self, why: Closing) -> Vec<PlayerId> {
        self.players
            .values_mut()
            .for_each(|player| player.departure = Some(Departure::Closed(why)));
        self.players.keys().copied().collect()
    }

    /// Removes a player who is departing, and saves their character. Returns the journey, if it is one.
    pub(crate) fn remove(&mut self, id: PlayerId) -> Option<Journey> {
        // The step may have changed others together with this character, as in a trade, and those are saved with it.
        self.players.get_mut(&id)?.save_at = self.now;
        self.save_characters();
        let mut player = self.players.remove(&id)?;
        tracing::info!(room = %self.name, seat = %self.unit_name(player.unit), player = player.name(), "left");
        let (now, metrics) = (self.world().now(), &self.shared.metrics);
        player.client().into_iter().for_each(|client| client.send_last_frame(now, metrics));
        player.update_record(&self.fight, &self.hosted);
        if !player.is_spectator {
            self.vacate(&player);
        }

        let Player { identity, resume, presence, departure, mut character, .. } = player;
        if let Some((store, character)) = self.shared.store.as_ref().zip(character.as_mut()) {
            if matches!(departure, Some(Departure::Quit | Departure::Kicked(_))) {
                character.record.allow_resume(None);
            }
            store.save(character.claim.as_ref().map(|claim| (claim, character.record.clone())));
        }
        let Presence::Here(client) = presence else { return None };
        match departure? {
            Departure::Quit => {}
            Departure::Closed(why) => client.close(why),
            Departure::Kicked(message) => {
                client.send(&ServerMessage::Kicked { message });
                client.close(Closing::Kicked);
            }
            Departure::Travel(to) => {
                let (room, entry) =
                    (character.as_ref()?.record.zone.clone(), Entry::Character(character?.into()));
                let (seq, encounter, seat, data, notes) = Default::default();
                let request = JoinRequest {
                    seq,
                    room,
                    encounter,
                    seat,
                    entry,
                    identity,
                    client,
                    resume,
                    data,
                    notes,
                };
                return Some(Journey { request, to });
            }
        }
        None
    }

    /// Takes a player's character out of the world, or gives the seat's hero back to the AI.
    fn vacate(&mut self, player: &Player) {
        self.player_ids.remove(&player.unit);
        if self.is_zone() {
            return self.leave_zone(player.unit);
        }
        self.fight.try_change(
            player.unit,
            if player.character.is_some() { Change::LogOut } else { Change::Played(false) },
        );
        // Otherwise the others' votes for a restart could become unanimous, with nobody having agreed.
        let is_running = self.is_running();
        self.players.values_mut().for_each(|other| other.ready &= !is_running);
        self.listing_is_stale = true;
    }
}
