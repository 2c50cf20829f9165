//! When a unit holds its attacks.

use super::eyes::Eyes;
use holdthreat_threat::Rules;

use crate::command::Order;
use crate::defs::Rank;
use crate::explanation::Scruple;
use crate::query::{sides, sight};
use crate::state::{Mind, Unit};

/// Why the unit should deal no damage to `foe` for now, if it should not.
#[inline(always)]
pub(super) fn spares(eyes: &Eyes, mind: &Mind, foe: &Unit) -> Option<Scruple> {
    if mind.order == Order::Focus(foe.id) || mind.order == Order::Pull(foe.id) {
        None
    } else if is_left_for_last(eyes, foe) {
        Some(Scruple::Sleeper)
    } else {
        would_pull(eyes, foe)
    }
}

/// Whether `foe` sleeps while there is someone else to fight.
pub(super) fn is_left_for_last(eyes: &Eyes, foe: &Unit) -> bool {
    foe.status.fragile && eyes.foes().any(|other| !other.status.fragile)
}

/// Whether `foe` is a tank's to hold, and the unit is too near to taking it.
#[inline(always)]
fn would_pull(eyes: &Eyes, foe: &Unit) -> Option<Scruple> {
    let Eyes { state, me, kind, .. } = *eyes;
    let hold_at = kind.ai.hold_at.filter(|_| me.companion && foe.follows_threat)?;
    // Waiting on a tank that is busy with something else would be waiting for ever.
    let works_on_it = |tank: &Unit| tank.target == Some(foe.id) || foe.rank == Rank::Boss;
    let holder = sides::victim(state, foe)
        .filter(|it| it.is_tank() && it.team == me.team && works_on_it(it));
    let chaser = || {
        sides::tanks(state, me).find(|tank| tank.target == Some(foe.id)).filter(|_| !me.is_tank())
    };
    let tank = holder.or_else(chaser).filter(|tank| tank.id != me.id)?;
    let table = &foe.combat().table;
    let (held, has_a_hold) = (table.threat(tank.id), table.points(tank.id) > 0.0);
    let Rules { score, switch, .. } = table.rules();
    let bar = held
        * if eyes.here.within(switch.melee_range + 0.01, eyes.place(foe)) {
            switch.melee_margin.min(switch.ranged_margin)
        } else {
            switch.ranged_margin
        };
    if has_a_hold && table.threat(me.id) * score.largest_multiplier() < hold_at * bar * 0.999 {
        // Plainly below the mark, so there is no need to measure.
        return None;
    }
    by_the_meter(eyes, foe, tank, hold_at, has_a_hold)
}

/// The same, for a unit that may be near the mark, or whose tank has no hold yet.
#[inline(never)]
fn by_the_meter(
    eyes: &Eyes,
    foe: &Unit,
    tank: &Unit,
    hold_at: f64,
    has_a_hold: bool,
) -> Option<Scruple> {
    let Eyes { defs, state, me, kind, .. } = *eyes;
    let meter = sight::meter(defs, state, foe, me.id, tank.id)?;
    if has_a_hold {
        return (meter >= hold_at).then_some(Scruple::WouldPull);
    }
    let patient = foe.combat().engaged.is_none_or(|since| state.now - since < kind.ai.patience);
    patient.then_some(Scruple::TankFirst)
}
