//! Scores, moves and lines as players read them.

use crate::analysis::study::{Played, move_number};
use crate::analysis::verdict::{self, Judgement, Step};
use crate::chess::{Color, Position, Variant};
use crate::eval::score::Score;
use crate::notation::{self, san};

/// The plies of a better line that are shown.
pub const BETTER_LINE_PLIES: usize = 10;

/// From White's side: `0.31`, `-1.20`, `#3`, `#-2`.
pub fn evaluation(score: Score, turn: Color) -> String {
    match score {
        Score::Centipawns(lead) => format!("{:.2}", f64::from(lead) * f64::from(turn.sign()) / 100.0 + 0.0),
        Score::Mate(moves) => format!("#{}", moves.saturating_mul(turn.sign())),
    }
}

pub fn evaluation_at(step: &Step) -> String {
    evaluation(step.finding.best().score, step.position.turn())
}

/// In SAN, or in coordinates if the position is beyond shakmaty.
fn in_san(position: &Position, uci: &str) -> String {
    let theirs = notation::to_shakmaty(position);
    theirs.and_then(|theirs| Some(san::format(&theirs, san::parse(&theirs, uci)?))).unwrap_or(uci.into())
}

/// With its mark, such as `Qh5?!`.
pub fn played(step: &Step, played: &Played) -> String {
    let name = played.mv.map_or("--".into(), |mv| in_san(&step.position, &mv.to_uci(Variant::Chess960)));
    name + step.judgement().map_or("", Judgement::mark)
}

/// The first `plies` of a line, each with its number where one is due.
pub fn line(start: &Position, moves: &[String], plies: usize) -> Vec<String> {
    let (mut position, mut words) = (start.clone(), Vec::new());
    for text in moves.iter().take(plies) {
        let Ok(mv) = position.parse_move(text) else { break };
        let name = in_san(&position, &mv.to_uci(Variant::Chess960));
        let is_numbered = words.is_empty() || position.turn() == Color::White;
        words.push(if is_numbered { format!("{} {name}", move_number(&position)) } else { name });
        position = position.after(mv);
    }
    words
}

pub fn better_line(step: &Step) -> Vec<String> {
    line(&step.position, &step.finding.best().pv, BETTER_LINE_PLIES)
}

/// Such as `91.2% accuracy; inaccuracies 2, mistakes 0, blunders 1`.
pub fn summary(steps: &[Step], side: Color) -> Option<String> {
    let accuracy = verdict::accuracy(steps, side)?;
    let [inaccuracies, mistakes, blunders] = [Judgement::Inaccuracy, Judgement::Mistake, Judgement::Blunder]
        .map(|kind| {
            steps.iter().filter(|step| step.position.turn() == side && step.judgement() == Some(kind)).count()
        });
    Some(format!(
        "{accuracy:.1}% accuracy; inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}"
    ))
}
