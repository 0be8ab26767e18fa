//! Writing a running search into the tree, one finished iteration at a time.

use super::error::Result;
use super::graph::{Graph, Path};
use super::node::NodePosition;
use super::search::{Search, Source};
use super::{Tree, TreeError, value};
use crate::chess::{Game, Move};
use crate::eval::wdl::WdlModel;
use crate::search::{Bound, EvaluationId, Iteration, Job, Line};

/// An iteration takes the place of the one before it, unless that has had this many nodes. Then it stays for `changes`.
const LASTING_NODES: u64 = 16_000_000;

#[derive(Clone)]
pub struct Recording {
    /// The game whose position is still to be added to the tree, and any evaluation that is to become the tree's.
    start: Option<(Game, Option<(EvaluationId, WdlModel)>)>,
    /// The depth of the lines that the tree gave the search to go on from. The search first repeats them.
    pub told_depth: u32,
    at: NodePosition,
    /// The moves whose effort the search adds to.
    path: Path,
    source: Source,
    evaluation: u32,
    /// Whether estimates are recorded. Mates always are.
    writes_estimates: bool,
    /// The rows of the latest iteration.
    rows: Vec<Search>,
    /// The best line of the latest iteration, whether or not it was recorded.
    leader: Option<Line>,
    /// The search's nodes that are in rows which stay, and those that have been counted as effort.
    lasting_nodes: u64,
    counted_nodes: u64,
}

impl Tree {
    /// Writes a search under `TreeFile`: its position, and with a `job` any finished iteration with its nodes and any result.
    /// After a failure the same call can be made again.
    pub(crate) fn record(
        &mut self,
        recording: &mut Recording,
        job: Option<&Job>,
        iteration: Option<&(Iteration, u64)>,
        result: Option<&Iteration>,
    ) -> std::result::Result<(), TreeError> {
        let mut next = recording.clone();
        self.write(|graph| {
            next.start(graph)?;
            job.zip(iteration)
                .map(|(job, (iteration, nodes))| next.record(graph, job, iteration, *nodes))
                .transpose()?;
            job.zip(result).map_or(Ok(()), |(job, result)| next.finish(graph, job, result))
        })?;
        *recording = next;
        Ok(())
    }
}

impl Recording {
    /// A recording of one of `grow`'s searches.
    pub(super) fn new(at: NodePosition, path: Path, evaluation: u32) -> Self {
        let (source, rows) = (Source::Grow, Vec::new());
        Self {
            start: None,
            told_depth: 0,
            at,
            path,
            source,
            evaluation,
            writes_estimates: true,
            rows,
            leader: None,
            lasting_nodes: 0,
            counted_nodes: 0,
        }
    }

    pub fn for_tree_file(
        game: &Game,
        evaluation: Option<(EvaluationId, WdlModel)>,
        writes_estimates: bool,
    ) -> Self {
        let (at, start) = (NodePosition::of(game.position()), Some((game.clone(), evaluation)));
        Self { start, source: Source::TreeFile, writes_estimates, ..Self::new(at, Path::new(), 0) }
    }

    fn start(&mut self, graph: &mut Graph) -> Result<()> {
        let Some((game, evaluation)) = self.start.take() else { return Ok(()) };
        graph.offer_root(&game)?;
        evaluation.map(|(id, model)| graph.adopt_evaluation(id, model)).transpose()?;
        graph.add_game(&game)?;
        (self.evaluation, self.path) =
            (graph.evaluation()?.unwrap_or_default(), graph.path_from_root(self.at.key())?);
        Ok(())
    }

    /// Whether the file has anything of the search.
    pub(super) fn has_written(&self) -> bool {
        !self.rows.is_empty()
    }

    /// Takes a finished iteration, with the search's nodes so far.
    pub(super) fn record(
        &mut self,
        graph: &mut Graph,
        job: &Job,
        iteration: &Iteration,
        nodes: u64,
    ) -> Result<()> {
        self.leader = Some(iteration.best().clone());
        let mut rows = self.searches(job, iteration);
        rows.retain(|row| iteration.depth > self.told_depth || value::is_mate(row.score));
        // Kept lines after the first may be from a stopped iteration, and so only be bounds.
        if job.resources.known.root.as_ref().is_some_and(|kept| iteration.depth <= kept.depth) {
            rows.truncate(1);
        }
        self.replace_rows(graph, rows, nodes)
    }

    /// Takes the search's result. Of an unfinished iteration it keeps a mate, or a move that has beaten the best one.
    pub(super) fn finish(&mut self, graph: &mut Graph, job: &Job, result: &Iteration) -> Result<()> {
        let (best, mut rows) = (result.best(), self.searches(job, result));
        if best.is_exact_mate() {
            rows.retain(|row| value::is_mate(row.score));
            self.replace_rows(graph, rows, job.nodes())?;
        } else if let [row] = &rows[..]
            && !row.is_proven
            && self.leader.as_ref().is_some_and(|old| old.moves[0] != best.moves[0] && best.value > old.value)
        {
            self.let_rows_stay();
            self.write_rows(graph, vec![Search { source: Source::Unfinished, ..row.clone() }], job.nodes())?;
        }
        self.write_rows(graph, self.rows.clone(), job.nodes())?;
        // The moves of a restricted search say nothing of the position, so they are kept as positions of their own.
        let excluded = graph.node(self.at.key())?.excluded.clone();
        let is_restricted = job.root_moves.len() + excluded.len() < self.at.position.legal_moves().len();
        self.rows
            .iter()
            .filter(|_| is_restricted)
            .try_for_each(|row| graph.link(&self.at, row.best_move()).map(drop))
    }

    /// The iteration's lines as far as the tree can use them. Each leaves out the moves of those before it.
    fn searches(&self, job: &Job, iteration: &Iteration) -> Vec<Search> {
        let (mut moves, mut searches) = (job.root_moves.clone(), Vec::new());
        for line in iteration.lines.iter().take_while(|line| line.bound != Bound::Upper) {
            let search = self.search(job, &moves, line, line.depth.min(iteration.depth));
            if !self.can_keep(&search) {
                break;
            }
            moves.retain(|&mv| mv != search.best_move());
            searches.push(search);
        }
        searches
    }

    /// The search among `moves` that has found `line`, still without its nodes and its time.
    fn search(&self, job: &Job, moves: &[Move], line: &Line, depth: u32) -> Search {
        let mut left_out = self.at.position.legal_moves();
        left_out.retain(|mv| !moves.contains(mv));
        left_out.sort_by_key(|mv| mv.bits());
        let score = job.resources.evaluation.wdl_model().centipawns(line.value);
        // The search chooses among all the moves that win in time, but only the quickest wins at every clock that any does.
        let tablebase = job
            .resources
            .tablebase
            .as_ref()
            .filter(|_| job.is_solved(line.moves[0]) && value::is_tablebase_result(score));
        let surest = tablebase.and_then(|tablebase| tablebase.surest_move(&self.at.position, moves));
        Search {
            left_out,
            line: surest
                .filter(|&(mv, _)| mv != line.moves[0])
                .map_or_else(|| line.moves.clone(), |(mv, _)| vec![mv]),
            score,
            is_proven: job.is_solved(line.moves[0]) || value::is_decisive(score),
            clock_limit: surest.map(|(_, limit)| limit).or(value::clock_limit(score)),
            nodes: 0,
            depth,
            evaluation: self.evaluation,
            source: self.source,
            time: 0,
        }
    }

    fn can_keep(&self, search: &Search) -> bool {
        // Under `TreeFile` a draw in the tablebases may be due to a clock that the node does not have.
        let has_own_clock = self.source == Source::TreeFile && self.at.unseen_clock() > 0;
        let may_be_by_clock = has_own_clock && search.is_proven && search.score == 0;
        value::is_mate(search.score) || (self.writes_estimates && !may_be_by_clock)
    }

    /// Writes those of `rows` that the tree has no stronger or equal search for.
    fn replace_rows(&mut self, graph: &mut Graph, mut rows: Vec<Search>, nodes: u64) -> Result<()> {
        let node = graph.node(self.at.key())?;
        let says_as_much = |old: &Search, new: &Search| {
            let is_same = new.is_proven || (old.score, &old.line) == (new.score, &new.line);
            let is_as_strong = old.rank() > new.rank() || (old.rank() == new.rank() && is_same);
            is_as_strong
                && old.source != Source::Inherited
                && old.is_of_all_but(&new.left_out)
                && old.holds_under(new.evaluation)
        };
        rows.retain(|new| !node.finished_searches().any(|old| says_as_much(old, new)));
        if rows.is_empty() || node.legal_moves == 0 {
            return Ok(());
        }
        let replaces_all =
            self.rows.iter().all(|old| rows.iter().any(|new| new.left_out.len() == old.left_out.len()));
        if !replaces_all || self.counted_nodes - self.lasting_nodes >= LASTING_NODES {
            self.let_rows_stay();
        }
        self.write_rows(graph, rows, nodes)
    }

    fn let_rows_stay(&mut self) {
        self.rows.clear();
        self.lasting_nodes = self.counted_nodes;
    }

    /// Puts `rows` in the place of the latest iteration's, and shares the nodes out among them.
    fn write_rows(&mut self, graph: &mut Graph, rows: Vec<Search>, nodes: u64) -> Result<()> {
        let (key, nodes) = (self.at.key(), nodes.max(self.counted_nodes));
        if rows.is_empty() {
            return Ok(());
        }
        self.rows.drain(..).try_for_each(|old| graph.store.delete_search(key, &old))?;
        graph.uncache(key);
        let share = (nodes - self.lasting_nodes) / rows.len() as u64;
        for row in rows {
            self.rows.push(Search { nodes: share, time: graph.next_time()?, ..row });
        }
        self.rows.iter().try_for_each(|row| graph.add_search(key, row))?;
        graph.add_effort(&self.path, nodes - std::mem::replace(&mut self.counted_nodes, nodes))
    }
}
