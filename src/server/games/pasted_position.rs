//! One position, in the forms in which people copy it: a bare board, a labelled or quoted FEN, a site's address or UCI's
//! `position`.

use anyhow::Result;

use super::game::{LiveGame, Loaded};
use crate::chess::{Position, Variant};
use crate::notation::parse_moves;
use crate::notation::words::split_at_keyword;

/// The fields after the board, for a FEN that lacks them.
const DEFAULT_FIELDS: [&str; 3] = ["w", "-", "-"];

/// `None` if the text is anything else, such as PGN, several positions, or EPD with operations.
pub fn read(text: &str) -> Option<Result<Loaded>> {
    let text = Some(text.trim()).filter(|text| !text.contains(['\n', '\r', ';', '[', '{']))?;
    let text = text.replace("%20", " ").replace("%2F", "/").replace(['_', '"', '\'', '“', '”'], " ");
    let (start, moves) = split_at_keyword(&text, "moves");
    // An address may go on with other parameters.
    let mut words = start.split([' ', '\t', '=', ':', '?', '&', '#']).filter(|word| !word.is_empty());
    let board = words.find_map(|word| {
        let parts: Vec<_> = word.split('/').collect();
        Some(parts[parts.len().checked_sub(8)?..].join("/"))
    })?;
    let is_field =
        |(index, word): &(usize, &str)| *index < DEFAULT_FIELDS.len() || word.parse::<u32>().is_ok();
    let mut fields: Vec<_> = words.enumerate().take_while(is_field).map(|(_, word)| word).collect();
    fields.extend(DEFAULT_FIELDS.iter().skip(fields.len()));
    Some(game(&format!("{board} {}", fields.join(" ")), moves))
}

fn game(fen: &str, moves: &str) -> Result<Loaded> {
    let (start, repairs) = Position::from_fen(fen, Variant::Chess960)?;
    let line: Vec<_> = parse_moves(&start, moves)?.into_iter().map(Some).collect();
    let mut game = LiveGame::checked(start)?;
    game.play(0, &line)?;
    Ok(Loaded { games: vec![game], warnings: repairs.iter().map(ToString::to_string).collect() })
}
