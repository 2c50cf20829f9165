//! Party formation: each unit's angle in the melee line or the back line, and the side of the enemy
//! on which the party stands.

use crate::defs::{Definitions, Role};
use crate::id::{TeamId, UnitId};
use crate::query::relations;
use crate::space::{Heading, Point};
use crate::state::{State, Unit};

/// The furthest that the back line spreads to either side of its middle, in degrees. A wider arc
/// would put units in front of the enemy.
const BACK_LINE_ARC: f32 = 100.0;
/// The furthest that the melee line spreads to either side of its middle, in degrees.
const MELEE_ARC: f32 = 55.0;
/// The angle between neighbours in the melee line, in degrees, if the arc has room.
const MELEE_GAP: f32 = 35.0;

/// Sets the `bearing` of each healer, ranged and melee unit in a team. Each line fills from the
/// middle outwards, on alternate sides. Healers go first, so they are in the middle of theirs.
pub(crate) fn arrange(defs: &Definitions, state: &mut State, team: TeamId) {
    for (roles, arc) in
        [(&[Role::Healer, Role::Ranged][..], BACK_LINE_ARC), (&[Role::Melee], MELEE_ARC)]
    {
        let gather = |state: &State, line: &mut Vec<UnitId>| {
            for &role in roles {
                line.extend(
                    state.teams[team].everyone().filter(|&id| state.units[id].role == Some(role)),
                );
            }
        };
        state.with_list(gather, |state, line| {
            for (place, &id) in line.iter().enumerate() {
                let unit = &mut state.units[id];
                let kind = &defs.kinds[unit.kind];
                // The back line's gap is the angle that puts neighbours `ai.spread` metres apart on
                // a circle of radius `ai.distance`.
                let chord = (kind.ai.spread / (2.0 * kind.ai.distance)).min(1.0);
                let gap = if kind.is_back_line() {
                    2.0 * libm::asinf(chord).to_degrees()
                } else {
                    MELEE_GAP
                };
                let gap = gap.min(arc / (line.len() / 2).max(1) as f32);
                let side = if place % 2 == 0 { -1.0 } else { 1.0 };
                unit.formation_angle = Heading::from_degrees(side * gap * place.div_ceil(2) as f32);
            }
        });
    }
}

/// Sets `Team::side` to the direction from the enemy to the team's average position, if `id` is the
/// first of its team to enter the fight.
pub(crate) fn choose_back_line(state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    let others = || state.teams[unit.team].members.iter().filter_map(|&id| state.units.living(id));
    let Some(foe) = relations::opponents(state, unit).next() else { return };
    if others().all(|other| other.id == id || other.combat().engaged_since.is_none()) {
        let add = |sum: Point, other: &Unit| {
            Point::new(
                sum.x + other.at(state.now).x - foe.at(state.now).x,
                sum.y + other.at(state.now).y - foe.at(state.now).y,
            )
        };
        let offset_sum = others().fold(Point::default(), add);
        let team = unit.team;
        state.teams[team].back_line = Point::default().heading_to(offset_sum).unwrap_or_default();
    }
}
