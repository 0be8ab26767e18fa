//! What the tree knows about one position.

use std::collections::HashSet;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::candidates::Choice;
use super::doubts::Doubt;
use super::error::Result;
use super::graph::{Assumptions, Graph};
use super::lines::{LineEnd, ScoredMove, Variation};
use super::node::{Key, NodePosition};
use super::store::SteeringKind;
use super::{Steering, Tree, TreeError, value};
use crate::chess::{Color, Game, Move};
use crate::eval::score::Score;
use crate::search::Bound;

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
    /// An upper bound is what a deeper search allows a move that a shallower one found better. A lower bound comes from an
    /// iteration that was stopped.
    pub bound: Bound,
    /// What a single search of the move found.
    pub own_score: Option<Score>,
    /// The effort spent on the move.
    pub nodes: u64,
    /// The depth of the shallowest search that the score rests on, counted from this position.
    pub depth: u32,
    /// The plies of the line that are in the tree. Zero for a move that is not in it yet.
    pub plies_in_tree: usize,
    pub end: LineEnd,
    /// When the search that the score comes from was made.
    pub date: Option<SystemTime>,
    /// Whether the rules or the tablebases prove the score, so that its depth does not matter.
    pub is_solved: bool,
    /// Whether evidence that is too weak to change the score disagrees with it, here or further down the line.
    pub is_in_doubt: bool,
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
            threat: self.threat(at)?,
            side: self.side()?,
            nodes: self.node(at.key())?.effort(),
            positions: self.store.position_count()?,
            ..TreeView::default()
        };
        let node = self.node(at.key())?;
        let changed = self.changed_by_exclusions(node.edges.iter().map(|edge| edge.child))?;
        for shown in &mut view.moves {
            shown.depends_on_exclusion |=
                node.edge(shown.line[0]).is_some_and(|edge| changed.contains(&edge.child));
        }
        for (path, row) in self.steering_below(at.key())? {
            let order = match (row.kind, &row.line[..]) {
                (SteeringKind::Exclude, &[mv]) => Steering::Exclude(mv),
                (SteeringKind::Threat, _) => Steering::Threat,
                _ => Steering::Try(row.line),
            };
            view.steering.push((path.into_iter().map(|(_, mv)| mv).collect(), order));
        }
        Ok(view)
    }

    /// The opponent's best move after a pass, if the steering asks for it.
    pub fn threat(&mut self, at: &NodePosition) -> Result<Option<TreeMove>> {
        let is_wanted =
            self.steering.iter().any(|row| row.kind == SteeringKind::Threat && row.at.key() == at.key());
        let Some(passed) = is_wanted.then(|| at.after_pass()).flatten() else { return Ok(None) };
        Ok(self.tree_moves(&Game::new(passed.position.clone()), &passed)?.into_iter().next())
    }

    pub fn tree_moves(&mut self, game: &Game, at: &NodePosition) -> Result<Vec<TreeMove>> {
        Ok(self.scored_tree_moves(game, at)?.into_iter().map(|(_, shown)| shown).collect())
    }

    /// Each move with its score as the file has scores, which unlike a [`Score`] keeps a mate's plies.
    pub fn scored_tree_moves(&mut self, game: &Game, at: &NodePosition) -> Result<Vec<(i32, TreeMove)>> {
        let candidates = self.candidates(at.key())?;
        let (doubts, mut moves) = (candidates.doubts(at), Vec::new());
        for (rank, scored) in candidates.moves().iter().enumerate() {
            let (score, mut shown) = self.tree_move(game, at, scored)?;
            // A doubt about the position as a whole is one about its best move.
            let concerns = |doubt: &Doubt| {
                doubt.is_about(scored.mv) || (rank == 0 && !matches!(doubt, Doubt::Move { .. }))
            };
            shown.is_in_doubt |= doubts.iter().any(concerns);
            moves.push((score, shown));
        }
        moves.sort_by_key(|(score, shown)| (shown.is_excluded, -score));
        Ok(moves)
    }

    fn tree_move(&mut self, game: &Game, at: &NodePosition, scored: &ScoredMove) -> Result<(i32, TreeMove)> {
        let variation = self.variation(game, at, scored)?;
        let is_drawn = variation.is_draw() && (scored.bound != Bound::Upper || scored.score >= 0);
        let (score, bound) = if is_drawn { (0, Bound::Exact) } else { (scored.score, scored.bound) };
        let (search, plies_in_tree) = (variation.search.as_deref(), variation.nodes.len() - 1);
        // The clock may spoil a mate that the defender can delay, but then a quicker one may exist.
        let is_proven = match &scored.source {
            _ if value::is_mate(scored.score) => false,
            Choice::Child(child) => self.node(child.key)?.is_proven(),
            _ => search.is_some_and(|search| search.is_proven),
        };
        let (evaluation, depends_on_exclusion) = (self.evaluation()?, self.passes_exclusion(&variation)?);
        let shown = TreeMove {
            score: value::to_public(score),
            own_score: self.own_score(at.key(), scored)?.map(value::to_public),
            nodes: scored.effort,
            bound,
            depth: variation.depth,
            is_solved: bound == Bound::Exact
                && (value::is_decisive(score) || (is_proven && !depends_on_exclusion)),
            is_in_doubt: self.has_later_doubt(&variation)?,
            plies_in_tree,
            end: variation.end,
            date: search
                .map(|search| UNIX_EPOCH + Duration::from_micros(search.time.clamp(0, 1 << 57) as u64)),
            is_excluded: scored.is_excluded,
            depends_on_exclusion,
            is_outdated: search
                .is_some_and(|search| !search.is_proven && Some(search.evaluation) != evaluation),
            line: variation.moves,
        };
        Ok((score, shown))
    }

    fn has_later_doubt(&mut self, variation: &Variation) -> Result<bool> {
        variation.nodes[1..]
            .iter()
            .try_fold(false, |has, at| Ok(has || !self.candidates(at.key())?.doubts(at).is_empty()))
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

    /// The `keys` of the positions whose scores would be different without the exclusions.
    pub fn changed_by_exclusions(&mut self, keys: impl Iterator<Item = Key> + Clone) -> Result<HashSet<Key>> {
        let exclusions = self.steering.iter().filter(|row| row.kind == SteeringKind::Exclude);
        let positions: Vec<_> = exclusions.map(|row| row.at.key()).collect();
        if positions.is_empty() {
            return Ok(HashSet::new());
        }
        let scores = |graph: &mut Self| -> Result<Vec<_>> {
            keys.clone().map(|key| Ok(graph.node(key)?.value.map(|value| value.score))).collect()
        };
        let without =
            self.assuming(Assumptions { ignores_exclusions: true, ..Assumptions::default() }, |graph| {
                graph.back_up(positions)?;
                scores(graph)
            })?;
        let differs = scores(self)?.into_iter().zip(without).map(|(with, without)| with != without);
        Ok(keys.zip(differs).filter_map(|(key, differs)| differs.then_some(key)).collect())
    }
}
