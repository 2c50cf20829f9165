//! What a unit does. Each goes through the rules' checks, and so is safe to take from a player.

use holdthreat::{Command, Content, Intent, Order, compile_gambits};

use crate::convert::{self, HtPoint, HtText, HtUnit, choice};
use crate::session::HtWorld;
use crate::status::{HtStatus, Outcome};

/// What a companion is told to do.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HtOrder {
    /// Stay with whoever gave the order, and fight when the team does.
    Follow = 0,
    /// Stay put, except to dodge.
    Hold = 1,
    /// Follow and heal, but attack nobody.
    Passive = 2,
    /// Attack a foe until it dies.
    Focus = 3,
    /// Anger a foe, and bring it back.
    Pull = 4,
}

fn command(
    world: HtWorld,
    unit: HtUnit,
    make: impl FnOnce(&Content) -> Outcome<Command>,
) -> HtStatus {
    world.with(|session| {
        let command = make(session.world.content())?;
        Ok(session.access().command(convert::unit(unit)?, command)?)
    })
}

/// Casts now, or when the present cast or global cooldown ends. With a `target` of 0 it goes to the
/// caster's own target, or for a heal to the caster.
#[unsafe(no_mangle)]
pub extern "C" fn ht_cast(
    world: HtWorld,
    unit: HtUnit,
    ability: HtText,
    target: HtUnit,
) -> HtStatus {
    command(world, unit, |content| {
        let mut intent = Intent::new(ability.id(content, "ability")?);
        intent.target = convert::optional_unit(target)?;
        Ok(Command::Cast(intent))
    })
}

/// Casts at the ground.
#[unsafe(no_mangle)]
pub extern "C" fn ht_cast_at(
    world: HtWorld,
    unit: HtUnit,
    ability: HtText,
    at: HtPoint,
) -> HtStatus {
    command(world, unit, |content| {
        Ok(Command::Cast(Intent::new(ability.id(content, "ability")?).at(at.into())))
    })
}

/// Breaks off the present cast, and drops the queued one.
#[unsafe(no_mangle)]
pub extern "C" fn ht_cancel(world: HtWorld, unit: HtUnit) -> HtStatus {
    command(world, unit, |_| Ok(Command::Cancel))
}

/// Sets out to walk to a place.
#[unsafe(no_mangle)]
pub extern "C" fn ht_move(world: HtWorld, unit: HtUnit, to: HtPoint) -> HtStatus {
    command(world, unit, |_| Ok(Command::Move(to.into())))
}

/// Stops walking.
#[unsafe(no_mangle)]
pub extern "C" fn ht_stop(world: HtWorld, unit: HtUnit) -> HtStatus {
    command(world, unit, |_| Ok(Command::Stop))
}

/// Selects a target, or with 0 none.
#[unsafe(no_mangle)]
pub extern "C" fn ht_target(world: HtWorld, unit: HtUnit, target: HtUnit) -> HtStatus {
    command(world, unit, |_| convert::optional_unit(target).map(Command::Target))
}

/// Turns auto-attacks on the target on or off.
#[unsafe(no_mangle)]
pub extern "C" fn ht_auto_attack(world: HtWorld, unit: HtUnit, on: bool) -> HtStatus {
    command(world, unit, |_| Ok(Command::AutoAttack(on)))
}

/// Gives a companion an `HtOrder`. `foe` is for a focus or a pull.
#[unsafe(no_mangle)]
pub extern "C" fn ht_order(
    world: HtWorld,
    unit: HtUnit,
    companion: HtUnit,
    order: i32,
    foe: HtUnit,
) -> HtStatus {
    use HtOrder::{Focus, Follow, Hold, Passive, Pull};
    command(world, unit, |_| {
        let order = match choice(&[Follow, Hold, Passive, Focus, Pull], order)? {
            Follow => Order::Follow,
            Hold => Order::Hold,
            Passive => Order::Passive,
            Focus => Order::Focus(convert::unit(foe)?),
            Pull => Order::Pull(convert::unit(foe)?),
        };
        Ok(Command::Order(convert::unit(companion)?, order))
    })
}

/// Replaces a companion's gambits, one a line.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_gambits(
    world: HtWorld,
    unit: HtUnit,
    companion: HtUnit,
    lines: HtText,
) -> HtStatus {
    command(world, unit, |content| {
        let lines = lines.get()?.lines().filter(|line| !line.trim().is_empty());
        Ok(Command::SetGambits(convert::unit(companion)?, compile_gambits(content, lines)?))
    })
}
