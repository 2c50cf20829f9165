//! When a tank may taunt, so that tanks agree who holds a monster and never taunt back and forth.

use holdthreat_threat::Reason;

use super::think_context::ThinkContext;
use crate::defs::{Expr, Fact, Gambit, Rank};
use crate::explanation::Scruple;
use crate::query::{relations, tanking};
use crate::state::{ActiveAura, Unit};

/// Checks that a taunt would turn `foe` to this unit, and that it is this unit's turn.
pub(super) fn check(ctx: &ThinkContext, foe: &Unit) -> Result<(), Scruple> {
    let ThinkContext { defs, state, me, .. } = *ctx;
    match () {
        () if foe.target == Some(me.id) => Err(Scruple::HasIt),
        () if !tanking::is_next_tank(defs, state, me, foe) => Err(Scruple::Taken),
        () if foe.status.immune.taunt || foe.combat().reason == Reason::Fixated => {
            Err(Scruple::Immune)
        }
        () => Ok(()),
    }
}

/// The teammate that is rightly tanking `foe`, unless that is this unit. A tank that has a boss to
/// hold has no claim on anything else.
pub(super) fn other_tank<'a>(ctx: &ThinkContext<'a>, foe: &Unit) -> Option<&'a Unit> {
    let ThinkContext { defs, state, me, .. } = *ctx;
    relations::living_target(state, foe).filter(|tank| {
        let has_boss =
            || relations::living_target(state, tank).is_some_and(|it| it.rank == Rank::Boss);
        tank.id != me.id
            && tank.team == me.team
            && tanking::is_rightly_tanked(defs, state, foe, tank)
            && (foe.rank == Rank::Boss || !has_boss())
    })
}

/// Whether taunting `foe` for `line` would take it from another tank for no good reason: that tank
/// has only just taunted it, this unit is no better placed, or the line asks only who has the foe.
pub(super) fn would_steal(ctx: &ThinkContext, line: &Gambit, foe: &Unit) -> bool {
    let Some(holder) = other_tank(ctx, foe) else { return false };
    let is_as_burdened = |own: &ActiveAura| {
        let theirs = holder.combat().auras.iter().find(|it| it.aura == own.aura);
        ctx.defs.auras[own.aura].swap_at.is_some_and(|swap_at| own.stacks >= swap_at)
            && theirs.is_none_or(|theirs| theirs.stacks <= own.stacks)
    };
    let is_a_reason = |part: &Expr| match part {
        Expr::Fact(_, fact) => !matches!(
            fact,
            Fact::Is(_)
                | Fact::Role(_)
                | Fact::Rank(_)
                | Fact::Kind(_)
                | Fact::Alive
                | Fact::InCombat
                | Fact::Distance
        ),
        Expr::Number(_) | Expr::Not(_) | Expr::Binary(..) => false,
        _ => true,
    };
    foe.combat().reason == Reason::Taunted
        || ctx.combat.auras.iter().any(is_as_burdened)
        || !line.asks(is_a_reason)
}
