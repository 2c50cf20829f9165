//! Defines behaviours: the aggro, leash and idle settings of a unit's open-world AI.

use crate::id::Millis;
use crate::word::words;

definition! {
    /// A named set of open-world AI settings. A unit with no behaviour never aggroes on sight, and
    /// never gives up a fight.
    Behaviour {
        /// What makes the unit attack.
        temper: Temperament = Temperament::Aggressive,
        /// The aggro radius: how far away the unit notices others.
        social: f32 = 18.0,
        /// The assist radius (social aggro): the unit joins the fight of a teammate this close.
        assist: f32 = 8.0,
        /// The cosine of half the unit's field of view. The default, -1, sees all around.
        vision: f32 = -1.0,
        /// The unit does not aggro on sight on anyone at least this many levels above it.
        level_gap: i32 = 10,
        /// The wander radius: how far the unit strolls from its post (its home position).
        wander: f32,
        /// The minimum time that the unit stands still between two strolls.
        pause: Millis = 4000,
        /// The unit's speed while it wanders or patrols, as a fraction of its full speed.
        pace: f32 = 0.5,
        /// Whether the unit waits in ambush for an opponent that it has not found, instead of
        /// searching.
        ambush: bool,
        /// The multiplier on the aggro radius while the unit searches.
        search_range: f32 = 1.5,
        /// How long the unit searches before it gives up.
        search_time: Millis = 15_000,
        /// How far the unit travels in a search before it gives up.
        search_distance: f32 = 60.0,
        /// The distance to an opponent beyond which the unit drops aggro, while it is at its post
        /// or on its route.
        tolerance: f32 = 40.0,
        /// What `tolerance` shrinks to once the unit is `leash` metres from its post or route.
        least_tolerance: f32 = 10.0,
        /// The soft leash: the distance from its post or route over which `tolerance` shrinks to
        /// `least_tolerance`.
        leash: f32 = 60.0,
        /// The hard leash: the radius around its home beyond which the unit never chases.
        territory: Option<f32>,
        /// The unit gives up after this long without being able to reach any opponent.
        unreachable: Millis = 10_000,
        /// The leash timer: the unit gives up after this long without an ability being cast at it
        /// or its pack.
        pursuit: Option<Millis>,
        /// Whether the unit evades when it gives up: it is immune on its way home, and arrives at
        /// full health.
        evade: bool,
        /// Whether the unit closes to melee (`true`) or stays at its longest range (`false`). With
        /// `None`, its attack decides.
        melee: Option<bool>,
        /// Whether default gambits try area abilities first (`true`) or last (`false`). `None`
        /// keeps the order of the unit's abilities.
        area_first: Option<bool>,
        /// Whether the unit stays back from a foe that is attacking someone else.
        back_line: bool,
        /// The unit's defensive tactics.
        defence: Vec<Defence>,
        /// The fraction of its health below which the unit flees, if it has [`Defence::Flee`].
        flee_below: f64 = 0.2,
        /// How long the unit flees before it turns and fights again.
        flee_time: Millis = 15_000,
    }
}

words! {
    /// What makes a unit attack.
    Temperament {
        Aggressive "aggressive" "on sight of an enemy",
        Defensive "defensive" "only when it or an ally is attacked",
        Timid "timid" "never: it runs from those who attack it",
    }
}

words! {
    /// A tactic with which a unit protects itself or its allies.
    Defence {
        Heal "heal" "its default gambits heal by triage, as a healer's do",
        Buff "buff" "its default gambits keep its auras on all its allies",
        Protect "protect" "it goes for whoever attacks a teammate below half health",
        Kite "kite" "it backs away from a foe that comes for it",
        Flee "flee" "it runs when its health is low",
    }
}

words! {
    /// The state of a unit's open-world AI, such as patrolling, engaged or returning home. Only a
    /// unit with a behaviour has one. It is not a warrior's stance: make that an aura.
    #[doc(alias = "AiState")]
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
    /// The distance to an opponent beyond which the unit drops aggro, when it is `distance_from`
    /// metres from its post or route.
    pub(crate) fn tolerance_at(&self, distance_from: f32) -> f32 {
        self.tolerance
            + (self.least_tolerance - self.tolerance) * (distance_from / self.leash).min(1.0)
    }

    /// Whether the unit uses this defensive tactic.
    pub fn defends_by(&self, defence: Defence) -> bool {
        self.defence.contains(&defence)
    }
}
