//! Idle units cost nothing, and a warm step allocates nothing.

use holdthreat::{
    Change, Encounter, Event, EventKind, Point, Politics, Relation, Spawn, UnitView, World, bundled,
};

/// The warchief fight with nobody able to die or call for help, started by one blow.
fn endless_fight(bystanders: usize) -> World {
    endless_fight_with(bystanders, "rules.sleep=true")
}

fn endless_fight_with(bystanders: usize, setting: &str) -> World {
    let settings =
        ["units.*.health=1000000000", "encounter.start=idle", "arena.max=[9000, 9000]", setting];
    let content = Encounter::bundled("warchief").unwrap().with(&[], &settings).unwrap();
    let mut world = World::new(&content, 1);
    let (archer, warband) = (content.find("archer").unwrap(), content.find("warband").unwrap());
    for n in 0..bystanders {
        world
            .spawn(Spawn::new(
                archer,
                warband,
                Point::new(500.0 + (n % 100) as f32 * 9.0, 500.0 + (n / 100) as f32 * 9.0),
            ))
            .unwrap();
    }
    let (boss, tank) = (world.find("warchief").unwrap(), world.find("tank").unwrap());
    world.change(boss, Change::Damage(1, Some(tank))).unwrap();
    world
}

#[test]
fn bystanders_add_no_work() {
    let [alone, crowded] = [0, 10_000].map(|bystanders| {
        let mut world = endless_fight(bystanders);
        world.advance(60_000);
        world.work()
    });
    assert!(alone > 1000);
    assert_eq!(alone, crowded);
}

#[test]
fn a_warm_step_allocates_nothing() {
    let mut world = endless_fight(0);
    let mut minutes = |count: usize| {
        allocation_counter::measure(|| (0..count * 2000).for_each(|_| _ = world.step())).count_total
    };
    assert!(minutes(10) > 0);
    assert_eq!(minutes(2), 0);
}

/// The dead are raised each minute, to keep the fight going until its lists have grown.
#[test]
fn nor_does_one_of_any_encounter_with_its_summons_deaths_and_leashes() {
    for name in bundled::names() {
        let mut world = World::new(Encounter::bundled(name).unwrap().content(), 1);
        let mut round = || {
            let dead: Vec<_> =
                world.units().filter(|unit| !unit.is_alive()).map(UnitView::id).collect();
            dead.into_iter().for_each(|id| _ = world.change(id, Change::Revive));
            // A unit that changes team takes a copy of its name with it.
            let changes_team = |it: &Event| matches!(it.kind, EventKind::ChangedTeam { .. });
            let steps = (0..2000).filter(|_| {
                let mut is_excused = false;
                let step = || is_excused = world.step().iter().any(changes_team);
                allocation_counter::measure(step).count_total > 0 && !is_excused
            });
            steps.count()
        };
        let allocating: Vec<_> = (0..40).map(|_| round()).collect();
        // A list that is longer than it has ever been must still grow.
        assert!(allocating[0] > 0 && allocating[30..].contains(&0), "{name}: {allocating:?}");
    }
}

#[test]
fn an_idle_npc_takes_at_most_512_bytes() {
    let text = "encounter.start = 'idle'\nunits.guard = { behaviour = 'aggressive', health = '100 * level', resources.mana = 50 }";
    let content = Encounter::from_toml("camps", text).unwrap().content().clone();
    // Units of one kind and level share a loadout, so scaled monsters take no more than others.
    for (camps, levels) in [(14_000, 1), (20_000, 1), (26_500, 1), (20_000, 60)] {
        let mut world = World::new(&content, 1);
        let memory = allocation_counter::measure(|| {
            for camp in 0..camps {
                let team = world.add_team(None, &[]).unwrap();
                let at = Point::new((camp % 200) as f32 * 70.0, (camp / 200) as f32 * 70.0);
                let mut spawn = Spawn::new(content.find("guard").unwrap(), team, at);
                spawn.level = (levels > 1).then_some(1 + camp as i32 % levels);
                (0..5).for_each(|_| _ = world.spawn(spawn).unwrap());
            }
            (0..20).for_each(|_| _ = world.step());
        });
        let each = memory.bytes_current / (camps * 5);
        assert!((100..=512).contains(&each), "{each} bytes, in {camps} camps of five");
    }
}

#[test]
fn bystanders_are_not_among_the_changed_units() {
    let mut world = endless_fight(10_000);
    world.advance(1000);
    world.step();
    assert_eq!(world.changed_units().count(), 6);
}

#[test]
fn a_war_between_two_factions_wakes_no_third() {
    let text = r#"
        encounter.start = "idle"
        factions = { red = {}, blue = {}, grey = {} }
        behaviours.guard = {}
        units.guard = { behaviour = "guard", health = 100 }
        teams.party = { faction = "red", members = [{ unit = "guard", at = [0, 0] }] }
        teams.blue = { faction = "blue", members = [{ unit = "guard", at = [0, 5] }] }
        teams.grey = { faction = "grey", members = [{ unit = "guard", at = [0, 900] }] }"#;
    let content = Encounter::from_toml("war", text).unwrap().content().clone();
    let [alone, crowded] = [0, 1000].map(|bystanders| {
        let mut world = World::new(&content, 1);
        let (guard, grey) = (content.find("guard").unwrap(), content.find("grey").unwrap());
        for n in 0..bystanders {
            world.spawn(Spawn::new(guard, grey, Point::new(n as f32, 900.0))).unwrap();
        }
        world.advance(5000);
        let before = world.work();
        let [red, blue] = ["red", "blue"].map(|name| content.find(name).unwrap());
        world.realign(Politics::Relation(red, blue, Relation::Enemy)).unwrap();
        world.advance(5000);
        assert_eq!(world.units().filter(|unit| unit.in_combat()).count(), 2);
        world.work() - before
    });
    assert_eq!(alone, crowded);
}

/// With every bystander awake, the world is also large enough for the engine to prefetch.
#[test]
fn bystanders_change_no_event_even_when_awake() {
    let [asleep, awake] = [true, false].map(|sleep| {
        let mut world = endless_fight_with(1000, &format!("rules.sleep={sleep}"));
        let events = world.advance(20_000).to_vec();
        world.validate().unwrap();
        (events, world.changed_units().count())
    });
    assert!(asleep.0 == awake.0 && awake.1 == 1006);
}
