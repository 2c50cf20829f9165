//! Works out what has changed for each client in a step, and sends the frames.

use std::sync::Arc;

use holdthreat_engine::Word;

use super::client::StepNews;
use super::player::{Player, PlayerId};
use super::state::Room;
use crate::protocol::{Listing, LoadoutAbility, SeatListing, Sheet};
use crate::replication::{Encoded, Replicator};

impl Room {
    /// The room's public listing. Every change makes a new `Arc`, so `Arc::ptr_eq` detects changes.
    pub(crate) fn listing(&self) -> &Arc<Listing> {
        &self.listing.value
    }

    pub(super) fn update_listing(&mut self) {
        let undecided = if self.is_running() { "running" } else { "waiting" };
        let seat = |(seat, &hero)| {
            let player = self.player_of(hero);
            let free = self.hosted.free_seat(seat);
            SeatListing {
                unit: if player.is_some_and(|it| it.character.is_some()) {
                    self.unit_name(hero)
                } else {
                    free.unit.clone()
                },
                player: player.map(|player| player.name().into()),
                away: player.is_some_and(|player| !player.is_connected()),
                ready: player.is_some_and(|player| player.ready),
                ..free
            }
        };
        self.listing = Encoded::new(Arc::new(Listing {
            name: self.name.clone(),
            encounter: self.hosted.name.clone(),
            fight: self.fights,
            state: self
                .world()
                .outcome()
                .filter(|_| !self.is_zone())
                .map_or(undecided, Word::name)
                .into(),
            closing: self.closing,
            seats: self.hosted.seats.iter().zip(&self.heroes).map(seat).collect(),
            storage_down: self.is_storage_down,
        }));
        self.listing_is_stale = false;
    }

    /// Catches up with the changes that have been made to the world since its last step. A player whose level, gear,
    /// talents or abilities changed is told so, and is saved.
    pub(super) fn note_edits(&mut self) {
        let mut changed = self.fight.note_edits();
        changed.dedup();
        for unit in changed {
            let Some(&id) = self.player_ids.get(&unit) else { continue };
            self.players.entry(id).and_modify(|player| player.save_at = self.now);
            self.send_loadout(id);
        }
    }

    /// Puts the abilities and the sheet of a player's unit into their next frame.
    pub(super) fn send_loadout(&mut self, id: PlayerId) {
        let Some(player) = self.players.get_mut(&id) else { return };
        if let Some((unit, client)) = self.fight.unit(player.unit).zip(player.client()) {
            client.loadout = Some(LoadoutAbility::all(self.fight.world().content(), unit));
        }
        self.send_sheet(id);
    }

    pub(super) fn send_sheet(&mut self, id: PlayerId) {
        let gives_levels = self.is_zone() && self.zone_settings().kills_per_level.is_some();
        let Some(player) = self.players.get_mut(&id) else { return };
        let experience = player
            .character
            .as_ref()
            .filter(|_| gives_levels)
            .map(|character| character.record.experience);
        let revives_ms = player.revives;
        if let Some((unit, client)) = self.fight.unit(player.unit).zip(player.client()) {
            let equipment = unit.equipment().into_iter().map(|item| item.name).collect();
            client.sheet = Some(Sheet {
                level: unit.level(),
                experience,
                equipment,
                talents: unit.talents(),
                revives_ms,
            });
        }
    }

    /// Sends each client its frame, if one is due.
    pub(crate) fn send_frames(&mut self) {
        self.note_edits();
        if self.listing_is_stale {
            self.update_listing();
            self.needs_sync = true;
        }
        let now = self.world().now();
        let is_sync = match self.is_running() {
            true => now % Replicator::sync_time(&self.hosted.content) == 0,
            false => {
                self.needs_sync
                    || self
                        .players
                        .values_mut()
                        .filter_map(Player::client)
                        .any(|it| it.view.is_blank())
            }
        };
        let scene = self.fight.scene();
        if is_sync {
            self.replicator.begin_sync(scene);
        }
        let mut news = StepNews {
            scene,
            replicator: &mut self.replicator,
            listing: &self.listing,
            metrics: &self.shared.metrics,
        };
        // In a crowd a sync takes a while, so those who wait for an answer go first.
        let mut others = Vec::new();
        for (unit, client) in
            self.players.values_mut().filter_map(|player| Some((player.unit, player.client()?)))
        {
            match is_sync && client.answers.is_empty() {
                true => others.push((unit, client)),
                false => client.send_frame(&mut news, unit),
            }
        }
        others.into_iter().for_each(|(unit, client)| client.send_frame(&mut news, unit));
        if is_sync {
            self.replicator.end_sync(now);
            self.needs_sync = false;
        }
    }
}
