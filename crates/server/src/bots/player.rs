//! A load-test bot's logic: it tracks the fight from its frames, and chooses its next request.

use holdthreat_engine::{Heading, Point};
use holdthreat_replay::calls::{Action, NamedArgument};
use holdthreat_replay::scene::{Ability, Name, Place};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::protocol::{Answer, Request, RoomRequest};

/// In a zone, a bot that sees no enemy walks this many metres ahead.
const ROAMING_RANGE: f32 = 25.0;

/// A bot need not play alike twice, and in a crowd it looks up thousands of names a second.
#[allow(clippy::disallowed_types)]
type Units = std::collections::HashMap<Name, PartialUnit>;

/// The parts that a bot reads of the answer to its join, which need not be a welcome.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PartialWelcome {
    pub(super) r#type: Name,
    /// Why the join was refused.
    pub(super) message: Option<String>,
    /// The server that a redirect leads to.
    pub(super) url: Option<String>,
    seat: Name,
    abilities: Vec<Name>,
    enemies: Vec<Name>,
    zone: Option<IgnoredAny>,
    stage: PartialStage,
}

#[derive(Default, Deserialize)]
struct PartialStage {
    abilities: Vec<Ability>,
}

/// The parts of a frame that a bot reads. Skipping the rest saves CPU time for the server under
/// test, which may be on the same machine.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PartialFrame {
    reset: bool,
    pub(super) answers: Vec<Answer>,
    events: Vec<Event>,
    units: Vec<(Name, PartialUnit)>,
    gone: Vec<Name>,
    room: Option<Room>,
}

#[derive(Deserialize)]
struct Event {
    event: Name,
    unit: Option<Name>,
}

#[derive(Default, Deserialize)]
struct PartialUnit {
    team: Option<Name>,
    faction: Option<Name>,
    at: Option<Place>,
    health: Option<i64>,
}

#[derive(Deserialize)]
struct Room {
    state: Name,
}

pub(super) struct Player {
    seat: Name,
    abilities: Vec<Ability>,
    units: Units,
    running: bool,
    target: Option<Name>,
    attacking: bool,
    /// In a zone, the factions that the bot attacks.
    enemies: Option<Vec<Name>>,
    /// In a zone, the direction in which it roams, and where it was when it last set off.
    roaming: Option<(Heading, Place)>,
    /// A counter of the bot's decisions. Each bot starts from a different number, so that they do
    /// not all act alike.
    turn: usize,
}

impl Player {
    pub(super) fn new(welcome: PartialWelcome, number: u32) -> Self {
        let abilities = welcome
            .stage
            .abilities
            .iter()
            .filter(|ability| welcome.abilities.contains(&ability.name))
            .cloned()
            .collect();
        Self {
            enemies: welcome.zone.is_some().then_some(welcome.enemies),
            roaming: None,
            seat: welcome.seat,
            abilities,
            units: Units::new(),
            running: false,
            target: None,
            attacking: false,
            turn: number as usize,
        }
    }

    /// Applies a frame to the bot's state. Returns how many of the bot's own casts finished in it.
    pub(super) fn see(&mut self, frame: PartialFrame) -> u64 {
        if frame.reset {
            self.units.clear();
            (self.target, self.attacking) = (None, false);
        }
        for (name, patch) in frame.units {
            let state = self.units.entry(name).or_default();
            if patch.team.is_some() {
                (state.team, state.faction) = (patch.team, patch.faction.or(state.faction.take()));
            }
            (state.at, state.health) = (patch.at.or(state.at), patch.health.or(state.health));
        }
        frame.gone.iter().for_each(|name| _ = self.units.remove(name));
        self.running = frame.room.map_or(self.running, |room| room.state == "running");
        frame
            .events
            .iter()
            .filter(|it| it.event == "cast_finished" && it.unit.as_ref() == Some(&self.seat))
            .count() as u64
    }

    /// Chooses the bot's next request. Once it has a target and is auto-attacking, it moves on two
    /// turns in eight, and casts on the rest. In a room it votes to start while it is dead or between fights, and in a
    /// zone it roams while no enemy is in sight.
    pub(super) fn decide(&mut self) -> Option<Request> {
        self.turn += 1;
        let me = self.units.get(&self.seat)?;
        if !self.running || me.health == Some(0) {
            self.attacking &= self.enemies.is_none();
            return self
                .enemies
                .is_none()
                .then_some(Request::Room(RoomRequest::Ready { on: true, countdown: None }));
        }
        let living = |ours: bool| {
            self.units
                .iter()
                .filter(move |(_, state)| (state.team == me.team) == ours && state.health > Some(0))
        };
        let away =
            |other: &PartialUnit| distance(me.at.unwrap_or_default(), other.at.unwrap_or_default());
        let (foe, foe_state) = match &self.enemies {
            None => living(false).min_by_key(|foe| foe.0).unzip(),
            Some(enemies) => {
                let foes = living(false)
                    .filter(|(_, foe)| foe.faction.as_ref().is_some_and(|it| enemies.contains(it)));
                match foes.min_by(|one, other| away(one.1).total_cmp(&away(other.1))) {
                    Some((name, foe)) => (Some(name), Some(foe)),
                    None => return self.roam(me.at?),
                }
            }
        };
        let ability =
            self.abilities.get(self.turn % self.abilities.len().max(1)).filter(|ability| {
                self.turn % 8 >= 2
                    && (self.enemies.is_none()
                        || foe_state.is_some_and(|foe| away(foe) <= ability.range))
            });
        let unit =
            |name: Option<&Name>| name.cloned().map_or(NamedArgument::Nothing, NamedArgument::Text);
        let action = match ability {
            _ if self.target.as_ref() != foe => {
                self.target = foe.cloned();
                Action::new("target", vec![unit(foe)])
            }
            _ if !std::mem::replace(&mut self.attacking, true) => {
                Action::new("auto_attack", vec![NamedArgument::Flag(true)])
            }
            Some(ability) => {
                let weakest_ally =
                    living(true).min_by_key(|(_, state)| state.health).map(|(name, _)| name);
                let target = unit(if ability.harmful { foe } else { weakest_ally });
                Action::new("cast", vec![NamedArgument::Text(ability.name.clone()), target])
            }
            None => {
                let range =
                    self.abilities.iter().map(|ability| ability.range).fold(12.0, f32::min) * 0.7;
                let ([x, y], [east, north]) = (
                    foe_state.unwrap_or(me).at?,
                    [[0.0, -1.0], [0.6, -0.8], [-0.6, -0.8]][self.turn % 3],
                );
                let to = NamedArgument::coordinates(&[x + east * range, y + north * range]);
                Action::new("move", vec![to])
            }
        };
        action.map(Request::Unit)
    }

    /// Walks straight on, and turns at random when something is in the way.
    fn roam(&mut self, here: Place) -> Option<Request> {
        let kept =
            self.roaming.filter(|&(_, from)| distance(from, here) > 1.0).map(|roaming| roaming.0);
        let heading = kept.unwrap_or_else(|| {
            Heading::from_degrees((getrandom::u32().unwrap_or_default() % 360) as f32)
        });
        self.roaming = Some((heading, here));
        let (east, north) = heading.vector();
        let to = NamedArgument::coordinates(&[
            here[0] + east * ROAMING_RANGE,
            here[1] + north * ROAMING_RANGE,
        ]);
        Action::new("move", vec![to]).map(Request::Unit)
    }
}

fn distance([x, y]: Place, [other_x, other_y]: Place) -> f32 {
    Point::new(x, y).distance(Point::new(other_x, other_y))
}
