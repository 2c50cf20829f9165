//! Fuzzes the decoding of a client's message, as JSON and as MessagePack, and runs any command in
//! it.
#![no_main]

use holdthreat_server::codec::Codec;
use holdthreat_server::protocol::{ClientMessage, Request};

libfuzzer_sys::fuzz_target!(|message: &[u8]| {
    for codec in [Codec::Json, Codec::MessagePack] {
        if let Some(ClientMessage { request: Request::Unit(action), .. }) = codec.decode(message) {
            let mut world = holdthreat_fuzz::fight(0).clone();
            let seat = world.find("mage").expect("the first fight has a mage");
            if let Ok(command) = action.operation(&world, Some(seat), &|name| world.find(name)) {
                world.on(None).apply(command).ok();
                holdthreat_fuzz::play(&mut world, 10);
            }
        }
    }
});
