//! The standalone threat table, which needs no world and is keyed by the game's own ids.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use holdthreat::threat::{Candidate, Reason, Source, Standing, ThreatTable};
use holdthreat_bindings::table;
use serde_json::Value;

use crate::bytes::HtBytes;
use crate::convert::{Guarded, HtText, array, enum_value, list, non_null, write_result};
use crate::status::{CallResult, Failure, HtStatus, c_text, guard};

/// The opaque data behind an `HtTable` handle.
pub struct HtTableData(Guarded<ThreatTable<u64>>);

/// A handle to one monster's threat (aggro) table. It needs no world. Attackers are identified by
/// the game's own ids, which can be any numbers, including 0.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct HtTable(*mut HtTableData);

/// An attacker's priority tier as a target, listed from highest to lowest. A higher tier beats any
/// amount of threat.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HtStanding {
    /// An ordinary target.
    Online = 0,
    /// Ranked below those in reach, because the monster cannot get to it.
    OutOfReach = 1,
    /// Ranked below those out of reach too, as for a bystander.
    Last = 2,
    /// A last resort, because it is immune or under crowd control that damage would break.
    Suppressed = 3,
    /// Never chosen, because it cannot be seen or attacked.
    Offline = 4,
}

/// A living attacker's current state, which the game passes to `ht_table_choose`.
#[repr(C)]
pub struct HtCandidate {
    /// The attacker's id.
    pub id: u64,
    /// The attacker's distance from the monster, in metres.
    pub distance: f32,
    /// The attacker's health, as a fraction from 0 to 1.
    pub health: f32,
    /// The attacker's mana or similar, as a fraction from 0 to 1. Pass 1 if it uses no resource.
    pub resource: f32,
    /// The attacker's priority tier: an `HtStanding`.
    pub standing: i32,
}

/// The result of `ht_table_choose`: whom the monster attacks, and why.
#[repr(C)]
pub struct HtDecision {
    /// The target's id. It is meaningful only if `found` is true.
    pub target: u64,
    /// Why this target was chosen or kept, as a stable name such as `overtaken`. The string is
    /// static.
    pub reason: *const c_char,
    /// Whether there is a target.
    pub found: bool,
    /// Whether the target has changed since the previous choice.
    pub switched: bool,
}

/// One entry of a standalone threat table.
#[repr(C)]
pub struct HtEntry {
    /// The attacker's id.
    pub id: u64,
    /// The attacker's threat.
    pub threat: f64,
}

impl HtTable {
    fn with<T, E>(self, call: impl FnOnce(&mut ThreatTable<u64>) -> Result<T, E>) -> HtStatus
    where
        Failure: From<E>,
    {
        // SAFETY: the caller guarantees that a handle is null, or came from this library and has
        // not been freed.
        let data = unsafe { self.0.as_ref() };
        guard(|| non_null(data)?.0.with(|table| Ok(call(table).map(drop)?)))
    }
}

/// Creates an empty threat table. `model` is `classic`, `aggro_points` or `weighted`, which
/// docs/threat.md describes. Free the table with `ht_table_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_new(model: HtText, out: Option<&mut MaybeUninit<HtTable>>) -> HtStatus {
    guard(|| {
        let table = table::of_model(model.get()?)?;
        write_result(out, || Ok(HtTable(Box::into_raw(Box::new(HtTableData(Guarded::new(table)))))))
    })
}

/// Frees a table. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_free(table: HtTable) {
    if !table.0.is_null() {
        // SAFETY: as in `with`.
        drop(unsafe { Box::from_raw(table.0) });
    }
}

/// Changes one of a table's rules: `ht_table_set(table, "switch.melee_margin", "1.2")`. `rule` is
/// the path of a field in the Rust struct `Rules`. `value` is the text of a number, `true`,
/// `false`, `null` or the name of an option.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_set(table: HtTable, rule: HtText, value: HtText) -> HtStatus {
    table.with(|table| -> CallResult {
        let value = value.get()?;
        let value = serde_json::from_str(value).unwrap_or_else(|_| Value::from(value));
        Ok(table::set_rule(table, rule.get()?, value)?)
    })
}

/// Records that attacker `id` hit the monster for `amount`. `multiplier` is the attacker's threat
/// multiplier, such as 2.5 for a tank.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_damage(
    table: HtTable,
    id: u64,
    amount: f64,
    multiplier: f64,
) -> HtStatus {
    table.with(|table| table.damage(Source::new(id).multiplier(multiplier), amount))
}

/// Records that healer `id` healed one of the monster's opponents. Leave overhealing out of
/// `amount`. Call this on the table of each monster in the fight, and pass their number as
/// `enemies`, so that the rules can split the threat among them.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_healing(
    table: HtTable,
    id: u64,
    amount: f64,
    multiplier: f64,
    enemies: u32,
) -> HtStatus {
    table.with(|table| {
        table.healing(Source::new(id).multiplier(multiplier), amount, enemies as usize)
    })
}

/// Adds threat to an attacker, with no multipliers. A negative amount removes threat, down to 0.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_add(table: HtTable, id: u64, points: f64) -> HtStatus {
    table.with(|table| table.add(id, points))
}

/// Multiplies an attacker's threat by `factor`, if the attacker is on the table.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_scale(table: HtTable, id: u64, factor: f64) -> HtStatus {
    table.with(|table| table.scale(id, factor))
}

/// Taunts the monster: raises the threat of `id` to the top, and forces the monster to target it
/// for `seconds`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_taunt(table: HtTable, id: u64, seconds: f64) -> HtStatus {
    table.with(|table| table.taunt_for(id, seconds))
}

/// Forces the monster to target `id` for `seconds`, overriding any taunt. No threat changes.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_fixate(table: HtTable, id: u64, seconds: f64) -> HtStatus {
    table.with(|table| table.fixate(id, seconds))
}

/// Makes an attacker rank last as a target for `seconds`. It keeps its threat.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_detaunt(table: HtTable, id: u64, seconds: f64) -> HtStatus {
    table.with(|table| table.detaunt(id, seconds))
}

/// Removes an attacker from the table, along with its timed effects, such as a taunt.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_remove(table: HtTable, id: u64) -> HtStatus {
    table.with(|table| CallResult::Ok(table.remove(id)))
}

/// Removes every attacker from the table.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_clear(table: HtTable) -> HtStatus {
    table.with(|table| {
        table.clear();
        CallResult::Ok(())
    })
}

/// Advances the table's clock by `seconds`: threat decays, and timed effects such as taunts end.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_tick(table: HtTable, seconds: f64) -> HtStatus {
    table.with(|table| table.tick(seconds))
}

/// Lists the attackers and their threat, in the order in which they joined the table.
///
/// # Safety
/// `out` must have space for `room` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_table_entries(
    table: HtTable,
    out: *mut HtEntry,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    table.with(|table| {
        let entries = table
            .entries()
            .map(|entry| HtEntry { id: entry.id(), threat: table.threat(entry.id()) });
        // SAFETY: the caller upholds this function's `# Safety` contract.
        unsafe { list(entries, out, room, count) }
    })
}

/// Writes the table's `rules`, `target`, `is_forced` and `clock` as JSON, with the `entries` and all that
/// each has done. Free the bytes with `ht_bytes_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_describe(
    table: HtTable,
    out: Option<&mut MaybeUninit<HtBytes>>,
) -> HtStatus {
    table.with(|table| {
        write_result(out, || Ok(HtBytes::of_json(&table::describe(table, Value::from))))
    })
}

/// Gets the threat of `id` as a fraction of what would pull aggro, for a threat meter, or -1 if the
/// monster has no target among `candidates`.
///
/// # Safety
/// `candidates` must point to `count` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_table_meter(
    table: HtTable,
    id: u64,
    candidates: *const HtCandidate,
    count: usize,
    out: Option<&mut MaybeUninit<f64>>,
) -> HtStatus {
    // SAFETY: the caller upholds this function's `# Safety` contract.
    let candidates = unsafe { array(candidates, count) };
    table.with(|table| {
        write_result(out, || Ok(table.meter(id, finder(candidates?)?).unwrap_or(-1.0)))
    })
}

/// Chooses the monster's target, and remembers it for the next choice. An attacker that is missing
/// from `candidates` counts as dead. `roll` is a random number from 0 to 1: if it is below the rule
/// `choice.variety`, the runner-up may be chosen. Pass 1 for no randomness.
///
/// # Safety
/// `candidates` must point to `count` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_table_choose(
    table: HtTable,
    candidates: *const HtCandidate,
    count: usize,
    roll: f64,
    out: Option<&mut MaybeUninit<HtDecision>>,
) -> HtStatus {
    static REASONS: LazyLock<Vec<CString>> =
        LazyLock::new(|| Reason::ALL.iter().map(|reason| c_text(reason.name())).collect());
    // SAFETY: the caller upholds this function's `# Safety` contract.
    let candidates = unsafe { array(candidates, count) };
    table.with(|table| {
        let find_candidate = finder(candidates?)?;
        write_result(out, || {
            let decision = table.choose_with(find_candidate, || roll);
            let (target, reason) = (decision.target, REASONS[decision.reason as usize].as_ptr());
            Ok(HtDecision {
                target: target.unwrap_or(0),
                reason,
                found: target.is_some(),
                switched: decision.switched,
            })
        })
    })
}

/// Checks every candidate, and returns the function that looks one up by its id.
fn finder(candidates: &[HtCandidate]) -> CallResult<impl Fn(u64) -> Option<Candidate>> {
    candidates.iter().try_for_each(|one| seen(one).map(drop))?;
    Ok(|id| seen(candidates.iter().find(|one| one.id == id)?).ok())
}

fn seen(candidate: &HtCandidate) -> CallResult<Candidate> {
    use HtStanding::{Last, Offline, Online, OutOfReach, Suppressed};
    let standing =
        match enum_value(&[Online, OutOfReach, Last, Suppressed, Offline], candidate.standing)? {
            Online => Standing::Online,
            OutOfReach => Standing::OutOfReach,
            Last => Standing::Last,
            Suppressed => Standing::Suppressed,
            Offline => Standing::Offline,
        };
    Ok(Candidate::at(candidate.distance)
        .health(candidate.health)
        .resource(candidate.resource)
        .standing(standing))
}
