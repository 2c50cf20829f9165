//! Reads `[arena]`: the ground's bounds, and its walls, pillars, pits and doors.

use holdthreat_engine::defs::{Arena, Door, Id, Layout, Obstacle, to_millimetres};
use holdthreat_engine::{DoorId, Heading, Point};
use holdthreat_navmesh::{Contour, union};

use super::compound::{ByName, OneOrMany};
use super::form::{Keys, Reader, Record};
use super::map_keys::{MAP_KEYS, MapSpec, map_keys};
use super::numbers::{Metres, Place, SIZE};
use super::outlines::{OUTLINES, anticlockwise};
use super::teams::Corners;
use super::words::{DOOR, Flag};
use crate::limits;

/// An arena as the file describes it, before its navigation mesh is built.
#[derive(Default)]
pub(crate) struct ArenaSpec {
    ground: Arena,
    layout: Layout,
    doors: Vec<(DoorId, Door)>,
}

impl ArenaSpec {
    pub(crate) fn build(self, reader: &Reader) -> Arena {
        let Self { mut ground, mut layout, doors } = self;
        layout.doors.resize(reader.defs.names.doors.len(), Door::default());
        doors.into_iter().for_each(|(id, door)| layout.doors[id.index()] = door);
        if reader.is_error_free(&ARENA_KEYS) {
            ground.build(layout, reader.base.as_ref().map(|base| &base.definitions().arena));
        }
        ground
    }
}

pub(crate) const ARENA_KEYS: Record<ArenaSpec> = Record::new("arena", "the arena", |keys, spec| {
    map(keys, spec);
    bounds(keys, &mut spec.ground);
    obstacles(keys, &mut spec.layout);
    let about = "Doors by name: walls that effects and the game can open and close.";
    keys.set("doors", &mut spec.doors, ByName(DOOR, DOOR_KEYS), about);
});

/// Reads the outlines of the map. `maps` has by now put those in place of the keys that name its file.
fn map(keys: &mut Keys, ArenaSpec { ground, layout, .. }: &mut ArenaSpec) {
    let mut spec = MapSpec::default();
    map_keys(keys, &mut spec);
    for key in MAP_KEYS
        .into_iter()
        .filter(|&key| key != "tile" || !keys.has("outlines"))
        .collect::<Vec<_>>()
    {
        keys.ensure(!keys.has(key), key, format!("`{key}` needs a `map` that can be read"));
    }
    let about =
        "Written from a `map`, and not by hand: its size and the outlines of its walls and pits.";
    let Some(outlines) = keys.get("outlines", OUTLINES, about) else { return };
    let [width, height] = [outlines.width, outlines.height].map(|tiles| (tiles * spec.tile) as f32);
    keys.ensure(
        width.max(height) <= ground.max.x,
        "tile",
        "with tiles this large, the map is over 100 km across",
    );
    (ground.min, ground.max) = (Point::default(), Point::new(width, height));
    [layout.walls, layout.pits] = outlines.in_millimetres(spec.tile);
    // A unit must fit through a gap of one tile.
    layout.margin *= spec.tile.min(1.0) as f32;
}

fn bounds(keys: &mut Keys, arena: &mut Arena) {
    keys.set(
        "min",
        &mut arena.min,
        Place,
        "The south-west corner of the walkable ground. Unless set, the ground ends where the map does, or has no edge.",
    );
    keys.set("max", &mut arena.max, Place, "The north-east corner of the walkable ground.");
    keys.ensure(
        arena.min.x < arena.max.x && arena.min.y < arena.max.y,
        "min",
        "`min` must be south-west of `max`",
    );
    let radius = keys.get("radius", Metres(1.0), "Makes the arena a circle of this radius.");
    let centre =
        keys.get("centre", Place, "With `radius`: the circle's centre. Unless set, `[0, 0]`.");
    keys.ensure(radius.is_some() || centre.is_none(), "centre", "`centre` needs a `radius`");
    arena.circle = radius.map(|radius| (centre.unwrap_or_default(), radius));
    if let Some((Point { x, y, .. }, radius)) = arena.circle {
        arena.min = Point::new(arena.min.x.max(x - radius), arena.min.y.max(y - radius));
        arena.max = Point::new(arena.max.x.min(x + radius), arena.max.y.min(y + radius));
        keys.ensure(
            arena.is_walkable(Point::new(x, y)),
            "centre",
            "the circle's centre is outside `min` and `max`",
        );
    }
    keys.set(
        "falls",
        &mut arena.falls,
        Flag,
        "Whether a unit that is thrown or marched over the edge, or into a pit, dies. Nobody walks \
         off by choice.",
    );
}

fn obstacles(keys: &mut Keys, layout: &mut Layout) {
    const PILLAR: Record<Obstacle> = Record::new("pillar", "a pillar", |keys, pillar| {
        pillar.radius = 1.0;
        keys.need("at", &mut pillar.from, Place, "The position of the pillar's centre.");
        keys.set("radius", &mut pillar.radius, SIZE, "The pillar's radius.");
        pillar.to = pillar.from;
    });
    const WALL: Record<Barrier> = Record::new("wall", "a wall or a pit", |keys, wall| {
        barrier(keys, wall, "The thickness of the wall or pit. Its ends are rounded.");
        keys.ensure(
            wall.line.is_some() || wall.polygon.is_some(),
            "",
            "this needs `from` and `to`, or a `polygon`",
        );
    });
    let most = limits::OBSTACLES;
    let walls =
        keys.get("walls", OneOrMany(WALL, most), "Walls, which block movement and line of sight.");
    let pillars = keys.get(
        "pillars",
        OneOrMany(PILLAR, most),
        "Round pillars, which block movement and line of sight.",
    );
    let pits = keys.get(
        "pits",
        OneOrMany(WALL, most),
        "Pits, which block movement but not line of sight.",
    );
    let (walls, pillars, pits) =
        (walls.unwrap_or_default(), pillars.unwrap_or_default(), pits.unwrap_or_default());
    let fits = walls.len() + pillars.len() + pits.len() <= most;
    keys.ensure(fits, "", format!("an arena can have at most {most} walls, pillars and pits"));

    layout.capsules = walls.iter().filter_map(|wall| wall.line).chain(pillars).collect();
    layout
        .capsules
        .extend(pits.iter().filter_map(|pit| Some(Obstacle { see_through: true, ..pit.line? })));
    for (outlines, written) in [(&mut layout.walls, walls), (&mut layout.pits, pits)] {
        let polygons: Vec<_> = written.into_iter().filter_map(|it| it.polygon).collect();
        if fits && !polygons.is_empty() {
            *outlines = union(&[&outlines[..], &polygons].concat());
        }
    }
}

/// The shape of a wall, a pit or a door: a thick line, or a polygon.
#[derive(Default)]
struct Barrier {
    line: Option<Obstacle>,
    polygon: Option<Contour>,
}

fn barrier(keys: &mut Keys, barrier: &mut Barrier, about_thickness: &str) {
    let mut thickness = 1.0;
    let from = keys.get("from", Place, "The position of one end.");
    let to = keys.get("to", Place, "The position of the other end.");
    keys.set("thickness", &mut thickness, SIZE, about_thickness);
    let polygon =
        keys.get("polygon", Corners, "In place of `from` and `to`: the corners of its outline.");
    keys.ensure(from.is_some() || to.is_none(), "", "`from` is missing");
    keys.ensure(to.is_some() || from.is_none(), "", "`to` is missing");
    for key in ["from", "thickness"] {
        keys.ensure(
            polygon.is_none() || !keys.has(key),
            key,
            format!("`{key}` and `polygon` cannot go together"),
        );
    }
    barrier.line = from.zip(to).map(|(from, to)| Obstacle {
        from,
        to,
        radius: thickness / 2.0,
        see_through: false,
    });
    barrier.polygon =
        polygon.map(|it| anticlockwise(it.corners.iter().copied().map(to_millimetres).collect()));
}

const DOOR_KEYS: Record<Door> = Record::new("door", "a door", |keys, door| {
    let mut shape = Barrier::default();
    barrier(keys, &mut shape, "The door's thickness. Its ends are square.");
    keys.set("open", &mut door.open, Flag, "Whether the door is open at the start.");
    let about = "Whether units can see through it while it is closed, as through a portcullis.";
    keys.set("see_through", &mut door.see_through, Flag, about);
    let rectangle = shape.line.map(|Obstacle { from, to, radius, .. }| {
        let (x, y) = Heading::of(to.x - from.x, to.y - from.y).unwrap_or_default().vector();
        let corner =
            |end: Point, left: f32| to_millimetres(Point::new(end.x - y * left, end.y + x * left));
        vec![corner(from, -radius), corner(to, -radius), corner(to, radius), corner(from, radius)]
    });
    let outline = shape.polygon.or(rectangle);
    door.outlines = union(outline.as_slice());
    keys.ensure(outline.is_none() || !door.outlines.is_empty(), "", "this door covers no ground");
});
