//! Writes games as PGN.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fmt, fs};

use shakmaty::Outcome;

use super::movetext::Movetext;
use super::tags::Tags;
use crate::chess::{Move, Position, Variant};
use crate::platform::{self, Lock};

const LOCK_TIMEOUT: Duration = Duration::from_secs(60);

/// A game under construction. It displays as PGN with an empty line after it, ready for the next.
#[derive(Clone, Debug)]
pub struct GameWriter {
    tags: Tags,
    position: Position,
    outcome: Outcome,
    moves: Movetext,
}

impl GameWriter {
    pub fn new(start: &Position, variant: Variant, outcome: Outcome) -> Self {
        let mut tags = Tags::default();
        tags.set("Result", outcome.as_str());
        tags.set_start(start, variant);
        Self { tags, position: start.clone(), outcome, moves: Movetext::default() }
    }

    pub fn set_tag(&mut self, name: &str, value: impl fmt::Display) {
        self.tags.set(name, &value.to_string());
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Adds a legal move.
    pub fn play(&mut self, mv: Move) {
        self.moves.play(&self.position, Some(mv));
        self.position = self.position.after(mv);
    }

    pub fn comment(&mut self, text: &str) {
        self.moves.comment(text.replace('{', "(").replace(char::is_control, " "));
    }
}

impl fmt::Display for GameWriter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = [self.tags.clone().finish(), self.moves.clone().finish(self.outcome.as_str())];
        f.write_str(&String::from_utf8_lossy(&parts.concat()))
    }
}

/// The value of the tag `Date` for today, by UTC.
pub fn today() -> String {
    humantime::format_rfc3339(SystemTime::now()).to_string()[..10].replace('-', ".")
}

/// Adds games to a file, which other processes may be adding to as well. The file is replaced whole, so that it never
/// holds half a game. Adding none checks that it can be done.
pub fn append(path: &Path, games: &str) -> io::Result<()> {
    let append = || {
        if platform::is_stream(path) {
            // Opening a named pipe for no games would give its reader the end of the file.
            return if games.is_empty() {
                Ok(())
            } else {
                platform::replace_file(path, |file| file.write_all(games.as_bytes()))
            };
        }
        let (_lock, earlier) = (Lock::wait(path, LOCK_TIMEOUT)?, earlier_games(path)?);
        platform::replace_file(path, |file| {
            file.write_all(&earlier).and_then(|()| file.write_all(games.as_bytes()))
        })
    };
    append().map_err(platform::not_written(path))
}

/// The contents of a PGN file, ending in an empty line. A missing file is empty.
fn earlier_games(path: &Path) -> io::Result<Vec<u8>> {
    let earlier = if path.exists() { fs::read(path)? } else { Vec::new() };
    match earlier.trim_ascii_end() {
        [] => Ok(Vec::new()),
        text if text.contains(&0) || !text.contains(&b'[') => Err(io::Error::other(
            "it exists and is not a PGN file of plain text, without compression or UTF-16",
        )),
        text => Ok([text, b"\n\n"].concat()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(game: &mut GameWriter, moves: &str) {
        for text in moves.split(' ') {
            game.play(game.position.parse_san(text).unwrap());
        }
    }

    #[test]
    fn tags_and_comments_cannot_break_out() {
        let mut game = GameWriter::new(&Position::default(), Variant::Standard, "0-1".parse().unwrap());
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
    fn writers_that_share_a_file_lose_no_game() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("games.pgn");
        let write = || (0..10).for_each(|_| append(path, "[Event \"?\"]\n\n*\n\n").unwrap());
        std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(write)));
        assert_eq!(fs::read_to_string(path).unwrap().matches("[Event").count(), 30);
    }

    #[test]
    fn a_set_up_game_names_its_variant_and_position() {
        let start = "4k3/8/8/8/8/8/8/3K3R b H - 3 20";
        let mut game = GameWriter::new(
            &Position::from_fen(start, Variant::Chess960).unwrap().0,
            Variant::Standard,
            Outcome::Unknown,
        );
        play(&mut game, "Ke7 O-O");
        let expected =
            format!("[Variant \"Chess960\"]\n[SetUp \"1\"]\n[FEN \"{start}\"]\n\n20... Ke7 21. O-O *\n\n");
        assert!(game.to_string().ends_with(&expected), "{game}");
    }
}
