//! What a player is told of their own character: its abilities, its gear and its party.

use std::collections::BTreeMap;

use holdthreat_engine::{Content, UnitView};
use holdthreat_replay::described;
use holdthreat_replay::scene::Name;

described! {
    /// One of a unit's abilities, with the numbers that its level, gear, talents and auras give.
    pub struct LoadoutAbility {
        /// The ability's name.
        pub name: Name,
        /// What it does, in English sentences.
        pub description: String,
        /// What a cast takes of each resource.
        #[cfg_attr(feature = "typescript", ts(type = "Record<string, number>"))]
        pub cost: BTreeMap<Name, i64>,
        /// The minimum range, in metres.
        pub min_range: f32,
        /// The maximum range, in metres.
        pub range: f32,
        /// The cast time, which is 0 for an instant.
        pub cast_ms: i64,
        /// The length of the channel, which is 0 if there is none.
        pub channel_ms: i64,
        /// The length of the cooldown.
        pub cooldown_ms: i64,
        /// The most charges that it can have.
        pub max_charges: u32,
    }

    /// A unit's character sheet.
    pub struct Sheet {
        /// Its name, which replaces the welcome's `seat`. It changes when a spectator follows another, for example.
        pub unit: Name,
        /// Its level.
        pub level: i32,
        /// How far it is towards its next level, from 0 to 1, in a zone where kills give levels.
        pub experience: Option<f64>,
        /// The names of the items that it wears.
        pub equipment: Vec<String>,
        /// Its talents, once for each rank.
        pub talents: Vec<String>,
        /// If it lies dead in a zone, the world time at which it returns.
        pub revives_ms: Option<i64>,
    }

    /// A player's party in a zone. A player who is alone is a party of one.
    pub struct Party {
        /// The members' units. The first is the leader.
        pub members: Vec<Name>,
        /// The units of the players whose invitations wait for an answer.
        pub invitations: Vec<Name>,
    }
}

impl LoadoutAbility {
    /// A unit's auto-attack, and then its abilities.
    pub(crate) fn all(content: &Content, unit: UnitView) -> Vec<Self> {
        let attack = unit.attack().filter(|attack| !unit.abilities().contains(attack));
        let describe = |&id| {
            let tooltip = unit.tooltip(id, None)?;
            Some(Self {
                name: content.name(id).into(),
                description: tooltip.description,
                cost: tooltip
                    .costs
                    .iter()
                    .map(|cost| (content.name(cost.0).into(), cost.1))
                    .collect(),
                min_range: tooltip.min_range,
                range: tooltip.range,
                cast_ms: tooltip.cast,
                channel_ms: tooltip.channel,
                cooldown_ms: tooltip.cooldown,
                max_charges: tooltip.max_charges,
            })
        };
        attack.iter().chain(unit.abilities()).filter_map(describe).collect()
    }
}
