//! Explains a marked move. The facts are found first, in lines that searches have confirmed, and the words follow.

mod capture;
mod difference;
mod facts;
mod figure;
mod geometry;
mod idea;
mod motif;
mod outcome;
mod plan;
mod positional;
mod tactics;
#[cfg(test)]
mod tests;
mod words;

pub use figure::Figure;
pub use motif::Motif;

use self::facts::Facts;
use super::reviewed::ReviewedMove;
use crate::chess::Move;

pub struct Explanation {
    /// Such as "Allows mate with 4. Qxf7#."
    pub why: String,
    /// Such as "Better was 3... g6, which keeps the balance."
    pub better: String,
    /// The motifs of the refutation.
    pub allowed: Vec<Motif>,
    /// The motifs of the better line.
    pub missed: Vec<Motif>,
    pub figure: Option<Figure>,
    /// The played line and the better one, as far as their material was counted.
    pub lines: [Vec<Move>; 2],
}

impl Explanation {
    /// `None` unless the move is marked.
    pub fn of(mv: &ReviewedMove) -> Option<Self> {
        let facts = Facts::of(mv)?;
        let mut missed = facts.better.motifs();
        missed.extend(
            facts.material.and_then(|material| material.missed_recapture).map(|_| Motif::MissedRecapture),
        );
        Some(Self {
            why: words::why(&facts),
            better: words::better(&facts),
            allowed: facts.played.motifs(),
            missed,
            figure: Figure::of(&facts),
            lines: [&facts.played, &facts.better]
                .map(|outcome| outcome.line.moves[..outcome.plies.max(1)].into()),
        })
    }

    pub fn text(&self) -> String {
        format!("{} {}", self.why, self.better)
    }

    /// Each motif once, those that the move allowed first.
    pub fn motifs(&self) -> Vec<Motif> {
        let missed = self.missed.iter().filter(|motif| !self.allowed.contains(motif));
        self.allowed.iter().chain(missed).copied().collect()
    }
}
