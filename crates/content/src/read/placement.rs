//! Turns teams as they are written into members, each with a name and a place.

use std::collections::{BTreeMap, BTreeSet};

use holdthreat_engine::defs::{Faction, Id, Member, Team};
use holdthreat_engine::{FactionId, Heading, KindId, Point};

use super::form::Reader;
use super::setting::Roster;
use crate::errors::Error;
use crate::limits;
use crate::source::Span;

/// The gap between units that stand in rows.
const GAP: f32 = 2.0;
/// The gap between teams that do not say where they gather.
const TEAM_GAP: f32 = 12.0;

pub(crate) fn place(reader: &mut Reader, rosters: Vec<Roster>, section: &Span) {
    let mut totals: BTreeMap<KindId, usize> = BTreeMap::new();
    for placing in rosters.iter().flat_map(|roster| &roster.members) {
        *totals.entry(placing.kind.unwrap_or_default()).or_default() +=
            placing.count.unwrap_or(1) as usize;
    }
    if totals.values().sum::<usize>() > limits::ENTRIES {
        let message = format!(
            "these teams are over the limit of {} units placed at the start",
            limits::ENTRIES
        );
        return reader.errors.push(Error::at(section, message));
    }
    let free_for_all = reader.defs.factions.is_empty();
    let (mut numbers, mut names) = (BTreeMap::new(), BTreeSet::new());
    for (index, roster) in rosters.iter().enumerate() {
        let camp = roster.at.unwrap_or(Point::new(0.0, TEAM_GAP * (index as f32 - 1.0)));
        let (mut members, mut campers) = (Vec::new(), 0);
        for placing in &roster.members {
            let (Some(kind), count) = (placing.kind, placing.count.unwrap_or(1) as usize) else {
                continue;
            };
            if let Some((_, span)) =
                placing.at.as_ref().filter(|(at, _)| !reader.defs.arena.is_walkable(*at))
            {
                reader.errors.push(Error::at(
                    span,
                    "nobody can stand here: it is in a wall, or outside the arena",
                ));
            }
            for nth in 0..count {
                let number = *numbers.entry(kind).and_modify(|number| *number += 1).or_insert(1);
                let name = match (&placing.name, &reader.defs.names.kinds[kind]) {
                    (Some((name, _)), _) if count == 1 => name.clone(),
                    (Some((name, _)), _) => format!("{name}#{}", nth + 1),
                    (None, name) if totals[&kind] == 1 => name.clone(),
                    (None, name) => format!("{name}#{number}"),
                };
                if !names.insert(name.clone()) {
                    let span = placing.name.as_ref().map_or(section, |name| &name.1);
                    reader.errors.push(Error::at(span, format!("two members are called `{name}`")));
                }
                let at = placing.at.as_ref().map_or_else(
                    || in_rows(camp, (campers, campers += 1).0),
                    |at| in_rows(at.0, nth),
                );
                members.push(Member {
                    name,
                    kind,
                    at,
                    facing: Heading::from_degrees(placing.facing.unwrap_or(0.0) as f32),
                });
            }
        }
        let faction = if free_for_all { Some(own_faction(reader, index)) } else { roster.faction };
        reader.defs.teams.push(Team { faction, members });
    }
}

/// A faction for team `index` alone, opposed to those of the teams before it.
fn own_faction(reader: &mut Reader, index: usize) -> FactionId {
    let name = reader.defs.names.teams.get(index).cloned().unwrap_or_default();
    reader.defs.names.factions.push(name);
    reader
        .defs
        .factions
        .push(Faction { enemies: (0..index).map(FactionId::at).collect(), friends: Vec::new() })
}

/// Place `nth` in rows of seven, from the middle outwards and from the front back.
fn in_rows(first: Point, nth: usize) -> Point {
    let (row, column) = (nth / 7, nth % 7);
    let side = if column % 2 == 0 { -1.0 } else { 1.0 };
    Point {
        x: first.x + side * GAP * column.div_ceil(2) as f32,
        y: first.y - GAP * row as f32,
        z: first.z,
    }
}
