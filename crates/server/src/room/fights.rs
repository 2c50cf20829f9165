//! Starts, steps and ends a room's fights.

use std::time::{Duration, SystemTime};

use holdthreat_engine::{Change, Word, limits::AMOUNT};

use super::fight::{Fight, WorkLimitExceeded};
use super::player::{Departure, Player, PlayerId};
use super::results::{ABANDONED, FightResult, Tally};
use super::state::Room;
use crate::limits;
use crate::replication::{Reach, Replicator};

impl Room {
    pub(super) fn find_heroes(&mut self) {
        self.heroes = self
            .hosted
            .seats
            .iter()
            .filter_map(|seat| self.fight.unit_names.id(&seat.name))
            .collect();
    }

    /// Stops new fights from starting, for a graceful shutdown. The current fight continues.
    pub(crate) fn begin_shutdown(&mut self) {
        self.listing_is_stale |= !std::mem::replace(&mut self.closing, true);
    }

    /// Starts or stops the countdown, and returns whether to start or restart the fight now.
    pub(crate) fn is_time_to_start(&mut self) -> bool {
        let wait = || {
            if self.players.values().any(|it| it.ready && it.wants_countdown) {
                limits::COUNTDOWN
            } else {
                Duration::ZERO
            }
        };
        let ends = self.may_start().then(|| self.countdown_ends.unwrap_or(self.now + wait()));
        let counting = ends.filter(|&ends| ends > self.now);
        self.listing_is_stale |= std::mem::replace(&mut self.countdown_ends, counting) != counting;
        ends != counting
    }

    /// Whether a fight may start, which needs every connected player to be ready.
    fn may_start(&self) -> bool {
        let players = || self.players.values().filter(|player| !player.is_spectator);
        let connected = || players().filter(|player| player.is_connected());
        // A running fight does not restart while a player is disconnected. Otherwise the disconnect
        // would make the others' ready votes unanimous, and end a fight that the player may resume.
        connected().next().is_some()
            && connected().all(|player| player.ready)
            && (!self.is_running() || players().all(Player::is_connected))
            && self.started.is_none_or(|started| self.now >= started + limits::RESTART)
            && !self.closing
    }

    /// Starts a fight in a new world, into which the players bring their characters.
    pub(crate) fn start_fight(&mut self) {
        self.note_edits();
        self.players
            .values_mut()
            .for_each(|player| player.update_record(&self.fight, &self.hosted));
        (self.fights, self.started, self.listing_is_stale) =
            (self.fights + 1, Some(self.now), true);
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let file = format!("{}-{}-{}.jsonl", since_epoch.as_millis(), self.name, self.fights);
        let recording = self
            .shared
            .recording_writer
            .as_ref()
            .map(|writer| (&*self.hosted.name, writer.recording_file(&file)));
        self.tally = Tally::new(recording.as_ref().map(|_| file));
        tracing::info!(room = %self.name, encounter = %self.hosted.name, recording = self.tally.recording, "fight started");
        self.shared.metrics.fights.inc();
        self.fight = Fight::new(
            &self.hosted.content,
            self.shared.next_seed(),
            recording,
            self.shared.metrics.clone(),
        );
        self.lanes = vec![Replicator::new(Reach::Room)];
        self.lanes.iter_mut().for_each(|lane| lane.observe(self.fight.scene()));

        let followed =
            |player: &Player| self.heroes.iter().position(|&hero| hero == player.unit).unwrap_or(0);
        let seats: Vec<_> = self
            .players
            .values()
            .map(|player| (player.id, player.seat.unwrap_or(followed(player))))
            .collect();
        self.find_heroes();
        self.player_ids.clear();
        seats.iter().for_each(|&(id, seat)| self.bring_character(id, seat));
        for (player, &(id, seat)) in self.players.values_mut().zip(&seats) {
            (player.unit, player.ready, player.is_autopiloted) =
                (self.heroes[seat], false, !player.is_connected());
            player.client().into_iter().for_each(|client| client.forget_world());
            if !player.is_spectator {
                self.player_ids.insert(player.unit, id);
                if player.is_connected() {
                    self.fight.try_change(player.unit, Change::Played(true));
                }
            }
        }
        self.note_edits();
        self.heroes
            .iter()
            .for_each(|&hero| _ = self.tally.hero(hero, self.fight.unit_names.name(hero)));
        for (id, _) in seats {
            self.credit_player(id);
            self.send_loadout(id);
        }
    }

    /// Seats a player's character in a new world. On a restart it begins alive and well, as the content's heroes do.
    fn bring_character(&mut self, id: PlayerId, seat: usize) {
        let Some(character) = &self.players[&id].character else { return };
        let (name, read) =
            (character.record.name.clone(), self.hosted.read(&character.record, &mut Vec::new()));
        match read.and_then(|read| Ok(self.replace_hero(seat, read, &name)?)) {
            Ok(unit) => {
                self.fight.try_change(unit, Change::Played(false));
                if self.fights > 1 {
                    self.fight.try_change(unit, Change::Revive);
                    self.fight.try_change(unit, Change::Health(AMOUNT));
                }
            }
            // Without its character, the player's next save cannot be that of the seat's own hero.
            Err(denial) => self.players.get_mut(&id).into_iter().for_each(|player| {
                (player.character, player.departure) =
                    (None, Some(Departure::Kicked(denial.to_string())));
            }),
        }
    }

    /// Runs one step of a world that is running.
    pub(crate) fn step_world(&mut self) -> Result<(), WorkLimitExceeded> {
        self.note_edits();
        self.fight.step(self.player_ids.len())?;
        self.lanes.iter_mut().for_each(|lane| lane.observe(self.fight.scene()));
        if self.is_zone() {
            self.step_zone();
            return Ok(());
        }
        self.tally.add(self.fight.world());
        if let Some(outcome) = self.world().outcome() {
            self.shared.metrics.finished_fights.inc();
            self.report_fight(outcome.name());
            self.listing_is_stale = true;
        }
        Ok(())
    }

    /// Reports a fight that is under way as abandoned, before a restart or the room's end.
    pub(crate) fn abandon_fight(&mut self) {
        if self.is_running() && !self.is_zone() {
            self.report_fight(ABANDONED);
        }
    }

    fn report_fight(&mut self, outcome: &str) {
        let result = std::mem::take(&mut self.tally).into_result(
            self.world(),
            &self.name,
            &self.hosted.name,
            self.fights,
            outcome,
        );
        self.results.push(result);
    }

    /// Names a player in the result of the fight that is under way, even if they leave before its end.
    pub(super) fn credit_player(&mut self, id: PlayerId) {
        let player = &self.players[&id];
        if player.seat.is_some() {
            self.tally.hero(player.unit, self.fight.unit_names.name(player.unit)).played_by(player);
        }
    }

    /// The results that the game has not been told of yet.
    pub(crate) fn take_results(&mut self) -> Vec<FightResult> {
        std::mem::take(&mut self.results)
    }
}
