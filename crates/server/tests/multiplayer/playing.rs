//! Tests of rooms, seats and frames, with well-behaved clients.

use std::time::Duration;

use holdthreat_server::Bots;
use serde_json::json;

use crate::client::{Client, YARD, eventually, host, list, metric, yard};

#[test]
fn json_and_messagepack_players_share_a_fight() {
    let server = yard();
    let mut mage = Client::seated(&server, json!({ "name": "one" })).unwrap();
    let mut page = Client { binary: true, ..Client::connect(server.address()) }
        .join(json!({ "seat": "page" }))
        .unwrap();
    assert_eq!(
        (&mage.welcome["seat"], &mage.welcome["abilities"]),
        (&json!("mage"), &json!(["bolt", "blast"]))
    );
    assert_eq!(page.room["seats"][0]["player"], "one");
    assert_eq!(
        mage.ask(json!({ "do": "cast", "ability": "bolt", "target": "dummy" })),
        "not_running"
    );
    Client::start([&mut mage, &mut page]);

    assert_eq!(mage.ask(json!({ "do": "cast", "ability": "bolt", "target": "dummy" })), "accepted");
    assert_eq!(
        mage.events(json!({ "event": "cast_started", "unit": "mage" })).len(),
        1,
        "the status comes with the answer"
    );
    mage.ask(json!({ "do": "cast", "ability": "bolt", "target": "dummy" }));
    assert_eq!(mage.frames.last().unwrap()["own"]["queued"], "bolt");
    assert_eq!(page.ask(json!({ "do": "cast", "ability": "cheer" })), "accepted");
    mage.wait_for_event(json!({ "event": "cast_finished", "unit": "page" }));
    page.wait_for_event(json!({ "event": "damage", "source": "mage", "amount": 10 }));
    page.wait_for_event(json!({ "event": "hostile", "unit": "dummy", "target": "mage" }));
    page.until(|page| page.units["dummy"]["threat"][0][0] == "mage");
    assert_eq!(mage.ask(json!({ "do": "cancel" })), "accepted");
    page.wait_for_event(json!({ "event": "cast_stopped", "unit": "mage", "why": "cancelled" }));
    assert!(page.events(json!({ "event": "queued", "unit": "mage" })).is_empty());

    let since_start = mage.frames.iter().rposition(|frame| frame["reset"] == true).unwrap();
    let times: Vec<_> =
        mage.frames[since_start..].iter().map(|frame| frame["ms"].as_i64().unwrap()).collect();
    assert!(
        times.is_sorted_by(|a, b| a < b) && times.iter().all(|ms| ms % 30 == 0),
        "at most one frame a step: {times:?}"
    );
}

#[test]
fn a_player_is_told_only_of_what_is_near_and_not_hidden() {
    let server = yard();
    let mut mage = Client::playing(&server, "a");
    mage.wait_ms(600);
    let heard = json!(mage.frames).to_string();
    assert!(heard.contains("walled") && !heard.contains("distant"));
    assert_eq!(mage.ask(json!({ "do": "target", "target": "distant" })), "unknown_unit");

    mage.ask(json!({ "do": "move", "to": [0, -9] }));
    mage.wait_for_event(json!({ "event": "said", "unit": "distant" }));
    mage.until(|mage| mage.units.contains_key("distant"));
    mage.ask(json!({ "do": "move", "to": [0, 0] }));
    mage.until(|mage| !mage.units.contains_key("distant"));
    let heard = json!(mage.frames).to_string();
    assert!(!heard.contains("lurker") && !heard.contains("trap"));
}

#[test]
fn companions_take_orders_and_gambits() {
    let server = yard();
    let mut mage = Client::playing(&server, "a");
    assert_eq!(
        mage.ask(json!({ "do": "order", "companion": "page", "order": { "focus": "dummy" } })),
        "accepted"
    );
    mage.wait_for_event(json!({ "event": "targeted", "unit": "page", "target": "dummy" }));
    let mut give =
        |line: &str| mage.ask(json!({ "do": "gambits", "companion": "page", "lines": [line] }));
    assert_eq!(give("self -> cheet"), "bad_gambits");
    assert_eq!(give("foe -> bolt"), "not_in_loadout");
    assert_eq!(give(&format!("self: {}1 -> cheer", "foes(999) + ".repeat(9))), "bad_gambits");
    assert_eq!(give("self -> cheer"), "accepted");
    mage.wait_for_event(json!({ "event": "cast_finished", "unit": "page" }));
}

#[test]
fn the_ai_holds_a_dropped_seat_for_its_token_alone() {
    let server = yard();
    let mut mage = Client::seated(&server, json!({})).unwrap();
    let mut squire = Client::seated(&server, json!({ "seat": "squire" })).unwrap();
    Client::start([&mut mage, &mut squire]);
    let cheers =
        |mage: &Client| mage.events(json!({ "event": "cast_started", "unit": "squire" })).len();
    mage.wait_ms(900);
    assert_eq!(cheers(&mage), 0, "its brain is off while a player has it");

    let token = squire.welcome["resume"].clone();
    drop(squire);
    mage.until(|mage| mage.room["seats"][1]["away"] == true && cheers(mage) > 0);
    let before = mage.room.clone();
    for (join, refusal) in [
        (json!({ "resume": "0".repeat(32) }), "bad_resume"),
        (json!({ "resume": "", "seat": "squire" }), "seat_taken"),
        (json!({ "resume": token, "room": "other" }), "bad_resume"),
        (json!({ "seat": "squire" }), "seat_taken"),
    ] {
        assert_eq!(Client::seated(&server, join).err().unwrap(), refusal);
    }
    mage.wait_ms(300);
    assert_eq!((&mage.room, metric(&server, "rooms")), (&before, 1.0));

    let mut back = Client::seated(&server, json!({ "resume": token })).unwrap();
    assert!(
        back.welcome["seat"] == "squire" && back.now() > 900 && back.units.contains_key("dummy")
    );
    let _again = Client::seated(&server, json!({ "resume": token })).unwrap();
    assert_eq!(back.closing(), (4004, "replaced".into()));
}

#[test]
fn a_fight_restarts_only_when_everyone_is_ready() {
    let server = yard();
    let [mut one, mut two] = [(); 2].map(|()| Client::seated(&server, json!({})).unwrap());
    Client::start([&mut one, &mut two]);
    one.ask(json!({ "do": "ready", "on": true }));
    one.wait_ms(2500);
    assert_eq!(one.room["fight"], 1);
    let token = two.welcome["resume"].clone();
    drop(two);
    one.until(|one| one.room["seats"][1]["away"] == true);
    one.wait_ms(300);
    assert_eq!(one.room["fight"], 1, "a drop is no vote");
    let mut two = Client::seated(&server, json!({ "resume": token })).unwrap();
    two.ask(json!({ "do": "ready", "on": true }));
    one.until(|one| one.room["fight"] == 2);
    assert!(one.now() == 0 && list(&one.room["seats"]).iter().all(|seat| seat["ready"] == false));
}

#[test]
fn empty_rooms_are_freed() {
    let server = host(&[("yard", YARD)], |settings| settings.hold = Duration::from_millis(200));
    let (mut leaver, dropper) = (Client::playing(&server, "a"), Client::playing(&server, "b"));
    assert_eq!(metric(&server, "rooms"), 2.0);
    leaver.socket.close(None).unwrap();
    drop(dropper);
    eventually(|| metric(&server, "rooms") + metric(&server, "connections") == 0.0);
}

#[test]
fn bots_really_join_move_and_cast() {
    let server = host(&[("warchief", "include = 'warchief'")], |_| ());
    let mut watcher = Client::seated(&server, json!({})).unwrap();
    let mut bots = Bots::new(&format!("http://{}", server.address()));
    (bots.clients, bots.time) = (12, Duration::from_secs(7));
    let load = bots.run().unwrap();
    assert!(
        (load.connected, load.dropped, &load.error) == (12, 0, &None) && load.casts > 0,
        "{load:?}"
    );
    assert!(
        metric(&server, "commands_total") >= load.commands as f64 && load.commands > load.refused
    );
    assert_eq!(metric(&server, "fights_total"), 3.0);
    Client::start([&mut watcher]);
    eventually(|| metric(&server, "rooms") == 1.0);
}

#[test]
fn json_is_understood_as_godot_and_unity_write_it() {
    let server = yard();
    let mut client = Client::connect(server.address());
    let join = r#"{"seq":1.0,"do":"join","protocol":1.0,"room":"a","encounter":"","seat":"","name":"","token":"","resume":"","ability":""}"#;
    client.socket.send(join.as_bytes().into()).unwrap();
    assert_eq!(client.receive().unwrap()["seat"], "mage");
    client.seq = 1;
    client.frame();
    Client::start([&mut client]);
    for command in [
        json!({ "do": "target", "target": "" }),
        json!({ "do": "cast", "ability": "bolt", "target": "dummy", "point": [] }),
        json!({ "do": "cast", "ability": "blast", "target": "", "point": [0.0, -5.0] }),
    ] {
        assert_eq!(client.ask(command.clone()), "accepted", "{command}");
    }
}

#[test]
fn a_logout_does_not_restart_a_fight() {
    let server = yard();
    let [mut mage, mut squire] = [(); 2].map(|()| Client::seated(&server, json!({})).unwrap());
    Client::start([&mut mage, &mut squire]);
    mage.ask(json!({ "do": "ready", "on": true }));
    mage.wait_ms(2100);
    squire.socket.close(None).unwrap();
    mage.until(|mage| mage.room["seats"][1]["player"].is_null());
    mage.wait_ms(200);
    assert_eq!((&mage.room["fight"], &mage.room["seats"][0]["ready"]), (&json!(1), &json!(false)));
}

#[test]
fn a_countdown_comes_before_the_fight_and_ends_with_a_withdrawn_vote() {
    let server = yard();
    let mut mage = Client::seated(&server, json!({})).unwrap();
    for on in [true, false] {
        mage.send(json!({ "do": "ready", "on": on, "countdown": true }));
        mage.until(|mage| mage.room["starts_in_ms"] == json!(on.then_some(3000)));
    }
    let asked = std::time::Instant::now();
    mage.send(json!({ "do": "ready", "on": true, "countdown": true }));
    mage.until(|mage| mage.room["state"] == "running");
    assert!(asked.elapsed().as_millis() >= 2900 && mage.room["starts_in_ms"].is_null());
}

#[test]
fn a_companions_gambits_can_use_the_defaults_and_are_shown_as_they_are() {
    let server = host(
        &[("yard", &YARD.replace(r#"["cheer"], gambits = []"#, r#"["bolt"], gambits = []"#))],
        |_| (),
    );
    let mut mage = Client::playing(&server, "a");
    let shown = |mage: &mut Client| {
        assert_eq!(mage.ask(json!({ "do": "show_gambits", "companion": "page" })), "accepted");
        mage.frames.last().unwrap()["gambits"].clone()
    };
    assert_eq!(mage.ask(json!({ "do": "gambits", "companion": "page", "lines": ["self: health < 5% -> wait", "defaults"] })), "accepted");
    assert_eq!(shown(&mut mage), json!(["self: health < 5% -> wait", "target -> bolt"]));
    Client::start([&mut mage]);
    assert_eq!(
        (shown(&mut mage), mage.ask(json!({ "do": "show_gambits", "companion": "dummy" }))),
        (json!([]), "not_yours".into())
    );
}
