//! Decodes the tiles of a layer, in each of Tiled's encodings and compressions.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::format::{Data, Layer};
use crate::limits;
use crate::maps::ground::check_size;

/// Decodes layers, and counts their tiles so that no small file can ask for endless work.
#[derive(Default)]
pub(super) struct Decoder {
    tiles: usize,
}

impl Decoder {
    /// Passes `visit` the column, the row from the top and the global id of each tile of `layer`.
    pub(super) fn for_each_tile(
        &mut self,
        layer: &Layer,
        mut visit: impl FnMut([i64; 2], u32) -> Result<(), String>,
    ) -> Result<(), String> {
        let whole = layer.data.iter().filter(|data| !data.0.trim().is_empty());
        let whole = whole.map(|data| ([0, 0], [layer.width, layer.height], data));
        let chunks = layer
            .chunks
            .iter()
            .map(|it| ([it.x, it.y].map(i64::from), [it.width, it.height], &it.data));
        for ([left, top], size, data) in whole.chain(chunks) {
            let in_layer = |cause| format!("in layer `{}`, {cause}", layer.name);
            let [width, height] = check_size(size).map_err(in_layer)?;
            self.tiles += width * height;
            if self.tiles > 16 * limits::MAP_SIDE * limits::MAP_SIDE {
                return Err("its layers have too many tiles in all".into());
            }
            for (row, y) in
                decode(layer, data, width * height).map_err(in_layer)?.chunks(width).zip(top..)
            {
                row.iter()
                    .zip(left..)
                    .filter(|it| *it.0 != 0)
                    .try_for_each(|(&gid, x)| visit([x, y], gid))?;
            }
        }
        Ok(())
    }
}

/// Decodes exactly `count` tiles. It never reads more than one past those, however far the data would expand.
fn decode(layer: &Layer, data: &Data, count: usize) -> Result<Vec<u32>, String> {
    let tiles: Vec<u32> = match layer.encoding.as_str() {
        "" | "csv" => {
            let numbers =
                data.0.trim_end().split_terminator(',').take(count + 1).map(|it| it.trim().parse());
            numbers.collect::<Result<_, _>>().map_err(|_| "a tile is not a number")?
        }
        "base64" => {
            let packed = STANDARD.decode(data.0.split_ascii_whitespace().collect::<String>());
            let packed = packed.map_err(|error| format!("the base64 is damaged: {error}"))?;
            let mut bytes = Vec::new();
            let read = unpack(&layer.compression, &packed)?
                .take(4 * count as u64 + 4)
                .read_to_end(&mut bytes);
            read.map_err(|error| format!("the {} data is damaged: {error}", layer.compression))?;
            bytes.as_chunks().0.iter().map(|&tile| u32::from_le_bytes(tile)).collect()
        }
        other => return Err(format!("the encoding `{other}` is not `csv` or `base64`")),
    };
    match tiles.len() {
        found if found == count => Ok(tiles),
        found if found < count => {
            Err(format!("there are {found} tiles, and its size says {count}"))
        }
        _ => Err(format!("there are more than the {count} tiles that its size says")),
    }
}

fn unpack<'a>(compression: &str, packed: &'a [u8]) -> Result<Box<dyn Read + 'a>, String> {
    Ok(match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(packed)
                .map_err(|error| format!("the zstd data is damaged: {error}"))?,
        ),
        other => return Err(format!("the compression `{other}` is not `zlib`, `gzip` or `zstd`")),
    })
}
