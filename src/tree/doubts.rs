//! Doubts: evidence that disagrees with a score, but is too weak to change it.

use super::candidates::{Candidates, Choice, Counts};
use super::node::NodePosition;
use super::search::Source;
use super::value;
use crate::chess::Move;
use crate::eval::score::clearly_exceeds;

/// Each `depth` is the one at which a search of the position would count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// The move looks better than a deeper search has found it, or worse if it was that search's best, or has only a lower bound.
    Move { mv: Move, depth: u32 },
    /// The position's own search disagrees with the deeper line that it has inherited.
    Inherited { depth: u32 },
    /// The best move has been refuted, and the others have not been searched as deeply since.
    Refuted { depth: u32 },
    /// A tablebase win or loss is known only for a halfmove clock of zero.
    Clock,
}

impl Doubt {
    pub fn is_about(self, wanted: Move) -> bool {
        matches!(self, Self::Move { mv, .. } if mv == wanted)
    }
}

impl Candidates {
    /// `at` is this node's position.
    pub fn doubts(&self, at: &NodePosition) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        if let Some(proof) = self.node.proof() {
            let lacks_limit = value::is_tablebase_result(proof.score) && proof.clock_limit.is_none();
            doubts.extend((lacks_limit && at.unseen_clock() > 0).then_some(Doubt::Clock));
        }
        if !self.is_solved() {
            doubts.extend(self.doubted_moves());
            doubts.extend(self.doubted_inheritance());
            doubts.extend(self.refutation());
        }
        doubts
    }

    pub fn refutation(&self) -> Option<Doubt> {
        match self.best()? {
            Choice::StandIn { depth: depth @ 1.., .. } => Some(Doubt::Refuted { depth }),
            _ => None,
        }
    }

    fn doubted_moves(&self) -> impl Iterator<Item = Doubt> {
        let unfinished =
            self.searches.iter().filter(|(search, counts)| *counts && search.source == Source::Unfinished);
        // A child of depth 1 has had only some of its moves searched.
        let weak = self.children.iter().filter(|child| child.counts == Counts::IfItWins && child.depth > 1);
        let disagreeing = weak.filter_map(|child| {
            let ceiling = self.node.ceiling(child.mv)?;
            let is_worse =
                ceiling.best_move() == child.mv && clearly_exceeds(ceiling.score, child.value.score);
            (is_worse || clearly_exceeds(child.value.score, ceiling.score))
                .then_some((child.mv, ceiling.depth))
        });
        let moves = unfinished.map(|(search, _)| (search.best_move(), search.depth)).chain(disagreeing);
        moves.map(|(mv, depth)| Doubt::Move { mv, depth })
    }

    fn doubted_inheritance(&self) -> Option<Doubt> {
        let inherited = self.node.verdict().filter(|verdict| verdict.source == Source::Inherited)?;
        let mut own = self.node.finished_searches().filter(|search| search.source != Source::Inherited);
        let own = own.find(|search| search.is_of_all_but(&self.node.excluded))?;
        clearly_exceeds(own.score.max(inherited.score), own.score.min(inherited.score))
            .then_some(Doubt::Inherited { depth: inherited.depth })
    }
}
