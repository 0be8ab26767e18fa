//! What the tree tells a search. Every result comes with the depth that it was searched to.

use std::sync::Arc;

use super::error::Result;
use super::graph::Graph;
use super::lines::{LineEnd, ScoredMove, Variation};
use super::node::{Node, NodePosition};
use super::search::Search;
use super::{Tree, TreeError, value};
use crate::chess::{Game, Move};
use crate::eval::score::{self, MAX_PLY};
use crate::eval::wdl::WdlModel;
use crate::search::{Bound, Iteration, KnownResults, Line, Request};

/// The search is told of this many positions, the most important ones.
const KNOWN_POSITIONS: usize = 256;

type LaterExclusions = Vec<(u64, Move)>;

/// A search that is about to start.
pub struct Inquiry<'a> {
    pub game: &'a Game,
    pub root_moves: &'a [Move],
    /// The number of lines.
    pub width: usize,
    /// The stamp of the search's evaluation. Without it the search is told only of mates.
    pub evaluation: Option<u32>,
    pub model: WdlModel,
    /// The search leaves these out itself. Those of `grow` have none, so that their results outlast a release, and the minimax
    /// obeys for them.
    pub later_exclusions: &'a [(u64, Move)],
}

impl Tree {
    pub(crate) fn evaluation(&mut self) -> std::result::Result<Option<u32>, TreeError> {
        self.read(|graph| graph.evaluation())
    }

    /// The excluded moves of the game's position, and those further on with their positions' keys.
    pub(crate) fn exclusions(
        &mut self,
        game: &Game,
    ) -> std::result::Result<(Vec<Move>, LaterExclusions), TreeError> {
        self.read(|graph| {
            let Some(root) = graph.locate(game.position())? else { return Ok(Default::default()) };
            let mut later = Vec::new();
            for (_, row) in graph.steering_below(root.key())?.into_iter().filter(|(path, _)| !path.is_empty())
            {
                later
                    .extend(graph.node(row.at.key())?.excluded.iter().map(|&mv| (row.at.position.key(), mv)));
            }
            later.sort_by_key(|&(key, mv)| (key, mv.bits()));
            later.dedup();
            Ok((graph.node(root.key())?.excluded.clone(), later))
        })
    }

    /// Adds to the known results of a search under `TreeFile`. Returns the depth of the lines that it may go on from.
    pub(crate) fn inform(
        &mut self,
        request: &mut Request,
        evaluation: Option<u32>,
    ) -> std::result::Result<u32, TreeError> {
        let (root_moves, Request { parameters, resources }) = (&request.root_moves(), request);
        let (game, model, width) = (&parameters.game, resources.evaluation.wdl_model(), parameters.multi_pv);
        let inquiry = Inquiry {
            game,
            root_moves,
            width: width.min(root_moves.len()),
            evaluation,
            model,
            later_exclusions: &parameters.later_exclusions,
        };
        self.read(|graph| match graph.locate(game.position())? {
            Some(root) => {
                graph.with_history(game, |graph| graph.inform(&root, &inquiry, &mut resources.known))
            }
            None => Ok(0),
        })
    }
}

impl Inquiry<'_> {
    fn can_use(&self, search: &Search) -> bool {
        value::is_mate(search.score)
            || self.evaluation.is_some_and(|evaluation| search.holds_under(evaluation))
    }

    /// The depth to which the tree has shown that the first of `lines` are the root's best. Zero if it has not.
    ///
    /// Each other root move needs a line of its own, or a search that has found it no better than the last of them.
    fn depth_of_leading_lines(&self, root: &Node, lines: &[(Line, u32)]) -> u32 {
        let Some((leading, last)) = lines.get(..self.width).zip(lines.get(self.width - 1)) else { return 0 };
        let own_depth = |mv| lines.iter().find(|(line, _)| line.moves[0] == mv).map(|&(_, depth)| depth);
        let is_ahead = |mv| leading.iter().any(|(line, _)| line.moves[0] == mv && mv != last.0.moves[0]);
        let bounds = |search: &Search, mv| {
            self.can_use(search)
                && !search.left_out.contains(&mv)
                && !is_ahead(search.best_move())
                && !score::clearly_exceeds(search.score, self.model.centipawns(last.0.value))
        };
        let depth_of = |&mv: &Move| match own_depth(mv) {
            Some(depth) if is_ahead(mv) || mv == last.0.moves[0] => depth,
            own => root
                .finished_searches()
                .filter(|search| bounds(search, mv))
                .map(|search| search.depth)
                .chain(own)
                .max()
                .unwrap_or(0),
        };
        self.root_moves.iter().map(depth_of).min().unwrap_or(0)
    }

    /// `None` for a line that is too long for the search.
    fn line(&self, score: i32, moves: Vec<Move>) -> Option<Line> {
        let value = value::to_search_value(score, self.model).filter(|_| moves.len() < MAX_PLY)?;
        Some(Line::exact(value, moves))
    }
}

impl Graph {
    /// Returns the depth of the lines that the search may go on from, or zero.
    pub fn inform(
        &mut self,
        root: &NodePosition,
        inquiry: &Inquiry,
        known: &mut KnownResults,
    ) -> Result<u32> {
        // The positions' own searches knew nothing of exclusions below them.
        if inquiry.later_exclusions.is_empty() {
            let outline = self.outline(root, None, KNOWN_POSITIONS)?;
            let later: Vec<_> = outline.nodes.into_iter().skip(1).map(|node| node.at).collect();
            self.tell_searches(&later, inquiry, known)?;
        }
        self.tell_root_lines(root, inquiry, known)
    }

    /// Tells what the positions' own searches have found. The search does its own minimax over that.
    fn tell_searches(
        &mut self,
        positions: &[NodePosition],
        inquiry: &Inquiry,
        known: &mut KnownResults,
    ) -> Result<()> {
        let mut searches: Vec<(&NodePosition, Arc<Search>)> = Vec::new();
        for at in positions {
            let node = self.node(at.key())?;
            let mut usable = node.finished_searches().filter(|search| inquiry.can_use(search));
            let search = usable.find(|search| search.left_out.is_empty() || score::is_win(search.score));
            searches.extend(search.map(|search| (at, search.clone())));
        }
        searches.sort_by_key(|(_, search)| search.time);
        for (at, search) in searches {
            let Some(line) = inquiry.line(search.score, search.line.clone()) else { continue };
            if line.is_exact_mate() {
                known.add_mate(at.position.key_and_clock(), &line);
            } else if search.holds_at(at.unseen_clock()) {
                known.add_estimate(at.position.key_and_clock(), search.depth, &line);
            }
        }
        Ok(())
    }

    /// Tells the lines of the root's moves, and offers the leading ones to go on from.
    fn tell_root_lines(
        &mut self,
        root: &NodePosition,
        inquiry: &Inquiry,
        known: &mut KnownResults,
    ) -> Result<u32> {
        let candidates = self.candidates(root.key())?;
        let mut lines = Vec::new();
        for scored in candidates.moves().iter().filter(|scored| inquiry.root_moves.contains(&scored.mv)) {
            lines.extend(self.known_line(inquiry.game, root, scored, inquiry)?);
        }
        lines.iter().for_each(|(line, depth)| known.add_first_move(&root.position, *depth, line));
        lines.sort_by_key(|(line, _)| -line.value);
        let depth = inquiry.depth_of_leading_lines(&candidates.node, &lines).min(MAX_PLY as u32 - 1);
        if depth == 0 || inquiry.evaluation.is_none() {
            return Ok(0);
        }
        known.add_root(Iteration {
            depth,
            lines: lines.into_iter().take(inquiry.width).map(|(line, _)| Line { depth, ..line }).collect(),
        });
        Ok(depth)
    }

    /// The move's line and its depth. `None` unless the line leads to a score that the search can use.
    fn known_line(
        &mut self,
        game: &Game,
        at: &NodePosition,
        scored: &ScoredMove,
        inquiry: &Inquiry,
    ) -> Result<Option<(Line, u32)>> {
        let variation = self.variation(game, at, scored)?;
        let end = variation.nodes.last().unwrap_or(at);
        let is_usable = scored.bound == Bound::Exact
            && variation.end != LineEnd::Unsearched
            && (value::is_mate(scored.score) || inquiry.evaluation.is_some())
            && variation
                .search
                .as_ref()
                .is_none_or(|search| inquiry.can_use(search) && search.holds_at(end.unseen_clock()))
            && self.agrees_with_exclusions(&variation, inquiry)?;
        let (score, depth) = (if variation.is_draw() { 0 } else { scored.score }, variation.depth);
        Ok(inquiry.line(score, variation.moves).filter(|_| is_usable).map(|line| (line, depth)))
    }

    /// A steered search must not be given a line with an excluded move, and any other no line that avoids one.
    fn agrees_with_exclusions(&mut self, variation: &Variation, inquiry: &Inquiry) -> Result<bool> {
        if inquiry.later_exclusions.is_empty() {
            return Ok(!self.passes_exclusion(variation)?);
        }
        let mut position = variation.nodes[0].position.clone();
        Ok(variation.moves.iter().all(|&mv| {
            let next = position.after(mv);
            !inquiry.later_exclusions.contains(&(std::mem::replace(&mut position, next).key(), mv))
        }))
    }
}
