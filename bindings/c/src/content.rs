//! Loads and frees content.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use holdthreat::{Content, Encounter, bundled};
use holdthreat_bindings::content::LoadedContent;

use crate::bytes::HtBytes;
use crate::convert::{HtText, array, non_null, write_result};
use crate::status::{CallResult, HtStatus, c_text, guard};

/// The opaque data behind an `HtContent` handle.
pub struct HtContentData(LoadedContent);

/// A handle to loaded game data: abilities, auras, units, teams and rules. Many worlds can share
/// it, and each keeps its own reference, so the handle can be freed before they are.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct HtContent(*mut HtContentData);

impl HtContent {
    fn new(content: impl Into<LoadedContent>) -> Self {
        Self(Box::into_raw(Box::new(HtContentData(content.into()))))
    }

    fn loaded(&self) -> Option<&LoadedContent> {
        // SAFETY: the caller guarantees that a handle is null, or came from this library and has
        // not been freed.
        unsafe { self.0.as_ref() }.map(|data| &data.0)
    }

    pub(crate) fn get(&self) -> Option<&Content> {
        self.loaded().map(|loaded| &loaded.content)
    }
}

/// A callback for `ht_content_load`. It returns the bytes of the file at `path` and sets `length`, or
/// returns null if there is no such file. The bytes must stay valid until its next call, or until the load ends.
pub type HtReadFile =
    Option<extern "C" fn(user: *mut c_void, path: *const c_char, length: &mut usize) -> *const u8>;

/// Loads a content file and the files that it includes, or a bundled encounter by name. Free the
/// result with `ht_content_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_content_open(
    path: HtText,
    out: Option<&mut MaybeUninit<HtContent>>,
) -> HtStatus {
    guard(|| write_result(out, || Ok(HtContent::new(Encounter::open(path.get()?)?))))
}

/// Loads content from TOML text in memory. The text can include only bundled files: see
/// `ht_content_load`. `name` is the file name to show in error messages. Free the result with `ht_content_free`.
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
    guard(|| write_result(out, || Ok(HtContent::new(Encounter::from_toml(name.get()?, bytes?)?))))
}

/// Loads content from the game's own assets, and touches no disk. `read` is asked for `path`, and then for each
/// file, spreadsheet and map that is included, by a path with forward slashes.
/// Free the result with `ht_content_free`.
///
/// # Safety
/// What `read` returns must point to `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_content_load(
    path: HtText,
    read: HtReadFile,
    user: *mut c_void,
    out: Option<&mut MaybeUninit<HtContent>>,
) -> HtStatus {
    guard(|| {
        let read = non_null(read)?;
        let read_file = |path: &str| {
            let mut length = 0;
            let bytes = read(user, c_text(path).as_ptr(), &mut length);
            // SAFETY: the caller upholds this function's `# Safety` contract.
            let bytes = (!bytes.is_null()).then(|| unsafe { array(bytes, length) }.ok());
            bytes.flatten().map(Vec::from).ok_or("the game has no such file".into())
        };
        write_result(out, || Ok(HtContent::new(Encounter::from_assets(path.get()?, read_file)?)))
    })
}

/// Makes a copy of `content` with variants and settings applied, as `--variant` and `--set` do. Each text has one
/// on a line, or is null. A setting is `PATH=VALUE`. Free the result with `ht_content_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_content_with(
    content: HtContent,
    variants: HtText,
    settings: HtText,
    out: Option<&mut MaybeUninit<HtContent>>,
) -> HtStatus {
    let lines = |text: HtText| -> CallResult<Vec<String>> {
        Ok(text.optional()?.unwrap_or_default().lines().map(String::from).collect())
    };
    let changed = || Ok(non_null(content.loaded())?.with(&lines(variants)?, &lines(settings)?)?);
    guard(|| write_result(out, || changed().map(HtContent::new)))
}

/// Describes content as JSON: the answer to the question `content` of `ht_ask`, with its `variants`, `files`
/// and `warnings`. Free the bytes with `ht_bytes_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_content_describe(
    content: HtContent,
    out: Option<&mut MaybeUninit<HtBytes>>,
) -> HtStatus {
    guard(|| write_result(out, || Ok(HtBytes::of_json(&non_null(content.loaded())?.describe()))))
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
