//! AI debug tracing: records the reasons for each decision in an [`Explanation`], when enabled.

use std::cell::RefCell;

use crate::command::Intent;
use crate::defs::{Clause, Expr, Fact};
use crate::explanation::{Errand, Explanation, Hitch, Motive, Snag, Steering, Verdict};
use crate::id::{AbilityId, Millis, UnitId};
use crate::query::formula::Scope;

/// A handle to the explanation being recorded. With tracing off it holds `None`, and each call
/// costs one branch.
#[derive(Clone, Copy)]
pub(super) struct Trace<'a>(pub(super) Option<&'a RefCell<Explanation>>);

impl Trace<'_> {
    pub(super) fn blank(unit: UnitId, at: Millis) -> RefCell<Explanation> {
        RefCell::new(Explanation {
            unit,
            at,
            motive: Motive::Nobody,
            holding: None,
            verdicts: Vec::new(),
            scores: Vec::new(),
            threshold: 0.0,
            steering: Steering::default(),
        })
    }

    pub(super) fn is_on(self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub(super) fn write(self, note: impl FnOnce(&mut Explanation)) {
        #[cold]
        #[inline(never)]
        fn write(explanation: &RefCell<Explanation>, note: impl FnOnce(&mut Explanation)) {
            note(&mut explanation.borrow_mut());
        }
        if let Some(explanation) = self.0 {
            write(explanation, note);
        }
    }

    /// Starts the verdict for a gambit. Later calls to `ran`, `blocked` and `unmet` add to it.
    pub(super) fn begin_gambit(self, line: usize) {
        self.write(|explanation| {
            explanation.verdicts.push(Verdict { line, ran: false, cast: None, snags: Vec::new() })
        });
    }

    pub(super) fn ran(self, cast: Option<Intent>) {
        self.amend(|verdict| (verdict.ran, verdict.cast) = (true, cast));
    }

    pub(super) fn blocked(
        self,
        candidate: Option<UnitId>,
        ability: Option<AbilityId>,
        hitch: impl Into<Hitch>,
    ) {
        self.amend(|verdict| verdict.snags.push(Snag { candidate, ability, hitch: hitch.into() }));
    }

    /// Records that `clause` is false in `scope`.
    pub(super) fn unmet(self, scope: &Scope, clause: &Clause) {
        self.amend(|verdict| {
            let (text, candidate) = (clause.text.clone(), scope.it.map(|it| it.id));
            let (candidate, hitch) = match clause.expr {
                Expr::Chance(..) => (None, Hitch::Chance(text)),
                _ => (candidate, Hitch::Condition(text, compared(scope, &clause.expr))),
            };
            verdict.snags.push(Snag { candidate, ability: None, hitch });
        });
    }

    /// Records the reason for the unit's choice of position.
    pub(super) fn errand(self, errand: Errand) {
        self.write(|explanation| explanation.steering.errand = Some(errand));
    }

    fn amend(self, note: impl FnOnce(&mut Verdict)) {
        self.write(|explanation| explanation.verdicts.last_mut().map_or((), note));
    }
}

/// Formats the current value of a comparison's left side with its unit, such as `45%` or `3.5 s`.
/// Counts of units are skipped, because evaluating them again would spend the query budget.
fn compared(scope: &Scope, condition: &Expr) -> Option<String> {
    let Expr::Binary(_, pair) = condition else { return None };
    let (scale, digits, unit) = match pair[0] {
        Expr::Fact(_, Fact::HealthShare | Fact::ResourceShare(_) | Fact::ThreatShare) => {
            (100.0, 1.0, "%")
        }
        Expr::Fact(_, Fact::Loose | Fact::Remaining(_) | Fact::Cooldown(_)) | Expr::Time => {
            (1.0, 10.0, " s")
        }
        Expr::Fact(_, Fact::Distance) => (1.0, 10.0, " m"),
        Expr::Fact(..) if matches!(pair[1], Expr::Number(_)) => (1.0, 10.0, ""),
        _ => return None,
    };
    Some(format!("{}{unit}", (scope.known(&pair[0])? * scale * digits).round() / digits))
}
