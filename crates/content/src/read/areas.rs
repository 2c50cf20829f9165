//! Reads area effects: their shape, placement and timing, and who must be in them.

use holdthreat_engine::defs::{Area, Repeat};
use holdthreat_engine::{Heading, Shape, limits};

use super::compound::{OneOrMany, short_for};
use super::effects::Effects;
use super::form::{Keys, Record};
use super::numbers::{Degrees, METRES, Number, PERIOD, Places, SIZE, TIME, Whole};
use super::words::{Flag, word};

pub(crate) const AREA: Record<Area> = Record::new("area", "an area", |keys, area| {
    area.shape = shape(keys).unwrap_or(area.shape);
    area.hits = keys.get(
        "hits",
        word(),
        "Which side the area hits. Unless set, this is inferred from the first effect.",
    );
    keys.set(
        "max_targets",
        &mut area.max_targets,
        Whole(1, limits::AREA_TARGETS),
        "The target cap. The units nearest to the area's centre are hit first.",
    );
    keys.set(
        "telegraph",
        &mut area.telegraph,
        Flag,
        "Whether a harmful area is placed and shown when the cast starts, so that it can \
         be dodged.",
    );
    keys.set(
        "delay",
        &mut area.delay,
        TIME,
        "The delay between the end of the cast and the first hit. The area is shown \
         meanwhile.",
    );
    keys.set(
        "lingers",
        &mut area.lingers,
        TIME,
        "How long the area stays on the ground after it lands, as for a void zone.",
    );
    keys.set(
        "trap",
        &mut area.trap,
        Flag,
        "Whether the area is a trap: it stays hidden, and is removed once it has hit \
         someone.",
    );
    keys.ensure(
        !area.trap || area.lingers > 0,
        "trap",
        "a trap needs `lingers`, to say how long it lies in wait",
    );
    area.every = if area.trap { 100 } else { area.every };
    keys.set("every", &mut area.every, PERIOD, "The time between hits while the area `lingers`.");
    keys.ensure(
        !keys.has("every") || area.lingers > 0,
        "every",
        "`every` does nothing unless the area `lingers`",
    );
    keys.ensure(
        area.lingers == 0 || area.lingers >= area.every,
        "lingers",
        "it would be gone before it struck again; shorten `every`",
    );
    placement(keys, area);
    victims(keys, area);
});

/// Reads the keys that say where an area goes, and how it moves.
fn placement(keys: &mut Keys, area: &mut Area) {
    keys.set(
        "at",
        &mut area.at,
        Places,
        "A point, a named place or a list of them, with one area at each. Cones and lines start \
         there. Unless set, the area is on the target, or points at it.",
    );
    area.pick = keys.get(
        "pick",
        Whole(1, 64),
        "With `at`: uses only this many of the places, chosen at random.",
    );
    area.facing = keys.get(
        "facing",
        Degrees,
        "The direction that the area points in, in degrees anticlockwise from east. Unless set, \
         towards the target, or where the caster faces.",
    );
    keys.set(
        "turn",
        &mut area.turns,
        OneOrMany(Degrees, 16),
        "Degrees that are added to the area's direction: 180 is a tail swipe. A list gives one \
         area for each angle.",
    );
    keys.set(
        "follows",
        &mut area.follows,
        Flag,
        "Until it lands, a circle or a ring stays on its target, and a cone or a line keeps \
         pointing at it.",
    );
    area.chases = keys.get("chases", Number(0.1, 100.0), "Makes the area move after its target at this many metres per second, for as long as it \
         exists.").map(|speed| speed as f32);
    area.repeat = keys.get(
        "repeat",
        REPEAT,
        "Makes the area land several times. Each landing is shown `delay` before it hits.",
    );

    keys.ensure(!area.turns.is_empty(), "turn", "`turn` needs at least one angle");
    keys.ensure(!keys.has("at") || !area.at.is_empty(), "at", "`at` needs at least one place");
    keys.ensure(
        area.pick.is_none_or(|pick| pick as usize <= area.at.len()),
        "pick",
        "`pick` is more than the places in `at`",
    );
    let is_pinned =
        if area.shape.is_frontal() { area.facing.is_some() } else { !area.at.is_empty() };
    keys.ensure(
        !(area.follows && is_pinned),
        "follows",
        "an area that `at` or `facing` fixes cannot follow its target",
    );
    keys.ensure(
        !area.follows || area.chases.is_none(),
        "chases",
        "an area `follows` or `chases`, not both",
    );
    keys.ensure(
        area.chases.is_none() || !area.shape.is_frontal(),
        "chases",
        "a cone, an arc or a line cannot chase; use `follows`",
    );
}

/// Reads the keys that say who an area hits, and who should be in it.
fn victims(keys: &mut Keys, area: &mut Area) {
    keys.set("split", &mut area.split, Flag, "Divides the area's damage and healing among the units that it hits, as a stack marker does.");
    keys.set(
        "needs",
        &mut area.needs,
        Whole(0, limits::AREA_TARGETS),
        "Makes the area a tower: if it lands on fewer units than this, `unmet` happens.",
    );
    keys.set("unmet", &mut area.unmet, Effects, "The effects that happen if the area lands on fewer than `needs`. Their target is the caster.");
    keys.set(
        "gaze",
        &mut area.gaze,
        Flag,
        "Makes the area hit only units that face the caster, within 90 degrees either way. With \
         `at` or `follows`, it hits those that face its centre.",
    );
    keys.ensure(
        area.needs == 0 || keys.has("unmet"),
        "needs",
        "`needs` does nothing without `unmet`",
    );
    keys.ensure(
        keys.has("needs") || !keys.has("unmet"),
        "unmet",
        "`unmet` needs `needs`, to say how many must stand in it",
    );
    keys.ensure(area.needs <= area.max_targets, "needs", "`needs` is more than `max_targets`");
}

const REPEAT: Record<Repeat> = Record::new("repeat", "a repeat", |keys, repeat| {
    keys.need("count", &mut repeat.count, Whole(1, 1000), "How many times the area lands in all.");
    keys.need("every", &mut repeat.every, PERIOD, "The time between two landings.");
    keys.set(
        "turn",
        &mut repeat.turn,
        Degrees,
        "The degrees by which the area turns each time, anticlockwise.",
    );
    keys.set(
        "advance",
        &mut repeat.advance,
        METRES,
        "How far the area moves each time, in the direction that it points in.",
    );
});

fn shape(keys: &mut Keys) -> Option<Shape> {
    const CIRCLE: Record<f32> = Record::new("circle", "a circle", |keys, radius| {
        keys.need("radius", radius, SIZE, "The circle's radius.")
    });
    const RING: Record<(f32, f32)> = Record::new("ring", "a ring", |keys, (inner, outer)| {
        keys.need("inner", inner, METRES, "The radius of the safe middle.");
        keys.need("outer", outer, SIZE, "The ring's outer radius.");
        keys.ensure(inner < outer, "inner", "`inner` must be less than `outer`");
    });
    const CONE: Record<(f32, f64)> = Record::new("cone", "a cone", |keys, (radius, angle)| {
        keys.need("radius", radius, SIZE, "The cone's length.");
        keys.need("angle", angle, Number(1.0, 359.0), "The cone's full angle, in degrees.");
    });
    const LINE: Record<(f32, f32)> = Record::new("line", "a line", |keys, (length, width)| {
        keys.need("length", length, SIZE, "The line's length.");
        keys.need("width", width, SIZE, "The line's full width.");
    });
    const BOX: Record<(f32, f32)> =
        Record::new("rectangle", "a rectangle or a cross", |keys, (length, width)| {
            keys.need(
                "length",
                length,
                SIZE,
                "The full length, in the direction that the area points in.",
            );
            keys.need("width", width, SIZE, "The full width.");
        });
    const ARC: Record<(f32, f32, f64)> =
        Record::new("arc", "an arc", |keys, (inner, outer, angle)| {
            keys.need("inner", inner, METRES, "The radius of the safe middle.");
            keys.need("outer", outer, SIZE, "The arc's outer radius.");
            keys.need("angle", angle, Number(1.0, 359.0), "The arc's full angle, in degrees.");
            keys.ensure(inner < outer, "inner", "`inner` must be less than `outer`");
        });
    let circle = keys.get(
        "circle",
        short_for(SIZE, |radius| radius, CIRCLE),
        "A circle of this radius around the target.",
    );
    let ring = keys.get("ring", RING, "A ring (a doughnut) around the target.");
    let cone = keys.get("cone", CONE, "A cone from the caster towards the target.");
    let line = keys.get("line", LINE, "A rectangle from the caster towards the target.");
    let rectangle = keys.get("rectangle", BOX, "A rectangle centred on the target.");
    let cross = keys.get("cross", BOX, "Two rectangles at right angles, centred on the target.");
    let arc = keys.get("arc", ARC, "A part of a ring around the caster, towards the target.");
    keys.one_of(&["circle", "ring", "cone", "line", "rectangle", "cross", "arc"], "a shape");
    (circle.map(|radius| Shape::Circle { radius }))
        .or(ring.map(|(inner, outer)| Shape::Ring { inner, outer }))
        .or(cone.map(|(radius, angle)| Shape::cone(radius, angle as f32)))
        .or(line.map(|(length, width)| Shape::Line { length, width }))
        .or(rectangle.map(|(length, width)| Shape::Rectangle { length, width }))
        .or(cross.map(|(length, width)| Shape::Cross { length, width }))
        .or(arc.map(|(inner, outer, angle)| Shape::Arc {
            inner,
            outer,
            edge: Heading::from_degrees(angle as f32 / 2.0),
        }))
}
