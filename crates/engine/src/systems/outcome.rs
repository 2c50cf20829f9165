//! Decides the outcome of an encounter: a win, a wipe or a timeout.

use crate::defs::{Definitions, Relation, Start};
use crate::event::{EventKind, Outcome};
use crate::query::formula::Scope;
use crate::state::{State, Team};

/// Ends the encounter if it is won, lost or out of time. It is checked when `outcome_dirty` is set.
/// Custom `win` and `lose` conditions can become true without that, so they are also polled once
/// per think interval.
#[inline]
pub(crate) fn check_outcome(defs: &Definitions, state: &mut State) {
    let out_of_time = state.now >= defs.encounter.time_limit;
    let is_due =
        || state.bucket == 0 && (defs.encounter.win.is_some() || defs.encounter.lose.is_some());
    if (state.outcome_dirty || out_of_time || is_due()) && state.outcome.is_none() {
        state.outcome_dirty = false;
        state.outcome = verdict(defs, state).or(out_of_time.then_some(Outcome::Timeout));
        state.outcome.into_iter().for_each(|outcome| state.emit(EventKind::Ended { outcome }));
    }
}

/// The outcome by the win and lose conditions, if there is one yet. A wipe takes priority over a
/// win.
#[inline(never)]
fn verdict(defs: &Definitions, state: &State) -> Option<Outcome> {
    let (encounter, scope) = (&defs.encounter, Scope::world(defs, state));
    let won = match &encounter.win {
        Some(win) => scope.holds(win),
        None if encounter.start == Start::Whistle => enemies_are_dead(defs, state),
        None => {
            // An open world with no `win` condition ends only by `lose`, and not when the party
            // dies.
            return encounter.lose.as_ref().filter(|lose| scope.holds(lose)).map(|_| Outcome::Wipe);
        }
    };
    let party = party(defs, state);
    let wiped = party.is_some_and(|party| party.has_had_members && party.survivors() == 0);
    let lost = wiped || encounter.lose.as_ref().is_some_and(|lose| scope.holds(lose));
    if lost { Some(Outcome::Wipe) } else { won.then_some(Outcome::Win) }
}

/// Whether at least one enemy team has had members, and all members of enemy teams are dead.
fn enemies_are_dead(defs: &Definitions, state: &State) -> bool {
    let party = party(defs, state);
    // The party is left out, as a faction can be its own enemy where every team opposes every other.
    let others =
        state.teams.iter().filter(|&team| party.is_none_or(|party| !std::ptr::eq(party, team)));
    let opposes = |faction| {
        party
            .and_then(|team| team.faction)
            .zip(faction)
            .is_some_and(|(a, b)| state.relations.get(a, b) == Relation::Enemy)
    };
    let enemies = others.filter(|team| team.has_had_members && opposes(team.faction));
    enemies.map(Team::survivors).max() == Some(0)
}

fn party<'a>(defs: &Definitions, state: &'a State) -> Option<&'a Team> {
    state.teams.has(defs.encounter.party).then(|| &state.teams[defs.encounter.party])
}
