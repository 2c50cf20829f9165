//! End-to-end tests of the `holdthreat` program's commands.

mod program;

use program::{RunOutput, json, run, run_in};
use serde_json::Value;

#[test]
fn run_tells_the_story_and_then_the_totals() {
    let RunOutput { code, out, err } = run("run warchief --variant no-margin");
    assert_eq!((code, err.as_str()), (0, ""));
    for part in [
        "overtaken in threat",
        "tank taunts warchief",
        "aims ground_slam",
        "summons archer#2",
        "archer#1 dies",
        "healing",
    ] {
        assert!(out.contains(part), "{part} is not in\n{out}");
    }
}

#[test]
fn a_seed_is_a_fight_and_a_lost_one_is_a_success() {
    let hash = |seed| json(&format!("run warchief --json --seed {seed}"))["hash"].clone();
    assert!(hash(5) == hash(5) && hash(5) != hash(6));
    let lost = run("run warchief --json --set units.warchief.damage_done=9");
    assert!(lost.code == 0 && lost.out.contains("\"outcome\": \"wipe\""));
}

#[test]
fn a_batch_is_the_same_on_any_number_of_threads() {
    let batch = |threads| {
        run(&format!("batch warchief --all-variants --fights 60 --json --threads {threads}")).out
    };
    assert_eq!(batch(1), batch(2));
    assert_eq!(batch(1), batch(7));
}

#[test]
fn a_batch_has_a_row_for_each_variant_and_plays_the_fights_that_run_does() {
    let rows = json(
        "batch warchief --variant no-dodge --variant nearest+no-margin --fights 1 --seed 9 --json",
    )["variants"]
        .clone();
    assert_eq!(
        [0, 1, 2].map(|row| rows[row]["name"].clone()),
        ["baseline", "no-dodge", "nearest+no-margin"]
    );
    for path in [
        "win_rate",
        "seconds",
        "target_switches",
        "off_tank_seconds",
        "telegraph_hits",
        "overheal",
        "deaths/tank",
    ] {
        assert!(
            ["mean", "low", "high"]
                .iter()
                .all(|end| rows.pointer(&format!("/0/{path}/{end}")).unwrap().is_number())
        );
    }
    assert_eq!(
        rows[1]["seconds"]["mean"],
        json("run warchief --variant no-dodge --seed 9 --json")["seconds"]
    );
}

#[test]
fn a_batch_marks_noise_and_warns_of_gambits_that_never_fired() {
    let idle = "units.mage.gambits=[\"target:health<0->fireball\",\"target->fireball\"]";
    let RunOutput { out, err, .. } = run(&format!(
        "batch warchief --variant no-dodge --variant baseline+baseline --fights 50 --set {idle}"
    ));
    let marks =
        |row: &str| out.lines().find(|line| line.starts_with(row)).unwrap().matches('~').count();
    assert!(marks("baseline+baseline") == 6 && marks("no-dodge") < 5, "{out}");
    assert_eq!(err, "warning: a gambit of mage never fired: target:health<0->fireball\n");
}

#[test]
fn the_log_holds_every_event_and_a_failed_run_leaves_none() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "run warchief --log fight.jsonl");
    let log = std::fs::read_to_string(folder.path().join("fight.jsonl")).unwrap();
    let events: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(events[0]["event"] == "spawned" && events.last().unwrap()["outcome"] == "win");
    let failed = run_in(folder.path(), "run warchief --log no/such/folder.jsonl");
    assert!(failed.code == 2 && failed.err.contains("cannot write no/such/folder.jsonl"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn init_copies_every_encounter_with_a_schema_and_overwrites_nothing() {
    for listed in json("list --json")["encounters"].as_array().unwrap() {
        let (name, folder) = (listed["name"].as_str().unwrap(), tempfile::tempdir().unwrap());
        assert_eq!(run_in(folder.path(), &format!("init mine --from {name}")).code, 0);
        assert_eq!(
            run_in(folder.path(), "run mine/encounter.toml --json").out,
            run(&format!("run {name} --json")).out
        );
        let read = |file| std::fs::read_to_string(folder.path().join("mine").join(file)).unwrap();
        assert!(read("encounter.toml").starts_with("#:schema ./holdthreat.schema.json\n"));
        assert_eq!(read("holdthreat.schema.json"), run("schema").out);
        let again = run_in(folder.path(), "init mine");
        assert!(again.code == 2 && again.err.contains("already there"));
    }
}

#[test]
fn bad_arguments_and_bad_content_exit_with_2_and_say_why() {
    for (line, says) in [
        ("run warchef", "did you mean `warchief`?"),
        ("run missing.toml", "cannot read missing.toml"),
        ("check warchief --set units.warchief.health=0", "must be from 1"),
        ("batch warchief --variant nodge", "did you mean `no-dodge`?"),
        ("batch warchief --fights 0", "--fights"),
        ("init x --from lych", "did you mean `lich`?"),
        ("test .", "no `[[test]]`"),
    ] {
        let RunOutput { code, out, err } = run(line);
        assert!(
            code == 2 && out.is_empty() && err.contains(says) && !err.contains('\u{1b}'),
            "{line}: {code} {err}"
        );
    }
    assert_eq!(
        json("check warchief --json --set units.tank.helth=1")["errors"][0]["text"],
        "helth"
    );
}

#[test]
fn test_ends_with_a_count_and_exits_with_1_on_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let test = |outcome| {
        format!("[[test]]\nname = \"{outcome}\"\nexpect = [{{ outcome = \"{outcome}\" }}]\n")
    };
    std::fs::write(
        folder.path().join("good.toml"),
        format!("include = [\"warchief\"]\n{}", test("win")),
    )
    .unwrap();
    std::fs::write(
        folder.path().join("bad.toml"),
        format!("include = [\"warchief\"]\n{}", test("wipe")),
    )
    .unwrap();
    let [file, all] = ["test good.toml", "test ."].map(|line| run_in(folder.path(), line));
    assert!(file.code == 0 && file.out.ends_with("\n1 passed, 0 failed\n"));
    assert!(all.code == 1 && all.out.ends_with("\n1 passed, 1 failed\n"));
}

#[test]
fn the_world_bench_keeps_about_five_units_in_combat_for_each_player() {
    let cost = json("bench world --npcs 1000 --players 20 --steps 3000 --json");
    assert!((80.0..120.0).contains(&cost["fighting"].as_f64().unwrap()), "{cost}");
    assert!(cost["ms_per_step"].is_number() && cost["ms_per_step_p99"].is_number());
    assert!(run("bench world --npcs 100 --players 20").err.contains("20 NPCs a player"));
}

#[test]
fn a_recording_verifies_explains_and_tells_of_damage() {
    let folder = tempfile::tempdir().unwrap();
    let (run, file) = (|line: &str| run_in(folder.path(), line), folder.path().join("f"));
    assert_eq!(run("run warchief --seed 3 --variant no-dodge --record f").code, 0);
    assert!(run("verify f").out.contains("steps match"));
    let played = run("why warchief --seed 3 --variant no-dodge --unit warchief --at 0:20");
    assert!(played.out.contains("of what would pull"));
    assert_eq!(run("why f --unit warchief --at 20000ms").out, played.out);

    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, &text[..text.len() / 2]).unwrap();
    let cut = run("verify f");
    assert!(cut.code == 0 && cut.out.contains("cut short"));
    std::fs::write(&file, text.replace("\"seed\":\"3\"", "\"seed\":\"4\"")).unwrap();
    let other = run("verify f");
    assert!(other.code == 1 && other.out.contains("differs in"));

    for (line, cause) in [
        ("why f --seed 1 --unit tank --at 1", "do not apply"),
        ("why warchief --unit archer#1 --at 1", "there are: tank, cleric"),
        ("why warchief --unit tank --at soon", "expected a time"),
        ("run warchief --record fight.toml", "name of content"),
        ("verify missing", "cannot read missing"),
        ("watch nothing", "neither a file nor a bundled encounter"),
    ] {
        let RunOutput { code, err, .. } = run(line);
        assert!(code == 2 && err.contains(cause), "{line}: {err}");
    }
}

#[test]
fn serve_refuses_an_unguarded_address_and_a_weak_or_missing_key() {
    for (line, cause) in [
        ("serve --host 192.0.2.1", "--guests"),
        ("serve --jwt-key secret", "at least 32 bytes"),
        ("serve --jwt-audience game", "needs a key"),
        ("serve --allow-origin game.example", "is no origin"),
        ("serve clash", "no seat"),
        ("token", "needs a key"),
        ("bots --url wss://game.example", "TLS"),
    ] {
        let RunOutput { code, err, .. } = run(line);
        assert!(code == 2 && err.contains(cause), "{line}: {err}");
    }
}

#[test]
#[cfg(unix)]
fn serve_logs_json_and_drains_on_sigterm() {
    use std::io::BufRead;
    use std::process::{Command, Stdio};
    let mut command = Command::new(env!("CARGO_BIN_EXE_holdthreat"));
    let mut server = command
        .args(["serve", "--port", "0"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let first =
        std::io::BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let load = json(&format!(
        "bots --url {} --clients 2 --seconds 1 --wire json --json",
        first.rsplit(' ').next().unwrap()
    ));
    assert!(Command::new("kill").arg(server.id().to_string()).status().unwrap().success());
    let output = server.wait_with_output().unwrap();
    assert!(
        load["connected"] == 2 && load["dropped"] == 0 && load["ack_ms_p99"].as_f64() > Some(0.0),
        "{load}"
    );
    let logs: Vec<Value> =
        output.stderr.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    for message in ["serving", "joined", "fight started", "draining", "stopped"] {
        assert!(
            output.status.success() && logs.iter().any(|log| log["message"] == message),
            "{message}"
        );
    }
}

#[test]
fn watch_opens_at_a_time_and_on_a_unit() {
    use std::io::BufRead;
    let mut viewer = std::process::Command::new(env!("CARGO_BIN_EXE_holdthreat"))
        .args("watch warchief --port 0 --no-open --at 41.5s --unit archer#1".split(' '))
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let first = std::io::BufReader::new(viewer.stdout.take().unwrap()).lines().next();
    viewer.kill().and_then(|()| viewer.wait()).unwrap();
    let first = first.unwrap().unwrap();
    assert!(first.ends_with("/?t=41.5&unit=archer%231"), "{first}");
}

#[test]
fn a_folder_is_not_hidden_by_a_bundled_name_and_check_reads_its_tests() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line| run_in(folder.path(), line);
    std::fs::create_dir(folder.path().join("lich")).unwrap();
    assert_eq!([run("check lich").code, run("init lich --from lich").code], [0, 0]);
    let file = folder.path().join("lich/encounter.toml");
    let test = "\n[[test]]\nname = 'it'\nexpect = [{ unit = 'lich', helth = 3 }]";
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap() + test).unwrap();
    let checked = run("check lich");
    assert!(checked.code == 2 && checked.err.contains("helth"), "{}", checked.err);
}

#[test]
fn two_results_cannot_share_a_file_under_two_spellings() {
    for line in ["run duel --log ./k --record k", "batch duel --fights 2 --csv ./m --html m"] {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(run_in(folder.path(), line).code, 2, "{line}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_log_given_as_content_gets_one_error() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "run duel --log log.jsonl");
    let error = run_in(folder.path(), "run log.jsonl").err;
    assert!(error.contains("this is JSON") && error.matches("error:").count() == 1, "{error}");
}

#[test]
fn an_empty_file_plays_with_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("e.toml"), "").unwrap();
    for line in ["run e.toml", "batch e.toml --fights 1"] {
        let result = run_in(folder.path(), line);
        assert!(result.code == 0 && result.err.contains("no team has `members`"), "{}", result.err);
    }
}
