//! End-to-end tests of `weigh`, on content whose answer is known.

mod program;

use program::{folder_with, json_in, read, run_in, words};
use serde_json::Value;

/// Each second, the hero deals about 400, 200 and 100 with three effects, and has an ability that it never uses.
const KNOWN: &str = r#"
encounter.time_limit = "10s"
attributes.might = 100
teams = { party.members = ["hero"], foes.members = [{ unit = "post", at = [0, -10] }] }
units.hero = { role = "ranged", health = 100, crit = "20%", crit_damage = 1.5, attack = "zap", abilities = ["idle"], gambits = [] }
units.post = { health = 1000000, speed = 0 }
units.absent.health = 5
[abilities]
zap = { cooldown = "1.05s", effects = [{ damage = "might" }, { damage = { min = 1, max = 799 } }, { damage = 200 }] }
idle = { cast = "1s", charges = 2, cooldown = "1s", effects = [{ damage = 9000 }] }
"#;

fn weights(result: &Value) -> impl Iterator<Item = &Value> {
    result["weights"].as_array().unwrap().iter()
}

#[test]
fn numbers_are_ranked_by_their_true_effect() {
    let folder = folder_with(KNOWN);
    let result = json_in(folder.path(), "weigh e.toml --json --html w.html --csv w.csv");
    assert_eq!(result["measure"], "party_dps");
    // With critical hits, the hero deals 1.1 times the plain 700. A longer cooldown costs it one swing in ten.
    let expected = [
        ("abilities.zap.cooldown", -77.0),
        ("abilities.zap.effects.1.damage", 44.0),
        ("abilities.zap.effects.2.damage", 22.0),
        ("units.hero.crit_damage", 21.0),
        ("abilities.zap.effects.0.damage", 11.0),
        ("units.hero.crit", 7.0),
    ];
    let found: Vec<_> = weights(&result).filter(|it| it["significant"] == true).collect();
    assert_eq!(
        found.iter().map(|it| it["path"].as_str().unwrap()).collect::<Vec<_>>(),
        expected.map(|it| it.0)
    );
    for (weight, (_, effect)) in found.iter().zip(expected) {
        let [low, high] = ["low", "high"].map(|end| weight["effect"][end].as_f64().unwrap());
        assert!(low - 0.2 <= effect && effect <= high + 0.2, "{weight}");
    }
    // The two that are nearly equal get more fights than one that stands clear, or one that does nothing.
    let fights = |path: &str| {
        weights(&result).find(|it| it["path"] == path).map(|it| it["fights"].as_u64().unwrap())
    };
    assert_eq!(
        [
            fights("abilities.idle.cast"),
            fights("abilities.zap.effects.1.damage"),
            fights("units.absent.health")
        ],
        [Some(50), Some(50), None]
    );
    assert!(fights("units.hero.crit_damage") > Some(50));
    assert_eq!(result["skipped"][0]["path"], "abilities.idle.charges");
    assert!(
        words(&read(folder.path(), "w.html")).contains("abilities.zap.cooldown*=1.1 moves it most")
    );
    assert!(
        read(folder.path(), "w.csv")
            .contains("\nabilities.zap.cooldown,1.05s,abilities.zap.cooldown*=1.1,")
    );
    assert_eq!(
        run_in(folder.path(), "weigh e.toml --json --threads 1").out,
        run_in(folder.path(), "weigh e.toml --json --threads 3").out
    );
}

#[test]
fn stat_weights_are_per_point() {
    let result = json_in(folder_with(KNOWN).path(), "weigh e.toml --stats hero --json");
    let per_point = |path: &str| {
        weights(&result).find(|it| it["path"] == path).unwrap()["per_point"]["mean"]
            .as_f64()
            .unwrap()
    };
    assert!((1.07..1.13).contains(&per_point("units.hero.attributes.might")), "{result}");
    assert!((2.8..4.2).contains(&per_point("units.hero.crit")), "{result}");
    assert_eq!(per_point("units.hero.armour"), 0.0);
}

#[test]
fn noise_is_seldom_a_finding() {
    // Every choice is the same on average, so its weight changes each fight and not the mean.
    let choice = |spread: u32| {
        format!(
            "{{ weight = 1, effects = [{{ damage = {{ min = {}, max = {} }} }}] }}",
            500 - spread,
            500 + spread
        )
    };
    let choices: Vec<_> = (0..10).map(|index| choice(index * 50)).collect();
    let folder = folder_with(&format!(
        "{KNOWN}\n[variants.noisy.set]\n'abilities.zap.effects' = [{{ one_of = [{}] }}]",
        choices.join(", ")
    ));
    let has_finding = |run: &u64| {
        let line = format!(
            "weigh e.toml --variant noisy --vary abilities.zap.effects.0.one_of.*.weight --by 100% --fights 200 --seed {} --json",
            run * 1000
        );
        let result = json_in(folder.path(), &line);
        assert_eq!(weights(&result).filter(|it| it["unused"] == false).count(), 10);
        weights(&result).any(|it| it["significant"] == true)
    };
    assert!((0..200).filter(has_finding).count() <= 10);
}

#[test]
#[ignore = "compiles its content 2,000 times, so `.ci/full` runs it"]
fn two_thousand_numbers_can_be_weighed() {
    let heals = "{ heal = 100 },".repeat(50);
    let spells: String = (0..40).map(|n| format!("s{n}.effects = [{heals}]\n")).collect();
    let folder = folder_with(&format!("{KNOWN}{spells}"));
    let all: String = (0..40).map(|n| format!(" --vary abilities.s{n}.effects.*.heal")).collect();
    let line = format!("weigh e.toml --fights 2 --json{all}");
    assert_eq!(weights(&json_in(folder.path(), &line)).count(), 2000);
}

#[test]
fn what_cannot_be_weighed_is_refused_with_the_reason() {
    let folder = folder_with(KNOWN);
    for (rest, cause) in [
        ("--vary units.hero.helth", "did you mean `health`?"),
        ("--vary units.hero.haste", "it is 0; give it a step"),
        ("--vary abilities.idle.charges", "rounds to none"),
        ("--vary units.hero.health=5", "must be a PATH"),
        ("--stats her", "the heroes are: hero"),
        ("--measure dps.post", "the heroes are: hero"),
        ("--by 10", "such as 10%"),
    ] {
        let result = run_in(folder.path(), &format!("weigh e.toml {rest}"));
        assert!(result.code == 2 && result.err.contains(cause), "{rest}: {}", result.err);
    }
    let limit = |count: usize| {
        let variables: String =
            (0..count).map(|index| format!("units.u{index}.health = 10\n")).collect();
        let members: Vec<_> = (0..count).map(|index| format!("'u{index}'")).collect();
        run_in(
            folder_with(&format!("{variables}teams.a.members = [{}]", members.join(","))).path(),
            "weigh e.toml",
        )
        .err
    };
    assert!(limit(2001).contains("2001 numbers are over the limit of 2000"));
}
