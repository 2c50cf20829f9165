//! End-to-end tests of `batch`, `sweep`, `merge` and `tune`.

mod program;

use program::{RunOutput, folder_with, json, read, run, run_in, words};

/// Three bites a second apart kill the hero, who has cast twice by then. So the hero wins only if
/// the rat has less than 25 health.
const RAT: &str = r#"
[abilities]
bite = { cooldown = "1s", effects = [{ damage = 30 }] }
zap = { cast = "0.8s", effects = [{ damage = 12 }] }
[units]
hero = { role = "ranged", health = 80, gambits = ["self: health > 999 -> wait", "target -> zap"] }
rat = { rank = "boss", health = 96, attack = "bite" }
[teams]
party.members = [{ unit = "hero", at = [0, 0] }]
rats.members = [{ unit = "rat", at = [0, 1] }]
[variants.feeble]
set = { "units.rat.health" = 24 }
"#;

#[test]
fn a_report_and_a_csv_tell_what_happened() {
    let folder = folder_with(RAT);
    assert_eq!(
        run_in(
            folder.path(),
            "batch e.toml --fights 10 --seed 5 --all-variants --html r.html --csv f.csv"
        )
        .code,
        0
    );
    let page = words(&read(folder.path(), "r.html"));
    for part in [
        "feeble|100.0%|72.2–100.0|+100.0",
        "10|100.0%|hero dies first, to rat's bite|2.",
        "holdthreat watch e.toml --seed ",
        "--unit hero",
        "72% to 76%: 100.0%",
        "zap|24|",
        "bite|80|",
        "hero:|self: health &gt; 999 -&gt; wait",
    ] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
    let csv = read(folder.path(), "f.csv");
    let rows: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let column = |name| rows[0].iter().position(|heading| *heading == name).unwrap();
    let told = |row: usize| {
        ["variant", "seed", "outcome", "boss_health", "first_death", "deaths.hero"]
            .map(|name| rows[row][column(name)])
    };
    assert_eq!(
        (rows.len(), told(1), told(20)),
        (21, ["baseline", "5", "wipe", "0.75", "hero", "1"], ["feeble", "14", "win", "0", "", "0"])
    );
}

#[test]
fn a_global_cooldown_is_the_uptime_of_the_ability_that_started_it() {
    let text = RAT.replace("cast = \"0.8s\", ", "").replace("[units]", "shout = { target = 'self', cooldown = '1h', global_cooldown = false, effects = [{ heal = 1 }] }\n[units]");
    let folder =
        folder_with(&text.replace("self: health > 999 -> wait", "self: time > 0.3s -> shout"));
    run_in(folder.path(), "batch e.toml --fights 2 --html r.html");
    let page = words(&read(folder.path(), "r.html"));
    // The row for `shout` has healing, overheal and hits, but no uptime.
    assert!(page.contains("shout|1|0.0%|1.0|zap|"), "{page}");
}

#[test]
fn the_command_beside_a_wipe_plays_that_wipe() {
    let folder = tempfile::tempdir().unwrap();
    run_in(
        folder.path(),
        "batch warchief --fights 60 --variant no-dodge --set units.warchief.health=26000 --html r.html",
    );
    let page = words(&read(folder.path(), "r.html"));
    let commands: Vec<_> = page
        .split("|Copy|holdthreat watch ")
        .skip(1)
        .filter_map(|part| part.split('|').next())
        .collect();
    assert!(commands.iter().any(|command| command.contains("--variant no-dodge --set")));
    for command in commands {
        let (fight, moment) = command.split_once(" --at ").unwrap();
        let (at, hero) = moment.split_once("s --unit ").unwrap();
        let story = json(&format!("run {fight} --json"));
        let died = &story["units"]
            .as_array()
            .unwrap()
            .iter()
            .find(|unit| unit["name"] == hero)
            .unwrap()["died_at"];
        assert_eq!(
            (story["outcome"].as_str(), died.as_f64()),
            (Some("wipe"), at.parse().ok()),
            "{command}"
        );
    }
}

#[test]
fn names_stay_text_in_pages_and_spreadsheets() {
    let text = RAT
        .replace("\nhero =", "\n'=1+<script>' =")
        .replace(r#""hero""#, "'=1+<script>'")
        .replace("feeble", r#""@x;$(y)'<b>""#);
    let folder =
        folder_with(&text.replace(r#""units.rat.health" = 24"#, r#""units.rat.health" = 99"#));
    assert_eq!(
        run_in(folder.path(), "batch e.toml --fights 2 --all-variants --html r.html --csv f.csv")
            .code,
        0
    );
    assert_eq!(
        run_in(
            folder.path(),
            "sweep e.toml --fights 2 --vary encounter.about=-1,=1,<b> --html s.html --csv s.csv"
        )
        .code,
        2
    );
    assert_eq!(
        run_in(
            folder.path(),
            "sweep e.toml --fights 2 --vary encounter.about=+a,=1,<b> --html s.html --csv s.csv"
        )
        .code,
        0
    );
    let page = read(folder.path(), "r.html") + &read(folder.path(), "s.html");
    assert!(
        page.matches("<script").count() == 2
            && !page.contains("<b>")
            && page.contains(">=1+&lt;script&gt;</text>")
    );
    assert!(page.contains(r"--variant '@x;$(y)'\''&lt;b&gt;'"));
    let csv = read(folder.path(), "f.csv") + &read(folder.path(), "s.csv");
    assert!(
        csv.contains(",'=1+<script>,")
            && csv.split([',', '\n']).all(|cell| !cell.starts_with(['=', '+', '-', '@'])),
        "{csv}"
    );
}

#[test]
fn shards_merge_to_the_whole_and_to_nothing_less() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line);
    for job in [
        "sweep warchief --vary units.warchief.health=20000,40000 --fights 3",
        "batch warchief --variant no-dodge --fights 41 --seed 7",
    ] {
        (1..=4).for_each(|index| {
            assert_eq!(run(&format!("{job} --shard {index}/4 --out {index}")).code, 0)
        });
        assert_eq!(
            run("merge 3 1 4 2 --json --html merged").out,
            run(&format!("{job} --json --html whole")).out
        );
        assert_eq!(read(folder.path(), "merged"), read(folder.path(), "whole"));
    }
    let job = "batch warchief --variant no-dodge --fights 41";
    run(&format!("{job} --seed 8 --shard 4/4 --out seed"));
    run(&format!("{job} --seed 7 --set units.tank.armour=1 --shard 4/4 --out content"));
    let last = read(folder.path(), "4");
    for (name, text) in [
        ("cut", &last[..last.len() / 2]),
        ("edited", &last.replace("\"sum\":0", "\"sum\":1")),
        ("resaved", &last.replace('\n', "\r\n")),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(run("merge 1 2 3 resaved").code, 0);
    for (files, cause) in [
        ("1 3", "missing: 2, 4"),
        ("1 2 3 4 resaved", "both shard 4"),
        ("1 2 3 seed", "the first seed"),
        ("1 2 3 content", "their content"),
        ("1 2 3 cut", "cut is damaged"),
        ("1 2 3 edited", "edited is damaged"),
        ("1 whole", "not a shard"),
        ("1 2 3 4 --html 4", "one of the shards"),
    ] {
        let RunOutput { code, out, err } = run(&format!("merge {files}"));
        assert!(code == 2 && out.is_empty() && err.contains(cause), "{files}: {err}");
    }
}

#[test]
fn a_sweep_has_a_cell_for_each_combination() {
    let folder = folder_with(RAT);
    let line = "sweep e.toml --fights 3 --vary units.rat.health=12..36:12 --vary abilities.zap.cast=0.5s,0.8s --csv s.csv";
    let table = run_in(folder.path(), line).out;
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
    assert!(
        rows.contains(&vec!["24", "100.0%", "100.0%"])
            && rows.contains(&vec!["36", "100.0%", "0.0%"]),
        "{table}"
    );
    assert!(
        read(folder.path(), "s.csv")
            .lines()
            .nth(6)
            .unwrap()
            .starts_with("36,0.8s,3,0.000000,0.000000,0.56")
    );
}

#[test]
#[ignore = "takes over a minute, so `.ci/full` runs it"]
fn a_tuned_boss_is_beaten_that_often_on_other_seeds() {
    let tuned = json("tune warchief --vary units.warchief.health --goal win_rate=0.6 --json");
    assert_eq!(
        (&tuned["path"], &tuned["reached"]),
        (&"units.warchief.health".into(), &true.into())
    );
    let check = json(&format!(
        "batch warchief --set units.warchief.health={} --fights 4000 --seed 900000 --json",
        tuned["value"]
    ));
    assert!(
        (0.56..=0.64).contains(&check["variants"][0]["win_rate"]["mean"].as_f64().unwrap()),
        "{tuned} {check}"
    );
}

#[test]
fn tune_keeps_units_and_says_when_a_goal_is_out_of_reach() {
    let folder = folder_with(RAT);
    for (rest, code, words) in [
        ("--vary abilities.bite.cooldown --goal seconds=3s", 0, "abilities.bite.cooldown=1.4"),
        ("--vary units.rat.miss=0%..100% --goal 50%", 0, "%\nWith that, win_rate is"),
        ("--vary units.rat.health --goal 50%", 1, "jumps from 100.0% at 24 to 0.0% at 25"),
        (
            "--vary units.hero.health=1..50 --goal 50%",
            1,
            "out of reach: win_rate stays below 50.0% for every value tried, from 1 to 50",
        ),
        ("--vary units.rat.armour --goal 50%", 2, "give a range"),
        ("--vary units.rat.helth --goal 50%", 2, "did you mean `health`"),
        ("--vary units.rat.health --goal win_rate=60", 2, "such as 60%"),
        ("--vary units.rat.health --goal deaths.rat=0.5", 2, "the heroes are: hero"),
    ] {
        let result = run_in(folder.path(), &format!("tune e.toml --fights 400 {rest}"));
        assert!(
            result.code == code && (result.out.clone() + &result.err).contains(words),
            "{rest}: {}{}",
            result.out,
            result.err
        );
    }
}

#[test]
fn a_test_guards_the_balance_of_an_encounter() {
    for (expectation, code, words) in [
        (r#"wins = "0% to 10%", seconds = "2s to 3s", deaths = { hero = "> 90%" }"#, 0, "1 passed"),
        (
            r#"fights = 20, wins = "55% to 70%""#,
            1,
            "expected: 55% to 70%\n    actual:   0.0% (0.0% to 16.1%)",
        ),
        (r#"deaths = { rat = "< 5%" }"#, 1, "the heroes are: hero"),
        (r#"wins = "< 70""#, 2, "at most 100%"),
        ("fights = 20", 2, "expects nothing"),
    ] {
        let folder =
            folder_with(&format!("{RAT}\n[[test]]\nname = 'fair'\nexpect = [{{ {expectation} }}]"));
        let result = run_in(folder.path(), "test e.toml");
        assert!(
            result.code == code && (result.out.clone() + &result.err).contains(words),
            "{expectation}: {}{}",
            result.out,
            result.err
        );
    }
}

#[test]
fn a_failed_batch_leaves_files_as_they_were() {
    let folder = folder_with(RAT);
    std::fs::write(folder.path().join("f.csv"), "old").unwrap();
    let swarm = "--set abilities.bite.effects=[{cast='bite'},{cast='bite'},{cast='bite'},{cast='bite'}] --set abilities.bite.cooldown=50ms --set units.hero.gambits=[]";
    for rest in [swarm, "--html missing/r.html", "--html f.csv", "--html e.toml"] {
        assert_eq!(
            run_in(folder.path(), &format!("batch e.toml --csv f.csv {rest}")).code,
            2,
            "{rest}"
        );
        assert_eq!(
            (read(folder.path(), "f.csv"), folder.path().read_dir().unwrap().count()),
            ("old".into(), 2)
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_reports_the_fights_so_far() {
    use std::process::{Command, Stdio};
    let folder = folder_with(RAT);
    let mut command = Command::new(env!("CARGO_BIN_EXE_holdthreat"));
    command
        .current_dir(folder.path())
        .args("batch e.toml --fights 1000000000 --csv f.csv --json".split(' '));
    let batch = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    program::wait_for_draft(batch.id());
    assert!(!folder.path().join("f.csv").exists());
    Command::new("kill").args(["-INT", &batch.id().to_string()]).status().unwrap();
    let output = batch.wait_with_output().unwrap();
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &summary["interrupted"]), (Some(130), &true.into()));
    assert_eq!(summary["variants"][0]["fights"], read(folder.path(), "f.csv").lines().count() - 1);
}

#[test]
fn every_command_has_completions_and_those_with_arguments_an_example() {
    let (help, script) = (run("--help").out, run("completions bash").out);
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|command| !["help", "list", "schema", "bench"].contains(command))
    {
        assert!(
            script.contains(command)
                && run(&format!("{command} --help"))
                    .out
                    .contains(&format!("holdthreat {command} "))
        );
        assert!(run(&format!("{command} --help")).out.contains("Example"), "{command}");
    }
    assert!(script.contains("--precision"));
}

#[test]
fn the_lab_works_up_to_its_limits() {
    let folder =
        folder_with("units.a.health = 1\nencounter.time_limit = '50ms'\nteams.a.members = ['a']");
    let code = |line: String| run_in(folder.path(), &line).code;
    let sweep = |cells| code(format!("sweep e.toml --fights 1 --vary units.a.health=1..{cells}:1"));
    assert_eq!([1024, 1025].map(sweep), [0, 2]);
    let batch = |fights: u64| {
        code(format!("batch e.toml --fights {fights} --shard 1/1000000 --out part.json"))
    };
    assert_eq!([1_000_000_000, 1_000_000_001].map(batch), [0, 2]);
    let threads = |count| code(format!("batch e.toml --fights 1 --threads {count}"));
    assert_eq!([1024, 1025].map(threads), [0, 2]);
    let world = |npcs| code(format!("bench world --npcs {npcs} --players 1 --steps 1"));
    assert_eq!([900_000, 900_001].map(world), [0, 2]);
    let brawl = |side| {
        code(format!("bench brawl --side {side} --steps 1 --set behaviours.warlike.social=1"))
    };
    assert_eq!([5000, 5001].map(brawl), [0, 2]);

    let merge = |more: u64| {
        let shard = std::fs::File::create(folder.path().join("big.json")).unwrap();
        shard.set_len((256 << 20) + more).unwrap();
        run_in(folder.path(), "merge big.json").err.contains("at most")
    };
    assert_eq!([0, 1].map(merge), [false, true]);
}

#[test]
fn a_batch_warns_of_fights_that_stall_with_a_seed_and_the_moment() {
    let folder = tempfile::tempdir().unwrap();
    let content = r#"
        encounter.time_limit = "100s"
        teams = { party.members = ["knight"], foes.members = ["post"] }
        abilities.jab = { cooldown = "1s", effects = [{ damage = 1 }] }
        auras.stone.immune = ["damage"]
        units.knight = { role = "melee", health = 10, attack = "jab" }
        units.post = { health = 1000, triggers = [{ after = "12.5s", effects = [{ aura = "stone" }] }] }
        variants.soft.set = { "units.post.triggers" = [] }"#;
    std::fs::write(folder.path().join("fight.toml"), content).unwrap();
    let run = run_in(folder.path(), "batch fight.toml --all-variants --fights 5 --seed 3 --json");
    assert!(
        run.err.contains("baseline: 5 of 5 fights stalled; seed 3 gets nowhere after 12s"),
        "{}",
        run.err
    );
    let rows = &serde_json::from_str::<serde_json::Value>(&run.out).unwrap()["variants"];
    assert_eq!(rows[0]["first_stall"]["seed"], 3);
    // A fight that is still getting somewhere when its time runs out has not stalled.
    assert_eq!(
        (&rows[1]["timeout_rate"]["mean"], &rows[1]["stalled_fights"]),
        (&1.0.into(), &0.into())
    );
}
