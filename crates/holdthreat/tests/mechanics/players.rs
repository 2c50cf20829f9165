//! A player who only does what the callouts say, as late as a person might.

use std::collections::VecDeque;

use holdthreat::{
    Advice, Change, Command, Encounter, EventKind, Millis, Origin, Point, UnitView, World,
};

/// The fight, with companions who make no mistakes of their own.
fn colossus(seed: u64) -> World {
    let encounter = Encounter::bundled("colossus").unwrap();
    World::new(&encounter.with(&[], &["templates.hero.ai.skill=perfect"]).unwrap(), seed)
}

/// Plays the first towers of `colossus` as `hero`, who sets out for a tower `delay` after being told to. Returns what
/// they were told in turn from then on, and whether a tower went unsoaked.
fn play_towers(seed: u64, hero: &str, delay: Millis) -> (Vec<Advice>, bool) {
    let mut world = colossus(seed);
    let hero = world.find(hero).unwrap();
    world.advance(38_000);
    world.change(hero, Change::Played(true)).unwrap();
    let (mut told, mut sets_out, mut is_unmet) = (Vec::new(), None, false);
    while world.now() < 48_000 {
        let callout = world.unit(hero).unwrap().callout().filter(|it| it.lands < 48_000);
        if let Some(callout) = callout.filter(|it| it.advice == Advice::Soak || !told.is_empty()) {
            told.push(callout.advice);
            if world.now() >= *sets_out.get_or_insert(world.now() + delay) {
                world.command(hero, Command::Move(callout.spot.unwrap())).ok();
            }
        }
        is_unmet |= world.step().iter().any(|it| matches!(it.kind, EventKind::Unmet { .. }));
    }
    told.dedup();
    (told, is_unmet)
}

#[test]
fn a_late_player_is_never_sent_back_out_of_their_tower() {
    let mut soaked = 0;
    for seed in 0..6 {
        for hero in ["hunter#2", "mage", "rogue#1"] {
            for delay in [300, 2500, 3500, 4500] {
                let (told, is_unmet) = play_towers(seed, hero, delay);
                assert!(
                    told.iter().all(|&it| it == Advice::Soak),
                    "{seed} {hero} {delay} {told:?}"
                );
                assert!(delay > 300 || !is_unmet, "{seed} {hero}");
                soaked += told.len();
            }
        }
    }
    assert!(soaked >= 20, "{soaked}");
}

#[test]
fn a_player_outside_a_ring_is_told_to_move_in() {
    let mut world = colossus(1);
    let hunter = world.find("hunter#1").unwrap();
    world.advance(65_000);
    world.change(hunter, Change::Played(true)).unwrap();
    world.change(hunter, Change::Position(Point::new(0.0, -15.0))).unwrap();
    world.advance(2000);
    let hunter = world.unit(hunter).unwrap();
    assert_eq!(hunter.callout_text(&hunter.callout().unwrap()), "Move in close for Rim Quake");
}

/// The areas that catch a player who walks to each spot that they are shown, 0.3 s after it appears.
fn mistakes_of_an_obedient_player(seed: u64, hero: &str) -> Vec<String> {
    let mut world = colossus(seed);
    let hero = world.find(hero).unwrap();
    world.change(hero, Change::Played(true)).unwrap();
    let (mut seen, mut mistakes) = (VecDeque::from([None; 10]), Vec::new());
    while world.now() < 125_000 && world.outcome().is_none() {
        let callout = world.unit(hero).unwrap().callout();
        seen.push_back(callout.filter(|it| it.advice != Advice::StayClear).and_then(|it| it.spot));
        if let Some(spot) = seen.pop_front().flatten() {
            world.command(hero, Command::Move(spot)).ok();
        }
        // A gaze asks for more than walking, and must not end the run.
        world.change(hero, Change::Heal(1000, None)).ok();
        world.step();
        mistakes.extend(world.events().iter().filter_map(|event| match event.kind {
            EventKind::Caught { unit, ability, .. } if unit == hero => {
                Some(format!("{seed} {} at {}", world.content().name(ability), event.at))
            }
            EventKind::Fell { unit, .. } if unit == hero => {
                Some(format!("{seed} fell at {}", event.at))
            }
            _ => None,
        }));
    }
    mistakes.retain(|it| !it.contains("gaze"));
    mistakes
}

#[test]
fn a_player_who_follows_the_spots_is_seldom_led_into_a_mechanic() {
    let seats = (0..8).flat_map(|seed| ["hunter#1", "mage", "rogue#2"].map(|hero| (seed, hero)));
    let mistakes: Vec<_> =
        seats.flat_map(|(seed, hero)| mistakes_of_an_obedient_player(seed, hero)).collect();
    // The cross lands 1.5 s after a knockback, and the plan leaves a player no time to react between those.
    assert!(
        mistakes.len() <= 2 && mistakes.iter().all(|it| it.contains("fault_lines")),
        "{mistakes:?}"
    );
}

#[test]
fn only_a_tether_that_counts_bystanders_tells_them_to_stay_clear() {
    let is_bystander_warned = |condition: &str| {
        let burn = format!("auras.shackle.effects=[{{ damage = 330, when = '{condition}' }}]");
        let content = Encounter::bundled("twins").unwrap().with(&[], &[burn.as_str()]).unwrap();
        let (mut world, mut is_warned) = (World::new(&content, 1), false);
        let mut was_tied = false;
        world.advance(43_000);
        while world.now() < 50_000 {
            world.step();
            let tether = |unit: UnitView| unit.auras().find(|aura| aura.tether.is_some());
            let Some(shackle) = world.units().find_map(tether) else { continue };
            let bystanders = world.units().filter(|&unit| tether(unit).is_none());
            let mut callouts = bystanders.filter_map(|unit| unit.callout());
            is_warned |= callouts.any(|callout| callout.by == Origin::Aura(shackle.aura));
            was_tied = true;
        }
        assert!(was_tied);
        is_warned
    };
    assert!(!is_bystander_warned("distance(target, partner) < 15"));
    assert!(is_bystander_warned("distance(target, partner) < 15 or target.foes(8) > 1"));
}
