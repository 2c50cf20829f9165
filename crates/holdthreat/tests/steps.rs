//! The length of a step must not decide a fight.

use holdthreat::{Content, Encounter, EventKind, Millis, World, load};

fn content(name: &str, step: Millis) -> Content {
    Encounter::bundled(name).unwrap().with(&[], &[&format!("rules.step={step}ms")]).unwrap()
}

/// The time and the amount of each blow in the first minute.
fn blows(content: &Content) -> Vec<(Millis, i64)> {
    let mut world = World::new(content, 3);
    let blows = world.advance(60_000).iter().filter_map(|event| match event.kind {
        EventKind::Damage { amount, .. } => Some((event.at, amount)),
        _ => None,
    });
    blows.collect()
}

#[test]
fn any_multiple_of_30_ms_plays_the_very_same_fight() {
    for name in ["warchief", "colossus", "twins", "dungeon"] {
        let usual = blows(&content(name, 30));
        assert!(usual.len() > 100);
        for step in [60, 90, 510, 990] {
            assert!(blows(&content(name, step)) == usual, "{name} at {step} ms");
        }
    }
}

#[test]
fn the_ai_thinks_at_the_same_moments_at_any_step() {
    let thoughts = |step| {
        let mut world = World::new(&content("warchief", step), 3);
        world.explain(true);
        world.advance(5000);
        world.explanations().iter().map(|it| (it.unit, it.at)).collect::<Vec<_>>()
    };
    for step in [5, 16, 50, 100, 1000] {
        assert_eq!(thoughts(step), thoughts(30), "{step} ms");
    }
}

#[test]
fn a_save_from_within_a_time_slice_goes_on_alike() {
    for (step, time) in [(16, 1007), (50, 1000), (50, 1010), (100, 1020)] {
        let mut world = World::new(&content("warchief", step), 3);
        world.advance(time);
        let mut loaded = load(&world.save()).unwrap();
        assert_eq!(loaded.advance(5000), world.advance(5000));
        assert_eq!(loaded.state_hash(), world.state_hash());
    }
}
