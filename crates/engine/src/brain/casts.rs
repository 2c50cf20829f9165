//! Whether a cast is possible, of use, and wise.

use super::eyes::Eyes;
use super::restraint;
use crate::command::{Intent, Order, Refusal};
use crate::defs::{Ability, Aim, Stance};
use crate::explanation::{Hitch, Scruple};
use crate::id::AbilityId;
use crate::query::{checks, sides};
use crate::state::{Applied, Mind, Unit};

/// Why not. Unlike a [`Hitch`] it holds no text, so it costs nothing to pass around.
#[derive(Clone, Copy)]
enum Bar {
    Refusal(Refusal),
    Scruple(Scruple),
}

impl From<Refusal> for Bar {
    fn from(refusal: Refusal) -> Self {
        Self::Refusal(refusal)
    }
}

impl From<Scruple> for Bar {
    fn from(scruple: Scruple) -> Self {
        Self::Scruple(scruple)
    }
}

impl From<Bar> for Hitch {
    fn from(bar: Bar) -> Self {
        match bar {
            Bar::Refusal(refusal) => refusal.into(),
            Bar::Scruple(scruple) => scruple.into(),
        }
    }
}

fn require(holds: bool, otherwise: impl Into<Bar>) -> Result<(), Bar> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// Whether the caster can start the ability now, or soon enough to queue it.
pub(super) fn is_ready(eyes: &Eyes, id: AbilityId, busy: bool, hurried: bool) -> bool {
    readiness(eyes, id, busy, hurried).map_err(|bar| eyes.notes.snag(None, Some(id), bar)).is_ok()
}

fn readiness(eyes: &Eyes, id: AbilityId, busy: bool, hurried: bool) -> Result<(), Bar> {
    let Eyes { defs, state, me, .. } = *eyes;
    let (ability, combat) = (&defs.abilities[id], eyes.combat);
    let start = if ability.is_urgent() {
        // It cancels its cast for this, and the moment may have passed by the time a queue moves.
        require(!ability.obeys_global() || combat.global <= state.now, Refusal::GlobalCooldown)?;
        state.now
    } else {
        require(!busy, Refusal::Busy)?;
        checks::free_at(me, ability).max(state.now)
    };
    require(start <= eyes.horizon, Refusal::GlobalCooldown)?;
    checks::ready(defs, me, id, start)?;
    require(!(hurried && ability.needs_stillness()), Scruple::Moving)?;
    checks::payable(defs, state, me, ability)?;
    checks::in_season(me, ability)?;
    let repeats = ability.profile.lasting
        && combat.cast.as_ref().is_some_and(|cast| cast.intent.ability == id);
    require(!repeats, Scruple::Repeat)
}

/// The cast of an ability for a line's candidate, if it would be allowed and of some use.
pub(super) fn intent(eyes: &Eyes, mind: &Mind, id: AbilityId, candidate: &Unit) -> Option<Intent> {
    aimed(eyes, mind, id, candidate)
        .map_err(|bar| eyes.notes.snag(Some(candidate.id), Some(id), bar))
        .ok()
}

/// A candidate that does not suit the ability was only the line's condition: an attack then goes
/// to the unit's target, and anything else to the unit itself.
fn aimed(eyes: &Eyes, mind: &Mind, id: AbilityId, candidate: &Unit) -> Result<Intent, Bar> {
    let Eyes { defs, state, me, .. } = *eyes;
    let (ability, aim) = (&defs.abilities[id], defs.abilities[id].profile.aim);
    require(candidate.is_alive() || aim == Aim::DeadAlly, Refusal::WrongTarget)?;
    let own_ground = aim == Aim::Ground && ability.profile.harmful && candidate.id == me.id;
    let target = match aim {
        _ if !own_ground && checks::suits(state, me, aim, candidate) => candidate,
        Aim::Foe | Aim::Ground => eyes.focus.ok_or(Refusal::NoTarget)?,
        Aim::Ally | Aim::Caster => me,
        Aim::DeadAlly => return Err(Refusal::WrongTarget.into()),
    };
    let intent = Intent::new(id).on(target.id);
    checks::reaches(eyes.realm, state, me, intent, 1.0)?;
    usefulness(eyes, ability, intent, target)?;
    scruple(eyes, mind, ability, intent, target).map_or(Ok(intent), |scruple| Err(scruple.into()))
}

/// Whether a cure has something to cure, that no teammate is already seeing to.
fn usefulness(eyes: &Eyes, ability: &Ability, intent: Intent, target: &Unit) -> Result<(), Bar> {
    let Eyes { defs, state, me, .. } = *eyes;
    let profile = &ability.profile;
    if profile.damages || profile.heal.is_some() || ability.area.is_some() {
        return Ok(());
    }
    let scope = eyes.scope(target, 0);
    let taken = || {
        let same_cure = |other: &Ability| {
            other.profile.aim == profile.aim
                && other.profile.dispels == profile.dispels
                && other.profile.heal.is_none()
        };
        eyes.team()
            .flat_map(|ally| ally.combat().intents())
            .any(|other| other.target == intent.target && same_cure(&defs.abilities[other.ability]))
    };
    if profile.taunts {
        require(target.target != Some(me.id), Scruple::HasIt)?;
        require(!target.status.immune.taunt, Scruple::Immune)
    } else if profile.interrupts {
        let cast = scope.cast_of(target);
        require(
            cast.is_some_and(|cast| defs.abilities[cast.intent.ability].interruptible),
            Scruple::Pointless,
        )
    } else if !profile.dispels.is_empty() {
        let friend = sides::are_friends(state, me, target);
        let yields = |applied: &Applied| {
            defs.auras[applied.aura].yields_to(&profile.dispels, friend, &defs.effects)
        };
        require(scope.auras_of(target).any(yields), Scruple::Pointless)?;
        require(!taken(), Scruple::Taken)
    } else if let Some(control) = profile.control {
        require(!target.status.immune.controls.has(control), Scruple::Immune)
    } else {
        require(profile.aim != Aim::DeadAlly || !taken(), Scruple::Taken)
    }
}

/// What speaks against an attack: orders, a sleeper, or pulling a foe off a tank.
fn scruple(
    eyes: &Eyes,
    mind: &Mind,
    ability: &Ability,
    intent: Intent,
    target: &Unit,
) -> Option<Scruple> {
    if !ability.profile.harmful {
        return None;
    } else if mind.order == Order::Passive || mind.returning || eyes.me.stance == Stance::Fleeing {
        return Some(Scruple::Withdrawn);
    } else if !ability.profile.damages || ability.is_urgent() {
        return None;
    }
    let on_focus = target.id == eyes.me.id || eyes.focus.is_some_and(|focus| focus.id == target.id);
    let held = if on_focus { eyes.holding } else { restraint::spares(eyes, mind, target) };
    let splashes_a_sleeper = || {
        let footprint =
            ability.area.as_ref().map(|area| checks::footprint(eyes.state, eyes.me, area, intent));
        let jump = ability.chain.as_ref().map(|chain| chain.range * (chain.targets - 1) as f32);
        eyes.foes().filter(|foe| restraint::is_left_for_last(eyes, foe)).any(|sleeper| {
            footprint.is_some_and(|area| area.covers(eyes.place(sleeper)))
                || jump.is_some_and(|range| eyes.place(sleeper).within(range, eyes.place(target)))
        })
    };
    let spreads = ability.area.is_some() || ability.chain.is_some();
    held.or_else(|| (spreads && splashes_a_sleeper()).then_some(Scruple::Sleeper))
}

/// Whether the attack being cast has since been forbidden, or would now wake a sleeper.
pub(super) fn regrets(eyes: &Eyes, mind: &Mind) -> bool {
    let Some(cast) = eyes.combat.cast.as_ref().filter(|_| eyes.me.companion) else {
        return false;
    };
    let profile = &eyes.defs.abilities[cast.intent.ability].profile;
    let target = cast.intent.target.and_then(|id| eyes.state.units.living(id));
    let wakes = |foe: &Unit| {
        profile.damages
            && mind.order != Order::Focus(foe.id)
            && restraint::is_left_for_last(eyes, foe)
    };
    profile.harmful && (mind.order == Order::Passive || target.is_some_and(wakes))
}
