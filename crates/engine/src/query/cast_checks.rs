//! Cast validation: CC, cooldowns, cost, target, range and line of sight. Commands must pass these
//! checks, and the AI runs the same ones before it chooses a cast.

use crate::command::{Intent, Refusal};
use crate::context::Context;
use crate::defs::{Ability, Bonus, Control, Controls, Definitions, Expr, Only, TargetType, millis};
use crate::id::{AbilityId, Millis, ResourceId, SchoolId};
use crate::query::formula::Scope;
use crate::query::{alliances, areas, bodies, relations, throws};
use crate::space::Point;
use crate::state::{Cooldown, Snapshot, State, Unit};

/// Runs the checks for a cast that starts now, and returns the intent with its target filled in.
/// The GCD and any cast in progress are left to the caller: see [`free_at`].
pub(crate) fn check_start(
    ctx: &Context,
    state: &State,
    unit: &Unit,
    intent: Intent,
) -> Result<Intent, Refusal> {
    let ability = unit.ability(ctx, intent.ability);
    ready(ctx, unit, intent.ability, state.now)?;
    can_pay(ctx, state, unit, ability)?;
    let intent = with_default_target(state, unit, ability, intent);
    check_reach(ctx, state, unit, intent, 1.0)?;
    combat_state_allows(unit, ability)?;
    meets_requirement(ctx, state, unit, ability, intent)?;
    Ok(intent)
}

/// Checks whether a cast could start at this moment, without being queued.
pub(crate) fn check_now(
    ctx: &Context,
    state: &State,
    unit: &Unit,
    intent: Intent,
) -> Result<(), Refusal> {
    check_intent(ctx, state, intent)?;
    require(unit.is_alive(), Refusal::Dead)?;
    require(unit.combat().charm.is_none_or(|charm| !charm.played), Refusal::Charmed)?;
    require(unit.loadout(ctx).abilities.contains(&intent.ability), Refusal::NotInLoadout)?;
    check_start(ctx, state, unit, intent)?;
    let ability = unit.ability(ctx, intent.ability);
    require(unit.combat().cast.is_none() || ability.next_swing, Refusal::Busy)?;
    require(!ability.obeys_global() || unit.combat().gcd_ends <= state.now, Refusal::GlobalCooldown)
}

/// Checks that the ability, the target and the point of an intent exist.
pub(crate) fn check_intent(
    defs: &Definitions,
    state: &State,
    intent: Intent,
) -> Result<(), Refusal> {
    check_value(
        defs.names.abilities.defines(intent.ability) && intent.point.is_none_or(Point::is_valid),
    )?;
    require(intent.target.is_none_or(|id| state.units.get(id).is_some()), Refusal::UnknownUnit)
}

/// The scope of the formulas of a cast itself. For one that has no target but the caster, `target` is
/// the unit that the caster has selected.
pub(crate) fn scope_of<'a>(
    defs: &'a Definitions,
    state: &'a State,
    unit: &'a Unit,
    intent: Intent,
) -> Scope<'a> {
    let is_aimed = unit.ability(defs, intent.ability).profile.aim != TargetType::Caster;
    let target = intent.target.filter(|_| is_aimed).or(unit.target);
    Scope::of(defs, state, unit, target.and_then(|id| state.units.get(id)))
}

/// Checks an ability's `requires`.
#[inline]
pub(crate) fn meets_requirement(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    ability: &Ability,
    intent: Intent,
) -> Result<(), Refusal> {
    let holds = |condition| scope_of(defs, state, unit, intent).holds(condition);
    require(ability.requires.as_ref().is_none_or(holds), Refusal::Requirement)
}

/// The time that a cast would take if it started now, with haste.
#[inline]
pub(crate) fn cast_time(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    ability: &Ability,
    intent: Intent,
) -> Millis {
    let by_formula = |formula| time_by_formula(defs, state, unit, ability, intent, formula);
    unit.hasted(defs, ability.cast_formula.as_ref().map_or(ability.cast, by_formula))
}

/// The length of an ability's cooldown if it started now. The charges of one ability must all take
/// as long, so they go by the unit's statistics without its auras.
#[inline]
pub(crate) fn cooldown(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    ability: &Ability,
    intent: Intent,
) -> Millis {
    let by_formula = |formula| time_by_formula(defs, state, unit, ability, intent, formula);
    let formula = ability.cooldown_formula.as_ref().filter(|_| ability.charges == 1);
    formula.map_or(ability.cooldown, by_formula)
}

/// The value of an ability's formula for a time, in which `spent` is what the cast would spend.
#[cold]
fn time_by_formula(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    ability: &Ability,
    intent: Intent,
    formula: &Expr,
) -> Millis {
    let snapshot = expected_snapshot(defs, state, unit, ability);
    millis(
        Scope { snapshot: snapshot.as_ref(), ..scope_of(defs, state, unit, intent) }
            .number(formula),
    )
}

/// What a cast would take now of the resource that it has a range of costs for, if it has one.
#[inline]
pub(crate) fn spending(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    ability: &Ability,
) -> Option<(ResourceId, i64)> {
    let (resource, most) = ability.spends_up_to.as_ref()?;
    let held = unit.pool(*resource).map_or(0, |pool| pool.amount(state.now));
    let most = (Scope::of(defs, state, unit, None).number(most).max(0.0) + 0.5) as i64;
    Some((*resource, held.min(most)))
}

/// The snapshot that a cast of `ability` would have if it finished now, and the unit could pay for it.
#[inline]
pub(crate) fn expected_snapshot(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    ability: &Ability,
) -> Option<Snapshot> {
    let spent = spending(defs, state, unit, ability).map(|(resource, amount)| {
        let parts = (0..ability.cost.len()).map(|part| cost(defs, state, unit, ability, part));
        parts.filter(|part| part.0 == resource).fold(amount, |most, part| most.max(part.1))
    });
    (spent.is_some() || ability.bonus.is_some()).then(|| Snapshot {
        spent: spent.unwrap_or(0),
        bonus: ability.bonus.unwrap_or(Bonus::NONE),
        ..Snapshot::NONE
    })
}

/// Checks that a unit is alive, and is not stunned, asleep or feared.
pub(crate) fn can_act(unit: &Unit) -> Result<(), Refusal> {
    let controls = unit.status.controls;
    match controls.any_of(Controls::CANNOT_ACT) {
        _ if !unit.is_alive() => Err(Refusal::Dead),
        false => Ok(()),
        true if controls.has(Control::Stun) => Err(Refusal::Stunned),
        true if controls.has(Control::Sleep) => Err(Refusal::Asleep),
        true => Err(Refusal::Feared),
    }
}

/// Checks that a unit can act and is not silenced for an ability, and that the ability's cooldowns
/// and any school lockout will be over at `time`.
#[inline(always)]
pub(crate) fn ready(
    defs: &Definitions,
    unit: &Unit,
    id: AbilityId,
    time: Millis,
) -> Result<(), Refusal> {
    let ability = unit.ability(defs, id);
    let school = ability.school;
    can_act(unit)?;
    require(
        school == SchoolId::PHYSICAL || !unit.status.controls.has(Control::Silence),
        Refusal::Silenced,
    )?;
    let mut is_cooling = false;
    for &(lock, until) in unit.combat().cooldowns.iter().filter(|lock| lock.1 > time) {
        match lock {
            Cooldown::School(locked) if locked == school => return Err(Refusal::SchoolLocked),
            Cooldown::Ability(own) if own == id => is_cooling |= ability.next_charge(until) > time,
            Cooldown::Group(group) => {
                is_cooling |= ability.shared.iter().any(|shared| shared.0 == group)
            }
            _ => {}
        }
    }
    require(!is_cooling, Refusal::Cooldown)
}

/// The earliest time at which the unit's current cast and the GCD allow `ability` to start.
pub(crate) fn free_at(unit: &Unit, ability: &Ability) -> Millis {
    let combat = unit.combat();
    let global = if ability.obeys_global() { combat.gcd_ends } else { 0 };
    combat.cast.as_ref().map_or(global, |cast| cast.ends.max(global))
}

#[inline]
pub(crate) fn can_pay(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    ability: &Ability,
) -> Result<(), Refusal> {
    let held = |resource| unit.pool(resource).map_or(0, |pool| pool.amount(state.now));
    let mut parts = (0..ability.cost.len()).map(|part| cost(defs, state, unit, ability, part));
    require(parts.all(|(resource, cost)| held(resource) >= cost), Refusal::CannotPay)
}

/// Evaluates entry `part` of an ability's list of costs, and returns the resource and the amount.
pub(crate) fn cost(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    ability: &Ability,
    part: usize,
) -> (ResourceId, i64) {
    let (resource, formula) = &ability.cost[part];
    (*resource, (Scope::of(defs, state, unit, None).number(formula).max(0.0) + 0.5) as i64)
}

pub(crate) fn combat_state_allows(unit: &Unit, ability: &Ability) -> Result<(), Refusal> {
    let fighting =
        unit.in_combat || unit.combat().engaged_since.is_some() || unit.combat().search.is_some();
    match ability.only {
        Some(Only::Combat) => require(fighting, Refusal::CombatOnly),
        Some(Only::Peace) => require(!fighting, Refusal::PeaceOnly),
        None => Ok(()),
    }
}

/// Fills in an intent's default target, and drops a point or a target that the ability does not
/// use. The default is the unit's current target. An ability for allies falls back to self-cast.
pub(crate) fn with_default_target(
    state: &State,
    unit: &Unit,
    ability: &Ability,
    intent: Intent,
) -> Intent {
    let selected = || unit.target.and_then(|id| state.units.get(id));
    let (target, point) = match ability.profile.aim {
        TargetType::Caster => (Some(unit.id), None),
        TargetType::Ground if intent.point.is_some() => (None, intent.point),
        TargetType::Ally => {
            let friend = || selected().filter(|other| relations::are_friends(state, unit, other));
            (intent.target.or_else(|| Some(friend().unwrap_or(unit).id)), None)
        }
        TargetType::Foe | TargetType::DeadAlly | TargetType::Ground => {
            (intent.target.or_else(|| Some(selected()?.id)), None)
        }
    };
    Intent { target, point, ..intent }
}

/// Aims an ability that an effect on `target` triggers: at `target` if that is valid for the ability,
/// and otherwise at the caster's default target. `None` if there is no such target.
pub(crate) fn triggered_intent(
    defs: &Definitions,
    state: &State,
    source: &Unit,
    target: &Unit,
    id: AbilityId,
) -> Option<Intent> {
    let (ability, mut intent) = (source.ability(defs, id), Intent::new(id));
    let on_itself = target.id == source.id && ability.profile.harmful;
    if !on_itself && is_valid_target(state, source, ability.profile.aim, target) {
        intent = intent.on(target.id);
    }
    Some(with_default_target(state, source, ability, intent))
        .filter(|intent| intent.target.is_some())
}

/// Checks that the target is valid for the ability, in line of sight, and within `slack` times its
/// range. A `slack` above 1, as used for a cast in progress, also waives the minimum range.
pub(crate) fn check_reach(
    ctx: &Context,
    state: &State,
    unit: &Unit,
    intent: Intent,
    slack: f32,
) -> Result<(), Refusal> {
    let ability = unit.ability(ctx, intent.ability);
    if ability.profile.aim == TargetType::Caster {
        return Ok(());
    }
    let mut radii = bodies::radius(ctx, unit);
    if let Some(target) = intent.target {
        let target = state.units.get(target).ok_or(Refusal::NoTarget)?;
        radii += bodies::radius(ctx, target);
        require(is_valid_target(state, unit, ability.profile.aim, target), Refusal::WrongTarget)?;
        require(
            !areas::is_out_of_melee(ctx, ability.profile.range, unit, target),
            Refusal::OutOfRange,
        )?;
    }
    let place = areas::aim_point(state, intent).ok_or(Refusal::NoTarget)?;
    let (squared, range) =
        (unit.at(state.now).distance_squared(place), ability.profile.range * slack + radii);
    require(squared <= range * range, Refusal::OutOfRange)?;
    let least = if ability.min_range > 0.0 { ability.min_range + radii } else { 0.0 };
    require(slack > 1.0 || squared >= least * least, Refusal::TooClose)?;
    require(
        !ability.needs_sight || ctx.terrain.sees(unit.at(state.now), place),
        Refusal::NoLineOfSight,
    )?;
    ability
        .profile
        .charge
        .map_or(Ok(()), |metres| check_charge(ctx, state, unit, (place, radii), metres))
}

/// Checks that a charge of up to `metres` towards `place` can arrive: its caster can move, and
/// nothing lies in the way.
#[cold]
fn check_charge(
    ctx: &Context,
    state: &State,
    unit: &Unit,
    (place, radii): (Point, f32),
    metres: f32,
) -> Result<(), Refusal> {
    require(!unit.status.controls.any_of(Controls::CANNOT_MOVE), Refusal::Rooted)?;
    let from = unit.at(state.now);
    let to = throws::destination(
        ctx,
        from,
        unit.facing,
        place,
        throws::short_of_body(ctx, from, place, metres, radii),
    )
    .raised(place.z);
    let is_open = ctx.terrain.is_clear(from, to) && ctx.terrain.has_path(from, to);
    require(is_open || unit.status.is_flying(), Refusal::NoPath)
}

pub(crate) fn is_valid_target(state: &State, unit: &Unit, aim: TargetType, target: &Unit) -> bool {
    let friend = relations::are_friends(state, unit, target);
    match aim {
        TargetType::Foe => target.is_alive() && !friend && !target.status.cannot_be_targeted(),
        TargetType::Ally => {
            target.is_alive() && friend && !alliances::fights_an_ally(state, unit, target)
        }
        TargetType::DeadAlly => !target.is_alive() && friend && target.owner.is_none(),
        TargetType::Caster => target.id == unit.id,
        TargetType::Ground => friend || !target.status.cannot_be_targeted(),
    }
}

/// Returns `Refusal::BadValue` unless `holds`. It is for checking numbers and ids from the host.
pub(crate) fn check_value(holds: bool) -> Result<(), Refusal> {
    require(holds, Refusal::BadValue)
}

fn require(holds: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(otherwise) }
}
