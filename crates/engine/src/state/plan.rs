//! A team's plan for the boss mechanics that are coming: a few tasks for each of its units.
//! `planner` writes it, and the AI and callouts read it.

use crate::callout::Advice;
use crate::event::Origin;
use crate::id::{Millis, UnitId};
use crate::space::{Heading, Point};

/// What a team means to do about the hits that it can see coming.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// When the plan must be made again. With `None`, it stands until something new happens.
    pub(crate) review_at: Option<Millis>,
    /// No review comes before this time, however much has happened. It bounds the cost of planning.
    pub(crate) rests_until: Millis,
    /// The tasks, sorted by unit. Each unit's places to stand are in order of time.
    pub(crate) tasks: Vec<Task>,
    /// The bosses that their tanks should move, each with the place to take it to.
    pub(crate) boss_spots: Vec<(UnitId, Point)>,
    /// The units that keep their defensive cooldowns, because a foe has a blow that needs them.
    pub(crate) saving_defences: Vec<UnitId>,
}

/// One thing that one unit must do about one coming hit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub(crate) unit: UnitId,
    pub(crate) goal: Goal,
    pub(crate) advice: Advice,
    /// The unit that the hit comes from.
    pub(crate) source: UnitId,
    pub(crate) by: Origin,
    /// The unit to stack on, or to get away from.
    pub(crate) with: Option<UnitId>,
    /// When the hit was first shown, from which the unit's reaction time counts.
    pub(crate) since: Millis,
    /// When the hit first lands.
    pub(crate) lands: Millis,
    /// When the hit last lands.
    pub(crate) until: Millis,
}

/// What a task asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    /// Be at `spot` when the hit lands.
    Stand {
        spot: Point,
        /// Whether the hit is already landing again and again, so that the unit must go at once.
        is_ongoing: bool,
        /// What the planner took the spot to cost. It looks for a better one only if that changes.
        cost: f32,
        /// Another tower, which the unit takes if it makes a mistake.
        wrong_spot: Option<Point>,
    },
    /// Have its back to this point.
    LookAway(Point),
    Face(Heading),
    KeepMoving,
    StandStill,
    /// Expect this much damage, at a `damage_taken` of 1.
    Take(f32),
}

impl Plan {
    /// Empties the plan, keeping its allocations.
    pub(crate) fn clear(&mut self) {
        let Self { review_at, rests_until, tasks, boss_spots, saving_defences } = self;
        (*review_at, *rests_until) = (None, 0);
        tasks.clear();
        boss_spots.clear();
        saving_defences.clear();
    }

    /// The place to take a boss to, if it has one.
    pub(crate) fn boss_spot(&self, boss: UnitId) -> Option<Point> {
        self.boss_spots.iter().find(|spot| spot.0 == boss).map(|spot| spot.1)
    }

    /// The tasks of one unit.
    pub(crate) fn tasks_of(&self, unit: UnitId) -> &[Task] {
        let rest = &self.tasks[self.tasks.partition_point(|task| task.unit < unit)..];
        &rest[..rest.partition_point(|task| task.unit == unit)]
    }

    /// Whether any unit has a place to be, which a new danger might spoil.
    pub(crate) fn places_anyone(&self) -> bool {
        self.tasks.iter().any(|task| matches!(task.goal, Goal::Stand { .. }))
    }

    /// Has the plan made again at `time`, if not before.
    pub(crate) fn review_by(&mut self, time: Millis) {
        // With `map_or`, the optimiser compares the payload of a `None`, which Valgrind reports.
        let due = self.review_at.get_or_insert(time);
        *due = time.min(*due);
    }
}
