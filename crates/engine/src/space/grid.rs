//! A spatial hash grid: finds the circles near a point, at a cost independent of the map's size.
//!
//! The grid has several levels of cell size, and each circle is stored in one cell of the level
//! that fits its radius. Cells hash into buckets of linked nodes, so the map needs no bounds and
//! moving a circle allocates nothing.

use super::point::Point;
use crate::capacity;
use crate::invariant::{Validation, check};

/// For each level: the largest radius it holds, and the side of its cells.
const LEVELS: [(f32, f32); 5] =
    [(0.0, 16.0), (16.0, 32.0), (64.0, 128.0), (256.0, 512.0), (1e6, 1e7)];
/// Up to this many circles, a linear scan is faster than hashing, so the grid has no buckets.
const FEW_NODES: usize = 16;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Cell {
    level: u8,
    x: i16,
    y: i16,
}

impl Cell {
    /// The cell's bit in its bucket's `Bucket::marks` filter.
    fn mark(self) -> u8 {
        1 << (self.x.wrapping_mul(3).wrapping_add(self.y) & 7)
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    x: f32,
    y: f32,
    radius: f32,
    cell: Option<Cell>,
    next: u32,
}

/// The head of a linked list of the nodes in some cells.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed)]
struct Bucket {
    first: u32,
    /// An 8-bit Bloom filter of the cells stored here since the bucket was last empty. A search uses
    /// it to skip most buckets that hold only other cells, which saves cache misses.
    marks: u8,
}

const EMPTY: Bucket = Bucket { first: NONE, marks: 0 };

/// A spatial index of circles. The caller picks their keys, which index an array and so must be
/// small.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    nodes: Vec<Node>,
    /// The length is a power of two, or 0 up to [`FEW_NODES`] nodes.
    buckets: Vec<Bucket>,
    /// The number of circles on each level, so that a search can skip empty levels.
    counts: [u32; LEVELS.len()],
}

impl Grid {
    /// Adds circle `key`, or moves it.
    #[inline(always)]
    pub(crate) fn place(&mut self, key: u32, centre: Point, radius: f32) {
        if key as usize >= self.nodes.len() {
            self.grow(key as usize + 1);
        }
        let node = &mut self.nodes[key as usize];
        (node.x, node.y, node.radius) = (centre.x, centre.y, radius);
        if self.buckets.is_empty() {
            node.cell = Some(Cell::default());
        } else {
            self.update_cell(key);
        }
    }

    /// Moves a circle into the cell for its position and radius, unless it is already there.
    #[inline(never)]
    fn update_cell(&mut self, key: u32) {
        let Node { x, y, radius, cell: before, .. } = self.nodes[key as usize];
        let level = LEVELS.iter().position(|level| radius <= level.0).unwrap_or(LEVELS.len() - 1);
        let cell = Cell { level: level as u8, x: column(x, level), y: column(y, level) };
        if before != Some(cell) {
            self.remove(key);
            self.counts[level] += 1;
            self.link(key, cell);
        }
    }

    pub(crate) fn remove(&mut self, key: u32) {
        let cell = self.nodes.get_mut(key as usize).and_then(|node| node.cell.take());
        let Some(cell) = cell.filter(|_| !self.buckets.is_empty()) else { return };
        self.counts[usize::from(cell.level)] -= 1;
        let (bucket, next) = (self.bucket(cell), self.nodes[key as usize].next);
        let mut before = self.buckets[bucket].first;
        if before == key {
            let marks = if next == NONE { 0 } else { self.buckets[bucket].marks };
            self.buckets[bucket] = Bucket { first: next, marks };
            return;
        }
        while self.nodes[before as usize].next != key {
            before = self.nodes[before as usize].next;
        }
        self.nodes[before as usize].next = next;
    }

    /// Visits each circle that comes within `range` of `point`, once. The order depends on past
    /// insertions and moves, so for determinism no result may depend on it.
    pub(crate) fn near(&self, point: Point, range: f32, mut visit: impl FnMut(u32)) {
        let mut test = |key: u32, node: &Node| {
            let (x, y, reach) = (node.x - point.x, node.y - point.y, range + node.radius);
            if x * x + y * y <= reach * reach {
                visit(key);
            }
        };
        if self.buckets.is_empty() {
            let present = (0..).zip(&self.nodes).filter(|(_, node)| node.cell.is_some());
            return present.for_each(|(key, node)| test(key, node));
        }
        for (level, &(largest, _)) in LEVELS.iter().enumerate().filter(|&(i, _)| self.counts[i] > 0)
        {
            let reach = range + largest;
            let span = |centre: f32| column(centre - reach, level)..=column(centre + reach, level);
            let (columns, rows, level) = (span(point.x), span(point.y), level as u8);
            // A query that covers more cells than there are nodes is cheaper as a linear scan.
            if columns.len().saturating_mul(rows.len()) >= self.nodes.len() {
                let on_level = |node: &Node| node.cell.is_some_and(|cell| cell.level == level);
                (0..)
                    .zip(&self.nodes)
                    .filter(|(_, node)| on_level(node))
                    .for_each(|(k, n)| test(k, n));
                continue;
            }
            // Buckets are read in one pass, with no branch, and their lists in a second. The cache
            // misses of the first pass then overlap.
            let (mut heads, mut count) = ([(NONE, Cell::default()); 32], 0);
            let mut walk = |heads: &[(u32, Cell)]| {
                for &(mut key, cell) in heads {
                    while let Some(node) = self.nodes.get(key as usize) {
                        if node.cell == Some(cell) {
                            test(key, node);
                        }
                        key = node.next;
                    }
                }
            };
            for x in columns {
                for y in rows.clone() {
                    let cell = Cell { level, x, y };
                    let Bucket { first, marks } = self.buckets[self.bucket(cell)];
                    heads[count] = (first, cell);
                    count += usize::from(marks & cell.mark() != 0);
                    if count == heads.len() {
                        walk(&heads);
                        count = 0;
                    }
                }
            }
            walk(&heads[..count]);
        }
    }

    /// Reads the buckets that a search around `point` would, so that they are cached when it does.
    pub(crate) fn prefetch(&self, point: Point, range: f32) {
        const MOST_COLUMNS: usize = 8;
        for level in (0..LEVELS.len()).filter(|&level| self.counts[level] > 0) {
            let (reach, y) = (range + LEVELS[level].0, column(point.y, level));
            for x in
                (column(point.x - reach, level)..=column(point.x + reach, level)).take(MOST_COLUMNS)
            {
                let bucket = self.bucket(Cell { level: level as u8, x, y });
                std::hint::black_box(self.buckets[bucket].marks);
            }
        }
    }

    /// Reads the node of circle `key`, so that it is cached when a search finds it.
    pub(crate) fn prefetch_node(&self, key: u32) {
        std::hint::black_box(self.nodes.get(key as usize).map(|node| node.next));
    }

    /// Checks that the grid holds just these circles, and that a search finds each.
    pub(crate) fn validate(
        &self,
        circles: impl Iterator<Item = (u32, (Point, f32))>,
    ) -> Validation {
        let mut count = 0;
        for (key, (centre, radius)) in circles {
            let node = self.nodes.get(key as usize).filter(|node| node.cell.is_some());
            let held = node.map(|node| (node.x, node.y, node.radius));
            check!(
                held == Some((centre.x, centre.y, radius)),
                "{key} is at {held:?}, not {centre:?}"
            );
            let mut found = 0;
            self.near(centre, 0.0, |other| found += usize::from(other == key));
            check!(found == 1, "a search finds {key} {found} times");
            count += 1;
        }
        let held = self.nodes.iter().filter(|node| node.cell.is_some()).count();
        check!(held == count, "there are {held} circles, not {count}");
        Ok(())
    }

    fn link(&mut self, key: u32, cell: Cell) {
        let bucket = self.bucket(cell);
        let node = &mut self.nodes[key as usize];
        (node.cell, node.next) = (Some(cell), self.buckets[bucket].first);
        self.buckets[bucket] =
            Bucket { first: key, marks: self.buckets[bucket].marks | cell.mark() };
    }

    fn bucket(&self, Cell { level, x, y }: Cell) -> usize {
        // Cells of one column are neighbours in memory, which is the order that `near` reads.
        let column = (u32::from(x as u16) << 3 | u32::from(level)).wrapping_mul(0x9E37_79B9) >> 8;
        column.wrapping_add(y as u32) as usize & (self.buckets.len() - 1)
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        capacity::reserve_one(&mut self.nodes);
        self.nodes.resize(len, Node { x: 0.0, y: 0.0, radius: 0.0, cell: None, next: NONE });
        if len > self.buckets.len().max(FEW_NODES) {
            (self.buckets, self.counts) =
                (vec![EMPTY; len.next_power_of_two()], Default::default());

            for key in 0..len {
                if self.nodes[key].cell.take().is_some() {
                    self.update_cell(key as u32);
                }
            }
        }
    }
}

/// The cell index of a coordinate, on either axis. Truncation merges the two cells around zero into
/// one, which is harmless.
fn column(coordinate: f32, level: usize) -> i16 {
    (coordinate * (1.0 / LEVELS[level].1)) as i16
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::{Purpose, Rng};

    #[test]
    fn it_finds_what_a_scan_finds() {
        let mut rng = Rng::new(1, 1);
        let mut roll = move |most: f32| rng.roll(Purpose::Amount) as f32 * most;
        let (mut grid, mut circles, mut found_any) = (Grid::default(), vec![None; 500], 0);
        for round in 0..5000 {
            let (key, centre) = (
                roll((round as f32 / 5.0).min(500.0)) as usize,
                Point::new(roll(900.0) - 450.0, roll(900.0) - 450.0),
            );
            circles[key] =
                [0.0, 0.0, 9.0, 40.0, 300.0].get(roll(6.0) as usize).map(|&r| (centre, r));
            match circles[key] {
                Some((centre, radius)) => grid.place(key as u32, centre, radius),
                None => grid.remove(key as u32),
            }
            let (point, range) = (Point::new(centre.y, centre.x), roll(15.0) * roll(15.0));
            let mut found = Vec::new();
            grid.near(point, range, |key| found.push(key as usize));
            found.sort_unstable();
            let near = |key: &usize| circles[*key].is_some_and(|(c, r)| point.within(range + r, c));
            assert_eq!(found, (0..500).filter(near).collect::<Vec<_>>());
            found_any += found.len();
        }
        assert!(found_any > 5000);
    }
}
