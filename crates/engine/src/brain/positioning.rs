//! Positioning: chooses where a unit stands to keep formation, get in range or follow a leader.

use super::reach::{self, reaches};
use super::steering::STOPS_SHORT;
use super::think_context::ThinkContext;
use super::{idle_packs, movement_goals, party_route, placement, separation, support};
use crate::command::Order;
use crate::defs::{Controls, Role};
use crate::explanation::Errand;
use crate::id::Millis;
use crate::query::{bodies, relations, surprises};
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
/// How long a party with no player waits for a foe to come away from an idle pack, before it goes in.
const LONGEST_CAUTION: Millis = 15_000;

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
    } else {
        let usual = usual_position(ctx, brain, hazards);
        let spot = support::position(ctx, brain, usual).unwrap_or(usual);
        if ctx.kind.keeps_apart { separation::free_spot(ctx, hazards, spot)? } else { spot? }
    };
    (!is_near_enough(ctx, spot) && can_get_closer(ctx, spot)).then_some(spot)
}

/// Where the unit's stance, its target or its leader takes it, if anywhere.
#[inline(always)]
fn usual_position(ctx: &ThinkContext, brain: &BrainState, hazards: &DangerMap) -> Option<Point> {
    let behaviour = ctx.me.behaviour(ctx.defs);
    if let Some(goal) = behaviour.and_then(|it| movement_goals::stance_goal(ctx, it)) {
        ctx.trace.errand(Errand::Stance);
        goal
    } else if let Some(foe) = missed_foe(ctx, brain) {
        ctx.trace.errand(Errand::Approach);
        Some(ctx.position_of(foe))
    } else if let Some(foe) = ctx.focus {
        attack_position(ctx, brain, hazards, foe)
    } else {
        ctx.trace.errand(Errand::Follow);
        follow_position(ctx, brain)
    }
}

/// A foe of the unit's team that ignores the unit, which is outside its territory, if the unit has
/// nobody else to attack and no player to keep to.
#[inline(always)]
fn missed_foe<'a>(ctx: &ThinkContext<'a>, brain: &BrainState) -> Option<&'a Unit> {
    let foes = &ctx.state.teams[ctx.me.team].foes;
    let is_left_out = ctx.state.max_aggro_range > 0.0
        && ctx.me.party_member
        && ctx.combat.opponents.len() < foes.len()
        && brain.order == Order::Follow
        && ctx.player().is_none()
        && !ctx.focus.is_some_and(|foe| reach::can_attack(ctx, foe));
    let mut foes = is_left_out.then_some(foes)?.iter().map(|foe| &ctx.state.units[foe.0]);
    foes.find(|foe| {
        ctx.combat.opponent(foe.id).is_none()
            && ctx.terrain().has_path(ctx.here, ctx.position_of(foe))
    })
}

/// Whether walking to `spot` would take the unit anywhere. One that tried in vain would never stand
/// still to cast.
#[inline(always)]
fn can_get_closer(ctx: &ThinkContext, spot: Point) -> bool {
    let terrain = ctx.terrain();
    let goal = terrain.nearest_walkable(movement_goals::clamp_to_territory(ctx, spot));
    !ctx.here.within(0.01, goal) && terrain.has_path(ctx.here, goal)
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
    let is_cautious = idle_packs::is_careful(ctx) && is_cautious(ctx, brain, foe);
    let spot = match slot {
        Some(slot) => reach_slot(ctx, hazards, foe, slot, is_cautious)?,
        None => approach(ctx, foe)?,
    };
    if is_cautious && idle_packs::would_wake(ctx, spot) {
        ctx.trace.errand(Errand::Caution);
        return None;
    }
    Some(spot)
}

/// Whether the unit keeps out of the aggro radius of idle enemies on its way to `foe`. If that keeps it
/// from fighting for long, it goes in, unless there is a player to decide that.
fn is_cautious(ctx: &ThinkContext, brain: &BrainState, foe: &Unit) -> bool {
    let since = ctx.combat.opponent(foe.id).map_or(ctx.state.now, |link| link.since);
    let is_patient = || {
        ctx.state.now - since < LONGEST_CAUTION
            || reaches(ctx, ctx.here, foe)
            || ctx.player().is_some()
    };
    brain.order == Order::Follow && is_patient()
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
        distance: ctx.defs.rules.melee_range.min(ctx.reach) * REACH_MARGIN + ctx.radii(foe),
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
        Some(Role::Ranged) if ctx.reach < ctx.loadout.reach || reach::is_running_dry(ctx) => None,
        Some(Role::Healer | Role::Ranged) => {
            // The back line forms only around a foe that is being tanked. Any other foe would chase
            // a unit that backed away from it.
            let anchor = relations::living_target(state, ctx.main_tank()?)
                .filter(|anchor| anchor.follows_threat)?;
            let held = relations::living_target(state, anchor)?.is_tank();
            // A healer keeps the tank, on the far side of the foe, within range of its heals.
            let heals = ctx.loadout.heal_range.filter(|_| me.role == Some(Role::Healer));
            let to_heal = heals.map_or(f32::MAX, |it| it - ctx.defs.rules.melee_range - SLACK.1);
            let (radii, to_heal) =
                (ctx.radii(anchor), to_heal - 2.0 * bodies::radius(ctx.defs, anchor));
            let distance =
                kind.ai.distance.min(ctx.reach * 0.9).min(to_heal).max(ctx.min_reach() + 1.0)
                    + radii;
            held.then(|| FormationSlot {
                anchor,
                heading: team.back_line.turned(me.formation_angle),
                distance,
                slack: SLACK.1,
            })
        }
        _ if ctx.reach > 2.0 * ctx.defs.rules.melee_range => None,
        // Melee attackers stand behind the foe, once it is near its target.
        _ => behind()
            .filter(|_| {
                ctx.position_of(victim).within(
                    ctx.reach * 2.0 + bodies::radii(ctx.defs, victim, foe),
                    ctx.position_of(foe),
                )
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
    is_cautious: bool,
) -> Option<Point> {
    let ideal = ctx.position_of(slot.anchor).ahead(slot.heading, slot.distance);
    let slack = if ctx.me.motion.is_some() { ARRIVED } else { slot.slack };
    // A tank has to stay with its foe, whatever that can do to it.
    let is_wary = surprises::has_any(ctx.defs, foe)
        && foe.target != Some(ctx.me.id)
        && ctx.me.dodges(ctx.defs);
    if is_wary {
        ctx.stay_alert();
    }
    let is_exposed =
        |point: Point| is_wary && surprises::is_unsafe(ctx.defs, ctx.state, foe, point);
    if ctx.here.within(slack, ideal) && reaches(ctx, ctx.here, foe) && !is_exposed(ctx.here) {
        return None;
    }
    if !hazards.is_empty() {
        // Nobody is notified when a zone ends, and frees the slot.
        ctx.stay_alert();
    }
    let is_usable = |point: Point| {
        ctx.terrain().can_stand(ctx.here, point)
            && hazards.danger_on(ctx.terrain(), point) == 0.0
            && reaches(ctx, point, foe)
            && !is_exposed(point)
            && (ctx.terrain().is_open()
                || (is_near_by_path(ctx, point) && reach::stays_in_territory_of(ctx, foe, point)))
            && !(is_cautious && idle_packs::would_wake(ctx, point))
    };
    if is_usable(ideal) {
        return Some(ideal);
    } else if is_usable(ctx.here) {
        return None;
    }
    other_angle(ctx, &slot, is_wary, is_usable).or_else(|| approach(ctx, foe))
}

/// Whether a path leads to `point` that is not much longer than the straight way. A better place in
/// the formation is not worth a walk round a long wall.
fn is_near_by_path(ctx: &ThinkContext, point: Point) -> bool {
    let longest = 2.0 * ctx.here.distance(point) + FOLLOW_DISTANCE.1;
    ctx.terrain().path_length(ctx.here, point).is_some_and(|length| length <= longest)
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

/// Where to walk to bring `foe` into range and line of sight, or `None` if it already is. A unit
/// that is inside its own minimum range backs away, unless `foe` would only follow it.
fn approach(ctx: &ThinkContext, foe: &Unit) -> Option<Point> {
    let (ThinkContext { me, here, reach, .. }, terrain) = (*ctx, ctx.terrain());
    let (place, radii) = (ctx.position_of(foe), ctx.radii(foe));
    let (least, reach) = (ctx.min_reach() + radii, reach + radii);
    let all_the_way =
        || terrain.has_path(here, place).then_some(place).or_else(|| reach::firing_spot(ctx, foe));
    if !terrain.sees(here, place) || !reach::is_in_territory_of(ctx, foe, here) {
        return all_the_way();
    }
    let heading = || place.heading_to(here).unwrap_or_default();
    if least > radii && here.within(least, place) {
        let follows = foe.target == Some(me.id)
            && foe.speed > 0.0
            && !foe.status.controls.any_of(Controls::CANNOT_MOVE)
            && foe.loadout(ctx.defs).reach < ctx.min_reach();
        let back = place.ahead(heading(), (least + reach) / 2.0);
        let back = || {
            Some(back)
                .filter(|&it| terrain.is_clear(here, it))
                .or_else(|| reach::firing_spot(ctx, foe))
        };
        return (!follows).then(back).flatten();
    }
    let enough =
        if me.motion.is_some() { least + (reach - least) * (REACH_MARGIN + 0.05) } else { reach };
    if here.within(enough, place) {
        return None;
    }
    // Range is measured in 3D, and the host's ground may stay at this unit's height all the way.
    // Shorten the horizontal gap to allow for the height difference.
    let (gap, rise) = (least + (reach - least) * REACH_MARGIN, height_gap(ctx, foe));
    let gap = if rise > 0.0 { (gap * gap - rise * rise).max(0.0).sqrt() } else { gap };
    let spot = place.ahead(heading(), gap);
    match terrain.has_path(here, spot) {
        true => Some(spot),
        false if here.within(reach, place) => None,
        false => all_the_way(),
    }
}

/// The height difference between the unit and `foe`. It counts only when the host moves the units.
fn height_gap(ctx: &ThinkContext, foe: &Unit) -> f32 {
    if ctx.state.units.hosted { (ctx.here.z - ctx.position_of(foe).z).abs() } else { 0.0 }
}

/// Where a unit with no target walks: along its party's route if it leads that, and otherwise to just
/// behind a leader. That is the first of: whoever gave its order, its owner, a player on its team, and
/// the route's leader.
#[inline(never)]
fn follow_position(ctx: &ThinkContext, brain: &BrainState) -> Option<Point> {
    let ThinkContext { state, me, .. } = *ctx;
    if let Some(goal) = party_route::next_waypoint(ctx, brain) {
        return goal;
    }
    // A unit that pulls for its own party keeps `leader` only to run back to.
    let is_to_follow =
        |it: &&Unit| it.played || brain.returning || party_route::leader(ctx).is_none();
    let given = brain.leader.and_then(|id| state.units.living(id)).filter(is_to_follow);
    let assigned = given.or_else(|| state.units.living(me.owner?));
    let leader = assigned.or_else(|| ctx.player()).or_else(|| party_route::leader(ctx))?;
    let enough = if me.motion.is_some() { FOLLOW_DISTANCE.0 + ARRIVED } else { FOLLOW_DISTANCE.1 };
    let heading = ctx.position_of(leader).heading_to(ctx.here).filter(|_| me.companion)?;
    let (place, terrain) = (ctx.position_of(leader), ctx.terrain());
    // The point behind the leader may be on the other side of a wall from it.
    let behind =
        Some(place.ahead(heading, FOLLOW_DISTANCE.0)).filter(|&it| terrain.is_clear(place, it));
    (!ctx.here.within(enough, place) || !terrain.sees(ctx.here, place))
        .then(|| behind.unwrap_or(place))
}
