//! A position with the history that repetition detection needs.

use std::collections::HashSet;

use super::{Move, MoveError, Position, Variant};

/// A game in progress. The default is the starting position.
///
/// ```
/// use rookery::Game;
///
/// let mut game = Game::default();
/// game.play_uci("e2e4")?;
/// assert_eq!(game.position().to_string(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
/// assert!(game.play_uci("e2e4").is_err());
/// # Ok::<(), rookery::MoveError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Game {
    start: Position,
    moves: Vec<Move>,
    position: Position,
    key_history: Vec<u64>,
}

impl Game {
    /// A game that starts from `position`.
    pub fn new(position: Position) -> Self {
        Self { start: position.clone(), moves: Vec::new(), position, key_history: Vec::new() }
    }

    /// The position that the game started from, or the one after its last null move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The moves played since [`Game::start`].
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The position now on the board.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Plays a move. An illegal one leaves the game as it was.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        if !self.position.is_legal(mv) {
            return Err(MoveError::new(&mv.to_uci(Variant::Standard), &self.position));
        }
        self.key_history.push(self.position.key());
        self.position = self.position.after(mv);
        self.moves.push(mv);
        if self.position.halfmove_clock() == 0 {
            self.key_history.clear();
        }
        Ok(())
    }

    /// Plays a move in UCI notation, or a null move for `0000`.
    pub fn play_uci(&mut self, text: &str) -> Result<(), MoveError> {
        if text == "0000" && !self.position.in_check() {
            // A null move is not a legal move, so repetitions are not counted across one.
            *self = Self::new(self.position.after_null_move());
            return Ok(());
        }
        self.play(self.position.parse_move(text)?)
    }

    /// The same game without the moves that are too old to be repeated, so that many copies of a long one stay small.
    pub(crate) fn recent(&self) -> Self {
        const FIFTY_MOVES: usize = 100;
        let (old, recent) = self.moves.split_at(self.moves.len().saturating_sub(FIFTY_MOVES));
        Self {
            start: old.iter().fold(self.start.clone(), |position, &mv| position.after(mv)),
            moves: recent.into(),
            position: self.position.clone(),
            key_history: self.key_history[self.key_history.len().saturating_sub(FIFTY_MOVES)..].into(),
        }
    }

    /// The opponent's last move, and the one before it.
    pub(crate) fn last_moves(&self) -> [Option<Move>; 2] {
        [0, 1].map(|plies_ago| self.moves.iter().nth_back(plies_ago).copied())
    }

    /// The Zobrist keys of the positions since the last capture or pawn move, oldest first, without the
    /// current position's.
    pub(crate) fn key_history(&self) -> &[u64] {
        &self.key_history
    }

    /// Whether the legal move `mv` leads to a position that has been on the board before.
    pub(crate) fn would_repeat(&self, mv: Move) -> bool {
        self.repetitions(&self.position.after(mv)) > 0
    }

    pub(crate) fn repetitions(&self, position: &Position) -> usize {
        self.key_history.iter().filter(|&&key| key == position.key()).count()
    }

    /// Whether any position since the last capture or pawn move has occurred twice.
    pub(crate) fn has_repeated(&self) -> bool {
        let mut seen = HashSet::from([self.position.key()]);
        !self.key_history.iter().all(|&key| seen.insert(key))
    }
}
