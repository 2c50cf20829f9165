//! Builds a mesh from polygons, as a constrained Delaunay triangulation.

use spade::handles::{FixedDirectedEdgeHandle, FixedVertexHandle};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::mesh::{Edge, NavMesh, SOLID, Triangle};
use crate::polygons::{self, Border, Contour};
use crate::vector::Vector;

type Delaunay = ConstrainedDelaunayTriangulation<Point2<f64>>;

impl NavMesh {
    /// Builds the mesh of the rectangle from `min` to `max`, less `obstacles`. Each of `doors` is an
    /// area that can be walked on only while that door is open.
    pub fn new([min, max]: [Vector; 2], obstacles: &[Contour], doors: &[Vec<Contour>]) -> Self {
        let rectangle =
            |min: Vector, max: Vector| vec![min, [max[0], min[1]], max, [min[0], max[1]]];
        let borders = polygons::borders(rectangle(min, max), obstacles, &doors.concat());
        // A solid frame around the ground gives every walkable triangle three neighbours.
        let bounds = [
            [0, 1].map(|axis| min[axis].min(max[axis]) - 1000),
            [0, 1].map(|axis| min[axis].max(max[axis]) + 1000),
        ];
        let mut vertices = rectangle(bounds[0], bounds[1]);
        vertices.extend(borders.iter().flat_map(|border| border.ends));
        vertices.sort_unstable();
        vertices.dedup();

        let (triangles, inner_borders) = triangulate(&vertices, &borders);
        let (doors_of_region, adjacent_regions) = (vec![Vec::new()], Vec::new());
        let mut mesh = Self { vertices, triangles, bounds, doors_of_region, adjacent_regions };
        mesh.find_regions(&inner_borders, doors);
        mesh.find_dead_ends();
        mesh
    }

    /// Flood-fills the walkable triangles, from `borders`: the edges of those that lie along a border.
    fn find_regions(&mut self, borders: &[Edge], doors: &[Vec<Contour>]) {
        let mut is_border = vec![[false; 3]; self.triangles.len()];
        borders.iter().for_each(|edge| is_border[edge.triangle() as usize][edge.index()] = true);
        let boxes: Vec<_> = doors.iter().map(|door| bounding_box(door)).collect();
        for border in borders {
            if self.triangles[border.triangle() as usize].region != SOLID {
                continue;
            }
            let (region, mut largest) = (self.doors_of_region.len() as u32, (0, border.triangle()));
            let mut waiting = vec![border.triangle()];
            while let Some(triangle) = waiting.pop() {
                if std::mem::replace(&mut self.triangles[triangle as usize].region, region) == SOLID
                {
                    let edges = Edge::of(triangle);
                    largest = largest.max((self.side_of(edges[0], self.start(edges[2])), triangle));
                    let inner = edges.iter().filter(|it| !is_border[triangle as usize][it.index()]);
                    let inner =
                        inner.map(|&edge| self.twin(edge)).filter(|&it| it != Edge::OUTSIDE);
                    waiting.extend(inner.map(Edge::triangle));
                }
            }
            let inside = self.centroid(largest.1);
            let covers = |&door: &u32| {
                let [min, max] = boxes[door as usize];
                (0..2).all(|axis| (min[axis]..=max[axis]).contains(&inside[axis]))
                    && polygons::contains(&doors[door as usize], inside)
            };
            self.doors_of_region.push((0..doors.len() as u32).filter(covers).collect());
        }
        let pairs =
            borders.iter().map(|&edge| [edge, self.twin(edge)].map(|it| self.region_at(it)));
        self.adjacent_regions = pairs.filter(|&[a, b]| a != SOLID && a < b).collect();
        self.adjacent_regions.sort_unstable();
        self.adjacent_regions.dedup();
    }

    /// Marks the dead ends, by taking away again and again each triangle that has one neighbour left.
    /// A search need not enter a dead end, unless its goal is in there.
    fn find_dead_ends(&mut self) {
        for mut triangle in 0..self.triangles.len() as u32 {
            loop {
                let Triangle { region, way_out, twins, .. } = self.triangles[triangle as usize];
                let is_left = |edge: &Edge| {
                    self.region_at(*edge) != SOLID
                        && self.triangles[edge.triangle() as usize].way_out.is_none()
                };
                let mut ways = (0..).zip(twins).filter(|(_, twin)| is_left(twin));
                let (Some((index, twin)), None) = (ways.next(), ways.next()) else { break };
                if region == SOLID || way_out.is_some() {
                    break;
                }
                self.triangles[triangle as usize].way_out = Some(index);
                triangle = twin.triangle();
            }
        }
    }

    fn region_at(&self, edge: Edge) -> u32 {
        self.triangles.get(edge.triangle() as usize).map_or(SOLID, |triangle| triangle.region)
    }
}

/// Triangulates sorted `vertices` so that each of `borders` is an edge. Every triangle starts as solid.
/// Also returns the edges of the walkable triangles that lie along a border.
fn triangulate(vertices: &[Vector], borders: &[Border]) -> (Vec<Triangle>, Vec<Edge>) {
    let points = vertices.iter().map(|&[x, y]| Point2::new(x.into(), y.into())).collect();
    // The borders are added one by one, as the order in which a bulk load adds them varies by platform.
    let mut delaunay = Delaunay::bulk_load_cdt(points, Vec::new()).unwrap_or_default();
    let handle = |point| FixedVertexHandle::from_index(vertices.partition_point(|&it| it < point));
    let mut beside_ground = Vec::new();
    for Border { ends, has_ground } in borders {
        for edge in delaunay.try_add_constraint(handle(ends[0]), handle(ends[1])) {
            let sides = [edge, edge.rev()].into_iter().zip(has_ground);
            beside_ground.extend(sides.filter(|side| *side.1).map(|side| side.0));
        }
    }
    let mut edges = vec![Edge::OUTSIDE; delaunay.num_directed_edges()];
    for (face, triangle) in delaunay.inner_faces().zip(0..) {
        for (theirs, ours) in face.adjacent_edges().into_iter().zip(Edge::of(triangle)) {
            edges[theirs.index()] = ours;
        }
    }
    let ours = |edge: FixedDirectedEdgeHandle| edges[edge.index()];
    let triangles = delaunay.inner_faces().map(|face| Triangle {
        vertices: face.adjacent_edges().map(|edge| edge.from().index() as u32),
        twins: face.adjacent_edges().map(|edge| ours(edge.fix().rev())),
        region: SOLID,
        way_out: None,
    });
    (triangles.collect(), beside_ground.into_iter().map(ours).collect())
}

fn bounding_box(contours: &[Contour]) -> [Vector; 2] {
    contours.iter().flatten().fold([[i32::MAX; 2], [i32::MIN; 2]], |[min, max], point| {
        [
            [0, 1].map(|axis| min[axis].min(point[axis])),
            [0, 1].map(|axis| max[axis].max(point[axis])),
        ]
    })
}
