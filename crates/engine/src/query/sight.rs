//! What a monster's threat table is told about an attacker.

use holdthreat_threat::{Candidate, Standing};

use crate::defs::{Controls, Definitions, Relation};
use crate::id::UnitId;
use crate::query::sides;
use crate::state::{State, Unit};

/// `other` as `holder`'s table sees it.
pub(crate) fn candidate(
    defs: &Definitions,
    state: &State,
    holder: &Unit,
    other: UnitId,
) -> Option<Candidate> {
    let (other, kind) = (state.units.living(other)?, &defs.kinds[holder.kind]);
    let distance = holder.position.distance(other.position);
    let standing = if other.status.hidden {
        Standing::Offline
    } else if other.status.is_off_limits() {
        Standing::Suppressed
    } else if sides::relation(state, holder, other) == Relation::Neutral {
        Standing::Last
    } else if holder.status.controls.any_of(Controls::PINNED) && distance > kind.reach {
        Standing::OutOfReach
    } else {
        Standing::Online
    };
    let seen = Candidate::at(distance).standing(standing).health(other.health_share() as f32);
    let cares_for_mana = kind.threat.score.low_resource_factor > 1.0;
    let mana = if cares_for_mana { other.mana_share(defs, state.now) } else { None };
    Some(mana.map_or(seen, |share| seen.resource(share as f32)))
}

/// `attacker`'s threat on `holder`, as a share of what would pull it off `from`.
pub(crate) fn meter(
    defs: &Definitions,
    state: &State,
    holder: &Unit,
    attacker: UnitId,
    from: UnitId,
) -> Option<f64> {
    holder.combat().table.meter_against(attacker, from, |id| candidate(defs, state, holder, id))
}
