//! A load-test bot's logic: it tracks the fight from its frames, and chooses its next request.

use std::collections::BTreeMap;

use holdthreat_replay::calls::{Action, NamedArgument};
use holdthreat_replay::scene::{Ability, Name, Place};
use serde::Deserialize;

use crate::protocol::{Answer, Request, RoomRequest, Welcome};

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
    units: BTreeMap<Name, PartialUnit>,
    running: bool,
    target: Option<Name>,
    attacking: bool,
    /// A counter of the bot's decisions. Each bot starts from a different number, so that they do
    /// not all act alike.
    turn: usize,
}

impl Player {
    pub(super) fn new(welcome: Welcome, number: u32) -> Self {
        let abilities = welcome
            .stage
            .abilities
            .iter()
            .filter(|ability| welcome.abilities.contains(&ability.name))
            .cloned()
            .collect();
        Self {
            seat: welcome.seat,
            abilities,
            units: BTreeMap::new(),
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
            *state = PartialUnit {
                team: patch.team.or(state.team.take()),
                at: patch.at.or(state.at),
                health: patch.health.or(state.health),
            };
        }
        self.units.retain(|name, _| !frame.gone.contains(name));
        self.running = frame.room.map_or(self.running, |room| room.state == "running");
        frame
            .events
            .iter()
            .filter(|it| it.event == "cast_finished" && it.unit.as_ref() == Some(&self.seat))
            .count() as u64
    }

    /// Chooses the bot's next request. Once it has a target and is auto-attacking, it moves on two
    /// turns in eight, and casts on the rest. While dead or between fights, it votes to start.
    pub(super) fn decide(&mut self) -> Option<Request> {
        self.turn += 1;
        let me = self.units.get(&self.seat)?;
        if !self.running || me.health == Some(0) {
            return Some(Request::Room(RoomRequest::Ready { on: true }));
        }
        let living = |ours: bool| {
            self.units
                .iter()
                .filter(move |(_, state)| (state.team == me.team) == ours && state.health > Some(0))
        };
        let (foe, foe_state) = living(false).next().unzip();
        let ability = self
            .abilities
            .get(self.turn % self.abilities.len().max(1))
            .filter(|_| self.turn % 8 >= 2);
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
}
