//! The search of the root, where every move keeps its own value and line.

use std::cmp::Reverse;

use super::node::{Pv, Query};
use super::picker::Picker;
use super::searcher::{Searched, Searcher};
use super::{Bound, CurrentMove, Line};
use crate::chess::Move;
use crate::eval::score::{self, DRAW};
use crate::platform::Cpu;

pub struct RootMove {
    pub mv: Move,
    /// The line from the last time that the move beat alpha.
    pub line: Line,
    /// Whether it did so in the latest pass over the moves.
    pub beat_alpha: bool,
    /// The shortest mate that the move has been proven to give.
    pub shortest_mate: Option<Line>,
    /// The nodes spent on it in the whole search.
    pub nodes: u64,
}

impl RootMove {
    fn take_line(&mut self, line: Line) {
        let is_shorter = self.shortest_mate.as_ref().is_none_or(|mate| line.value > mate.value);
        if line.bound == Bound::Exact && score::is_win(line.value) && is_shorter {
            self.shortest_mate = Some(line.clone());
        }
        (self.line, self.beat_alpha) = (line, true);
    }
}

impl<C: Cpu> Searcher<'_, C> {
    /// The moves to choose among, each with the value that it has without any search, best first.
    pub fn unsearched_root_moves(&mut self) -> Vec<RootMove> {
        let (job, nodes) = (self.job, self.nodes);
        let position = job.request.game.position();
        let mut moves = Vec::new();
        for &mv in &job.root_moves {
            let child = self.enter(position, mv);
            let value = match (child.legal_move_list().is_empty(), child.in_check()) {
                (true, true) => score::mate_in(1),
                (over, _) if over || self.is_draw(&child) => DRAW,
                _ => -self.evaluate(&child),
            };
            self.leave();
            let line = Line { value, bound: Bound::Exact, selective_depth: 1, moves: vec![mv] };
            moves.push(RootMove { mv, line, beat_alpha: false, shortest_mate: None, nodes: 0 });
        }
        self.nodes = nodes;
        moves.sort_by_key(|root_move| Reverse(root_move.line.value));
        moves
    }

    /// Searches `moves` and brings the best to the front, even if the search is aborted on the way.
    /// `lines_found` better moves have been left out.
    pub fn search_root(&mut self, moves: &mut [RootMove], lines_found: usize, query: Query) -> Searched {
        self.order_root_moves(moves);
        let result = self.cpu.tuned(
            #[inline(always)]
            || self.search_root_moves(moves, lines_found, query),
        );
        // Each move that beat alpha raised it, so the last of them is the best.
        if let Some(best) = moves.iter().rposition(|root_move| root_move.beat_alpha) {
            moves[..=best].rotate_right(1);
        }
        result
    }

    /// The lines to be reported stay in front, and the rest are ordered as in any other node.
    fn order_root_moves(&mut self, moves: &mut [RootMove]) {
        let position = self.job.request.game.position();
        let mut picker = Picker::new(None, true);
        let order: Vec<_> = std::iter::from_fn(|| self.pick(&mut picker, position)).collect();
        let unreported = self.job.root_moves.len().saturating_sub(self.job.request.multi_pv);
        let first_unreported = (moves.len() - unreported).max(1);
        moves[first_unreported..]
            .sort_by_cached_key(|root_move| order.iter().position(|&mv| mv == root_move.mv));
        moves.iter_mut().for_each(|root_move| root_move.beat_alpha = false);
    }

    #[inline(always)]
    fn search_root_moves(&mut self, moves: &mut [RootMove], lines_found: usize, query: Query) -> Searched {
        let position = self.job.request.game.position();
        let mut node = self.assess::<Pv>(position, query, self.probe(position));
        node.hash_move = Some(moves[0].mv);
        let mut best_move = None;
        for root_move in moves {
            let (mv, nodes_before) = (root_move.mv, self.nodes);
            node.move_count += 1;
            if self.thread == 0 {
                let number = lines_found + node.move_count as usize;
                *self.job.current_move.lock() =
                    Some(CurrentMove { depth: self.root_depth as u32, mv, number });
            }
            let value = self.search_move::<Pv>(&node, mv, 0, self.history_score(&node, mv))?;
            root_move.nodes += self.nodes - nodes_before;

            node.best_value = node.best_value.max(value);
            if value > node.alpha {
                let (bound, selective_depth) =
                    (Bound::of(value, node.alpha, node.beta), self.selective_depth as u32);
                root_move.take_line(Line {
                    value,
                    bound,
                    selective_depth,
                    moves: self.extend_line(mv).to_vec(),
                });
                (node.alpha, best_move) = (value, Some(mv));
                if value >= node.beta {
                    break;
                }
            }
        }
        // With moves left out, the result is not the position's.
        if lines_found == 0 && self.job.request.limits.search_moves.is_empty() {
            self.record_result(&node, best_move, Bound::of(node.best_value, query.alpha, query.beta));
        }
        Ok(node.best_value)
    }
}
