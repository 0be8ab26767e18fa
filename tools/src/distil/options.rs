//! The flags of `distil`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args, value_parser};
use rookery::internal::cli::Force;
use rookery::internal::eval::nnue::features::KingBuckets;
use rookery::internal::eval::nnue::{Head, MAX_WIDTH, Network};

use super::model::Settings;
use super::tile::PAIRS;
use crate::openings::OpeningOptions;
use crate::rollout::RolloutOptions;
use crate::share::parse_share;
use crate::{adam, king_buckets, workers};

const DEFAULT_WIDTH: usize = 512;
const DEFAULT_KING_BUCKETS: &str = "8";

#[derive(Args)]
#[command(group = ArgGroup::new("source").args(["teacher", "data"]).required(true))]
#[command(mut_arg("max_opening_score", |score| score.hide(true).conflicts_with_all(["teacher", "data"])))]
pub struct Options {
    /// Play shallow games (rollouts) while training, and label them with this network
    #[arg(long, value_name = "FILE")]
    pub(super) teacher: Option<PathBuf>,
    /// Stream these folders of chunks from datagen instead, pass after pass
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = ["RolloutOptions", "play_out_share", "OpeningOptions"])]
    pub(super) data: Vec<PathBuf>,
    /// The network to write. A run goes on from the file of this name and .checkpoint
    #[arg(long, value_name = "FILE")]
    pub(super) output: PathBuf,
    #[command(flatten)]
    pub(super) force: Force,
    /// The samples to learn from in all. A run may be resumed with another number
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    pub(super) samples: u64,
    /// Start from this network, of any format version, or from a checkpoint of the former `train`. It also plays the games [default: random weights]
    #[arg(long, value_name = "FILE")]
    pub(super) start: Option<PathBuf>,
    /// Neurons in an accumulator, a multiple of 128 [default: those of a --start with hidden layers, or 512]
    #[arg(long, value_parser = parse_width)]
    width: Option<usize>,
    /// Sets of feature weights, of which the own king's square chooses one: 1, 2, 4, 8 or 16 [default: those of --start, or 8]
    #[arg(long, value_name = "N", value_parser = king_buckets::parse)]
    king_buckets: Option<KingBuckets>,
    /// The learning rate before its decay
    #[arg(long, default_value_t = 0.0025, value_parser = adam::parse_rate)]
    pub(super) rate: f64,
    /// The last share of the run, over which the learning rate falls linearly to zero
    #[arg(long, value_name = "SHARE", default_value_t = 0.7, value_parser = parse_share)]
    pub(super) decay_share: f64,
    /// The share of the game's result in a label, where a position has one; the rest is the labeller's score
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = parse_share, conflicts_with = "teacher")]
    pub(super) result_share: f64,
    /// The loss for a mean activation of one. More makes the network faster and less exact
    #[arg(long, value_name = "LOSS", default_value_t = 0.003, value_parser = parse_share)]
    pub(super) sparsity_penalty: f64,
    /// The positions in a step of the optimiser
    #[arg(long, value_name = "POSITIONS", default_value_t = 65_536, value_parser = value_parser!(u32).range(256..=1 << 20))]
    pub(super) batch: u32,
    /// The most of a batch that is backpropagated. Positions with large errors are preferred
    #[arg(long, value_name = "SHARE", default_value_t = 0.4, value_parser = parse_positive_share)]
    pub(super) backward_share: f64,
    /// The positions in the shuffle buffer, at 33 bytes each
    #[arg(long, value_name = "POSITIONS", default_value = "30000000")]
    pub(super) buffer: NonZeroUsize,
    /// How often a position is drawn before it leaves the buffer [default: 3 with --teacher, else 1]
    #[arg(long, value_name = "TIMES", value_parser = value_parser!(u8).range(1..))]
    pub(super) reuse: Option<u8>,
    /// A folder of chunks that is not trained on, and whose loss is shown
    #[arg(long, value_name = "DIR")]
    pub(super) validation: Option<PathBuf>,
    /// The engine's evaluation for a label of 140 [default: that of the run so far, of a --start with hidden layers, or 140]
    #[arg(long, value_parser = value_parser!(u16).range(1..))]
    pub(super) scale: Option<u16>,
    #[command(flatten)]
    pub(super) rollout: RolloutOptions,
    /// The share of games played to the end without adjudication
    #[arg(long, value_name = "SHARE", default_value_t = 0.1, value_parser = parse_share)]
    pub(super) play_out_share: f64,
    #[command(flatten)]
    pub(super) openings: OpeningOptions,
    /// Cores to use. All play games; at most the width over 128 train
    #[arg(long, default_value_t = workers::all_cores())]
    pub(super) threads: NonZeroUsize,
    /// Decides the first weights, the games and the batches
    #[arg(long, default_value_t = 1)]
    pub(super) seed: u64,
}

impl Options {
    pub(super) fn checkpoint(&self) -> PathBuf {
        self.output.with_added_extension("checkpoint")
    }

    pub(super) fn width(&self, start: Option<&Network>) -> usize {
        let with_hidden_layers = start.filter(|start| matches!(start.head, Head::MultiLayer(_)));
        self.width.or(with_hidden_layers.map(|start| start.transformer.width())).unwrap_or(DEFAULT_WIDTH)
    }

    pub(super) fn king_buckets(&self, start: Option<&Network>) -> Result<KingBuckets> {
        let chosen = self.king_buckets.or(start.map(|start| start.transformer.king_buckets));
        chosen.map_or_else(|| king_buckets::parse(DEFAULT_KING_BUCKETS), Ok)
    }

    pub(super) fn settings(&self) -> Settings {
        Settings {
            sparsity_penalty: self.sparsity_penalty as f32,
            backward_share: self.backward_share as f32,
        }
    }

    /// A short run needs no more positions than it will draw.
    pub(super) fn buffer_size(&self) -> usize {
        self.buffer.get().min(self.samples.div_ceil(self.reuse().into()) as usize)
    }

    pub(super) fn reuse(&self) -> u8 {
        self.reuse.unwrap_or(if self.teacher.is_some() { 3 } else { 1 })
    }
}

fn parse_width(text: &str) -> Result<usize> {
    let (width, step): (usize, _) = (text.parse()?, 2 * PAIRS);
    ensure!(
        (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(step),
        "expected a multiple of {step} up to {MAX_WIDTH}"
    );
    Ok(width)
}

fn parse_positive_share(text: &str) -> Result<f64> {
    let share = parse_share(text)?;
    ensure!(share > 0.0, "expected a share above 0");
    Ok(share)
}
