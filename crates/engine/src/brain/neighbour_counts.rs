//! Answers a gambit's `allies(15, health < 70%) >= 3` for many candidates at once.
//!
//! Whom such a count includes does not depend on the candidate, but for their distance. So they are
//! found once, where each of hundreds of candidates would otherwise search the same crowd.

use smallvec::SmallVec;

use super::think_context::ThinkContext;
use crate::defs::{Clause, Expr, Gambit, Operator, Subject};
use crate::query::relations;
use crate::space::Point;
use crate::state::Unit;

/// One clause of a gambit that compares a count with a number, and the places of all that it could count.
pub(super) struct NeighbourCount<'a> {
    clause: &'a Clause,
    operator: Operator,
    number: f64,
    radius: f32,
    places: SmallVec<[Point; 256]>,
}

impl<'a> NeighbourCount<'a> {
    /// Prepares the first such clause of `line`, if it has one, for all these `candidates`.
    #[cold]
    pub(super) fn of<'c>(
        ctx: &ThinkContext<'c>,
        line: &'a Gambit,
        random_bits: u64,
        candidates: impl Iterator<Item = &'c Unit>,
    ) -> Option<Self> {
        let (clause, operator, side, radius, filter, number) =
            line.condition.iter().find_map(|clause| {
                let Expr::Binary(operator, pair) = &clause.expr else { return None };
                let [Expr::Count(Subject::It, side, radius, filter), Expr::Number(number)] =
                    &**pair
                else {
                    return None;
                };
                Some((clause, *operator, *side, *radius, filter.as_deref(), *number))
            })?;
        let ThinkContext { state, me, here, .. } = *ctx;
        let spread = candidates.map(|it| here.distance(ctx.position_of(it))).fold(0.0, f32::max);
        if state.query_budget.is_spent() {
            return None;
        }
        let (mut places, mut seen) = (SmallVec::new(), 1);
        state.units.near(here, spread + radius + 1.0, state.now, |other| {
            seen += 1;
            if relations::is_on_side(state, side, me, other)
                && filter.is_none_or(|filter| ctx.scope(other, random_bits).holds(filter))
            {
                places.push(ctx.position_of(other));
            }
        });
        state.query_budget.add(seen);
        Some(Self { clause, operator, number, radius, places })
    }

    /// Whether `clause` holds for a candidate at `place`, or `None` if it is another clause.
    pub(super) fn holds(&self, clause: &Clause, place: Point) -> Option<bool> {
        std::ptr::eq(clause, self.clause).then(|| {
            let count = self.places.iter().filter(|it| it.within(self.radius, place)).count();
            self.operator.apply(count as f64, self.number) > 0.0
        })
    }
}
