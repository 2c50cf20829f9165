//! A unit's aggro model.

use holdthreat_engine::defs::StatId;
use holdthreat_threat::{MAX_CAPACITY, Pick, Rules};

use super::compound::OrOff;
use super::form::{Keys, Record};
use super::numbers::{FACTOR, METRES, Number, PERIOD, SHARE, SIGNED, TIME, Time, Whole};
use super::words::{Among, Flag, STAT};

/// The rules, and the attribute that they read.
pub(crate) type Model = (Rules, Option<StatId>);

pub(crate) fn presets() -> Among<Rules> {
    Among(vec![
        ("classic", Rules::classic(), "no decay, and margins of 110% and 130%"),
        (
            "aggro-points",
            Rules::aggro_points(),
            "affinity scales gain and decay, and any lead wins",
        ),
        (
            "weighted",
            Rules::weighted(),
            "everything counts and fades, and the vulnerable score higher",
        ),
    ])
}

pub(crate) const THREAT_KEYS: Record<Model> =
    Record::new("threat", "a unit's threat", |keys, (rules, attribute)| {
        keys.set(
            "model",
            rules,
            presets(),
            "The preset that the other keys change. Their defaults below are those of `classic`.",
        );
        if let Some(reader) = keys.reader() {
            rules.switch.melee_range = reader.defs.rules.melee_range;
        }
        *attribute = gain(keys, rules);
        decay_and_score(keys, rules);
        choice_and_switch(keys, rules);
        set_seconds(
            keys,
            "taunt_duration",
            &mut rules.taunt.duration,
            TIME,
            "How long a taunt forces the target.",
        );
        keys.set(
            "taunt_least_gain",
            &mut rules.taunt.least_gain,
            FACTOR,
            "Where scores differ from points: the least that a taunt adds.",
        );
        keys.set(
            "taunt_lead",
            &mut rules.taunt.lead,
            FACTOR,
            "And its lead over the best score that anyone could have.",
        );
        keys.set(
            "capacity",
            &mut rules.capacity,
            Whole(2, MAX_CAPACITY),
            "The most entries. When it is full, the lowest that is not the target goes.",
        );
    });

fn gain(keys: &mut Keys, rules: &mut Rules) -> Option<StatId> {
    rules.gain = keys
        .get("gain", presets(), "Takes the gain stage from another preset.")
        .unwrap_or(*rules)
        .gain;
    let gain = &mut rules.gain;
    keys.set("damage", &mut gain.damage, FACTOR, "Threat for each point of damage.");
    keys.set("hit", &mut gain.hit, FACTOR, "Threat for each hit.");
    keys.set("healing", &mut gain.healing, FACTOR, "Threat for each point of effective healing.");
    keys.set(
        "split_healing",
        &mut gain.split_healing,
        Flag,
        "Whether the enemies in a fight share a heal.",
    );
    keys.set(
        "spending",
        &mut gain.spending,
        FACTOR,
        "Threat for each point of resources spent within 18 m.",
    );
    keys.set(
        "use_multiplier",
        &mut gain.use_multiplier,
        Flag,
        "Whether an attacker's `threat_multiplier` counts.",
    );
    keys.set(
        "use_affinity",
        &mut gain.use_affinity,
        Flag,
        "Whether an attacker's `affinity` counts.",
    );
    keys.set(
        "per_level",
        &mut gain.per_level,
        SIGNED,
        "The share by which gain grows for each level that the attacker is higher.",
    );
    keys.set(
        "per_attribute",
        &mut gain.per_attribute,
        SIGNED,
        "The share by which gain grows for each point of `attribute`.",
    );
    let attribute =
        keys.get("attribute", STAT, "The attacker's attribute that `per_attribute` reads.");
    keys.ensure(
        attribute.is_some() || gain.per_attribute == 0.0,
        "per_attribute",
        "this needs an `attribute` to read",
    );
    attribute
}

fn decay_and_score(keys: &mut Keys, rules: &mut Rules) {
    rules.decay = keys
        .get("decay", presets(), "Takes the decay stage from another preset.")
        .unwrap_or(*rules)
        .decay;
    let decay = &mut rules.decay;
    keys.set("decay_per_second", &mut decay.per_second, FACTOR, "Points lost each second.");
    keys.set(
        "decay_k",
        &mut decay.k,
        Number(0.0, 100.0),
        "Each interval removes points × (k/100)² / affinity.",
    );
    set_seconds(keys, "decay_interval", &mut decay.interval, PERIOD, "The interval of `decay_k`.");
    set_seconds(
        keys,
        "grace",
        &mut decay.grace,
        TIME,
        "How long an entry is spared from decay after each of its events.",
    );
    if let Some(age) = keys.get(
        "forget_after",
        OrOff(TIME),
        "How long an entry with no points keeps its tallies. The unit stays hostile.",
    ) {
        decay.forget_after = age.map(|millis| millis as f64 / 1000.0);
    }
    rules.score = keys
        .get("score", presets(), "Takes the score stage from another preset.")
        .unwrap_or(*rules)
        .score;
    let score = &mut rules.score;
    let (mut health, mut resource) = (score.low_health.into(), score.low_resource.into());
    keys.set(
        "low_health",
        &mut health,
        SHARE,
        "The share of health below which an attacker is wounded.",
    );
    keys.set(
        "low_health_factor",
        &mut score.low_health_factor,
        FACTOR,
        "The factor on a wounded attacker's score.",
    );
    keys.set(
        "low_resource",
        &mut resource,
        SHARE,
        "The share of mana below which an attacker is drained.",
    );
    keys.set(
        "low_resource_factor",
        &mut score.low_resource_factor,
        FACTOR,
        "The factor on a drained attacker's score.",
    );
    (score.low_health, score.low_resource) = (health as f32, resource as f32);
}

fn choice_and_switch(keys: &mut Keys, rules: &mut Rules) {
    let picks = Among(vec![
        ("highest", Pick::Highest, "the highest score"),
        ("nearest", Pick::Nearest, "the nearest"),
        ("most_damage", Pick::MostDamage, "whoever has dealt most damage"),
        ("weakest", Pick::Weakest, "the least share of health"),
        ("near_and_weak", Pick::NearAndWeak, "a blend of those two"),
        (
            "nearest_unless_outlier",
            Pick::NearestUnlessOutlier,
            "the nearest, unless someone's damage stands out",
        ),
    ]);
    let choice = &mut rules.choice;
    keys.set(
        "choice",
        &mut choice.pick,
        picks,
        "Who is the best target. All but `highest` ignore threat and margins.",
    );
    keys.set(
        "variety",
        &mut choice.variety,
        SHARE,
        "The chance that `highest` takes the runner-up.",
    );
    set_seconds(
        keys,
        "variety_every",
        &mut choice.variety_every,
        TIME,
        "How long one roll for variety holds.",
    );
    keys.set(
        "weakness_worth",
        &mut choice.weakness_worth,
        FACTOR,
        "The metres that `near_and_weak` would walk to trade a whole target for a dying one.",
    );
    keys.set(
        "outlier_excess",
        &mut choice.outlier_excess,
        FACTOR,
        "The share by which an outlier's damage exceeds the attackers' average.",
    );
    rules.switch = keys
        .get("switch", presets(), "Takes the switch stage from another preset.")
        .unwrap_or(*rules)
        .switch;
    let switch = &mut rules.switch;
    keys.set(
        "melee_margin",
        &mut switch.melee_margin,
        Number(1.0, 20.0),
        "The share of the target's score that a challenger in melee must exceed.",
    );
    keys.set(
        "ranged_margin",
        &mut switch.ranged_margin,
        Number(1.0, 20.0),
        "The same for one further out.",
    );
    keys.set(
        "melee_range",
        &mut switch.melee_range,
        METRES,
        "Where the one margin ends and the other begins.",
    );
    keys.set("lead", &mut switch.lead, FACTOR, "A flat lead that a challenger needs as well.");
    keys.set("top_only", &mut switch.top_only, Flag, "Whether only the top entry may challenge.");
}

/// A time that the table keeps in seconds.
fn set_seconds(keys: &mut Keys, key: &'static str, slot: &mut f64, form: Time, about: &str) {
    let mut millis = (*slot * 1000.0).round() as i64;
    keys.set(key, &mut millis, form, about);
    *slot = millis as f64 / 1000.0;
}
