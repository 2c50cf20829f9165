//! Unions, offsets and intersections of polygons.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::angle::Angle;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::mesh::int::outline::offset::IntOutlineOffset;
use i_overlay::mesh::int::style::{IntLineJoin, IntOutlineStyle};
use i_overlay::vector::edge::{SUBJ_LEFT, SUBJ_RIGHT};

use crate::vector::{Vector, between, cross, side};

/// A closed outline. It runs anticlockwise around an area, and clockwise around a hole in one.
pub type Contour = Vec<Vector>;

/// The outlines of the area that any of `contours` covers. They cross nowhere, and their order and
/// first corners depend only on that area.
pub fn union(contours: &[Contour]) -> Vec<Contour> {
    let mut outlines =
        flatten(overlay(contours, &[]).overlay(OverlayRule::Subject, FillRule::NonZero));
    for outline in &mut outlines {
        let first = (0..outline.len()).min_by_key(|&index| outline[index]);
        outline.rotate_left(first.unwrap_or(0));
    }
    outlines.sort_unstable();
    outlines
}

/// The area of `contours`, grown by `millimetres` on every side. Right angles stay square.
pub fn inflate(contours: &[Contour], millimetres: i32) -> Vec<Contour> {
    /// Corners that are sharper than 80 degrees are cut off.
    const SHARPEST: Angle = Angle::from_bits(u32::MAX / 360 * 80);
    let shapes = overlay(contours, &[]).overlay(OverlayRule::Subject, FillRule::NonZero);
    let style = IntOutlineStyle::new(millimetres).line_join(IntLineJoin::Miter(SHARPEST));
    flatten(shapes.outline(&style).unwrap_or_default())
}

/// The area that a contour encloses. It is negative if the contour runs clockwise.
pub fn signed_area(contour: &[Vector]) -> f64 {
    let from_first = |point| between(contour[0], point);
    edges(contour).map(|(a, b)| cross(from_first(a), from_first(b)) as f64 / 2.0).sum()
}

/// Whether `point` is in the area of `contours`.
pub(crate) fn contains(contours: &[Contour], point: Vector) -> bool {
    let winding = |(a, b): (Vector, Vector)| match (a[1] <= point[1], b[1] <= point[1]) {
        (true, false) => i32::from(side(a, b, point) > 0),
        (false, true) => -i32::from(side(a, b, point) < 0),
        _ => 0,
    };
    contours.iter().flat_map(|contour| edges(contour)).map(winding).sum::<i32>() != 0
}

/// A piece of the ground's outline, or of a door's outline on the ground.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Border {
    pub(crate) ends: [Vector; 2],
    /// Whether there is walkable ground to its left, and to its right.
    pub(crate) has_ground: [bool; 2],
}

/// The borders of what `obstacles` leave of `ground`, and of the `doors` on that. They meet only at
/// their ends, and are sorted.
pub(crate) fn borders(ground: Contour, obstacles: &[Contour], doors: &[Contour]) -> Vec<Border> {
    let ground = overlay(&[ground], obstacles).overlay(OverlayRule::Difference, FillRule::NonZero);
    let pieces = overlay(&flatten(ground), doors).build_separate_vectors(FillRule::NonZero);
    let borders = pieces.iter().map(|piece| Border {
        ends: [piece.a, piece.b].map(|end| [end.x, end.y]),
        has_ground: [SUBJ_LEFT, SUBJ_RIGHT].map(|side| piece.fill & side != 0),
    });
    let mut borders: Vec<_> = borders.filter(|border| border.has_ground != [false; 2]).collect();
    borders.sort_unstable();
    borders
}

fn edges(contour: &[Vector]) -> impl Iterator<Item = (Vector, Vector)> {
    contour.iter().copied().zip(contour.iter().copied().cycle().skip(1))
}

fn overlay(subject: &[Contour], clip: &[Contour]) -> Overlay<i32> {
    let mut overlay = Overlay::new(subject.iter().chain(clip).map(Vec::len).sum());
    for (contours, role) in [(subject, ShapeType::Subject), (clip, ShapeType::Clip)] {
        for contour in contours {
            overlay.add_path_iter(contour.iter().map(|&[x, y]| IntPoint::new(x, y)), role);
        }
    }
    overlay
}

fn flatten(shapes: Vec<Vec<Vec<IntPoint<i32>>>>) -> Vec<Contour> {
    let contours = shapes.into_iter().flatten();
    contours.map(|contour| contour.into_iter().map(|point| [point.x, point.y]).collect()).collect()
}
