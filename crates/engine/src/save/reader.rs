//! Deserialises a save's JSON lines into a state, remapping ids if the content has been edited.

use std::sync::Arc;

use super::dropped::{Loss, prune_sheet};
use super::format::WorldRecord;
use super::name_tables::NameTables;
use crate::defs::{Definitions, Id, is_valid_name};
use crate::event::Event;
use crate::id::{Millis, TeamId, UnitId};
use crate::limits;
use crate::save::codec::{IdMap, Json, ReadError, Saved, read_key, unless_missing};
use crate::state::{Label, SavedUnits, State, Team, Timer, Unit, Units, Zone, Zones};

/// The latest world time that a save may have: about a thousand years.
const LATEST: Millis = 1 << 45;

/// The context for reading one save.
pub(super) struct Reader<'a> {
    pub(super) defs: &'a Definitions,
    /// The name tables of the saved content (`before`) and of `defs` (`now`).
    pub(super) before: &'a NameTables,
    pub(super) now: &'a NameTables,
    pub(super) names: IdMap<'a>,
}

/// The parts of a state that can be assembled only after every line has been read.
#[derive(Default)]
struct Parts {
    /// The new id for each `team` line, in reverse order so that they can be popped.
    teams: Vec<TeamId>,
    units: Vec<Unit>,
    zones: Vec<Option<Zone>>,
    timers: Vec<(Millis, UnitId, Timer)>,
}

impl Reader<'_> {
    /// Reads the state of a world to which the host had `added` that many teams. An error comes
    /// with the index of its line, counted from 0.
    pub(super) fn state<'l>(
        &mut self,
        added: usize,
        mut lines: impl Iterator<Item = &'l [u8]>,
    ) -> Result<State, (usize, ReadError)> {
        let (teams, count) = self.place_teams(added);
        let record = parse(lines.next().unwrap_or_default())
            .and_then(|json| WorldRecord::read(&json[1], &mut self.names))
            .map_err(|fault| (0, fault))?;
        let (mut state, mut parts) =
            (self.begin(&record, count)?, Parts { teams, ..Parts::default() });
        for (line, number) in lines.zip(1..) {
            let read = parse(line).and_then(|json| self.line(&json, &mut state, &mut parts));
            unless_missing(read).map_err(|fault| (number, fault))?;
        }
        let WorldRecord { hosted, free_units, leaving, free_zones, .. } = record;
        let saved = SavedUnits { hosted, slots: parts.units, free: free_units, leaving };
        state.units = Units::restore(state.units.buckets(), saved);
        state.zones = Zones::restore(parts.zones, free_zones);
        for (at, unit, timer) in parts.timers {
            if let Some(timer) = self.timer(&state, unit, timer) {
                state.timers.set(at, unit, timer);
            }
        }
        Ok(state)
    }

    /// Assigns the new team ids. The host's teams keep theirs, and a team that the content no
    /// longer has becomes a host team. Returns the new id of each saved team, in reverse order, and
    /// the new number of host teams.
    fn place_teams(&mut self, added: usize) -> (Vec<TeamId>, u32) {
        let (mut teams, mut lost) = (Vec::new(), Vec::new());
        for (_, table) in self.names.tables.iter_mut().filter(|table| table.0 == Loss::Team) {
            table.truncate(TeamId::MOST_IN_CONTENT);
            for team in table {
                let id = team.map(|index| TeamId::at(index as usize)).unwrap_or_else(|name| {
                    lost.push(name);
                    TeamId::added(added + lost.len() - 1, 0)
                });
                *team = Ok(id.0);
                teams.push(id);
            }
        }
        teams.extend((0..added).map(|slot| TeamId::added(slot, 0)));
        teams.reverse();
        lost.iter()
            .filter(|name| !name.is_empty())
            .for_each(|name| _ = self.names.report_dropped(Loss::Team, name));
        (teams, (added + lost.len()) as u32)
    }

    /// Creates a state with no units from the `world` line, clamping its values to valid ranges.
    fn begin(&mut self, record: &WorldRecord, added: u32) -> Result<State, (usize, ReadError)> {
        let (defs, now) = (self.defs, record.now);
        if !(0..=LATEST).contains(&now) {
            return ReadError::expected("a time that a world can reach")
                .map_err(|fault| (0, fault));
        }
        // Do not report a removed kind just for its counters. Each of its units is reported later.
        self.names.dropped.retain(|dropped| dropped.what != Loss::Unit);
        let mut state = State::new(defs, record.seed, record.hosted);
        (0..added).for_each(|_| _ = state.teams.add(Team::default()));
        (state.now, state.outcome) = (now, record.outcome);
        state.step_ends = record.step_ends.clamp(now + 1, now + defs.rules.step);
        let slice = defs.rules.time_slice();
        state.slice_ends = (now / slice + 1) * slice;
        state.moved_at = (state.slice_ends - slice).max(state.step_ends - defs.rules.step);
        state.bucket = record.bucket as usize % state.units.buckets();
        for &(a, b, relation) in record.relations.iter().filter(|pair| pair.0 != pair.1) {
            state.relations.set(a, b, relation);
        }
        record.variables.iter().for_each(|&(id, value)| state.variables.shared[id] = value);
        if !record.doors.is_empty() {
            let mut open = defs.arena.doors.open.clone();
            record.doors.iter().for_each(|&(door, is_open)| open[door.index()] = is_open);
            state.doors = Some(defs.arena.with_doors(open));
        }
        for &(kind, spawned, fired) in &record.kind_counts {
            (state.kind_counts[kind].spawned, state.kind_counts[kind].fired) = (spawned, fired);
        }
        (state.outcome_dirty, state.borrowed_hostility_dirty) =
            (record.outcome_dirty, record.borrowed_hostility_dirty);
        state.movers.clone_from(&record.movers);
        state.impacts.clone_from(&record.impacts);
        state.hostility_changed.clone_from(&record.hostility_changed);
        state.retarget.clone_from(&record.retarget);
        state.new_foes.clone_from(&record.new_foes);
        state.alliances_changed.clone_from(&record.alliances_changed);
        state.borrowed_hostility.clone_from(&record.borrowed_hostility);
        let most = limits::WORK_PER_STEP + limits::WORK_PER_AWAKE_UNIT * limits::UNITS as u64;
        state.work_limit = (record.work_left.max(0) as u64).min(most);
        state.work = record.work_left.min(0).unsigned_abs();
        state
            .query_budget
            .set_left(record.query_budget_left.min(limits::QUERIED_UNITS_PER_STEP as i64));
        Ok(state)
    }

    fn line(&mut self, json: &Json, state: &mut State, parts: &mut Parts) -> Result<(), ReadError> {
        let (value, names) = (&json[1], &mut self.names);
        let mut about = |unit: &Json| names.unit = unit.as_u64().and_then(UnitId::from_bits);
        match json[0].as_str() {
            Some("team") => {
                about(&Json::Null);
                let Some(id) = parts.teams.pop() else { return ReadError::expected("fewer teams") };
                state.teams[id] = Team::read(value, names)?;
            }
            Some("unit") if parts.units.len() >= 2 * limits::UNITS => {
                return ReadError::expected("fewer units");
            }
            Some("unit") => {
                about(&value["id"]);
                let unit = self.unit(value, parts.units.len(), state)?;
                parts.units.push(unit);
            }
            Some("name") => {
                let (id, name): (UnitId, String) = Saved::read(value, names)?;
                let unit = parts.units.last().filter(|unit| unit.id == id);
                if !is_valid_name(&name)
                    || unit.is_some_and(|it| !it.despawned && state.names.unit(&name).is_some())
                {
                    return ReadError::expected("a name that no other unit has");
                }
                unit.into_iter().for_each(|unit| state.names.restore(id, &name, unit.despawned));
            }
            Some("zone") => {
                about(&value["source"]);
                parts.zones.push(Saved::read(value, names)?);
            }
            Some("variable") => {
                about(&value[0]);
                let (unit, variable, value) = Saved::read(value, names)?;
                state.variables.set(unit, variable, Some(value));
            }
            Some("timer") => {
                about(&value[1]);
                parts.timers.push(Saved::read(value, names)?);
            }
            Some("event") => {
                about(&Json::Null);
                state.events.push(Event::read(value, names)?);
            }
            _ => return ReadError::expected("a line of a save"),
        }
        Ok(())
    }

    /// Reads the unit in `slot`. If its kind has been removed, the slot stays vacant permanently.
    fn unit(&mut self, json: &Json, slot: usize, state: &mut State) -> Result<Unit, ReadError> {
        let Some(mut unit) = Option::<Unit>::read(json, &mut self.names)? else {
            return Ok(Unit::vacant());
        };
        if read_key::<UnitId>("id", json, &mut self.names)?.slot() as usize != slot {
            return ReadError::expected("the units in the order of their ids");
        }
        if let Label::Member(place) = unit.label {
            unit.label = self.member(&unit, place).unwrap_or_else(|| {
                let kind_counts = &mut state.kind_counts[unit.kind];
                kind_counts.spawned = kind_counts.spawned.wrapping_add(1);
                Label::Number(kind_counts.spawned)
            });
        }
        let kind = &self.defs.names.kinds[unit.kind];
        for script in unit.combat.iter_mut().filter_map(|combat| combat.script.as_mut()) {
            let crossed = (0..64).filter(|place| script.crossed >> place & 1 == 1);
            let places = crossed.filter_map(|place| self.trigger(kind, place));
            script.crossed = places.fold(0, |bits, place| bits | 1 << place);
        }
        if let Some(own) = unit.own_loadout.as_mut().and_then(Arc::get_mut) {
            let report = &mut |what, name: &str| _ = self.names.report_dropped(what, name);
            prune_sheet(&mut own.sheet, &self.defs.names, report);
        }
        unit.derive_from_kind(self.defs);
        unit.position_from_routine = unit.on_routine && !state.units.hosted;
        Ok(unit)
    }

    /// Remaps a member's index in its team by name. `None` if the team no longer has that member.
    fn member(&mut self, unit: &Unit, place: u32) -> Option<Label> {
        let team = self.defs.names.teams.get(unit.team.index())?;
        let name = self.before.members(team).get(place as usize)?;
        let members = self.now.members(team);
        let unmoved = Some(place as usize).filter(|&it| members.get(it) == Some(name));
        let place = unmoved.or_else(|| members.iter().position(|member| member == name));
        if place.is_none() {
            self.names.report_dropped(Loss::Member, name);
        }
        place.map(|place| Label::Member(place as u32))
    }

    /// Remaps the index of one of a kind's triggers by name. `None` if the trigger has been
    /// removed.
    fn trigger(&mut self, kind: &str, place: u8) -> Option<u8> {
        let name = self.before.triggers(kind).get(usize::from(place))?;
        let place = self.now.triggers(kind).iter().position(|trigger| trigger == name);
        if place.is_none() {
            self.names.report_dropped(Loss::Trigger, name);
        }
        place.map(|place| place as u8)
    }

    /// Remaps a timer, or returns `None` if its unit or its trigger is gone.
    fn timer(&mut self, state: &State, unit: UnitId, timer: Timer) -> Option<Timer> {
        let kind = &self.defs.names.kinds[state.units.get(unit)?.kind];
        self.names.unit = Some(unit);
        match timer {
            Timer::Trigger(place, serial) => {
                Some(Timer::Trigger(self.trigger(kind, place)?, serial))
            }
            Timer::PeaceTrigger(place) => Some(Timer::PeaceTrigger(self.trigger(kind, place)?)),
            timer => Some(timer),
        }
    }
}

fn parse(line: &[u8]) -> Result<Json, ReadError> {
    serde_json::from_slice(line).or_else(|_| ReadError::expected("JSON"))
}
