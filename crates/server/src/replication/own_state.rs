//! The state of a unit that only its own player is sent, such as cooldowns.

use holdthreat_engine::{AbilityId, Millis, Point, UnitView, World};
use holdthreat_replay::snapshot;

use crate::protocol::Own;

/// What a client was last sent as `own`. It keeps ids, so that finding no change costs no names or memory.
#[derive(Default)]
pub(super) struct OwnState {
    values: Option<Values>,
    cooldowns: Vec<(AbilityId, Millis)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Values {
    speed: f32,
    destination: Option<Point>,
    attacking: bool,
    queued: Option<AbilityId>,
    global_ms: Option<Millis>,
}

impl OwnState {
    /// Brings this up to date with `me`, and returns what to send if anything has changed.
    pub(super) fn update(&mut self, world: &World, me: UnitView) -> Option<Own> {
        let until = |wait: Millis| (wait > 0).then_some(world.now() + wait);
        let cooldowns = || {
            me.abilities()
                .iter()
                .filter_map(|&ability| Some((ability, until(me.cooldown(ability))?)))
        };
        let values = Values {
            speed: me.speed(),
            destination: me.destination(),
            attacking: me.is_attacking(),
            queued: me.queued(),
            global_ms: until(me.global_cooldown()),
        };
        if self.values.replace(values) == Some(values)
            && cooldowns().eq(self.cooldowns.iter().copied())
        {
            return None;
        }
        self.cooldowns.splice(.., cooldowns());
        let name = |ability: AbilityId| world.content().name(ability).into();
        Some(Own {
            speed: values.speed,
            destination: values.destination.map(snapshot::place),
            attacking: values.attacking,
            queued: values.queued.map(name),
            global_ms: values.global_ms,
            cooldowns: self
                .cooldowns
                .iter()
                .map(|&(ability, ready)| (name(ability), ready))
                .collect(),
        })
    }
}
