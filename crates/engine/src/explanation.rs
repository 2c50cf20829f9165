//! Defines the AI's debug records, which say why a unit chose its target, its cast and its
//! position.

use crate::callout::Callout;
use crate::command::{Intent, Refusal};
use crate::id::{AbilityId, Millis, UnitId};
use crate::space::{Footprint, Heading, Point};
use crate::word::words;

/// The debug record of one thought (one update of a unit's AI): the target that it chose, the
/// gambits that it tried, its heal scores and its movement.
///
/// A world records these only after [`World::explain`](crate::World::explain) turns them on.
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::{Motive, World};
/// let content = Encounter::open("warchief")?.with(&[], &[])?;
/// let mut world = World::new(&content, 7);
/// let boss = world.find("warchief").ok_or("no boss")?;
///
/// world.explain(true);
/// world.advance(1000);
/// let thought = world.explanations().iter().find(|it| it.unit == boss).ok_or("no thought")?;
/// assert_eq!(thought.motive, Motive::Threat);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "AiTrace", alias = "debug", alias = "trace")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The unit whose AI made the decision.
    pub unit: UnitId,
    /// The world time of the decision.
    pub at: Millis,
    /// Why the unit chose its target, or why it has none.
    pub motive: Motive,
    /// Why the unit is holding back its attacks on that target, or `None` if it is not.
    pub holding: Option<Scruple>,
    /// The result of each gambit, in the order that they were tried. `attack` lines, which pick a
    /// target, come first. The other lines are skipped while the unit is busy casting.
    pub verdicts: Vec<Verdict>,
    /// For a unit that heals, the triage score of each heal on each teammate. Heals that are still
    /// incoming count as if they had landed.
    pub scores: Vec<Score>,
    /// The triage score that a heal must exceed to be cast.
    pub threshold: f64,
    /// How the unit decided where to move.
    pub steering: Steering,
}

/// The result of trying one gambit: whether it ran, and what blocked it.
#[doc(alias = "GambitResult")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The gambit's index in the unit's list, from 0.
    pub line: usize,
    /// Whether the gambit's action was carried out.
    pub ran: bool,
    /// The cast that the gambit chose, if any.
    pub cast: Option<Intent>,
    /// Everything that blocked the gambit. If this is empty and the gambit did not run, it had no
    /// candidate targets.
    pub snags: Vec<Snag>,
}

/// One failed attempt of a gambit: the [`Hitch`] that blocked it, with the candidate target and the
/// ability that were being tried.
#[doc(alias = "BlockedAttempt", alias = "GambitFailure")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snag {
    /// The unit that was considered as the target, or `None` if every candidate was blocked alike.
    pub candidate: Option<UnitId>,
    /// The ability that was tried, or `None` if all of the gambit's abilities were blocked alike.
    pub ability: Option<AbilityId>,
    /// What blocked the attempt.
    pub hitch: Hitch,
}

/// The reason that a gambit was blocked: a false condition, a failed roll, a combat rule or the
/// AI's own judgement.
#[doc(alias = "BlockReason", alias = "Blocker")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Hitch {
    /// A clause of the condition is false. Holds the clause as written and, if it is a comparison,
    /// the actual value of its left side as text.
    Condition(String, Option<String>),
    /// A `chance` roll failed. Holds the clause as written. One roll covers all candidates.
    Chance(String),
    /// The combat rules would reject the cast.
    Refusal(Refusal),
    /// The rules allow the cast, but the AI chose not to make it.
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

/// The triage score of one heal on one ally. A healer casts the heal that scores highest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The unit that would be healed.
    pub ally: UnitId,
    /// The healing ability.
    pub ability: AbilityId,
    /// How useful the heal would be, to compare with [`Explanation::threshold`].
    pub score: f64,
}

/// The movement part of an [`Explanation`]: the hazards that the unit saw, where it wanted to
/// stand, and where it walked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Steering {
    /// The telegraphs and harmful ground areas that the unit has noticed.
    pub hazards: Vec<Footprint>,
    /// Whether the unit is standing in one of the `hazards`.
    pub endangered: bool,
    /// Why the unit wants to be at `spot`. `None` if it is standing still to finish a cast.
    pub errand: Option<Errand>,
    /// The danger in each of sixteen directions, anticlockwise from east. `None` for a direction
    /// that a wall blocks.
    pub danger: [Option<f32>; 16],
    /// The position that the unit wants to reach, or `None` if it has no reason to move.
    pub spot: Option<Point>,
    /// The direction towards `spot`. Among equally safe directions, the one nearest to this wins.
    pub wish: Option<Heading>,
    /// The point that the unit chose to walk to, or `None` if it stands still.
    pub way: Option<Point>,
    /// The boss mechanic that the unit is playing, if any.
    pub callout: Option<Callout>,
}

words! {
    /// The reason that a unit's AI chose its target.
    #[doc(alias = "TargetReason")]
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
        LastResort "last_resort" "every foe is asleep, immune, out of reach or not yet noticed",
        Assigned "assigned" "the raid plan gives it this boss",
    }
}

words! {
    /// The reason that the AI chose not to do something that the rules allow, such as an attack
    /// that would pull aggro.
    #[doc(alias = "HoldReason", alias = "SkipReason")]
    Scruple {
        Moving "moving" "the unit has to move, and cannot cast it meanwhile",
        Repeat "repeat" "it is being cast already",
        NeedsNoHeal "needs_no_heal" "no heal scores above the threshold",
        Pointless "pointless" "there is nothing for it to act on",
        Immune "immune" "the target is immune to it",
        HasIt "has_it" "the foe is attacking this unit already",
        Taken "taken" "a teammate is already handling it",
        Withdrawn "withdrawn" "the unit is passive, fleeing or coming back from a pull",
        Sleeper "sleeper" "it would break a foe's crowd control",
        WouldPull "would_pull" "its threat is too near to taking the foe off the tank",
        TankFirst "tank_first" "it waits for the tank's first threat",
        Dawdling "dawdling" "it made a mistake, and hesitates",
        LookingAway "looking_away" "it would turn the unit the wrong way",
        AlreadyThere "already_there" "what it gives is there already",
        WouldBreak "would_break" "damage over time would break the crowd control at once",
        IdlePack "idle_pack" "it would hit someone who is not in the fight",
        TooSlow "too_slow" "it takes too long while a teammate is in danger",
        Sneaking "sneaking" "it would end the unit's stealth before it is in position",
    }
}

words! {
    /// The reason that the AI wants to stand where it does, such as to keep formation or to get in
    /// range.
    #[doc(alias = "MoveReason", alias = "MovementGoal")]
    Errand {
        Hold "hold" "it was told to hold its ground",
        Stance "stance" "its stance or its behaviour takes it there",
        Patient "patient" "a teammate that it would help is out of its range or sight",
        Follow "follow" "it keeps to its leader or its route",
        Formation "formation" "that is its role's place in the formation",
        Approach "approach" "it needs its target in reach and in sight",
        Caution "caution" "going nearer would aggro an idle pack",
        Mechanic "mechanic" "a boss mechanic needs it there",
        Gambit "gambit" "a `move` gambit sends it there",
        Script "script" "its script sends it there",
        BossPlacement "boss_placement" "it takes the boss to a better place",
    }
}
