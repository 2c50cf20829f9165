//! Tests of stored characters, on the embedded database. `server-tests` has those on PostgreSQL, and with crashes.

use std::path::Path;
use std::time::Duration;

use holdthreat_engine::{Change, Item};
use holdthreat_server::{Key, limits};
use serde_json::json;

use crate::client::{Client, eventually, get, metric};
use crate::world::{
    MEADOW, builder, content, enter, in_meadow, try_enter, wait_for_players, world,
};

const MOTTO: &str = "'); DROP TABLE holdthreat_characters; -- \0 $1 {now}";

#[test]
fn a_character_outlasts_its_server_with_its_level_gear_place_and_data() {
    let (server, folder) = world();
    let mut ash = enter(&server, "Ash");
    in_meadow(&server, move |room| {
        let (player, unit) = room.players().map(|it| (it.id(), it.unit().unwrap())).next().unwrap();
        room.edit().change(unit, Change::Level(2))?;
        room.edit().change(unit, Change::Equip(Item::new("ring")))?;
        room.set_data(player, "motto", &MOTTO)
    });
    ash.walk_to([12.0, -3.0]);
    let second = builder(folder.path(), content(MEADOW), |_| ()).start();
    assert!(second.err().unwrap().to_string().contains("another server is using it"));
    server.drain();
    assert_eq!(ash.closing(), (1001, "stopping".into()));
    server.wait();
    assert_has_ash(folder.path());
}

/// The fixture is the store of the test above, as release 2 wrote it. Never write it again.
#[test]
fn a_store_of_release_2_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("characters.db"),
        include_bytes!("../fixtures/characters-1.db"),
    )
    .unwrap();
    assert_has_ash(folder.path());
}

/// Checks that the store in `folder` has Ash at level 2, with a ring and a motto.
fn assert_has_ash(folder: &Path) {
    let server = builder(folder, content(MEADOW), |_| ()).start().unwrap();
    let listing = get(server.address(), "/characters", "Authorization: Bearer Ash\r\n").1;
    assert!(
        listing.ends_with(r#"[{"name":"Ash","kind":"mage","level":2,"zone":"meadow"}]"#),
        "{listing}"
    );
    let ash = try_enter(&server, "Ash", json!({ "character": "ASH", "seat": "knight" })).unwrap();
    assert_eq!((ash.position("Ash"), &ash.units["Ash"]["health"]), ([12.0, -3.0], &json!(200)));
    assert_eq!(ash.sheet["equipment"], json!(["ring"]));
    let data = in_meadow(&server, |room| {
        Ok(room
            .players()
            .map(|it| (it.data::<String>("motto"), it.data::<u8>("motto").is_err()))
            .next())
    });
    assert_eq!(data, Some((Ok(Some(MOTTO.into())), true)));
}

#[test]
fn a_character_has_one_owner_and_is_played_once() {
    let (server, _folder) = world();
    let steal = || try_enter(&server, "ash", json!({ "token": "another" })).err().unwrap();
    let mut first = enter(&server, "Ash");
    assert_eq!(steal(), "character_taken");
    let second = enter(&server, "Ash");
    assert_eq!(first.closing(), (4004, "replaced".into()));
    assert_eq!(second.units.keys().filter(|name| name.starts_with("Ash")).count(), 1);
    assert_eq!(
        Client::seated(&server, json!({ "room": "meadow", "resume": first.welcome["resume"] }))
            .err()
            .unwrap(),
        "bad_resume"
    );
    second.log_out();
    wait_for_players(&server, 0);
    assert_eq!(steal(), "character_taken");

    // Guests with no token cannot be told apart, so none can push another out.
    let anyone = |name| Client::seated(&server, json!({ "room": "meadow", "name": name }));
    let (_elm, _nameless) =
        (anyone(Some("Elm")).unwrap(), [anyone(None).unwrap(), anyone(None).unwrap()]);
    assert_eq!(anyone(Some("Elm")).err().unwrap(), "character_in_use");
}

#[test]
fn names_and_the_number_of_characters_are_limited() {
    let folder = tempfile::tempdir().unwrap();
    let server = builder(folder.path(), content(MEADOW), |settings| settings.max_characters = 2)
        .start()
        .unwrap();
    let create = |name: &str, class| {
        try_enter(&server, name, json!({ "token": "mine", "seat": class })).err()
    };
    for name in ["rat#2", " ", "a\0", "<b>", &"x".repeat(limits::NAME + 1)] {
        assert_eq!(create(name, "mage").unwrap(), "bad_character_name");
    }
    assert_eq!(create("Someone  unseen", "mage").unwrap(), "character_taken");
    // A character that was refused takes neither its name nor one of the player's places.
    assert_eq!(create("Ash", "bard").unwrap(), "unknown_seat");
    assert_eq!(
        [create("Éowyn d'Or", "mage"), create(&"x".repeat(limits::NAME), "mage")],
        [None, None]
    );
    assert_eq!(create("Elm", "mage").unwrap(), "too_many_characters");
    enter(&server, "Ash");
}

#[test]
fn after_a_restart_the_resume_token_stands_in_for_an_expired_login() {
    const SECRET: &[u8] = b"a secret of at least thirty-two bytes";
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        builder(folder.path(), content(MEADOW), |it| it.key = Key::new(SECRET).ok())
            .start()
            .unwrap()
    };
    let key = jsonwebtoken::EncodingKey::from_secret(SECRET).unwrap();
    let expired =
        jsonwebtoken::encode(&Default::default(), &json!({ "sub": "u", "exp": 1 }), &key).unwrap();
    let fresh = Key::new(SECRET).unwrap().sign("u", "", Duration::from_secs(60)).unwrap();
    let server = start();
    let resume =
        try_enter(&server, "Ash", json!({ "token": fresh })).unwrap().welcome["resume"].clone();
    let guess = json!({ "token": expired, "resume": "a guess" });
    assert_eq!(try_enter(&server, "Ash", guess.clone()).err().unwrap(), "bad_resume");
    server.drain();
    server.wait();

    let (server, back) = (start(), json!({ "token": expired, "resume": resume }));
    assert_eq!(try_enter(&server, "Ash", guess).err().unwrap(), "unauthorised");
    try_enter(&server, "Ash", back.clone()).unwrap().log_out();
    wait_for_players(&server, 0);
    assert_eq!(try_enter(&server, "Ash", back).err().unwrap(), "unauthorised");
}

#[test]
fn play_goes_on_while_the_store_is_down_and_everyone_is_told() {
    let (server, folder) = world();
    let mut ash = enter(&server, "Ash");
    let database = rusqlite::Connection::open(folder.path().join("characters.db")).unwrap();
    database.execute_batch("ALTER TABLE holdthreat_servers RENAME TO away").unwrap();
    ash.until(|ash| ash.room["storage_down"] == true);
    ash.walk_to([12.0, 0.0]);
    assert_eq!(try_enter(&server, "Elm", json!({})).err().unwrap(), "storage_down");
    assert_eq!(["/healthz", "/readyz"].map(|path| get(server.address(), path, "").0), [200, 503]);
    ash.log_out();
    wait_for_players(&server, 0);
    eventually(|| metric(&server, "unsaved_characters") == 1.0);

    database.execute_batch("ALTER TABLE away RENAME TO holdthreat_servers").unwrap();
    eventually(|| get(server.address(), "/readyz", "").0 == 200);
    assert_eq!(
        (enter(&server, "Ash").position("Ash"), metric(&server, "lost_saves_total")),
        ([12.0, 0.0], 0.0)
    );
}

#[test]
fn a_character_whose_claim_is_gone_leaves_play_and_is_not_written() {
    let (server, folder) = world();
    let mut ash = enter(&server, "Ash");
    let database = rusqlite::Connection::open(folder.path().join("characters.db")).unwrap();
    database
        .execute_batch("UPDATE holdthreat_characters SET server = 'another', level = 77")
        .unwrap();
    assert_eq!(ash.closing(), (4007, "storage_lost".into()));
    assert!(metric(&server, "lost_saves_total") > 0.0);
    assert_eq!(
        database.query_row("SELECT level FROM holdthreat_characters", [], |row| row.get(0)),
        Ok(77)
    );
}
