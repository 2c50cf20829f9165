//! Decides when a unit holds its attacks, so as not to pull aggro or break crowd control.

use holdthreat_threat::{Pick, Rules};

use super::think_context::ThinkContext;
use crate::command::Order;
use crate::defs::{Rank, StatId};
use crate::event::Origin;
use crate::explanation::Scruple;
use crate::id::Millis;
use crate::query::formula::Scope;
use crate::query::{harm, relations, tanking, threat_candidates};
use crate::state::{BrainState, Unit};

/// How long damage dealers hold back for a tank that is chasing a loose monster.
const LONGEST_CHASE: Millis = 15_000;

/// The reason, if any, that the unit should not damage `foe` now. A `focus` or `pull` order on
/// `foe` overrides every reason.
#[inline(always)]
pub(super) fn hold_reason(ctx: &ThinkContext, brain: &BrainState, foe: &Unit) -> Option<Scruple> {
    if brain.order == Order::Focus(foe.id) || brain.order == Order::Pull(foe.id) {
        None
    } else if is_crowd_controlled(ctx, foe) {
        Some(Scruple::Sleeper)
    } else {
        would_pull(ctx, foe)
    }
}

/// Whether `foe` is under crowd control that damage would break, while there is another foe to
/// attack instead.
#[inline(always)]
pub(super) fn is_crowd_controlled(ctx: &ThinkContext, foe: &Unit) -> bool {
    foe.status.breaks_on_damage && ctx.foes().any(|other| !other.status.is_off_limits())
}

/// Threat throttling: the reason to hold, if one of the team's tanks is tanking or chasing `foe`
/// and this unit risks pulling aggro from it.
#[inline(always)]
fn would_pull(ctx: &ThinkContext, foe: &Unit) -> Option<Scruple> {
    let ThinkContext { state, me, kind, .. } = *ctx;
    let hold_at = kind.ai.hold_at.filter(|_| me.companion && foe.follows_threat)?;
    // Only a tank that is building threat on `foe` counts, or the wait would never end.
    let builds_threat = |tank: &Unit| tank.target == Some(foe.id) || foe.rank == Rank::Boss;
    let holder = relations::living_target(state, foe)
        .filter(|it| it.is_tank() && it.team == me.team && builds_threat(it));
    let has_got_away =
        || foe.combat().untanked_since.is_some_and(|since| state.now - since > LONGEST_CHASE);
    let chaser = || {
        relations::tanks(state, me)
            .find(|tank| tank.target == Some(foe.id))
            .filter(|_| !me.is_tank() && !has_got_away())
    };
    let tank = holder.or_else(chaser).filter(|tank| tank.id != me.id)?;
    let table = &foe.combat().table;
    if me.is_tank() || !table.is_steady() {
        ctx.stay_alert();
    }
    if me.is_tank() && table.points(tank.id) > 0.0 && would_overtake(ctx, foe, tank) {
        return Some(Scruple::WouldPull);
    }
    let (tank_threat, tank_has_threat) = (table.threat(tank.id), table.points(tank.id) > 0.0);
    let Rules { score, switch, .. } = table.rules();
    let pull_threat = tank_threat
        * if ctx.here.within(switch.melee_range + ctx.radii(foe) + 0.01, ctx.position_of(foe)) {
            switch.melee_margin.min(switch.ranged_margin)
        } else {
            switch.ranged_margin
        };
    if tank_has_threat
        && table.threat(me.id) * score.largest_multiplier() < hold_at * pull_threat * 0.999
    {
        // Even this upper bound is below `ai.hold_at`, so the exact threat meter is not needed.
        return None;
    }
    would_pull_by_meter(ctx, foe, tank, hold_at, tank_has_threat)
}

/// The slow path of [`would_pull`], which reads the exact threat meter. If the tank has no threat
/// yet, the unit waits for it until `foe` has been fighting for `ai.patience`.
#[inline(never)]
fn would_pull_by_meter(
    ctx: &ThinkContext,
    foe: &Unit,
    tank: &Unit,
    hold_at: f64,
    tank_has_threat: bool,
) -> Option<Scruple> {
    let ThinkContext { defs, state, me, kind, .. } = *ctx;
    ctx.stay_alert();
    let meter = threat_candidates::meter(defs, state, foe, me.id, tank.id)?;
    if tank_has_threat {
        return (meter >= hold_at).then_some(Scruple::WouldPull);
    }
    let patient =
        foe.combat().engaged_since.is_none_or(|since| state.now - since < kind.ai.patience);
    patient.then_some(Scruple::TankFirst)
}

/// Whether an off-tank's next swing and its strongest attack could together take a boss from `tank`.
/// A tank makes so much threat with one hit that `ai.hold_at` alone leaves it too little room.
#[inline(never)]
pub(super) fn would_overtake(ctx: &ThinkContext, foe: &Unit, tank: &Unit) -> bool {
    /// How far above its mean a roll for damage is taken to go.
    const HIGH_ROLL: f64 = 1.25;
    let ThinkContext { defs, state, me, loadout, kind, .. } = *ctx;
    if foe.rank != Rank::Boss
        || kind.ai.hold_at.is_none()
        || !tanking::is_rightly_tanked(defs, state, foe, tank)
    {
        return false;
    }
    let threat_of = |id| {
        let (ability, scope) = (ctx.ability(id), Scope::of(defs, state, me, Some(foe)));
        let damage = harm::estimate(scope, Origin::Ability(id), ability.effects, true).blow();
        f64::from(damage) * ability.threat * me.stat(defs, ability.school.threat())
    };
    let strongest = loadout.gambits.abilities().map(threat_of).fold(0.0, f64::max);
    let crit =
        if me.stat(defs, StatId::CRIT) > 0.0 { me.stat(defs, StatId::CRIT_DAMAGE) } else { 1.0 };
    let burst = (strongest + loadout.attack.map_or(0.0, threat_of)) * HIGH_ROLL * crit;
    let table = &foe.combat().table;
    let Rules { choice, gain, switch, .. } = table.rules();
    let most = table.threat(me.id) + burst * gain.damage * me.stat(defs, StatId::THREAT);
    choice.pick == Pick::Highest && most > table.threat(tank.id) * switch.melee_margin + switch.lead
}
