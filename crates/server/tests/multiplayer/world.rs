//! Test helpers for zones: a small world with two zones and a room, on a store of its own.

use std::path::Path;

use holdthreat_content::Encounter;
use holdthreat_engine::Content;
use holdthreat_server::{Denial, Room, Server, ServerBuilder, Settings, limits};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Client, eventually};

/// The classes and the gear that all the places share.
const HEROES: &str = r#"
equipment.ring.add = { armour = 5 }
rules = { global_cooldown = "50ms", host_effects = ["sparkle"] }
units.mage = { role = "ranged", level = 1, health = "100 * level", speed = 40, abilities = ["zap", "burn", "wish"], gambits = [] }
units.knight = { role = "tank", level = 3, health = 500, gambits = [] }
abilities.zap = { range = 50, effects = [{ damage = "100 * level" }] }
abilities.burn = { target = "self", effects = [{ damage = 1e6, on = "self" }] }
abilities.wish = { target = "self", effects = [{ host = "sparkle", amount = 7 }] }
"#;

/// An open zone. Its rat dies of one `zap`, and its ogre of none. Its own win and time limit must not end it.
pub(crate) const MEADOW: &str = r#"
encounter = { start = "idle", time_limit = "1s", win = "dead(rat)" }
arena = { min = [-200, -200], max = [200, 200] }
zone = { spawn = [0, 0], revive = "0.5s", respawn = "0.5s", party_size = 2, kills_per_level = 2, max_level = 3, exits = [{ to = "cave", at = [30, 0], arrive = "mouth" }] }
teams.party.members = ["mage", "knight"]
teams.wild.members = [{ unit = "rat", at = [0, 10] }, { unit = "ogre", at = [0, -10] }, { unit = "king", at = [9, 9] }]
units.rat = { level = 1, health = 10, behaviour = "defensive" }
units.ogre = { health = 1e9, speed = 0 }
units.king = { rank = "boss", level = 0, health = 10 }
"#;

/// A zone that only the meadow's exit leads to.
const CAVE: &str = r#"
encounter.start = "idle"
places.mouth = [40, 40]
zone.open = false
teams.party.members = "mage"
"#;

/// A room.
const LAIR: &str = r#"
teams.party.members = ["knight", { unit = "mage", at = [0, 5] }]
teams.foes.members = [{ unit = "wyrm", at = [0, 15] }]
units.wyrm = { health = 10, speed = 0 }
"#;

pub(crate) fn content(text: &str) -> Content {
    let text = format!("{HEROES}{text}");
    Encounter::from_toml("test", text).unwrap_or_else(|errors| panic!("{errors}")).content().clone()
}

/// Sets up a server for `meadow`, the cave and the lair, which stores its characters in `folder`.
pub(crate) fn builder(
    folder: &Path,
    meadow: Content,
    change: impl FnOnce(&mut Settings),
) -> ServerBuilder {
    let mut settings = Settings::default();
    settings.store = folder.join("characters.db").to_str().unwrap().into();
    change(&mut settings);
    Server::builder(settings)
        .zone("meadow", meadow)
        .zone("cave", content(CAVE))
        .encounter("lair", content(LAIR))
}

pub(crate) fn world() -> (Server, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (builder(folder.path(), content(MEADOW), |_| ()).start().unwrap(), folder)
}

/// Logs in to the meadow, unless `join` says otherwise, as the player whose secret is the character's name.
pub(crate) fn try_enter(server: &Server, name: &str, mut join: Value) -> Result<Client, String> {
    for (field, value) in [("room", "meadow"), ("character", name), ("token", name)] {
        join.as_object_mut().unwrap().entry(field).or_insert(value.into());
    }
    Client::seated(server, join)
}

pub(crate) fn enter(server: &Server, name: &str) -> Client {
    try_enter(server, name, json!({})).unwrap()
}

/// Runs some code in the meadow.
pub(crate) fn in_meadow<T: Send + 'static>(
    server: &Server,
    code: impl FnOnce(&mut Room) -> Result<T, Denial> + Send + 'static,
) -> T {
    server.rooms().call("meadow", code).unwrap()
}

pub(crate) fn wait_for_players(server: &Server, count: usize) {
    eventually(|| in_meadow(server, |room| Ok(room.players().count())) == count);
}

impl Client {
    pub(crate) fn zap(&mut self, target: &str) {
        self.until(|client| client.units[target]["health"] != 0);
        self.wait_ms(100);
        assert_eq!(
            self.ask(json!({ "do": "cast", "ability": "zap", "target": target })),
            "accepted"
        );
    }

    pub(crate) fn walk_to(&mut self, to: [f64; 2]) {
        assert_eq!(self.ask(json!({ "do": "move", "to": to })), "accepted");
        self.until(|client| client.position(client.welcome["seat"].as_str().unwrap()) == to);
    }

    /// Asks to travel, and if that is accepted waits for the arrival.
    pub(crate) fn travel(&mut self, to: Value) -> String {
        std::thread::sleep(limits::TRAVEL_PAUSE * 11 / 10);
        let answer = self.ask(json!({ "do": "travel", "to": to }));
        if answer == "accepted" {
            self.welcome = Value::Null;
            self.until(|client| !client.welcome.is_null());
        }
        answer
    }

    pub(crate) fn join_party_of(&mut self, host: &mut Self) {
        assert_eq!(host.ask(json!({ "do": "invite", "player": self.welcome["seat"] })), "accepted");
        assert_eq!(
            self.ask(
                json!({ "do": "answer_invite", "player": host.welcome["seat"], "accept": true })
            ),
            "accepted"
        );
    }
}
