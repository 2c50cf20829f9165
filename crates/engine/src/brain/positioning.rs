//! Positioning: chooses where a unit stands to keep formation, get in range or follow a leader.

use super::placement;
use super::steering::STOPS_SHORT;
use super::think_context::ThinkContext;
use super::{movement_goals, party_route};
use crate::command::Order;
use crate::defs::{Relation, Role, Start};
use crate::explanation::Errand;
use crate::query::relations;
use crate::query::surprises;
use crate::space::{Heading, Point};
use crate::state::{BrainState, Unit};
use crate::tactics::DangerMap;

/// The fraction of its attack range at which a unit stands, so that it stays safely in range.
const REACH_MARGIN: f32 = 0.75;
/// How far a unit may be from its formation slot before it moves, in metres: (melee, back line).
const SLACK: (f32, f32) = (0.8, 2.0);
/// The distance from its destination, in metres, at which a walking unit counts as arrived.
const ARRIVED: f32 = 0.3;
/// Follow distances in metres: (the gap that a follower keeps, the gap at which it starts to walk).
const FOLLOW_DISTANCE: (f32, f32) = (3.0, 5.0);
/// A healer walks to a teammate that is out of range or sight below this fraction of health.
const CHASE_HEAL_BELOW: f64 = 0.7;
/// The aggro radius, in metres, that a companion assumes for an idle enemy with no behaviour.
const AVOID_RADIUS: f32 = 18.0;

/// The position to walk to, or `None` if the unit should stay where it is.
#[inline(always)]
pub(super) fn destination(
    ctx: &ThinkContext,
    brain: &BrainState,
    hazards: &DangerMap,
) -> Option<Point> {
    let trace = ctx.trace;
    let spot = if brain.order == Order::Hold {
        trace.errand(Errand::Hold);
        return None;
    } else if let Some(place) = ctx.combat.held_place(ctx.state.now) {
        trace.errand(Errand::Script);
        Some(place).filter(|&place| !ctx.here.within(ARRIVED, place))?
    } else if let Some(errand) =
        ctx.me.behaviour(ctx.defs).and_then(|behaviour| movement_goals::stance_goal(ctx, behaviour))
    {
        trace.errand(Errand::Stance);
        errand?
    } else if let Some(patient) = patient_out_of_reach(ctx) {
        trace.errand(Errand::Patient);
        ctx.position_of(patient)
    } else if let Some(foe) = ctx.focus {
        attack_position(ctx, brain, hazards, foe)?
    } else {
        trace.errand(Errand::Follow);
        party_route::next_waypoint(ctx, brain).unwrap_or_else(|| follow_position(ctx, brain))?
    };
    (!is_near_enough(ctx, spot)).then_some(spot)
}

/// The position to attack `foe` from. `None` if the unit need not move, or if moving there would
/// aggro idle enemies.
#[inline(always)]
fn attack_position(
    ctx: &ThinkContext,
    brain: &BrainState,
    hazards: &DangerMap,
    foe: &Unit,
) -> Option<Point> {
    if ctx.plan.is_some()
        && let Some(spot) = placement::lead_boss(ctx, foe)
    {
        ctx.trace.errand(Errand::BossPlacement);
        return Some(spot);
    }
    let slot = in_formation(ctx, foe).filter(|_| !matches!(brain.order, Order::Pull(_)));
    ctx.trace.errand(if slot.is_some() { Errand::Formation } else { Errand::Approach });
    let spot = match slot {
        Some(slot) => reach_slot(ctx, hazards, foe, slot)?,
        None => approach(ctx, foe)?,
    };
    if brain.order == Order::Follow && would_aggro_idle_enemies(ctx, spot) {
        ctx.trace.errand(Errand::Caution);
        return None;
    }
    Some(spot)
}

/// Whether a host-moved unit is as close to `spot` as the host's navigation may ever bring it.
/// Without this tolerance the unit would keep trying to move, and never stop to cast.
#[inline(always)]
fn is_near_enough(ctx: &ThinkContext, spot: Point) -> bool {
    ctx.state.units.hosted
        && ctx.here.ground_distance(spot) <= STOPS_SHORT
        && (ctx.here.z - spot.z).abs() < FOLLOW_DISTANCE.0
}

/// A position in the formation, given as a direction and a distance from the `anchor` foe.
struct FormationSlot<'a> {
    anchor: &'a Unit,
    heading: Heading,
    distance: f32,
    slack: f32,
}

/// The unit's slot in its party's formation, or `None` if no formation applies to this fight.
#[inline(always)]
fn in_formation<'a>(ctx: &ThinkContext<'a>, foe: &'a Unit) -> Option<FormationSlot<'a>> {
    let ThinkContext { state, me, kind, .. } = *ctx;
    if !me.companion || !kind.ai.formation || !foe.follows_threat || height_gap(ctx, foe) > 1.0 {
        return None;
    }
    let (team, victim) = (&state.teams[me.team], relations::living_target(state, foe)?);
    let in_melee = |heading| FormationSlot {
        anchor: foe,
        heading,
        distance: ctx.defs.rules.melee_range * REACH_MARGIN,
        slack: SLACK.0,
    };
    let behind =
        || ctx.position_of(victim).heading_to(ctx.position_of(foe)).filter(|_| victim.id != me.id);
    match me.role {
        // The tank stands on the far side of the foe, so that frontal attacks miss the party.
        Some(Role::Tank) if victim.id == me.id => {
            (team.alive > 1).then(|| in_melee(team.back_line.reversed()))
        }
        // An off-tank stands at the foe's flank.
        Some(Role::Tank) => behind()
            .filter(|_| victim.is_tank())
            .map(|way| in_melee(way.turned(Heading::COMPASS[3]))),
        Some(Role::Healer | Role::Ranged) => {
            // The back line forms only around a foe that is being tanked. Any other foe would chase
            // a unit that backed away from it.
            let anchor = relations::living_target(state, ctx.main_tank()?)
                .filter(|anchor| anchor.follows_threat)?;
            let held = relations::living_target(state, anchor)?.is_tank();
            let distance =
                kind.ai.distance.min(ctx.loadout.reach * 0.9).max(ctx.loadout.min_reach + 1.0);
            held.then(|| FormationSlot {
                anchor,
                heading: team.back_line.turned(me.formation_angle),
                distance,
                slack: SLACK.1,
            })
        }
        _ if ctx.loadout.reach > 2.0 * ctx.defs.rules.melee_range => None,
        // Melee attackers stand behind the foe, once it is near its target.
        _ => behind()
            .filter(|_| {
                ctx.position_of(victim).within(ctx.loadout.reach * 2.0, ctx.position_of(foe))
            })
            .map(|way| in_melee(way.turned(me.formation_angle))),
    }
}

/// Where to walk to take up `slot`, or `None` to stay. If the slot is blocked, dangerous or out of
/// range, a unit that cannot attack from where it is tries other angles around the anchor.
#[inline(always)]
fn reach_slot(
    ctx: &ThinkContext,
    hazards: &DangerMap,
    foe: &Unit,
    slot: FormationSlot,
) -> Option<Point> {
    let ideal = ctx.position_of(slot.anchor).ahead(slot.heading, slot.distance);
    let slack = if ctx.me.motion.is_some() { ARRIVED } else { slot.slack };
    // A tank has to stay with its foe, whatever that can do to it.
    let is_wary = surprises::has_any(ctx.defs, foe)
        && foe.target != Some(ctx.me.id)
        && ctx.me.dodges(ctx.defs);
    let is_exposed =
        |point: Point| is_wary && surprises::is_unsafe(ctx.defs, ctx.state, foe, point);
    if ctx.here.within(slack, ideal) && reaches(ctx, ctx.here, foe) && !is_exposed(ctx.here) {
        return None;
    }
    let is_usable = |point: Point| {
        ctx.terrain().can_stand(ctx.here, point)
            && hazards.danger_on(ctx.terrain(), point) == 0.0
            && reaches(ctx, point, foe)
            && !is_exposed(point)
    };
    if is_usable(ideal) {
        return Some(ideal);
    } else if is_usable(ctx.here) {
        return None;
    }
    other_angle(ctx, &slot, is_wary, is_usable).or_else(|| approach(ctx, foe))
}

/// The first usable point around the anchor of `slot`. A hero that `may_back_off` also tries further away.
#[inline(never)]
fn other_angle(
    ctx: &ThinkContext,
    slot: &FormationSlot,
    may_back_off: bool,
    is_usable: impl Fn(Point) -> bool,
) -> Option<Point> {
    let centre = ctx.position_of(slot.anchor);
    // Try the smallest rotations first, alternating sides: 1, 15, 2, 14 and so on.
    let turns =
        (1..16usize).map(|turn| if turn % 2 == 0 { 16 - turn / 2 } else { turn.div_ceil(2) });
    let around =
        turns.map(|turn| centre.ahead(slot.heading.turned(Heading::COMPASS[turn]), slot.distance));
    let further = [3.0, 6.0, 10.0, 15.0, 20.0]
        .into_iter()
        .map(|extra| centre.ahead(slot.heading, slot.distance + extra));
    around.chain(further.filter(|_| may_back_off)).find(|&point| is_usable(point))
}

/// Whether the unit could attack `foe` from `point`.
#[inline(always)]
fn reaches(ctx: &ThinkContext, point: Point, foe: &Unit) -> bool {
    let place = ctx.position_of(foe);
    (ctx.loadout.min_reach == 0.0 || !point.within(ctx.loadout.min_reach, place))
        && point.within(ctx.loadout.reach, place)
        && ctx.terrain().sees(point, place)
}

/// Where to walk to bring `foe` into range and line of sight, or `None` if it already is. A unit
/// that is inside its own minimum range backs away, unless `foe` is targeting it.
fn approach(ctx: &ThinkContext, foe: &Unit) -> Option<Point> {
    let (me, reach) = (ctx.me, ctx.loadout.reach);
    if !ctx.terrain().sees(ctx.here, ctx.position_of(foe)) {
        return Some(ctx.position_of(foe));
    }
    let enough = if me.motion.is_some() { reach * (REACH_MARGIN + 0.05) } else { reach };
    let heading = || ctx.position_of(foe).heading_to(ctx.here).unwrap_or_default();
    let least = ctx.loadout.min_reach;
    if least > 0.0 && foe.target != Some(me.id) && ctx.here.within(least, ctx.position_of(foe)) {
        return Some(ctx.position_of(foe).ahead(heading(), (least + reach) / 2.0));
    }
    (!ctx.here.within(enough, ctx.position_of(foe))).then(|| {
        // Range is measured in 3D, and the host's ground may stay at this unit's height all the
        // way. Shorten the horizontal gap to allow for the height difference.
        let (gap, rise) = (least + (reach - least) * REACH_MARGIN, height_gap(ctx, foe));
        let gap = if rise > 0.0 { (gap * gap - rise * rise).max(0.0).sqrt() } else { gap };
        ctx.position_of(foe).ahead(heading(), gap)
    })
}

/// The height difference between the unit and `foe`. It counts only when the host moves the units.
fn height_gap(ctx: &ThinkContext, foe: &Unit) -> f32 {
    if ctx.state.units.hosted { (ctx.here.z - ctx.position_of(foe).z).abs() } else { 0.0 }
}

/// A position just behind the unit's leader, or `None` if it is close enough. The leader is the
/// first of: whoever gave its order, its owner, a player on its team, and the route leader.
#[inline(never)]
fn follow_position(ctx: &ThinkContext, brain: &BrainState) -> Option<Point> {
    let ThinkContext { state, me, .. } = *ctx;
    let assigned = brain.leader.or(me.owner).and_then(|id| state.units.living(id));
    let leader = assigned.or_else(|| ctx.player()).or_else(|| party_route::leader(ctx))?;
    let enough = if me.motion.is_some() { FOLLOW_DISTANCE.0 + ARRIVED } else { FOLLOW_DISTANCE.1 };
    let heading = ctx.position_of(leader).heading_to(ctx.here).filter(|_| me.companion)?;
    (!ctx.here.within(enough, ctx.position_of(leader)))
        .then(|| ctx.position_of(leader).ahead(heading, FOLLOW_DISTANCE.0))
}

/// For a healer, the most injured teammate, if it is badly hurt and out of heal range or sight.
#[inline(always)]
fn patient_out_of_reach<'a>(ctx: &ThinkContext<'a>) -> Option<&'a Unit> {
    if ctx.me.role != Some(Role::Healer) {
        return None;
    }
    let in_need = |ally: &&Unit| {
        ally.is_alive() && (ally.health as f64) < CHASE_HEAL_BELOW * ally.max_health as f64
    };
    let worst =
        ctx.team().filter(in_need).min_by(|a, b| a.health_share().total_cmp(&b.health_share()))?;
    let heals = ctx
        .loadout
        .abilities
        .iter()
        .map(|&id| &ctx.ability(id).profile)
        .filter(|profile| profile.heal.is_some());
    let range = heals.map(|profile| profile.range).reduce(f32::max)?;
    (!ctx.here.within(range, ctx.position_of(worst))
        || !ctx.terrain().sees(ctx.here, ctx.position_of(worst)))
    .then_some(worst)
}

/// Whether walking to `spot` would take a party member closer to an idle enemy, and into its aggro
/// radius.
#[inline(always)]
fn would_aggro_idle_enemies(ctx: &ThinkContext, spot: Point) -> bool {
    let ThinkContext { defs, state, me, .. } = *ctx;
    let mut would_aggro = false;
    if me.party_member && ctx.kind.ai.pulls && defs.encounter.start == Start::Idle {
        state.units.near(spot, AVOID_RADIUS.max(state.max_aggro_range), state.now, |other| {
            let aggro_radius =
                other.behaviour(defs).map_or(AVOID_RADIUS, |behaviour| behaviour.social);
            would_aggro |= !other.in_combat
                && spot.within(aggro_radius, ctx.position_of(other))
                && relations::relation(state, me, other) == Relation::Enemy
                && spot.distance_squared(ctx.position_of(other))
                    < ctx.here.distance_squared(ctx.position_of(other))
                && ctx.terrain().sees(spot, ctx.position_of(other));
        });
    }
    would_aggro
}
