//! Tests of a game's own code on the server: hooks, logins, routes and spectators.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use holdthreat_engine::{Change, World};
use holdthreat_server::{
    Death, Denial, FightResult, Game, HostEffect, HttpResponse, Key, Message, PlayerId, Room,
    ServeError, Server, Settings, limits,
};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Client, TIMEOUT, get, metric};
use crate::world::{MEADOW, builder, content, enter, try_enter, wait_for_players};

#[allow(dead_code)] // Its `main` is not called.
#[path = "../../examples/mmo.rs"]
mod mmo;

/// Reports each hook, and does what its messages name.
struct Witness(Sender<String>);

impl Witness {
    fn tell(&self, line: String) -> Result<(), Denial> {
        self.0.send(line).map_err(|_| "the test is over".into())
    }
}

impl Game for Witness {
    fn on_start(&mut self, room: &mut Room) -> Result<(), Denial> {
        let Some(mage) = room.world().find("mage").filter(|_| !room.is_zone()) else {
            return Ok(());
        };
        room.edit().change(mage, Change::Level(4))?;
        self.tell(format!("start {}", room.encounter()))
    }

    fn on_join(&mut self, room: &mut Room, player: PlayerId) -> Result<(), Denial> {
        self.tell(format!(
            "join {} {:?}",
            room.player(player)?.name(),
            room.player(player)?.data::<u8>("rank")?
        ))
    }

    fn on_leave(&mut self, room: &mut Room, player: PlayerId) -> Result<(), Denial> {
        self.tell(format!("leave {}", room.player(player)?.name()))
    }

    fn on_message(
        &mut self,
        room: &mut Room,
        player: PlayerId,
        message: &Message,
    ) -> Result<(), Denial> {
        match message.name() {
            "double" => room.send(player, "doubled", &(2 * message.parse::<u32>()?)),
            "send" => room.send(player, "text", &"x".repeat(message.parse::<usize>()? - 2)),
            "burst" => (0..message.parse()?).try_for_each(|n: usize| room.send(player, "tick", &n)),
            "keep" => room.set_data(player, "text", &"x".repeat(message.parse::<usize>()? - 2)),
            "nest" => room.set_data(
                player,
                "deep",
                &(0..message.parse()?).fold(json!(0), |inner, _: u32| json!([inner])),
            ),
            "step" => room.edit().step().map_err(|error| error.to_string().into()),
            "kick" => room.send(player, "bye", &()).and(room.kick(player, "be nice")),
            "travel" => room.travel(player, "cave"),
            _ => panic!("a bug in the game"),
        }
    }

    fn on_step(&mut self, room: &mut Room) -> Result<(), Denial> {
        if room.world().now() == 30 && !room.is_zone() { self.tell("step".into()) } else { Ok(()) }
    }

    fn on_host_effect(&mut self, room: &mut Room, effect: &HostEffect) -> Result<(), Denial> {
        self.tell(format!("{} {}", room.world().content().name(effect.effect), effect.amount))
    }

    fn on_death(&mut self, room: &mut Room, death: &Death) -> Result<(), Denial> {
        self.tell(format!("death by {}", room.player(death.credit[0].player.unwrap())?.name()))
    }

    fn on_end(&mut self, _: &mut Room, result: &FightResult) -> Result<(), Denial> {
        let played = result
            .heroes
            .iter()
            .filter_map(|hero| Some(format!("{} {}", hero.player.as_ref()?, hero.damage)));
        self.tell(format!(
            "end {} {:?} {}",
            result.outcome,
            result.boss,
            played.collect::<String>()
        ))
    }
}

fn witnessed(change: impl FnOnce(&mut Settings)) -> (Server, Receiver<String>, TempDir) {
    let (folder, (tell, told)) = (tempfile::tempdir().unwrap(), channel());
    let recordings = folder.path().join("recordings");
    let server = builder(folder.path(), content(MEADOW), |settings| {
        settings.recordings = Some(recordings);
        change(settings);
    });
    (server.game(move |_| Witness(tell.clone())).start().unwrap(), told, folder)
}

fn expect<const N: usize>(told: &Receiver<String>, lines: [&str; N]) {
    assert_eq!(lines.map(|_| told.recv_timeout(TIMEOUT).unwrap()), lines);
}

#[test]
fn the_hooks_of_a_room_run_in_order_and_their_changes_are_recorded() {
    let (server, told, folder) = witnessed(|_| ());
    let mut mage = Client::seated(&server, json!({ "seat": "mage", "name": "Ash" })).unwrap();
    Client::start([&mut mage]);
    mage.until(|mage| mage.sheet["level"] == 4 && mage.now() > 0);
    mage.ask(json!({ "do": "cast", "ability": "wish" }));
    Client::start([&mut mage]);
    mage.zap("wyrm");
    mage.until(|mage| mage.room["state"] == "win");
    mage.log_out();
    expect(
        &told,
        [
            "join Ash None",
            "start lair",
            "step",
            "sparkle 7",
            "end abandoned None Ash 0",
            "start lair",
            "step",
        ],
    );
    expect(&told, ["death by Ash", "end win None Ash 10", "leave Ash"]);
    server.drain();
    server.wait();
    for file in folder.path().join("recordings").read_dir().unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(
            text.contains(r#""change":"level""#)
                && holdthreat_replay::verify(text.as_bytes()).unwrap().difference.is_none()
        );
    }
}

#[test]
fn a_zone_reports_a_boss_kill_and_a_hook_can_send_a_player_anywhere_or_away() {
    let (server, told, _folder) = witnessed(|_| ());
    let mut ash = enter(&server, "Ash");
    ash.zap("king");
    expect(&told, ["join Ash None", "death by Ash", r#"end win Some("king") Ash 10"#]);
    assert_eq!(ash.tell("travel", Value::Null), "accepted");
    ash.until(|ash| ash.welcome["room"] == "cave");
    assert_eq!(ash.tell("kick", Value::Null), "accepted");
    assert_eq!(ash.messages("bye").len(), 1);
    assert_eq!(ash.receive().unwrap(), json!({ "type": "kicked", "message": "be nice" }));
    assert_eq!(ash.closing(), (4006, "kicked".into()));
    expect(&told, ["leave Ash", "join Ash None", "leave Ash"]);
}

#[test]
fn a_games_messages_are_answered_and_limited_and_its_bugs_stop_nothing() {
    let (server, _told, _folder) = witnessed(|_| ());
    let mut ash = enter(&server, "Ash");
    for (name, data, answer) in [
        ("double", json!(21.0), "accepted"),
        ("double", json!("21"), "malformed"),
        ("send", json!(limits::GAME_MESSAGE_BYTES), "accepted"),
        ("send", json!(limits::GAME_MESSAGE_BYTES + 1), "too_large"),
        ("keep", json!(limits::PLAYER_DATA_BYTES), "accepted"),
        ("keep", json!(limits::PLAYER_DATA_BYTES + 1), "too_large"),
        ("nest", json!(125), "accepted"),
        ("nest", json!(126), "rejected"),
        ("step", Value::Null, "rejected"),
        ("panic", Value::Null, "rejected"),
    ] {
        assert_eq!(ash.tell(name, data.clone()), answer, "{name} {data}");
    }
    assert_eq!(
        (ash.messages("doubled"), metric(&server, "hook_failures_total")),
        (vec![&json!(42)], 1.0)
    );
    ash.log_out();
    wait_for_players(&server, 0);
    enter(&server, "Ash");
}

#[test]
fn the_messages_that_wait_for_a_client_are_limited() {
    let (server, _told, _folder) = witnessed(|_| ());
    let mut ash = enter(&server, "Ash");
    assert_eq!(ash.tell("burst", json!(limits::PENDING)), "accepted");
    ash.until(|ash| ash.messages("tick").len() == limits::PENDING);
    ash.send(json!({ "do": "message", "name": "burst", "data": limits::PENDING + 1 }));
    assert_eq!(ash.closing().1, "stalled");
}

#[test]
fn a_login_can_be_refused_or_given_data_a_character_or_leave_to_watch() {
    let (folder, (tell, told)) = (tempfile::tempdir().unwrap(), channel());
    let mut world = World::new(&content(MEADOW), 1);
    let mage = world.find("mage").unwrap();
    world.change(mage, Change::Level(9)).unwrap();
    let (exported, key) = (world.export(mage).unwrap(), Key::new(&[b'k'; 32]).unwrap());
    let server =
        builder(folder.path(), content(MEADOW), |settings| settings.key = Some(key.clone()));
    let server = server.game(move |_| Witness(tell.clone())).on_login(move |login| {
        match login.claim::<String>("sub").as_deref() {
            Some("outlaw") => return Err("you are banned".into()),
            Some("coach") => login.admit_spectator(),
            _ => login.import_character(&exported),
        }
        login.set_data("rank", &5)
    });
    let server = server.start().unwrap();
    let join = |user, spectate| {
        let token = key.sign(user, "", Duration::from_secs(60)).unwrap();
        Client::seated(&server, json!({ "token": token, "spectate": spectate }))
    };
    assert_eq!(
        [join("outlaw", false), join("coach", true)].map(Result::err).map(Option::unwrap),
        ["rejected", "unknown_room"]
    );
    let mut ash = join("Ash", false).unwrap();
    assert_eq!(join("Elm", true).err().unwrap(), "no_spectators");
    let mut coach = join("coach", true).unwrap();
    expect(&told, ["join Ash Some(5)", "join coach Some(5)"]);

    // The spectator has no seat and no vote, and the character carries over into the fight.
    Client::start([&mut ash]);
    coach.until(|coach| {
        coach.room["state"] == "running"
            && coach.units.get("Ash").is_some_and(|ash| ash["health"] == 900)
    });
    assert!(!coach.units.contains_key("mage") && coach.welcome["spectator"] == true);
    assert_eq!(coach.ask(json!({ "do": "stop" })), "spectating");
    assert_eq!(
        ["wyrm", "knight"].map(|player| coach.ask(json!({ "do": "spectate", "player": player }))),
        ["unknown_seat", "accepted"]
    );
    assert_eq!(coach.sheet["unit"], "knight");
    assert_eq!(ash.ask(json!({ "do": "spectate", "player": "knight" })), "no_spectators");
    ash.log_out();
    assert_eq!(coach.closing(), (1001, "stopping".into()));
}

#[test]
fn a_route_has_the_request_and_the_rooms() {
    let folder = tempfile::tempdir().unwrap();
    let key = Key::new(&[b'k'; 32]).unwrap();
    let start = |path: &str| {
        let server =
            builder(folder.path(), content(MEADOW), |settings| settings.key = Some(key.clone()));
        let server = server.route("/api/bug", |_, _| panic!("a bug in the game"));
        server
            .route(path, |it, rooms| {
                HttpResponse::json(&(
                    it.method(),
                    it.query("q"),
                    it.user(),
                    it.body().len(),
                    rooms.names(),
                ))
            })
            .start()
    };
    for taken in ["/ws", "/web/mine", "api", "/api/bug"] {
        assert!(matches!(start(taken), Err(ServeError::Route(_))), "{taken}");
    }
    let server = start("/api/").unwrap();
    let bearer = format!(
        "Authorization: Bearer {}\r\n",
        key.sign("u", "", Duration::from_secs(60)).unwrap()
    );
    assert!(
        get(server.address(), "/api/x?q=a%20b", &bearer)
            .1
            .ends_with(r#"["GET","a b","u",0,["cave","meadow"]]"#)
    );
    assert!(
        get(server.address(), "/api/x", "Authorization: Bearer forged\r\n").1.contains("null,null")
    );
    assert_eq!(
        ["/api/bug", "/other", "/"].map(|path| get(server.address(), path, "").0),
        [500, 404, 200]
    );
    assert_eq!(get(server.address(), "/api/x", "Origin: http://other.example\r\n").0, 403);
    let post = |bytes: usize| {
        let (mut socket, mut status) = (TcpStream::connect(server.address()).unwrap(), [0; 12]);
        write!(
            socket,
            "POST /api/x HTTP/1.1\r\nHost: localhost\r\nContent-Length: {bytes}\r\n\r\n{}",
            " ".repeat(bytes)
        )
        .unwrap();
        socket
            .read_exact(&mut status)
            .map(|()| String::from_utf8_lossy(&status[9..]).to_string())
            .unwrap()
    };
    assert_eq!([limits::BODY_BYTES, limits::BODY_BYTES + 1].map(post), ["200", "413"]);
}

#[test]
fn spectators_are_limited() {
    let (server, _told, _folder) = witnessed(|settings| settings.spectators = true);
    let _ash = enter(&server, "Ash");
    let watch = || try_enter(&server, "any", json!({ "spectate": true }));
    let _crowd: Vec<_> = std::thread::scope(|scope| {
        let joining: Vec<_> =
            (0..limits::SPECTATORS).map(|_| scope.spawn(|| watch().unwrap())).collect();
        joining.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!(watch().err().unwrap(), "room_full");
}

#[test]
fn the_example_has_chat_loot_and_experience_in_under_150_lines() {
    assert!(include_str!("../../examples/mmo.rs").lines().count() < 150);
    let folder = tempfile::tempdir().unwrap();
    let meadow = content(&format!(
        "attributes.might = 1{}",
        MEADOW.replace("kills_per_level = 2,", "").replace("level = 1,", "level = 6,")
    ));
    let server = mmo::with_game(builder(folder.path(), meadow, |_| ())).start().unwrap();
    let [mut ash, mut elm] = ["Ash", "Elm"].map(|name| enter(&server, name));
    assert_eq!(
        [ash.tell("say", json!("hello")), ash.tell("whisper", json!(["Elm", "psst"]))],
        ["accepted"; 2]
    );
    elm.until(|elm| {
        elm.messages("chat") == ["Elm has arrived", "Ash: hello", "Ash whispers: psst"]
    });
    ash.zap("rat");
    ash.until(|ash| ash.sheet["level"] == 2 && ash.messages("experience") == [10]);
    assert_eq!(
        [1, 0, 0].map(|place| ash.tell("wear", json!(place))),
        ["rejected", "accepted", "rejected"]
    );
    assert_eq!(ash.sheet["equipment"], json!(["Charm no. 1 of level 6"]));
    assert!(get(server.address(), "/who?zone=meadow", "").1.ends_with(r#"["Ash","Elm"]"#));
}
