//! Tests of hosted worlds, in which the game owns the level and moves the units.

use holdthreat::*;

const CONTENT: &str = r#"
[encounter]
start = "idle"
[factions]
heroes = { enemies = ["beasts"] }
beasts = {}
[behaviours.guard]
evade = true
[units.hero]
player = true
health = 100000
abilities = ["bolt", "shove"]
[units.wolf]
behaviour = "guard"
health = 1000
respawn = "1s"
attack = "bite"
[abilities]
bite = { range = "melee", cooldown = "1s", effects = [{ damage = 5 }] }
bolt = { cast = "2s", effects = [{ damage = 100 }] }
shove = { effects = [{ knockback = 5 }] }
[teams]
party = { faction = "heroes", members = ["hero"] }
den = { faction = "beasts" }
"#;

/// A level that gives a fixed answer to every line-of-sight query and every reachability query.
struct Level {
    sees: bool,
    reaches: bool,
}

impl Space for Level {
    fn sees(&self, _: Point, _: Point) -> bool {
        self.sees
    }

    fn reaches(&self, _: Point, _: Point) -> bool {
        self.reaches
    }
}

/// Creates a hosted world with a hero at the origin and a wolf `metres` east of it. Returns the
/// world, the hero and the wolf.
fn meeting(metres: f32) -> (World, UnitId, UnitId) {
    let content = Encounter::from_toml("den", CONTENT).unwrap().content().clone();
    let mut world = World::with(&content, Setup::new(1).hosted().empty());
    assert_eq!(world.units().count(), 0);
    let [hero, wolf] = [("hero", "party", 0.0), ("wolf", "den", metres)].map(|(kind, team, x)| {
        world
            .spawn(Spawn::new(
                content.find(kind).unwrap(),
                content.find(team).unwrap(),
                Point::new(x, 0.0),
            ))
            .unwrap()
    });
    (world, hero, wolf)
}

/// Runs the world for `time`, moving its units as a game would whose navigation agents stop half a
/// metre short of their goals. Returns the events.
fn play(world: &mut World, level: &dyn Space, time: Millis) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..time / 30 {
        events.extend(world.within(level).step());
        for walk in world.walks().collect::<Vec<_>>() {
            let (from, to) = (place(world, walk.unit), walk.to);
            let next = from.stepped(to, (walk.speed * 0.03).min(from.distance(to) - 0.5).max(0.0));
            world.within(level).change(walk.unit, Change::Position(next)).unwrap();
        }
    }
    events
}

fn place(world: &World, unit: UnitId) -> Point {
    world.unit(unit).unwrap().position()
}

fn cast(world: &mut World, unit: UnitId, ability: &str, target: UnitId) {
    let intent = Intent::new(world.content().find(ability).unwrap()).on(target);
    world.command(unit, Command::Cast(intent)).unwrap();
}

#[test]
fn the_world_asks_for_a_walk_and_moves_nobody() {
    let (mut world, _, wolf) = meeting(10.0);
    world.advance(5000);
    let walks: Vec<_> = world.walks().map(|walk| (walk.unit, walk.to, walk.speed)).collect();
    assert_eq!(walks, [(wolf, Point::new(2.25, 0.0), 4.5)]);
    assert_eq!(place(&world, wolf), Point::new(10.0, 0.0));
}

#[test]
fn the_level_decides_who_is_seen_and_who_can_be_reached() {
    let (mut world, _, wolf) = meeting(10.0);
    play(&mut world, &Level { sees: false, reaches: true }, 3000);
    assert!(!world.unit(wolf).unwrap().in_combat());

    let events = play(&mut world, &Level { sees: true, reaches: false }, 12_000);
    let gave_up =
        |event: &Event| matches!(event.kind, EventKind::Calmed { why: Calm::Unreachable, .. });
    assert!(events.iter().any(gave_up) && place(&world, wolf) == Point::new(10.0, 0.0));
}

#[test]
fn a_knockback_is_a_request() {
    let (mut world, hero, wolf) = meeting(25.0);
    cast(&mut world, hero, "shove", wolf);
    let thrown = |event: &Event| match event.kind {
        EventKind::Thrown { unit, point, .. } => Some((unit, point)),
        _ => None,
    };
    assert_eq!(world.step().iter().find_map(thrown), Some((wolf, Point::new(30.0, 0.0))));
    assert_eq!(place(&world, wolf), Point::new(25.0, 0.0));
}

#[test]
fn a_small_move_does_not_stop_a_cast_but_a_larger_one_does() {
    let (mut world, hero, wolf) = meeting(25.0);
    cast(&mut world, hero, "bolt", wolf);
    let casting = [0.2, 0.4, 0.6].map(|x| {
        world.change(hero, Change::Position(Point::new(x, 0.0))).unwrap();
        world.unit(hero).unwrap().cast().is_some()
    });
    assert_eq!(casting, [true, true, false]);
}

#[test]
fn a_sleeping_unit_aggroes_when_the_game_moves_it_or_an_enemy_into_range() {
    for moves_the_wolf in [false, true] {
        let (mut world, hero, wolf) = meeting(200.0);
        world.advance(2000);
        let (unit, x) = if moves_the_wolf { (wolf, 10.0) } else { (hero, 190.0) };
        world.change(unit, Change::Position(Point::new(x, 0.0))).unwrap();
        world.advance(500);
        assert!(world.unit(wolf).unwrap().in_combat());
    }
}

#[test]
fn a_leashed_unit_gets_home_though_its_agent_stops_short_and_its_post_stays_put() {
    let (mut world, hero, wolf) = meeting(15.0);
    for _ in 0..5 {
        world.change(hero, Change::Position(Point::default())).unwrap();
        play(&mut world, &OpenGround, 4000);
        assert!(place(&world, wolf).x < 4.0);
        world.change(hero, Change::Position(Point::new(-500.0, 0.0))).unwrap();
        play(&mut world, &OpenGround, 6000);
        assert_eq!(world.unit(wolf).unwrap().stance(), Some(Stance::Idle));
        assert!((14.0..=15.0).contains(&place(&world, wolf).x));
    }
}

#[test]
fn a_patrol_is_walked_by_the_game_at_its_own_pace() {
    let (mut world, ..) = meeting(500.0);
    let route = [Point::new(100.0, 0.0), Point::new(100.0, 90.0)];
    let team = world.add_team(world.content().find("beasts"), &route).unwrap();
    let wolf =
        world.spawn(Spawn::new(world.content().find("wolf").unwrap(), team, route[0])).unwrap();
    play(&mut world, &OpenGround, 20_000);
    assert!(
        place(&world, wolf).distance(Point::new(100.0, 20.0 * 2.25)) < 1.0,
        "{:?}",
        place(&world, wolf)
    );
    assert_eq!(world.unit(wolf).unwrap().stance(), Some(Stance::Patrolling));
}

#[test]
fn a_unit_comes_into_reach_of_someone_above_it_with_or_without_a_level() {
    for level in [None, Some(&OpenGround as &dyn Space)] {
        let (mut world, hero, wolf) = meeting(10.0);
        world.change(hero, Change::Position(Point::default().raised(2.5))).unwrap();
        for _ in 0..200 {
            world.on(level).step();
            for walk in world.walks().collect::<Vec<_>>() {
                let next = place(&world, wolf).stepped(walk.to.raised(0.0), 0.135);
                world.on(level).change(wolf, Change::Position(next)).unwrap();
            }
        }
        assert!(world.unit(hero).unwrap().health() < 100_000);
    }
}

#[test]
fn a_unit_that_the_game_cannot_bring_home_is_put_there() {
    let (mut world, hero, wolf) = meeting(15.0);
    play(&mut world, &OpenGround, 4000);
    world.change(hero, Change::Despawn).unwrap();
    world.advance(limits::WAY_HOME - 500);
    assert_eq!(world.unit(wolf).unwrap().stance(), Some(Stance::Returning));
    assert!(world.advance(1000).iter().any(|event| event.kind.name() == "displaced"));
    assert_eq!(world.unit(wolf).unwrap().stance(), Some(Stance::Idle));
}

#[test]
fn the_game_is_told_where_a_unit_respawns() {
    let (mut world, _, wolf) = meeting(15.0);
    play(&mut world, &OpenGround, 3000);
    world.change(wolf, Change::Health(0)).unwrap();
    let home =
        |event: &Event| matches!(event.kind, EventKind::Displaced { point, .. } if point.x == 15.0);
    assert!(world.advance(1000).iter().any(home));
}

#[test]
fn a_party_that_a_game_moves_wins_as_one_that_moves_itself() {
    let content = Encounter::bundled("warchief").unwrap().content().clone();
    let wins = |hosted| {
        let wins = (0..200).filter(|&seed| {
            let mut setup = Setup::new(seed);
            setup.hosted = hosted;
            let mut world = World::with(&content, setup);
            while world.outcome().is_none() {
                if hosted { _ = play(&mut world, content.arena(), 900) } else { _ = world.step() }
            }
            world.outcome() == Some(Outcome::Win)
        });
        wins.count()
    };
    let (ours, theirs) = (wins(false), wins(true));
    assert!(theirs + 10 >= ours, "{theirs} against {ours}");
}

#[test]
fn any_number_is_safe_as_an_id() {
    let (mut world, hero, wolf) = meeting(15.0);
    world.change(wolf, Change::Despawn).unwrap();
    world.advance(1000);
    assert_eq!(UnitId::from_bits(hero.to_bits()), Some(hero));
    // The second id is the one that the next unit in the wolf's slot will get.
    for bits in [wolf.to_bits(), wolf.to_bits() + (1 << 21), (1 << 53) - 1] {
        let id = UnitId::from_bits(bits).unwrap();
        assert!(world.unit(id).is_none());
        assert_eq!(world.change(id, Change::Position(Point::default())), Err(Refusal::UnknownUnit));
    }
    assert_eq!([0, u64::MAX].map(UnitId::from_bits), [None, None]);
}
