//! Takes a unit to an ally that it would help but cannot reach, and keeps it there until it has.

use super::think_context::ThinkContext;
use super::{cast_choice, gambits};
use crate::defs::{Defence, Role, Stance, TargetType};
use crate::explanation::Errand;
use crate::id::AbilityId;
use crate::query::cast_checks;
use crate::space::Point;
use crate::state::{BrainState, Unit};

/// A healer walks to a teammate that is out of range or sight below this fraction of health.
const CHASE_HEAL_BELOW: f64 = 0.7;

/// Where the unit must be to help an ally, in place of its `usual` destination. `Some(None)` means
/// that it must stay, as it could not help from there.
#[inline(always)]
pub(super) fn position(
    ctx: &ThinkContext,
    brain: &BrainState,
    usual: Option<Point>,
) -> Option<Option<Point>> {
    let range = ctx.loadout.help_range?;
    let is_cut_off = |from| ctx.team().any(|ally| !is_in_reach(ctx, from, range, ally));
    // Among walls, the way to a spot can lead out of sight even if the spot itself does not.
    let may_lose_sight = || !casts_on_its_way(ctx.me) && !ctx.terrain().is_open();
    (is_cut_off(ctx.here) || usual.is_some_and(|spot| is_cut_off(spot) || may_lose_sight()))
        .then(|| weigh(ctx, brain, usual))
        .flatten()
}

#[inline(never)]
fn weigh(ctx: &ThinkContext, brain: &BrainState, usual: Option<Point>) -> Option<Option<Point>> {
    let me = ctx.me;
    ctx.stay_alert();
    // A tank would drag its monster along, and a monster that is not fighting keeps to its stance.
    let is_needed_here = brain.order.target().is_some()
        || (me.is_tank() && ctx.focus.is_some_and(|foe| foe.target == Some(me.id)));
    if me.behaviour.is_some() && me.stance != Stance::Engaged {
        return None;
    }
    let (ally, range) =
        patient(ctx).or_else(|| (!is_needed_here).then(|| gambits::ally_to_help(ctx)).flatten())?;
    let goal = if !is_in_reach(ctx, ctx.here, range, ally) {
        Some(Some(ctx.position_of(ally)).filter(|&it| ctx.terrain().has_path(ctx.here, it))?)
    } else if usual
        .is_some_and(|spot| !casts_on_its_way(me) || !is_in_reach(ctx, spot, range, ally))
    {
        None
    } else {
        return None;
    };
    ctx.trace.errand(Errand::Patient);
    Some(goal)
}

/// Whether a unit breaks off a walk to cast, as a party's healer does. Any other has to stay put.
fn casts_on_its_way(unit: &Unit) -> bool {
    unit.role == Some(Role::Healer)
}

fn is_in_reach(ctx: &ThinkContext, from: Point, range: f32, ally: &Unit) -> bool {
    let place = ctx.position_of(ally);
    from.within(range + ctx.radii(ally), place) && ctx.terrain().sees(from, place)
}

/// For a healer, the most injured teammate if it is badly hurt, with the range of the longest heal
/// that the healer can pay for.
fn patient<'a>(ctx: &ThinkContext<'a>) -> Option<(&'a Unit, f32)> {
    let ThinkContext { defs, state, me, .. } = *ctx;
    let is_healer = me.role == Some(Role::Healer)
        || me.behaviour(defs).is_some_and(|it| it.defends_by(Defence::Heal));
    let in_need =
        |ally: &&Unit| is_healer && ally.is_alive() && ally.health_share() < CHASE_HEAL_BELOW;
    let worst =
        ctx.team().filter(in_need).min_by(|a, b| a.health_share().total_cmp(&b.health_share()))?;
    let is_worth_waiting_for =
        |&id: &AbilityId| casts_on_its_way(me) || cast_choice::will_be_ready(ctx, id);
    let abilities = ctx.loadout.gambits.abilities().filter(is_worth_waiting_for);
    let heals = abilities.map(|id| ctx.ability(id)).filter(|it| {
        it.profile.heal.is_some()
            && it.profile.aim == TargetType::Ally
            && cast_checks::can_pay(defs, state, me, it).is_ok()
    });
    Some((worst, heals.map(|it| it.profile.range).reduce(f32::max)?))
}
