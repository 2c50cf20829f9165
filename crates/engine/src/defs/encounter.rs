//! The rules that hold for everyone, and the set-up of a fight.

use std::sync::Arc;

use super::ability::Moment;
use super::expr::Expr;
use crate::id::{FactionId, KindId, Millis, TeamId};
use crate::space::{Heading, Point, Route};
use crate::word::words;

definition! {
    /// The settings of a whole world.
    Rules {
        /// The length of a step.
        step: Millis = 30,
        /// How often each brain thinks, rounded to whole steps.
        think: Millis = 200,
        /// Whether idle units sleep. Only the cost of a step depends on it.
        sleep: bool = true,
        /// The length of the global cooldown.
        global_cooldown: Millis = 1000,
        /// Whether every ability starts it, rather than instants alone.
        casts_start_global: bool,
        /// How long before the caster is free a request is held, if not at any time.
        queue_window: Option<Millis>,
        /// When cooldowns start.
        cooldown_from: Moment = Moment::Start,
        /// Melee reach.
        melee_range: f32 = 3.0,
        /// The range of an ability that states none.
        default_range: f32 = 30.0,
        /// The share by which a target may be out of range at the finish.
        range_slack: f64 = 0.1,
        /// The armour that halves physical damage.
        armour_scale: f64 = 1000.0,
        /// How far a hit sets a cast back.
        pushback: Millis,
        /// How many hits can set one cast back.
        max_pushbacks: u32 = 2,
        /// The share of its duration that each repeat of a diminishing control lasts.
        diminishing: Vec<f64> = vec![1.0, 0.5, 0.25, 0.0],
        /// How long after such a control ends the repeats are forgotten.
        diminishing_reset: Millis = 15_000,
    }
}

impl Rules {
    pub(crate) fn steps_per_thought(&self) -> Millis {
        ((self.think + self.step / 2) / self.step).max(1)
    }

    /// The true time between two thoughts.
    pub(crate) fn thought(&self) -> Millis {
        self.steps_per_thought() * self.step
    }
}

definition! {
    /// How a fight starts and ends.
    Encounter {
        /// What it is, in a line.
        about: String,
        /// The team whose outcome is reported.
        party: TeamId,
        /// How it starts.
        start: Start = Start::Whistle,
        /// When it ends in a timeout.
        time_limit: Millis = 300_000,
        /// When the party has won. Unless set, a fight from the whistle is won when the members
        /// of all opposing teams are dead.
        win: Option<Expr>,
        /// When it has lost, besides when all its members are dead.
        lose: Option<Expr>,
    }
}

words! {
    /// How a fight starts.
    Start {
        Whistle "whistle" "all opposing teams engage at once",
        Idle "idle" "nobody is hostile until something happens",
    }
}

definition! {
    /// Units that fight together.
    Team {
        /// The faction of its members.
        faction: Option<FactionId>,
        /// The team that it is allied with, and the member of that if it is one alone.
        ally: Option<(TeamId, Option<usize>)>,
        /// The way that it patrols or marches.
        route: Option<Arc<Route>>,
        /// Who is there at the start. The first leads.
        members: Vec<Member>,
    }
}

definition! {
    /// A unit that is there at the start.
    Member {
        /// Its name, which no other member has.
        name: String,
        /// Its kind.
        kind: KindId,
        /// Where it stands.
        at: Point,
        /// Where it looks.
        facing: Heading,
    }
}

definition! {
    /// A side. Those that are neither its enemies nor its friends are neutral.
    Faction {
        /// Whether it is a creature type, whose members are not friends for that alone.
        is_type: bool,
        /// Those that it conflicts with, and so they with it.
        enemies: Vec<FactionId>,
        /// Those that it cannot harm, nor they it.
        friends: Vec<FactionId>,
    }
}

words! {
    /// How two units or factions stand to each other.
    Relation {
        Friend "friend" "they cannot harm each other",
        Neutral "neutral" "they fight only if provoked",
        Enemy "enemy" "they are in conflict",
    }
}
