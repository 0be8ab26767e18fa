//! A thread's state during a search: the path from the root, and its access to what is shared.

use std::time::Duration;

use arrayvec::ArrayVec;

use super::history::{Histories, PieceTo, Predecessors};
use super::picker::Picker;
use super::reductions::ReductionTable;
use super::{Corrections, Counter, Counters, Entry, Job, Table, params};
use crate::chess::{Move, Position};
use crate::eval::Evaluator;
use crate::eval::score::{self, DRAW, MAX_EVAL, MAX_PLY};
use crate::platform::Cpu;

/// The main thread may use this many nodes to finish its first iteration, whatever the limits say.
const GRACE_NODES: u64 = 4096;
/// The frames before the root, so that looking back needs no test.
const LOOK_BACK: usize = 4;

/// The search has to end, and the value being computed is void.
pub struct Aborted;

pub type Searched<T = i32> = Result<T, Aborted>;

/// What a thread keeps from one search to the next.
pub struct ThreadState {
    histories: Box<Histories>,
    evaluator: Evaluator,
}

impl Default for ThreadState {
    fn default() -> Self {
        Self { histories: bytemuck::zeroed_box(), evaluator: Evaluator::default() }
    }
}

impl ThreadState {
    /// Forgets what earlier searches taught.
    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.histories);
    }
}

/// What is known about one ply of the current path.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The move that led here.
    pub arrival: PieceTo,
    /// `None` in check.
    pub static_eval: Option<i32>,
    /// Those on the path up to here.
    pub double_extensions: i32,
    /// How many of the positions before this one could be the same as it.
    reversible_plies: usize,
}

pub struct Searcher<'a, C> {
    pub cpu: C,
    pub job: &'a Job,
    pub thread: usize,
    pub histories: &'a mut Histories,
    pub corrections: &'a Corrections,
    pub reductions: ReductionTable,
    pub ply: usize,
    pub root_depth: i32,
    pub selective_depth: usize,
    pub nodes: u64,
    pub counters: Counters,
    /// Null moves are off before this ply while one is being verified.
    pub first_null_move_ply: usize,
    pub time_limit: Option<Duration>,
    /// Until this many nodes nothing aborts the search.
    pub grace_nodes: u64,
    pub next_poll: u64,
    table: &'a Table,
    salt: u64,
    evaluator: &'a mut Evaluator,
    frames: [Frame; LOOK_BACK + MAX_PLY + 1],
    /// For each ply, the best line from there.
    lines: Vec<ArrayVec<Move, MAX_PLY>>,
    /// The keys of the game and the path, without the current position's.
    earlier_keys: Vec<u64>,
}

impl<'a, C: Cpu> Searcher<'a, C> {
    pub fn new(cpu: C, job: &'a Job, thread: usize, state: &'a mut ThreadState) -> Self {
        state.evaluator.adopt(&job.request.evaluation);
        let game_keys = job.request.game.earlier_keys();
        // Older positions are behind a fifty-move draw.
        let earlier_keys = game_keys[game_keys.len().saturating_sub(100)..].to_vec();
        let frame = Frame {
            arrival: PieceTo::NONE,
            static_eval: None,
            double_extensions: 0,
            reversible_plies: earlier_keys.len(),
        };
        Self {
            cpu,
            job,
            thread,
            histories: &mut state.histories,
            corrections: &job.corrections,
            reductions: ReductionTable::new(),
            ply: 0,
            root_depth: 0,
            selective_depth: 0,
            nodes: 0,
            counters: Counters::default(),
            first_null_move_ply: 0,
            time_limit: job.time_limit,
            grace_nodes: if thread == 0 { GRACE_NODES } else { 0 },
            table: &job.table,
            salt: job.salt,
            evaluator: &mut state.evaluator,
            frames: [frame; _],
            lines: vec![ArrayVec::new(); MAX_PLY + 1],
            earlier_keys,
            next_poll: 0,
        }
    }

    #[inline(always)]
    pub fn frame(&mut self) -> &mut Frame {
        &mut self.frames[LOOK_BACK + self.ply]
    }

    #[inline(always)]
    pub fn frame_before(&self, plies: usize) -> &Frame {
        &self.frames[LOOK_BACK + self.ply - plies]
    }

    #[inline(always)]
    pub fn predecessors(&self) -> Predecessors {
        [self.frame_before(0).arrival, self.frame_before(1).arrival, self.frame_before(3).arrival]
    }

    /// Steps down the tree. This is what counts as a node.
    #[inline(always)]
    pub fn enter(&mut self, position: &Position, mv: Move) -> Position {
        self.table.prefetch(position.likely_key_after(mv) ^ self.salt);
        let child = position.after(mv);
        let reversible_plies = (self.frame().reversible_plies + 1).min(usize::from(child.halfmove_clock()));
        self.push_frame(position, PieceTo::new(position, mv), reversible_plies);
        self.corrections.prefetch(&child, self.predecessors());
        self.evaluator.prefetch(&child);
        self.nodes += 1;
        child
    }

    #[inline(always)]
    pub fn enter_null_move(&mut self, position: &Position) -> Position {
        let child = position.after_null_move();
        self.table.prefetch(child.key() ^ self.salt);
        self.push_frame(position, PieceTo::NONE, 0);
        child
    }

    #[inline(always)]
    fn push_frame(&mut self, parent: &Position, arrival: PieceTo, reversible_plies: usize) {
        let double_extensions = self.frame().double_extensions;
        self.earlier_keys.push(parent.key());
        self.ply += 1;
        *self.frame() = Frame { arrival, static_eval: None, double_extensions, reversible_plies };
    }

    #[inline(always)]
    pub fn leave(&mut self) {
        self.earlier_keys.pop();
        self.ply -= 1;
    }

    #[inline(always)]
    pub fn clear_line(&mut self) {
        self.lines[self.ply].clear();
        self.selective_depth = self.selective_depth.max(self.ply);
    }

    pub fn set_line(&mut self, moves: &[Move]) {
        self.lines[self.ply] = moves.iter().copied().collect();
    }

    /// Makes `mv`, followed by the line just found below it, the best line from here.
    pub fn extend_line(&mut self, mv: Move) -> &[Move] {
        let (own, below) = self.lines.split_at_mut(self.ply + 1);
        let line = &mut own[self.ply];
        line.clear();
        line.push(mv);
        line.extend(below[0].iter().copied());
        line
    }

    /// What a draw is worth to the side to move.
    #[inline(always)]
    pub fn draw_value(&self) -> i32 {
        let contempt = self.job.request.manner.contempt;
        if self.ply.is_multiple_of(2) { DRAW - contempt } else { DRAW + contempt }
    }

    #[inline(always)]
    pub fn is_draw(&self, position: &Position) -> bool {
        position.is_fifty_move_draw() || position.has_insufficient_material() || self.is_repetition(position)
    }

    /// Within the tree one recurrence is enough, since what was best once is best again. A position from
    /// before the root has to be there for the third time, as in the rules.
    #[inline(always)]
    fn is_repetition(&self, position: &Position) -> bool {
        let (mut plies_ago, mut seen_before_root) = (4, false);
        while plies_ago <= self.frame_before(0).reversible_plies {
            if self.earlier_keys[self.earlier_keys.len() - plies_ago] == position.key() {
                if plies_ago <= self.ply || seen_before_root {
                    return true;
                }
                seen_before_root = true;
            }
            plies_ago += 2;
        }
        false
    }

    /// The table's entry for the position, with its value as this ply sees it.
    #[inline(always)]
    pub fn probe(&mut self, position: &Position) -> Option<Entry> {
        self.counters.note(Counter::HashProbe, true);
        let entry = self.table.probe(position.key() ^ self.salt)?;
        self.counters.note(Counter::HashHit, true);
        // The key leaves out the halfmove clock, so a stored win may come too late here.
        let plies_left = (position.plies_to_fifty_move_draw() as usize).min(MAX_PLY - self.ply);
        if score::plies_to_result(entry.value) > plies_left {
            return Some(Entry { bound: None, ..entry });
        }
        Some(entry.with_mate_nearer_by(-(self.ply as i32)))
    }

    #[inline(always)]
    pub fn store(&self, position: &Position, entry: Entry) {
        self.table.store(position.key() ^ self.salt, entry.with_mate_nearer_by(self.ply as i32));
    }

    /// The picker's next move. One copy of move generation, rather than one for each caller, spares
    /// the instruction cache.
    #[inline(never)]
    pub fn pick(&self, picker: &mut Picker, position: &Position) -> Option<Move> {
        self.cpu.tuned(
            #[inline(always)]
            move || picker.next(position, self.histories, self.predecessors()),
        )
    }

    /// The evaluation, from the table if it is there.
    #[inline(always)]
    pub fn raw_eval(&mut self, position: &Position, entry: Option<Entry>) -> i32 {
        entry.and_then(|entry| entry.raw_eval).unwrap_or_else(|| self.evaluate(position))
    }

    #[inline(never)]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.cpu.tuned(
            #[inline(always)]
            || self.evaluator.evaluate(position),
        )
    }

    /// The evaluation, faded as the fifty-move rule nears and corrected by what searches have found.
    #[inline(always)]
    pub fn corrected(&self, position: &Position, raw_eval: i32) -> i32 {
        // A known draw has no error, whatever positions with the same pawns had.
        if raw_eval == DRAW {
            return DRAW;
        }
        let span = params::fifty_move_damping_plies();
        let damped = raw_eval * (span - i32::from(position.halfmove_clock().min(100))) / span;
        (damped + self.corrections.get(position, self.predecessors())).clamp(-MAX_EVAL, MAX_EVAL)
    }
}
