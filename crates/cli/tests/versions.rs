//! End-to-end tests of `export` and `compare`.

mod program;

use std::process::Command;

use holdthreat_content::{Encounter, bundled, changes};
use program::{folder_with, json_in, read, run_in};
use serde_json::json;

#[test]
fn what_is_exported_reads_back_the_same() {
    let odd = r##"
        [abilities]
        "#1" = { about = "=1+1", cast = "1.125s", tags = ["007"], effects = [{ damage = "1/3" }, { heal = 1.125 }] }
        "Éclair, \"vif\"" = { about = "TRUE", effects = [] }
        "12" = { about = "\"Quoted\"" }
        [talents]
        quick.modify = { tag = "007", add.cast = "-0.1s" }"##;
    let sources = bundled::names()
        .filter(|name| *name != "vale")
        .map(|name| Encounter::bundled(name).unwrap().content().source().into());
    let mut formats = ["a.csv", "a.xlsx", "a.csv --decimal-comma", "a.tsv"].into_iter().cycle();
    for source in sources.chain([(); 4].map(|()| odd.to_string())) {
        let (folder, format) = (folder_with(&source), formats.next().unwrap());
        let original = Encounter::open(folder.path().join("e.toml")).unwrap();
        let sections =
            ["abilities", "auras", "units", "templates", "equipment", "talents", "teams"];
        let (mut rest, mut includes, mut is_kept) = (String::new(), Vec::new(), true);
        for line in original.content().source().lines() {
            let section = line.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
            is_kept = section.map_or(is_kept, |it| !sections.contains(&it));
            if let Some(section) = section.filter(|_| !is_kept) {
                let export = run_in(
                    folder.path(),
                    &format!("export e.toml {section} --out {section}{format}"),
                );
                assert_eq!(export.code, 0, "{}", export.err);
                includes.push(format!("{section}{}", format.split(' ').next().unwrap()));
            }
            rest.extend(is_kept.then(|| format!("{line}\n")));
        }
        std::fs::write(folder.path().join("back.toml"), format!("include = {includes:?}\n{rest}"))
            .unwrap();
        let back = Encounter::open(folder.path().join("back.toml"))
            .unwrap_or_else(|errors| panic!("{errors}"));
        assert_eq!(changes(original.content(), back.content()), [], "{format}");
    }
}

#[test]
fn an_export_is_safe_to_open_and_overwrites_nothing() {
    let folder =
        folder_with("abilities.'Éclair' = { about = '=cmd()', cast = '1.5s', range = 2.5 }");
    let run = |line: &str| run_in(folder.path(), line);
    assert_eq!(
        run("export e.toml abilities").out,
        "\u{feff}abilities,about,cast,range\nÉclair,'=cmd(),1.5s,2.5\n"
    );
    assert!(run("export e.toml abilities --decimal-comma").out.ends_with(";1,5s;2,5\n"));
    assert!(run("export e.toml abilites").err.contains("did you mean `abilities`?"));
    assert_eq!([(); 2].map(|()| run("export e.toml abilities --out a.csv").code), [0, 2]);
}

#[test]
fn compare_shows_the_one_cell_that_changed_since_a_revision() {
    let folder = tempfile::tempdir().unwrap();
    let fights = folder.path().join("fights");
    std::fs::create_dir(&fights).unwrap();
    std::fs::write(fights.join("e.toml"), "include = ['dummy', '../*.csv']").unwrap();
    run_in(folder.path(), "export dummy abilities --out a.csv");
    let git = |line: &str| {
        assert!(
            Command::new("git")
                .current_dir(folder.path())
                .args(line.split(' '))
                .output()
                .unwrap()
                .status
                .success()
        )
    };
    [
        "init",
        "add .",
        "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -m a",
    ]
    .into_iter()
    .for_each(git);
    let same = json_in(&fights, "compare dummy e.toml --fights 2 --json");
    assert_eq!(
        (&same["changes"], &same["variants"][1]["party_dps"]["difference"]["mean"]),
        (&json!([]), &json!(0.0))
    );

    let edited = read(folder.path(), "a.csv").replace("0.9 * might * spent", "1.2 * might * spent");
    std::fs::write(folder.path().join("a.csv"), &edited).unwrap();
    let found = json_in(&fights, "compare HEAD:e.toml e.toml --fights 40 --json");
    let path = "abilities.eviscerate.effects.0.damage";
    assert_eq!(
        found["changes"],
        json!([{ "path": path, "from": "0.9 * might * spent", "to": "1.2 * might * spent" }])
    );
    let markdown = run_in(&fights, "compare HEAD:e.toml e.toml --fights 40 --markdown").out;
    assert!(
        markdown.contains("1 value differs, and party\\_dps goes from")
            && markdown.contains(&format!("| `{path}` | `0.9")),
        "{markdown}"
    );
    assert!(markdown.contains("`dps.hero.eviscerate`") && !markdown.contains("stab"), "{markdown}");

    std::fs::write(
        fights.join("v.toml"),
        "include = 'e.toml'\nvariants.paladin.set.'units.hero.level' = 11",
    )
    .unwrap();
    let changed = json_in(&fights, "compare e.toml v.toml --fights 1 --json");
    assert_eq!(
        changed["changes"],
        json!([{ "path": "variants.paladin.\"units.hero.level\"", "from": null, "to": "11" }])
    );

    for (line, cause) in [
        ("compare nowhere:e.toml e.toml", "git says"),
        ("compare HEAD:f.toml e.toml", "HEAD has no encounter `f.toml`"),
        ("compare e.toml e.toml --csv ../a.csv", "the name of content"),
        ("batch e.toml --csv ../a.csv", "the name of content"),
    ] {
        let result = run_in(&fights, line);
        assert!(result.code == 2 && result.err.contains(cause), "{line}: {}", result.err);
    }
    assert_eq!(read(folder.path(), "a.csv"), edited);
    git("diff --cached --quiet");
}
