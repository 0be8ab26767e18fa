//! Principal variation search (PVS): the reduced, zero-window and full-window searches of one move.

use super::history::{Capture, Quiet};
use super::lmr::PLY;
use super::node_args::{NodeArgs, NodeKind, NonPv, Pv};
use super::node_state::Node;
use super::searcher::{Searched, Searcher};
use super::{Counter, params};
use crate::chess::{Move, Position};
use crate::eval::score::{self, INFINITE};
use crate::platform::Cpu;

impl<C: Cpu> Searcher<'_, C> {
    /// The first move gets the node's full window. The others only have to be shown no better, which a
    /// zero-window search with LMR usually does. One that beats alpha is re-searched at full depth, and at a
    /// PV node then with the full window.
    #[inline(always)]
    pub fn search_move<K: NodeKind>(
        &mut self,
        node: &Node,
        mv: Move,
        extension: i32,
        history: i32,
    ) -> Searched {
        let child = self.make_move(node.position, mv);
        let entry = self.stack_top();
        entry.previous_quiet = (!mv.is_noisy()).then(|| Quiet::new(node.position, &node.threats, mv));
        entry.previous_capture = mv.is_noisy().then(|| Capture::new(node.position, mv));
        entry.previous_move_count = node.move_count;
        entry.double_extensions += i32::from(extension >= 2);
        let mut depth = node.depth - 1 + extension;

        let mut value = INFINITE;
        if node.move_count > 1 && node.depth > 1 {
            let reduction = self.reduction::<K>(node, mv, history, child.in_check()) / PLY;
            let reduced = (depth - reduction).max(1).min(depth + i32::from(K::IS_PV));
            self.stack_top().reduction = depth - reduced;
            value = self.zero_window_search(node, &child, reduced, true)?;
            self.stack_top().reduction = 0;
            if self.counters.note(Counter::Reduction, reduced < depth) && value > node.alpha {
                depth += node.research_adjustment(value);
                if self.counters.note(Counter::Research, reduced < depth) {
                    value = self.zero_window_search(node, &child, depth, !node.cut_node)?;
                    self.update_history_after_research(node, value);
                }
            }
        } else if !K::IS_PV || node.move_count > 1 {
            // Without a TT move, even the first move is a guess. It loses a ply if LMR would reduce it by several.
            let is_unpromising = depth > 1
                && node.lacks_tt_move()
                && self.reduction::<K>(node, mv, history, child.in_check())
                    > params::first_move_reduction_threshold();
            value =
                self.zero_window_search(node, &child, depth - i32::from(is_unpromising), !node.cut_node)?;
        }
        if K::IS_PV && value > node.alpha {
            // Do not drop into quiescence on the way to a mate that the transposition table has: it would be lost.
            let follows_mate = Some(mv) == node.tt_move && node.expects_mate();
            let args = NodeArgs::window(-node.beta, -node.alpha, depth.max(i32::from(follows_mate)));
            value = -self.search::<Pv>(&child, args)?;
        }
        self.unmake_move();
        debug_assert!(value.abs() < INFINITE, "the value is {value}");
        Ok(value)
    }

    /// Is the move that led to `child` better than the node's alpha?
    #[inline(always)]
    fn zero_window_search(&mut self, node: &Node, child: &Position, depth: i32, cut_node: bool) -> Searched {
        Ok(-self.search::<NonPv>(child, NodeArgs::zero_window(-node.alpha, depth, cut_node))?)
    }
}

impl Node<'_> {
    #[inline(always)]
    fn expects_mate(&self) -> bool {
        self.entry.is_some_and(|entry| entry.bound.is_some() && score::is_decisive(entry.value))
    }
}
