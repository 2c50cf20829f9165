//! The warnings for valid content that does nothing, and the text that each one underlines.

use holdthreat_content::{Encounter, bundled};

/// One case a line, as `content => text that must be underlined => part of the message`. A `;` in
/// the content stands for a new line.
const WARNINGS: &str = r#"
abilities.a = { target = "self", area = { circle = 5 }, effects = [{ heal = 9 }, { damage = 5 }] } => { damage = 5 } => only reach friends
abilities.a = { area = { circle = 5, hits = "allies" }, effects = [{ damage = 5 }] } => { damage = 5 } => only reach friends
abilities.a.effects = [{ damage = 1 }, { damage = 5, on = "pet" }] => { damage = 5, on = "pet" } => only reach friends
auras.b = { every = "1s", effects = [{ damage = 5 }] }; abilities.a = { target = "ally", area = { circle = 5 }, effects = [{ aura = "b" }] } => { aura = "b" } => only reach friends
auras.b.procs = [{ on = "healed", effects = [{ damage = 5 }] }] => { damage = 5 } => only reach friends
abilities.a.effects = [{ damage = 5 }, { heal = "amount / 2", on = "self" }] => { heal = "amount / 2", on = "self" } => outside a proc
auras.b.absorb = "amount" => "amount" => outside a proc
abilities.a.effects = [{ phase = "two" }]; units.u = { health = 1, phases = ["two"] }; units.v = { health = 1, abilities = ["a"] } => { phase = "two" } => `v` has no phase `two`
units.u = { health = 1, role = "tank" }; teams.a.members = ["u"]; teams.b = {} => b => no members
units.u.health = 1; units.v = { health = 1, role = "tank" }; teams.a.members = ["u"]; teams.b.members = ["v"] => a => taken as the party
"#;

/// Content that is much like those cases, and does what it says.
const SOUND: &str = r#"
abilities.a.effects = [{ heal = 9 }, { damage = 5, on = "self" }]
abilities.a = { target = "ally", area = { circle = 5, hits = "foes" }, effects = [{ damage = 5 }] }
equipment.e.procs = [{ on = "hit", effects = [{ one_of = [{ effects = [{ heal = "amount", on = "self" }] }] }] }]
units.u = { health = 1, phases = ["one", "two"], triggers = [{ after = "1s", effects = [{ phase = "two" }] }] }
encounter.party = "a"; units.u.health = 1; teams.a.members = ["u"]
"#;

fn open(case: &str) -> Encounter {
    Encounter::from_toml("fight.toml", case.replace("; ", "\n")).unwrap()
}

#[test]
fn content_that_does_nothing_is_underlined() {
    for case in WARNINGS.trim().lines() {
        let [content, text, message] = case.split(" => ").collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let [warning] = &open(content).warnings(&[], &[])[..] else {
            panic!("not one warning: {case}")
        };
        assert!(warning.text() == Some(text) && warning.message().contains(message), "{warning}");
    }
}

#[test]
fn sound_and_bundled_content_has_no_warnings() {
    let bundled = bundled::names().map(|name| Encounter::bundled(name).unwrap());
    for encounter in SOUND.trim().lines().map(open).chain(bundled) {
        assert_eq!(encounter.warnings(&[], &[]).first().map(ToString::to_string), None);
    }
}

#[test]
fn a_setting_can_cause_a_warning() {
    let encounter = Encounter::bundled("warchief").unwrap();
    let warnings = encounter.warnings(&[], &["abilities.war_cry.area.hits=allies"]);
    assert!(warnings[0].to_string().starts_with("warning: this damage can only reach friends"));
}

#[test]
fn a_trigger_with_no_cue_is_told_of_every_cue() {
    let content = r#"units.u = { health = 1, triggers = [{ effects = [{ heal = 1 }] }] }"#;
    let errors = Encounter::from_toml("fight.toml", content).unwrap_err();
    assert_eq!(
        errors.iter().next().unwrap().help(),
        Some("add one of: health, death, after, every")
    );
}
