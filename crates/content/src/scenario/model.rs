//! The compiled form of a scenario test. It refers to units by name and not by id, because some are
//! only spawned while the test runs.

use std::fmt;

use holdthreat_engine::operation::{Argument, OrderKind, Signature};
use holdthreat_engine::{AbilityId, AuraId, Content, Millis, Refusal, ResourceId};

/// One scenario test: content, a script of actions, and the expected results.
#[derive(Debug)]
pub struct Scenario {
    /// The test's name, which says what it checks.
    pub name: String,
    /// The file that defines the test.
    pub file: String,
    /// The line of `file` on which the test starts.
    pub line: usize,
    /// The content that the test runs.
    pub content: Content,
    /// The world's random seed.
    pub seed: u64,
    /// The time at which the test ends. If `None`, the runner works it out from the script and the
    /// expectations.
    pub until: Option<Millis>,
    /// The scripted actions.
    pub script: Vec<Step>,
    /// The checks that must pass.
    pub expectations: Vec<Expectation>,
}

/// One entry of a test's script: the calls to make, and when to make them.
#[derive(Debug, Default)]
pub struct Step {
    /// The step's line in the file, for failure messages.
    pub line: usize,
    /// The world times at which the step runs.
    pub times: Vec<Millis>,
    /// The name of the unit that acts or is changed, if any.
    pub unit: Option<String>,
    /// The calls that the step makes, in order.
    pub calls: Vec<StepCall>,
    /// Whether the unit is exported, logged out, and imported again where it stood.
    pub relogs: bool,
    /// The refusal that the step is expected to get. `None` if it must succeed.
    pub refused: Option<Refusal>,
}

/// One operation in a step.
#[derive(Debug)]
pub struct StepCall {
    /// The signature of the operation to call.
    pub signature: &'static Signature,
    /// Its arguments, in the order of its parameters.
    pub arguments: Vec<StepArgument>,
}

/// An argument of a [`StepCall`]. Units are looked up when the step runs.
#[derive(Clone, Debug)]
pub enum StepArgument {
    /// An optional argument that was left out.
    Nothing,
    /// A literal value, which needs no unit to be looked up.
    Value(Argument),
    /// The unit with this name.
    Unit(String),
    /// The step's own unit.
    OwnUnit,
    /// The team of the step's own unit.
    OwnTeam,
    /// An order, and its target.
    Order(OrderKind, Box<Self>),
}

/// One check of a test, with its position in the file.
#[derive(Debug)]
pub struct Expectation {
    /// The expectation's line in the file, for failure messages.
    pub line: usize,
    /// The condition to check.
    pub assertion: Assertion,
}

/// The condition that an expectation checks.
#[derive(Debug)]
pub enum Assertion {
    /// Checks the world's state at one moment, after the script steps of that moment have run.
    State {
        /// The time of the check, or `None` for the end of the test.
        at: Option<Millis>,
        /// The name of the unit to check, if the probes need one.
        unit: Option<String>,
        /// The checks, each as (label for failure messages, property to read, expected value).
        probes: Vec<(String, Probe, ExpectedValue)>,
    },
    /// Checks how many events match a pattern, and optionally the field values of each.
    Events {
        /// The events to select.
        pattern: Pattern,
        /// The expected number of matching events.
        count: ExpectedValue,
        /// Field names, each with its expected value in each matching event, in order.
        series: Vec<(String, Vec<ExpectedValue>)>,
    },
    /// Checks that matching events happen in this order. Other events may come between them.
    Order(Vec<Pattern>),
    /// Checks statistics over a batch of fights, such as the win rate.
    Balance {
        /// The number of fights, whose seeds start at the test's seed.
        fights: u64,
        /// The statistics to check, each as (its name in a batch's results, expected value).
        measures: Vec<(String, ExpectedValue)>,
    },
}

/// A property of a unit or of the fight, which a state check reads.
#[derive(Debug)]
pub enum Probe {
    /// How the fight ended.
    Outcome,
    /// Whether the unit is in the world.
    Present,
    /// Whether the unit is alive.
    Alive,
    /// The unit's current health.
    Health,
    /// The unit's level.
    Level,
    /// The unit's current amount of a resource.
    Resource(ResourceId),
    /// The value of the unit's stat or attribute with this name.
    Stat(String),
    /// The threat that the named unit has on this unit's threat table.
    Threat(String),
    /// The name of the unit's target.
    Target,
    /// The sorted names of the unit's opponents.
    HostileTo,
    /// Whether the unit is in combat.
    InCombat,
    /// The unit's stacks of an aura, summed over all casters.
    Stacks(AuraId),
    /// The name of the ability that the unit is casting.
    Casting,
    /// The time left on an ability's cooldown, or on the global cooldown for `None`.
    Cooldown(Option<AbilityId>),
    /// The state of the unit's open-world AI.
    Stance,
    /// The current phase of the unit's script.
    Phase,
    /// One coordinate of the unit's position: 0 for x, and 1 for y.
    Coordinate(usize),
    /// The unit's distance from the named unit.
    Distance(String),
}

/// A filter that selects events by their kind and their fields.
#[derive(Debug, Default)]
pub struct Pattern {
    /// The name of the kind of event, such as `damage`.
    pub event: String,
    /// The fields to match, each with its expected value. The field `ms` is the event's time.
    pub fields: Vec<(String, ExpectedValue)>,
}

/// The value, or range of values, that a check accepts.
#[derive(Clone, Debug)]
pub enum ExpectedValue {
    /// A number in an inclusive range: (minimum, maximum, the text to show in failure messages).
    Between(f64, f64, String),
    /// Exactly this text. A value that is absent matches `none`.
    Text(String),
    /// Exactly this boolean.
    Flag(bool),
}

impl fmt::Display for ExpectedValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Between(.., text) | Self::Text(text) => f.write_str(text),
            Self::Flag(flag) => flag.fmt(f),
        }
    }
}
