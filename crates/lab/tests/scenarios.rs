//! Runs the scenario tests under `scenarios/`, and tests the runner itself.

use std::path::Path;

use holdthreat_lab::{test_file, test_files, test_text};

#[test]
fn every_scenario_passes() {
    let files = test_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenarios")).unwrap();
    let verdicts: Vec<_> = files
        .iter()
        .flat_map(|file| test_file(file).unwrap_or_else(|errors| panic!("{errors}")))
        .collect();
    let failures: Vec<_> = verdicts
        .iter()
        .filter(|verdict| !verdict.faults.is_empty())
        .map(ToString::to_string)
        .collect();
    assert!(verdicts.len() > 100 && failures.is_empty(), "{}", failures.join("\n"));
}

fn file(step: &str, expectation: &str) -> String {
    format!(
        r#"abilities.zap = {{ cooldown = "5s", effects = [{{ damage = 7 }}] }}
auras.mark = {{}}
units.mage = {{ health = 10, player = true, abilities = ["zap"], resources = {{ mana = 5 }} }}
units.orc = {{ health = 50, speed = 0 }}
teams = {{ a.members = ["mage"], b.members = ["orc"] }}
[[test]]
name = "it"
script = [{{ at = "1s", unit = "mage", cast = "zap", target = "orc" }}, {step}]
expect = [{expectation}]"#
    )
}

#[test]
fn a_failure_shows_expected_actual_and_the_events_around_it() {
    let shown = test_text("t.toml", &file("", r#"{ at = "1s", unit = "orc", health = 40 }"#))
        .unwrap()[0]
        .to_string();
    assert!(
        shown.starts_with(
            "FAIL it\n  t.toml:9: orc's health at 1s\n    expected: 40\n    actual:   43\n"
        ),
        "{shown}"
    );
    assert!(shown.contains("1s damage source=mage target=orc by=zap amount=7"), "{shown}");
}

#[test]
fn every_kind_of_expectation_can_fail() {
    for (step, expectation, actual) in [
        ("", r#"{ unit = "orc", alive = false }"#, "true"),
        ("", r#"{ unit = "orc", in_combat = false }"#, "true"),
        ("", r#"{ unit = "orc", target = "none" }"#, "mage"),
        ("", r#"{ unit = "orc", threat = { mage = "> 7" } }"#, "7"),
        ("", r#"{ unit = "orc", auras = { mark = 1 } }"#, "0"),
        ("", r#"{ unit = "orc", hostile_to = [] }"#, "[mage]"),
        ("", r#"{ unit = "orc#9", health = 1 }"#, "no such unit in the world"),
        ("", r#"{ unit = "mage", resources = { mana = "0..4" } }"#, "5"),
        ("", r#"{ at = "2s", unit = "mage", cooldowns = { zap = "5s" } }"#, "4s"),
        ("", r#"{ at = "2s", outcome = "win" }"#, "none"),
        ("", r#"{ event = "died" }"#, "0"),
        ("", r#"{ event = "damage", count = 0 }"#, "1"),
        ("", r#"{ event = "damage", before = "1s" }"#, "0"),
        ("", r#"{ event = "damage", amount = [7, 7] }"#, "[7]"),
        (
            "",
            r#"{ order = [{ event = "damage" }, { event = "cast_started" }] }"#,
            "it came before, at 1s",
        ),
        (
            r#"{ unit = "mage", cast = "zap", target = "orc", refused = "dead" }"#,
            r#"{ event = "damage" }"#,
            "accepted",
        ),
        (
            r#"{ unit = "mage", revive = true }"#,
            r#"{ event = "damage" }"#,
            "refused as `wrong_target`: the target is dead, or of the wrong side",
        ),
    ] {
        let verdict = test_text("t.toml", &file(step, expectation)).unwrap().remove(0);
        assert_eq!(
            verdict.faults.iter().map(|fault| fault.actual.as_str()).collect::<Vec<_>>(),
            [actual],
            "{expectation}"
        );
    }
}

#[test]
fn a_misspelling_cannot_make_a_test_pass() {
    for expectation in [
        r#"{ event = "damge", count = 0 }"#,
        r#"{ event = "damage", by = "zpa", count = 0 }"#,
        r#"{ event = "damage", sorce = "mage", count = 0 }"#,
        r#"{ unit = "ork", alive = false }"#,
        r#"{ unit = "orc", helth = 1 }"#,
        r#"{ unit = "orc" }"#,
        "",
    ] {
        assert!(test_text("t.toml", &file("", expectation)).is_err(), "{expectation}");
    }
}
