//! Buffers that the library allocates, and that the caller frees.

/// A buffer that the library has allocated. Free it with `ht_bytes_free`.
#[repr(C)]
pub struct HtBytes {
    /// A pointer to the first byte.
    pub data: *mut u8,
    /// The number of bytes.
    pub length: usize,
}

impl HtBytes {
    pub(crate) fn of(bytes: Vec<u8>) -> Self {
        let bytes = Box::into_raw(bytes.into_boxed_slice());
        Self { data: bytes.cast(), length: bytes.len() }
    }

    pub(crate) fn of_json(value: &serde_json::Value) -> Self {
        Self::of(value.to_string().into_bytes())
    }
}

/// Frees a buffer, such as a save or a recording.
///
/// # Safety
/// `bytes` must be exactly as the library returned it, or have a null `data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_bytes_free(bytes: HtBytes) {
    if !bytes.data.is_null() {
        // SAFETY: the caller upholds this function's `# Safety` contract.
        drop(unsafe {
            Box::from_raw(std::ptr::slice_from_raw_parts_mut(bytes.data, bytes.length))
        });
    }
}
