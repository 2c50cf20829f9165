//! Making a world, filling it, and letting time pass.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use holdthreat::{Point, Politics, Relation, Setup, Spawn, TeamId, World, limits};

use crate::content::HtContent;
use crate::convert::{self, HtPoint, HtTeam, HtText, HtUnit, array, choice, give, present};
use crate::level::{HtQuestion, Level};
use crate::session::{HtWorld, Session};
use crate::status::{HtStatus, Outcome, guard};

/// For `ht_world_new`: the game moves the units. See `ht_walks` and `ht_set_position`.
pub const HT_HOSTED: u32 = 1;
/// For `ht_world_new`: the world starts with nobody in it.
pub const HT_EMPTY: u32 = 2;

/// How two factions stand.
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

/// Makes a world. `flags` is 0, or any of `HT_HOSTED` and `HT_EMPTY`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_world_new(
    content: HtContent,
    seed: u64,
    flags: u32,
    out: Option<&mut MaybeUninit<HtWorld>>,
) -> HtStatus {
    guard(|| {
        if flags & !(HT_HOSTED | HT_EMPTY) != 0 {
            return Err(HtStatus::BadArgument.because("a flag is unknown"));
        }
        let mut setup = Setup::new(seed);
        (setup.hosted, setup.empty) = (flags & HT_HOSTED != 0, flags & HT_EMPTY != 0);
        give(out, || Ok(Session::new(World::with(present(content.get())?, setup)).into_handle()))
    })
}

/// Has the world ask the game, in place of the content's arena, whether one place can be seen from
/// another, and walked to by any path. A null callback answers yes. `user` is passed to each.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_level(
    world: HtWorld,
    sees: HtQuestion,
    reaches: HtQuestion,
    user: *mut c_void,
) -> HtStatus {
    world.with(|session| {
        session.level = Some(Level { sees, reaches, user });
        Ok(())
    })
}

/// Runs to the end of the present step. Poll the events before time next passes, or they are lost.
#[unsafe(no_mangle)]
pub extern "C" fn ht_step(world: HtWorld) -> HtStatus {
    pass_time(world, |session| _ = session.access().step())
}

/// Lets any time pass, from none to an hour. How it is cut into calls changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn ht_advance(world: HtWorld, ms: i64) -> HtStatus {
    if !(0..=limits::ADVANCE).contains(&ms) {
        return guard(
            || Err(HtStatus::BadArgument.because("the time is below 0, or over an hour")),
        );
    }
    pass_time(world, |session| _ = session.access().advance(ms))
}

fn pass_time(world: HtWorld, pass: impl FnOnce(&mut Session)) -> HtStatus {
    world.with(|session| {
        pass(session);
        session.unpolled.clear();
        session.unpolled.extend(session.world.events());
        Ok(())
    })
}

/// Adds a unit of a kind, which looks `degrees` anticlockwise from east.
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
        give(out, || {
            Ok(session.access().spawn(spawn.facing(convert::heading(degrees)?))?.to_bits())
        })
    })
}

/// Finds one of the content's teams.
#[unsafe(no_mangle)]
pub extern "C" fn ht_find_team(
    world: HtWorld,
    name: HtText,
    out: Option<&mut MaybeUninit<HtTeam>>,
) -> HtStatus {
    world
        .with(|session| give(out, || name.id(session.world.content(), "team").map(TeamId::to_bits)))
}

/// Adds an empty team. `faction` may be null. With waypoints, its members patrol them.
///
/// # Safety
/// `route` must point to `waypoints` places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ht_add_team(
    world: HtWorld,
    faction: HtText,
    route: *const HtPoint,
    waypoints: usize,
    out: Option<&mut MaybeUninit<HtTeam>>,
) -> HtStatus {
    // SAFETY: the caller's.
    let route = unsafe { array(route, waypoints) };
    world.with(|session| {
        let route: Vec<Point> = route?.iter().map(|&point| point.into()).collect();
        let faction = faction.optional_id(session.world.content(), "faction")?;
        give(out, || Ok(session.access().add_team(faction, &route)?.to_bits()))
    })
}

/// Sets a variable, for every unit that has no value of its own.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_variable(world: HtWorld, name: HtText, value: f64) -> HtStatus {
    world.with(|session| {
        let variable = name.id(session.world.content(), "variable")?;
        Ok(session.access().set_variable(variable, value)?)
    })
}

/// Moves a team to a faction, or with null to none.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_faction(world: HtWorld, team: HtTeam, faction: HtText) -> HtStatus {
    realign(world, |world| {
        Ok(Politics::Faction(
            TeamId::from_bits(team),
            faction.optional_id(world.content(), "faction")?,
        ))
    })
}

/// Sets how two factions stand, to an `HtRelation`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_relation(
    world: HtWorld,
    one: HtText,
    other: HtText,
    relation: i32,
) -> HtStatus {
    realign(world, |world| {
        use HtRelation::{Enemy, Friend, Neutral};
        let relation = match choice(&[Friend, Neutral, Enemy], relation)? {
            Friend => Relation::Friend,
            Neutral => Relation::Neutral,
            Enemy => Relation::Enemy,
        };
        let content = world.content();
        Ok(Politics::Relation(one.id(content, "faction")?, other.id(content, "faction")?, relation))
    })
}

/// Allies a team with another, whose leader it then follows.
#[unsafe(no_mangle)]
pub extern "C" fn ht_ally_with_team(world: HtWorld, team: HtTeam, with: HtTeam) -> HtStatus {
    realign(world, |_| Ok(Politics::AllyWithTeam(TeamId::from_bits(team), TeamId::from_bits(with))))
}

/// Allies a team with one unit until that dies, or with 0 ends its alliance.
#[unsafe(no_mangle)]
pub extern "C" fn ht_ally_with_unit(world: HtWorld, team: HtTeam, with: HtUnit) -> HtStatus {
    let team = TeamId::from_bits(team);
    realign(world, |_| {
        let with = convert::optional_unit(with)?;
        Ok(with.map_or(Politics::BreakAlliance(team), |with| Politics::AllyWithUnit(team, with)))
    })
}

fn realign(world: HtWorld, change: impl FnOnce(&World) -> Outcome<Politics>) -> HtStatus {
    world.with(|session| {
        let change = change(&session.world)?;
        Ok(session.access().realign(change)?)
    })
}
