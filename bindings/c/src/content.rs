//! Loads and frees content.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use holdthreat::{Content, Encounter, bundled};

use crate::convert::{HtText, array, write_result};
use crate::status::{HtStatus, c_text, guard};

/// The opaque data behind an `HtContent` handle.
pub struct HtContentData(Content);

/// A handle to loaded game data: abilities, auras, units, teams and rules. Many worlds can share
/// it, and each keeps its own reference, so the handle can be freed before they are.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct HtContent(*mut HtContentData);

impl HtContent {
    fn new(encounter: &Encounter) -> Self {
        Self(Box::into_raw(Box::new(HtContentData(encounter.content().clone()))))
    }

    pub(crate) fn get(&self) -> Option<&Content> {
        // SAFETY: the caller guarantees that a handle is null, or came from this library and has
        // not been freed.
        unsafe { self.0.as_ref() }.map(|data| &data.0)
    }
}

/// Loads a content file and the files that it includes, or a bundled encounter by name. Free the
/// result with `ht_content_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_content_open(
    path: HtText,
    out: Option<&mut MaybeUninit<HtContent>>,
) -> HtStatus {
    guard(|| write_result(out, || Ok(HtContent::new(&Encounter::open(path.get()?)?))))
}

/// Loads content from TOML text in memory. The text can include bundled files, but never files on
/// disk. `name` is the file name to show in error messages. Free the result with `ht_content_free`.
///
/// # Safety
/// `bytes` must point to `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_content_parse(
    name: HtText,
    bytes: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<HtContent>>,
) -> HtStatus {
    // SAFETY: the caller upholds this function's `# Safety` contract.
    let bytes = unsafe { array(bytes, length) };
    guard(|| write_result(out, || Ok(HtContent::new(&Encounter::from_toml(name.get()?, bytes?)?))))
}

/// Frees a content handle. Worlds that were created from it remain valid. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn ht_content_free(content: HtContent) {
    if content.get().is_some() {
        // SAFETY: as in `get`.
        drop(unsafe { Box::from_raw(content.0) });
    }
}

/// Returns the name of the bundled encounter at index `place`, counting from 0, or null if there
/// are no more. The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn ht_bundled(place: usize) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| bundled::names().map(c_text).collect());
    NAMES.get(place).map_or(std::ptr::null(), |name| name.as_ptr())
}
