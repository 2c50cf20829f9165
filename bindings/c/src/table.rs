//! The lone threat table, keyed by the game's own ids.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use holdthreat::threat::{Candidate, Reason, Source, Standing, ThreatTable};
use serde_json::{Value, json};

use crate::convert::{Guarded, HtText, array, choice, give, list, present};
use crate::status::{Failure, HtStatus, Outcome, c_text, guard};

/// What an `HtTable` points to.
pub struct HtTableData(Guarded<ThreatTable<u64>>);

/// One monster's memory of who has angered it. It needs no world. Any number can be an id.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct HtTable(*mut HtTableData);

/// How fit an attacker is to be a target. A better standing beats any amount of threat.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HtStanding {
    /// An ordinary target.
    Online = 0,
    /// The monster cannot get to it.
    OutOfReach = 1,
    /// A bystander.
    Last = 2,
    /// Immune, or under control that damage would break.
    Suppressed = 3,
    /// Unseen or unattackable: never chosen.
    Offline = 4,
}

/// A living attacker as the monster sees it now.
#[repr(C)]
pub struct HtCandidate {
    /// Who.
    pub id: u64,
    /// How far away.
    pub distance: f32,
    /// Its share of health, from 0 to 1.
    pub health: f32,
    /// Its share of mana or the like. 1 if it has none.
    pub resource: f32,
    /// An `HtStanding`.
    pub standing: i32,
}

/// Whom to attack, and why.
#[repr(C)]
pub struct HtDecision {
    /// The target, if there is one.
    pub target: u64,
    /// Why, as a fixed word such as `overtaken`. It lasts for ever.
    pub reason: *const c_char,
    /// Whether there is a target.
    pub found: bool,
    /// Whether it differs from the last choice.
    pub switched: bool,
}

/// An attacker's threat.
#[repr(C)]
pub struct HtEntry {
    /// Who.
    pub id: u64,
    /// How much.
    pub threat: f64,
}

impl HtTable {
    fn with<T, E>(self, call: impl FnOnce(&mut ThreatTable<u64>) -> Result<T, E>) -> HtStatus
    where
        Failure: From<E>,
    {
        // SAFETY: C promises that a handle is null, or ours and not yet freed.
        let data = unsafe { self.0.as_ref() };
        guard(|| present(data)?.0.with(|table| Ok(call(table).map(drop)?)))
    }
}

/// Makes a table of the model `classic`, `aggro_points` or `weighted`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_new(model: HtText, out: Option<&mut MaybeUninit<HtTable>>) -> HtStatus {
    guard(|| {
        let table = match model.get()? {
            "classic" => ThreatTable::classic(),
            "aggro_points" => ThreatTable::aggro_points(),
            "weighted" => ThreatTable::weighted(),
            other => {
                return Err(HtStatus::UnknownName.because(format!("there is no model `{other}`")));
            }
        };
        give(out, || Ok(HtTable(Box::into_raw(Box::new(HtTableData(Guarded::new(table)))))))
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

/// Changes one rule, named as in Rust: `ht_table_set(table, "switch.melee_margin", "1.2")`. The value
/// is a number, `true`, `false`, `null` or a word.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_set(table: HtTable, rule: HtText, value: HtText) -> HtStatus {
    table.with(|table| -> Outcome {
        let (rule, value, mut rules) = (rule.get()?, value.get()?, json!(table.rules()));
        let slot = rules.pointer_mut(&format!("/{}", rule.replace('.', "/")));
        let slot = slot
            .ok_or_else(|| HtStatus::UnknownName.because(format!("there is no rule `{rule}`")))?;
        *slot = serde_json::from_str(value).unwrap_or_else(|_| Value::from(value));
        let rules = serde_json::from_value(rules);
        Ok(table.set_rules(
            rules.map_err(|cause| HtStatus::BadArgument.because(format!("`{rule}`: {cause}")))?,
        )?)
    })
}

/// Records a hit on the monster. `multiplier` is the attacker's factor on threat, such as 2.5 for a tank.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_damage(
    table: HtTable,
    id: u64,
    amount: f64,
    multiplier: f64,
) -> HtStatus {
    table.with(|table| table.damage(Source::new(id).multiplier(multiplier), amount))
}

/// Records healing on the monster's opponents, without the overheal. Tell each of the `enemies`.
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

/// Adds raw points, or takes them away down to 0.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_add(table: HtTable, id: u64, points: f64) -> HtStatus {
    table.with(|table| table.add(id, points))
}

/// Multiplies an attacker's points.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_scale(table: HtTable, id: u64, factor: f64) -> HtStatus {
    table.with(|table| table.scale(id, factor))
}

/// Raises the taunter to the top, and forces the target for a time.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_taunt(table: HtTable, id: u64, seconds: f64) -> HtStatus {
    table.with(|table| table.taunt_for(id, seconds))
}

/// Forces the target over any taunt, and changes no threat.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_fixate(table: HtTable, id: u64, seconds: f64) -> HtStatus {
    table.with(|table| table.fixate(id, seconds))
}

/// Makes an attacker rank last for a time.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_detaunt(table: HtTable, id: u64, seconds: f64) -> HtStatus {
    table.with(|table| table.detaunt(id, seconds))
}

/// Forgets an attacker.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_remove(table: HtTable, id: u64) -> HtStatus {
    table.with(|table| Outcome::Ok(table.remove(id)))
}

/// Forgets everyone.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_clear(table: HtTable) -> HtStatus {
    table.with(|table| {
        table.clear();
        Outcome::Ok(())
    })
}

/// Lets time pass: threat decays, and timed effects end.
#[unsafe(no_mangle)]
pub extern "C" fn ht_table_tick(table: HtTable, seconds: f64) -> HtStatus {
    table.with(|table| table.tick(seconds))
}

/// Lists the attackers, in order of arrival.
///
/// # Safety
/// `out` must have room for `room`.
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
        // SAFETY: the caller's.
        unsafe { list(entries, out, room, count) }
    })
}

/// Chooses a target, and remembers it. An attacker that is not among the candidates counts as dead.
/// `roll` is a random number from 0 to 1, for a model with variety.
///
/// # Safety
/// `candidates` must point to `count` of them.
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
    // SAFETY: the caller's.
    let candidates = unsafe { array(candidates, count) };
    table.with(|table| {
        let candidates = candidates?;
        candidates.iter().try_for_each(|one| seen(one).map(drop))?;
        give(out, || {
            let look = |id| seen(candidates.iter().find(|one| one.id == id)?).ok();
            let decision = table.choose_with(look, || roll);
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

fn seen(candidate: &HtCandidate) -> Outcome<Candidate> {
    use HtStanding::{Last, Offline, Online, OutOfReach, Suppressed};
    let standing =
        match choice(&[Online, OutOfReach, Last, Suppressed, Offline], candidate.standing)? {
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
