//! The bound on every queue and loop of a running world. Reaching one is an event or a refusal,
//! never a crash. A later release may raise one. Those that only ration a step's effort are hidden,
//! as the way of rationing may change.

use crate::id::Millis;
use crate::word::words;

/// Effects that cause effects, through procs, triggers and `cast`, go this deep.
pub const CHAIN_DEPTH: u8 = 8;
/// Effect lists and timers in one step, on top of [`WORK_PER_AWAKE_UNIT`].
#[doc(hidden)]
pub const WORK_PER_STEP: u64 = 20_000;
/// What each awake unit adds to [`WORK_PER_STEP`].
#[doc(hidden)]
pub const WORK_PER_AWAKE_UNIT: u64 = 16;
/// Units that `foes()` and `allies()` look at in one step. After that they count nobody.
#[doc(hidden)]
pub const GLANCES_PER_STEP: u64 = 2_000_000;
/// Units in a world.
pub const UNITS: usize = 1_000_000;
/// Teams that a host adds to a world.
pub const TEAMS: usize = 1_000_000;
/// Milliseconds that one call lets pass: an hour.
pub const ADVANCE: Millis = 3_600_000;
/// Milliseconds that a game has to walk a unit home, before it is put there: a minute.
pub const WAY_HOME: Millis = 60_000;
/// Summons of one owner at a time, corpses included.
pub const SUMMONS_PER_UNIT: usize = 64;
/// Summons of one team at a time, corpses included.
pub const SUMMONS_PER_TEAM: usize = 256;
/// Auras on one unit.
pub const AURAS_PER_UNIT: usize = 64;
/// Telegraphs and ground areas of one unit at a time.
pub const ZONES_PER_UNIT: usize = 64;
/// Units that one area hits: the nearest to its centre.
pub const AREA_TARGETS: u32 = 256;
/// Enemies that share the threat of one heal.
#[doc(hidden)]
pub const WITNESSES: usize = 32;
/// Units that one look around acts on: the nearest. It is also the most opponents that a unit with a
/// behaviour takes on of its own accord.
#[doc(hidden)]
pub const NOTICED: usize = 32;
/// A unit that is fighting lets a thought pass between looks for each so many units in its range.
/// One with so many opponents waits four times as long, and borrows no more.
#[doc(hidden)]
pub const CROWD: usize = 16;
/// A unit with [`CROWD`] opponents calls for help at every second blow if its team has twice this
/// many members, at every third with three times, and so on.
#[doc(hidden)]
pub const EARSHOT: usize = 4;
/// The largest amount of health, damage or healing.
pub const AMOUNT: i64 = 1_000_000_000_000;
/// The largest coordinate, in metres.
pub const COORDINATE: f32 = 100_000.0;
/// Gambits in one list, and triggers in one script.
pub const LINES: usize = 64;

words! {
    /// A limit that a running world reached. What lay beyond it was dropped.
    Limit {
        ChainDepth "chain_depth" "a chain of procs went too deep",
        Work "work" "too much happened in one step",
        Summons "summons" "there are too many summons",
        Auras "auras" "a unit has too many auras",
        Zones "zones" "a unit has too many ground areas",
    }
}
