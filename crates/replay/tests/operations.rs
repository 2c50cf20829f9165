//! Every row of the table of operations works through the generic forms, with no code of its own.

use holdthreat_content::Encounter;
use holdthreat_engine::operation::{Scope, Signature, Type};
use holdthreat_engine::{Refusal, World};
use holdthreat_replay::calls::{Action, HostCall};
use holdthreat_replay::{Recorder, verify};
use serde_json::{Value, json};

fn encounter() -> Encounter {
    let toml = format!("{}\n[arena.doors.gate]", include_str!("fixtures/content-1.toml"));
    Encounter::from_toml("fight", toml).unwrap()
}

fn example(kind: Type) -> Value {
    match kind {
        Type::Unit => json!("ogre"),
        Type::Team => json!("party"),
        Type::Ability => json!("ignite"),
        Type::Aura => json!("burning"),
        Type::Kind => json!("sentry"),
        Type::Resource => json!("mana"),
        Type::Variable => json!("night"),
        Type::Door => json!("gate"),
        Type::Faction => json!("monsters"),
        Type::Factions => json!(["monsters", "heroes"]),
        Type::Relation => json!("neutral"),
        Type::Flag => json!(true),
        Type::Amount => json!(7),
        Type::Number => json!(0.1),
        Type::Point => json!([1.5, 2]),
        Type::Route => json!([[1, 2], [3, 4, 5]]),
        Type::Heading => json!(33),
        Type::Order => json!({ "focus": "ogre" }),
        Type::Gambits => json!(["foe -> ignite"]),
        Type::School => json!("fire"),
        Type::Level => json!(3),
        Type::Name => json!("armour"),
        Type::Names => json!([]),
        Type::Stats => json!({ "armour": 2 }),
        Type::Definition => json!("abilities.spark = { like = 'ignite' }"),
        Type::Character => {
            let world = World::new(encounter().content(), 1);
            json!(world.export(world.find("mage").unwrap()).unwrap())
        }
    }
}

/// A call of `row`, with or without its optional arguments, and with its name under `tag`.
fn call(row: &Signature, tag: &str, with_optional: bool) -> Value {
    let mut call = json!({ tag: row.name });
    for parameter in row.parameters.iter().filter(|it| with_optional || !it.optional) {
        // A team cannot be its own ally.
        let is_second_team = parameter.kind == Type::Team && call.get("team").is_some();
        call[parameter.name] = if is_second_team { json!("lair") } else { example(parameter.kind) };
    }
    if row.needs_unit() {
        call["unit"] = json!("mage");
    }
    call
}

#[test]
fn every_operation_can_be_called_by_name_recorded_and_replayed() {
    let encounter = encounter();
    for (row, with_optional) in Signature::all().flat_map(|row| [(row, false), (row, true)]) {
        let mut world = World::new(encounter.content(), 5);
        let mut recorder = Recorder::start(&mut world, row.name, Vec::new()).unwrap();
        let call: HostCall = serde_json::from_value(call(row, "call", with_optional)).unwrap();
        let operation = call.operation(&world, &|name| world.find(name)).unwrap();
        assert_eq!(operation.clone().unbind().0, row);
        let result = recorder.on(&mut world).apply(operation);
        assert_ne!(result, Err(Refusal::BadValue), "{}", row.name);
        recorder.on(&mut world).advance(1000).unwrap();

        let file = String::from_utf8(recorder.finish().unwrap()).unwrap();
        let step: Value = serde_json::from_str(file.lines().nth(2).unwrap()).unwrap();
        assert!(step["inputs"].to_string().contains(row.name), "{} is not recorded", row.name);
        let result = verify(file.as_bytes()).unwrap();
        assert!(result.difference.is_none(), "{}: {result:?}", row.name);
    }
}

#[test]
fn a_client_can_send_commands_and_no_other_operation() {
    for row in Signature::all() {
        let is_read = |tag| serde_json::from_value::<Action>(call(row, tag, true)).is_ok();
        assert_eq!(is_read("do"), row.scope == Scope::Command, "{}", row.name);
        assert!(!is_read("change") && !is_read("world"), "{}", row.name);
    }
}

/// Calls share their objects with these fields and messages, on the wire and in recordings.
#[test]
fn no_row_takes_a_name_that_a_format_uses() {
    for row in Signature::all() {
        assert!(!["join", "ready", "refused", "advance"].contains(&row.name), "{}", row.name);
        for name in row.parameters.iter().map(|parameter| parameter.name) {
            let fields = ["call", "unit", "do", "change", "world", "level", "seq"];
            assert!(!fields.contains(&name), "{name} of {}", row.name);
        }
        assert_eq!(Signature::named(row.name, row.needs_unit()), Some(row));
    }
}
