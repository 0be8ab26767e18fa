//! The problems to solve: from `--fen`, from the lines of an EPD file, or from the `FEN` tags of a PGN file.

use std::io::{self, Read};
use std::ops::ControlFlow;

use anyhow::{Context, Result, ensure};

use super::stipulation;
use crate::chess::{Position, Variant};
use crate::cli::game_files::GameFiles;
use crate::cli::terminal;
use crate::notation::decoder::Text;
use crate::notation::games;
use crate::notation::records::Record;
use crate::notation::source::Encoding;
use crate::notation::token;
use crate::notation::{self, epd, source};
use crate::problem::Problem;
use crate::search::MAX_MATE;

pub struct Entry {
    pub problem: Problem,
    pub variant: Variant,
    pub id: Option<String>,
}

/// A problem that cannot be read is a message that names its place.
type Entries = Vec<Result<Entry, String>>;

pub fn read(files: &GameFiles, fen: Option<&str>, mate: Option<u32>) -> Result<Entries> {
    if let Some(fen) = fen {
        let (position, variant) = parse_fen(fen).context("--fen")?;
        return Ok(vec![entry(position, variant, None, mate)]);
    }
    let mut all = Vec::new();
    for (name, file) in files.open_each() {
        let entries = file.and_then(|file| read_file(&name, file, mate)).with_context(|| name.clone())?;
        ensure!(!entries.is_empty(), "{name}: the file holds no problems");
        all.extend(entries.into_iter().map(|entry| entry.map_err(|cause| format!("{name}: {cause}"))));
    }
    Ok(all)
}

/// `KQkq` has its standard meaning, and only rights such as `HAha` can make the position Chess960.
fn parse_fen(fen: &str) -> Result<(Position, Variant)> {
    let (position, repairs) = Position::from_fen(fen, Variant::Standard)?;
    repairs.into_iter().for_each(terminal::warn);
    let variant = notation::variant_of(&position);
    Ok((position, variant))
}

fn read_file(name: &str, mut file: impl Read, moves: Option<u32>) -> io::Result<Entries> {
    let mut start = Vec::new();
    file.by_ref().take(source::SAMPLE_BYTES as u64).read_to_end(&mut start)?;
    let whole = start.as_slice().chain(file);
    let (entries, guess) = if source::holds_positions(name, &start) {
        read_lines(whole, moves)
    } else {
        read_games(whole, moves)
    }?;
    guess.inspect(|encoding| terminal::warn(format_args!("{name}: {}", source::guess_warning(encoding))));
    Ok(entries)
}

/// Also returns any encoding that had to be guessed.
fn read_lines(file: impl Read, moves: Option<u32>) -> io::Result<(Entries, Option<&'static Encoding>)> {
    let (mut text, mut entries, mut number) = (Text::decoding(file), Vec::new(), 0);
    while let Some(bytes) = text.read_line(epd::MAX_LINE_BYTES + 1)? {
        number += 1;
        if let Some(line) = epd::content(&String::from_utf8_lossy(&bytes), entries.is_empty()) {
            entries.push(entry_of_line(line, moves).map_err(|cause| format!("line {number}: {cause}")));
        }
    }
    Ok((entries, text.take_guess()))
}

fn entry_of_line(line: &str, moves: Option<u32>) -> Result<Entry, String> {
    let (parsed, _) = epd::Entry::parse_leniently(line).map_err(|error| error.to_string())?;
    let position = notation::from_shakmaty(&parsed.position).map_err(|error| error.to_string())?;
    let stipulation = parsed.mate.and_then(|moves| moves.try_into().ok());
    let variant = notation::variant_of(&position);
    entry(position, variant, parsed.id, moves.or(stipulation))
}

/// Also returns any encoding that had to be guessed.
fn read_games(file: impl Read, moves: Option<u32>) -> io::Result<(Entries, Option<&'static Encoding>)> {
    let (mut entries, mut guess) = (Vec::new(), None);
    games::read_records(file, |number, game| {
        guess = guess.or(game.guessed_encoding);
        entries
            .push(entry_of_game(game, moves).map_err(|cause| games::warning(number, &game.tokens, &cause)));
        ControlFlow::Continue(())
    })?;
    Ok((entries, guess))
}

/// Only the tags are read, so a fault in the published solution does no harm.
fn entry_of_game(game: &Record, moves: Option<u32>) -> Result<Entry, String> {
    let (position, variant) = games::starting_position(game, Variant::Standard)?;
    let tag = |name| token::tag(&game.tokens, name).filter(|value| !["", "?"].contains(&value.as_str()));
    tag("FEN").ok_or("it has no FEN tag")?;
    let moves = tag("Stipulation").map_or(Ok(moves), |text| stipulation::moves(&text, moves).map(Some))?;
    entry(position, variant, tag("Event"), moves)
}

fn entry(
    position: Position,
    variant: Variant,
    id: Option<String>,
    moves: Option<u32>,
) -> Result<Entry, String> {
    // Compositions are not subject to the fifty-move rule.
    let position = position.with_halfmove_clock_reset();
    match moves {
        Some(moves @ 1..=MAX_MATE) => Ok(Entry { problem: Problem { position, moves }, variant, id }),
        Some(moves) => Err(format!("a mate in {moves} is not from 1 to {MAX_MATE}")),
        None => Err("no stipulation for the side to move; give --mate".into()),
    }
}
