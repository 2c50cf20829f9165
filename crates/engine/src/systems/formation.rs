//! The shape of a party: each unit's place in its line, and the side that the party fights from.

use crate::defs::{Definitions, Role};
use crate::id::{TeamId, UnitId};
use crate::query::relations;
use crate::space::{Heading, Point};
use crate::state::{State, Unit};

/// The widest that the back line spreads to either side, in degrees. Further round is the front.
const BACK_LINE_ARC: f32 = 100.0;
const MELEE_ARC: f32 = 55.0;
const MELEE_GAP: f32 = 35.0;

/// Deals out places from the middle of each line outwards. Healers get the middle.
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
                let chord = (kind.ai.spread / (2.0 * kind.ai.distance)).min(1.0);
                let gap = if kind.is_back_line() {
                    2.0 * libm::asinf(chord).to_degrees()
                } else {
                    MELEE_GAP
                };
                let gap = gap.min(arc / (line.len() / 2).max(1) as f32);
                let side = if place % 2 == 0 { -1.0 } else { 1.0 };
                unit.bearing = Heading::from_degrees(side * gap * place.div_ceil(2) as f32);
            }
        });
    }
}

/// Fixes the party's side as `id` becomes the first of its team to fight: where the others are.
pub(crate) fn take_side(state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    let others = || state.teams[unit.team].members.iter().filter_map(|&id| state.units.living(id));
    let Some(foe) = relations::opponents(state, unit).next() else { return };
    if others().all(|other| other.id == id || other.combat().engaged.is_none()) {
        let add = |sum: Point, other: &Unit| {
            Point::new(
                sum.x + other.at(state.now).x - foe.at(state.now).x,
                sum.y + other.at(state.now).y - foe.at(state.now).y,
            )
        };
        let pull = others().fold(Point::default(), add);
        let team = unit.team;
        state.teams[team].side = Point::default().heading_to(pull).unwrap_or_default();
    }
}
