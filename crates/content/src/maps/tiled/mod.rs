//! Reads the maps of the Tiled editor.
//!
//! The `tiled` crate is not used, because it reads no JSON, and it expands every layer with no bound on size.

mod format;
mod projection;
mod references;
mod shapes;
mod tile_data;
mod xml;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use format::{Layer, Map};
use projection::{Pair, Projection, add};
use references::{Open, References};
use tile_data::Decoder;

use super::ground::{Fault, Ground, MapObject, Polygons, Request, Shape, check_size};
use super::tracing::trace;
use crate::location::Location;
use crate::read::map_keys::TileFilter;
use crate::read::outlines::{PER_TILE, anticlockwise, rounded};

/// The thickness of the wall that a line makes, in tiles.
const LINE_THICKNESS: f64 = 0.1;

/// A layer, with the groups that it is in.
struct PlacedLayer<'a> {
    layer: &'a Layer,
    /// The names of its groups and its own, joined by `/`.
    path: String,
    /// Its offset on the screen, with those of its groups.
    offset: Pair,
}

pub(super) fn read(location: &Location, request: &Request, open: Open) -> Result<Ground, Fault> {
    let mut map: Map = format::parse(open(location)?.text(), "map")?;
    let references = References::new(location, std::mem::take(&mut map.tilesets), open);
    let (projection, mut decoder, mut layers) =
        (Projection::of(&map)?, Decoder::default(), Vec::new());
    flatten(&map.layers, "", [0.0; 2], &mut layers);
    let (first, size) = extent(&map, &layers, &mut decoder)?;
    let [min, max] =
        projection.bounds(first, [0, 1].map(|axis| first[axis] + size[axis] as i64 - 1));
    let mut reader =
        MapReader { projection, references, decoder, first, size, south_west: [min[0], max[1]] };

    let mut outlines = [Polygons::default(), Polygons::default()];
    for (polygons, names) in outlines.iter_mut().zip(&request.layers) {
        for name in names {
            for layer in named(&layers, name)? {
                reader.add_tiles(layer, &request.tiles, polygons)?;
                reader.add_objects(layer, request, polygons)?;
            }
        }
    }
    let [walls, pits] = outlines;
    let mut ground = Ground {
        size: [max[0] - min[0], max[1] - min[1]],
        walls: walls.encode()?,
        pits: pits.encode()?,
        layers: Some(paths(&layers)),
        ..Ground::default()
    };
    reader.add_ruled_objects(&layers, request, &mut ground)?;
    Ok(ground)
}

fn paths(layers: &[PlacedLayer]) -> Vec<String> {
    layers.iter().map(|it| it.path.clone()).collect()
}

fn flatten<'a>(layers: &'a [Layer], group: &str, offset: Pair, all: &mut Vec<PlacedLayer<'a>>) {
    for layer in layers {
        let (path, offset) =
            (format!("{group}{}", layer.name), add(offset, [layer.offsetx, layer.offsety]));
        all.push(PlacedLayer { layer, path: path.clone(), offset });
        flatten(&layer.layers, &(path + "/"), offset, all);
    }
}

/// The layers that have this name or path, and those in the groups that have.
fn named<'a, 'l>(
    layers: &'a [PlacedLayer<'l>],
    name: &str,
) -> Result<Vec<&'a PlacedLayer<'l>>, Fault> {
    let part = format!("/{name}/");
    let found: Vec<_> =
        layers.iter().filter(|it| format!("/{}/", it.path).contains(&part)).collect();
    if found.is_empty() {
        return Err(Fault::NoLayer { wanted: name.into(), known: paths(layers) });
    }
    Ok(found)
}

/// The top left tile of the map, and its size in tiles. An infinite map keeps its stated size if that holds
/// all its tiles, and is otherwise cropped to them.
fn extent(
    map: &Map,
    layers: &[PlacedLayer],
    decoder: &mut Decoder,
) -> Result<([i64; 2], [usize; 2]), String> {
    let (stated, mut min, mut max) = ([map.width, map.height], [i64::MAX; 2], [i64::MIN; 2]);
    for placed in layers.iter().filter(|_| map.infinite) {
        decoder.for_each_tile(placed.layer, |cell, _| {
            (min, max) =
                ([0, 1].map(|it| min[it].min(cell[it])), [0, 1].map(|it| max[it].max(cell[it])));
            Ok(())
        })?;
    }
    if (0..2).all(|axis| min[axis] >= 0 && max[axis] < stated[axis]) || min > max {
        Ok(([0, 0], check_size(stated)?))
    } else {
        Ok((min, check_size([0, 1].map(|axis| max[axis] - min[axis] + 1))?))
    }
}

struct MapReader<'a> {
    projection: Projection,
    references: References<'a>,
    decoder: Decoder,
    /// The column and row of the top left tile, and the number of columns and rows.
    first: [i64; 2],
    size: [usize; 2],
    /// The point of Tiled's ground that becomes `[0, 0]`.
    south_west: Pair,
}

impl MapReader<'_> {
    /// Adds what the tiles of a layer block. Whole square tiles are traced together, which gives far fewer corners.
    fn add_tiles(
        &mut self,
        placed: &PlacedLayer,
        filter: &TileFilter,
        polygons: &mut Polygons,
    ) -> Result<(), String> {
        let (projection, [width, height], first) = (self.projection, self.size, self.first);
        let to_world = self.to_world(placed);
        // For each tile that has been met: its shapes, or `None` for a whole square.
        let (mut blocks, mut is_solid) = (BTreeMap::new(), Vec::new());
        self.decoder.for_each_tile(placed.layer, |cell, gid| {
            let shapes = match blocks.entry(gid) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    unknown.insert(blocked_by(self.references.tile(gid)?.get(), filter, projection))
                }
            };
            let [column, row] = [0, 1].map(|axis| (cell[axis] - first[axis]) as usize);
            if shapes.is_none() && column < width && row < height {
                is_solid.resize(width * height, false);
                is_solid[row * width + column] = true;
            }
            let corner = projection.tile_corner(cell);
            shapes
                .iter()
                .flatten()
                .try_for_each(|it| add_shape(polygons, &it.map(|it| to_world(add(corner, it)))))
        })?;
        let [right, down] = projection.to_ground(placed.offset);
        let place =
            |[x, y]: [i32; 2]| [f64::from(x) + right, f64::from(y) - down].map(in_thousandths);
        let size = if is_solid.is_empty() { [0, 0] } else { self.size };
        trace(
            size,
            |x, y| is_solid[(height - 1 - y) * width + x],
            |it| polygons.add(it.into_iter().map(place).collect()),
        )
    }

    /// Adds what the objects of a layer block. One that has a rule, such as a door, is left out.
    fn add_objects(
        &mut self,
        placed: &PlacedLayer,
        request: &Request,
        polygons: &mut Polygons,
    ) -> Result<(), String> {
        for object in &placed.layer.objects {
            let resolved = self.references.resolve(object)?;
            let tile = resolved.tile.as_ref().map(|tile| tile.get());
            let is_open = tile.is_some_and(|tile| request.tiles.open.contains(&tile.id));
            let has_rule = request.rule_for(&resolved.class, &placed.layer.name).is_some();
            if !is_open && resolved.object.text.is_none() && !has_rule {
                let shapes = shapes::collision(&resolved.object, tile, self.projection);
                shapes
                    .iter()
                    .try_for_each(|shape| add_shape(polygons, &shape.map(self.to_world(placed))))?;
            }
        }
        Ok(())
    }

    /// Adds the objects that have a rule to `ground`, and the classes that have none.
    fn add_ruled_objects(
        &mut self,
        layers: &[PlacedLayer],
        request: &Request,
        ground: &mut Ground,
    ) -> Result<(), String> {
        for placed in layers.iter().filter(|_| !request.classes.is_empty()) {
            for object in &placed.layer.objects {
                let resolved = self.references.resolve(object)?;
                if !request.classes.contains(&resolved.class) {
                    ground.other_classes.insert(resolved.class.clone());
                }
                if let Some(rule) = request.rule_for(&resolved.class, &placed.layer.name) {
                    let shape = shapes::outline(
                        &resolved.object,
                        resolved.tile.as_ref().map(|it| it.get()),
                        self.projection,
                    );
                    ground.objects.push(MapObject {
                        rule,
                        properties: resolved.properties,
                        shape: shape.map(self.to_world(placed)),
                    });
                }
            }
        }
        Ok(())
    }

    /// Converts a point of a layer on the screen to tiles east and north of the map's south-west corner.
    fn to_world(&self, placed: &PlacedLayer) -> impl Fn(Pair) -> Pair + use<> {
        let (projection, offset, [west, south]) = (self.projection, placed.offset, self.south_west);
        move |point| {
            let [x, y] = projection.to_ground(add(point, offset));
            [x - west, south - y]
        }
    }
}

/// The shapes that a tile blocks in its cell, or `None` if that is the whole of a square one.
fn blocked_by(
    tile: shapes::UsedTile,
    filter: &TileFilter,
    projection: Projection,
) -> Option<Vec<Shape>> {
    let own = if filter.open.contains(&tile.id) {
        return Some(Vec::new());
    } else {
        tile.collision_in_cell(projection)
    };
    if !own.is_empty() || filter.solid.as_ref().is_some_and(|solid| !solid.contains(&tile.id)) {
        return Some(own);
    }
    (!projection.is_square_grid()).then(|| vec![projection.tile_outline()])
}

/// Adds an outline as it is, and a line as a thin wall along each of its parts.
fn add_shape(polygons: &mut Polygons, shape: &Shape) -> Result<(), String> {
    let mut add = |points: &[Pair]| {
        polygons.add(anticlockwise(points.iter().map(|it| it.map(in_thousandths)).collect()))
    };
    if shape.is_closed {
        return add(&shape.points);
    }
    shape.points.windows(2).filter(|ends| ends[0] != ends[1]).try_for_each(|ends| {
        let (x, y) = (ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]);
        let [x, y] = [x, y].map(|it| it * LINE_THICKNESS / 2.0 / (x * x + y * y).sqrt());
        let corner = |end: usize, [east, north]: Pair| [ends[end][0] + east, ends[end][1] + north];
        add(&[
            corner(0, [y - x, -x - y]),
            corner(1, [x + y, y - x]),
            corner(1, [x - y, x + y]),
            corner(0, [-x - y, x - y]),
        ])
    })
}

fn in_thousandths(tiles: f64) -> i32 {
    rounded(tiles * f64::from(PER_TILE))
}
