//! Maps Tiled's picture of a level on to the ground, for each orientation.
//!
//! The screen is in pixels, as Tiled draws them. The ground is in tiles. On both, x runs right and y down.

use super::format::Map;
use crate::maps::ground::Shape;

pub(super) type Pair = [f64; 2];

pub(super) fn add(a: Pair, b: Pair) -> Pair {
    [a[0] + b[0], a[1] + b[1]]
}

#[derive(Clone, Copy)]
pub(super) struct Projection {
    /// The size of a tile on the screen.
    pub(super) tile: Pair,
    orientation: Orientation,
}

#[derive(Clone, Copy)]
enum Orientation {
    Orthogonal,
    /// Columns and rows lie on the ground just as those of an orthogonal map do.
    Isometric,
    /// Hexagons, or diamonds if `side` is 0. Every other line along `axis` is shifted by half a tile: the
    /// odd ones if `parity` is 1. The ground keeps the picture's directions.
    Staggered {
        axis: usize,
        parity: i64,
        side: f64,
    },
}

impl Projection {
    pub(super) fn of(map: &Map) -> Result<Self, String> {
        let (axis, parity) =
            (usize::from(map.staggeraxis != "x"), i64::from(map.staggerindex != "even"));
        let orientation = match map.orientation.as_str() {
            "orthogonal" => Orientation::Orthogonal,
            "isometric" => Orientation::Isometric,
            "staggered" => Orientation::Staggered { axis, parity, side: 0.0 },
            "hexagonal" => {
                Orientation::Staggered { axis, parity, side: map.hexsidelength.max(0.0) }
            }
            other => return Err(format!("the orientation `{other}` is not supported")),
        };
        let tile = [map.tilewidth, map.tileheight];
        if tile.iter().all(|&it| it >= 1.0) {
            Ok(Self { tile, orientation })
        } else {
            Err("its tiles have no size".into())
        }
    }

    /// The projection in which the collision shapes of a tileset were drawn.
    pub(super) fn of_grid(tile: Pair, is_isometric: bool) -> Self {
        Self {
            tile,
            orientation: if is_isometric {
                Orientation::Isometric
            } else {
                Orientation::Orthogonal
            },
        }
    }

    pub(super) fn is_isometric(self) -> bool {
        matches!(self.orientation, Orientation::Isometric)
    }

    /// Whether tiles are squares on the ground, in columns and rows.
    pub(super) fn is_square_grid(self) -> bool {
        !matches!(self.orientation, Orientation::Staggered { .. })
    }

    pub(super) fn to_ground(self, [x, y]: Pair) -> Pair {
        let [width, height] = self.tile;
        match self.orientation {
            Orientation::Orthogonal => [x / width, y / height],
            Orientation::Isometric => [y / height + x / width, y / height - x / width],
            Orientation::Staggered { side: 0.0, .. } => {
                [x / width, y / height].map(|it| it * std::f64::consts::SQRT_2)
            }
            Orientation::Staggered { .. } => [x / width, y / width],
        }
    }

    /// Converts an object's coordinates, which on an isometric map run along its columns and rows.
    pub(super) fn object_to_screen(self, [x, y]: Pair) -> Pair {
        if self.is_isometric() {
            [(x - y) * self.tile[0] / self.tile[1] / 2.0, (x + y) / 2.0]
        } else {
            [x, y]
        }
    }

    /// The top left corner of the rectangle around a tile, on the screen.
    pub(super) fn tile_corner(self, cell: [i64; 2]) -> Pair {
        let ([column, row], [width, height]) = (cell.map(|it| it as f64), self.tile);
        match self.orientation {
            Orientation::Orthogonal => [column * width, row * height],
            Orientation::Isometric => {
                [(column - row - 1.0) * width / 2.0, (column + row) * height / 2.0]
            }
            Orientation::Staggered { axis, parity, side } => {
                let (mut corner, other) = ([0.0; 2], 1 - axis);
                let shift = if cell[axis].rem_euclid(2) == parity { 0.5 } else { 0.0 };
                corner[axis] = cell[axis] as f64 * (self.tile[axis] + side) / 2.0;
                corner[other] = (cell[other] as f64 + shift) * self.tile[other];
                corner
            }
        }
    }

    /// The outline of a whole tile on the screen, from the top left corner of the rectangle around it.
    pub(super) fn tile_outline(self) -> Shape {
        let (axis, side) = match self.orientation {
            Orientation::Orthogonal => (1, self.tile[1]),
            Orientation::Isometric => (1, 0.0),
            Orientation::Staggered { axis, side, .. } => (axis, side),
        };
        let (along, across) = (self.tile[axis], self.tile[1 - axis]);
        let (near, far) = ((along - side) / 2.0, (along + side) / 2.0);
        let corners = [
            [across / 2.0, 0.0],
            [across, near],
            [across, far],
            [across / 2.0, along],
            [0.0, far],
            [0.0, near],
        ];
        Shape {
            points: corners.map(|[a, b]| if axis == 1 { [a, b] } else { [b, a] }).into(),
            is_closed: true,
        }
    }

    /// The top left and bottom right corners of the ground that the tiles from `first` to `last` cover.
    pub(super) fn bounds(self, first: [i64; 2], last: [i64; 2]) -> [Pair; 2] {
        if self.is_square_grid() {
            return [first, last.map(|it| it + 1)].map(|corner| corner.map(|it| it as f64));
        }
        // Either of two neighbouring lines may be the one that is shifted.
        let corners = |cell: [i64; 2], step: i64| {
            let inner = [0, 1].map(|axis| (cell[axis] + step).clamp(first[axis], last[axis]));
            [cell, [inner[0], cell[1]], [cell[0], inner[1]]].map(|cell| self.tile_corner(cell))
        };
        let min =
            [0, 1].map(|axis| corners(first, 1).iter().map(|it| it[axis]).fold(f64::MAX, f64::min));
        let max =
            [0, 1].map(|axis| corners(last, -1).iter().map(|it| it[axis]).fold(f64::MIN, f64::max));
        [min, add(max, self.tile)].map(|corner| self.to_ground(corner))
    }
}
