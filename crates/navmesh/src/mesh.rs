//! The mesh: its triangles, the regions that they form, and which regions open doors connect.

use crate::vector::{Vector, side};

/// The region of every triangle that nobody can ever stand on.
pub(crate) const SOLID: u32 = 0;

/// A triangulation of a rectangle, of the walkable ground and of the obstacles alike.
#[derive(Debug)]
pub struct NavMesh {
    pub(crate) vertices: Vec<Vector>,
    pub(crate) triangles: Vec<Triangle>,
    /// The south-west and north-east corners of the rectangle.
    pub(crate) bounds: [Vector; 2],
    /// For each region, the doors that cover it. A region is connected ground that no door's outline crosses.
    pub(crate) doors_of_region: Vec<Vec<u32>>,
    /// The pairs of regions that share an edge.
    pub(crate) adjacent_regions: Vec<[u32; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    /// The vertices, anticlockwise. Edge `n` runs from vertex `n` to the next.
    pub(crate) vertices: [u32; 3],
    /// Each edge as the neighbouring triangle has it.
    pub(crate) twins: [Edge; 3],
    pub(crate) region: u32,
    /// If the triangle is part of a dead end, the edge that leads out of that.
    pub(crate) way_out: Option<u8>,
}

/// One edge of one triangle (a half-edge). It also stands for the vertex that it starts at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Edge(u32);

impl Edge {
    /// The twin of an edge of the whole rectangle. It belongs to no triangle.
    pub(crate) const OUTSIDE: Self = Self(u32::MAX);

    pub(crate) fn of(triangle: u32) -> [Self; 3] {
        [0, 1, 2].map(|index| Self(triangle << 2 | index))
    }

    pub(crate) fn triangle(self) -> u32 {
        self.0 >> 2
    }

    pub(crate) fn index(self) -> usize {
        (self.0 & 3) as usize
    }

    pub(crate) fn next(self) -> Self {
        Self(if self.index() == 2 { self.0 - 2 } else { self.0 + 1 })
    }

    pub(crate) fn previous(self) -> Self {
        Self(if self.index() == 0 { self.0 + 2 } else { self.0 - 1 })
    }
}

/// A point, with a triangle that has it inside or on its border.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    /// The point.
    pub point: Vector,
    /// The triangle's index.
    pub triangle: u32,
}

/// For one state of the doors, the connected component that each region belongs to.
#[derive(Clone, Debug)]
pub struct Connectivity(Vec<Option<u32>>);

impl NavMesh {
    /// Works out what is connected while the doors for which `is_open` holds are open.
    pub fn connectivity(&self, is_open: impl Fn(usize) -> bool) -> Connectivity {
        let is_passable = |region: u32| {
            let doors = &self.doors_of_region[region as usize];
            region != SOLID && doors.iter().all(|&door| is_open(door as usize))
        };
        // This is union-find, in which each region points at a lower one of its component, or at itself.
        let mut parents: Vec<u32> = (0..self.doors_of_region.len() as u32).collect();
        let root = |parents: &mut [u32], mut region: u32| {
            while parents[region as usize] != region {
                parents[region as usize] = parents[parents[region as usize] as usize];
                region = parents[region as usize];
            }
            region
        };
        for pair in
            self.adjacent_regions.iter().filter(|pair| pair.iter().all(|&it| is_passable(it)))
        {
            let [a, b] = pair.map(|region| root(&mut parents, region));
            parents[a.max(b) as usize] = a.min(b);
        }
        let regions = 0..parents.len() as u32;
        Connectivity(regions.map(|it| is_passable(it).then(|| root(&mut parents, it))).collect())
    }

    /// A number that two triangles share if and only if a path joins them. `None` for a triangle in an
    /// obstacle or in a closed door.
    #[inline]
    pub fn component(&self, triangle: u32, connectivity: &Connectivity) -> Option<u32> {
        connectivity.0[self.triangles.get(triangle as usize)?.region as usize]
    }

    /// Finds the triangle under `point` by walking from the triangle `start`, so it is quick if that is
    /// near. A point outside the mesh is first moved to its edge.
    pub fn locate(&self, point: Vector, start: u32) -> Position {
        let point =
            [0, 1].map(|axis| point[axis].clamp(self.bounds[0][axis], self.bounds[1][axis]));
        // A walk that always tried the edges in one order could go round in circles, so the order varies.
        let (mut triangle, mut shuffle) = (start, 1_u32);
        loop {
            shuffle = shuffle.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let first = Edge::of(triangle)[(shuffle >> 16) as usize % 3];
            let mut edges = [first, first.next(), first.previous()].into_iter();
            match edges.find(|&edge| self.side_of(edge, point) < 0) {
                Some(edge) => triangle = self.twin(edge).triangle(),
                None => return Position { point, triangle },
            }
        }
    }

    /// The vertex that `edge` starts at.
    pub(crate) fn vertex(&self, edge: Edge) -> u32 {
        self.triangles[edge.triangle() as usize].vertices[edge.index()]
    }

    /// The point that `edge` starts at.
    pub(crate) fn start(&self, edge: Edge) -> Vector {
        self.vertices[self.vertex(edge) as usize]
    }

    pub(crate) fn twin(&self, edge: Edge) -> Edge {
        self.triangles[edge.triangle() as usize].twins[edge.index()]
    }

    /// Positive if `point` is on the same side of `edge` as the edge's triangle, and 0 if in line with it.
    pub(crate) fn side_of(&self, edge: Edge, point: Vector) -> i64 {
        side(self.start(edge), self.start(edge.next()), point)
    }

    /// The mean of a triangle's vertices.
    pub(crate) fn centroid(&self, triangle: u32) -> Vector {
        let corners = Edge::of(triangle).map(|edge| self.start(edge));
        [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<i32>() / 3)
    }
}
