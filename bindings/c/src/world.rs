//! Creates a world, advances its time, and manages its units, teams and factions.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use holdthreat::{Point, Politics, Relation, Setup, Spawn, TeamId, World, limits};

use crate::content::HtContent;
use crate::convert::{
    self, HtPoint, HtTeam, HtText, HtUnit, array, enum_value, non_null, write_result,
};
use crate::level::{HtPointQuestion, HtQuestion, HtUnitQuestion, Level, Question};
use crate::session::{HtWorld, Session};
use crate::status::{CallResult, HtStatus, guard};

/// A flag for `ht_world_new`: the game moves the units, and the engine only says where they want to
/// go. See `ht_walks` and `ht_set_position`.
pub const HT_HOSTED: u32 = 1;
/// A flag for `ht_world_new`: the world starts with no units. The content's teams exist, but have
/// no members.
pub const HT_EMPTY: u32 = 2;

/// The relation between two factions, for `ht_set_relation`.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HtRelation {
    /// They cannot harm each other.
    Friend = 0,
    /// They fight only if provoked.
    Neutral = 1,
    /// They are in conflict.
    Enemy = 2,
}

/// Creates a world from `content`. The same content, seed and calls always give the same fight.
/// `flags` is 0, or a bitwise OR of `HT_HOSTED` and `HT_EMPTY`. Free the world with
/// `ht_world_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_world_new(
    content: HtContent,
    seed: u64,
    flags: u32,
    out: Option<&mut MaybeUninit<HtWorld>>,
) -> HtStatus {
    guard(|| {
        if flags & !(HT_HOSTED | HT_EMPTY) != 0 {
            return Err(HtStatus::BadArgument.with_message("a flag is unknown"));
        }
        let mut setup = Setup::new(seed);
        (setup.hosted, setup.empty) = (flags & HT_HOSTED != 0, flags & HT_EMPTY != 0);
        write_result(out, || {
            Ok(Session::new(World::with(non_null(content.get())?, setup)).into_handle())
        })
    })
}

/// Makes the world query the game's own level instead of the content's arena. `sees` answers
/// whether there is line of sight between two points, and `reaches` whether any path leads from one
/// to the other. A null callback always answers true. `user` is passed to both callbacks, which
/// must not call this world.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_level(
    world: HtWorld,
    sees: HtQuestion,
    reaches: HtQuestion,
    user: *mut c_void,
) -> HtStatus {
    let (sees, reaches) = (Question::ForAll(sees), Question::ForAll(reaches));
    set_level(world, Level { sees, reaches, next_waypoint: None, nearest_walkable: None, user })
}

/// Like `ht_set_level`, but each callback is told which unit asks, and there are two more, which may be null.
/// `next_waypoint` gives the first corner of the path from `from` to `to`, so that the AI knows how long a walk is.
/// `nearest_walkable` gives the walkable point nearest to `to`, so that nobody is sent into a wall and the AI
/// seeks cover behind yours.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_level_with_paths(
    world: HtWorld,
    sees: HtUnitQuestion,
    reaches: HtUnitQuestion,
    next_waypoint: HtPointQuestion,
    nearest_walkable: HtPointQuestion,
    user: *mut c_void,
) -> HtStatus {
    let (sees, reaches) = (Question::ForAsker(sees), Question::ForAsker(reaches));
    set_level(world, Level { sees, reaches, next_waypoint, nearest_walkable, user })
}

fn set_level(world: HtWorld, level: Level) -> HtStatus {
    world.with(|session| {
        session.level = Some(level);
        Ok(())
    })
}

/// Turns on or off the keeping of the AI's reasons, for the questions `why` and `explanations` of `ht_ask`. It costs
/// time, and has no effect on the fight.
#[unsafe(no_mangle)]
pub extern "C" fn ht_explain(world: HtWorld, on: bool) -> HtStatus {
    world.with(|session| {
        session.explain(on);
        Ok(())
    })
}

/// Advances to the end of the current simulation step (tick). Read the events with `ht_poll` before
/// time next advances, or they are lost.
#[unsafe(no_mangle)]
pub extern "C" fn ht_step(world: HtWorld) -> HtStatus {
    pass_time(world, |session| _ = session.access().step())
}

/// Advances by `ms` milliseconds, from 0 to an hour. The fight is the same however the time is
/// split between calls, so a variable frame time is safe to pass. Read the events with `ht_poll`
/// before time next advances, or they are lost.
#[unsafe(no_mangle)]
pub extern "C" fn ht_advance(world: HtWorld, ms: i64) -> HtStatus {
    if !(0..=limits::ADVANCE).contains(&ms) {
        return guard(|| {
            Err(HtStatus::BadArgument.with_message("the time is below 0, or over an hour"))
        });
    }
    pass_time(world, |session| _ = session.access().advance(ms))
}

fn pass_time(world: HtWorld, pass: impl FnOnce(&mut Session)) -> HtStatus {
    world.with(|session| {
        pass(session);
        session.minds.iter_mut().for_each(|minds| minds.observe(&session.world));
        session.unpolled.clear();
        session.unpolled.extend(session.world.events());
        Ok(())
    })
}

/// Adds a unit to `team`, standing at `at` and facing `degrees` anticlockwise from east, and writes
/// its id to `out`. `kind` names an entry of `[units]` in the content.
#[unsafe(no_mangle)]
pub extern "C" fn ht_spawn(
    world: HtWorld,
    kind: HtText,
    team: HtTeam,
    at: HtPoint,
    degrees: f32,
    out: Option<&mut MaybeUninit<HtUnit>>,
) -> HtStatus {
    world.with(|session| {
        let kind = kind.id(session.world.content(), "kind of unit")?;
        let spawn = Spawn::new(kind, TeamId::from_bits(team), at.into());
        write_result(out, || {
            Ok(session.access().spawn(spawn.facing(convert::heading(degrees)?))?.to_bits())
        })
    })
}

/// Looks up one of the content's teams by name.
#[unsafe(no_mangle)]
pub extern "C" fn ht_find_team(
    world: HtWorld,
    name: HtText,
    out: Option<&mut MaybeUninit<HtTeam>>,
) -> HtStatus {
    world.with(|session| {
        write_result(out, || name.id(session.world.content(), "team").map(TeamId::to_bits))
    })
}

/// Adds an empty team for `ht_spawn` to fill, and writes its id to `out`. `faction` may be null. If
/// `waypoints` is above 0, the members patrol `route`.
///
/// # Safety
/// `route` must point to `waypoints` points, or may be null if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_add_team(
    world: HtWorld,
    faction: HtText,
    route: *const HtPoint,
    waypoints: usize,
    out: Option<&mut MaybeUninit<HtTeam>>,
) -> HtStatus {
    // SAFETY: the caller upholds this function's `# Safety` contract.
    let route = unsafe { array(route, waypoints) };
    world.with(|session| {
        let route: Vec<Point> = route?.iter().map(|&point| point.into()).collect();
        let faction = faction.optional_id(session.world.content(), "faction")?;
        write_result(out, || Ok(session.access().add_team(faction, &route)?.to_bits()))
    })
}

/// Sets the world's value of one of the content's variables. It applies to every unit that has no
/// override from `ht_set_unit_variable`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_variable(world: HtWorld, name: HtText, value: f64) -> HtStatus {
    world.with(|session| {
        let variable = name.id(session.world.content(), "variable")?;
        Ok(session.access().set_variable(variable, value)?)
    })
}

/// Moves a team to a faction. A null `faction` takes it out of any faction.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_faction(world: HtWorld, team: HtTeam, faction: HtText) -> HtStatus {
    realign(world, |world| {
        Ok(Politics::Faction(
            TeamId::from_bits(team),
            faction.optional_id(world.content(), "faction")?,
        ))
    })
}

/// Makes two factions friends, neutral or enemies. `relation` is an `HtRelation`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_relation(
    world: HtWorld,
    one: HtText,
    other: HtText,
    relation: i32,
) -> HtStatus {
    realign(world, |world| {
        use HtRelation::{Enemy, Friend, Neutral};
        let relation = match enum_value(&[Friend, Neutral, Enemy], relation)? {
            Friend => Relation::Friend,
            Neutral => Relation::Neutral,
            Enemy => Relation::Enemy,
        };
        let content = world.content();
        Ok(Politics::Relation(one.id(content, "faction")?, other.id(content, "faction")?, relation))
    })
}

/// Allies `team` with the team `with`, whose leader it then follows.
#[unsafe(no_mangle)]
pub extern "C" fn ht_ally_with_team(world: HtWorld, team: HtTeam, with: HtTeam) -> HtStatus {
    realign(world, |_| Ok(Politics::AllyWithTeam(TeamId::from_bits(team), TeamId::from_bits(with))))
}

/// Allies `team` with the unit `with`, until that unit dies. A `with` of 0 ends the team's
/// alliance, whether with a unit or with a team.
#[unsafe(no_mangle)]
pub extern "C" fn ht_ally_with_unit(world: HtWorld, team: HtTeam, with: HtUnit) -> HtStatus {
    let team = TeamId::from_bits(team);
    realign(world, |_| {
        let with = convert::optional_unit(with)?;
        Ok(with.map_or(Politics::BreakAlliance(team), |with| Politics::AllyWithUnit(team, with)))
    })
}

fn realign(world: HtWorld, change: impl FnOnce(&World) -> CallResult<Politics>) -> HtStatus {
    world.with(|session| {
        let change = change(&session.world)?;
        Ok(session.access().realign(change)?)
    })
}
