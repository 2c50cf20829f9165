//! Tests of room failures, graceful shutdown and recordings.

use std::time::Duration;

use serde_json::json;

use crate::client::{Client, YARD, eventually, get, host, metric};

#[test]
fn a_failing_room_takes_no_other_down() {
    let swarm =
        format!("{YARD}\nswarming = {{ every = '50ms', effects = [{{ cast = 'swarm' }}] }}")
            .replace(
                "[auras]",
                &format!(
                    "swarm = {{ target = 'self', effects = [{}] }}\n[auras]",
                    "{ cast = 'swarm' },".repeat(8)
                ),
            );
    let server = host(
        &[("yard", YARD), ("swarm", &swarm.replace(r#"["fidgeting"]"#, r#"["swarming"]"#))],
        |_| (),
    );
    let mut sound = Client::playing(&server, "sound");
    let mut doomed = Client::seated(&server, json!({ "encounter": "swarm" })).unwrap();
    Client::start([&mut doomed]);
    assert_eq!(doomed.closing(), (1011, "room_failed".into()));
    assert_eq!(sound.ask(json!({ "do": "stop" })), "accepted");
    eventually(|| (metric(&server, "rooms"), metric(&server, "room_failures_total")) == (1.0, 1.0));
    assert!(Client::seated(&server, json!({})).is_ok(), "its name is free again");
}

#[test]
fn a_drain_lets_fights_finish_and_leaves_recordings_that_verify() {
    let folder = tempfile::tempdir().unwrap();
    let short = YARD.replace(r#"time_limit = "1h""#, r#"time_limit = "4s""#);
    let server = host(&[("short", &short), ("long", YARD)], |settings| {
        (settings.recordings, settings.drain) =
            (Some(folder.path().into()), Duration::from_secs(6));
    });
    let mut endless = Client::seated(&server, json!({ "room": "b", "encounter": "long" })).unwrap();
    let mut waiting = Client::seated(&server, json!({ "room": "c" })).unwrap();
    Client::start([&mut endless]);
    let mut mage = Client::playing(&server, "a");
    assert_eq!(["/healthz", "/readyz"].map(|path| get(server.address(), path, "").0), [200, 200]);
    let squire = Client::seated(&server, json!({ "seat": "squire" })).unwrap();
    mage.ask(json!({ "do": "cast", "ability": "blast", "point": [0.1, -5.3] }));
    mage.ask(json!({ "do": "move", "to": [1.23456, -2] }));
    drop(squire);

    server.drain();
    assert_eq!(["/healthz", "/readyz"].map(|path| get(server.address(), path, "").0), [200, 503]);
    assert_eq!(Client::seated(&server, json!({})).err().unwrap(), "draining");
    assert_eq!(waiting.closing(), (1001, "stopping".into()));
    let back = json!({ "room": "b", "resume": endless.welcome["resume"] });
    drop(endless);
    mage.wait_ms(300);
    let mut endless = Client::seated(&server, back).unwrap();
    let stopping = std::thread::spawn(|| server.wait());
    mage.until(|mage| mage.room["state"] == "timeout");
    assert_eq!([mage.closing().0, endless.closing().0], [1001, 1001]);
    stopping.join().unwrap();

    let files: Vec<_> = folder
        .path()
        .read_dir()
        .unwrap()
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    assert!(
        files.len() == 2
            && files.iter().any(|text| text.contains(r#""do":"move""#)
                && text.contains(r#""change":"played","with":false"#))
    );
    for text in files {
        let result = holdthreat_replay::verify(text.as_bytes()).unwrap();
        assert!(
            result.difference.is_none() && !result.truncated && result.steps > 100,
            "{result:?}"
        );
    }
}

#[test]
fn a_quiet_fight_reaches_the_disk_while_it_runs() {
    let folder = tempfile::tempdir().unwrap();
    let quiet = "encounter.start = 'idle'\nunits.mage = { role = 'ranged', health = 1 }\nteams.party.members = 'mage'";
    let server =
        host(&[("quiet", quiet)], |settings| settings.recordings = Some(folder.path().into()));
    Client::playing(&server, "a").wait_ms(5000);
    let file =
        std::fs::read(folder.path().read_dir().unwrap().next().unwrap().unwrap().path()).unwrap();
    let result = holdthreat_replay::verify(&file[..]).unwrap();
    assert!(result.difference.is_none() && result.steps > 30, "{result:?}");
}
