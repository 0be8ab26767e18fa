//! Checking the file for damage, and the main line for reasons to doubt it.

use super::error::{Problem, Result};
use super::graph::{Assumptions, Graph};
use super::grow::leaf_nodes;
use super::lines::Variation;
use super::node::{Key, NodePosition};
use super::searcher::{Searcher, search_without};
use super::{Tree, TreeError, value};
use crate::chess::{Game, Move, Position};
use crate::eval::score::Score;
use crate::search::{Control, KnownResults, PLIES_WITHOUT_PROGRESS};

/// A fresh search that differs from the tree by this much, or by a quarter of the score, is a finding.
const DISAGREEMENT_CENTIPAWNS: u32 = 30;
/// A search is shallow if it has this many times fewer nodes than a new leaf would get.
const SHALLOW_FACTOR: u64 = 8;
/// A fortress is suspected where a lead of this size has two best moves within a tenth of each other, and a
/// line that goes on for long without a capture or a pawn move.
const FORTRESS_LEAD: i32 = 100;

/// The result of auditing a sound file.
pub struct Audit {
    pub positions: u64,
    pub searches: u64,
    /// The positions of the main line that were searched afresh.
    pub searched_afresh: usize,
    /// The findings, in the order of the main line.
    pub findings: Vec<Finding>,
}

pub struct Finding {
    /// The moves that lead to the position.
    pub path: Vec<Move>,
    pub position: Position,
    pub kind: FindingKind,
}

pub enum FindingKind {
    /// A fresh and deeper search has this line and score, where the tree has `tree_score`.
    Disagreement {
        line: Vec<Move>,
        score: Score,
        tree_score: Score,
    },
    /// The main line's score rests on a search of few nodes.
    ShallowLeaf {
        nodes: u64,
    },
    /// The moves that are not in the tree have had a search of few nodes, or none.
    UnsearchedAlternatives {
        nodes: u64,
    },
    /// The position's own search was made with another evaluation.
    Outdated,
    Fortress,
    /// The position has a doubt that `grow` has yet to settle.
    Unsettled,
}

impl Tree {
    /// Fails if the file is damaged. Then searches each position of the game's main line with `nodes`, by
    /// default four times a leaf's, backwards, so that the transposition table carries the findings to the
    /// root. Changes nothing.
    #[doc(hidden)]
    pub fn audit(
        &mut self,
        searcher: &mut dyn Searcher,
        game: Option<&Game>,
        nodes: Option<u64>,
        control: &Control,
    ) -> std::result::Result<Audit, TreeError> {
        let (mut audit, main_line, leaf_nodes) = self.read(|graph| {
            let (keys, searches) = graph.check_facts()?;
            graph.check_values(&keys)?;
            let mut audit =
                Audit { positions: keys.len() as u64, searches, searched_afresh: 0, findings: Vec::new() };
            let Some(game) = game else { return Ok((audit, Vec::new(), 0)) };
            let root = graph.require(game)?;
            let leaf_nodes = leaf_nodes(graph.node(root.key())?.effort());
            let main_line = graph.inspect_main_line(game, &root, leaf_nodes, &mut audit.findings)?;
            Ok((audit, main_line, leaf_nodes))
        })?;
        let nodes = nodes.unwrap_or(4 * leaf_nodes);
        for stop in main_line.into_iter().rev().take_while(|_| nodes > 0 && !control.is_stopped()) {
            audit.findings.extend(stop.search_afresh(searcher, nodes, control));
            audit.searched_afresh += 1;
        }
        audit.findings.sort_by_key(|finding| finding.path.len());
        Ok(audit)
    }

    /// Recomputes all that is derived from the searches.
    #[doc(hidden)]
    pub fn rebuild(&mut self) -> std::result::Result<(), TreeError> {
        self.write(|graph| graph.check_facts().and_then(|_| graph.rebuild()))
    }
}

/// A position of the main line that is not solved.
struct MainLinePosition {
    path: Vec<Move>,
    at: NodePosition,
    excluded: Vec<Move>,
    score: i32,
}

impl MainLinePosition {
    fn search_afresh(self, searcher: &mut dyn Searcher, nodes: u64, control: &Control) -> Option<Finding> {
        let mut parameters = search_without(self.at.canonical(), &self.excluded);
        parameters.limits.nodes = Some(nodes);
        let best = searcher.start(parameters, KnownResults::default(), control).result().lines.swap_remove(0);
        let (line, score) = (best.moves, searcher.wdl_model().centipawns(best.value));
        let disagrees =
            score.abs_diff(self.score) >= DISAGREEMENT_CENTIPAWNS.max(self.score.unsigned_abs() / 4);
        let tree_score = value::to_public(self.score);
        let kind = FindingKind::Disagreement { line, score: value::to_public(score), tree_score };
        (disagrees && !control.is_stopped()).then_some(Finding {
            path: self.path,
            position: self.at.position,
            kind,
        })
    }
}

impl Graph {
    /// Checks the pages, the checksums, and every move and position against the rules. Returns the keys of all
    /// positions, and the number of searches.
    pub fn check_facts(&mut self) -> Result<(Vec<Key>, u64)> {
        self.store.check_integrity(true)?;
        self.reload()?;
        let (mut keys, mut edges, mut searches) = (Vec::new(), 0, 0);
        self.walk(self.store.origins()?, |graph, at, _| {
            let (node, expected) = (graph.node(at.key())?, at.new_node());
            if node.legal_moves != expected.legal_moves || (expected.counts() && node.value != expected.value)
            {
                return Err(Problem::Damaged(format!("the record of {} is wrong", at.position)));
            }
            for search in &node.searches {
                search.line.iter().try_fold(at.clone(), |later, &mv| later.after(mv))?;
            }
            keys.push(at.key());
            (edges, searches) = (edges + node.edges.len() as u64, searches + node.searches.len() as u64);
            Ok(())
        })?;
        for row in self.steering.clone() {
            self.node(row.at.key())?;
            row.line.iter().try_fold(row.at, |later, &mv| later.after(mv))?;
        }
        self.root()?;
        let counted = [self.store.all_keys()?.len() as u64, self.store.position_count()?];
        if counted != [keys.len() as u64; 2] || self.store.edge_and_search_counts()? != (edges, searches) {
            return Err(Problem::Damaged("some positions cannot be reached".into()));
        }
        Ok((keys, searches))
    }

    fn check_values(&mut self, keys: &[Key]) -> Result<()> {
        self.reload()?;
        match self.assuming(Assumptions::default(), |graph| graph.recompute(keys))? {
            0 => Ok(()),
            wrong => Err(Problem::Damaged(format!(
                "{wrong} values do not follow from the searches; `tree audit --repair` recomputes them"
            ))),
        }
    }

    /// Adds the findings that need no search, and returns the positions to search afresh.
    fn inspect_main_line(
        &mut self,
        game: &Game,
        root: &NodePosition,
        leaf_nodes: u64,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<MainLinePosition>> {
        let Some(best) = self.moves(root.key())?.into_iter().next() else { return Ok(Vec::new()) };
        let (variation, mut main_line) = (self.variation(game, root, &best)?, Vec::new());
        let (evaluation, mut seeks_fortress) = (self.evaluation()?, true);
        for (ply, at) in variation.nodes.iter().enumerate() {
            let (candidates, path) = (self.candidates(at.key())?, variation.moves[..ply].to_vec());
            let Some(value) = candidates.node.value.filter(|_| !candidates.is_solved()) else { continue };
            let mut finding =
                |kind| findings.push(Finding { path: path.clone(), position: at.position.clone(), kind });
            let verdict = candidates.node.verdict();
            let nodes = candidates.node.own_effort().max(verdict.map_or(0, |verdict| verdict.nodes));
            if !candidates.doubts(at).is_empty() {
                finding(FindingKind::Unsettled);
            }
            if nodes < leaf_nodes / SHALLOW_FACTOR || verdict.is_none() {
                let is_leaf = verdict.is_some() && ply + 1 == variation.nodes.len();
                finding(if is_leaf {
                    FindingKind::ShallowLeaf { nodes }
                } else {
                    FindingKind::UnsearchedAlternatives { nodes }
                });
            } else if verdict.map(|verdict| verdict.evaluation) != evaluation {
                finding(FindingKind::Outdated);
            }
            if seeks_fortress && self.looks_like_fortress(at, &variation, ply)? {
                seeks_fortress = false;
                finding(FindingKind::Fortress);
            }
            let excluded = candidates.node.excluded.clone();
            main_line.push(MainLinePosition { path, at: at.clone(), excluded, score: value.score });
        }
        Ok(main_line)
    }

    fn looks_like_fortress(&mut self, at: &NodePosition, variation: &Variation, ply: usize) -> Result<bool> {
        let (moves, ahead) = (self.moves(at.key())?, &variation.moves[ply..]);
        let is_level = match &moves[..] {
            [best, second, ..] => best.score >= FORTRESS_LEAD && best.score - second.score <= best.score / 10,
            _ => false,
        };
        let Some(plies) = ahead.get(..PLIES_WITHOUT_PROGRESS) else { return Ok(false) };
        let end = plies.iter().try_fold(at.clone(), |later, &mv| later.after(mv))?;
        Ok(is_level && usize::from(end.position.halfmove_clock()) >= plies.len())
    }
}
