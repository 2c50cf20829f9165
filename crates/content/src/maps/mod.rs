//! Imports the map that content names. It rewrites the content's tree, with the outlines of the walls in
//! place of the file's name, and with places, routes, teams and doors for its objects. The result needs no
//! file, so the map travels wherever the content's source does.

mod ground;
mod lints;
mod moving_ai;
mod objects;
mod tiled;
mod tracing;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use ground::{Fault, Ground, Request};
use holdthreat_engine::Content;

use crate::errors::{Error, Errors};
use crate::location::{Assets, Location};
use crate::read::file::{Base, compile};
use crate::read::form::{Form, Reader, Record};
use crate::read::map_keys::{MAP_KEYS, MapSpec, map_keys};
use crate::source::Span;
use crate::tree::{Entry, Node, Value};
use crate::{limits, overlay};

/// The maps of one encounter or file of tests. Each is read once, however many variants use it.
#[derive(Debug)]
pub(crate) struct Maps {
    /// The content files, starting with the top-level one. A map's path is relative to one of them.
    content_files: Vec<(Location, Span)>,
    cache: Mutex<Cache>,
}

/// Content with its map and its settings merged in.
pub(crate) struct Imported {
    pub(crate) tree: Node,
    /// The errors of the settings that could not be applied.
    errors: Errors,
    /// What the map and its rules most likely get wrong.
    pub(crate) warnings: Errors,
}

impl Imported {
    /// Compiles the content, sharing what it has in common with `base`.
    pub(crate) fn compile(self, base: Option<Base>) -> Result<Content, Errors> {
        self.errors.combine(compile(self.tree, base))
    }
}

#[derive(Debug, Default)]
struct Cache {
    files: BTreeMap<Location, Span>,
    grounds: Vec<(Location, Request, Arc<Ground>)>,
}

impl Maps {
    pub(crate) fn new(content_files: &[(Location, Span)]) -> Self {
        Self { content_files: content_files.to_vec(), cache: Mutex::default() }
    }

    /// The maps, tilesets and templates that have been read.
    pub(crate) fn files(&self) -> Vec<Span> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner).files.values().cloned().collect()
    }

    /// Returns `tree` with the map that its `arena.map` names merged in, if it names one, and with `settings`
    /// applied. Those can both choose the map and change what it adds.
    pub(crate) fn import(
        &self,
        mut tree: Node,
        settings: &[Entry],
        assets: Assets,
    ) -> Result<Imported, Errors> {
        const KEYS: Record<MapSpec> = Record::new("arena", "the arena", map_keys);
        // A setting that fails on this part of the tree is reported below, if it fails on the whole too.
        let mut part = Node::table(&tree.span);
        for key in ["arena", "factions"] {
            tree.get(key).into_iter().for_each(|section| part.insert(key, section.clone()));
        }
        _ = overlay::apply_all(&mut part, settings);
        let Some(arena) = part.get("arena").filter(|arena| arena.get("map").is_some()) else {
            let errors = overlay::apply_all(&mut tree, settings);
            return Ok(Imported { tree, errors, warnings: Errors::default() });
        };
        let (mut reader, mut own) = (Reader::default(), Node::table(&arena.span));
        for key in MAP_KEYS {
            arena.get(key).into_iter().for_each(|value| own.insert(key, value.clone()));
        }
        let spec = KEYS.read(&mut reader, &own).unwrap_or_default();
        let Some((name, span)) = reader.errors.clone().or(&spec.file)? else {
            return Err(reader.errors);
        };
        let ground = self.ground(&spec, name, span, assets)?;
        let has_factions = part.get("factions").is_some_and(|it| !it.entries().is_empty());
        let mut warnings = lints::check(&ground, &spec, &own);
        warnings.extend(objects::add_to(&mut tree, &ground.objects, &spec, name, has_factions)?);
        let errors = overlay::apply_all(&mut tree, settings);

        let node = |value| Node { value, span: span.clone() };
        let mut outlines = Node::table(span);
        outlines.insert("width", node(Value::Number(ground.size[0])));
        outlines.insert("height", node(Value::Number(ground.size[1])));
        outlines.insert("walls", node(Value::Text(ground.walls.clone())));
        outlines.insert("pits", node(Value::Text(ground.pits.clone())));
        if let Some(mut arena) = tree.take("arena") {
            let replaced = MAP_KEYS.into_iter().filter(|&key| key != "tile").chain(["outlines"]);
            replaced.for_each(|key| _ = arena.take(key));
            arena.insert("outlines", outlines);
            tree.insert("arena", arena);
        }
        Ok(Imported { tree, errors, warnings })
    }

    /// Reads the map called `name`, which was written at `span`.
    fn ground(
        &self,
        spec: &MapSpec,
        name: &str,
        span: &Span,
        assets: Assets,
    ) -> Result<Arc<Ground>, Error> {
        let written_in =
            self.content_files.iter().find(|file| Arc::ptr_eq(&file.1.source, &span.source));
        let location = written_in
            .or(self.content_files.first())
            .map_or(Location::Memory, |it| it.0.beside(name));
        let request = Request {
            layers: spec
                .layers
                .each_ref()
                .map(|names| names.iter().map(|it| it.0.clone()).collect()),
            tiles: spec.tiles.clone(),
            classes: spec.objects.iter().map(|rule| rule.0.0.clone()).collect(),
        };
        let Cache { files, grounds } =
            &mut *self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., ground)) = grounds.iter().find(|it| it.0 == location && it.1 == request) {
            return Ok(ground.clone());
        }
        let mut open = |location: &Location| match files.get(location) {
            Some(file) => Ok(file.clone()),
            None if *location == Location::Memory => {
                Err("content that is given as text has no files".into())
            }
            None => location
                .open(assets, limits::MAP_BYTES)
                .inspect(|file| _ = files.insert(location.clone(), file.clone())),
        };
        let ground = match name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "map" => {
                open(&location).and_then(|file| moving_ai::read(file.text())).map_err(Fault::from)
            }
            "tmx" | "tmj" | "json" | "xml" => tiled::read(&location, &request, &mut open),
            _ => Err("a map is Tiled's `.tmx`, `.tmj` or `.json`, or a Moving AI `.map`".into()),
        };
        let ground = Arc::new(ground.map_err(|fault| match fault {
            Fault::Unreadable(cause) => {
                Error::at(span, format!("cannot read the map `{name}`: {cause}"))
            }
            Fault::NoLayer { wanted, known } => {
                let span =
                    spec.layers.iter().flatten().find(|it| it.0 == wanted).map_or(span, |it| &it.1);
                let error = Error::at(span, format!("the map `{name}` has no layer `{wanted}`"));
                error.with_help(lints::layers_help(&known))
            }
        })?);
        grounds.push((location, request, ground.clone()));
        Ok(ground)
    }
}
