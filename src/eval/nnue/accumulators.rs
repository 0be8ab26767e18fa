//! The accumulator stack of a search. Updates are lazy: a move is only noted until a position is evaluated.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::Network;
use super::features::Perspective;
use super::kernels::Activations;
use super::threat_stack::ThreatStack;
use crate::chess::{Bitboard, Color, Move, Piece, PieceKind, Position};
use crate::eval::score::MAX_PLY;
use crate::platform::{Block, Cpu, Simd};

/// A move, with what an incremental update needs to know of the position that it was made in.
#[derive(Clone, Copy)]
struct Update {
    mv: Move,
    mover: Piece,
    victim: Option<PieceKind>,
}

#[derive(Clone, Copy, Default)]
struct Ply {
    /// `None` at the root, and after castling and en passant, which are rare enough for a refresh.
    update: Option<Update>,
    /// For each side.
    is_computed: [bool; 2],
}

/// The pieces of a position, which is all that a refresh needs of it.
#[derive(Clone, Copy)]
struct Board {
    by_kind: [Bitboard; 6],
    by_color: [Bitboard; 2],
}

impl Board {
    const EMPTY: Self = Self { by_kind: [Bitboard::EMPTY; _], by_color: [Bitboard::EMPTY; _] };

    #[inline(always)]
    fn of(position: &Position) -> Self {
        Self { by_kind: position.by_kind(), by_color: position.by_color() }
    }

    #[inline(always)]
    fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.by_color[color.index()] & self.by_kind[kind.index()]
    }
}

pub struct Accumulators {
    network: Arc<Network>,
    plies: [Ply; MAX_PLY + 1],
    top: usize,
    /// For each ply below the top. The top's is set when a refresh needs it.
    boards: [Board; MAX_PLY + 1],
    /// An accumulator for each ply and side.
    stack: Vec<Block>,
    /// The refresh cache (Finny table): for each perspective, its last refreshed accumulator and the pieces in it.
    /// When the king returns to that bucket, only the pieces that differ are updated.
    cached_accumulators: Vec<Block>,
    cached_boards: Vec<Board>,
    /// If the network has threat inputs.
    threats: Option<ThreatStack>,
    activations: Box<Activations>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Self {
        let transformer = &network.transformer;
        let perspectives = transformer.king_buckets.count() * Perspective::PER_KING_BUCKET;
        Self {
            plies: [Ply::default(); _],
            top: 0,
            boards: [Board::EMPTY; _],
            stack: bytemuck::zeroed_vec(2 * (MAX_PLY + 1) * transformer.blocks()),
            cached_accumulators: transformer.bias.repeat(perspectives),
            cached_boards: vec![Board::EMPTY; perspectives],
            threats: transformer.threat_weights.is_some().then(|| ThreatStack::new(perspectives)),
            activations: bytemuck::zeroed_box(),
            network,
        }
    }

    /// The size of the accumulators that [`Accumulators::new`] allocates. Its other buffers, such as
    /// the threat stack, are small and do not grow with the width.
    pub(crate) fn bytes_for(network: &Network) -> usize {
        let perspectives = network.transformer.king_buckets.count() * Perspective::PER_KING_BUCKET;
        (2 * (MAX_PLY + 1) + perspectives) * network.transformer.blocks() * size_of::<Block>()
    }

    /// Empties the stack. The next position that is evaluated or moved from is the root.
    pub fn reset(&mut self) {
        (self.top, self.plies[0]) = (0, Ply::default());
        self.threats.iter_mut().for_each(ThreatStack::reset);
    }

    #[inline(always)]
    pub fn push(&mut self, cpu: impl Cpu, position: &Position, mv: Move) {
        let update = Update { mv, mover: position.moved_piece(mv), victim: position.captured_kind(mv) };
        if let Some(threats) = &mut self.threats {
            threats.compute_out_of_line(cpu, self.top, position);
        }
        self.boards[self.top] = Board::of(position);
        self.top += 1;
        self.plies[self.top] = Ply {
            update: (!mv.is_castling() && !mv.is_en_passant()).then_some(update),
            is_computed: [false; 2],
        };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(threats) = &mut self.threats {
            threats.truncate(self.top);
        }
        self.top -= 1;
    }

    /// The value for the side to move. `position` is the one on top of the stack, or that after a null move.
    #[inline(always)]
    pub fn evaluate(&mut self, simd: impl Simd, position: &Position) -> i32 {
        if let Some(threats) = &mut self.threats {
            threats.compute(self.top, position);
        }
        for side in Color::ALL {
            self.bring_up_to_date(position, side);
        }
        let blocks = self.network.transformer.blocks();
        let accumulator = |side: Color| &self.stack[(2 * self.top + side.index()) * blocks..][..blocks];
        let accumulators = [accumulator(position.turn()), accumulator(!position.turn())];
        self.network.head.evaluate(simd, position, accumulators, &mut self.activations)
    }

    /// Applies the moves since the last computed accumulator. If one of them needs a refresh, as a change of king
    /// bucket does, its ply is refreshed first, so that the whole subtree below it shares one refresh.
    #[inline(always)]
    fn bring_up_to_date(&mut self, position: &Position, side: Color) {
        let transformer = &self.network.transformer;
        let perspective = transformer.perspective(position, side);
        let mut computed = self.top;
        while !self.plies[computed].is_computed[side.index()] {
            let keeps_perspective = |update: Update| {
                update.mover != Piece::new(side, PieceKind::King)
                    || transformer.king_buckets.perspective(side, update.mv.from()) == perspective
            };
            if !self.plies[computed].update.is_some_and(keeps_perspective) {
                self.boards[self.top] = Board::of(position);
                self.refresh(computed, side, perspective);
                break;
            }
            computed -= 1;
        }
        for ply in computed + 1..self.top + 1 {
            self.update(ply, side, perspective);
        }
    }

    /// The incremental update: the previous ply's accumulator, with the two or three features that changed.
    #[inline(always)]
    fn update(&mut self, ply: usize, side: Color, perspective: Perspective) {
        let Some(Update { mv, mover, victim }) = self.plies[ply].update else { return };
        let (transformer, blocks) = (&self.network.transformer, self.network.transformer.blocks());
        let (earlier, later) = self.stack.split_at_mut((2 * ply + side.index()) * blocks);
        let (before, after) = (&earlier[earlier.len() - 2 * blocks..][..blocks], &mut later[..blocks]);
        let placed = Piece { kind: mv.promotion().unwrap_or(mover.kind), ..mover };
        let removed = transformer.row(perspective.feature(mover, mv.from()));
        let added = transformer.row(perspective.feature(placed, mv.to()));
        if let Some(kind) = victim {
            let captured = transformer.row(perspective.feature(Piece::new(!mover.color, kind), mv.to()));
            for block in 0..blocks {
                after[block] = before[block] + added[block] - removed[block] - captured[block];
            }
        } else {
            for block in 0..blocks {
                after[block] = before[block] + added[block] - removed[block];
            }
        }
        if let Some(threats) = &self.threats {
            threats.update(after, ply, transformer, perspective);
        }
        self.plies[ply].is_computed[side.index()] = true;
    }

    /// Computes the accumulator of `ply` from the cached one, by the pieces in which the two differ.
    #[inline(always)]
    fn refresh(&mut self, ply: usize, side: Color, perspective: Perspective) {
        let (transformer, blocks) = (&self.network.transformer, self.network.transformer.blocks());
        let (mut added, mut removed) = (ArrayVec::<_, 64>::new(), ArrayVec::<_, 64>::new());
        let board = self.boards[ply];
        let cached_board = std::mem::replace(&mut self.cached_boards[perspective.index()], board);
        for color in Color::ALL {
            for kind in PieceKind::ALL {
                let (now, then) = (board.pieces(color, kind), cached_board.pieces(color, kind));
                for square in now & !then {
                    added.push(transformer.row(perspective.feature(Piece::new(color, kind), square)));
                }
                for square in then & !now {
                    removed.push(transformer.row(perspective.feature(Piece::new(color, kind), square)));
                }
            }
        }
        let cached = &mut self.cached_accumulators[perspective.index() * blocks..][..blocks];
        if let Some(threats) = &mut self.threats {
            threats.refresh(cached, ply, transformer, perspective);
        }
        let accumulator = &mut self.stack[(2 * ply + side.index()) * blocks..][..blocks];
        for block in 0..blocks {
            let mut sum = cached[block];
            for row in &added {
                sum = sum + row[block];
            }
            for row in &removed {
                sum = sum - row[block];
            }
            (cached[block], accumulator[block]) = (sum, sum);
        }
        self.plies[ply].is_computed[side.index()] = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stated_size_is_what_is_allocated() {
        let Accumulators { network, stack, cached_accumulators, .. } = Accumulators::new(Network::built_in());
        assert_eq!(
            Accumulators::bytes_for(&network),
            size_of_val(&stack[..]) + size_of_val(&cached_accumulators[..])
        );
    }
}
