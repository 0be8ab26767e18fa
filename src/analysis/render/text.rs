//! Plain text.

use super::words;
use crate::analysis::study::move_number;
use crate::analysis::verdict::Step;
use crate::analysis::{Finding, Study};
use crate::chess::{Color, Position};

pub fn render(study: &Study, steps: &[Step]) -> String {
    // Names come from the file, and must not steer the terminal.
    let printable = |text: String| text.replace(char::is_control, " ");
    let mut text = printable(study.title()) + "\n";
    if let [only] = steps {
        return text
            + &format!("{}\n{}\n\n", only.position, lines_table(&only.position, only.finding, usize::MAX));
    }
    for ((step, next), played) in steps.iter().zip(&steps[1..]).zip(&study.moves) {
        let mut row = format!(
            "{:>7} {:<10}{:>8}",
            move_number(&step.position),
            words::played(step, played),
            words::evaluation_at(next)
        );
        let label = if step.judgement().is_some() { "better" } else { "also" };
        let lines: Vec<_> = words::alternatives(step, played, study.variant)
            .map(|found| words::scored_line(step, found))
            .collect();
        if !lines.is_empty() {
            row += &format!("   {label}: {}", lines.join(&format!("\n{:>33} ", "or:")));
        }
        text += &(row + "\n");
    }
    for side in Color::ALL {
        text.extend(
            words::summary(steps, side)
                .map(|summary| format!("{}: {summary}\n", printable(study.player(side)))),
        );
    }
    text + "\n"
}

/// A position's lines, of at most `plies` each, with their scores from White's side.
pub fn lines_table(position: &Position, finding: &Finding, plies: usize) -> String {
    let mut text =
        format!("depth {}, {} nodes, {:.1} s", finding.depth, finding.nodes, finding.time_ms as f64 / 1000.0);
    for line in &finding.lines {
        text += &format!(
            "\n{:>8}  {}",
            words::evaluation(line.score, position.turn()),
            words::line(position, &line.pv, plies).join(" ")
        );
    }
    text
}
