//! Plays generated parties through generated levels, and [watches](watch) how their brains do.

mod generator;
mod watch;

use holdthreat::*;

/// Plays the world of `seed` to its end. At a mistake, it saves the content for `why` and `watch`.
pub(crate) fn simulate(seed: u64) {
    let text = generator::encounter(seed);
    let encounter = Encounter::from_toml("generated", &text).unwrap();
    let (mut world, mut watch) = (World::new(encounter.content(), seed), watch::Watch::default());
    while world.outcome().is_none() {
        // Seven steps are one thought of every unit.
        world.advance(7 * world.content().step());
        if let Err((mistake, unit)) = watch.check(&world) {
            let file = format!("{}/brains-{seed}.toml", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&file, text).unwrap();
            let (now, thoughts) = (world.now(), last_thoughts(&world, &unit));
            panic!(
                "{unit} {mistake}: why {file} --seed {seed} --unit {unit} --at {now}ms\n{thoughts}"
            );
        }
    }
}

/// Plays the world of `seed` beside one in which every unit thinks at every turn.
pub(crate) fn compare_with_polling(seed: u64) {
    let encounter = Encounter::from_toml("generated", generator::encounter(seed)).unwrap();
    let mut skips = World::new(encounter.content(), seed);
    let mut polls = World::new(&encounter.with(&[], &["rules.sleep=false"]).unwrap(), seed);
    while polls.outcome().is_none() {
        assert_eq!(skips.advance(210), polls.advance(210));
    }
}

/// Plays a world again, and describes the last few thoughts that the unit called `name` had in it.
fn last_thoughts(played: &World, name: &str) -> String {
    let (mut world, mut text) = (World::new(played.content(), played.seed()), String::new());
    world.advance(played.now() - 1000);
    world.explain(true);
    let place = |point: Point| format!("[{:.1}, {:.1}]", point.x, point.y);
    while world.now() < played.now() {
        world.step();
        for thought in world.explanations() {
            let Some(unit) = world.unit(thought.unit).filter(|it| it.name() == name) else {
                continue;
            };
            let target = unit.target().and_then(|id| world.unit(id));
            let target = target.map(|it| it.name() + " at " + &place(it.position()));
            let Steering { errand, spot, way, hazards, .. } = &thought.steering;
            let [spot, way] = [spot, way].map(|point| point.map(place).unwrap_or_default());
            text += &format!(
                "  at {}, on {target:?} ({:?}), {errand:?} {spot} by {way}, among {} hazards\n",
                place(unit.position()),
                thought.holding,
                hazards.len(),
            );
        }
    }
    text
}
