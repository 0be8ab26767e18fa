//! `rookery book`.

mod grow;
mod output;

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};

use self::output::save;
use super::arguments::{Force, StartingPosition};
use super::game_files::GameFiles;
use crate::book::{self, Book, Builder, Entry};
use crate::chess::Variant;
use crate::notation;
use crate::notation::games::Variations;
use crate::platform::{Existing, Output, is_same_file};

#[derive(Subcommand)]
pub enum Command {
    /// Make a book from games
    Build(Build),
    /// List a book's moves in a position
    Show(Show),
    /// Join books into one
    Merge(Merge),
    /// Extend a book by search, and weigh its moves by their scores
    Grow(grow::Arguments),
}

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    files: GameFiles,
    /// The book to write
    #[arg(long, value_name = "BOOK")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Take this many plies from each game
    #[arg(long, value_name = "N", default_value_t = 1024)]
    max_ply: usize,
    /// Keep the moves played in this many games [default: 3, or 1 with --variations]
    #[arg(long, value_name = "N")]
    min_games: Option<u32>,
    /// For a repertoire: take the moves of both sides and of variations, unless they are marked ? or ??
    #[arg(long)]
    variations: bool,
}

#[derive(Args)]
pub struct Show {
    /// A file, or one of main, sharp, solid, gambit and flank
    book: PathBuf,
    #[command(flatten)]
    position: StartingPosition,
    /// Moves to play first, such as "1. e4 c5"
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
}

#[derive(Args)]
pub struct Merge {
    /// The books to join
    #[arg(required = true, value_name = "BOOK")]
    books: Vec<PathBuf>,
    /// The book to write
    #[arg(long, value_name = "BOOK")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Take each position from the first book that has it, rather than add up the weights
    #[arg(long)]
    prefer_first: bool,
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Build(arguments) => build(arguments),
        Command::Show(arguments) => show(arguments),
        Command::Merge(arguments) => merge(arguments),
        Command::Grow(arguments) => grow::run(arguments),
    }
}

/// A book has no room to name its job, but the same games or books always give the same bytes.
fn judge(path: &Path) -> io::Result<Existing> {
    // An absolute path cannot be taken for the name of a built-in book.
    Ok(if Book::load(&path::absolute(path)?).is_ok() { Existing::OwnIfEqual } else { Existing::Foreign })
}

fn build(arguments: &Build) -> Result<()> {
    let is_input = arguments.files.files.iter().any(|games| is_same_file(games, &arguments.output));
    ensure!(!is_input, "{} is not overwritten: it holds the games", arguments.output.display());
    let mut output = Output::claim(&arguments.output, "book", arguments.force.is_given, judge)?;
    let (variations, default_games) =
        if arguments.variations { (Variations::Read, 1) } else { (Variations::Skip, 3) };
    let (mut builder, min_games) = (Builder::default(), arguments.min_games.unwrap_or(default_games));
    let games = arguments.files.read(variations, |game| {
        builder.add(game, arguments.max_ply, variations);
        ControlFlow::Continue(())
    })?;
    ensure!(games > 0, "no game could be read");
    let entries = builder.into_entries(min_games);
    ensure!(!entries.is_empty(), "no move is in {min_games} or more games; lower --min-games");
    Ok(save(&mut output, book::encode(entries))?)
}

fn show(arguments: &Show) -> Result<()> {
    let book = Book::open(&arguments.book)?;
    let start = arguments.position.read(Variant::Standard)?;
    let line = notation::parse_moves(&start, &arguments.moves).context("--moves")?;
    let position = line.into_iter().fold(start, |position, mv| position.after(mv));
    notation::to_shakmaty(&position).context("no game can have this position")?;
    let moves = book.moves(&position);
    let total: f64 = moves.iter().map(|entry| f64::from(entry.weight)).sum();
    if moves.is_empty() {
        writeln!(io::stdout(), "The book has no move here.")?;
    }
    for entry in moves {
        let name = notation::move_name(&position, entry.mv);
        writeln!(
            io::stdout(),
            "{name:<8}{:>6.1}%{:>8}",
            100.0 * f64::from(entry.weight) / total,
            entry.weight
        )?;
    }
    Ok(())
}

/// Whether the book is one of those to merge, and loses nothing by it. Another program's book may have a header, learn
/// fields or moves of weight zero, which are all dropped.
fn is_kept_whole(path: &Path, arguments: &Merge) -> io::Result<bool> {
    let whole = &arguments.books[..if arguments.prefer_first { 1 } else { arguments.books.len() }];
    let source = whole.iter().find(|book| is_same_file(book, path)).and_then(|book| Book::load(book).ok());
    source.map_or(Ok(false), |book| Ok(book::encode(book.entries().collect()).bytes == fs::read(path)?))
}

fn merge(arguments: &Merge) -> Result<()> {
    let mut output = Output::claim(&arguments.output, "book", arguments.force.is_given, |path| {
        if is_kept_whole(path, arguments)? { Ok(Existing::Own) } else { judge(path) }
    })?;
    let (mut entries, mut taken) = (Vec::<Entry>::new(), HashSet::new());
    for path in &arguments.books {
        let before = entries.len();
        entries.extend(
            Book::load(path)?.entries().filter(|entry| entry.weight > 0 && !taken.contains(&entry.key)),
        );
        if arguments.prefer_first {
            taken.extend(entries[before..].iter().map(|entry| entry.key));
        }
    }
    Ok(save(&mut output, book::encode(entries))?)
}
