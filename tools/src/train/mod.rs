//! `train`: fits a single-layer network (format version 1) to labelled positions.

mod checkpoint;
mod corpus;
mod model;
mod quantise;
mod tile;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rookery::client::StopFlag;
use rookery::eval::nnue::features::KingBuckets;
use rookery::eval::nnue::{Head, MAX_WIDTH, Network};

use self::corpus::Corpus;
use self::model::Model;
use self::tile::LANES;
use crate::console::{self, Progress};
use crate::sample::{SCORE_PER_OUTPUT, Sample};
use crate::share::parse_share;
use crate::{adam, files, king_buckets, workers};

const BATCH: usize = 16_384;
/// Warm-up: the learning rate rises over these first steps, while Adam's moments are still noisy.
const WARM_UP_STEPS: f32 = 100.0;
/// The most work that a power cut can cost.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(120);

#[derive(Args)]
pub struct Options {
    /// Folders of chunks from datagen; each position takes 32 bytes of memory
    #[arg(long, value_name = "DIR", required = true, num_args = 1..)]
    data: Vec<PathBuf>,
    /// The network to write. A run goes on from the file of this name and .checkpoint
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Go on from this network, in its shape
    #[arg(long, value_name = "FILE", conflicts_with_all = ["width", "king_buckets"])]
    start: Option<PathBuf>,
    /// The share of the starting network in the result, which keeps what other positions taught it
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = parse_share)]
    #[arg(requires = "start", conflicts_with_all = ["width", "king_buckets"])]
    start_share: f64,
    /// Hidden neurons for each side, a multiple of 64
    #[arg(long, default_value_t = 512, value_parser = parse_width)]
    width: usize,
    /// Sets of input weights, of which the own king's square chooses one: 1, 2, 4, 8 or 16
    #[arg(long, alias = "king-zones", value_name = "N", default_value = "4", value_parser = king_buckets::parse)]
    king_buckets: KingBuckets,
    /// Passes over the positions
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..=100_000))]
    epochs: u32,
    /// The first learning rate; it falls to zero
    #[arg(long, default_value_t = 0.003, value_parser = adam::parse_rate)]
    rate: f64,
    /// The share of the game's result in a label; the rest is the labeller's score
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = parse_share)]
    result_share: f64,
    /// The engine's evaluation for 140 of the labeller's centipawns [default: the starting network's, or 140]
    #[arg(long, value_parser = value_parser!(u16).range(1..))]
    scale: Option<u16>,
    /// Cores to use; more than the width over 64 gain little
    #[arg(long, default_value_t = workers::all_cores())]
    threads: NonZeroUsize,
    /// Decides the first weights
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Options {
    fn checkpoint(&self) -> PathBuf {
        self.output.with_added_extension("checkpoint")
    }
}

fn parse_width(text: &str) -> Result<usize> {
    let width: usize = text.parse()?;
    ensure!(Network::allows_width(width), "expected a multiple of {LANES} up to {MAX_WIDTH}");
    Ok(width)
}

pub fn run(options: &Options, stop: &StopFlag) -> Result<()> {
    files::check_network_output(&options.output, options.start.as_deref())?;
    rayon::ThreadPoolBuilder::new().num_threads(options.threads.get()).build()?.install(|| {
        let mut training = Training::new(options)?;
        training.train(stop)?;
        training.finish()
    })
}

struct Training<'a> {
    options: &'a Options,
    model: Model,
    corpus: Corpus,
    held_out: Vec<Sample>,
    start: Option<Network>,
    plan: checkpoint::Plan,
    /// The samples that the model has learnt from, and will have at the end.
    seen: u64,
    goal: u64,
}

impl<'a> Training<'a> {
    fn new(options: &'a Options) -> Result<Self> {
        let start = options.start.as_deref().map(files::read_network).transpose()?;
        let mut model = match &start {
            Some(network) => Model::from_network(network)?,
            None => Model::random(
                options.width,
                options.king_buckets,
                &mut Xoshiro256PlusPlus::seed_from_u64(options.seed),
            ),
        };
        let corpus = Corpus::load(&options.data, options.result_share as f32)?;
        let (held_out, goal) =
            (corpus.held_out(&model.king_buckets), corpus.positions() * u64::from(options.epochs));
        let plan = checkpoint::Plan {
            corpus: corpus.checksum,
            goal,
            rate: options.rate,
            result_share: options.result_share,
            first_weights: start.as_ref().map_or(options.seed, |network| network.checksum.into()),
        };
        let path = options.checkpoint();
        let resumed = path.exists().then(|| checkpoint::load(&path, plan, &mut model));
        let seen = resumed.transpose().with_context(|| path.display().to_string())?.unwrap_or(0);
        Ok(Self { options, model, corpus, held_out, start, plan, seen, goal })
    }

    fn train(&mut self, stop: &StopFlag) -> Result<()> {
        let mut progress = Progress::new(self.goal, "samples").resumed_at(self.seen);
        let (start, seen_at_start, mut last_saved) = (Instant::now(), self.seen, Instant::now());
        let (mut loss, mut held_out_loss) = (None, self.held_out_loss());
        while self.seen < self.goal && !stop.is_raised() {
            let steps_taken = self.seen / BATCH as u64;
            let warm_up = ((steps_taken + 1) as f32 / WARM_UP_STEPS).min(1.0);
            let batch_loss = self.model.learn(&self.corpus.batch(self.seen, BATCH, &self.model.king_buckets));
            self.model
                .step(self.options.rate as f32 * warm_up * adam::schedule(self.seen, self.goal), steps_taken);
            self.seen += BATCH as u64;
            if last_saved.elapsed() >= CHECKPOINT_INTERVAL {
                self.save_checkpoint()?;
                (held_out_loss, last_saved) = (self.held_out_loss(), Instant::now());
            }
            let loss = *loss.insert(loss.map_or(batch_loss, |loss| loss + (batch_loss - loss) / 64.0));
            let speed = (self.seen - seen_at_start) as f64 / start.elapsed().as_secs_f64();
            progress.update(
                self.seen,
                format_args!("loss {loss:.6}, held out {held_out_loss:.6}, {speed:.0} a second"),
            );
        }
        let speed = (self.seen - seen_at_start) as f64 / start.elapsed().as_secs_f64();
        drop(progress);
        self.save_checkpoint()?;
        Ok(console::print(format_args!(
            "Trained on {} samples, {speed:.0} a second",
            self.seen - seen_at_start
        ))?)
    }

    fn finish(mut self) -> Result<()> {
        if self.seen < self.goal {
            return Ok(console::print("Stopped. The same command goes on from here.")?);
        }
        let labellers = Vec::from_iter(self.corpus.labellers.iter().cloned()).join(", ");
        let mut origin = format!("{} positions labelled by {labellers}", self.corpus.positions());
        if let Some(start) = &self.start {
            self.model.blend(&Model::from_network(start)?, self.options.start_share as f32);
            origin = format!("{}, then {origin}", start.origin);
        }
        let usual_scale = match self.start.as_ref().map(|start| &start.head) {
            Some(Head::SingleLayer(head)) => head.scale,
            _ => SCORE_PER_OUTPUT,
        };
        let network = self.model.quantise(self.options.scale.unwrap_or(usual_scale), origin)?;
        files::write_network(&self.options.output, &network)?;
        let loss = self.held_out_loss();
        Ok(console::print(format_args!("Held out {}: loss {loss:.6}", self.held_out.len()))?)
    }

    fn held_out_loss(&mut self) -> f64 {
        let total: f64 =
            self.held_out.chunks(BATCH).map(|batch| self.model.loss(batch) * batch.len() as f64).sum();
        total / self.held_out.len() as f64
    }

    fn save_checkpoint(&mut self) -> Result<()> {
        checkpoint::save(&self.options.checkpoint(), self.plan, &mut self.model, self.seen)
    }
}

#[cfg(test)]
mod tests;
