//! `rookery tree show`.

use std::io::{self, Write};

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Value, json};

use super::arguments::{Format, Location};
use crate::chess::{Color, Game, Move, Position, Variant};
use crate::notation::move_name;
use crate::tree::{Steering, Tree, TreeMove, TreeView};
use crate::tree_formats::json::{json_move, json_moves};
use crate::tree_formats::words;

const COLUMNS: usize = 100;
/// The least room for a line beside its marks. Without it they get a row of their own.
const SHORTEST_LINE: usize = 24;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    location: Location,
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (mut tree, game) = arguments.location.open()?;
    print(&mut tree, &game, &arguments.location, arguments.format)
}

pub fn print(tree: &mut Tree, game: &Game, location: &Location, format: Format) -> Result<()> {
    let absent =
        || format!("{}: the position is not in the tree: {}", location.file.display(), game.position());
    let view = tree.view(game)?.with_context(absent)?;
    let text = match format {
        Format::Text => text(&view, game.position()).join("\n"),
        Format::Json => json(&view, game.position(), location.variant()).to_string(),
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn text(view: &TreeView, position: &Position) -> Vec<String> {
    let summary = format!(
        "{} in the tree; {} nodes from here",
        words::positions(view.positions),
        words::count(view.nodes)
    );
    let mut lines = vec![position.to_string(), summary, String::new()];
    if view.moves.is_empty() {
        let is_over = words::end_of_game(position).is_some();
        lines.push(if is_over { "The game is over." } else { "No move has been searched yet." }.into());
    } else {
        lines.push(columns(["Move", "Score", "Own", "Depth", "Nodes"]) + "Line");
        lines.extend(view.moves.iter().map(|shown| row(shown, position)));
    }
    let notes = notes(view, position);
    lines.extend(
        (!notes.is_empty()).then(String::new).into_iter().chain(notes.iter().flat_map(|note| wrapped(note))),
    );
    lines
}

fn columns([name, score, own, depth, nodes]: [&str; 5]) -> String {
    format!("{name:<7}{score:>9}{own:>8}{depth:>7}{nodes:>8}  ")
}

fn row(shown: &TreeMove, position: &Position) -> String {
    let (turn, marks) = (position.turn(), words::marks(shown));
    let start = columns([
        &move_name(position, shown.line[0]),
        &words::bounded_score(shown.score, shown.bound, turn),
        &shown.own_score.map_or(String::new(), |score| words::score_text(score, turn)),
        &words::depth(shown),
        &words::count(shown.nodes),
    ]);
    let marks = if marks.is_empty() { String::new() } else { format!(" ({})", marks.join("; ")) };
    let line = |width| words::line_within(position, &shown.line, width);
    let room = COLUMNS - start.chars().count();
    match room.checked_sub(marks.len()) {
        Some(width @ SHORTEST_LINE..) => format!("{start}{}{marks}", line(width)),
        _ => format!("{start}{}\n{marks:>COLUMNS$}", line(room)),
    }
}

/// Breaks a note between words, and indents what follows.
fn wrapped(note: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in note.split(' ') {
        match lines.last_mut() {
            Some(last) if last.chars().count() + 1 + word.len() <= COLUMNS => *last += &format!(" {word}"),
            last => {
                let indent = if last.is_some() { "    " } else { "" };
                lines.push(format!("{indent}{word}"));
            }
        }
    }
    lines
}

fn notes(view: &TreeView, position: &Position) -> Vec<String> {
    let mut notes = Vec::new();
    if view.moves.iter().any(|shown| shown.is_in_doubt) {
        notes.push(
            "A doubt is evidence that disagrees but is too shallow to count. `grow` settles it first.".into(),
        );
    }
    if !view.unsearched.is_empty() {
        let name = |&(mv, score): &(Move, _)| {
            let imported = Option::map(score, |score| {
                format!(" (imported {})", words::score_text(score, position.turn()))
            });
            move_name(position, mv) + &imported.unwrap_or_default()
        };
        notes.push(format!(
            "Not searched yet: {}",
            view.unsearched.iter().map(name).collect::<Vec<_>>().join(", ")
        ));
    }
    if let Some(threat) = &view.threat {
        let passed = position.after_null_move();
        notes.push(format!(
            "Threat: {} ({})",
            words::line_within(&passed, &threat.line, COLUMNS - 20),
            words::score_text(threat.score, passed.turn())
        ));
    }
    notes.extend(view.side.map(|side| format!("Steering: --side {}", side_name(side))));
    for (path, order) in &view.steering {
        let (flag, moves) = flag(order);
        let there = path.iter().fold(position.clone(), |position, &mv| position.after(mv));
        let quoted = |flag, start, moves: &[Move]| {
            (!moves.is_empty()).then(|| format!("{flag}\"{}\"", words::line(start, moves)))
        };
        let parts =
            [quoted("--moves ", position, path), Some(format!("--{flag}")), quoted("", &there, moves)];
        notes.push(format!("Steering: {}", parts.into_iter().flatten().collect::<Vec<_>>().join(" ")));
    }
    notes
}

/// The flag of `grow` that gives an order in force, and its moves.
fn flag(order: &Steering) -> (&'static str, &[Move]) {
    match order {
        Steering::Exclude(mv) => ("exclude", std::slice::from_ref(mv)),
        Steering::Try(line) => ("try", line),
        _ => ("threat", &[]),
    }
}

fn side_name(side: Color) -> &'static str {
    if side == Color::White { "white" } else { "black" }
}

fn json(view: &TreeView, position: &Position, variant: Variant) -> Value {
    let unsearched = view
        .unsearched
        .iter()
        .map(|&(mv, score)| json!({ "move": mv.to_uci(variant), "imported_score": score }));
    let steering = view.steering.iter().map(|(path, order)| {
        let (kind, moves) = flag(order);
        json!({ "kind": kind, "after": json_moves(path, variant), "moves": json_moves(moves, variant) })
    });
    json!({
        "fen": position.to_string(),
        "positions": view.positions,
        "nodes": view.nodes,
        "moves": view.moves.iter().map(|shown| json_move(shown, variant)).collect::<Value>(),
        "unsearched": unsearched.collect::<Value>(),
        "threat": view.threat.as_ref().map(|threat| json_move(threat, variant)),
        "steering": steering.collect::<Value>(),
        "side": view.side.map(side_name),
    })
}
