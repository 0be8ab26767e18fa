//! A run's state on disk: how far it has got, and the model with the optimiser's means.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rookery::platform::Envelope;

use super::model::Model;
use super::tile::Work;
use crate::files::write_atomically;

const ENVELOPE: Envelope = Envelope { magic: *b"ROOKTRAI", version: 1, name: "training checkpoint" };

/// The numbers that must stay the same for a run to go on where it was in its schedule.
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
    write_atomically(
        path,
        &ENVELOPE.seal(&[&header(plan, model), &seen.to_le_bytes(), numbers.as_flattened()]),
    )
}

/// Fills a model of the right shape, and returns the samples that it has seen.
pub fn load(path: &Path, plan: Plan, model: &mut Model) -> Result<u64> {
    let bytes = fs::read(path)?;
    let rest = ENVELOPE.open(&bytes)?.strip_prefix(&header(plan, model)[..]);
    let rest = rest.context("it is of a run with other positions or settings; delete it to start afresh")?;
    let (seen, numbers) = rest.split_first_chunk().ok_or_else(Envelope::damaged)?;
    let state = model.state();
    ensure!(state.iter().map(|part| size_of_val(*part)).sum::<usize>() == numbers.len(), Envelope::damaged());
    for (number, bytes) in state.into_iter().flatten().zip(numbers.as_chunks().0) {
        *number = f32::from_le_bytes(*bytes);
    }
    model.perform(Work::Merge);
    Ok(u64::from_le_bytes(*seen))
}

fn header(plan: Plan, model: &Model) -> Vec<u8> {
    let Plan { corpus, goal, rate, result_share, first_weights } = plan;
    let numbers = [corpus.into(), goal, rate.to_bits(), result_share.to_bits(), first_weights];
    [&(model.width() as u16).to_le_bytes()[..], &model.zones.0, numbers.map(u64::to_le_bytes).as_flattened()]
        .concat()
}
