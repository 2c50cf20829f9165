//! Doors: opening and closing one, and what that does to the units around it.

use crate::context::Context;
use crate::defs::{Id, Region, from_millimetres};
use crate::event::{EventKind, Origin};
use crate::id::DoorId;
use crate::state::State;
use crate::systems::{movement, patrols};

/// Opens or closes a door. Units in a door that closes are pushed out, walking units find their paths
/// again, and patrols that it stops or lets through change their way.
#[cold]
pub(crate) fn set(ctx: &Context, state: &mut State, door: DoorId, open: bool) {
    if state.is_door_open(ctx, door) == open {
        return;
    }
    let mut all = state.doors.as_ref().unwrap_or(&ctx.arena.doors).open.clone();
    all[door.index()] = open;
    ctx.terrain.set_doors(state.doors.insert(ctx.arena.with_doors(all)).clone());
    state.emit(EventKind::Door { door, open });

    let outlines = &ctx.arena.layout().doors[door.index()].outlines;
    let corners = outlines.iter().flatten().copied().map(from_millimetres).collect();
    let (centre, radius) = Region { corners }.circle();
    if !outlines.is_empty() {
        patrols::review_near(ctx, state, centre, radius + 1.0);
        let gather = |state: &State, list: &mut Vec<_>| {
            state.units.near_dead_or_alive(centre, radius + 1.0, |unit| list.push(unit.id));
            list.sort_unstable();
        };
        state.for_each(gather, |state, id| {
            ctx.terrain.ask_for(Some(id));
            let at = state.units[id].at(state.now);
            let outside = if at.raised(0.0).within(radius + 1.0, centre) {
                ctx.terrain.nearest_walkable(at)
            } else {
                at
            };
            if !open && outside != at {
                movement::leave_routine(ctx, state, id);
                movement::teleport(ctx, state, id, outside, Origin::Script);
            }
        });
    }
    movement::find_paths_again(ctx, state);
}
