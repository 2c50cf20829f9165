//! The error type, and the range checks on arguments and settings.

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is not finite, or lies outside its range.
    #[error("{what} must be a finite number from {min:?} to {max:?}, not {value:?}")]
    #[non_exhaustive]
    OutOfRange {
        /// The name of the argument or setting.
        what: &'static str,
        /// The value that was given.
        value: f64,
        /// The lowest value allowed.
        min: f64,
        /// The highest value allowed.
        max: f64,
    },
}

/// Returns `value` if it lies in `min..=max`, which NaN never does. Negative zero becomes zero.
#[inline]
pub(crate) fn check_range(
    what: &'static str,
    value: f64,
    min: f64,
    max: f64,
) -> Result<f64, Error> {
    if value >= min && value <= max {
        Ok(value + 0.0)
    } else {
        Err(Error::OutOfRange { what, value, min, max })
    }
}

/// Returns `value` if it is finite and not negative.
#[inline]
pub(crate) fn check_non_negative(what: &'static str, value: f64) -> Result<f64, Error> {
    check_range(what, value, 0.0, f64::MAX)
}
