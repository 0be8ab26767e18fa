//! What an evaluation means for the result, as Rookery's games against itself have shown.
//!
//! The chance to win is a logistic curve in the evaluation, and the chance to lose its mirror image. Each network
//! has a fit of its own. Scores are scaled so that its midpoint shows as +100 centipawns, and the search goes on in the
//! network's own units, so a new fit changes nothing in it but the worth of a contempt.

use super::score::{self, FULL_PHASE, MAX_EVAL, Score};

/// One evaluation's curve, as `rookery-tools wdl` fits it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WdlModel {
    /// The evaluation, in the search's own units, that wins half of its games.
    pub midpoint: i32,
    /// The curve's width in centipawns, with only kings and pawns left and with all the pieces.
    pub widths: [f64; 2],
}

impl WdlModel {
    /// Weights and styles are stored in the units of this midpoint, so it must not change. The widths are borrowed.
    pub const CLASSICAL: Self = Self { midpoint: 118, widths: Self::VERSION_1.widths };
    pub(super) const VERSION_1: Self = Self { midpoint: 118, widths: [24.6, 92.8] };
    pub(super) const VERSION_2: Self = Self { midpoint: 102, widths: [16.7, 40.2] };
    /// The fit is borrowed: this network began as version 2's, and its teacher has the same midpoint.
    pub(super) const VERSION_3: Self = Self::VERSION_2;
    pub(super) const STOCKFISH_17: Self = Self { midpoint: 101, widths: [13.5, 40.5] };
    pub(super) const STOCKFISH_19: Self = Self { midpoint: 102, widths: [13.8, 30.3] };

    /// A value on the scale that users see. A mate or a tablebase result stays as it is.
    pub fn centipawns(self, value: i32) -> i32 {
        if score::is_decisive(value) {
            return value;
        }
        // With a low midpoint, a large evaluation could otherwise pass for a tablebase win.
        (value * 100 / self.midpoint).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// The evaluation that users see as `centipawns`.
    pub fn value_of(self, centipawns: f64) -> f64 {
        centipawns * f64::from(self.midpoint) / 100.0
    }

    /// A search's value as users see it.
    pub fn score(self, value: i32) -> Score {
        if score::is_mate(value) {
            Score::Mate(value.signum() * ((score::plies_to_mate(value) + 1) / 2))
        } else {
            Score::Centipawns(self.centipawns(value))
        }
    }

    /// Wins, draws and losses per mille for the side to move.
    pub fn win_draw_loss(self, score: Score, phase: i32) -> [u32; 3] {
        let per_mille =
            |lead: i32| (1000.0 * chance_to_win(lead.into(), phase, 100.0, self.widths)).round() as u32;
        match score {
            Score::Mate(1..) => [1000, 0, 0],
            Score::Mate(_) => [0, 0, 1000],
            Score::Centipawns(lead) => {
                [per_mille(lead), 1000 - per_mille(lead) - per_mille(-lead), per_mille(-lead)]
            }
        }
    }

    /// Converts centipawns that were made with another `midpoint`.
    pub fn rescaled(self, centipawns: i32, midpoint: i32) -> i32 {
        if centipawns.unsigned_abs() > MAX_EVAL as u32 {
            return centipawns;
        }
        (centipawns.saturating_mul(midpoint) / self.midpoint).clamp(-MAX_EVAL, MAX_EVAL)
    }
}

/// The chance to win with a lead of `centipawns`, on a curve with this `midpoint` and these two `widths`.
pub fn chance_to_win(centipawns: f64, phase: i32, midpoint: f64, [endgame, middlegame]: [f64; 2]) -> f64 {
    let width = endgame + (middlegame - endgame) * f64::from(phase) / f64::from(FULL_PHASE);
    1.0 / (1.0 + ((midpoint - centipawns) / width).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_centipawns_win_half_the_games_in_every_phase() {
        for model in [
            WdlModel::CLASSICAL,
            WdlModel::VERSION_2,
            WdlModel::VERSION_3,
            WdlModel::STOCKFISH_17,
            WdlModel::STOCKFISH_19,
        ] {
            assert_eq!(model.score(model.midpoint), Score::Centipawns(100));
            for phase in 0..=FULL_PHASE {
                assert_eq!(model.win_draw_loss(Score::Centipawns(100), phase)[0], 500);
                for lead in -2000..2000 {
                    let [win, draw, loss] = model.win_draw_loss(Score::Centipawns(lead), phase);
                    assert_eq!(model.win_draw_loss(Score::Centipawns(-lead), phase), [loss, draw, win]);
                }
            }
        }
    }
}
