//! Keeps a caster's snapshots for as long as the effects that read them can still land.

use crate::defs::{Ability, Bonus};
use crate::id::{Millis, UnitId};
use crate::state::{ActiveAura, Impact, Snapshot, State};

/// The most snapshots that one unit keeps. Past that, its oldest effects lose theirs.
const MOST: usize = 1024;

/// Keeps what a cast of `ability` has `spent`, and its bonus, until the last of its effects lands.
/// Returns the snapshot's serial number, or 0 if it needs none.
#[inline]
pub(crate) fn of_cast(state: &mut State, caster: UnitId, ability: &Ability, spent: i64) -> u32 {
    if spent == 0 && ability.bonus.is_none() {
        return 0;
    }
    let snapshot =
        Snapshot { spent, bonus: ability.bonus.unwrap_or(Bonus::NONE), ..Snapshot::NONE };
    keep(state, caster, state.now + longest_flight(ability), snapshot)
}

/// An upper bound on the time from the finish of a cast to its last hit.
#[cold]
fn longest_flight(ability: &Ability) -> Millis {
    // The least haste makes a channel ten times as long, and a triggered cast ignores its range.
    let channel = ability.channel.as_ref().map_or(0, |channel| 10 * channel.duration);
    let metres = 2.0 * ability.profile.range + 100.0;
    let flight = ability.projectile.map_or(0, |speed| (metres / speed * 1000.0) as Millis);
    let area = ability.area.as_ref().map_or(0, |area| {
        let repeats = area.repeat.as_ref().map_or(0, |it| it.every * Millis::from(it.count));
        area.delay + area.lingers + repeats
    });
    channel + flight + area
}

/// Gives an `impact` of the aura `applied` that aura's snapshot, if it has one. The caster keeps a
/// copy, as the aura may have ended by the time that the impact lands.
#[inline]
pub(crate) fn of_aura(state: &mut State, applied: &ActiveAura, impact: Impact) -> Impact {
    match state.units[impact.target].combat().snapshot_of(applied).cloned() {
        None => impact,
        Some(snapshot) => {
            let amount = snapshot.amount;
            Impact { amount, snapshot: keep(state, impact.source, state.now, snapshot), ..impact }
        }
    }
}

#[cold]
fn keep(state: &mut State, caster: UnitId, until: Millis, snapshot: Snapshot) -> u32 {
    let (serial, now) = (state.units[caster].next_serial(), state.now);
    let kept = &mut state.units.combat(caster).snapshots;
    kept.retain(|kept| kept.1 >= now);
    kept.drain(..(kept.len() + 1).saturating_sub(MOST));
    kept.push((serial, until, snapshot));
    serial
}
