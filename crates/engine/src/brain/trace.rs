//! Writes down a thought's reasons while it is being thought, if anyone has asked for them.

use std::cell::RefCell;

use crate::command::Intent;
use crate::defs::{Clause, Expr, Fact};
use crate::explanation::{Errand, Explanation, Hitch, Motive, Snag, Steering, Verdict};
use crate::id::{AbilityId, Millis, UnitId};
use crate::query::formula::Scope;

/// Where a thought's reasons go. With no page, each note costs one branch.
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

    /// Starts the verdict on a gambit. The notes below belong to it.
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

    /// Notes that `clause` does not hold in `scope`.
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

    /// Notes why the unit wants to be where it does.
    pub(super) fn errand(self, errand: Errand) {
        self.write(|explanation| explanation.steering.errand = Some(errand));
    }

    fn amend(self, note: impl FnOnce(&mut Verdict)) {
        self.write(|explanation| explanation.verdicts.last_mut().map_or((), note));
    }
}

/// The fact on the left of a comparison, as a designer would write it. Counts are left out, as
/// counting again would use up the step's allowance.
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
