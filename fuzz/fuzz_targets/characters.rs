//! Fuzzes the import of characters. The first byte picks the world, and the rest is the character's
//! JSON. The input gets a valid checksum, as otherwise almost every input would be rejected at once.
#![no_main]

use holdthreat::{Character, Import, Point, load, read_character, verify_character};
use holdthreat_fuzz::{host_of_characters, play};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [pick, json @ ..] = input else { return };
    let mut world = host_of_characters(*pick).clone();
    read_character(json, world.content()).ok();
    verify_character(&String::from_utf8_lossy(json), b"key").ok();
    let Ok(character) = read_character(Character::seal(json), world.content()) else { return };
    let import =
        Import::new(character, world.content().party(), Point::new(0.0, 0.0)).named("guest");
    let Ok(guest) = world.import(import) else { return };
    world.validate().expect("an import leaves the world sound");
    play(&mut world, 60);
    if let Ok(exported) = world.export(guest) {
        read_character(exported, world.content()).expect("what a world exports can be read");
    }
    load(&world.save()).expect("and what it saves can be loaded");
});
