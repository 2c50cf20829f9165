//! Pauses a monster's leash, so that only the opponent's own choice makes the monster give up.
//!
//! While either of the two is under crowd control, or the monster runs away by its own will, its
//! timers stand still. The distance that opens meanwhile, or by a knockback, is forgiven until the
//! two have had time to meet again.

use crate::defs::{Behaviour, Control, Defence, Definitions, Stance};
use crate::id::{Millis, UnitId};
use crate::query::{leash, relations};
use crate::space::Point;
use crate::state::{LeashGrace, State, Unit};

/// The least time that a grace lasts, which lets a game's physics finish a knockback.
const SETTLE_TIME: Millis = 2000;
/// How much further out of the territory than it was put an opponent may go, in metres.
const SLACK: f32 = 2.0;

/// Holds a monster's search, pursuit and unreachable timers still for one thought, if it or its
/// quarry is not free to move. Returns whether it did.
pub(super) fn pause_timers(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    behaviour: &Behaviour,
) -> bool {
    let (unit, now, interval) = (&state.units[id], state.now, state.think_interval);
    let is_paused = is_kept_away(defs, state, behaviour, unit)
        || match relations::living_target(state, unit) {
            Some(target) => leash::is_restrained(defs, target),
            None => relations::opponents(state, unit).any(|it| leash::is_restrained(defs, it)),
        };
    if is_paused {
        let (here, is_feared) = (unit.at(now), unit.status.controls.has(Control::Fear));
        let wait = |since: &mut Millis| *since = (*since + interval).min(now);
        let combat = state.units.combat(id);
        wait(&mut combat.provoked_at);
        combat.stuck_since.iter_mut().for_each(wait);
        combat.opponents.iter_mut().filter(|it| !it.found).for_each(|it| wait(&mut it.since));
        if let Some(search) = &mut combat.search {
            wait(&mut search.since);
            search.from = if is_feared { here } else { search.from };
        }
    }
    is_paused
}

/// Whether a monster is not chasing anyone, for a reason that is none of its opponents' choice.
fn is_kept_away(defs: &Definitions, state: &State, behaviour: &Behaviour, unit: &Unit) -> bool {
    let backs_away = || {
        let (here, target) = (unit.at(state.now), relations::living_target(state, unit));
        unit.motion.zip(target.map(|target| target.at(state.now))).is_some_and(|(motion, foe)| {
            motion.goal.distance_squared(foe) > here.distance_squared(foe)
        })
    };
    leash::is_restrained(defs, unit)
        || unit.stance == Stance::Fleeing
        || unit.combat().held_place(state.now).is_some()
        || ((behaviour.back_line || behaviour.defends_by(Defence::Kite)) && backs_away())
}

/// Starts, renews or ends a monster's grace for each of its opponents.
pub(super) fn update(defs: &Definitions, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    let is_away = is_kept_away(defs, state, behaviour, &state.units[id]);
    for index in 0..state.units[id].combat().opponents.len() {
        let (unit, now) = (&state.units[id], state.now);
        let other = &state.units[unit.combat().opponents[index].id];
        let is_restrained = leash::is_restrained(defs, other);
        let known = unit.combat().leash_grace(other.id).copied();
        if known.is_none() && !is_away && !is_restrained {
            continue;
        }
        let (opponent, mut grace) = (other.id, known.unwrap_or(fresh(state, unit, other.id)));
        let outside = leash::outside_by(defs, state, unit, other.at(now));
        let is_closing = match outside {
            0.0 => unit.motion.is_some() && leash::is_too_far(state, behaviour, unit, other),
            _ => outside < grace.outside - SLACK / 4.0 && now - grace.renewed >= SETTLE_TIME,
        };
        if is_restrained || is_closing {
            grace.outside = outside;
        }
        if other.status.controls.has(Control::Fear) {
            grace.gap_from = other.at(now);
        }
        if is_away || is_restrained || is_closing {
            grace.renewed = now;
        }
        let has_strayed = !is_away
            && (outside > grace.outside + SLACK
                || (!grace.gap_from.within(behaviour.tolerance, other.at(now)) && !is_restrained))
            && (grace.outside == 0.0 || now - grace.renewed >= SETTLE_TIME);
        let is_back = leash::is_within_leash(defs, state, unit, other);
        let lasts = if is_back { SETTLE_TIME } else { behaviour.unreachable.max(SETTLE_TIME) };
        let goes_on = !has_strayed && now - grace.renewed < lasts;
        set(state, id, opponent, goes_on.then_some(grace));
    }
}

/// Starts the graces for a unit that is about to be thrown to `landing`: those of the monsters that
/// fight it, unless it moves itself, and its own if it is a monster.
pub(super) fn on_thrown(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    landing: Point,
    is_own_choice: bool,
) {
    for index in 0..state.units[id].combat().hostile_from.len() {
        let monster = &state.units[state.units[id].combat().hostile_from[index]];
        if monster.behaviour.is_some() && !is_own_choice {
            let outside = leash::outside_by(defs, state, monster, landing);
            let grace = LeashGrace { gap_from: landing, outside, ..fresh(state, monster, id) };
            set(state, monster.id, id, Some(grace));
        }
    }
    for index in 0..state.units[id].combat().opponents.len() {
        let (unit, renewed) = (&state.units[id], state.now);
        let opponent = unit.combat().opponents[index].id;
        if unit.behaviour.is_some() {
            let known = unit.combat().leash_grace(opponent).copied();
            let grace = LeashGrace { renewed, ..known.unwrap_or(fresh(state, unit, opponent)) };
            set(state, id, opponent, Some(grace));
        }
    }
}

fn fresh(state: &State, monster: &Unit, opponent: UnitId) -> LeashGrace {
    LeashGrace { opponent, gap_from: monster.at(state.now), outside: 0.0, renewed: state.now }
}

fn set(state: &mut State, id: UnitId, opponent: UnitId, grace: Option<LeashGrace>) {
    let graces = &mut state.units.combat(id).leash_graces;
    graces.retain(|known| known.opponent != opponent);
    graces.extend(grace);
}
