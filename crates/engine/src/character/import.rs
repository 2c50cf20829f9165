//! Puts an exported character and its summons into a world.

use super::Character;
use super::fit::FittedUnit;
use super::format::UnitRecord;
use crate::command::Refusal;
use crate::context::Context;
use crate::defs::{Control, Definitions, is_valid_name};
use crate::event::{Event, EventKind};
use crate::id::{Millis, NEVER, TeamId, UnitId};
use crate::limits;
use crate::query::cast_checks::check_value;
use crate::query::names;
use crate::space::{Heading, Point};
use crate::state::{ActiveAura, Snapshot, State};
use crate::systems::spawning::{self, SpawnRequest};
use crate::systems::{auras, host_changes, lifecycle, loadouts, membership, regen, script};

/// Where an imported character goes, and what it is called there.
#[derive(Clone, Copy)]
pub(crate) struct Arrival<'a> {
    pub(crate) team: TeamId,
    pub(crate) at: Point,
    pub(crate) facing: Heading,
    /// Its name, in place of the one that it was exported with.
    pub(crate) name: Option<&'a str>,
}

impl Character {
    /// Checks that the character can arrive. Returns the name to give it, or `None` if the engine is to
    /// number it afresh, because another unit of this world has its number.
    pub(crate) fn check_arrival<'a>(
        &'a self,
        defs: &Definitions,
        state: &State,
        arrival: Arrival<'a>,
    ) -> Result<Option<&'a str>, Refusal> {
        let (name, summons) = (arrival.name.unwrap_or(self.name()), self.0.units.len() - 1);
        host_changes::check_room(defs, state, arrival.team, arrival.at, summons + 1)?;
        check_value(is_valid_name(name))?;
        match names::find(defs, state, name) {
            _ if state.teams[arrival.team].summons.len() + summons > limits::SUMMONS_PER_TEAM => {
                Err(Refusal::WorldFull)
            }
            None => Ok(Some(name)),
            Some(_) if arrival.name.is_none() && names::as_numbered(defs, name).is_some() => {
                Ok(None)
            }
            Some(_) => Err(Refusal::NameTaken),
        }
    }

    /// Adds the character to a world that has its content, under the `name` that the check gave.
    pub(crate) fn arrive(&self, ctx: &Context, state: &mut State, arrival: Arrival) -> UnitId {
        let (fitted, records) = (&self.0.units, &self.0.record.units);
        let Arrival { team, at, facing, name } = arrival;
        let mut ids = vec![None; records.len()];
        let (mut spawned, first_event) = (Vec::new(), state.events.len());
        for unit in fitted {
            let record = &records[unit.index];
            let owner = record.owner.and_then(|owner| ids[owner]);
            let request = SpawnRequest {
                kind: unit.kind,
                team,
                at,
                facing,
                member: None,
                owner: owner.map(|it| (it, record.is_pet)),
                dead: unit.index == 0 && record.health == 0,
            };
            let id = spawning::spawn(ctx, state, request, unit.sheet.clone());
            match owner {
                Some(owner) => spawning::adopt(state, owner, id, record.lasts),
                None => {
                    name.into_iter().for_each(|name| membership::set_name(ctx, state, id, name))
                }
            }
            ids[unit.index] = Some(id);
            spawned.push(id);
        }
        for (unit, &id) in fitted.iter().zip(&spawned) {
            let record = &records[unit.index];
            restore_auras(ctx, state, id, unit, record, &ids);
            restore(ctx, state, id, unit, record);
        }
        // Dying orphans a unit's summons, so it comes after they have all been restored.
        if records[0].health == 0 {
            lifecycle::set_dead(ctx, state, spawned[0]);
            // It was reported as dead from the start, so it had no health to lose.
            let is_its_health = |event: &mut Event| matches!(event.kind, EventKind::HealthChanged { unit, .. } if unit == spawned[0]);
            state.events.extract_if(first_event.., is_its_health).for_each(drop);
        }
        spawned.iter().for_each(|&id| host_changes::join_world(ctx, state, id));
        spawned[0]
    }
}

/// The world time that is `left` from now.
fn deadline(state: &State, left: Option<Millis>) -> Millis {
    left.map_or(NEVER, |left| state.now + left)
}

/// Replaces the auras that a new unit starts with by those of its record. `ids` has the unit for each
/// record that could be imported.
fn restore_auras(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    unit: &FittedUnit,
    record: &UnitRecord,
    ids: &[Option<UnitId>],
) {
    auras::clear(defs, state, id);
    for (index, aura_id, snapshot) in &unit.auras {
        let (saved, aura, now) = (&record.auras[*index], &defs.auras[*aura_id], state.now);
        if aura.control == Some(Control::Charm) {
            continue;
        }
        // An aura that the content has since given a duration or ticks starts them now.
        let left = saved.left.or(aura.duration);
        let next_tick =
            aura.every.map(|every| saved.next_tick.map_or(every, |left| left.min(every)));
        let applied = ActiveAura {
            aura: *aura_id,
            source: saved.caster.and_then(|caster| ids[caster]).unwrap_or(id),
            serial: state.units[id].next_serial(),
            stacks: saved.stacks.min(aura.max_stacks),
            consumed: 0,
            since: now,
            ends: deadline(state, left),
            next_tick: deadline(state, next_tick),
            due: NEVER,
            absorb: if aura.absorb.is_some() { saved.absorb } else { 0 },
            partner: None,
            is_suppressed: false,
        };
        let combat = state.units.combat(id);
        combat
            .aura_snapshots
            .extend((*snapshot != Snapshot::NONE).then(|| (applied.serial, snapshot.clone())));
        combat.auras.push(applied);
        let place = combat.auras.len() - 1;
        auras::emit_applied(state, id, place);
        auras::schedule(state, id, place);
    }
    auras::refresh_stats(defs, state, id);
}

/// Restores all of a unit but its auras, which must be there already, as they change its maxima.
fn restore(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    unit: &FittedUnit,
    record: &UnitRecord,
) {
    let now = state.now;
    unit.gambits.iter().for_each(|own| loadouts::set_gambits(defs, state, id, own.clone()));
    if record.played {
        membership::set_played(defs, state, id, true);
    }
    unit.variables
        .iter()
        .for_each(|&(variable, value)| state.variables.set(id, variable, Some(value)));
    let health = i128::from(record.health) * i128::from(state.units[id].max_health);
    regen::set_health(defs, state, id, (health as u128).div_ceil(record.max_health as u128) as i64);
    for &(resource, millionths) in &unit.resources {
        if let Some(pool) = state.units[id].pool_mut(resource) {
            (pool.millionths, pool.since) = (millionths, now);
        }
    }
    for &(lock, left) in &unit.cooldowns {
        let until = deadline(state, left);
        state.units.combat(id).cooldown_ends(lock, until);
    }
    // The auras that the unit was spawned with may have left diminishing returns, which must go.
    if record.global_cooldown > 0
        || unit.diminished.len() + state.units[id].combat().diminished.len() > 0
    {
        let combat = state.units.combat(id);
        combat.gcd_ends = now + record.global_cooldown;
        combat.diminished = unit.diminished.iter().map(|it| (it.0, it.1, now + it.2)).collect();
    }
    script::start_peace_triggers(defs, state, id);
}
