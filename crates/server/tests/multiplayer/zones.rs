//! Tests of endless zones: arriving, dying, levels, parties and travel.

use holdthreat_engine::{Change, Item};
use holdthreat_server::{Server, Settings, limits};
use serde_json::{Value, json};

use crate::client::{Client, eventually, get, list, metric};
use crate::world::{
    MEADOW, builder, content, enter, in_meadow, try_enter, wait_for_players, world,
};

#[test]
fn a_character_spawns_as_its_class_in_a_zone_that_never_ends() {
    let (server, _folder) = world();
    let mut ash = enter(&server, "Ash");
    let knight = try_enter(&server, "rat", json!({ "seat": "knight" })).unwrap();
    assert_eq!([&knight.welcome["character"], &knight.welcome["seat"]], ["rat", "rat (2)"]);
    assert_eq!(
        (&knight.units["rat (2)"]["kind"], &knight.sheet["level"]),
        (&json!("knight"), &json!(3))
    );
    assert_eq!(try_enter(&server, "Elm", json!({ "seat": "bard" })).err().unwrap(), "unknown_seat");
    assert!(
        !ash.units.contains_key("mage") && ash.position("Ash").iter().all(|it| it.abs() <= 3.0)
    );
    assert_eq!(ash.welcome["loadout"][0]["description"], "Deals 100 physical damage.");
    assert_eq!(ash.ask(json!({ "do": "ready", "on": true })), "wrong_room");

    // Both the encounter's win and its time limit come to pass, and its monster returns.
    ash.zap("rat");
    ash.wait_for_event(json!({ "event": "revived", "unit": "rat" }));
    ash.wait_ms(1000);
    assert!(ash.room["state"] == "running" && ash.events(json!({ "event": "ended" })).is_empty());
    assert!(get(server.address(), "/rooms", "").1.contains(r#""zones":[{"name":"meadow""#));
}

#[test]
fn kills_give_levels_up_to_the_highest_and_the_loadout_follows() {
    let (server, _folder) = world();
    let mut ash = enter(&server, "Ash");
    // At level 2, a rat of level 1 is worth half a kill.
    for (kills, expected) in
        (1..).zip([(1, 0.5), (2, 0.0), (2, 0.25), (2, 0.5), (2, 0.75), (3, 0.0), (3, 0.0)])
    {
        ash.zap("rat");
        ash.until(|ash| ash.events(json!({ "event": "revived", "unit": "rat" })).len() == kills);
        assert_eq!(
            (&ash.sheet["level"], &ash.sheet["experience"]),
            (&json!(expected.0), &json!(expected.1))
        );
    }
    let loadout = ash.frames.iter().rev().find_map(|frame| frame.get("loadout")).unwrap();
    assert_eq!(
        (&loadout[0]["description"], &ash.units["Ash"]["level"]),
        (&json!("Deals 300 physical damage."), &json!(3))
    );
}

#[test]
fn a_dead_character_returns_to_the_spawn_point_even_after_a_logout() {
    let (server, _folder) = world();
    let mut ash = enter(&server, "Ash");
    ash.walk_to([20.0, 20.0]);
    ash.ask(json!({ "do": "cast", "ability": "burn" }));
    ash.until(|ash| ash.sheet["revives_ms"].is_number());
    ash.log_out();
    wait_for_players(&server, 0);
    let mut ash = enter(&server, "Ash");
    ash.wait_for_event(json!({ "event": "revived", "unit": "Ash" }));
    ash.wait_ms(200);
    assert!(
        ash.units["Ash"]["health"] == 100
            && ash.position("Ash")[0] <= 3.0
            && ash.sheet["revives_ms"].is_null()
    );
}

#[test]
fn logging_in_to_another_zone_does_not_shorten_the_wait_of_the_dead() {
    let folder = tempfile::tempdir().unwrap();
    let pit = content(&MEADOW.replace("revive = \"0.5s\"", "revive = \"10min\""));
    let server = builder(folder.path(), content(MEADOW), |_| ()).zone("pit", pit).start().unwrap();
    let mut ash = try_enter(&server, "Ash", json!({ "room": "pit" })).unwrap();
    ash.ask(json!({ "do": "cast", "ability": "burn" }));
    ash.until(|ash| ash.sheet["revives_ms"].is_number());
    ash.log_out();
    eventually(|| server.rooms().call("pit", |room| Ok(room.players().count())) == Ok(0));
    let mut ash = enter(&server, "Ash");
    ash.until(|ash| ash.sheet["revives_ms"].is_number());
    assert!(ash.sheet["revives_ms"].as_i64().unwrap() > ash.now() + 500_000);
}

#[test]
fn an_exit_to_a_place_that_its_zone_lacks_is_refused() {
    let (folder, meadow) = (tempfile::tempdir().unwrap(), MEADOW.replace("mouth", "moth"));
    let error = builder(folder.path(), content(&meadow), |_| ()).start().err().unwrap();
    assert_eq!(
        error.to_string(),
        "an exit of `meadow` arrives at `moth`, and `cave` has no such place"
    );
}

#[test]
fn logging_out_does_not_end_a_fight() {
    let (server, _folder) = world();
    let [mut ash, mut elm] = ["Ash", "Elm"].map(|name| enter(&server, name));
    ash.zap("ogre");
    ash.wait_for_event(json!({ "event": "combat_entered", "unit": "Ash" }));
    assert_eq!(ash.travel(json!("lair")), "in_combat");
    ash.log_out();
    elm.wait_ms(2500);
    assert!(elm.units.contains_key("Ash"));
    in_meadow(&server, |room| {
        let ogre = room.world().find("ogre").unwrap();
        Ok(room.edit().change(ogre, Change::Despawn)?)
    });
    elm.until(|elm| !elm.units.contains_key("Ash"));
}

#[test]
fn a_party_needs_its_leaders_invitation_and_has_a_size() {
    let (server, _folder) = world();
    let [mut ash, mut elm, mut oak] = ["Ash", "Elm", "Oak"].map(|name| enter(&server, name));
    let accept = json!({ "do": "answer_invite", "player": "Ash", "accept": true });
    let invite = |player| json!({ "do": "invite", "player": player });
    assert_eq!(elm.ask(accept.clone()), "not_invited");
    assert_eq!(
        ["Ash", "rat", "Oak"].map(|name| ash.ask(invite(name))),
        ["cannot_invite", "unknown_player", "accepted"]
    );
    oak.until(|oak| oak.party["invitations"] == json!(["Ash"]));
    elm.join_party_of(&mut ash);
    ash.until(|ash| {
        ash.party["members"] == json!(["Ash", "Elm"])
            && ash.units["Ash"]["team"] == ash.units["Elm"]["team"]
    });
    assert_eq!(
        [oak.ask(accept), elm.ask(invite("Oak")), ash.ask(invite("Oak"))],
        ["party_full", "not_leader", "party_full"]
    );

    // A party member stays in view however far it goes, and nobody else does.
    elm.walk_to([90.0, 0.0]);
    oak.until(|oak| !oak.units.contains_key("Elm"));
    ash.until(|ash| ash.position("Elm") == [90.0, 0.0]);
    assert_eq!(elm.ask(json!({ "do": "leave_party", "player": "Ash" })), "not_leader");
    assert_eq!(ash.ask(json!({ "do": "leave_party", "player": "Elm" })), "accepted");
    elm.until(|elm| elm.party["members"] == json!(["Elm"]) && !elm.units.contains_key("Ash"));

    [ash, elm, oak].into_iter().for_each(Client::log_out);
    wait_for_players(&server, 0);
    assert_eq!(
        in_meadow(&server, |room| Ok((room.world().teams().count(), room.world().validate()))),
        (2, Ok(()))
    );
}

#[test]
fn invitations_to_one_player_are_limited() {
    let (server, _folder) = world();
    let _guest = enter(&server, "Ash");
    let mut hosts: Vec<_> =
        (0..=limits::INVITATIONS).map(|number| enter(&server, &format!("host {number}"))).collect();
    let answers: Vec<_> =
        hosts.iter_mut().map(|host| host.ask(json!({ "do": "invite", "player": "Ash" }))).collect();
    assert_eq!(answers[limits::INVITATIONS - 1..], ["accepted", "cannot_invite"]);
}

#[test]
fn a_zone_that_is_not_open_is_reached_only_through_its_exit() {
    let (server, _folder) = world();
    assert_eq!(try_enter(&server, "Ash", json!({ "room": "cave" })).err().unwrap(), "no_way_there");
    let mut ash = enter(&server, "Ash");
    assert_eq!(ash.ask(json!({ "do": "travel", "to": "lair" })), "too_soon");
    assert_eq!(
        ["cave", "moon"].map(|to| ash.travel(json!(to))),
        ["no_way_there", "unknown_encounter"]
    );
    ash.walk_to([27.0, 0.0]);
    ash.log_out();
    wait_for_players(&server, 0);
    assert_eq!(try_enter(&server, "Ash", json!({ "room": "cave" })).err().unwrap(), "no_way_there");

    let mut ash = enter(&server, "Ash");
    assert_eq!((ash.position("Ash"), ash.travel(json!("cave"))), ([27.0, 0.0], "accepted".into()));
    assert!(
        ash.welcome["room"] == "cave"
            && ash.position("Ash").iter().all(|it| (it - 40.0).abs() <= 3.0)
    );
    ash.log_out();
    eventually(|| try_enter(&server, "Ash", json!({ "room": "cave" })).is_ok());
}

#[test]
fn a_party_goes_into_a_room_of_its_own_and_comes_back_together() {
    let (server, _folder) = world();
    let [mut ash, mut elm, mut oak] = ["Ash", "Elm", "Oak"].map(|name| enter(&server, name));
    elm.join_party_of(&mut ash);
    ash.walk_to([15.0, 0.0]);
    [&mut ash, &mut elm, &mut oak]
        .into_iter()
        .for_each(|it| assert_eq!(it.travel(json!("lair")), "accepted"));
    let room = ash.welcome["room"].clone();
    assert!(elm.welcome["room"] == room && oak.welcome["room"] != room);
    // The first takes the seat of its own role.
    assert_eq!(
        list(&elm.room["seats"]).iter().map(|seat| &seat["unit"]).collect::<Vec<_>>(),
        ["Elm", "Ash"]
    );
    assert_eq!(Client::seated(&server, json!({ "room": room })).err().unwrap(), "bad_name");
    assert!(!get(server.address(), "/rooms", "").1.contains("lair~"));

    // A login to the zone finds the character in the room.
    let mut ash = enter(&server, "Ash");
    assert_eq!(ash.welcome["room"], room);
    Client::start([&mut ash, &mut elm]);
    ash.zap("wyrm");
    ash.until(|ash| ash.room["state"] == "win");
    [&mut ash, &mut elm].into_iter().for_each(|it| assert_eq!(it.travel(Value::Null), "accepted"));
    assert_eq!((ash.position("Ash"), &elm.party["members"]), ([15.0, 0.0], &json!(["Ash", "Elm"])));
    eventually(|| metric(&server, "rooms") == 3.0);
}

#[test]
fn a_traveller_who_cannot_arrive_is_put_back_and_told_why() {
    let folder = tempfile::tempdir().unwrap();
    let server =
        builder(folder.path(), content(MEADOW), |settings| settings.max_rooms = 0).start().unwrap();
    let mut ash = enter(&server, "Ash");
    assert_eq!(ash.travel(json!("lair")), "accepted");
    assert!(
        ash.welcome["room"] == "meadow"
            && ash.welcome["notes"][0].as_str().unwrap().contains("all the rooms")
    );
}

#[test]
fn a_character_cannot_go_where_it_would_lose_its_gear() {
    let folder = tempfile::tempdir().unwrap();
    let meadow = content(&format!("equipment.crown.add = {{ armour = 1 }}{MEADOW}"));
    let server = builder(folder.path(), meadow, |_| ()).start().unwrap();
    let mut ash = enter(&server, "Ash");
    in_meadow(&server, |room| {
        let ash = room.world().find("Ash").unwrap();
        Ok(room.edit().change(ash, Change::Equip(Item::new("crown")))?)
    });
    assert_eq!(ash.travel(json!("lair")), "bad_character");
    assert_eq!(ash.sheet["equipment"], json!(["crown"]));
    drop(ash);
    server.drain();
    server.wait();

    // In its own zone, whose content has been edited, it goes on without, and is told so.
    let server = builder(folder.path(), content(MEADOW), |_| ()).start().unwrap();
    assert_eq!(
        enter(&server, "Ash").welcome["notes"],
        json!(["`meadow` lacks the equipment `crown`"])
    );
}

#[test]
fn a_zone_that_fails_saves_its_characters_and_opens_again() {
    let folder = tempfile::tempdir().unwrap();
    let swarm = format!(
        "abilities.swarm = {{ target = 'self', effects = [{}] }}\nauras.swarming = {{ every = '50ms', effects = [{{ cast = 'swarm' }}] }}",
        "{ cast = 'swarm' },".repeat(8)
    );
    let mut settings = Settings::default();
    settings.store = folder.path().join("db").to_str().unwrap().into();
    let server = Server::builder(settings)
        .zone("meadow", content(&format!("{swarm}{MEADOW}")))
        .start()
        .unwrap();
    let mut ash = enter(&server, "Ash");
    ash.walk_to([12.0, 0.0]);
    in_meadow(&server, |room| {
        let (ogre, aura) =
            (room.world().find("ogre").unwrap(), room.world().content().find("swarming").unwrap());
        Ok(room.edit().change(ogre, Change::Aura(aura, None))?)
    });
    assert_eq!(ash.closing(), (1011, "room_failed".into()));
    eventually(|| {
        try_enter(&server, "Ash", json!({})).is_ok_and(|ash| ash.position("Ash") == [12.0, 0.0])
    });
}

#[test]
fn a_party_room_is_no_way_out_of_a_fight_or_into_a_friends_gambits() {
    let (server, _folder) = world();
    let [mut ash, mut elm] = ["Ash", "Elm"].map(|name| enter(&server, name));
    elm.join_party_of(&mut ash);
    [&mut ash, &mut elm]
        .into_iter()
        .for_each(|it| assert_eq!(it.travel(json!("lair")), "accepted"));
    Client::start([&mut ash, &mut elm]);
    elm.log_out();
    ash.until(|ash| ash.room["seats"][0]["away"] == true);
    ash.wait_ms(300);
    assert_eq!(ash.ask(json!({ "do": "gambits", "companion": "Elm", "lines": [] })), "not_yours");
    assert_eq!(ash.ask(json!({ "do": "order", "companion": "Elm", "order": "hold" })), "accepted");
    ash.zap("wyrm");
    ash.until(|ash| !ash.units.contains_key("Elm"));
}

#[test]
fn strangers_whose_characters_come_from_the_game_are_in_no_party() {
    let (folder, world) =
        (tempfile::tempdir().unwrap(), holdthreat_engine::World::new(&content(MEADOW), 1));
    let exported = world.export(world.find("mage").unwrap()).unwrap();
    let server = builder(folder.path(), content(MEADOW), |_| ()).on_login(move |login| {
        login.import_character(&exported);
        Ok(())
    });
    let server = server.start().unwrap();
    let [mut ash, mut elm] = ["Ash", "Elm"].map(|name| enter(&server, name));
    assert_eq!(elm.party["members"], json!(["Elm"]));

    // An invitation goes with its sender.
    ash.ask(json!({ "do": "invite", "player": "Elm" }));
    elm.until(|elm| elm.party["invitations"] == json!(["Ash"]));
    ash.log_out();
    elm.until(|elm| elm.party["invitations"] == json!([]));
}
