//! What crosses from C, made safe to use.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use holdthreat::{Content, Heading, Named, Point, Refusal, UnitId};

use crate::status::{HtStatus, Outcome};

/// Text that is given to a call.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct HtText(*const c_char);

/// A unit in a world. 0 is nobody. An id is never used again.
pub type HtUnit = u64;

/// A team in a world.
pub type HtTeam = u32;

/// A place.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct HtPoint {
    /// East.
    pub x: f32,
    /// North.
    pub y: f32,
    /// Up.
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
    pub(crate) fn optional(&self) -> Outcome<Option<&str>> {
        // SAFETY: C promises that text ends in a zero, and lasts for the call.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_str());
        text.transpose().map_err(|_| HtStatus::BadArgument.because("text is not UTF-8"))
    }

    pub(crate) fn get(&self) -> Outcome<&str> {
        present(self.optional()?)
    }

    /// The id of the thing that it names.
    pub(crate) fn id<I: Named>(&self, content: &Content, noun: &str) -> Outcome<I> {
        let name = self.get()?;
        let unknown = || HtStatus::UnknownName.because(format!("there is no {noun} `{name}`"));
        content.find(name).ok_or_else(unknown)
    }

    pub(crate) fn optional_id<I: Named>(
        &self,
        content: &Content,
        noun: &str,
    ) -> Outcome<Option<I>> {
        self.optional()?.map(|_| self.id(content, noun)).transpose()
    }
}

pub(crate) fn present<T>(pointer: Option<T>) -> Outcome<T> {
    pointer.ok_or_else(|| HtStatus::BadArgument.because("a pointer or a handle is null"))
}

pub(crate) fn unit(unit: HtUnit) -> Outcome<UnitId> {
    Ok(UnitId::from_bits(unit).ok_or(Refusal::UnknownUnit)?)
}

pub(crate) fn optional_unit(bits: HtUnit) -> Outcome<Option<UnitId>> {
    (bits != 0).then(|| unit(bits)).transpose()
}

pub(crate) fn bits(unit: Option<UnitId>) -> HtUnit {
    unit.map_or(0, UnitId::to_bits)
}

pub(crate) fn heading(degrees: f32) -> Outcome<Heading> {
    Ok(degrees.is_finite().then(|| Heading::from_degrees(degrees)).ok_or(Refusal::BadValue)?)
}

/// One of `all`, by its place in a C enum.
pub(crate) fn choice<T: Copy>(all: &[T], place: i32) -> Outcome<T> {
    let chosen = usize::try_from(place).ok().and_then(|place| all.get(place));
    chosen
        .copied()
        .ok_or_else(|| HtStatus::BadArgument.because(format!("{place} is not in the enum")))
}

/// Makes a result, once it is known that there is somewhere to put it.
pub(crate) fn give<T>(
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    present(out)?.write(make()?);
    Ok(())
}

/// An array that is given to a call. It may be null if it is empty.
///
/// # Safety
/// `items` must point to `count` values that last for the call.
pub(crate) unsafe fn array<'a, T>(items: *const T, count: usize) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    present((!items.is_null()).then_some(()))?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(HtStatus::BadArgument.because("no array is that long"));
    }
    // SAFETY: the caller's.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// Lists things, as the top of the header says. `out` may be null if there is no room.
///
/// # Safety
/// `out` must have room for `room` values.
pub(crate) unsafe fn list<T>(
    items: impl Iterator<Item = T>,
    out: *mut T,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Outcome {
    present((room == 0 || !out.is_null()).then_some(()))?;
    let write = |(place, item): (usize, T)| {
        if place < room {
            // SAFETY: the caller's.
            unsafe { out.add(place).write(item) };
        }
    };
    give(count, || Ok(items.enumerate().map(write).count()))
}

/// What a handle points to. It turns away a call from inside another, and any after a panic.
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

    pub(crate) fn with<R>(&self, call: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
        let busy = |_| HtStatus::Busy.because("a callback cannot call the world that asked it");
        let mut value = self.value.try_borrow_mut().map_err(busy)?;
        if self.broken.replace(true) {
            return Err(HtStatus::Panic.because("an earlier fault has broken this handle"));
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
