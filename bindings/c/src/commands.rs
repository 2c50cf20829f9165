//! Commands, which ask a unit to act. The combat rules check each one, so they are safe to accept
//! from a player.

use holdthreat::{Command, Content, Intent, Order, compile_gambits};

use crate::convert::{self, HtPoint, HtText, HtUnit, enum_value};
use crate::session::HtWorld;
use crate::status::{CallResult, HtStatus};

/// A standing order for a companion (an AI-controlled party member or a pet). See `ht_order`.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HtOrder {
    /// Stay with whoever gave the order, and fight when the team does.
    Follow = 0,
    /// Hold position and fight from there, moving only to dodge.
    Hold = 1,
    /// Follow and heal, but attack nobody.
    Passive = 2,
    /// Attack the given foe until it dies.
    Focus = 3,
    /// Get the given foe's aggro, and bring it back to the party.
    Pull = 4,
}

fn command(
    world: HtWorld,
    unit: HtUnit,
    make: impl FnOnce(&Content) -> CallResult<Command>,
) -> HtStatus {
    world.with(|session| {
        let command = make(session.world.content())?;
        Ok(session.access().command(convert::unit(unit)?, command)?)
    })
}

/// Casts an ability now, or queues it until the current cast or global cooldown ends. With a
/// `target` of 0, the caster's current target is used if it is valid for the ability, and a heal
/// falls back to the caster.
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

/// Like `ht_cast`, but aims a ground-targeted ability at the point `at`.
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

/// Cancels a unit's current cast, and clears its spell queue.
#[unsafe(no_mangle)]
pub extern "C" fn ht_cancel(world: HtWorld, unit: HtUnit) -> HtStatus {
    command(world, unit, |_| Ok(Command::Cancel))
}

/// Asks a unit to walk to a point. With `HT_HOSTED`, the game must carry out the move: see
/// `ht_walks`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_move(world: HtWorld, unit: HtUnit, to: HtPoint) -> HtStatus {
    command(world, unit, |_| Ok(Command::Move(to.into())))
}

/// Stops a unit's walk.
#[unsafe(no_mangle)]
pub extern "C" fn ht_stop(world: HtWorld, unit: HtUnit) -> HtStatus {
    command(world, unit, |_| Ok(Command::Stop))
}

/// Selects a unit's target. A `target` of 0 clears it.
#[unsafe(no_mangle)]
pub extern "C" fn ht_target(world: HtWorld, unit: HtUnit, target: HtUnit) -> HtStatus {
    command(world, unit, |_| convert::optional_unit(target).map(Command::Target))
}

/// Turns a unit's auto-attacks on its target on or off.
#[unsafe(no_mangle)]
pub extern "C" fn ht_auto_attack(world: HtWorld, unit: HtUnit, on: bool) -> HtStatus {
    command(world, unit, |_| Ok(Command::AutoAttack(on)))
}

/// Makes `unit` give an order to `companion`: an AI-controlled party member, or the unit's own pet.
/// `order` is an `HtOrder`. `foe` is the target of a focus or a pull, and is otherwise ignored.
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
        let order = match enum_value(&[Follow, Hold, Passive, Focus, Pull], order)? {
            Follow => Order::Follow,
            Hold => Order::Hold,
            Passive => Order::Passive,
            Focus => Order::Focus(convert::unit(foe)?),
            Pull => Order::Pull(convert::unit(foe)?),
        };
        Ok(Command::Order(convert::unit(companion)?, order))
    })
}

/// Makes `unit` replace the gambits (the AI priority list) of `companion`. `lines` holds one gambit
/// on each line.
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
