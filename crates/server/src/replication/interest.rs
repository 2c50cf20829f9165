//! Interest management: chooses the units that one client is sent, at a cost that a crowd cannot drive up.

use holdthreat_engine::{Point, UnitId, UnitView};

use super::visibility::{Reach, SLACK, Visibility};
use crate::limits::SIGHT;

/// A search for new units waits one sync for every so many units that the last search looked at.
const UNITS_PER_WAIT: usize = 100;
/// The most syncs between two searches.
const LONGEST_WAIT: usize = 10;
/// A player who has moved this many metres since the last search does not wait for the next.
const JUMP: f32 = 15.0;
/// In a crowd, a player who is in view already counts as this share of their distance, and so does not flicker.
const STICKINESS: f32 = 0.7;

/// When and where a client's surroundings were last searched.
#[derive(Default)]
pub(super) struct Interest {
    syncs_to_wait: usize,
    searched_from: Point,
}

impl Interest {
    /// Fills `wanted` with the sorted ids of the units that may be in view. `known` are those that were, also sorted.
    pub(super) fn choose(
        &mut self,
        visibility: &Visibility,
        known: &[UnitId],
        wanted: &mut Vec<UnitId>,
    ) {
        wanted.clear();
        if self.syncs_to_wait > 0 && visibility.eye.distance(self.searched_from) < JUMP {
            self.syncs_to_wait -= 1;
            wanted.extend(known);
        } else {
            let searched = search(visibility, known, wanted);
            *self = Self {
                syncs_to_wait: (searched / UNITS_PER_WAIT).min(LONGEST_WAIT),
                searched_from: visibility.eye,
            };
        }
        if let Some(me) = visibility.me {
            wanted.push(me.id());
            if let Reach::Zone { .. } = visibility.reach {
                wanted.extend(
                    me.teammates()
                        .map(UnitView::id)
                        .chain(me.opponents().map(|foe| foe.id))
                        .chain(me.target()),
                );
            }
        }
        wanted.sort();
        wanted.dedup();
    }
}

/// Adds the units near the player to `wanted`, and returns how many it looked at.
fn search(visibility: &Visibility, known: &[UnitId], wanted: &mut Vec<UnitId>) -> usize {
    let Visibility { scene, eye, .. } = *visibility;
    let (mut searched, mut crowd) = (0, Vec::new());
    scene.world.units_near(eye, SIGHT + SLACK, |unit| {
        searched += 1;
        match visibility.reach {
            _ if !visibility.is_near(unit.position(), SLACK) => {}
            Reach::Zone { .. } if scene.is_of_a_player(unit) && !visibility.is_me(unit.id()) => {
                let weight = if known.binary_search(&unit.id()).is_ok() { STICKINESS } else { 1.0 };
                crowd.push((eye.distance(unit.position()) * weight, unit.id()));
            }
            _ => wanted.push(unit.id()),
        }
    });
    if let Reach::Zone { crowd: most } = visibility.reach
        && crowd.len() > most
    {
        crowd.select_nth_unstable_by(most, |one, other| one.0.total_cmp(&other.0));
        crowd.truncate(most);
    }
    wanted.extend(crowd.iter().map(|near| near.1));
    searched
}
