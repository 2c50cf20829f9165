//! The error messages for invalid content, and the text that each one underlines.

use holdthreat_content::{Encounter, Error, Errors, compile_gambits};

const BASE: &str = r#"
[abilities.heal]
effects = [{ heal = 5 }]
[abilities.zap]
effects = [{ damage = 5 }]
[auras.venom]
type = "poison"
[units.cleric]
health = 10
"#;

fn errors(more: &str) -> Errors {
    Encounter::from_toml("fight.toml", format!("{BASE}{more}")).expect_err(more)
}

/// Each error as `underlined text | message | help`.
fn summary(errors: &Errors) -> Vec<String> {
    let line =
        |e: &Error| [e.text().unwrap_or(""), e.message(), e.help().unwrap_or("")].join(" | ");
    errors.iter().map(line).collect()
}

/// One case a line, as `content to add => text that must be underlined => part of the message`. A
/// `;` in the content stands for a new line.
const FAULTS: &str = r#"
helth = 5 => helth => did you mean `health`?
armor = 5 => armor => did you mean `armour`?
role = "tnak" => "tnak" => did you mean `tank`?
crit = 25 => 25 => write "25%"
speed = -1 => -1 => must be from 0 to 1000
speed = nan => nan => must be from
level = 1.5 => 1.5 => whole number
player = "yes" => "yes" => true or false
like = "clerc" => "clerc" => did you mean `cleric`?
like = "cleric" => "cleric" => like itself
equipment = ["hat"] => "hat" => no equipment `hat`
attack = "zap" => attack => needs a `cooldown`
attributes = { wit = 1 } => wit => declare it under [attributes]
threat = { melee_margin = "90%" } => "90%" => must be from 1
gambits = ["ally: has posion -> heal"] => posion => did you mean `poison`?
gambits = ["ally: helth < 5 -> heal"] => helth => did you mean `health`?
gambits = ["alyl -> heal"] => alyl => did you mean `ally`?
gambits = ["ally -> heal | hael"] => hael => did you mean `heal`?
gambits = ["ally: is heeler -> heal"] => heeler => did you mean `healer`?
gambits = ["ally: health < -> heal"] => -> => expected a number
gambits = ["ally: 1 < health < 5 -> heal"] => < => cannot be chained
gambits = ["ally: best triage -> zap"] => zap => with a `heal` effect
gambits = ["foe: foes(3, foes(3) > 1) -> zap"] => foes => inside another
[units.empty];speed = 1 => [units.empty] => needs `health`
[abilities.x];cast = 1500 => 1500 => write "1500s" or "1500ms"
[abilities.x];cast = "1,5s" => "1,5s" => not a time
[abilities.x];cast = "-1s" => "-1s" => must be from 0s
[abilities.x];cast = 1.5s => 1.5s => quote
[abilities.x];effects = [{ damage = { min = 5, max = 1 } }] => { min = 5, max = 1 } => more than `max`
[abilities.x];effects = [{ damage = -5 }] => -5 => must be from 0
[abilities.x];effects = [{ damage = 1, heal = 1 }] => { damage = 1, heal = 1 } => cannot go together
[abilities.x];effects = [{ damge = 1 }] => damge => did you mean `damage`?
[abilities.x];effects = [{ heal = 1, stacks = 2 }] => stacks => does nothing for `heal`
[abilities.x];effects = [{ add_threat = "5%" }] => "5%" => a percentage of what?
[abilities.x];area = { delay = "1s" } => { delay = "1s" } => needs a shape
[auras.x];every = "0s";effects = [{ damage = 1 }] => "0s" => must be from 50ms
[auras.x];effects = [{ damage = 1 }] => effects => need `every`
[auras."a\u001b"] => "a\u001b" => no control characters
[attributes];health = 1 => health => already means something
[arena];pillars = [{ at = [0, 1] }];[teams.a];members = [{ unit = "cleric", at = [0, 0] }] => [0, 0] => in a wall
[variants.v];set = { "units.clerc.health" = 1 } => clerc => did you mean `cleric`?
[variants.v];set = { units.clerc.health = 1 } => clerc => did you mean `cleric`?
[variants.v];set = { "units.cleric.helth" = 1 } => helth => did you mean `health`?
gambits = ["ally: health < 0.3 -> heal"] => 0.3 => write 30%
abilities = [heal, "zap"] => heal => needs plain quotes
attributes = { fire_resistance = 50 } => attributes => write "50%"
[abilities.x];target = "ground";effects = [{ damage = 1 }] => target => needs an `area`
[abilities.x];target = "ally";effects = [{ damage = 1 }] => target => friends cannot be damaged
[auras.x];duration = "1s";every = "2s";effects = [{ damage = 1 }] => every => before its first tick
[teams.a];ally_of = "nobody" => "nobody" => no team or member
behaviour = "timid";[arena];pillars = [{ at = [0, 5] }];[teams.a];route = [[0, 0], [0, 9]];members = ["cleric"] => [[0, 0], [0, 9]] => into a wall
attack = "x";[abilities.x];cooldown = 2 => 2 => needs a unit
attack = "x";[abilities.x];cooldwn = "2s" => cooldwn => did you mean `cooldown`?
[units.novice];like = "clerc" => "clerc" => did you mean `cleric`?
[arena];pillars = [{ at = [0, "far"] }];[teams.a];members = [{ unit = "cleric", at = [0, 0] }] => "far" => expected
[teams.a];route = [[0, 0], [0, "far"]];members = ["cleric"] => "far" => expected
[teams.a];members = [{ unit = "clerc", name = "lead" }];[teams.b];ally_of = "lead" => "clerc" => did you mean `cleric`?
[variants.v];with = ["w"] => "w" => no variant `w`
"#;

#[test]
fn each_fault_is_one_error_under_the_text_to_blame() {
    for line in FAULTS.trim().lines() {
        let [content, underlined, says] = line.split(" => ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let found = summary(&errors(&content.replace(';', "\n")));
        assert_eq!(found.len(), 1, "{content}: {found:#?}");
        assert!(
            found[0].starts_with(&format!("{underlined} | ")) && found[0].contains(says),
            "{content}: {}",
            found[0]
        );
    }
}

#[test]
fn all_errors_come_at_once_with_their_lines() {
    let found = errors(
        "gambits = [\n  \"ally: has posion -> hael\",\n]\n[abilities.x]\ncast = 2s\ncooldwn = \"1s\"\n",
    );
    let places: Vec<_> = found.iter().map(|error| error.place().unwrap()).collect();
    assert_eq!(places, [11, 11, 14, 15].map(|line| ("fight.toml", line)));
    let shown = found.to_string();
    let first = "\
error: there is no aura `posion`
  --> fight.toml:11:14
   |
11 |   \"ally: has posion -> hael\",
   |              ^^^^^^
   |
   = help: did you mean `poison`?";
    assert!(shown.starts_with(first) && shown.ends_with("4 errors"), "{shown}");
}

#[test]
fn a_setting_that_names_nothing_is_an_error() {
    let encounter = Encounter::bundled("warchief").unwrap();
    for (setting, says) in [
        ("units.warchif.health=5", "did you mean `warchief`?"),
        ("unit.warchief.health=5", "did you mean `units`?"),
        ("units.warchief.helth=5", "did you mean `health`?"),
        ("units.warchief.health.max=5", "is a plain value"),
        ("abilities.axe.effects.1.damage=5", "a list of 1"),
        ("include=x", "cannot be set"),
        ("units.warchief.health", "expected PATH=VALUE"),
        ("units.warchief.health=lots", "expected a whole number"),
        ("=5", "unknown key"),
    ] {
        let found = summary(&encounter.with(&[], &[setting]).unwrap_err());
        assert!(found.len() == 1 && found[0].contains(says), "{setting}: {found:?}");
    }
    assert!(
        summary(&encounter.with(&["no-dodge+no-margn"], &[]).unwrap_err())[0]
            .contains("`no-margin`?")
    );
}

#[test]
fn content_made_to_explode_is_refused() {
    let fan =
        |n: usize| format!("templates.t{n}.like = [{}]\n", format!("'t{}',", n + 1).repeat(50));
    let templates = (0..8).map(fan).collect::<String>() + "templates.t8 = {}";
    for content in [
        templates,
        format!("a = {}", "[".repeat(100_000)),
        format!("{}b = 1", "a.".repeat(100_000)),
    ] {
        assert!(Encounter::from_toml("bomb", content).is_err());
    }
}

#[test]
fn gambits_compiled_for_a_game_report_their_own_lines() {
    let content = Encounter::bundled("warchief").unwrap().content().clone();
    assert_eq!(compile_gambits(&content, ["ally -> big_heal"]).unwrap().lines().len(), 1);
    let errors = compile_gambits(&content, ["ally -> big_heal", "ally -> big_hael"]).unwrap_err();
    assert_eq!(
        errors.iter().map(|error| error.place().unwrap().0).collect::<Vec<_>>(),
        ["gambit 2"]
    );
}
