//! Judging a game's moves by the winning chances that they gave away.

use serde::Serialize;

use super::{Finding, Study};
use crate::chess::{Color, Position};
use crate::eval::score::Score;

/// A lead of this many centipawns counts as 73% of the points. That is far flatter than the engine's own
/// results, by which a human's every slip would be a blunder.
const CHANCE_SCALE: f64 = 200.0;
/// The loss of this share of the points makes a move 37% accurate.
const ACCURACY_SCALE: f64 = 0.22;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    fn of(loss: f64) -> Option<Self> {
        let thresholds = [(0.15, Self::Blunder), (0.10, Self::Mistake), (0.05, Self::Inaccuracy)];
        thresholds.into_iter().find(|&(least, _)| loss >= least).map(|(_, judgement)| judgement)
    }

    pub fn mark(self) -> &'static str {
        match self {
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }
}

/// The share of the points that the side to move can expect.
pub fn chances(score: Score) -> f64 {
    match score {
        Score::Mate(moves) => f64::from(moves > 0),
        Score::Centipawns(lead) => 1.0 / (1.0 + (-f64::from(lead) / CHANCE_SCALE).exp()),
    }
}

/// A position of a study, with what was found there and how the move played from it compares.
pub struct Step<'a> {
    pub position: Position,
    pub finding: &'a Finding,
    /// The chances given away; `None` for a null move, and in the last position.
    loss: Option<f64>,
}

impl Step<'_> {
    pub fn judgement(&self) -> Option<Judgement> {
        Judgement::of(self.loss?)
    }
}

/// `findings` has one for each of the study's stages.
pub fn judge<'a>(study: &Study, findings: &'a [Finding]) -> Vec<Step<'a>> {
    let steps = study.stages().zip(findings).enumerate().map(|(ply, (game, finding))| {
        let mv = study.moves.get(ply).and_then(|played| played.mv);
        let loss = mv.zip(findings.get(ply + 1)).map(|(mv, next)| {
            // After the best move, a drop only means that the next search saw further.
            let is_best = finding.best().pv.first() == Some(&mv.to_uci(study.variant));
            if is_best {
                0.0
            } else {
                (chances(finding.best().score) + chances(next.best().score) - 1.0).max(0.0)
            }
        });
        Step { position: game.position().clone(), finding, loss }
    });
    steps.collect()
}

/// From 0 to 100; `None` for a side that made no move.
pub fn accuracy(steps: &[Step], side: Color) -> Option<f64> {
    let losses: Vec<_> =
        steps.iter().filter(|step| step.position.turn() == side).filter_map(|step| step.loss).collect();
    let total: f64 = losses.iter().map(|loss| 100.0 * (-loss / ACCURACY_SCALE).exp()).sum();
    (!losses.is_empty()).then(|| total / losses.len() as f64)
}
