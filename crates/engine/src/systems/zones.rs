//! Area effects on the ground (zones): placing telegraphs, moving and repeating them, and hitting
//! the units inside.

use crate::command::Intent;
use crate::context::Context;
use crate::defs::{Area, Definitions, Side};
use crate::event::{EventKind, Origin};
use crate::id::{Millis, UnitId};
use crate::limits::{self, Limit};
use crate::query::{areas, bodies, leftovers, relations};
use crate::rng::{Purpose, mix};
use crate::space::Footprint;
use crate::state::{Cast, Impact, Part, State, Timer, Unit, Zone};
use crate::systems::alerts;

/// Calls `place` with each zone that the area of `intent` covers if it is aimed now. They land and
/// end at once, unless `place` sets other times.
fn aim(
    defs: &Definitions,
    state: &mut State,
    source: UnitId,
    intent: Intent,
    mut place: impl FnMut(&mut State, &Area, Zone),
) {
    let (ability, now) = (state.units[source].resolved_ability(defs, intent.ability), state.now);
    let Some(area) = &ability.area else { return };
    // The places with the lowest hashes of one roll are the ones picked.
    let pick =
        area.pick.map(|count| (count as usize, state.units[source].rng.bits(Purpose::Effect)));
    let is_picked = |index: usize| {
        pick.is_none_or(|(count, roll)| {
            let hash = |index: usize| mix(roll, index as u64);
            (0..area.at.len()).filter(|&other| hash(other) < hash(index)).count() < count
        })
    };
    for (index, (footprint, turn)) in
        areas::footprints(state, &state.units[source], area, intent).enumerate()
    {
        if is_picked(index / area.turns.len()) && (index == 0 || state.spend_work(source)) {
            let zone = Zone {
                source,
                ability: intent.ability,
                aimed_at: intent.target,
                footprint,
                since: now,
                lands: now,
                ends: now,
                serial: 0,
                depth: 0,
                snapshot: 0,
                of_cast: false,
                moves: intent.target.is_some() && (area.follows || area.chases.is_some()),
                turn: area.follows.then_some(turn),
                repeats_left: area.repeat.as_ref().map_or(0, |repeat| repeat.count - 1),
            };
            place(state, area, zone);
        }
    }
}

/// Shows where a cast will land, first at the time `lands`. Returns the slot of its first zone.
pub(crate) fn telegraph(
    ctx: &Context,
    state: &mut State,
    source: UnitId,
    cast: &Cast,
    lands: Millis,
) -> Option<u32> {
    let mut first = None;
    aim(ctx, state, source, cast.intent, |state, area, zone| {
        let (lands, ends) = (lands + area.delay, cast.ends + area.delay + area.lingers);
        if let Some(slot) = add(state, Zone { lands, ends, of_cast: true, ..zone }) {
            announce(ctx, state, slot);
            first.get_or_insert(slot);
        }
    });
    first
}

/// Lands an area that had no telegraph during its cast, at the time `lands`.
pub(crate) fn land_new(
    ctx: &Context,
    state: &mut State,
    source: UnitId,
    intent: Intent,
    lands: Millis,
    (depth, snapshot): (u8, u32),
) {
    aim(ctx, state, source, intent, |state, area, zone| {
        land(ctx, state, Zone { lands, ends: lands + area.lingers, depth, snapshot, ..zone }, true);
    });
}

/// Lands a cast, or one tick of a channel, where its telegraphs are.
pub(crate) fn land_telegraphs(
    ctx: &Context,
    state: &mut State,
    source: UnitId,
    cast: &Cast,
    lands: Millis,
) {
    let area = &state.units[source].ability(ctx, cast.intent.ability).area;
    let ends = lands + area.as_ref().map_or(0, |area| area.lingers);
    // Landing only adds zones to the end of the list, and removes none.
    for index in 0..state.units[source].combat().zones.len() {
        let slot = state.units[source].combat().zones[index];
        if let Some(&zone) = state.zones.get(slot).filter(|zone| zone.of_cast) {
            // Later ticks of a channel give no new warning, so nobody is `Caught` by them.
            let since = if cast.ticks.unwrap_or(0) == 0 { zone.since } else { state.now };
            land(
                ctx,
                state,
                Zone { since, lands, ends, of_cast: false, snapshot: cast.snapshot, ..zone },
                false,
            );
        }
    }
}

/// Strikes with a zone that lands and ends now, or else leaves it on the ground with a timer.
fn land(ctx: &Context, state: &mut State, zone: Zone, is_new: bool) {
    if zone.ends == state.now {
        strike(ctx, state, &zone);
    } else if let Some(slot) = add(state, zone) {
        if is_new {
            announce(ctx, state, slot);
        }
        set_timer(state, slot, zone.lands, Timer::Zone);
    }
    if zone.repeats_left > 0 {
        add_next_landing(ctx, state, &zone);
    }
}

/// Adds the next landing of a repeating area. It stays hidden until `delay` before it lands.
fn add_next_landing(ctx: &Context, state: &mut State, zone: &Zone) {
    let area = state.units[zone.source].ability(ctx, zone.ability).area.as_ref();
    let Some((area, repeat)) = area.and_then(|area| Some((area, area.repeat.as_ref()?))) else {
        return;
    };
    let lands = zone.lands + repeat.every;
    let since = (lands - area.delay).max(state.now + 1);
    let next = Zone {
        footprint: repeat.next(zone.footprint),
        since,
        lands,
        ends: lands + area.lingers,
        repeats_left: zone.repeats_left - 1,
        turn: zone.turn.map(|turn| turn.turned(repeat.turn)),
        ..*zone
    };
    if let Some(slot) = add(state, next) {
        set_timer(state, slot, since, Timer::ShowZone);
        if zone.lands == zone.since {
            // The first landing gave no warning, but the rest of the pattern can now be foreseen.
            alerts::alert_opponents(ctx, state, zone.source);
        }
    }
}

/// Handles `Timer::ShowZone`: shows the next landing of a repeating area, and adds the one after.
pub(crate) fn show(ctx: &Context, state: &mut State, source: UnitId, slot: u32, serial: u32) {
    let Some(zone) = find(state, source, slot, serial) else { return };
    announce(ctx, state, slot);
    set_timer(state, slot, zone.lands, Timer::Zone);
    if zone.repeats_left > 0 {
        add_next_landing(ctx, state, &zone);
    }
}

fn find(state: &State, source: UnitId, slot: u32, serial: u32) -> Option<Zone> {
    state.zones.get(slot).filter(|zone| (zone.source, zone.serial) == (source, serial)).copied()
}

fn set_timer(state: &mut State, slot: u32, at: Millis, timer: fn(u32, u32) -> Timer) {
    if let Some(zone) = state.zones.get(slot) {
        state.timers.set(at, zone.source, timer(slot, zone.serial));
    }
}

/// Adds a zone to the world. Returns its slot, or `None` if its source has too many zones.
fn add(state: &mut State, zone: Zone) -> Option<u32> {
    if state.units[zone.source].combat().zones.len() >= limits::ZONES_PER_UNIT {
        state.report_limit(zone.source, Limit::Zones);
        return None;
    }
    let serial = state.units[zone.source].next_serial();
    let slot = state.zones.add(Zone { serial, ..zone });
    state.notify_of_zone(&zone);
    state.units.combat(zone.source).zones.push(slot);
    Some(slot)
}

/// Emits a zone's `Telegraph`, and alerts the teams that need a plan for it.
fn announce(ctx: &Context, state: &mut State, slot: u32) {
    let Some(&zone) = state.zones.get(slot) else { return };
    let Zone { source, ability, aimed_at: target, footprint: area, lands, ends, .. } = zone;
    state.emit(EventKind::Telegraph {
        source,
        target,
        ability,
        area,
        lands_ms: lands,
        ends_ms: ends,
    });
    alerts::on_zone(ctx, state, &zone);
}

pub(crate) fn remove(state: &mut State, slot: u32) {
    if let Some(zone) = state.zones.remove(slot) {
        state.units.combat(zone.source).zones.retain(|&other| other != slot);
    }
}

/// Removes the telegraphs of a unit's cast.
pub(crate) fn remove_telegraphs(state: &mut State, source: UnitId) {
    for index in (0..state.units[source].combat().zones.len()).rev() {
        let slot = state.units[source].combat().zones[index];
        if state.zones.get(slot).is_some_and(|zone| zone.of_cast) {
            remove(state, slot);
        }
    }
}

/// Delays the telegraphs of a unit's cast, as spell pushback does.
pub(crate) fn delay_telegraphs(state: &mut State, source: UnitId, delay: Millis) {
    for &slot in &state.units[source].combat().zones {
        if let Some(zone) = state.zones.get_mut(slot).filter(|zone| zone.of_cast) {
            (zone.lands, zone.ends) = (zone.lands + delay, zone.ends + delay);
        }
    }
}

/// Moves every zone that follows or chases a unit, by one step.
#[inline]
pub(crate) fn advance(defs: &Definitions, state: &mut State) {
    for index in 0..state.zones.moving().len() {
        let slot = state.zones.moving()[index];
        if let Some(footprint) = state.zones.get(slot).and_then(|zone| moved(defs, state, zone)) {
            state.zones.place(slot, footprint);
        }
    }
}

/// Where a zone is now, as it follows or chases its target. `None` if it stays.
#[inline(never)]
fn moved(defs: &Definitions, state: &State, zone: &Zone) -> Option<Footprint> {
    let source = &state.units[zone.source];
    let area = source.ability(defs, zone.ability).area.as_ref()?;
    let target = state.units.living(zone.aimed_at?)?.at(state.now);
    let mut footprint = zone.footprint;
    if let Some(speed) = area.chases {
        footprint.origin = footprint.origin.stepped(target, speed * state.seconds_to_walk());
        return (zone.since <= state.now).then_some(footprint);
    } else if area.shape.is_frontal() && area.at.is_empty() {
        footprint.origin = source.at(state.now);
    }
    (zone.of_cast || state.now <= zone.lands)
        .then(|| areas::following(footprint, target, zone.turn.unwrap_or_default()))
}

/// Handles `Timer::Zone`: hits the units in a zone, then schedules its next tick. The zone is
/// removed instead if it has expired, or is a trap that has been triggered.
pub(crate) fn tick(ctx: &Context, state: &mut State, source: UnitId, slot: u32, serial: u32) {
    let Some(zone) = find(state, source, slot, serial) else { return };
    let struck = strike(ctx, state, &zone);
    let area = state.units[source].ability(ctx, zone.ability).area.as_ref();
    let next = area.filter(|area| !(area.trap && struck)).map(|area| state.now + area.every);
    match next.filter(|&next| next <= zone.ends) {
        Some(next) => state.timers.set(next, source, Timer::Zone(slot, serial)),
        None => remove(state, slot),
    }
}

/// Queues an impact for each unit that a zone hits, up to its target cap, and a tower's `unmet`
/// effects if those are too few. Returns whether it hit any.
fn strike(ctx: &Context, state: &mut State, zone: &Zone) -> bool {
    let ability = &*state.units[zone.source].resolved_ability(ctx, zone.ability);
    let Some(area) = &ability.area else { return false };
    let (side, origin, now) = (ability.area_side(), zone.footprint.origin, state.now);
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let source = &state.units[zone.source];
        let meets_gaze = |unit| {
            areas::faces(state, unit, areas::gaze_source(state, zone.source, area, &zone.footprint))
        };
        state.units.near(origin, area.shape.reach() + ctx.largest_radius, now, |unit| {
            if relations::is_on_side(state, side, source, unit)
                && (side == Side::Allies || !leftovers::spares(source, unit, zone.since))
                && bodies::is_hit(ctx, &zone.footprint, unit, unit.at(now))
                && (!area.gaze || meets_gaze(unit))
                && (!ability.needs_sight || ctx.terrain.sees(origin, unit.at(now)))
            {
                list.push(unit.id);
            }
        });
    };
    // `Caught` reports a failure to dodge, so it needs a warning: only the first hit of a harmful
    // area that was visible beforehand counts, and only if nobody was meant to be in it.
    let was_telegraphed = !area.trap
        && side == Side::Foes
        && zone.since < now
        && zone.lands == now
        && !area.is_soaked()
        && (area.gaze
            || !areas::is_inescapable(&ctx.terrain, &zone.footprint, ability.needs_sight));
    let is_caught = |unit: &Unit| {
        was_telegraphed && !zone.is_tanked_by(unit, area, now) && !zone.follows(unit, area)
    };
    let impact = Impact {
        depth: zone.depth,
        snapshot: zone.snapshot,
        point: Some(origin),
        ..Impact::new(zone.source, zone.source, ability.effects, Origin::Ability(zone.ability))
    };

    let mut count = 0;
    state.with_nearest((area.max_targets as usize, origin), gather, |state, targets| {
        count = targets.len() as u32;
        let scale = if area.split { 1.0 / f64::from(count) } else { 1.0 };
        for &target in targets {
            if is_caught(&state.units[target]) {
                state.emit(EventKind::Caught { unit: target, ability: zone.ability });
            }
            state.queue_impact(Impact {
                target,
                part: Part::Hit,
                scale,
                hits: count as u16,
                ..impact
            });
        }
    });
    if count < area.needs {
        state.emit(EventKind::Unmet {
            source: zone.source,
            ability: zone.ability,
            missing: area.needs - count,
            point: origin,
        });
        state.queue_impact(Impact {
            effects: area.unmet,
            depth: zone.depth + 1,
            hits: count as u16,
            ..impact
        });
    }
    count > 0
}
