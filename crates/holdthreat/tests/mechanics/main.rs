//! A raid that makes no mistakes plays generated mechanics, alone and in pairs, in generated rooms.
//!
//! `FIGHTS=5000 cargo test -p holdthreat --test mechanics -- --nocapture` plays more than the usual
//! few hundred, and `SEED=17 FIGHTS=1` prints the content of one. Every failure counts, although a
//! few pairs cannot be survived at all.

mod generator;

use generator::{Fight, generate};
use holdthreat::{Encounter, EventKind, Setup, World};

/// What the raid got wrong in a fight, if anything.
fn fault(fight: &Fight, setup: Setup, settings: &[&str]) -> Option<String> {
    let encounter =
        Encounter::from_toml("generated", &fight.text).unwrap_or_else(|errors| panic!("{errors}"));
    let content = encounter.with(&[], settings).unwrap();
    let mut world = World::with(&content, setup);
    let events = world.advance(45_000).to_vec();
    let fall = events.iter().find(|event| matches!(event.kind, EventKind::Died { .. }));
    fall.map(|event| format!("a hero died at {} ms", event.at)).or_else(|| {
        fight.allowances.iter().find_map(|allowance| {
            let amounts = events.iter().filter_map(|event| match event.kind {
                EventKind::Damage { by, amount, .. }
                    if content.origin_name(by) == allowance.name =>
                {
                    Some(amount)
                }
                _ => None,
            });
            let (hits, most) = (amounts.clone().count(), amounts.max().unwrap_or(0));
            (hits > allowance.hits || most > allowance.amount)
                .then(|| format!("{hits} hits of up to {most}, against {allowance:?}"))
        })
    })
}

/// The fraction of fights with `count` mechanics that the raid gets wrong.
fn failure_rate(count: usize, settings: &[&str]) -> f64 {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().expect(name));
    let (first, fights) = (setting("SEED", 0), setting("FIGHTS", 400));
    let fails = |&seed: &u64| {
        let fight = generate(seed, count);
        if fights == 1 {
            println!("{}", fight.text);
        }
        let fault = fault(&fight, Setup::new(seed), settings);
        if let Some(fault) = fault.as_ref().filter(|_| settings.is_empty()) {
            println!("SEED={seed} {:?}: {fault}", fight.kinds);
        }
        fault.is_some()
    };
    let failed = (first..first + fights).filter(fails).count();
    println!("{failed} of {fights} fights with {count} mechanics failed, with {settings:?}");
    failed as f64 / fights as f64
}

#[test]
fn a_perfect_raid_plays_single_mechanics() {
    assert!(failure_rate(1, &[]) <= 0.02);
}

#[test]
fn a_perfect_raid_plays_pairs_of_mechanics() {
    assert!(failure_rate(2, &[]) <= 0.02);
}

#[test]
fn a_raid_that_ignores_mechanics_fails_most_pairs() {
    assert!(failure_rate(2, &["templates.hero.ai.dodge=false"]) > 0.8);
}
