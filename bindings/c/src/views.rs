//! Looking at a world. Text that it gives out lasts as long as the world.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use holdthreat::{AuraView, OpponentView, Refusal, Shape, UnitView, Walk, Word, World, ZoneView};

use crate::convert::{self, HtPoint, HtTeam, HtText, HtUnit, bits, give, list};
use crate::session::{HtWorld, Session};
use crate::status::{HtStatus, Outcome};

/// A unit as it is now.
#[repr(C)]
pub struct HtUnitState {
    /// Its kind.
    pub kind: *const c_char,
    /// `tank`, `healer`, `melee`, `ranged`, or null.
    pub role: *const c_char,
    /// Its health. 0 for the dead.
    pub health: i64,
    /// The most that it can have.
    pub max_health: i64,
    /// Its target.
    pub target: HtUnit,
    /// Why its threat table chose that one, as a stable word such as `overtaken`. Null if no table has the say.
    pub reason: *const c_char,
    /// Whoever summoned it.
    pub owner: HtUnit,
    /// The ability that it is casting, or null.
    pub casting: *const c_char,
    /// When that began.
    pub cast_started_ms: i64,
    /// When it is free of it.
    pub cast_ends_ms: i64,
    /// The time until its global cooldown ends.
    pub global_cooldown_ms: i64,
    /// Where it is.
    pub position: HtPoint,
    /// Where it looks, anticlockwise from east.
    pub degrees: f32,
    /// Metres a second, and 0 while it cannot walk where it likes.
    pub speed: f32,
    /// Its team.
    pub team: HtTeam,
    /// Whether it is fighting or being fought.
    pub in_combat: bool,
}

/// A unit's wish to walk.
#[repr(C)]
pub struct HtWalk {
    /// Who.
    pub unit: HtUnit,
    /// Where to.
    pub to: HtPoint,
    /// Metres a second.
    pub speed: f32,
}

/// An entry of a unit's threat table.
#[repr(C)]
pub struct HtOpponent {
    /// Who.
    pub unit: HtUnit,
    /// Its threat.
    pub threat: f64,
    /// That as a share of what would pull, or -1 if nothing would.
    pub meter: f64,
}

/// An aura on a unit.
#[repr(C)]
pub struct HtAura {
    /// Its name.
    pub name: *const c_char,
    /// Who applied it last.
    pub source: HtUnit,
    /// When it runs out, or -1 for never.
    pub ends_ms: i64,
    /// Its stacks.
    pub stacks: u32,
}

/// A telegraph or a lingering area.
#[repr(C)]
pub struct HtZone {
    /// Its ability.
    pub ability: *const c_char,
    /// `circle`, `ring`, `cone` or `line`.
    pub shape: *const c_char,
    /// Whose it is.
    pub source: HtUnit,
    /// When it first strikes.
    pub lands_ms: i64,
    /// When it last strikes.
    pub ends_ms: i64,
    /// Its centre, or where a cone or a line starts.
    pub origin: HtPoint,
    /// Where a cone or a line points, anticlockwise from east.
    pub degrees: f32,
    /// Its radius, or a line's length.
    pub reach: f32,
    /// The radius of a ring's hole, a cone's angle in degrees, or a line's width.
    pub breadth: f32,
}

fn view(world: &World, unit: HtUnit) -> Outcome<UnitView<'_>> {
    Ok(world.unit(convert::unit(unit)?).ok_or(Refusal::UnknownUnit)?)
}

/// The time since the world began.
#[unsafe(no_mangle)]
pub extern "C" fn ht_now(world: HtWorld, ms: Option<&mut MaybeUninit<i64>>) -> HtStatus {
    world.with(|session| give(ms, || Ok(session.world.now())))
}

/// `win`, `wipe` or `timeout` once the fight is decided, and until then null.
#[unsafe(no_mangle)]
pub extern "C" fn ht_outcome(
    world: HtWorld,
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> HtStatus {
    world.with(|Session { world, words, .. }| {
        give(out, || Ok(words.optional(world.outcome().map(Word::name))))
    })
}

/// Finds a unit by its name in the content, or as `archer#2`. It looks at them all.
#[unsafe(no_mangle)]
pub extern "C" fn ht_find_unit(
    world: HtWorld,
    name: HtText,
    out: Option<&mut MaybeUninit<HtUnit>>,
) -> HtStatus {
    world.with(|session| {
        give(out, || Ok(session.world.find(name.get()?).ok_or(Refusal::UnknownUnit)?.to_bits()))
    })
}

/// A unit, alive or dead.
#[unsafe(no_mangle)]
pub extern "C" fn ht_unit(
    world: HtWorld,
    unit: HtUnit,
    out: Option<&mut MaybeUninit<HtUnitState>>,
) -> HtStatus {
    world.with(|Session { world, words, .. }| {
        let (unit, content) = (view(world, unit)?, world.content());
        give(out, || {
            Ok(HtUnitState {
                kind: words.get(content.name(unit.kind())),
                role: words.optional(unit.role().map(Word::name)),
                health: unit.health(),
                max_health: unit.max_health(),
                target: bits(unit.target()),
                reason: words.optional(unit.reason().map(|reason| reason.name())),
                owner: bits(unit.owner()),
                casting: words.optional(unit.cast().map(|cast| content.name(cast.ability))),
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

/// How much of a resource a unit has, and can have. Both are 0 if it has none.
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
        give(amount, || Ok(held)).and_then(|()| give(most, || Ok(max)))
    })
}

/// The time until a unit has a charge of an ability.
#[unsafe(no_mangle)]
pub extern "C" fn ht_cooldown(
    world: HtWorld,
    unit: HtUnit,
    ability: HtText,
    ms: Option<&mut MaybeUninit<i64>>,
) -> HtStatus {
    world.with(|Session { world, .. }| {
        give(ms, || Ok(view(world, unit)?.cooldown(ability.id(world.content(), "ability")?)))
    })
}

/// Lists every unit.
///
/// # Safety
/// `out` must have room for `room`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_units(
    world: HtWorld,
    out: *mut HtUnit,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    // SAFETY: the caller's.
    world.with(|session| unsafe {
        list(session.world.units().map(|unit| unit.id().to_bits()), out, room, count)
    })
}

/// Lists the units that may have changed in the last `ht_step` or `ht_advance`, or by calls before and
/// since. All others are as they were, so a game that mirrors the world need only read these.
///
/// # Safety
/// `out` must have room for `room`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_changed_units(
    world: HtWorld,
    out: *mut HtUnit,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    // SAFETY: the caller's.
    world.with(|session| unsafe {
        list(session.world.changed_units().map(|unit| unit.id().to_bits()), out, room, count)
    })
}

/// Lists everyone who wishes to walk. The rest should stand still.
///
/// # Safety
/// `out` must have room for `room`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_walks(
    world: HtWorld,
    out: *mut HtWalk,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    let walk = |Walk { unit, to, speed, .. }| HtWalk { unit: unit.to_bits(), to: to.into(), speed };
    // SAFETY: the caller's.
    world.with(|session| unsafe { list(session.world.walks().map(walk), out, room, count) })
}

/// Lists a unit's threat table.
///
/// # Safety
/// `out` must have room for `room`.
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
        // SAFETY: the caller's.
        unsafe { list(opponents, out, room, count) }
    })
}

/// Lists a unit's auras, oldest first.
///
/// # Safety
/// `out` must have room for `room`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_auras(
    world: HtWorld,
    unit: HtUnit,
    out: *mut HtAura,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    world.with(|Session { world, words, .. }| {
        let auras =
            view(world, unit)?.auras().map(|AuraView { aura, source, stacks, ends, .. }| HtAura {
                name: words.get(world.content().name(aura)),
                source: source.to_bits(),
                ends_ms: ends.unwrap_or(-1),
                stacks,
            });
        // SAFETY: the caller's.
        unsafe { list(auras, out, room, count) }
    })
}

/// Lists the telegraphs and lingering areas.
///
/// # Safety
/// `out` must have room for `room`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_zones(
    world: HtWorld,
    out: *mut HtZone,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HtStatus {
    world.with(|Session { world, words, .. }| {
        let zones =
            world.zones().map(|ZoneView { source, ability, footprint, lands, ends, .. }| {
                let (shape, reach, breadth) = match footprint.shape {
                    Shape::Ring { inner, outer } => ("ring", outer, inner),
                    Shape::Cone { radius, edge } => ("cone", radius, 2.0 * edge.degrees().abs()),
                    Shape::Line { length, width } => ("line", length, width),
                    round => ("circle", round.reach(), 0.0),
                };
                HtZone {
                    ability: words.get(world.content().name(ability)),
                    shape: words.get(shape),
                    source: source.to_bits(),
                    lands_ms: lands,
                    ends_ms: ends,
                    origin: footprint.origin.into(),
                    degrees: footprint.heading.degrees(),
                    reach,
                    breadth,
                }
            });
        // SAFETY: the caller's.
        unsafe { list(zones, out, room, count) }
    })
}
