//! How far a unit can attack with what it can use at the moment, and where it can get to do so.

use super::risks;
use super::think_context::ThinkContext;
use crate::command::Intent;
use crate::defs::{Ability, Control, Expr, Fact, Gambit, Role, Subject};
use crate::id::{AbilityId, AuraId, Millis, SchoolId};
use crate::query::formula::ready_at;
use crate::query::{cast_checks, leash};
use crate::space::{Heading, Point};
use crate::state::{Cooldown, Unit};

/// A caster waits at range for a cooldown up to this long, and closes in during a longer one.
const LONG_COOLDOWN: Millis = 10_000;
/// A caster waits at range for this long to afford a spell.
const WAIT_FOR_COST: Millis = 3000;

/// The range of the longest attack that a caster can use on `foe`, or can soon. A caster that is
/// silenced, locked out or out of mana thus closes in. A healer stays where it can heal.
#[inline(always)]
pub(super) fn of_usable_attacks(ctx: &ThinkContext, foe: &Unit) -> f32 {
    let loadout = ctx.loadout;
    let has_another_way = loadout.attack.is_some() || loadout.attacks.len() > 1;
    if loadout.relies_on_spells && has_another_way && ctx.me.role != Some(Role::Healer) {
        longest_usable(ctx, foe)
    } else {
        loadout.reach
    }
}

#[inline(never)]
fn longest_usable(ctx: &ThinkContext, foe: &Unit) -> f32 {
    let ThinkContext { me, loadout, .. } = *ctx;
    ctx.stay_alert();
    // A companion gives up its place in the back line only for what outlasts the walk.
    let walk = ctx.here.distance(ctx.position_of(foe)) / me.speed.max(1.0) * 1000.0;
    let time = ctx.state.now + if me.companion { walk as Millis } else { 0 };
    let spells = loadout.attacks.iter().copied().filter(|&id| is_usable(ctx, id, foe, time));
    let ranges = spells.chain(loadout.attack).map(|id| ctx.ability(id).profile.range);
    ranges.reduce(f32::max).map_or(loadout.reach, |range| range.clamp(0.5, loadout.reach))
}

fn is_usable(ctx: &ThinkContext, id: AbilityId, foe: &Unit, time: Millis) -> bool {
    let (ThinkContext { defs, me, combat, .. }, ability) = (*ctx, ctx.ability(id));
    let is_silenced = ability.school != SchoolId::PHYSICAL
        && me.status.controls.has(Control::Silence)
        && (combat.auras.iter())
            .any(|it| defs.auras[it.aura].control == Some(Control::Silence) && it.ends > time);
    let spreads = ability.area.is_some() || ability.chain.is_some();
    // Damage over time that a teammate keeps up leaves this unit nothing to cast.
    let is_kept_up = |&id: &AuraId| {
        !defs.auras[id].per_caster
            && foe.combat().auras.iter().any(|it| it.aura == id && it.source != me.id)
    };
    // A gambit that saves the unit's mana for something else makes the spell as good as unaffordable.
    let is_about_resources = |part: &Expr| {
        matches!(part, Expr::Fact(Subject::Me, Fact::Resource(_) | Fact::ResourceShare(_)))
    };
    let allows_it = |line: &Gambit| {
        let mut limits = line.condition.iter().filter(|it| it.expr.contains(&is_about_resources));
        line.abilities().contains(&id) && limits.all(|it| ctx.scope(foe, 0).holds(&it.expr))
    };
    !is_silenced
        && ctx.loadout.gambits.lines.iter().any(allows_it)
        && (ability.profile.always_damages || !ability.profile.auras.iter().any(is_kept_up))
        && combat.locked_until(Cooldown::School(ability.school)) <= time
        && (ability.cooldown <= LONG_COOLDOWN || ready_at(defs, me, id) <= time)
        && ability.profile.schools & !foe.status.immune.schools != 0
        && can_afford(ctx, ability, 1, time + WAIT_FOR_COST)
        && (!spreads || risks::splash(ctx, ability, Intent::new(id).on(foe.id), foe).is_none())
}

/// Whether the unit will have enough for `casts` uses of an ability at `time`, by regeneration alone.
fn can_afford(ctx: &ThinkContext, ability: &Ability, casts: i64, time: Millis) -> bool {
    (0..ability.cost.len()).all(|part| {
        let (resource, cost) = cast_checks::cost(ctx.defs, ctx.state, ctx.me, ability, part);
        let pool = ctx.me.pool(resource);
        pool.is_some_and(|pool| pool.amount(time) >= (cost * casts).min(pool.max.into()))
    })
}

/// Whether a caster that can also swing is so short of mana that it would no sooner be back in its
/// place than it would have to close in again.
pub(super) fn is_running_dry(ctx: &ThinkContext) -> bool {
    let (loadout, soon) = (ctx.loadout, ctx.state.now + LONG_COOLDOWN);
    loadout.relies_on_spells
        && loadout.attack.is_some()
        && ctx.me.role != Some(Role::Healer)
        && !loadout.attacks.iter().any(|&id| can_afford(ctx, ctx.ability(id), 3, soon))
}

/// Whether the unit could attack `foe` from `point`, and `foe` would not ignore it there.
#[inline(always)]
pub(super) fn reaches(ctx: &ThinkContext, point: Point, foe: &Unit) -> bool {
    let (place, radii) = (ctx.position_of(foe), ctx.radii(foe));
    (ctx.min_reach() == 0.0 || !point.within(ctx.min_reach() + radii, place))
        && point.within(ctx.reach + radii, place)
        && ctx.terrain().sees(point, place)
        && is_in_territory_of(ctx, foe, point)
}

#[inline(always)]
pub(super) fn is_in_territory_of(ctx: &ThinkContext, foe: &Unit, point: Point) -> bool {
    foe.behaviour.is_none() || leash::accepts_fight_at(ctx.defs, ctx.state, foe, point)
}

/// Whether the unit's path to `goal` keeps to the territory of `foe`. A unit that left it on the way
/// would be dropped from the fight, and turn back.
pub(super) fn stays_in_territory_of(ctx: &ThinkContext, foe: &Unit, goal: Point) -> bool {
    let mut stays = true;
    if leash::territory(ctx.defs, ctx.state, foe).is_some() {
        let check = |corner| stays &= is_in_territory_of(ctx, foe, corner);
        ctx.terrain().for_each_waypoint(ctx.here, goal, check);
    }
    stays
}

/// Whether the unit can aim at `foe`, can hurt it, and can get within reach of it.
pub(super) fn can_attack(ctx: &ThinkContext, foe: &Unit) -> bool {
    !foe.status.cannot_be_targeted() && !foe.is_immune_to(ctx.defs, ctx.me) && can_get_to(ctx, foe)
}

/// Whether the unit is within reach of `foe`, or has a path to somewhere that is.
#[inline]
pub(super) fn can_get_to(ctx: &ThinkContext, foe: &Unit) -> bool {
    reaches(ctx, ctx.here, foe)
        || (ctx.me.speed > 0.0
            && (ctx.terrain().has_path(ctx.here, ctx.position_of(foe))
                || firing_spot(ctx, foe).is_some()))
}

/// The nearest of some points around `foe` that the unit can walk to and attack it from. It is for a
/// foe that no path leads to, as across a chasm.
#[cold]
pub(super) fn firing_spot(ctx: &ThinkContext, foe: &Unit) -> Option<Point> {
    let (here, centre) = (ctx.here, ctx.position_of(foe).raised(ctx.here.z));
    let toward_me = centre.heading_to(here).unwrap_or_default();
    // The smallest turns come first, on alternate sides.
    let turns = [0, 1, 15, 2, 14, 4, 12].map(|turn| toward_me.turned(Heading::COMPASS[turn]));
    let points = turns
        .into_iter()
        .flat_map(|way| [0.95, 0.6].map(|it| centre.ahead(way, it * ctx.reach + ctx.radii(foe))));
    points
        .map(|point| ctx.terrain().nearest_walkable(point))
        .find(|&point| reaches(ctx, point, foe) && ctx.terrain().has_path(here, point))
}
