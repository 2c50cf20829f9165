//! Tests each run-time limit of the engine, both exactly at the limit and one past it.

use holdthreat::limits::{self, Limit};
use holdthreat::*;

/// Creates a world with a hero at the origin. `act` is the TOML keys of the hero's only ability,
/// and `more` is extra content.
fn stage(act: &str, more: &str) -> (World, UnitId) {
    let text = format!(
        "encounter.start = 'idle'
         factions = {{ heroes.enemies = ['foes'], foes = {{}} }}
         teams = {{ party = {{ faction = 'heroes', members = [{{ unit = 'hero', at = [0, 0] }}] }}, mob.faction = 'foes' }}
         units.hero = {{ player = true, health = 1e9, abilities = ['act'], threat.capacity = 4096 }}
         units.dummy = {{ health = 1e9, speed = 0 }}
         abilities.act = {{ global_cooldown = false, {act} }}
         {more}"
    );
    let world = World::new(Encounter::from_toml("stage", text).unwrap().content(), 1);
    let hero = world.find("hero").unwrap();
    (world, hero)
}

fn spawn(world: &mut World, kind: &str, team: &str, count: usize) -> Vec<UnitId> {
    let (kind, team) = (world.content().find(kind).unwrap(), world.content().find(team).unwrap());
    let at = |n: usize| Point::new(1.0 + n as f32 / count as f32, 0.0);
    (0..count).map(|n| world.spawn(Spawn::new(kind, team, at(n))).unwrap()).collect()
}

/// Has `unit` cast the ability `act` this many times. Returns the events of the next step.
fn act(world: &mut World, unit: UnitId, times: usize) -> Vec<Event> {
    let intent = Intent::new(world.content().find("act").unwrap());
    (0..times).for_each(|_| world.command(unit, Command::Cast(intent)).unwrap());
    world.step().to_vec()
}

fn count(events: &[Event], name: &str) -> usize {
    events.iter().filter(|event| event.kind.name() == name).count()
}

/// Asserts that `play(most + 1)` emits `LimitReached` for `limit`, and that `play(most)` does not.
fn is_reached(limit: Limit, most: usize, play: impl Fn(usize) -> Vec<Event>) {
    let is_limit_event = |event: &Event| matches!(event.kind, EventKind::LimitReached { limit: which, .. } if which == limit);
    assert_eq!(
        [most, most + 1].map(|count| play(count).iter().any(is_limit_event)),
        [false, true],
        "{limit}"
    );
}

/// Asserts that `measure(n)` returns `n` up to `most`, and still `most` beyond it.
fn is_capped(most: usize, measure: impl Fn(usize) -> usize) {
    assert_eq!([most - 1, most, most + 1].map(measure), [most - 1, most, most]);
}

#[test]
fn the_depth_of_an_effect_chain_is_limited() {
    is_reached(Limit::ChainDepth, limits::CHAIN_DEPTH.into(), |depth| {
        let links: String = (1..depth)
            .map(|n| {
                format!(
                    "abilities.a{n} = {{ target = 'self', effects = [{{ cast = 'a{}' }}] }}\n",
                    n + 1
                )
            })
            .collect();
        let (mut world, hero) = stage(
            "target = 'self', effects = [{ cast = 'a1' }]",
            &format!("{links}abilities.a{depth}.effects = []"),
        );
        act(&mut world, hero, 1)
    });
}

#[test]
fn the_work_of_a_step_is_limited() {
    // Each cast with no effects costs one unit of work. The caster is still asleep, so its AI adds
    // none.
    is_reached(Limit::Work, limits::WORK_PER_STEP as usize, |acts| {
        let (mut world, hero) = stage("effects = []", "");
        act(&mut world, hero, acts)
    });
}

#[test]
fn summons() {
    let summoning = || stage("effects = [{ summon = 'dummy' }]", "");
    is_reached(Limit::Summons, limits::SUMMONS_PER_UNIT, |count| {
        let (mut world, hero) = summoning();
        act(&mut world, hero, count)
    });
    is_reached(Limit::Summons, limits::SUMMONS_PER_TEAM, |count| {
        let (mut world, _) = summoning();
        spawn(&mut world, "hero", "party", count)
            .into_iter()
            .flat_map(|hero| act(&mut world, hero, 1))
            .collect()
    });
}

#[test]
fn auras_and_areas() {
    is_reached(Limit::Auras, limits::AURAS_PER_UNIT, |count| {
        let (mut world, hero) = stage("effects = []", "auras.mark.per_caster = true");
        let mark = world.content().find("mark").unwrap();
        for caster in spawn(&mut world, "dummy", "party", count) {
            world.change(hero, Change::Aura(mark, Some(caster))).unwrap();
        }
        world.step().to_vec()
    });
    is_reached(Limit::Zones, limits::ZONES_PER_UNIT, |count| {
        let (mut world, hero) = stage(
            "target = 'self', area = { circle = 1, lingers = '9s' }, effects = [{ damage = 1 }]",
            "",
        );
        act(&mut world, hero, count)
    });
}

#[test]
fn the_units_that_an_area_hits_are_capped() {
    is_capped(limits::AREA_TARGETS as usize, |foes| {
        let (mut world, hero) =
            stage("target = 'self', area.circle = 9, effects = [{ damage = 1 }]", "");
        spawn(&mut world, "dummy", "mob", foes);
        count(&act(&mut world, hero, 1), "damage")
    });
}

#[test]
fn the_entries_of_a_threat_table_are_capped() {
    for (most, setting) in [(4096, ""), (128, ", threat.capacity = 128")] {
        is_capped(most, |attackers| {
            let (mut world, _) =
                stage("effects = []", &format!("units.boss = {{ health = 1e9{setting} }}"));
            let boss = spawn(&mut world, "boss", "mob", 1)[0];
            for hero in spawn(&mut world, "hero", "party", attackers) {
                world.change(boss, Change::Damage(1, Some(hero))).unwrap();
            }
            world.unit(boss).unwrap().opponents().count()
        });
    }
}

#[test]
fn the_timed_effects_on_a_threat_table_are_capped() {
    is_capped(threat::MAX_TIMED_EFFECTS, |effects| {
        let mut table = threat::ThreatTable::classic();
        (0..effects).for_each(|_| table.offset("mage", 1.0, 9.0).unwrap());
        table.threat("mage") as usize
    });
}

#[test]
fn the_enemies_that_take_threat_from_a_heal_are_capped() {
    is_capped(limits::HEAL_THREAT_ENEMIES, |foes| {
        let (mut world, hero) = stage("effects = []", "");
        let (healer, foes) =
            (spawn(&mut world, "hero", "party", 1)[0], spawn(&mut world, "dummy", "mob", foes));
        foes.iter().for_each(|&foe| world.change(hero, Change::Damage(9, Some(foe))).unwrap());
        world.change(hero, Change::Heal(100, Some(healer))).unwrap();
        foes.iter().filter(|&&foe| world.unit(foe).unwrap().opponents().count() == 2).count()
    });
}

#[test]
fn the_opponents_that_a_unit_aggroes_on_unprovoked_are_capped() {
    is_capped(limits::PERCEIVED_PER_SCAN, |heroes| {
        let (mut world, _) =
            stage("effects = []", "units.guard = { like = 'dummy', behaviour = 'aggressive' }");
        spawn(&mut world, "hero", "party", heroes - 1);
        let guard = spawn(&mut world, "guard", "mob", 1)[0];
        world.advance(20_000);
        world.unit(guard).unwrap().opponents().count()
    });
}

#[test]
fn a_unit_with_many_opponents_stops_borrowing_aggro() {
    let borrows = |own: usize| {
        let (mut world, hero) =
            stage("effects = []", "units.guard = { like = 'dummy', behaviour = 'defensive' }");
        let (kind, team) = (
            world.content().find("guard").unwrap(),
            world.add_team(world.content().find("foes"), &[]),
        );
        let borrower = world.spawn(Spawn::new(kind, team.unwrap(), Point::default())).unwrap();
        let lender = spawn(&mut world, "guard", "mob", 1)[0];
        for attacker in spawn(&mut world, "hero", "party", own) {
            world.change(borrower, Change::Damage(1, Some(attacker))).unwrap();
        }
        world.change(lender, Change::Damage(1, Some(hero))).unwrap();
        world.advance(5000);
        world.unit(borrower).unwrap().opponents().any(|foe| foe.id == hero)
    };
    assert_eq!([limits::CROWD - 1, limits::CROWD].map(borrows), [true, false]);
}

#[test]
fn a_unit_with_many_opponents_calls_a_large_team_for_help_less_often() {
    // Counts how many of 200 hits, each at a different time, make a teammate aggro at once.
    let answered = |(members, opponents): (usize, usize)| {
        let (mut world, hero) =
            stage("effects = []", "units.guard = { like = 'dummy', behaviour = 'defensive' }");
        let caller = spawn(&mut world, "guard", "mob", 1)[0];
        for attacker in spawn(&mut world, "hero", "party", opponents - 1) {
            world.change(caller, Change::Damage(1, Some(attacker))).unwrap();
        }
        let mate = spawn(&mut world, "guard", "mob", members - 1)[0];
        let answers = |time: &Millis| {
            let mut world = world.clone();
            world.advance(*time);
            world.change(caller, Change::Damage(1, Some(hero))).unwrap();
            world.unit(mate).unwrap().opponents().any(|foe| foe.id == hero)
        };
        (0..200).filter(answers).count()
    };
    let (large, full) = (2 * limits::HELP_CALL_DIVISOR, limits::CROWD);
    assert_eq!([(large - 1, full), (large, full - 1)].map(answered), [200, 200]);
    assert!((80..120).contains(&answered((large, full))));
}

#[test]
fn the_units_that_formulas_scan_in_a_step_are_capped() {
    // Each cast's formula scans 999 units, and the query itself costs one more.
    let most = limits::QUERIED_UNITS_PER_STEP as usize / 1000 + 1;
    is_capped(most, |acts| {
        let (mut world, hero) = stage("effects = [{ say = 'A crowd!', when = 'foes(9) > 0' }]", "");
        spawn(&mut world, "dummy", "mob", 998);
        count(&act(&mut world, hero, acts), "said")
    });
}

#[test]
fn units_and_teams() {
    let (mut world, _) = stage("effects = []", "");
    let dummy = world.content().find("dummy").unwrap();
    let teams: Vec<_> = (0..limits::TEAMS).map(|_| world.add_team(None, &[]).unwrap()).collect();
    assert_eq!(world.add_team(None, &[]), Err(Refusal::WorldFull));
    let mut results =
        teams.into_iter().map(|team| world.spawn(Spawn::new(dummy, team, Point::default())));
    assert!(results.by_ref().take(limits::UNITS - 1).all(|spawned| spawned.is_ok()));
    assert_eq!(results.next(), Some(Err(Refusal::WorldFull)));
}

#[test]
fn the_values_that_a_host_can_send_are_limited() {
    let (mut world, hero) = stage("effects = []", "variables.luck = 0");
    let luck = world.content().find("luck").unwrap();
    let answers = [0, 1].map(|more| {
        let route: Vec<_> =
            (0..limits::WAYPOINTS + more).map(|n| Point::new(n as f32, 0.0)).collect();
        [
            world.change(hero, Change::Position(Point::new(limits::COORDINATE + more as f32, 0.0))),
            world.change(hero, Change::Heal(limits::AMOUNT + more as i64, None)),
            world.set_variable(luck, (limits::AMOUNT + more as i64) as f64),
            world.add_team(None, &route).map(drop),
        ]
    });
    assert_eq!(answers, [[Ok(()); 4], [Err(Refusal::BadValue); 4]]);
    is_capped(limits::ADVANCE as usize, |time| {
        let mut world = world.clone();
        world.advance(time as Millis);
        world.now() as usize
    });
}

#[test]
fn the_units_that_get_a_plan_are_capped() {
    is_capped(limits::PLANNED_UNITS, |count| {
        let text = format!(
            "teams.raid.members = [{{ unit = 'hero', count = {count}, at = [0, 0] }}]
            teams.foes.members = ['boss']
            units.hero = {{ role = 'ranged', health = 10 }}
            units.boss = {{ health = 10, triggers = [{{ after = '1s', effects = [{{ cast = 'gaze' }}] }}] }}
            abilities.gaze = {{ target = 'self', area = {{ circle = 500, gaze = true, delay = '5s' }}, effects = [{{ damage = 1 }}] }}"
        );
        let mut world = World::new(Encounter::from_toml("raid", text).unwrap().content(), 1);
        world.advance(2000);
        world.units().filter(|unit| unit.callout().is_some()).count()
    });
}
