//! `rookery tree export`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::arguments::Location;
use crate::cli::{Force, terminal};
use crate::platform::{Existing, Output};
use crate::tree::refuse_as_output;
use crate::tree_formats::{epd, html, json, pgn, polyglot};

/// A browser loads a page of this many positions at once.
const PAGE_POSITIONS: usize = 20_000;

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
    output.map(refuse_as_output).transpose()?;

    let limit = arguments.limit.unwrap_or(if format == Format::Html { PAGE_POSITIONS } else { usize::MAX });
    let outline = tree.outline(&game, arguments.within, limit)?;
    if outline.is_truncated && arguments.limit.is_none() {
        terminal::warn(format_args!(
            "only the {limit} most important positions are written; --limit sets more"
        ));
    }
    let contents = match format {
        Format::Pgn => pgn::write(&outline, variant),
        Format::Epd => epd::write(&outline).into_bytes(),
        Format::Json => json::write(&outline, variant).into_bytes(),
        Format::Html => html::write(&outline, &arguments.location.file)?.into_bytes(),
        Format::Polyglot => polyglot::write(&outline),
    };
    let Some(path) = output else { return Ok(io::stdout().write_all(&contents)?) };
    let judge = |path: &_| Ok(Existing::own_if(fs::read(path)? == contents));
    Ok(Output::claim(path, "export", arguments.force.is_given, judge)?.write(&contents)?)
}
