//! A unit as it looks at one step.

use super::{Name, Place};

patchable! {
    /// A unit, alive or dead.
    Unit, UnitPatch {
        /// Its kind.
        kind: Name,
        /// Its team.
        team: Name,
        /// Its faction.
        faction: Option<Name>,
        /// `tank`, `healer`, `melee` or `ranged`.
        role: Option<Name>,
        /// `normal`, `boss` or `add`.
        rank: Name,
        /// Whoever summoned it.
        owner: Option<Name>,
        /// Whom it is allied with: its owner, or whomever its team follows.
        patron: Option<Name>,
        /// Where it is.
        at: Place,
        /// Where it looks, in whole degrees anticlockwise from east.
        facing: i16,
        /// Its health. 0 for the dead.
        health: i64,
        /// The most that it can have.
        max_health: i64,
        /// Each resource, with its amount and the most that it can have.
        resources: Vec<(Name, i64, i64)>,
        /// Its target.
        target: Option<Name>,
        /// What it is casting.
        cast: Option<Cast>,
        /// Its auras, oldest first.
        auras: Vec<Aura>,
        /// What it is about, if it has a behaviour.
        stance: Option<Name>,
        /// The phase of its script.
        phase: Option<Name>,
        /// Those that it is hostile to.
        foes: Vec<Name>,
        /// If it picks targets by threat: each attacker, its threat, and that as a percentage of
        /// what would pull.
        threat: Vec<(Name, i64, Option<u16>)>,
        /// If the highest threat wins: the percentages that pull, in melee and at range.
        margins: Option<[u16; 2]>,
        /// How far it notices others, if it has a behaviour.
        social: Option<f32>,
        /// The centre and radius of the ground that it never leaves.
        territory: Option<(Place, f32)>,
    }
}

described! {
    /// A cast or a channel under way.
    pub struct Cast {
        /// What is being cast.
        pub ability: Name,
        /// On whom.
        pub target: Option<Name>,
        /// When it began.
        pub started_ms: i64,
        /// When the caster is free.
        pub ends_ms: i64,
    }

    /// An aura on a unit.
    pub struct Aura {
        /// Its name.
        pub name: Name,
        /// Its stacks.
        pub stacks: u32,
        /// When it runs out.
        pub ends_ms: Option<i64>,
    }
}
