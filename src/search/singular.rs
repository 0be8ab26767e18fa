//! Singular extensions: a TT move that is much better than every other move is searched deeper.

use super::node_args::{NodeArgs, NodeKind, NonPv};
use super::node_state::Node;
use super::searcher::{Searched, Searcher};
use super::{Counter, Entry, params};
use crate::chess::Move;
use crate::eval::score;
use crate::platform::Cpu;

/// How much shallower than the node its entry may be.
const ENTRY_DEPTH_SLACK: i32 = 3;
const SHUFFLING_PLY: usize = 20;
const SHUFFLING_CLOCK: u16 = 10;

pub enum Extension {
    /// Plies to add to the move's search. A negative extension means that other moves are as good.
    Plies(i32),
    /// Multi-cut: another move beats beta too, so the node fails high with this value.
    MultiCut(i32),
}

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn singular_extension<K: NodeKind>(&mut self, node: &Node, mv: Move) -> Searched<Extension> {
        // The bounds on the ply and on double extensions make sure that every iteration ends.
        let eligible = Some(mv) == node.tt_move
            && (self.ply as i32) < 2 * self.root_depth
            && !self.is_shuffling(node, mv);
        if !eligible {
            return Ok(Extension::Plies(0));
        }
        let Some(entry) = node.singular_candidate() else {
            return Ok(Extension::Plies(node.low_depth_singular_extension()));
        };

        let margin = params::singular_margin_per_16_depth()
            + i32::from(node.was_pv && !K::IS_PV) * params::singular_margin_if_was_pv();
        let singular_beta = entry.value - node.depth * margin / 16;
        let others = NodeArgs {
            excluded: Some(mv),
            ..NodeArgs::zero_window(singular_beta, (node.depth - 1) / 2, node.cut_node)
        };
        let value = self.search::<NonPv>(node.position, others)?;
        Ok(if self.counters.note(Counter::Singular, value < singular_beta) {
            let margin =
                params::double_extension_margin() + i32::from(K::IS_PV) * params::double_extension_on_pv();
            let double = value < singular_beta - margin
                && self.stack_top().double_extensions < params::double_extensions_per_line();
            let triple = double
                && !K::IS_PV
                && !mv.is_noisy()
                && value < singular_beta - params::triple_extension_margin();
            Extension::Plies(1 + i32::from(double) + i32::from(triple))
        } else if !K::IS_PV && value >= node.beta && !score::is_decisive(value) {
            self.counters.note(Counter::MultiCut, true);
            Extension::MultiCut(value)
        } else if entry.value >= node.beta || node.cut_node {
            Extension::Plies(-2 + i32::from(K::IS_PV))
        } else {
            Extension::Plies(0)
        })
    }

    /// Shuffling: one kind of piece makes its third quiet move in a row, far from the root. Extending such lines causes a
    /// search explosion in won endings.
    #[inline(always)]
    fn is_shuffling(&self, node: &Node, mv: Move) -> bool {
        let [_, last, before] = node.previous_moves;
        self.ply >= SHUFFLING_PLY
            && node.position.halfmove_clock() >= SHUFFLING_CLOCK
            && !mv.is_noisy()
            && last.ends_on(mv.from())
            && last.has_same_piece(before)
    }
}

impl Node<'_> {
    /// The node's entry, if it has a move and a lower bound that are worth a singular search.
    #[inline(always)]
    pub fn singular_candidate(&self) -> Option<Entry> {
        self.entry.filter(|entry| {
            self.depth >= params::singular_depth()
                && self.tt_move.is_some()
                && entry.is_lower_bound()
                && entry.depth + ENTRY_DEPTH_SLACK >= self.depth
                && !score::is_decisive(entry.value)
        })
    }

    /// Low-depth singular extension: without a search of the other moves, a TT move that has failed high counts as
    /// singular if the static evaluation is below alpha.
    #[inline(always)]
    fn low_depth_singular_extension(&self) -> i32 {
        let is_below_alpha = |eval| eval <= self.alpha - params::low_depth_extension_margin();
        i32::from(
            self.depth < params::singular_depth()
                && self.cut_node
                && self.entry.is_some_and(|entry| entry.is_lower_bound())
                && self.static_eval.is_some_and(is_below_alpha),
        )
    }
}
