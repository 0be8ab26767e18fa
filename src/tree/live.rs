//! The tree's part in an ordinary search, as with `TreeFile`: what it tells the search, and what it records.

use std::time::Duration;

use super::candidates::Choice;
use super::error::Result;
use super::graph::{Graph, Path};
use super::lines::{LineEnd, ScoredMove};
use super::node::{Key, NodePosition, Search, Source};
use super::searcher::{Found, Searcher, search_without};
use super::task::PlannedSearch;
use super::{Tree, TreeError, value};
use crate::chess::{Game, Move, Position};
use crate::eval::score::MAX_PLY;
use crate::eval::wdl::WdlModel;
use crate::search::{Bound, Line};

/// A GUI cannot wait for the merge or the import of another process.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);
/// The search is told of this many positions, the most important ones.
const KNOWN_POSITIONS: usize = 256;
/// So that a result counts at once for the positions before it, this many of them get a short search of their
/// other moves. Earlier ones stay pending until the tree is next grown.
const COMPLETED_PLIES: usize = 8;
const COMPLETING_NODES: u64 = 10_000;

/// A line of the tree, in the search's terms.
#[derive(Clone)]
pub struct KnownLine {
    pub line: Line,
    /// The depth that a single search with the same effort would have reached.
    pub depth: u32,
}

#[derive(Default)]
pub struct Knowledge {
    /// The root's moves, best first, without the excluded ones.
    pub root_lines: Vec<KnownLine>,
    pub excluded: Vec<Move>,
    /// The best lines of later positions, the least important first.
    pub later: Vec<(Position, KnownLine)>,
}

/// The state of recording one search.
pub struct Recording {
    at: NodePosition,
    path: Path,
    /// Those of the search that this one resumes.
    earlier_nodes: u64,
    recorded_nodes: u64,
}

impl Tree {
    /// Makes the tree wait less for a lock, since a GUI's search cannot wait long.
    pub(crate) fn shorten_lock_timeout(&mut self) -> std::result::Result<(), TreeError> {
        self.read(|graph| graph.store.set_lock_timeout(LOCK_TIMEOUT))
    }

    pub(crate) fn evaluation(&mut self) -> std::result::Result<Option<u32>, TreeError> {
        self.read(|graph| graph.evaluation())
    }

    pub(crate) fn knowledge(
        &mut self,
        game: &Game,
        model: WdlModel,
    ) -> std::result::Result<Knowledge, TreeError> {
        self.read(|graph| match graph.locate(game.position())? {
            Some(root) => graph.with_history(game, |graph| graph.knowledge(game, model, &root)),
            None => Ok(Knowledge::default()),
        })
    }

    /// Adds the game's position. With a `searcher`, whose evaluation becomes the tree's, it also makes the short
    /// searches that let the position's value reach the root.
    pub(crate) fn start_recording(
        &mut self,
        game: &Game,
        mut searcher: Option<&mut dyn Searcher>,
    ) -> std::result::Result<Recording, TreeError> {
        let at = NodePosition::of(game.position());
        let steps = self.write(|graph| {
            graph.offer_root(game)?;
            searcher.as_ref().map(|searcher| graph.adopt_evaluation(&**searcher)).transpose()?;
            graph.add_game(game)
        })?;
        let earlier = steps.iter().rev().take(COMPLETED_PLIES).map(|(at, mv)| (at, Some(*mv)));
        for (at, next) in std::iter::once((&at, None)).chain(earlier) {
            let Some(searcher) = searcher.as_deref_mut() else { break };
            let Some(order) = self.read(|graph| graph.completing_order(at.key(), next))? else { continue };
            let found = searcher
                .search_position(search_without(at.canonical(), &order.left_out, order.nodes), &mut |_| true);
            let search = Search::new(&found, &order.left_out, searcher.evaluation_id(), Source::Grow);
            self.write(|graph| graph.add_search(at, search))?;
        }
        self.read(|graph| {
            let earlier_nodes = graph.node(at.key())?.search_without(&[]).map_or(0, |search| search.nodes);
            Ok(Recording { path: graph.path_from_root(at.key())?, at, earlier_nodes, recorded_nodes: 0 })
        })
    }

    /// Records the lines of an iteration over `root_moves`, best first, each with the nodes of the whole search.
    pub(crate) fn record(
        &mut self,
        recording: &mut Recording,
        root_moves: &[Move],
        lines: &[Found],
        evaluation: u32,
    ) -> std::result::Result<(), TreeError> {
        let (at, nodes) = (&recording.at, lines.first().map_or(0, |best| best.nodes));
        let mut left_out = at.position.legal_moves();
        left_out.retain(|mv| !root_moves.contains(mv));
        self.write(|graph| {
            let node = graph.node(at.key())?;
            // Such a search says nothing of the position, so its moves count only as children.
            let is_restricted = left_out.iter().any(|mv| !node.excluded.contains(mv));
            let earlier_nodes = if is_restricted { 0 } else { recording.earlier_nodes };
            for found in lines.iter().filter(|_| node.legal_moves > 0) {
                let nodes = (nodes / lines.len() as u64).saturating_add(earlier_nodes);
                let search = Search { nodes, ..Search::new(found, &left_out, evaluation, Source::Iteration) };
                left_out.push(search.best_move());
                graph.add_iteration(at, search, is_restricted)?;
            }
            graph.add_effort(&recording.path, nodes.saturating_sub(recording.recorded_nodes))
        })?;
        recording.recorded_nodes = recording.recorded_nodes.max(nodes);
        Ok(())
    }
}

impl Graph {
    /// The search that a position needs so that it, and its move `next`, count.
    fn completing_order(&mut self, key: Key, next: Option<Move>) -> Result<Option<PlannedSearch>> {
        let candidates = self.candidates(key)?;
        let is_needed = candidates.needs_search() && (next.is_some() || !candidates.children.is_empty());
        let before_adding =
            next.and_then(|mv| PlannedSearch::before_adding(&candidates, mv, COMPLETING_NODES));
        Ok(before_adding.or_else(|| is_needed.then(|| PlannedSearch::first(&candidates, COMPLETING_NODES))))
    }

    fn add_iteration(&mut self, at: &NodePosition, search: Search, as_child: bool) -> Result<()> {
        let (mv, node) = (search.best_move(), self.node(at.key())?);
        if as_child {
            self.link_line(at, &[mv])?;
            let child = at.after(mv)?;
            let inherited = self.inherited_if_stronger(&search, child.key())?;
            return inherited.map_or(Ok(()), |inherited| self.add_search(&child, inherited));
        }
        let earlier = node.searches.iter().find(|earlier| earlier.left_out == search.left_out);
        if earlier.is_none_or(|earlier| search.strength() > earlier.strength()) {
            self.add_search(at, search)?;
        }
        Ok(())
    }

    fn knowledge(&mut self, game: &Game, model: WdlModel, root: &NodePosition) -> Result<Knowledge> {
        let mut knowledge =
            Knowledge { excluded: self.node(root.key())?.excluded.clone(), ..Knowledge::default() };
        for node in self.outline(root, None, KNOWN_POSITIONS)?.nodes.into_iter().skip(1).rev() {
            let Some(best) = self.moves(node.at.key())?.into_iter().next() else { continue };
            let effort = self.node(node.at.key())?.effort();
            // The best move does not speak for a position whose other moves might be better.
            if !self.candidates(node.at.key())?.needs_search()
                && let Some(known) =
                    self.known_line(&Game::new(node.position.clone()), &node.at, &best, model)?
            {
                // The search knows of no exclusion below its root, so there the tree's value has to stand.
                let is_steered = !self.node(node.at.key())?.excluded.is_empty();
                let depth =
                    if is_steered { MAX_PLY as u32 } else { self.equivalent_depth(node.at.key(), effort)? };
                knowledge.later.push((node.position, KnownLine { depth, ..known }));
            }
        }
        for scored in self.moves(root.key())?.iter().filter(|scored| !scored.is_excluded) {
            knowledge.root_lines.extend(self.known_line(game, root, scored, model)?);
        }
        knowledge.root_lines.sort_by_key(|known| -known.line.value);
        Ok(knowledge)
    }

    /// `None` for a line that does not lead to its score, or that is too long for the search.
    fn known_line(
        &mut self,
        game: &Game,
        at: &NodePosition,
        scored: &ScoredMove,
        model: WdlModel,
    ) -> Result<Option<KnownLine>> {
        let depth = match &scored.source {
            Choice::Child(child) => self.equivalent_depth(child.key, child.effort)? + 1,
            Choice::Search(search) => search.depth,
            Choice::UpperBound(_) => return Ok(None),
        };
        let variation = self.variation(game, at, scored)?;
        let score = if variation.is_draw() { 0 } else { scored.score };
        let is_usable = variation.end != LineEnd::Unsearched && variation.moves.len() < MAX_PLY;
        Ok(value::to_search_value(score, model).filter(|_| is_usable).map(|value| {
            let seldepth = variation.moves.len() as u32;
            let line = Line { value, bound: Bound::Exact, seldepth, moves: variation.moves };
            KnownLine { line, depth: depth.clamp(1, MAX_PLY as u32 - 1) }
        }))
    }

    /// The depth of the position's longest search, plus a ply for each doubling of its nodes in `effort`.
    fn equivalent_depth(&mut self, key: Key, effort: u64) -> Result<u32> {
        let node = self.node(key)?;
        let longest = node.searches.iter().max_by_key(|search| search.nodes);
        Ok(longest
            .map_or(MAX_PLY as u32, |search| search.depth + (effort / search.nodes.max(1)).max(1).ilog2()))
    }
}
