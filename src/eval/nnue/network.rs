//! A network's weights, and the value that they give.

use std::fmt;

use super::inputs::{self, KingBuckets, OUTPUT_BUCKETS, Perspective};
use crate::chess::{Color, Position};
use crate::platform::{Block, Cpu, HugeSlice, Portable};

/// A hidden sum of one, at which it is clipped.
pub const HIDDEN_ONE: i16 = 255;
/// An output weight of one. Below two, its product with a clipped sum fits 16 bits.
pub const OUTPUT_ONE: i16 = 64;

pub struct Network {
    pub zones: KingBuckets,
    /// The evaluation for an output of one.
    pub scale: u16,
    /// As many blocks as every row has.
    pub hidden_bias: Vec<Block>,
    /// A row for each input.
    pub hidden_weights: HugeSlice<Block>,
    /// For each stage, a row for the side to move and one for the other.
    pub output_weights: Vec<Block>,
    /// In units of `HIDDEN_ONE` times `OUTPUT_ONE`.
    pub output_biases: [i32; OUTPUT_BUCKETS],
    /// What it was trained on.
    pub origin: String,
    /// That of the file that it was read from, which tells it from others.
    pub checksum: u32,
}

impl Network {
    /// The hidden sums for each side.
    pub fn width(&self) -> usize {
        self.blocks() * Block::LANES
    }

    /// The value for the side to move, from scratch.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let [own, other] = [position.turn(), !position.turn()].map(|side| {
            let (view, mut sums) = (self.view(position, side), self.hidden_bias.clone());
            let pieces = position
                .occupied()
                .into_iter()
                .filter_map(|square| Some((position.piece_on(square)?, square)));
            for (piece, square) in pieces {
                let row = self.row(view.row(piece, square));
                sums.iter_mut().zip(row).for_each(|(sum, &weights)| *sum = *sum + weights);
            }
            sums
        });
        self.output(Portable, position, &own, &other)
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> usize {
        self.hidden_bias.len()
    }

    #[inline(always)]
    pub(super) fn view(&self, position: &Position, side: Color) -> Perspective {
        self.zones.view(side, position.king(side))
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[Block] {
        &self.hidden_weights[row * self.blocks()..][..self.blocks()]
    }

    /// The value, given the hidden sums of the side to move and of the other.
    #[inline(always)]
    pub(super) fn output(&self, cpu: impl Cpu, position: &Position, own: &[Block], other: &[Block]) -> i32 {
        let stage = inputs::stage(position.occupied().count() as usize);
        let (for_own, for_other) = self.output_weights[2 * stage * self.blocks()..].split_at(self.blocks());
        let sum = cpu.screlu_dot([own, other], [for_own, for_other], HIDDEN_ONE);
        let [hidden_one, output_one] = [HIDDEN_ONE, OUTPUT_ONE].map(i64::from);
        let output = i64::from(sum) + i64::from(self.output_biases[stage]) * hidden_one;
        (output * i64::from(self.scale) / (hidden_one * hidden_one * output_one)).clamp(-1 << 24, 1 << 24)
            as i32
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Network({} zones, {} wide, {})", self.zones.count(), self.width(), self.origin)
    }
}
