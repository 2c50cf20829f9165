//! Behaviours: how a unit of the open world decides when to fight and when to go home.

use crate::id::Millis;
use crate::word::words;

definition! {
    /// A named group of habits. A unit with none fights when it is made to, and never gives up.
    Behaviour {
        /// When it becomes hostile.
        temper: Temperament = Temperament::Aggressive,
        /// How far it notices others.
        social: f32 = 18.0,
        /// How near a teammate's fight must be for it to answer.
        assist: f32 = 8.0,
        /// The cosine of half its field of vision.
        vision: f32 = -1.0,
        /// It lets be those who are this many levels above it.
        level_gap: i32 = 10,
        /// How far it strolls from its post.
        wander: f32,
        /// How long it stands between two strolls.
        pause: Millis = 4000,
        /// The share of its speed at which it strolls and patrols.
        pace: f32 = 0.5,
        /// Whether it lies in wait for an unseen opponent, rather than going to look.
        ambush: bool,
        /// The factor on its social range while it searches.
        search_range: f32 = 1.5,
        /// How long a search lasts.
        search_time: Millis = 15_000,
        /// How far a search goes.
        search_distance: f32 = 60.0,
        /// The gap to an opponent at which it gives up, while it is on its route.
        tolerance: f32 = 40.0,
        /// The same once it is `leash` off its route.
        least_tolerance: f32 = 10.0,
        /// The distance from its route over which its tolerance falls.
        leash: f32 = 60.0,
        /// The radius that it never leaves.
        territory: Option<f32>,
        /// How long it bears with opponents that it cannot reach.
        unreachable: Millis = 10_000,
        /// How long it chases without being hit on purpose.
        pursuit: Option<Millis>,
        /// Whether it is immune on its way home, and arrives whole.
        evade: bool,
        /// Whether it closes to melee or keeps to its longest range, if not as its attack says.
        melee: Option<bool>,
        /// Whether its default gambits put areas first, or last.
        area_first: Option<bool>,
        /// Whether it stays back from a foe that is busy with someone else.
        back_line: bool,
        /// How it looks after itself and its own.
        defence: Vec<Defence>,
        /// The share of health below which it flees, if that is a defence of its.
        flee_below: f64 = 0.2,
    }
}

words! {
    /// When a unit becomes hostile.
    Temperament {
        Aggressive "aggressive" "on sight of an enemy",
        Defensive "defensive" "only when it or its own are attacked",
        Timid "timid" "never: it runs from those who attack it",
    }
}

words! {
    /// A way for a unit to look after itself and its own.
    Defence {
        Heal "heal" "its default gambits heal by triage, as a healer's do",
        Buff "buff" "its default gambits keep its auras on all its allies",
        Protect "protect" "it goes for whoever attacks a teammate below half health",
        Kite "kite" "it backs away from a foe that comes for it",
        Flee "flee" "it runs when its health is low",
    }
}

words! {
    /// What a unit with a behaviour is about.
    Stance {
        Idle "idle" "standing at its post",
        Wandering "wandering" "strolling near its post",
        Patrolling "patrolling" "walking its team's route",
        Following "following" "keeping up with a leader",
        MovingUp "moving_up" "going to a fight that most of its team is in",
        Searching "searching" "looking for someone it has not found",
        Ambushing "ambushing" "lying in wait for someone it has not found",
        Engaged "engaged" "fighting",
        Fleeing "fleeing" "running away",
        Returning "returning" "going back to its post or route",
    }
}

impl Behaviour {
    /// The gap at which it gives up, when it is `distance_from` metres from its route.
    pub(crate) fn tolerance_at(&self, distance_from: f32) -> f32 {
        self.tolerance
            + (self.least_tolerance - self.tolerance) * (distance_from / self.leash).min(1.0)
    }

    /// Whether this is one of its defences.
    pub fn defends_by(&self, defence: Defence) -> bool {
        self.defence.contains(&defence)
    }
}
