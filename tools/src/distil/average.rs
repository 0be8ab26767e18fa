//! `average`: the mean of networks that descend from one start (stochastic weight averaging).
//!
//! Each run of training leaves its own noise in the weights, above all in those of rare features. The mean cancels part of it.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use rookery::internal::cli::Force;
use rookery::internal::eval::nnue::Network;
use rookery::internal::platform::{Existing, Output};

use super::model::Model;
use super::multi_layer_scale;
use super::parameters::Parameters;
use super::tile::Tile;
use crate::files;

/// The least cosine of the angle between two networks' weights. That of unrelated ones is near zero, since their
/// neurons do not correspond.
const MIN_SIMILARITY: f64 = 0.5;

#[derive(Args)]
pub struct Options {
    /// Networks of one shape, trained on from one another or from the same start. One that is named twice counts twice
    #[arg(required = true, num_args = 2.., value_name = "FILE")]
    networks: Vec<PathBuf>,
    /// The network to write
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
}

pub fn run(options: &Options) -> Result<()> {
    let judge = |_: &_| Ok(Existing::OwnIfEqual);
    let mut output = Output::claim(&options.output, "network", options.force.is_given, judge)?;
    let (last_path, earlier) = options.networks.split_last().context("there is no network")?;
    let last = files::read_network(last_path)?;
    let scale = multi_layer_scale(&last)
        .with_context(|| format!("{} is not a Rookery network with hidden layers", last_path.display()))?;
    let mut mean = Model::of(&last)?;
    for (count, path) in (2..).zip(earlier) {
        let added = add(&mut mean, &last, &files::read_network(path)?, count);
        added.with_context(|| format!("cannot average {} with {}", path.display(), last_path.display()))?;
    }
    mean.tiles.iter_mut().for_each(Tile::quantise);
    let origin = format!("{}, then averaged over {} networks", last.origin, options.networks.len());
    Ok(output.write(mean.to_network(scale, origin)?.encode().context("the network cannot be encoded")?)?)
}

/// Makes `network` number `count` of those in `mean`, which has the shape of `last`.
fn add(mean: &mut Model, last: &Network, network: &Network, count: u16) -> Result<()> {
    let shape = |network: &Network| {
        (network.transformer.width(), network.transformer.king_buckets, multi_layer_scale(network).is_some())
    };
    ensure!(shape(network) == shape(last), "their shapes differ");
    let mut model = Model::of(network)?;
    ensure!(similarity(mean, &mut model) >= MIN_SIMILARITY, "they do not descend from one start");
    for (mean, weight) in weights(mean).zip(weights(&mut model)) {
        *mean += (*weight - *mean) / f32::from(count);
    }
    Ok(())
}

fn similarity(first: &mut Model, second: &mut Model) -> f64 {
    let [mut product, mut first_square, mut second_square] = [0.0; 3];
    for (&mut first, &mut second) in weights(first).zip(weights(second)) {
        product += f64::from(first * second);
        first_square += f64::from(first * first);
        second_square += f64::from(second * second);
    }
    product / (first_square * second_square).sqrt()
}

fn weights(model: &mut Model) -> impl Iterator<Item = &mut f32> {
    let of_tiles = model.tiles.iter_mut().flat_map(|tile| {
        let rows = tile.bucketed.iter_mut().chain([&mut tile.factoriser, &mut tile.threats, &mut tile.bias]);
        rows.flat_map(Parameters::floats).chain(tile.sparse.floats())
    });
    of_tiles.chain(model.dense.floats())
}
