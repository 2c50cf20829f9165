//! Ground effect avoidance: collects the hostile zones near a unit and steers around them.

use super::idle_packs;
use super::think_context::ThinkContext;
use crate::defs::{Ability, Area, Traits};
use crate::defs::{Controls, Side};
use crate::event::Origin;
use crate::explanation::Steering;
use crate::id::Millis;
use crate::query::formula::Scope;
use crate::query::formula::seconds;
use crate::query::relations;
use crate::query::{areas, harm, leash, leftovers};
use crate::space::{Footprint, Heading, Point};
use crate::state::{Unit, Zone};
use crate::tactics::{DangerMap, Walker};

/// How far short of its goal, in metres, the host's navigation may stop a unit.
pub(super) const STOPS_SHORT: f32 = 0.6;
/// The radius, in metres, in which a unit looks for hazards. It usually covers the destination.
const HAZARD_RANGE: f32 = 12.0;
/// That radius in a fight with boss mechanics, where a way round pools may lead far.
const PLANNED_RANGE: f32 = 25.0;

/// Fills `hazards` with the nearby hostile zones that the unit has had time to notice, and that
/// linger or will land soon. Leaves it empty for a unit that does not dodge.
///
/// If the unit `is_planned` for, the telegraphs of mechanics are left to the plan. A zone that
/// hits the plan's `spot` is left out too, as the plan has chosen to stand in it.
#[inline(always)]
pub(super) fn find_hazards(
    ctx: &ThinkContext,
    hazards: &mut DangerMap,
    is_planned: bool,
    spot: Option<Point>,
) {
    hazards.clear();
    if (!ctx.state.zones.is_empty() || ctx.defs.has_pulses) && ctx.me.dodges(ctx.defs) {
        gather(ctx, hazards, is_planned, spot);
    }
}

#[inline(never)]
fn gather(ctx: &ThinkContext, hazards: &mut DangerMap, is_planned: bool, spot: Option<Point>) {
    let ThinkContext { defs, state, me, kind, .. } = *ctx;
    let range = if ctx.plan.is_some() { PLANNED_RANGE } else { HAZARD_RANGE };
    let range = range.max(spot.map_or(0.0, |spot| spot.distance(ctx.here)));
    if defs.has_pulses || !state.zones.moving().is_empty() {
        ctx.stay_alert();
    }
    state.zones.near(ctx.here, range, |zone| {
        let source = &state.units[zone.source];
        // Whether a zone counts depends on the time, which matters only if the unit stands in it.
        if ctx.may_wait()
            && source.team != me.team
            && zone.footprint.depth(ctx.here) > -Zone::MARGIN
        {
            ctx.stay_alert();
        }
        let ability = source.ability(defs, zone.ability);
        let Some(area) = ability.area.as_ref().filter(|area| !area.trap) else { return };
        let hits = |spot: Point| {
            zone.footprint.covers(spot)
                && (!ability.needs_sight || ctx.terrain().sees(zone.footprint.origin, spot))
        };
        let is_left_to_plan = || {
            (is_planned
                && zone.lands > state.now
                && (ability.profile.is_mechanic || spot.is_some()))
                || spot.is_some_and(hits)
        };
        if ability.area_side() == Side::Foes
            && zone.lands - state.now <= kind.ai.dodge_within
            && !relations::are_friends(state, me, source)
            && !zone.is_tanked_by(me, area, state.now)
            && ctx.has_noticed(source, zone.since)
            && !is_left_to_plan()
            && !leftovers::spares(source, me, zone.since)
            && (is_plainly_harmful(ctx, ability) || is_worth_leaving(ctx, zone, ability, area))
        {
            match ability.needs_sight {
                true => hazards.add(zone.footprint),
                false => hazards.add_piercing(zone.footprint),
            }
        }
    });
    if defs.has_pulses {
        gather_pulses(ctx, hazards, spot);
    }
    if !hazards.is_empty() && idle_packs::is_careful(ctx) {
        idle_packs::near(ctx, ctx.here, HAZARD_RANGE, |enemy, radius| hazards.avoid(enemy, radius));
    }
    if let Some(territory) = ctx.focus.and_then(|foe| leash::territory(defs, state, foe)) {
        let (centre, radius) = territory.circle();
        hazards.keep_within(centre, radius);
    }
}

/// Adds the ground around each nearby foe that keeps hurting those close to it. The unit puts up with
/// one that would follow it, that covers the plan's `spot`, or that it must stand in to fight.
#[cold]
fn gather_pulses(ctx: &ThinkContext, hazards: &mut DangerMap, spot: Option<Point>) {
    let ThinkContext { defs, state, me, .. } = *ctx;
    let can_follow =
        |unit: &Unit| unit.speed > 0.0 && !unit.status.controls.any_of(Controls::CANNOT_MOVE);
    state.units.near(ctx.here, PLANNED_RANGE, state.now, |source| {
        let own_auras = source.combat().auras.iter().filter(|it| it.source == source.id);
        let of_auras = own_auras.filter_map(|it| defs.auras[it.aura].profile.pulse);
        let of_gambits = defs.kinds[source.kind].profile.pulses.iter().filter(|_| source.in_combat);
        let would_follow = source.target == Some(me.id) && can_follow(source);
        if would_follow || relations::are_friends(state, me, source) {
            return;
        }
        for id in of_auras.chain(of_gambits.copied()) {
            let (ability, scope) =
                (source.ability(defs, id), Scope::of(defs, state, source, Some(me)));
            let Some(area) = &ability.area else { continue };
            let ground =
                Footprint::new(area.shape, ctx.position_of(source), source.heading(state.now));
            let shelters_focus = ctx.focus.is_some_and(|foe| {
                ground.depth(ctx.position_of(foe)) + 1.0 > ctx.reach
                    && !(me.is_tank()
                        && foe.id != source.id
                        && foe.target == Some(me.id)
                        && can_follow(foe))
            });
            if !shelters_focus
                && !spot.is_some_and(|spot| ground.covers(spot))
                && !harm::estimate(scope, Origin::Ability(id), ability.effects, true).is_none()
            {
                hazards.add(ground);
            }
        }
    });
}

/// Whether an ability is a simple area that is sure to hurt the unit.
fn is_plainly_harmful(ctx: &ThinkContext, ability: &Ability) -> bool {
    let profile = &ability.profile;
    profile.always_damages
        && !profile.is_mechanic
        && ctx.me.status.immune.schools == 0
        && ctx.me.damage_taken_factor(ctx.defs, ability.school) > 0.0
}

/// Whether stepping out of a zone is possible, and would spare the unit anything.
#[cold]
fn is_worth_leaving(ctx: &ThinkContext, zone: &Zone, ability: &Ability, area: &Area) -> bool {
    let ThinkContext { defs, state, me, .. } = *ctx;

    let scope = Scope::of(defs, state, &state.units[zone.source], Some(me));
    let varies = || Traits::of(defs, ability.effects).are_playable();
    let is_carried = zone.follows(me, area) && zone.lands > state.now;
    let is_futile = area.is_soaked()
        || area.gaze
        || is_carried
        || areas::is_inescapable(ctx.terrain(), &zone.footprint, ability.needs_sight);
    !is_futile
        && (!harm::estimate(scope, Origin::Ability(zone.ability), ability.effects, true).is_none()
            || varies())
}

/// The point to walk to next on the way to a `spot` that the plan has chosen, or `None` once the
/// unit is there. The way leads around hazards, unless that would miss the `deadline`.
pub(super) fn walk_to(
    ctx: &ThinkContext,
    hazards: &DangerMap,
    spot: Point,
    deadline: Option<Millis>,
) -> Option<Point> {
    let (terrain, here) = (ctx.terrain(), ctx.here);
    let close_enough = if ctx.state.units.hosted { STOPS_SHORT } else { 0.05 };
    let danger = hazards.danger_on(terrain, here);
    if is_pinned(ctx) || (here.ground_distance(spot) <= close_enough && danger == 0.0) {
        return None;
    } else if hazards.danger_on(terrain, spot) > 0.0 && deadline.is_none() {
        return hazards.steer_on(terrain, walker(ctx), danger, Some(spot));
    }
    let seconds = deadline.map_or(f32::MAX, |lands| {
        seconds(lands - ctx.state.now - 2 * ctx.state.think_interval) as f32
    });
    // A unit that is torn between two ways takes the straight one.
    let is_torn = ctx.combat.dithering.is_some_and(|it| it.pauses(ctx.state.now));
    let detour =
        hazards.detour_on(terrain, here, spot, if is_torn { 0.0 } else { ctx.me.speed * seconds });
    Some(detour.unwrap_or(spot)).filter(|_| here.ground_distance(spot) > close_enough)
}

/// A point to walk to for a unit that must merely be moving. It keeps to safe ground, near its
/// `spot` if it has one, and otherwise as far from its target as it is.
pub(super) fn pace(ctx: &ThinkContext, hazards: &DangerMap, spot: Option<Point>) -> Option<Point> {
    let (terrain, here, stride) = (ctx.terrain(), ctx.here, walker(ctx).stride);
    let centre = spot.or(ctx.focus.map(|foe| ctx.position_of(foe))).unwrap_or(here);
    let radius =
        if spot.is_some() { 0.0 } else { here.distance(centre).min(ctx.loadout.reach * 0.7) };
    let cost = |way: &Heading| {
        let next = here.ahead(*way, stride);
        let mut depth = 0.0f32;
        ctx.state.zones.near(next, 1.0, |zone| {
            let is_entered = zone.footprint.covers(next) != zone.footprint.covers(here)
                && !relations::are_friends(ctx.state, ctx.me, &ctx.state.units[zone.source]);
            depth = depth.max(f32::from(is_entered));
        });
        10.0 * (depth + hazards.danger_on(terrain, next)) + (next.distance(centre) - radius).abs()
    };
    let open = Heading::COMPASS
        .into_iter()
        .filter(|&way| !is_pinned(ctx) && terrain.is_clear(here, here.ahead(way, 1.2 * stride)));
    open.min_by(|a, b| cost(a).total_cmp(&cost(b))).map(|way| here.ahead(way, 1.2 * stride))
}

#[inline(always)]
fn is_pinned(ctx: &ThinkContext) -> bool {
    ctx.me.speed == 0.0 || ctx.me.status.controls.any_of(Controls::CANNOT_MOVE)
}

/// The point to walk to until the next thought, if any. `danger` is the danger at the unit's
/// position, and `spot` is where it wants to stand.
#[inline(always)]
pub(super) fn steer(
    ctx: &ThinkContext,
    hazards: &DangerMap,
    danger: f32,
    spot: Option<Point>,
) -> Option<Point> {
    if (danger == 0.0 && spot.is_none()) || is_pinned(ctx) {
        return None;
    } else if hazards.is_empty() {
        return spot;
    }
    // Steering looks one stride ahead, so pools that form a wall need a planned way around.
    if let Some(spot) =
        spot.filter(|_| (ctx.plan.is_some() || ctx.defs.has_pulses) && danger == 0.0)
    {
        return hazards.walk_around(ctx.terrain(), walker(ctx), spot);
    }
    hazards.steer_on(ctx.terrain(), walker(ctx), danger, spot)
}

/// Collects the inputs and the result of steering, for the debug explanation.
#[cold]
pub(super) fn explain(
    ctx: &ThinkContext,
    hazards: &DangerMap,
    spot: Option<Point>,
    way: Option<Point>,
) -> Steering {
    let (terrain, here) = (ctx.terrain(), ctx.here);
    let first_leg = spot.and_then(|spot| terrain.route(here, terrain.nearest_walkable(spot)));
    Steering {
        hazards: hazards.areas().collect(),
        endangered: hazards.danger_on(terrain, here) > 0.0,
        errand: None,
        callout: None,
        danger: hazards.rate_on(terrain, walker(ctx)),
        spot,
        wish: first_leg.and_then(|next| here.heading_to(next)),
        way,
    }
}

/// Describes the unit for steering. The stride is the distance that it covers before its next
/// thought takes effect.
fn walker(ctx: &ThinkContext) -> Walker {
    let stride =
        ctx.me.speed * seconds(ctx.state.think_interval + ctx.defs.rules.time_slice()) as f32;
    let stride = if ctx.state.units.hosted { stride + STOPS_SHORT } else { stride };
    Walker {
        at: ctx.here,
        stride,
        facing: ctx.me.facing,
        heading_for: ctx.me.motion.map(|it| it.goal),
    }
}
