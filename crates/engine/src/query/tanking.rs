//! Which tank should have which boss: by the raid plan, or else one boss for each tank.

use crate::defs::{Definitions, Id, Rank, TankPlan};
use crate::id::Millis;
use crate::query::relations;
use crate::state::{Label, State, Unit};

/// How the raid plan of `hero`'s team wants `boss` tanked, if it says.
pub(crate) fn plan<'a>(defs: &'a Definitions, hero: &Unit, boss: &Unit) -> Option<&'a TankPlan> {
    defs.teams.get(hero.team.index())?.plan.boss(boss.kind)
}

/// The living tanks that the raid plan of `hero`'s team gives to `boss`, in the order of their swaps.
pub(crate) fn assigned<'a>(
    defs: &'a Definitions,
    state: &'a State,
    hero: &Unit,
    boss: &Unit,
) -> impl Iterator<Item = &'a Unit> + Clone + use<'a> {
    let tanks = relations::tanks(state, hero);
    let find = move |&index: &usize| {
        tanks
            .clone()
            .find(|tank| matches!(tank.label, Label::Member(member) if member as usize == index))
    };
    plan(defs, hero, boss).map_or(&[][..], |plan| &plan.tanks).iter().filter_map(find)
}

/// Whether `victim` is the right unit for `foe` to attack. That is a tank, unless the raid plan
/// names others, or it is busy with one boss while another tank has none.
#[inline]
pub(crate) fn is_rightly_tanked(
    defs: &Definitions,
    state: &State,
    foe: &Unit,
    victim: &Unit,
) -> bool {
    victim.is_tank()
        && (state.teams[victim.team].tanks.len() == 1 || is_right_tank(defs, state, foe, victim))
}

#[cold]
fn is_right_tank(defs: &Definitions, state: &State, foe: &Unit, tank: &Unit) -> bool {
    let mut assigned = assigned(defs, state, tank, foe).peekable();
    if assigned.peek().is_some() {
        return assigned
            .take(if is_opening(state, tank) { 1 } else { usize::MAX })
            .any(|other| other.id == tank.id);
    }
    let other_boss = |tank: &Unit| {
        relations::living_target(state, tank).is_some_and(|its| {
            its.rank == Rank::Boss && its.id != foe.id && its.target == Some(tank.id)
        })
    };
    foe.rank != Rank::Boss || !other_boss(tank) || relations::tanks(state, tank).all(other_boss)
}

/// Whether `tank` may taunt `foe`. If the raid plan names its tanks, only the next in order may.
pub(crate) fn is_next_tank(defs: &Definitions, state: &State, tank: &Unit, foe: &Unit) -> bool {
    let order = assigned(defs, state, tank, foe);
    let after_the_holder = order
        .clone()
        .skip_while(|it| Some(it.id) != foe.target)
        .nth(1)
        .filter(|_| !is_opening(state, tank));
    after_the_holder.or(order.clone().next()).is_none_or(|next| next.id == tank.id)
}

/// Whether the fight of `tank` has only just begun, so that each boss belongs to the first of its tanks.
fn is_opening(state: &State, tank: &Unit) -> bool {
    const OPENING: Millis = 4000;
    tank.combat().engaged_since.is_some_and(|since| state.now - since < OPENING)
}
