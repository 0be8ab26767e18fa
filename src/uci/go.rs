//! The arguments of `go`.

use std::time::Duration;

use crate::chess::{Color, Position};
use crate::search::{Clock, Limits};

const KEYWORDS: [&str; 12] = [
    "searchmoves",
    "ponder",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
];

/// A parsed `go`. It holds both clocks, since the position is read only when its turn comes.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Go {
    /// All limits but the clock and `searchmoves`.
    limits: Limits,
    remaining: [Option<Duration>; 2],
    increments: [Duration; 2],
    moves_to_go: Option<u32>,
    search_moves: Vec<String>,
    warnings: Vec<String>,
}

impl Go {
    /// Unknown words are passed over.
    pub fn parse(arguments: &str) -> Self {
        let arguments = arguments.to_ascii_lowercase();
        let words: Vec<_> = arguments.split_whitespace().collect();
        let mut go = Self::default();
        for phrase in words.chunk_by(|_, next| !KEYWORDS.contains(next)) {
            match phrase {
                ["ponder", ..] => go.limits.ponder = true,
                ["infinite", ..] => go.limits.infinite = true,
                ["searchmoves", moves @ ..] => go.search_moves.extend(moves.iter().map(ToString::to_string)),
                [keyword, rest @ ..] if KEYWORDS.contains(keyword) => {
                    match rest.first().and_then(|word| amount(word)) {
                        Some(amount) => go.set(keyword, amount),
                        None => go.warnings.push(format!("go {keyword} needs a number, and is left out")),
                    }
                }
                _ => {}
            }
        }
        go
    }

    fn set(&mut self, keyword: &str, amount: u64) {
        let (time, count) = (Duration::from_millis(amount), u32::try_from(amount).unwrap_or(u32::MAX));
        match keyword {
            "wtime" => self.remaining[0] = Some(time),
            "btime" => self.remaining[1] = Some(time),
            "winc" => self.increments[0] = time,
            "binc" => self.increments[1] = time,
            "movestogo" => self.moves_to_go = Some(count).filter(|&moves| moves > 0),
            "depth" => self.limits.depth = Some(count),
            "nodes" => self.limits.nodes = Some(amount),
            "mate" => self.limits.mate = Some(count),
            _ => self.limits.move_time = Some(time),
        }
    }

    /// The limits without `searchmoves`.
    pub fn limits_for(&self, turn: Color) -> Limits {
        // Given only the opponent's clock, the sender still expects a move.
        let empty_clock =
            self.remaining[(!turn).index()].filter(|_| self.limits.is_endless()).map(|_| Duration::ZERO);
        let clock = self.remaining[turn.index()].or(empty_clock).map(|remaining| Clock {
            remaining,
            increment: self.increments[turn.index()],
            moves_to_go: self.moves_to_go,
        });
        Limits { clock, ..self.limits.clone() }
    }

    /// The limits for `position`, and any warnings.
    pub fn resolve(&self, position: &Position) -> (Limits, Vec<String>) {
        let (mut limits, mut warnings) = (self.limits_for(position.turn()), self.warnings.clone());
        let mut first_error = None;
        for text in &self.search_moves {
            match position.parse_move(text) {
                Ok(mv) if limits.search_moves.contains(&mv) => {}
                Ok(mv) => limits.search_moves.push(mv),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        warnings.extend(first_error.map(|error| format!("searchmoves leaves out the {error}")));
        (limits, warnings)
    }
}

/// A flagged clock is negative, which counts as zero. Some scripts send fractions of a millisecond.
fn amount(word: &str) -> Option<u64> {
    word.parse::<f64>().ok().filter(|amount| amount.is_finite()).map(|amount| amount as u64)
}
