//! `rookery tree export`.

mod html;
mod pgn;

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::arguments::Location;
use super::show;
use super::words::{self, json_moves};
use crate::book::{self, Entry};
use crate::chess::Variant;
use crate::cli::{Force, terminal};
use crate::eval::score::Score;
use crate::notation::move_name;
use crate::platform::{Existing, Output};
use crate::search::Bound;
use crate::tree::{Outline, OutlineMove, OutlineNode, Tree, TreeMove};

/// A browser loads a page of this many positions at once.
const PAGE_POSITIONS: usize = 20_000;
/// In a book, the best move has this weight, which halves with every few centipawns that a move is worse.
const BEST_WEIGHT: f64 = 1000.0;
const CENTIPAWNS_PER_HALVING: f64 = 10.0;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    location: Location,
    /// [default: by the extension of --output, or pgn]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Leave out the moves that are more than this much worse than the best, unsearched or excluded
    #[arg(long, value_name = "CP")]
    within: Option<u32>,
    /// Write only this many positions, the most important ones [default: all, or 20000 for html]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// One game with variations
    Pgn,
    /// The leaves
    Epd,
    /// An object for each position
    Json,
    /// An opening book
    #[value(alias = "bin", alias = "book")]
    Polyglot,
    /// A page on which to walk the tree
    #[value(alias = "htm")]
    Html,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (output, variant) = (arguments.output.as_deref(), arguments.location.variant());
    let by_extension = || Format::from_str(output?.extension()?.to_str()?, true).ok();
    let format = arguments.format.or_else(by_extension).unwrap_or(Format::Pgn);
    let (mut tree, game) = arguments.location.open()?;
    ensure!(output.is_some() || format != Format::Polyglot, "a Polyglot book needs --output");
    if let Some(path) = output.filter(|path| path.is_file()) {
        ensure!(Tree::open(path).is_err(), "cannot write {}: it is a tree", path.display());
    }

    let limit = arguments.limit.unwrap_or(if format == Format::Html { PAGE_POSITIONS } else { usize::MAX });
    let outline = tree.outline(&game, arguments.within, limit)?;
    if outline.is_truncated && arguments.limit.is_none() {
        terminal::warn(format_args!(
            "only the {limit} most important positions are written; --limit sets more"
        ));
    }
    let contents = match format {
        Format::Pgn => pgn::game(&outline, variant),
        Format::Epd => epd(&outline).into_bytes(),
        Format::Json => json_lines(&outline, variant).into_bytes(),
        Format::Html => html::page(&outline, &arguments.location.file)?.into_bytes(),
        Format::Polyglot => book::encode(book_entries(&outline)).bytes,
    };
    let Some(path) = output else { return Ok(io::stdout().write_all(&contents)?) };
    let judge = |path: &_| Ok(Existing::own_if(fs::read(path)? == contents));
    Ok(Output::claim(path, "export", arguments.force.is_given, judge)?.write(&contents)?)
}

fn book_entries(outline: &Outline) -> Vec<Entry> {
    let entries = outline.nodes.iter().flat_map(|node| {
        // A doubted move may be far worse than the bound that it is held to.
        let is_sound =
            |shown: &TreeMove| !(shown.is_excluded || (shown.bound == Bound::Upper && shown.is_in_doubt));
        node.moves.iter().filter(move |mv| mv.shown.as_ref().is_some_and(is_sound)).map(|mv| {
            let weight = BEST_WEIGHT * (-f64::from(mv.gap) / CENTIPAWNS_PER_HALVING).exp2();
            Entry::new(&node.position, mv.mv, weight as u64)
        })
    });
    entries.collect()
}

fn epd(outline: &Outline) -> String {
    let is_leaf = |node: &OutlineNode| node.moves.iter().all(|mv| mv.target.is_none());
    let leaves = outline.nodes.iter().enumerate().filter(|(_, node)| is_leaf(node));
    let lines = leaves.map(|(index, OutlineNode { position, moves, .. })| {
        let fen = position.to_string();
        let mut line = fen.split(' ').take(4).collect::<Vec<_>>().join(" ");
        if let Some(best) = moves.first().and_then(|best| best.shown.as_ref()) {
            let depth = if best.is_solved { String::new() } else { format!(" acd {};", best.depth) };
            let (name, score) = (move_name(position, best.line[0]), epd_score(best.score));
            line += &format!(" bm {name}; {score};{depth} acn {};", best.nodes);
        }
        let path = words::line(&outline.nodes[0].position, &outline.path_to(index));
        format!(
            "{line} hmvc {}; fmvn {}; c0 \"{path}\";\n",
            position.halfmove_clock(),
            position.fullmove_number()
        )
    });
    lines.collect()
}

/// `dm` is only for the side that mates.
fn epd_score(score: Score) -> String {
    match score {
        Score::Mate(moves @ 1..) => format!("dm {moves}"),
        _ => format!("ce {}", words::to_ce(score)),
    }
}

fn json_lines(outline: &Outline, variant: Variant) -> String {
    let json_move = |mv: &OutlineMove| {
        let shown = mv.shown.as_ref().map(|shown| show::json_move(shown, variant)).unwrap_or_default();
        json!({
            "move": mv.mv.to_uci(variant),
            "score": shown["score"],
            "bound": shown["bound"],
            "depth": shown["depth"],
            "solved": shown["solved"] == true,
            "doubt": shown["doubt"] == true,
            "nodes": mv.shown.as_ref().map_or(0, |shown| shown.nodes),
            "to": mv.target,
            "continuation": json_moves(&mv.continuation, variant),
            "excluded": mv.is_excluded,
        })
    };
    let lines = outline.nodes.iter().enumerate().map(|(index, node)| {
        let moves: Value = node.moves.iter().map(json_move).collect();
        format!("{}\n", json!({ "id": index, "fen": node.position.to_string(), "moves": moves }))
    });
    lines.collect()
}
