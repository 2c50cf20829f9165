//! Tests of saves: they restore a world exactly, detect damage, and load into edited content.

use holdthreat::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const CAVE: &str = r#"
[factions]
heroes = { enemies = ["beasts"] }
beasts = {}
[units.hero]
player = true
health = 1000
resources = { mana = 100 }
abilities = ["bolt", "venom"]
[units.bear]
health = 2000
speed = 0
triggers = [{ every = "10s", effects = [{ say = "Growl" }] }]
[units.bat]
health = 50
speed = 0
[abilities]
bolt = { cast = "2s", cost = { mana = 10 }, effects = [{ damage = 100 }] }
venom = { cooldown = "30s", effects = [{ aura = "poison" }] }
[auras.poison]
duration = "20s"
every = "1s"
effects = [{ damage = 10 }]
[teams]
party = { faction = "heroes", members = ["hero"] }
cave = { faction = "beasts", members = ["bear", "bat"] }
"#;

/// Compiles `CAVE` after applying each (from, to) text replacement.
fn cave(edits: &[(&str, &str)]) -> Content {
    let text = edits.iter().fold(CAVE.to_string(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    });
    Encounter::from_toml("cave", text).unwrap().content().clone()
}

/// Creates a world in which the bear is poisoned and the hero is halfway through casting a bolt.
/// Returns the world, the hero and the bear.
fn mid_cast() -> (World, UnitId, UnitId) {
    let mut world = World::new(&cave(&[]), 1);
    let [hero, bear] = ["hero", "bear"].map(|name| world.find(name).unwrap());
    for ability in ["venom", "bolt"] {
        let intent = Intent::new(world.content().find(ability).unwrap()).on(bear);
        world.command(hero, Command::Cast(intent)).unwrap();
        world.advance(1000);
    }
    assert!(world.unit(hero).unwrap().cast().is_some());
    (world, hero, bear)
}

fn losses(migrated: &Migrated) -> Vec<(Loss, &str, Option<UnitId>)> {
    migrated.dropped.iter().map(|it| (it.what, it.name.as_str(), it.unit)).collect()
}

#[test]
fn a_cast_that_was_saved_half_done_lands_on_time() {
    let (mut world, ..) = mid_cast();
    let mut loaded = load(&world.save()).unwrap();
    assert_eq!((loaded.save(), loaded.state_hash()), (world.save(), world.state_hash()));
    let events = world.advance(5000);
    assert!(events.iter().any(|event| event.at == 3000 && event.kind.name() == "cast_finished"));
    assert_eq!(loaded.advance(5000), events);
}

#[test]
fn a_clone_has_the_same_hash_until_the_smallest_change() {
    let (world, hero, _) = mid_cast();
    let mut copy = world.clone();
    assert_eq!(copy.state_hash(), world.state_hash());
    let place = world.unit(hero).unwrap().position();
    copy.change(hero, Change::Position(Point { x: place.x.next_up(), ..place })).unwrap();
    assert_ne!(copy.state_hash(), world.state_hash());
}

#[test]
fn adding_and_reordering_content_loses_nothing() {
    let (mut world, _, bear) = mid_cast();
    let edited = cave(&[
        ("[units.hero]", "[units.ant]\nhealth = 1\n[auras.glow]\nduration = \"1s\"\n[units.hero]"),
        ("[abilities]", "[abilities]\npoke = { effects = [{ damage = 1 }] }"),
        ("[teams]", "[teams]\nhill = { members = [\"ant\"] }"),
        ("[\"bear\", \"bat\"]", "[\"bat\", \"bear\"]"),
    ]);
    let mut migrated = load_into(&world.save(), &edited).unwrap();
    assert_eq!(losses(&migrated), []);
    assert_eq!(migrated.world.find("bear"), Some(bear));
    let health =
        |world: &mut World| (world.advance(30_000).len(), world.unit(bear).unwrap().health());
    assert_eq!(health(&mut migrated.world), health(&mut world));
}

#[test]
fn edited_numbers_apply_and_health_keeps_its_percentage() {
    let (world, hero, bear) = mid_cast();
    let edited = cave(&[
        ("2000", "4000"),
        ("damage = 100", "damage = 500"),
        ("mana = 100", "mana = 50, rage = 80"),
    ]);
    let mut world = load_into(&world.save(), &edited).unwrap().world;
    assert_eq!(world.unit(bear).unwrap().health(), 2 * 1980);
    world.advance(1000);
    assert_eq!(world.unit(bear).unwrap().health(), 2 * 1980 - 500 - 10);
    let pools: Vec<_> = world
        .unit(hero)
        .unwrap()
        .resources()
        .map(|pool| (edited.name(pool.resource), pool.max))
        .collect();
    assert_eq!(pools, [("mana", 50), ("rage", 80)]);
}

#[test]
fn what_the_content_no_longer_has_is_dropped_and_reported() {
    let (world, hero, bear) = mid_cast();
    let bat = world.find("bat");
    let mut migrated =
        load_into(&world.save(), &cave(&[("bolt", "dart"), ("poison", "toxin"), ("bat", "moth")]))
            .unwrap();
    assert_eq!(
        losses(&migrated),
        [
            (Loss::Ability, "bolt", Some(hero)),
            (Loss::Aura, "poison", Some(bear)),
            (Loss::Unit, "bat", bat)
        ]
    );
    assert!(
        migrated.dropped[1]
            .to_string()
            .starts_with("the content no longer has the aura `poison`, which unit")
    );
    let world = &mut migrated.world;
    world.advance(5000);
    assert_eq!(world.unit(bear).unwrap().health(), 1980);
    assert_eq!(world.unit(hero).unwrap().opponents().map(|foe| foe.id).collect::<Vec<_>>(), [bear]);
    assert_eq!(world.change(bat.unwrap(), Change::Revive), Err(Refusal::UnknownUnit));
}

#[test]
fn a_team_that_the_game_added_keeps_its_id_whatever_teams_the_content_has() {
    let (mut world, ..) = mid_cast();
    let team = world.add_team(world.content().find("heroes"), &[]).unwrap();
    for edit in [("[teams]", "[teams]\nhill = {}"), ("cave = {", "# {")] {
        let edited = cave(&[edit]);
        let mut world = load_into(&world.save(), &edited).unwrap().world;
        let bat =
            world.spawn(Spawn::new(edited.find("bat").unwrap(), team, Point::default())).unwrap();
        assert_eq!(world.unit(bat).unwrap().faction(), edited.find("heroes"));
    }
}

#[test]
fn a_script_keeps_its_timers_and_starts_its_new_ones() {
    let (world, ..) = mid_cast();
    let edited = cave(&[
        ("triggers = [", "triggers = [{ health = \"10%\", effects = [{ say = \"Ow\" }] }, "),
        ("\"Growl\" }] }", "\"Growl\" }] }, { after = \"3s\", effects = [{ say = \"New\" }] }"),
    ]);
    let mut world = load_into(&world.save(), &edited).unwrap().world;
    let said = |event: &Event| match event.kind {
        EventKind::Said { text, .. } => Some((event.at, edited.saying(text))),
        _ => None,
    };
    assert_eq!(
        world.advance(9000).iter().filter_map(said).collect::<Vec<_>>(),
        [(5000, "New"), (10_000, "Growl")]
    );
}

#[test]
fn a_file_that_is_damaged_or_newer_is_named_as_such() {
    let save = String::from_utf8(mid_cast().0.save()).unwrap();
    let error = |file: &str| load(file.as_bytes()).map(drop).unwrap_err();
    assert_eq!(error("[units.wolf]"), SaveError::NotASave);
    assert_eq!(
        error(&save.replace("\"holdthreat_save\":1", "\"holdthreat_save\":2")),
        SaveError::Newer(2)
    );
    assert_eq!(error(&save.replace("1980", "1981")), SaveError::Checksum);
    for length in (20..save.len() - 1).step_by(97) {
        assert_eq!(error(&save[..length]), SaveError::Checksum);
    }
    let resealed = holdthreat_engine::seal(
        save.split_once('\n').unwrap().1.replace("1980", "\"lots\"").as_bytes(),
    );
    let error = load(&resealed).map(drop).unwrap_err().to_string();
    assert_eq!(error, "the save is damaged: line 7: health: expected a time or an amount");
}

#[test]
fn a_save_survives_an_editors_line_endings() {
    let (world, ..) = mid_cast();
    let save =
        format!("\u{feff}{}\r\n", String::from_utf8(world.save()).unwrap().replace('\n', "\r\n"));
    assert_eq!(load(save.as_bytes()).unwrap().state_hash(), world.state_hash());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn saving_and_loading_at_any_moments_does_not_change_a_fight(
        name in select(bundled::names().collect::<Vec<_>>()),
        seed: u64,
        legs in prop::collection::vec((0..25_000i64, any::<Index>(), any::<Index>()), 1..5),
    ) {
        let content = Encounter::bundled(name).unwrap().content().clone();
        let (mut world, kinds) = (World::new(&content, seed), content.kinds().collect::<Vec<_>>());
        let mut twin = world.clone();
        for (time, kind, whom) in legs {
            twin = load(&twin.save()).unwrap();
            let (unit, team, at) = whom.get(&world.units().map(|it| (it.id(), it.team(), it.position())).collect::<Vec<_>>()).to_owned();
            let spawn = Spawn::new(*kind.get(&kinds), team, at);
            prop_assert_eq!(twin.spawn(spawn), world.spawn(spawn));
            prop_assert_eq!(twin.change(unit, Change::Despawn), world.change(unit, Change::Despawn));
            prop_assert_eq!(twin.advance(time), world.advance(time));
            prop_assert_eq!(twin.state_hash(), world.state_hash());
        }
    }
}
