//! A scenario test, compiled. Units go by name, as some do not exist until it runs.

use std::fmt;

use holdthreat_engine::operation::{Argument, OrderKind, Signature};
use holdthreat_engine::{AbilityId, AuraId, Content, Millis, Refusal, ResourceId};

/// One test.
#[derive(Debug)]
pub struct Scenario {
    /// What it shows.
    pub name: String,
    /// The file that it is in.
    pub file: String,
    /// The line on which it starts.
    pub line: usize,
    /// What is played.
    pub content: Content,
    /// The seed.
    pub seed: u64,
    /// How long it runs, if it says.
    pub until: Option<Millis>,
    /// What happens.
    pub script: Vec<Step>,
    /// What must come of it.
    pub expectations: Vec<Expectation>,
}

/// A line of a script.
#[derive(Debug, Default)]
pub struct Step {
    /// Where it is written.
    pub line: usize,
    /// Each time at which it happens.
    pub times: Vec<Millis>,
    /// Who acts, or is changed.
    pub unit: Option<String>,
    /// The calls that it makes, in order.
    pub calls: Vec<StepCall>,
    /// The refusal that it must meet.
    pub refused: Option<Refusal>,
}

/// One operation in a step.
#[derive(Debug)]
pub struct StepCall {
    /// The operation.
    pub signature: &'static Signature,
    /// Its arguments, in the order of its parameters.
    pub arguments: Vec<StepArgument>,
}

/// An argument of a [`StepCall`]. Units are looked up when the step runs.
#[derive(Clone, Debug)]
pub enum StepArgument {
    /// An argument that is left out.
    Nothing,
    /// A value that names no unit.
    Value(Argument),
    /// The unit of this name.
    Unit(String),
    /// The step's own unit.
    OwnUnit,
    /// The team of the step's own unit.
    OwnTeam,
    /// An order, and its target.
    Order(OrderKind, Box<Self>),
}

/// Something that must hold.
#[derive(Debug)]
pub struct Expectation {
    /// Where it is written.
    pub line: usize,
    /// What.
    pub assertion: Assertion,
}

/// What an expectation says.
#[derive(Debug)]
pub enum Assertion {
    /// The state at a time, or at the end, after the steps of that moment.
    State {
        /// When.
        at: Option<Millis>,
        /// Whose.
        unit: Option<String>,
        /// What to look at, with its label and what it must be.
        probes: Vec<(String, Probe, ExpectedValue)>,
    },
    /// How many events match, and what their fields are in turn.
    Events {
        /// Which events.
        pattern: Pattern,
        /// How many.
        count: ExpectedValue,
        /// For some fields, the value in each matching event.
        series: Vec<(String, Vec<ExpectedValue>)>,
    },
    /// Events that happen in this order, with any others between.
    Order(Vec<Pattern>),
    /// What many fights come to.
    Balance {
        /// How many, from the test's seed.
        fights: u64,
        /// Each measure by its name in a batch, and what it must be.
        measures: Vec<(String, ExpectedValue)>,
    },
}

/// Something to look at.
#[derive(Debug)]
pub enum Probe {
    /// How the fight ended.
    Outcome,
    /// Whether the unit is in the world.
    Present,
    /// Whether it lives.
    Alive,
    /// Its health.
    Health,
    /// A resource.
    Resource(ResourceId),
    /// A statistic or an attribute.
    Stat(String),
    /// Another's threat on its table.
    Threat(String),
    /// Its target.
    Target,
    /// Whom it is hostile to.
    HostileTo,
    /// Whether it is in combat.
    InCombat,
    /// Its stacks of an aura.
    Stacks(AuraId),
    /// What it is casting.
    Casting,
    /// The time left on a cooldown, or on the global one.
    Cooldown(Option<AbilityId>),
    /// Its stance.
    Stance,
    /// Its phase.
    Phase,
    /// One of its coordinates.
    Coordinate(usize),
    /// Its distance from another.
    Distance(String),
}

/// Some events.
#[derive(Debug, Default)]
pub struct Pattern {
    /// Their kind.
    pub event: String,
    /// What some of their fields must be. `ms` is their time.
    pub fields: Vec<(String, ExpectedValue)>,
}

/// What a value must be.
#[derive(Clone, Debug)]
pub enum ExpectedValue {
    /// A number in these bounds, which were written so.
    Between(f64, f64, String),
    /// This text. What is absent reads `none`.
    Text(String),
    /// This flag.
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
