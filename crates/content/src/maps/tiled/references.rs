//! Follows a map's references to other files: its outside tilesets and its object templates.
//!
//! A file is read only when something that matters to a fight needs it, so the rest may be missing.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::format::{self, Object, Template, Tileset};
use super::shapes::{TILE_BITS, UsedTile};
use crate::location::Location;
use crate::maps::ground::Property;
use crate::source::Span;

/// Reads the file at a location.
pub(in crate::maps) type Open<'a> = &'a mut dyn FnMut(&Location) -> Result<Span, String>;

pub(super) struct References<'a> {
    open: Open<'a>,
    map: &'a Location,
    /// The map's tilesets as it lists them, by their first global id.
    listed: BTreeMap<u32, Rc<Tileset>>,
    tilesets: BTreeMap<Location, Rc<Tileset>>,
    templates: BTreeMap<Location, Rc<Template>>,
}

/// A tile, with the tileset that it is in.
pub(super) struct TileRef {
    tileset: Rc<Tileset>,
    id: u32,
    gid: u32,
}

impl TileRef {
    pub(super) fn get(&self) -> UsedTile<'_> {
        UsedTile { tileset: &self.tileset, id: self.id, gid: self.gid }
    }
}

/// An object with what it inherits from its template and from its tile filled in.
pub(super) struct Resolved {
    pub(super) object: Object,
    pub(super) tile: Option<TileRef>,
    pub(super) class: String,
    pub(super) properties: BTreeMap<String, Property>,
}

impl<'a> References<'a> {
    pub(super) fn new(map: &'a Location, tilesets: Vec<Tileset>, open: Open<'a>) -> Self {
        let listed =
            tilesets.into_iter().map(|tileset| (tileset.firstgid, Rc::new(tileset))).collect();
        Self { open, map, listed, tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    /// The tile that the map means by the global id `gid`.
    pub(super) fn tile(&mut self, gid: u32) -> Result<TileRef, String> {
        let listed = self.listed.range(..=gid & TILE_BITS).next_back();
        let listed =
            listed.ok_or(format!("no tileset has the tile {}", gid & TILE_BITS))?.1.clone();
        self.tile_in(listed, self.map, gid)
    }

    pub(super) fn resolve(&mut self, own: &Object) -> Result<Resolved, String> {
        let (mut object, mut tile, mut inherited) = (own.clone(), None, Json::Null);
        if let Some(name) = &own.template {
            let location = self.map.beside(name);
            let template = read(self.open, &mut self.templates, &location, name, "template")?;
            let base = template.object.clone();
            if let Some((gid, tileset)) =
                base.gid.zip(template.tileset.clone()).filter(|_| own.gid.is_none())
            {
                tile = Some(self.tile_in(Rc::new(tileset), &location, gid)?);
            }
            macro_rules! inherit {
                ($($field:ident),*) => { $(object.$field = object.$field.or(base.$field);)* };
            }
            inherit!(name, class, r#type, width, height, rotation, text, polygon, polyline);
            (object.ellipse, object.point) = (own.ellipse || base.ellipse, own.point || base.point);
            inherited = base.properties;
        }
        let tile = own.gid.map(|gid| self.tile(gid)).transpose()?.or(tile);
        let definition = tile.as_ref().and_then(|tile| tile.get().definition());
        let classes = [&object.class, &object.r#type]
            .into_iter()
            .chain(definition.into_iter().flat_map(|it| [&it.class, &it.r#type]));
        let class = classes.flatten().find(|class| !class.is_empty()).cloned().unwrap_or_default();
        let builtin = [
            ("name", object.name.clone().unwrap_or_default()),
            ("class", class.clone()),
            ("id", own.id.to_string()),
        ];
        let lists =
            definition.map(|it| &it.properties).into_iter().chain([&inherited, &own.properties]);
        let properties = lists
            .flat_map(properties)
            .chain(builtin.map(|it| (it.0.into(), Property::Text(it.1))))
            .collect();
        Ok(Resolved { object, tile, class, properties })
    }

    /// The tile `gid` of a tileset that the file at `listed_in` lists.
    fn tile_in(
        &mut self,
        listed: Rc<Tileset>,
        listed_in: &Location,
        gid: u32,
    ) -> Result<TileRef, String> {
        let id = (gid & TILE_BITS).saturating_sub(listed.firstgid);
        let tileset = match &listed.source {
            Some(name) => {
                read(self.open, &mut self.tilesets, &listed_in.beside(name), name, "tileset")?
            }
            None => listed,
        };
        Ok(TileRef { tileset, id, gid })
    }
}

/// Reads the tileset or template at `location`, which a map calls `name`, unless it is in `cache`.
fn read<T: DeserializeOwned>(
    open: Open,
    cache: &mut BTreeMap<Location, Rc<T>>,
    location: &Location,
    name: &str,
    noun: &str,
) -> Result<Rc<T>, String> {
    if let Some(known) = cache.get(location) {
        return Ok(Rc::clone(known));
    }
    let parsed = open(location).and_then(|file| format::parse(file.text(), noun));
    let parsed =
        Rc::new(parsed.map_err(|cause| format!("its {noun} `{name}` cannot be read: {cause}"))?);
    cache.insert(location.clone(), Rc::clone(&parsed));
    Ok(parsed)
}

fn properties(written: &Json) -> Vec<(String, Property)> {
    let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), String::from);
    let listed = written.as_array().into_iter().flatten().map(|it| {
        let property = if it["type"] == "object" { Property::Object } else { Property::Text };
        (text(&it["name"]), property(text(&it["value"])))
    });
    let by_name = written.as_object().into_iter().flatten();
    listed.chain(by_name.map(|(name, value)| (name.clone(), Property::Text(text(value))))).collect()
}
