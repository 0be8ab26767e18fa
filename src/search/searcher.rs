//! A thread's state during a search: the search stack, making moves, and access to the shared tables.

use arrayvec::ArrayVec;

use super::exchange::Outbox;
use super::history::{Histories, PieceTo, PreviousMoves};
use super::lmr_table::LmrTable;
use super::move_picker::MovePicker;
use super::node_args::{NodeArgs, NodeKind};
use super::stack::StackEntry;
use super::stalemate::desperado_damped;
use super::{CorrectionHistory, Counters, Entry, Job, TranspositionTable};
use crate::chess::{Move, Position};
use crate::eval::score::{DRAW, MAX_EVAL, MAX_PLY};
use crate::eval::{Evaluation, Evaluator, classical};
use crate::platform::{Cpu, HugeSlice, with_target_features};

/// The main thread may use this many nodes to finish its first iteration, whatever the limits say.
const GRACE_NODES: u64 = 4096;
/// Stack entries before the root, so that looking back needs no bounds test.
const LOOK_BACK: usize = 4;
/// Keeps the shallow entries of [`Searcher::search_elsewhere`] from overwriting the main search's deep ones.
const ELSEWHERE_SALT: u64 = 0xE703_7ED1_A0B4_28DB;

/// The search has to end. As an error, it keeps the values of unfinished nodes from being used.
pub struct Aborted;

pub type Searched<T = i32> = Result<T, Aborted>;

/// What a thread keeps from one search to the next.
pub struct ThreadState {
    /// A slice of one, so that the tables lie on a huge page.
    histories: HugeSlice<Histories>,
    evaluator: Evaluator,
}

impl Default for ThreadState {
    fn default() -> Self {
        let histories = HugeSlice::zeroed(1).expect("there is memory for a thread");
        Self { histories, evaluator: Evaluator::new(&Evaluation::default()) }
    }
}

impl ThreadState {
    /// Clears the histories.
    pub fn forget(&mut self) {
        bytemuck::fill_zeroes(&mut self.histories);
    }

    /// Lets go of the last search's network, so that one which has been replaced is freed at once.
    pub fn release_network(&mut self) {
        self.evaluator.restart(&Evaluation::default());
    }
}

/// What a thread shares only with others on its NUMA node.
pub struct NodeLocal<'a> {
    /// The request's evaluation, with the node's copy of the network.
    pub evaluation: &'a Evaluation,
    pub corrections: &'a CorrectionHistory,
}

pub struct Searcher<'a, C> {
    pub cpu: C,
    pub job: &'a Job,
    pub thread: usize,
    /// See [`Job::diversity`].
    pub diversity: usize,
    pub histories: &'a mut Histories,
    pub corrections: &'a CorrectionHistory,
    pub lmr_table: LmrTable,
    pub ply: usize,
    pub root_depth: i32,
    pub seldepth: usize,
    pub nodes: u64,
    pub counters: Counters,
    /// Null moves are off before this ply, during a verification search and the side searches that must see zugzwang.
    pub first_null_move_ply: usize,
    /// Beta cutoffs per ply, reset by the grandparent node, and so never at ply 1. LMR reduces more after many.
    pub cutoff_counts: [i32; MAX_PLY + 2],
    /// Until this many nodes nothing aborts the search.
    pub grace_nodes: u64,
    pub next_poll: u64,
    /// Under a node limit, the thread's own node count at which it next sums those of all threads.
    pub next_node_check: u64,
    pub outbox: Outbox,
    pub table: &'a TranspositionTable,
    pub salt: u64,
    /// The most pieces that a known fortress has, or zero.
    pub fortress_pieces: i32,
    /// The style's contempt, in the units of this evaluation.
    pub contempt: i32,
    evaluator: &'a mut Evaluator,
    stack: [StackEntry; LOOK_BACK + MAX_PLY + 1],
    /// The triangular PV table: for each ply, the best line from there.
    pv_table: Vec<ArrayVec<Move, MAX_PLY>>,
    /// The keys of the game and the path, without the current position's.
    key_history: Vec<u64>,
}

impl<'a, C: Cpu> Searcher<'a, C> {
    pub fn new(
        cpu: C,
        job: &'a Job,
        thread: usize,
        state: &'a mut ThreadState,
        local: NodeLocal<'a>,
    ) -> Self {
        state.evaluator.restart(local.evaluation);
        // Computes the root's accumulators, which all others are updated from, even if its value is cached.
        state.evaluator.evaluate(cpu, job.parameters.game.position());
        let game_keys = job.parameters.game.key_history();
        // Older positions are behind a fifty-move draw.
        let key_history = game_keys[game_keys.len().saturating_sub(100)..].to_vec();
        let entry =
            StackEntry::new(PieceTo::NONE, job.parameters.game.position().occupied(), key_history.len());
        Self {
            cpu,
            job,
            thread,
            diversity: job.diversity(thread),
            histories: &mut state.histories[0],
            corrections: local.corrections,
            lmr_table: LmrTable::new(),
            ply: 0,
            root_depth: 0,
            seldepth: 0,
            nodes: 0,
            counters: Counters::default(),
            first_null_move_ply: 0,
            cutoff_counts: [0; _],
            grace_nodes: if thread == 0 { GRACE_NODES } else { 0 },
            table: &job.table,
            salt: job.salt,
            fortress_pieces: 0,
            contempt: job.parameters.style.contempt_for(local.evaluation.wdl_model()),
            evaluator: &mut state.evaluator,
            stack: [entry; _],
            pv_table: vec![ArrayVec::new(); MAX_PLY + 1],
            key_history,
            next_poll: 0,
            next_node_check: 0,
            outbox: Outbox::new(job.resources.exchange.as_deref()),
        }
    }

    #[inline(always)]
    pub fn stack_top(&mut self) -> &mut StackEntry {
        &mut self.stack[LOOK_BACK + self.ply]
    }

    #[inline(always)]
    pub fn stack_before(&self, plies: usize) -> &StackEntry {
        &self.stack[LOOK_BACK + self.ply - plies]
    }

    #[inline(always)]
    pub fn previous_moves(&self) -> PreviousMoves {
        self.previous_moves_before(0)
    }

    #[inline(always)]
    pub fn previous_moves_before(&self, plies: usize) -> PreviousMoves {
        let previous_move = |further: usize| self.stack_before(plies + further).previous_move;
        [previous_move(0), previous_move(1), previous_move(3)]
    }

    /// How much the last move changed the static evaluation, in favour of the side now to move.
    #[inline(always)]
    pub fn eval_swing(&self) -> Option<i32> {
        Some(self.stack_before(0).static_eval? + self.stack_before(1).static_eval?)
    }

    #[inline(always)]
    pub fn earlier_key(&self, plies_ago: usize) -> u64 {
        self.key_history[self.key_history.len() - plies_ago]
    }

    /// Copy-make: returns the child, and pushes the move on the stack. Each call counts as a node.
    #[inline(always)]
    pub fn make_move(&mut self, position: &Position, mv: Move) -> Position {
        self.prefetch(position.approximate_key_after(mv), position.halfmove_clock_after(mv));
        let child = position.after(mv);
        let reversible_plies =
            (self.stack_top().reversible_plies + 1).min(usize::from(child.halfmove_clock()));
        self.push_entry(
            position,
            StackEntry::new(PieceTo::new(position, mv), child.occupied(), reversible_plies),
        );
        self.corrections.prefetch(&child, self.previous_moves());
        self.evaluator.push(position, &child);
        self.nodes += 1;
        child
    }

    #[inline(always)]
    pub fn make_null_move(&mut self, position: &Position) -> Position {
        let child = position.after_null_move();
        self.prefetch(child.key(), child.halfmove_clock());
        self.push_entry(position, StackEntry::new(PieceTo::NONE, child.occupied(), 0));
        child
    }

    #[inline(always)]
    fn push_entry(&mut self, parent: &Position, entry: StackEntry) {
        let double_extensions = self.stack_top().double_extensions;
        self.key_history.push(parent.key());
        self.ply += 1;
        *self.stack_top() = StackEntry { double_extensions, ..entry };
    }

    #[inline(always)]
    pub fn unmake_move(&mut self) {
        if self.stack_top().previous_move != PieceTo::NONE {
            self.evaluator.pop();
        }
        self.key_history.pop();
        self.ply -= 1;
    }

    /// Searches any position as if it had no past, without contempt or null moves. The searcher must be at the root.
    pub fn search_elsewhere<K: NodeKind>(&mut self, position: &Position, args: NodeArgs) -> Searched {
        let (root, position) = (self.job.parameters.game.position(), position.with_halfmove_clock_reset());
        let settings = (self.salt, self.contempt, self.first_null_move_ply);
        (self.salt, self.contempt, self.first_null_move_ply) = (self.salt ^ ELSEWHERE_SALT, 0, usize::MAX);
        self.push_entry(root, StackEntry::new(PieceTo::NONE, position.occupied(), 0));
        self.evaluator.push(root, &position);
        let value = self.search::<K>(&position, args)?;
        self.evaluator.pop();
        self.unmake_move();
        (self.salt, self.contempt, self.first_null_move_ply) = settings;
        Ok(value)
    }

    #[inline(always)]
    pub fn clear_pv(&mut self) {
        self.pv_table[self.ply].clear();
        self.seldepth = self.seldepth.max(self.ply);
    }

    pub fn set_pv(&mut self, moves: &[Move]) {
        self.pv_table[self.ply] = moves.iter().copied().collect();
    }

    /// Makes `mv`, followed by the child's PV, this ply's PV.
    pub fn update_pv(&mut self, mv: Move) -> &[Move] {
        let (own, below) = self.pv_table.split_at_mut(self.ply + 1);
        let line = &mut own[self.ply];
        line.clear();
        line.push(mv);
        line.extend(below[0].iter().copied());
        line
    }

    /// The picker's next move. One copy of move generation, rather than one for each caller, spares
    /// the instruction cache.
    #[inline(always)]
    pub fn pick(&self, picker: &mut MovePicker, position: &Position) -> Option<Move> {
        with_target_features!(self.cpu, move || picker.next(position, self.histories, self.previous_moves()))
    }

    /// The uncorrected evaluation, from the transposition table if it is there.
    #[inline(always)]
    pub fn raw_eval(&mut self, position: &Position, entry: Option<Entry>) -> i32 {
        entry.and_then(|entry| entry.raw_eval).unwrap_or_else(|| self.evaluate(position))
    }

    #[inline(always)]
    pub fn prepare_evaluation(&mut self, position: &Position) {
        self.evaluator.prepare(self.cpu, position);
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.evaluator.evaluate(self.cpu, position)
    }

    /// The evaluation, damped as the fifty-move rule nears, plus its correction history, and within a fortress's bound.
    #[inline(always)]
    pub fn corrected(&self, position: &Position, raw_eval: i32) -> i32 {
        // A known draw has no error, whatever positions with the same pawns had.
        if raw_eval == DRAW && classical::may_be_known_draw(position) {
            return DRAW;
        }
        let eval = self.fifty_move_damped(position, raw_eval)
            + self.corrections.get(position, self.previous_moves());
        let eval = desperado_damped(position, eval).clamp(-MAX_EVAL, MAX_EVAL);
        self.fortress_bound(position).map_or(eval, |bound| bound.clamp(eval))
    }
}

/// Runs `test` on a searcher without limits whose root is `position`.
#[cfg(test)]
pub fn with_test_searcher(position: &Position, test: impl FnOnce(&mut Searcher<crate::platform::Portable>)) {
    let request = super::Request::new(crate::chess::Game::new(position.clone()), super::Limits::default());
    let job = Job::new(request, TranspositionTable::new(1).unwrap().into(), 1);
    let (mut state, corrections) = (ThreadState::default(), CorrectionHistory::new(1));
    let local = NodeLocal { evaluation: &job.resources.evaluation, corrections: &corrections };
    test(&mut Searcher::new(crate::platform::Portable, &job, 0, &mut state, local));
}
