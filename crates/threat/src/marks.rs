//! Effects on a table that last for a time: taunts, fixates, detaunts and offsets.

use alloc::vec::Vec;

use crate::clock::Nanos;

/// The most timed effects on one table. One more ends the one that had least time left.
pub const MAX_TIMED_EFFECTS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    Taunt,
    Fixate,
    Detaunt,
    Offset(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mark<Id> {
    pub(crate) id: Id,
    pub(crate) effect: Effect,
    pub(crate) until: Nanos,
}

/// How strongly someone forces the choice: a fixate beats a taunt, and a later one an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Force {
    pub(crate) fixate: bool,
    order: usize,
}

/// All the marks on one attacker, summed up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marked {
    pub(crate) force: Option<Force>,
    pub(crate) detaunted: bool,
    pub(crate) offset: f64,
}

/// The running marks, oldest first. Usually empty, so they are kept out of the entries.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Marks<Id>(pub(crate) Vec<Mark<Id>>);

impl<Id: Copy + PartialEq> Marks<Id> {
    pub(crate) fn add(&mut self, mark: Mark<Id>) {
        if !matches!(mark.effect, Effect::Offset(_)) {
            self.0.retain(|m| m.id != mark.id || m.effect != mark.effect || m.until > mark.until);
        }
        if self.0.len() >= MAX_TIMED_EFFECTS
            && let Some(soonest) = (0..self.0.len()).min_by_key(|&i| self.0[i].until)
        {
            self.0.remove(soonest);
        }
        self.0.push(mark);
    }

    #[inline]
    pub(crate) fn on(&self, id: Id) -> Marked {
        let mut marked = Marked::default();
        for (order, mark) in self.0.iter().enumerate().filter(|(_, mark)| mark.id == id) {
            match mark.effect {
                Effect::Detaunt => marked.detaunted = true,
                Effect::Offset(points) => marked.offset += points,
                Effect::Taunt | Effect::Fixate => {
                    let fixate = mark.effect == Effect::Fixate;
                    marked.force = marked.force.max(Some(Force { fixate, order }));
                }
            }
        }
        marked
    }

    #[inline]
    pub(crate) fn remove(&mut self, mut ended: impl FnMut(&Mark<Id>) -> bool) {
        self.0.retain(|mark| !ended(mark));
    }
}
