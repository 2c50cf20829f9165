//! Paths, doors and patrols on maps, and the optional answers of a game's own level.

use std::cell::RefCell;
use std::collections::BTreeSet;

use holdthreat::*;

/// Loads `toml` on the Moving AI map that `rows` draw.
fn on_map(rows: &[impl AsRef<str>], toml: &str) -> Content {
    let tiles: Vec<_> = rows.iter().map(AsRef::as_ref).collect();
    let map =
        format!("height {}\nwidth {}\nmap\n{}", tiles.len(), tiles[0].len(), tiles.join("\n"));
    let toml = format!("arena.map = 'a.map'\n{toml}");
    let read = |path: &str| Ok(if path == "a.map" { &map } else { &toml }.clone().into());
    Encounter::from_assets("a.toml", read)
        .unwrap_or_else(|errors| panic!("{errors}"))
        .content()
        .clone()
}

/// The length of the shortest walk from `start` to each tile, by steps to the eight neighbours that cut no corner.
fn grid_lengths(is_open: impl Fn(i32, i32) -> bool, side: i32, start: i32) -> Vec<f32> {
    let mut lengths = vec![f32::INFINITY; (side * side) as usize];
    let mut waiting = BTreeSet::from([(0, start)]);
    while let Some((length, tile)) = waiting.pop_first() {
        let (length, x, y) = (f32::from_bits(length), tile % side, tile / side);
        if length < lengths[tile as usize] {
            lengths[tile as usize] = length;
            for (east, north) in (0..9).map(|it| (it % 3 - 1, it / 3 - 1)) {
                if is_open(x + east, y + north) && is_open(x + east, y) && is_open(x, y + north) {
                    let step = ((east * east + north * north) as f32).sqrt();
                    waiting.insert(((length + step).to_bits(), tile + north * side + east));
                }
            }
        }
    }
    lengths
}

#[test]
fn paths_on_random_maps_are_clear_and_no_longer_than_the_grids_best() {
    const SIDE: i32 = 24;
    let (mut walked, mut cut_off) = (0, 0);
    for seed in 0..40 {
        let (mut rng, tile) = (fastrand::Rng::with_seed(seed), [1.0, 0.25, 3.0][seed as usize % 3]);
        let mut row =
            |_| (0..SIDE).map(|_| if rng.u64(..100) < 5 + seed { '@' } else { '.' }).collect();
        let rows: Vec<String> = (0..SIDE).map(&mut row).collect();
        let content = on_map(&rows, &format!("arena.tile = {tile}"));
        let is_open = |x: i32, y: i32| {
            rows.get((SIDE - 1 - y) as usize).and_then(|row| row.as_bytes().get(x as usize))
                == Some(&b'.')
        };
        let middle = |at: i32| {
            Point::new(((at % SIDE) as f32 + 0.5) * tile, ((at / SIDE) as f32 + 0.5) * tile)
        };
        let start =
            (SIDE * SIDE / 2 + SIDE / 2..).find(|it| is_open(it % SIDE, it / SIDE)).unwrap();
        for (goal, best) in (0..).zip(grid_lengths(is_open, SIDE, start)) {
            let (mut at, goal, mut length) = (middle(start), middle(goal), 0.0);
            assert_eq!(
                content.arena().reaches(at, goal),
                best.is_finite(),
                "seed {seed}: {goal:?}"
            );
            while at != goal && best.is_finite() {
                let next = content.arena().next_waypoint(None, at, goal).unwrap();
                length += at.distance(next);
                assert!(length <= best * tile + 0.002, "seed {seed}: {goal:?}");
                while at != next {
                    at = at.stepped(next, 0.05 * tile);
                    let near = |x: f32, y: f32| {
                        is_open((at.x / tile + x) as i32, (at.y / tile + y) as i32)
                    };
                    assert!(
                        [-0.05, 0.05].iter().all(|&x| near(x, -0.05) && near(x, 0.05)),
                        "seed {seed}: {at:?}"
                    );
                }
            }
            *if best.is_finite() { &mut walked } else { &mut cut_off } += 1;
        }
    }
    assert!(walked > 10_000 && cut_off > 5000, "{walked}, {cut_off}");
}

#[test]
fn a_party_clears_random_caves_with_nobody_stuck() {
    const SIDE: i32 = 40;
    for seed in 0..90 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut row =
            |_| (0..SIDE).map(|_| if rng.u64(..100) < 5 + seed % 30 { '@' } else { '.' }).collect();
        let rows: Vec<String> = (0..SIDE).map(&mut row).collect();
        let is_open = |x: i32, y: i32| {
            rows.get((SIDE - 1 - y) as usize).and_then(|row| row.as_bytes().get(x as usize))
                == Some(&b'.')
        };
        let starts = (SIDE * SIDE / 2 + SIDE / 2..).filter(|it| is_open(it % SIDE, it / SIDE));
        let connected = |start| {
            let lengths = (0..).zip(grid_lengths(is_open, SIDE, start));
            lengths.filter(|it| it.1.is_finite()).map(|it| it.0).collect::<Vec<i32>>()
        };
        let tiles = starts.map(connected).find(|tiles| tiles.len() > 200).unwrap();
        let mut point =
            |_| rng.choice(&tiles).map(|at| [at % SIDE, at / SIDE].map(|it| it as f32 + 0.5));
        let route: Vec<_> = (0..25).filter_map(&mut point).collect();
        let camp = |(index, at)| {
            let unit = ["rat", "slinger"][index % 2];
            format!(
                "teams.camp{index} = {{ faction = 'vermin', members = {{ unit = '{unit}', at = {at:?} }} }}\n"
            )
        };
        let camps: String = route.iter().enumerate().skip(1).map(camp).collect();
        let toml = format!(
            "include = 'heroes'
             encounter = {{ start = 'idle', time_limit = '6min' }}
             factions = {{ heroes.enemies = ['vermin'], vermin = {{}} }}
             behaviours.shy = {{ social = 4, wander = 2, evade = true }}
             abilities.nip = {{ range = 'melee', cooldown = '2s', effects = [{{ damage = 1 }}] }}
             abilities.pebble = {{ range = 12, cooldown = '2s', effects = [{{ damage = 1 }}] }}
             templates.anyone.keep_apart = {}
             units.rat = {{ like = 'anyone', health = 300, behaviour = 'shy', attack = 'nip' }}
             units.slinger = {{ like = 'rat', attack = 'pebble' }}
             units.a.like = ['warrior', 'anyone']
             units.b.like = ['priest', 'anyone']
             units.c.like = ['rogue', 'anyone']
             units.d.like = ['mage', 'anyone']
             teams.party = {{ faction = 'heroes', at = {:?}, route = {route:?}, members = ['a', 'b', 'c', 'd'] }}
             {camps}",
            seed % 3 > 0,
            route[0],
        );
        let mut world = World::new(&on_map(&rows, &toml), seed);
        let survivors = |world: &World| world.units().filter(|unit| unit.is_alive()).count();
        while world.outcome().is_none() && survivors(&world) > 4 {
            world.step();
        }
        assert_eq!((survivors(&world), world.outcome()), (4, None), "seed {seed}");
    }
}

#[test]
fn the_leader_of_a_march_gets_to_a_waypoint_that_someone_stands_on() {
    let toml = "encounter.start = 'idle'
        units = { tank = { role = 'tank', health = 1, keep_apart = true }, statue = { health = 1, radius = 2 } }
        teams.party = { at = [0, 0], route = [[0, 0], [5, 0], [30, 0]], members = ['tank'] }
        teams.square = { faction = 'village', members = { unit = 'statue', at = [5, 0] } }
        factions.village = {}";
    let mut world = World::new(Encounter::from_toml("march", toml).unwrap().content(), 1);
    world.advance(4000);
    assert!(positions(&world)[0].x > 10.0);
}

#[test]
fn nobody_sees_between_tiles_that_touch_at_a_corner() {
    let content = on_map(&["@.", ".@"], "");
    assert!(!content.arena().sees(Point::new(0.5, 0.5), Point::new(1.5, 1.5)));
}

/// A patrol of five on a route whose two waypoints have a wall between them, with one doorway off to the side.
fn patrol() -> World {
    let row = |y| format!("{0}{1}{0}", ".".repeat(20), if y == 4 { '.' } else { '@' });
    let content = on_map(
        &(0..20).map(row).collect::<Vec<_>>(),
        "encounter.start = 'idle'
         arena.doors.gate = { from = [20.5, 15], to = [20.5, 16], open = true }
         units.guard = { health = 1, behaviour = 'defensive', keep_apart = true }
         teams.watch = { route = [[6, 6], [35, 6], [35, 16], [6, 16]], members = { unit = 'guard', count = 5 } }",
    );
    World::new(&content, 1)
}

fn positions(world: &World) -> Vec<Point> {
    world.units().map(UnitView::position).collect()
}

#[test]
fn a_flocking_patrol_passes_a_doorway_in_single_file_and_spreads_out_again() {
    let (mut world, mut crossings, mut is_spread) = (patrol(), 0, false);
    let content = world.content().clone();
    while world.now() < 120_000 {
        let before = positions(&world);
        world.step();
        let after = positions(&world);
        for (index, (&from, &to)) in before.iter().zip(&after).enumerate() {
            assert!(
                content.definitions().arena.is_clear(from, to) && from.distance(to) < 0.3,
                "{from:?} to {to:?}"
            );
            // Members are a metre apart along the way, which is under half of that across its sharpest corner.
            assert!(after[..index].iter().all(|other| other.distance(to) > 0.4), "{after:?}");
            crossings += usize::from((from.x < 20.5) != (to.x < 20.5));
        }
        is_spread |= after.iter().all(|it| (8.0..14.0).contains(&it.y))
            && (after[1].x - after[2].x).abs() > 1.4;
    }
    assert!(crossings >= 30 && is_spread, "{crossings}");
    let mut loaded = load(&world.save()).unwrap();
    [&mut loaded, &mut world].into_iter().for_each(|world| _ = world.advance(9000));
    assert_eq!(positions(&loaded), positions(&world));
}

#[test]
fn a_patrol_waits_while_a_door_bars_its_way() {
    let mut world = patrol();
    let gate = world.content().find("gate").unwrap();
    world.advance(2000);
    world.set_door(gate, false).unwrap();
    world.advance(2000);
    let (mut world, waiting) = (load(&world.save()).unwrap(), positions(&world));
    world.advance(30_000);
    assert_eq!((positions(&world), world.doors().collect()), (waiting, vec![(gate, false)]));
    world.set_door(gate, true).unwrap();
    let has_passed = |world: &World| positions(world).iter().all(|at| at.x > 25.0);
    assert!((0..60).any(|_| {
        world.advance(1000);
        has_passed(&world)
    }));
}

#[test]
fn units_that_keep_apart_surround_their_foe() {
    let closest = |keeps_apart: bool| {
        let toml = format!(
            "units.hero = {{ player = true, health = 1e9 }}
             units.rat = {{ health = 1, attack = 'bite', keep_apart = {keeps_apart} }}
             abilities.bite = {{ range = 'melee', cooldown = '1s', effects = [{{ damage = 1 }}] }}
             teams.party.members = {{ unit = 'hero', at = [0, 0] }}
             teams.rats.members = {{ unit = 'rat', count = 10, at = [0, 40] }}"
        );
        let mut world = World::new(Encounter::from_toml("rats", toml).unwrap().content(), 1);
        world.advance(15_000);
        let rats = positions(&world).split_off(1);
        assert_eq!(world.advance(5000).iter().filter(|it| it.kind.name() == "damage").count(), 50);
        assert_eq!(positions(&world)[1..], rats);
        let gaps = rats
            .iter()
            .enumerate()
            .flat_map(|(index, rat)| rats[..index].iter().map(|it| it.distance(*rat)));
        gaps.fold(f32::MAX, f32::min)
    };
    assert!(closest(false) < 0.3 && closest(true) >= 1.0, "{}, {}", closest(false), closest(true));
}

#[test]
fn the_contents_teams_and_the_games_keep_their_ids_past_the_first_thousand() {
    let content = |first: usize| {
        let team = |n| format!("teams.t{n} = {{ at = [{n}, 0], members = 'a' }}\n");
        let toml = format!(
            "encounter.start = 'idle'\nunits.a.health = 1\n{}",
            (first..1200).map(team).collect::<String>()
        );
        Encounter::from_toml("teams", toml).unwrap().content().clone()
    };
    let mut world = World::new(&content(0), 1);
    let added = world.add_team(None, &[]).unwrap();
    let guest = world
        .spawn(Spawn::new(world.content().find("a").unwrap(), added, Point::default()))
        .unwrap();
    let [one, other] = ["a#1100", "a#1200"].map(|name| world.find(name).unwrap());
    assert_eq!((added.to_bits(), world.teams().count()), (1000, 1201));
    assert_eq!(world.unit(one).unwrap().relation(world.unit(other).unwrap()), Relation::Enemy);
    assert_eq!(load(&world.save()).unwrap().state_hash(), world.state_hash());
    for world in [load_into(&world.save(), &content(500)), reload(&world, &content(500))] {
        let world = world.unwrap().world;
        let team = |unit| world.unit(unit).unwrap().team();
        assert_eq!((world.content().name(team(other)), team(guest)), ("t1199", added));
        world.validate().unwrap();
    }
}

/// A game's level with the walls of an arena. It notes who asks about sight.
struct Level {
    walls: Content,
    tells_paths: bool,
    askers: RefCell<BTreeSet<Option<UnitId>>>,
}

impl Space for Level {
    fn sees(&self, from: Point, to: Point) -> bool {
        self.walls.arena().sees(from, to)
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.walls.arena().reaches(from, to)
    }

    fn sees_for(&self, asker: Option<UnitId>, from: Point, to: Point) -> bool {
        self.askers.borrow_mut().insert(asker);
        self.sees(from, to)
    }

    fn next_waypoint(&self, asker: Option<UnitId>, from: Point, to: Point) -> Option<Point> {
        self.walls.arena().next_waypoint(asker, from, to).filter(|_| self.tells_paths)
    }

    fn nearest_walkable(&self, asker: Option<UnitId>, point: Point) -> Option<Point> {
        self.walls.arena().nearest_walkable(asker, point).filter(|_| self.tells_paths)
    }
}

#[test]
fn brains_take_cover_in_a_game_that_tells_its_paths_and_a_recording_replays_that() {
    let load = |toml: &str| Encounter::from_toml("a", toml).unwrap().content().clone();
    let content = load(
        "units.boss = { health = 1e9, speed = 0, gambits = ['self -> nova'] }
         units.mage = { role = 'ranged', health = 1000, gambits = ['target -> bolt'] }
         abilities.nova = { target = 'self', cast = '6s', cooldown = '10s', area.circle = 100, effects = [{ damage = 100 }] }
         abilities.bolt = { cast = '1s', effects = [{ damage = 1 }] }
         teams = { party.members = { unit = 'mage', at = [0, -7] }, foes.members = { unit = 'boss', at = [0, 0] } }",
    );
    for tells_paths in [false, true] {
        let walls = load("arena.walls = { from = [-6, -9], to = [6, -9] }");
        let (level, mut world) =
            (Level { walls, tells_paths, askers: RefCell::default() }, World::new(&content, 1));
        let mut recorder = replay::Recorder::start(&mut world, "cover", Vec::new()).unwrap();
        let [mage, boss] = ["mage", "boss"].map(|name| world.find(name));
        let mut meets_the_wall = false;
        for _ in 0..1000 {
            recorder.on(&mut world).within(&level).step().unwrap();
            let at = world.unit(mage.unwrap()).unwrap().position();
            meets_the_wall |= !level.walls.definitions().arena.is_walkable(at);
        }
        // Without the game's paths, the engine can only walk straight.
        assert_eq!(meets_the_wall, !tells_paths);
        assert!(!tells_paths || world.unit(mage.unwrap()).unwrap().health() == 1000);
        assert!(level.askers.borrow().is_superset(&[mage, boss].into()));
        assert!(replay::verify(&recorder.finish().unwrap()[..]).unwrap().difference.is_none());
    }
}
