//! The result of a fight, for a game's backend, and the tally that it is made from.

use std::collections::BTreeMap;

use holdthreat_engine::{EventKind, UnitId, World};
use serde::Serialize;

use super::player::Player;
use crate::access::random_token;

/// The outcome of a fight that was restarted, or whose room closed, before its end.
pub(super) const ABANDONED: &str = "abandoned";

/// How a room's fight ended, or who killed a boss in a zone. It serializes as the body of `serve`'s webhook.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FightResult {
    /// A random id, by which a backend can tell a result that it is sent twice.
    pub id: String,
    /// The room's name.
    pub room: String,
    /// The name of its encounter.
    pub encounter: String,
    /// The number of the fight in its room, from 1.
    pub fight: u32,
    /// `win`, `wipe`, `timeout` or `abandoned`, from the side of the encounter's party.
    pub outcome: String,
    /// In a zone, the kind of the boss that was killed.
    pub boss: Option<String>,
    /// The world time at the end, which in a room is the length of the fight.
    pub seconds: f64,
    /// The world's seed, as text: JavaScript would round a large number.
    pub seed: String,
    /// The name of the fight's recording, if it has one.
    pub recording: Option<String>,
    /// The heroes of a room, or the players who had a part in a zone's kill.
    pub heroes: Vec<HeroResult>,
}

/// One hero's part in a [`FightResult`]. What its summons did counts as its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeroResult {
    /// The unit's name.
    pub unit: String,
    /// The name of its last player, or `None` if only the AI played it.
    pub player: Option<String>,
    /// The user that this player's token names.
    pub user: Option<String>,
    /// The damage that it dealt.
    pub damage: i64,
    /// The healing that it did.
    pub healing: i64,
    /// How often it died. A zone does not count this.
    pub deaths: u32,
}

impl HeroResult {
    pub(super) fn played_by(&mut self, player: &Player) {
        (self.player, self.user) = (Some(player.name().into()), player.user().map(String::from));
    }
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) recording: Option<String>,
    heroes: BTreeMap<UnitId, HeroResult>,
}

impl Tally {
    pub(super) fn new(recording: Option<String>) -> Self {
        Self { recording, heroes: BTreeMap::new() }
    }

    /// The row of a hero, which is added if it is new.
    pub(super) fn hero(&mut self, unit: UnitId, name: &str) -> &mut HeroResult {
        self.heroes
            .entry(unit)
            .or_insert_with(|| HeroResult { unit: name.into(), ..HeroResult::default() })
    }

    /// Counts the events of the world's last step.
    pub(super) fn add(&mut self, world: &World) {
        let master = |unit| world.unit(unit).and_then(|unit| unit.owner()).unwrap_or(unit);
        for event in world.events() {
            let (unit, damage, healing, deaths) = match event.kind {
                EventKind::Damage { source, target, amount, .. } if source != target => {
                    (master(source), amount, 0, 0)
                }
                EventKind::Healed { source, amount, .. } => (master(source), 0, amount, 0),
                EventKind::Died { unit, .. } => (unit, 0, 0, 1),
                _ => continue,
            };
            if let Some(hero) = self.heroes.get_mut(&unit) {
                hero.damage = hero.damage.saturating_add(damage);
                hero.healing = hero.healing.saturating_add(healing);
                hero.deaths += deaths;
            }
        }
    }

    pub(super) fn into_result(
        self,
        world: &World,
        room: &str,
        encounter: &str,
        fight: u32,
        outcome: &str,
    ) -> FightResult {
        FightResult {
            id: random_token().unwrap_or_default(),
            room: room.into(),
            encounter: encounter.into(),
            fight,
            outcome: outcome.into(),
            boss: None,
            seconds: world.now() as f64 / 1000.0,
            seed: world.seed().to_string(),
            recording: self.recording,
            heroes: self.heroes.into_values().collect(),
        }
    }
}
