//! Scores and lines as players read them.

use crate::chess::{Color, Move, Position};
use crate::eval::score::{MAX_EVAL, Score};
use crate::notation::move_name;
use crate::search::Bound;

/// The length of a line that is shown beside a game's move.
pub const SHORT_LINE_PLIES: usize = 10;

/// From White's side, as `[%eval]` has it: `0.31`, `-1.20`, `#3`, `#-2`.
pub fn eval_number(score: Score, turn: Color) -> String {
    match score {
        // Adding zero turns -0.0 into 0.0.
        Score::Centipawns(lead) => format!("{:.2}", f64::from(lead) * f64::from(turn.sign()) / 100.0 + 0.0),
        Score::Mate(moves) => format!("#{}", moves.saturating_mul(turn.sign())),
    }
}

/// From White's side, for people: with a plus sign, `mate`, and `+TB` or `-TB` for a tablebase win.
pub fn score_text(score: Score, turn: Color) -> String {
    let sign = |lead: i32| if (lead > 0) == (turn == Color::White) { "+" } else { "-" };
    match score {
        Score::Mate(0) => "mate".into(),
        Score::Centipawns(lead) if lead.unsigned_abs() > MAX_EVAL as u32 => format!("{}TB", sign(lead)),
        Score::Centipawns(lead) if lead != 0 && sign(lead) == "+" => format!("+{}", eval_number(score, turn)),
        _ => eval_number(score, turn),
    }
}

/// [`score_text`], with `≤` or `≥` if the score is only a bound.
pub fn bounded_score(score: Score, bound: Bound, turn: Color) -> String {
    let sign = match bound.for_white(turn) {
        Bound::Exact => "",
        Bound::Upper => "≤",
        Bound::Lower => "≥",
    };
    format!("{sign}{}", score_text(score, turn))
}

/// `12.` or `12...`
pub fn move_number(position: &Position) -> String {
    format!("{}{}", position.fullmove_number(), if position.turn() == Color::White { "." } else { "..." })
}

/// Each move of a line with the position that it is made in.
pub fn with_positions(start: &Position, moves: &[Move]) -> impl Iterator<Item = (Position, Move)> {
    moves.iter().scan(start.clone(), |position, &mv| {
        let next = position.after(mv);
        Some((std::mem::replace(position, next), mv))
    })
}

/// The first `plies` of a line, such as `3... g6 4. Qf3 Nf6`.
pub fn line_text(start: &Position, moves: &[Move], plies: usize) -> String {
    let words = with_positions(start, moves).take(plies).enumerate().map(|(ply, (position, mv))| {
        let name = move_name(&position, mv);
        if ply == 0 || position.turn() == Color::White {
            format!("{} {name}", move_number(&position))
        } else {
            name
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Such as `king, queen and rook`.
pub fn enumeration(names: &[String]) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
