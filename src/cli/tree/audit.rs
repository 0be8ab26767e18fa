//! `rookery tree audit`.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::arguments::{DEFAULT_HASH, Format, Location};
use crate::chess::Position;
use crate::cli::engine_flags::{ALL_CORES, EngineFlags, defaults};
use crate::cli::terminal;
use crate::tree::{Audit, Finding, FindingKind};
use crate::tree_formats::json::json_moves;
use crate::tree_formats::words;

#[derive(Args)]
#[command(mut_args = defaults("all", "256"))]
pub struct Arguments {
    #[command(flatten)]
    location: Location,
    /// For each position of the main line; 0 checks only the file [default: four times a leaf's]
    #[arg(long)]
    nodes: Option<u64>,
    /// First recompute the values from the searches, and write them
    #[arg(long)]
    repair: bool,
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (mut tree, game) = arguments.location.open()?;
    if arguments.repair {
        tree.rebuild()?;
    }
    let has_position = arguments.location.names_a_position() || tree.root()?.is_some();
    let (mut engine, control) =
        (arguments.engine.engine(ALL_CORES, DEFAULT_HASH)?, terminal::interruptible()?);
    if has_position && arguments.nodes != Some(0) && engine.evaluates_differently(&mut tree) {
        terminal::warn(
            "the tree was last grown with another evaluation, which alone can cause a disagreement",
        );
    }
    let audit = tree.audit(&mut engine, has_position.then_some(&game), arguments.nodes, &control)?;
    let text = match arguments.format {
        Format::Text => text(&audit, game.position()),
        Format::Json => {
            let doubts = audit.findings.iter().map(|doubt| {
                let (kind, text) = describe(doubt);
                let after = json_moves(&doubt.path, arguments.location.variant());
                json!({ "kind": kind, "fen": doubt.position.to_string(), "after": after, "text": text })
            });
            let (positions, searches, doubts) = (audit.positions, audit.searches, doubts.collect::<Value>());
            json!({ "sound": true, "positions": positions, "searches": searches, "doubts": doubts })
                .to_string()
        }
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn text(audit: &Audit, root: &Position) -> String {
    let mut lines = vec![
        format!(
            "The file is sound: {}, {}.",
            words::positions(audit.positions),
            words::searches(audit.searches)
        ),
        format!(
            "Searched afresh: {} of the main line. Doubts: {}.",
            words::positions(audit.searched_afresh as u64),
            audit.findings.len()
        ),
    ];
    lines.extend(
        audit
            .findings
            .iter()
            .map(|doubt| format!("{}: {}", words::place(root, &doubt.path), describe(doubt).1)),
    );
    lines.join("\n")
}

/// The kind's name for scripts, and the doubt in words.
fn describe(doubt: &Finding) -> (&'static str, String) {
    let evaluation = |score| words::score_text(score, doubt.position.turn());
    match doubt.kind {
        FindingKind::Disagreement { ref line, score, tree_score } => {
            let (line, score, tree_score) =
                (words::line(&doubt.position, line), evaluation(score), evaluation(tree_score));
            ("disagreement", format!("the tree has {tree_score}, but a fresh search {score}: {line}"))
        }
        FindingKind::ShallowLeaf { nodes } => {
            ("shallow leaf", format!("the score rests on a search of only {} nodes", words::count(nodes)))
        }
        FindingKind::UnsearchedAlternatives { nodes } => (
            "unsearched alternatives",
            format!("the moves outside the tree have had only {} nodes", words::count(nodes)),
        ),
        FindingKind::Outdated => ("outdated", "the search was made with another evaluation".into()),
        FindingKind::Unsettled => {
            ("unsettled", "weaker evidence disagrees with the score, and grow has yet to settle it".into())
        }
        FindingKind::Fortress => {
            ("fortress", "the best moves score alike and the line makes no progress, as in a fortress".into())
        }
    }
}
