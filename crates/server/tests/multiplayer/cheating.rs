//! Tests that a client gains nothing by cheating or by breaking the protocol.

use holdthreat_server::limits;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::client::{Client, list, metric, yard};

#[test]
fn a_client_cannot_act_for_another_or_as_the_host() {
    let server = yard();
    let [mut mage, mut squire] = [(); 2].map(|()| Client::seated(&server, json!({})).unwrap());
    Client::start([&mut mage, &mut squire]);
    for (command, answer) in [
        (
            json!({ "do": "cast", "ability": "cheer", "unit": "squire", "seat": "squire" }),
            "not_in_loadout",
        ),
        (json!({ "do": "order", "companion": "squire", "order": "hold" }), "not_yours"),
        (json!({ "do": "order", "companion": "dummy", "order": "passive" }), "not_yours"),
        (
            json!({ "do": "gambits", "companion": "squire", "lines": ["self -> cheer"] }),
            "not_yours",
        ),
        (json!({ "do": "gambits", "companion": "mage", "lines": ["foe -> bolt"] }), "not_yours"),
        (json!({ "do": "join", "protocol": 1, "room": "a", "seat": "page" }), "already_joined"),
        (json!({ "change": "teleport", "with": [50, 50], "unit": "mage" }), "malformed"),
        (json!({ "do": "move", "to": [-1, 0], "unit": "squire" }), "accepted"),
    ] {
        assert_eq!(mage.ask(command.clone()), answer, "{command}");
    }
    mage.wait_ms(900);
    assert_eq!((mage.position("mage"), mage.position("squire")), ([-1.0, 0.0], [2.0, 0.0]));
}

#[test]
fn a_client_cannot_move_too_fast_or_through_a_wall() {
    let server = yard();
    let mut mage = Client::playing(&server, "a");
    assert_eq!(mage.ask(json!({ "do": "move", "to": [0, 12, 50] })), "no_path");
    let mut trail = vec![(mage.now(), mage.position("mage"))];
    while mage.position("mage") != [0.0, 12.0] {
        // Repeating the command must not make the unit faster.
        mage.send(json!({ "do": "move", "to": [0, 12], "speed": 100, "at": [0, 12] }));
        while mage.frame()["ms"].as_i64().unwrap() % 90 != 0 {}
        trail.push((mage.now(), mage.position("mage")));
    }
    for [(then, [x0, y0]), (now, [x1, y1])] in trail[1..].windows(2).map(|pair| [pair[0], pair[1]])
    {
        let walked = ((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0)).sqrt();
        assert!(
            walked <= 5.0 * (now - then) as f64 / 1000.0 + 0.02,
            "{walked} m in {} ms",
            now - then
        );
        assert!(
            (y0 < 6.0) == (y1 < 6.0) || x0.abs().max(x1.abs()) > 6.0,
            "it crossed the wall at {x0}"
        );
    }
}

#[test]
fn a_client_cannot_skip_a_cooldown_or_cast_outside_its_load_out_or_sight() {
    let server = yard();
    let mut mage = Client::playing(&server, "a");
    for (cast, answer) in [
        (json!({ "ability": "cheer" }), "not_in_loadout"),
        (json!({ "ability": "wish" }), "not_in_loadout"),
        (json!({ "ability": "bolt", "target": "walled" }), "no_line_of_sight"),
        (json!({ "ability": "bolt", "target": "lurker" }), "unknown_unit"),
        (json!({ "ability": "bolt", "target": "squire" }), "wrong_target"),
        (json!({ "ability": "blast", "point": [0, 9] }), "no_line_of_sight"),
        (json!({ "ability": "blast", "point": [0, -68] }), "out_of_range"),
        (json!({ "ability": "blast", "point": [0, -5] }), "accepted"),
        (json!({ "ability": "blast", "point": [0, -5], "cooldown": 0, "ms": 99_999 }), "cooldown"),
    ] {
        let mut command = cast.clone();
        command["do"] = "cast".into();
        assert_eq!(mage.ask(command), answer, "{cast}");
    }
    // Reconnecting does not clear the cooldown either.
    let mut again = Client::seated(&server, json!({ "resume": mage.welcome["resume"] })).unwrap();
    assert_eq!(
        again.ask(json!({ "do": "cast", "ability": "blast", "point": [0, -5] })),
        "cooldown"
    );
    assert_eq!(again.units["dummy"]["health"], 999_999_950);
}

#[test]
fn malformed_repeated_and_non_finite_commands_are_refused_and_change_nothing() {
    let server = yard();
    let mut mage =
        Client { binary: true, ..Client::connect(server.address()) }.join(json!({})).unwrap();
    Client::start([&mut mage]);
    for (command, answer) in [
        (json!({ "do": "fly" }), "malformed"),
        (json!({ "do": "move" }), "malformed"),
        (json!({ "do": "move", "to": ["1", null] }), "malformed"),
        (json!({ "do": "move", "to": [1e300, 0] }), "bad_value"),
        (json!({ "do": "cast", "ability": "blast", "point": [0, -1e39] }), "bad_value"),
        (json!({ "do": "move", "to": [3, 0], "seq": 1 }), "out_of_order"),
    ] {
        assert_eq!(mage.ask(command.clone()), answer, "{command}");
    }
    #[derive(serde::Serialize)]
    struct Move {
        seq: u64,
        r#do: &'static str,
        to: [f32; 2],
    }
    for (seq, value) in (100..).zip([f32::NAN, f32::INFINITY, f32::NEG_INFINITY]) {
        mage.socket
            .send(Message::binary(
                rmp_serde::to_vec_named(&Move { seq, r#do: "move", to: [value, 0.0] }).unwrap(),
            ))
            .unwrap();
        assert_eq!(mage.answer(seq), "bad_value");
    }
    mage.wait_ms(300);
    assert_eq!(mage.position("mage"), [0.0, 0.0]);
}

#[test]
fn garbage_oversized_and_flooding_messages_close_their_sender_alone() {
    let server = yard();
    let mut honest = Client::playing(&server, "a");
    let padded = |length: usize| Message::text(format!("{:length$}", r#"{"seq":9,"do":"stop"}"#));
    let nested = [[0x82, 0xa1, b'x'].as_slice(), &[0x91; 8000]].concat();
    let stops = (2..600).map(|seq| Message::text(json!({ "seq": seq, "do": "stop" }).to_string()));
    let gambits = (2..20).map(|seq| {
        Message::text(
            json!({ "seq": seq, "do": "gambits", "companion": "page", "lines": [] }).to_string(),
        )
    });
    let mut token = json!(null);
    for (messages, closing) in [
        (vec![Message::text("{")], (1007, "unreadable")),
        (vec![Message::text(r#"{"seq":2,"do":"move","to":[NaN,0]}"#)], (1007, "unreadable")),
        (vec![Message::text("[".repeat(8000))], (1007, "unreadable")),
        (vec![Message::binary(nested)], (1007, "unreadable")),
        (vec![Message::binary(vec![0xdd, 0xff, 0xff, 0xff, 0xff])], (1007, "unreadable")),
        (vec![padded(limits::MESSAGE_BYTES + 1)], (1009, "too_large")),
        (stops.collect(), (4002, "too_fast")),
        (gambits.collect(), (4002, "too_fast")),
        (vec![Message::Ping(Default::default()); 600], (4002, "too_fast")),
    ] {
        let mut vandal = Client::seated(&server, json!({ "resume": token })).unwrap();
        token = vandal.welcome["resume"].clone();
        messages.into_iter().for_each(|message| vandal.socket.write(message).unwrap());
        vandal.socket.flush().unwrap();
        assert_eq!(vandal.closing(), (closing.0, closing.1.into()));
        assert_eq!(honest.ask(json!({ "do": "stop" })), "accepted");
    }
    honest.seq = 1000;
    honest
        .socket
        .send(Message::text(format!("{:1$}", r#"{"seq":999,"do":"stop"}"#, limits::MESSAGE_BYTES)))
        .unwrap();
    assert_eq!(honest.answer(999), "accepted");
    assert_eq!(honest.frames.iter().filter(|frame| frame["reset"] == true).count(), 2);
    assert!(
        list(&honest.room["seats"])[0]["away"] == false
            && metric(&server, "room_failures_total") == 0.0
    );
}
