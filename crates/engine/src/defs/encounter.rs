//! Defines the global combat rules, and an encounter's teams, factions and win conditions.

use std::sync::Arc;

use super::expr::Expr;
use super::raid_plan::RaidPlan;
use crate::id::{FactionId, KindId, Millis, RaidGroupId, TeamId};
use crate::space::{Heading, Point, Region, Route};
use crate::word::words;

definition! {
    /// The combat settings that apply to every unit in a world.
    Rules {
        /// The length of one simulation step (the tick).
        step: Millis = 30,
        /// How often each unit's AI makes a decision, before rounding to whole time slices.
        think: Millis = 200,
        /// Whether idle units are skipped to save CPU time. It never changes what happens.
        sleep: bool = true,
        /// The length of the global cooldown (GCD).
        global_cooldown: Millis = 1000,
        /// Whether abilities with a cast time also start the GCD. If not, only instants do.
        casts_start_global: bool,
        /// The spell queue window: how long before a cast or the GCD ends the next ability can be
        /// queued. With `None`, it can be queued at any time.
        queue_window: Option<Millis>,
        /// The point in a cast at which cooldowns start, unless the ability sets its own.
        cooldown_from: Moment = Moment::Start,
        /// How far melee attacks reach, in metres.
        melee_range: f32 = 3.0,
        /// The range of an ability that states none.
        default_range: f32 = 30.0,
        /// Range leeway: a cast still lands if its target is out of range by up to this fraction
        /// when it finishes.
        range_slack: f64 = 0.1,
        /// The armour that halves physical damage.
        armour_scale: f64 = 1000.0,
        /// Spell pushback: how much a hit delays a cast.
        pushback: Millis,
        /// The maximum number of pushbacks on one cast.
        max_pushbacks: u32 = 2,
        /// Diminishing returns: the fraction of its duration that crowd control lasts the first
        /// time, the second time and so on.
        diminishing: Vec<f64> = vec![1.0, 0.5, 0.25, 0.0],
        /// How long after the crowd control ends its diminishing returns reset.
        diminishing_reset: Millis = 15_000,
        /// The game's own formulas, which replace the engine's.
        formulas: Option<Box<CombatFormulas>>,
    }
}

definition! {
    /// Formulas for a hit by the caster on `target`. Each that is given replaces the engine's rule.
    CombatFormulas {
        /// The fraction of physical damage that armour stops.
        armour: Option<Expr>,
        /// The chance to miss.
        miss: Option<Expr>,
        /// The chance that a physical ability is dodged.
        dodge: Option<Expr>,
        /// The chance that a melee blow is parried.
        parry: Option<Expr>,
        /// The chance that a melee blow is blocked.
        block: Option<Expr>,
        /// The chance that damage or healing is critical.
        crit: Option<Expr>,
        /// A further multiplier on all damage, as for a difference in level.
        damage: Option<Expr>,
    }
}

impl Rules {
    /// The time between two buckets of the think schedule. It does not follow `step`, as the AI would then think at
    /// other moments, and a boss that was tuned at one step would be another boss at the next.
    pub(crate) fn time_slice(&self) -> Millis {
        self.think.min(30)
    }

    pub(crate) fn slices_per_thought(&self) -> Millis {
        (self.think + self.time_slice() / 2) / self.time_slice()
    }

    /// The actual time between two updates of a unit's AI: `think` rounded to whole time slices.
    pub(crate) fn think_interval(&self) -> Millis {
        self.slices_per_thought() * self.time_slice()
    }
}

definition! {
    /// How a fight starts and ends.
    Encounter {
        /// A one-line description of the encounter.
        about: String,
        /// The players' team. Wins and wipes are reported from its side.
        party: TeamId,
        /// Whether the teams are hostile from the first moment.
        start: Start = Start::Whistle,
        /// The world time at which the fight ends in a timeout.
        time_limit: Millis = 300_000,
        /// The win condition. With `None`, a fight that starts with [`Start::Whistle`] is won when
        /// the members of all opposing teams are dead.
        win: Option<Expr>,
        /// An extra lose condition, besides the whole party being dead.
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
    /// A group of units that are placed together and have one leader: a party, a pack or a patrol.
    Team {
        /// The faction of the team's members.
        faction: Option<FactionId>,
        /// The team that this one is allied with. The index is set if the alliance is with just one
        /// member of that team.
        ally: Option<(TeamId, Option<usize>)>,
        /// The waypoints that the team patrols, or that a party advances along.
        route: Option<Arc<Route>>,
        /// The hard leash of the members, in place of their behaviour's `territory`.
        territory: Option<Arc<Region>>,
        /// How long after its death a member respawns, in place of its kind's time.
        respawn: Option<Millis>,
        /// The units in the team at the start. The first living one is the leader.
        members: Vec<Member>,
        /// The raid plan, which overrides what the AI would work out by itself.
        plan: RaidPlan,
    }
}

definition! {
    /// A unit that the content places in the world at the start.
    Member {
        /// The unit's name, which is unique among the members of all teams.
        name: String,
        /// The kind of unit.
        kind: KindId,
        /// The unit's own level, in place of its kind's.
        level: Option<i32>,
        /// The spawn point.
        at: Point,
        /// The direction that the unit faces.
        facing: Heading,
        /// The groups of the raid plan that the unit is in.
        groups: Vec<RaidGroupId>,
    }
}

definition! {
    /// A faction or a creature type. It is neutral to any that is not its enemy or its friend.
    Faction {
        /// Whether this is a creature type. Sharing a type does not make two units friends.
        is_type: bool,
        /// The factions that are its enemies. This works both ways.
        enemies: Vec<FactionId>,
        /// The factions that are its friends. Friends cannot harm each other.
        friends: Vec<FactionId>,
    }
}

words! {
    /// Whether two units or factions are friends, neutral or enemies.
    #[doc(alias = "attitude", alias = "hostility", alias = "reaction")]
    Relation {
        Friend "friend" "they cannot harm each other",
        Neutral "neutral" "they fight only if provoked",
        Enemy "enemy" "they are in conflict",
    }
}

words! {
    /// The point in a cast at which its cooldown starts.
    Moment {
        Start "start" "when the cast starts",
        Finish "finish" "when it finishes",
    }
}
