//! `distil`: trains a network with hidden layers on a stream of positions that a teacher labels.

pub mod average;
mod batch;
mod checkpoint;
mod head;
mod inputs;
mod label;
mod model;
mod options;
mod parameters;
mod selection;
mod start;
mod stream;
mod tile;
mod weights;

pub use options::Options;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rookery::internal::cli::{Checkpoint, Progress, terminal};
use rookery::internal::client::StopFlag;
use rookery::internal::eval::nnue::features::KingBuckets;
use rookery::internal::eval::nnue::{Head, Network};
use rookery::internal::platform::{Existing, Output, is_same_file};

use self::batch::Batch;
use self::label::SCORE_PER_OUTPUT;
use self::model::Model;
use self::parameters::Step;
use self::stream::{ShuffleBuffer, Source};
use crate::openings::Openings;
use crate::teacher::TeacherRecipe;
use crate::{data, files};

/// Positions are added to the shuffle buffer, and validated, this many at a time.
const PORTION: usize = 16_384;
/// Warm-up: the learning rate rises over these first steps, while Adam's moments are still noisy.
const WARM_UP_STEPS: f64 = 200.0;
/// The most work that a power cut can cost.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(180);
const MAX_VALIDATION_POSITIONS: usize = 1 << 19;

pub fn run(options: &Options, stop: &StopFlag) -> Result<()> {
    ensure!(
        !options.start.as_deref().is_some_and(|start| is_same_file(start, &options.output)),
        "--start and --output are the same file, but a run needs its start to go on"
    );
    let _lock = Checkpoint::lock(&Checkpoint::beside(&options.output)?)?;
    let start = options.start.as_deref().map(start::read).transpose()?.map(Arc::new);
    let recipe = options.teacher.as_deref().map(|teacher| {
        anyhow::Ok(TeacherRecipe {
            teacher: Arc::new(files::read_network(teacher)?),
            player: start.clone().unwrap_or_else(Network::built_in),
            rollout: options.rollout,
            openings: Openings::load(&options.openings)?,
            play_out_share: options.play_out_share,
        })
    });
    let recipe = recipe.transpose()?;
    rayon::ThreadPoolBuilder::new().num_threads(options.threads.get()).build()?.install(|| {
        let mut training = Training::new(options, start.as_deref(), recipe.as_ref())?;
        let judge = |path: &_| Ok(Existing::own_if(training.recognise(path)));
        let mut output = Output::claim(&options.output, "network", options.force.is_given, judge)?;
        training.fill_buffer(stop)?;
        training.train(&mut output, stop)
    })
}

struct Training<'a> {
    options: &'a Options,
    start: Option<&'a Network>,
    sources: checkpoint::Sources,
    /// Who labelled the positions.
    labellers: String,
    model: Model,
    buffer: ShuffleBuffer<'a>,
    validation: Vec<Batch>,
    /// The samples trained on so far.
    samples: u64,
    /// The scale to write if `--scale` is not given.
    default_scale: u16,
}

impl<'a> Training<'a> {
    fn new(
        options: &'a Options,
        start: Option<&'a Network>,
        recipe: Option<&'a TeacherRecipe>,
    ) -> Result<Self> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(options.seed);
        let mut model = Model::random(options.width(start), options.king_buckets(start)?, &mut rng);
        start.map_or(Ok(()), |start| model.start_from(start, &mut rng))?;
        let labellers =
            recipe.map_or_else(|| stream::labellers(&options.data), |recipe| Ok(recipe.labeller()))?;
        let sources = checkpoint::Sources {
            start: start.map_or(0, |start| start.checksum),
            teacher: recipe.map_or(crc32fast::hash(labellers.as_bytes()), |recipe| recipe.teacher.checksum),
        };
        let path = options.checkpoint();
        let resumed = path.exists().then(|| checkpoint::load(&path, &mut model, sources));
        let samples = resumed.transpose().with_context(|| path.display().to_string())?.unwrap_or(0);

        // A resumed run must not play the same games again.
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(options.seed ^ samples.rotate_left(24));
        let source = match recipe {
            Some(recipe) => Source::games(recipe, options.buffer_size(), &mut rng),
            None => Source::folders(&options.data, samples / u64::from(options.reuse()))?,
        };
        let buffer = ShuffleBuffer::new(source, options.buffer.get(), options.reuse(), rng)?;
        let validation =
            options.validation.as_deref().map(|folder| validation_batches(folder, &model.king_buckets));
        let validation = validation.transpose()?.unwrap_or_default();
        let default_scale = start.and_then(multi_layer_scale).unwrap_or(SCORE_PER_OUTPUT);
        Ok(Self { options, start, sources, labellers, model, buffer, validation, samples, default_scale })
    }

    /// Whether the file is the network of this run's checkpoint. If so, the run keeps that network's scale.
    fn recognise(&mut self, path: &Path) -> bool {
        let Ok(output) = Network::read(path) else { return false };
        let Some(scale) = multi_layer_scale(&output) else { return false };
        let is_own = self.network(scale).is_ok_and(|own| own.encode() == migrated(&output, scale));
        if is_own {
            self.default_scale = scale;
        }
        is_own
    }

    fn fill_buffer(&mut self, stop: &StopFlag) -> Result<()> {
        if self.samples >= self.options.samples {
            return Ok(());
        }
        let goal = self.options.buffer_size();
        let progress = Progress::new(goal as u64, "positions");
        while !stop.is_raised() {
            let filled = self.buffer.fill(PORTION)?;
            progress.update(filled as u64, "filling the shuffle buffer");
            if filled >= goal {
                break;
            }
        }
        Ok(())
    }

    fn train(&mut self, output: &mut Output, stop: &StopFlag) -> Result<()> {
        let progress = Progress::new(self.options.samples, "samples").resumed_at(self.samples);
        let (start, samples_at_start, mut last_saved) = (Instant::now(), self.samples, Instant::now());
        let (mut loss, mut validation) = (None, self.validate());
        while self.samples < self.options.samples && !stop.is_raised() {
            let mut records = self.buffer.draw(self.options.batch as usize)?;
            label::blend_in_results(&mut records, self.options.result_share as f32);
            let batch = Batch::new(&records, &self.model.king_buckets);
            let batch_loss = self.model.learn(&batch, self.options.settings(), self.step())
                / f64::from(self.options.batch);
            self.samples += u64::from(self.options.batch);
            if last_saved.elapsed() >= CHECKPOINT_INTERVAL {
                self.save(output)?;
                (validation, last_saved) = (self.validate(), Instant::now());
            }
            let loss = *loss.insert(loss.map_or(batch_loss, |loss| loss + (batch_loss - loss) / 64.0));
            let speed = (self.samples - samples_at_start) as f64 / start.elapsed().as_secs_f64();
            progress.update(self.samples, format_args!("loss {loss:.6}{validation}, {speed:.0} a second"));
        }
        drop(progress);
        if self.samples > 0 {
            self.save(output)?;
        }
        let (total, validation) = (self.samples, self.validate());
        terminal::print(format_args!(
            "Trained on {} samples, {total} in all{validation}",
            total - samples_at_start
        ))?;
        if self.samples < self.options.samples {
            terminal::print(crate::workers::STOPPED)?;
        }
        Ok(())
    }

    /// Warm-up, a constant rate, then linear decay. Until the decay begins a run can be lengthened at no cost.
    fn step(&self) -> Step {
        let steps_taken = self.samples / u64::from(self.options.batch);
        let warm_up = ((steps_taken + 1) as f64 / WARM_UP_STEPS).min(1.0);
        let share_left = 1.0 - self.samples as f64 / self.options.samples as f64;
        let decay = (share_left / self.options.decay_share).min(1.0);
        Step { rate: (self.options.rate * warm_up * decay) as f32, steps_taken }
    }

    /// The validation figures as they are shown, or nothing without `--validation`.
    fn validate(&mut self) -> String {
        let positions: usize = self.validation.iter().map(|batch| batch.accumulators() / 2).sum();
        if positions == 0 {
            return String::new();
        }
        let loss = self.validation.iter().map(|batch| self.model.loss(batch)).sum::<f64>() / positions as f64;
        let density =
            self.model.tiles.iter().map(|tile| tile.density()).sum::<f64>() / self.model.tiles.len() as f64;
        format!(", validation loss {loss:.6}, {:.0}% of input groups active", 100.0 * density)
    }

    /// Writes the checkpoint, and the network as it is now, so that a long run can be tried in matches.
    fn save(&mut self, output: &mut Output) -> Result<()> {
        checkpoint::save(&self.options.checkpoint(), &mut self.model, self.sources, self.samples)?;
        let network = self.network(self.options.scale.unwrap_or(self.default_scale))?;
        Ok(output.write(network.encode().context("the network cannot be encoded")?)?)
    }

    fn network(&self, scale: u16) -> Result<Network> {
        let own = format!("{} samples labelled by {}", self.samples, self.labellers);
        let origin = self.start.map_or(own.clone(), |start| format!("{}, then {own}", start.origin));
        self.model.to_network(scale, origin)
    }
}

/// A network's file in the newest format version, which that of a run begun by an earlier release lacks.
fn migrated(network: &Network, scale: u16) -> Option<Vec<u8>> {
    Model::of(network).ok()?.to_network(scale, network.origin.clone()).ok()?.encode()
}

fn multi_layer_scale(network: &Network) -> Option<u16> {
    match &network.head {
        Head::MultiLayer(head) => Some(head.scale),
        _ => None,
    }
}

fn validation_batches(folder: &Path, king_buckets: &KingBuckets) -> Result<Vec<Batch>> {
    let mut records = Vec::new();
    for path in data::list_chunks(folder)? {
        if records.len() < MAX_VALIDATION_POSITIONS {
            records.extend(data::read_chunk(&path)?.records);
        }
    }
    ensure!(!records.is_empty(), "there are no positions in --validation");
    records.truncate(MAX_VALIDATION_POSITIONS);
    Ok(records.chunks(PORTION).map(|records| Batch::new(records, king_buckets)).collect())
}

#[cfg(test)]
mod tests;
