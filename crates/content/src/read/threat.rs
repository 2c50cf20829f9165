//! Reads a unit's aggro model: a preset, and the keys that override it.

use holdthreat_engine::defs::StatId;
use holdthreat_threat::{MAX_CAPACITY, Pick, Rules};

use super::compound::OrOff;
use super::form::{Keys, Record};
use super::numbers::{FACTOR, METRES, Number, PERIOD, SHARE, SIGNED, TIME, Time, Whole};
use super::words::{Flag, Keywords, STAT};

/// A unit's `threat` key: the rules of its table, and the settings that only the engine reads.
#[derive(Default)]
pub(crate) struct Model {
    pub(crate) rules: Rules,
    /// The attacker's attribute that `per_attribute` scales with.
    pub(crate) attribute: Option<StatId>,
    /// The `melee_range` key, if it is given.
    pub(crate) melee_range: Option<f32>,
    /// Whether `gain_while_immune` is turned off.
    pub(crate) stops_while_immune: bool,
    /// Whether `capacity` was written.
    pub(crate) has_capacity: bool,
}

pub(crate) fn presets() -> Keywords<Rules> {
    Keywords(vec![
        (
            "classic",
            Rules::classic(),
            "threat never decays, and pulling aggro takes over 110% in melee or 130% at range",
        ),
        (
            "aggro-points",
            Rules::aggro_points(),
            "an attacker's `affinity` scales its threat and slows its decay, and any lead pulls \
             aggro",
        ),
        (
            "weighted",
            Rules::weighted(),
            "hits, healing and spending all cause threat, which decays, and attackers low on \
             health or mana score higher",
        ),
    ])
}

pub(crate) const THREAT_KEYS: Record<Model> = Record::new(
    "threat",
    "a unit's threat",
    |keys, model| {
        let Model { rules, attribute, melee_range, stops_while_immune, has_capacity } = model;
        keys.set(
            "model",
            rules,
            presets(),
            "The aggro model to start from. The other keys override parts of it, and the defaults \
             shown for them are those of `classic`.",
        );
        *attribute = gain(keys, rules);
        let mut gains = true;
        keys.set(
            "gain_while_immune",
            &mut gains,
            Flag,
            "Whether damage, healing and spending make threat while the attacker, or this unit, \
             is immune to all damage.",
        );
        *stops_while_immune = !gains;
        decay_and_score(keys, rules);
        choice_and_switch(keys, rules);
        let mut reach = rules.switch.melee_range;
        keys.set(
            "melee_range",
            &mut reach,
            METRES,
            "The distance within which `melee_margin` applies. Beyond it, `ranged_margin` does. \
             Unless set, it is the range of this unit's melee `attack`, or else `rules.melee_range`.",
        );
        *melee_range = keys.has("melee_range").then_some(reach);
        set_seconds(
            keys,
            "taunt_duration",
            &mut rules.taunt.duration,
            TIME,
            "How long a taunt forces this unit to attack the taunter, if the taunt gives no time \
             of its own.",
        );
        keys.set(
            "taunt_least_gain",
            &mut rules.taunt.least_gain,
            FACTOR,
            "The minimum threat that a taunt adds. Used only if `low_health_factor` or \
             `low_resource_factor` is above 1.",
        );
        keys.set(
            "taunt_lead",
            &mut rules.taunt.lead,
            FACTOR,
            "How far a taunt puts the taunter above the best score that anyone else could have. \
             Used only if `low_health_factor` or `low_resource_factor` is above 1.",
        );
        keys.set(
            "capacity",
            &mut rules.capacity,
            Whole(2, MAX_CAPACITY),
            "The maximum number of attackers on the threat table. A full table drops the one with \
             the least threat, but never the current target. Unless set, it limits only those that \
             the unit takes on by itself, and the table grows to 4,096 for those who attack it.",
        );
        *has_capacity = keys.has("capacity");
    },
);

fn gain(keys: &mut Keys, rules: &mut Rules) -> Option<StatId> {
    rules.gain = keys
        .get("gain", presets(), "Copies the settings for gaining threat from another model.")
        .unwrap_or(*rules)
        .gain;
    let gain = &mut rules.gain;
    keys.set("damage", &mut gain.damage, FACTOR, "Threat for each point of damage.");
    keys.set(
        "hit",
        &mut gain.hit,
        FACTOR,
        "Flat threat for each hit, on top of the threat from its damage.",
    );
    keys.set(
        "healing",
        &mut gain.healing,
        FACTOR,
        "Threat for each point of healing, not counting overhealing.",
    );
    keys.set(
        "split_healing",
        &mut gain.split_healing,
        Flag,
        "Whether a heal's threat is divided among all the enemies in the fight. If not, each gets \
         the full amount.",
    );
    keys.set(
        "spending",
        &mut gain.spending,
        FACTOR,
        "Threat for each point of mana or other resource spent within 18 m.",
    );
    keys.set(
        "use_multiplier",
        &mut gain.use_multiplier,
        Flag,
        "Whether an attacker's `threat_multiplier` multiplies the threat that it causes.",
    );
    keys.set(
        "use_affinity",
        &mut gain.use_affinity,
        Flag,
        "Whether an attacker's `affinity` multiplies the threat that it causes.",
    );
    keys.set(
        "per_level",
        &mut gain.per_level,
        SIGNED,
        "Extra threat for each level that the attacker is above this unit: 0.1 is 10% more per \
         level.",
    );
    keys.set(
        "per_attribute",
        &mut gain.per_attribute,
        SIGNED,
        "Extra threat for each point that the attacker has in `attribute`: 0.01 is 1% more per \
         point.",
    );
    let attribute = keys.get(
        "attribute",
        STAT,
        "The attacker's attribute that `per_attribute` scales with, such as dexterity.",
    );
    keys.ensure(
        attribute.is_some() || gain.per_attribute == 0.0,
        "per_attribute",
        "this needs an `attribute` to read",
    );
    attribute
}

fn decay_and_score(keys: &mut Keys, rules: &mut Rules) {
    rules.decay = keys
        .get("decay", presets(), "Copies the settings for threat decay from another model.")
        .unwrap_or(*rules)
        .decay;
    let decay = &mut rules.decay;
    keys.set(
        "decay_per_second",
        &mut decay.per_second,
        FACTOR,
        "Flat decay: the threat that each attacker loses per second.",
    );
    keys.set(
        "decay_k",
        &mut decay.k,
        Number(0.0, 100.0),
        "Percentage decay: every `decay_interval`, an attacker loses threat × (k/100)² / \
         affinity. With 20, that is 4% at affinity 1.",
    );
    set_seconds(
        keys,
        "decay_interval",
        &mut decay.interval,
        PERIOD,
        "How often `decay_k` is applied.",
    );
    set_seconds(
        keys,
        "grace",
        &mut decay.grace,
        TIME,
        "How long decay pauses for an attacker after each action that affects its threat.",
    );
    if let Some(age) = keys.get(
        "forget_after",
        OrOff(TIME),
        "An attacker with no threat that has done nothing for this long has its totals, such as \
         damage dealt, forgotten. The unit stays hostile to it.",
    ) {
        decay.forget_after = age.map(|millis| millis as f64 / 1000.0);
    }
    rules.score = keys
        .get(
            "score",
            presets(),
            "Copies the score bonuses for low health and low mana from another model.",
        )
        .unwrap_or(*rules)
        .score;
    let score = &mut rules.score;
    let (mut health, mut resource) = (score.low_health.into(), score.low_resource.into());
    keys.set(
        "low_health",
        &mut health,
        SHARE,
        "An attacker below this percentage of its health gets `low_health_factor`.",
    );
    keys.set(
        "low_health_factor",
        &mut score.low_health_factor,
        FACTOR,
        "The multiplier on the score of an attacker below `low_health`. Targets are chosen by \
         score, which is threat times these multipliers.",
    );
    keys.set(
        "low_resource",
        &mut resource,
        SHARE,
        "An attacker below this percentage of its mana gets `low_resource_factor`.",
    );
    keys.set(
        "low_resource_factor",
        &mut score.low_resource_factor,
        FACTOR,
        "The multiplier on the score of an attacker below `low_resource`.",
    );
    (score.low_health, score.low_resource) = (health as f32, resource as f32);
}

fn choice_and_switch(keys: &mut Keys, rules: &mut Rules) {
    let picks = Keywords(vec![
        ("highest", Pick::Highest, "the highest threat score"),
        ("nearest", Pick::Nearest, "the nearest"),
        ("most_damage", Pick::MostDamage, "whoever has dealt most damage"),
        ("weakest", Pick::Weakest, "the lowest percentage of health"),
        (
            "near_and_weak",
            Pick::NearAndWeak,
            "a blend of `nearest` and `weakest`, set by `weakness_worth`",
        ),
        (
            "nearest_unless_outlier",
            Pick::NearestUnlessOutlier,
            "the nearest, unless someone's damage is more than `outlier_excess` above the average",
        ),
    ]);
    let choice = &mut rules.choice;
    keys.set(
        "choice",
        &mut choice.pick,
        picks,
        "How the unit picks its target. All but `highest` ignore threat and the margins.",
    );
    keys.set(
        "variety",
        &mut choice.variety,
        SHARE,
        "With `highest`: the chance that the unit attacks whoever is second on threat instead.",
    );
    set_seconds(
        keys,
        "variety_every",
        &mut choice.variety_every,
        TIME,
        "How often the `variety` chance is rolled. The result stands until the next roll.",
    );
    keys.set(
        "weakness_worth",
        &mut choice.weakness_worth,
        FACTOR,
        "With `near_and_weak`: how many extra metres the unit would walk to attack a nearly dead \
         target rather than one at full health.",
    );
    keys.set(
        "outlier_excess",
        &mut choice.outlier_excess,
        FACTOR,
        "With `nearest_unless_outlier`: how far above the average an attacker's damage must be to \
         draw the unit. 0.25 is 25% above.",
    );
    rules.switch = keys
        .get(
            "switch",
            presets(),
            "Copies the settings for pulling aggro (the margins and `lead`) from another model.",
        )
        .unwrap_or(*rules)
        .switch;
    let switch = &mut rules.switch;
    keys.set(
        "melee_margin",
        &mut switch.melee_margin,
        Number(1.0, 20.0),
        "To pull aggro in melee range, an attacker must exceed this multiple of the current \
         target's score: 1.1 is 110%.",
    );
    keys.set(
        "ranged_margin",
        &mut switch.ranged_margin,
        Number(1.0, 20.0),
        "To pull aggro from beyond melee range, an attacker must exceed this multiple of the \
         current target's score.",
    );
    keys.set(
        "lead",
        &mut switch.lead,
        FACTOR,
        "A flat amount of score that an attacker needs on top of the margin to pull aggro.",
    );
    keys.set(
        "top_only",
        &mut switch.top_only,
        Flag,
        "Whether only the attacker with the highest score can pull aggro. If not, anyone past \
         their own margin can.",
    );
}

/// [`Keys::set`] for a time that the threat table stores in seconds.
fn set_seconds(keys: &mut Keys, key: &'static str, slot: &mut f64, form: Time, about: &str) {
    let mut millis = (*slot * 1000.0).round() as i64;
    keys.set(key, &mut millis, form, about);
    *slot = millis as f64 / 1000.0;
}
