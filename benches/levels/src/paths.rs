//! Times our paths beside those of the `polyanya` crate, and the loading of a map beside 200 fights.

use std::collections::BTreeMap;
use std::hint::black_box;

use holdthreat::{Content, Encounter, Point, World};
use polyanya::{Mesh, Triangulation};

use crate::{maps, medians};

const TOML: &str = "arena.map = 'level.map'";

pub fn run(file: Option<&str>) {
    let read = |path: &str| {
        std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"))
    };
    let map = file.map_or_else(|| maps::rooms(512, 32), read);
    let content = maps::load(TOML, &map).content().clone();
    let queries = match file {
        Some(file) => scenario_queries(&content, &read(&format!("{file}.scen"))),
        None => random_queries(&content),
    };
    let (arena, meshes) = (content.arena(), polyanya_meshes(&content, &queries));
    let theirs = |(&(from, to), mesh): (&(Point, Point), &usize)| {
        meshes.0[mesh].path(
            polyanya::Coords::on_mesh([from.x, from.y].into()),
            polyanya::Coords::on_mesh([to.x, to.y].into()),
        )
    };
    let found = queries.iter().zip(&meshes.1).filter_map(theirs).count();
    // The next waypoint takes the whole search, as the path is the shortest.
    let [ours, theirs] = medians([
        &mut || {
            queries
                .iter()
                .for_each(|&(from, to)| _ = black_box(arena.next_waypoint(None, from, to).unwrap()))
        },
        &mut || queries.iter().zip(&meshes.1).for_each(|query| _ = black_box(theirs(query))),
    ]);
    let each = |seconds: f64| seconds * 1e6 / queries.len() as f64;
    println!("{} queries, of which polyanya answers {found}", queries.len());
    println!(
        "a query: {:.1} us, and polyanya {:.1} us: ratio {:.2}",
        each(ours),
        each(theirs),
        ours / theirs
    );

    let warchief = Encounter::bundled("warchief").unwrap();
    let fight = |seed| {
        let mut world = World::new(warchief.content(), seed);
        while world.outcome().is_none() {
            world.advance(1000);
        }
    };
    let [ready, fights] =
        medians([&mut || drop(World::new(maps::load(TOML, &map).content(), 1)), &mut || {
            (0..200).for_each(fight)
        }]);
    println!(
        "ready in {:.0} ms, and 200 warchief fights {:.0} ms: ratio {:.2}",
        ready * 1e3,
        fights * 1e3,
        ready / fights
    );
}

/// The queries of a `.scen` file. Each is also walked, to check it against the file's length.
fn scenario_queries(content: &Content, text: &str) -> Vec<(Point, Point)> {
    let (arena, mut worst) = (&content.definitions().arena, 0.0_f32);
    let query = |line: &str| {
        let fields: Vec<f32> =
            line.split_whitespace().skip(2).map(|it| it.parse().unwrap()).collect();
        let [from, to] =
            [2, 4].map(|at| Point::new(fields[at] + 0.5, fields[1] - fields[at + 1] - 0.5));
        let (mut at, mut length) = (from, 0.0);
        while at != to {
            let next = content
                .arena()
                .next_waypoint(None, at, to)
                .unwrap_or_else(|| panic!("no path: {line}"));
            assert!(arena.is_clear(at, next) && length < 1e5, "through a wall: {line}");
            (at, length) = (next, length + at.distance(next));
        }
        assert!(length <= fields[6] + 0.001, "{length} is too long: {line}");
        worst = worst.max(length / fields[6]);
        (from, to)
    };
    let queries = text.lines().skip(1).filter(|line| !line.is_empty()).map(query).collect();
    println!("every path is found and clear, and at most {worst:.4} of the published length");
    queries
}

fn random_queries(content: &Content) -> Vec<(Point, Point)> {
    let (arena, mut rng) = (&content.definitions().arena, fastrand::Rng::with_seed(2));
    let mut point = move || Point::new(rng.u16(..512) as f32 + 0.5, rng.u16(..512) as f32 + 0.5);
    let pairs = std::iter::repeat_with(|| (point(), point()));
    pairs
        .filter(|&(from, to)| arena.is_walkable(from) && content.arena().reaches(from, to))
        .take(300)
        .collect()
}

/// A merged and baked mesh for each separate piece of ground, and the piece that each query is on.
fn polyanya_meshes(
    content: &Content,
    queries: &[(Point, Point)],
) -> (BTreeMap<usize, Mesh>, Vec<usize>) {
    use holdthreat_engine::defs::{Region, from_millimetres};
    let arena = &content.definitions().arena;
    // The ground is the map less its walls, which are grown by the gap that our own paths keep.
    let walls = holdthreat_navmesh::inflate(&arena.layout().walls, 355);
    let [east, north] = [arena.max.x, arena.max.y].map(|metres| metres as i32 * 1000 + 2000);
    let frame = vec![[-2000, -2000], [-2000, north], [east, north], [east, -2000]];
    let outlines: Vec<_> = (walls.iter().chain([&frame]))
        .map(|it| {
            (
                holdthreat_navmesh::signed_area(it),
                Region { corners: it.iter().copied().map(from_millimetres).collect() },
            )
        })
        .collect();
    let piece_at = |point: Point| {
        let around =
            outlines.iter().enumerate().filter(|(_, it)| it.0 < 0.0 && it.1.contains(point));
        around.max_by(|a, b| a.1.0.total_cmp(&b.1.0)).unwrap().0
    };
    let corners =
        |region: &Region| region.corners.iter().map(|it| [it.x, it.y].into()).collect::<Vec<_>>();
    let build = |piece: usize| {
        let mut triangulation = Triangulation::from_outer_edges(&corners(&outlines[piece].1));
        let inside = outlines.iter().filter(|it| it.0 > 0.0 && piece_at(it.1.corners[0]) == piece);
        triangulation.add_obstacles(inside.map(|it| corners(&it.1)));
        let mut mesh = triangulation.as_navmesh();
        while mesh.merge_polygons() {}
        mesh.bake();
        mesh
    };
    let (mut meshes, pieces) =
        (BTreeMap::new(), queries.iter().map(|query| piece_at(query.0)).collect::<Vec<_>>());
    pieces.iter().for_each(|&piece| _ = meshes.entry(piece).or_insert_with(|| build(piece)));
    (meshes, pieces)
}
