//! Recording a fight, for `holdthreat watch`, `why` and `verify`.

use std::mem::MaybeUninit;

use holdthreat_replay::Recorder;

use crate::convert::{HtText, give};
use crate::saves::HtBytes;
use crate::session::{HtWorld, Session};
use crate::status::HtStatus;

/// Starts to record every call to the world, the level's answers, and the reasons for the AI's
/// decisions. It must come before time first passes. The recording is kept in memory, and a clone or
/// a save of the world does not carry it.
#[unsafe(no_mangle)]
pub extern "C" fn ht_start_recording(world: HtWorld, title: HtText) -> HtStatus {
    world.with(|Session { world, recorder, .. }| {
        let started = Recorder::start_for_host(world, title.get()?);
        *recorder = Some(started.map_err(|cause| HtStatus::Refused.because(cause))?);
        Ok(())
    })
}

/// Ends the recording at the last whole step, and gives the bytes of its file.
#[unsafe(no_mangle)]
pub extern "C" fn ht_finish_recording(
    world: HtWorld,
    out: Option<&mut MaybeUninit<HtBytes>>,
) -> HtStatus {
    world.with(|session| {
        give(out, || {
            let file = session.recorder.take().and_then(|recorder| recorder.finish().ok());
            file.map(HtBytes::of).ok_or(HtStatus::Refused.because("nothing is being recorded"))
        })
    })
}
