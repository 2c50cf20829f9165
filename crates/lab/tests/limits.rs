//! Tests each limit of the lab, just within it and just past it.

use holdthreat_content::Encounter;
use holdthreat_engine::World;
use holdthreat_lab::{Batch, Recipe, Shard, test_text};
use serde_json::Value;

/// Content with `units` units, each of which emits `sayings` events a second.
fn chorus(units: usize, sayings: usize) -> String {
    format!(
        "auras.singing = {{ every = '1s', effects = [{}] }}
units.singer = {{ health = 1, auras = ['singing'] }}
teams.choir.members = [{{ unit = 'singer', count = {units} }}]\n",
        "{ say = 'la' },".repeat(sayings)
    )
}

#[test]
fn a_fight_stops_at_the_work_limit() {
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
fn thirty_fighters_may_do_half_as_much_work_again() {
    let choirs = |seconds: u64| {
        let rivals = "teams.rivals.members = [{ unit = 'singer', count = 15 }]";
        let choir = chorus(15, 64).replace("'1s'", "'50ms'");
        let text = format!("encounter.time_limit = '{seconds}s'\n{choir}{rivals}");
        Encounter::from_toml("choirs", text).unwrap().content().clone()
    };
    let mut world = World::new(&choirs(100), 1);
    (0..100).for_each(|_| _ = world.advance(1000));
    let ends =
        |work: u64| Batch::new("choirs", choirs(work * 100 / world.work()), 1, 1).run().is_ok();
    assert_eq!([29_500_000, 30_500_000].map(ends), [true, false]);
}

#[test]
fn a_scenario_test_stops_at_the_event_limit() {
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

/// How many units have a health curve in a report, and how many samples each curve has.
fn curves(heroes: usize, bosses: usize, seconds: u64) -> (usize, usize) {
    let mut text = format!("encounter = {{ start = 'idle', time_limit = '{seconds}s' }}\n");
    for (team, count, keys) in
        [("party", heroes, "role = 'melee'"), ("foes", bosses, "rank = 'boss'")]
    {
        let names: Vec<_> = (0..count).map(|n| format!("{team}{n}")).collect();
        text += &format!("teams.{team}.members = {names:?}\n");
        text.extend(names.iter().map(|name| format!("units.{name} = {{ health = 1, {keys} }}\n")));
    }
    let mut batch =
        Batch::new("it", Encounter::from_toml("it", text).unwrap().content().clone(), 1, 1);
    batch.count_details(Recipe::new("it", &[], &[]));
    let file = Shard::play(&batch, 1, 1, Batch::run).unwrap().unwrap().text();
    let shard: Value = serde_json::from_str(file.lines().nth(1).unwrap()).unwrap();
    let curves = shard["results"]["tallies"][0]["details"]["curves"].as_array().unwrap();
    let health: Vec<_> = curves.iter().filter(|curve| curve[0][0] == "Health").collect();
    (health.len(), health[0][1].as_array().unwrap().len())
}

#[test]
fn a_report_limits_its_curves_and_their_samples() {
    let drawn = |(heroes, bosses)| curves(heroes, bosses, 1).0;
    assert_eq!([(39, 3), (40, 4), (41, 4), (40, 5)].map(drawn), [42, 44, 44, 44]);
    assert_eq!([599, 600, 601].map(|seconds| curves(1, 1, seconds).1), [599, 600, 301]);
}
