//! Three heroes fight a troll. Bevy moves them all, round a pillar that exists only in Bevy, and
//! that the engine queries through `Level`.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_holdthreat::*;

#[derive(Component)]
struct Pillar {
    centre: Vec3,
    radius: f32,
}

/// In a real game this would hold the physics engine's ray caster, and a navigation mesh.
#[derive(SystemParam)]
struct Pillars<'w, 's>(Query<'w, 's, &'static Pillar>);

impl Level for Pillars<'_, '_> {
    fn sees(&self, from: Vec3, to: Vec3) -> bool {
        let sight = Segment3d::new(from, to);
        self.0.iter().all(|pillar| {
            sight.closest_point(pillar.centre).distance(pillar.centre) > pillar.radius
        })
    }

    fn reaches(&self, _: Vec3, to: Vec3) -> bool {
        self.0.iter().all(|pillar| to.distance(pillar.centre) > pillar.radius)
    }
}

fn main() -> AppExit {
    App::new()
        .add_plugins((MinimalPlugins, AssetPlugin::default()))
        .add_plugins(HoldthreatPlugin::new("skirmish.combat.toml").with_level::<Pillars>())
        // There is no window, so simulate 50 ms per update and run as fast as possible.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)))
        .add_systems(Startup, spawn)
        .add_systems(
            FixedUpdate,
            (walk, narrate, finish).after(CombatSystems).run_if(resource_exists::<Combat>),
        )
        .run()
}

fn spawn(mut commands: Commands) {
    commands.spawn(Pillar { centre: Vec3::new(0.3, 0.0, 5.0), radius: 1.5 });
    for (kind, x, z) in [("guard", 0.0, 11.0), ("priest", -3.0, 14.0), ("archer", 8.0, 12.0)] {
        commands.spawn((Fighter::new(kind, "party"), Transform::from_xyz(x, 0.0, z)));
    }
    commands.spawn(Fighter::new("troll", "den").of("monsters"));
}

/// The game's own movement: carries out walks and knockbacks in a straight line, sliding round
/// pillars.
fn walk(
    time: Res<Time>,
    pillars: Query<&Pillar>,
    mut throws: MessageReader<Thrown>,
    mut fighters: Query<(Entity, &mut Transform, Option<&Walk>), With<Unit>>,
) {
    let throws: Vec<_> = throws.read().collect();
    for (entity, mut transform, walk) in &mut fighters {
        let thrown = throws.iter().find(|throw| throw.entity == entity).map(|throw| throw.to);
        let walked = walk.map(|walk| {
            transform.translation.move_towards(walk.to, walk.speed * time.delta_secs())
        });
        if let Some(next) = thrown.or(walked) {
            let clear_of = |at: Vec3, pillar: &Pillar| {
                pillar.centre + (at - pillar.centre).clamp_length_min(pillar.radius + 0.4)
            };
            transform.translation = pillars.iter().fold(next, clear_of);
        }
    }
}

fn narrate(
    combat: Res<Combat>,
    fighters: Query<&Fighter>,
    telegraphs: Query<&Telegraph, Added<Telegraph>>,
    (mut hostilities, mut taunts, mut deaths): (
        MessageReader<Hostility>,
        MessageReader<Taunted>,
        MessageReader<Died>,
    ),
) {
    let name = |entity| fighters.get(entity).map_or("someone", |fighter| &fighter.kind);
    let say = |line: String| println!("{:5.1} s  {line}", combat.now() as f32 / 1000.0);
    for change in hostilities.read().filter(|change| change.hostile) {
        say(format!("the {} turns on the {}", name(change.entity), name(change.target)));
    }
    for telegraph in &telegraphs {
        say(format!(
            "the {} aims a {}",
            name(telegraph.source),
            combat.content().name(telegraph.ability)
        ));
    }
    taunts.read().for_each(|taunt| {
        say(format!("the {} taunts the {}", name(taunt.source), name(taunt.target)))
    });
    deaths.read().for_each(|death| say(format!("the {} dies", name(death.entity))));
}

fn finish(
    combat: Res<Combat>,
    fighters: Query<(&Fighter, &Health)>,
    mut exit: MessageWriter<AppExit>,
) {
    if fighters.iter().any(|(fighter, health)| fighter.kind == "troll" && health.current == 0) {
        exit.write(AppExit::Success);
    } else if combat.now() > 120_000 {
        exit.write(AppExit::error());
    }
}
