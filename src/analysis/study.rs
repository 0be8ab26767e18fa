//! A game or a single position, as the positions that have to be searched.

use crate::chess::{Color, Game, Move, Position, Variant};
use crate::notation;
use crate::notation::games::{self, Variations};
use crate::notation::pgn_reader::Record;
use crate::notation::token::Token;

pub struct Study {
    /// Which game or position of its file it is, from 1.
    pub number: u64,
    pub variant: Variant,
    pub start: Position,
    pub moves: Vec<Played>,
    pub source: Source,
}

pub enum Source {
    Game(Vec<Token>),
    Position { id: Option<String> },
}

pub struct Played {
    /// `None` for a null move.
    pub mv: Option<Move>,
    /// Its place among the game's tokens.
    pub token: usize,
}

impl Played {
    pub fn to_uci(&self, variant: Variant) -> String {
        self.mv.map_or("0000".into(), |mv| mv.to_uci(variant))
    }
}

impl Study {
    pub fn of_position(number: u64, start: Position, variant: Variant, id: Option<String>) -> Self {
        Self { number, variant, start, moves: Vec::new(), source: Source::Position { id } }
    }

    /// Follows the main line. On failure, returns the tokens and a warning.
    pub fn of_game(number: u64, record: Record, variant: Variant) -> Result<Self, (Vec<u8>, String)> {
        let read = games::Game::of(&record, variant, Variations::Skip).map(|game| {
            let mut position = game.start.clone();
            let follow = |step: &games::Step| {
                let mv = step.chess_move.and_then(|mv| notation::from_shakmaty_move(&position, mv));
                position = mv.map_or_else(|| position.after_null_move(), |mv| position.after(mv));
                Played { mv, token: step.token }
            };
            (game.steps.iter().map(follow).collect(), game.start, game.variant)
        });
        match read.map_err(|cause| games::warning(number, &record.tokens, &cause)) {
            Ok((moves, start, variant)) => {
                Ok(Self { number, variant, start, moves, source: Source::Game(record.tokens) })
            }
            Err(warning) => Err((record.bytes, warning)),
        }
    }

    /// The game before each move, and after the last.
    pub fn stages(&self) -> impl Iterator<Item = Game> {
        let mut moves = self.moves.iter();
        std::iter::successors(Some(Game::new(self.start.clone())), move |before| {
            let mut after = before.clone();
            after.play_uci(&moves.next()?.to_uci(Variant::Chess960)).ok().map(|()| after)
        })
    }

    pub fn tokens(&self) -> &[Token] {
        match &self.source {
            Source::Game(tokens) => tokens,
            Source::Position { .. } => &[],
        }
    }

    pub fn player(&self, side: Color) -> String {
        games::tag(self.tokens(), &side.to_string())
            .filter(|name| !["", "?"].contains(&name.as_str()))
            .unwrap_or(side.to_string())
    }

    pub fn title(&self) -> String {
        match &self.source {
            Source::Game(_) => {
                format!("Game {}: {} - {}", self.number, self.player(Color::White), self.player(Color::Black))
            }
            Source::Position { id: Some(id) } => format!("Position {}: {id}", self.number),
            Source::Position { id: None } => format!("Position {}", self.number),
        }
    }
}

/// `12.` or `12...`
pub fn move_number(position: &Position) -> String {
    format!("{}{}", position.fullmove_number(), if position.turn() == Color::White { "." } else { "..." })
}
