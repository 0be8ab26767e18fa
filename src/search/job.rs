//! A running search as all of its threads see it: the request, what follows from it, and the progress.

use std::sync::Arc;
use std::time::Duration;

use super::exchange::{self, SharedEntry};
use super::progress::Progress;
use super::proof_table::ProofTable;
use super::time::TimeBudget;
use super::{Exchange, Iteration, Parameters, Request, Resources, ThreadResult, TranspositionTable};
use crate::chess::Move;
use crate::tablebase::{Rank, Tablebase};

pub struct Job {
    pub parameters: Parameters,
    pub resources: Resources,
    pub progress: Progress,
    pub table: Arc<TranspositionTable>,
    /// The mate solver's table, if a mate is asked for.
    pub(super) proofs: Option<ProofTable>,
    pub root_moves: Vec<Move>,
    /// For each root move, if the root is in the tablebases.
    pub(super) root_ranks: Option<Vec<Rank>>,
    /// False if the tablebases' ranking of the root moves already makes progress. The search then looks for the
    /// mate.
    probes_in_search: bool,
    pub(super) salt: u64,
    pub(super) budget: Option<TimeBudget>,
    /// How long the search may run, by the clock or by `move_time`.
    pub(super) time_limit: Option<Duration>,
}

impl Job {
    pub fn new(request: Request, table: Arc<TranspositionTable>, threads: usize) -> Self {
        let (progress, root_moves) = (Progress::new(threads), request.root_moves());
        let salt = request.evaluation_id().salt(request.resources.unsalted_stamp);
        let Request { parameters, mut resources } = request;
        let Parameters { game, limits, style, move_overhead, may_ponder, .. } = &parameters;
        let move_number = game.position().fullmove_number();
        let budget = limits
            .clock
            .map(|clock| TimeBudget::new(clock, move_number, *move_overhead, *may_ponder, style.time_factor));
        let root_ranks =
            resources.tablebase.as_ref().and_then(|tablebase| tablebase.rank_moves(game, &root_moves));
        if let Some(ranks) = &root_ranks {
            resources.known.root.take_if(|earlier| !has_best_ranks(earlier, &root_moves, ranks));
        }
        Self {
            proofs: limits.mate.map(|_| ProofTable::new(threads)),
            probes_in_search: root_ranks
                .as_ref()
                .is_none_or(|ranks| ranks.iter().any(Rank::needs_search_probes)),
            time_limit: budget.map(|budget| budget.hard).into_iter().chain(limits.move_time).min(),
            parameters,
            resources,
            progress,
            table,
            root_moves,
            root_ranks,
            salt,
            budget,
        }
    }

    /// The moves made by all threads, on all ranks, as far as they have published them.
    pub fn nodes(&self) -> u64 {
        self.progress.nodes() + self.resources.exchange.as_deref().map_or(0, Exchange::remote_nodes)
    }

    pub fn tablebase_hits(&self) -> u64 {
        let remote = self.resources.exchange.as_deref().map_or(0, Exchange::remote_tablebase_hits);
        self.progress.tablebase_hits() + remote + self.root_ranks.as_ref().map_or(0, Vec::len) as u64
    }

    #[inline(always)]
    pub(super) fn tablebase_in_search(&self) -> Option<&Tablebase> {
        self.resources.tablebase.as_ref().filter(|_| self.probes_in_search)
    }

    /// The thread's number among those of all ranks, to vary their searches by.
    pub(super) fn diversity(&self, thread: usize) -> usize {
        let rank = self.resources.exchange.as_ref().map_or(0, |exchange| exchange.rank);
        rank * self.progress.threads() as usize + thread
    }

    pub fn store_shared(&self, entries: &[SharedEntry]) {
        exchange::store_shared(&self.table, self.salt, entries);
    }

    /// The other ranks' results, for the vote on the move. They lack the earlier analysis that this search was
    /// given, so only mates and lines deeper than all of that count.
    pub fn remote_votes(&self) -> Vec<ThreadResult> {
        let Resources { exchange, known, .. } = &self.resources;
        let mut votes = exchange.as_deref().map_or_else(Vec::new, Exchange::remote_results);
        votes.retain(|ThreadResult { iteration: vote, .. }| {
            vote.best().is_exact_mate() || Some(vote.depth) > known.greatest_depth()
        });
        votes
    }

    /// Whether the caller sees the search's own values. Tablebases and biases put the reported ones on another scale.
    pub(super) fn reports_searched_values(&self) -> bool {
        self.root_ranks.is_none() && self.parameters.style.biases.is_empty()
    }

    /// Changes a thread's vote to stop, and says whether the search is to end.
    pub(super) fn vote_to_stop(&self, thread: usize, before: bool, now: bool) -> bool {
        let votes = match (self.main_thread_decides(), thread) {
            (false, _) => 1,
            (true, 0) => self.progress.threads() as i64,
            (true, _) => 0,
        };
        self.progress.add_stop_votes(votes * (i64::from(now) - i64::from(before)));
        self.has_stop_majority()
    }

    /// Among this rank's threads, and then among the ranks.
    pub(super) fn has_stop_majority(&self) -> bool {
        self.progress.has_stop_majority()
            && (self.main_thread_decides()
                || self.resources.exchange.as_deref().is_none_or(Exchange::has_stop_majority))
    }

    fn main_thread_decides(&self) -> bool {
        // Only the main thread is sure to finish a depth limit, or a whole block of lines. The other threads of a mate
        // search are busy in the solver.
        self.parameters.multi_pv > 1 || self.parameters.limits.depth.is_some() || self.proofs.is_some()
    }

    /// What the tablebases say of a root move, if the root is in them.
    pub(super) fn rank_of(&self, mv: Move) -> Option<Rank> {
        let place = self.root_moves.iter().position(|&other| other == mv)?;
        Some(self.root_ranks.as_ref()?[place])
    }

    /// Whether the rules or the tablebases know the result of a root move.
    pub fn is_solved(&self, mv: Move) -> bool {
        self.rank_of(mv).is_some_and(|rank| rank.is_certain)
            || self.parameters.game.position().has_insufficient_material()
    }

    pub(super) fn is_pondering(&self) -> bool {
        self.parameters.limits.ponder && !self.resources.control.has_ponder_hit()
    }
}

/// Whether the tablebases rank no other move above one of the lines, mates apart. Earlier analysis may be from
/// another halfmove clock, or from before a repetition, where more moves won in time.
fn has_best_ranks(earlier: &Iteration, root_moves: &[Move], ranks: &[Rank]) -> bool {
    let mut left: Vec<_> = root_moves.iter().zip(ranks).collect();
    earlier.lines.iter().all(|line| {
        let rank = left.extract_if(.., |(mv, _)| **mv == line.moves[0]).next().map(|(_, rank)| rank);
        (line.is_exact_mate() && line.value > 0) || rank >= left.iter().map(|&(_, rank)| rank).max()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;
    use crate::eval::score;
    use crate::search::{Limits, Line};
    use crate::tablebase::{Listing, Tables};

    fn job_for_two_threads(multi_pv: usize) -> Job {
        let mut request = Request::new(Game::default(), Limits::default());
        request.parameters.multi_pv = multi_pv;
        Job::new(request, Arc::new(TranspositionTable::new(1).unwrap()), 2)
    }

    #[test]
    fn a_helper_cannot_cut_short_the_block_of_lines_that_will_be_given() {
        let job = job_for_two_threads(3);
        assert_eq!([1, 0].map(|thread| job.vote_to_stop(thread, false, true)), [false, true]);
    }

    /// A pondering search goes on after a majority, so at `ponderhit` the votes as they then stand must count.
    #[test]
    fn any_voter_can_withdraw_a_majority() {
        for (multi_pv, withdrawing_thread) in [(1, 0), (1, 1), (3, 0)] {
            let job = job_for_two_threads(multi_pv);
            assert_eq!([1, 0].map(|thread| job.vote_to_stop(thread, false, true)), [false, true]);
            assert!(job.has_stop_majority());
            job.vote_to_stop(withdrawing_thread, true, false);
            assert!(!job.has_stop_majority(), "{multi_pv} lines, thread {withdrawing_thread}");
        }
    }

    #[test]
    fn it_takes_this_rank_and_a_majority_of_the_searching_ranks_to_stop() {
        let (mut request, exchange) =
            (Request::new(Game::default(), Limits::default()), Arc::new(Exchange::new(0)));
        request.resources.exchange = Some(exchange.clone());
        let job = Job::new(request, Arc::new(TranspositionTable::new(1).unwrap()), 1);
        assert!(job.vote_to_stop(0, false, true));
        exchange.set_stop_vote(1, false);
        assert!(!job.vote_to_stop(0, true, true) && !job.has_stop_majority());
        exchange.set_stop_vote(2, true);
        assert!(job.has_stop_majority());
        exchange.set_stop_vote(1, true);
        assert!(!job.vote_to_stop(0, true, false) && !job.has_stop_majority());
    }

    /// After a repetition only the lowest DTZ is safe, which Bh7 has not.
    #[test]
    #[ignore = "needs ROOKERY_TEST_DATA"]
    fn a_search_does_not_resume_from_a_move_that_the_tablebases_now_rank_lower() {
        let tables =
            Arc::new(Tables::new(&Listing::of(&(std::env::var("ROOKERY_TEST_DATA").unwrap() + "/syzygy"))));
        let resumes = |played: &[&str]| {
            let mut game = Game::new("8/8/8/4k3/8/8/8/KBN5 w - - 0 1".parse().unwrap());
            played.iter().for_each(|mv| game.play_uci(mv).unwrap());
            let moves = vec![game.position().parse_move("b1h7").unwrap()];
            let line = Line::exact(score::tablebase_win_in(0), moves);
            let mut request = Request::new(game, Limits::default());
            request.resources.tablebase = Some(Tablebase::new(tables.clone(), 7, true));
            request.resources.known.root = Some(Iteration { depth: 9, lines: vec![line] });
            Job::new(request, Arc::new(TranspositionTable::new(1).unwrap()), 1).resources.known.root.is_some()
        };
        assert_eq!([resumes(&[]), resumes(&["a1a2", "e5e6", "a2a1", "e6e5"])], [true, false]);
    }

    #[test]
    fn other_ranks_do_not_outvote_earlier_analysis() {
        let game = Game::default();
        let line = Line::exact(20, game.position().legal_moves()[..1].into());
        let found = Iteration { depth: 9, lines: vec![line] };
        let votes = |inform: &dyn Fn(&mut Resources)| {
            let (mut request, exchange) = (Request::new(game.clone(), Limits::default()), Exchange::new(0));
            exchange.set_remote_result(1, ThreadResult::of_finished(found.clone()));
            request.resources.exchange = Some(Arc::new(exchange));
            inform(&mut request.resources);
            Job::new(request, Arc::new(TranspositionTable::new(1).unwrap()), 1).remote_votes().len()
        };
        assert_eq!(votes(&|_| {}), 1);
        assert_eq!(votes(&|resources| resources.known.root = Some(found.clone())), 0);
        assert_eq!(votes(&|resources| resources.known.add_estimate((1, 0), 9, found.best())), 0);
        assert_eq!(votes(&|resources| resources.known.add_estimate((1, 0), 8, found.best())), 1);
    }
}
