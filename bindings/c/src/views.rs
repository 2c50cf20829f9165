//! Read-only queries of a world. The strings that they return are valid until the world is freed.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use holdthreat::{AuraView, OpponentView, Refusal, Shape, UnitView, Walk, Word, World, ZoneView};

use crate::convert::{self, HtPoint, HtTeam, HtText, HtUnit, bits, list, write_result};
use crate::session::{HtWorld, Session};
use crate::status::{CallResult, HtStatus, c_text};

/// A snapshot of one unit, from `ht_unit`.
#[repr(C)]
pub struct HtUnitState {
    /// The unit's kind: the name of its entry in the content's `[units]`.
    pub kind: *const c_char,
    /// The unit's party role: `tank`, `healer`, `melee` or `ranged`. Null if it has none.
    pub role: *const c_char,
    /// The unit's current health, which is 0 if it is dead.
    pub health: i64,
    /// The unit's maximum health.
    pub max_health: i64,
    /// The unit's current target, or 0.
    pub target: HtUnit,
    /// Why the unit's threat table chose or kept its target, as a stable name such as `overtaken`.
    /// Null if the unit does not pick targets by threat and no taunt or fixate is forcing one.
    pub reason: *const c_char,
    /// The unit that summoned this one, or 0.
    pub owner: HtUnit,
    /// The name of the ability that the unit is casting or channelling, or null.
    pub casting: *const c_char,
    /// The world time at which the cast started, or 0 if there is no cast.
    pub cast_started_ms: i64,
    /// The world time at which the cast, including any channel, ends. 0 if there is no cast.
    pub cast_ends_ms: i64,
    /// The time left on the unit's global cooldown (GCD), or 0 if it is not running.
    pub global_cooldown_ms: i64,
    /// The unit's position.
    pub position: HtPoint,
    /// The direction that the unit faces, in degrees anticlockwise from east.
    pub degrees: f32,
    /// The unit's movement speed in metres per second, or 0 while it is dead or crowd control stops
    /// it from walking freely.
    pub speed: f32,
    /// The unit's team.
    pub team: HtTeam,
    /// Whether the unit is in combat, either attacking or being attacked.
    pub in_combat: bool,
}

/// A unit's request to move, which the game carries out in a world created with `HT_HOSTED`.
#[repr(C)]
pub struct HtWalk {
    /// The unit that wants to move.
    pub unit: HtUnit,
    /// The point to walk towards. After `ht_set_level` this is the final goal, and the game finds
    /// the path. In the content's arena it is the next corner of the path.
    pub to: HtPoint,
    /// The speed to walk at, in metres per second.
    pub speed: f32,
}

/// One entry of a unit's threat table: another unit that it is hostile to.
#[repr(C)]
pub struct HtOpponent {
    /// The opponent's id.
    pub unit: HtUnit,
    /// The opponent's threat.
    pub threat: f64,
    /// The opponent's threat as a fraction of what would pull aggro, for a threat meter. It is -1
    /// unless the unit picks its targets by threat and has a target.
    pub meter: f64,
}

/// An aura (a buff or a debuff) that is active on a unit.
#[repr(C)]
pub struct HtAura {
    /// The aura's name.
    pub name: *const c_char,
    /// The unit that most recently applied the aura.
    pub source: HtUnit,
    /// The world time at which the aura expires, or -1 if it has no duration.
    pub ends_ms: i64,
    /// The current number of stacks.
    pub stacks: u32,
}

/// An area effect on the ground: a telegraph, or an area that lingers.
#[repr(C)]
pub struct HtZone {
    /// The name of the ability that created the area.
    pub ability: *const c_char,
    /// The area's shape: `circle`, `ring`, `cone`, `line`, `rectangle`, `cross` or `arc`.
    pub shape: *const c_char,
    /// The unit that cast the ability.
    pub source: HtUnit,
    /// The world time of the area's first hit.
    pub lands_ms: i64,
    /// The world time of the area's last hit.
    pub ends_ms: i64,
    /// The centre of a circle or a ring, or the point where a cone or a line starts.
    pub origin: HtPoint,
    /// The direction of a cone or a line, in degrees anticlockwise from east.
    pub degrees: f32,
    /// The outer radius of a round shape, or the length of a straight one.
    pub reach: f32,
    /// The inner radius of a ring, the full angle of a cone or an arc in degrees, or the width of a
    /// straight shape. 0 for a circle.
    pub breadth: f32,
}

/// What a unit should do about a coming boss mechanic, from `ht_callout`.
#[repr(C)]
pub struct HtCallout {
    /// What to do, such as `stack` or `look_away`. Null if nothing is asked of the unit.
    pub advice: *const c_char,
    /// The callout in words, such as "Stack on Cleric". It is valid until the next `ht_callout`.
    pub text: *const c_char,
    /// The name of the ability or the aura that is coming.
    pub by: *const c_char,
    /// The unit to stack on or to get away from, or 0.
    pub with: HtUnit,
    /// The world time at which the mechanic hits.
    pub lands_ms: i64,
    /// The safe place to stand. It is meaningful only if `has_spot` is true.
    pub spot: HtPoint,
    /// Whether it matters where the unit stands.
    pub has_spot: bool,
}

fn view(world: &World, unit: HtUnit) -> CallResult<UnitView<'_>> {
    Ok(world.unit(convert::unit(unit)?).ok_or(Refusal::UnknownUnit)?)
}

/// Gets the world time: the milliseconds simulated since the world was created.
#[unsafe(no_mangle)]
pub extern "C" fn ht_now(world: HtWorld, ms: Option<&mut MaybeUninit<i64>>) -> HtStatus {
    world.with(|session| write_result(ms, || Ok(session.world.now())))
}

/// Gets how the fight ended: `win`, `wipe` or `timeout`, or null while it is undecided.
#[unsafe(no_mangle)]
pub extern "C" fn ht_outcome(
    world: HtWorld,
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> HtStatus {
    world.with(|Session { world, strings, .. }| {
        write_result(out, || Ok(strings.optional(world.outcome().map(Word::name))))
    })
}

/// Finds a unit by its name in the content. A unit that was spawned later is named by its kind and
/// a number, such as `archer#2`. This searches every unit, so keep the id instead of calling it
/// each frame.
#[unsafe(no_mangle)]
pub extern "C" fn ht_find_unit(
    world: HtWorld,
    name: HtText,
    out: Option<&mut MaybeUninit<HtUnit>>,
) -> HtStatus {
    world.with(|session| {
        write_result(out, || {
            Ok(session.world.find(name.get()?).ok_or(Refusal::UnknownUnit)?.to_bits())
        })
    })
}

/// Gets the current state of a unit, alive or dead.
#[unsafe(no_mangle)]
pub extern "C" fn ht_unit(
    world: HtWorld,
    unit: HtUnit,
    out: Option<&mut MaybeUninit<HtUnitState>>,
) -> HtStatus {
    world.with(|Session { world, strings, .. }| {
        let (unit, content) = (view(world, unit)?, world.content());
        write_result(out, || {
            Ok(HtUnitState {
                kind: strings.get(content.name(unit.kind())),
                role: strings.optional(unit.role().map(Word::name)),
                health: unit.health(),
                max_health: unit.max_health(),
                target: bits(unit.target()),
                reason: strings.optional(unit.reason().map(|reason| reason.name())),
                owner: bits(unit.owner()),
                casting: strings.optional(unit.cast().map(|cast| content.name(cast.ability))),
                cast_started_ms: unit.cast().map_or(0, |cast| cast.started),
                cast_ends_ms: unit.cast().map_or(0, |cast| cast.ends),
                global_cooldown_ms: unit.global_cooldown(),
                position: unit.position().into(),
                degrees: unit.facing().degrees(),
                speed: unit.speed(),
                team: unit.team().to_bits(),
                in_combat: unit.in_combat(),
            })
        })
    })
}

/// Gets what the team's plan asks of a unit next, to show to its player.
#[unsafe(no_mangle)]
pub extern "C" fn ht_callout(
    world: HtWorld,
    unit: HtUnit,
    out: Option<&mut MaybeUninit<HtCallout>>,
) -> HtStatus {
    world.with(|Session { world, strings, callout_text, .. }| {
        let unit = view(world, unit)?;
        let callout = unit.callout();
        let spot = callout.and_then(|it| it.spot);
        *callout_text = c_text(&callout.map(|it| unit.callout_text(&it)).unwrap_or_default());
        write_result(out, || {
            Ok(HtCallout {
                advice: strings.optional(callout.map(|it| it.advice.name())),
                text: callout_text.as_ptr(),
                by: strings.optional(callout.map(|it| world.content().origin_name(it.by))),
                with: bits(callout.and_then(|it| it.with)),
                lands_ms: callout.map_or(0, |it| it.lands),
                spot: spot.unwrap_or_default().into(),
                has_spot: spot.is_some(),
            })
        })
    })
}

/// Gets the current amount of one of a unit's resources in `amount`, and its maximum in `most`.
/// Both are 0 if the unit does not have that resource.
#[unsafe(no_mangle)]
pub extern "C" fn ht_resource(
    world: HtWorld,
    unit: HtUnit,
    resource: HtText,
    amount: Option<&mut MaybeUninit<i64>>,
    most: Option<&mut MaybeUninit<i64>>,
) -> HtStatus {
    world.with(|Session { world, .. }| {
        let id = resource.id(world.content(), "resource")?;
        let pool = view(world, unit)?.resources().find(|pool| pool.resource == id);
        let (held, max) = pool.map_or((0, 0), |pool| (pool.amount, pool.max));
        write_result(amount, || Ok(held)).and_then(|()| write_result(most, || Ok(max)))
    })
}

/// Gets the time left until a unit has a charge of an ability, or 0 if it has one now.
#[unsafe(no_mangle)]
pub extern "C" fn ht_cooldown(
    world: HtWorld,
    unit: HtUnit,
    ability: HtText,
    ms: Option<&mut MaybeUninit<i64>>,
) -> HtStatus {
    world.with(|Session { world, .. }| {
        write_result(
            ms,
            || Ok(view(world, unit)?.cooldown(ability.id(world.content(), "ability")?)),
        )
    })
}

/// Lists the id of every unit, alive or dead.
///
/// # Safety
/// `out` must have space for `room` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_units(
    world: HtWorld,
    out: *mut HtUnit,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    // SAFETY: the caller upholds this function's `# Safety` contract.
    world.with(|session| unsafe {
        list(session.world.units().map(|unit| unit.id().to_bits()), out, room, count)
    })
}

/// Lists the units that may have changed in the last `ht_step` or `ht_advance`, in the calls that
/// led up to it, or in any made since. Every other unit is exactly as it was, so a game that
/// mirrors the world need only read these. Removed units are reported by `despawned` events.
///
/// # Safety
/// `out` must have space for `room` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_changed_units(
    world: HtWorld,
    out: *mut HtUnit,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    // SAFETY: the caller upholds this function's `# Safety` contract.
    world.with(|session| unsafe {
        list(session.world.changed_units().map(|unit| unit.id().to_bits()), out, room, count)
    })
}

/// Lists the move request of every unit that wants to walk. A unit that is not listed should stand
/// still.
///
/// # Safety
/// `out` must have space for `room` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_walks(
    world: HtWorld,
    out: *mut HtWalk,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    let walk = |Walk { unit, to, speed, .. }| HtWalk { unit: unit.to_bits(), to: to.into(), speed };
    // SAFETY: the caller upholds this function's `# Safety` contract.
    world.with(|session| unsafe { list(session.world.walks().map(walk), out, room, count) })
}

/// Lists a unit's threat table: every unit that it is hostile to.
///
/// # Safety
/// `out` must have space for `room` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_opponents(
    world: HtWorld,
    unit: HtUnit,
    out: *mut HtOpponent,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    let opponent = |OpponentView { id, threat, meter, .. }| HtOpponent {
        unit: id.to_bits(),
        threat,
        meter: meter.unwrap_or(-1.0),
    };
    world.with(|session| {
        let opponents = view(&session.world, unit)?.opponents().map(opponent);
        // SAFETY: the caller upholds this function's `# Safety` contract.
        unsafe { list(opponents, out, room, count) }
    })
}

/// Lists the buffs and debuffs on a unit, oldest first.
///
/// # Safety
/// `out` must have space for `room` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_auras(
    world: HtWorld,
    unit: HtUnit,
    out: *mut HtAura,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    world.with(|Session { world, strings, .. }| {
        let auras =
            view(world, unit)?.auras().map(|AuraView { aura, source, stacks, ends, .. }| HtAura {
                name: strings.get(world.content().name(aura)),
                source: source.to_bits(),
                ends_ms: ends.unwrap_or(-1),
                stacks,
            });
        // SAFETY: the caller upholds this function's `# Safety` contract.
        unsafe { list(auras, out, room, count) }
    })
}

/// Lists the telegraphs and lingering areas on the ground.
///
/// # Safety
/// `out` must have space for `room` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_zones(
    world: HtWorld,
    out: *mut HtZone,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    world.with(|Session { world, strings, .. }| {
        let zones =
            world.zones().map(|ZoneView { source, ability, footprint, lands, ends, .. }| {
                let (shape, reach, breadth) = match footprint.shape {
                    Shape::Ring { inner, outer } => ("ring", outer, inner),
                    Shape::Cone { radius, edge } => ("cone", radius, 2.0 * edge.degrees().abs()),
                    Shape::Line { length, width } => ("line", length, width),
                    Shape::Rectangle { length, width } => ("rectangle", length, width),
                    Shape::Cross { length, width } => ("cross", length, width),
                    Shape::Arc { outer, edge, .. } => ("arc", outer, 2.0 * edge.degrees().abs()),
                    round => ("circle", round.reach(), 0.0),
                };
                HtZone {
                    ability: strings.get(world.content().name(ability)),
                    shape: strings.get(shape),
                    source: source.to_bits(),
                    lands_ms: lands,
                    ends_ms: ends,
                    origin: footprint.origin.into(),
                    degrees: footprint.heading.degrees(),
                    reach,
                    breadth,
                }
            });
        // SAFETY: the caller upholds this function's `# Safety` contract.
        unsafe { list(zones, out, room, count) }
    })
}
