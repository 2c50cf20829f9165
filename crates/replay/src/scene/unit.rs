//! The snapshot of a unit at one step.

use super::{Name, Place};

patchable! {
    /// A snapshot of a unit, alive or dead.
    Unit, UnitPatch {
        /// The unit's kind: the name of its definition in the content.
        kind: Name,
        /// The unit's team.
        team: Name,
        /// The unit's faction, if it has one.
        faction: Option<Name>,
        /// `tank`, `healer`, `melee` or `ranged`.
        role: Option<Name>,
        /// `normal`, `boss` or `add`.
        rank: Name,
        /// The unit that summoned this one.
        owner: Option<Name>,
        /// The unit that this one is allied with: its owner, or the unit that its team follows.
        patron: Option<Name>,
        /// The unit's position.
        at: Place,
        /// The direction that the unit faces, in whole degrees anticlockwise from east.
        facing: i16,
        /// The unit's current health, which is 0 if it is dead.
        health: i64,
        /// The unit's maximum health.
        max_health: i64,
        /// The unit's resources, each as (name, current amount, maximum).
        resources: Vec<(Name, i64, i64)>,
        /// The unit's current target.
        target: Option<Name>,
        /// The cast or channel in progress.
        cast: Option<Cast>,
        /// The auras on the unit, oldest first.
        auras: Vec<Aura>,
        /// The state of the unit's open-world AI, such as `patrolling`, if it has a behaviour.
        stance: Option<Name>,
        /// The current phase of the unit's script.
        phase: Option<Name>,
        /// The units that this one is hostile to.
        foes: Vec<Name>,
        /// The threat table, if the unit picks targets by threat. Each entry is (opponent, threat,
        /// threat as a percentage of what would pull aggro).
        threat: Vec<(Name, i64, Option<u16>)>,
        /// The percentages of the current target's threat that pull aggro: [in melee, at range].
        /// Present only if the unit targets the highest threat.
        margins: Option<[u16; 2]>,
        /// The unit's aggro radius in metres, if it has a behaviour.
        social: Option<f32>,
        /// The centre and radius of the unit's hard leash, if it has one.
        territory: Option<(Place, f32)>,
        /// What the unit should do about the next boss mechanic.
        callout: Option<Callout>,
        /// The unit's level.
        level: i32,
        /// The order that it is carrying out, such as `hold`, unless that is to follow.
        order: Option<Name>,
    }
}

described! {
    /// A cast or a channel under way.
    pub struct Cast {
        /// The ability that is being cast.
        pub ability: Name,
        /// The target of the cast, if it has one.
        pub target: Option<Name>,
        /// The world time at which the cast started.
        pub started_ms: i64,
        /// The world time at which the cast, including any channel, ends.
        pub ends_ms: i64,
    }

    /// An aura on a unit.
    pub struct Aura {
        /// The aura's name.
        pub name: Name,
        /// The current number of stacks.
        pub stacks: u32,
        /// The world time at which the aura expires, if it has a duration.
        pub ends_ms: Option<i64>,
        /// The unit at the other end, if the aura is a tether.
        #[serde(default, skip_serializing_if = "Option::is_none")]
#[cfg_attr(feature = "typescript", ts(optional))]
pub tether: Option<Name>,
    }

    /// What a unit should do about a boss mechanic.
    pub struct Callout {
        /// The kind of thing to do, such as `stack` or `look_away`.
        pub advice: Name,
        /// The callout in words, such as "Stack on Cleric".
        pub text: String,
        /// The unit to stack on, or to get away from.
        pub with: Option<Name>,
        /// The safe place to go to, if the unit has to be somewhere.
        pub spot: Option<Place>,
        /// The world time at which the mechanic hits.
        pub lands_ms: i64,
    }
}
