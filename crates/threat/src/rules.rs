//! The settings of an aggro model: its five stages, and their presets. Times are in seconds.

use alloc::boxed::Box;
use core::ops::Deref;

use crate::candidate::Candidate;
use crate::error::{Error, check_range};

/// The largest [`Rules::capacity`].
pub const MAX_CAPACITY: u32 = 4096;

/// Declares a settings struct that can gain fields later, and that loads with defaults for any
/// missing fields.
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
    /// An aggro model: how threat is gained, decays and decides the target. Start from a preset,
    /// and replace any stage or setting. All times are in seconds.
    ///
    /// ```
    /// use holdthreat_threat::{Rules, ThreatTable};
    ///
    /// let mut rules = Rules::classic();
    /// rules.decay.per_second = 10.0;
    ///
    /// let mut table = ThreatTable::with_rules(rules)?;
    /// table.damage("mage", 100.0)?;
    /// table.tick(2.0)?;
    /// assert_eq!(table.threat("mage"), 80.0);
    /// # Ok::<(), holdthreat_threat::Error>(())
    /// ```
    Rules = Rules::classic();
    /// What earns threat.
    pub gain: Gain,
    /// How threat fades.
    pub decay: Decay,
    /// How points become a score.
    pub score: Score,
    /// Who is the best target.
    pub choice: Choice,
    /// When the best target replaces the current one.
    pub switch: Switch,
    /// What a taunt does.
    pub taunt: Taunt,
    /// The maximum number of entries. A full table drops its lowest entry, but never the target.
    pub capacity: u32,
}

impl Rules {
    /// Threat never decays, and pulling aggro takes over 110% of the target's threat in melee, or
    /// 130% at range.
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

    /// An attacker's [affinity](crate::Source::affinity) scales how much threat it gains and how
    /// long it keeps it. Any lead pulls aggro.
    pub const fn aggro_points() -> Self {
        let (gain, decay, switch) = (Gain::AFFINITY, Decay::PROPORTIONAL, Switch::ANY_LEAD);
        Self { gain, decay, switch, ..Self::classic() }
    }

    /// Hits, healing and spent resources all earn threat, which decays. Attackers low on health or
    /// mana score higher, and the runner-up is sometimes picked.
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

    /// Validates the rules. The error names the first setting that is out of range.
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
    /// Whether a heal's threat is divided among the enemies in the fight. If not, each gets all of
    /// it.
    pub split_healing: bool,
    /// Points for each point of resources spent nearby.
    pub spending: f64,
    /// Whether the source's own [multiplier](crate::Source::multiplier) applies.
    pub use_multiplier: bool,
    /// Whether the source's [affinity](crate::Source::affinity) multiplies the threat gained.
    pub use_affinity: bool,
    /// Extra threat for each level that the source is above the monster: 0.1 is 10% a level.
    pub per_level: f64,
    /// Extra threat for each point of the source's attribute: 0.01 is 1% a point.
    pub per_attribute: f64,
}

impl Gain {
    /// 1 threat per point of damage, and 0.5 per point of healing, split among the enemies. The
    /// source's multiplier applies to both.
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
    /// Threat is damage times the source's affinity. Nothing else earns any.
    pub const AFFINITY: Self =
        Self { healing: 0.0, use_multiplier: false, use_affinity: true, ..Self::CLASSIC };
    /// 1 threat per point of damage, 5 per hit, 0.6 per point of healing (not split), and 0.4 per
    /// point of resources spent.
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
    /// The strength of proportional decay, from 0 to 100. Each interval removes
    /// `points × (k/100)² / affinity`.
    pub k: f64,
    /// The seconds between two applications of `k`.
    pub interval: f64,
    /// For how many seconds an entry's decay pauses after each event that touches it.
    pub grace: f64,
    /// An entry with no points is removed once its last event is more than this many seconds old.
    pub forget_after: Option<f64>,
}

impl Decay {
    /// Threat never fades.
    pub const NONE: Self =
        Self { per_second: 0.0, k: 0.0, interval: 1.0, grace: 0.0, forget_after: None };
    /// Proportional decay with `k` = 20: 4% a second at affinity 1, and 40% at affinity 0.1.
    pub const PROPORTIONAL: Self = Self { k: 20.0, ..Self::NONE };
    /// Entries lose 3 points a second. Empty ones are removed 30 s after their last event.
    pub const FLAT: Self = Self { per_second: 3.0, forget_after: Some(30.0), ..Self::NONE };
}

settings! {
    /// How points become the score that a choice compares, with bonuses for vulnerable attackers.
    /// The factors multiply together, and one below 1 counts as 1.
    Score = Score::RAW;
    /// The fraction of health strictly below which `low_health_factor` applies.
    pub low_health: f32,
    /// The score multiplier for an attacker that is low on health.
    pub low_health_factor: f64,
    /// The fraction of mana or similar strictly below which `low_resource_factor` applies.
    pub low_resource: f32,
    /// The score multiplier for an attacker that is low on mana or similar.
    pub low_resource_factor: f64,
}

impl Score {
    /// No bonuses: the score equals the points.
    pub const RAW: Self =
        Self { low_health_factor: 1.0, low_resource_factor: 1.0, ..Self::VULNERABILITY };
    /// ×1.5 below 30% health, ×1.3 below 20% mana.
    pub const VULNERABILITY: Self = Self {
        low_health: 0.3,
        low_health_factor: 1.5,
        low_resource: 0.2,
        low_resource_factor: 1.3,
    };

    /// The multiplier that turns this attacker's points into its score.
    #[inline]
    pub fn multiplier(&self, candidate: &Candidate) -> f64 {
        let wounded = candidate.health < self.low_health;
        let drained = candidate.resource < self.low_resource;
        self.compound(wounded, drained)
    }

    /// The largest multiplier that any attacker can have.
    #[inline]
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

/// The rule for target selection. All but `Highest` ignore threat and margins, but obey taunts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Pick {
    /// The highest score.
    Highest,
    /// The nearest attacker.
    Nearest,
    /// The most damage dealt.
    MostDamage,
    /// The lowest fraction of health.
    Weakest,
    /// The nearest, after subtracting [`Choice::weakness_worth`] times the fraction of health
    /// missing from each distance.
    NearAndWeak,
    /// The nearest, unless the top damage dealer is more than [`Choice::outlier_excess`] above the
    /// average. Then it is that attacker.
    NearestUnlessOutlier,
}

settings! {
    /// Who is the best target.
    Choice = Choice::HIGHEST;
    /// The rule that ranks the attackers.
    pub pick: Pick,
    /// The chance, from 0 to 1, that `Highest` picks the runner-up instead.
    pub variety: f64,
    /// For how many seconds the result of a roll for `variety` stands.
    pub variety_every: f64,
    /// For `NearAndWeak`: how many metres nearer an attacker at no health counts than one at full
    /// health.
    pub weakness_worth: f64,
    /// For `NearestUnlessOutlier`: how far above the attackers' average an outlier's damage must
    /// be. 0.25 is 25% above.
    pub outlier_excess: f64,
}

impl Choice {
    /// The highest score.
    pub const HIGHEST: Self = Self::by(Pick::Highest);
    /// The highest score, or 15% of the time the runner-up.
    pub const VARIED: Self = Self { variety: 0.15, ..Self::HIGHEST };

    /// A choice by `pick`, with the other settings at their defaults.
    pub const fn by(pick: Pick) -> Self {
        Self { pick, variety: 0.0, variety_every: 3.0, weakness_worth: 20.0, outlier_excess: 0.25 }
    }
}

settings! {
    /// When another attacker pulls aggro: its score must be strictly above
    /// `the target's score × margin + lead`.
    Switch = Switch::MARGINS;
    /// The margin for a challenger within `melee_range`. 1.1 is 110% of the target's score.
    pub melee_margin: f64,
    /// The margin for a challenger beyond `melee_range`.
    pub ranged_margin: f64,
    /// Melee reach in metres.
    pub melee_range: f32,
    /// A flat lead in score, on top of the margin.
    pub lead: f64,
    /// Whether only the highest score can pull aggro. If not, anyone past their own margin can.
    pub top_only: bool,
}

impl Switch {
    /// Any lead pulls aggro.
    pub const ANY_LEAD: Self = Self {
        melee_margin: 1.0,
        ranged_margin: 1.0,
        melee_range: 3.0,
        lead: 0.0,
        top_only: false,
    };
    /// Pulling aggro takes over 110% of the target's score in melee, or 130% at range.
    pub const MARGINS: Self = Self { melee_margin: 1.1, ranged_margin: 1.3, ..Self::ANY_LEAD };
    /// Pulling aggro takes a lead of more than 50.
    pub const FLAT_LEAD: Self = Self { lead: 50.0, ..Self::ANY_LEAD };

    /// The score that `challenger` must exceed to pull aggro from a target whose score is `held`.
    #[inline]
    pub fn bar(&self, held: f64, challenger: &Candidate) -> f64 {
        let in_melee = challenger.distance <= self.melee_range;
        held * if in_melee { self.melee_margin } else { self.ranged_margin } + self.lead
    }
}

settings! {
    /// What a taunt does. It always raises the taunter's points to at least the highest entry's.
    Taunt = Taunt::STANDARD;
    /// For how many seconds a taunt forces the target.
    pub duration: f64,
    /// The minimum points that a taunt adds. Used only if [`Score`] has a multiplier above 1.
    pub least_gain: f64,
    /// The taunter's minimum lead over the best score that anyone else could have. Used only if
    /// [`Score`] has a multiplier above 1.
    pub lead: f64,
}

impl Taunt {
    /// Forces the target for 3 s.
    pub const STANDARD: Self = Self { duration: 3.0, least_gain: 500.0, lead: 100.0 };
}

/// A table's rules, stored behind a pointer because they are bigger than a party's entries, and so
/// that thousands of tables can share one preset.
#[derive(Clone, Debug)]
pub(crate) enum RulesStorage {
    Preset(&'static Rules),
    Custom(Box<Rules>),
}

impl RulesStorage {
    /// Stores `rules`. It allocates only if they are not a preset and there is no box to reuse.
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
