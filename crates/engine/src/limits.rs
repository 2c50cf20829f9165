//! The hard limits on every queue and loop of a running world. Reaching one causes an event or a
//! refusal, never a crash. A later release may raise a limit. Those that only budget the work of a
//! step are hidden from the docs, because the way of budgeting may change.

use crate::id::Millis;
use crate::word::words;

/// The longest chain of effects that cause other effects, through procs, triggers and `cast`.
pub const CHAIN_DEPTH: u8 = 8;
/// The base work budget of one step. Each effect list, effect and timer costs 1.
#[doc(hidden)]
pub const WORK_PER_STEP: u64 = 20_000;
/// What each awake unit adds to [`WORK_PER_STEP`].
#[doc(hidden)]
pub const WORK_PER_AWAKE_UNIT: u64 = 16;
/// The most units that `foes()` and `allies()` in formulas may examine in one step. Beyond that
/// they have no value: a comparison with them is false, and an amount is 0.
#[doc(hidden)]
pub const QUERIED_UNITS_PER_STEP: u64 = 2_000_000;
/// The most units in a world.
pub const UNITS: usize = 1_000_000;
/// The most teams that a host can add to a world.
pub const TEAMS: usize = 1_000_000;
/// The most time that one call can advance a world, in milliseconds: an hour.
pub const ADVANCE: Millis = 3_600_000;
/// The time that a host has to walk a returning unit home before the engine teleports it there, in
/// milliseconds: a minute.
pub const WAY_HOME: Millis = 60_000;
/// The most summons that one owner can have at a time, corpses included.
pub const SUMMONS_PER_UNIT: usize = 64;
/// The most summons that one team can have at a time, corpses included.
pub const SUMMONS_PER_TEAM: usize = 256;
/// The most auras on one unit.
pub const AURAS_PER_UNIT: usize = 1024;
/// The most telegraphs and ground areas that one unit can have at a time.
pub const ZONES_PER_UNIT: usize = 256;
/// The most units of one team that its AI plans boss mechanics for. Any others only dodge.
pub const PLANNED_UNITS: usize = 100;
/// The most units that one AoE can hit. Those nearest to its centre are chosen.
pub const AREA_TARGETS: u32 = 256;
/// The most enemies that take threat from one heal, or from one payment of a cost.
#[doc(hidden)]
pub const HEAL_THREAT_ENEMIES: usize = 32;
/// The most units that one perception scan acts on, nearest first. It is also the most opponents
/// that a unit with a behaviour takes on without being attacked.
#[doc(hidden)]
pub const PERCEIVED_PER_SCAN: usize = 32;
/// The crowd size at which perception is throttled. A fighting unit waits one thought between scans
/// for every `CROWD` units in range. With `CROWD` opponents or more, it waits four times as long
/// and stops borrowing aggro from other teams.
#[doc(hidden)]
pub const CROWD: usize = 16;
/// Throttles calls for help. A unit with [`CROWD`] opponents or more calls on about one hit in `n`,
/// where `n` is the size of its team divided by this.
#[doc(hidden)]
pub const HELP_CALL_DIVISOR: usize = 4;
/// How far beyond its aggro radius a fighting unit looks for those who may come into it, in metres.
pub(crate) const SCAN_MARGIN: f32 = 15.0;
/// The largest amount of health, damage or healing.
pub const AMOUNT: i64 = 1_000_000_000_000;
/// The longest time that a formula or a modifier can give a cast, a cooldown or an aura, in
/// milliseconds: a year.
pub const DURATION: Millis = 365 * 24 * 3_600_000;
/// The highest level.
pub const LEVEL: i32 = 10_000;
/// The most items, talents, learnt abilities or own statistics that one unit can be given, of each.
pub const SHEET_ENTRIES: usize = 1024;
/// The most parts, and the most modifiers of each sort, that a rolled item can have.
pub const ITEM_PARTS: usize = 64;
/// The most characters in a name that the game gives a unit or an item.
pub const NAME: usize = 200;
/// The most units that get credit for one death.
pub const CONTRIBUTORS: usize = 1000;
/// The largest exported character, in bytes.
pub const CHARACTER_BYTES: usize = 16 << 20;
/// The largest coordinate, in metres.
pub const COORDINATE: f32 = 100_000.0;
/// The most waypoints in a route.
pub const WAYPOINTS: usize = 4096;
/// The most gambits in one list, and triggers in one script.
pub const LINES: usize = 64;

words! {
    /// A limit that a running world reached. Whatever exceeded it was dropped.
    Limit {
        ChainDepth "chain_depth" "a chain of procs went too deep",
        Work "work" "too much happened in one step",
        Summons "summons" "there are too many summons",
        Auras "auras" "a unit has too many auras",
        Zones "zones" "a unit has too many ground areas",
    }
}
