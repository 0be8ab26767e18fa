//! `tune`: Texel tuning of the classical weights on labelled positions, through the evaluation's own trace.

mod model;
mod sample;
mod source;

use std::collections::BTreeSet;
use std::convert::identity;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rookery::internal::cli::{Force, Progress, terminal};
use rookery::internal::client::StopFlag;
use rookery::internal::eval::classical::Weights;
use rookery::internal::platform::Output;

use self::model::Model;
use self::sample::Sample;
use crate::adam::{self, Adam};
use crate::data;

const BATCH: usize = 8192;
/// One position in this many is kept out of the fit, to show whether it generalises.
const HELD_OUT: usize = 25;

#[derive(Args)]
pub struct Options {
    /// Folder of chunks from datagen
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Rust file to write; the built-in weights are src/eval/classical/tuned.rs
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Use at most this many positions; each takes about 400 bytes
    #[arg(long, default_value_t = 20_000_000)]
    positions: usize,
    /// Passes over the positions
    #[arg(long, default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// The first steps' size in centipawns; it falls to zero
    #[arg(long, default_value_t = 3.0)]
    rate: f32,
    /// The share of the game's result in a label; the rest is the labeller's score
    #[arg(long, default_value_t = 0.2)]
    result_share: f32,
    /// How strongly weights other than material are drawn to zero
    #[arg(long, default_value_t = 2e-10)]
    shrinkage: f32,
    /// Start from zero, not from the built-in weights
    #[arg(long)]
    from_zero: bool,
}

pub fn run(options: &Options, stop: &StopFlag) -> Result<()> {
    ensure!((0.0..=1.0).contains(&options.result_share), "--result-share must be from 0 to 1");
    ensure!((0.0..=100.0).contains(&options.rate), "--rate must be from 0 to 100");
    ensure!((0.0..=1.0).contains(&options.shrinkage), "--shrinkage must be from 0 to 1");
    let mut output = Output::claim(&options.output, "weights", options.force.is_given, source::judge)?;
    let (mut samples, labellers) = load(options, stop)?;
    if stop.is_raised() {
        return Ok(());
    }
    ensure!(samples.len() >= HELD_OUT, "{} has too few positions to tune on", options.data.display());
    // Split before shuffling, so that no game is on both sides.
    let held_out = samples.split_off(samples.len() - samples.len() / HELD_OUT);
    let mut model = Model::new(&if options.from_zero { Weights::ZERO } else { Weights::default() });
    let loss_before = model.loss(&held_out);
    fit(&mut model, &mut samples, &held_out, options, stop);
    model.centre_tables(&samples);

    let (fitted, unseen) = (model.loss(&samples), model.loss(&held_out));
    ensure!(
        unseen < loss_before,
        "nothing written: the held-out loss rose from {loss_before:.6} to {unseen:.6}"
    );
    let labellers = Vec::from_iter(labellers).join(", ");
    output.write(source::write(&model.weights(), samples.len(), &labellers))?;
    terminal::print(format_args!("Fitted {} positions: loss {fitted:.6}", samples.len()))?;
    Ok(terminal::print(format_args!("Held out {}: loss {unseen:.6}, was {loss_before:.6}", held_out.len()))?)
}

/// The samples, and the engines that labelled them.
fn load(options: &Options, stop: &StopFlag) -> Result<(Vec<Sample>, BTreeSet<String>)> {
    let chunks = data::list_chunks(&options.data)?;
    let progress = Progress::new(chunks.len() as u64, "chunks");
    let (mut samples, mut labellers) = (Vec::new(), BTreeSet::new());
    for (done, path) in (1..).zip(&chunks) {
        if samples.len() >= options.positions || stop.is_raised() {
            break;
        }
        let chunk = data::read_chunk(path)?;
        let usable =
            chunk.records.iter().filter_map(|record| Sample::from_record(record, options.result_share));
        samples.extend(usable.take(options.positions - samples.len()));
        labellers.insert(chunk.provenance.labeller.name);
        progress.update(done, "tracing");
    }
    Ok((samples, labellers))
}

fn fit(model: &mut Model, samples: &mut [Sample], held_out: &[Sample], options: &Options, stop: &StopFlag) {
    let progress = Progress::new(options.epochs.into(), "epochs");
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut adam = Adam::new(model.parameters.as_flattened().len());
    let (mut steps_taken, steps) = (0, samples.len().div_ceil(BATCH) as u64 * u64::from(options.epochs));
    for epoch in 1..=options.epochs {
        samples.shuffle(&mut random);
        for batch in samples.chunks(BATCH) {
            if stop.is_raised() {
                return;
            }
            let rate = options.rate * adam::schedule(steps_taken, steps);
            let gradient = model.gradient(batch, options.shrinkage);
            adam.step(
                model.parameters.as_flattened_mut(),
                gradient.as_flattened(),
                rate,
                steps_taken,
                identity,
            );
            steps_taken += 1;
        }
        progress.update(epoch.into(), format_args!("held-out loss {:.6}", model.loss(held_out)));
    }
}
