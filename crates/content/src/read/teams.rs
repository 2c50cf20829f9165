//! Reads teams and their members, and the regions and routes that those can name.

use std::sync::Arc;

use holdthreat_engine::defs::Region;
use holdthreat_engine::limits::WAYPOINTS;
use holdthreat_engine::{FactionId, KindId, Millis, Point};
use serde_json::Value as Json;

use super::compound::{OneOrMany, short_for};
use super::form::{Form, Reader, Record, Schemas};
use super::numbers::{LEVEL, Number, Place, Time, Whole};
use super::raid_plans::{PLAN, PlanSpec};
use super::words::{FACTION, KIND, REGION, ROUTE, Text};
use crate::errors::Error;
use crate::limits;
use crate::source::Span;
use crate::tree::Node;

/// A polygon: the list of its corners, or the name of one of the `regions`.
#[derive(Clone, Copy)]
pub(crate) struct Corners;

impl Form for Corners {
    type Value = Arc<Region>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        if node.text().is_some() {
            let id = REGION.read(reader, node)?;
            let unread = || Error::at(&node.span, "this region has no corners of its own");
            return reader.regions.get(&id).cloned().or_else(|| reader.fail(unread()));
        } else if node.items().len() < 3 {
            return reader.fail(Error::at(
                &node.span,
                "a polygon needs at least three corners, as [[x, y], …]",
            ));
        }
        OneOrMany(Place, WAYPOINTS).read(reader, node).map(|corners| Arc::new(Region { corners }))
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let mut schema = OneOrMany(Place, WAYPOINTS).schema(schemas);
        schema["title"] = "list of point, or region".into();
        schema
    }
}

/// A list of waypoints, or the name of one of the `routes`.
pub(crate) struct Waypoints;

impl Form for Waypoints {
    type Value = Vec<Point>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        if node.text().is_none() {
            return OneOrMany(Place, WAYPOINTS).read(reader, node);
        }
        let id = ROUTE.read(reader, node)?;
        let unread = || Error::at(&node.span, "this route has no waypoints of its own");
        reader.routes.get(&id).cloned().or_else(|| reader.fail(unread()))
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let mut schema = OneOrMany(Place, WAYPOINTS).schema(schemas);
        schema["title"] = "list of point, or route".into();
        schema
    }
}

/// A team as the file describes it, before its members are named and placed.
#[derive(Default)]
pub(crate) struct TeamSpec {
    pub(crate) faction: Option<FactionId>,
    pub(crate) at: Option<(Point, Span)>,
    pub(crate) members: Vec<MemberSpec>,
    pub(crate) route: Option<(Vec<Point>, Span)>,
    pub(crate) ally: Option<(String, Span)>,
    pub(crate) territory: Option<Arc<Region>>,
    pub(crate) respawn: Option<Millis>,
    pub(crate) plan: PlanSpec,
}

/// One item of a team's `members`: one or more units of the same kind.
#[derive(Default)]
pub(crate) struct MemberSpec {
    pub(crate) kind: Option<KindId>,
    pub(crate) name: Option<(String, Span)>,
    pub(crate) count: Option<u32>,
    pub(crate) at: Option<(Point, Span)>,
    pub(crate) region: Option<(Arc<Region>, Span)>,
    pub(crate) facing: Option<f64>,
    pub(crate) level: Option<u32>,
}

pub(crate) const TEAM_KEYS: Record<TeamSpec> = Record::new("team", "a team", |keys, team| {
    let member =
        short_for(KIND, |kind| MemberSpec { kind: Some(kind), ..MemberSpec::default() }, MEMBER);
    team.faction = keys.get(
        "faction",
        FACTION,
        "The team's faction. If the content declares no factions, every team is an enemy of every \
         other.",
    );
    team.at = keys
        .get("at", Place, "The spawn point for members that have no `at` of their own.")
        .zip(keys.node("at").map(|node| node.span.clone()));
    let route = keys.get(
        "route",
        Waypoints,
        "A patrol route: waypoints that are walked in a loop. Members with a `behaviour` patrol \
         it, each keeping the offset from the first waypoint that it starts with, or flocking if it has `keep_apart`. A party of \
         companions marches along it.",
    );
    team.route = route.zip(keys.node("route").map(|node| node.span.clone()));
    team.territory = keys.get(
        "territory",
        Corners,
        "A hard leash: members with a `behaviour` never chase beyond this polygon. It replaces the \
         behaviour's own `territory`.",
    );
    team.respawn = keys.get(
        "respawn",
        Time(100),
        "How long after its death a member respawns. Unless set, as its kind does.",
    );
    let ally = keys.get(
        "ally_of",
        Text,
        "The team, or one member of another team, that this team is allied with and follows.",
    );
    team.ally = ally.zip(keys.node("ally_of").map(|node| node.span.clone()));
    keys.set(
        "plan",
        &mut team.plan,
        PLAN,
        "The team's raid plan, which overrides what its AI would work out by itself.",
    );
    keys.set(
        "members",
        &mut team.members,
        OneOrMany(member, limits::ENTRIES),
        "The units in the team at the start. The first living member is the leader.",
    );
});

const MEMBER: Record<MemberSpec> = Record::new("member", "a member", |keys, member| {
    member.kind = keys.get("unit", KIND, "The kind of unit, from `[units]`.");
    let name = keys.get(
        "name",
        Text,
        "The member's name. Unless set, the name of its kind, with a number if there are several, \
         as in `archer#2`.",
    );
    member.name = name.zip(keys.node("name").map(|node| node.span.clone()));
    member.count = keys.get(
        "count",
        Whole(0, limits::ENTRIES as u32),
        "How many of this unit to spawn. They stand in rows around the spawn point, and never in another room.",
    );
    member.at = keys
        .get("at", Place, "The member's spawn point.")
        .zip(keys.node("at").map(|node| node.span.clone()));
    member.region = keys
        .get(
            "region",
            Corners,
            "In place of `at`: a polygon over whose walkable ground the units are spread.",
        )
        .zip(keys.node("region").map(|node| node.span.clone()));
    keys.ensure(
        !keys.has("at") || !keys.has("region"),
        "region",
        "`at` and `region` cannot go together",
    );
    member.facing = keys.get(
        "facing",
        Number(-360.0, 360.0),
        "The direction that the member faces, in degrees anticlockwise from east.",
    );
    member.level = keys.get("level", LEVEL, "The member's level. Unless set, that of its kind.");
    keys.ensure(keys.has("unit"), "", "a member needs a `unit`");
});
