//! Works out how long a gambit's condition is sure to keep its value, so that a unit can wait that long.
//!
//! It may count on being told of the changes in `state::notifications`. Whatever else a condition reads,
//! such as health or threat, can change at any moment.

use super::formula::Scope;
use crate::defs::{Expr, Fact, Operator, Subject};
use crate::id::{Millis, NEVER};
use crate::state::Unit;

/// The first time at which `expr` could have another value for `me`, which is evaluating it in `scope`.
pub(crate) fn steady_until(scope: &Scope, me: &Unit, expr: &Expr) -> Millis {
    use Operator::{AtLeast, AtMost, Less, More};
    let now = scope.state.now;
    match expr {
        Expr::Number(_) => NEVER,
        Expr::Not(inner) => steady_until(scope, me, inner),
        Expr::Binary(operator, pair) => match (operator, &**pair) {
            // A clock cannot pass a number sooner than the difference between them.
            (Less | AtMost | More | AtLeast, [clock, Expr::Number(limit)]) if is_clock(clock) => {
                let runs_for = ((scope.number(clock) - limit).abs() * 1000.0).min(1e9) as Millis;
                let jumps_at = match *clock {
                    Expr::Fact(subject, fact) => fact_until(scope, me, subject, fact),
                    _ => NEVER,
                };
                jumps_at.min(now + runs_for)
            }
            (_, [one, other]) => steady_until(scope, me, one).min(steady_until(scope, me, other)),
        },
        Expr::Fact(subject, fact) if !is_clock(expr) => fact_until(scope, me, *subject, *fact),
        _ => now,
    }
}

/// Whether `expr` is a number of seconds that runs with the time.
fn is_clock(expr: &Expr) -> bool {
    matches!(expr, Expr::Time | Expr::Fact(_, Fact::Remaining(_)))
}

/// When a fact could next change, other than by running as a clock.
fn fact_until(scope: &Scope, me: &Unit, subject: Subject, fact: Fact) -> Millis {
    let (state, now) = (scope.state, scope.state.now);
    let is_opponent = |unit: &Unit| me.combat().opponent(unit.id).is_some();
    let is_watched = |unit: &Unit| unit.team == me.team || is_opponent(unit);
    let is_known = |subject| match subject {
        Subject::Victim => scope.it.is_some_and(|it| {
            it.target.is_none_or(|id| state.units.get(id).is_some_and(is_watched))
        }),
        Subject::Partner => false,
        _ => true,
    };
    if !is_known(subject) {
        return now;
    }
    let Some(unit) = scope.subject(subject) else { return NEVER };
    let noticed_at = |source: &Unit, since| {
        Some(scope.noticed_at(source, since)).filter(|&time| time > now).unwrap_or(NEVER)
    };
    let combat = unit.combat();
    match fact {
        Fact::Alive | Fact::InCombat | Fact::Controlled(_) | Fact::Level => NEVER,
        Fact::Role(_) | Fact::Rank(_) | Fact::Kind(_) | Fact::Hero => NEVER,
        Fact::Is(other) if is_known(other) => NEVER,
        Fact::Distance if unit.is_still() => NEVER,
        Fact::Loose if combat.untanked_since.is_none() => NEVER,
        Fact::Has(_) | Fact::Stacks(_) | Fact::Remaining(_) => (combat.auras.iter())
            .map(|aura| noticed_at(state.units.get(aura.source).unwrap_or(unit), aura.since))
            .fold(NEVER, Millis::min),
        Fact::Casting(_) | Fact::Interruptible if is_opponent(unit) => {
            combat.cast.as_ref().map_or(NEVER, |cast| noticed_at(unit, cast.started))
        }
        _ => now,
    }
}
