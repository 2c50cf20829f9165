//! Property tests: no content can crash or hang a fight.

use holdthreat_content::{Encounter, bundled};
use holdthreat_lab::{Batch, Story};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// The path and value of each one-line setting in a bundled encounter and the files that it
/// includes.
fn settings(name: &str) -> Vec<(String, String)> {
    let (mut table, mut found) = (String::new(), Vec::new());
    for line in Encounter::bundled(name).unwrap().files().flat_map(|file| file.1.lines()) {
        if line.starts_with('[') {
            table = line.trim_matches(['[', ']']).into();
        } else if let Some((key, value)) =
            line.split_once(" = ").filter(|(key, _)| !key.starts_with([' ', '#']))
        {
            found.push((format!("{table}.{key}"), value.to_string()));
        }
    }
    found
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Each change copies a setting's value from another with the same key, or replaces its numbers
    /// with an extreme. Changes that fail validation are dropped, and the rest are played together.
    #[test]
    fn whatever_loads_plays_to_an_end(
        name in select(bundled::names().collect::<Vec<_>>()),
        changes in prop::collection::vec((any::<Index>(), any::<Index>(), select(vec!["", "", "0", "1", "999", "1000000000"])), 1..25),
    ) {
        let (encounter, all) = (Encounter::bundled(name).unwrap(), settings(name));
        let mut kept = vec!["encounter.time_limit=20s".to_string()];
        for (target, donor, extreme) in changes {
            let (path, own) = target.get(&all);
            let key = |path: &str| path.rsplit('.').next().map(String::from);
            let donors: Vec<_> = all.iter().filter(|other| key(&other.0) == key(path)).collect();
            let parts: Vec<_> = own.split(|c: char| c.is_ascii_digit() || c == '.').filter(|part| !part.is_empty()).collect();
            let value = match extreme {
                "" => donor.get(&donors).1.clone(),
                _ if parts.is_empty() => extreme.into(),
                _ => parts.join(extreme),
            };
            let setting = format!("{path}={value}");
            if !path.ends_with("time_limit") && encounter.with(&[], &[&setting]).is_ok() {
                kept.push(setting);
            }
        }
        if let Ok(content) = encounter.with(&[], &kept.iter().map(String::as_str).collect::<Vec<_>>()) {
            let ended = Batch::new("changed", content, 1, 1).run().map(|results| results.summary().variants[0].seconds.value.mean);
            prop_assert!(ended.is_err() || ended.is_ok_and(|seconds| seconds < 21.0));
        }
    }

    #[test]
    fn damaged_text_gets_errors_that_can_be_shown(cuts in prop::collection::vec((any::<Index>(), 0..12usize, "[\\[\\]{}\"=.,\n%(é語-]{0,3}"), 1..5)) {
        let mut text: Vec<char> = Encounter::bundled("lich").unwrap().files().next().unwrap().1.chars().collect();
        for (place, length, junk) in cuts {
            let start = place.index(text.len());
            text.splice(start..(start + length).min(text.len()), junk.chars());
        }
        if let Err(errors) = Encounter::from_toml("damaged", text.into_iter().collect::<String>()) {
            prop_assert!(errors.to_string().starts_with("error: "));
        }
    }
}

#[test]
fn content_that_never_stops_growing_is_stopped_and_named() {
    let text = r#"
        encounter.time_limit = "24h"
        abilities.split = { target = "self", effects = [{ summon = "ooze", count = 64 }] }
        abilities.slime = { target = "self", area = { circle = 1000, hits = "allies" }, effects = [{ cast = "slime" }] }
        units.ooze = { health = 1, role = "melee", gambits = ["self -> split"], triggers = [{ every = "50ms", effects = [{ cast = "slime" }] }] }
        teams = { a.members = ["ooze"], b.members = ["ooze"] }
    "#;
    let content = Encounter::from_toml("ooze", text).unwrap().content().clone();
    let error = Batch::new("ooze", content.clone(), 1, 5).run().unwrap_err();
    assert!(error.to_string().starts_with("the fight with seed 5 was stopped"));
    assert!(Story::play(&content, 5, |_| ()).is_err());
}

#[test]
fn an_empty_file_is_a_fight_that_nobody_wins() {
    let story =
        Story::play(Encounter::from_toml("empty", "").unwrap().content(), 1, |_| ()).unwrap();
    assert_eq!((story.seconds, story.units.len()), (300.0, 0));
}
