//! Loading files: encodings, line endings, unusual names and includes.

use std::path::Path;

use holdthreat_content::{Encounter, Errors};

fn compiled(encounter: Result<Encounter, Errors>) -> String {
    // Leave out the source text, which differs because it keeps each value as it was spelt.
    let mut definitions = encounter.unwrap().content().definitions().clone();
    definitions.source = Default::default();
    format!("{definitions:?}")
}

fn folder(files: &[(impl AsRef<Path>, impl AsRef<str>)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text.as_ref()).unwrap();
    }
    folder
}

#[test]
fn every_way_of_saving_reads_like_the_clean_file() {
    let clean = Encounter::bundled("warchief").unwrap().files().next().unwrap().1.to_string();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let respelt = [
        ("\"1.5s\"", "\"1500 ms\""),
        ("health = 780", "health = 780.0"),
        ("\"50%\"", "0.5"),
        ("format = 1", "format = 1.0"),
    ];
    assert!(respelt.iter().all(|(from, _)| clean.contains(from)));
    for saved in [
        windows.clone().into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace(" = ", "\t=\t").replace("\n  ", "\n\t").into_bytes(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(&clean, u16::to_le_bytes),
        respelt.iter().fold(clean.clone(), |text, (from, to)| text.replace(from, to)).into_bytes(),
    ] {
        assert_eq!(
            compiled(Encounter::from_toml("saved", saved)),
            compiled(Encounter::bundled("warchief"))
        );
    }
}

#[test]
fn names_can_be_in_any_script_or_have_spaces_and_hyphens() {
    for name in ["治療", "исцеление", "उपचार", "big-heal", "Big Heal"] {
        let in_gambit = if name.contains(' ') { format!("'{name}'") } else { name.into() };
        let text = format!(
            "abilities.'{name}'.effects = [{{ heal = 1 }}]\n\
             units.a = {{ health = 1, gambits = [\"ally: cooldown({in_gambit}) < 3-1->{in_gambit}\"] }}\n\
             units.b = {{ health = 1, role = 'healer', abilities = ['{name}'] }}"
        );
        let encounter =
            Encounter::from_toml("names", text).unwrap_or_else(|errors| panic!("{errors}"));
        let content = encounter.content();
        assert!(
            content.kinds().all(|kind| content.gambits(kind).unwrap().abilities().count() == 1)
        );
        assert!(encounter.with(&[], &[&format!("abilities.{name}.cast=1s")]).is_ok());
    }
}

#[test]
fn another_encoding_is_named_with_its_line() {
    let error = Encounter::from_toml("old", b"format = 1\n# caf\xE9\n").unwrap_err().to_string();
    assert!(error.contains("line 2 is neither UTF-8 nor UTF-16"), "{error}");
}

#[test]
fn includes_merge_once_each_and_the_including_file_wins() {
    let folder = folder(&[
        ("encounter.toml", "include = ['parts\\a.toml', 'b.toml']\nunits.orc.health = 3"),
        ("parts/a.toml", "include = '../b.toml'\nunits.orc = { health = 1, speed = 2 }"),
        ("b.toml", "units.orc = { speed = 1, level = 7 }"),
    ]);
    let whole = Encounter::from_toml("whole", "units.orc = { speed = 2, level = 7, health = 3 }");
    assert_eq!(compiled(Encounter::open(folder.path())), compiled(whole));
}

#[test]
fn an_error_in_an_included_file_names_that_file() {
    let folder =
        folder(&[("encounter.toml", "include = ['b.toml']"), ("b.toml", "\nunits.orc.health = 0")]);
    let errors = Encounter::open(folder.path()).unwrap_err();
    let (file, line) = errors.iter().next().unwrap().place().unwrap();
    assert!(file.ends_with("b.toml") && line == 2);
}

#[test]
fn cycles_missing_files_and_later_formats_are_errors() {
    for (other, says) in [
        ("include = ['./encounter.toml']", "include each other"),
        ("include = ['gone.toml']", "cannot read `gone.toml`"),
        ("include = ['/dev/null']", "not a file"),
        ("format = 2", "format 1 only"),
    ] {
        let folder = folder(&[("encounter.toml", "include = ['b.toml']"), ("b.toml", other)]);
        let error = Encounter::open(folder.path()).unwrap_err().to_string();
        assert!(error.contains(says), "{error}");
    }
}

#[test]
fn text_from_a_game_cannot_include_the_disk() {
    assert!(Encounter::from_toml("sent", "include = ['heroes']").is_ok());
    assert!(
        Encounter::from_toml("sent", "include = ['Cargo.toml']")
            .unwrap_err()
            .to_string()
            .contains("only bundled")
    );
}

#[test]
fn a_folder_or_a_pattern_includes_its_files_in_order() {
    let unit = |health: u32| format!("units.a.health = {health}");
    let files = [
        ("top [1]/main.toml", "include = ['units', 'spells/*.toml', '*.toml']".into()),
        ("top [1]/units/b/deep.toml", unit(2)),
        ("top [1]/units/a.toml", unit(1)),
        ("top [1]/units/notes.txt", "not content".into()),
        ("top [1]/units/.#a.toml", "an editor's lock file".into()),
        ("top [1]/spells/fire.toml", "abilities.fire = {}".into()),
        ("top [1]/spells/old/ice.toml", "not included".into()),
        ("top [1]/none.toml", String::new()),
        ("empty.toml", "include = ['nothing/*.toml']".into()),
    ];
    let folder = folder(&files);
    let encounter = Encounter::open(folder.path().join("top [1]/main.toml")).unwrap();
    let names = encounter.files().map(|file| Path::new(file.0).file_name().unwrap());
    assert_eq!(
        names.collect::<Vec<_>>(),
        ["main.toml", "a.toml", "deep.toml", "fire.toml", "none.toml"]
    );
    assert!(encounter.content().source().contains("health=2.0"));
    let errors = Encounter::open(folder.path().join("empty.toml")).unwrap_err();
    assert!(errors.to_string().contains("`nothing/*.toml` matches no `.toml` file"), "{errors}");
}
