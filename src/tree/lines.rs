//! A node's moves in order, and the line behind each of them.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::candidates::{Candidates, Child, Choice};
use super::error::{Problem, Result};
use super::graph::Graph;
use super::node::{Key, NodePosition, Search};
use super::value::{self, Value};
use crate::chess::{Game, Move};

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
    pub effort: u64,
    /// A child, or a search that begins with the move. An upper bound means that a proof limits the score.
    pub source: Choice,
    pub is_excluded: bool,
}

/// The line behind a score.
pub struct Variation {
    pub moves: Vec<Move>,
    /// The nodes on it, from the one where it starts.
    pub nodes: Vec<NodePosition>,
    /// The search that gives the moves beyond the tree, and the score.
    pub search: Option<Arc<Search>>,
    pub end: LineEnd,
}

impl Graph {
    /// The moves that have a score, best first, and then the excluded ones.
    pub fn moves(&mut self, key: Key) -> Result<Vec<ScoredMove>> {
        let candidates = self.candidates(key)?;
        let (node, proof) = (&candidates.node, candidates.proven_limit().or_else(|| candidates.proven_win()));
        let from_search = |search: &Arc<Search>| ScoredMove {
            mv: search.best_move(),
            score: search.score,
            effort: search.nodes,
            source: Choice::Search(search.clone()),
            is_excluded: node.excluded.contains(&search.best_move()),
        };
        let children = candidates.children.iter().chain(&candidates.excluded_children);
        let mut moves: Vec<_> = children.map(|&child| child_move(&candidates, child)).collect();
        moves.extend(ranked_other_moves(&candidates).into_iter().map(from_search));
        for search in node.excluded.iter().filter_map(|&mv| node.search_of(mv)) {
            if moves.iter().all(|known| known.mv != search.best_move()) {
                moves.push(from_search(search));
            }
        }
        if let Some(proof) = proof {
            let known = moves.extract_if(.., |known| known.mv == proof.best_move()).next();
            let effort = known.as_ref().map_or(proof.nodes, |known| known.effort);
            let is_as_good =
                |known: &ScoredMove| matches!(known.source, Choice::Child(_)) && known.score >= proof.score;
            moves.insert(0, known.filter(is_as_good).unwrap_or(ScoredMove { effort, ..from_search(proof) }));
        }
        moves.sort_by_key(|scored| {
            (scored.is_excluded, Reverse(Value { score: scored.score, ..scored.source.value() }))
        });
        Ok(moves)
    }

    /// Follows the best moves after `first`, in the game as it has gone.
    pub fn variation(&mut self, game: &Game, start: &NodePosition, first: &ScoredMove) -> Result<Variation> {
        let mut variation =
            Variation { moves: Vec::new(), nodes: vec![start.clone()], search: None, end: LineEnd::Leaf };
        let (mut at, mut choice, mut visited) =
            (start.clone(), Some(first.source.clone()), HashSet::from([start.key()]));
        if let Choice::UpperBound(score) = first.source {
            variation.moves.push(first.mv);
            variation.end = proven_end(score);
            return Ok(variation);
        }
        while let Some(Choice::Child(child)) = choice {
            at = at.after(child.mv)?;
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
                variation.moves.extend(&search.line);
                variation.end = if search.is_proven { proven_end(search.score) } else { LineEnd::Leaf };
                variation.search = Some(search);
            }
            Some(Choice::UpperBound(_)) => variation.end = LineEnd::Unsearched,
            _ => {}
        }
        variation.stop_at_end_of_game(game, first.score)?;
        Ok(variation)
    }
}

impl Variation {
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

fn proven_end(score: i32) -> LineEnd {
    if value::is_mate(score) { LineEnd::Mate } else { LineEnd::Table }
}

fn child_move(candidates: &Candidates, child: Child) -> ScoredMove {
    let is_excluded = candidates.node.excluded.contains(&child.mv);
    let limit = candidates.proven_limit().filter(|proof| !is_excluded && child.value.score > proof.score);
    let source = limit.map_or(Choice::Child(child), |proof| Choice::UpperBound(proof.score));
    ScoredMove { mv: child.mv, score: source.value().score, effort: child.effort, source, is_excluded }
}

/// The best move that is not a child and, after a search with several lines, the next best ones.
fn ranked_other_moves(candidates: &Candidates) -> Vec<&Arc<Search>> {
    let (mut listed, mut ranked) = (candidates.accounted.clone(), Vec::<&Arc<Search>>::new());
    let ceiling = candidates.proven_limit().map_or(i32::MAX, |proof| proof.score);
    let mut next = candidates.rest.as_ref().filter(|rest| rest.score <= ceiling);
    while let Some(search) = next {
        listed.push(search.best_move());
        ranked.push(search);
        next = candidates.node.search_without(&listed).filter(|next| next.score <= search.score);
    }
    ranked
}
