//! End-to-end tests of where the program writes: pipes, open files, replaced files and terminals.
#![cfg(target_os = "linux")]

mod program;

use std::fs::{File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use program::{folder_with, json_in, read, run_in};

const FIGHT: &str = "include = ['warchief']\nencounter.time_limit = '2s'\n";

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_holdthreat"));
    command.current_dir(folder).args(line.split(' ')).stderr(Stdio::null());
    command
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let folder = folder_with(&format!(
        "{FIGHT}[[test]]\nname = 'a'\nexpect = [{{ fights = 2, wins = '100%' }}]"
    ));
    run_in(folder.path(), "run e.toml --record good.jsonl");
    std::fs::write(
        folder.path().join("bad.jsonl"),
        read(folder.path(), "good.jsonl").replacen("\"seed\":\"1\"", "\"seed\":\"2\"", 1),
    )
    .unwrap();
    for (line, code) in [
        ("test e.toml", 1),
        ("test e.toml --json", 1),
        ("verify bad.jsonl", 1),
        ("tune e.toml --vary units.tank.health=1..2 --goal 50% --fights 100", 1),
        ("check e.toml --set a=1 --json", 2),
        ("verify good.jsonl", 0),
        ("run e.toml --log /dev/stdout", 0),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(
            command(folder.path(), line).stdout(writer).status().unwrap().code(),
            Some(code),
            "{line}"
        );
    }
}

#[test]
fn a_file_that_is_open_as_the_output_is_added_to() {
    let folder = folder_with(FIGHT);
    let path = folder.path().join("out");
    for (line, first, last) in [
        ("run e.toml --log /dev/stdout", "{", "Seed 1"),
        ("batch e.toml --fights 2 --csv /dev/stdout", "variant,", "Fights a row"),
    ] {
        for (appends, kept) in [(true, "old\n"), (false, "")] {
            std::fs::write(&path, "old\n").unwrap();
            let out =
                File::options().write(true).append(appends).truncate(!appends).open(&path).unwrap();
            assert!(command(folder.path(), line).stdout(out).status().unwrap().success());
            let text = read(folder.path(), "out");
            assert!(
                text.starts_with(&format!("{kept}{first}")) && text.contains(last),
                "{line}: {text}"
            );
        }
    }
}

#[test]
fn a_replaced_file_keeps_its_mode_and_its_link() {
    let folder = folder_with(FIGHT);
    let path = folder.path().join("f.csv");
    File::create(&path).unwrap().set_permissions(Permissions::from_mode(0o604)).unwrap();
    std::os::unix::fs::symlink("f.csv", folder.path().join("link")).unwrap();
    assert_eq!(run_in(folder.path(), "batch e.toml --fights 2 --csv link").code, 0);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o604);
    assert!(
        read(folder.path(), "f.csv").starts_with("variant,")
            && folder.path().join("link").is_symlink()
    );
}

#[test]
fn a_signal_leaves_no_file_behind() {
    let folder = folder_with(FIGHT);
    for signal in ["-TERM", "-HUP", "-KILL"] {
        let mut batch =
            command(folder.path(), "batch e.toml --fights 1000000000 --csv f.csv").spawn().unwrap();
        program::wait_for_draft(batch.id());
        Command::new("kill").args([signal, &batch.id().to_string()]).status().unwrap();
        assert!(!batch.wait().unwrap().success());
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn an_output_that_cannot_be_written_fails_before_any_fight() {
    let folder = folder_with(FIGHT);
    std::os::unix::fs::symlink("missing/r.html", folder.path().join("link")).unwrap();
    for path in ["missing/r.html", "link", "e.toml/r.html", "new/", &"x".repeat(300)] {
        for job in ["batch e.toml", "sweep e.toml --vary units.tank.health=1,2", "weigh e.toml"] {
            let result = run_in(folder.path(), &format!("{job} --fights 1000000000 --html {path}"));
            assert!(
                result.code == 2 && result.err.contains("cannot write"),
                "{path}: {}",
                result.err
            );
        }
    }
}

#[test]
fn patterns_are_expanded_without_a_shell() {
    let folder = folder_with(FIGHT);
    (1..=2).for_each(|part| {
        _ = run_in(
            folder.path(),
            &format!("batch e.toml --fights 4 --shard {part}/2 --out {part}.shard"),
        )
    });
    assert_eq!(json_in(folder.path(), "merge *.shard --json")["variants"][0]["fights"], 4);
    assert!(run_in(folder.path(), "merge *.shart").err.contains("cannot read *.shart"));
}

#[test]
fn control_and_direction_characters_never_reach_the_terminal() {
    let folder = folder_with(
        "units.\"a\\u202eb\".health = 1\nunits.c.health = 1\nteams = { a.members = \"a\\u202eb\", c.members = 'c' }\nencounter.time_limit = '1s'",
    );
    let lines = [
        "run e.toml",
        "run e.toml --json --log /dev/stdout",
        "batch e.toml --fights 1",
        "batch e.toml --precision deaths.x=1%",
        "verify \u{1b}[2J\u{9b}",
        "check e.toml --set units.\u{202e}=1",
    ];
    for line in lines {
        let result = run_in(folder.path(), line);
        assert!(!(result.out + &result.err).contains(['\u{202e}', '\u{1b}', '\u{9b}']), "{line}");
    }
    assert_eq!(json_in(folder.path(), "run e.toml --json")["units"][0]["name"], "a\u{202e}b");
}

#[test]
fn recording_a_fight_changes_nothing_in_its_story() {
    let folder = tempfile::tempdir().unwrap();
    for encounter in ["warchief", "aggro-models", "clash"] {
        let story = |rest: &str| {
            (
                run_in(folder.path(), &format!("run {encounter} --json --log log{rest}")).out,
                read(folder.path(), "log"),
            )
        };
        assert!(story("") == story(" --record r.jsonl"), "{encounter}");
        assert_eq!(run_in(folder.path(), "verify r.jsonl").code, 0);
    }
}
