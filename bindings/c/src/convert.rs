//! Checks the pointers, strings and ids that C passes in, and converts them to safe Rust values.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use holdthreat::{Content, Heading, Named, Point, Refusal, UnitId};

use crate::status::{CallResult, HtStatus};

/// A string argument: null-terminated UTF-8, which the library reads only during the call.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct HtText(*const c_char);

/// The id of a unit in a world. 0 means no unit. A world never reuses an id.
pub type HtUnit = u64;

/// The id of a team in a world. A team is a group of units, such as a party or a pack.
pub type HtTeam = u32;

/// A position in the world, in metres.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct HtPoint {
    /// The distance east of the origin.
    pub x: f32,
    /// The distance north of the origin.
    pub y: f32,
    /// The height.
    pub z: f32,
}

impl From<HtPoint> for Point {
    fn from(HtPoint { x, y, z }: HtPoint) -> Self {
        Self { x, y, z }
    }
}

impl From<Point> for HtPoint {
    fn from(Point { x, y, z }: Point) -> Self {
        Self { x, y, z }
    }
}

impl HtText {
    pub(crate) fn optional(&self) -> CallResult<Option<&str>> {
        // SAFETY: the caller guarantees that a string is null-terminated and outlives the call.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_str());
        text.transpose().map_err(|_| HtStatus::BadArgument.with_message("text is not UTF-8"))
    }

    pub(crate) fn get(&self) -> CallResult<&str> {
        non_null(self.optional()?)
    }

    /// Looks this name up in `content`. `noun`, such as "ability", is for the error message.
    pub(crate) fn id<I: Named>(&self, content: &Content, noun: &str) -> CallResult<I> {
        let name = self.get()?;
        let unknown = || HtStatus::UnknownName.with_message(format!("there is no {noun} `{name}`"));
        content.find(name).ok_or_else(unknown)
    }

    pub(crate) fn optional_id<I: Named>(
        &self,
        content: &Content,
        noun: &str,
    ) -> CallResult<Option<I>> {
        self.optional()?.map(|_| self.id(content, noun)).transpose()
    }
}

pub(crate) fn non_null<T>(pointer: Option<T>) -> CallResult<T> {
    pointer.ok_or_else(|| HtStatus::BadArgument.with_message("a pointer or a handle is null"))
}

pub(crate) fn unit(unit: HtUnit) -> CallResult<UnitId> {
    Ok(UnitId::from_bits(unit).ok_or(Refusal::UnknownUnit)?)
}

pub(crate) fn optional_unit(bits: HtUnit) -> CallResult<Option<UnitId>> {
    (bits != 0).then(|| unit(bits)).transpose()
}

pub(crate) fn bits(unit: Option<UnitId>) -> HtUnit {
    unit.map_or(0, UnitId::to_bits)
}

pub(crate) fn heading(degrees: f32) -> CallResult<Heading> {
    Ok(degrees.is_finite().then(|| Heading::from_degrees(degrees)).ok_or(Refusal::BadValue)?)
}

/// Converts an integer from C to the enum variant at that index in `all`. Enum arguments arrive as
/// integers because an out-of-range Rust enum would be undefined behaviour.
pub(crate) fn enum_value<T: Copy>(all: &[T], place: i32) -> CallResult<T> {
    let chosen = usize::try_from(place).ok().and_then(|place| all.get(place));
    chosen
        .copied()
        .ok_or_else(|| HtStatus::BadArgument.with_message(format!("{place} is not in the enum")))
}

/// Writes the result of `make` to an out-parameter. `out` is checked first, so that a null pointer
/// neither changes the world nor leaks a new handle.
pub(crate) fn write_result<T>(
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> CallResult<T>,
) -> CallResult {
    non_null(out)?.write(make()?);
    Ok(())
}

/// Borrows an array argument as a slice. `items` may be null if `count` is 0.
///
/// # Safety
/// `items` must point to `count` values that outlive the call.
pub(crate) unsafe fn array<'a, T>(items: *const T, count: usize) -> CallResult<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    non_null((!items.is_null()).then_some(()))?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(HtStatus::BadArgument.with_message("no array is that long"));
    }
    // SAFETY: the caller upholds this function's `# Safety` contract.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// Writes up to `room` items to `out`, and sets `count` to the total number of items. `out` may be
/// null if `room` is 0.
///
/// # Safety
/// `out` must have room for `room` values.
pub(crate) unsafe fn list<T>(
    items: impl Iterator<Item = T>,
    out: *mut T,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> CallResult {
    non_null((room == 0 || !out.is_null()).then_some(()))?;
    let write = |(index, item): (usize, T)| {
        if index < room {
            // SAFETY: the caller upholds this function's `# Safety` contract.
            unsafe { out.add(index).write(item) };
        }
    };
    write_result(count, || Ok(items.enumerate().map(write).count()))
}

/// Wraps the value behind a handle. It rejects a re-entrant call, such as one from a callback, and
/// every call after a panic, which may have left the value half updated.
pub(crate) struct Guarded<T> {
    value: RefCell<T>,
    broken: Cell<bool>,
}

impl<T> Guarded<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { value: value.into(), broken: false.into() }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.value.try_borrow_mut().is_err()
    }

    pub(crate) fn with<R>(&self, call: impl FnOnce(&mut T) -> CallResult<R>) -> CallResult<R> {
        let busy =
            |_| HtStatus::Busy.with_message("a callback cannot call the world that asked it");
        let mut value = self.value.try_borrow_mut().map_err(busy)?;
        if self.broken.replace(true) {
            return Err(HtStatus::Panic.with_message("an earlier fault has broken this handle"));
        }
        let outcome = call(&mut value);
        self.broken.set(false);
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::status::guard;

    #[test]
    fn a_panic_becomes_a_status_and_breaks_only_its_handle() {
        let (hit, spared) = (Guarded::new(()), Guarded::new(()));
        assert_eq!(guard(|| hit.with(|()| panic!("on purpose"))), HtStatus::Panic);
        assert_eq!(guard(|| hit.with(|()| Ok(()))), HtStatus::Panic);
        assert_eq!(guard(|| spared.with(|()| Ok(()))), HtStatus::Ok);
    }
}
