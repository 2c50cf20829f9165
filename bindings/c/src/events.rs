//! Events, one at a time.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use holdthreat::Field;

use crate::convert::{HtPoint, HtUnit, present};
use crate::session::{HtField, HtWorld, Session};
use crate::status::HtStatus;

/// Something that happened. docs/events.md lists the events and their fields. Its text lasts as long
/// as the world, and its `fields` until the next poll.
#[repr(C)]
pub struct HtEvent {
    /// When.
    pub ms: i64,
    /// What, such as `damage`. Later releases may add events.
    pub name: *const c_char,
    /// Its field `unit` or `source`, or else 0.
    pub unit: HtUnit,
    /// Its field `target`, or else 0.
    pub target: HtUnit,
    /// Its field `amount`, or else 0.
    pub amount: f64,
    /// Its place, if it has one.
    pub point: HtPoint,
    /// All its fields, but for those that are absent.
    pub fields: *const HtField,
    /// How many.
    pub field_count: usize,
}

/// Takes the next event of the last `ht_step` or `ht_advance`. Returns false if there is none left,
/// or if the call is a faulty one.
#[unsafe(no_mangle)]
pub extern "C" fn ht_poll(world: HtWorld, out: Option<&mut MaybeUninit<HtEvent>>) -> bool {
    let mut found = false;
    let status = world.with(|session| {
        let out = present(out)?;
        found = next(session).map(|event| out.write(event)).is_some();
        Ok(())
    });
    found && status == HtStatus::Ok
}

fn next(Session { world, unpolled, fields, words, .. }: &mut Session) -> Option<HtEvent> {
    let event = unpolled.pop_front()?;
    let (mut unit, mut target, mut amount, mut point) = (0, 0, 0.0, HtPoint::default());
    fields.clear();
    for (name, value) in world.content().fields(&event.kind) {
        let (text, nowhere) = (std::ptr::null(), HtPoint::default());
        let mut field =
            HtField { name: words.get(name), text, unit: 0, number: 0.0, point: nowhere };
        match value {
            Field::Unit(id) => field.unit = id.to_bits(),
            Field::Text(text) => field.text = words.get(text),
            Field::Integer(number) => field.number = number as f64,
            Field::Number(number) => field.number = number,
            Field::Flag(flag) => field.number = flag.into(),
            Field::Point(place) => (field.point, point) = (place.into(), place.into()),
            _ => continue,
        }
        match name {
            "unit" | "source" if unit == 0 => unit = field.unit,
            "target" => target = field.unit,
            "amount" => amount = field.number,
            _ => {}
        }
        fields.push(field);
    }
    let (name, field_count) = (words.get(event.kind.name()), fields.len());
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
