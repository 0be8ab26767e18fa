//! What an evaluation means for the result, as Rookery's games against itself have shown.
//!
//! The chance to win is a logistic curve in the evaluation, and the chance to lose its mirror image.
//! Scores are scaled so that the curve's midpoint is at +100 centipawns.

use super::classical::FULL_PHASE;
use super::score::{MAX_EVAL, Score};

// `rookery-tools wdl` prints these three.

/// The evaluation, in the search's own units, that wins half of its games.
pub const MIDPOINT: i32 = 118;
/// The curve's width in centipawns, with only kings and pawns left and with all the pieces.
const WIDTH_IN_ENDGAME: f64 = 21.1;
const WIDTH_IN_MIDDLEGAME: f64 = 51.3;

/// An evaluation on the scale that users see.
pub fn centipawns(value: i32) -> i32 {
    // With a low midpoint, a large evaluation could otherwise pass for a tablebase win.
    (value * 100 / MIDPOINT).clamp(-MAX_EVAL, MAX_EVAL)
}

/// The evaluation that users see as `centipawns`.
pub fn value_of(centipawns: f64) -> f64 {
    centipawns * f64::from(MIDPOINT) / 100.0
}

/// The chance to win with a lead of `centipawns`, on a curve with this `midpoint` and these two `widths`.
pub fn chance_to_win(centipawns: f64, phase: i32, midpoint: f64, [endgame, middlegame]: [f64; 2]) -> f64 {
    let width = endgame + (middlegame - endgame) * f64::from(phase) / f64::from(FULL_PHASE);
    1.0 / (1.0 + ((midpoint - centipawns) / width).exp())
}

/// Wins, draws and losses per mille for the side to move.
pub fn win_draw_loss(score: Score, phase: i32) -> [u32; 3] {
    let per_mille = |lead: i32| {
        (1000.0 * chance_to_win(lead.into(), phase, 100.0, [WIDTH_IN_ENDGAME, WIDTH_IN_MIDDLEGAME])).round()
            as u32
    };
    match score {
        Score::Mate(1..) => [1000, 0, 0],
        Score::Mate(_) => [0, 0, 1000],
        Score::Centipawns(lead) => {
            [per_mille(lead), 1000 - per_mille(lead) - per_mille(-lead), per_mille(-lead)]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_centipawns_win_half_the_games_in_every_phase() {
        for phase in 0..=FULL_PHASE {
            assert_eq!(win_draw_loss(Score::Centipawns(centipawns(MIDPOINT)), phase)[0], 500);
            for lead in -2000..2000 {
                let [win, draw, loss] = win_draw_loss(Score::Centipawns(lead), phase);
                assert_eq!(win_draw_loss(Score::Centipawns(-lead), phase), [loss, draw, win]);
            }
        }
    }
}
