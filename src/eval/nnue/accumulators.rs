//! The accumulator stack of a search. Updates are lazy: a move is only noted until a position is evaluated.

use std::sync::Arc;

use super::Network;
use super::board::Board;
use super::changes::{Changes, Snapshot};
use super::features::Perspective;
use super::kernels::Activations;
use super::refresh_cache::RefreshCache;
use super::transformer::{Accumulator, Rows};
use crate::chess::Position;
use crate::eval::score::MAX_PLY;
use crate::platform::{Backend, Block, vectorised};

#[derive(Clone)]
struct Ply {
    snapshot: Snapshot,
    /// White's comes first, here and among the accumulators.
    perspectives: [Perspective; 2],
    accumulators: [Accumulator; 2],
}

pub struct Accumulators {
    network: Arc<Network>,
    plies: Vec<Ply>,
    top: usize,
    /// The plies, from the root, whose accumulators are up to date.
    computed: usize,
    /// While `has_changes` holds, these lead from the last computed ply to the next.
    changes: Box<Changes>,
    has_changes: bool,
    cache: Box<RefreshCache>,
    activations: Box<Activations>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Self {
        let accumulators = [(); 2].map(|()| Accumulator::new(&network.transformer.bias));
        Self {
            plies: vec![
                Ply { snapshot: Snapshot::EMPTY, perspectives: Default::default(), accumulators };
                MAX_PLY + 1
            ],
            top: 0,
            computed: 0,
            changes: Box::default(),
            has_changes: false,
            cache: Box::new(RefreshCache::new(&network.transformer)),
            activations: bytemuck::zeroed_box(),
            network,
        }
    }

    /// The size of the accumulators that [`Accumulators::new`] allocates. Its other buffers are small, and do not
    /// grow with the width.
    pub(crate) fn bytes_for(network: &Network) -> usize {
        let accumulators = 2 * (MAX_PLY + 1) + RefreshCache::accumulators(&network.transformer);
        accumulators * network.transformer.blocks() * size_of::<Block>()
    }

    /// Empties the stack. The next position that is evaluated or moved from is the root.
    pub fn reset(&mut self) {
        (self.top, self.computed, self.has_changes) = (0, 0, false);
    }

    /// The search makes a move in `position`.
    #[inline(always)]
    pub fn push(&mut self, position: &Position) {
        self.note_top(position);
        self.top += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.has_changes &= self.computed < self.top;
        self.computed = self.computed.min(self.top);
        self.top -= 1;
    }

    /// Does the first half of an update ahead of [`Accumulators::evaluate`], which gives its prefetches more time.
    #[inline(always)]
    pub fn prepare(&mut self, backend: Backend, position: &Position) {
        if (1..=self.top).contains(&self.computed) {
            self.note_top(position);
            self.find_changes(backend);
        }
    }

    /// The value for the side to move. `position` is the one on top of the stack, or that after a null move.
    #[inline(always)]
    pub fn evaluate(&mut self, backend: Backend, position: &Position) -> i32 {
        self.note_top(position);
        if self.computed == 0 {
            self.refresh_root(backend);
        }
        while self.computed <= self.top {
            self.find_changes(backend);
            self.apply_changes(backend);
        }
        let accumulators = &self.plies[self.top].accumulators;
        let by_turn = [&accumulators[position.turn().index()], &accumulators[(!position.turn()).index()]];
        self.network.head.evaluate(backend, position, by_turn, &mut self.activations)
    }

    #[inline(always)]
    fn note_top(&mut self, position: &Position) {
        if self.computed <= self.top {
            self.plies[self.top].snapshot.board = Board::of(position);
        }
    }

    fn refresh_root(&mut self, backend: Backend) {
        let transformer = &self.network.transformer;
        let Ply { snapshot, perspectives, accumulators } = &mut self.plies[0];
        snapshot.complete(backend, transformer);
        *perspectives = snapshot.board.perspectives(&transformer.king_buckets);
        for (accumulator, &mut perspective) in accumulators.iter_mut().zip(perspectives) {
            self.cache.refresh(backend, transformer, (snapshot, perspective), accumulator);
        }
        self.computed = 1;
    }

    #[inline(always)]
    fn find_changes(&mut self, backend: Backend) {
        if std::mem::replace(&mut self.has_changes, true) {
            return;
        }
        vectorised!(backend, |_| {
            let transformer = &self.network.transformer;
            let (parent, Ply { snapshot, perspectives, .. }) = with_parent(&mut self.plies, self.computed);
            *perspectives = snapshot.board.perspectives(&transformer.king_buckets);
            self.changes.clear();
            self.changes.find_pieces(transformer, [&parent.snapshot.board, &snapshot.board], *perspectives);
            snapshot.complete(backend, transformer);
            self.changes.find_threats(transformer, [&parent.snapshot, snapshot], *perspectives);
        });
    }

    /// Computes the first ply that is not up to date. A king that changes bucket needs other rows for all the pieces,
    /// and one that changes wing for all the threats too.
    #[inline(always)]
    fn apply_changes(&mut self, backend: Backend) {
        let transformer = &self.network.transformer;
        let (parent, Ply { snapshot, perspectives, accumulators }) =
            with_parent(&mut self.plies, self.computed);
        for (side, after) in accumulators.iter_mut().enumerate() {
            let (old, new, before) =
                (parent.perspectives[side], perspectives[side], &parent.accumulators[side]);
            let rows = self.changes.rows(side);
            if old == new {
                transformer.update(backend, before, &rows, after);
            } else if transformer.threats.is_some() && old.side_and_wing() == new.side_and_wing() {
                transformer.update(backend, before, &Rows { pieces: [&[]; 2], ..rows }, after);
                let boards = [(&parent.snapshot.board, old), (&snapshot.board, new)];
                self.cache.swap_pieces(backend, transformer, boards, after);
            } else {
                self.cache.refresh(backend, transformer, (snapshot, new), after);
            }
        }
        (self.computed, self.has_changes) = (self.computed + 1, false);
    }
}

#[inline(always)]
fn with_parent(plies: &mut [Ply], ply: usize) -> (&Ply, &mut Ply) {
    let (earlier, later) = plies.split_at_mut(ply);
    (&earlier[ply - 1], &mut later[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stated_size_is_what_is_allocated() {
        let Accumulators { network, plies, cache, .. } = Accumulators::new(Network::built_in());
        let all = plies.iter().flat_map(|ply| &ply.accumulators).chain(cache.allocated());
        assert_eq!(
            Accumulators::bytes_for(&network),
            all.map(|each| size_of_val(&*each.neurons)).sum::<usize>()
        );
    }
}
