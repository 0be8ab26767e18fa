//! The principal-variation search of one node below the root.

use super::feedback::Tried;
use super::history::Predecessors;
use super::node_args::{NodeArgs, NodeKind};
use super::picker::Picker;
use super::searcher::{Searched, Searcher};
use super::singular::Singularity;
use super::{Bound, Counter, Entry, Selectivity, params};
use crate::chess::{Move, Position, Threats};
use crate::eval::score::{self, INFINITE, MAX_PLY};
use crate::platform::Cpu;

/// Near the fifty-move draw, values stored under another clock are too far off to cut with.
const HASH_CUTOFF_CLOCK: u16 = 90;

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
    /// Worked out only once moves are to be tried.
    pub threats: Threats,
    pub selectivity: Selectivity,
    pub best_value: i32,
    /// The moves picked so far, the current one and pruned ones included.
    pub move_count: i32,
}

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn search<K: NodeKind>(&mut self, position: &Position, args: NodeArgs) -> Searched {
        if args.depth <= 0 {
            return self.quiescence::<K>(position, args.alpha, args.beta);
        }
        self.cpu.with_target_features(
            #[inline(always)]
            move || self.search_node::<K>(position, args),
        )
    }

    #[inline(always)]
    fn search_node<K: NodeKind>(&mut self, position: &Position, mut args: NodeArgs) -> Searched {
        if let Some(value) = self.value_without_search::<K>(position, args.beta)? {
            return Ok(value);
        }

        // No line from here can beat a shorter mate that is already known.
        args.alpha = args.alpha.max(score::mated_in(self.ply));
        args.beta = args.beta.min(score::mate_in(self.ply + 1));
        if args.alpha >= args.beta {
            return Ok(args.alpha);
        }

        let known = self.known::<K>(position, args);
        if let Some(value) = known.answer(args) {
            return Ok(value);
        }

        // PV nodes never cut on the table, so that their lines are whole and their mates proven.
        let entry = if args.excluded.is_none() { self.probe(position) } else { None };
        if !K::IS_PV
            && let Some(entry) = entry
            && self.counters.note(Counter::HashCutoff, answers(entry, position, args.depth, args.beta))
        {
            return Ok(entry.value);
        }

        let mut node = self.assess::<K>(position, args, entry);
        if node.excluded.is_none() {
            self.learn_from_swing();
            node.depth += self.depth_in_hindsight(node.depth);
        }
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

        node.threats = Threats::of(position);
        let mut picker = Picker::all(node.hash_move, node.threats);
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
                    self.cutoffs[self.ply] += 1;
                    node.best_value = toward_beta(value, node.beta, node.depth);
                    break;
                }
                node.alpha = value;
                // With one good move found, the others get less time to be better.
                node.depth -= i32::from(
                    (3..params::settled_node_depth()).contains(&node.depth) && !score::is_decisive(value),
                );
            } else {
                // Moves beyond the list's capacity merely go unpunished.
                let _ = tried.try_push(mv);
            }
        }

        if let Some(best) = best_move {
            self.reward_best_move(&node, best, &tried);
        }
        if node.excluded.is_some() {
            return Ok(if node.move_count == 0 { node.alpha } else { node.best_value });
        }
        if node.move_count == 0 {
            return Ok(if position.in_check() { score::mated_in(self.ply) } else { self.draw_value() });
        }
        if best_move.is_none() {
            self.reward_arrival::<K>(&node);
        }
        node.best_value = node.best_value.clamp(known.at_least, known.at_most);
        self.record_result(&node, best_move, Bound::of(node.best_value, args.alpha, args.beta));
        Ok(node.best_value)
    }

    /// What every node does first: heeds the limits, and ends the line at a draw or at the greatest depth.
    #[inline(always)]
    pub fn value_without_search<K: NodeKind>(
        &mut self,
        position: &Position,
        beta: i32,
    ) -> Searched<Option<i32>> {
        self.check_limits()?;
        if K::IS_PV {
            self.clear_line();
        }
        let draw_suffices = !K::IS_PV && self.draw_value() >= beta;
        Ok(if self.is_draw(position) || (draw_suffices && self.can_repeat(position)) {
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
        args: NodeArgs,
        entry: Option<Entry>,
    ) -> Node<'p> {
        self.cutoffs[self.ply + 2] = 0;
        let mut raw_eval = None;
        // With a move excluded this is a second look at the node, and its frame is filled already.
        if !position.in_check() && args.excluded.is_none() {
            let eval = *raw_eval.insert(self.raw_eval(position, entry));
            self.frame().static_eval = Some(self.corrected(position, eval));
            // A node that is pruned stores nothing else, and would be evaluated on every visit.
            if entry.is_none() {
                self.store(
                    position,
                    Entry { best_move: None, value: 0, bound: None, raw_eval, depth: 0, was_pv: K::IS_PV },
                );
            }
        }
        let static_eval = self.frame().static_eval;
        let earlier_eval = self.frame_before(2).static_eval.or(self.frame_before(4).static_eval);
        Node {
            position,
            alpha: args.alpha,
            beta: args.beta,
            depth: args.depth.min(MAX_PLY as i32),
            cut_node: args.cut_node,
            excluded: args.excluded,
            entry,
            hash_move: legal_hash_move(position, entry),
            was_pv: K::IS_PV || entry.is_some_and(|entry| entry.was_pv),
            raw_eval,
            static_eval,
            // `None` orders below any value, so a side in check is never improving.
            improving: static_eval > earlier_eval,
            predecessors: self.predecessors(),
            threats: Threats::NONE,
            selectivity: self.job.request.manner.selectivity,
            best_value: -INFINITE,
            move_count: 0,
        }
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

/// A value far above beta is partly luck, and the more so the less `depth` stands behind it.
#[inline(always)]
pub fn toward_beta(value: i32, beta: i32, depth: i32) -> i32 {
    if score::is_decisive(value) || score::is_decisive(beta) {
        value
    } else {
        value - (value - beta) / (depth + 2)
    }
}

/// What a move takes or promotes to, in the evaluation's units.
#[inline(always)]
pub fn worth_of_gain(position: &Position, mv: Move) -> i32 {
    position.material_gain(mv) * params::material_worth_percent() / 100
}
