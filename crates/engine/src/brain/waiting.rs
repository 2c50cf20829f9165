//! Lets a fighting unit skip the turns in which it is sure to do nothing. It never changes a result.
//!
//! A thought that gives no command notes when time alone could change that, as when a cooldown ends.
//! If it reads something that can change at any moment, it [stays alert](super::ThinkContext::stay_alert).
//! The unit then waits until its deadline, or until `state::notifications` tells it of a change.

use crate::command::Order;
use crate::context::Context;
use crate::defs::{Behaviour, Controls, Defence, Stance};
use crate::id::{Millis, NEVER, UnitId};
use crate::limits::CROWD;
use crate::query::relations;
use crate::state::{State, Unit};

/// The longest that a fighting unit skips its turns.
pub(super) const LONGEST_WAIT: Millis = 4000;

/// The checks that are quick enough to make before every thought.
#[inline(always)]
pub(super) fn may_wait(ctx: &Context, state: &State, me: &Unit) -> bool {
    let opponents = &me.combat().opponents;
    me.in_combat
        && me.is_still()
        && ctx.rules.sleep
        && !ctx.terrain.is_hosted()
        && opponents.len() < CROWD
        && opponents.iter().all(|link| link.found && state.units[link.id].is_still())
}

/// How many turns a unit may skip, after one that changed nothing and whose thought holds until `deadline`.
#[inline(never)]
pub(crate) fn turns_to_wait(ctx: &Context, state: &State, me: &Unit, deadline: Millis) -> u8 {
    let deadline = match me.behaviour(ctx) {
        Some(behaviour) => deadline.min(next_review(state, me, behaviour)),
        None => deadline,
    };
    let turns = state.turns_before(deadline);
    if turns > 0 && is_settled(state, me) && is_all_in_view(ctx, state, me) { turns } else { 0 }
}

/// When a monster must next look at its leash or its stance.
fn next_review(state: &State, me: &Unit, behaviour: &Behaviour) -> Millis {
    let combat = me.combat();
    let is_plainly_fighting = me.stance == Stance::Engaged
        && combat.search.is_none()
        && combat.stuck_since.is_none()
        && combat.fled_at.is_none()
        && combat.leash_graces.is_empty()
        && !behaviour.defends_by(Defence::Protect);
    match behaviour.pursuit {
        _ if !is_plainly_fighting => state.now,
        Some(time) => combat.provoked_at + time,
        None => NEVER,
    }
}

/// Whether nothing of the unit's own is under way that time would carry on.
fn is_settled(state: &State, me: &Unit) -> bool {
    let table = &me.combat().table;
    me.brain.order == Order::Follow
        && me.status.controls == Controls::default()
        && !me.status.hidden
        && me.combat().held_place(state.now).is_none()
        && (if me.follows_threat { table.is_steady() } else { !table.is_forced() })
}

/// Whether the unit would be notified of any change to those whom its thought reads, and none of them is walking.
fn is_all_in_view(ctx: &Context, state: &State, me: &Unit) -> bool {
    let (team, combat) = (&state.teams[me.team], me.combat());
    let is_opponent = |id: UnitId| combat.opponent(id).is_some();
    let is_steady_foe = |foe: &Unit| {
        // A party member takes its place by whom its foes attack.
        let victim = foe.target.filter(|_| me.companion).and_then(|id| state.units.get(id));
        foe.combat().hostile_from.len() < CROWD
            && (foe.behaviour.is_none() || foe.combat().leash_graces.is_empty())
            && (me.behaviour.is_none() || foe.status.controls == Controls::default())
            && victim.is_none_or(|victim| victim.team == me.team && victim.is_still())
    };
    let can_help = me.loadout(ctx).help_range.is_some();
    team.members.len() + team.summons.len() < CROWD
        && !team.is_allied()
        && (!me.party_member || combat.opponents.len() >= team.foes.len())
        && me.target.is_some_and(is_opponent)
        && relations::opponents(state, me).all(is_steady_foe)
        && relations::tanks(state, me).all(|tank| tank.target.is_none_or(is_opponent))
        && (!can_help || team.everyone().all(|id| state.units[id].is_still()))
}
