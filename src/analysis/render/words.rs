//! Scores, moves and lines as players read them.

use crate::analysis::finding::FoundLine;
use crate::analysis::study::{Played, move_number};
use crate::analysis::verdict::{self, Judgement, Step};
use crate::chess::{Color, Position, Variant};
use crate::eval::score::{MAX_EVAL, Score};
use crate::notation::move_name;

const SHORT_LINE_PLIES: usize = 10;

/// From White's side, as `[%eval]` has it: `0.31`, `-1.20`, `#3`, `#-2`.
pub fn figure(score: Score, turn: Color) -> String {
    match score {
        Score::Centipawns(lead) => format!("{:.2}", f64::from(lead) * f64::from(turn.sign()) / 100.0 + 0.0),
        Score::Mate(moves) => format!("#{}", moves.saturating_mul(turn.sign())),
    }
}

/// The same for people, with a plus sign, `mate`, and `+TB` or `-TB` for a win by the tablebases.
pub fn evaluation(score: Score, turn: Color) -> String {
    let sign = |lead: i32| if (lead > 0) == (turn == Color::White) { "+" } else { "-" };
    match score {
        Score::Mate(0) => "mate".into(),
        Score::Centipawns(lead) if lead.unsigned_abs() > MAX_EVAL as u32 => format!("{}TB", sign(lead)),
        Score::Centipawns(lead) if lead != 0 && sign(lead) == "+" => format!("+{}", figure(score, turn)),
        _ => figure(score, turn),
    }
}

pub fn evaluation_at(step: &Step) -> String {
    evaluation(step.finding.best().score, step.position.turn())
}

/// The lines worth showing beside a played move: the best if that move was bad, and with MultiPV all others.
pub fn alternatives<'a>(
    step: &Step<'a>,
    played: &Played,
    variant: Variant,
) -> impl Iterator<Item = &'a FoundLine> {
    let (lines, played) = (&step.finding.lines, played.to_uci(variant));
    let is_wanted = lines.len() > 1 || step.judgement().is_some();
    lines.iter().filter(move |line| is_wanted && line.pv.first() != Some(&played))
}

/// Such as `3. Nf3 Nc6 (+0.31)`.
pub fn scored_line(step: &Step, found: &FoundLine) -> String {
    format!("{} ({})", short_line(step, found).join(" "), evaluation(found.score, step.position.turn()))
}

/// With its mark, such as `Qh5?!`.
pub fn played(step: &Step, played: &Played) -> String {
    let name = played.mv.map_or("--".into(), |mv| move_name(&step.position, mv));
    name + step.judgement().map_or("", Judgement::mark)
}

/// The first `plies` of a line, each with its number where one is due.
pub fn line(start: &Position, moves: &[String], plies: usize) -> Vec<String> {
    let (mut position, mut words) = (start.clone(), Vec::new());
    for text in moves.iter().take(plies) {
        let Ok(mv) = position.parse_move(text) else { break };
        let name = move_name(&position, mv);
        let is_numbered = words.is_empty() || position.turn() == Color::White;
        words.push(if is_numbered { format!("{} {name}", move_number(&position)) } else { name });
        position = position.after(mv);
    }
    words
}

pub fn short_line(step: &Step, found: &FoundLine) -> Vec<String> {
    line(&step.position, &found.pv, SHORT_LINE_PLIES)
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
