//! Takes a unit to an ally that it would help but cannot reach, and keeps it there until it has.

use super::gambits;
use super::think_context::ThinkContext;
use crate::defs::{Defence, Role, Stance, TargetType};
use crate::explanation::Errand;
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
    (is_cut_off(ctx.here) || usual.is_some_and(|spot| leads_to(ctx, spot, is_cut_off)))
        .then(|| weigh(ctx, brain, usual))
        .flatten()
}

#[inline(never)]
fn weigh(ctx: &ThinkContext, brain: &BrainState, usual: Option<Point>) -> Option<Option<Point>> {
    let me = ctx.me;
    // A tank would drag its monster along, and a monster that is not fighting keeps to its stance.
    let is_needed_here = brain.order.target().is_some()
        || (me.is_tank() && ctx.focus.is_some_and(|foe| foe.target == Some(me.id)));
    if me.behaviour.is_some() && me.stance != Stance::Engaged {
        return None;
    }
    let (ally, range) =
        patient(ctx).or_else(|| (!is_needed_here).then(|| gambits::ally_to_help(ctx)).flatten())?;
    let goal = if !is_in_reach(ctx, ctx.here, range, ally) {
        Some(ctx.terrain().route(ctx.here, ctx.position_of(ally)).map(|_| ctx.position_of(ally))?)
    } else if usual.is_some_and(|spot| leads_to(ctx, spot, |it| !is_in_reach(ctx, it, range, ally)))
    {
        None
    } else {
        return None;
    };
    ctx.trace.errand(Errand::Patient);
    Some(goal)
}

/// Whether `is_bad` holds at `spot`, or a step along the way there, which may lead behind a wall.
#[inline(always)]
fn leads_to(ctx: &ThinkContext, spot: Point, is_bad: impl Fn(Point) -> bool) -> bool {
    /// The length of that step, in metres.
    const STEP: f32 = 1.5;
    let terrain = ctx.terrain();
    is_bad(spot)
        || (!terrain.is_open()
            && terrain.route(ctx.here, spot).is_some_and(|it| is_bad(ctx.here.stepped(it, STEP))))
}

fn is_in_reach(ctx: &ThinkContext, from: Point, range: f32, ally: &Unit) -> bool {
    let place = ctx.position_of(ally);
    from.within(range, place) && ctx.terrain().sees(from, place)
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
    let heals = ctx.loadout.gambits.abilities().map(|id| ctx.ability(id)).filter(|it| {
        it.profile.heal.is_some()
            && it.profile.aim == TargetType::Ally
            && cast_checks::can_pay(defs, state, me, it).is_ok()
    });
    Some((worst, heals.map(|it| it.profile.range).reduce(f32::max)?))
}
