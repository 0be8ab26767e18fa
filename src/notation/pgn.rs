//! Writes games as PGN.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fmt, fs};

use shakmaty::{Chess, Move, Outcome, Position};

use super::fen;
use super::movetext::Movetext;
use crate::platform::{self, Lock};

const LOCK_TIMEOUT: Duration = Duration::from_secs(60);

/// The Seven Tag Roster without `Result`, in the standard's order, each with its value for "unknown".
pub const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];

/// A tag's line, with its value escaped.
pub fn tag(name: &str, value: &str) -> String {
    let value = value.replace('\\', r"\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{name} \"{value}\"]")
}

/// A game under construction. It displays as PGN with an empty line after it, ready for the next.
#[derive(Clone, Debug)]
pub struct PgnGame {
    tags: Vec<(&'static str, String)>,
    position: Chess,
    outcome: Outcome,
    moves: Movetext,
}

impl PgnGame {
    pub fn new(start: &Chess, outcome: Outcome) -> Self {
        let tags = ROSTER.map(|(name, unknown)| (name, unknown.to_owned())).to_vec();
        let mut game = Self { tags, position: start.clone(), outcome, moves: Movetext::default() };
        game.set_tag("Result", outcome);
        let is_chess960 = start.castles().mode().is_chess960();
        if is_chess960 {
            game.set_tag("Variant", "Chess960");
        }
        if is_chess960 || fen(start) != fen(&Chess::default()) {
            game.set_tag("SetUp", 1);
            game.set_tag("FEN", fen(start));
        }
        game
    }

    pub fn set_tag(&mut self, name: &'static str, value: impl fmt::Display) {
        let value = value.to_string();
        match self.tags.iter_mut().find(|(existing, _)| *existing == name) {
            Some(tag) => tag.1 = value,
            None => self.tags.push((name, value)),
        }
    }

    /// Dates the game today, by UTC.
    pub fn set_date(&mut self) {
        self.set_tag(
            "Date",
            humantime::format_rfc3339(SystemTime::now()).to_string()[..10].replace('-', "."),
        );
    }

    /// Adds a legal move.
    pub fn play(&mut self, chess_move: Move) {
        self.moves.play(&self.position, Some(chess_move));
        self.position.play_unchecked(chess_move);
    }

    pub fn comment(&mut self, text: &str) {
        self.moves.comment(text.replace('{', "(").replace(char::is_control, " "));
    }
}

impl fmt::Display for PgnGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (name, value) in &self.tags {
            writeln!(f, "{}", tag(name, value))?;
        }
        write!(f, "\n{}", String::from_utf8_lossy(&self.moves.clone().finish(self.outcome.as_str())))
    }
}

/// Adds games to a file, which other processes may be adding to as well. The file is replaced whole, so that it never
/// holds half a game. Adding none checks that it can be done.
pub fn append(path: &Path, games: &str) -> io::Result<()> {
    let append = || {
        let (_lock, earlier) = (Lock::wait(path, LOCK_TIMEOUT)?, earlier_games(path)?);
        platform::replace_file(path, |file| {
            file.write_all(&earlier).and_then(|()| file.write_all(games.as_bytes()))
        })
    };
    append().map_err(platform::named(path))
}

/// The contents of a PGN file, ending in an empty line. A missing file is empty, and so is a pipe.
fn earlier_games(path: &Path) -> io::Result<Vec<u8>> {
    let earlier = if path.is_file() { fs::read(path)? } else { Vec::new() };
    match earlier.trim_ascii_end() {
        [] => Ok(Vec::new()),
        text if text.contains(&0) || !text.contains(&b'[') => {
            Err(io::Error::other("it exists and is not a PGN file"))
        }
        text => Ok([text, b"\n\n"].concat()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::epd::Entry;
    use crate::notation::san;

    fn play(game: &mut PgnGame, moves: &str) {
        for text in moves.split(' ') {
            game.play(san::parse(&game.position, text).unwrap());
        }
    }

    #[test]
    fn tags_and_comments_cannot_break_out() {
        let mut game = PgnGame::new(&Chess::default(), "0-1".parse().unwrap());
        game.set_tag("White", "A \"B\" \\\n[C]");
        play(&mut game, "f3 e5 g4");
        game.comment("oops} 1-0");
        play(&mut game, "Qh4");
        let expected = r#"[White "A \"B\" \\ [C]"]
[Black "?"]
[Result "0-1"]

1. f3 e5 2. g4 {oops) 1-0} 2... Qh4# 0-1

"#;
        assert!(game.to_string().ends_with(expected), "{game}");
    }

    #[test]
    fn a_set_up_game_names_its_variant_and_position() {
        let start = "4k3/8/8/8/8/8/8/3K3R b K - 3 20";
        let mut game = PgnGame::new(&start.parse::<Entry>().unwrap().position, Outcome::Unknown);
        play(&mut game, "Ke7 O-O");
        let expected =
            format!("[Variant \"Chess960\"]\n[SetUp \"1\"]\n[FEN \"{start}\"]\n\n20... Ke7 21. O-O *\n\n");
        assert!(game.to_string().ends_with(&expected), "{game}");
    }
}
