//! The problems to solve: from `--fen`, from the lines of an EPD file, or from the `FEN` tags of a PGN file.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use shakmaty::Position as _;

use super::Arguments;
use crate::chess::{Position, Variant};
use crate::cli::terminal;
use crate::notation::buffer::Buffer;
use crate::notation::games::{self, Game, Variations};
use crate::notation::{self, epd, source};
use crate::problem::Problem;
use crate::search::MAX_MATE;

/// Enough of a file's start to get past any title or comment.
const PEEK_BYTES: u64 = 1 << 14;

pub struct Entry {
    pub problem: Problem,
    pub variant: Variant,
    pub id: Option<String>,
}

/// A problem that cannot be read is a message that names its place.
pub fn read(arguments: &Arguments) -> Result<Vec<Result<Entry, String>>> {
    let Some(path) = &arguments.file else {
        let fen = arguments.fen.as_deref().unwrap_or_default();
        let (position, variant) = parse_fen(fen).context("--fen")?;
        return Ok(vec![entry(position, variant, None, arguments.mate)]);
    };
    let entries = read_file(path, arguments.mate).with_context(|| source::name(path))?;
    ensure!(!entries.is_empty(), "{}: the file holds no problems", source::name(path));
    Ok(entries
        .into_iter()
        .map(|entry| entry.map_err(|cause| format!("{}: {cause}", source::name(path))))
        .collect())
}

/// `KQkq` has its standard meaning, and only rights such as `HAha` can make the position Chess960.
fn parse_fen(fen: &str) -> Result<(Position, Variant)> {
    let (position, repairs) = Position::from_fen(fen, Variant::Standard)?;
    repairs.into_iter().for_each(terminal::warn);
    let variant =
        notation::to_shakmaty(&position).map_or(Variant::Standard, |position| variant_of(&position));
    Ok((position, variant))
}

fn variant_of(position: &shakmaty::Chess) -> Variant {
    if position.castles().mode().is_chess960() { Variant::Chess960 } else { Variant::Standard }
}

fn read_file(path: &Path, moves: Option<u32>) -> io::Result<Vec<Result<Entry, String>>> {
    let (mut rest, mut start) = (source::open(path, None)?, Vec::new());
    rest.by_ref().take(PEEK_BYTES).read_to_end(&mut start)?;
    let is_pgn =
        source::decode(&start).lines().any(|line| ["[Event", "[FEN"].iter().any(|tag| line.contains(tag)));
    let whole = start.as_slice().chain(rest);
    if is_pgn { read_games(whole, moves) } else { read_lines(whole, moves) }
}

fn read_lines(file: impl Read, moves: Option<u32>) -> io::Result<Vec<Result<Entry, String>>> {
    let (mut buffer, mut entries, mut number) = (Buffer::new(file), Vec::new(), 0);
    while let Some(bytes) = buffer.read_line(epd::MAX_LINE_BYTES + 1)? {
        number += 1;
        if let Some(line) = epd::content(&source::decode(&bytes), entries.is_empty()) {
            entries.push(entry_of_line(line, moves).map_err(|cause| format!("line {number}: {cause}")));
        }
    }
    Ok(entries)
}

fn entry_of_line(line: &str, moves: Option<u32>) -> Result<Entry, String> {
    let (parsed, _) = epd::Entry::parse_leniently(line).map_err(|error| error.to_string())?;
    let position = notation::from_shakmaty(&parsed.position).map_err(|error| error.to_string())?;
    let stipulation = parsed.mate.and_then(|moves| moves.try_into().ok());
    entry(position, variant_of(&parsed.position), parsed.id, moves.or(stipulation))
}

fn read_games(file: impl Read, moves: Option<u32>) -> io::Result<Vec<Result<Entry, String>>> {
    let mut entries = Vec::new();
    games::read(file, Variations::Skip, |game| {
        let number = entries.len() + 1;
        entries.push(
            game.and_then(|game| {
                entry_of_game(game, moves).map_err(|cause| format!("game {number}: {cause}"))
            }),
        );
        ControlFlow::Continue(())
    })?;
    Ok(entries)
}

fn entry_of_game(game: &Game, moves: Option<u32>) -> Result<Entry, String> {
    game.tag("FEN").ok_or("it has no FEN tag")?;
    let stipulation = game.tag("Stipulation").and_then(|text| text.trim().strip_prefix('#')?.parse().ok());
    let id = game.tag("Event").filter(|event| !["", "?"].contains(&event.as_str()));
    entry(game.start.clone(), game.variant, id, moves.or(stipulation))
}

fn entry(
    position: Position,
    variant: Variant,
    id: Option<String>,
    moves: Option<u32>,
) -> Result<Entry, String> {
    match moves {
        Some(moves @ 1..=MAX_MATE) => Ok(Entry { problem: Problem { position, moves }, variant, id }),
        Some(moves) => Err(format!("a mate in {moves} is not from 1 to {MAX_MATE}")),
        None => Err("no stipulation for the side to move; give --mate".into()),
    }
}
