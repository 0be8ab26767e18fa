//! `rookery tree changes`.

use std::io::{self, Write};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::arguments::{Format, Location};
use crate::chess::{Move, Position, Variant};
use crate::cli::arguments::parse_duration;
use crate::eval::score::Score;
use crate::tree::Change;
use crate::tree_formats::json::{json_move, json_moves};
use crate::tree_formats::words;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    location: Location,
    /// A time ago such as 12h or 3days, or a date in UTC such as 2026-03-01 or "2026-03-01 18:00:00"
    #[arg(long, default_value = "24h", value_parser = parse_since)]
    since: SystemTime,
    /// Pass over smaller changes of a score
    #[arg(long, value_name = "CP", default_value_t = 10)]
    at_least: u32,
    /// List no more than this many, the most important first
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

fn parse_since(text: &str) -> Result<SystemTime, &'static str> {
    let ago = parse_duration(text).map(|ago| SystemTime::now().checked_sub(ago).unwrap_or(UNIX_EPOCH));
    ago.or_else(|_| humantime::parse_rfc3339_weak(text))
        .or_else(|_| humantime::parse_rfc3339_weak(&format!("{text} 00:00:00")))
        .map_err(|_| "expected a time such as 12h, or a date such as 2026-03-01")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (mut tree, game) = arguments.location.open()?;
    let changes = tree.changes(&game, arguments.since, arguments.at_least, arguments.limit)?;
    let text = match arguments.format {
        Format::Text if changes.is_empty() => "Nothing has changed.".into(),
        Format::Text => {
            changes.iter().map(|change| text(change, game.position())).collect::<Vec<_>>().join("\n")
        }
        Format::Json => {
            let changes: Value =
                changes.iter().map(|change| json(change, arguments.location.variant())).collect();
            json!({ "fen": game.position().to_string(), "changes": changes }).to_string()
        }
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn text(change: &Change, root: &Position) -> String {
    let (position, cause) = (&change.position, &change.cause);
    let scored = |moves: &[Move], score| {
        format!("{} ({})", words::line(position, moves), words::score_text(score, position.turn()))
    };
    let before = change.before.map_or("not searched".into(), |(mv, score)| scored(&[mv], score));
    let date = cause.date.map(|date| format!(", searched {}", humantime::format_rfc3339_seconds(date)));
    format!(
        "{}: {before} -> {}\n    because of {}{}",
        words::place(root, &change.path),
        scored(&[change.now.0], change.now.1),
        scored(&cause.line, cause.score),
        date.unwrap_or_default()
    )
}

fn json(change: &Change, variant: Variant) -> Value {
    let best = |(mv, score): (Move, Score)| json!({ "move": mv.to_uci(variant), "score": score });
    json!({
        "fen": change.position.to_string(),
        "after": json_moves(&change.path, variant),
        "before": change.before.map(best),
        "now": best(change.now),
        "cause": json_move(&change.cause, variant),
        "date": change.cause.date.map(|date| humantime::format_rfc3339_seconds(date).to_string()),
    })
}
