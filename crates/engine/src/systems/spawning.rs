//! Spawning: creates the units of the content's teams, units that the host adds, and summons.

use crate::command::Order;
use crate::context::Context;
use crate::defs::{Id, Role, Sheet, Start, Summon};
use crate::event::EventKind;
use crate::id::{KindId, Millis, TeamId, UnitId};
use crate::limits::{self, Limit};
use crate::rng::{Purpose, Rng, mix};
use crate::space::{Heading, Point};
use crate::state::{Ally, Label, Routine, State, Timer, Unit};
use crate::systems::{formation, hostility, lifecycle, loadouts, patrols, regen, threat};

/// The radius in metres of the ring on which summons appear, if they have no position of their own.
const SUMMON_RING: f32 = 2.0;

/// The parameters of a new unit that do not come from its kind.
#[derive(Clone, Copy)]
pub(crate) struct SpawnRequest {
    pub(crate) kind: KindId,
    pub(crate) team: TeamId,
    pub(crate) at: Point,
    pub(crate) facing: Heading,
    /// The unit's index among its team's members in the content, if it is listed there.
    pub(crate) member: Option<u32>,
    /// For a summon: its owner, and whether it is a pet.
    pub(crate) owner: Option<(UnitId, bool)>,
    /// Whether it is reported as dead, because the caller will make it so.
    pub(crate) dead: bool,
}

/// Sets up a new world: spawns the content's teams (if `with_members`) and links their alliances.
/// With `Start::Whistle`, it also makes all enemies hostile to each other at once.
pub(crate) fn populate(ctx: &Context, state: &mut State, with_members: bool) {
    for team in ctx.teams.ids().filter(|_| with_members) {
        for (index, member) in (0..).zip(&ctx.teams[team].members) {
            let (kind, at, facing) = (member.kind, member.at, member.facing);
            let request = SpawnRequest {
                kind,
                team,
                at,
                facing,
                member: Some(index),
                owner: None,
                dead: false,
            };
            spawn(ctx, state, request, Sheet::of_level(member.level));
        }
        formation::arrange(ctx, state, team);
    }
    for team in ctx.teams.ids() {
        let ally = |(main, member): (TeamId, Option<usize>)| {
            let member = member.and_then(|member| state.teams[main].members.get(member));
            (member.map_or(Ally::Team(main), |&id| Ally::Member(id)), main)
        };
        state.set_ally(team, ctx.teams[team].ally.map(ally));
    }
    if ctx.encounter.start == Start::Whistle {
        let gather = |state: &State, list: &mut Vec<UnitId>| {
            list.extend(state.units.iter().map(|unit| unit.id));
            list.sort_unstable_by_key(|&id| state.units[id].tie_break());
        };
        state.for_each(gather, |state, id| hostility::engage_all_enemies(ctx, state, id));
    }
}

/// Creates a unit at full health and adds it to its team. The caller enforces the unit limits.
pub(crate) fn spawn(
    ctx: &Context,
    state: &mut State,
    request: SpawnRequest,
    sheet: Sheet,
) -> UnitId {
    let SpawnRequest { kind: kind_id, team, at, facing, member, owner, dead } = request;
    let (kind, own_loadout) =
        (&ctx.kinds[kind_id], loadouts::build(ctx, state, kind_id, sheet, None).0);
    state.kind_counts[kind_id].spawned = state.kind_counts[kind_id].spawned.wrapping_add(1);
    let number = state.kind_counts[kind_id].spawned;
    // The unit's RNG is keyed on where it came from and not on its id, so that spawning unrelated
    // units does not change its rolls.
    let identity = match (owner, member) {
        (Some((owner, _)), _) => state.units[owner].rng.bits(Purpose::Summon),
        (None, Some(member)) => (team.index() as u64) << 32 | u64::from(member),
        (None, None) => mix(kind_id.index() as u64, number.into()),
    };
    let (rng, position) = (Rng::new(state.seed, identity), ctx.terrain.nearest_walkable(at));
    let summoner = owner.map(|(owner, _)| &state.units[owner]);
    let mut unit = Unit {
        kind: kind_id,
        label: member.map_or(Label::Number(number), Label::Member),
        team,
        faction: summoner.map_or(state.teams[team].faction, |owner| owner.faction),
        owner: summoner.map(|owner| owner.id),
        is_pet: owner.is_some_and(|(_, as_pet)| as_pet),
        behaviour: summoner.and_then(|owner| owner.behaviour),
        wake_check_position: position,
        position,
        facing,
        rng,
        despawned: false,
        own_loadout,
        ..Unit::vacant()
    };
    unit.derive_from_kind(ctx);
    let behaviour = unit.behaviour;
    unit.routine = behaviour.map_or(Routine::standing(position, facing), |behaviour| {
        patrols::first_routine(ctx, state, &unit, &ctx.behaviours[behaviour])
    });
    unit.stance = unit.routine.stance();
    let id = state.units.add(|id| Unit { id, ..unit });
    regen::refill(ctx, state, id);
    let roster = &mut state.teams[team];
    // Most teams are small and never grow, so their lists are kept tight.
    if owner.is_none() && roster.members.len() < 8 {
        roster.members.reserve_exact(1);
    }
    if owner.is_some() { &mut roster.summons } else { &mut roster.members }.push(id);
    roster.has_had_members = true;
    if kind.role == Some(Role::Tank) {
        roster.tanks.push(id);
    }
    state.emit(EventKind::Spawned {
        unit: id,
        kind: kind_id,
        owner: owner.map(|owner| owner.0),
        point: position,
        dead,
    });
    if behaviour.is_some() {
        state.units.resume_routine(id);
    }
    lifecycle::set_alive(ctx, state, id, 1.0);
    // The auras that the unit starts with may have raised the maxima of its resources.
    if ctx.has_changing_maxima {
        regen::refill(ctx, state, id);
    }
    regen::set_rates(ctx, state, id);
    id
}

/// Runs a `summon` effect. The summons appear at the effect's own positions, or else near `around`,
/// and join their owner's fight. A new pet replaces the old one.
pub(crate) fn summon(
    ctx: &Context,
    state: &mut State,
    owner: UnitId,
    summon: &Summon,
    around: Point,
) {
    if let Some(old) = state.units[owner].combat().pet.filter(|_| summon.pet) {
        lifecycle::despawn(ctx, state, old);
    }
    let is_replaced =
        |unit: &Unit| summon.unique && unit.kind == summon.kind && unit.combat().charm.is_none();
    state.for_each(
        |state, list| {
            let summons = state.units[owner].combat().summons.iter();
            list.extend(summons.filter(|&&it| is_replaced(&state.units[it])))
        },
        |state, old| lifecycle::despawn(ctx, state, old),
    );
    let (team, facing) = (state.units[owner].team, state.units[owner].facing);
    // The summons of a unit that has been given a level of its own have that level too.
    let level = state.units[owner].loadout(ctx).sheet.level;
    let count = summon.count.map_or(summon.at.len().max(1), |count| count as usize);
    for index in 0..count {
        if state.units[owner].combat().summons.len() >= limits::SUMMONS_PER_UNIT
            || state.teams[team].summons.len() >= limits::SUMMONS_PER_TEAM
            || state.units.len() >= limits::UNITS
        {
            return state.report_limit(owner, Limit::Summons);
        }
        // Each listed position takes one summon. Any others stand in a ring around those positions,
        // or around `around` if none are listed.
        let centre = summon.at.get(index % summon.at.len().max(1)).copied().unwrap_or(around);
        let ring = if index < summon.at.len() { 0.0 } else { SUMMON_RING };
        let at = ctx.terrain.slide(
            centre,
            centre.ahead(facing.turned(Heading::COMPASS[(4 + 7 * index) % 16]), ring),
        );
        let request = SpawnRequest {
            kind: summon.kind,
            team,
            at,
            facing,
            member: None,
            owner: Some((owner, summon.pet)),
            dead: false,
        };
        let id = spawn(ctx, state, request, Sheet::of_level(level));
        adopt(state, owner, id, summon.lasts);
        threat::inherit(ctx, state, id, owner, summon.inherit);
        hostility::join_team_fights(ctx, state, id);
    }
    if summon.pet {
        pass_order_to_pet(state, owner);
    }
    if ctx.kinds[summon.kind].role.is_some() {
        formation::arrange(ctx, state, team);
    }
}

/// Lists a new summon as its owner's, and sets its time limit if it has one.
pub(crate) fn adopt(state: &mut State, owner: UnitId, id: UnitId, lasts: Option<Millis>) {
    let (is_pet, combat) = (state.units[id].is_pet, state.units.combat(owner));
    combat.summons.push(id);
    combat.pet = if is_pet { Some(id) } else { combat.pet };
    if let Some(lasts) = lasts {
        state.units[id].respawns = state.now + lasts;
        state.timers.set(state.now + lasts, id, Timer::Despawn);
    }
}

/// Gives a companion's order to its pet too. A pet takes no part in a pull, and only follows.
pub(crate) fn pass_order_to_pet(state: &mut State, owner: UnitId) {
    let owner = &state.units[owner];
    let order =
        if let Order::Pull(_) = owner.brain.order { Order::Follow } else { owner.brain.order };
    if let Some(pet) = owner.combat().pet.and_then(|pet| state.units.get_mut(pet)) {
        pet.give(order);
    }
}
