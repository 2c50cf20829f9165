//! End-to-end tests of damage and healing meters, failed mechanics, and the causes of losses.

mod program;

use program::{folder_with, json_in, read, run_in, words};
use serde_json::Value;

/// In 10 s, the tank and the mage each hit 10 times, the mage's pet 5 times, and the post 10 times.
const YARD: &str = r#"
encounter.time_limit = "10s"
rules.step = "50ms"
teams = { party.members = ["tank", "mägi"], foes.members = [{ unit = "post", at = [0, -10] }] }
[abilities]
bash = { cooldown = "1.05s", threat = 2, effects = [{ damage = 10 }, { heal = 1, on = "self" }] }
zap = { cooldown = "1.05s", effects = [{ damage = 20 }] }
bite = { cooldown = "2.1s", effects = [{ damage = 4 }] }
thump = { cooldown = "1.05s", effects = [{ damage = 7 }] }
[units]
tank = { role = "tank", health = 1000, attack = "bash" }
"mägi" = { role = "ranged", health = 100, attack = "zap", triggers = [{ after = "0s", effects = [{ summon = "imp", pet = true }] }] }
imp = { health = 50, attack = "bite" }
post = { rank = "boss", health = 100000, attack = "thump", speed = 0 }
[variants]
strong.set = { "abilities.zap.effects.0.damage*" = 1.5 }
alone.set = { "units.mägi.triggers" = [] }
"#;

fn mean(figure: &Value) -> f64 {
    figure["mean"].as_f64().unwrap()
}

#[test]
fn meters_give_each_hero_and_ability_with_paired_differences() {
    let folder = folder_with(YARD);
    let batch = json_in(
        folder.path(),
        "batch e.toml --all-variants --fights 4 --json --csv f.csv --summary-csv s.csv",
    );
    let [base, strong, alone] = [0, 1, 2].map(|row| &batch["variants"][row]);
    let (tank, mage) = (&base["units"]["tank"], &base["units"]["mägi"]);
    assert_eq!(
        [&base["party_dps"], &tank["dps"], &mage["dps"], &mage["abilities"]["bite"]["dps"]]
            .map(mean),
        [32.0, 10.0, 22.0, 2.0]
    );
    // The tank's threat is 2.5 times its damage doubled, and half of its healing doubled.
    assert!((0.9..=1.0).contains(&mean(&tank["hps"])), "{tank}");
    assert_eq!(mean(&tank["tps"]), 50.0 + 2.5 * mean(&tank["hps"]));
    assert_eq!(mean(&tank["dtps"]) + mean(&mage["dtps"]), 7.0);
    assert_eq!(mean(&tank["abilities"]["thump"]["dtps"]), mean(&tank["dtps"]));
    assert_eq!(mean(&strong["units"]["mägi"]["abilities"]["zap"]["dps"]["difference"]), 10.0);
    assert_eq!(mean(&alone["units"]["mägi"]["abilities"]["bite"]["dps"]["difference"]), -2.0);
    assert_eq!(strong["units"]["tank"]["dps"]["within_noise"], true);

    let (fights, summary) = (read(folder.path(), "f.csv"), read(folder.path(), "s.csv"));
    assert!(
        fights.starts_with("\u{feff}variant,") && fights.contains(",party_dps,dps.tank,"),
        "{fights}"
    );
    assert!(
        summary.contains("strong,dps.mägi.zap,30.000000,30.000000,30.000000,10.000000,"),
        "{summary}"
    );
    run_in(
        folder.path(),
        "batch e.toml --fights 2 --csv f.csv --summary-csv s.csv --decimal-comma",
    );
    assert!(
        read(folder.path(), "f.csv").contains(";0,99")
            && read(folder.path(), "s.csv").contains(";dps.tank;10,000000;")
    );
    let table = run_in(folder.path(), "batch e.toml --variant strong --fights 4").out;
    assert!(table.contains("30.0 ±0.0 (+10.0 ±0.0)") && !table.contains("wins"), "{table}");
}

#[test]
fn meters_are_measures_for_sweeps_tuning_and_tests() {
    let test = "[[test]]\nname = 'a'\nexpect = [{ fights = 2, party_dps = 32, dps.tank = '9 to 11', dps.'mägi'.zap = '> 19' }]";
    let folder = folder_with(&format!("{YARD}{test}"));
    let run = |line: &str| run_in(folder.path(), line);
    assert_eq!(run("test e.toml").code, 0);
    let line = "sweep e.toml --fights 2 --vary variant=baseline,alone --vary abilities.zap.effects.0.damage*=1,2 --vary abilities.bash.effects.0.damage+=0,5";
    let grid = json_in(folder.path(), &format!("{line} --json --html s.html"));
    let cells: Vec<_> =
        grid["cells"].as_array().unwrap().iter().map(|cell| mean(&cell["party_dps"])).collect();
    assert_eq!(cells, [32.0, 37.0, 52.0, 57.0, 30.0, 35.0, 50.0, 55.0]);
    assert!(words(&read(folder.path(), "s.html")).contains("alone, 2|50.0|55.0"));
    assert!(
        run(&format!("{line} --measure dps.mägi.bite"))
            .out
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .contains("baseline 2 2.0 2.0 alone 1 0.0 0.0")
    );
    assert!(
        run(&format!("{line} --measure dps.mägi.bit"))
            .err
            .contains("no ability or aura is called `bit`")
    );

    let both = "--vary abilities.zap.effects.0.damage --vary abilities.bash.effects.0.damage";
    let tuned = json_in(
        folder.path(),
        &format!("tune e.toml --fights 2 {both} --goal party_dps=47 --json"),
    );
    assert_eq!(
        tuned["settings"],
        serde_json::json!([
            "abilities.zap.effects.0.damage*=1.5",
            "abilities.bash.effects.0.damage*=1.5"
        ])
    );
    let formula =
        "--set abilities.zap.effects.0.damage=20*level --vary abilities.zap.effects.0.damage";
    let tuned = run(&format!("tune e.toml --fights 2 {formula} --goal dps.mägi.zap=40")).out;
    assert!(tuned.starts_with("abilities.zap.effects.0.damage*=2\n"), "{tuned}");
}

/// Two heroes who cannot move stand 2 m apart, and a third far off. The boss does what `script` says.
fn raid(script: &str) -> tempfile::TempDir {
    folder_with(&format!(
        r#"encounter.time_limit = "200s"
        teams.party.members = [{{ unit = "a", at = [0, 0] }}, {{ unit = "b", at = [2, 0] }}, {{ unit = "c", at = [20, 0] }}]
        teams.foes.members = [{{ unit = "boss", at = [0, 10] }}]
        units.a = {{ role = "ranged", health = 100, speed = 0, attack = "jab" }}
        units.b.like = "a"
        units.c.like = "a"
        units.boss = {{ rank = "boss", health = 100000, speed = 0, {script} }}
        [abilities]
        jab = {{ cooldown = "1s", effects = [{{ damage = 1 }}] }}
        slam = {{ area = {{ circle = 1, at = [2, 0], delay = "1s" }}, effects = [{{ damage = 60 }}] }}
        pool = {{ area = {{ circle = 1, at = [20, 0], lingers = "5s" }}, effects = [{{ damage = 1 }}] }}
        tower = {{ area = {{ circle = 1, at = [9, 9], delay = "1s", needs = 1, unmet = [{{ cast = "doom" }}] }}, effects = [{{ damage = 1 }}] }}
        stack = {{ area = {{ circle = 4, at = [0, 0], delay = "1s", split = true }}, effects = [{{ damage = 240 }}] }}
        toll = {{ target = "self", area.circle = 100, effects = [{{ damage = "max(1, 100 * (target.distance - 15))" }}] }}
        blast = {{ area.circle = 4, effects = [{{ damage = 1 }}] }}
        doom = {{ target = "self", area.circle = 100, effects = [{{ damage = 100 }}] }}
        [auras]
        bomb = {{ duration = "2s", on_expiry = [{{ cast = "blast" }}] }}
        frost = {{ duration = "2s", on_expiry = [{{ damage = 1, when = "not target.moving" }}] }}
        fury.multiply.damage_done = 500
        stone.immune = ["damage"]"#
    ))
}

#[test]
fn each_mechanic_says_how_often_it_is_failed_by_whom_and_what_it_cost() {
    for (effect, name, failures, by, wipes) in [
        ("cast = 'slam'", "slam", 2.0, r#"{"b":2.0}"#, 3),
        ("cast = 'pool'", "pool", 2.0, r#"{"c":2.0}"#, 0),
        ("cast = 'tower'", "tower", 1.0, "{}", 3),
        ("cast = 'stack'", "stack", 1.0, r#"{"c":1.0}"#, 3),
        ("cast = 'toll'", "toll", 1.0, r#"{"c":1.0}"#, 3),
        ("aura = 'bomb', on = 'foe: nearest'", "blast", 2.0, r#"{"b":2.0}"#, 0),
        ("aura = 'frost', on = 'foe: farthest'", "frost", 2.0, r#"{"c":2.0}"#, 0),
    ] {
        let folder = raid(&format!(
            "timeline = [{{ at = '1s', effects = [{{ {effect} }}] }}, {{ at = '11s', effects = [{{ {effect} }}] }}], triggers = [{{ when = 'time > 30s', effects = [{{ cast = 'doom' }}] }}]"
        ));
        let batch = json_in(folder.path(), "batch e.toml --fights 3 --json");
        let found = &batch["variants"][0]["mechanics"][0];
        assert_eq!(
            (
                found["name"].as_str(),
                mean(&found["failures"]),
                found["by"].to_string(),
                found["wipes"].as_u64()
            ),
            (Some(name), failures, by.into(), Some(wipes))
        );
    }
}

#[test]
fn an_enrage_and_a_stall_are_named_and_opened_where_they_begin() {
    for (script, cause, moment) in [
        (
            "attack = 'jab', triggers = [{ after = '30s', effects = [{ aura = 'fury' }] }]",
            "The enrage, fury, wipes the party",
            "--at 30s|",
        ),
        (
            "triggers = [{ after = '30s', effects = [{ cast = 'doom' }] }]",
            "The enrage, doom, wipes the party",
            "--at 30s|",
        ),
        (
            "timeline = [{ at = '30s', effects = [{ kill = true, on = 'foe' }] }]",
            "The enrage wipes the party",
            "--at 30s|",
        ),
        (
            "triggers = [{ after = '12.5s', effects = [{ aura = 'stone' }] }]",
            "The fight stalls",
            "--at 12",
        ),
        // A buff at the pull, and a timer that only adds to the harm, are no enrage.
        (
            "attack = 'jab', triggers = [{ after = '0.5s', effects = [{ aura = 'fury' }] }]",
            "dies first, to boss's jab",
            "--unit",
        ),
        (
            "damage_done = 3, attack = 'jab', triggers = [{ after = '80s', effects = [{ cast = 'pool' }] }]",
            "dies first, to boss's jab",
            "--unit",
        ),
    ] {
        let folder = raid(script);
        let batch = json_in(folder.path(), "batch e.toml --fights 1 --html r.html --json");
        let page = words(&read(folder.path(), "r.html"));
        let (headline, rest) = page.split_once("Why it loses").unwrap();
        assert!(headline.contains(cause) && rest.contains(moment), "{script}: {page}");
        assert_eq!(batch["variants"][0]["enraged_fights"], u64::from(cause.contains("enrage")));
    }
}
