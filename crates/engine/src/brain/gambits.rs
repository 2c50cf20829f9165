//! Runs a list of gambits: the first line that applies and can be cast.

use super::eyes::Eyes;
use super::restraint;
use super::triage::{self, Coming};
use crate::command::{Intent, Order};
use crate::defs::{Ability, Aim, Deed, Gambit, Preference, Stance, Who};
use crate::dice::{Purpose, fraction, mix};
use crate::id::{AbilityId, Millis};
use crate::query::{alliances, checks, sides};
use crate::state::{Mind, Unit};

/// How long a mistake keeps a unit from casting.
const DAWDLE: Millis = 1000;

/// The foe that the first `attack` line to apply picks.
pub(super) fn aim<'a>(eyes: &Eyes<'a>, mind: &mut Mind, fired: &mut u64) -> Option<&'a Unit> {
    let gambits = Some(eyes.gambits()).filter(|gambits| gambits.aims)?;
    let mut lines = gambits.lines.iter().enumerate().filter(|(_, line)| line.deed == Deed::Attack);
    lines.find_map(|(index, line)| {
        let attackable =
            |foe: &'a Unit| checks::suits(eyes.state, eyes.me, Aim::Foe, foe).then_some((0.0, foe));
        best(eyes, line, luck(eyes, mind, line), attackable).inspect(|_| *fired |= 1 << index)
    })
}

/// What to cast, if anything. A unit that is `hurried` does not stop for it.
pub(super) fn choose(
    eyes: &Eyes,
    mind: &mut Mind,
    hurried: bool,
    coming: &mut Coming,
    fired: &mut u64,
) -> Option<Intent> {
    let Eyes { defs, state, me, .. } = *eyes;
    let combat = me.combat();
    let busy = combat.queued.is_some()
        || combat.cast.as_ref().is_some_and(|cast| cast.ends > eyes.horizon);
    if state.now < mind.dawdles_until || (busy && !eyes.kind.has_urgent) {
        return None;
    }
    for (index, line) in eyes.gambits().lines.iter().enumerate() {
        // One bit for each of the line's abilities that the caster itself is fit for.
        let ready =
            (0..).zip(line.abilities()).filter(|&(_, &id)| is_ready(eyes, id, busy, hurried));
        let ready: u32 = ready.fold(0, |bits, (place, _)| bits | 1 << place);
        if ready == 0 && line.deed != Deed::Wait {
            continue;
        }
        let abilities = || {
            (0..)
                .zip(line.abilities())
                .filter(move |(place, _)| ready >> place & 1 == 1)
                .map(|(_, &id)| id)
        };
        let (luck, triaged) =
            (luck(eyes, mind, line), matches!(line.preference, Preference::Triage));
        let chosen = if line.deed == Deed::Wait {
            best(eyes, line, luck, |unit| unit.is_alive().then_some((0.0, None)))
        } else if triaged {
            coming.look(eyes);
            let (low_mana, threshold) = triage::thrift(eyes);
            best(eyes, line, luck, |ally| {
                let patient = coming.patient(eyes, ally)?;
                let scored = abilities().map(|id| {
                    (
                        triage::score(
                            eyes,
                            &defs.abilities[id],
                            ally,
                            &patient,
                            (low_mana, threshold),
                        ),
                        id,
                    )
                });
                let worthy = scored.filter(|&(score, _)| score > threshold);
                let castable = worthy
                    .filter_map(|(score, id)| Some((score, Some(intent(eyes, mind, id, ally)?))));
                castable.reduce(|best, next| if next.0 > best.0 { next } else { best })
            })
        } else {
            best(eyes, line, luck, |unit| {
                abilities().find_map(|id| intent(eyes, mind, id, unit)).map(|it| (0.0, Some(it)))
            })
        };
        if let Some(chosen) = chosen {
            *fired |= 1 << index;
            let chosen = chosen.filter(|_| !dawdles(eyes, mind));
            mind.triaged = if chosen.is_some() { triaged } else { mind.triaged };
            return chosen;
        }
    }
    None
}

/// Fresh random bits for a line that needs them.
fn luck(eyes: &Eyes, mind: &mut Mind, line: &Gambit) -> u64 {
    if !line.rolls {
        return 0;
    }
    mind.rolls = mind.rolls.wrapping_add(1);
    eyes.me.dice.bits_for(Purpose::Gambit, mind.rolls.into())
}

fn dawdles(eyes: &Eyes, mind: &mut Mind) -> bool {
    let (mistakes, now) = (eyes.kind.ai.mistakes, eyes.state.now);
    let slips =
        mistakes > 0.0 && fraction(eyes.me.dice.bits_for(Purpose::Mistake, now as u64)) < mistakes;
    if slips {
        mind.dawdles_until = now + DAWDLE;
    }
    slips
}

/// Of the candidates that meet a line's condition and that `try_on` has a use for, what it made
/// of the one that the line prefers. `try_on` also gives the merit that triage compares.
fn best<'a, T>(
    eyes: &Eyes<'a>,
    line: &Gambit,
    luck: u64,
    mut try_on: impl FnMut(&'a Unit) -> Option<(f64, T)>,
) -> Option<T> {
    let Eyes { state, me, .. } = *eyes;
    let mut best: Option<(f64, T)> = None;
    let mut consider = |unit: &'a Unit| {
        let merit = match &line.preference {
            Preference::Usual if line.who != Who::Foe => Some(-unit.health_share()),
            Preference::Usual if eyes.focus.is_some_and(|focus| focus.id == unit.id) => Some(1.0),
            Preference::Usual => Some(-f64::from(eyes.here.distance_squared(eyes.place(unit)))),
            Preference::Highest(value) => {
                Some(eyes.scope(unit, luck).known(value).unwrap_or(f64::MIN))
            }
            Preference::Random => Some(fraction(mix(luck, unit.dice.lot().into()))),
            Preference::Triage => None,
        };
        let beats = |merit: f64| best.as_ref().is_none_or(|best| merit > best.0);
        if merit.is_none_or(beats)
            && line
                .condition
                .as_ref()
                .is_none_or(|condition| eyes.scope(unit, luck).holds(condition))
            && let Some((score, result)) = try_on(unit)
            && beats(merit.unwrap_or(score))
        {
            best = Some((merit.unwrap_or(score), result));
        }
        best.is_some()
    };
    let living = |id: Option<_>| id.and_then(|id| state.units.living(id));
    match line.who {
        Who::Me => _ = consider(me),
        Who::Target => _ = eyes.focus.map(consider),
        Who::Pet => _ = living(me.combat().pet).map(consider),
        Who::Owner => _ = living(me.owner).map(consider),
        Who::Tank => sides::tanks(state, me).for_each(|tank| _ = consider(tank)),
        Who::Ally => {
            // Teammates come before allies.
            if !eyes.team().fold(false, |_, mate| consider(mate)) {
                alliances::allies(state, me).for_each(|ally| _ = consider(ally));
            }
        }
        Who::Foe => {
            // An order can point at a foe that is not yet an opponent.
            let ordered = eyes.focus.filter(|focus| me.combat().opponent(focus.id).is_none());
            eyes.foes().chain(ordered).for_each(|foe| _ = consider(foe));
        }
    }
    best.map(|(_, result)| result)
}

/// Whether the caster can start the ability now, or soon enough to queue it.
fn is_ready(eyes: &Eyes, id: AbilityId, busy: bool, hurried: bool) -> bool {
    let Eyes { defs, state, me, .. } = *eyes;
    let (ability, combat) = (&defs.abilities[id], me.combat());
    let start = if ability.is_urgent() {
        // It cancels its cast for this, and the moment may have passed by the time a queue moves.
        if ability.obeys_global() && combat.global > state.now {
            return false;
        }
        state.now
    } else {
        checks::free_at(me, ability).max(state.now)
    };
    let repeats = || {
        ability.profile.lasting
            && combat.cast.as_ref().is_some_and(|cast| cast.intent.ability == id)
    };
    (ability.is_urgent() || !busy)
        && start <= eyes.horizon
        && !(hurried && ability.needs_stillness())
        && checks::ready(defs, me, id, start).is_ok()
        && checks::payable(defs, state, me, ability).is_ok()
        && checks::in_season(me, ability).is_ok()
        && !repeats()
}

/// The cast of an ability for a line's candidate, if it would be allowed and of some use.
///
/// A candidate that does not suit the ability was only the line's condition: an attack then goes
/// to the unit's target, and anything else to the unit itself.
fn intent(eyes: &Eyes, mind: &Mind, id: AbilityId, candidate: &Unit) -> Option<Intent> {
    let Eyes { defs, state, me, .. } = *eyes;
    let (ability, aim) = (&defs.abilities[id], defs.abilities[id].profile.aim);
    let own_ground = aim == Aim::Ground && ability.profile.harmful && candidate.id == me.id;
    let target = match aim {
        _ if !candidate.is_alive() && aim != Aim::DeadAlly => return None,
        _ if !own_ground && checks::suits(state, me, aim, candidate) => candidate,
        Aim::Foe | Aim::Ground => eyes.focus?,
        Aim::Ally | Aim::Caster => me,
        Aim::DeadAlly => return None,
    };
    let intent = Intent::new(id).on(target.id);
    let allowed = checks::reaches(defs, state, me, intent, 1.0).is_ok();
    (allowed
        && is_useful(eyes, ability, intent, target)
        && is_prudent(eyes, mind, ability, intent, target))
    .then_some(intent)
}

/// Whether a cure has something to cure, that no teammate is already seeing to.
fn is_useful(eyes: &Eyes, ability: &Ability, intent: Intent, target: &Unit) -> bool {
    let Eyes { defs, state, me, .. } = *eyes;
    let profile = &ability.profile;
    if profile.damages || profile.heal.is_some() || ability.area.is_some() {
        return true;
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
        target.target != Some(me.id) && !target.status.immune.taunt
    } else if profile.interrupts {
        scope.cast_of(target).is_some_and(|cast| defs.abilities[cast.intent.ability].interruptible)
    } else if !profile.dispels.is_empty() {
        let friend = sides::are_friends(state, me, target);
        scope.auras_of(target).any(|applied| {
            defs.auras[applied.aura].yields_to(&profile.dispels, friend, &defs.effects)
        }) && !taken()
    } else if let Some(control) = profile.control {
        !target.status.immune.controls.has(control)
    } else {
        profile.aim != Aim::DeadAlly || !taken()
    }
}

/// Whether an attack keeps to orders, wakes no sleeper and pulls nothing off a tank.
fn is_prudent(eyes: &Eyes, mind: &Mind, ability: &Ability, intent: Intent, target: &Unit) -> bool {
    if !ability.profile.harmful {
        return true;
    } else if mind.order == Order::Passive || mind.returning || eyes.me.stance == Stance::Fleeing {
        return false;
    } else if !ability.profile.damages || ability.is_urgent() {
        return true;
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
    !held && !((ability.area.is_some() || ability.chain.is_some()) && splashes_a_sleeper())
}

/// Whether the attack being cast has since been forbidden, or would now wake a sleeper.
pub(super) fn regrets(eyes: &Eyes, mind: &Mind) -> bool {
    let Some(cast) = eyes.me.combat().cast.as_ref().filter(|_| eyes.me.companion) else {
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
