//! Fuzzes save loading and migration. The first byte picks the content that the save was made with,
//! the second picks the content to load it into, and the rest is the saved state. The input gets a
//! valid checksum, as otherwise almost every input would be rejected at once.
#![no_main]

use std::sync::LazyLock;

use holdthreat::{World, load, load_into};
use holdthreat_engine::seal;
use holdthreat_fuzz::{FIGHTS, fight, play, split};

static SAVES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| FIGHTS.iter().map(World::save).collect());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    load(input).and(load(&seal(input))).ok();
    let [from, into, state @ ..] = input else { return };
    let (preface, content) =
        (split(&SAVES[usize::from(*from) % SAVES.len()]).0, fight(*into).content());
    if let Ok(mut loaded) = load_into(&seal(&[preface, state].concat()), content) {
        play(&mut loaded.world, 60);
        loaded.world.state_hash();
    }
});
