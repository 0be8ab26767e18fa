//! A network: its feature transformer and its head.

use std::{fmt, io};

use super::features::{KingBuckets, Perspective};
use super::kernels::Activations;
use super::multi_layer::MultiLayerHead;
use super::packed::PackedBlock;
use super::single_layer::SingleLayerHead;
use super::stockfish::StockfishHead;
use super::threats::ThreatMap;
use crate::chess::{Color, Position};
use crate::platform::{Block, HugeSlice, Portable, Simd};

/// The quantised value of 1.0 in an accumulator (QA), at which the activation clips.
pub const ACCUMULATOR_ONE: i16 = 255;
/// The most neurons that an accumulator may have.
pub const MAX_WIDTH: usize = 4096;
/// Far beyond any sound network's values, and small enough for the evaluation's arithmetic on them.
const MAX_VALUE: i32 = 1 << 24;

pub struct Network {
    pub transformer: FeatureTransformer,
    pub head: Head,
    /// What it was trained on.
    pub origin: String,
    /// The checksum of its file, which tells it from other networks.
    pub checksum: u32,
}

/// The first layer. An accumulator is the bias plus a row of weights for each piece and each threat.
pub struct FeatureTransformer {
    pub king_buckets: KingBuckets,
    /// As many blocks as each row has.
    pub bias: Vec<Block>,
    /// A row for each piece feature.
    pub weights: HugeSlice<Block>,
    /// A row of half as many blocks for each threat feature, if the network has threat inputs.
    pub threat_weights: Option<HugeSlice<PackedBlock>>,
}

/// The layers after the accumulators.
#[derive(Clone)]
pub enum Head {
    SingleLayer(SingleLayerHead),
    MultiLayer(MultiLayerHead),
    Stockfish(StockfishHead),
}

impl Network {
    /// A deep copy, whose pages are on the calling thread's NUMA node.
    pub fn try_clone(&self) -> io::Result<Self> {
        let FeatureTransformer { king_buckets, bias, weights, threat_weights } = &self.transformer;
        let threat_weights =
            threat_weights.as_ref().map(|weights| HugeSlice::collect(weights.iter().copied()));
        let transformer = FeatureTransformer {
            king_buckets: *king_buckets,
            bias: bias.clone(),
            weights: HugeSlice::collect(weights.iter().copied())?,
            threat_weights: threat_weights.transpose()?,
        };
        Ok(Self {
            transformer,
            head: self.head.clone(),
            origin: self.origin.clone(),
            checksum: self.checksum,
        })
    }

    /// The memory that the feature transformer takes, rounded up. The head's is small beside it.
    pub(crate) fn megabytes(&self) -> usize {
        let FeatureTransformer { weights, threat_weights, .. } = &self.transformer;
        (size_of_val(&**weights) + threat_weights.as_deref().map_or(0, size_of_val)).div_ceil(1 << 20)
    }

    /// The value for the side to move, with both accumulators summed from scratch.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let [own, other] =
            [position.turn(), !position.turn()].map(|side| self.transformer.accumulator(position, side));
        self.head.evaluate(Portable, position, [&own, &other], &mut bytemuck::zeroed_box())
    }
}

impl FeatureTransformer {
    /// The neurons of one accumulator.
    pub fn width(&self) -> usize {
        self.blocks() * Block::LANES
    }

    pub(super) fn accumulator(&self, position: &Position, side: Color) -> Vec<Block> {
        let (perspective, mut accumulator) = (self.perspective(position, side), self.bias.clone());
        let squares = position.occupied().into_iter();
        for (piece, square) in squares.filter_map(|square| Some((position.piece_on(square)?, square))) {
            let row = self.row(perspective.feature(piece, square));
            accumulator.iter_mut().zip(row).for_each(|(sum, &weights)| *sum = *sum + weights);
        }
        if let Some(weights) = &self.threat_weights {
            let (firsts, seconds) = accumulator.split_at_mut(self.blocks() / 2);
            for threat in ThreatMap::of(position).features_not_in(&ThreatMap::EMPTY) {
                let row = &weights[perspective.threat_feature(threat) * firsts.len()..];
                for ((first, second), weights) in firsts.iter_mut().zip(&mut *seconds).zip(row) {
                    let weights = weights.unpacked();
                    (*first, *second) = (*first + weights[0], *second + weights[1]);
                }
            }
        }
        accumulator
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> usize {
        self.bias.len()
    }

    #[inline(always)]
    pub(super) fn perspective(&self, position: &Position, side: Color) -> Perspective {
        self.king_buckets.perspective(side, position.king(side))
    }

    #[inline(always)]
    pub fn row(&self, feature: usize) -> &[Block] {
        &self.weights[feature * self.blocks()..][..self.blocks()]
    }
}

impl Head {
    /// The value for the side to move, whose accumulator comes first. `activations` is scratch space.
    #[inline(always)]
    pub(super) fn evaluate(
        &self,
        simd: impl Simd,
        position: &Position,
        accumulators: [&[Block]; 2],
        activations: &mut Activations,
    ) -> i32 {
        let pieces = position.occupied().count() as usize;
        let value = match self {
            Self::SingleLayer(head) => head.evaluate(simd, pieces, accumulators),
            Self::MultiLayer(head) => head.evaluate(simd, pieces, accumulators, activations),
            Self::Stockfish(head) => head.evaluate(simd, position, accumulators, activations),
        };
        value.clamp(-MAX_VALUE as i64, MAX_VALUE.into()) as i32
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (buckets, width) = (self.transformer.king_buckets.count(), self.transformer.width());
        write!(out, "Network({buckets} king buckets, {width} wide, {})", self.origin)
    }
}
