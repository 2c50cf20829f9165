//! The JSON questions, which give other languages all that Rust can read.

use holdthreat_content::Encounter;
use holdthreat_engine::World;
use holdthreat_replay::calls::Question;
use holdthreat_replay::minds::Minds;
use serde_json::{Value, json};

fn ask(world: &World, minds: Option<&Minds>, question: Value) -> Result<Value, String> {
    let question: Question = serde_json::from_value(question).map_err(|it| it.to_string())?;
    question.answer(world, None, minds, &|name| world.find(name)).map_err(|it| it.to_string())
}

/// The names of the public methods in some Rust source that take `this` first, without the hidden ones.
fn readers<'a>(source: &'a str, this: &str) -> Vec<&'a str> {
    let items = source.split("\n\n").filter(|item| !item.contains("#[doc(hidden)]"));
    let signatures = items.filter_map(|item| item.split_once("    pub fn ")?.1.split_once('('));
    signatures.filter(|it| it.1.trim_start().starts_with(this)).map(|it| it.0).collect()
}

#[test]
fn whatever_rust_reads_of_a_unit_or_a_world_has_an_answer() {
    let world = World::new(Encounter::bundled("warchief").unwrap().content(), 1);
    let missing = |source, this, questions: &[Value], elsewhere: &str| {
        let answers: Vec<_> =
            questions.iter().map(|it| ask(&world, None, it.clone()).unwrap()).collect();
        let is_answered = |name: &str| {
            let keys = [name.into(), format!("{name}_ms"), format!("{name}s")];
            answers.iter().any(|answer| keys.iter().any(|key| answer.get(key).is_some()))
        };
        let readers = readers(source, this);
        assert!(readers.len() > 15);
        let is_elsewhere = |name: &str| elsewhere.split(' ').any(|it| it == name);
        readers.into_iter().filter(|it| !is_answered(it) && !is_elsewhere(it)).collect::<Vec<_>>()
    };
    let of_a_unit = ["unit", "sheet"].map(|it| json!({ "ask": it, "unit": "tank" }));
    let view = include_str!("../../engine/src/view.rs");
    assert_eq!(missing(view, "self", &of_a_unit, "tooltip relation callout_text"), [""; 0]);

    // These have a question or a function of their own. `coming_events` are the first of the next step's.
    let elsewhere = "can_cast can_cast_within export save state_hash events coming_events explanations content walks \
        unit units changed_units find";
    let source = include_str!("../../engine/src/world.rs");
    assert_eq!(missing(source, "&self", &[json!({ "ask": "world" })], elsewhere), [""; 0]);
}

#[test]
fn a_running_world_says_why_once_it_is_told_to_explain() {
    let mut world = World::new(Encounter::bundled("warchief").unwrap().content(), 1);
    let why = json!({ "ask": "why", "unit": "mage" });
    assert_eq!(ask(&world, None, why.clone()), Err("turn explanations on first".into()));

    let mut minds = Minds::start(&mut world);
    for _ in 0..10 {
        world.advance(500);
        minds.observe(&world);
    }
    let answer = |question| ask(&world, Some(&minds), question).unwrap();
    assert!(answer(why).to_string().contains("casts fireball on warchief"));
    let thoughts = answer(json!({ "ask": "explanations" }));
    let boss = thoughts.as_array().unwrap().iter().find(|it| it["unit"] == "warchief").unwrap();
    assert_eq!(boss["motive"], "threat");
    assert_eq!(answer(json!({ "ask": "relation", "unit": "mage", "other": "warchief" })), "enemy");
    assert_eq!(answer(json!({ "ask": "content" }))["abilities"]["ground_slam"], "Ground Slam");
    assert_eq!(answer(json!({ "ask": "unit", "unit": "warchief" }))["target"], "tank");
}
