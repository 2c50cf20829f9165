//! Evaluates gambits, the AI's priority list: the first line that applies and can be cast wins.

use super::cast_choice::{self, intent, is_ready};
use super::neighbour_counts::NeighbourCount;
use super::placement;
use super::think_context::ThinkContext;
use super::trace::Trace;
use super::triage::{self, IncomingHeals};
use crate::command::{Intent, Refusal};
use crate::defs::{Gambit, GambitAction, GambitTarget, Preference, TargetType};
use crate::explanation::Scruple;
use crate::id::{AbilityId, Millis};
use crate::limits::CROWD;
use crate::query::{alliances, cast_checks, relations, steadiness};
use crate::rng::{Purpose, fraction, mix};
use crate::space::Point;
use crate::state::{BrainState, Unit};

/// How long a simulated mistake (`ai.mistakes`) keeps a unit from casting.
const HESITATION: Millis = 1000;

/// The target chosen by the first `attack` gambit that applies, if any does.
#[inline(never)]
pub(super) fn choose_attack_target<'a>(
    ctx: &ThinkContext<'a>,
    brain: &mut BrainState,
    fired: &mut u64,
) -> Option<&'a Unit> {
    let mut lines = ctx
        .loadout
        .gambits
        .lines
        .iter()
        .enumerate()
        .filter(|(_, line)| line.action == GambitAction::Attack);
    lines.find_map(|(index, line)| {
        let attackable = |foe: &'a Unit| {
            let suits = cast_checks::is_valid_target(ctx.state, ctx.me, TargetType::Foe, foe);
            if !suits {
                ctx.trace.blocked(Some(foe.id), None, Refusal::WrongTarget);
            }
            suits.then_some((0.0, foe))
        };
        ctx.trace.begin_gambit(index);
        let foe = best(ctx, line, roll_bits(ctx, brain, line), attackable)?;
        *fired |= 1 << index;
        ctx.trace.ran(None);
        Some(foe)
    })
}

/// The spot chosen by the first `move` gambit that applies, if any does. The lines of the team's
/// raid plan come before the unit's own.
#[inline(never)]
pub(super) fn choose_spot(
    ctx: &ThinkContext,
    brain: &mut BrainState,
    fired: &mut u64,
) -> Option<Point> {
    let mut try_line = |ctx: &ThinkContext, line: &Gambit| {
        let GambitAction::Move(destination) = line.action else { return None };
        let spot = |other: &Unit| {
            other.is_alive().then(|| (0.0, placement::gambit_spot(ctx, destination, other)))
        };
        best(ctx, line, roll_bits(ctx, brain, line), spot)
    };
    let untraced = ThinkContext { trace: Trace(None), ..*ctx };
    ctx.raid_plan_gambits().iter().find_map(|line| try_line(&untraced, line)).or_else(|| {
        let lines = ctx.loadout.gambits.lines.iter().enumerate();
        lines.filter(|it| matches!(it.1.action, GambitAction::Move(_))).find_map(|(index, line)| {
            ctx.trace.begin_gambit(index);
            let spot = try_line(ctx, line)?;
            *fired |= 1 << index;
            ctx.trace.ran(None);
            Some(spot)
        })
    })
}

/// The ally that the first helpful gambit would help if it were near enough, with the ability's range.
/// Plain triage is left to the caller, and a line that rolls dice is not walked for.
#[inline(never)]
pub(super) fn ally_to_help<'a>(ctx: &ThinkContext<'a>) -> Option<(&'a Unit, f32)> {
    let ctx = &ThinkContext { trace: Trace(None), ..*ctx };
    let lines = ctx.loadout.gambits.lines.iter();
    let is_plain = |line: &&Gambit| {
        let is_triage = matches!(line.preference, Preference::Triage);
        !line.rolls && (!is_triage || !line.condition.is_empty())
    };
    lines.filter(is_plain).find_map(|line| {
        let is_for_allies = |id: &&AbilityId| {
            matches!(ctx.ability(**id).profile.aim, TargetType::Ally | TargetType::DeadAlly)
        };
        let mut helps = line.abilities().iter().filter(is_for_allies);
        let id = *helps.find(|&&id| cast_choice::will_be_ready(ctx, id))?;
        let wanted = |ally| cast_choice::would_help(ctx, line, id, ally).then_some((0.0, ally));
        Some((best(ctx, line, 0, wanted)?, ctx.ability(id).profile.range))
    })
}

/// The cast chosen by the first gambit that applies, if any. While `moving` is set, abilities that
/// need the caster to stand still are skipped.
#[inline(always)]
pub(super) fn choose(
    ctx: &ThinkContext,
    brain: &mut BrainState,
    moving: bool,
    incoming_heals: &mut IncomingHeals,
    fired: &mut u64,
) -> Option<Intent> {
    let busy = ctx.is_busy();
    if ctx.state.now < brain.hesitates_until {
        ctx.wait_until(brain.hesitates_until);
        return None;
    } else if busy && !ctx.loadout.has_urgent {
        return None;
    }
    for (index, line) in ctx.loadout.gambits.lines.iter().enumerate() {
        // One bit for each of the line's abilities that passes the checks that need no target.
        let mut ready = 0u32;
        match &line.action {
            GambitAction::Attack | GambitAction::Move(_) => continue,
            GambitAction::Wait => ctx.trace.begin_gambit(index),
            GambitAction::Cast(abilities) => {
                ctx.trace.begin_gambit(index);
                for (place, &id) in abilities.iter().enumerate() {
                    ready |= u32::from(is_ready(ctx, id, busy, moving)) << place;
                }
                if ready == 0 {
                    continue;
                }
            }
        }
        if let Some(chosen) = run(ctx, brain, line, ready, incoming_heals) {
            *fired |= 1 << index;
            return chosen;
        }
    }
    None
}

/// Tries one gambit, using only the abilities whose bit is set in `ready`. Returns `None` if the
/// line does not apply, and `Some(None)` if it applies but the unit waits or hesitates.
#[inline(never)]
fn run(
    ctx: &ThinkContext,
    brain: &mut BrainState,
    line: &Gambit,
    ready: u32,
    incoming_heals: &mut IncomingHeals,
) -> Option<Option<Intent>> {
    let abilities = (0..)
        .zip(line.abilities())
        .filter(move |(place, _)| ready >> place & 1 == 1)
        .map(|(_, &id)| id);
    let (random_bits, triaged) =
        (roll_bits(ctx, brain, line), matches!(line.preference, Preference::Triage));
    let chosen = if line.action == GambitAction::Wait {
        best(ctx, line, random_bits, |unit| unit.is_alive().then_some((0.0, None)))?
    } else if triaged {
        incoming_heals.look(ctx);
        Some(best(ctx, line, random_bits, |ally| {
            best_heal(ctx, brain, line, incoming_heals, abilities.clone(), ally)
        })?)
    } else {
        let cast = |unit| abilities.clone().find_map(|id| intent(ctx, brain, line, id, unit));
        best(ctx, line, random_bits, |unit| cast(unit).map(|intent| (0.0, Some(intent))))?
    };
    if chosen.is_some() && hesitates(ctx, brain) {
        ctx.trace.blocked(None, None, Scruple::Dawdling);
        return Some(None);
    }
    ctx.trace.ran(chosen);
    brain.triaged = if chosen.is_some() { triaged } else { brain.triaged };
    Some(chosen)
}

/// The castable heal with the highest triage score on `ally`, if any beats the threshold.
fn best_heal(
    ctx: &ThinkContext,
    brain: &BrainState,
    line: &Gambit,
    incoming_heals: &IncomingHeals,
    heals: impl Iterator<Item = AbilityId>,
    ally: &Unit,
) -> Option<(f64, Intent)> {
    let (mut needed, mut best) = (false, None::<(f64, Intent)>);
    if let Some(patient) = incoming_heals.patient(ctx, ally) {
        let mana = triage::mana(ctx);
        let threshold = ctx.kind.ai.triage.threshold_at(mana);
        for id in heals {
            let score = triage::score(ctx, ctx.ability(id), ally, &patient, mana);
            needed |= score > threshold;
            if score > best.map_or(threshold, |best| best.0) {
                best = intent(ctx, brain, line, id, ally).map(|intent| (score, intent)).or(best);
            }
        }
    }
    if !needed {
        ctx.trace.blocked(Some(ally.id), None, Scruple::NeedsNoHeal);
    }
    best
}

/// Whether a candidate meets every part of a line's condition.
fn meets<'a>(
    ctx: &ThinkContext<'a>,
    line: &Gambit,
    random_bits: u64,
    count: Option<&NeighbourCount>,
    candidate: &'a Unit,
) -> bool {
    let scope = ctx.scope(candidate, random_bits);
    let unmet = line.condition.iter().find(|clause| {
        let counted = count
            .and_then(|count| count.holds(ctx, random_bits, clause, ctx.position_of(candidate)));
        !counted.unwrap_or_else(|| scope.holds(&clause.expr))
    });
    match unmet {
        Some(clause) if ctx.may_wait() => {
            ctx.wait_until(steadiness::steady_until(&scope, ctx.me, &clause.expr))
        }
        Some(clause) => ctx.trace.unmet(&scope, clause),
        None => ctx.stay_alert(),
    }
    unmet.is_none()
}

/// Draws fresh random bits for a line that uses randomness. Other lines get 0, and draw nothing.
fn roll_bits(ctx: &ThinkContext, brain: &mut BrainState, line: &Gambit) -> u64 {
    if !line.rolls {
        return 0;
    }
    ctx.stay_alert();
    brain.rolls = brain.rolls.wrapping_add(1);
    ctx.me.rng.bits_for(Purpose::Gambit, brain.rolls.into())
}

/// Rolls against `ai.mistakes`. On a mistake, the unit casts nothing for [`HESITATION`].
fn hesitates(ctx: &ThinkContext, brain: &mut BrainState) -> bool {
    let (mistakes, now) = (ctx.kind.ai.mistakes, ctx.state.now);
    let is_mistake =
        mistakes > 0.0 && fraction(ctx.me.rng.bits_for(Purpose::Mistake, now as u64)) < mistakes;
    if is_mistake {
        brain.hesitates_until = now + HESITATION;
    }
    is_mistake
}

/// Picks the line's preferred candidate among those that meet its condition and that `try_on`
/// accepts, and returns `try_on`'s result for it. The score from `try_on` is used only to rank the
/// candidates of a triage line.
fn best<'a, T>(
    ctx: &ThinkContext<'a>,
    line: &Gambit,
    random_bits: u64,
    mut try_on: impl FnMut(&'a Unit) -> Option<(f64, T)>,
) -> Option<T> {
    let ThinkContext { state, me, .. } = *ctx;
    let mut best: Option<(f64, T)> = None;
    let mut consider_with = |count: Option<&NeighbourCount>, unit: &'a Unit| {
        let rank = match &line.preference {
            Preference::Usual if line.who != GambitTarget::Foe => Some(-unit.health_share()),
            Preference::Usual if ctx.focus.is_some_and(|focus| focus.id == unit.id) => Some(1.0),
            Preference::Usual => Some(-f64::from(ctx.here.distance_squared(ctx.position_of(unit)))),
            Preference::Highest(value) => {
                Some(ctx.scope(unit, random_bits).known(value).unwrap_or(f64::MIN))
            }
            Preference::Random => Some(fraction(mix(random_bits, unit.rng.tie_break().into()))),
            Preference::Triage => None,
        };
        let beats = |rank: f64| best.as_ref().is_none_or(|best| rank > best.0);
        // Rank is checked first, so that a candidate that cannot win costs no condition check.
        if rank.is_none_or(beats)
            && meets(ctx, line, random_bits, count, unit)
            && let Some((score, result)) = try_on(unit)
            && beats(rank.unwrap_or(score))
        {
            best = Some((rank.unwrap_or(score), result));
        }
        best.is_some()
    };
    let mut consider = |unit| consider_with(None, unit);
    let living = |id: Option<_>| id.and_then(|id| state.units.living(id));
    match line.who {
        GambitTarget::Me => _ = consider(me),
        GambitTarget::Target => _ = ctx.focus.map(consider),
        GambitTarget::Pet => _ = living(ctx.combat.pet).map(consider),
        GambitTarget::Owner => _ = living(me.owner).map(consider),
        GambitTarget::Tank => relations::tanks(state, me).for_each(|tank| _ = consider(tank)),
        GambitTarget::Ally => {
            let mut count = None;
            if state.teams[me.team].members.len() > CROWD {
                count = NeighbourCount::of(ctx, line, ctx.team());
            }
            // Allied teams are considered only if no teammate qualifies.
            if !ctx.team().fold(false, |_, mate| consider_with(count.as_ref(), mate)) {
                alliances::allies(state, me).for_each(|ally| _ = consider_with(None, ally));
            }
        }
        GambitTarget::Foe => {
            // An order can point at a foe that is not yet an opponent.
            let ordered = ctx.focus.filter(|focus| ctx.combat.opponent(focus.id).is_none());
            let (foes, mut count) = (ctx.foes().chain(ordered), None);
            if ctx.combat.opponents.len() > CROWD {
                count = NeighbourCount::of(ctx, line, foes.clone());
            }
            foes.for_each(|foe| _ = consider_with(count.as_ref(), foe));
        }
    }
    best.map(|(_, result)| result)
}
