//! The searches that one move gets.

use super::Counter;
use super::history::Quiet;
use super::node::Node;
use super::node_args::{NodeArgs, NodeKind, NonPv, Pv};
use super::searcher::{Searched, Searcher};
use crate::chess::{Move, Position};
use crate::eval::score::{self, INFINITE};
use crate::platform::Cpu;

impl<C: Cpu> Searcher<'_, C> {
    /// The first move gets the node's full window. The others only have to be shown no better, which a
    /// reduced zero-window search usually does; each time it fails to, the move is searched more fully.
    #[inline(always)]
    pub fn search_move<K: NodeKind>(
        &mut self,
        node: &Node,
        mv: Move,
        extension: i32,
        history: i32,
    ) -> Searched {
        let child = self.make_move(node.position, mv);
        let frame = self.frame();
        frame.quiet_arrival = (!mv.is_noisy()).then(|| Quiet::new(node.position, &node.threats, mv));
        frame.arrival_rank = node.move_count;
        frame.double_extensions += i32::from(extension >= 2);
        let mut depth = node.depth - 1 + extension;

        let mut value = INFINITE;
        if node.move_count > 1 && node.depth > 1 {
            let reduced = self.reduced_depth::<K>(node, mv, history, child.in_check(), depth);
            self.frame().reduction = depth - reduced;
            value = self.scout(node, &child, reduced, true)?;
            self.frame().reduction = 0;
            if self.counters.note(Counter::Reduction, reduced < depth) && value > node.alpha {
                depth += node.depth_earned_by(value);
                if self.counters.note(Counter::Research, reduced < depth) {
                    value = self.scout(node, &child, depth, !node.cut_node)?;
                    self.learn_from_research(node, value);
                }
            }
        } else if !K::IS_PV || node.move_count > 1 {
            value = self.scout(node, &child, depth, !node.cut_node)?;
        }
        if K::IS_PV && value > node.alpha {
            // Quiescence would lose sight of a mate that the table knows.
            let follows_mate = Some(mv) == node.hash_move && node.expects_mate();
            let args = NodeArgs::window(-node.beta, -node.alpha, depth.max(i32::from(follows_mate)));
            value = -self.search::<Pv>(&child, args)?;
        }
        self.unmake_move();
        Ok(value)
    }

    /// Is the move that led to `child` better than the node's alpha?
    #[inline(always)]
    fn scout(&mut self, node: &Node, child: &Position, depth: i32, cut_node: bool) -> Searched {
        Ok(-self.search::<NonPv>(child, NodeArgs::reaches(-node.alpha, depth, cut_node))?)
    }
}

impl Node<'_> {
    #[inline(always)]
    fn expects_mate(&self) -> bool {
        self.entry.is_some_and(|entry| entry.bound.is_some() && score::is_decisive(entry.value))
    }
}
