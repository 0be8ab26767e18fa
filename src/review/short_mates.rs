//! Finds the short mates that marks depend on. Pruning can hide one with a quiet first move from a search of any
//! depth that a review can afford, and the mate solver prunes nothing.

use super::PositionResult;
use super::judgement::SHORT_MATE;
use super::result::ResultLine;
use crate::chess::{Game, Variant};
use crate::eval::score::Score;
use crate::search::MateProver;

const TABLE_MEGABYTES: usize = 1;

/// Puts a short mate for or against the side to move in front of the result's lines, unless they have it.
pub fn add_to(result: &mut PositionResult, game: &Game, variant: Variant) {
    let Some(mate) = find(result.best().score, game, variant) else { return };
    let count = result.lines.len();
    // If the side to move is mated, the scores of its other moves are wrong too.
    let stands =
        |line: &ResultLine| matches!(mate.score, Score::Mate(1..)) && line.pv.first() != mate.pv.first();
    result.lines.retain(stands);
    result.lines.insert(0, mate);
    result.lines.truncate(count);
}

fn find(known: Score, game: &Game, variant: Variant) -> Option<ResultLine> {
    // The solver knows no history, which matters once a defence could repeat a position a third time.
    if game.has_repeated() {
        return None;
    }
    let prover = MateProver::new(SHORT_MATE as u32, TABLE_MEGABYTES, &|| false).ok()?;
    let position = game.position();
    let most_plies = match known {
        Score::Mate(moves @ 1..) => 2 * moves - 2,
        Score::Mate(moves) => -2 * moves - 1,
        Score::Centipawns(_) => i32::MAX,
    };
    let plies = (1..=most_plies.min(2 * SHORT_MATE - 1))
        .find(|&plies| prover.is_mate(position, plies as usize) == Ok(true))?;
    let moves = prover.line(position, plies as usize, 1).ok()??;
    let (score, wdl) =
        if plies % 2 == 1 { ((plies + 1) / 2, [1000, 0, 0]) } else { (-plies / 2, [0, 0, 1000]) };
    Some(ResultLine::exact(Score::Mate(score), wdl, moves.iter().map(|mv| mv.to_uci(variant)).collect()))
}
