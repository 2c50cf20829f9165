//! Saves, loads, clones and hashes a world.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use holdthreat::{Dropped, Migrated, Word, load, load_into, reload};

use crate::bytes::HtBytes;
use crate::content::HtContent;
use crate::convert::{HtUnit, array, bits, list, non_null, write_result};
use crate::session::{HtWorld, Session};
use crate::status::{HtStatus, guard};

/// Something that was dropped when a save was loaded, because the edited content no longer has it.
/// Its strings are valid until the world is freed.
#[repr(C)]
pub struct HtDropped {
    /// The sort of thing that was dropped, such as `aura`. `unit` means a whole unit.
    pub what: *const c_char,
    /// The name of the thing that was dropped.
    pub name: *const c_char,
    /// The unit that had it, or 0.
    pub unit: HtUnit,
}

/// Serializes the whole world and its content, for `ht_world_load`. Events that are waiting for
/// `ht_poll` are not saved. Free the result with `ht_bytes_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_world_save(
    world: HtWorld,
    out: Option<&mut MaybeUninit<HtBytes>>,
) -> HtStatus {
    world.with(|session| write_result(out, || Ok(HtBytes::of(session.world.save()))))
}

/// Creates a world from a save. With a null `content`, the world uses the content stored in the
/// save. Otherwise the save is migrated to `content`, matching everything by name, and `ht_dropped`
/// lists what no longer exists. Callbacks are not saved, so call `ht_set_level` again.
///
/// # Safety
/// `bytes` must point to `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_world_load(
    bytes: *const u8,
    length: usize,
    content: HtContent,
    out: Option<&mut MaybeUninit<HtWorld>>,
) -> HtStatus {
    // SAFETY: the caller upholds this function's `# Safety` contract.
    let bytes = unsafe { array(bytes, length) };
    let session = || match content.get() {
        None => Ok(Session::new(load(bytes?)?)),
        Some(content) => {
            let Migrated { world, dropped, .. } = load_into(bytes?, content)?;
            Ok(Session { dropped, ..Session::new(world) })
        }
    };
    guard(|| write_result(out, || session().map(Session::into_handle)))
}

/// Moves a running world onto edited content. Units keep their ids, and `ht_dropped` lists what no
/// longer exists. It is refused while the world is being recorded.
#[unsafe(no_mangle)]
pub extern "C" fn ht_world_reload(world: HtWorld, content: HtContent) -> HtStatus {
    world.with(|session| {
        if session.recorder.is_some() {
            return Err(HtStatus::Refused.with_message("finish the recording before reloading"));
        }
        Migrated { world: session.world, dropped: session.dropped, .. } =
            reload(&session.world, non_null(content.get())?)?;
        session.explain(session.minds.is_some());
        Ok(())
    })
}

/// Lists what `ht_world_load` or `ht_world_reload` dropped from this world because the new content no longer has it.
///
/// # Safety
/// `out` must have space for `room` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_dropped(
    world: HtWorld,
    out: *mut HtDropped,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    world.with(|Session { dropped, strings, .. }| {
        let dropped = dropped.iter().map(|Dropped { unit, what, name, .. }| HtDropped {
            what: strings.get(what.name()),
            name: strings.get(name),
            unit: bits(*unit),
        });
        // SAFETY: the caller upholds this function's `# Safety` contract.
        unsafe { list(dropped, out, room, count) }
    })
}

/// Copies a world and its level callbacks, for rollback. Given the same calls, the copy continues
/// exactly as the original does. Events that are waiting for `ht_poll` are not copied. Free the
/// copy with `ht_world_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_world_clone(
    world: HtWorld,
    out: Option<&mut MaybeUninit<HtWorld>>,
) -> HtStatus {
    world.with(|Session { world, level, .. }| {
        write_result(out, || {
            Ok(Session { level: *level, ..Session::new(world.clone()) }.into_handle())
        })
    })
}

/// Hashes the world's whole state, to detect desyncs. The hash is the same on every platform.
/// Compare only hashes from the same release.
#[unsafe(no_mangle)]
pub extern "C" fn ht_state_hash(world: HtWorld, out: Option<&mut MaybeUninit<u64>>) -> HtStatus {
    world.with(|session| write_result(out, || Ok(session.world.state_hash())))
}
