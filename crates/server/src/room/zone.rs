//! What keeps an endless zone going: characters arrive, gain levels, die and return, and monsters respawn.

use holdthreat_engine::defs::Id;
use holdthreat_engine::{
    Change, EventKind, Heading, Outcome, Point, Rank, Refusal, Spawn, TeamId, UnitId, UnitView,
    Word,
};

use super::catalog::Seat;
use super::characters::with_free_name;
use super::parties::new_party_number;
use super::results::{FightResult, Tally};
use super::state::Room;
use crate::protocol::{Denial, Objection};
use crate::store::Record;

/// How far from a spawn point characters are spread, in metres, so that they do not stand in each other.
const SPAWN_SPREAD: f32 = 3.0;

impl Room {
    /// Takes out the content's heroes, which are only the classes here, and notes where its monsters belong.
    pub(super) fn open_zone(&mut self) {
        std::mem::take(&mut self.heroes)
            .into_iter()
            .for_each(|hero| self.fight.try_change(hero, Change::LogOut));
        let defs = self.hosted.content.definitions();
        let has_own_respawn = |unit: UnitView| {
            defs.teams
                .get(unit.team().index())
                .and_then(|team| team.respawn)
                .or(defs.kinds[unit.kind()].respawn)
                .is_some()
        };
        let monsters = self
            .fight
            .world()
            .units()
            .filter(|&unit| unit.owner().is_none() && !has_own_respawn(unit));
        (self.homes, self.fights) =
            (monsters.map(|unit| (unit.id(), unit.position())).collect(), 1);
    }

    /// Puts a character into the zone and its party. A new one is of the `class` that has this name, or of the first.
    pub(super) fn arrive_in_zone(
        &mut self,
        record: &mut Record,
        class: Option<&str>,
        notes: &mut Vec<String>,
    ) -> Result<UnitId, Denial> {
        let (hosted, at) = (self.hosted.clone(), self.arrival_point(record)?);
        let character =
            (!record.exported.is_empty()).then(|| hosted.read(record, notes)).transpose()?;
        let seat = match (&character, class) {
            (Some(character), _) => {
                let kind = hosted.content.find(character.kind());
                hosted
                    .seats
                    .iter()
                    .find(|seat| Some(seat.kind) == kind)
                    .unwrap_or(hosted.first_seat())
            }
            (None, Some(class)) => {
                hosted.seats.iter().find(|seat| seat.name == class).ok_or(Objection::UnknownSeat)?
            }
            (None, None) => hosted.first_seat(),
        };
        let party = self.find_party(record.party).filter(|_| !record.zone.is_empty());
        let team = match party {
            Some(Ok(team)) => team,
            _ => self.fight.recorded().add_team(seat.faction, &[])?,
        };
        if record.zone.is_empty() || matches!(party, Some(Err(_))) {
            record.party = new_party_number();
        }
        let unit = match character {
            Some(character) => self.import(character, &record.name, team, at),
            None => self.create_character(seat, &record.name, team, at),
        };
        let unit = unit.inspect_err(|_| self.review_team(team))?;
        (record.zone, record.pass) = (hosted.name.clone(), None);
        Ok(unit)
    }

    /// Where a character appears: where it was, where its exit leads, or at the spawn point.
    fn arrival_point(&self, record: &Record) -> Result<Point, Objection> {
        let (defs, [x, y, z]) = (self.hosted.content.definitions(), record.at);
        let point = match record.pass.as_ref().filter(|pass| pass.zone == self.name) {
            // The map may have been edited, and a wall may stand there now.
            _ if record.zone == self.name => return Ok(self.walkable(Point { x, y, z })),
            Some(pass) => pass
                .place
                .as_ref()
                .and_then(|name| defs.names.places.find(name))
                .map(|id| defs.places[id]),
            None if defs.zone.open => None,
            None => return Err(Objection::NoWayThere),
        };
        Ok(self.beside(point.unwrap_or(self.hosted.spawn())))
    }

    fn walkable(&self, point: Point) -> Point {
        self.hosted.content.arena().nearest_walkable(None, point).unwrap_or(point)
    }

    /// A random point near `middle` that can be walked to from there.
    fn beside(&self, middle: Point) -> Point {
        let (middle, [turn, share, ..]) =
            (self.walkable(middle), getrandom::u32().unwrap_or_default().to_le_bytes());
        let ((east, north), metres) = (
            Heading::from_degrees(f32::from(turn) * 1.4).vector(),
            SPAWN_SPREAD * f32::from(share) / 255.0,
        );
        let point = self.walkable(Point {
            x: middle.x + east * metres,
            y: middle.y + north * metres,
            ..middle
        });
        if self.hosted.content.arena().reaches(middle, point) { point } else { middle }
    }

    fn create_character(
        &mut self,
        class: &Seat,
        name: &str,
        team: TeamId,
        at: Point,
    ) -> Result<UnitId, Refusal> {
        let unit =
            self.fight.recorded().spawn(Spawn::new(class.kind, team, at).level(class.level))?;
        let named =
            with_free_name(name, |name| self.fight.recorded().change(unit, Change::Name(name)));
        named.map(|()| unit).inspect_err(|_| self.fight.try_change(unit, Change::LogOut))
    }

    /// Acts on the step that the world has just run.
    pub(super) fn step_zone(&mut self) {
        let is_of_a_death =
            |kind: &EventKind| matches!(kind, EventKind::Died { .. } | EventKind::Credited { .. });
        let events: Vec<_> =
            self.world().events().iter().map(|event| event.kind).filter(is_of_a_death).collect();
        for death in events.chunk_by(|_, next| matches!(next, EventKind::Credited { .. })) {
            if let EventKind::Died { unit, .. } = death[0] {
                self.note_death(unit, &death[1..]);
            }
        }
        let now = self.world().now();
        while let Some(&(_, unit)) = self.respawns.front().filter(|respawn| respawn.0 <= now) {
            self.respawns.pop_front();
            self.revive_at(unit, self.homes[&unit]);
        }
        self.revive_characters();
    }

    /// Sets the time for a monster to respawn, and rewards the players whose `credited` events these are.
    fn note_death(&mut self, dead: UnitId, credits: &[EventKind]) {
        if let Some(time) = self.zone_settings().respawn.filter(|_| self.homes.contains_key(&dead))
        {
            self.respawns.push_back((self.world().now() + time, dead));
        }
        // Summons and other players give nothing, as they could be killed over and over.
        let Some(dead) =
            self.world().unit(dead).filter(|dead| dead.owner().is_none() && !dead.is_hero())
        else {
            return;
        };
        let boss =
            (dead.rank() == Rank::Boss).then(|| self.hosted.content.name(dead.kind()).to_string());
        let (level, mut tally) = (dead.level(), None);
        for &credit in credits {
            let EventKind::Credited { to, damage, healing, .. } = credit else { continue };
            let Some(player) = self.player_of(to) else { continue };
            let hero =
                tally.get_or_insert_with(Tally::default).hero(to, self.fight.unit_names.name(to));
            (hero.damage, hero.healing) = (damage, healing);
            hero.played_by(player);
            self.give_experience(to, level);
        }
        if let Some(tally) = tally.filter(|_| boss.is_some()) {
            let result = tally.into_result(
                self.world(),
                &self.name,
                &self.name,
                self.fights,
                Outcome::Win.name(),
            );
            self.results.push(FightResult { boss, ..result });
        }
    }

    fn give_experience(&mut self, unit: UnitId, level_of_kill: i32) {
        let (settings, id) = (&self.hosted.content.definitions().zone, self.player_ids[&unit]);
        let level = self
            .fight
            .unit(unit)
            .map(UnitView::level)
            .filter(|&level| level < settings.max_level as i32);
        let character = self.players.get_mut(&id).and_then(|player| player.character.as_mut());
        let (Some(kills), Some(level), Some(character)) =
            (settings.kills_per_level, level, character)
        else {
            return;
        };
        let experience = &mut character.record.experience;
        *experience +=
            (f64::from(level_of_kill.max(1)) / f64::from(level.max(1))).min(2.0) / f64::from(kills);
        // Ten tenths add up to a little under 1.
        if *experience >= 1.0 - 1e-9 {
            *experience = (*experience - 1.0).clamp(0.0, 0.99);
            self.fight.try_change(unit, Change::Level(level + 1));
        }
        self.send_sheet(id);
    }

    /// Starts the wait of each character that is dead, and returns those whose wait is over to the spawn point.
    fn revive_characters(&mut self) {
        let (now, wait, mut changed) =
            (self.world().now(), self.zone_settings().revive, Vec::new());
        for player in self.players.values_mut().filter(|player| !player.is_spectator) {
            let is_dead = self.fight.unit(player.unit).is_some_and(|unit| !unit.is_alive());
            let mut wait = wait;
            if let Some(character) = &mut player.character {
                wait = wait.max(character.record.revive_ms);
                character.record.revive_ms = if is_dead { wait } else { 0 };
            }
            let revives = is_dead.then(|| player.revives.unwrap_or(now.saturating_add(wait)));
            let is_due = revives.is_some_and(|time| time <= now);
            if is_due || revives != player.revives {
                player.revives = revives.filter(|_| !is_due);
                changed.push((player.id, player.unit, is_due));
            }
        }
        for (id, unit, is_due) in changed {
            if is_due {
                self.revive_at(unit, self.beside(self.hosted.spawn()));
            }
            self.send_sheet(id);
        }
    }

    fn revive_at(&mut self, unit: UnitId, point: Point) {
        if self.fight.unit(unit).is_some_and(|unit| !unit.is_alive()) {
            self.fight.try_change(unit, Change::Teleport(point));
            self.fight.try_change(unit, Change::Revive);
        }
    }
}
