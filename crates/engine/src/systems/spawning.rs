//! Bringing units into the world: the content's teams, the host's units, and summons.

use crate::defs::{Behaviour, Definitions, Id, Rank, Role, Start, StatId, Summon};
use crate::dice::{Dice, Purpose, mix};
use crate::event::EventKind;
use crate::id::{KindId, TeamId, UnitId};
use crate::limits::{self, Limit};
use crate::space::{Heading, Point};
use crate::state::{Ally, Habit, Label, Mind, Pool, Routine, State, Status, Timer, Unit};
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
    let routine = behaviour.map_or(Routine::standing(position, facing), |behaviour| {
        routine(defs, state, &birth, &defs.behaviours[behaviour], dice.lot())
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
        played: kind.player,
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
    life::quicken(defs, state, id, 1.0);
    upkeep::refill(defs, state, id);
    id
}

/// A patrol if the unit's team has a route, a stroll if its behaviour says so, and else its post.
fn routine(
    defs: &Definitions,
    state: &State,
    birth: &Birth,
    behaviour: &Behaviour,
    lot: u32,
) -> Routine {
    let (team, post, facing) =
        (&state.teams[birth.team], defs.arena.settle(birth.at), birth.facing);
    let pace = defs.kinds[birth.kind].stats[StatId::SPEED.index()] as f32 * behaviour.pace;
    let radius = behaviour.wander.min(defs.arena.room_at(post));
    let first = team.members.first().map(|&first| &state.units[first].routine);
    let habit = match (team.route.as_ref().filter(|_| birth.owner.is_none()), first) {
        // A patrol keeps the pace and the clock of its first member.
        (Some(_), Some(first @ Routine { habit: Habit::Patrol { .. }, .. })) => {
            return Routine { post, ..first.clone() };
        }
        (Some(route), _) => Habit::Patrol { route: route.clone(), walked: 0.0, since: state.now },
        _ if radius * pace > 0.0 => Habit::Wander { radius, pause: behaviour.pause, lot },
        _ => return Routine::standing(post, facing),
    };
    Routine { post, facing, pace, habit }
}

pub(crate) fn summon(
    defs: &Definitions,
    state: &mut State,
    owner: UnitId,
    summon: &Summon,
    around: Point,
) {
    if let Some(old) = state.units[owner].combat().pet.filter(|_| summon.pet) {
        life::despawn(defs, state, old);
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
