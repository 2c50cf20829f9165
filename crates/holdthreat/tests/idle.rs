//! Idle units cost nothing, and a warm step allocates nothing.

use holdthreat::{Encounter, Point, Spawn, World};

/// The warchief fight with nobody able to die or call for help, started by one blow.
fn endless_fight(bystanders: usize) -> World {
    let settings = ["units.*.health=1000000000", "encounter.start=idle", "arena.max=[9000, 9000]"];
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
    world.change(boss, holdthreat::Change::Damage(1, Some(tank))).unwrap();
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
