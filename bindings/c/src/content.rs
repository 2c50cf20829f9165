//! Loading content.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use holdthreat::{Content, Encounter, bundled};

use crate::convert::{HtText, array, give};
use crate::status::{HtStatus, c_text, guard};

/// What an `HtContent` points to.
pub struct HtContentData(Content);

/// Abilities, units and rules. Worlds share it, and keep it for as long as they need it.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct HtContent(*mut HtContentData);

impl HtContent {
    fn new(encounter: &Encounter) -> Self {
        Self(Box::into_raw(Box::new(HtContentData(encounter.content().clone()))))
    }

    pub(crate) fn get(&self) -> Option<&Content> {
        // SAFETY: C promises that a handle is null, or ours and not yet freed.
        unsafe { self.0.as_ref() }.map(|data| &data.0)
    }
}

/// Loads a file with all that it includes, or a bundled encounter by name.
#[unsafe(no_mangle)]
pub extern "C" fn ht_content_open(
    path: HtText,
    out: Option<&mut MaybeUninit<HtContent>>,
) -> HtStatus {
    guard(|| give(out, || Ok(HtContent::new(&Encounter::open(path.get()?)?))))
}

/// Loads the bytes of a TOML file, which can include only bundled ones. `name` is for errors.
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
    // SAFETY: the caller's.
    let bytes = unsafe { array(bytes, length) };
    guard(|| give(out, || Ok(HtContent::new(&Encounter::from_toml(name.get()?, bytes?)?))))
}

/// Frees content. Its worlds go on. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn ht_content_free(content: HtContent) {
    if content.get().is_some() {
        // SAFETY: as in `get`.
        drop(unsafe { Box::from_raw(content.0) });
    }
}

/// The name of a bundled encounter, from 0, or null past the last.
#[unsafe(no_mangle)]
pub extern "C" fn ht_bundled(place: usize) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| bundled::names().map(c_text).collect());
    NAMES.get(place).map_or(std::ptr::null(), |name| name.as_ptr())
}
