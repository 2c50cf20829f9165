//! The shapes of Tiled's objects and of its tiles' collision, on the screen.

use holdthreat_engine::Heading;

use super::format::{Object, Offset, Tile, Tileset};
use super::projection::{Pair, Projection, add};
use crate::maps::ground::Shape;

/// The bits of a global tile id that flip the tile: horizontally, vertically and across its diagonal.
const FLIPS: [u32; 3] = [1 << 31, 1 << 30, 1 << 29];
/// The bits of a global tile id that say which tile it is.
pub(super) const TILE_BITS: u32 = (1 << 28) - 1;

/// One tile of a tileset, as a layer or an object uses it.
#[derive(Clone, Copy)]
pub(super) struct UsedTile<'a> {
    pub(super) tileset: &'a Tileset,
    /// Its number in that tileset.
    pub(super) id: u32,
    pub(super) gid: u32,
}

impl<'a> UsedTile<'a> {
    pub(super) fn definition(self) -> Option<&'a Tile> {
        self.tileset
            .tiles
            .binary_search_by_key(&self.id, |tile| tile.id)
            .ok()
            .map(|it| &self.tileset.tiles[it])
    }

    /// The size of its picture.
    fn size(self) -> Pair {
        let own = self.definition().and_then(|tile| Some([tile.imagewidth?, tile.imageheight?]));
        own.unwrap_or([self.tileset.tilewidth, self.tileset.tileheight]).map(|it| it.max(1.0))
    }

    /// Its collision shapes, flipped, as fractions of its picture from the top left corner.
    fn collision(self) -> Vec<Shape> {
        let (size, grid) = (self.size(), &self.tileset.grid);
        let drawn_in = Projection::of_grid(
            [grid.width, grid.height].map(|it| it.max(1.0)),
            grid.orientation == "isometric",
        );
        let origin = if drawn_in.is_isometric() {
            [grid.width / 2.0, size[1] - grid.height]
        } else {
            [0.0; 2]
        };
        let [mirrors, upends, transposes] = FLIPS.map(|bit| self.gid & bit != 0);
        let in_picture = |point| {
            let [x, y] = [0, 1].map(|axis| add(point, origin)[axis] / size[axis]);
            let [x, y] = if transposes { [y, x] } else { [x, y] };
            [if mirrors { 1.0 - x } else { x }, if upends { 1.0 - y } else { y }]
        };
        let objects = self.definition().into_iter().flat_map(|tile| &tile.objectgroup.objects);
        objects
            .map(|object| outline(object, None, drawn_in).map(in_picture))
            .filter(|it| it.points.len() > 1)
            .collect()
    }

    /// Its collision shapes on a tile layer, from the top left corner of the rectangle around its cell.
    pub(super) fn collision_in_cell(self, map: Projection) -> Vec<Shape> {
        let [width, height] =
            if self.tileset.tilerendersize == "grid" { map.tile } else { self.size() };
        let [width, height] =
            if self.gid & FLIPS[2] != 0 { [height, width] } else { [width, height] };
        // A picture that is larger than its cell stands on the cell's bottom left corner.
        let Offset { x: left, y: top } = self.tileset.tileoffset;
        let place = |[x, y]: Pair| [left + x * width, top + map.tile[1] + (y - 1.0) * height];
        self.collision().iter().map(|shape| shape.map(place)).collect()
    }

    /// Converts fractions of its picture to the screen, when it is the picture of `object`.
    fn as_object(self, object: &Object, map: Projection) -> impl Fn(Pair) -> Pair {
        let (own, Offset { x: left, y: top }) = (self.size(), self.tileset.tileoffset);
        let size = [object.width, object.height].map(|it| it.filter(|&it| it > 0.0));
        let [width, height] = [0, 1].map(|axis| size[axis].unwrap_or(own[axis]));
        let alignment = match self.tileset.objectalignment.as_str() {
            "" | "unspecified" if map.is_isometric() => "bottom",
            "" | "unspecified" => "bottomleft",
            alignment => alignment,
        };
        let share = |near, far| {
            if alignment.contains(near) {
                0.0
            } else if alignment.contains(far) {
                1.0
            } else {
                0.5
            }
        };
        let (anchor, place) =
            ([share("left", "right"), share("top", "bottom")], placement(object, map));
        move |[x, y]| {
            place([
                (x - anchor[0] + left / own[0]) * width,
                (y - anchor[1] + top / own[1]) * height,
            ])
        }
    }
}

/// What an object blocks: the collision shapes of its tile if that has any, and otherwise its outline.
pub(super) fn collision(object: &Object, tile: Option<UsedTile>, map: Projection) -> Vec<Shape> {
    let of_tile = tile.iter().flat_map(|tile| {
        tile.collision().into_iter().map(|it| it.map(tile.as_object(object, map)))
    });
    Some(of_tile.collect::<Vec<_>>())
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| vec![outline(object, tile, map)])
}

/// The outline of an object, which shows `tile` if it has one. One with no size is a point.
pub(super) fn outline(object: &Object, tile: Option<UsedTile>, map: Projection) -> Shape {
    let square =
        Shape { points: vec![[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], is_closed: true };
    if let Some(tile) = tile {
        return square.map(tile.as_object(object, map));
    }
    let [width, height] = [object.width, object.height].map(|it| it.unwrap_or(0.0));
    let listed = |points: &[Offset], is_closed| Shape {
        points: points.iter().map(|it| [it.x, it.y]).collect(),
        is_closed,
    };
    let own = match (&object.polygon, &object.polyline) {
        (Some(points), _) => listed(points, points.len() > 2),
        (_, Some(points)) => listed(points, false),
        _ if object.point || (width == 0.0 && height == 0.0) => {
            Shape { points: vec![[0.0; 2]], is_closed: false }
        }
        _ if width == 0.0 || height == 0.0 => {
            Shape { points: vec![[0.0; 2], [width, height]], is_closed: false }
        }
        _ if object.ellipse => {
            let on_rim = |(x, y): (f32, f32)| {
                [f64::from(1.0 + x) * width / 2.0, f64::from(1.0 + y) * height / 2.0]
            };
            Shape {
                points: Heading::COMPASS.map(|way| on_rim(way.vector())).into(),
                is_closed: true,
            }
        }
        _ => square.map(|[x, y]| [x * width, y * height]),
    };
    let place = placement(object, map);
    own.map(|point| place(map.object_to_screen(point)))
}

/// Rotates a point about an object's origin by the object's rotation, and moves it to where the object is.
fn placement(object: &Object, map: Projection) -> impl Fn(Pair) -> Pair + use<> {
    let (cos, sin) = Heading::from_degrees(object.rotation.unwrap_or(0.0) as f32).vector();
    let ([cos, sin], origin) =
        ([cos, sin].map(f64::from), map.object_to_screen([object.x, object.y]));
    move |[x, y]| add(origin, [x * cos - y * sin, x * sin + y * cos])
}
