//! Places the teams at the start: gives each member a name and a position, and resolves patrol
//! routes and alliances.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use holdthreat_engine::defs::{Definitions, Faction, Member, RaidPlan, Route, Team};
use holdthreat_engine::{FactionId, Heading, KindId, Point, TeamId};

use super::fight_setup::{ARENA_KEYS, TEAM_KEYS, TeamSpec};
use super::form::Reader;
use super::sections::fill;
use super::stable_ids;
use crate::errors::Error;
use crate::limits;
use crate::source::Span;

/// The metres between units that stand in rows.
const GAP: f32 = 2.0;
/// The metres between teams that have no position of their own.
const TEAM_GAP: f32 = 12.0;

/// Adds the teams to the reader's definitions. `section` is the span of `[teams]`, for errors.
pub(crate) fn place(reader: &mut Reader, specs: Vec<(TeamId, TeamSpec)>, section: &Span) {
    let mut totals: BTreeMap<KindId, usize> = BTreeMap::new();
    for member_spec in specs.iter().flat_map(|spec| &spec.1.members) {
        *totals.entry(member_spec.kind.unwrap_or_default()).or_default() +=
            member_spec.count.unwrap_or(1) as usize;
    }
    if totals.values().sum::<usize>() > limits::ENTRIES {
        let message = format!(
            "these teams are over the limit of {} units placed at the start",
            limits::ENTRIES
        );
        return reader.errors.push(Error::at(section, message));
    }
    let trusts_teams = reader.is_error_free(&TEAM_KEYS);
    let trusts_places = trusts_teams && reader.is_error_free(&ARENA_KEYS);
    // With no factions declared, each team gets its own, and opposes every other.
    let free_for_all = reader.defs.factions.iter().all(|faction| faction.is_type);
    let (mut numbers, mut names) = (BTreeMap::new(), BTreeSet::new());
    for (index, &(team, ref spec)) in specs.iter().enumerate() {
        let start = spec.route.as_ref().and_then(|route| route.0.first().copied());
        let team_position =
            spec.at.or(start).unwrap_or(Point::new(0.0, TEAM_GAP * (index as f32 - 1.0)));
        let (mut members, mut unplaced) = (Vec::new(), 0);
        for member_spec in &spec.members {
            let (Some(kind), count) = (member_spec.kind, member_spec.count.unwrap_or(1) as usize)
            else {
                continue;
            };
            if let Some((_, span)) = member_spec
                .at
                .as_ref()
                .filter(|(at, _)| trusts_places && !reader.defs.arena.is_walkable(*at))
            {
                reader.errors.push(Error::at(
                    span,
                    "nobody can stand here: it is in a wall, or outside the arena",
                ));
            }
            for nth in 0..count {
                let number = *numbers.entry(kind).and_modify(|number| *number += 1).or_insert(1);
                let name = match (&member_spec.name, &reader.defs.names.kinds[kind]) {
                    (Some((name, _)), _) if count == 1 => name.clone(),
                    (Some((name, _)), _) => format!("{name}#{}", nth + 1),
                    (None, name) if totals[&kind] == 1 => name.clone(),
                    (None, name) => format!("{name}#{number}"),
                };
                if !names.insert(name.clone()) {
                    let span = member_spec.name.as_ref().map_or(section, |name| &name.1);
                    reader.errors.push(Error::at(span, format!("two members are called `{name}`")));
                }
                let at = member_spec.at.as_ref().map_or_else(
                    || row_position(team_position, unplaced),
                    |at| row_position(at.0, nth),
                );
                unplaced += usize::from(member_spec.at.is_none());
                members.push(Member {
                    name,
                    kind,
                    at,
                    facing: Heading::from_degrees(member_spec.facing.unwrap_or(0.0) as f32),
                    groups: Vec::new(),
                    level: member_spec.level.map(|level| level as i32),
                });
            }
        }
        let faction =
            if free_for_all { Some(own_faction(&mut reader.defs, team)) } else { spec.faction };
        let route = spec.route.as_ref().filter(|_| trusts_places).and_then(|(points, span)| {
            route(&reader.defs, points, &members)
                .map_err(|why| reader.errors.push(Error::at(span, why)))
                .ok()
        });
        let plan = if trusts_teams {
            spec.plan.resolve(reader, &mut members)
        } else {
            RaidPlan::default()
        };
        reader.defs.teams[team] = Team { faction, route, ally: None, members, plan };
    }
    // Alliances are resolved last, because `ally_of` may name a later team.
    for (team, (name, span)) in
        specs.iter().filter_map(|(team, spec)| Some((*team, spec.ally.as_ref()?)))
    {
        match ally(&reader.defs, name) {
            Some(ally) if ally.0 != team => reader.defs.teams[team].ally = Some(ally),
            Some(_) => reader.errors.push(Error::at(span, "a team cannot be its own ally")),
            None if !trusts_teams => {}
            None => {
                let known = reader.defs.names.teams.iter().chain(&names).map(String::as_str);
                reader.errors.push(
                    Error::at(span, format!("there is no team or member `{name}`"))
                        .suggesting(name, known),
                );
            }
        }
    }
}

/// Resolves `ally_of`: a team, or else one member, as its team and its index in that team.
fn ally(defs: &Definitions, name: &str) -> Option<(TeamId, Option<usize>)> {
    let member = |team: TeamId| {
        Some((team, Some(defs.teams[team].members.iter().position(|member| member.name == name)?)))
    };
    defs.names
        .teams
        .find(name)
        .map(|team| (team, None))
        .or_else(|| defs.teams.ids().find_map(member))
}

/// Builds a patrol route. A patrol's position is computed from the time, with no pathfinding, so
/// every leg must be clear for every member that walks it.
fn route(defs: &Definitions, points: &[Point], members: &[Member]) -> Result<Arc<Route>, String> {
    let route = Route::new(points).ok_or("a route needs at least two different points")?;
    for member in members.iter().filter(|member| defs.kinds[member.kind].behaviour.is_some()) {
        let own = |point: Point| point.shifted(route.waypoint(0), member.at);
        if let Some((from, to)) =
            route.legs().find(|&(from, to)| !defs.arena.is_clear(own(from), own(to)))
        {
            let (name, from, to) = (&member.name, [from.x, from.y], [to.x, to.y]);
            return Err(format!(
                "`{name}` would walk into a wall or off the arena between {from:?} and {to:?}"
            ));
        }
    }
    Ok(Arc::new(route))
}

/// Creates a faction for `team` alone, as an enemy of all the teams placed before it.
fn own_faction(defs: &mut Definitions, team: TeamId) -> FactionId {
    let names = &mut defs.names;
    let id =
        stable_ids::add(&mut names.factions, &mut names.reserved, "factions", &names.teams[team]);
    let enemies = defs.teams.iter().filter_map(|team| team.faction).collect();
    fill(
        &mut defs.factions,
        &defs.names.factions,
        [(id, Faction { enemies, ..Faction::default() })],
    );
    id
}

/// The position of unit `nth` in rows of seven, filled from the middle out and from front to back.
fn row_position(first: Point, nth: usize) -> Point {
    let (row, column) = (nth / 7, nth % 7);
    let side = if column % 2 == 0 { -1.0 } else { 1.0 };
    Point {
        x: first.x + side * GAP * column.div_ceil(2) as f32,
        y: first.y - GAP * row as f32,
        z: first.z,
    }
}
