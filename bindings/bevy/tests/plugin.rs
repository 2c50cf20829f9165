//! Tests the plugin in a headless Bevy app, with content files in a temporary folder.

use std::fs;
use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_holdthreat::holdthreat::{self, Change, Command, EventKind, Intent, Item, Loss, Refusal};
use bevy_holdthreat::*;
use tempfile::TempDir;

const FILE: &str = "skirmish.combat.toml";

#[derive(Resource)]
struct Seen<M>(Vec<M>);

struct Game {
    app: App,
    folder: TempDir,
}

impl Game {
    fn new() -> Self {
        Self::with_content(&format!("assets/{FILE}"))
    }

    fn with_content(path: &str) -> Self {
        let mut game = Self::launch(path, |_| ());
        game.until(|world| world.contains_resource::<Combat>());
        game
    }

    /// Starts a game whose content has yet to load, after `prepare` has had its folder.
    fn launch(path: &str, prepare: impl Fn(&Path)) -> Self {
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        for (from, file) in [(path, FILE), ("assets/heroes.toml", "heroes.toml")] {
            fs::copy(from, folder.path().join(file)).unwrap();
        }
        prepare(folder.path());
        let file_path = folder.path().to_string_lossy().into();
        let assets = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() };
        let walk = |time: Res<Time>, mut walkers: Query<(&Walk, &mut Transform)>| {
            for (walk, mut it) in &mut walkers {
                it.translation =
                    it.translation.move_towards(walk.to, walk.speed * time.delta_secs());
            }
        };
        app.add_plugins((MinimalPlugins, assets, HoldthreatPlugin::new(FILE).with_recording()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)))
            .add_systems(FixedUpdate, walk.after(CombatSystems));
        Self { app, folder }
    }

    fn watch<M: Message + Clone>(&mut self) -> &mut Self {
        let note = |mut new: MessageReader<M>, mut seen: ResMut<Seen<M>>| {
            seen.0.extend(new.read().cloned())
        };
        self.app.insert_resource(Seen::<M>(Vec::new())).add_systems(Update, note);
        self
    }

    fn seen<M: Message>(&self) -> &[M] {
        &self.app.world().resource::<Seen<M>>().0
    }

    fn until(&mut self, mut holds: impl FnMut(&mut World) -> bool) {
        let came = (0..20_000).any(|_| {
            self.app.update();
            // Give the threads that load assets time to run.
            std::thread::sleep(Duration::from_micros(200));
            holds(self.app.world_mut())
        });
        assert!(came, "the condition never held");
    }

    fn spawn(&mut self, fighter: Fighter, z: f32) -> Entity {
        let entity = self.app.world_mut().spawn((fighter, Transform::from_xyz(0.0, 0.0, z))).id();
        self.app.update();
        entity
    }

    fn fight(&mut self) -> [Entity; 3] {
        let [guard, priest] = [("guard", 10.0), ("priest", 14.0)]
            .map(|(kind, z)| self.spawn(Fighter::new(kind, "party"), z));
        [guard, priest, self.spawn(Fighter::new("troll", "den").of("monsters"), 0.0)]
    }

    fn get<C: Component + Clone>(&self, entity: Entity) -> C {
        self.app.world().get::<C>(entity).unwrap().clone()
    }

    fn combat(&self) -> &Combat {
        self.app.world().resource()
    }

    fn send(&mut self, message: impl Message) {
        self.app.world_mut().write_message(message);
        self.app.update();
    }

    fn edit(&mut self, file: &str, from: &str, to: &str) {
        let path = self.folder.path().join(file);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
        self.app.world().resource::<AssetServer>().reload(FILE);
    }
}

fn count<C: Component>(world: &mut World) -> usize {
    world.query::<&C>().iter(world).count()
}

#[test]
fn a_fight_shows_in_components_and_messages() {
    let mut game = Game::new();
    game.watch::<Damaged>().watch::<Healed>().watch::<Taunted>().watch::<Hostility>();
    let [guard, priest, troll] = game.fight();
    game.until(|world| count::<Telegraph>(world) == 1 && world.get::<Cast>(troll).is_some());
    game.until(|world| count::<Telegraph>(world) == 0);
    game.until(|world| count::<Unit>(world) == 4);

    let lost: i64 =
        game.seen::<Damaged>().iter().filter(|it| it.target == troll).map(|it| it.amount).sum();
    assert_eq!(game.get::<Health>(troll).current, 1500 - lost);
    assert_eq!(game.get::<ThreatTable>(troll).entries.len(), 2);
    let world = game.app.world_mut();
    assert_eq!(world.query::<&Fighter>().iter(world).filter(|it| it.team == "den").count(), 2);
    assert_eq!(*game.get::<Role>(guard), holdthreat::Role::Tank);
    assert!(game.seen::<Healed>().iter().any(|it| (it.source, it.target) == (priest, guard)));
    assert!(game.seen::<Taunted>().iter().any(|it| it.source == guard));
    assert!(
        game.seen::<Hostility>()
            .iter()
            .any(|it| (it.entity, it.target, it.hostile) == (troll, guard, true))
    );
}

#[test]
fn an_entity_and_its_unit_go_together_and_a_stale_one_is_refused() {
    let mut game = Game::new();
    let [guard, priest, _] = game.watch::<Refused>().fight();
    game.app.world_mut().despawn(guard);
    game.app.world_mut().write_message(Alter(priest, Change::Despawn));
    game.app.world_mut().write_message(Alter(guard, Change::Revive));
    let stranger = game.spawn(Fighter::new("dragon", "party"), 0.0);
    game.app.update();

    assert!(game.app.world().get_entity(priest).is_err());
    assert_eq!(game.app.world().resource::<Combat>().units().count(), 1);
    let refusals: Vec<_> =
        game.seen::<Refused>().iter().map(|it| (it.entity, it.refusal)).collect();
    assert_eq!(refusals, [(stranger, Refusal::BadValue), (guard, Refusal::UnknownUnit)]);
}

#[test]
fn edited_content_takes_over_in_mid_fight() {
    let mut game = Game::new();
    let [guard, priest, troll] = game.watch::<Reloaded>().fight();
    game.until(|world| world.get::<Health>(troll).is_some_and(|health| health.current < 1500));
    game.edit("heroes.toml", "health = 1200", "health = 2400");
    game.until(|world| world.get::<Health>(guard).unwrap().max == 2400);
    assert!(
        game.get::<Health>(troll).current < 1500 && game.seen::<Reloaded>()[0].dropped.is_empty()
    );

    game.edit("heroes.toml", "units.priest", "units.monk");
    game.until(|world| world.get_entity(priest).is_err());
    let dropped = &game.seen::<Reloaded>()[1].dropped;
    assert!(dropped.iter().any(|it| it.what == Loss::Unit && it.name == "priest"), "{dropped:?}");
}

#[test]
fn a_loaded_world_brings_its_entities_back() {
    let mut game = Game::new();
    let [guard, _, troll] = game.fight();
    let (save, place) =
        (game.app.world().resource::<Combat>().save(), game.get::<Transform>(troll).translation);
    game.until(|world| world.get::<Transform>(troll).unwrap().translation.distance(place) > 2.0);
    game.app.world_mut().despawn(guard);

    game.app.world_mut().resource_mut::<Combat>().replace(holdthreat::load(&save).unwrap());
    game.app.update();
    assert_eq!(count::<Unit>(game.app.world_mut()), 3);
    assert!(game.get::<Transform>(troll).translation.distance(place) < 0.5);
}

#[test]
fn a_recording_replays_up_to_the_moment_that_its_world_was_replaced() {
    let mut game = Game::new();
    game.fight();
    game.until(|world| count::<Unit>(world) == 4);
    let mut combat = game.app.world_mut().resource_mut::<Combat>();
    let (copy, now, step) = (combat.clone(), combat.now(), combat.content().step());
    combat.replace(copy);
    game.until(|world| world.resource::<Combat>().now() > now + 1000);

    let file = game.app.world_mut().resource_mut::<Combat>().finish_recording().unwrap();
    let verification = holdthreat_replay::verify(file.as_slice()).unwrap();
    assert!(verification.difference.is_none(), "{verification:?}");
    assert_eq!(verification.steps as i64, now / step);
}

#[test]
fn a_hero_grows_hunts_and_logs_out_and_in_after_a_patch() {
    let mut game = Game::with_content("../../crates/holdthreat/examples/rpg.toml");
    game.watch::<Refused>().watch::<Happened>().watch::<Reloaded>();
    let content = game.combat().content().clone();
    let [firebolt, kindle] = ["firebolt", "kindle"].map(|name| content.find(name).unwrap());
    let hero = game.spawn(Fighter::new("mage", "alone").of("people"), 0.0);
    game.spawn(Fighter::new("guard", "party"), 2.0);
    for change in [
        Change::Name("Hero".into()),
        Change::Level(5),
        Change::Equip(
            Item::new("Staff of Embers").like("staff").like("of_embers").adding("might", 5.0),
        ),
        Change::Talent("quick_bolts".into()),
        Change::Learn(kindle),
        Change::Team(content.party()),
    ] {
        game.send(Alter(hero, change));
    }

    let wolf = game.spawn(Fighter::new("wolf", "den").level(5), 12.0);
    let [id, wolf_id] = [hero, wolf].map(|entity| *game.get::<Unit>(entity));
    let attack = Intent::new(firebolt).on(wolf_id);
    assert_eq!(game.get::<Health>(wolf).max, 1700);
    game.until(|world| {
        if world.resource::<Combat>().can_cast_in(&(), id, attack).is_ok() {
            world.write_message(Act(hero, Command::Cast(attack)));
        }
        world.get::<Health>(wolf).unwrap().current == 0
    });
    game.until(|world| world.get::<Cast>(hero).is_none());
    let credits = game
        .seen::<Happened>()
        .iter()
        .filter(|it| matches!(it.event.kind, EventKind::Credited { .. }));
    assert_eq!(credits.count(), 2);
    assert_eq!(game.combat().unit(id).unwrap().tooltip(firebolt, None).unwrap().cast, 2400);

    game.send(Act(hero, Command::Cast(Intent::new(kindle))));
    let exported = game.combat().export(id).unwrap();
    game.send(Alter(hero, Change::LogOut));
    assert!(game.app.world().get_entity(hero).is_err());
    game.edit(FILE, "might = 10", "might = 30");
    game.until(|world| !world.resource::<Seen<Reloaded>>().0.is_empty());

    let character = holdthreat::read_character(exported, game.combat().content()).unwrap();
    let hero = game.app.world_mut().spawn(Fighter::imported(character, "party")).id();
    game.app.update();
    let unit = game.combat().unit(*game.get::<Unit>(hero)).unwrap();
    assert_eq!((unit.name(), unit.stat("might")), ("Hero".into(), Some(132.0)));
    assert!(unit.cooldown(kindle) > 100_000 && game.seen::<Refused>().is_empty());
}

/// Waits for the content to fail to load, restores `heroes.toml`, and gives the health that `fighter` then has.
fn health_once_mended(game: &mut Game, fighter: Entity) -> i64 {
    game.until(|world| {
        let server = world.resource::<AssetServer>();
        server.get_path_id(FILE).is_some_and(|id| server.load_state(id).is_failed())
    });
    (0..10).for_each(|_| game.app.update());

    fs::copy("assets/heroes.toml", game.folder.path().join("heroes.toml")).unwrap();
    game.until(|world| world.get::<Health>(fighter).is_some());
    game.get::<Health>(fighter).current
}

#[test]
fn an_include_that_is_broken_or_missing_at_launch_loads_once_mended_and_messages_wait_for_it() {
    let spoilers: [fn(&Path); 2] = [
        |folder| fs::write(folder.join("heroes.toml"), "helth =").unwrap(),
        |folder| fs::remove_file(folder.join("heroes.toml")).unwrap(),
    ];
    for spoil in spoilers {
        let mut game = Game::launch(&format!("assets/{FILE}"), spoil);
        let guard = game.spawn(Fighter::new("guard", "party"), 0.0);
        game.send(Alter(guard, Change::Health(7)));
        assert_eq!(health_once_mended(&mut game, guard), 7);
    }
}

#[test]
fn only_so_many_messages_wait_for_content() {
    let spoil = |folder: &Path| fs::remove_file(folder.join("heroes.toml")).unwrap();
    let mut game = Game::launch(&format!("assets/{FILE}"), spoil);
    let guard = game.spawn(Fighter::new("guard", "party"), 0.0);
    game.app.world_mut().write_message_batch((1..100_000).map(|_| Alter(guard, Change::Health(5))));
    game.send(Alter(guard, Change::Health(7)));
    game.send(Alter(guard, Change::Health(9)));
    assert_eq!(health_once_mended(&mut game, guard), 7);
}
