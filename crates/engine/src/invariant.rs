//! The building blocks of `State::validate`, which checks every index against what it indexes.

/// `Err` describes the first invariant that does not hold.
pub(crate) type Validation = Result<(), String>;

/// Returns an error with a formatted message unless the condition holds.
macro_rules! check {
    ($holds:expr, $($message:tt)*) => {
        match $holds {
            true => {}
            false => return Err(format!($($message)*)),
        }
    };
}
pub(crate) use check;

/// Whether two collections hold the same items the same number of times, in any order.
pub(crate) fn same_items<T: Ord>(
    a: impl IntoIterator<Item = T>,
    b: impl IntoIterator<Item = T>,
) -> bool {
    let (mut a, mut b) = (Vec::from_iter(a), Vec::from_iter(b));
    a.sort_unstable();
    b.sort_unstable();
    a == b
}
