//! A checkpoint: the sample count, the weights and Adam's moments. It holds no positions.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rookery::internal::eval::nnue::threats::THREAT_FEATURES;
use rookery::internal::platform::FileFormat;

use super::inputs::THREAT_ROWS;
use super::model::Model;
use super::tile::Tile;
use crate::files::write_atomically;

const FORMAT: FileFormat = FileFormat { magic: *b"ROOKDIST", version: 2, name: "distillation checkpoint" };

/// Checksums of what a run's network names as its origin, which must therefore stay the same.
#[derive(Clone, Copy, Default)]
pub struct Sources {
    /// The checksum of the first network, or zero.
    pub start: u32,
    /// The checksum of the teacher, or of the names of those who labelled `--data`.
    pub teacher: u32,
}

impl Sources {
    fn bytes(self) -> Vec<u8> {
        [self.start, self.teacher].map(u32::to_le_bytes).concat()
    }
}

pub fn save(path: &Path, model: &mut Model, sources: Sources, samples: u64) -> Result<()> {
    let numbers: Vec<_> =
        model.state(THREAT_ROWS).into_iter().flatten().map(|number| number.to_le_bytes()).collect();
    write_atomically(
        path,
        &FORMAT.encode(&[&shape(model), &sources.bytes(), &samples.to_le_bytes(), numbers.as_flattened()]),
    )
}

/// Fills a model of the same shape, and returns the samples that it has learnt from.
pub fn load(path: &Path, model: &mut Model, sources: Sources) -> Result<u64> {
    let bytes = fs::read(path)?;
    let rest = FORMAT.decode(&bytes)?.strip_prefix(&shape(model)[..]);
    let rest = rest.with_context(|| of_another_run("--width or --king-buckets"))?;
    let rest = rest.strip_prefix(&sources.bytes()[..]);
    let rest = rest.with_context(|| of_another_run("--start, --teacher or labeller of --data"))?;
    let (samples, numbers) = rest.split_first_chunk().ok_or_else(FileFormat::damaged)?;
    // Version 1 has no pawn pairs, so theirs stay as the model began.
    let state = model.state(if FORMAT.version_of(&bytes)? == 1 { THREAT_FEATURES } else { THREAT_ROWS });
    ensure!(
        state.iter().map(|part| size_of_val(*part)).sum::<usize>() == numbers.len(),
        FileFormat::damaged()
    );
    for (number, bytes) in state.into_iter().flatten().zip(numbers.as_chunks().0) {
        *number = f32::from_le_bytes(*bytes);
    }
    model.tiles.iter_mut().for_each(Tile::quantise);
    Ok(u64::from_le_bytes(*samples))
}

fn of_another_run(flags: &str) -> String {
    format!("it is of a run with another {flags}; give that run's flags to go on, or choose another --output")
}

fn shape(model: &Model) -> Vec<u8> {
    [&(model.width() as u16).to_le_bytes()[..], &model.king_buckets.0].concat()
}
