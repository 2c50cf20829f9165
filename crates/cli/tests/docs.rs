//! The docs are true: every content example loads, and the generated pages are current.

mod program;

use std::path::{Path, PathBuf};

use holdthreat_content::Encounter;
use holdthreat_engine::EventKind;
use holdthreat_engine::operation::{Parameter, Scope, Signature};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A block fenced as `toml` is a whole file. One fenced as `toml continued` adds to the last.
#[test]
fn every_content_example_loads_and_passes_its_tests() {
    let pages = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut examples = 0;
    for page in pages
        .filter(|page| page.extension().is_some_and(|it| it == "md"))
        .chain([root().join("README.md")])
    {
        let (text, name, mut file) =
            (std::fs::read_to_string(&page).unwrap(), page.display().to_string(), String::new());
        for block in
            text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("toml"))
        {
            file = block
                .strip_prefix(" continued")
                .map_or(block.into(), |more| format!("{file}{more}"));
            Encounter::from_toml(&name, &file).unwrap_or_else(|errors| panic!("{errors}"));
            for verdict in
                holdthreat_lab::test_text(&name, &file).unwrap_or_else(|errors| panic!("{errors}"))
            {
                assert!(verdict.faults.is_empty(), "{verdict}");
            }
            examples += 1;
        }
    }
    assert!(examples >= 10);
}

#[test]
fn the_readmes_boss_is_played_as_it_shows() {
    let text = std::fs::read_to_string(root().join("README.md")).unwrap();
    let block = |kind| text.split("```").find_map(|it| it.strip_prefix(kind)).unwrap();
    let folder = program::folder_with(block("toml"));
    let runs: Vec<_> = block("console").split("$ holdthreat ").skip(1).collect();
    for run in &runs {
        let (line, shown) = run.split_once("\n...\n").unwrap();
        let out = program::run_in(folder.path(), &line.replace("ogre.toml", "e.toml")).out;
        assert!(out.contains(shown), "{out}");
    }
    assert_eq!(runs.len(), 2);
}

/// Holds the end of a page to `generated`. With `UPDATE_DOCS=1` it rewrites that part.
fn is_current(page: &str, generated: &str) {
    const MARK: &str = "<!-- Generated from here on: UPDATE_DOCS=1 cargo test --test docs -->\n";
    let path = root().join("docs").join(page);
    let text = std::fs::read_to_string(&path).unwrap();
    let (written, old) = text.split_once(MARK).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, [written, MARK, generated].concat()).unwrap();
    } else {
        assert!(
            old == generated,
            "{page} is out of date; run UPDATE_DOCS=1 cargo test --test docs"
        );
    }
}

#[test]
fn the_reference_has_every_key() {
    is_current("reference.md", &holdthreat_content::reference());
}

#[test]
fn the_list_of_events_is_whole() {
    let row = |(name, about, fields): &(&str, &str, &[(&str, &str)])| {
        let fields: Vec<_> = fields.iter().map(|field| field.0).collect();
        format!("| `{name}` | {} |{about} |\n", fields.join(", "))
    };
    let rows: String = EventKind::CATALOGUE.iter().map(row).collect();
    let words = EventKind::vocabulary().into_iter().map(|(heading, words)| {
        let rows: String =
            words.iter().map(|(name, meaning)| format!("| `{name}` | {meaning} |\n")).collect();
        format!("\n## {heading}\n\n| Word | Meaning |\n|---|---|\n{rows}")
    });
    is_current(
        "events.md",
        &format!(
            "\n| Event | Fields | Meaning |\n|---|---|---|\n{rows}{}",
            words.collect::<String>()
        ),
    );
}

#[test]
fn the_list_of_operations_is_whole() {
    let argument = |Parameter { name, kind, optional, doc }: &Parameter| {
        format!("`{name}` ({}{}): {doc}", if *optional { "optional " } else { "" }, kind.noun())
    };
    let row = |row: &Signature| {
        let arguments: Vec<_> = row.parameters.iter().map(argument).collect();
        format!("| `{}` | {} | {} |\n", row.name, row.doc, arguments.join("<br>"))
    };
    let sections = [
        (Scope::Command, "A unit's commands"),
        (Scope::Change, "Changes to a unit"),
        (Scope::World, "Changes to the world"),
    ];
    let sections = sections.map(|(scope, heading)| {
        let rows: String = Signature::all().filter(|row| row.scope == scope).map(row).collect();
        format!("\n## {heading}\n\n| Call | What it does | Arguments |\n|---|---|---|\n{rows}")
    });
    is_current("operations.md", &sections.concat());
}
