//! The principal-variation search of one node below the root.

use super::feedback::Tried;
use super::history::Predecessors;
use super::picker::Picker;
use super::searcher::{Searched, Searcher};
use super::singular::Singularity;
use super::{Bound, Counter, Entry, Selectivity, params};
use crate::chess::{Move, Position};
use crate::eval::score::{self, INFINITE, MAX_PLY};
use crate::platform::Cpu;

/// Near the fifty-move draw, values stored under another clock are too far off to cut with.
const HASH_CUTOFF_CLOCK: u16 = 90;

/// Whether a node is on the principal variation, as a type, so that each kind gets its own code.
pub trait NodeKind {
    const IS_PV: bool;
}

/// Searched with an open window, for an exact value and a line.
pub struct Pv;
/// Searched with a zero window, only to learn on which side of it the value lies.
pub struct Scout;

impl NodeKind for Pv {
    const IS_PV: bool = true;
}

impl NodeKind for Scout {
    const IS_PV: bool = false;
}

/// What a node is asked.
#[derive(Clone, Copy)]
pub struct Query {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    /// Whether the node is expected to fail high.
    pub cut_node: bool,
    /// A move to leave out, to see how good the others are.
    pub excluded: Option<Move>,
}

impl Query {
    #[inline(always)]
    pub fn window(alpha: i32, beta: i32, depth: i32) -> Self {
        Self { alpha, beta, depth, cut_node: false, excluded: None }
    }

    /// Is the position worth at least `beta`?
    #[inline(always)]
    pub fn reaches(beta: i32, depth: i32, cut_node: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, cut_node, excluded: None }
    }
}

/// What pruning, extensions and reductions know about the node that they decide for.
pub struct Node<'p> {
    pub position: &'p Position,
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub cut_node: bool,
    pub excluded: Option<Move>,
    pub entry: Option<Entry>,
    /// Known to be legal.
    pub hash_move: Option<Move>,
    /// Whether the position is, or once was, on a principal variation.
    pub was_pv: bool,
    pub raw_eval: Option<i32>,
    /// The corrected evaluation; `None` in check.
    pub static_eval: Option<i32>,
    /// Whether that is better than on this side's previous turn.
    pub improving: bool,
    pub predecessors: Predecessors,
    pub selectivity: Selectivity,
    pub best_value: i32,
    /// The moves picked so far, the current one and pruned ones included.
    pub move_count: i32,
}

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn search<K: NodeKind>(&mut self, position: &Position, query: Query) -> Searched {
        if query.depth <= 0 {
            return self.quiescence::<K>(position, query.alpha, query.beta);
        }
        self.cpu.tuned(
            #[inline(always)]
            move || self.search_node::<K>(position, query),
        )
    }

    #[inline(always)]
    fn search_node<K: NodeKind>(&mut self, position: &Position, mut query: Query) -> Searched {
        if let Some(value) = self.value_without_search::<K>(position)? {
            return Ok(value);
        }

        // No line from here can beat a shorter mate that is already known.
        query.alpha = query.alpha.max(score::mated_in(self.ply));
        query.beta = query.beta.min(score::mate_in(self.ply + 1));
        if query.alpha >= query.beta {
            return Ok(query.alpha);
        }

        let known = self.known::<K>(position, query);
        if let Some(value) = known.answer(query) {
            return Ok(value);
        }

        // PV nodes never cut on the table, so that their lines are whole and their mates proven.
        let entry = if query.excluded.is_none() { self.probe(position) } else { None };
        if !K::IS_PV
            && let Some(entry) = entry
            && self.counters.note(Counter::HashCutoff, answers(entry, position, query.depth, query.beta))
        {
            return Ok(entry.value);
        }

        let mut node = self.assess::<K>(position, query, entry);
        if !K::IS_PV
            && let Some(value) = self.prune_node(&node)?
        {
            return Ok(value);
        }

        // Without a hash move the ordering is poor. A cheaper search now leaves one for the next visit.
        if (K::IS_PV || node.cut_node)
            && node.hash_move.is_none()
            && node.depth >= params::unsorted_node_depth()
        {
            node.depth -= i32::from(node.excluded.is_none());
        }

        let mut picker = Picker::new(node.hash_move, true);
        let mut tried = Tried::new();
        let mut best_move = None;
        while let Some(mv) = self.next_move(&node, &mut picker) {
            if Some(mv) == node.excluded {
                continue;
            }
            node.move_count += 1;
            let history = self.history_score(&node, mv);
            if self.is_hopeless(&node, mv, history) {
                continue;
            }
            let extension = match self.singularity::<K>(&node, mv)? {
                Singularity::Extend(plies) => plies,
                Singularity::MultiCut(value) => return Ok(value),
            };

            let value = self.search_move::<K>(&node, mv, extension, history)?;

            node.best_value = node.best_value.max(value);
            if value > node.alpha {
                best_move = Some(mv);
                if K::IS_PV {
                    self.extend_line(mv);
                }
                if value >= node.beta {
                    self.reward_cutoff(&node, mv, &tried);
                    break;
                }
                node.alpha = value;
            }
            // Moves beyond the list's capacity merely go unpunished.
            let _ = tried.try_push(mv);
        }

        if node.excluded.is_some() {
            return Ok(if node.move_count == 0 { node.alpha } else { node.best_value });
        }
        if node.move_count == 0 {
            return Ok(if position.in_check() { score::mated_in(self.ply) } else { self.draw_value() });
        }
        node.best_value = node.best_value.clamp(known.at_least, known.at_most);
        self.record_result(&node, best_move, Bound::of(node.best_value, query.alpha, query.beta));
        Ok(node.best_value)
    }

    /// What every node does first: heeds the limits, and ends the line at a draw or at the greatest depth.
    #[inline(always)]
    pub fn value_without_search<K: NodeKind>(&mut self, position: &Position) -> Searched<Option<i32>> {
        self.check_limits()?;
        if K::IS_PV {
            self.clear_line();
        }
        Ok(if self.is_draw(position) {
            Some(self.draw_value())
        } else {
            (self.ply >= MAX_PLY).then(|| self.evaluate(position))
        })
    }

    /// Gathers what is known before any move is tried.
    #[inline(always)]
    pub fn assess<'p, K: NodeKind>(
        &mut self,
        position: &'p Position,
        query: Query,
        entry: Option<Entry>,
    ) -> Node<'p> {
        let mut raw_eval = None;
        // With a move excluded this is a second look at the node, and its frame is filled already.
        if !position.in_check() && query.excluded.is_none() {
            let eval = *raw_eval.insert(self.raw_eval(position, entry));
            self.frame().static_eval = Some(self.corrected(position, eval));
        }
        let static_eval = self.frame().static_eval;
        let earlier_eval = self.frame_before(2).static_eval.or(self.frame_before(4).static_eval);
        Node {
            position,
            alpha: query.alpha,
            beta: query.beta,
            depth: query.depth.min(MAX_PLY as i32),
            cut_node: query.cut_node,
            excluded: query.excluded,
            entry,
            hash_move: legal_hash_move(position, entry),
            was_pv: K::IS_PV || entry.is_some_and(|entry| entry.was_pv),
            raw_eval,
            static_eval,
            // `None` orders below any value, so a side in check is never improving.
            improving: static_eval > earlier_eval,
            predecessors: self.predecessors(),
            selectivity: self.job.request.manner.selectivity,
            best_value: -INFINITE,
            move_count: 0,
        }
    }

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
        let child = self.enter(node.position, mv);
        self.frame().double_extensions += i32::from(extension >= 2);
        let mut depth = node.depth - 1 + extension;
        let scout = |depth, cut_node| Query::reaches(-node.alpha, depth, cut_node);

        let mut value = INFINITE;
        if node.move_count > 1 && node.depth > 1 {
            let reduced = self.reduced_depth::<K>(node, mv, history, child.in_check(), depth);
            value = -self.search::<Scout>(&child, scout(reduced, true))?;
            if self.counters.note(Counter::Reduction, reduced < depth) && value > node.alpha {
                depth += node.depth_earned_by(value);
                if self.counters.note(Counter::Research, reduced < depth) {
                    value = -self.search::<Scout>(&child, scout(depth, !node.cut_node))?;
                }
            }
        } else if !K::IS_PV || node.move_count > 1 {
            value = -self.search::<Scout>(&child, scout(depth, !node.cut_node))?;
        }
        if K::IS_PV && value > node.alpha {
            // Quiescence would lose sight of a mate that the table knows.
            let follows_mate = Some(mv) == node.hash_move && node.expects_mate();
            let query = Query::window(-node.beta, -node.alpha, depth.max(i32::from(follows_mate)));
            value = -self.search::<Pv>(&child, query)?;
        }
        self.leave();
        Ok(value)
    }
}

impl Node<'_> {
    #[inline(always)]
    fn expects_mate(&self) -> bool {
        self.entry.is_some_and(|entry| entry.bound.is_some() && score::is_decisive(entry.value))
    }
}

/// Whether an entry says as much as a zero-window search to `depth` would.
#[inline(always)]
pub fn answers(entry: Entry, position: &Position, depth: i32, beta: i32) -> bool {
    entry.depth >= depth && entry.settles(beta) && position.halfmove_clock() < HASH_CUTOFF_CLOCK
}

#[inline(always)]
pub fn legal_hash_move(position: &Position, entry: Option<Entry>) -> Option<Move> {
    let mv = entry?.best_move?;
    position.is_legal(mv).then_some(mv)
}

/// The static evaluation, or the table's value where that is known to be nearer the truth.
#[inline(always)]
pub fn best_guess(static_eval: i32, entry: Option<Entry>) -> i32 {
    match entry {
        Some(entry) if entry.settles(static_eval) && !score::is_decisive(entry.value) => entry.value,
        _ => static_eval,
    }
}
