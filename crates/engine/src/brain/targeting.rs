//! Target selection: picks the foe that a unit attacks, by threat, orders or role.

use super::reach;
use super::think_context::ThinkContext;
use crate::command::Order;
use crate::defs::{Immunity, Rank};
use crate::explanation::Motive;
use crate::query::relations;
use crate::query::{areas, tanking};
use crate::state::{BrainState, Unit};

/// The target that a taunt, the threat table or an order dictates, which may be no target at all.
/// Returns `None` if the unit is free to choose.
#[inline(always)]
pub(super) fn forced_target<'a>(
    ctx: &ThinkContext<'a>,
    brain: &BrainState,
) -> Option<(Option<&'a Unit>, Motive)> {
    // While the unit cannot attack the target of its order, it fights the others.
    let ordered = |foe, motive| {
        let foe = ctx.state.units.living(foe).filter(|foe| reach::can_attack(ctx, foe))?;
        Some((Some(foe), motive))
    };
    match brain.order {
        _ if ctx.me.follows_threat || ctx.combat.table.is_forced() => {
            Some((ctx.focus, Motive::Threat))
        }
        Order::Passive => Some((None, Motive::Passive)),
        Order::Pull(_) if brain.returning => Some((None, Motive::Pulling)),
        Order::Focus(foe) => ordered(foe, Motive::Ordered),
        Order::Pull(foe) => ordered(foe, Motive::Pulling),
        Order::Follow | Order::Hold => None,
    }
}

/// The default target for the unit's role. Foes that it cannot hurt or get to, or that are under crowd
/// control that damage would break, come last.
#[inline(always)]
pub(super) fn choose<'a>(ctx: &ThinkContext<'a>) -> Option<(&'a Unit, Motive)> {
    if let [only] = ctx.combat.opponents[..] {
        let foe = &ctx.state.units[only.id];
        return (only.found && !foe.status.cannot_be_targeted()).then_some((foe, Motive::Only));
    }
    best_of_many(ctx)
}

#[inline(never)]
fn best_of_many<'a>(ctx: &ThinkContext<'a>) -> Option<(&'a Unit, Motive)> {
    let ThinkContext { me, state, combat, .. } = *ctx;
    let mut best: Option<((i8, f32), &Unit, Motive)> = None;
    let main_tank = if me.is_tank() { None } else { ctx.main_tank() };
    for opponent in &combat.opponents {
        let foe = &state.units[opponent.id];
        if foe.status.cannot_be_targeted() || !opponent.found {
            continue;
        }
        let known = me.target == Some(foe.id) || ctx.has_noticed(foe, opponent.since);
        let (priority, motive) = match () {
            () if foe.status.immune.schools == Immunity::ALL_DAMAGE
                || (!me.is_tank() && foe.is_immune_to(ctx.defs, me))
                || areas::is_out_of_melee(ctx.defs, ctx.loadout.reach, me, foe) =>
            {
                (-1, Motive::LastResort)
            }
            () if foe.status.breaks_on_damage => (0, Motive::LastResort),
            () if !known => (1, Motive::LastResort),
            () if me.is_tank() => tank_priority(ctx, foe),
            () => damage_priority(ctx, foe, main_tank),
        };
        let is_kept =
            priority > 1 && me.target == Some(foe.id) && state.now < combat.keeps_target_until;
        if is_kept {
            ctx.wait_until(combat.keeps_target_until);
        } else if !known || motive == Motive::Add {
            ctx.stay_alert();
        }
        let rank = (
            if is_kept { i8::MAX } else { priority },
            if motive == Motive::Add { -foe.health as f32 } else { closeness(ctx, foe) },
        );
        let beats = |rank| best.is_none_or(|(highest, ..)| rank > highest);
        // A path is costly to find, so it is looked for only for a foe that would otherwise be chosen.
        if beats(rank) && reach::can_get_to(ctx, foe) {
            best = Some((rank, foe, motive));
        } else if beats((-2, rank.1)) {
            best = Some(((-2, rank.1), foe, Motive::LastResort));
        }
    }
    best.map(|(_, foe, motive)| (foe, motive))
}

/// The tie-break between foes of equal priority: the current target wins, and then the nearest.
fn closeness(ctx: &ThinkContext, foe: &Unit) -> f32 {
    if ctx.me.target == Some(foe.id) {
        1.0
    } else {
        -ctx.here.distance_squared(ctx.position_of(foe))
    }
}

/// A tank's priority for `foe`. From highest to lowest: a boss that is on this tank or untanked;
/// another foe that is untanked or on the boss's tank, unless another tank is after it; a foe that
/// is on this tank; another tank's boss, so as to stay second in threat; anything else.
fn tank_priority(ctx: &ThinkContext, foe: &Unit) -> (i8, Motive) {
    let ThinkContext { me, state, .. } = *ctx;
    let mut assigned = tanking::assigned(ctx.defs, state, me, foe).peekable();
    if assigned.peek().is_some() {
        return if assigned.any(|tank| tank.id == me.id) {
            (7, Motive::Assigned)
        } else {
            (2, Motive::Nearest)
        };
    }
    let on_me = foe.target == Some(me.id);
    let is_claimed =
        || relations::tanks(state, me).any(|tank| tank.id != me.id && tank.target == Some(foe.id));
    let is_busy_with_boss = |tank: &Unit| {
        foe.rank != Rank::Boss
            && tank.id != me.id
            && relations::living_target(state, tank).is_some_and(|its| its.rank == Rank::Boss)
    };
    let held = relations::living_target(state, foe).is_some_and(|victim| {
        tanking::is_rightly_tanked(ctx.defs, state, foe, victim) && !is_busy_with_boss(victim)
    });
    let can_be_tanked = foe.rank == Rank::Boss || foe.follows_threat;
    let loose = can_be_tanked && !held && (me.target == Some(foe.id) || !is_claimed());
    match (foe.rank == Rank::Boss, on_me, loose) {
        (true, true, _) | (true, _, true) => (6, Motive::Holds),
        (false, _, true) => (5, Motive::Loose),
        (false, true, _) => (4, Motive::OnIt),
        (true, ..) => (3, Motive::Second),
        _ => (2, Motive::Nearest),
    }
}

/// A non-tank's priority for `foe`. From highest to lowest: its owner's target, an add, the main
/// tank's target, a boss, anything else.
fn damage_priority(ctx: &ThinkContext, foe: &Unit, main_tank: Option<&Unit>) -> (i8, Motive) {
    let ai = &ctx.kind.ai;
    let owner = ctx.me.owner.and_then(|owner| ctx.state.units.living(owner));
    let targets =
        |leader: Option<&Unit>| leader.is_some_and(|leader| leader.target == Some(foe.id));
    match foe.rank {
        _ if ai.assist && targets(owner) => (6, Motive::Owner),
        Rank::Add if ai.adds_first => (5, Motive::Add),
        _ if ai.assist && targets(main_tank) => (4, Motive::Assist),
        Rank::Boss => (3, Motive::Boss),
        _ => (2, Motive::Nearest),
    }
}
