//! Moves, lines and scores as the page has them.

use anyhow::Result;
use serde_json::{Value, json};

use crate::chess::{Color, Game, Move, Position, Variant};
use crate::eval::score::Score;
use crate::notation::move_name;
use crate::review::white_percent;
use crate::review::wording::{bounded_score, with_positions};
use crate::search::Bound;

pub const NULL_MOVE: &str = "0000";

/// Castling is the king taking its rook, which is unambiguous in every position.
pub fn uci(mv: Option<Move>) -> String {
    mv.map_or(NULL_MOVE.into(), |mv| mv.to_uci(Variant::Chess960))
}

pub fn named(position: &Position, mv: Move) -> Value {
    json!({ "uci": uci(Some(mv)), "san": move_name(position, mv) })
}

pub fn scored(position: &Position, mv: Move, score: Score, bound: Bound) -> Value {
    let mut data = named(position, mv);
    data["score"] = self::score(score, bound, position.turn());
    data
}

pub fn line(start: &Position, moves: &[Move]) -> Value {
    with_positions(start, moves).map(|(position, mv)| named(&position, mv)).collect()
}

/// `score` is for the side to move, and the result from White's side.
pub fn score(score: Score, bound: Bound, turn: Color) -> Value {
    json!({
        "text": bounded_score(score, bound, turn),
        "win": (10.0 * white_percent(score, turn)).round() / 10.0,
        "cp": score.centipawns() * turn.sign(),
    })
}

/// An empty `fen` is the usual start.
pub fn parse_position(fen: &str) -> Result<Position> {
    Ok(if fen.is_empty() { Position::default() } else { Position::from_fen(fen, Variant::Chess960)?.0 })
}

pub fn parse_game(fen: &str, moves: &[String]) -> Result<Game> {
    let mut game = Game::new(parse_position(fen)?);
    moves.iter().try_for_each(|text| game.play_uci(text))?;
    Ok(game)
}

/// Reads a line in UCI notation. `None` stands for a null move.
pub fn parse_line(start: &Position, texts: &[String]) -> Result<Vec<Option<Move>>> {
    let mut game = Game::new(start.clone());
    let play = |text: &String| Ok(game.play_uci(text).map(|()| game.moves().last().copied())?);
    texts.iter().map(play).collect()
}

/// Reads moves of one position, in UCI notation.
pub fn parse_alternatives(position: &Position, texts: &[String]) -> Result<Vec<Move>> {
    let mut moves = position.legal_moves();
    let named = texts.iter().map(|text| position.parse_move(text)).collect::<Result<Vec<_>, _>>()?;
    moves.retain(|mv| named.contains(mv));
    Ok(moves)
}
