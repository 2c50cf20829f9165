//! The five stages of an aggro model, and their presets. Times are in seconds.

use alloc::boxed::Box;
use core::ops::Deref;

use crate::candidate::Candidate;
use crate::error::{Error, check_range};

/// The largest [`Rules::capacity`].
pub const MAX_CAPACITY: u32 = 4096;

/// Declares a settings struct: open to growth, and loadable with fields left out.
macro_rules! settings {
    ($(#[$doc:meta])* $name:ident = $default:expr; $($body:tt)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
        #[non_exhaustive]
        pub struct $name { $($body)* }

        impl Default for $name {
            fn default() -> Self {
                $default
            }
        }
    };
}

settings! {
    /// An aggro model. Start from a preset, and replace any stage or setting.
    Rules = Rules::classic();
    /// What earns threat.
    pub gain: Gain,
    /// How threat fades.
    pub decay: Decay,
    /// How points become a score.
    pub score: Score,
    /// Who is the best target.
    pub choice: Choice,
    /// When the best target replaces the present one.
    pub switch: Switch,
    /// What a taunt does.
    pub taunt: Taunt,
    /// The most entries. When the table is full, the lowest that is not the target goes.
    pub capacity: u32,
}

impl Rules {
    /// Threat never fades, and a challenger needs over 110% in melee or 130% at range.
    pub const fn classic() -> Self {
        Self {
            gain: Gain::CLASSIC,
            decay: Decay::NONE,
            score: Score::RAW,
            choice: Choice::HIGHEST,
            switch: Switch::MARGINS,
            taunt: Taunt::STANDARD,
            capacity: 128,
        }
    }

    /// Affinity scales what an attacker gains and how long it keeps it. Any lead wins.
    pub const fn aggro_points() -> Self {
        let (gain, decay, switch) = (Gain::AFFINITY, Decay::PROPORTIONAL, Switch::ANY_LEAD);
        Self { gain, decay, switch, ..Self::classic() }
    }

    /// Hits, healing and spending all count and fade; the vulnerable score higher; and now and
    /// then the runner-up is picked.
    pub const fn weighted() -> Self {
        Self {
            gain: Gain::WEIGHTED,
            decay: Decay::FLAT,
            score: Score::VULNERABILITY,
            choice: Choice::VARIED,
            switch: Switch::FLAT_LEAD,
            ..Self::classic()
        }
    }

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<(), Error> {
        const BIG: f64 = 1e9;
        let Self { gain, decay, score, choice, switch, taunt, capacity } = *self;
        [
            ("gain.damage", gain.damage, 0.0, BIG),
            ("gain.hit", gain.hit, 0.0, BIG),
            ("gain.healing", gain.healing, 0.0, BIG),
            ("gain.spending", gain.spending, 0.0, BIG),
            ("gain.per_level", gain.per_level, -BIG, BIG),
            ("gain.per_attribute", gain.per_attribute, -BIG, BIG),
            ("decay.per_second", decay.per_second, 0.0, BIG),
            ("decay.k", decay.k, 0.0, 100.0),
            ("decay.interval", decay.interval, 0.001, BIG),
            ("decay.grace", decay.grace, 0.0, BIG),
            ("decay.forget_after", decay.forget_after.unwrap_or(0.0), 0.0, BIG),
            ("score.low_health", score.low_health.into(), 0.0, 1.0),
            ("score.low_health_factor", score.low_health_factor, 0.0, BIG),
            ("score.low_resource", score.low_resource.into(), 0.0, 1.0),
            ("score.low_resource_factor", score.low_resource_factor, 0.0, BIG),
            ("choice.variety", choice.variety, 0.0, 1.0),
            ("choice.variety_every", choice.variety_every, 0.0, BIG),
            ("choice.weakness_worth", choice.weakness_worth, 0.0, BIG),
            ("choice.outlier_excess", choice.outlier_excess, 0.0, BIG),
            ("switch.melee_margin", switch.melee_margin, 1.0, BIG),
            ("switch.ranged_margin", switch.ranged_margin, 1.0, BIG),
            ("switch.melee_range", switch.melee_range.into(), 0.0, BIG),
            ("switch.lead", switch.lead, 0.0, BIG),
            ("taunt.duration", taunt.duration, 0.0, BIG),
            ("taunt.least_gain", taunt.least_gain, 0.0, BIG),
            ("taunt.lead", taunt.lead, 0.0, BIG),
            ("capacity", capacity.into(), 2.0, MAX_CAPACITY.into()),
        ]
        .into_iter()
        .try_for_each(|(what, value, min, max)| check_range(what, value, min, max).map(drop))
    }
}

settings! {
    /// What earns threat.
    Gain = Gain::CLASSIC;
    /// Points for each point of damage.
    pub damage: f64,
    /// Points for each hit, even one that deals nothing.
    pub hit: f64,
    /// Points for each point of effective healing.
    pub healing: f64,
    /// Whether the enemies in a fight share a heal, or each counts all of it.
    pub split_healing: bool,
    /// Points for each point of resources spent nearby.
    pub spending: f64,
    /// Whether the source's own multiplier counts.
    pub use_multiplier: bool,
    /// Whether the source's affinity counts.
    pub use_affinity: bool,
    /// The share by which gain grows for each level that the source is above the monster.
    pub per_level: f64,
    /// The share by which gain grows for each point of the source's attribute.
    pub per_attribute: f64,
}

impl Gain {
    /// 1 a point of damage and 0.5 a point of healing, split, times the source's multiplier.
    pub const CLASSIC: Self = Self {
        damage: 1.0,
        hit: 0.0,
        healing: 0.5,
        split_healing: true,
        spending: 0.0,
        use_multiplier: true,
        use_affinity: false,
        per_level: 0.0,
        per_attribute: 0.0,
    };
    /// Damage times the source's affinity, and nothing else.
    pub const AFFINITY: Self =
        Self { healing: 0.0, use_multiplier: false, use_affinity: true, ..Self::CLASSIC };
    /// 1 a point of damage, 5 a hit, 0.6 a point of healing to each witness, 0.4 a point spent.
    pub const WEIGHTED: Self = Self {
        hit: 5.0,
        healing: 0.6,
        split_healing: false,
        spending: 0.4,
        use_multiplier: false,
        ..Self::CLASSIC
    };
}

settings! {
    /// How threat fades.
    Decay = Decay::NONE;
    /// Points lost each second.
    pub per_second: f64,
    /// Each interval removes `points × (k/100)² / affinity`.
    pub k: f64,
    /// The interval of `k`.
    pub interval: f64,
    /// How long an entry is spared after each of its events.
    pub grace: f64,
    /// An entry with no points goes once its last event is older than this.
    pub forget_after: Option<f64>,
}

impl Decay {
    /// Threat never fades.
    pub const NONE: Self =
        Self { per_second: 0.0, k: 0.0, interval: 1.0, grace: 0.0, forget_after: None };
    /// `k` = 20: 4% a second at affinity 1, 40% at affinity 0.1.
    pub const PROPORTIONAL: Self = Self { k: 20.0, ..Self::NONE };
    /// 3 points a second, and empty entries go after 30 s.
    pub const FLAT: Self = Self { per_second: 3.0, forget_after: Some(30.0), ..Self::NONE };
}

settings! {
    /// How points become a score. The factors compound, and none counts as less than 1.
    Score = Score::RAW;
    /// The share of health strictly below which `low_health_factor` applies.
    pub low_health: f32,
    /// The factor on a wounded attacker.
    pub low_health_factor: f64,
    /// The share of mana or the like strictly below which `low_resource_factor` applies.
    pub low_resource: f32,
    /// The factor on a drained attacker.
    pub low_resource_factor: f64,
}

impl Score {
    /// The score is the points.
    pub const RAW: Self =
        Self { low_health_factor: 1.0, low_resource_factor: 1.0, ..Self::VULNERABILITY };
    /// ×1.5 below 30% health, ×1.3 below 20% mana.
    pub const VULNERABILITY: Self = Self {
        low_health: 0.3,
        low_health_factor: 1.5,
        low_resource: 0.2,
        low_resource_factor: 1.3,
    };

    /// The factor on this attacker's points.
    #[inline]
    pub fn multiplier(&self, candidate: &Candidate) -> f64 {
        let wounded = candidate.health < self.low_health;
        let drained = candidate.resource < self.low_resource;
        self.compound(wounded, drained)
    }

    /// The largest factor that anyone can have.
    pub fn largest_multiplier(&self) -> f64 {
        self.compound(true, true)
    }

    #[inline]
    fn compound(&self, wounded: bool, drained: bool) -> f64 {
        let factor =
            |applies: bool, factor: f64| if applies && factor > 1.0 { factor } else { 1.0 };
        factor(wounded, self.low_health_factor) * factor(drained, self.low_resource_factor)
    }
}

/// What makes a target the best. All but `Highest` ignore threat and margins, though not taunts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Pick {
    /// The highest score.
    Highest,
    /// The least distance.
    Nearest,
    /// The most damage dealt.
    MostDamage,
    /// The least share of health.
    Weakest,
    /// The least distance, less [`Choice::weakness_worth`] times the share of health missing.
    NearAndWeak,
    /// The nearest, unless someone's damage is past [`Choice::outlier_excess`]: then the worst.
    NearestUnlessOutlier,
}

settings! {
    /// Who is the best target.
    Choice = Choice::HIGHEST;
    /// What to compare.
    pub pick: Pick,
    /// The chance that `Highest` takes the runner-up.
    pub variety: f64,
    /// How long one roll for variety holds.
    pub variety_every: f64,
    /// The metres that `NearAndWeak` would walk to trade a whole target for a dying one.
    pub weakness_worth: f64,
    /// By what share an outlier's damage exceeds the attackers' average.
    pub outlier_excess: f64,
}

impl Choice {
    /// The highest score.
    pub const HIGHEST: Self = Self::by(Pick::Highest);
    /// The highest score, or 15% of the time the runner-up.
    pub const VARIED: Self = Self { variety: 0.15, ..Self::HIGHEST };

    /// `pick` with default settings.
    pub const fn by(pick: Pick) -> Self {
        Self { pick, variety: 0.0, variety_every: 3.0, weakness_worth: 20.0, outlier_excess: 0.25 }
    }
}

settings! {
    /// When a challenger takes over: strictly above `the target's score × margin + lead`.
    Switch = Switch::MARGINS;
    /// The margin of a challenger within `melee_range`.
    pub melee_margin: f64,
    /// The margin of one further out.
    pub ranged_margin: f64,
    /// Melee reach in metres.
    pub melee_range: f32,
    /// A flat lead in score, on top of the margin.
    pub lead: f64,
    /// Whether only the top entry may challenge, rather than all who pass their own margin.
    pub top_only: bool,
}

impl Switch {
    /// Any lead takes over.
    pub const ANY_LEAD: Self = Self {
        melee_margin: 1.0,
        ranged_margin: 1.0,
        melee_range: 3.0,
        lead: 0.0,
        top_only: false,
    };
    /// 110% in melee, 130% at range.
    pub const MARGINS: Self = Self { melee_margin: 1.1, ranged_margin: 1.3, ..Self::ANY_LEAD };
    /// A lead of more than 50.
    pub const FLAT_LEAD: Self = Self { lead: 50.0, ..Self::ANY_LEAD };

    /// The score that `challenger` must exceed to take a monster from a score of `held`.
    #[inline]
    pub fn bar(&self, held: f64, challenger: &Candidate) -> f64 {
        let in_melee = challenger.distance <= self.melee_range;
        held * if in_melee { self.melee_margin } else { self.ranged_margin } + self.lead
    }
}

settings! {
    /// What a taunt does. It always raises the taunter to the highest entry.
    Taunt = Taunt::STANDARD;
    /// How long it forces the target.
    pub duration: f64,
    /// Where scores differ from points: the least that a taunt adds.
    pub least_gain: f64,
    /// Where scores differ from points: its lead over the best score that anyone could have.
    pub lead: f64,
}

impl Taunt {
    /// Forces the target for 3 s.
    pub const STANDARD: Self = Self { duration: 3.0, least_gain: 500.0, lead: 100.0 };
}

/// A table's rules, kept out of line: they are bigger than a party's entries, and thousands of
/// tables can share one preset.
#[derive(Clone, Debug)]
pub(crate) enum RulesStorage {
    Preset(&'static Rules),
    Custom(Box<Rules>),
}

impl RulesStorage {
    pub(crate) fn set(&mut self, rules: Rules) {
        const PRESETS: &[Rules] = &[Rules::classic(), Rules::aggro_points(), Rules::weighted()];
        match (self, PRESETS.iter().find(|preset| **preset == rules)) {
            (Self::Custom(own), _) => **own = rules,
            (held, Some(preset)) => *held = Self::Preset(preset),
            (held, None) => *held = Self::Custom(Box::new(rules)),
        }
    }
}

impl Deref for RulesStorage {
    type Target = Rules;

    #[inline]
    fn deref(&self) -> &Rules {
        match self {
            Self::Preset(rules) => rules,
            Self::Custom(rules) => rules,
        }
    }
}

impl PartialEq for RulesStorage {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}
