//! The growth policy of vectors that have an entry for every unit or team in a world.

/// Call this before a push. It grows a long, full vector by 1/64, because doubling would leave up
/// to half of a big world's memory unused. Allocators can usually extend such large blocks in
/// place.
pub(crate) fn reserve_one<T>(list: &mut Vec<T>) {
    if list.len() == list.capacity() && list.len() >= 1024 {
        list.reserve_exact(list.len() / 64);
    }
}
