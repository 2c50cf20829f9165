//! Compares paths on random levels with a search that tries every pair of corners.

use holdthreat_navmesh::{Contour, NavMesh, Vector, inflate, union};

const SIDE: i32 = 12_000;

fn side(a: Vector, b: Vector, c: Vector) -> i64 {
    i64::from(b[0] - a[0]) * i64::from(c[1] - a[1])
        - i64::from(b[1] - a[1]) * i64::from(c[0] - a[0])
}

fn distance(a: Vector, b: Vector) -> f64 {
    let [x, y] = [0, 1].map(|axis| f64::from(b[axis] - a[axis]));
    (x * x + y * y).sqrt()
}

/// Whether the line from `a` to `b` goes more than `slack` millimetres into a convex obstacle.
fn is_blocked(obstacles: &[Contour], a: Vector, b: Vector, slack: f64) -> bool {
    obstacles.iter().any(|obstacle| {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (index, &from) in obstacle.iter().enumerate() {
            let to = obstacle[(index + 1) % obstacle.len()];
            let [start, end] =
                [a, b].map(|it| side(from, to, it) as f64 / distance(from, to) - slack);
            match (start > 0.0, end > 0.0) {
                (false, false) => return false,
                (false, true) => enters = enters.max(start / (start - end)),
                (true, false) => leaves = leaves.min(start / (start - end)),
                (true, true) => {}
            }
        }
        enters < leaves
    })
}

/// The length of the shortest path, by Dijkstra's algorithm over all the corners in bounds.
fn shortest(obstacles: &[Contour], from: Vector, to: Vector) -> Option<f64> {
    let corners =
        obstacles.iter().flatten().filter(|it| it.iter().all(|it| (0..=SIDE).contains(it)));
    let mut waiting: Vec<_> = corners.chain([&to]).map(|&corner| (f64::INFINITY, corner)).collect();
    let (mut length, mut at) = (0.0_f64, from);
    while at != to && length.is_finite() {
        for (known, corner) in &mut waiting {
            if length + distance(at, *corner) < *known && !is_blocked(obstacles, at, *corner, 0.01)
            {
                *known = length + distance(at, *corner);
            }
        }
        waiting.sort_by(|a, b| b.0.total_cmp(&a.0));
        (length, at) = waiting.pop()?;
    }
    length.is_finite().then_some(length)
}

/// A tile with a margin, whose corners line up with those of other tiles, or else any triangle.
fn obstacle(rng: &mut fastrand::Rng, is_tile: bool) -> Contour {
    let [x, y] = [(); 2].map(|()| rng.i32(0..12) * 1000);
    if is_tile {
        let ([west, south], [east, north]) = ([x - 250, y - 250], [x + 1250, y + 1250]);
        return vec![[west, south], [east, south], [east, north], [west, north]];
    }
    let [a, b, c] = [(); 3].map(|()| [x + rng.i32(-2500..2500), y + rng.i32(-2500..2500)]);
    match side(a, b, c) {
        100_000.. => vec![a, b, c],
        ..-100_000 => vec![a, c, b],
        _ => obstacle(rng, is_tile),
    }
}

#[test]
fn every_path_is_the_shortest_and_crosses_no_obstacle_or_closed_door() {
    let levels = std::env::var("LEVELS").map_or(300, |count| count.parse().unwrap());
    let (mut bent, mut cut_off) = (0, 0);
    for seed in 0..levels {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let is_tiled = seed % 3 > 0;
        let mut obstacles: Vec<_> =
            (0..rng.usize(1..40)).map(|_| obstacle(rng, is_tiled)).collect();
        let doors: Vec<_> = (0..rng.usize(0..5)).map(|_| vec![obstacle(rng, is_tiled)]).collect();
        let mesh = NavMesh::new([[0; 2], [SIDE; 2]], &obstacles, &doors);
        let connectivity = &mesh.connectivity(|door| door % 2 == 0);
        obstacles.extend(doors.concat().into_iter().skip(1).step_by(2));
        // Where slanted edges cross, the mesh rounds to the millimetre, and may close a gap that narrow.
        let grow = |it: &Contour| {
            let outwards = |corner: Vector, axis: usize| {
                (3 * corner[axis] - it.iter().map(|it| it[axis]).sum::<i32>()) / 16
            };
            it.iter()
                .map(|&corner| [0, 1].map(|axis| corner[axis] + outwards(corner, axis)))
                .collect()
        };
        let grown = if is_tiled { obstacles.clone() } else { obstacles.iter().map(grow).collect() };
        for _ in 0..10 {
            // Points on a coarse grid often fall on an edge or on a vertex.
            let [from, to] = [(); 2].map(|()| {
                let point = mesh.locate([(); 2].map(|()| rng.i32(0..=48) * 250), 0);
                mesh.nearest(point, f64::MAX, connectivity, |_| true).unwrap()
            });
            let path = mesh.path((from, to), connectivity, <[_]>::to_vec);
            let [start, end] = [from, to].map(|it| mesh.component(it.triangle, connectivity));
            assert_eq!(path.is_some(), start == end, "seed {seed}");
            let legs = || path.iter().flat_map(|path| path.windows(2));
            assert!(legs().all(|leg| !is_blocked(&obstacles, leg[0], leg[1], 3.0)), "seed {seed}");
            if let Some(best) = shortest(&grown, from.point, to.point) {
                let length: f64 = legs().map(|leg| distance(leg[0], leg[1])).sum();
                assert!(path.is_some() && length < best + 3.0, "seed {seed}: {path:?}, not {best}");
            }
            bent += usize::from(legs().count() > 2);
            cut_off += usize::from(path.is_none());
        }
    }
    assert!(bent > 500 && cut_off > 100, "{bent}, {cut_off}");
}

#[test]
fn tiles_that_touch_at_a_corner_are_one_obstacle_once_inflated() {
    let tile = |x, y| vec![[x, y], [x + 1000, y], [x + 1000, y + 1000], [x, y + 1000]];
    let grown = union(&inflate(&[tile(0, 0), tile(1000, 1000)], 100));
    let outline = [
        [-100, -100],
        [1100, -100],
        [1100, 900],
        [2100, 900],
        [2100, 2100],
        [900, 2100],
        [900, 1100],
        [-100, 1100],
    ];
    assert_eq!(grown, [outline]);
}
