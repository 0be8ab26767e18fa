//! `rookery tree`.

mod arguments;
mod audit;
mod changes;
mod export;
mod grow;
mod import;
mod show;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::json;

use self::arguments::Format;
use crate::tree::Tree;
use crate::tree_formats::words;

#[derive(Subcommand)]
pub enum Command {
    /// Create a tree or go on with it, until a limit or Ctrl-C; steer it
    Grow(Box<grow::Arguments>),
    /// List a position's moves, with their scores and lines
    Show(show::Arguments),
    /// List the best moves and scores that have changed, and the lines that changed them
    Changes(changes::Arguments),
    /// Add other trees to a tree
    Merge(Merge),
    /// Add the lines of PGN, EPD, `analyse` JSON or hash files, to be searched
    Import(import::Arguments),
    /// Check the file, and list the reasons to doubt the main line
    Audit(audit::Arguments),
    /// Write the tree as PGN, EPD, JSON, a Polyglot book or a web page
    Export(export::Arguments),
}

#[derive(Args)]
pub struct Merge {
    /// The tree to add to; it is created if need be
    file: PathBuf,
    /// The trees to add, which stay as they are
    #[arg(required = true, value_name = "OTHER")]
    others: Vec<PathBuf>,
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Grow(arguments) => grow::run(arguments),
        Command::Show(arguments) => show::run(arguments),
        Command::Changes(arguments) => changes::run(arguments),
        Command::Merge(arguments) => merge(arguments),
        Command::Import(arguments) => import::run(arguments),
        Command::Audit(arguments) => audit::run(arguments),
        Command::Export(arguments) => export::run(arguments),
    }
}

fn merge(arguments: &Merge) -> Result<()> {
    let mut others = arguments.others.iter().map(Tree::open).collect::<Result<Vec<_>, _>>()?;
    add_to(&arguments.file, arguments.format, |tree| Ok(tree.merge(&mut others)?))
}

/// Lets `add` add to a tree, and says how it has grown.
fn add_to(path: &std::path::Path, format: Format, add: impl FnOnce(&mut Tree) -> Result<()>) -> Result<()> {
    let mut tree = Tree::open_or_create(path)?;
    let before = tree.positions()?;
    add(&mut tree)?;
    let positions = tree.positions()?;
    let added = positions.saturating_sub(before);
    Ok(match format {
        Format::Text => {
            writeln!(
                io::stdout(),
                "{} has {}, {added} of them new",
                path.display(),
                words::positions(positions)
            )
        }
        Format::Json => writeln!(io::stdout(), "{}", json!({ "positions": positions, "added": added })),
    }?)
}
