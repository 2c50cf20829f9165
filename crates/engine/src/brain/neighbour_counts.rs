//! Answers a gambit's `allies(15, health < 70%) >= 3` for many candidates at once.
//!
//! Whom such a count includes does not depend on the candidate, but for their distance. So they are
//! found once, where each of hundreds of candidates would otherwise search the same crowd.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::think_context::ThinkContext;
use crate::defs::{Clause, Expr, Gambit, Operator, Side, Subject};
use crate::query::relations;
use crate::space::Point;
use crate::state::Unit;

/// One clause of a gambit that compares a count with a number, for many candidates.
pub(super) struct NeighbourCount<'a> {
    clause: &'a Clause,
    operator: Operator,
    number: f64,
    side: Side,
    radius: f32,
    filter: Option<&'a Expr>,
    /// The distance from the thinker to the furthest candidate.
    spread: f32,
    /// The places of all that it could count, once a candidate has got as far as this clause.
    places: OnceCell<SmallVec<[Point; 256]>>,
}

impl<'a> NeighbourCount<'a> {
    /// The first such clause of `line`, if it has one, for all these `candidates`.
    #[cold]
    pub(super) fn of<'c>(
        ctx: &ThinkContext,
        line: &'a Gambit,
        candidates: impl Iterator<Item = &'c Unit>,
    ) -> Option<Self> {
        let count = line.condition.iter().find_map(|clause| {
            let Expr::Binary(operator, pair) = &clause.expr else { return None };
            let [Expr::Count(Subject::It, side, radius, filter), Expr::Number(number)] = &**pair
            else {
                return None;
            };
            Some(Self {
                clause,
                operator: *operator,
                number: *number,
                side: *side,
                radius: *radius,
                filter: filter.as_deref(),
                spread: 0.0,
                places: OnceCell::new(),
            })
        })?;
        let spread =
            candidates.map(|it| ctx.here.distance(ctx.position_of(it))).fold(0.0, f32::max);
        Some(Self { spread, ..count })
    }

    /// Whether `clause` holds for a candidate at `place`. `None` if it is another clause, or if no more may be searched.
    pub(super) fn holds(
        &self,
        ctx: &ThinkContext,
        random_bits: u64,
        clause: &Clause,
        place: Point,
    ) -> Option<bool> {
        let may_count = self.places.get().is_some() || !ctx.state.query_budget.is_spent();
        (std::ptr::eq(clause, self.clause) && may_count).then(|| {
            let places = self.places.get_or_init(|| self.find_places(ctx, random_bits));
            let count = places.iter().filter(|it| it.within(self.radius, place)).count();
            self.operator.apply(count as f64, self.number) > 0.0
        })
    }

    fn find_places(&self, ctx: &ThinkContext, random_bits: u64) -> SmallVec<[Point; 256]> {
        let ThinkContext { state, me, here, .. } = *ctx;
        let (mut places, mut seen) = (SmallVec::new(), 1);
        state.units.near(here, self.spread + self.radius + 1.0, state.now, |other| {
            seen += 1;
            if relations::is_on_side(state, self.side, me, other)
                && self.filter.is_none_or(|filter| ctx.scope(other, random_bits).holds(filter))
            {
                places.push(ctx.position_of(other));
            }
        });
        state.query_budget.add(seen);
        places
    }
}
