//! Records a fight, for the commands `holdthreat watch`, `why` and `verify`.

use std::mem::MaybeUninit;

use holdthreat_replay::Recorder;

use crate::bytes::HtBytes;
use crate::convert::{HtText, write_result};
use crate::session::{HtWorld, Session};
use crate::status::HtStatus;

/// Starts recording every call that changes the world, the answers of the level callbacks, and the
/// reasons for the AI's decisions. Call it before time first advances. The recording is kept in
/// memory, and is not part of a clone or a save of the world.
#[unsafe(no_mangle)]
pub extern "C" fn ht_start_recording(world: HtWorld, title: HtText) -> HtStatus {
    world.with(|Session { world, recorder, .. }| {
        let started = Recorder::start_for_host(world, title.get()?);
        *recorder = Some(started.map_err(|cause| HtStatus::Refused.with_message(cause))?);
        Ok(())
    })
}

/// Ends the recording at the last complete step, and writes the contents of its file to `out`. The
/// commands `holdthreat watch`, `why` and `verify` read that file. Free the bytes with
/// `ht_bytes_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_finish_recording(
    world: HtWorld,
    out: Option<&mut MaybeUninit<HtBytes>>,
) -> HtStatus {
    world.with(|session| {
        write_result(out, || {
            let file = session.recorder.take().and_then(|recorder| recorder.finish().ok());
            file.map(HtBytes::of).ok_or(HtStatus::Refused.with_message("nothing is being recorded"))
        })
    })
}
