//! Tests of what a client is not told: hidden units' names, and the far side of a crowd.

use holdthreat_content::Encounter;
use holdthreat_engine::{Change, Point};
use holdthreat_server::{Server, Settings};
use serde_json::json;

use crate::client::Client;
use crate::world::{MEADOW, builder, content, enter, in_meadow};

/// The thief stays hidden while it hurts the dummy and the guard, and lays a ground area. The dummy targets it.
const AMBUSH: &str = r#"
encounter.start = "idle"
teams.watch.members = [{ unit = "guard", at = [0, 0] }]
teams.gang.members = [{ unit = "thief", at = [5, 0] }, { unit = "fence", at = [9, 0] }]
teams.straw.members = [{ unit = "dummy", at = [2, 2] }]
units.guard = { role = "tank", health = 1e6, gambits = [] }
units.fence = { role = "ranged", health = 1e6, gambits = [] }
units.thief = { role = "melee", health = 1e6, abilities = ["smoke"], gambits = [] }
units.dummy = { health = 1e9, speed = 0 }
abilities.smoke = { target = "self", area = { circle = 9, lingers = "1h", every = "0.1s" }, effects = [{ damage = 1 }] }
auras.unseen = { hidden = true }
"#;

#[test]
fn a_hidden_units_name_is_in_nothing_that_its_foes_are_sent() {
    let ambush = Encounter::from_toml("ambush", AMBUSH).unwrap().content().clone();
    let server = Server::start(&[("ambush".into(), ambush)], Settings::default()).unwrap();
    let [mut guard, mut thief, mut fence] = ["guard", "thief", "fence"]
        .map(|seat| Client::seated(&server, json!({ "seat": seat })).unwrap());
    Client::start([&mut guard, &mut thief, &mut fence]);
    assert_eq!(thief.ask(json!({ "do": "cast", "ability": "smoke" })), "accepted");
    let names_thief = |client: &Client| client.units["dummy"].to_string().contains("thief");
    guard.until(names_thief);
    let hide = |is_hidden: bool| {
        let changed = server.rooms().call("a", move |room| {
            let (thief, unseen) = (
                room.world().find("thief").unwrap(),
                room.world().content().find("unseen").unwrap(),
            );
            Ok(room.edit().change(
                thief,
                if is_hidden { Change::Aura(unseen, None) } else { Change::RemoveAura(unseen) },
            )?)
        });
        changed.unwrap();
    };

    hide(true);
    guard.until(|guard| !guard.units.contains_key("thief"));
    let since = guard.frames.len();
    guard.wait_ms(1000);
    let sent = json!([&guard.frames[since..], guard.units]).to_string();
    assert!(!sent.contains("thief"), "{sent}");
    assert!(
        !guard
            .events(json!({ "event": "damage", "source": "someone unseen", "target": "guard" }))
            .is_empty()
    );
    let zones = guard.frames.iter().rev().find_map(|frame| frame.get("zones")).unwrap();
    assert_eq!(zones[0]["source"], "someone unseen");
    let now = guard.now();
    fence.until(|fence| fence.now() >= now);
    assert!(
        fence.units.contains_key("thief")
            && names_thief(&fence)
            && !json!(fence.frames).to_string().contains("someone")
    );

    hide(false);
    guard.until(|guard| guard.units.contains_key("thief") && names_thief(guard));
}

#[test]
fn in_a_crowd_a_player_sees_the_nearest_and_the_party_and_every_monster() {
    let folder = tempfile::tempdir().unwrap();
    let server =
        builder(folder.path(), content(MEADOW), |settings| settings.max_players_in_view = 2)
            .start()
            .unwrap();
    let [mut ash, _near, _next, mut far, mut mate] =
        ["Ash", "near", "next", "far", "mate"].map(|name| enter(&server, name));
    mate.join_party_of(&mut ash);
    in_meadow(&server, |room| {
        let units: Vec<_> = room.players().filter_map(|player| player.unit()).collect();
        for (unit, x) in units.into_iter().zip([0.0, 2.0, 4.0, 30.0, 40.0]) {
            room.edit().change(unit, Change::Teleport(Point::new(x, 0.0)))?;
        }
        Ok(())
    });
    let in_view =
        |client: &Client| client.units.keys().cloned().collect::<std::collections::BTreeSet<_>>();
    ash.until(|ash| {
        in_view(ash).iter().eq(["Ash", "king", "mate", "near", "next", "ogre", "rat"])
            && ash.position("mate")[0] == 40.0
    });
    far.ask(json!({ "do": "cast", "ability": "wish" }));
    mate.ask(json!({ "do": "cast", "ability": "wish" }));
    ash.wait_for_event(json!({ "event": "cast_finished", "unit": "mate" }));
    assert!(ash.events(json!({ "event": "cast_finished", "unit": "far" })).is_empty());
    assert_eq!(ash.ask(json!({ "do": "target", "target": "far" })), "unknown_unit");
}

#[test]
fn a_crowd_is_synced_in_different_steps_and_sent_only_its_partys_details() {
    let folder = tempfile::tempdir().unwrap();
    let server =
        builder(folder.path(), content(MEADOW), |settings| settings.max_players_in_view = 5)
            .start()
            .unwrap();
    let mut first = enter(&server, "first");
    let _crowd: Vec<_> = std::thread::scope(|scope| {
        let server = &server;
        let joining: Vec<_> = (0..200)
            .map(|number| scope.spawn(move || enter(server, &format!("extra {number}"))))
            .collect();
        joining.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let mut last = enter(&server, "last");
    assert_eq!(
        [&first, &last].map(|client| client.frames[0]["ms"].as_i64().unwrap() % 90),
        [0, 30]
    );

    // Everyone strikes the ogre, whose threat table is then a long one.
    last.wait_ms(1000);
    in_meadow(&server, |room| {
        let (ogre, units) = (
            room.world().find("ogre").unwrap(),
            room.players().filter_map(|it| it.unit()).collect::<Vec<_>>(),
        );
        units
            .into_iter()
            .try_for_each(|unit| Ok(room.edit().change(ogre, Change::Damage(1, Some(unit)))?))
    });
    for client in [&mut first, &mut last] {
        client.until(|client| client.units["ogre"]["health"] == 1_000_000_000 - 202);
        let sources: Vec<_> = client
            .events(json!({ "event": "damage" }))
            .iter()
            .map(|event| &event["source"])
            .collect();
        assert_eq!(sources, [&client.welcome["seat"]]);
    }
    in_meadow(&server, |room| {
        let [ogre, unit] = ["ogre", "first"].map(|name| room.world().find(name).unwrap());
        Ok(room.edit().change(ogre, Change::Threat(unit, 777.0))?)
    });
    last.until(|last| last.units["ogre"]["threat"].to_string().contains(r#"["first",777"#));
}
