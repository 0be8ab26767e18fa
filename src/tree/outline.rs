//! The graph below a position as a true tree, in which every position appears once: the form for export.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::candidates::Choice;
use super::error::{Problem, Result};
use super::graph::Graph;
use super::node::{Key, NodePosition};
use super::{Tree, TreeError, TreeMove};
use crate::chess::{Game, Move, Position};

/// In an order of importance, a move without any score counts as giving up this many centipawns.
pub(super) const UNSEARCHED_GAP: u32 = 50;

/// The positions in order of importance: first the main line, then by the centipawns given up to reach them.
pub struct Outline {
    pub nodes: Vec<OutlineNode>,
    /// Whether the limit on positions has left some out.
    pub is_truncated: bool,
}

pub struct OutlineNode {
    pub position: Position,
    /// The node and the move under which this position is written.
    pub parent: Option<(usize, Move)>,
    /// The best move comes first, the unsearched ones follow the searched, and the excluded ones come last.
    pub moves: Vec<OutlineMove>,
    /// The threat, as in [`TreeView`](super::TreeView).
    pub threat: Option<TreeMove>,
    pub(super) at: NodePosition,
}

pub struct OutlineMove {
    pub mv: Move,
    /// What `show` says of the move. `None` if it has not been searched.
    pub shown: Option<TreeMove>,
    is_searched: bool,
    /// How many centipawns it is worse than the best move.
    pub gap: u32,
    /// The node that the move leads to. It is a transposition unless that node has this move as its parent.
    pub target: Option<usize>,
    /// For a move that is not in the tree, the rest of its search's line.
    pub continuation: Vec<Move>,
    pub is_excluded: bool,
    /// Whether the move leads to a position of the tree that the limit has left out.
    pub is_cut_off: bool,
}

impl Outline {
    /// The moves from the first node to this one.
    pub fn path_to(&self, index: usize) -> Vec<Move> {
        let arrivals =
            std::iter::successors(self.nodes[index].parent, |&(parent, _)| self.nodes[parent].parent);
        let mut moves: Vec<_> = arrivals.map(|(_, mv)| mv).collect();
        moves.reverse();
        moves
    }
}

impl Tree {
    /// Leaves out the moves that are more than `within` centipawns worse than the best, and all but the first
    /// `most_positions`.
    #[doc(hidden)]
    pub fn outline(
        &mut self,
        game: &Game,
        within: Option<u32>,
        most_positions: usize,
    ) -> std::result::Result<Outline, TreeError> {
        self.read(|graph| {
            let root = graph.require(game)?;
            let mut outline = graph.with_history(game, |graph| {
                let mut outline = graph.outline(&root, within, most_positions)?;
                graph.describe(&mut outline, game).map(|()| outline)
            })?;
            graph.mark_exclusions(&mut outline).map(|()| outline)
        })
    }
}

impl Graph {
    pub fn require(&mut self, game: &Game) -> Result<NodePosition> {
        self.locate(game.position())?.ok_or(Problem::Refused("the position is not in the tree"))
    }

    pub fn outline(
        &mut self,
        root: &NodePosition,
        within: Option<u32>,
        most_positions: usize,
    ) -> Result<Outline> {
        let mut nodes = vec![self.outline_node(root.clone(), None, within)?];
        let mut indices = HashMap::from([(root.key(), 0)]);
        let (mut queue, mut is_truncated) = (BinaryHeap::new(), false);
        // A move that only ties with the best costs something too, so that the main line comes first.
        let edges = |node: &OutlineNode, index: usize, cost: u64| -> Vec<_> {
            let ranked = node.moves.iter().enumerate();
            ranked.map(|(rank, mv)| Reverse((cost + u64::from(mv.gap) + rank as u64, index, rank))).collect()
        };
        queue.extend(edges(&nodes[0], 0, 0));
        while let Some(Reverse((cost, parent, rank))) = queue.pop() {
            let (at, mv) = (&nodes[parent].at, &nodes[parent].moves[rank]);
            let node = self.node(at.key())?;
            let Some(edge) = node.edge(mv.mv).filter(|_| mv.continuation.is_empty()) else { continue };
            if !indices.contains_key(&edge.child) && nodes.len() < most_positions {
                let child = self.outline_node(at.after(edge.mv)?, Some((parent, edge.mv)), within)?;
                queue.extend(edges(&child, nodes.len(), cost));
                indices.insert(edge.child, nodes.len());
                nodes.push(child);
            }
            nodes[parent].moves[rank].target = indices.get(&edge.child).copied();
            nodes[parent].moves[rank].is_cut_off = !indices.contains_key(&edge.child);
            is_truncated |= nodes[parent].moves[rank].is_cut_off;
        }
        Ok(Outline { nodes, is_truncated })
    }

    /// Adds what `show` says of each position when it is reached as the outline reaches it, and orders the moves as `show` does.
    fn describe(&mut self, outline: &mut Outline, root: &Game) -> Result<()> {
        for index in 0..outline.nodes.len() {
            let mut game = root.recent();
            outline.path_to(index).into_iter().try_for_each(|mv| game.play(mv))?;
            let node = &mut outline.nodes[index];
            let scored = self.scored_tree_moves(&game, &node.at)?;
            let rank = |mv: &OutlineMove| scored.iter().position(|(_, shown)| shown.line[0] == mv.mv);
            node.moves.sort_by_key(|mv| (mv.is_excluded, rank(mv).unwrap_or(usize::MAX)));
            for mv in &mut node.moves {
                let Some((score, shown)) = rank(mv).map(|rank| &scored[rank]) else { continue };
                (mv.gap, mv.shown) = (scored[0].0.abs_diff(*score), Some(shown.clone()));
            }
            node.threat = self.threat(&node.at)?;
        }
        Ok(())
    }

    fn mark_exclusions(&mut self, outline: &mut Outline) -> Result<()> {
        let child_key = |at: &NodePosition, mv: Move| at.after(mv).map(|child| child.key());
        let mut children = Vec::new();
        for node in &outline.nodes {
            children.extend(self.node(node.at.key())?.edges.iter().map(|edge| edge.child));
        }
        let changed = self.changed_by_exclusions(children.iter().copied())?;
        for node in outline.nodes.iter_mut().filter(|_| !changed.is_empty()) {
            for shown in node.moves.iter_mut().filter_map(|mv| mv.shown.as_mut()) {
                shown.depends_on_exclusion |= changed.contains(&child_key(&node.at, shown.line[0])?);
            }
        }
        Ok(())
    }

    fn outline_node(
        &mut self,
        at: NodePosition,
        parent: Option<(usize, Move)>,
        within: Option<u32>,
    ) -> Result<OutlineNode> {
        let mut moves = self.outline_moves(at.key())?;
        moves.retain(|mv| within.is_none_or(|within| mv.is_searched && !mv.is_excluded && mv.gap <= within));
        for mv in &moves {
            mv.continuation.iter().try_fold(at.after(mv.mv)?, |later, &next| later.after(next))?;
        }
        Ok(OutlineNode { position: at.position.clone(), parent, moves, threat: None, at })
    }

    fn outline_moves(&mut self, key: Key) -> Result<Vec<OutlineMove>> {
        let (node, scored) = (self.node(key)?, self.moves(key)?);
        let best = scored.first().map_or(0, |best| best.score);
        let unscored = |mv| OutlineMove {
            mv,
            shown: None,
            is_searched: false,
            is_cut_off: false,
            gap: if scored.is_empty() { 0 } else { UNSEARCHED_GAP },
            target: None,
            continuation: Vec::new(),
            is_excluded: node.excluded.contains(&mv),
        };
        let scored_moves = scored.iter().map(|scored| OutlineMove {
            is_searched: true,
            gap: best.abs_diff(scored.score),
            continuation: match &scored.source {
                Choice::Search(search) if node.edge(scored.mv).is_none() => search.line[1..].to_vec(),
                _ => Vec::new(),
            },
            ..unscored(scored.mv)
        });
        let unsearched = self.unsearched_moves(key)?.into_iter().map(|(mv, _)| unscored(mv));
        let mut moves: Vec<_> = scored_moves.chain(unsearched).collect();
        moves.sort_by_key(|mv| mv.is_excluded);
        Ok(moves)
    }
}
