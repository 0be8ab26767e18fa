//! The search of the root, where every move keeps its own value and line.

use std::cmp::Reverse;

use super::history_updates::SearchedMoves;
use super::move_picker::MovePicker;
use super::node_args::{NodeArgs, Pv};
use super::node_state::Node;
use super::root_move::RootMove;
use super::searcher::{Searched, Searcher};
use super::{Bound, CurrentMove, Line};
use crate::chess::{Move, Threats};
use crate::eval::score;
use crate::platform::{Cpu, with_target_features};

impl<C: Cpu> Searcher<'_, C> {
    /// The moves to choose among, each with the value that it has without any search, best first.
    pub fn unsearched_root_moves(&mut self) -> Vec<RootMove> {
        let (job, nodes) = (self.job, self.nodes);
        let position = job.parameters.game.position();
        let mut moves = Vec::new();
        for &mv in &job.root_moves {
            let child = self.make_move(position, mv);
            let value = match (child.legal_move_list().is_empty(), child.in_check()) {
                (true, true) => score::mate_in(1),
                (over, _) if over || self.is_draw(&child) => -self.draw_value(),
                _ => -self.evaluate(&child),
            };
            self.unmake_move();
            let value = score::shifted(value, job.parameters.style.bias(mv));
            let line = Line { depth: 1, ..Line::exact(value, vec![mv]) };
            let rank = job.rank_of(mv);
            let mut root_move = RootMove { mv, rank, line, beat_alpha: false, shortest_mate: None, nodes: 0 };
            // Pruning could hide a mate that an earlier search has proven.
            if let Some(mate) = job.resources.known.mate(&child) {
                root_move.take_line(mate.with_first_move(mv));
            }
            moves.push(root_move);
        }
        self.nodes = nodes;
        moves.sort_by_key(|root_move| Reverse(root_move.sort_key()));
        moves
    }

    /// Searches `moves` and brings the best to the front, even if the search is aborted on the way.
    /// `lines_found` better moves have been left out.
    pub fn search_root(&mut self, moves: &mut [RootMove], lines_found: usize, args: NodeArgs) -> Searched {
        self.order_root_moves(moves, lines_found);
        let result = with_target_features!(self.cpu, || self.search_root_moves(moves, lines_found, args));
        // Each move that beat alpha raised it, so the last of them is the best.
        if let Some(best) = moves.iter().rposition(|root_move| root_move.beat_alpha) {
            moves[..=best].rotate_right(1);
        }
        result
    }

    /// The lines to be reported stay in front, and the rest are ordered as in any other node.
    fn order_root_moves(&mut self, moves: &mut [RootMove], lines_found: usize) {
        let position = self.job.parameters.game.position();
        let mut picker = MovePicker::all(None, Threats::of(position));
        let order: Vec<_> = std::iter::from_fn(|| self.pick(&mut picker, position)).collect();
        let first_unreported = (self.job.parameters.multi_pv - lines_found).min(moves.len());
        moves[first_unreported..]
            .sort_by_cached_key(|root_move| order.iter().position(|&mv| mv == root_move.mv));
        moves.iter_mut().for_each(|root_move| root_move.beat_alpha = false);
    }

    #[inline(always)]
    fn search_root_moves(&mut self, moves: &mut [RootMove], lines_found: usize, args: NodeArgs) -> Searched {
        let position = self.job.parameters.game.position();
        let (entry, has_all_moves) = (self.probe(position), moves.len() == position.legal_move_list().len());
        let mut node = self.new_node::<Pv>(position, args, entry);
        (node.tt_move, node.threats) = (Some(moves[0].mv), Threats::of(position));
        // The first line keeps the iteration's depth through the reductions that follow a fail high.
        let depth = if lines_found == 0 { self.root_depth } else { args.depth } as u32;
        let mut tried = SearchedMoves::new();
        for root_move in moves {
            let (mv, nodes_before) = (root_move.mv, self.nodes);
            node.move_count += 1;
            if self.thread == 0 {
                let number = lines_found + node.move_count as usize;
                *self.job.progress.current_move.lock() =
                    Some(CurrentMove { depth: self.root_depth as u32, mv, number });
            }
            let value = self.search_root_move(&mut node, mv)?;
            if lines_found == 0 {
                root_move.nodes += self.nodes - nodes_before;
            }

            node.best_value = node.best_value.max(value);
            if value > node.alpha {
                let (bound, seldepth) = (Bound::of(value, node.alpha, node.beta), self.seldepth as u32);
                root_move.take_line(Line {
                    value,
                    bound,
                    depth,
                    seldepth,
                    moves: self.update_pv(mv).to_vec(),
                });
                (node.alpha, node.best_move) = (value, Some(mv));
                if value >= node.beta {
                    break;
                }
            } else {
                let _ = tried.try_push(mv);
            }
        }
        if let Some(best) = node.best_move {
            self.update_histories(&node, best, &tried);
        }
        // With moves left out or biased, the result is not the position's.
        if has_all_moves && self.job.parameters.style.biases.is_empty() {
            self.store_result(&node, Bound::of(node.best_value, args.alpha, args.beta));
        }
        Ok(node.best_value)
    }

    /// The move's value with its bias. The window moves the other way, so that the bounds stay true.
    #[inline(always)]
    fn search_root_move(&mut self, node: &mut Node, mv: Move) -> Searched {
        let (bias, window) = (self.job.parameters.style.bias(mv), (node.alpha, node.beta));
        node.alpha = score::shifted(node.alpha, -bias);
        node.beta = score::shifted(node.beta, -bias).max(node.alpha + 1);
        let value = self.search_move::<Pv>(node, mv, 0, self.history_score(node, mv))?;
        (node.alpha, node.beta) = window;
        Ok(score::shifted(value, bias))
    }
}
