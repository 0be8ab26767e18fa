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
pub type Plan = [u64; 5];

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
    [&(model.width() as u16).to_le_bytes()[..], &model.zones.0, plan.map(u64::to_le_bytes).as_flattened()]
        .concat()
}
