//! Bringing units into the world: the content's teams, the host's units, and summons.

use crate::defs::{Behaviour, Id, Role, Start, StatId, Summon};
use crate::dice::{Dice, Purpose, mix};
use crate::event::EventKind;
use crate::id::{KindId, TeamId, UnitId};
use crate::limits::{self, Limit};
use crate::realm::Realm;
use crate::space::{Heading, Point};
use crate::state::{Ally, Habit, Label, Routine, State, Timer, Unit};
use crate::systems::{formation, hostility, life, threat, upkeep};

/// How far from the place that was hit summons appear.
const SUMMON_RING: f32 = 2.0;

/// What sets a new unit apart from others of its kind.
#[derive(Clone, Copy)]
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

/// Sets up the content's teams, with or without their members, and blows any whistle.
pub(crate) fn populate(realm: &Realm, state: &mut State, with_members: bool) {
    for team in realm.teams.ids().filter(|_| with_members) {
        for (index, member) in (0..).zip(&realm.teams[team].members) {
            let (kind, at, facing) = (member.kind, member.at, member.facing);
            spawn(realm, state, Birth { kind, team, at, facing, member: Some(index), owner: None });
        }
        formation::arrange(realm, state, team);
    }
    for team in realm.teams.ids() {
        let ally = |(main, member): (TeamId, Option<usize>)| {
            let member = member.and_then(|member| state.teams[main].members.get(member));
            (member.map_or(Ally::Team(main), |&id| Ally::Member(id)), main)
        };
        state.set_ally(team, realm.teams[team].ally.map(ally));
    }
    if realm.encounter.start == Start::Whistle {
        let gather = |state: &State, list: &mut Vec<UnitId>| {
            list.extend(state.units.iter().map(|unit| unit.id));
            list.sort_unstable_by_key(|&id| state.units[id].lot());
        };
        state.for_each(gather, |state, id| hostility::whistle(realm, state, id));
    }
}

pub(crate) fn spawn(realm: &Realm, state: &mut State, birth: Birth) -> UnitId {
    let Birth { kind: kind_id, team, at, facing, member, owner } = birth;
    let kind = &realm.kinds[kind_id];
    state.census[kind_id].spawned = state.census[kind_id].spawned.wrapping_add(1);
    let number = state.census[kind_id].spawned;
    let identity = match (owner, member) {
        (Some((owner, _)), _) => state.units[owner].dice.bits(Purpose::Summon),
        (None, Some(member)) => (team.index() as u64) << 32 | u64::from(member),
        (None, None) => mix(kind_id.index() as u64, number.into()),
    };
    let (dice, position) = (Dice::new(state.seed, identity), realm.ground.settle(at));
    let summoner = owner.map(|(owner, _)| &state.units[owner]);
    let mut unit = Unit {
        kind: kind_id,
        label: member.map_or(Label::Number(number), Label::Member),
        team,
        faction: summoner.map_or(state.teams[team].faction, |owner| owner.faction),
        owner: summoner.map(|owner| owner.id),
        is_pet: owner.is_some_and(|(_, as_pet)| as_pet),
        behaviour: summoner.and_then(|owner| owner.behaviour),
        stirred_at: position,
        position,
        facing,
        dice,
        gone: false,
        ..Unit::vacant()
    };
    unit.take_after_kind(realm);
    let behaviour = unit.behaviour;
    unit.routine = behaviour.map_or(Routine::standing(position, facing), |behaviour| {
        routine(realm, state, &birth, &realm.behaviours[behaviour], dice.lot())
    });
    unit.stance = unit.routine.stance();
    let id = state.units.add(|id| Unit { id, ..unit });
    upkeep::refill(realm, state, id);
    let roster = &mut state.teams[team];
    if owner.is_some() { &mut roster.summons } else { &mut roster.members }.push(id);
    roster.founded = true;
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
    life::quicken(realm, state, id, 1.0);
    upkeep::set_rates(realm, state, id);
    id
}

/// A patrol if the unit's team has a route, a stroll if its behaviour says so, and else its post.
fn routine(
    realm: &Realm,
    state: &State,
    birth: &Birth,
    behaviour: &Behaviour,
    lot: u32,
) -> Routine {
    let (team, post, facing) =
        (&state.teams[birth.team], realm.ground.settle(birth.at), birth.facing);
    let alone = about_a_post(realm, birth.kind, behaviour, (post, facing), lot);
    let first = team.members.first().map(|&first| &state.units[first].routine);
    match (team.route.as_ref().filter(|_| birth.owner.is_none()), first) {
        // A patrol keeps the pace and the clock of its first member.
        (Some(_), Some(first @ Routine { habit: Habit::Patrol { .. }, .. })) => {
            Routine { post, ..first.clone() }
        }
        (Some(route), _) => {
            let habit = Habit::Patrol { route: route.clone(), walked: 0.0, since: state.now };
            Routine { post, facing, pace: pace(realm, birth.kind, behaviour), habit }
        }
        _ => alone,
    }
}

/// The routine of one that has no route.
pub(crate) fn about_a_post(
    realm: &Realm,
    kind: KindId,
    behaviour: &Behaviour,
    (post, facing): (Point, Heading),
    lot: u32,
) -> Routine {
    let (pace, radius) =
        (pace(realm, kind, behaviour), behaviour.wander.min(realm.ground.room_at(post)));
    match radius * pace > 0.0 {
        true => Routine {
            post,
            facing,
            pace,
            habit: Habit::Wander { radius, pause: behaviour.pause, lot },
        },
        false => Routine::standing(post, facing),
    }
}

fn pace(realm: &Realm, kind: KindId, behaviour: &Behaviour) -> f32 {
    realm.kinds[kind].stats[StatId::SPEED.index()] as f32 * behaviour.pace
}

pub(crate) fn summon(
    realm: &Realm,
    state: &mut State,
    owner: UnitId,
    summon: &Summon,
    around: Point,
) {
    if let Some(old) = state.units[owner].combat().pet.filter(|_| summon.pet) {
        life::despawn(realm, state, old);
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
        let at = realm.ground.slide(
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
        let id = spawn(realm, state, birth);
        let combat = state.units.combat(owner);
        combat.summons.push(id);
        combat.pet = if summon.pet { Some(id) } else { combat.pet };
        if let Some(lasts) = summon.lasts {
            state.timers.set(state.now + lasts, id, Timer::Despawn);
        }
        threat::inherit(realm, state, id, owner, summon.inherit);
        hostility::catch_up(realm, state, id);
    }
    if realm.kinds[summon.kind].role.is_some() {
        formation::arrange(realm, state, team);
    }
}
