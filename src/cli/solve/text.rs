//! A solution as problemists print it: the key, and below it each variation, indented.

use super::Report;
use crate::chess::{Move, Position};
use crate::notation::move_name;
use crate::problem::{Attack, Try};

const INDENT: &str = "    ";

pub fn write(report: &Report) -> String {
    let (root, solution) = (&report.entry.problem.position, &report.solution);
    let mut lines = Vec::from_iter(report.entry.id.as_ref().map(|id| id.replace(char::is_control, " ")));
    lines.extend([root.to_string(), report.verdict()]);
    for key in &solution.keys {
        lines.push(String::new());
        add_attack(&mut lines, root, key, 1, "", "!");
    }
    if !solution.tries.is_empty() {
        lines.extend([String::new(), "Tries:".into()]);
        lines.extend(solution.tries.iter().map(|tried| try_text(root, tried)));
    }
    lines.join("\n") + "\n\n"
}

/// Adds the attacker's move number `number`, between `prefix` and `mark`, and then its variations.
fn add_attack(
    lines: &mut Vec<String>,
    position: &Position,
    attack: &Attack,
    number: usize,
    prefix: &str,
    mark: &str,
) {
    let after = position.after(attack.mv);
    let indent = INDENT.repeat(number - 1);
    let mut head = format!("{indent}{prefix}{number}. {}{mark}", move_name(position, attack.mv));
    if attack.threats.is_empty() && attack.defences.is_empty() {
        head += &line_text(&after, &attack.line, number);
    } else if attack.threats.is_empty() && !after.in_check() {
        head += " zugzwang";
    }
    lines.push(head);
    for threat in &attack.threats {
        add_attack(lines, &after.after_null_move(), threat, number + 1, "threat: ", "");
    }
    for defence in &attack.defences {
        let prefix = format!("{number}... {} ", move_name(&after, defence.mv));
        let mark = if defence.continuations.len() > 1 { " (dual)" } else { "" };
        for continuation in &defence.continuations {
            add_attack(lines, &after.after(defence.mv), continuation, number + 1, &prefix, mark);
        }
    }
}

/// The moves from the defender's reply to move `number` on, each after a space.
fn line_text(position: &Position, moves: &[Move], number: usize) -> String {
    let (mut position, mut text) = (position.clone(), String::new());
    for (ply, &mv) in moves.iter().enumerate() {
        if ply % 2 == 1 {
            text += &format!(" {}.", number + ply.div_ceil(2));
        }
        text += &format!(" {}", move_name(&position, mv));
        position = position.after(mv);
    }
    text
}

fn try_text(root: &Position, tried: &Try) -> String {
    let after = root.after(tried.mv);
    let idea = match threat_text(&after, &tried.threats, 2) {
        Some(threat) => format!(" {threat},"),
        None if after.in_check() => String::new(),
        None => " zugzwang,".into(),
    };
    let refutations: Vec<_> =
        tried.refutations.iter().map(|&mv| format!("1... {}!", move_name(&after, mv))).collect();
    format!("1. {}?{idea} but {}", move_name(root, tried.mv), refutations.join(" or "))
}

/// The threats that are move number `number`, if the side to move in `position` could pass.
pub fn threat_text(position: &Position, threats: &[Move], number: usize) -> Option<String> {
    let name = |&mv| format!("{number}. {}", move_name(&position.after_null_move(), mv));
    (!threats.is_empty())
        .then(|| format!("threat: {}", threats.iter().map(name).collect::<Vec<_>>().join(" or ")))
}
