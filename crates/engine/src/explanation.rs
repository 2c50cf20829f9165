//! Why a unit did what it did: one thought of its brain, as it was thought.

use crate::command::{Intent, Refusal};
use crate::id::{AbilityId, Millis, UnitId};
use crate::space::{Footprint, Heading, Point};
use crate::word::words;

/// One thought. A world keeps these only [when asked](crate::World::explain).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// Who thought it.
    pub unit: UnitId,
    /// When.
    pub at: Millis,
    /// Why it has the target that it has, or has none.
    pub motive: Motive,
    /// Why it is holding its attacks on that target, if it is.
    pub holding: Option<Scruple>,
    /// The gambits that it weighed, in the order of weighing: `attack` lines come first. None of
    /// the rest are weighed while it is busy with a cast.
    pub verdicts: Vec<Verdict>,
    /// For a unit that heals, what each heal is worth on each teammate. Heals that are on their
    /// way count as landed.
    pub scores: Vec<Score>,
    /// The score that a heal must beat.
    pub threshold: f64,
    /// How it rated the ground.
    pub steering: Steering,
}

/// What became of one gambit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// Its place in the list, from 0.
    pub line: usize,
    /// Whether it ran.
    pub ran: bool,
    /// What it chose to cast.
    pub cast: Option<Intent>,
    /// All that stood in its way. A line that did not run, and has none, had no candidate.
    pub snags: Vec<Snag>,
}

/// Why a gambit could not use an ability, or had no use for a candidate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snag {
    /// The candidate, unless it is the same for all.
    pub candidate: Option<UnitId>,
    /// The ability, unless it is the same for all.
    pub ability: Option<AbilityId>,
    /// What stood in the way.
    pub hitch: Hitch,
}

/// What stood in the way of a gambit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Hitch {
    /// This part of the condition, as it was written, does not hold. If it compares a fact, the
    /// fact's value follows, as text.
    Condition(String, Option<String>),
    /// This `chance` did not come up. It is rolled once for all candidates.
    Chance(String),
    /// The cast would be refused.
    Refusal(Refusal),
    /// The cast would be allowed, but the brain thinks better of it.
    Scruple(Scruple),
}

impl From<Refusal> for Hitch {
    fn from(refusal: Refusal) -> Self {
        Self::Refusal(refusal)
    }
}

impl From<Scruple> for Hitch {
    fn from(scruple: Scruple) -> Self {
        Self::Scruple(scruple)
    }
}

/// What one heal is worth on one ally.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The ally.
    pub ally: UnitId,
    /// The heal.
    pub ability: AbilityId,
    /// Its score.
    pub score: f64,
}

/// How a unit rated the ground around it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Steering {
    /// The dangerous ground that it has noticed.
    pub hazards: Vec<Footprint>,
    /// Whether it stands in some.
    pub endangered: bool,
    /// What decided where it would like to stand, unless it is rooted by a cast.
    pub errand: Option<Errand>,
    /// The danger in each of sixteen directions, anticlockwise from east. `None` for one that a
    /// wall blocks.
    pub danger: [Option<f32>; 16],
    /// Where it would like to stand, unless it is content.
    pub spot: Option<Point>,
    /// The way there. Among equal dangers, the direction nearest to this wins.
    pub wish: Option<Heading>,
    /// Where it chose to walk.
    pub way: Option<Point>,
}

words! {
    /// Why a brain has the target that it has.
    Motive {
        Nobody "nobody" "there is nobody to fight",
        Threat "threat" "its threat table chose",
        Passive "passive" "it was told to attack nobody",
        Ordered "ordered" "it was told to attack this one",
        Pulling "pulling" "it is pulling",
        Gambit "gambit" "an `attack` gambit picked it",
        Only "only" "it is the only foe",
        Holds "holds" "a tank holds the boss",
        Loose "loose" "no other tank has it",
        OnIt "on_it" "it is attacking this tank",
        Second "second" "a spare tank stays second in threat on the boss",
        Owner "owner" "it is its owner's target",
        Add "add" "adds come first, the weakest before the rest",
        Assist "assist" "it is the tank's target",
        Boss "boss" "it is the boss",
        Nearest "nearest" "it was the nearest, and none matters more",
        LastResort "last_resort" "every foe is asleep, immune or not yet noticed",
    }
}

words! {
    /// Why a brain leaves undone what the rules would allow.
    Scruple {
        Moving "moving" "the unit has to move, and cannot cast it meanwhile",
        Repeat "repeat" "it is being cast already",
        NeedsNoHeal "needs_no_heal" "no heal scores above the threshold",
        Pointless "pointless" "there is nothing for it to act on",
        Immune "immune" "the target is immune to it",
        HasIt "has_it" "the foe is attacking this unit already",
        Taken "taken" "a teammate is seeing to it",
        Withdrawn "withdrawn" "the unit is passive, fleeing or coming back from a pull",
        Sleeper "sleeper" "it would wake a sleeper",
        WouldPull "would_pull" "its threat is too near to taking the foe off the tank",
        TankFirst "tank_first" "it waits for the tank's first threat",
        Dawdling "dawdling" "it made a mistake, and dawdles",
    }
}

words! {
    /// What decides where a unit would like to stand.
    Errand {
        Hold "hold" "it was told to hold its ground",
        Stance "stance" "its stance or its behaviour takes it there",
        Patient "patient" "a teammate in need is out of its range or sight",
        Follow "follow" "it keeps to its leader or its route",
        Formation "formation" "that is its role's place in the formation",
        Approach "approach" "it needs its target in reach and in sight",
        Caution "caution" "going nearer would wake an idle pack",
    }
}
