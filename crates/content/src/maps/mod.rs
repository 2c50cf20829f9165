//! Imports the map that content names. It rewrites the content's tree, with the outlines of the walls in
//! place of the file's name, and with places, routes, teams and doors for its objects. The result needs no
//! file, so the map travels wherever the content's source does.

mod ground;
mod moving_ai;
mod objects;
mod tiled;
mod tracing;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use ground::{Fault, Ground, Request};

use crate::errors::{Error, Errors};
use crate::limits;
use crate::location::{Assets, Location};
use crate::read::form::{Form, Reader, Record};
use crate::read::map_keys::{MAP_KEYS, MapSpec, map_keys};
use crate::source::Span;
use crate::tree::{Node, Value};

/// The maps of one encounter or file of tests. Each is read once, however many variants use it.
#[derive(Debug)]
pub(crate) struct Maps {
    /// The content files, starting with the top-level one. A map's path is relative to one of them.
    content_files: Vec<(Location, Span)>,
    cache: Mutex<Cache>,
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

    /// Returns `tree` with the map that its `arena.map` names merged in, if it names one.
    pub(crate) fn import(&self, mut tree: Node, assets: Assets) -> Result<Node, Errors> {
        const KEYS: Record<MapSpec> = Record::new("arena", "the arena", map_keys);
        let Some(mut arena) = tree.get("arena").filter(|arena| arena.get("map").is_some()).cloned()
        else {
            return Ok(tree);
        };
        let (mut reader, mut own) = (Reader::default(), Node::table(&arena.span));
        for key in MAP_KEYS {
            let value = if key == "tile" { arena.get(key).cloned() } else { arena.take(key) };
            value.into_iter().for_each(|value| own.insert(key, value));
        }
        let spec = KEYS.read(&mut reader, &own).unwrap_or_default();
        reader.errors.or(())?;
        let Some((name, span)) = &spec.file else { return Ok(tree) };
        let ground = self.ground(&spec, name, span, assets)?;

        let node = |value| Node { value, span: span.clone() };
        let mut outlines = Node::table(span);
        outlines.insert("width", node(Value::Number(ground.size[0])));
        outlines.insert("height", node(Value::Number(ground.size[1])));
        outlines.insert("walls", node(Value::Text(ground.walls.clone())));
        outlines.insert("pits", node(Value::Text(ground.pits.clone())));
        arena.take("outlines");
        arena.insert("outlines", outlines);
        tree.take("arena");
        tree.insert("arena", arena);
        objects::add_to(&mut tree, &ground.objects, &spec, name)?;
        Ok(tree)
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
                error.with_help(format!("its layers are: {}", known.join(", ")))
            }
        })?);
        grounds.push((location, request, ground.clone()));
        Ok(ground)
    }
}
