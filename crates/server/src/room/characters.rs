//! Puts players' characters into the room's world, and saves them from it.

use holdthreat_content::read_character;
use holdthreat_engine::{Change, Character, Import, Loss, Point, Refusal, Role, TeamId, UnitId};

use super::catalog::HostedEncounter;
use super::fight::Fight;
use super::player::{Departure, Player};
use super::state::Room;
use crate::limits;
use crate::protocol::{Closing, Denial, Objection};
use crate::store::Record;

impl HostedEncounter {
    /// Reads a character for this content.
    ///
    /// What the content lacks would be gone from the next save. So a character may lose what is meant to last only
    /// in its own zone, which it must be able to return to, and that is logged and added to `notes`. Anywhere else it is refused.
    pub(super) fn read(
        &self,
        record: &Record,
        notes: &mut Vec<String>,
    ) -> Result<Character, Denial> {
        let character = read_character(&record.exported, &self.content)
            .map_err(|error| Objection::BadCharacter.because(error))?;
        let lasts = |what| {
            matches!(
                what,
                Loss::Equipment
                    | Loss::Talent
                    | Loss::Ability
                    | Loss::Stat
                    | Loss::Variable
                    | Loss::Gambits
                    | Loss::Unit
            )
        };
        let lost = character.dropped().iter().filter(|dropped| lasts(dropped.what));
        let lost: Vec<_> = lost
            .map(|dropped| format!("`{}` lacks {} `{}`", self.name, dropped.what, dropped.name))
            .collect();
        if !lost.is_empty() {
            if record.zone != self.name {
                return Err(Objection::BadCharacter.because(lost.join(", and ")));
            }
            tracing::warn!(character = %record.name, ?lost, before = record.exported, "a character loses what the content lacks");
            notes.extend(lost);
        }
        Ok(character)
    }

    pub(super) fn role_of(&self, character: &Character) -> Option<Role> {
        self.content.definitions().kinds[self.content.find(character.kind())?].role
    }
}

/// Calls `take` with a character's name, and then with others like it for as long as a unit of the world has that one.
pub(super) fn with_free_name<T>(
    name: &str,
    mut take: impl FnMut(String) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let names =
        std::iter::once(name.into()).chain((2..100).map(|number| format!("{name} ({number})")));
    let mut results = names.map(&mut take);
    results
        .find(|result| !matches!(result, Err(Refusal::NameTaken)))
        .unwrap_or(Err(Refusal::NameTaken))
}

impl Room {
    pub(super) fn import(
        &mut self,
        character: Character,
        name: &str,
        team: TeamId,
        at: Point,
    ) -> Result<UnitId, Refusal> {
        with_free_name(name, |name| {
            self.fight.recorded().import(Import::new(character.clone(), team, at).named(name))
        })
    }

    /// Puts a character in the place of a seat's hero.
    pub(super) fn replace_hero(
        &mut self,
        index: usize,
        character: Character,
        name: &str,
    ) -> Result<UnitId, Refusal> {
        let (seat, hero) = (&self.hosted.seats[index], self.heroes[index]);
        let (team, at) = (seat.team, self.fight.unit(hero).map_or(seat.at, |hero| hero.position()));
        self.heroes[index] = self.import(character, name, team, at)?;
        self.fight.try_change(hero, Change::LogOut);
        Ok(self.heroes[index])
    }

    /// Queues the saves that are due, and sends away the characters that this server may no longer play.
    pub(crate) fn save_characters(&mut self) {
        self.note_edits();
        let Some(store) = &self.shared.store else { return };
        let is_down = !store.is_up();
        self.listing_is_stale |= std::mem::replace(&mut self.is_storage_down, is_down) != is_down;
        let mut saves = Vec::new();
        for player in self.players.values_mut() {
            let Some(claim) =
                player.character.as_ref().and_then(|character| character.claim.as_ref())
            else {
                continue;
            };
            if claim.is_lost() {
                player.departure = Some(Departure::Closed(Closing::StorageLost));
            } else if player.save_at <= self.now {
                player.save_at = self.now + limits::SAVE_INTERVAL;
                player.update_record(&self.fight, &self.hosted);
                saves.extend(
                    player
                        .character
                        .as_ref()
                        .and_then(|it| Some((it.claim.as_ref()?, it.record.clone()))),
                );
            }
        }
        if !saves.is_empty() {
            store.save(saves);
        }
    }
}

impl Player {
    /// Brings the record of the player's character up to date. If its unit has left the world, the last export stands.
    pub(super) fn update_record(&mut self, fight: &Fight, hosted: &HostedEncounter) {
        let Some(record) = self.character.as_mut().map(|character| &mut character.record) else {
            return;
        };
        record.data.clone_from(&self.data);
        record.allow_resume(Some(&self.resume));
        if let Some((unit, exported)) =
            fight.unit(self.unit).zip(fight.world().export(self.unit).ok())
        {
            (record.kind, record.level, record.exported) =
                (hosted.content.name(unit.kind()).into(), unit.level(), exported);
            if hosted.is_zone {
                let Point { x, y, z } = unit.position();
                record.at = [x, y, z];
            }
        }
    }
}
