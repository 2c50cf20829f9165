//! Perception: a monster scans its aggro radius for enemies, finds or loses the opponents that it
//! is searching for, and spreads its aggro to nearby teams of its faction or creature type.

use crate::context::Context;
use crate::defs::{Behaviour, Definitions, Relation, Stance, Temperament};
use crate::event::{Cause, EventKind};
use crate::id::{Millis, UnitId};
use crate::limits::{self, SCAN_MARGIN};
use crate::query::alliances::{self, AllianceGroup};
use crate::query::{aggro_range, cast_checks, leash, relations};
use crate::state::{Search, State, Unit};
use crate::systems::hostility;

/// The fastest that two units are taken to walk towards each other, in metres a second.
const CLOSING_SPEED: f32 = 16.0;
/// The longest that a unit pauses its scans.
const LONGEST_PAUSE: Millis = 10_000;
/// Multiplies the time between scans for a unit that has `limits::CROWD` opponents or more.
const CROWDED_SCAN_FACTOR: usize = 4;

/// Runs one perception update for a unit with a behaviour. The unit aggroes on the enemies that it
/// sees and, if it is fighting, shares its aggro with the related teams that it sees.
pub(crate) fn scan_for_enemies(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    behaviour: &Behaviour,
) {
    let unit = &state.units[id];
    if cast_checks::can_act(unit).is_err() || unit.stance == Stance::Returning {
        return;
    }
    if aggro_range::reviews_opponents(state, unit) {
        update_found_opponents(ctx, state, id, behaviour);
    }
    let unit = &state.units[id];
    let is_fighting = unit.has_found_anyone();
    if is_fighting {
        if state.now < unit.combat().next_scan_at {
            return;
        }
        let survey = survey(state, unit, behaviour);
        survey.put_off_scan(state, id);
        if !survey.has_stranger_in_range {
            return;
        }
    }
    let unit = &state.units[id];
    let seeks_enemies =
        behaviour.temper == Temperament::Aggressive || unit.combat().search.is_some();
    let seeks_enemies = seeks_enemies && hostility::has_room(ctx, unit);
    if !seeks_enemies && !is_fighting {
        return;
    }
    let should_aggro = |state: &State, other: &Unit| {
        seeks_enemies && should_aggro(ctx, state, behaviour, &state.units[id], other)
    };
    let (here, range) = (unit.at(state.now), aggro_range::range(behaviour, unit));
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let unit = &state.units[id];
        state.units.near(here, range, state.now, |other| {
            let matters = should_aggro(state, other)
                || (is_fighting && could_borrow(ctx, state, unit, other));
            if matters && aggro_range::sees(ctx, state, behaviour, unit, other, range) {
                list.push(other.id);
            }
        });
    };
    state.for_nearest(
        (limits::PERCEIVED_PER_SCAN, here),
        gather,
        |state, other| match should_aggro(state, &state.units[other]) {
            true => hostility::join_fight(ctx, state, id, other, Cause::Noticed),
            false => share_aggro(ctx, state, id, other),
        },
    );
}

/// What a fighting unit sees of [strangers](aggro_range::is_stranger).
pub(crate) struct Survey {
    /// Without one, a scan would find nothing to do.
    pub(crate) has_stranger_in_range: bool,
    /// When one could have come into range. In a crowd it is later, which keeps the average cost of a
    /// thought about constant.
    pub(crate) next_scan_at: Millis,
    /// Whether the unit stands where no stranger can come without `waking` telling it.
    scans_paused: bool,
}

impl Survey {
    /// Schedules the next scan of the unit that made the survey.
    pub(crate) fn put_off_scan(&self, state: &mut State, id: UnitId) {
        state.units.combat(id).next_scan_at = self.next_scan_at;
        state.units.set_scans_paused(id, self.scans_paused);
    }
}

/// Looks a little beyond the aggro radius of a fighting unit.
#[inline(never)]
pub(crate) fn survey(state: &State, unit: &Unit, behaviour: &Behaviour) -> Survey {
    let (here, range) = (unit.at(state.now), aggro_range::range(behaviour, unit));
    let (mut crowd, mut gap) = (0, SCAN_MARGIN);
    let mut scans_paused = unit.is_still() && !state.units.hosted && range <= state.max_aggro_range;
    state.units.near_bounds(here, range + SCAN_MARGIN, |other| {
        let beyond = || other.at(state.now).ground_distance(here) - range;
        crowd += usize::from(!other.position_from_routine || beyond() <= SCAN_MARGIN);
        if gap > 0.0 && aggro_range::is_stranger(unit, other) {
            (gap, scans_paused) = (gap.min(beyond() - 0.01), false);
        }
    });
    let factor = if aggro_range::has_many_opponents(unit) { CROWDED_SCAN_FACTOR } else { 1 };
    let for_crowd = (crowd / limits::CROWD * factor) as Millis * state.think_interval;
    let for_stranger =
        if scans_paused { LONGEST_PAUSE } else { (gap / CLOSING_SPEED * 1000.0) as Millis };
    Survey {
        has_stranger_in_range: gap <= 0.0,
        scans_paused,
        next_scan_at: state.now + for_crowd.max(for_stranger),
    }
}

/// Marks the opponents that have come into view as found, and loses those that are now in stealth.
fn update_found_opponents(ctx: &Context, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    for index in 0..state.units[id].combat().opponents.len() {
        let (unit, opponent) = (&state.units[id], state.units[id].combat().opponents[index]);
        if opponent.found && state.units[opponent.id].status.hidden {
            lose_opponent(state, id, index);
        } else if !opponent.found
            && aggro_range::can_find(ctx, state, behaviour, unit, &state.units[opponent.id])
        {
            let combat = state.units.combat(id);
            (combat.opponents[index].found, combat.search) = (true, None);
            state.hostility_changed.extend([id, opponent.id]);
            state.emit(EventKind::Found { unit: id, target: opponent.id });
        }
    }
}

/// Marks the opponent at `index` as no longer found. If the unit has no other found opponent, it
/// starts a search towards this one's last known position.
fn lose_opponent(state: &mut State, id: UnitId, index: usize) {
    let (now, other) = (state.now, state.units[id].combat().opponents[index].id);
    let search =
        Search { since: now, from: state.units[id].at(now), towards: state.units[other].at(now) };
    let combat = state.units.combat(id);
    (combat.opponents[index].found, combat.opponents[index].since) = (false, now);
    combat.search = combat.opponents.iter().all(|link| !link.found).then_some(search);
    state.hostility_changed.extend([id, other]);
}

fn should_aggro(
    defs: &Definitions,
    state: &State,
    behaviour: &Behaviour,
    unit: &Unit,
    other: &Unit,
) -> bool {
    relations::relation(state, unit, other) == Relation::Enemy
        && unit.combat().opponent(other.id).is_none()
        && other.loadout(defs).level - unit.loadout(defs).level < behaviour.level_gap
        && leash::is_within_leash(defs, state, unit, other)
}

/// Whether `other` could take on some of `unit`'s aggro. It must share a faction or creature type
/// with `unit`, be on a separate team that is not allied, and lack one of `unit`'s opponents.
fn could_borrow(ctx: &Context, state: &State, unit: &Unit, other: &Unit) -> bool {
    let lacks = |foe: UnitId| match other.combat().opponent(foe) {
        // `other` may have aggroed on this foe alone, so that the rest of its team has not.
        Some(link) => !link.shared,
        None => !leash::ignores(ctx, state, other, &state.units[foe]),
    };
    other.team != unit.team
        && alliances::share_faction_or_creature_type(unit, other)
        && !aggro_range::has_many_opponents(other)
        && hostility::can_assist(ctx, other)
        && relations::relation(state, unit, other) != Relation::Enemy
        && alliances::links_between(state, unit, other).is_none()
        && unit.combat().opponents.iter().any(|opponent| opponent.found && lacks(opponent.id))
}

/// Spreads aggro from `id`'s team to every member of `other`'s team. Only the opponents that more
/// than half of `id`'s team are fighting are passed on.
fn share_aggro(ctx: &Context, state: &mut State, id: UnitId, other: UnitId) {
    let (lender, borrower) = (
        alliances::alliance_group(&state.units[id]),
        alliances::alliance_group(&state.units[other]),
    );
    let from = state.units[id].team;
    if hostility::opposes_main_leader(state, from, &state.units[other]) {
        return;
    }
    let shared = |state: &State, list: &mut Vec<UnitId>| {
        let found = state.units[id]
            .combat()
            .opponents
            .iter()
            .filter(|opponent| opponent.found)
            .map(|opponent| opponent.id);
        let is_unshared = |&foe: &UnitId| {
            state.units[other].combat().opponent(foe).is_none_or(|link| !link.shared)
        };
        list.extend(found.filter(is_unshared).filter(|&foe| {
            alliances::majority(state, lender, |unit| unit.combat().opponent(foe).is_some())
        }));
    };
    state.for_each(shared, |state, foe| {
        let members = |state: &State, list: &mut Vec<UnitId>| match borrower {
            AllianceGroup::Team(team) => list.extend(&state.teams[team].members),
            AllianceGroup::Summon(summon) => list.push(summon),
        };
        state.for_each(members, |state, member| {
            hostility::borrow_hostility(ctx, state, member, foe, from);
            let links =
                state.units[member].combat.iter_mut().flat_map(|combat| &mut combat.opponents);
            links.filter(|link| link.id == foe).for_each(|link| link.shared = true);
        });
    });
}
