//! What a game's hooks can ask of a room, and do to it.

use std::io::Write;
use std::sync::Arc;

use holdthreat_engine::{UnitId, World};
use holdthreat_replay::OnRecord;
use serde::Serialize;

use super::player::{Departure, Player, PlayerId, store_data, to_json};
use super::state::Room;
use crate::limits;
use crate::protocol::{Denial, Message, Objection};
use crate::replication::Encoded;

impl Room {
    /// The room's name. A zone has the name of its encounter.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of the encounter that the room plays.
    pub fn encounter(&self) -> &str {
        &self.hosted.name
    }

    /// Whether this is an endless zone.
    pub fn is_zone(&self) -> bool {
        self.hosted.is_zone
    }

    /// Whether time is passing: always in a zone, and otherwise while a fight is under way.
    pub fn is_running(&self) -> bool {
        self.is_zone() || (self.started.is_some() && self.world().outcome().is_none())
    }

    /// Whether characters cannot be saved at the moment, as when the database is restarting.
    pub fn is_storage_down(&self) -> bool {
        self.is_storage_down
    }

    /// The room's world. Each fight starts with a new one.
    pub fn world(&self) -> &World {
        self.fight.world()
    }

    /// Borrows the world for one change, as in `room.edit().change(unit, Change::Level(5))`. The change is part of
    /// the room's recording. The server steps the world itself, so `step` and `advance` fail.
    #[doc(alias = "world_mut")]
    pub fn edit(&mut self) -> OnRecord<'_, impl Write + use<>> {
        self.needs_sync = true;
        self.fight.recorded().with_time_locked()
    }

    /// Iterates over the players and spectators, in the order that they joined.
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.players.values()
    }

    /// Looks up a player. It is refused as `unknown_player` once they have left.
    pub fn player(&self, id: PlayerId) -> Result<&Player, Denial> {
        self.players.get(&id).ok_or(Objection::UnknownPlayer.into())
    }

    pub(super) fn player_mut(&mut self, id: PlayerId) -> Result<&mut Player, Denial> {
        self.players.get_mut(&id).ok_or(Objection::UnknownPlayer.into())
    }

    /// The player who controls a unit, if any does.
    pub fn player_of(&self, unit: UnitId) -> Option<&Player> {
        self.players.get(self.player_ids.get(&unit)?)
    }

    /// Sends a message of the game's own to a player, in the next frame. One who is disconnected misses it.
    pub fn send(&mut self, to: PlayerId, name: &str, data: &impl Serialize) -> Result<(), Denial> {
        let message = message(name, data)?;
        self.player_mut(to)?.client().into_iter().for_each(|client| client.queue(message.clone()));
        Ok(())
    }

    /// Sends a message of the game's own to every player and spectator in the room.
    pub fn broadcast(&mut self, name: &str, data: &impl Serialize) -> Result<(), Denial> {
        let message = message(name, data)?;
        self.players
            .values_mut()
            .filter_map(Player::client)
            .for_each(|client| client.queue(message.clone()));
        Ok(())
    }

    /// Keeps something of the game's with a player, such as an inventory, for [`Player::data`]. `None` removes it.
    ///
    /// It travels and is stored with a character. All that one step changes of characters' data, levels and gear is
    /// saved together, so a crash never keeps half of a trade.
    pub fn set_data(
        &mut self,
        id: PlayerId,
        key: &str,
        value: &impl Serialize,
    ) -> Result<(), Denial> {
        let now = self.now;
        let player = self.player_mut(id)?;
        store_data(&mut player.data, key, value).map(|()| player.save_at = now)
    }

    /// Removes a player in the next step, and shows them `message`. Their place is not kept. To stop them from joining
    /// again, refuse their [login](crate::ServerBuilder::on_login).
    pub fn kick(&mut self, id: PlayerId, message: &str) -> Result<(), Denial> {
        self.player_mut(id).map(|player| player.departure = Some(Departure::Kicked(message.into())))
    }

    /// Sends a player's character to the zone called `to`, or into its party's room for that encounter, in the next
    /// step. Unlike a player's own request, this needs no exit, and works in combat.
    #[doc(alias = "transfer", alias = "teleport")]
    pub fn travel(&mut self, id: PlayerId, to: &str) -> Result<(), Denial> {
        self.set_out(id, to.into(), Some(None))
    }
}

fn message(name: &str, data: &impl Serialize) -> Result<Arc<Encoded<Message>>, Denial> {
    Ok(Encoded::new(Message {
        name: name.into(),
        data: to_json(data, limits::GAME_MESSAGE_BYTES)?,
    })
    .into())
}
