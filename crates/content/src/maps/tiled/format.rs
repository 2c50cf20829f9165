//! The parts of Tiled's formats that matter here, named as in its JSON form.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::xml;

/// Parses a map, a tileset or a template, in either form. `root` is its outermost XML element.
pub(super) fn parse<T: DeserializeOwned>(text: &str, root: &str) -> Result<T, String> {
    let parsed = match text.trim_start().bytes().next() {
        Some(b'<') => serde_json::from_value(xml::to_json(text.trim_start(), root)?),
        Some(b'{') => serde_json::from_str(text),
        _ => return Err("it is neither XML nor JSON".into()),
    };
    parsed.map_err(|error| format!("it is not a Tiled {root}: {error}"))
}

#[derive(Deserialize)]
pub(super) struct Map {
    pub(super) orientation: String,
    pub(super) width: i64,
    pub(super) height: i64,
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    #[serde(default)]
    pub(super) infinite: bool,
    #[serde(default)]
    pub(super) hexsidelength: f64,
    #[serde(default)]
    pub(super) staggeraxis: String,
    #[serde(default)]
    pub(super) staggerindex: String,
    #[serde(default)]
    pub(super) tilesets: Vec<Tileset>,
    #[serde(default)]
    pub(super) layers: Vec<Layer>,
}

/// A layer of any type. A finite tile layer has `data`, and an infinite one `chunks`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub(super) name: String,
    pub(super) offsetx: f64,
    pub(super) offsety: f64,
    pub(super) width: i64,
    pub(super) height: i64,
    pub(super) encoding: String,
    pub(super) compression: String,
    pub(super) data: Option<Data>,
    pub(super) chunks: Vec<Chunk>,
    pub(super) objects: Vec<Object>,
    pub(super) layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: i64,
    pub(super) height: i64,
    pub(super) data: Data,
}

/// The tiles of a layer, still as text: base64, or numbers between commas. Most layers are never decoded.
pub(super) struct Data(pub(super) String);

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(from)?;
        match raw.get().strip_prefix('[') {
            Some(list) => Ok(Self(list.trim_end_matches(']').into())),
            None => serde_json::from_str(raw.get()).map(Self).map_err(D::Error::custom),
        }
    }
}

/// An object. What it leaves out comes from its template, if it has one.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub(super) id: u64,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) template: Option<String>,
    pub(super) name: Option<String>,
    /// Tiled 1.9 calls it `class`, and the versions before and after it `type`.
    pub(super) class: Option<String>,
    pub(super) r#type: Option<String>,
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    pub(super) rotation: Option<f64>,
    pub(super) gid: Option<u32>,
    pub(super) ellipse: bool,
    pub(super) point: bool,
    pub(super) text: Option<Json>,
    pub(super) polygon: Option<Vec<Offset>>,
    pub(super) polyline: Option<Vec<Offset>>,
    /// A list of `name`, `type` and `value`. Before Tiled 1.2 it was a table of values by name.
    pub(super) properties: Json,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Offset {
    pub(super) x: f64,
    pub(super) y: f64,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub(super) object: Object,
    pub(super) tileset: Option<Tileset>,
}

/// A tileset, or with `source` a reference to a file that has one.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub(super) firstgid: u32,
    pub(super) source: Option<String>,
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    pub(super) tileoffset: Offset,
    pub(super) tilerendersize: String,
    pub(super) objectalignment: String,
    pub(super) grid: Grid,
    #[serde(deserialize_with = "tiles")]
    pub(super) tiles: Vec<Tile>,
}

/// The grid on which a tileset's collision shapes were drawn.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Grid {
    pub(super) orientation: String,
    pub(super) width: f64,
    pub(super) height: f64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub(super) id: u32,
    pub(super) class: Option<String>,
    pub(super) r#type: Option<String>,
    pub(super) imagewidth: Option<f64>,
    pub(super) imageheight: Option<f64>,
    pub(super) objectgroup: Collision,
    pub(super) properties: Json,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Collision {
    pub(super) objects: Vec<Object>,
}

/// Reads a tileset's tiles, sorted by id. Before Tiled 1.2 they were a table by id, and not a list.
fn tiles<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Tile>, D::Error> {
    let tiles = match Json::deserialize(from)? {
        Json::Object(by_id) => {
            let tile = |(id, tile): (String, _)| {
                Ok(Tile { id: id.parse().unwrap_or(0), ..Tile::deserialize(tile)? })
            };
            by_id.into_iter().map(tile).collect()
        }
        list => Vec::deserialize(list),
    };
    let mut tiles: Vec<Tile> = tiles.map_err(D::Error::custom)?;
    tiles.sort_by_key(|tile| tile.id);
    Ok(tiles)
}
