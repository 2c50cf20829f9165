//! Fuzzes the map readers. A map that loads must also be walked on, and survive a save and a load.
#![no_main]

use holdthreat::{Encounter, World, load};

const TOML: &str = "
    factions = { heroes.enemies = ['foes'], foes = {} }
    units.a = { health = 9, attack = 'hit', behaviour = 'aggressive', keep_apart = true }
    abilities.hit = { range = 'melee', cooldown = '1s', effects = [{ damage = 1 }] }
    teams.party = { faction = 'heroes', members = 'a' }
    [arena]
    walls_layer = 'Walls'
    open_tiles = [0]
    objects.spawn = { becomes = 'spawn', unit = 'a', faction = 'foes', route = '{route}' }
    objects.route.becomes = 'route'
    objects.territory.becomes = 'territory'
    objects.door = { becomes = 'door', open = '{open}' }";

// The input is the map, and after a zero byte the text of every file that the map refers to.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut files = input.splitn(2, |&byte| byte == 0);
    let (map, other) = (files.next().unwrap_or_default(), files.next().unwrap_or_default());
    let toml =
        format!("{TOML}\nmap = 'a.{}'", if map.starts_with(b"type") { "map" } else { "tmx" });
    let read = |path: &str| match path {
        "a.toml" => Ok(toml.clone().into()),
        "a.map" | "a.tmx" => Ok(map.into()),
        _ => Ok(other.into()),
    };
    match Encounter::from_assets("a.toml", read) {
        Ok(encounter) => {
            let mut world = World::new(encounter.content(), 1);
            holdthreat_fuzz::play(&mut world, 30);
            assert_eq!(
                load(&world.save()).expect("its own save loads").state_hash(),
                world.state_hash()
            );
        }
        Err(errors) => drop(errors.to_string()),
    }
});
