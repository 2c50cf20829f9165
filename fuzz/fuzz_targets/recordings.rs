//! Fuzzes the recording reader, through `why` and `verify`.
#![no_main]

use holdthreat_replay::verify;
use holdthreat_replay::why::why;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    why(file, "wolf", 500).ok();
    verify(file).map(|result| result.difference.map(|it| it.to_string())).ok();
});
