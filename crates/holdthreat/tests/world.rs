//! Tests of the `World` API as a game uses it: determinism, stale ids and invalid input.

use std::collections::BTreeMap;

use holdthreat::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

fn content(name: &str) -> Content {
    Encounter::bundled(name).unwrap().content().clone()
}

/// Advances the world to `until`, by `stride` in each call, and returns every event.
fn play(world: &mut World, until: Millis, stride: Millis) -> Vec<Event> {
    let mut events = Vec::new();
    while world.now() < until {
        events.extend(world.advance(stride.min(until - world.now())));
    }
    events
}

#[test]
fn how_time_is_cut_into_calls_changes_nothing() {
    for content in bundled::names().map(content) {
        let [by_step, by_frame, at_once] =
            [30, 7, 60_000].map(|stride| play(&mut World::new(&content, 3), 60_000, stride));
        assert!(
            by_step.len() > 100 && by_step == by_frame && by_step == at_once,
            "{}",
            content.about()
        );
        assert_ne!(by_step, play(&mut World::new(&content, 4), 60_000, 30));
    }
}

#[test]
fn a_clone_goes_on_as_the_original_does() {
    let mut world = World::new(&content("lich"), 1);
    play(&mut world, 31_234, 30);
    assert_eq!(play(&mut world.clone(), 90_000, 30), play(&mut world, 90_000, 30));
}

#[test]
fn a_stale_id_is_refused_though_its_slot_is_used_again() {
    let content = content("warchief");
    let mut world = World::new(&content, 1);
    let gone = world.find("mage").unwrap();
    world.change(gone, Change::Despawn).unwrap();
    play(&mut world, 100, 30);
    let new = world
        .spawn(Spawn::new(content.find("mage").unwrap(), content.party(), Point::new(0.0, -9.0)))
        .unwrap();
    assert!(world.unit(gone).is_none() && world.unit(new).unwrap().in_combat());
    assert_eq!(world.command(gone, Command::Stop), Err(Refusal::UnknownUnit));
    assert_eq!(world.change(new, Change::Damage(1, Some(gone))), Err(Refusal::UnknownUnit));
}

#[test]
fn bad_numbers_and_ids_from_other_content_are_refused() {
    let (mut world, other) = (World::new(&content("aggro-models"), 1), content("lich"));
    let mage = world.find("mage").unwrap();
    let results = [
        world.command(mage, Command::Move(Point::new(f32::NAN, 0.0))),
        world.command(mage, Command::Cast(Intent::new(other.find("defile").unwrap()))),
        world.command(
            mage,
            Command::SetGambits(
                mage,
                compile_gambits(&other, ["self: power > 1 -> wait"]).unwrap(),
            ),
        ),
        world.change(mage, Change::Teleport(Point::new(0.0, f32::INFINITY))),
        world.change(mage, Change::Damage(-1, None)),
        world.change(mage, Change::Aura(other.find("chilled").unwrap(), None)),
        world
            .spawn(Spawn::new(other.find("skeleton").unwrap(), other.party(), Point::default()))
            .map(drop),
    ];
    assert_eq!(results, [Err(Refusal::BadValue); 7]);
}

#[test]
fn a_world_can_be_sent_and_shared_between_threads() {
    let world = World::new(&content("warchief"), 1);
    assert_eq!(
        std::thread::scope(|scope| scope.spawn(|| world.units().count()).join().unwrap()),
        6
    );
}

/// Makes one randomly chosen command, change or spawn. The units that it picks may be alive, dead
/// or despawned.
fn make_random_call(
    world: &mut World,
    ids: &[UnitId],
    (what, who, whom, pick, x): (u8, Index, Index, Index, f32),
) {
    let content = world.content().clone();
    let (unit, other, point) = (*who.get(ids), *whom.get(ids), Point::new(x, (x * 7.0) % 30.0));
    let kind = *pick.get(&content.kinds().collect::<Vec<_>>());
    let abilities: Vec<_> =
        content.kinds().flat_map(|kind| content.gambits(kind).unwrap().abilities()).collect();
    let intent = Intent::new(*pick.get(&abilities));
    let order = *pick.get(&[
        Order::Follow,
        Order::Hold,
        Order::Passive,
        Order::Focus(other),
        Order::Pull(other),
    ]);
    let team = world.unit(unit).map_or(content.party(), UnitView::team);
    let _refusal = match what {
        0 => world.command(unit, Command::Cast(intent.on(other))),
        1 => world.command(unit, Command::Cast(intent.at(point))),
        2 => world.command(unit, Command::Move(point)),
        3 => world.command(unit, Command::Target(Some(other))),
        4 => world.command(unit, Command::Order(unit, order)),
        5 => world.command(unit, Command::Cancel),
        6 => world.change(unit, Change::Teleport(point)),
        7 => world.change(unit, Change::Damage(x.abs() as i64 * 200, Some(other))),
        8 => world.change(unit, Change::Heal(500, Some(other))),
        9 => world.change(unit, Change::Health(0)),
        10 => world.change(unit, Change::Revive),
        11 => world.change(unit, Change::Despawn),
        12 => world.change(unit, Change::Threat(other, 5000.0)),
        _ => world.spawn(Spawn::new(kind, team, point)).map(drop),
    };
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_the_host_does_the_events_account_for_all_health(
        name in select(bundled::names().collect::<Vec<_>>()),
        seed in 0..1000u64,
        acts in prop::collection::vec(((0..14u8, any::<Index>(), any::<Index>(), any::<Index>(), -30.0..30.0f32), 1..50), 1..60),
    ) {
        let mut world = World::new(&content(name), seed);
        let mut lost: BTreeMap<UnitId, i64> = world.units().map(|unit| (unit.id(), 0)).collect();
        let mut born: BTreeMap<UnitId, i64> = world.units().map(|unit| (unit.id(), unit.max_health())).collect();
        for (act, wait) in acts {
            make_random_call(&mut world, &lost.keys().copied().collect::<Vec<_>>(), act);
            for _ in 0..wait { for event in world.step().to_vec() { match event.kind {
                    EventKind::Spawned { unit, .. } => _ = born.entry(unit).or_insert(world.unit(unit).unwrap().max_health()),
                    EventKind::Damage { target, amount, .. } => *lost.entry(target).or_default() += amount,
                    EventKind::Healed { target: unit, amount, .. }
                    | EventKind::HealthChanged { unit, amount, .. }
                    | EventKind::Revived { unit, health: amount, .. } => *lost.entry(unit).or_default() -= amount,
                    _ => {} } } } for unit in world.units() {
                prop_assert_eq!(unit.health(), born[&unit.id()] - *lost.entry(unit.id()).or_default(), "{}", unit.name());
                prop_assert!((0..=unit.max_health()).contains(&unit.health()));
                prop_assert!(unit.is_alive() || (unit.cast().is_none() && !unit.in_combat() && unit.auras().count() == 0));
                prop_assert!(unit.opponents().all(|link| world.unit(link.id).is_some_and(|foe| foe.is_alive() && (foe.in_combat() || !link.found))));
            }
        }
    }
}
