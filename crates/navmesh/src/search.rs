//! Finds shortest paths at any angle, by A* over cones of sight.
//!
//! The idea is that of Polyanya (Cui, Harabor and Grastien, 2017). A shortest path bends only at the
//! corners of obstacles. From the start, and from each corner that it reaches, the search pushes cones
//! of sight from triangle to triangle. A cone splits at each vertex that it meets. If an obstacle casts
//! a shadow behind that vertex, new cones start there to cover the shadow. Every cone is bounded by
//! rays through vertices, so what it sees is decided exactly.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::marks::Marks;
use crate::mesh::{Connectivity, Edge, NavMesh, Position};
use crate::vector::{Vector, between, cross, distance, length};

thread_local! {
    /// The buffers of a search, kept so that the next one allocates nothing.
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

#[derive(Default)]
struct Buffers {
    /// The open list, as (estimated length of the path, index in `nodes`). The newest wins a tie.
    open: BinaryHeap<(Reverse<u64>, u32)>,
    nodes: Vec<Node>,
    /// For each vertex in `reached`, the length of the shortest known path to it.
    lengths: Vec<f64>,
    reached: Marks,
    /// The triangles of a dead end that lead to the goal.
    towards_goal: Marks,
    corners: Vec<Corner>,
    /// The triangles that the start touches.
    around_start: Vec<u32>,
    path: Vec<Vector>,
}

/// The start or a bend of a path.
#[derive(Clone, Copy)]
struct Corner {
    point: Vector,
    /// The length of the path up to here.
    length: f64,
    /// The index of the corner before it. The start, which has index 0, has itself.
    parent: u32,
    vertex: u32,
}

#[derive(Clone, Copy)]
enum Node {
    Cone(Cone),
    /// A corner whose shadow is yet to be searched.
    Bend(u32, Shadow),
    /// The goal, which is in sight of this corner.
    Goal(u32),
}

/// What a corner sees between two rays, as it enters the triangle of `edge` through that edge.
#[derive(Clone, Copy)]
struct Cone {
    corner: u32,
    left: Vector,
    right: Vector,
    edge: Edge,
}

/// The ground that an obstacle hides behind one of its vertices.
#[derive(Clone, Copy)]
struct Shadow {
    /// The first triangle of the shadow, as its edge that starts at the vertex.
    first: Edge,
    /// Whether a path bends to the right to enter the shadow.
    is_on_right: bool,
}

impl NavMesh {
    /// Finds the shortest path between two walkable positions, and passes `read` its points, which include
    /// both ends. Returns `None`, at once, if there is no path. `read` must not call this function.
    pub fn path<T>(
        &self,
        (from, to): (Position, Position),
        connectivity: &Connectivity,
        read: impl FnOnce(&[Vector]) -> T,
    ) -> Option<T> {
        if self.component(from.triangle, connectivity)?
            != self.component(to.triangle, connectivity)?
        {
            return None;
        }
        BUFFERS.with_borrow_mut(|buffers| {
            Search { mesh: self, connectivity, goal: to, buffers }
                .run(from)
                .then(|| read(&buffers.path))
        })
    }
}

struct Search<'a> {
    mesh: &'a NavMesh,
    connectivity: &'a Connectivity,
    goal: Position,
    buffers: &'a mut Buffers,
}

impl Search<'_> {
    /// Fills `buffers.path`, and returns whether there is one.
    fn run(mut self, start: Position) -> bool {
        self.reset(start.point);
        self.look_around(start);
        while let Some((_, node)) = self.buffers.open.pop() {
            match self.buffers.nodes[node as usize] {
                Node::Cone(cone) if self.is_shortest(cone.corner) => self.advance(cone),
                Node::Bend(corner, shadow) if self.is_shortest(corner) => self.bend(corner, shadow),
                Node::Goal(corner) => {
                    let Buffers { corners, path, .. } = self.buffers;
                    let parent = |&index: &u32| (index > 0).then(|| corners[index as usize].parent);
                    let back = std::iter::successors(Some(corner), parent);
                    path.push(self.goal.point);
                    path.extend(back.map(|index| corners[index as usize].point));
                    path.reverse();
                    return true;
                }
                Node::Cone(_) | Node::Bend(..) => {}
            }
        }
        false
    }

    fn reset(&mut self, start: Vector) {
        let (mesh, buffers) = (self.mesh, &mut *self.buffers);
        buffers.open.clear();
        buffers.nodes.clear();
        buffers.corners.clear();
        buffers.around_start.clear();
        buffers.path.clear();
        buffers.corners.push(Corner { point: start, length: 0.0, parent: 0, vertex: 0 });
        buffers.lengths.resize(mesh.vertices.len().max(buffers.lengths.len()), 0.0);
        buffers.reached.reset(mesh.vertices.len());
        buffers.towards_goal.reset(mesh.triangles.len());
        let mut triangle = self.goal.triangle;
        while let Some(way_out) = mesh.triangles[triangle as usize].way_out {
            buffers.towards_goal.insert(triangle);
            triangle = mesh.twin(Edge::of(triangle)[usize::from(way_out)]).triangle();
        }
    }

    /// Starts cones in every direction. A start on an edge or a vertex touches several triangles.
    fn look_around(&mut self, start: Position) {
        self.buffers.around_start.push(start.triangle);
        let mut done = 0;
        while let Some(&triangle) = self.buffers.around_start.get(done) {
            done += 1;
            if triangle == self.goal.triangle {
                self.see_goal(0);
            }
            for edge in Edge::of(triangle) {
                self.see_vertex(0, edge);
                if self.mesh.side_of(edge, start.point) > 0 {
                    let [right, left] =
                        [edge, edge.next()].map(|it| between(start.point, self.mesh.start(it)));
                    self.push_cone(self.leave(Cone { corner: 0, left, right, edge }));
                } else if let Some(next) = self.across(edge).map(Edge::triangle)
                    && !self.buffers.around_start.contains(&next)
                {
                    self.buffers.around_start.push(next);
                }
            }
        }
    }

    /// Moves a cone on until it ends or splits in two.
    fn advance(&mut self, mut cone: Cone) {
        let root = self.corner(cone.corner).point;
        loop {
            let Cone { corner, left, right, edge } = cone;
            if edge.triangle() == self.goal.triangle {
                let goal = between(root, self.goal.point);
                if cross(left, goal) <= 0 && cross(right, goal) >= 0 {
                    self.see_goal(corner);
                }
            }
            // The apex is the vertex opposite the edge that the cone came in by.
            let (right_edge, left_edge) = (edge.next(), edge.previous());
            let apex = between(root, self.mesh.start(left_edge));
            let (past_left, past_right) = (cross(left, apex), cross(apex, right));
            if past_left <= 0 && past_right <= 0 {
                self.see_vertex(corner, left_edge);
            }
            let next = if past_left >= 0 {
                self.leave(Cone { edge: right_edge, ..cone })
            } else if past_right >= 0 {
                self.leave(Cone { edge: left_edge, ..cone })
            } else {
                let left = self.leave(Cone { right: apex, edge: left_edge, ..cone });
                let right = self.leave(Cone { left: apex, edge: right_edge, ..cone });
                if left.is_some() && right.is_some() {
                    self.push_cone(left);
                    return self.push_cone(right);
                }
                left.or(right)
            };
            let Some(next) = next else { return };
            cone = next;
        }
    }

    /// Starts cones that cover the shadow behind a corner.
    fn bend(&mut self, corner: u32, Shadow { first, is_on_right }: Shadow) {
        let Corner { point, parent, .. } = self.corner(corner);
        let (mut ray, mut spoke) = (between(self.corner(parent).point, point), Some(first));
        while let Some(edge) = spoke {
            if edge.triangle() == self.goal.triangle {
                self.see_goal(corner);
            }
            let far_side = if is_on_right { edge.next() } else { edge.previous() };
            let next_ray = between(point, self.mesh.start(far_side));
            let (left, right) = if is_on_right { (ray, next_ray) } else { (next_ray, ray) };
            self.see_vertex(corner, far_side);
            self.push_cone(self.leave(Cone { corner, left, right, edge: edge.next() }));
            (ray, spoke) = (next_ray, self.turn(edge, is_on_right));
        }
    }

    /// Notes that `corner` sees the start of `edge`, across or along the edge's triangle.
    fn see_vertex(&mut self, corner: u32, edge: Edge) {
        let (from, vertex, point) =
            (self.corner(corner), self.mesh.vertex(edge), self.mesh.start(edge));
        if point == self.goal.point {
            return self.see_goal(corner);
        }
        let length = from.length + distance(from.point, point);
        let is_known = self.buffers.reached.contains(vertex)
            && self.buffers.lengths[vertex as usize] <= length;
        if is_known || point == from.point {
            return;
        }
        let Some(shadow) = self.shadow(edge, between(from.point, point)) else { return };
        self.buffers.reached.insert(vertex);
        self.buffers.lengths[vertex as usize] = length;
        self.buffers.corners.push(Corner { point, length, parent: corner, vertex });
        let bend = Node::Bend(self.buffers.corners.len() as u32 - 1, shadow);
        self.push(length + distance(point, self.goal.point), bend);
    }

    fn see_goal(&mut self, corner: u32) {
        let Corner { point, length, .. } = self.corner(corner);
        self.push(length + distance(point, self.goal.point), Node::Goal(corner));
    }

    /// The shadow behind the start of `edge`, for a `ray` that comes through the edge's triangle. There is
    /// one if the ray can be followed past the vertex on one side of it, and not on the other.
    fn shadow(&self, edge: Edge, ray: Vector) -> Option<Shadow> {
        let point = self.mesh.start(edge);
        let search = |is_on_right: bool| {
            let mut first = edge;
            loop {
                first = self.turn(first, is_on_right)?;
                let far_side = if is_on_right { first.next() } else { first.previous() };
                let leftwards = cross(ray, between(point, self.mesh.start(far_side)));
                if leftwards != 0 && (leftwards < 0) == is_on_right {
                    return Some(Shadow { first, is_on_right });
                }
            }
        };
        search(true).xor(search(false))
    }

    /// The next walkable triangle around the start of `edge`, as its edge that starts there too.
    fn turn(&self, edge: Edge, clockwise: bool) -> Option<Edge> {
        if clockwise { self.across(edge).map(Edge::next) } else { self.across(edge.previous()) }
    }

    /// The twin of `edge`, if its triangle is walkable.
    fn across(&self, edge: Edge) -> Option<Edge> {
        Some(self.mesh.twin(edge))
            .filter(|it| self.mesh.component(it.triangle(), self.connectivity).is_some())
    }

    /// Takes a cone out of its triangle through its edge, unless a wall or a useless dead end is there.
    fn leave(&self, cone: Cone) -> Option<Cone> {
        let edge = self.across(cone.edge)?;
        let enters_dead_end =
            self.mesh.triangles[edge.triangle() as usize].way_out == Some(edge.index() as u8);
        (!enters_dead_end || self.buffers.towards_goal.contains(edge.triangle()))
            .then_some(Cone { edge, ..cone })
    }

    fn push_cone(&mut self, cone: Option<Cone>) {
        if let Some(cone) = cone {
            self.push(self.corner(cone.corner).length + self.least_length(cone), Node::Cone(cone));
        }
    }

    /// The length of the shortest line from a cone's corner to the goal through the part of its edge
    /// that the cone covers. It is the A* heuristic.
    fn least_length(&self, Cone { corner, left, right, edge }: Cone) -> f64 {
        let (root, from, to) =
            (self.corner(corner).point, self.mesh.start(edge), self.mesh.start(edge.next()));
        let (along, mut goal) = (between(from, to), between(root, self.goal.point).map(f64::from));
        let beyond = cross(along, between(from, self.goal.point));
        if beyond < 0 {
            // A goal on the near side of the edge is as far as its mirror image is.
            let [x, y] = along.map(f64::from);
            let scale = 2.0 * beyond as f64 / (x * x + y * y);
            goal = [goal[0] + y * scale, goal[1] - x * scale];
        }
        let leftwards = |ray: Vector| f64::from(ray[0]) * goal[1] - f64::from(ray[1]) * goal[0];
        let ray = match () {
            () if leftwards(left) > 0.0 => left,
            () if leftwards(right) < 0.0 => right,
            () => return length(goal),
        };
        let scale = cross(between(root, from), along) as f64 / cross(ray, along) as f64;
        let end = ray.map(|it| f64::from(it) * scale);
        length(end) + length([goal[0] - end[0], goal[1] - end[1]])
    }

    fn push(&mut self, estimate: f64, node: Node) {
        // The bits of a non-negative float sort in the same order as its value.
        self.buffers.open.push((Reverse(estimate.to_bits()), self.buffers.nodes.len() as u32));
        self.buffers.nodes.push(node);
    }

    /// Whether no shorter path to a corner has been found since it was reached.
    fn is_shortest(&self, corner: u32) -> bool {
        let Corner { length, vertex, .. } = self.corner(corner);
        corner == 0 || length <= self.buffers.lengths[vertex as usize]
    }

    fn corner(&self, index: u32) -> Corner {
        self.buffers.corners[index as usize]
    }
}
