//! Writes games as PGN.

use std::path::Path;
use std::time::SystemTime;
use std::{fmt, fs, io};

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Color, Move, Outcome, Position};

use super::fen;

const LINE_WIDTH: usize = 79;
/// The standard's required tags but for `Result`, in its order, with its values for "unknown".
pub const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];

/// A tag's line, in which any value stays text.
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
    words: Vec<String>,
    /// Black's move is numbered only where it does not directly follow White's.
    follows_a_move: bool,
}

impl PgnGame {
    pub fn new(start: &Chess, outcome: Outcome) -> Self {
        let tags = ROSTER.map(|(name, unknown)| (name, unknown.to_owned())).to_vec();
        let mut game =
            Self { tags, position: start.clone(), outcome, words: Vec::new(), follows_a_move: false };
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
        let number = match self.position.turn() {
            Color::White => format!("{}. ", self.position.fullmoves()),
            Color::Black if self.follows_a_move => String::new(),
            Color::Black => format!("{}... ", self.position.fullmoves()),
        };
        let san = SanPlus::from_move_and_play_unchecked(&mut self.position, chess_move);
        self.words.push(format!("{number}{san}"));
        self.follows_a_move = true;
    }

    pub fn comment(&mut self, text: &str) {
        // PGN has no way to escape a brace inside a comment.
        let text = text.replace('{', "(").replace('}', ")").replace(char::is_control, " ");
        self.words.push(format!("{{{text}}}"));
        self.follows_a_move = false;
    }
}

impl fmt::Display for PgnGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (name, value) in &self.tags {
            writeln!(f, "{}", tag(name, value))?;
        }
        let mut column = LINE_WIDTH;
        for word in self.words.iter().map(String::as_str).chain([self.outcome.as_str()]) {
            let fits = column + 1 + word.len() <= LINE_WIDTH;
            write!(f, "{}{word}", if fits { ' ' } else { '\n' })?;
            column = word.len() + if fits { column + 1 } else { 0 };
        }
        f.write_str("\n\n")
    }
}

/// What a file holds, ready for more games to be added. One that is not there holds none.
pub fn earlier_games(path: &Path) -> io::Result<Vec<u8>> {
    let earlier = if path.exists() { fs::read(path)? } else { Vec::new() };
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
