//! A uniform grid over the obstacles of an arena, so that a query costs by what is near it.

use std::ops::RangeInclusive;

use super::layout::Obstacle;
use super::point::Point;

/// An obstacle is listed in every cell within this many metres of it, and a tenth of its radius more.
/// That covers the ground around it that the navigation mesh leaves out.
const PADDING: f32 = 0.65;
/// The fewest and the most cells to aim for.
const CELLS: (usize, usize) = (1 << 10, 1 << 21);

/// A capsule, or one edge of a polygon.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub(super) shape: Obstacle,
    /// Whether it is an edge of a polygon, whose inside is to its left.
    pub(super) is_edge: bool,
    /// The index of the door that it belongs to, if any.
    pub(super) door: Option<u32>,
}

impl Segment {
    fn reach(&self) -> f32 {
        1.1 * self.shape.radius + PADDING
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell {
    /// Where the cell's segments start in `ObstacleGrid::entries`.
    first: u32,
    /// A unit can walk this many metres from anywhere in the cell. It is negative if the cell lists segments.
    pub(super) clearance: f32,
    /// The triangle of the navigation mesh under the cell's centre.
    pub(super) triangle: u32,
}

/// The cells around its edge are empty, and stand for all the ground beyond them too.
#[derive(Debug)]
pub(super) struct ObstacleGrid {
    segments: Vec<Segment>,
    /// The cells by rows from the south, and one more that marks the end of `entries`.
    cells: Vec<Cell>,
    /// The indices in `segments` of each cell's segments.
    entries: Vec<u32>,
    origin: Point,
    cells_per_metre: f32,
    /// The number of columns and of rows.
    size: [u32; 2],
}

impl ObstacleGrid {
    /// Builds the grid for at least one segment. `locate` is given each cell's centre and the triangle
    /// of a cell beside it, and returns the cell's own triangle.
    pub(super) fn new(segments: Vec<Segment>, locate: impl Fn(Point, u32) -> u32) -> Self {
        let ends = || {
            segments.iter().flat_map(|it| [(it.shape.from, it.reach()), (it.shape.to, it.reach())])
        };
        let span = |axis: fn(Point) -> f32| {
            let widen = |(low, high): (f32, f32), (end, reach)| {
                (low.min(axis(end) - reach), high.max(axis(end) + reach))
            };
            ends().fold((f32::MAX, f32::MIN), widen)
        };
        let ((west, east), (south, north)) = (span(|it| it.x), span(|it| it.y));
        let side = cell_side(&segments, [east - west, north - south]);
        let size = [east - west, north - south].map(|metres| (metres / side) as u32 + 4);
        let mut grid = Self {
            segments,
            cells: vec![Cell::default(); (size[0] * size[1]) as usize + 1],
            entries: Vec::new(),
            origin: Point::new(west - 1.5 * side, south - 1.5 * side),
            cells_per_metre: 1.0 / side,
            size,
        };
        grid.list_segments();
        grid.measure_clearance();
        for index in 0..size[0] * size[1] {
            let [column, row] = [index % size[0], index / size[0]];
            let beside = if column == 0 { index.saturating_sub(size[0]) } else { index - 1 };
            let [x, y] = [column, row].map(|it| (it as f32 + 0.5) * side);
            let centre = Point::new(grid.origin.x + x, grid.origin.y + y);
            grid.cells[index as usize].triangle =
                locate(centre, grid.cells[beside as usize].triangle);
        }
        grid
    }

    #[inline]
    pub(super) fn cell(&self, point: Point) -> &Cell {
        &self.cells[self.index(point)]
    }

    /// Whether `test` holds for a segment near the line from `from` to `to`. It may be asked twice of one.
    #[inline]
    pub(super) fn any_along(
        &self,
        from: Point,
        to: Point,
        test: impl Fn(&Segment) -> bool,
    ) -> bool {
        self.rows_along(from, to, 0.0).any(|cells| {
            let entries = self.cells[*cells.start()].first as usize
                ..self.cells[*cells.end() + 1].first as usize;
            self.entries[entries].iter().any(|&index| test(&self.segments[index as usize]))
        })
    }

    /// Visits once each segment that comes within `range` of `point`.
    pub(super) fn near(&self, point: Point, range: f32, mut visit: impl FnMut(&Segment)) {
        for cell in self.rows_along(point, point, range + 0.01).flatten() {
            let entries = self.cells[cell].first as usize..self.cells[cell + 1].first as usize;
            for segment in self.entries[entries].iter().map(|&index| &self.segments[index as usize])
            {
                // Many cells list a segment, and only the one that holds its nearest point reports it.
                let nearest = segment.shape.spine_near(point).stepped(point, segment.shape.radius);
                if nearest.within(range, point) && self.index(nearest) == cell {
                    visit(segment);
                }
            }
        }
    }

    /// The cells within `reach` of the line from `from` to `to`, as a range of indices for each row.
    #[inline]
    fn rows_along(
        &self,
        from: Point,
        to: Point,
        reach: f32,
    ) -> impl Iterator<Item = RangeInclusive<usize>> {
        let (from, to) = if from.y <= to.y { (from, to) } else { (to, from) };
        let ([x, y], [to_x, to_y]) = (self.in_cells(from), self.in_cells(to));
        let reach = reach * self.cells_per_metre;
        let (rise, columns) = (to_y - y, self.size[0] as usize);
        let slope = if rise > 1e-6 { (to_x - x) / rise } else { 0.0 };
        (self.clamped(y - reach, 1)..self.clamped(to_y + reach, 1) + 1).map(move |row| {
            let (bottom, top) = (row as f32 - reach, row as f32 + 1.0 + reach);
            let enters = if bottom <= y { x } else { x + slope * (bottom - y) };
            let leaves = if top >= to_y || rise <= 1e-6 { to_x } else { x + slope * (top - y) };
            let (west, east) = if enters < leaves { (enters, leaves) } else { (leaves, enters) };
            row * columns + self.clamped(west - reach, 0)
                ..=row * columns + self.clamped(east + reach, 0)
        })
    }

    #[inline]
    fn in_cells(&self, point: Point) -> [f32; 2] {
        [point.x - self.origin.x, point.y - self.origin.y].map(|it| it * self.cells_per_metre)
    }

    #[inline]
    fn clamped(&self, cells: f32, axis: usize) -> usize {
        (cells as i32).max(0).min(self.size[axis] as i32 - 1) as usize
    }

    #[inline]
    fn index(&self, point: Point) -> usize {
        let [x, y] = self.in_cells(point);
        self.clamped(y, 1) * self.size[0] as usize + self.clamped(x, 0)
    }

    /// Fills `entries`, by a counting sort.
    fn list_segments(&mut self) {
        let cells_of = |(segment, index): (&Segment, u32)| {
            let rows = self.rows_along(segment.shape.from, segment.shape.to, segment.reach());
            rows.flatten().map(move |cell| (cell as u32, index))
        };
        let pairs: Vec<_> = self.segments.iter().zip(0..).flat_map(cells_of).collect();
        pairs.iter().for_each(|&(cell, _)| self.cells[cell as usize].first += 1);
        for cell in 1..self.cells.len() {
            self.cells[cell].first += self.cells[cell - 1].first;
        }
        self.entries = vec![0; pairs.len()];
        for (cell, index) in pairs {
            self.cells[cell as usize].first -= 1;
            self.entries[self.cells[cell as usize].first as usize] = index;
        }
    }

    /// Sets each cell's clearance, by a distance transform in two sweeps over the grid.
    fn measure_clearance(&mut self) {
        let (columns, count) = (self.size[0] as usize, self.cells.len() - 1);
        let is_empty = |cell: usize| self.cells[cell].first == self.cells[cell + 1].first;
        let mut steps: Vec<_> =
            (0..count).map(|cell| if is_empty(cell) { 1 << 30 } else { 0 }).collect();
        for _ in 0..2 {
            for cell in 0..count {
                // A neighbour that wraps round to another row can only make the result smaller.
                let before = [1, columns - 1, columns, columns + 1].map(|it| cell.checked_sub(it));
                steps[cell] = before
                    .into_iter()
                    .flatten()
                    .fold(steps[cell], |least, it| least.min(steps[it] + 1));
            }
            steps.reverse();
        }
        for (cell, steps) in self.cells.iter_mut().zip(steps) {
            cell.clearance =
                if steps == 0 { f32::MIN } else { (steps - 1) as f32 / self.cells_per_metre };
        }
    }
}

/// The side of a cell, in metres: small enough that few segments share one, and large enough that
/// neither the cells nor their lists outgrow the segments.
fn cell_side(segments: &[Segment], [width, height]: [f32; 2]) -> f32 {
    let cells = (64 * segments.len()).clamp(CELLS.0, CELLS.1) as f32;
    let mut side = (width * height / cells).sqrt().max((width + height) / cells).max(1.0);
    let entries = |side: f32| {
        let of = |it: &Segment| {
            let across = 1.0 + 2.0 * it.reach() / side;
            f64::from(across * (across + it.shape.from.ground_distance(it.shape.to) / side))
        };
        segments.iter().map(of).sum::<f64>()
    };
    while entries(side) > f64::from(cells) + 16.0 * segments.len() as f64 {
        side *= 1.5;
    }
    side
}
