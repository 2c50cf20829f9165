//! Describes attackers to a threat table for target selection (distance, health, and whether each
//! can be attacked), and computes the threat meter.

use holdthreat_threat::{Candidate, Standing};

use crate::context::Context;
use crate::defs::{Controls, Defence, Definitions, Relation};
use crate::id::UnitId;
use crate::query::{bodies, leash, relations};
use crate::state::{Opponent, State, Unit};

/// Describes `other` to `holder`'s threat table, or returns `None` if it is dead. `opponents` are
/// the holder's, passed separately because its combat state is taken out while its table chooses.
#[inline]
pub(crate) fn candidate(
    ctx: &Context,
    state: &State,
    holder: &Unit,
    opponents: &[Opponent],
    other: UnitId,
) -> Option<Candidate> {
    let other = state.units.living(other)?;
    let distance =
        || bodies::gap(ctx, holder, other, holder.at(state.now).distance(other.at(state.now)));
    let unfound = || {
        holder.behaviour.is_some()
            && opponents.iter().any(|link| !link.found && link.id == other.id)
    };
    let standing = if other.status.hidden || unfound() {
        Standing::Offline
    } else if other.status.is_off_limits() || other.is_immune_to(ctx, holder) {
        Standing::Suppressed
    } else if relations::relation(state, holder, other) == Relation::Neutral
        || distracts_from_protecting(ctx, state, holder, opponents, other)
    {
        Standing::Last
    } else if (holder.status.controls.any_of(Controls::CANNOT_MOVE)
        && distance() > holder.loadout(ctx).reach)
        || (holder.behaviour.is_some()
            && (!leash::is_in_territory(ctx, state, holder, other.at(state.now))
                || !leash::can_reach(ctx, state, holder, other)))
    {
        Standing::OutOfReach
    } else {
        Standing::Online
    };
    Some(score_inputs(ctx, state, holder, other).standing(standing))
}

/// The facts about `other` that can change its score on `holder`'s table: distance, health and
/// mana.
#[inline(always)]
fn score_inputs(defs: &Definitions, state: &State, holder: &Unit, other: &Unit) -> Candidate {
    let distance =
        bodies::gap(defs, holder, other, holder.at(state.now).distance(other.at(state.now)));
    let seen = Candidate::at(distance).health(other.health_share() as f32);
    let cares_for_mana = defs.kinds[holder.kind].threat.score.low_resource_factor > 1.0;
    let mana = if cares_for_mana { other.mana_share(defs, state.now) } else { None };
    mana.map_or(seen, |share| seen.resource(share as f32))
}

/// The threat meter: `attacker`'s threat on `holder`, as a fraction of the threat needed to pull
/// aggro from the unit `from`.
pub(crate) fn meter(
    defs: &Definitions,
    state: &State,
    holder: &Unit,
    attacker: UnitId,
    from: UnitId,
) -> Option<f64> {
    holder.combat().table.meter_against(attacker, from, |id| {
        Some(score_inputs(defs, state, holder, state.units.living(id)?))
    })
}

/// The place of `attacker` on `holder`'s threat table, from 1 for the most threat. No two share one.
pub(crate) fn rank(state: &State, holder: &Unit, attacker: &Unit) -> Option<u32> {
    let combat = holder.combat();
    combat.opponent(attacker.id)?;
    let key = |unit: &Unit| (combat.table.threat(unit.id), unit.tie_break());
    Some(
        1 + relations::opponents(state, holder).filter(|other| key(other) > key(attacker)).count()
            as u32,
    )
}

/// Whether `holder` should put `other` last because of `Defence::Protect`: another opponent is
/// attacking a teammate who is below half health, and `other` is not.
fn distracts_from_protecting(
    defs: &Definitions,
    state: &State,
    holder: &Unit,
    opponents: &[Opponent],
    other: &Unit,
) -> bool {
    let attacks_hurt_teammate = |foe: &Unit| {
        relations::living_target(state, foe).is_some_and(|teammate| {
            teammate.team == holder.team
                && teammate.id != holder.id
                && teammate.health_share() < 0.5
        })
    };
    holder.behaviour(defs).is_some_and(|behaviour| behaviour.defends_by(Defence::Protect))
        && !attacks_hurt_teammate(other)
        && opponents.iter().any(|link| link.found && attacks_hurt_teammate(&state.units[link.id]))
}
