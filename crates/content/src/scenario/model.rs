//! A scenario test, compiled. Units go by name, as some do not exist until it runs.

use std::fmt;

use holdthreat_engine::{
    AbilityId, AuraId, Content, FactionId, Gambits, Millis, Point, Politics, Refusal, ResourceId,
    Spawn,
};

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
    /// The other unit involved: a target, or the source of a change.
    pub other: Option<String>,
    /// The companion that an order or gambits are for.
    pub companion: Option<String>,
    /// What happens.
    pub action: StepAction,
    /// The refusal that it must meet.
    pub refused: Option<Refusal>,
}

/// What a step does.
#[derive(Debug, Default)]
pub enum StepAction {
    /// Asks to cast, perhaps at a point.
    Cast(AbilityId, Option<Point>),
    /// Cancels a cast.
    #[default]
    Cancel,
    /// Starts to walk.
    Move(Point),
    /// Stops walking.
    Stop,
    /// Selects the other unit.
    Select,
    /// Selects the other unit and auto-attacks it, or stops.
    Attack,
    /// Gives an order.
    Order(OrderKind),
    /// Replaces gambits.
    Gambits(Gambits),
    /// Moves the unit at once.
    Teleport(Point),
    /// Sets its health.
    Health(i64),
    /// Sets its resources.
    Resources(Vec<(ResourceId, i64)>),
    /// Damages it.
    Damage(i64),
    /// Heals it.
    Heal(i64),
    /// Applies an aura.
    Aura(AuraId),
    /// Ends an aura.
    RemoveAura(AuraId),
    /// Sets threat on its table.
    Threat(Vec<(String, f64)>),
    /// Raises it.
    Revive,
    /// Removes it.
    Despawn,
    /// Adds a unit.
    Spawn(Spawn),
    /// Moves its team to a faction, or to none.
    Faction(Option<FactionId>),
    /// Allies its team with the other unit, or with nobody.
    Ally,
    /// Changes how two factions stand.
    Relation(Politics),
}

/// An order, without its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OrderKind {
    /// Follow the giver.
    Follow,
    /// Stay put.
    Hold,
    /// Attack nobody.
    Passive,
    /// Attack the target.
    Focus,
    /// Fetch the target.
    Pull,
}

/// Something that must hold.
#[derive(Debug)]
pub struct Expectation {
    /// Where it is written.
    pub line: usize,
    /// What.
    pub claim: Claim,
}

/// What an expectation says.
#[derive(Debug)]
pub enum Claim {
    /// The state at a time, or at the end, after the steps of that moment.
    State {
        /// When.
        at: Option<Millis>,
        /// Whose.
        unit: Option<String>,
        /// What to look at, with its label and what it must be.
        probes: Vec<(String, Probe, Wanted)>,
    },
    /// How many events match, and what their fields are in turn.
    Events {
        /// Which events.
        pattern: Pattern,
        /// How many.
        count: Wanted,
        /// For some fields, the value in each matching event.
        series: Vec<(String, Vec<Wanted>)>,
    },
    /// Events that happen in this order, with any others between.
    Order(Vec<Pattern>),
    /// What many fights come to.
    Balance {
        /// How many, from the test's seed.
        fights: u64,
        /// Each measure by its name in a batch, and what it must be.
        measures: Vec<(String, Wanted)>,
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
    pub fields: Vec<(String, Wanted)>,
}

/// What a value must be.
#[derive(Clone, Debug)]
pub enum Wanted {
    /// A number in these bounds, which were written so.
    Between(f64, f64, String),
    /// This text. What is absent reads `none`.
    Text(String),
    /// This flag.
    Flag(bool),
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Between(.., text) | Self::Text(text) => f.write_str(text),
            Self::Flag(flag) => flag.fmt(f),
        }
    }
}
