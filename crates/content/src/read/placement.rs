//! Places the teams at the start: gives each member a name and a position, and resolves patrol
//! routes and alliances.

use std::collections::BTreeMap;
use std::sync::Arc;

use holdthreat_engine::defs::{Arena, Definitions, Faction, Member, RaidPlan, Region, Route, Team};
use holdthreat_engine::{FactionId, Heading, KindId, Point, Space, TeamId};

use super::arena::ARENA_KEYS;
use super::form::Reader;
use super::sections::fill;
use super::stable_ids;
use super::teams::{TEAM_KEYS, TeamSpec};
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
    let (mut numbers, mut names) = (BTreeMap::new(), BTreeMap::new());
    let mut own_factions = Vec::new();
    for (index, &(team, ref spec)) in specs.iter().enumerate() {
        let start = spec.route.as_ref().and_then(|route| route.0.first().copied());
        if let Some(obstacle) = spec.at.as_ref().and_then(|at| obstacle(&reader.defs.arena, at)) {
            reader
                .warnings
                .push(obstacle.with_help("the team spawns on the nearest walkable ground"));
        }
        let team_position = spec
            .at
            .as_ref()
            .map(|at| at.0)
            .or(start)
            .unwrap_or(Point::new(0.0, TEAM_GAP * (index as f32 - 1.0)));
        let (mut members, mut unplaced) = (Vec::new(), 0);
        for member_spec in &spec.members {
            let (Some(kind), count) = (member_spec.kind, member_spec.count.unwrap_or(1) as usize)
            else {
                continue;
            };
            let at = member_spec.at.as_ref().filter(|_| trusts_places);
            if let Some(obstacle) = at.and_then(|at| obstacle(&reader.defs.arena, at)) {
                reader.errors.push(obstacle);
            }
            let spread =
                member_spec.region.as_ref().map(|it| spread(reader, it, count, names.len()));
            for nth in 0..count {
                let number = *numbers.entry(kind).and_modify(|number| *number += 1).or_insert(1);
                let name = match (&member_spec.name, &reader.defs.names.kinds[kind]) {
                    (Some((name, _)), _) if count == 1 => name.clone(),
                    (Some((name, _)), _) => format!("{name}#{}", nth + 1),
                    (None, name) if totals[&kind] == 1 => name.clone(),
                    (None, name) => format!("{name}#{number}"),
                };
                if names.insert(name.clone(), (team, Some(members.len()))).is_some() {
                    let span = member_spec.name.as_ref().map_or(section, |name| &name.1);
                    reader.errors.push(Error::at(span, format!("two members are called `{name}`")));
                }
                let at = match (&spread, &member_spec.at) {
                    (Some(points), _) => points[nth % points.len()],
                    (None, Some((at, _))) => beside(&reader.defs.arena, *at, nth),
                    (None, None) => {
                        unplaced += 1;
                        beside(&reader.defs.arena, team_position, unplaced - 1)
                    }
                };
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
        let faction = if free_for_all {
            Some(own_faction(&mut reader.defs, team, &mut own_factions))
        } else {
            spec.faction
        };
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
        let (territory, respawn) = (spec.territory.clone(), spec.respawn);
        reader.defs.teams[team] =
            Team { faction, route, ally: None, territory, respawn, members, plan };
    }
    // Alliances are resolved last, because `ally_of` may name a later team.
    for (team, (name, span)) in
        specs.iter().filter_map(|(team, spec)| Some((*team, spec.ally.as_ref()?)))
    {
        match reader
            .defs
            .names
            .teams
            .find(name)
            .map(|team| (team, None))
            .or(names.get(name).copied())
        {
            Some(ally) if ally.0 != team => reader.defs.teams[team].ally = Some(ally),
            Some(_) => reader.errors.push(Error::at(span, "a team cannot be its own ally")),
            None if !trusts_teams => {}
            None => {
                let known = reader.defs.names.teams.iter().chain(names.keys()).map(String::as_str);
                reader.errors.push(
                    Error::at(span, format!("there is no team or member `{name}`"))
                        .suggesting(name, known),
                );
            }
        }
    }
}

/// The error for a point that was written at `span`, if nobody can stand there.
fn obstacle(arena: &Arena, (at, span): &(Point, Span)) -> Option<Error> {
    let Point { x, y, .. } = at;
    let message = || {
        format!(
            "nobody can stand at [{x}, {y}]: it is in a wall, a pit or a closed door, or outside the arena"
        )
    };
    (!arena.is_walkable(*at)).then(|| Error::at(span, message()))
}

/// Up to `count` walkable points, and one at least for any unit, spread evenly over `region`. They come from a
/// low-discrepancy sequence (R2), which starts by `seed` so that overlapping regions get different ones.
fn spread(
    reader: &mut Reader,
    (region, span): &(Arc<Region>, Span),
    count: usize,
    seed: usize,
) -> Vec<Point> {
    const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
    let ([min, max], arena) = (region.bounds(), &reader.defs.arena);
    let tries = (seed..).take(256 + 32 * count).map(|nth| {
        let [x, y] = STEPS.map(|step| (0.5 + step * nth as f64).fract() as f32);
        Point::new(min.x + x * (max.x - min.x), min.y + y * (max.y - min.y))
    });
    let points: Vec<_> =
        tries.filter(|&it| arena.is_walkable(it) && region.contains(it)).take(count).collect();
    if !points.is_empty() || count == 0 {
        return points;
    }
    let help = "its units spawn together on the nearest walkable ground";
    reader.warnings.push(Error::at(span, "nobody can stand in this region").with_help(help));
    vec![Point::new(min.x.midpoint(max.x), min.y.midpoint(max.y))]
}

/// Builds a patrol route. A member that flocks needs a path along each leg. Any other keeps a fixed offset
/// and finds no paths, so every leg must be a clear walk for it.
fn route(defs: &Definitions, points: &[Point], members: &[Member]) -> Result<Arc<Route>, String> {
    let (route, arena) =
        (Route::new(points).ok_or("a route needs at least two different points")?, &defs.arena);
    for member in members.iter().filter(|member| defs.kinds[member.kind].behaviour.is_some()) {
        let flocks = defs.kinds[member.kind].keeps_apart;
        let own = |point: Point| point.shifted(route.waypoint(0), member.at);
        let walkable = |point| arena.nearest_walkable(None, point).unwrap_or(point);
        let is_passable = |&(from, to): &(Point, Point)| match flocks {
            // A closed door may be opened later, and the patrol waits for that.
            true => arena.reaches(walkable(from), walkable(to)) || !defs.names.doors.is_empty(),
            false => arena.is_clear(own(from), own(to)),
        };
        if let Some((from, to)) = route.legs().find(|leg| !is_passable(leg)) {
            let (name, from, to) = (&member.name, [from.x, from.y], [to.x, to.y]);
            return Err(match flocks {
                true => format!("`{name}` has no path from {from:?} to {to:?}"),
                false => format!(
                    "`{name}` would walk into a wall or off the arena between {from:?} and {to:?}; \
                     a unit with `keep_apart = true` goes around"
                ),
            });
        }
    }
    Ok(Arc::new(route))
}

/// The faction of `team` where every team opposes every other. `earlier` has the factions made so far.
/// Each of the first teams gets its own. The rest share one that is its own enemy, which comes to the
/// same, as teammates are always friends.
fn own_faction(defs: &mut Definitions, team: TeamId, earlier: &mut Vec<FactionId>) -> FactionId {
    const OWN: usize = 256;
    if let Some(&shared) = earlier.get(OWN) {
        return shared;
    }
    let names = &mut defs.names;
    let id =
        stable_ids::add(&mut names.factions, &mut names.reserved, "factions", &names.teams[team]);
    let enemies = earlier.iter().copied().chain((earlier.len() == OWN).then_some(id)).collect();
    fill(
        &mut defs.factions,
        &defs.names.factions,
        [(id, Faction { enemies, ..Faction::default() })],
    );
    earlier.push(id);
    id
}

/// Where unit `nth` of those that spawn at `first` stands: at its place in the rows, or nearer to `first`
/// if that place is in another room.
fn beside(arena: &Arena, first: Point, nth: usize) -> Point {
    let walkable = |point| arena.nearest_walkable(None, point).unwrap_or(point);
    let is_a_short_walk = |&place: &Point| {
        let (mut at, goal) = (walkable(first), walkable(place));
        let mut left = 1.5 * at.distance(goal) + GAP;
        while let Some(next) =
            arena.next_waypoint(None, at, goal).filter(|&it| it != at && left > 0.0)
        {
            (left, at) = (left - at.distance(next), next);
        }
        at == goal && left > 0.0
    };
    let place = row_position(first, nth);
    let nearer = [0.75, 0.5, 0.25].map(|share| first.stepped(place, share * first.distance(place)));
    [place].into_iter().chain(nearer).find(is_a_short_walk).unwrap_or(first)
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
