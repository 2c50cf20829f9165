//! Lets a client in: to a seat, with its character, back to the place that it had, or to watch.

use holdthreat_engine::{Change, Gambits, Relation, UnitId, UnitView};
use holdthreat_replay::scene::Name;
use holdthreat_replay::snapshot::place;
use serde_json::{Map, Value};
use subtle::ConstantTimeEq;

use super::client::Client;
use super::player::{Character, Identity, Player, PlayerId, Presence};
use super::state::Room;
use crate::limits;
use crate::protocol::{self, Closing, Denial, LoadoutAbility, Objection, Welcome, ZoneInfo};
use crate::replication::Replicator;

/// A client's request to enter a room, which has passed the checks of its login.
pub(crate) struct JoinRequest {
    /// The `seq` of its join message.
    pub(crate) seq: u32,
    pub(crate) room: Name,
    pub(crate) encounter: Option<Name>,
    /// The hero to play or to follow, or the class of a new character.
    pub(crate) seat: Option<Name>,
    pub(crate) entry: Entry,
    pub(crate) identity: Identity,
    pub(crate) client: Client,
    /// The player's resume token, unless they are taking back a place that has one.
    pub(crate) resume: String,
    /// The game's data, which is added to what the player has.
    pub(crate) data: Map<String, Value>,
    /// What the welcome is to tell the player.
    pub(crate) notes: Vec<String>,
}

pub(crate) enum Entry {
    Seat,
    Spectator,
    Character(Box<Character>),
    /// The place that has this resume token.
    Resume(String),
    /// The place of one of the player's own characters, by its name in lower case.
    TakeOver {
        character: String,
        /// With the place's own resume token, the two conditions below do not matter.
        resume: Option<String>,
        /// Whether the player's login token has expired, and so is not enough.
        needs_resume: bool,
        /// Whether the player may replace a live connection. A guest with no token could be anybody.
        replaces: bool,
    },
}

/// A request that was refused, and is given back so that a traveller can still return.
pub(crate) struct Refused {
    /// `None` if the room failed while it had the request.
    pub(crate) request: Option<JoinRequest>,
    pub(crate) denial: Denial,
}

impl JoinRequest {
    pub(crate) fn refuse(self, why: impl Into<Denial>) -> Box<Refused> {
        Refused { request: Some(self), denial: why.into() }.into()
    }
}

/// A client that has been let in, and is yet to be welcomed.
pub(crate) struct Admitted {
    pub(crate) id: PlayerId,
    /// False if the player was in the room already.
    pub(crate) is_new: bool,
    seq: u32,
    notes: Vec<String>,
}

enum Place {
    /// A place that was kept, and whether the client has shown its resume token.
    Kept(PlayerId, bool),
    /// A unit, and the index of its seat.
    New(UnitId, Option<usize>),
}

impl Room {
    /// Lets a client in. A refused request changes nothing.
    pub(crate) fn admit(&mut self, mut request: JoinRequest) -> Result<Admitted, Box<Refused>> {
        let place = match self.find_place(&mut request) {
            Ok(place) => place,
            Err(denial) => return Err(request.refuse(denial)),
        };
        let JoinRequest { seq, entry, identity, mut client, resume, mut data, notes, .. } = request;
        client.forget_world();
        let (mut player, is_new) = match place {
            Place::Kept(id, has_token) => {
                let mut player =
                    self.players.remove(&id).expect("the place was found among the players");
                if let Presence::Here(old) =
                    std::mem::replace(&mut player.presence, Presence::Here(client))
                {
                    old.close(Closing::Replaced);
                }
                if !has_token {
                    // A new login must shut the old one out, which could otherwise resume in turn.
                    (player.resume, player.save_at) = (resume, self.now);
                }
                (Player { ready: false, is_autopiloted: false, ..player }, false)
            }
            Place::New(unit, seat) => {
                let mut player = Player::new(identity, client, resume, unit, self.now);
                (player.seat, player.is_spectator) = (seat, matches!(entry, Entry::Spectator));
                if let Entry::Character(mut character) = entry {
                    character.claim.iter().for_each(|claim| claim.set_room(&self.name));
                    (player.data, player.character) =
                        (std::mem::take(&mut character.record.data), Some(*character));
                }
                player.lane = self.choose_lane();
                self.shared.metrics.joins.inc();
                (player, true)
            }
        };
        player.data.append(&mut data);
        let (id, unit) = (player.id, player.unit);
        if !player.is_spectator {
            self.player_ids.insert(unit, id);
            self.fight.try_change(unit, Change::Played(true));
        }
        self.players.insert(id, player);
        self.note_edits();
        self.credit_player(id);
        tracing::info!(room = %self.name, seat = %self.unit_name(unit), player = self.players[&id].name(), resumed = !is_new, "joined");
        (self.listing_is_stale, self.needs_sync) = (self.listing_is_stale || !self.is_zone(), true);
        Ok(Admitted { id, is_new, seq, notes })
    }

    /// Finds the place for a request. If that is for a character, it is put into the world.
    fn find_place(&mut self, request: &mut JoinRequest) -> Result<Place, Denial> {
        if request.encounter.as_ref().is_some_and(|wanted| self.hosted.name != *wanted) {
            return Err(Objection::OtherEncounter.into());
        }
        let (seat, user) = (request.seat.as_deref(), &request.identity.user);
        let has_token = |player: &Player, token: &str| {
            bool::from(player.resume.as_bytes().ct_eq(token.as_bytes()))
        };
        let mut staying = self.players.values().filter(|player| player.departure.is_none());
        Ok(match &mut request.entry {
            Entry::Resume(token) => {
                let player = staying
                    .find(|player| has_token(player, token) && player.identity.user == *user);
                Place::Kept(player.ok_or(Objection::BadResume)?.id, true)
            }
            Entry::TakeOver { character, resume, needs_resume, replaces } => {
                let player = staying.find(|player| {
                    player.character.is_some() && player.name().to_lowercase() == *character
                });
                match player.ok_or(Objection::CharacterInUse)? {
                    player if resume.as_ref().is_some_and(|token| has_token(player, token)) => {
                        Place::Kept(player.id, true)
                    }
                    _ if *needs_resume => return Err(Objection::BadResume.into()),
                    player if player.is_connected() && !*replaces => {
                        return Err(Objection::CharacterInUse.into());
                    }
                    player => Place::Kept(player.id, false),
                }
            }
            Entry::Spectator
                if self.players.len() - self.player_ids.len() >= limits::SPECTATORS =>
            {
                return Err(Objection::RoomFull.into());
            }
            Entry::Spectator => Place::New(self.hero_to_follow(seat)?, None),
            Entry::Character(character) if self.is_zone() => Place::New(
                self.arrive_in_zone(&mut character.record, seat, &mut request.notes)?,
                None,
            ),
            Entry::Character(character) => {
                let read = self.hosted.read(&character.record, &mut request.notes)?;
                let role = self.hosted.role_of(&read);
                let index = self.free_seat(seat, |index| self.hosted.seats[index].role == role)?;
                Place::New(self.replace_hero(index, read, &character.record.name)?, Some(index))
            }
            Entry::Seat => {
                let index = self.free_seat(seat, |_| true)?;
                self.fight.unit(self.heroes[index]).ok_or(Objection::UnknownSeat)?;
                Place::New(self.heroes[index], Some(index))
            }
        })
    }

    /// The index of the seat called `name`, or else of the first free one that `suits`, or else of the first free one.
    fn free_seat(
        &self,
        name: Option<&str>,
        suits: impl Fn(usize) -> bool,
    ) -> Result<usize, Objection> {
        let is_free = |&index: &usize| !self.player_ids.contains_key(&self.heroes[index]);
        let Some(name) = name else {
            let free = (0..self.heroes.len()).filter(is_free);
            return free.min_by_key(|&index| !suits(index)).ok_or(Objection::RoomFull);
        };
        let index = self
            .hosted
            .seats
            .iter()
            .position(|seat| seat.name == name)
            .ok_or(Objection::UnknownSeat)?;
        Some(index).filter(is_free).ok_or(Objection::SeatTaken)
    }

    /// The hero called `name`, or else any player's, or else any hero, for a spectator to follow.
    pub(super) fn hero_to_follow(&self, name: Option<&str>) -> Result<UnitId, Objection> {
        let is_hero = |&unit: &UnitId| self.fight.unit(unit).is_some_and(UnitView::is_hero);
        match name {
            Some(name) => {
                self.fight.unit_names.id(name).filter(is_hero).ok_or(Objection::UnknownSeat)
            }
            None => self
                .player_ids
                .keys()
                .chain(&self.heroes)
                .copied()
                .find(is_hero)
                .ok_or(Objection::UnknownPlayer),
        }
    }

    /// Sends the welcome. It comes after the game's hook, so that it has what the hook gave the unit.
    pub(crate) fn welcome(&mut self, Admitted { id, seq, notes, .. }: Admitted) {
        self.note_edits();
        let (player, content) = (&self.players[&id], self.world().content());
        let (defs, hero) = (content.definitions(), self.fight.unit(player.unit));
        let mut mates: Vec<_> =
            hero.into_iter().flat_map(UnitView::teammates).filter(|mate| mate.is_hero()).collect();
        mates.sort_by_key(|mate| mate.id());
        let gambits = |mate: UnitView| {
            let lines = content.gambits(mate.kind()).into_iter().flat_map(Gambits::lines);
            (mate.name().into(), lines.map(String::from).collect())
        };
        let factions = |relation: Relation| {
            let related =
                |&other: &_| hero.is_some_and(|hero| hero.relation_to_faction(other) == relation);
            defs.factions
                .ids()
                .filter(related)
                .map(|faction| content.name(faction).into())
                .collect()
        };
        let zone = self.is_zone().then(|| ZoneInfo {
            spawn: place(self.hosted.spawn()),
            party_size: defs.zone.party_size,
            exits: defs
                .zone
                .exits
                .iter()
                .map(|exit| (exit.to.as_str().into(), place(exit.at), exit.radius))
                .collect(),
        });
        let welcome = Welcome {
            seq,
            protocol: protocol::VERSION,
            encounter: self.hosted.name.clone(),
            seat: self.unit_name(player.unit),
            abilities: hero
                .map_or(&[][..], UnitView::abilities)
                .iter()
                .map(|&id| content.name(id).into())
                .collect(),
            attack: hero.and_then(UnitView::attack).map(|id| content.name(id).into()),
            gambits: mates.into_iter().map(gambits).collect(),
            resume: player.resume.clone(),
            sync_ms: Replicator::sync_time(content),
            stage: self.hosted.stage.value.clone(),
            room: self.name.clone(),
            loadout: hero.map(|hero| LoadoutAbility::all(content, hero)).unwrap_or_default(),
            friends: factions(Relation::Friend),
            enemies: factions(Relation::Enemy),
            spectator: player.is_spectator,
            character: player.character.as_ref().map(|character| character.record.name.clone()),
            zone,
            notes,
        };
        if let Some(client) = self.players.get_mut(&id).and_then(Player::client) {
            client.welcome(welcome, &self.hosted.stage);
        }
        self.send_sheet(id);
        self.send_party_to_members(id);
    }
}
