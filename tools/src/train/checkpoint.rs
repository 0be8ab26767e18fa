//! A checkpoint: the run's settings, the sample count, the weights and Adam's moments.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rookery::platform::FileFormat;

use super::model::Model;
use super::tile::Work;
use crate::files::write_atomically;

const FORMAT: FileFormat = FileFormat { magic: *b"ROOKTRAI", version: 1, name: "training checkpoint" };

/// The settings that must stay the same for a run to be resumed.
#[derive(Clone, Copy)]
pub struct Plan {
    /// The checksum of the positions, in their order.
    pub corpus: u32,
    /// The samples to learn from in all.
    pub goal: u64,
    pub rate: f64,
    pub result_share: f64,
    /// The starting network's checksum, or else the seed.
    pub first_weights: u64,
}

pub fn save(path: &Path, plan: Plan, model: &mut Model, seen: u64) -> Result<()> {
    let numbers: Vec<_> = model.state().into_iter().flatten().map(|number| number.to_le_bytes()).collect();
    let header = header_fields(plan, model).map(|(_, bytes)| bytes).concat();
    write_atomically(path, &FORMAT.encode(&[&header, &seen.to_le_bytes(), numbers.as_flattened()]))
}

/// Fills a model of the right shape, and returns the samples that it has seen.
pub fn load(path: &Path, plan: Plan, model: &mut Model) -> Result<u64> {
    let bytes = fs::read(path)?;
    let mut rest = FORMAT.decode(&bytes)?;
    for (name, field) in header_fields(plan, model) {
        let refusal = || format!("it is of a run that differs in {name}; delete it to start afresh");
        rest = rest.strip_prefix(&field[..]).with_context(refusal)?;
    }
    let (seen, numbers) = rest.split_first_chunk().ok_or_else(FileFormat::damaged)?;
    let state = model.state();
    ensure!(
        state.iter().map(|part| size_of_val(*part)).sum::<usize>() == numbers.len(),
        FileFormat::damaged()
    );
    for (number, bytes) in state.into_iter().flatten().zip(numbers.as_chunks().0) {
        *number = f32::from_le_bytes(*bytes);
    }
    model.perform(Work::Merge);
    Ok(u64::from_le_bytes(*seen))
}

/// Each field of the header: its name in an error message, and its bytes.
fn header_fields(plan: Plan, model: &Model) -> [(&'static str, Vec<u8>); 7] {
    let bytes = |number: u64| number.to_le_bytes().to_vec();
    [
        ("its width", (model.width() as u16).to_le_bytes().to_vec()),
        ("its king buckets", model.king_buckets.0.to_vec()),
        ("its positions or their order", bytes(plan.corpus.into())),
        ("--epochs", bytes(plan.goal)),
        ("--rate", bytes(plan.rate.to_bits())),
        ("--result-share", bytes(plan.result_share.to_bits())),
        ("--start or --seed", bytes(plan.first_weights)),
    ]
}
