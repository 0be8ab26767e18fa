//! A line of input as a command.

use super::go::Go;
use crate::chess::{Game, Position, Variant};
use crate::notation::words::{name_and_value, split_at_keyword, split_word};

#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    Uci,
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    Position(PositionText),
    /// Something that takes time, and that `stop` can end.
    Start(Work),
    Stop,
    PonderHit,
    Quit,
    Display,
    Eval,
    Compiler,
    Help,
    /// An empty line, a comment, or a part of the protocol that asks nothing of this engine.
    Nothing,
    Unknown(String),
    TooLong {
        was_position: bool,
    },
    /// The text of the next command, for the debug log.
    Log(String),
    EndOfInput,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Work {
    Search(Box<Go>),
    /// With the depth as text, so that a bad one is reported in its turn.
    Perft(String),
    Bench,
}

impl Command {
    /// As the protocol asks, an unknown word before a command is passed over. Looking further would
    /// find commands in the arguments of a mistyped one.
    pub fn parse(line: &str) -> Self {
        let (first, rest) = split_word(line);
        if first.is_empty() || first.starts_with(['#', ';']) {
            return Self::Nothing;
        }
        let mut readings = [(first, rest), split_word(rest)].into_iter();
        let command =
            readings.find_map(|(word, arguments)| Self::named(&word.to_ascii_lowercase(), arguments));
        command.unwrap_or_else(|| Self::Unknown(first.chars().take(40).collect()))
    }

    fn named(word: &str, arguments: &str) -> Option<Self> {
        Some(match word {
            "uci" => Self::Uci,
            "isready" => Self::IsReady,
            "ucinewgame" => Self::NewGame,
            "setoption" => {
                let (name, value) = name_and_value(arguments);
                Self::SetOption { name: name.into(), value: value.into() }
            }
            "position" => Self::Position(PositionText(arguments.into())),
            "go" => Self::Start(match split_word(arguments) {
                (first, rest) if first.eq_ignore_ascii_case("perft") => {
                    Work::Perft(split_word(rest).0.into())
                }
                _ => Work::Search(Box::new(Go::parse(arguments))),
            }),
            "bench" => Self::Start(Work::Bench),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "d" => Self::Display,
            "eval" => Self::Eval,
            "compiler" => Self::Compiler,
            "help" => Self::Help,
            "debug" | "register" => Self::Nothing,
            _ => return None,
        })
    }
}

/// The arguments of `position`. They are read when their turn comes, since `UCI_Chess960` may change first.
#[derive(Debug, PartialEq, Eq)]
pub struct PositionText(String);

impl PositionText {
    /// The game and any warnings, or the cause of the refusal.
    pub fn to_game(&self, variant: Variant) -> Result<(Game, Vec<String>), String> {
        let (start, moves) = split_at_keyword(&self.0, "moves");
        let (position, repairs) = match split_word(start) {
            (word, "") if word.eq_ignore_ascii_case("startpos") => (Position::default(), Vec::new()),
            (word, fen) if word.eq_ignore_ascii_case("fen") => {
                Position::from_fen(fen, variant).map_err(|error| error.to_string())?
            }
            _ => {
                return Err(
                    "position needs startpos or fen <FEN>, and then moves <moves> if there are any".into()
                );
            }
        };
        let mut game = Game::new(position);
        for text in moves.split_whitespace() {
            game.play_uci(text).map_err(|error| error.to_string())?;
        }
        Ok((game, repairs.iter().map(ToString::to_string).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set_option(name: &str, value: &str) -> Command {
        Command::SetOption { name: name.into(), value: value.into() }
    }

    #[test]
    fn option_values_keep_their_spaces_and_keywords() {
        let line = "setoption\tname  MainBookFile value /my  books/name value.bin \r\n";
        assert_eq!(Command::parse(line), set_option("MainBookFile", "/my  books/name value.bin"));
        assert_eq!(Command::parse("SetOption Name Clear Hash"), set_option("Clear Hash", ""));
        assert_eq!(Command::parse("setoption name PawnValue value"), set_option("PawnValue", ""));
    }

    #[test]
    fn unknown_words_before_a_command_are_passed_over() {
        assert_eq!(Command::parse("joho isready"), Command::IsReady);
        assert_eq!(Command::parse("setoptoin name X value go"), Command::Unknown("setoptoin".into()));
        assert_eq!(Command::parse("# then go on"), Command::Nothing);
    }
}
