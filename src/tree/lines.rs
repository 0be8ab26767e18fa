//! A node's moves in order, and the line behind each of them.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::candidates::{Candidates, Choice};
use super::error::{Problem, Result};
use super::graph::Graph;
use super::node::{Key, NodePosition};
use super::search::{Search, Source};
use super::value;
use crate::chess::{Game, Move};
use crate::search::Bound;

/// Why a line of the tree goes no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineEnd {
    /// The search at the line's last position in the tree saw no further.
    Leaf,
    /// The moves of the last position that might be best have yet to be searched.
    Unsearched,
    Repetition,
    FiftyMoves,
    Stalemate,
    InsufficientMaterial,
    /// The tablebases give the result.
    Table,
    Mate,
}

/// A move that has a score.
pub struct ScoredMove {
    pub mv: Move,
    pub score: i32,
    /// Upper if stronger evidence holds the score down, and lower for the move of an unfinished iteration.
    pub bound: Bound,
    pub effort: u64,
    /// A child, or a search that begins with the move.
    pub source: Choice,
    pub is_excluded: bool,
    counts: bool,
}

/// The line behind a score.
pub struct Variation {
    pub moves: Vec<Move>,
    /// The nodes on it, from the one where it starts.
    pub nodes: Vec<NodePosition>,
    /// The search that gives the moves beyond the tree, and the score.
    pub search: Option<Arc<Search>>,
    pub end: LineEnd,
    /// The depth of the weakest evidence on the line, counted from the line's start.
    pub depth: u32,
}

impl Candidates {
    /// The moves that have a score, best first, and then the excluded ones.
    pub fn moves(&self) -> Vec<ScoredMove> {
        let searches = self.searches.iter().map(|(search, counts)| (Choice::Search(search.clone()), *counts));
        let children =
            self.children.iter().map(|child| (Choice::Child(*child), child.counts.allows(child.value)));
        let mut evidence: Vec<_> = searches.chain(children).collect();
        // A move can have both a search and a child. Evidence that counts comes first, and then the higher rank.
        evidence.sort_by_key(|(source, counts)| Reverse(counts.then(|| source.rank())));
        let (lead, mut seen) = (self.best().filter(|best| best.mv().is_some()), HashSet::new());
        let mut moves: Vec<_> = evidence
            .into_iter()
            .filter_map(|(source, counts)| Some(self.scored(source.mv()?, source, counts, lead.as_ref())))
            .filter(|scored| seen.insert(scored.mv.bits()))
            .collect();
        moves.sort_by_key(|scored| {
            let is_exact = scored.bound != Bound::Upper;
            (scored.is_excluded, Reverse((scored.score, scored.counts, is_exact, scored.source.rank())))
        });
        moves
    }

    /// Evidence that does not count is held to what the stronger evidence allows, so it cannot overtake the `lead`.
    fn scored(&self, mv: Move, source: Choice, counts: bool, lead: Option<&Choice>) -> ScoredMove {
        let (own, is_excluded) = (source.value().score, self.node.excluded.contains(&mv));
        let limits = self
            .node
            .ceiling(mv)
            .map(|ceiling| ceiling.score)
            .into_iter()
            .chain(lead.map(|lead| lead.value().score));
        let score = limits.filter(|_| !counts && !is_excluded).fold(own, i32::min);
        let child_effort = self.children.iter().find(|child| child.mv == mv).map_or(0, |child| child.effort);
        let (bound, own_effort) = match &source {
            Choice::Search(search) if search.source == Source::Unfinished => (Bound::Lower, search.nodes),
            Choice::Search(search) => (Bound::Exact, search.nodes),
            _ => (Bound::Exact, 0),
        };
        let bound = if score < own { Bound::Upper } else { bound };
        ScoredMove { mv, score, bound, effort: own_effort.max(child_effort), source, is_excluded, counts }
    }
}

impl Graph {
    pub fn moves(&mut self, key: Key) -> Result<Vec<ScoredMove>> {
        Ok(self.candidates(key)?.moves())
    }

    /// Follows the best moves after `first`, in the game as it has gone.
    pub fn variation(&mut self, game: &Game, start: &NodePosition, first: &ScoredMove) -> Result<Variation> {
        let mut variation = Variation {
            moves: Vec::new(),
            nodes: vec![start.clone()],
            search: None,
            end: LineEnd::Leaf,
            depth: u32::MAX,
        };
        let (mut at, mut choice, mut visited) =
            (start.clone(), Some(first.source.clone()), HashSet::from([start.key()]));
        while let Some(Choice::Child(child)) = choice {
            at = at.after(child.mv)?;
            variation.rests_on(child.depth);
            variation.moves.push(child.mv);
            variation.nodes.push(at.clone());
            // Any other score gets nearer to its leaf with every move, and so cannot come round again.
            let is_cycle = !visited.insert(child.key) && child.value.score == 0;
            if variation.nodes.len() > 2 * visited.len() + 2 {
                return Err(Problem::Damaged("a score rests on itself".into()));
            }
            choice = if is_cycle { None } else { self.candidates(child.key)?.best() };
        }
        match choice {
            Some(Choice::Search(search)) => {
                variation.rests_on(search.depth);
                variation.moves.extend(&search.line);
                variation.end = end_of(&search, &at);
                variation.search = Some(search);
            }
            Some(Choice::StandIn { .. }) => variation.end = LineEnd::Unsearched,
            _ if variation.depth == u32::MAX => variation.rests_on(0),
            _ => {}
        }
        variation.stop_at_end_of_game(game, first.source.value().score)?;
        Ok(variation)
    }

    /// Whether a position after the variation's first has an exclusion.
    pub fn passes_exclusion(&mut self, variation: &Variation) -> Result<bool> {
        variation.nodes[1..]
            .iter()
            .try_fold(false, |passes, at| Ok(passes || !self.node(at.key())?.excluded.is_empty()))
    }
}

fn end_of(search: &Search, at: &NodePosition) -> LineEnd {
    match search.clock_limit {
        Some(limit) if at.unseen_clock() > limit.into() => LineEnd::FiftyMoves,
        _ if value::is_mate(search.score) => LineEnd::Mate,
        _ if search.is_proven => LineEnd::Table,
        _ => LineEnd::Leaf,
    }
}

impl Variation {
    /// Takes note of evidence of this depth at the line's present end.
    fn rests_on(&mut self, depth: u32) {
        self.depth = self.depth.min(depth.saturating_add(self.moves.len() as u32));
    }

    /// The nodes know nothing of the game's history and clock, so the rules may end the line sooner.
    fn stop_at_end_of_game(&mut self, game: &Game, score: i32) -> Result<()> {
        let (mut game, mut seen) = (game.clone(), HashSet::from([game.position().key()]));
        for (ply, &mv) in self.moves.iter().enumerate() {
            game.play(mv).map_err(|error| Problem::Damaged(format!("it has the {error}")))?;
            let position = game.position();
            let is_repeated = !seen.insert(position.key());
            self.end = match position.legal_move_list().is_empty() {
                true if position.in_check() => LineEnd::Mate,
                true => LineEnd::Stalemate,
                _ if position.has_insufficient_material() => LineEnd::InsufficientMaterial,
                _ if position.is_fifty_move_draw() && self.end != LineEnd::Table => LineEnd::FiftyMoves,
                _ if game.repetitions(position) >= 2 => LineEnd::Repetition,
                _ if is_repeated && score == 0 && self.end != LineEnd::Table => LineEnd::Repetition,
                _ => continue,
            };
            self.moves.truncate(ply + 1);
            self.nodes.truncate(ply + 2);
            break;
        }
        Ok(())
    }

    pub fn is_draw(&self) -> bool {
        use LineEnd::{FiftyMoves, InsufficientMaterial, Repetition, Stalemate};
        matches!(self.end, Repetition | FiftyMoves | Stalemate | InsufficientMaterial)
    }
}
