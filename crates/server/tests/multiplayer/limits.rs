//! Tests each limit on size and queue length, at the limit and just past it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread::sleep;
use std::time::Duration;

use holdthreat_server::{Server, limits};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::client::{Client, YARD, eventually, get, host, list, metric, yard};

#[test]
fn name_length_is_limited() {
    let server = yard();
    for (field, most) in [("room", limits::ROOM_NAME), ("name", limits::NAME)] {
        let join = |more| Client::seated(&server, json!({ field: "a".repeat(most + more) })).err();
        assert_eq!([0, 1].map(join), [None, Some("bad_name".into())], "{field}");
    }
}

#[test]
fn gambit_lines_and_unit_counts_are_limited() {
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
    // The join and the ready message have used two of the burst.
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
fn open_and_listed_rooms_are_limited() {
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
fn a_room_fails_past_the_work_limit() {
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
    client.wait_ms(2200);
    drop(client);
    let (mut client, _server) = play(200);
    assert_eq!(client.closing(), (1011, "room_failed".into()));
}

#[test]
fn header_size_is_limited() {
    let server = yard();
    let answer = |bytes| {
        let (mut socket, mut status) = (TcpStream::connect(server.address()).unwrap(), [0; 12]);
        let request = format!(
            "GET /rooms HTTP/1.1\r\nHost: {}\r\nPadding: {}",
            server.address(),
            "a".repeat(bytes)
        );
        socket.write_all(&request.as_bytes()[..bytes - 4]).unwrap();
        // A request that is too long is refused before its headers end.
        socket
            .write_all(if bytes <= limits::HEADER_BYTES { b"\r\n\r\n" } else { b"aaaa" })
            .unwrap();
        socket.read_exact(&mut status).unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    };
    assert_eq!([limits::HEADER_BYTES, limits::HEADER_BYTES + 1].map(answer), ["200", "431"]);
}

/// A time between messages that stays just under the rate limit.
const PACE: Duration = Duration::from_millis(1100 / limits::MESSAGES_PER_SECOND as u64);

#[test]
fn queued_commands_are_limited() {
    // A second passes between a step's answers and the next step, in which the inbox only fills.
    let server = host(&[("yard", &format!("rules.step = '1s'\n{YARD}"))], |_| ());
    let (mut mage, mut waiting) = (Client::seated(&server, json!({})).unwrap(), 0);
    loop {
        let more = (limits::INBOX - waiting).min(45);
        (0..more).for_each(|_| _ = mage.send(json!({ "do": "stop" })));
        waiting += more;
        if waiting == limits::INBOX && more == limits::COMMANDS_PER_STEP {
            break;
        }
        waiting -= list(&mage.frame()["answers"]).len();
    }
    mage.socket.send(Message::Ping("still there?".into())).unwrap();
    while !mage.socket.read().unwrap().is_pong() {}
    mage.send(json!({ "do": "stop" }));
    assert_eq!(mage.closing().1, "too_fast");
}

#[test]
fn a_hundred_who_join_at_once_all_get_seats() {
    let hall = "rules.step = '1s'\nunits.mage = { role = 'ranged', health = 1 }
                teams.party.members = [{ unit = 'mage', count = 101 }]";
    let server = host(&[("hall", hall)], |_| ());
    let mut guests: Vec<_> = (0..100).map(|_| Client::connect(server.address())).collect();
    let _first = Client::seated(&server, json!({})).unwrap();
    for guest in &mut guests {
        guest.send(json!({ "do": "join", "protocol": 1, "room": "a" }));
    }
    let refusals: Vec<_> = guests
        .iter_mut()
        .filter_map(|guest| guest.receive().unwrap().get("refusal").cloned())
        .collect();
    assert!(refusals.is_empty(), "{refusals:?}");
}

#[test]
fn rooms_that_were_joined_and_dropped_give_way_but_a_real_fight_is_kept() {
    let server = host(&[("yard", YARD)], |settings| settings.max_rooms = 2);
    let is_abandoned = |room: &str| {
        let rooms = get(server.address(), "/rooms", "").1;
        let rooms: serde_json::Value =
            serde_json::from_str(rooms.split_once("\r\n\r\n").unwrap().1).unwrap();
        list(&rooms["rooms"]).iter().any(|it| it["name"] == room && it["seats"][0]["away"] == true)
    };
    let mut real = Client::playing(&server, "real");
    real.wait_ms(limits::ESTABLISHED.as_millis() as i64 + 200);
    let resume = json!({ "room": "real", "resume": real.welcome["resume"] });
    drop(real);
    for room in ["a", "b", "c", "a"] {
        drop(Client::playing(&server, room));
        eventually(|| is_abandoned(room));
    }
    let _last = Client::playing(&server, "last");
    assert_eq!(Client::seated(&server, json!({})).err().unwrap(), "too_many_rooms");
    assert!(Client::seated(&server, resume).is_ok());
}

/// Content in which, once a second, each alto says `text` 64 times and each bass once.
fn choir([altos, basses]: [usize; 2], text: &str) -> String {
    format!(
        "encounter.start = 'idle'
         teams.party.members = [{{ unit = 'mage', at = [0, 0] }}]
         teams.choir.members = [{{ unit = 'alto', at = [0, 0], count = {altos} }}, {{ unit = 'bass', at = [0, 0], count = {basses} }}]
         units.mage = {{ role = 'ranged', health = 1 }}
         units.alto = {{ health = 1, auras = ['singing'] }}
         units.bass = {{ health = 1, auras = ['humming'] }}
         auras.singing = {{ every = '1s', effects = [{}] }}
         auras.humming = {{ every = '1s', effects = [{{ say = '{text}' }}] }}",
        format!("{{ say = '{text}' }},").repeat(64)
    )
}

#[test]
fn pending_events_are_limited() {
    let heard = |events: usize| {
        let server = host(&[("choir", &choir([events / 64 - 1, events % 64 + 64], "la"))], |_| ());
        let mut mage = Client::playing(&server, "a");
        mage.wait_for_event(json!({ "event": "said" }));
        mage.events(json!({ "event": "said" })).len()
    };
    let most = limits::PENDING;
    assert_eq!([most - 1, most, most + 1].map(heard), [most - 1, most, most]);
}

/// A server whose welcome holds this many auras, of about 2 KiB each.
pub(crate) fn with_long_welcome(auras: usize) -> Server {
    let mut text = format!("{YARD}[auras.sung]\nlook.name = '{}'\n", "𝅘".repeat(500));
    text.extend((0..auras).map(|n| format!("[auras.a{n:05}]\nlike = 'sung'\n")));
    host(&[("choir", &text)], |_| ())
}

#[test]
#[ignore = "it sends 64 MiB; .ci/full includes it"]
fn the_size_of_a_welcome_is_limited() {
    let welcome = |auras| {
        let mage = Client::seated(&with_long_welcome(auras), json!({}));
        mage.map(|mage| mage.welcome.to_string().len())
    };
    let [one, two] = [1, 2].map(|auras| welcome(auras).unwrap());
    let most = 1 + (limits::WELCOME_BYTES - one) / (two - one);
    assert!(welcome(most - 1).unwrap() > limits::WELCOME_BYTES - 3 * (two - one));
    assert_eq!(welcome(most + 2).unwrap_err(), "too_large");
}

#[test]
fn frame_size_is_limited() {
    // Each of these notes takes four bytes.
    let hear = |basses| {
        let server = host(&[("choir", &choir([31, basses], &"𝅘".repeat(500)))], |_| ());
        (Client::playing(&server, "a"), server)
    };
    let (mut mage, _server) = hear(45);
    mage.wait_for_event(json!({ "event": "said" }));
    let size = mage.frames.last().unwrap().to_string().len();
    let each = size / (31 * 64 + 45);
    assert!(size > limits::FRAME_BYTES - 30 * each, "{size}");
    let (mut mage, _server) = hear(45 + (limits::FRAME_BYTES - size) / each + 2);
    assert_eq!(mage.closing(), (1009, "too_large".into()));
}

#[test]
#[ignore = "it sends for a minute; .ci/full includes it"]
fn pending_answers_are_limited() {
    let server = host(&[("choir", &choir([31, 1], &"la".repeat(250)))], |_| ());
    // The client reads nothing, so it is soon skipped, but it sends pongs to stay connected.
    let mut mage = Client::playing(&server, "a");
    let mut keep = |send: fn(&mut Client), count| {
        for sent in 0..count {
            if sent % 100 == 0 {
                mage.socket.send(Message::Pong(Default::default())).unwrap();
            }
            send(&mut mage);
            sleep(PACE);
        }
        metric(&server, "commands_total") as usize
    };
    while metric(&server, "resyncs_total") == 0.0 {
        keep(|_| (), 50);
    }
    let before = keep(|_| (), 1);
    let after = keep(|mage| _ = mage.send(json!({ "do": "stop" })), limits::PENDING + 50);
    assert_eq!(after - before, limits::PENDING);
}
