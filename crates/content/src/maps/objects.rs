//! Turns a map's objects into content: places, routes, regions, teams and doors.
//!
//! Each object is written out as a few lines of TOML, which are then read like any other. An error in one
//! thus shows which object it came from, and what was made of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use holdthreat_engine::Point;
use holdthreat_engine::defs::Region;

use super::ground::{MapObject, Property, Shape};
use crate::errors::{Error, Errors};
use crate::flatten::{self, quote};
use crate::limits;
use crate::read::map_keys::{Becomes, MapSpec, ObjectRule};
use crate::source::Span;
use crate::tree::{Entry, Node, Value};

/// An object with its rule, and its shape in metres.
struct Placed<'a> {
    object: &'a MapObject,
    rule: &'a ObjectRule,
    name: String,
    shape: Shape,
    area: Option<Region>,
}

/// The name that each object has been given, by its id.
type NamesById<'a> = BTreeMap<&'a str, &'a str>;

/// Adds to `tree` what the `objects` of the map `file` become. What `tree` itself says of any of those wins.
/// Returns warnings.
pub(super) fn add_to(
    tree: &mut Node,
    objects: &[MapObject],
    spec: &MapSpec,
    file: &str,
    has_factions: bool,
) -> Result<Errors, Errors> {
    if objects.len() > limits::ENTRIES {
        return Err(Error::new(format!(
            "`{file}` is over the limit of {} objects with a rule",
            limits::ENTRIES
        ))
        .into());
    }
    let placed = name_and_place(objects, spec);
    if let Some(spawn) = placed.iter().find(|it| it.rule.becomes == Becomes::Spawn && !has_factions)
    {
        let error = Error::at(
            &spec.objects[spawn.object.rule].0.1,
            "with no `[factions]`, these spawns would all fight each other",
        );
        return Err(error
            .with_help("declare some factions, and give this rule and the party a `faction`")
            .into());
    }
    let names = placed.iter().map(|it| (it.own("id"), it.name.as_str())).collect();
    let mut territories: Vec<_> =
        placed.iter().filter(|it| it.rule.becomes == Becomes::Territory).collect();
    territories.sort_by(|a, b| a.size().total_cmp(&b.size()));
    let (mut errors, warnings) = (Errors::default(), replaced_spawns(tree, &placed));
    let parse = |it: &Placed| {
        let source = format!("{file}, object {}", it.own("id"));
        if let Some(fault) = it.fault(&names) {
            let rule = &spec.objects[it.object.rule].0.1;
            errors.push(Error::at(rule, format!("{source}: {fault}")));
            return None;
        }
        Node::parse(&Span::whole(source, it.toml(&names, &territories)), &mut errors)
    };
    let Some(Node { value: Value::Table(sections), .. }) =
        Node::merged(placed.iter().filter_map(parse).collect())
    else {
        return errors.or(warnings);
    };
    for section in sections {
        // The content's own entries go first, so that they keep their order, and last, so that they win.
        let own = tree.take(&section.key);
        let merged =
            Node::merged([own.clone(), Some(section.node), own].into_iter().flatten().collect());
        merged.into_iter().for_each(|merged| tree.insert(&section.key, merged));
    }
    errors.or(warnings)
}

/// Warns of each team whose own `members` take the place of a spawn's, and make no use of the spawn.
fn replaced_spawns(tree: &Node, placed: &[Placed]) -> Errors {
    let spawns: BTreeSet<_> =
        placed.iter().filter(|it| it.rule.becomes == Becomes::Spawn).map(|it| &it.name).collect();
    let teams = tree.get("teams").map_or(&[][..], Node::entries);
    let mut warnings = Errors::default();
    for Entry { key: name, node: team, .. } in teams.iter().filter(|it| spawns.contains(&it.key)) {
        let uses_it = |it: &Node| {
            ["at", "region"].iter().any(|key| it.get(key).and_then(Node::text) == Some(name))
        };
        let Some(members) = team.get("members") else { continue };
        if !uses_it(team) && !members.items().iter().any(uses_it) {
            let message = format!("these members replace those of the map's spawn `{name}`");
            let help = format!("rename the team, or place them there with `at = {}`", quote(name));
            warnings.push(Error::at(&members.span, message).with_help(help));
        }
    }
    warnings
}

/// Gives each object a name of its own. Those that would share one are numbered, as in `camp#2`.
fn name_and_place<'a>(objects: &'a [MapObject], spec: &'a MapSpec) -> Vec<Placed<'a>> {
    let place = |object: &'a MapObject| {
        let ((class, _), rule) = &spec.objects[object.rule];
        let shape = object
            .shape
            .map(|point| point.map(|tiles| (tiles * spec.tile * 1000.0).round() / 1000.0));
        let corners = shape.points.iter().map(|&[x, y]| Point::new(x as f32, y as f32)).collect();
        let area = (shape.is_closed && shape.points.len() >= 3).then_some(Region { corners });
        let mut placed = Placed { object, rule, name: String::new(), shape, area };
        let name = placed.text("name", &NamesById::new()).unwrap_or(placed.own("name").into());
        placed.name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(class).into();
        placed
    };
    let mut placed: Vec<_> = objects.iter().map(place).collect();
    let mut counts = BTreeMap::<String, (u32, u32)>::new();
    placed.iter().for_each(|it| counts.entry(it.name.clone()).or_default().0 += 1);
    for it in &mut placed {
        if let Some((2.., number)) = counts.get_mut(&it.name) {
            *number += 1;
            _ = write!(it.name, "#{number}");
        }
    }
    placed
}

impl Placed<'_> {
    /// Why the object cannot become what its rule says, if it cannot.
    fn fault(&self, names: &NamesById) -> Option<String> {
        let (name, points) = (&self.name, self.shape.points.len());
        match self.rule.becomes {
            Becomes::Door | Becomes::Route if points < 2 => {
                Some(format!("`{name}` is a point, and must be a line or an area"))
            }
            Becomes::Territory if points < 3 => Some(format!("`{name}` must be an area")),
            Becomes::Spawn if self.text("unit", names).is_none() && !self.renames("*") => {
                let (_, unit) = self.rule.values.iter().find(|it| it.0 == "unit")?;
                Some(format!("`{name}` has no property for `unit = {}`", flatten::inline(unit)))
            }
            _ => None,
        }
    }

    /// Whether the rule's `units` has a kind for this name.
    fn renames(&self, name: &str) -> bool {
        self.rule.units.iter().any(|it| it.0.0 == name)
    }

    /// The object as content. `territories` are sorted from the smallest.
    fn toml(&self, names: &NamesById, territories: &[&Placed]) -> String {
        let (key, name, centre) = (flatten::key(&self.name), quote(&self.name), self.centre());
        let corners = format!("{:?}", self.shape.points);
        let is_line = !self.shape.is_closed && self.shape.points.len() > 1;
        let mut lines = vec![format!("places.{key} = {centre:?}")];
        let pair = |key: &str| Some(format!("{key} = {}", self.value(key, names)?));
        match self.rule.becomes {
            Becomes::Place => {}
            Becomes::Route => lines.push(format!("routes.{key} = {:?}", self.waypoints())),
            Becomes::Territory => lines.push(format!("regions.{key} = {corners}")),
            Becomes::Door => {
                lines.push(format!("[arena.doors.{key}]"));
                lines.push(match self.shape.points[..] {
                    [from, to] => format!("from = {from:?}\nto = {to:?}"),
                    _ => format!("polygon = {corners}"),
                });
                lines.extend(["open", "see_through"].into_iter().filter_map(pair));
            }
            Becomes::Spawn => {
                let route =
                    pair("route").or(is_line.then(|| format!("route = {:?}", self.waypoints())));
                let mut member = vec![format!("unit = {}", quote(&self.unit(names)))];
                member.extend(["count", "level"].into_iter().filter_map(pair));
                lines.extend(self.area.iter().map(|_| format!("regions.{key} = {corners}")));
                member.extend(route.is_none().then(|| {
                    format!("{} = {name}", if self.area.is_some() { "region" } else { "at" })
                }));
                let point = Point::new(centre[0] as f32, centre[1] as f32);
                let around = territories
                    .iter()
                    .find(|it| it.area.as_ref().is_some_and(|it| it.contains(point)));
                let around = around
                    .filter(|_| route.is_none())
                    .map(|it| format!("territory = {}", quote(&it.name)));
                lines.push(format!("[teams.{key}]\nmembers = [{{ {} }}]", member.join(", ")));
                lines.extend(
                    [pair("faction"), pair("respawn"), pair("territory").or(around), route]
                        .into_iter()
                        .flatten(),
                );
            }
        }
        lines.join("\n")
    }

    /// The kind of unit of a spawn.
    fn unit(&self, names: &NamesById) -> String {
        let unit = self.text("unit", names).unwrap_or(self.own("name").into());
        let renamed = |from: &str| self.rule.units.iter().find(|it| it.0.0 == from);
        renamed(&unit).or(renamed("*")).map_or(unit, |it| it.1.0.clone())
    }

    /// The TOML for the rule's `key`, if it has one. Text that reads as a number or a flag is one where that fits.
    fn value(&self, key: &str, names: &NamesById) -> Option<String> {
        let written = &self.rule.values.iter().find(|it| it.0 == key)?.1;
        let Some(_) = written.text() else { return Some(flatten::inline(written)) };
        let text = self.text(key, names)?;
        let is_plain =
            text.parse::<f64>().is_ok_and(f64::is_finite) || text.parse::<bool>().is_ok();
        let is_name = ["faction", "route", "territory"].contains(&key);
        let plain = || match text.parse::<i64>() {
            Ok(whole) => whole.to_string(),
            Err(_) => text.parse::<f64>().map_or(text.clone(), |number| format!("{number:?}")),
        };
        Some(if is_plain && !is_name { plain() } else { quote(&text) })
    }

    /// The text of the rule's `key`, with each `{property}` filled in. `None` if one is missing or empty.
    fn text(&self, key: &str, names: &NamesById) -> Option<String> {
        let mut rest = self.rule.values.iter().find(|it| it.0 == key)?.1.text()?;
        let mut text = String::new();
        while let Some((before, (property, after))) =
            rest.split_once('{').and_then(|it| Some((it.0, it.1.split_once('}')?)))
        {
            let value = match self.object.properties.get(property)? {
                Property::Text(text) => text.trim(),
                Property::Object(id) => names.get(id.as_str())?,
            };
            text.extend([before, Some(value).filter(|it| !it.is_empty())?]);
            rest = after;
        }
        Some(text + rest)
    }

    /// The object's own `name`, `class` or `id`.
    fn own(&self, key: &str) -> &str {
        if let Some(Property::Text(text)) = self.object.properties.get(key) { text } else { "" }
    }

    /// The loop that a patrol walks: round a polygon, or along a line and back.
    fn waypoints(&self) -> Vec<[f64; 2]> {
        let points = &self.shape.points;
        let is_loop = self.shape.is_closed || points.first() == points.last();
        let back = points.iter().rev().skip(1).take(if is_loop {
            0
        } else {
            points.len().saturating_sub(2)
        });
        points.iter().chain(back).copied().collect()
    }

    /// The middle of the rectangle around an area, or else the first point.
    fn centre(&self) -> [f64; 2] {
        let middle = |[min, max]: [Point; 2]| {
            [min.x + max.x, min.y + max.y].map(|it| (f64::from(it) * 500.0).round() / 1000.0)
        };
        self.area
            .as_ref()
            .map(|area| middle(area.bounds()))
            .or(self.shape.points.first().copied())
            .unwrap_or_default()
    }

    /// The area of the rectangle around it.
    fn size(&self) -> f32 {
        self.area
            .as_ref()
            .map(Region::bounds)
            .map_or(0.0, |[min, max]| (max.x - min.x) * (max.y - min.y))
    }
}
