//! What a monster's threat table is told about an attacker.

use holdthreat_threat::{Candidate, Standing};

use crate::context::Context;
use crate::defs::{Controls, Defence, Definitions, Relation};
use crate::id::UnitId;
use crate::query::{leash, relations};
use crate::state::{Opponent, State, Unit};

/// `other` as `holder`'s table sees it. `links` are the holder's opponents.
#[inline]
pub(crate) fn candidate(
    ctx: &Context,
    state: &State,
    holder: &Unit,
    links: &[Opponent],
    other: UnitId,
) -> Option<Candidate> {
    let other = state.units.living(other)?;
    let distance = || holder.at(state.now).distance(other.at(state.now));
    let unfound = || {
        holder.behaviour.is_some() && links.iter().any(|link| !link.found && link.id == other.id)
    };
    let standing = if other.status.hidden || unfound() {
        Standing::Offline
    } else if other.status.is_off_limits() {
        Standing::Suppressed
    } else if relations::relation(state, holder, other) == Relation::Neutral
        || distracts_from_protecting(ctx, state, holder, links, other)
    {
        Standing::Last
    } else if (holder.status.controls.any_of(Controls::PINNED)
        && distance() > holder.loadout(ctx).reach)
        || (holder.behaviour.is_some() && !leash::can_reach(ctx, state, holder, other))
    {
        Standing::OutOfReach
    } else {
        Standing::Online
    };
    Some(condition(ctx, state, holder, other).standing(standing))
}

/// All that `holder` sees of `other` that can change a score.
#[inline(always)]
fn condition(defs: &Definitions, state: &State, holder: &Unit, other: &Unit) -> Candidate {
    let distance = holder.at(state.now).distance(other.at(state.now));
    let seen = Candidate::at(distance).health(other.health_share() as f32);
    let cares_for_mana = defs.kinds[holder.kind].threat.score.low_resource_factor > 1.0;
    let mana = if cares_for_mana { other.mana_share(defs, state.now) } else { None };
    mana.map_or(seen, |share| seen.resource(share as f32))
}

/// `attacker`'s threat on `holder`, as a share of what would pull it off `from`.
pub(crate) fn meter(
    defs: &Definitions,
    state: &State,
    holder: &Unit,
    attacker: UnitId,
    from: UnitId,
) -> Option<f64> {
    holder.combat().table.meter_against(attacker, from, |id| {
        Some(condition(defs, state, holder, state.units.living(id)?))
    })
}

/// Whether `holder` protects a teammate who is in need, from someone other than `other`.
fn distracts_from_protecting(
    defs: &Definitions,
    state: &State,
    holder: &Unit,
    links: &[Opponent],
    other: &Unit,
) -> bool {
    let menaces = |foe: &Unit| {
        relations::victim(state, foe).is_some_and(|ward| {
            ward.team == holder.team && ward.id != holder.id && ward.health_share() < 0.5
        })
    };
    holder.behaviour(defs).is_some_and(|behaviour| behaviour.defends_by(Defence::Protect))
        && !menaces(other)
        && links.iter().any(|link| link.found && menaces(&state.units[link.id]))
}
