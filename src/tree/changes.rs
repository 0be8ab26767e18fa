//! What has changed since some time. Searches are dated and stay in the file, so the old values can be recomputed.

use std::time::SystemTime;

use super::error::Result;
use super::graph::{Assumptions, Graph};
use super::node::NodePosition;
use super::search::time_of;
use super::{Tree, TreeError, TreeMove, value};
use crate::chess::{Game, Move, Position};
use crate::eval::score::Score;

/// A position whose best move or score has changed.
pub struct Change {
    /// The moves that lead to it.
    pub path: Vec<Move>,
    pub position: Position,
    /// `None` if it had not been searched.
    pub before: Option<(Move, Score)>,
    pub now: (Move, Score),
    /// The old best move as it stands now, if its fall explains more of the change. Otherwise the new one.
    pub cause: TreeMove,
}

/// The best move and its score.
type Best = Option<(Move, i32)>;

impl Tree {
    /// The first `limit` changes in order of importance. A score has to have moved by `least_centipawns`. Of
    /// the positions that are new, only the game's own is listed.
    #[doc(hidden)]
    pub fn changes(
        &mut self,
        game: &Game,
        since: SystemTime,
        least_centipawns: u32,
        limit: usize,
    ) -> std::result::Result<Vec<Change>, TreeError> {
        let until = time_of(since);
        self.read(|graph| {
            let root = graph.require(game)?;
            let outline = graph.outline(&root, None, usize::MAX)?;
            let positions: Vec<_> = outline.nodes.iter().map(|node| &node.at).collect();
            let mut changes: Vec<Change> = Vec::new();
            for (index, before) in graph.best_moves_until(&positions, until)?.into_iter().enumerate() {
                if changes.len() < limit
                    && (before.is_some() || index == 0)
                    && let Some(change) = graph.change(positions[index], before, least_centipawns)?
                {
                    let change = Change { path: outline.path_to(index), ..change };
                    if !changes.iter().any(|earlier| earlier.explains(&change)) {
                        changes.push(change);
                    }
                }
            }
            Ok(changes)
        })
    }
}

impl Change {
    /// Whether `later` is only this change's score on its way up the line.
    fn explains(&self, later: &Self) -> bool {
        let keeps_move = later.before.is_some_and(|(mv, _)| mv == later.now.0);
        keeps_move
            && later.path.strip_prefix(&self.path[..]).is_some_and(|rest| self.cause.line.starts_with(rest))
    }
}

impl Graph {
    /// `positions` has to include every position that they lead to.
    fn best_moves_until(&mut self, positions: &[&NodePosition], until: i64) -> Result<Vec<Best>> {
        let keys: Vec<_> = positions.iter().map(|at| at.key()).collect();
        self.assuming(Assumptions { until: Some(until), ..Assumptions::default() }, |graph| {
            graph.recompute(&keys)?;
            keys.iter().map(|&key| Ok(graph.moves(key)?.first().map(|best| (best.mv, best.score)))).collect()
        })
    }

    /// The change at one position, still without its path.
    fn change(&mut self, at: &NodePosition, before: Best, least_centipawns: u32) -> Result<Option<Change>> {
        let scored = self.moves(at.key())?;
        let Some(best) = scored.first() else { return Ok(None) };
        let is_same =
            |(mv, score): (Move, i32)| mv == best.mv && score.abs_diff(best.score) < least_centipawns.max(1);
        if before.is_some_and(is_same) {
            return Ok(None);
        }
        let refuted = before.and_then(|(mv, score)| {
            scored.iter().find(|old| old.mv == mv && score - old.score > best.score - score)
        });
        let cause_move = refuted.unwrap_or(best).mv;
        let shown = self.tree_moves(&Game::new(at.position.clone()), at)?;
        Ok(shown.into_iter().find(|shown| shown.line[0] == cause_move).map(|cause| Change {
            path: Vec::new(),
            position: at.position.clone(),
            before: before.map(|(mv, score)| (mv, value::to_public(score))),
            now: (best.mv, value::to_public(best.score)),
            cause,
        }))
    }
}
