//! Saves, copies and hashes.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use holdthreat::{Dropped, Migrated, Word, load, load_into};

use crate::content::HtContent;
use crate::convert::{HtUnit, array, bits, give, list};
use crate::session::{HtWorld, Session};
use crate::status::{HtStatus, guard};

/// Bytes that belong to the library, until `ht_bytes_free`.
#[repr(C)]
pub struct HtBytes {
    /// The first.
    pub data: *mut u8,
    /// How many.
    pub length: usize,
}

impl HtBytes {
    pub(crate) fn of(bytes: Vec<u8>) -> Self {
        let bytes = Box::into_raw(bytes.into_boxed_slice());
        Self { data: bytes.cast(), length: bytes.len() }
    }
}

/// Something in a save that the content it was loaded into no longer has.
#[repr(C)]
pub struct HtDropped {
    /// What sort of thing, such as `aura`. For `unit`, the whole unit is gone.
    pub what: *const c_char,
    /// Its name.
    pub name: *const c_char,
    /// The unit that had it, or 0.
    pub unit: HtUnit,
}

/// Saves the whole world and its content. Events that have yet to be polled are not in it.
#[unsafe(no_mangle)]
pub extern "C" fn ht_world_save(
    world: HtWorld,
    out: Option<&mut MaybeUninit<HtBytes>>,
) -> HtStatus {
    world.with(|session| give(out, || Ok(HtBytes::of(session.world.save()))))
}

/// Frees a save or a recording.
///
/// # Safety
/// `bytes` must be just as the library gave them, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_bytes_free(bytes: HtBytes) {
    if !bytes.data.is_null() {
        // SAFETY: the caller's.
        drop(unsafe {
            Box::from_raw(std::ptr::slice_from_raw_parts_mut(bytes.data, bytes.length))
        });
    }
}

/// Loads a save: with null `content` as it was, and otherwise by name into that. Set the level again.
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
    // SAFETY: the caller's.
    let bytes = unsafe { array(bytes, length) };
    let session = || match content.get() {
        None => Ok(Session::new(load(bytes?)?)),
        Some(content) => {
            let Migrated { world, dropped, .. } = load_into(bytes?, content)?;
            Ok(Session { dropped, ..Session::new(world) })
        }
    };
    guard(|| give(out, || session().map(Session::into_handle)))
}

/// Lists what loading this world dropped.
///
/// # Safety
/// `out` must have room for `room`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_dropped(
    world: HtWorld,
    out: *mut HtDropped,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    world.with(|Session { dropped, words, .. }| {
        let dropped = dropped.iter().map(|Dropped { unit, what, name, .. }| HtDropped {
            what: words.get(what.name()),
            name: words.get(name),
            unit: bits(*unit),
        });
        // SAFETY: the caller's.
        unsafe { list(dropped, out, room, count) }
    })
}

/// Copies a world with its level, for rollback. The copy goes on exactly as the original does.
#[unsafe(no_mangle)]
pub extern "C" fn ht_world_clone(
    world: HtWorld,
    out: Option<&mut MaybeUninit<HtWorld>>,
) -> HtStatus {
    world.with(|Session { world, level, .. }| {
        give(out, || Ok(Session { level: *level, ..Session::new(world.clone()) }.into_handle()))
    })
}

/// A hash of the whole state, the same on every platform. Compare only those of one release.
#[unsafe(no_mangle)]
pub extern "C" fn ht_state_hash(world: HtWorld, out: Option<&mut MaybeUninit<u64>>) -> HtStatus {
    world.with(|session| give(out, || Ok(session.world.state_hash())))
}
