//! Fuzzes the content loader. Content that loads must also run, and survive a save and a load.
#![no_main]

use holdthreat::{Encounter, World, load};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    match Encounter::from_toml("fuzz.toml", file) {
        Ok(encounter) => {
            let mut world = World::new(encounter.content(), 1);
            holdthreat_fuzz::play(&mut world, 100);
            assert_eq!(
                load(&world.save()).expect("its own save loads").state_hash(),
                world.state_hash()
            );
        }
        Err(errors) => drop(errors.to_string()),
    }
});
