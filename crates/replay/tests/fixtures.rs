//! Backward-compatibility tests, on files in each released format. Never regenerate the fixtures: a
//! change that fails one of these tests would also break the files that users have stored.

use holdthreat_content::{Encounter, load, load_into};
use holdthreat_engine::{Outcome, World};
use holdthreat_replay::verify;
use holdthreat_replay::why::why;

const CONTENT_1: &[u8] = include_bytes!("fixtures/content-1.toml");
const SAVE_1: &[u8] = include_bytes!("fixtures/save-1.jsonl");
const RECORDING_1: &[u8] = include_bytes!("fixtures/recording-1.jsonl");
/// A recording made with a game's own level, which uses every command and change of release 1.
const INPUTS_1: &[u8] = include_bytes!("fixtures/recording-1-inputs.jsonl");
/// Saves with added teams, replaced gambits, alliances and patrols. Each comes with the state hash
/// that its world must have after 10 s more.
const MORE_SAVES_1: [(&[u8], u64); 3] = [
    (include_bytes!("fixtures/save-1-hosted.jsonl"), 0x071a_efd8_3e0d_77ef),
    (include_bytes!("fixtures/save-1-clash.jsonl"), 0x0453_e958_bcce_8b06),
    (include_bytes!("fixtures/save-1-dungeon.jsonl"), 0x0bac_e898_6273_058e),
];

/// Saves of release 2, mostly of generated worlds, which between them have most of its new keys.
const SAVES_2: [&[u8]; 8] = [
    include_bytes!("fixtures/save-2-characters.jsonl"),
    include_bytes!("fixtures/save-2-charm.jsonl"),
    include_bytes!("fixtures/save-2-colossus.jsonl"),
    include_bytes!("fixtures/save-2-doors.jsonl"),
    include_bytes!("fixtures/save-2-paused.jsonl"),
    include_bytes!("fixtures/save-2-poses.jsonl"),
    include_bytes!("fixtures/save-2-tanks.jsonl"),
    include_bytes!("fixtures/save-2-tethers.jsonl"),
];
/// Recordings of release 2, of random calls in generated worlds.
const RECORDINGS_2: [&[u8]; 2] = [
    include_bytes!("fixtures/recording-2-a.jsonl"),
    include_bytes!("fixtures/recording-2-b.jsonl"),
];

fn finish(world: &mut World) -> Option<Outcome> {
    (0..10_000).find_map(|_| world.step().first().copied().and(world.outcome()))
}

#[test]
fn content_of_format_1_loads_and_plays() {
    let encounter = Encounter::from_toml("content-1.toml", CONTENT_1).unwrap();
    assert_eq!(
        finish(&mut World::new(&encounter.with(&["night"], &[]).unwrap(), 1)),
        Some(Outcome::Win)
    );
}

#[test]
fn a_save_of_format_1_loads_whole_and_plays_on() {
    let mut world = load(SAVE_1).unwrap();
    assert_eq!(load_into(SAVE_1, world.content()).unwrap().dropped, []);
    let [ogre, mage] = ["ogre", "mage"].map(|name| world.unit(world.find(name).unwrap()).unwrap());
    assert_eq!((world.now(), world.units().count(), world.zones().count()), (14_007, 7, 1));
    assert_eq!((ogre.health(), ogre.auras().count(), ogre.opponents().count()), (1856, 1, 4));
    assert!(mage.cast().is_some() && ogre.phase() == world.content().find("angry"));

    // The time may change only when `RULES_REVISION` does.
    assert_eq!((finish(&mut world), world.now()), (Some(Outcome::Win), 44_760));
}

#[test]
fn every_value_in_a_released_save_is_loaded_and_saved_again() {
    let state = |save: &[u8]| -> Vec<serde_json::Value> {
        let lines = save.split(|&byte| byte == b'\n').skip(2);
        lines.filter_map(|line| serde_json::from_slice(line).ok()).collect()
    };
    for save in [SAVE_1].into_iter().chain(MORE_SAVES_1.map(|(save, _)| save)).chain(SAVES_2) {
        let world = load(save).unwrap();
        assert_eq!(load_into(save, world.content()).unwrap().dropped, []);
        let (then, now) = (state(save), state(&world.save()));
        assert_eq!(then.len(), now.len());
        // A later release may write more keys.
        for (then, now) in then.iter().zip(&now) {
            assert!(holds(now, then), "{then} became {now}");
        }
    }
}

/// The hashes may change only when `RULES_REVISION` or a save's keys do.
#[test]
fn saves_of_format_1_play_on_as_they_did() {
    let played_on = MORE_SAVES_1.map(|(save, _)| {
        let mut world = load(save).unwrap();
        world.advance(10_000);
        world.state_hash()
    });
    assert_eq!(played_on, MORE_SAVES_1.map(|it| it.1), "{played_on:x?}");
}

/// Whether `whole` equals `part`, apart from extra keys in objects at any depth.
fn holds(whole: &serde_json::Value, part: &serde_json::Value) -> bool {
    use serde_json::Value::{Array, Object};
    match (whole, part) {
        (Object(_), Object(part)) => part.iter().all(|(key, value)| holds(&whole[key], value)),
        (Array(all), Array(part)) => {
            all.len() == part.len() && all.iter().zip(part).all(|(a, b)| holds(a, b))
        }
        _ => whole == part,
    }
}

#[test]
fn recordings_of_format_1_can_be_read_and_verified() {
    let ogre = why(RECORDING_1, "ogre", 3000).unwrap().unwrap();
    assert!(ogre.unit.health < 3000 && ogre.mind.sections().count() > 0);
    let result = verify(INPUTS_1).unwrap();
    assert!(result.difference.is_none() && !result.truncated, "{result:?}");
    // This fight is the same until the ogre's first pool, which later rules have the party plan for.
    let result = verify(RECORDING_1).unwrap();
    assert_eq!(
        (result.steps, result.recorded_rules, result.truncated),
        (43, 1, false),
        "{result:?}"
    );
}

#[test]
fn recordings_of_release_2_verify() {
    for recording in RECORDINGS_2 {
        let result = verify(recording).unwrap();
        assert!(
            result.difference.is_none() && !result.truncated && result.steps > 20,
            "{result:?}"
        );
    }
}
