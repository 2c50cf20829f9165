//! Reads the `.map` files of the Moving AI pathfinding benchmarks: a header, and a letter for each tile.

use super::ground::{Ground, Polygons, check_size};
use super::tracing::trace;
use crate::read::outlines::PER_TILE;

pub(super) fn read(text: &str) -> Result<Ground, String> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let header: Vec<_> = lines.by_ref().take_while(|&line| line != "map").take(8).collect();
    let side = |key: &str| {
        let value = header.iter().find_map(|line| line.strip_prefix(key)?.trim().parse().ok());
        value.ok_or(format!("its header has no `{key}`"))
    };
    let [width, height] = check_size([side("width")?, side("height")?])?;
    let rows: Vec<_> = lines.take(height + 1).map(str::as_bytes).collect();
    if let Some(row) = rows.iter().position(|row| row.len() != width) {
        return Err(format!(
            "row {} has {} tiles, and its header says {width}",
            row + 1,
            rows[row].len()
        ));
    } else if rows.len() != height {
        return Err(format!("it does not have the {height} rows that its header says"));
    }
    let mut walls = Polygons::default();
    let is_solid = |x: usize, y: usize| !matches!(rows[height - 1 - y][x], b'.' | b'G' | b'S');
    trace([width, height], is_solid, |outline| {
        walls.add(outline.into_iter().map(|corner| corner.map(|it| it * PER_TILE)).collect())
    })?;
    Ok(Ground { size: [width as f64, height as f64], walls: walls.encode()?, ..Ground::default() })
}
