//! Property tests of open-world AI, on randomly generated worlds.

use std::fmt::Write;

use holdthreat::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const RULES: &str = r#"
encounter.start = "idle"
factions = { heroes.enemies = ["red", "blue"], red = {}, blue = {}, grey = {} }
creature_types = { beast = {}, folk = {} }
arena.pits = [{ from = [300, 0], to = [310, 0] }, { from = [310, 0], to = [305, 9] }, { from = [305, 9], to = [300, 0] }]

[behaviours]
plain = {}
roaming = { wander = 8, vision = 140, evade = true }
wary = { temper = "defensive", ambush = true, pursuit = "8s", defence = ["flee", "protect"] }
homely = { territory = 30, wander = 4, defence = ["kite", "heal"], fights = "ranged", line = "back" }

[units]
hero = { player = true, health = 3000, speed = 6, abilities = ["arrow", "pool", "curse"] }
plain = { behaviour = "plain", health = 900, attack = "bite", respawn = "20s", abilities = ["call"] }
roaming = { behaviour = "roaming", type = "beast", health = 900, attack = "bite", abilities = ["curse"] }
wary = { behaviour = "wary", type = "beast", health = 900, attack = "bite", abilities = ["pool"] }
homely = { behaviour = "homely", type = "folk", health = 900, attack = "bite", abilities = ["arrow", "mend"] }
timid = { behaviour = "timid", health = 900 }
imp = { health = 100, attack = "bite" }

[abilities]
bite = { range = "melee", cooldown = "1s", effects = [{ damage = { min = 20, max = 40 } }] }
arrow = { range = 60, cooldown = "2s", projectile = 15, effects = [{ damage = 150 }, { knockback = 2 }] }
pool = { range = 60, cooldown = "9s", area = { circle = 6, lingers = "15s" }, effects = [{ damage = 10 }] }
curse = { range = 60, cooldown = "9s", effects = [{ aura = "cursed" }] }
mend = { cast = "1s", cooldown = "4s", effects = [{ heal = 100 }] }
call = { cooldown = "15s", effects = [{ summon = "imp" }] }

[auras.cursed]
duration = "40s"
every = "2s"
effects = [{ damage = 5 }]
"#;

/// A generated team: (faction, position, members' kinds, whether it patrols, the earlier team that
/// it is allied with).
type Camp = (&'static str, (i32, i32), Vec<&'static str>, bool, Option<Index>);
/// A generated action: (which hero, kind of action, target, position, time until the next action).
type Act = (usize, u8, Index, (f32, f32), Millis);

fn camps() -> impl Strategy<Value = Vec<Camp>> {
    let kinds =
        prop::collection::vec(select(vec!["plain", "roaming", "wary", "homely", "timid"]), 1..5);
    let camp = (
        select(vec!["red", "red", "blue", "grey"]),
        (0..200, 0..200),
        kinds,
        any::<bool>(),
        prop::option::weighted(0.2, any::<Index>()),
    );
    prop::collection::vec(camp, 1..12)
}

fn acts() -> impl Strategy<Value = Vec<Act>> {
    prop::collection::vec(
        (0..2usize, 0..11u8, any::<Index>(), (0.0..200.0f32, 0.0..200.0f32), 0..6000i64),
        1..40,
    )
}

fn world(camps: &[Camp], seed: u64, settings: &[&str]) -> World {
    let mut text = format!(
        "{RULES}\n[teams.heroes]\nfaction = 'heroes'\nmembers = [{{ unit = 'hero', count = 2 }}]\n"
    );
    for (index, (faction, (x, y), kinds, patrols, ally)) in camps.iter().enumerate() {
        writeln!(
            text,
            "[teams.t{index}]\nfaction = '{faction}'\nat = [{x}, {y}]\nmembers = {kinds:?}"
        )
        .unwrap();
        if *patrols {
            writeln!(text, "route = [[{x}, {y}], [{}, {y}], [{x}, {}]]", x + 50, y - 40).unwrap();
        }
        if let Some(ally) = ally.filter(|_| index > 0) {
            writeln!(text, "ally_of = 't{}'", ally.index(index)).unwrap();
        }
    }
    let content =
        Encounter::from_toml("world", text).and_then(|encounter| encounter.with(&[], settings));
    World::new(&content.unwrap_or_else(|errors| panic!("{errors}")), seed)
}

/// Performs each of `acts` in turn, ignoring refusals, and returns every event.
fn play(world: &mut World, acts: &[Act]) -> Vec<Event> {
    let (content, mut events) = (world.content().clone(), Vec::new());
    let everyone: Vec<_> = world.units().map(UnitView::id).collect();
    for &(hero, what, whom, (x, y), wait) in acts {
        let (hero, other) = (everyone[hero], *whom.get(&everyone));
        let (team, near) = world.unit(other).map(|it| (it.team(), it.position())).unwrap();
        let cast = |name| Command::Cast(Intent::new(content.find(name).unwrap()).on(other));
        let _refusal = match what {
            0 => world.command(hero, Command::Move(Point::new(x, y))),
            1 => world.command(hero, Command::Move(near)),
            2 => world.change(
                hero,
                Change::Teleport(Point::new(near.x + x / 5.0 - 20.0, near.y + y / 5.0 - 20.0)),
            ),
            3 => world.change(hero, Change::Teleport(Point { z: 5.0, ..near })),
            4 => world.command(hero, cast("arrow")),
            5 => world.command(hero, cast("pool")),
            6 => world.command(hero, cast("curse")),
            7 => world.change(other, Change::Damage(500, Some(hero))),
            8 | 9 => {
                let pairs =
                    [["red", "grey"], ["blue", "red"], ["grey", "heroes"], ["beast", "folk"]];
                let [a, b] = whom.get(&pairs).map(|name| content.find(name).unwrap());
                let relation = if what == 8 { Relation::Enemy } else { Relation::Neutral };
                world.realign(Politics::Relation(a, b, relation))
            }
            _ if team == content.party() => Ok(()),
            _ => world.realign(Politics::Faction(
                team,
                content.find(if x < 100.0 { "red" } else { "blue" }),
            )),
        };
        events.extend(world.advance(wait));
    }
    events
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn with_the_players_gone_and_no_conflict_everyone_goes_home(
        camps in camps(),
        acts in acts(),
        seed in 0..1000u64,
        at_war in any::<bool>(),
        heroes_leave in any::<bool>(),
    ) {
        let mut world = world(&camps, seed, if at_war { &["factions.red.enemies=blue"] } else { &[] });
        let content = world.content().clone();
        play(&mut world, &acts);
        for hero in ["hero#1", "hero#2"].map(|name| world.find(name).unwrap()) {
            world.change(hero, if heroes_leave { Change::Despawn } else { Change::Health(0) }).ok();
        }
        // Make all three factions friends, which also ends fights between neutrals that began with
        // a stray AoE hit.
        let factions = ["red", "blue", "grey"].map(|name| content.find(name).unwrap());
        for (a, b) in [(0, 1), (0, 2), (1, 2)] {
            world.realign(Politics::Relation(factions[a], factions[b], Relation::Friend)).unwrap();
        }
        world.advance(300_000);
        for unit in world.units() {
            let is_home = matches!(unit.stance(), None | Some(Stance::Idle | Stance::Wandering | Stance::Patrolling | Stance::Following));
            prop_assert!(is_home, "{} is {:?}", unit.name(), unit.stance());
            prop_assert!(!unit.in_combat() && unit.opponents().count() == 0 && unit.cast().is_none(), "{}", unit.name());
        }
    }

    #[test]
    fn sleeping_changes_nothing(camps in camps(), acts in acts(), seed in 0..1000u64, at_war in any::<bool>()) {
        let war = if at_war { "factions.red.enemies=blue" } else { "factions.red.enemies=[]" };
        let [asleep, awake] = ["rules.sleep=true", "rules.sleep=false"].map(|sleep| play(&mut world(&camps, seed, &[war, sleep]), &acts));
        let first = (0..asleep.len().max(awake.len())).map(|n| (asleep.get(n), awake.get(n))).find(|pair| pair.0 != pair.1);
        prop_assert_eq!(first, None);
    }
}

#[test]
fn sleeping_changes_nothing_in_the_bundled_worlds_but_their_cost() {
    for name in ["clash", "dungeon", "warchief", "lich", "dragon"] {
        let [asleep, awake] = ["rules.sleep=true", "rules.sleep=false"].map(|sleep| {
            let mut world =
                World::new(&Encounter::bundled(name).unwrap().with(&[], &[sleep]).unwrap(), 1);
            (world.advance(200_000).to_vec(), world.work())
        });
        assert!(asleep.0 == awake.0 && asleep.1 < awake.1, "{name}");
    }
}
