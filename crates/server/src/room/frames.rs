//! Works out what has changed for each client in a step, and sends the frames.

use std::sync::Arc;

use holdthreat_engine::{Millis, Word};

use super::client::{Client, StepNews};
use super::player::{Player, PlayerId};
use super::state::Room;
use crate::protocol::{Listing, LoadoutAbility, SeatListing, Sheet};
use crate::replication::{Encoded, Reach, Replicator};

/// Up to this many, the order in which players are sent their frames does not matter.
const FEW_PLAYERS: usize = 16;
/// Each lane makes its own snapshots, so another is worth having only with this many players in each.
const PLAYERS_PER_LANE: usize = 200;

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
            starts_in_ms: self.countdown_ends.map(|ends| (ends - self.now).as_millis() as u32),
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
                unit: unit.name().into(),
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
        let (now, step, sync_time) = (
            self.world().now(),
            self.hosted.content.step(),
            Replicator::sync_time(&self.hosted.content),
        );
        let is_running = self.is_running();
        let has_news = !is_running
            && (std::mem::take(&mut self.needs_sync)
                || self
                    .players
                    .values_mut()
                    .filter_map(Player::client)
                    .any(|it| it.view.is_blank()));
        let scene = self.fight.scene();
        for (index, lane) in self.lanes.iter_mut().enumerate() {
            if has_news || (is_running && now % sync_time == index as Millis * step) {
                lane.begin_sync(scene);
            }
        }
        let mut send = |lane: usize, unit, client: &mut Client| {
            let (replicator, listing, metrics) =
                (&mut self.lanes[lane], &self.listing, &*self.shared.metrics);
            client.send_frame(&mut StepNews { scene, replicator, listing, metrics }, unit);
        };
        // In a crowd a sync takes a while, so those who wait for an answer go first.
        let (is_crowded, mut others) = (self.players.len() > FEW_PLAYERS, Vec::new());
        for (lane, unit, client) in self
            .players
            .values_mut()
            .filter_map(|player| Some((player.lane, player.unit, player.client()?)))
        {
            match is_crowded && client.answers.is_empty() {
                true => others.push((lane, unit, client)),
                false => send(lane, unit, client),
            }
        }
        others.into_iter().for_each(|(lane, unit, client)| send(lane, unit, client));
        self.lanes.iter_mut().for_each(|lane| lane.end_step(now));
    }

    /// The lane with the fewest players. A zone gets another as it fills, up to one for each step between two syncs.
    pub(super) fn choose_lane(&mut self) -> usize {
        let most =
            (Replicator::sync_time(&self.hosted.content) / self.hosted.content.step()) as usize;
        if self.is_zone()
            && self.lanes.len() < most
            && self.players.len() >= PLAYERS_PER_LANE * self.lanes.len()
        {
            self.lanes.push(Replicator::new(Reach::Zone { crowd: self.shared.crowd }));
        }
        let players_in =
            |&lane: &usize| self.players.values().filter(|player| player.lane == lane).count();
        (0..self.lanes.len()).min_by_key(players_in).unwrap_or(0)
    }
}
