//! A network with hidden layers in training, and its passes over a batch.

use rayon::prelude::*;
use rookery::eval::nnue::features::{KingBuckets, OUTPUT_BUCKETS};
use rookery::eval::nnue::multi_layer::{DenseLayers, L1};
use rookery::platform::{Backend, Simd, SimdTask};

use super::batch::{Batch, Target};
use super::head::{self, Backpropagation};
use super::parameters::{Parameters, Step};
use super::tile::{Gradients, PAIRS, Tile, Upstream};

pub struct Model {
    pub king_buckets: KingBuckets,
    pub tiles: Vec<Tile>,
    /// For each output bucket.
    pub dense: Parameters<DenseLayers>,
    /// One for each thread, which has a fixed share of the tiles.
    workspaces: Vec<Workspace>,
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
        self.pass(batch).iter().map(|pass| pass.loss).sum()
    }

    /// Takes one step down the gradient, and returns the batch's total loss before it. `sparsity_penalty`
    /// is the loss for a mean activation of one.
    pub fn learn(&mut self, batch: &Batch, sparsity_penalty: f32, step: Step) -> f64 {
        let passes = self.pass(batch);
        let mut derivatives = vec![[0.0; L1]; batch.accumulators()];
        for (targets, pass) in batch.targets.iter().zip(&passes) {
            for (target, &derivative) in targets.iter().zip(&pass.derivatives) {
                target
                    .accumulators
                    .iter()
                    .for_each(|&accumulator| derivatives[accumulator as usize] = derivative);
            }
        }
        let upstream =
            Upstream { derivatives: &derivatives, sparsity_penalty: sparsity_penalty / self.width() as f32 };
        self.on_tiles(batch, Some((upstream, step)));
        self.dense.descend(&passes.iter().map(|pass| pass.gradient).collect::<Vec<_>>(), step);
        passes.iter().map(|pass| pass.loss).sum()
    }

    /// The forward pass, and backpropagation through the dense layers.
    fn pass(&mut self, batch: &Batch) -> Vec<HeadPass> {
        self.on_tiles(batch, None);
        let workspaces = &self.workspaces;
        let tasks = self.dense.values.par_iter().zip(&batch.targets);
        tasks
            .map(|(layers, targets)| {
                Backend::fastest().run_vectorised(HeadTask { layers, targets, workspaces })
            })
            .collect()
    }

    fn on_tiles(&mut self, batch: &Batch, backward: Option<(Upstream, Step)>) {
        let share = self.tiles.len().div_ceil(self.workspaces.len());
        self.tiles.par_chunks_mut(share).zip(&mut self.workspaces).for_each(|(tiles, workspace)| {
            Backend::fastest().run_vectorised(TileTask { tiles, workspace, batch, backward });
        });
    }

    /// The weights and Adam's moments, which a checkpoint saves.
    pub fn state(&mut self) -> Vec<&mut [f32]> {
        let mut state = Vec::from(self.dense.state());
        for tile in &mut self.tiles {
            state.extend(tile.bucketed.iter_mut().flat_map(Parameters::state));
            state.extend(
                [tile.factoriser.state(), tile.bias.state(), tile.sparse.state()].into_iter().flatten(),
            );
        }
        state
    }
}

struct TileTask<'a> {
    tiles: &'a mut [Tile],
    workspace: &'a mut Workspace,
    batch: &'a Batch,
    /// `None` for the forward pass.
    backward: Option<(Upstream<'a>, Step)>,
}

impl SimdTask for TileTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { tiles, workspace, batch, backward } = self;
        if let Some((upstream, step)) = backward {
            for tile in tiles {
                tile.learn(batch, upstream, &mut workspace.gradients, step);
            }
        } else {
            workspace.sums.clear();
            workspace.sums.resize(batch.accumulators(), [0; _]);
            for tile in tiles {
                tile.forward(simd, batch, &mut workspace.sums);
            }
        }
    }
}

struct HeadTask<'a> {
    layers: &'a DenseLayers,
    targets: &'a [Target],
    workspaces: &'a [Workspace],
}

struct HeadPass {
    loss: f64,
    gradient: DenseLayers,
    /// For each target, the loss's derivatives with respect to the sparse layer's outputs.
    derivatives: Vec<[f32; L1]>,
}

impl SimdTask for HeadTask<'_> {
    type Output = HeadPass;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> HeadPass {
        // Gathered in a loop of their own, so that the cache misses overlap.
        let mut sums = vec![simd.splat_i32(0); self.targets.len()];
        for workspace in self.workspaces {
            for (sum, target) in sums.iter_mut().zip(self.targets) {
                for accumulator in target.accumulators {
                    *sum = simd.add_i32(*sum, bytemuck::cast(workspace.sums[accumulator as usize]));
                }
            }
        }
        let mut backpropagation = Backpropagation::new(self.layers);
        let (mut total, mut derivatives) = (0.0, Vec::with_capacity(sums.len()));
        for (sum, target) in sums.into_iter().zip(self.targets) {
            let pass = self.layers.forward(bytemuck::cast(sum));
            let (loss, derivative) = head::loss(pass.output, target.value);
            total += f64::from(loss);
            derivatives.push(backpropagation.add(&pass, derivative));
        }
        HeadPass { loss: total, gradient: backpropagation.gradient, derivatives }
    }
}
