//! Runs a list of gambits: the first line that applies and can be cast.

use super::casts::{intent, is_ready};
use super::eyes::Eyes;
use super::triage::{self, Coming};
use crate::command::{Intent, Refusal};
use crate::defs::{Aim, Deed, Gambit, Preference, Who};
use crate::dice::{Purpose, fraction, mix};
use crate::explanation::Scruple;
use crate::id::{AbilityId, Millis};
use crate::query::{alliances, checks, sides};
use crate::state::{Mind, Unit};

/// How long a mistake keeps a unit from casting.
const DAWDLE: Millis = 1000;

/// The foe that the first `attack` line to apply picks.
#[inline(never)]
pub(super) fn aim<'a>(eyes: &Eyes<'a>, mind: &mut Mind, fired: &mut u64) -> Option<&'a Unit> {
    let mut lines =
        eyes.gambits.lines.iter().enumerate().filter(|(_, line)| line.deed == Deed::Attack);
    lines.find_map(|(index, line)| {
        let attackable = |foe: &'a Unit| {
            let suits = checks::suits(eyes.state, eyes.me, Aim::Foe, foe);
            if !suits {
                eyes.notes.snag(Some(foe.id), None, Refusal::WrongTarget);
            }
            suits.then_some((0.0, foe))
        };
        eyes.notes.weigh(index);
        let foe = best(eyes, line, luck(eyes, mind, line), attackable)?;
        *fired |= 1 << index;
        eyes.notes.ran(None);
        Some(foe)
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
    let busy = eyes.is_busy();
    if eyes.state.now < mind.dawdles_until || (busy && !eyes.kind.has_urgent) {
        return None;
    }
    for (index, line) in eyes.gambits.lines.iter().enumerate() {
        // One bit for each of the line's abilities that the caster itself is fit for.
        let mut ready = 0u32;
        match &line.deed {
            Deed::Attack => continue,
            Deed::Wait => eyes.notes.weigh(index),
            Deed::Cast(abilities) => {
                eyes.notes.weigh(index);
                for (place, &id) in abilities.iter().enumerate() {
                    ready |= u32::from(is_ready(eyes, id, busy, hurried)) << place;
                }
                if ready == 0 {
                    continue;
                }
            }
        }
        if let Some(chosen) = run(eyes, mind, line, ready, coming) {
            *fired |= 1 << index;
            return chosen;
        }
    }
    None
}

/// What a line casts with the abilities that are `ready`, unless it does not apply.
#[inline(never)]
fn run(
    eyes: &Eyes,
    mind: &mut Mind,
    line: &Gambit,
    ready: u32,
    coming: &mut Coming,
) -> Option<Option<Intent>> {
    let abilities = (0..)
        .zip(line.abilities())
        .filter(move |(place, _)| ready >> place & 1 == 1)
        .map(|(_, &id)| id);
    let (luck, triaged) = (luck(eyes, mind, line), matches!(line.preference, Preference::Triage));
    let chosen = if line.deed == Deed::Wait {
        best(eyes, line, luck, |unit| unit.is_alive().then_some((0.0, None)))?
    } else if triaged {
        coming.look(eyes);
        Some(best(eyes, line, luck, |ally| best_heal(eyes, mind, coming, abilities.clone(), ally))?)
    } else {
        let cast = |unit| abilities.clone().find_map(|id| intent(eyes, mind, id, unit));
        best(eyes, line, luck, |unit| cast(unit).map(|intent| (0.0, Some(intent))))?
    };
    if chosen.is_some() && dawdles(eyes, mind) {
        eyes.notes.snag(None, None, Scruple::Dawdling);
        return Some(None);
    }
    eyes.notes.ran(chosen);
    mind.triaged = if chosen.is_some() { triaged } else { mind.triaged };
    Some(chosen)
}

/// The heal that scores highest on `ally`, of those that are worth casting and can be cast.
fn best_heal(
    eyes: &Eyes,
    mind: &Mind,
    coming: &Coming,
    heals: impl Iterator<Item = AbilityId>,
    ally: &Unit,
) -> Option<(f64, Intent)> {
    let (mut needed, mut best) = (false, None::<(f64, Intent)>);
    if let Some(patient) = coming.patient(eyes, ally) {
        let mana = triage::mana(eyes);
        let threshold = eyes.kind.ai.triage.threshold_at(mana);
        for id in heals {
            let score = triage::score(eyes, &eyes.defs.abilities[id], ally, &patient, mana);
            needed |= score > threshold;
            if score > best.map_or(threshold, |best| best.0) {
                best = intent(eyes, mind, id, ally).map(|intent| (score, intent)).or(best);
            }
        }
    }
    if !needed {
        eyes.notes.snag(Some(ally.id), None, Scruple::NeedsNoHeal);
    }
    best
}

/// Whether a candidate meets every part of a line's condition.
fn meets<'a>(eyes: &Eyes<'a>, line: &Gambit, luck: u64, candidate: &'a Unit) -> bool {
    line.condition.iter().all(|clause| {
        let scope = eyes.scope(candidate, luck);
        let holds = scope.holds(&clause.expr);
        if !holds {
            eyes.notes.unmet(&scope, clause);
        }
        holds
    })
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
            && meets(eyes, line, luck, unit)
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
        Who::Pet => _ = living(eyes.combat.pet).map(consider),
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
            let ordered = eyes.focus.filter(|focus| eyes.combat.opponent(focus.id).is_none());
            eyes.foes().chain(ordered).for_each(|foe| _ = consider(foe));
        }
    }
    best.map(|(_, result)| result)
}
