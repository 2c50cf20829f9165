//! Interest management: chooses the units that one client is sent, at a cost that a crowd cannot drive up.

use holdthreat_engine::{Point, UnitId, UnitView};

use super::visibility::{Reach, SLACK, Visibility};
use crate::limits::SIGHT;

/// A search for new units waits one sync for every so many units that the last search looked at.
const UNITS_PER_WAIT: usize = 40;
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
    /// Whether more players were near than the client is shown.
    pub(super) is_in_a_crowd: bool,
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
            self.search(visibility, known, wanted);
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

    /// Adds the units near the player to `wanted`.
    fn search(&mut self, visibility: &Visibility, known: &[UnitId], wanted: &mut Vec<UnitId>) {
        let Visibility { scene, eye, .. } = *visibility;
        let (mut searched, mut crowd) = (0, Vec::new());
        scene.world.units_near(eye, SIGHT + SLACK, |unit| {
            searched += 1;
            let distance = eye.distance(unit.position());
            match visibility.reach {
                _ if distance > SIGHT + SLACK => {}
                Reach::Zone { .. }
                    if scene.is_of_a_player(unit) && !visibility.is_me(unit.id()) =>
                {
                    let weight =
                        if known.binary_search(&unit.id()).is_ok() { STICKINESS } else { 1.0 };
                    crowd.push((distance * weight, unit.id()));
                }
                _ => wanted.push(unit.id()),
            }
        });
        let most = if let Reach::Zone { crowd } = visibility.reach { crowd } else { usize::MAX };
        *self = Self {
            syncs_to_wait: (searched / UNITS_PER_WAIT).min(LONGEST_WAIT),
            searched_from: eye,
            is_in_a_crowd: crowd.len() > most,
        };
        if self.is_in_a_crowd {
            crowd.select_nth_unstable_by(most, |one, other| one.0.total_cmp(&other.0));
        }
        wanted.extend(crowd.iter().take(most).map(|near| near.1));
    }
}
