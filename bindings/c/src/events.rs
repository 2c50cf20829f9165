//! Defines `ht_poll`, which hands a world's events to C one at a time.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use holdthreat::Field;

use crate::convert::{HtPoint, HtUnit, list, non_null};
use crate::session::{HtField, HtWorld, Session};
use crate::status::HtStatus;

/// A combat event. docs/events.md lists the events and their fields. Its strings are valid until
/// the world is freed, and its `fields` array until the next `ht_poll`.
#[repr(C)]
pub struct HtEvent {
    /// The world time of the event, in milliseconds.
    pub ms: i64,
    /// The type of the event, such as `damage`. Later releases may add types.
    pub name: *const c_char,
    /// The event's `unit` or `source` field, or 0 if it has neither.
    pub unit: HtUnit,
    /// The event's `target` field, or 0 if it has none.
    pub target: HtUnit,
    /// The event's `amount` field, or 0 if it has none.
    pub amount: f64,
    /// The event's position, or all zeros if it has none.
    pub point: HtPoint,
    /// An array of all the event's fields. An optional field with no value is left out.
    pub fields: *const HtField,
    /// The length of `fields`.
    pub field_count: usize,
}

/// Writes the next event of the last `ht_step` or `ht_advance` to `out`. Returns false if no event
/// is left, or if the call fails, as it does for a null argument.
#[unsafe(no_mangle)]
pub extern "C" fn ht_poll(world: HtWorld, out: Option<&mut MaybeUninit<HtEvent>>) -> bool {
    let mut found = false;
    let status = world.with(|session| {
        let out = non_null(out)?;
        found = next(session).map(|event| out.write(event)).is_some();
        Ok(())
    });
    found && status == HtStatus::Ok
}

/// Copies the `fields` of the event that `ht_poll` last gave, for a language that cannot follow a pointer.
///
/// # Safety
/// `out` must have space for `room` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_event_fields(
    world: HtWorld,
    out: *mut HtField,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    // SAFETY: the caller upholds this function's `# Safety` contract.
    world.with(|session| unsafe { list(session.fields.iter().copied(), out, room, count) })
}

fn next(Session { world, unpolled, fields, strings, .. }: &mut Session) -> Option<HtEvent> {
    let event = unpolled.pop_front()?;
    let (mut unit, mut target, mut amount, mut point) = (0, 0, 0.0, HtPoint::default());
    fields.clear();
    world.content().for_each_field(&event.kind, &mut |name, value| {
        let (text, zero) = (std::ptr::null(), HtPoint::default());
        let mut field =
            HtField { name: strings.get(name), text, unit: 0, number: 0.0, point: zero };
        match value {
            Field::Unit(id) => field.unit = id.to_bits(),
            Field::Text(text) => field.text = strings.get(text),
            Field::Integer(number) => field.number = number as f64,
            Field::Number(number) => field.number = number,
            Field::Flag(flag) => field.number = flag.into(),
            Field::Point(at) => (field.point, point) = (at.into(), at.into()),
            _ => return,
        }
        match name {
            "unit" | "source" if unit == 0 => unit = field.unit,
            "target" => target = field.unit,
            "amount" => amount = field.number,
            _ => {}
        }
        fields.push(field);
    });
    let (name, field_count) = (strings.get(event.kind.name()), fields.len());
    Some(HtEvent {
        ms: event.at,
        name,
        unit,
        target,
        amount,
        point,
        fields: fields.as_ptr(),
        field_count,
    })
}
