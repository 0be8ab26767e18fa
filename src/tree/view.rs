//! What the tree knows about one position.

use std::collections::HashMap;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::candidates::Choice;
use super::error::Result;
use super::graph::{Assumptions, Graph};
use super::lines::{LineEnd, ScoredMove};
use super::node::{Key, NodePosition};
use super::store::SteeringKind;
use super::{Steering, Tree, TreeError, value};
use crate::chess::{Color, Game, Move};
use crate::eval::score::Score;

/// A position of a [`Tree`]. Scores are for the side to move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeView {
    /// The moves, best first and the excluded ones last.
    pub moves: Vec<TreeMove>,
    /// The moves that have been imported or tried but not searched, with any imported score.
    pub unsearched: Vec<(Move, Option<Score>)>,
    /// The opponent's best move after a pass, if [`Steering::Threat`] has asked for it. Its score is the
    /// opponent's.
    pub threat: Option<TreeMove>,
    /// The exclusions, tries and threats in force here and further on, each after the moves that lead to it.
    pub steering: Vec<(Vec<Move>, Steering)>,
    /// See [`Steering::Side`].
    pub side: Option<Color>,
    /// The effort spent on the position and below it.
    pub nodes: u64,
    /// The positions in the whole file.
    pub positions: u64,
}

/// A move of a [`TreeView`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeMove {
    /// The move itself, and then the line that its score comes from.
    pub line: Vec<Move>,
    /// The score is backed up from the end of the line.
    pub score: Score,
    /// What a single search of the move found.
    pub own_score: Option<Score>,
    /// The effort spent on the move.
    pub nodes: u64,
    /// The plies of the line that are in the tree, plus the depth of the search at their end.
    pub depth: u32,
    /// The plies of the line that are in the tree. Zero for the best move that is not in it yet.
    pub plies_in_tree: usize,
    pub end: LineEnd,
    /// When the search that the score comes from was made.
    pub date: Option<SystemTime>,
    pub is_excluded: bool,
    /// Whether the score would, or might, be different without an exclusion further on.
    pub depends_on_exclusion: bool,
    /// Whether the score comes from another network or other weights than the tree was last grown with.
    pub is_outdated: bool,
}

impl Tree {
    /// What the tree knows about the game's position. `None` if it does not have the position.
    ///
    /// The game's history counts: a line that repeats a position for the third time is a draw.
    pub fn view(&mut self, game: &Game) -> std::result::Result<Option<TreeView>, TreeError> {
        self.read(|graph| graph.locate(game.position())?.map(|at| graph.view(game, &at)).transpose())
    }
}

impl Graph {
    fn view(&mut self, game: &Game, at: &NodePosition) -> Result<TreeView> {
        let mut view = TreeView {
            moves: self.with_history(game, |graph| graph.tree_moves(game, at))?,
            unsearched: self.unsearched_moves(at.key())?,
            side: self.side()?,
            nodes: self.node(at.key())?.effort(),
            positions: self.store.position_count()?,
            ..TreeView::default()
        };
        let changed = self.moves_changed_by_exclusions(at.key())?;
        view.moves
            .iter_mut()
            .for_each(|shown| shown.depends_on_exclusion |= changed.contains(&shown.line[0]));
        for (path, row) in self.steering_below(at.key())? {
            let order = match (row.kind, &row.line[..]) {
                (SteeringKind::Exclude, &[mv]) => Steering::Exclude(mv),
                (SteeringKind::Threat, _) => Steering::Threat,
                _ => Steering::Try(row.line),
            };
            if let Some(passed) = at.after_pass().filter(|_| order == Steering::Threat && path.is_empty()) {
                view.threat =
                    self.tree_moves(&Game::new(passed.position.clone()), &passed)?.into_iter().next();
            }
            view.steering.push((path.into_iter().map(|(_, mv)| mv).collect(), order));
        }
        Ok(view)
    }

    pub fn tree_moves(&mut self, game: &Game, at: &NodePosition) -> Result<Vec<TreeMove>> {
        Ok(self.scored_tree_moves(game, at)?.into_iter().map(|(_, shown)| shown).collect())
    }

    /// Each move with its score as the file has scores, which unlike a [`Score`] keeps a mate's plies.
    pub fn scored_tree_moves(&mut self, game: &Game, at: &NodePosition) -> Result<Vec<(i32, TreeMove)>> {
        let scored = self.moves(at.key())?;
        let mut moves =
            scored.iter().map(|scored| self.tree_move(game, at, scored)).collect::<Result<Vec<_>>>()?;
        moves.sort_by_key(|(score, shown)| (shown.is_excluded, -score));
        Ok(moves)
    }

    fn tree_move(&mut self, game: &Game, at: &NodePosition, scored: &ScoredMove) -> Result<(i32, TreeMove)> {
        let variation = self.variation(game, at, scored)?;
        let score = if variation.is_draw() { 0 } else { scored.score };
        let (search, plies_in_tree) = (variation.search.as_deref(), variation.nodes.len() - 1);
        let mut depends_on_exclusion = false;
        for later in &variation.nodes[1..] {
            depends_on_exclusion |= !self.node(later.key())?.excluded.is_empty();
        }
        let evaluation = self.evaluation()?;
        let shown = TreeMove {
            score: value::to_public(score),
            own_score: self.own_score(at.key(), scored)?.map(value::to_public),
            nodes: scored.effort,
            depth: plies_in_tree as u32 + search.map_or(0, |search| search.depth),
            plies_in_tree,
            end: variation.end,
            date: search
                .map(|search| UNIX_EPOCH + Duration::from_millis(search.time.clamp(0, 1 << 47) as u64)),
            is_excluded: scored.is_excluded,
            depends_on_exclusion,
            is_outdated: search
                .is_some_and(|search| !search.is_proven && Some(search.evaluation) != evaluation),
            line: variation.moves,
        };
        Ok((score, shown))
    }

    /// The strongest search of all the replies to a move or, without one, the search that chose the move.
    fn own_score(&mut self, parent: Key, scored: &ScoredMove) -> Result<Option<i32>> {
        if let Choice::Child(child) = scored.source
            && let Some(search) = self.node(child.key)?.search_without(&[])
        {
            return Ok(Some(value::for_parent(search.score)));
        }
        Ok(self.node(parent)?.search_of(scored.mv).map(|search| search.score))
    }

    pub fn unsearched_moves(&mut self, key: Key) -> Result<Vec<(Move, Option<Score>)>> {
        let (scored, mut moves) = (self.moves(key)?, Vec::new());
        for edge in self.node(key)?.edges.iter().filter(|edge| scored.iter().all(|known| known.mv != edge.mv))
        {
            moves.push((edge.mv, self.store.imported_score(edge.child)?.map(value::for_parent)));
        }
        moves.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
        Ok(moves.into_iter().map(|(mv, score)| (mv, score.map(value::to_public))).collect())
    }

    fn moves_changed_by_exclusions(&mut self, key: Key) -> Result<Vec<Move>> {
        let exclusions = self.steering.iter().filter(|row| row.kind == SteeringKind::Exclude);
        let positions: Vec<_> = exclusions.map(|row| row.at.key()).collect();
        let scores = |graph: &mut Self| -> Result<HashMap<Move, i32>> {
            Ok(graph.candidates(key)?.children.iter().map(|child| (child.mv, child.value.score)).collect())
        };
        let without =
            self.assuming(Assumptions { ignores_exclusions: true, ..Assumptions::default() }, |graph| {
                graph.back_up(positions)?;
                scores(graph)
            })?;
        let changed = scores(self)?.into_iter().filter(|(mv, score)| without.get(mv) != Some(score));
        Ok(changed.map(|(mv, _)| mv).collect())
    }
}
