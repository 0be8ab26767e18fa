//! Plain text.

use crate::chess::{Color, Position};
use crate::notation::token::{Kind, Token};
use crate::review::PositionResult;
use crate::review::explanation::Explanation;
use crate::review::judgement::Tally;
use crate::review::player::{Group, MIN_MOVES, MotifCount, PlayerReport};
use crate::review::reviewed::{Review, ReviewedMove};
use crate::review::wording::{SHORT_LINE_PLIES, line_text, move_number};

pub fn render(review: &Review) -> String {
    let task = review.task;
    let mut text = printable(&task.title()) + "\n";
    if let [only] = review.results {
        let position = &task.nodes[0].position;
        return text + &format!("{position}\n{}\n\n", lines_table(position, only, usize::MAX));
    }
    let mut moves: Vec<_> = review.moves().collect();
    moves.sort_by_key(|mv| mv.played.token);
    let depths = variation_depths(task.tokens());
    text.extend(moves.iter().map(|mv| move_row(mv, &"    | ".repeat(depths[mv.played.token]))));
    text.extend(task.fault.as_ref().map(|fault| format!("The review ends here: {fault}.\n")));
    for side in Color::ALL {
        let name = printable(&task.player_name(side));
        text.extend(summary(&review.tally(side)).map(|summary| format!("{name}: {summary}\n")));
    }
    for side in Color::ALL {
        let summary = summary(&review.variations_tally(side));
        text.extend(summary.map(|summary| format!("{side} in the variations: {summary}\n")));
    }
    for mv in review.exercises() {
        let solution = line_text(mv.position_before, &mv.before.best().moves(mv.position_before), 1);
        text += &format!("Exercise: {}   solution: {solution}\n", mv.position_before);
    }
    text + "\n"
}

/// For each token, the number of variations that it is in.
fn variation_depths(tokens: &[Token]) -> Vec<usize> {
    let depths = tokens.iter().scan(0_usize, |depth, token| {
        *depth += usize::from(token.kind == Kind::StartOfVariation);
        *depth = depth.saturating_sub(usize::from(token.kind == Kind::EndOfVariation));
        Some(*depth)
    });
    depths.collect()
}

/// Names come from the file, and must not send control codes to the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn move_row(mv: &ReviewedMove, indent: &str) -> String {
    let (position, score) = (mv.position_before, mv.after.best().score_text(!mv.side()));
    let mut row = format!("{indent}{:>7} {:<10}{score:>8}", move_number(position), mv.marked_name());
    let lines: Vec<_> = mv
        .alternatives()
        .map(|line| {
            let moves = line_text(position, &line.moves(position), SHORT_LINE_PLIES);
            format!("{moves} ({})", line.score_text(mv.side()))
        })
        .collect();
    if !lines.is_empty() {
        let label = if mv.judgement().is_some() { "better" } else { "also" };
        row += &format!("   {label}: {}", lines.join(&format!("\n{indent}{:>33} ", "or:")));
    }
    row.extend(Explanation::of(mv).map(|explanation| format!("\n{indent}{:8}{}", "", explanation.text())));
    row + "\n"
}

/// Such as `91.2% accuracy; inaccuracies 2, mistakes 0, blunders 1`.
fn summary(tally: &Tally) -> Option<String> {
    let (accuracy, [inaccuracies, mistakes, blunders]) = (tally.accuracy()?, tally.errors);
    Some(format!(
        "{accuracy:.1}% accuracy; inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}"
    ))
}

/// A position's lines, of at most `plies` each, with their scores from White's side.
pub fn lines_table(position: &Position, result: &PositionResult, plies: usize) -> String {
    let mut text =
        format!("depth {}, {} nodes, {:.1} s", result.depth, result.nodes, result.time_ms as f64 / 1000.0);
    for line in &result.lines {
        let moves = line_text(position, &line.moves(position), plies);
        text += &format!("\n{:>8}  {moves}", line.score_text(position.turn()));
        text.extend(line.depth.map(|depth| format!("  (depth {depth})")));
    }
    text
}

pub fn player_report(report: &PlayerReport) -> String {
    let PlayerReport { names, wins, draws, losses, unfinished, total, by, motifs, .. } = report;
    let names = printable(&names.iter().map(String::as_str).collect::<Vec<_>>().join(" / "));
    let unfinished = if *unfinished > 0 { format!(", {unfinished} unfinished") } else { String::new() };
    let mut text = format!("{names}: +{wins} ={draws} -{losses}{unfinished}\n");
    text +=
        &format!("{:<38}Games  Moves  Accuracy  Inaccuracies  Mistakes  Blunders\n{}", "", group_row(total));
    for (title, breakdown) in
        [("phase", &by.phase), ("colour", &by.colour), ("time left", &by.time_left), ("opening", &by.opening)]
    {
        let rows: String = breakdown.groups().map(group_row).collect();
        text.extend((!rows.is_empty()).then(|| format!("By {title}\n{rows}")));
    }
    text.extend((!motifs.is_empty()).then(|| format!("{:<36}Allowed Missed\n", "Mistakes by motif")));
    for MotifCount { name, allowed, missed, .. } in motifs {
        text += &format!("  {name:<36}{allowed:>5}{missed:>7}\n");
    }
    text
}

fn group_row(Group { name, games, tally, .. }: &Group) -> String {
    let (name, moves, accuracy) = (printable(name), tally.moves, tally.accuracy().unwrap_or_default());
    let [inaccuracies, mistakes, blunders] = tally.errors;
    let caveat = if moves < MIN_MOVES { "  too few moves to judge" } else { "" };
    format!(
        "  {name:<36}{games:>5}{moves:>7}{accuracy:>9.1}%{inaccuracies:>14}{mistakes:>10}{blunders:>10}{caveat}\n"
    )
}
