//! A fight that stays just within what the lab allows it, and one that goes just past.

use holdthreat_content::Encounter;
use holdthreat_engine::World;
use holdthreat_lab::{Batch, test_text};

/// So many units, each of which says so many things a second.
fn chorus(units: usize, sayings: usize) -> String {
    format!(
        "auras.singing = {{ every = '1s', effects = [{}] }}
units.singer = {{ health = 1, auras = ['singing'] }}
teams.choir.members = [{{ unit = 'singer', count = {units} }}]\n",
        "{ say = 'la' },".repeat(sayings)
    )
}

#[test]
fn the_work_of_a_fight() {
    let choir = |seconds: u64| {
        let text = format!("encounter.time_limit = '{seconds}s'\n{}", chorus(250, 64));
        Encounter::from_toml("choir", text).unwrap().content().clone()
    };
    let mut world = World::new(&choir(100), 1);
    (0..100).for_each(|_| _ = world.advance(1000));
    let ends =
        |work: u64| Batch::new("choir", choir(work * 100 / world.work()), 1, 1).run().is_ok();
    assert_eq!([19_700_000, 20_300_000].map(ends), [true, false]);
}

#[test]
fn the_events_of_a_scenario_test() {
    // 5,000 events a second come to 300,000 after a minute.
    let passes = |seconds| {
        let text = format!(
            "units.listener.health = 1\nteams.audience.members = ['listener']\n{}
[[test]]\nname = 'it'\nexpect = [{{ at = '{seconds}s', unit = 'listener', health = 1 }}]",
            chorus(100, 50)
        );
        test_text("t.toml", &text).unwrap()[0].faults.is_empty()
    };
    assert_eq!([59, 61].map(passes), [true, false]);
}
