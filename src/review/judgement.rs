//! Judges a move by the expected score that it gave away.

use serde::Serialize;

use crate::chess::Color;
use crate::eval::score::Score;
use crate::notation::nag;

/// A lead of this many centipawns is an expected score of 73%. That is far flatter than the engine's own
/// WDL model, by which a human's every slip would be a blunder.
const CENTIPAWN_SCALE: f64 = 200.0;
/// A move that loses this much of the expected score is 37% accurate.
const ACCURACY_SCALE: f64 = 0.22;
/// A player can be expected to see a mate in this many moves, however lopsided the position.
pub const SHORT_MATE: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    pub fn of(loss: f64) -> Option<Self> {
        Self::ALL.into_iter().rfind(|judgement| loss >= judgement.least_loss())
    }

    pub fn least_loss(self) -> f64 {
        match self {
            Self::Inaccuracy => 0.05,
            Self::Mistake => 0.10,
            Self::Blunder => 0.15,
        }
    }

    pub fn nag(self) -> u8 {
        match self {
            Self::Inaccuracy => nag::DUBIOUS,
            Self::Mistake => nag::MISTAKE,
            Self::Blunder => nag::BLUNDER,
        }
    }
}

/// The expected score of the side to move, from 0 to 1.
pub fn expected_score(score: Score) -> f64 {
    match score {
        Score::Mate(moves) => f64::from(moves > 0),
        Score::Centipawns(lead) => 1.0 / (1.0 + (-f64::from(lead) / CENTIPAWN_SCALE).exp()),
    }
}

/// White's expected score in percent, as an evaluation bar shows it.
pub fn white_percent(score: Score, turn: Color) -> f64 {
    100.0 * if turn == Color::White { expected_score(score) } else { 1.0 - expected_score(score) }
}

/// What a move gave away, from the best score before it and the opponent's best score after it.
///
/// In a lopsided position the expected score hardly moves, so a short mate that is missed, delayed or
/// allowed counts for at least a fixed amount.
pub fn loss(best: Score, reply: Score) -> f64 {
    let least = match (best, reply) {
        (_, Score::Mate(0)) => None,
        (Score::Mate(moves @ 1..=SHORT_MATE), Score::Mate(left @ ..0)) => {
            (-left >= moves).then_some(Judgement::Inaccuracy)
        }
        (Score::Mate(1..=SHORT_MATE), _) => Some(Judgement::Mistake),
        (Score::Centipawns(_), Score::Mate(1..=SHORT_MATE)) => Some(Judgement::Inaccuracy),
        _ => None,
    };
    (expected_score(best) + expected_score(reply) - 1.0).max(least.map_or(0.0, Judgement::least_loss))
}

/// Accuracy and errors over any number of moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub moves: u64,
    /// Indexed by [`Judgement`].
    pub errors: [u64; 3],
    accuracy_sum: f64,
}

impl Tally {
    pub fn add(&mut self, loss: f64) {
        self.moves += 1;
        self.accuracy_sum += 100.0 * (-loss / ACCURACY_SCALE).exp();
        Judgement::of(loss).inspect(|&judgement| self.errors[judgement as usize] += 1);
    }

    /// The accuracy in percent, to one decimal. `None` without any move.
    pub fn accuracy(&self) -> Option<f64> {
        (self.moves > 0).then(|| (10.0 * self.accuracy_sum / self.moves as f64).round() / 10.0)
    }
}

impl FromIterator<f64> for Tally {
    fn from_iter<I: IntoIterator<Item = f64>>(losses: I) -> Self {
        let mut tally = Self::default();
        losses.into_iter().for_each(|loss| tally.add(loss));
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::Judgement::*;
    use super::*;
    use crate::eval::score::Score::{Centipawns, Mate};

    #[test]
    fn moves_are_judged_by_their_loss_and_by_short_mates() {
        for (best, reply, expected) in [
            (Centipawns(0), Centipawns(39), None),
            (Centipawns(0), Centipawns(41), Some(Inaccuracy)),
            (Centipawns(0), Centipawns(82), Some(Mistake)),
            (Centipawns(0), Centipawns(125), Some(Blunder)),
            (Centipawns(1500), Centipawns(-1000), None),
            (Mate(1), Centipawns(-1500), Some(Mistake)),
            (Mate(1), Mate(-1), Some(Inaccuracy)),
            (Mate(1), Mate(0), None),
            (Mate(2), Mate(-1), None),
            (Mate(9), Centipawns(-1500), None),
            (Mate(2), Mate(4), Some(Blunder)),
            (Centipawns(-1500), Mate(1), Some(Inaccuracy)),
            (Mate(-5), Mate(1), None),
        ] {
            assert_eq!(Judgement::of(loss(best, reply)), expected, "{best:?} {reply:?}");
        }
    }
}
