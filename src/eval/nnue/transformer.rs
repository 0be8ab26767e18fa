//! The feature transformer: the first layer's weights, and the one pass that adds their rows to an accumulator.

use std::io;

use super::features::{KingBuckets, OUTPUT_BUCKETS};
use super::full_threats::FullThreats;
use super::packed::{PackedBlock, PackedSum};
use crate::platform::{Backend, Block, HugeSlice, Simd, prefetch_lines, vectorised};

/// The quantised value of 1.0 in an accumulator (QA), at which the activation clips.
pub const ACCUMULATOR_ONE: i16 = 255;
/// The most neurons that an accumulator may have.
pub const MAX_WIDTH: usize = 4096;

/// An accumulator is the bias plus a row of weights for each active feature.
pub struct FeatureTransformer {
    pub king_buckets: KingBuckets,
    /// As many blocks as each row has.
    pub bias: Vec<Block>,
    /// A row for each piece feature.
    pub weights: HugeSlice<Block>,
    pub threats: Option<Threats>,
    /// Only Stockfish's networks have PSQT weights.
    pub psqt: Option<PsqtWeights>,
}

/// The inputs beside the pieces. They have no king buckets, and their weights are bytes.
pub struct Threats {
    pub inputs: ThreatInputs,
    /// A row of half as many blocks for each feature.
    pub weights: HugeSlice<PackedBlock>,
}

#[derive(Clone)]
pub enum ThreatInputs {
    /// Our own threats, which leave out the attacker's square. From format version 3 on, pawn pairs follow them.
    Targets { pawn_pairs: bool },
    /// Stockfish 19's threats, followed by its pawn pairs.
    Full(Box<FullThreats>),
}

/// What goes straight to the output, for each output bucket.
pub type Psqt = [i32; OUTPUT_BUCKETS];

pub struct PsqtWeights {
    pub pieces: HugeSlice<Psqt>,
    pub threats: HugeSlice<Psqt>,
}

/// The first layer's sums from one perspective.
#[derive(Clone)]
pub struct Accumulator {
    pub neurons: Box<[Block]>,
    pub psqt: Psqt,
}

impl Accumulator {
    pub fn new(neurons: &[Block]) -> Self {
        Self { neurons: neurons.into(), psqt: [0; _] }
    }

    /// Adds or subtracts `other`, for a `SIGN` of 1 or -1.
    #[inline(always)]
    pub(super) fn add<const SIGN: i32>(&mut self, other: &Self) {
        for (own, &other) in self.neurons.iter_mut().zip(&other.neurons) {
            *own = if SIGN > 0 { *own + other } else { *own - other };
        }
        add_psqt::<SIGN>(&mut self.psqt, &other.psqt);
    }
}

#[inline(always)]
fn add_psqt<const SIGN: i32>(sum: &mut Psqt, weights: &Psqt) {
    for bucket in 0..OUTPUT_BUCKETS {
        sum[bucket] = sum[bucket].wrapping_add(weights[bucket].wrapping_mul(SIGN));
    }
}

/// A feature's number from each of two perspectives. The work of finding a feature serves both.
pub(super) type Feature = [u16; 2];

/// The features to add and to subtract, and which of their two perspectives is meant.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub pieces: [&'a [Feature]; 2],
    pub threats: [&'a [Feature]; 2],
    pub perspective: usize,
}

impl Rows<'_> {
    #[inline(always)]
    fn number(&self, feature: &Feature) -> usize {
        feature[self.perspective % 2].into()
    }
}

impl FeatureTransformer {
    /// The neurons of one accumulator.
    pub fn width(&self) -> usize {
        self.blocks() * Block::LANES
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> usize {
        self.bias.len()
    }

    #[inline(always)]
    pub fn row(&self, feature: usize) -> &[Block] {
        &self.weights[feature * self.blocks()..][..self.blocks()]
    }

    /// Whether these are the inputs of format version 3.
    pub(super) fn has_own_pawn_pairs(&self) -> bool {
        matches!(self.threats, Some(Threats { inputs: ThreatInputs::Targets { pawn_pairs: true }, .. }))
    }

    pub(super) fn bytes(&self) -> usize {
        let threats = self.threats.as_ref().map_or(0, |threats| size_of_val(&*threats.weights));
        let psqt =
            self.psqt.as_ref().map_or(0, |psqt| size_of_val(&*psqt.pieces) + size_of_val(&*psqt.threats));
        size_of_val(&*self.weights) + threats + psqt
    }

    pub(super) fn try_clone(&self) -> io::Result<Self> {
        let threats = self.threats.as_ref().map(|Threats { inputs, weights }| {
            io::Result::Ok(Threats { inputs: inputs.clone(), weights: weights.try_clone()? })
        });
        let psqt = self.psqt.as_ref().map(|PsqtWeights { pieces, threats }| {
            io::Result::Ok(PsqtWeights { pieces: pieces.try_clone()?, threats: threats.try_clone()? })
        });
        Ok(Self {
            king_buckets: self.king_buckets,
            bias: self.bias.clone(),
            weights: self.weights.try_clone()?,
            threats: threats.transpose()?,
            psqt: psqt.transpose()?,
        })
    }

    /// Prefetches the first `LINES` cache lines of a piece's row.
    #[inline(always)]
    pub(super) fn prefetch_piece<const LINES: usize>(&self, feature: usize) {
        prefetch_lines::<LINES, _>(&self.weights, feature * self.blocks());
        if let Some(psqt) = &self.psqt {
            prefetch_lines::<1, _>(&psqt.pieces, feature);
        }
    }

    /// Prefetches the first `LINES` cache lines of a threat's row.
    #[inline(always)]
    pub(super) fn prefetch_threat<const LINES: usize>(&self, threats: &Threats, feature: usize) {
        prefetch_lines::<LINES, _>(&threats.weights, feature * (self.blocks() / 2));
        if let Some(psqt) = &self.psqt {
            prefetch_lines::<1, _>(&psqt.threats, feature);
        }
    }

    /// Makes `after` the sum of `before` and `rows`.
    #[inline(always)]
    pub(super) fn update(
        &self,
        backend: Backend,
        before: &Accumulator,
        rows: &Rows,
        after: &mut Accumulator,
    ) {
        vectorised!(backend, |simd| {
            self.update_neurons(simd, &before.neurons, rows, &mut after.neurons);
            if let Some(weights) = &self.psqt {
                after.psqt = weights.updated(before.psqt, rows);
            }
        });
    }

    /// Works in tiles as large as the registers hold, so that each neuron is loaded and stored once.
    #[inline(always)]
    fn update_neurons<S: Simd>(&self, simd: S, before: &[Block], rows: &Rows, after: &mut [Block]) {
        let threats = self.threats.as_ref().map_or(&[][..], |threats| &threats.weights);
        let mut pass = Pass {
            simd,
            rows,
            piece_weights: bytemuck::cast_slice(&self.weights),
            threat_weights: bytemuck::cast_slice(threats),
            before: bytemuck::cast_slice(before),
            after: bytemuck::cast_slice_mut(after),
            done: 0,
        };
        if S::REGISTERS >= 32 {
            pass.sum_tiles::<8>();
        }
        if S::REGISTERS >= 8 {
            pass.sum_tiles::<2>();
        }
        pass.sum_tiles::<1>();
    }
}

impl PsqtWeights {
    #[inline(always)]
    fn updated(&self, mut sum: Psqt, rows: &Rows) -> Psqt {
        for (weights, [added, removed]) in [(&self.pieces, rows.pieces), (&self.threats, rows.threats)] {
            for feature in added {
                add_psqt::<1>(&mut sum, &weights[rows.number(feature)]);
            }
            for feature in removed {
                add_psqt::<-1>(&mut sum, &weights[rows.number(feature)]);
            }
        }
        sum
    }
}

/// One pass over an accumulator. Each of its blocks is two vectors, whose threat weights are packed into one.
struct Pass<'a, S: Simd> {
    simd: S,
    rows: &'a Rows<'a>,
    piece_weights: &'a [[S::Vector; 2]],
    threat_weights: &'a [S::Vector],
    before: &'a [[S::Vector; 2]],
    after: &'a mut [[S::Vector; 2]],
    /// The blocks that have been summed.
    done: usize,
}

impl<S: Simd> Pass<'_, S> {
    /// Sums as many whole tiles of `BLOCKS` blocks as are left. The threats come last, which gives their prefetches time.
    #[inline(always)]
    fn sum_tiles<const BLOCKS: usize>(&mut self) {
        let (simd, rows, blocks) = (self.simd, self.rows, self.before.len());
        while self.done + BLOCKS <= blocks {
            let start = |feature| rows.number(feature) * blocks + self.done;
            let mut sums = *tile::<_, BLOCKS>(self.before, self.done);
            for feature in rows.pieces[0] {
                let weights = tile::<_, BLOCKS>(self.piece_weights, start(feature)).as_flattened();
                for (sum, &weights) in sums.as_flattened_mut().iter_mut().zip(weights) {
                    *sum = simd.add_i16(*sum, weights);
                }
            }
            for feature in rows.pieces[1] {
                let weights = tile::<_, BLOCKS>(self.piece_weights, start(feature)).as_flattened();
                for (sum, &weights) in sums.as_flattened_mut().iter_mut().zip(weights) {
                    *sum = simd.sub_i16(*sum, weights);
                }
            }
            if !self.threat_weights.is_empty() {
                let mut packed = PackedSum::new(simd, sums);
                for feature in rows.threats[0] {
                    packed.add(tile(self.threat_weights, start(feature)));
                }
                for feature in rows.threats[1] {
                    packed.subtract(tile(self.threat_weights, start(feature)));
                }
                sums = packed.total();
            }
            self.after[self.done..][..BLOCKS].copy_from_slice(&sums);
            self.done += BLOCKS;
        }
    }
}

#[inline(always)]
fn tile<T, const BLOCKS: usize>(rows: &[T], start: usize) -> &[T; BLOCKS] {
    &rows[start..start + BLOCKS].as_chunks().0[0]
}
