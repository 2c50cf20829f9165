//! A raid that makes no mistakes plays generated mechanics, alone and in pairs, in generated rooms.
//!
//! `FIGHTS=5000 cargo test -p holdthreat --test mechanics -- --nocapture` plays more than the usual
//! few hundred, and `SEED=17 FIGHTS=1` prints the content of one. Every failure counts, although a
//! few pairs cannot be survived at all.

mod generator;
mod players;

use generator::{Fight, Room, generate};
use holdthreat::{Advice, Change, Encounter, Event, EventKind, Millis, Setup, Walk, World};

/// How long each fight is played for.
const LENGTH: Millis = 45_000;

/// Plays a fight as a game does that has its own level, and moves the units itself.
fn play_as_a_game(world: &mut World, room: Room) -> Vec<Event> {
    let (mut events, seconds) = (Vec::new(), world.content().step() as f32 / 1000.0);
    while world.now() < LENGTH {
        let first = events.len();
        events.extend_from_slice(world.within(&room).step());
        let stride = |walk: Walk| {
            (
                walk.unit,
                world.unit(walk.unit).unwrap().position().stepped(walk.to, walk.speed * seconds),
            )
        };
        let thrown = events[first..].iter().filter_map(|event| match event.kind {
            EventKind::Thrown { unit, point, .. } => Some((unit, point)),
            _ => None,
        });
        let moves: Vec<_> = world.walks().map(stride).chain(thrown).collect();
        moves
            .into_iter()
            .for_each(|(unit, to)| world.within(&room).change(unit, Change::Position(to)).unwrap());
    }
    events
}

/// What the raid got wrong in a fight, if anything.
fn fault(fight: &Fight, setup: Setup, settings: &[&str]) -> Option<String> {
    let encounter =
        Encounter::from_toml("generated", &fight.text).unwrap_or_else(|errors| panic!("{errors}"));
    let content = encounter.with(&[], settings).unwrap();
    let mut world = World::with(&content, setup);
    let events = if world.is_hosted() {
        play_as_a_game(&mut world, fight.room)
    } else {
        world.advance(LENGTH).to_vec()
    };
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
fn failure_rate(count: usize, setup: fn(u64) -> Setup, settings: &[&str]) -> f64 {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().expect(name));
    let (first, fights) = (setting("SEED", 0), setting("FIGHTS", 400));
    let fails = |&seed: &u64| {
        let fight = generate(seed, count);
        if fights == 1 {
            println!("{}", fight.text);
        }
        let fault = fault(&fight, setup(seed), settings);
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
    assert!(failure_rate(1, Setup::new, &[]) <= 0.02);
}

#[test]
fn a_perfect_raid_plays_pairs_of_mechanics() {
    assert!(failure_rate(2, Setup::new, &[]) <= 0.02);
}

#[test]
fn a_raid_that_ignores_mechanics_fails_most_pairs() {
    assert!(failure_rate(2, Setup::new, &["templates.hero.ai.dodge=false"]) > 0.8);
}

#[test]
fn a_perfect_raid_plays_pairs_on_a_games_own_level() {
    assert!(failure_rate(2, |seed| Setup::new(seed).hosted(), &[]) <= 0.02);
}

#[test]
fn a_player_is_told_to_stack_and_where() {
    let mut world = World::new(Encounter::bundled("colossus").unwrap().content(), 1);
    let mage = world.find("mage").unwrap();
    world.change(mage, Change::Played(true)).unwrap();
    world.advance(15_000);
    let (mage, marker) = (world.unit(mage).unwrap(), world.zones().next().unwrap());
    let (callout, priest) = (mage.callout().unwrap(), world.unit(marker.follows.unwrap()).unwrap());
    assert_eq!(
        (callout.advice, callout.with, callout.lands),
        (Advice::Stack, marker.follows, marker.lands)
    );
    assert_eq!(mage.callout_text(&callout), format!("Stack on {}", priest.label()));
    assert!(callout.spot.unwrap().distance(priest.callout().unwrap().spot.unwrap()) < 5.0);
}
