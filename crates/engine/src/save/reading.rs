//! Lines of JSON as a state, under content that may have been edited since.

use super::catalogue::Catalogue;
use super::format::Overview;
use crate::defs::{Definitions, Id};
use crate::event::Event;
use crate::id::{Millis, TeamId, UnitId};
use crate::kept::{Fault, Json, Kept, Loss, Translator, read_key, unless_missing};
use crate::limits;
use crate::state::{Label, State, Team, Timer, Unit, Units, Zone, Zones};

/// The latest time that a save can be of: a thousand years.
const LATEST: Millis = 1 << 45;

/// A state being read.
pub(super) struct Reading<'a> {
    pub(super) defs: &'a Definitions,
    /// The names in the save's content, and in `defs`.
    pub(super) before: &'a Catalogue,
    pub(super) now: &'a Catalogue,
    pub(super) names: Translator<'a>,
}

/// The parts of a state that are put together once all are known.
#[derive(Default)]
struct Parts {
    /// The id that each line of a team is now for, last first.
    teams: Vec<TeamId>,
    units: Vec<Unit>,
    zones: Vec<Option<Zone>>,
    timers: Vec<(Millis, UnitId, Timer)>,
}

impl Reading<'_> {
    /// Reads the lines of a world with so many `added` teams. An error comes with its line, from 0.
    pub(super) fn state<'l>(
        &mut self,
        added: usize,
        mut lines: impl Iterator<Item = &'l [u8]>,
    ) -> Result<State, (usize, Fault)> {
        let (teams, count) = self.place_teams(added);
        let overview = parse(lines.next().unwrap_or_default())
            .and_then(|json| Overview::read(&json[1], &mut self.names))
            .map_err(|fault| (0, fault))?;
        let (mut state, mut parts) =
            (self.begin(&overview, count)?, Parts { teams, ..Parts::default() });
        for (line, number) in lines.zip(1..) {
            let read = parse(line).and_then(|json| self.line(&json, &mut state, &mut parts));
            unless_missing(read).map_err(|fault| (number, fault))?;
        }
        let Overview { hosted, free_units, leaving, free_zones, .. } = overview;
        state.units =
            Units::restore(state.units.shifts(), hosted, parts.units, free_units, leaving);
        state.zones = Zones::restore(parts.zones, free_zones);
        for (at, unit, timer) in parts.timers {
            if let Some(timer) = self.timer(&state, unit, timer) {
                state.timers.set(at, unit, timer);
            }
        }
        Ok(state)
    }

    /// The host's teams keep their ids, and those that the content no longer has join them. Returns
    /// what each team of the save now is, last first, and how many are now the host's.
    fn place_teams(&mut self, added: usize) -> (Vec<TeamId>, u32) {
        let (first, mut teams, mut lost) = (TeamId::FIRST_ADDED, Vec::new(), Vec::new());
        for (_, table) in self.names.tables.iter_mut().filter(|table| table.0 == Loss::Team) {
            table.truncate(first as usize);
            for team in table.iter_mut() {
                if let Err(name) = *team {
                    *team = Ok(first + (added + lost.len()) as u32);
                    lost.push(name);
                }
            }
            table.resize(first as usize, Err("?"));
            table.extend((first..).take(added).map(Ok));
            teams.extend(table.iter().rev().flatten().copied().map(TeamId));
        }
        lost.iter().for_each(|name| _ = self.names.lose(Loss::Team, name));
        (teams, (added + lost.len()) as u32)
    }

    fn begin(&mut self, overview: &Overview, added: u32) -> Result<State, (usize, Fault)> {
        let (defs, now) = (self.defs, overview.now);
        if !(0..=LATEST).contains(&now) {
            return Fault::not("a time that a world can reach").map_err(|fault| (0, fault));
        }
        // The count of a kind is no loss in itself. Each of its units will be reported.
        self.names.dropped.retain(|dropped| dropped.what != Loss::Unit);
        let mut state = State::new(defs, overview.seed, overview.hosted);
        (0..added).for_each(|_| _ = state.teams.add(Team::default()));
        (state.now, state.outcome) = (now, overview.outcome);
        state.step_ends = overview.step_ends.clamp(now + 1, now + defs.rules.step);
        state.shift = overview.shift as usize % state.units.shifts();
        for &(a, b, relation) in overview.relations.iter().filter(|pair| pair.0 != pair.1) {
            state.relations.set(a, b, relation);
        }
        overview.variables.iter().for_each(|&(id, value)| state.variables.shared[id] = value);
        for &(kind, spawned, fired) in &overview.census {
            (state.census[kind].spawned, state.census[kind].fired) = (spawned, fired);
        }
        (state.census_changed, state.loans_in_doubt) =
            (overview.census_changed, overview.loans_in_doubt);
        state.movers.clone_from(&overview.movers);
        state.impacts.clone_from(&overview.impacts);
        state.unsettled.clone_from(&overview.unsettled);
        state.undecided.clone_from(&overview.undecided);
        state.new_foes.clone_from(&overview.new_foes);
        state.regrouped.clone_from(&overview.regrouped);
        state.loans.clone_from(&overview.loans);
        let most = limits::WORK_PER_STEP + limits::WORK_PER_AWAKE_UNIT * limits::UNITS as u64;
        state.work_limit = (overview.work_left.max(0) as u64).min(most);
        state.work = overview.work_left.min(0).unsigned_abs();
        state.glances.leave(overview.glances_left.min(limits::GLANCES_PER_STEP as i64));
        Ok(state)
    }

    fn line(&mut self, json: &Json, state: &mut State, parts: &mut Parts) -> Result<(), Fault> {
        let (value, names) = (&json[1], &mut self.names);
        let mut about = |unit: &Json| names.unit = unit.as_u64().and_then(UnitId::from_bits);
        match json[0].as_str() {
            Some("team") => {
                about(&Json::Null);
                let Some(id) = parts.teams.pop() else { return Fault::not("fewer teams") };
                state.teams[id] = Team::read(value, names)?;
            }
            Some("unit") if parts.units.len() >= 2 * limits::UNITS => {
                return Fault::not("fewer units");
            }
            Some("unit") => {
                about(&value["id"]);
                let unit = self.unit(value, parts.units.len(), state)?;
                parts.units.push(unit);
            }
            Some("zone") => {
                about(&value["source"]);
                parts.zones.push(Kept::read(value, names)?);
            }
            Some("variable") => {
                about(&value[0]);
                let (unit, variable, value) = Kept::read(value, names)?;
                state.variables.set(unit, variable, Some(value));
            }
            Some("timer") => {
                about(&value[1]);
                parts.timers.push(Kept::read(value, names)?);
            }
            Some("event") => {
                about(&Json::Null);
                state.events.push(Event::read(value, names)?);
            }
            _ => return Fault::not("a line of a save"),
        }
        Ok(())
    }

    /// The unit in a slot. One whose kind is no more leaves the slot vacant for good.
    fn unit(&mut self, json: &Json, slot: usize, state: &mut State) -> Result<Unit, Fault> {
        let Some(mut unit) = Option::<Unit>::read(json, &mut self.names)? else {
            return Ok(Unit::vacant());
        };
        if read_key::<UnitId>("id", json, &mut self.names)?.slot() as usize != slot {
            return Fault::not("the units in the order of their ids");
        }
        if let Label::Member(place) = unit.label {
            unit.label = self.member(&unit, place).unwrap_or_else(|| {
                let census = &mut state.census[unit.kind];
                census.spawned = census.spawned.wrapping_add(1);
                Label::Number(census.spawned)
            });
        }
        let kind = &self.defs.names.kinds[unit.kind];
        for script in unit.combat.iter_mut().filter_map(|combat| combat.script.as_mut()) {
            let crossed = (0..64).filter(|place| script.crossed >> place & 1 == 1);
            let places = crossed.filter_map(|place| self.trigger(kind, place));
            script.crossed = places.fold(0, |bits, place| bits | 1 << place);
        }
        unit.take_after_kind(self.defs);
        unit.carried = unit.on_routine && !state.units.hosted;
        Ok(unit)
    }

    fn member(&mut self, unit: &Unit, place: u32) -> Option<Label> {
        let team = self.defs.names.teams.get(unit.team.index())?;
        let name = self.before.members(team).get(place as usize)?;
        let place = self.now.members(team).iter().position(|member| member == name);
        if place.is_none() {
            self.names.lose(Loss::Member, name);
        }
        place.map(|place| Label::Member(place as u32))
    }

    /// The place that one of a kind's triggers now has.
    fn trigger(&mut self, kind: &str, place: u8) -> Option<u8> {
        let name = self.before.triggers(kind).get(usize::from(place))?;
        let place = self.now.triggers(kind).iter().position(|trigger| trigger == name);
        if place.is_none() {
            self.names.lose(Loss::Trigger, name);
        }
        place.map(|place| place as u8)
    }

    fn timer(&mut self, state: &State, unit: UnitId, timer: Timer) -> Option<Timer> {
        let kind = &self.defs.names.kinds[state.units.get(unit)?.kind];
        self.names.unit = Some(unit);
        match timer {
            Timer::Trigger(place, serial) => {
                Some(Timer::Trigger(self.trigger(kind, place)?, serial))
            }
            timer => Some(timer),
        }
    }
}

fn parse(line: &[u8]) -> Result<Json, Fault> {
    serde_json::from_slice(line).or_else(|_| Fault::not("JSON"))
}
