//! One search as all of its threads see it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use super::mate::ProofTable;
use super::time::TimeBudget;
use super::{
    AnalysedPositions, Control, Counters, Exchange, Floors, Iteration, Limits, Line, Manner, Selectivity,
    TranspositionTable,
};
use crate::chess::{Game, Move};
use crate::eval::Evaluation;
use crate::tablebase::{Rank, Tablebase};

/// What to search, and how.
#[derive(Clone)]
pub struct Request {
    pub game: Game,
    pub limits: Limits,
    pub control: Control,
    pub evaluation: Evaluation,
    pub manner: Manner,
    pub multi_pv: usize,
    pub move_overhead: Duration,
    /// Whether the GUI lets the engine think on the opponent's time.
    pub may_ponder: bool,
    /// The first depth, and the plies from each iteration to the next.
    pub start_depth: u32,
    pub depth_step: u32,
    pub tablebase: Option<Tablebase>,
    /// Where an earlier search of the same kind got to.
    pub resumed: Option<Iteration>,
    pub analysed: AnalysedPositions,
    pub floors: Option<Arc<Floors>>,
    /// The signature whose keys have no salt in the transposition table, without its top bit.
    pub unsalted_signature: u32,
    /// Present if other ranks of a cluster search the same position.
    pub exchange: Option<Arc<Exchange>>,
}

impl Request {
    /// For one line, with no allowance for the time that a GUI takes.
    pub fn new(game: Game, limits: Limits) -> Self {
        Self {
            game,
            limits,
            control: Control::new(),
            evaluation: Evaluation::default(),
            manner: Manner::default(),
            multi_pv: 1,
            move_overhead: Duration::ZERO,
            may_ponder: false,
            start_depth: 1,
            depth_step: 1,
            tablebase: None,
            resumed: None,
            analysed: AnalysedPositions::default(),
            floors: None,
            unsalted_signature: 0,
            exchange: None,
        }
    }

    /// A checksum of the evaluation and the style. Hash files store it, so its formula must not change.
    pub fn signature(&self) -> u32 {
        let white_contempt = self.manner.contempt * self.game.position().turn().sign();
        let selectivity = self.manner.selectivity.0 - Selectivity::NEUTRAL.0;
        match [
            self.evaluation.signature(),
            white_contempt as u32,
            selectivity as u32,
            self.floors.is_some().into(),
        ] {
            [0, 0, 0, 0] => 0,
            traits => crc32fast::hash(traits.map(u32::to_le_bytes).as_flattened()),
        }
    }

    /// Mixed into every key of the transposition table, so that no score passes from one signature to another.
    fn salt(&self) -> u64 {
        let seed = match self.signature() {
            signature if signature << 1 == self.unsalted_signature << 1 => 0,
            0 => u32::MAX,
            signature => signature,
        };
        u64::from(seed).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    /// The moves to choose among.
    pub fn root_moves(&self) -> Vec<Move> {
        let mut moves = self.game.position().legal_moves();
        if moves.iter().any(|mv| self.limits.search_moves.contains(mv)) {
            moves.retain(|mv| self.limits.search_moves.contains(mv));
        }
        moves
    }
}

/// The root move that the main thread is searching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CurrentMove {
    pub depth: u32,
    pub mv: Move,
    /// From 1.
    pub number: usize,
}

pub struct Job {
    pub request: Request,
    pub root_moves: Vec<Move>,
    /// For each root move, if the root is in the tablebases.
    pub(super) root_ranks: Option<Vec<Rank>>,
    /// False if the root's ranks already show the way, and the search is better spent on finding the mate.
    probes_in_search: bool,
    pub table: Arc<TranspositionTable>,
    pub(super) salt: u64,
    /// The mate solver's table, if a mate is asked for.
    pub(super) proofs: Option<ProofTable>,
    /// Set once the solver has shown that there is no such mate.
    pub mate_refuted: AtomicBool,
    /// The solver's line for every root move, best first, once it has proven that the side to move is mated.
    pub mated_lines: Mutex<Vec<Line>>,
    pub(super) budget: Option<TimeBudget>,
    /// How long the search may run, by the clock or by `move_time`.
    pub(super) time_limit: Option<Duration>,
    pub current_move: CachePadded<Mutex<Option<CurrentMove>>>,
    /// Those of the threads that have finished.
    pub counters: Mutex<Counters>,
    started: Instant,
    stop_votes: CachePadded<AtomicI64>,
    finished: CachePadded<AtomicBool>,
    /// Each thread writes only its own, which has a cache line to itself.
    thread_counts: Box<[CachePadded<ThreadCounts>]>,
}

#[derive(Default)]
struct ThreadCounts {
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
}

impl Job {
    pub fn new(request: Request, table: Arc<TranspositionTable>, threads: usize) -> Self {
        let budget = request.limits.clock.map(|clock| {
            TimeBudget::new(clock, request.move_overhead, request.may_ponder, request.manner.time_factor)
        });
        let (started, root_moves) = (Instant::now(), request.root_moves());
        let root_ranks =
            request.tablebase.as_ref().and_then(|tablebase| tablebase.rank_moves(&request.game, &root_moves));
        Self {
            started,
            salt: request.salt(),
            proofs: request.limits.mate.map(|_| ProofTable::new(threads)),
            mate_refuted: AtomicBool::new(false),
            mated_lines: Mutex::default(),
            probes_in_search: root_ranks
                .as_ref()
                .is_none_or(|ranks| ranks.iter().any(Rank::needs_search_probes)),
            root_moves,
            root_ranks,
            counters: Mutex::default(),
            time_limit: budget.map(|budget| budget.hard).into_iter().chain(request.limits.move_time).min(),
            request,
            table,
            budget,
            current_move: CachePadded::default(),
            stop_votes: CachePadded::default(),
            finished: CachePadded::default(),
            thread_counts: (0..threads).map(|_| CachePadded::default()).collect(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The moves made by all threads, on all ranks, as far as they have published them.
    pub fn nodes(&self) -> u64 {
        let own: u64 = self.thread_counts.iter().map(|counts| counts.nodes.load(Relaxed)).sum();
        own + self.request.exchange.as_deref().map_or(0, Exchange::remote_nodes)
    }

    pub fn tablebase_hits(&self) -> u64 {
        let in_search: u64 =
            self.thread_counts.iter().map(|counts| counts.tablebase_hits.load(Relaxed)).sum();
        let remote = self.request.exchange.as_deref().map_or(0, Exchange::remote_tablebase_hits);
        in_search + remote + self.root_ranks.as_ref().map_or(0, Vec::len) as u64
    }

    pub(super) fn count_tablebase_hit(&self, thread: usize) {
        self.thread_counts[thread].tablebase_hits.fetch_add(1, Relaxed);
    }

    #[inline(always)]
    pub(super) fn tablebase_in_search(&self) -> Option<&Tablebase> {
        self.request.tablebase.as_ref().filter(|_| self.probes_in_search)
    }

    pub(super) fn threads(&self) -> u64 {
        self.thread_counts.len() as u64
    }

    /// A number that differs between threads, and between the main threads of ranks, to vary their searches by.
    pub(super) fn diversity(&self, thread: usize) -> usize {
        thread + self.request.exchange.as_ref().map_or(0, |exchange| exchange.rank)
    }

    pub(super) fn publish_nodes(&self, thread: usize, nodes: u64) {
        self.thread_counts[thread].nodes.store(nodes, Relaxed);
    }

    /// A depth and a block of lines are promises that only the main thread keeps.
    pub fn needs_main_result(&self) -> bool {
        self.request.multi_pv > 1 || self.request.limits.depth.is_some()
    }

    /// Changes a thread's vote on whether the search has gone on long enough, and says whether more than half
    /// of the threads whose results count think so.
    pub(super) fn vote_to_stop(&self, thread: usize, before: bool, now: bool) -> bool {
        // The other threads of a mate search are busy in the solver.
        if self.needs_main_result() || self.proofs.is_some() {
            return thread == 0 && now;
        }
        let change = i64::from(now) - i64::from(before);
        2 * (self.stop_votes.fetch_add(change, Relaxed) + change) > self.threads() as i64
    }

    /// Tells every thread to return.
    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_finished(&self) -> bool {
        self.finished.load(Relaxed)
    }

    /// Whether the rules or the tablebases know the root's result.
    pub fn is_root_solved(&self) -> bool {
        self.root_ranks.is_some() || self.request.game.position().has_insufficient_material()
    }

    pub(super) fn is_pondering(&self) -> bool {
        self.request.limits.ponder && !self.request.control.has_ponder_hit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job(threads: usize) -> Job {
        let request = Request::new(Game::default(), Limits::default());
        Job::new(request, Arc::new(TranspositionTable::new(1).unwrap()), threads)
    }

    #[test]
    fn it_takes_a_majority_of_the_threads_to_stop_and_a_vote_can_be_taken_back() {
        assert!(job(1).vote_to_stop(0, false, true));
        let job = job(4);
        let votes = [(false, true), (false, true), (true, true), (true, false), (false, true), (false, true)];
        let results = votes.map(|(before, now)| job.vote_to_stop(1, before, now));
        assert_eq!(results, [false, false, false, false, false, true]);
    }

    #[test]
    fn a_helper_cannot_cut_short_the_block_of_lines_that_will_be_given() {
        let mut job = job(2);
        job.request.multi_pv = 3;
        assert_eq!([1, 0].map(|thread| job.vote_to_stop(thread, false, true)), [false, true]);
    }

    #[test]
    fn node_counts_go_past_32_bits() {
        let job = job(2);
        job.publish_nodes(0, 5_000_000_000);
        job.publish_nodes(1, 4_000_000_000);
        assert_eq!(job.nodes(), 9_000_000_000);
    }
}
