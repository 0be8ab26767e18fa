//! The hidden sums along a search's path, worked out only when a position is evaluated.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::Network;
use super::inputs::Perspective;
use crate::chess::{Bitboard, Color, Move, Piece, PieceKind, Position};
use crate::eval::score::MAX_PLY;
use crate::platform::{Block, Cpu};

/// A move, with what is needed to follow it without its position.
#[derive(Clone, Copy)]
struct Step {
    mv: Move,
    mover: Piece,
    victim: Option<PieceKind>,
}

#[derive(Clone, Copy, Default)]
struct Level {
    /// `None` at the root, and after the rare moves that change more than two squares.
    previous_move: Option<Step>,
    has_sums: [bool; 2],
}

pub struct Accumulators {
    network: Arc<Network>,
    levels: [Level; MAX_PLY + 1],
    top: usize,
    /// A row for each level and side.
    sums: Vec<Block>,
    /// For each view, the pieces that were last summed in it. Few have moved when a king comes back.
    remembered_pieces: Vec<[[Bitboard; 6]; 2]>,
    remembered_sums: Vec<Block>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Self {
        let views = network.zones.count() * Perspective::PER_ZONE;
        Self {
            levels: [Level::default(); _],
            top: 0,
            sums: bytemuck::zeroed_vec(2 * (MAX_PLY + 1) * network.blocks()),
            remembered_pieces: vec![[[Bitboard::EMPTY; 6]; 2]; views],
            remembered_sums: network.hidden_bias.repeat(views),
            network,
        }
    }

    /// Makes the next position that is evaluated or moved from the root.
    pub fn forget_path(&mut self) {
        (self.top, self.levels[0]) = (0, Level::default());
    }

    #[inline(always)]
    pub fn push(&mut self, position: &Position, mv: Move) {
        let step = Step { mv, mover: position.mover(mv), victim: position.victim(mv) };
        self.top += 1;
        self.levels[self.top] = Level {
            previous_move: (!mv.is_castling() && !mv.is_en_passant()).then_some(step),
            has_sums: [false; 2],
        };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// The value for the side to move. `position` is the one at the end of the path, but for whose turn it is.
    #[inline(always)]
    pub fn evaluate(&mut self, cpu: impl Cpu, position: &Position) -> i32 {
        for side in Color::ALL {
            self.catch_up(position, side);
        }
        let blocks = self.network.blocks();
        let sums = |side: Color| &self.sums[(2 * self.top + side.index()) * blocks..][..blocks];
        self.network.output(cpu, position, sums(position.turn()), sums(!position.turn()))
    }

    /// Follows the moves since the last level that has sums, unless one of them changed the side's view.
    #[inline(always)]
    fn catch_up(&mut self, position: &Position, side: Color) {
        let view = self.network.view(position, side);
        let mut known = self.top;
        while !self.levels[known].has_sums[side.index()] {
            let keeps_view = |step: Step| {
                step.mover != Piece::new(side, PieceKind::King)
                    || self.network.zones.view(side, step.mv.from()) == view
            };
            if !self.levels[known].previous_move.is_some_and(keeps_view) {
                return self.refresh(position, side, view);
            }
            known -= 1;
        }
        for level in known + 1..self.top + 1 {
            self.follow(level, side, view);
        }
    }

    #[inline(always)]
    fn follow(&mut self, level: usize, side: Color, view: Perspective) {
        let Some(Step { mv, mover, victim }) = self.levels[level].previous_move else { return };
        let (network, blocks) = (&*self.network, self.network.blocks());
        let (earlier, later) = self.sums.split_at_mut((2 * level + side.index()) * blocks);
        let (before, after) = (&earlier[earlier.len() - 2 * blocks..][..blocks], &mut later[..blocks]);
        let left = network.row(view.row(mover, mv.from()));
        let arrived =
            network.row(view.row(Piece { kind: mv.promotion().unwrap_or(mover.kind), ..mover }, mv.to()));
        if let Some(kind) = victim {
            let taken = network.row(view.row(Piece::new(!mover.color, kind), mv.to()));
            for block in 0..blocks {
                after[block] = before[block] + arrived[block] - left[block] - taken[block];
            }
        } else {
            for block in 0..blocks {
                after[block] = before[block] + arrived[block] - left[block];
            }
        }
        self.levels[level].has_sums[side.index()] = true;
    }

    /// Gets the sums from those that were last worked out in the same view.
    #[inline(always)]
    fn refresh(&mut self, position: &Position, side: Color, view: Perspective) {
        let (network, blocks) = (&*self.network, self.network.blocks());
        let (mut added, mut removed) = (ArrayVec::<_, 64>::new(), ArrayVec::<_, 64>::new());
        for color in Color::ALL {
            for kind in PieceKind::ALL {
                let now = position.pieces(color, kind);
                let then = std::mem::replace(
                    &mut self.remembered_pieces[view.index()][color.index()][kind.index()],
                    now,
                );
                for square in now & !then {
                    added.push(network.row(view.row(Piece::new(color, kind), square)));
                }
                for square in then & !now {
                    removed.push(network.row(view.row(Piece::new(color, kind), square)));
                }
            }
        }
        let remembered = &mut self.remembered_sums[view.index() * blocks..][..blocks];
        let sums = &mut self.sums[(2 * self.top + side.index()) * blocks..][..blocks];
        for block in 0..blocks {
            let mut sum = remembered[block];
            for row in &added {
                sum = sum + row[block];
            }
            for row in &removed {
                sum = sum - row[block];
            }
            (remembered[block], sums[block]) = (sum, sum);
        }
        self.levels[self.top].has_sums[side.index()] = true;
    }
}
