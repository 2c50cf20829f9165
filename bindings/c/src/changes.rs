//! What the game makes so. No rule of combat refuses these, so they must never come from a player.

use holdthreat::{Change, Content};

use crate::convert::{self, HtPoint, HtText, HtUnit, optional_unit};
use crate::session::HtWorld;
use crate::status::{HtStatus, Outcome};

fn change(
    world: HtWorld,
    unit: HtUnit,
    make: impl FnOnce(&Content) -> Outcome<Change>,
) -> HtStatus {
    world.with(|session| {
        let change = make(session.world.content())?;
        Ok(session.access().change(convert::unit(unit)?, change)?)
    })
}

/// Tells where the game's own movement has brought a unit.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_position(world: HtWorld, unit: HtUnit, at: HtPoint) -> HtStatus {
    change(world, unit, |_| Ok(Change::Position(at.into())))
}

/// Turns a unit to look `degrees` anticlockwise from east.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_facing(world: HtWorld, unit: HtUnit, degrees: f32) -> HtStatus {
    change(world, unit, |_| convert::heading(degrees).map(Change::Facing))
}

/// Moves a unit at once, which ends its walk.
#[unsafe(no_mangle)]
pub extern "C" fn ht_teleport(world: HtWorld, unit: HtUnit, to: HtPoint) -> HtStatus {
    change(world, unit, |_| Ok(Change::Teleport(to.into())))
}

/// Sets a unit's health. At 0 it dies.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_health(world: HtWorld, unit: HtUnit, health: i64) -> HtStatus {
    change(world, unit, |_| Ok(Change::Health(health)))
}

/// Sets one of a unit's resources.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_resource(
    world: HtWorld,
    unit: HtUnit,
    resource: HtText,
    amount: i64,
) -> HtStatus {
    change(world, unit, |content| Ok(Change::Resource(resource.id(content, "resource")?, amount)))
}

/// Gives a unit a value of its own for a variable, or with null the world's again.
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

/// Deals damage from a unit, or with 0 from nobody. Armour, shields and threat all count.
#[unsafe(no_mangle)]
pub extern "C" fn ht_damage(world: HtWorld, unit: HtUnit, amount: i64, from: HtUnit) -> HtStatus {
    change(world, unit, |_| Ok(Change::Damage(amount, optional_unit(from)?)))
}

/// Heals, from a unit or with 0 from nobody.
#[unsafe(no_mangle)]
pub extern "C" fn ht_heal(world: HtWorld, unit: HtUnit, amount: i64, from: HtUnit) -> HtStatus {
    change(world, unit, |_| Ok(Change::Heal(amount, optional_unit(from)?)))
}

/// Applies an aura, from a unit or with 0 from its bearer.
#[unsafe(no_mangle)]
pub extern "C" fn ht_apply_aura(
    world: HtWorld,
    unit: HtUnit,
    aura: HtText,
    from: HtUnit,
) -> HtStatus {
    change(world, unit, |content| Ok(Change::Aura(aura.id(content, "aura")?, optional_unit(from)?)))
}

/// Ends an aura.
#[unsafe(no_mangle)]
pub extern "C" fn ht_remove_aura(world: HtWorld, unit: HtUnit, aura: HtText) -> HtStatus {
    change(world, unit, |content| aura.id(content, "aura").map(Change::RemoveAura))
}

/// Sets an attacker's threat on a unit's table.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_threat(
    world: HtWorld,
    unit: HtUnit,
    attacker: HtUnit,
    points: f64,
) -> HtStatus {
    change(world, unit, |_| Ok(Change::Threat(convert::unit(attacker)?, points)))
}

/// Hands a hero to a player, or back to its brain.
#[unsafe(no_mangle)]
pub extern "C" fn ht_set_played(world: HtWorld, unit: HtUnit, played: bool) -> HtStatus {
    change(world, unit, |_| Ok(Change::Played(played)))
}

/// Raises a unit from the dead, whole.
#[unsafe(no_mangle)]
pub extern "C" fn ht_revive(world: HtWorld, unit: HtUnit) -> HtStatus {
    change(world, unit, |_| Ok(Change::Revive))
}

/// Takes a unit out of the world.
#[unsafe(no_mangle)]
pub extern "C" fn ht_despawn(world: HtWorld, unit: HtUnit) -> HtStatus {
    change(world, unit, |_| Ok(Change::Despawn))
}
