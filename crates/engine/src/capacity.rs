//! Lists that hold a whole world.

/// Makes room for one more. A long list grows by a small share, as doubling would leave up to half of
/// a big world's memory unused. The allocator extends such blocks in place.
pub(crate) fn reserve_one<T>(list: &mut Vec<T>) {
    if list.len() == list.capacity() && list.len() >= 1024 {
        list.reserve_exact(list.len() / 64);
    }
}
