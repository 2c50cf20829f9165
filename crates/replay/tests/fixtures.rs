//! One file of each format that has been released. They are never written again: a change that
//! makes one of these fail would strand what users have stored.

use holdthreat_content::{Encounter, load, load_into};
use holdthreat_engine::{Outcome, RULES_REVISION, World};
use holdthreat_replay::verify;
use holdthreat_replay::why::why;

const CONTENT_1: &[u8] = include_bytes!("fixtures/content-1.toml");
const SAVE_1: &[u8] = include_bytes!("fixtures/save-1.jsonl");
const RECORDING_1: &[u8] = include_bytes!("fixtures/recording-1.jsonl");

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

    // All that it holds is written back, though a later release may write more.
    let lines = |save: &[u8]| -> Vec<serde_json::Value> {
        save.split(|&byte| byte == b'\n')
            .skip(2)
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    };
    let (then, now) = (lines(SAVE_1), lines(&world.save()));
    assert_eq!(then.len(), now.len());
    then.iter().zip(&now).for_each(|(then, now)| assert!(holds(now, then), "{then} became {now}"));

    assert_eq!(finish(&mut world), Some(Outcome::Win));
    assert!(RULES_REVISION > 1 || world.now() == 45_330, "{}", world.now());
}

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
fn a_recording_of_format_1_can_be_read_and_under_its_own_rules_verified() {
    let ogre = why(RECORDING_1, "ogre", 3000).unwrap().unwrap();
    assert!(ogre.unit.health < 3000 && ogre.mind.sections().count() > 0);
    let result = verify(RECORDING_1).unwrap();
    assert!(
        result.recorded_rules != result.rules || (result.difference.is_none() && !result.truncated),
        "{result:?}"
    );
}
