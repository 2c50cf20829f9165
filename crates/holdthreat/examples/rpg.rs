//! A small RPG session: a hero grows, fights in a party, travels, and logs out and in after a patch.
//!
//! Run it with `cargo run -p holdthreat --example rpg`.

use std::error::Error;

use holdthreat::{
    AbilityId, Change, Command, Encounter, EventKind, Import, Intent, Item, Point, Refusal, Setup,
    Spawn, UnitId, World, read_character, sign_character, verify_character,
};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// A real game keeps its key out of its source, and away from its players.
const KEY: &[u8] = b"an example key, which is no secret";
const HERE: Point = Point::new(0.0, 0.0);

fn main() -> Result {
    let encounter = Encounter::from_toml("rpg.toml", include_str!("rpg.toml"))?;
    let content = encounter.content();
    let mut forest = World::new(content, 1);
    let hero = create_hero(&mut forest)?;
    hunt(&mut forest, hero)?;

    let firebolt = ability(&forest, "firebolt")?;
    let tooltip =
        forest.unit(hero).and_then(|hero| hero.tooltip(firebolt, None)).ok_or("no tooltip")?;
    println!(
        "Firebolt, {} ms for {} mana: {}",
        tooltip.cast, tooltip.costs[0].1, tooltip.description
    );
    assert_eq!((tooltip.cast, tooltip.costs[0].1), (2400, 55));

    // The hero walks into town, which is another world, ten seconds into a buff.
    let kindle = Intent::new(ability(&forest, "kindle")?);
    forest.command(hero, Command::Cast(kindle))?;
    forest.advance(10_000);
    let mut town = World::with(content, Setup::new(2).empty());
    let character = read_character(log_out(&mut forest, hero)?, content)?;
    let hero = town.import(Import::new(character, content.party(), HERE))?;
    town.advance(5000);
    assert_eq!(town.can_cast(hero, kindle), Err(Refusal::Cooldown));

    // Overnight a patch makes the staff stronger.
    let stored = sign_character(&log_out(&mut town, hero)?, KEY);
    let patched = encounter.with(&[], &["equipment.staff.add.might=30"])?;
    let mut town = World::with(&patched, Setup::new(3).empty());
    let character = read_character(verify_character(&stored, KEY)?, &patched)?;
    assert_eq!(character.dropped(), []);
    let hero = town.import(Import::new(character, patched.party(), HERE))?;

    let hero = town.unit(hero).ok_or("no hero")?;
    let buff = hero.auras().find(|it| patched.name(it.aura) == "kindled").and_then(|it| it.ends);
    let might = hero.stat("might").ok_or("no might")?;
    println!("{} is back at level {}, with {might} might", hero.name(), hero.level());
    assert_eq!((buff, might), (Some(45_000), (75.0 + 30.0 + 5.0) * 1.2));
    Ok(())
}

/// Spawns a hero in a party of its own, and gives it levels, loot, a talent and a spell.
fn create_hero(world: &mut World) -> Result<UnitId> {
    let content = world.content().clone();
    let alone = world.add_team(content.find("people"), &[])?;
    let hero = world.spawn(Spawn::new(content.find("mage").ok_or("no mage")?, alone, HERE))?;
    world.change(hero, Change::Name("Hero".into()))?;
    world.change(hero, Change::Level(5))?;
    // The game has rolled a base item, an affix and a bonus.
    let loot = Item::new("Staff of Embers").like("staff").like("of_embers").adding("might", 5.0);
    world.change(hero, Change::Equip(loot))?;
    world.change(hero, Change::Talent("quick_bolts".into()))?;
    world.change(hero, Change::Learn(ability(world, "kindle")?))?;

    world.change(hero, Change::Team(content.party()))?;
    world.remove_team(alone)?;
    Ok(hero)
}

/// Fights a wolf of the hero's own level, and shares out the experience.
fn hunt(world: &mut World, hero: UnitId) -> Result {
    let content = world.content().clone();
    let (kind, den) =
        (content.find("wolf").ok_or("no wolf")?, content.find("den").ok_or("no den")?);
    let level = world.unit(hero).ok_or("no hero")?.level();
    let wolf = world.spawn(Spawn::new(kind, den, Point::new(0.0, 12.0)).level(level))?;
    let firebolt = Intent::new(ability(world, "firebolt")?).on(wolf);
    let mut shares = Vec::new();
    while shares.is_empty() && world.now() < 60_000 {
        if world.can_cast(hero, firebolt).is_ok() {
            world.command(hero, Command::Cast(firebolt))?;
        }
        for event in world.step() {
            if let EventKind::Credited { to, damage, healing, .. } = event.kind {
                shares.push((to, damage + healing));
            }
        }
    }
    let total: i64 = shares.iter().map(|share| share.1).sum();
    for &(unit, share) in &shares {
        println!("{} earns {} XP", world.unit(unit).ok_or("gone")?.name(), 500 * share / total);
    }
    assert_eq!(shares.len(), 3);
    world.advance(3000);
    Ok(())
}

fn log_out(world: &mut World, hero: UnitId) -> Result<String> {
    let exported = world.export(hero)?;
    world.change(hero, Change::LogOut)?;
    Ok(exported)
}

fn ability(world: &World, name: &str) -> Result<AbilityId> {
    Ok(world.content().find(name).ok_or("no such ability")?)
}

#[test]
fn the_session_plays_through() -> Result {
    main()
}
