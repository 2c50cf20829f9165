//! Reads the keys of `[arena]` that say which map to use, and what its layers and objects mean.

use serde_json::{Value as Json, json};

use super::compound::{Anything, ByName, OneOrMany, list};
use super::form::{Form, Keys, Reader, Record, Schemas};
use super::numbers::{Number, Whole};
use super::words::Keywords;
use crate::limits;
use crate::source::Span;
use crate::tree::Node;

/// The keys that [`map_keys`] reads.
pub(crate) const MAP_KEYS: [&str; 7] =
    ["map", "tile", "walls_layer", "pits_layer", "open_tiles", "solid_tiles", "objects"];

/// A text exactly as it was written, and where.
pub(crate) type Written = (String, Span);

#[derive(Default)]
pub(crate) struct MapSpec {
    pub(crate) file: Option<Written>,
    /// The metres along one tile.
    pub(crate) tile: f64,
    /// The names of the layers of walls, and of those of pits.
    pub(crate) layers: [Vec<Written>; 2],
    pub(crate) tiles: TileFilter,
    /// The rule for each class of object.
    pub(crate) objects: Vec<(Written, ObjectRule)>,
}

/// Which tiles block, by their numbers in their own tilesets.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TileFilter {
    pub(crate) open: Vec<u32>,
    pub(crate) solid: Option<Vec<u32>>,
}

/// What the objects of one class become.
#[derive(Default)]
pub(crate) struct ObjectRule {
    pub(crate) becomes: Becomes,
    /// The rule's other keys. A text among them can quote the object's properties.
    pub(crate) values: Vec<(&'static str, Node)>,
    /// The kind of unit for each value of `unit`.
    pub(crate) units: Vec<(Written, Written)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Becomes {
    #[default]
    Place,
    Route,
    Territory,
    Spawn,
    Door,
}

pub(crate) fn map_keys(keys: &mut Keys, map: &mut MapSpec) {
    let tiles = OneOrMany(Whole(0, 1 << 28), limits::ENTRIES);
    map.file = keys.get(
        "map",
        Verbatim,
        "A map file, relative to this file: Tiled's `.tmx`, `.tmj` or `.json`, or a Moving AI `.map`. \
         Its south-west corner is `[0, 0]`.",
    );
    map.tile = 1.0;
    keys.set("tile", &mut map.tile, Number(0.05, 1000.0), "The metres along one tile of the map.");
    let about =
        "The map's tile layers, object layers or groups that block movement and line of sight.";
    keys.set("walls_layer", &mut map.layers[0], list(Verbatim), about);
    keys.set("pits_layer", &mut map.layers[1], list(Verbatim), "Those that block movement alone.");
    let about =
        "The tiles on those layers that block nothing, by their number in their own tileset.";
    keys.set("open_tiles", &mut map.tiles.open, tiles, about);
    map.tiles.solid = keys.get(
        "solid_tiles",
        tiles,
        "If set, only these tiles block, and those with collision shapes of their own. With `[]`, only the shapes do.",
    );
    let about = "What the map's objects become, by their class or else the name of their layer.";
    keys.set("objects", &mut map.objects, ByName(Verbatim, OBJECT_RULE), about);
}

const OBJECT_RULE: Record<ObjectRule> = Record::new(
    "object",
    "a rule for a map's objects",
    |keys, rule| {
        use Becomes::*;
        let becomes = Keywords(vec![
            ("place", Place, "one of the `places`, at its centre. Every other choice is one too"),
            ("route", Route, "one of the `routes`: round a polygon, or along a line and back"),
            (
                "territory",
                Territory,
                "one of the `regions`, and the territory of the spawns inside it",
            ),
            ("spawn", Spawn, "a team, which is spread over its area or patrols its line"),
            ("door", Door, "a door"),
        ]);
        keys.need("becomes", &mut rule.becomes, becomes, "What each object becomes.");
        for (key, only_for, about) in [
            (
                "name",
                None,
                "Its name. Here and in the keys below, `{x}` stands for the object's property `x`, and `{name}`, `{class}` and `{id}` for its own. A key whose property is missing is left out. Unless set, `{name}`.",
            ),
            ("unit", Some(Spawn), "For a spawn: the kind of unit. Unless set, `{name}`."),
            ("count", Some(Spawn), "For a spawn: the number of units."),
            ("level", Some(Spawn), "For a spawn: their level."),
            ("respawn", Some(Spawn), "For a spawn: the respawn time, such as `\"{delay}ms\"`."),
            ("faction", Some(Spawn), "For a spawn: the team's faction."),
            ("route", Some(Spawn), "For a spawn: the route that it patrols."),
            (
                "territory",
                Some(Spawn),
                "For a spawn: its territory. Unless set, the smallest one around its centre.",
            ),
            ("open", Some(Door), "For a door: whether it is open at the start."),
            (
                "see_through",
                Some(Door),
                "For a door: whether units can see through it while it is closed.",
            ),
        ] {
            rule.values.extend(keys.get(key, Anything, about).map(|value| (key, value)));
            let applies = only_for.is_none_or(|it| it == rule.becomes);
            keys.ensure(
                applies || !keys.has(key),
                key,
                format!("`{key}` does nothing for what this becomes"),
            );
        }
        let about = "For a spawn: the kind of unit for each value of `unit` that is not itself the name of one. \
         `\"*\"` stands for any other.";
        keys.set("units", &mut rule.units, ByName(Verbatim, Verbatim), about);
    },
);

/// Any text, such as a path or a name from another program, which is kept as it is.
#[derive(Clone, Copy)]
struct Verbatim;

impl Form for Verbatim {
    type Value = Written;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Written> {
        node.text()
            .map(|text| (text.into(), node.span.clone()))
            .or_else(|| reader.expected(node, "text"))
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "text", "type": "string" })
    }
}
