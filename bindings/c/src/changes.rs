//! The game's direct changes to a unit. They skip the checks that a command goes through, so they
//! must never come from a player.

use holdthreat::{Change, Content};

use crate::convert::{self, HtPoint, HtText, HtUnit, optional_unit};
use crate::session::HtWorld;
use crate::status::{CallResult, HtStatus};

fn change(
    world: HtWorld,
    unit: HtUnit,
    make: impl FnOnce(&Content) -> CallResult<Change>,
) -> HtStatus {
    world.with(|session| {
        let change = make(session.world.content())?;
        Ok(session.access().change(convert::unit(unit)?, change)?)
    })
}

/// Reports where the game's own movement has taken a unit. A cast that cannot be made on the move
/// stops once the unit is half a metre from where the cast began.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_position(world: HtWorld, unit: HtUnit, at: HtPoint) -> HtStatus {
    change(world, unit, |_| Ok(Change::Position(at.into())))
}

/// Turns a unit to face `degrees` anticlockwise from east.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_facing(world: HtWorld, unit: HtUnit, degrees: f32) -> HtStatus {
    change(world, unit, |_| convert::heading(degrees).map(Change::Facing))
}

/// Moves a unit instantly, and cancels any move that it has under way.
#[unsafe(no_mangle)]
pub extern "C" fn ht_teleport(world: HtWorld, unit: HtUnit, to: HtPoint) -> HtStatus {
    change(world, unit, |_| Ok(Change::Teleport(to.into())))
}

/// Sets a unit's health. Setting it to 0 kills the unit.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_health(world: HtWorld, unit: HtUnit, health: i64) -> HtStatus {
    change(world, unit, |_| Ok(Change::Health(health)))
}

/// Sets the current amount of one of a unit's resources, such as mana.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_resource(
    world: HtWorld,
    unit: HtUnit,
    resource: HtText,
    amount: i64,
) -> HtStatus {
    change(world, unit, |content| Ok(Change::Resource(resource.id(content, "resource")?, amount)))
}

/// Overrides a variable for one unit. A null `value` goes back to the world's value.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_unit_variable(
    world: HtWorld,
    unit: HtUnit,
    name: HtText,
    value: Option<&f64>,
) -> HtStatus {
    change(world, unit, |content| {
        Ok(Change::Variable(name.id(content, "variable")?, value.copied()))
    })
}

/// Deals physical damage to a unit. `from` is the attacker, or 0 for none. Armour, absorb shields
/// and threat apply as usual.
#[unsafe(no_mangle)]
pub extern "C" fn ht_damage(world: HtWorld, unit: HtUnit, amount: i64, from: HtUnit) -> HtStatus {
    change(world, unit, |_| Ok(Change::Damage(amount, optional_unit(from)?)))
}

/// Heals a unit. `from` is the healer, or 0 for none.
#[unsafe(no_mangle)]
pub extern "C" fn ht_heal(world: HtWorld, unit: HtUnit, amount: i64, from: HtUnit) -> HtStatus {
    change(world, unit, |_| Ok(Change::Heal(amount, optional_unit(from)?)))
}

/// Applies one stack of an aura (a buff or a debuff) to a unit. `from` is the caster, or 0 to make
/// the unit itself the caster.
#[unsafe(no_mangle)]
pub extern "C" fn ht_apply_aura(
    world: HtWorld,
    unit: HtUnit,
    aura: HtText,
    from: HtUnit,
) -> HtStatus {
    change(world, unit, |content| Ok(Change::Aura(aura.id(content, "aura")?, optional_unit(from)?)))
}

/// Removes an aura from a unit.
#[unsafe(no_mangle)]
pub extern "C" fn ht_remove_aura(world: HtWorld, unit: HtUnit, aura: HtText) -> HtStatus {
    change(world, unit, |content| aura.id(content, "aura").map(Change::RemoveAura))
}

/// Sets the threat of `attacker` on the threat table of `unit`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_threat(
    world: HtWorld,
    unit: HtUnit,
    attacker: HtUnit,
    points: f64,
) -> HtStatus {
    change(world, unit, |_| Ok(Change::Threat(convert::unit(attacker)?, points)))
}

/// With `played` true, hands a hero (a party member) to a player, who must then send its commands.
/// With false, hands it back to the AI, unless the content defines it as a `player`.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_played(world: HtWorld, unit: HtUnit, played: bool) -> HtStatus {
    change(world, unit, |_| Ok(Change::Played(played)))
}

/// Resurrects a unit with full health. It is refused for a summon or a living unit.
#[unsafe(no_mangle)]
pub extern "C" fn ht_revive(world: HtWorld, unit: HtUnit) -> HtStatus {
    change(world, unit, |_| Ok(Change::Revive))
}

/// Removes a unit from the world.
#[unsafe(no_mangle)]
pub extern "C" fn ht_despawn(world: HtWorld, unit: HtUnit) -> HtStatus {
    change(world, unit, |_| Ok(Change::Despawn))
}
