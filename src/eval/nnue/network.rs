//! A network: its feature transformer and its head.

use std::{fmt, io};

use super::board::Board;
use super::changes::{Changes, Snapshot};
use super::kernels::Activations;
use super::multi_layer::MultiLayerHead;
use super::single_layer::SingleLayerHead;
use super::stockfish::StockfishHead;
use super::transformer::{Accumulator, FeatureTransformer};
use crate::chess::Position;
use crate::eval::wdl::WdlModel;
use crate::platform::{Backend, vectorised};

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
        Ok(Self {
            transformer: self.transformer.try_clone()?,
            head: self.head.clone(),
            origin: self.origin.clone(),
            checksum: self.checksum,
        })
    }

    /// Any of our files is taken to score like the network that we made in its format, whose scale the trainers keep.
    pub fn wdl_model(&self) -> WdlModel {
        match self.head {
            Head::SingleLayer(_) => WdlModel::VERSION_1,
            Head::MultiLayer(_) if self.transformer.has_own_pawn_pairs() => WdlModel::VERSION_3,
            Head::MultiLayer(_) => WdlModel::VERSION_2,
            Head::Stockfish(StockfishHead::Version17(_)) => WdlModel::STOCKFISH_17,
            Head::Stockfish(StockfishHead::Version19(_)) => WdlModel::STOCKFISH_19,
        }
    }

    /// The memory that the feature transformer takes, rounded up. The head's is small beside it.
    pub(crate) fn megabytes(&self) -> usize {
        self.transformer.bytes().div_ceil(1 << 20)
    }

    /// The value for the side to move, with both accumulators summed from scratch.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let [own, other] = self.accumulators(position);
        self.head.evaluate(Backend::Portable, position, [&own, &other], &mut bytemuck::zeroed_box())
    }

    /// The side to move's accumulator and the other side's, summed from scratch.
    pub(super) fn accumulators(&self, position: &Position) -> [Accumulator; 2] {
        let (transformer, backend) = (&self.transformer, Backend::Portable);
        let (mut snapshot, mut changes) = (Snapshot::EMPTY, Changes::default());
        snapshot.board = Board::of(position);
        snapshot.complete(backend, transformer);
        let perspectives = snapshot.board.perspectives(&transformer.king_buckets);
        changes.find_pieces(transformer, [&Board::EMPTY, &snapshot.board], perspectives);
        changes.find_threats(transformer, [&Snapshot::EMPTY, &snapshot], perspectives);
        let bias = Accumulator::new(&transformer.bias);
        [position.turn(), !position.turn()].map(|side| {
            let mut sum = bias.clone();
            transformer.update(backend, &bias, &changes.rows(side.index()), &mut sum);
            sum
        })
    }
}

impl Head {
    /// The value for the side to move, whose accumulator comes first. `activations` is scratch space.
    #[inline(always)]
    pub(super) fn evaluate(
        &self,
        backend: Backend,
        position: &Position,
        accumulators: [&Accumulator; 2],
        activations: &mut Activations,
    ) -> i32 {
        let value = vectorised!(backend, |simd| {
            let pieces = position.occupied().count() as usize;
            let neurons = [&accumulators[0].neurons[..], &accumulators[1].neurons[..]];
            match self {
                Self::SingleLayer(head) => head.evaluate(simd, pieces, neurons),
                Self::MultiLayer(head) => head.evaluate(simd, pieces, neurons, activations),
                Self::Stockfish(head) => head.evaluate(simd, position, accumulators, activations),
            }
        });
        value.clamp(-MAX_VALUE as i64, MAX_VALUE.into()) as i32
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (buckets, width) = (self.transformer.king_buckets.count(), self.transformer.width());
        write!(out, "Network({buckets} king buckets, {width} wide, {})", self.origin)
    }
}
