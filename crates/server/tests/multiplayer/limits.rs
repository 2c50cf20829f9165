//! What a client may do at each limit, and not one past it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use holdthreat_server::limits;
use serde_json::{Value, json};

use crate::client::{Client, YARD, get, host, list, yard};

#[test]
fn the_length_of_a_name() {
    let server = yard();
    for field in ["room", "name"] {
        let join =
            |more| Client::seated(&server, json!({ field: "a".repeat(limits::NAME + more) })).err();
        assert_eq!([0, 1].map(join), [None, Some("bad_name".into())], "{field}");
    }
}

#[test]
fn a_clients_gambits() {
    let server = yard();
    let mut mage = Client::playing(&server, "a");
    for (line, most) in [
        ("self -> cheer", limits::GAMBIT_LINES),
        ("self: foes(5) > 0 -> cheer", limits::GAMBIT_COUNTS),
    ] {
        let answers = [most, most + 1].map(|count| {
            mage.ask(json!({ "do": "gambits", "companion": "page", "lines": vec![line; count] }))
        });
        assert_eq!(answers, ["accepted", "bad_gambits"]);
    }
}

#[test]
fn a_burst_of_commands_is_taken_whole_and_spread_over_steps() {
    let server = yard();
    let mut mage = Client::playing(&server, "a");
    // Joining and getting ready were two.
    let last = (2..limits::MESSAGE_BURST).map(|_| mage.send(json!({ "do": "stop" }))).last();
    assert_eq!(mage.answer(last.unwrap()), "accepted");
    let mut answers = std::collections::BTreeMap::new();
    for frame in mage.frames.iter().filter(|frame| frame["ms"] != 0) {
        *answers.entry(frame["ms"].as_i64()).or_insert(0) += list(&frame["answers"]).len();
    }
    let steps = (answers.last_key_value().unwrap().0.unwrap() / 30) as usize;
    assert!(
        (steps + 1) * limits::COMMANDS_PER_STEP >= limits::MESSAGE_BURST as usize - 2,
        "{answers:?}"
    );
}

#[test]
fn rooms_and_those_that_are_listed() {
    let most = limits::LISTED_ROOMS + 1;
    let server = host(&[("yard", YARD)], |settings| settings.max_rooms = most);
    let open = |room: usize| Client::seated(&server, json!({ "room": room.to_string() }));
    let listed = || {
        let page = get(server.address(), "/rooms", "").1;
        list(&serde_json::from_str::<Value>(page.split_once("\r\n\r\n").unwrap().1).unwrap()["rooms"]).len()
    };
    let mut clients: Vec<_> = (1..most).map(|room| open(room).unwrap()).collect();
    assert_eq!(listed(), limits::LISTED_ROOMS);
    clients.push(open(most).unwrap());
    assert_eq!((listed(), open(0).err()), (limits::LISTED_ROOMS, Some("too_many_rooms".into())));
}

#[test]
fn the_work_of_a_room() {
    // A second of play holds 17 rounds of 64 effects from each singer.
    let choir = |singers| {
        let members = format!("[{{ unit = 'singer', at = [0, 65], count = {singers} }}]");
        let song = "{ say = 'la' },".repeat(64);
        format!("teams.choir.members = {members}\n{YARD}singing = {{ every = '60ms', effects = [{song}] }}")
            .replace("[units]", "[units]\nsinger = { health = 1, auras = ['singing'] }")
    };
    let play = |singers| {
        let server = host(&[("choir", &choir(singers))], |_| ());
        (Client::playing(&server, "a"), server)
    };
    let (mut client, _server) = play(175);
    client.pass(2200);
    drop(client);
    let (mut client, _server) = play(200);
    assert_eq!(client.closing(), (1011, "room_failed".into()));
}

#[test]
fn the_headers_of_a_request() {
    let server = yard();
    let answer = |bytes| {
        let (mut socket, mut status) = (TcpStream::connect(server.address()).unwrap(), [0; 12]);
        let request = format!(
            "GET /rooms HTTP/1.1\r\nHost: {}\r\nPadding: {}",
            server.address(),
            "a".repeat(bytes)
        );
        socket.write_all(&request.as_bytes()[..bytes - 4]).unwrap();
        // One that is too long is refused before it ends.
        socket.write_all(if bytes <= 32 << 10 { b"\r\n\r\n" } else { b"aaaa" }).unwrap();
        socket.read_exact(&mut status).unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    };
    assert_eq!([32 << 10, (32 << 10) + 1].map(answer), ["200", "431"]);
}

#[test]
fn the_time_to_join_and_between_starts() {
    let (server, start) = (yard(), Instant::now());
    let mut silent = Client::connect(server.address());
    let mut eager = Client::playing(&server, "a");
    Client::start([&mut eager]);
    assert!(start.elapsed() >= limits::RESTART);
    assert_eq!(silent.closing(), (4001, "no_join".into()));
    assert!(start.elapsed() >= limits::JOIN_TIME);
}
