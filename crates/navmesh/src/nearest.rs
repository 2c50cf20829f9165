//! Finds the walkable point that is nearest to a point in an obstacle.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::marks::Marks;
use crate::mesh::{Connectivity, Edge, NavMesh, Position};
use crate::vector::{Vector, between, distance};

/// The triangles that a search has yet to enter, as (distance, nearest point, triangle).
type Frontier = BinaryHeap<Reverse<(u64, Vector, u32)>>;

thread_local! {
    /// The buffers of a search, kept so that the next one allocates nothing.
    static BUFFERS: RefCell<(Frontier, Marks)> = RefCell::default();
}

impl NavMesh {
    /// The nearest walkable position to `from` that `suits`, if one is within `range` millimetres. Only
    /// the near edge of the walkable ground is tried. `suits` must not call this function.
    pub fn nearest(
        &self,
        from: Position,
        range: f64,
        connectivity: &Connectivity,
        suits: impl Fn(Vector) -> bool,
    ) -> Option<Position> {
        if self.component(from.triangle, connectivity).is_some() {
            return Some(from);
        }
        BUFFERS.with_borrow_mut(|(frontier, entered)| {
            entered.reset(self.triangles.len());
            frontier.clear();
            frontier.push(Reverse((0, from.point, from.triangle)));
            while let Some(Reverse((_, point, triangle))) = frontier.pop() {
                if self.component(triangle, connectivity).is_some() {
                    let point = self.moved_into(triangle, point);
                    if suits(point) {
                        return Some(Position { point, triangle });
                    }
                } else if entered.insert(triangle) {
                    for edge in
                        Edge::of(triangle).into_iter().filter(|&it| self.twin(it) != Edge::OUTSIDE)
                    {
                        let point = self.nearest_on(edge, from.point);
                        let (far, next) = (distance(from.point, point), self.twin(edge).triangle());
                        if far <= range && !entered.contains(next) {
                            // The bits of a non-negative float sort in the same order as its value.
                            frontier.push(Reverse((far.to_bits(), point, next)));
                        }
                    }
                }
            }
            None
        })
    }

    fn nearest_on(&self, edge: Edge, point: Vector) -> Vector {
        let (from, to) = (self.start(edge), self.start(edge.next()));
        let ([x, y], [u, v]) =
            (between(from, to).map(f64::from), between(from, point).map(f64::from));
        part_way(from, to, ((u * x + v * y) / (x * x + y * y)).clamp(0.0, 1.0))
    }

    /// A point of `triangle` close to `point`, which rounding may have put just outside it.
    fn moved_into(&self, triangle: u32, point: Vector) -> Vector {
        let (edges, centroid) = (Edge::of(triangle), self.centroid(triangle));
        let whole_way = distance(point, centroid).max(1.0);
        let steps = [0.0, 2.0, 8.0, 64.0, 512.0, whole_way];
        let mut tries =
            steps.into_iter().map(|step| part_way(point, centroid, (step / whole_way).min(1.0)));
        let inside = tries.find(|&point| edges.iter().all(|&edge| self.side_of(edge, point) >= 0));
        inside.unwrap_or(self.start(edges[0]))
    }
}

fn part_way(from: Vector, to: Vector, share: f64) -> Vector {
    [0, 1].map(|axis| from[axis] + (f64::from(to[axis] - from[axis]) * share).round() as i32)
}
