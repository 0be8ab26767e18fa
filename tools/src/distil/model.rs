//! A network with hidden layers in training, and its passes over a batch.

use rayon::prelude::*;
use rookery::internal::eval::nnue::features::{KingBuckets, OUTPUT_BUCKETS};
use rookery::internal::eval::nnue::multi_layer::{DenseLayers, L1};
use rookery::internal::platform::{Backend, Simd, vectorised};

use super::batch::{Batch, Target};
use super::head::{self, Backpropagation};
use super::parameters::{Parameters, Step};
use super::selection::{Sampler, Segment, Selected};
use super::tile::{Gradients, PAIRS, Tile, Upstream};

pub struct Model {
    pub king_buckets: KingBuckets,
    pub tiles: Vec<Tile>,
    /// The dense layers of each output bucket.
    pub dense: Parameters<DenseLayers>,
    /// One for each thread, which has a fixed share of the tiles.
    workspaces: Vec<Workspace>,
}

/// What a step of training does beside following the gradient.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The loss for a mean activation of one.
    pub sparsity_penalty: f32,
    /// The most of a batch that is backpropagated.
    pub backward_share: f32,
}

struct Workspace {
    /// For each accumulator, what this thread's tiles add to the sparse layer.
    sums: Vec<[i32; L1]>,
    gradients: Box<Gradients>,
}

impl Model {
    pub fn zeroed(width: usize, king_buckets: KingBuckets) -> Self {
        let tiles: Vec<_> = (0..width / (2 * PAIRS)).map(|_| Tile::zeroed(king_buckets.count())).collect();
        let shares = tiles.len().div_ceil(tiles.len().div_ceil(rayon::current_num_threads()));
        let workspace = |_| Workspace { sums: Vec::new(), gradients: bytemuck::zeroed_box() };
        Self {
            king_buckets,
            tiles,
            dense: Parameters::zeroed(OUTPUT_BUCKETS),
            workspaces: (0..shares).map(workspace).collect(),
        }
    }

    pub fn width(&self) -> usize {
        self.tiles.len() * 2 * PAIRS
    }

    /// The batch's total loss.
    pub fn loss(&mut self, batch: &Batch) -> f64 {
        self.pass(batch, 0.0).iter().map(|pass| pass.loss).sum()
    }

    /// Takes one step down the gradient, and returns the batch's total loss before it.
    pub fn learn(&mut self, batch: &Batch, settings: Settings, step: Step) -> f64 {
        let passes = self.pass(batch, settings.backward_share);
        let mut by_accumulator = vec![None; batch.accumulators()];
        for selected in passes.iter().flat_map(|pass| &pass.selected) {
            by_accumulator[selected.accumulator as usize] = Some(selected);
        }
        let selected: Vec<_> = by_accumulator.into_iter().flatten().copied().collect();
        // The whole batch's penalty is spread over the selected accumulators, so it acts mostly where errors are large.
        let weight = batch.accumulators() as f32 / (selected.len() * self.width()) as f32;
        let upstream = Upstream {
            segments: &Segment::all(batch, &selected),
            sparsity_penalty: settings.sparsity_penalty * weight,
        };
        self.on_tiles(batch, Some((upstream, step)));
        self.dense.descend(&passes.iter().map(|pass| pass.gradient).collect::<Vec<_>>(), step);
        passes.iter().map(|pass| pass.loss).sum()
    }

    /// The forward pass, and backpropagation through the dense layers.
    fn pass(&mut self, batch: &Batch, backward_share: f32) -> Vec<HeadPass> {
        self.on_tiles(batch, None);
        let workspaces = &self.workspaces;
        let tasks = self.dense.values.par_iter().zip(&batch.targets);
        tasks
            .map(|(layers, targets)| {
                vectorised!(Backend::fastest(), |simd| pass_head(
                    simd,
                    layers,
                    targets,
                    workspaces,
                    backward_share
                ))
            })
            .collect()
    }

    fn on_tiles(&mut self, batch: &Batch, backward: Option<(Upstream, Step)>) {
        let share = self.tiles.len().div_ceil(self.workspaces.len());
        self.tiles.par_chunks_mut(share).zip(&mut self.workspaces).for_each(|(tiles, workspace)| {
            if let Some((upstream, step)) = backward {
                backward_through_tiles(tiles, workspace, upstream, step);
            } else {
                forward_through_tiles(tiles, workspace, batch);
            }
        });
    }

    /// The weights and Adam's moments, which a checkpoint saves. Of the threats' rows it has the first `threat_rows`.
    pub fn state(&mut self, threat_rows: usize) -> Vec<&mut [f32]> {
        let mut state = Vec::from(self.dense.state());
        for tile in &mut self.tiles {
            state.extend(tile.bucketed.iter_mut().flat_map(Parameters::state));
            let threats = tile.threats.state().map(|floats| &mut floats[..threat_rows * 2 * PAIRS]);
            state.extend(
                [tile.factoriser.state(), threats, tile.bias.state(), tile.sparse.state()]
                    .into_iter()
                    .flatten(),
            );
        }
        state
    }
}

fn forward_through_tiles(tiles: &mut [Tile], workspace: &mut Workspace, batch: &Batch) {
    workspace.sums.clear();
    workspace.sums.resize(batch.accumulators(), [0; _]);
    for tile in tiles {
        vectorised!(Backend::fastest(), |simd| tile.forward(simd, batch, &mut workspace.sums));
    }
}

fn backward_through_tiles(tiles: &mut [Tile], workspace: &mut Workspace, upstream: Upstream, step: Step) {
    for tile in tiles {
        vectorised!(Backend::fastest(), |_| tile.learn(upstream, &mut workspace.gradients, step));
    }
}

struct HeadPass {
    loss: f64,
    gradient: DenseLayers,
    selected: Vec<Selected>,
}

#[inline(always)]
fn pass_head(
    simd: impl Simd,
    layers: &DenseLayers,
    targets: &[Target],
    workspaces: &[Workspace],
    backward_share: f32,
) -> HeadPass {
    // The sums are gathered in a loop of their own, so that the cache misses overlap.
    let mut sums = vec![simd.splat_i32(0); targets.len()];
    for workspace in workspaces {
        for (sum, target) in sums.iter_mut().zip(targets) {
            for accumulator in target.accumulators {
                *sum = simd.add_i32(*sum, bytemuck::cast(workspace.sums[accumulator as usize]));
            }
        }
    }
    let (mut total, mut derivatives) = (0.0, Vec::with_capacity(sums.len()));
    for (&sum, target) in sums.iter().zip(targets) {
        let (loss, derivative) = head::loss(layers.forward(bytemuck::cast(sum)).output, target.value);
        total += f64::from(loss);
        derivatives.push(derivative);
    }
    let mut sampler = Sampler::new(&derivatives, backward_share);
    let (mut backpropagation, mut selected) = (Backpropagation::new(layers), Vec::new());
    for ((sum, target), derivative) in sums.into_iter().zip(targets).zip(derivatives) {
        if let Some(weighted) = sampler.select(derivative) {
            let derivatives = backpropagation.add(&layers.forward(bytemuck::cast(sum)), weighted);
            selected.extend(target.accumulators.map(|accumulator| Selected { accumulator, derivatives }));
        }
    }
    HeadPass { loss: total, gradient: backpropagation.gradient, selected }
}
