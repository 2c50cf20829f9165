//! A game that makes random calls, on units that may be alive, dead or long despawned.

use holdthreat::operation::{Operation, WorldChange};
use holdthreat::*;

use crate::content_generator::{ContentGenerator, FACTIONS, ITEMS, TALENTS};
use crate::rng::Rng;

const NAMES: [&str; 4] = ["Ash", "Birch", "Cedar", "Elm"];

/// A wall along the north half of the y axis, and ledges that nobody can climb.
pub(crate) struct Level;

impl Space for Level {
    fn sees(&self, from: Point, to: Point) -> bool {
        (from.x < 0.0) == (to.x < 0.0) || from.y + to.y < 10.0
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        (from.z - to.z).abs() < 2.0
    }
}

/// A random call on `world`. `ids` are all the units that it has or has had.
pub(crate) fn random_call(
    rng: &Rng,
    generator: &ContentGenerator,
    world: &World,
    ids: &[UnitId],
) -> Operation {
    let content = world.content();
    let anyone =
        || if ids.is_empty() { UnitId::from_bits(1 << 21).unwrap() } else { rng.pick(ids) };
    let (unit, other, point) = (anyone(), anyone(), rng.point());
    let named_team = || content.find(&rng.pick(&generator.teams)).unwrap();
    let team =
        |id| world.unit(id).filter(|_| rng.one_in(2)).map_or_else(named_team, UnitView::team);
    let faction = || content.find(rng.pick(&FACTIONS)).unwrap();
    let intent = Intent::new(content.find(&rng.pick(&generator.abilities)).unwrap());
    let (aura, alarm) =
        (content.find(&rng.pick(&generator.auras)).unwrap(), content.find("alarm").unwrap());
    let orders =
        [Order::Follow, Order::Hold, Order::Passive, Order::Focus(other), Order::Pull(other)];
    let (command, change) = (|it| Operation::Command(unit, it), |it| Operation::Change(unit, it));
    let source = Some(other).filter(|_| !rng.one_in(4));
    match rng.roll(0..=52) {
        36..=43 => change(sheet_change(rng, generator, content)),
        44 => change(Change::SchoolDamage(80, content.find("fire").unwrap(), source)),
        45 => change(Change::Brain(rng.one_in(2))),
        46 => change(Change::Team(team(other))),
        47 => change(rng.pick(&[Change::LogOut, Change::Name(rng.pick(&NAMES).into())])),
        48 => {
            Operation::World(WorldChange::RemoveTeam(rng.pick(&world.teams().collect::<Vec<_>>())))
        }
        49 => Operation::World(WorldChange::Route(team(unit), rng.some(0..=3, || rng.point()))),
        50 => {
            let is_free = |n: &u32| content.find::<AbilityId>(&format!("made{n}")).is_none();
            let toml = format!(
                "abilities.made{} = {{ like = '{}' }}",
                (0..).find(is_free).unwrap(),
                rng.pick(&generator.abilities)
            );
            Operation::World(WorldChange::Define(compile_definition(content, &toml).unwrap()))
        }
        51 | 52 if world.units().next().is_some() => {
            let text =
                world.export(unit).or_else(|_| world.export(world.units().next().unwrap().id()));
            let import =
                Import::new(read_character(text.unwrap(), content).unwrap(), team(other), point);
            Operation::World(WorldChange::Import(if rng.one_in(4) {
                import
            } else {
                import.named(rng.pick(&NAMES))
            }))
        }
        0..=3 => command(Command::Cast(intent.on(other))),
        4 => command(Command::Cast(intent.at(point))),
        5 => command(Command::Move(point)),
        6 => command(Command::Target(source)),
        7 => command(rng.pick(&[
            Command::Cancel,
            Command::Stop,
            Command::AutoAttack(true),
            Command::Face(rng.pick(&Heading::COMPASS)),
        ])),
        8 => command(Command::Order(rng.pick(&[unit, anyone()]), rng.pick(&orders))),
        9 => {
            let gambits = compile_gambits(content, [generator.gambit().as_str()]).unwrap();
            command(Command::SetGambits(unit, gambits))
        }
        10 => change(Change::Teleport(point)),
        11 if rng.one_in(8) => {
            let nowhere = Point::new(f32::NAN, 0.0);
            rng.pick(&[change(Change::Position(nowhere)), command(Command::Move(nowhere))])
        }
        11 => change(Change::Position(point)),
        12 => change(Change::Facing(rng.pick(&Heading::COMPASS))),
        13..=15 => change(Change::Damage(rng.roll(0..=200).into(), source)),
        16 => change(Change::Heal(100, source)),
        17 => change(Change::Health(rng.pick(&[0, 1, 5000]))),
        18 => change(Change::Resource(content.find("mana").unwrap(), 50)),
        19 => change(Change::Aura(aura, source)),
        20 => change(Change::RemoveAura(aura)),
        21 => change(Change::Threat(other, 500.0)),
        22 => change(Change::Played(rng.one_in(2))),
        23 => change(Change::Revive),
        24 | 25 => change(Change::Despawn),
        26 => change(Change::Variable(alarm, rng.pick(&[None, Some(2.5)]))),
        27 if rng.one_in(2) => {
            Operation::World(WorldChange::Door(content.find("gate").unwrap(), rng.one_in(2)))
        }
        27 => Operation::World(WorldChange::Variable(alarm, rng.roll(0..=4).into())),
        28 => {
            Operation::World(WorldChange::AddTeam(Some(faction()), rng.some(0..=3, || rng.point())))
        }
        29 | 30 => Operation::World(WorldChange::Realign(rng.pick(&[
            Politics::Faction(team(unit), Some(faction()).filter(|_| !rng.one_in(4))),
            Politics::AllyWithTeam(team(unit), team(other)),
            Politics::AllyWithUnit(team(unit), other),
            Politics::BreakAlliance(team(unit)),
            Politics::Relation(faction(), faction(), rng.pick(Relation::ALL)),
        ]))),
        _ => Operation::World(WorldChange::Spawn(
            Spawn::new(content.find(&rng.pick(&generator.kinds)).unwrap(), team(unit), point)
                .level(rng.roll(1..=3)),
        )),
    }
}

/// A random change to a unit's level, statistics, equipment, talents or abilities.
fn sheet_change(rng: &Rng, generator: &ContentGenerator, content: &Content) -> Change {
    let (item, talent) = (rng.pick(&ITEMS), rng.pick(&TALENTS).into());
    let made = content
        .find(content.definitions().names.abilities.iter().rfind(|it| !it.is_empty()).unwrap());
    let ability = rng.pick(&[content.find(&rng.pick(&generator.abilities)), made]).unwrap();
    match rng.roll(0..=10) {
        0 => Change::Level(rng.roll(0..=6)),
        1 => Change::Stat(
            rng.pick(&["max_health", "haste", "speed"]).into(),
            rng.pick(&[None, Some(0.0), Some(7.0)]),
        ),
        2 => Change::MaxResource(
            content.find(rng.pick(&["mana", "rage"])).unwrap(),
            rng.pick(&[None, Some(30)]),
        ),
        3 => Change::Equip(Item::new(item)),
        4 => Change::Equip(
            Item::new("loot").like(item).adding("max_health", 33.0).multiplying("haste", 2.0),
        ),
        5 => Change::Unequip(rng.pick(&[item, "loot"]).into()),
        6 | 7 => Change::Talent(talent),
        8 => Change::DropTalent(talent),
        9 => Change::Learn(ability),
        _ => Change::Forget(ability),
    }
}

/// The positions that a game would report, after it has moved those who wish to walk.
pub(crate) fn walk(world: &World) -> Vec<Operation> {
    let stride = |walk: Walk| {
        let from = world.unit(walk.unit).unwrap().position();
        let reach = walk.speed * world.content().step() as f32 / 1000.0;
        Operation::Change(walk.unit, Change::Position(from.stepped(walk.to, reach)))
    };
    let thrown = world.events().iter().filter_map(|event| match event.kind {
        EventKind::Thrown { unit, point, .. } => {
            Some(Operation::Change(unit, Change::Position(point)))
        }
        _ => None,
    });
    world.walks().map(stride).chain(thrown).collect()
}
