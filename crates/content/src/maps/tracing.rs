//! Traces the outlines of the solid tiles of a grid.

use holdthreat_navmesh::Contour;

/// Passes `take` each outline of the tiles for which `is_solid` holds, given the column and the row from the
/// south. Corners are in tiles. An outline runs anticlockwise around solid tiles, and clockwise around a hole.
pub(super) fn trace<E>(
    [width, height]: [usize; 2],
    is_solid: impl Fn(usize, usize) -> bool,
    mut take: impl FnMut(Contour) -> Result<(), E>,
) -> Result<(), E> {
    const EAST: [i32; 2] = [1, 0];
    let is_solid = |[x, y]: [i32; 2]| {
        (x as usize) < width && (y as usize) < height && is_solid(x as usize, y as usize)
    };
    // Every outline runs east under at least one tile, so those edges tell which have been traced.
    let mut is_traced = vec![false; width * height];
    for tile in 0..width * height {
        let start = [tile % width, tile / width].map(|it| it as i32);
        if is_traced[tile] || !is_solid(start) || is_solid([start[0], start[1] - 1]) {
            continue;
        }
        let (mut at, mut way, mut outline) = (start, EAST, Vec::new());
        while outline.is_empty() || (at, way) != (start, EAST) {
            if way == EAST {
                is_traced[at[1] as usize * width + at[0] as usize] = true;
            }
            at = [at[0] + way[0], at[1] + way[1]];
            let (left, right) = ([-way[1], way[0]], [way[1], -way[0]]);
            let is_solid_ahead = |side: [i32; 2]| {
                is_solid([0, 1].map(|axis| at[axis] + (way[axis] + side[axis]).min(0)))
            };
            let next = if !is_solid_ahead(left) {
                left
            } else if is_solid_ahead(right) {
                right
            } else {
                way
            };
            outline.extend((next != way).then_some(at));
            way = next;
        }
        take(outline)?;
    }
    Ok(())
}
