//! Coming into the world, dying, coming back and leaving.

use crate::defs::{Definitions, Id, Occasion, Rank, Role, Start, StatId, Summon};
use crate::dice::{Dice, Purpose, mix};
use crate::event::{Calm, Cause, EventKind, Origin, Stop};
use crate::id::{KindId, Millis, TeamId, UnitId};
use crate::limits::{self, Limit};
use crate::space::{Heading, Point};
use crate::state::{Ally, Habit, Impact, Label, Mind, Pool, Routine, State, Status, Timer, Unit};
use crate::systems::procs::{self, Happening};
use crate::systems::{
    auras, casting, delivery, formation, hostility, motion, script, threat, upkeep, waking,
};

/// How long a dead summon lies there. What it left in the air or on the ground goes with it.
const CORPSE: Millis = 10_000;
/// How far from the place that was hit summons appear.
const SUMMON_RING: f32 = 2.0;

/// What sets a new unit apart from others of its kind.
pub(crate) struct Birth {
    pub(crate) kind: KindId,
    pub(crate) team: TeamId,
    pub(crate) at: Point,
    pub(crate) facing: Heading,
    /// Its place in its team's list in the content.
    pub(crate) member: Option<u32>,
    /// Whoever summoned it, and whether as a pet.
    pub(crate) owner: Option<(UnitId, bool)>,
}

/// Places the content's teams, and blows the whistle if there is one.
pub(crate) fn populate(defs: &Definitions, state: &mut State) {
    for team in defs.teams.ids() {
        for (index, member) in (0..).zip(&defs.teams[team].members) {
            let (kind, at, facing) = (member.kind, member.at, member.facing);
            spawn(defs, state, Birth { kind, team, at, facing, member: Some(index), owner: None });
        }
        formation::arrange(defs, state, team);
    }
    for team in defs.teams.ids() {
        let ally = |(main, member): (TeamId, Option<usize>)| {
            (
                member.map_or(Ally::Team(main), |member| {
                    Ally::Member(state.teams[main].members[member])
                }),
                main,
            )
        };
        state.set_ally(team, defs.teams[team].ally.map(ally));
    }
    if defs.encounter.start == Start::Whistle {
        let gather = |state: &State, list: &mut Vec<UnitId>| {
            list.extend(state.units.iter().map(|unit| unit.id));
            list.sort_unstable_by_key(|&id| state.units[id].lot());
        };
        state.for_each(gather, |state, id| hostility::whistle(defs, state, id));
    }
}

pub(crate) fn spawn(defs: &Definitions, state: &mut State, birth: Birth) -> UnitId {
    let Birth { kind: kind_id, team, at, facing, member, owner } = birth;
    let kind = &defs.kinds[kind_id];
    state.census[kind_id].spawned = state.census[kind_id].spawned.wrapping_add(1);
    let number = state.census[kind_id].spawned;
    let identity = match (owner, member) {
        (Some((owner, _)), _) => state.units[owner].dice.bits(Purpose::Summon),
        (None, Some(member)) => (team.index() as u64) << 32 | u64::from(member),
        (None, None) => mix(kind_id.index() as u64, number.into()),
    };
    let (dice, position) = (Dice::new(state.seed, identity), defs.arena.settle(at));
    let faction = kind.faction.unwrap_or(
        owner.map_or(state.teams[team].faction, |(owner, _)| state.units[owner].faction),
    );
    let inherited = owner.and_then(|(owner, _)| state.units[owner].behaviour);
    let behaviour = kind.behaviour.or(inherited).filter(|_| !kind.player);
    let patrols = state.teams[team].route.as_ref().filter(|_| owner.is_none());
    let routine = behaviour.map_or(Routine::standing(position, facing), |behaviour| {
        let behaviour = &defs.behaviours[behaviour];
        let pace = kind.stats[StatId::SPEED.index()] as f32 * behaviour.pace;
        let radius = behaviour.wander.min(defs.arena.room_at(position));
        let first = state.teams[team].members.first().map(|&first| &state.units[first].routine);
        match (patrols, first) {
            // A patrol keeps the pace and the clock of its first member.
            (Some(_), Some(first @ Routine { habit: Habit::Patrol { .. }, .. })) => {
                Routine { post: position, ..first.clone() }
            }
            (Some(route), _) => Routine {
                post: position,
                facing,
                pace,
                habit: Habit::Patrol { route: route.clone(), walked: 0.0, since: state.now },
            },
            _ if radius * pace > 0.0 => Routine {
                post: position,
                facing,
                pace,
                habit: Habit::Wander { radius, pause: behaviour.pause, lot: dice.lot() },
            },
            _ => Routine::standing(position, facing),
        }
    });
    let (pet, add) = (matches!(owner, Some((_, true))), matches!(owner, Some((_, false))));
    let companion = !kind.player && (kind.role.is_some() || pet);
    let loyal = companion && behaviour.is_none();
    let id = state.units.add(|id| Unit {
        id,
        kind: kind_id,
        label: member.map_or(Label::Number(number), Label::Member),
        team,
        faction,
        owner: owner.map(|owner| owner.0),
        role: kind.role,
        rank: kind.rank.unwrap_or(if add { Rank::Add } else { Rank::Normal }),
        follows_threat: !kind.player && kind.ai.by_threat.unwrap_or(kind.role.is_none() && !pet),
        companion,
        loyal,
        roams: loyal || kind.player,
        creature: kind.creature,
        behaviour,
        stance: routine.stance(),
        routine,
        on_routine: false,
        stirred_at: position,
        parted_at: -1,
        respawns: 0,
        orphan: false,
        health: 0,
        max_health: 1,
        pools: kind.resources.iter().map(|&(resource, max)| Pool::new(resource, max)).collect(),
        status: Status::default(),
        position,
        facing,
        speed: 0.0,
        motion: None,
        bearing: Heading::default(),
        target: None,
        mind: Mind::default(),
        dice,
        serial: 0,
        in_combat: false,
        awake: false,
        listed_as_mover: false,
        regenerating: false,
        gone: false,
        combat: None,
    });
    let roster = &mut state.teams[team];
    if owner.is_some() { &mut roster.summons } else { &mut roster.members }.push(id);
    if kind.role == Some(Role::Tank) {
        roster.tanks.push(id);
    }
    state.emit(EventKind::Spawned {
        unit: id,
        kind: kind_id,
        owner: owner.map(|owner| owner.0),
        point: position,
    });
    if behaviour.is_some() {
        state.units.resume_routine(id);
    }
    quicken(defs, state, id, 1.0);
    upkeep::refill(defs, state, id);
    id
}

/// Gives a unit life, with the auras that it starts with and `share` of its health.
fn quicken(defs: &Definitions, state: &mut State, id: UnitId, share: f64) {
    state.units[id].health = 1;
    auras::add_up(defs, state, id);
    dress(defs, state, id);
    let unit = &mut state.units[id];
    unit.health = ((unit.max_health as f64 * share + 0.5) as i64).max(1);
    state.census[unit.kind].alive += 1;
    state.teams[unit.team].alive += u32::from(unit.owner.is_none());
    state.census_changed = true;
    if unit.loyal || unit.behaviour.is_some() {
        state.units.wake(id);
    }
    let unit = &state.units[id];
    let (team, leads) = (&state.teams[unit.team], unit.roams);
    // Its team's alliances hold again, and its teammates may have a leader to follow.
    let revives_links = team.is_allied() && team.alive == 1 && unit.owner.is_none();
    let team = unit.team;
    if state.widest_social > 0.0 && leads || revives_links {
        state.regrouped.push_back((team, revives_links));
    }
    waking::stir(defs, state, id);
}

fn dress(defs: &Definitions, state: &mut State, id: UnitId) {
    for &aura in &defs.kinds[state.units[id].kind].auras {
        auras::apply(defs, state, id, id, aura, 1, Origin::Aura(aura));
    }
}

pub(crate) fn summon(
    defs: &Definitions,
    state: &mut State,
    owner: UnitId,
    summon: &Summon,
    around: Point,
) {
    if let Some(old) = state.units[owner].combat().pet.filter(|_| summon.pet) {
        despawn(defs, state, old);
    }
    let (team, facing) = (state.units[owner].team, state.units[owner].facing);
    let count = summon.count.map_or(summon.at.len().max(1), |count| count as usize);
    for index in 0..count {
        if state.units[owner].combat().summons.len() >= limits::SUMMONS_PER_UNIT
            || state.teams[team].summons.len() >= limits::SUMMONS_PER_TEAM
            || state.units.len() >= limits::UNITS
        {
            return state.reach(owner, Limit::Summons);
        }
        // Several at one place stand in a ring around it.
        let centre = summon.at.get(index % summon.at.len().max(1)).copied().unwrap_or(around);
        let ring = if index < summon.at.len() { 0.0 } else { SUMMON_RING };
        let at = defs.arena.slide(
            centre,
            centre.ahead(facing.turned(Heading::COMPASS[(4 + 7 * index) % 16]), ring),
        );
        let birth = Birth {
            kind: summon.kind,
            team,
            at,
            facing,
            member: None,
            owner: Some((owner, summon.pet)),
        };
        let id = spawn(defs, state, birth);
        let combat = state.units.combat(owner);
        combat.summons.push(id);
        combat.pet = if summon.pet { Some(id) } else { combat.pet };
        if let Some(lasts) = summon.lasts {
            state.timers.set(state.now + lasts, id, Timer::Despawn);
        }
        threat::inherit(defs, state, id, owner, summon.inherit);
        hostility::catch_up(defs, state, id);
    }
    if defs.kinds[summon.kind].role.is_some() {
        formation::arrange(defs, state, team);
    }
}

/// Ends a life. The blow has already taken the unit's health.
pub(crate) fn die(defs: &Definitions, state: &mut State, id: UnitId, blow: &Impact) {
    state.emit(EventKind::Died { unit: id, source: blow.source, by: blow.origin });
    procs::offer(defs, state, id, Happening::of(blow, Occasion::Death, blow.source, 0));
    procs::offer(defs, state, blow.source, Happening::of(blow, Occasion::Kill, id, 0));
    state.units.combat(id).script = None;
    script::mourn(defs, state, id, blow.depth);
    lead_to_owner(defs, state, id, blow.source);
    still(defs, state, id);
    let unit = &mut state.units[id];
    if unit.owner.is_some() {
        state.timers.set(state.now + CORPSE, id, Timer::Despawn);
    } else if let Some(time) = defs.kinds[unit.kind].respawn {
        unit.respawns = state.now + time;
        state.timers.set(unit.respawns, id, Timer::Respawn);
    }
}

/// Sets the killer of a summon and its owner on each other, as far as they decide for themselves.
fn lead_to_owner(defs: &Definitions, state: &mut State, summon: UnitId, killer: UnitId) {
    let Some(owner) = state.units[summon].owner.filter(|&owner| state.units.is_alive(owner)) else {
        return;
    };
    for (one, other) in [(killer, owner), (owner, killer)] {
        if state.units[one].behaviour.is_some() {
            hostility::join(defs, state, one, other, Cause::Summoner);
        }
    }
}

/// A respawn's deadline: the unit is back, whole, where its routine would have had it.
pub(crate) fn respawn(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    if !unit.is_alive() && unit.respawns <= state.now {
        let (post, has_routine) = (unit.routine.at(state.now).0, unit.behaviour.is_some());
        state.units.set_position(id, post);
        if has_routine {
            state.units.resume_routine(id);
        }
        revive(defs, state, id, 1.0);
        upkeep::refill(defs, state, id);
    }
}

/// Stops all that a living unit does and is part of.
fn still(defs: &Definitions, state: &mut State, id: UnitId) {
    motion::leave_routine(defs, state, id);
    let combat = state.units.combat(id);
    (combat.search, combat.stuck_since) = (None, None);
    combat.ignored.clear();
    break_alliances(state, id);

    let unit = &mut state.units[id];
    (unit.health, unit.motion, unit.target) = (0, None, None);
    state.census[unit.kind].alive -= 1;
    state.teams[unit.team].alive -= u32::from(unit.owner.is_none());
    state.census_changed = true;
    casting::stop(defs, state, id, Stop::Died);
    auras::clear(defs, state, id);
    upkeep::set_rates(defs, state, id);
    hostility::release_all(state, id, Calm::Death);
}

/// Breaks, for good, the links that ran through a unit.
fn break_alliances(state: &mut State, id: UnitId) {
    let team = state.units[id].team;
    let had_summons = !state.units[id].combat().summons.is_empty();
    state.for_each(
        |state, list| list.extend(&state.units[id].combat().summons),
        |state, summon| state.units[summon].orphan = true,
    );
    for index in 0..state.teams[team].allies.len() {
        let ally = state.teams[team].allies[index];
        state.teams[ally]
            .ally
            .take_if(|link| matches!(link, Ally::Member(member) if *member == id));
    }
    if had_summons || state.teams[team].is_allied() {
        state.regrouped.push_back((team, false));
    }
}

pub(crate) fn revive(defs: &Definitions, state: &mut State, id: UnitId, share: f64) {
    quicken(defs, state, id, share);
    upkeep::set_rates(defs, state, id);
    upkeep::keep_regenerating(defs, state, id);
    state.emit(EventKind::Revived { unit: id, health: state.units[id].health });
    state.unsettled.push_back(id);
    hostility::catch_up(defs, state, id);
}

pub(crate) fn despawn(defs: &Definitions, state: &mut State, id: UnitId) {
    let Some(unit) = state.units.get(id) else { return };
    let (team, owner) = (unit.team, unit.owner.filter(|&owner| state.units.get(owner).is_some()));
    if unit.is_alive() {
        still(defs, state, id);
    }
    delivery::lift_all(state, id);
    let roster = &mut state.teams[team];
    for list in [&mut roster.members, &mut roster.summons, &mut roster.tanks] {
        list.retain(|&other| other != id);
    }
    if let Some(owner) = owner {
        let combat = state.units.combat(owner);
        combat.summons.retain(|&other| other != id);
        combat.pet = combat.pet.filter(|&pet| pet != id);
    }
    // Long enough for the caller to be shown the event, whenever in a step this is.
    state.units.remove(id, state.now + 2 * defs.rules.step);
    state.emit(EventKind::Despawned { unit: id });
}

/// Puts a living unit back as it was before the fight: whole, rested, and without its adds.
pub(crate) fn reset(defs: &Definitions, state: &mut State, id: UnitId) {
    state.emit(EventKind::Reset { unit: id, health: state.units[id].health });
    state.units[id].parted_at = state.now;
    casting::stop(defs, state, id, Stop::Cancelled);
    dismiss_adds(defs, state, id);
    delivery::lift_all(state, id);
    auras::clear(defs, state, id);
    dress(defs, state, id);
    upkeep::set_health(defs, state, id, limits::AMOUNT);
    upkeep::refill(defs, state, id);
    let combat = state.units.combat(id);
    combat.script = None;
    combat.locks.clear();
    combat.diminished.clear();
}

/// Despawns a unit's summons and theirs, all but its pet.
pub(crate) fn dismiss_adds(defs: &Definitions, state: &mut State, id: UnitId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let combat = state.units[id].combat();
        list.extend(combat.summons.iter().filter(|&&summon| Some(summon) != combat.pet));
        let mut next = 0;
        while let Some(&summon) = list.get(next) {
            list.extend(&state.units[summon].combat().summons);
            next += 1;
        }
    };
    state.for_each(gather, |state, summon| despawn(defs, state, summon));
}
