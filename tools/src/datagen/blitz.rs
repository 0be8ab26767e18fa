//! One of Rookery's blitz games, and the labeller's scores for its positions.

use crate::blitz::{Blitz, Step};
use anyhow::{Context, Result};
use rand::prelude::*;
use rookery::Variant;
use rookery::client::{Engine, Game, Reply, Score};
use rookery::notation::{from_shakmaty, to_shakmaty};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use super::selfplay::{Recipe, TIMEOUT, label};
use crate::data::Record;

/// The labeller is asked about the move that led to each position. At depth 1, that takes it a single
/// evaluation, where the position itself would take one for each of its moves.
pub fn play(
    blitz: &mut Blitz,
    engine: &mut Engine,
    recipe: &Recipe,
    rng: &mut impl Rng,
) -> Result<Vec<Record>> {
    let (start, plays_out) = (recipe.openings.pick(rng), rng.random_bool(recipe.play_out_share));
    let steps = blitz.play(from_shakmaty(&start)?, plays_out, rng);
    let ask = |step: &Step| Some((Game::new(to_shakmaty(&step.before)?), step.mv.to_uci(Variant::Standard)));
    // Castling is left out, because engines spell it in two ways.
    let questions: Vec<_> = steps.iter().filter(|step| !step.mv.is_castling()).filter_map(ask).collect();
    engine.set_variant(start.castles().mode())?;
    let replies = engine.score_moves(&questions, recipe.limit, recipe.limit.timeout(TIMEOUT))?;
    let records = questions.iter().zip(&replies).map(|((game, mv), reply)| {
        label_move(game.position(), mv, reply).with_context(|| {
            format!("gave no score and legal line for `searchmoves {mv}` after `{}`", game.position_command())
        })
    });
    records.filter_map(Result::transpose).collect()
}

/// The record of the position after `mv`, if it is one to keep.
fn label_move(before: &Chess, mv: &str, reply: &Reply) -> Result<Option<Record>> {
    let legal = |text: &str, position: &Chess| anyhow::Ok(text.parse::<UciMove>()?.to_move(position)?);
    let line = reply.main_lines().next().filter(|line| line.pv.first().is_some_and(|first| first == mv));
    let line = line.context("no line starts with that move")?;
    let mut position = before.clone();
    position.play_unchecked(legal(mv, before)?);
    let answer = line.pv.get(1).map(|text| legal(text, &position)).transpose()?;
    Ok(match line.score.context("the line has no score")? {
        Score::Centipawns(score) => label(&position, answer, Score::Centipawns(score.saturating_neg())),
        Score::Mate(_) => None,
    })
}

#[cfg(test)]
mod tests {
    use rookery::client::Info;
    use rookery::notation::epd::Entry;

    use super::*;

    #[test]
    fn a_move_labels_the_position_after_it_unless_a_capture_follows() {
        let before = "3r3k/8/8/8/8/8/8/K1R5 w - - 0 1".parse::<Entry>().unwrap().position;
        let label =
            |mv, line| label_move(&before, mv, &Reply { lines: vec![Info::parse(line)], ..Reply::default() });
        let record = label("c1c2", "info score cp 30 pv c1c2").unwrap().unwrap();
        assert_eq!(record.fen(), "3r3k/8/8/8/8/8/2R5/K7 b - - 1 1");
        assert_eq!((record.white_score(), record.white_result()), (30, None));
        assert_eq!(label("c1d1", "info score cp -500 pv c1d1 d8d1").unwrap(), None);
        assert!(label("c1c2", "info score cp 30 pv c1c3").is_err());
    }
}
