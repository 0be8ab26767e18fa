//! A game or a single position, as the positions that have to be searched.

use crate::chess::{Color, Game, Move, Position, Variant};
use crate::notation::pgn_tokens::{Kind, Token};
use crate::notation::{self, san};

/// The longest game that the rules allow has fewer plies.
const MOST_PLIES: usize = 20_000;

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

    /// Follows the main line. On failure, returns the tokens and what is wrong with them.
    pub fn of_game(number: u64, tokens: Vec<Token>, variant: Variant) -> Result<Self, (Vec<Token>, String)> {
        let read = starting_position(&tokens, variant)
            .and_then(|(start, variant)| Ok((main_line(&tokens, &start)?, start, variant)));
        match read {
            Ok((moves, start, variant)) => {
                Ok(Self { number, variant, start, moves, source: Source::Game(tokens) })
            }
            Err(cause) => Err((tokens, cause)),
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
        tag(self.tokens(), &side.to_string())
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
    format!("{}{}", position.move_number(), if position.turn() == Color::White { "." } else { "..." })
}

fn tag(tokens: &[Token], name: &str) -> Option<String> {
    tokens
        .iter()
        .filter_map(Token::as_tag)
        .find(|(found, _)| found.eq_ignore_ascii_case(name))
        .map(|(_, value)| value)
}

fn starting_position(tokens: &[Token], default: Variant) -> Result<(Position, Variant), String> {
    let name = tag(tokens, "Variant").unwrap_or_default();
    let variant =
        match notation::variant_named(&name).ok_or_else(|| format!("the variant {name:?} is not chess"))? {
            Variant::Standard => default,
            named => named,
        };
    let Some(fen) = tag(tokens, "FEN").filter(|fen| !fen.is_empty()) else {
        return Ok((Position::default(), variant));
    };
    let (start, _) = Position::from_fen(&fen, variant).map_err(|error| format!("FEN: {error}"))?;
    Ok((start, variant))
}

fn main_line(tokens: &[Token], start: &Position) -> Result<Vec<Played>, String> {
    let (mut game, mut moves, mut depth) = (Game::new(start.clone()), Vec::new(), 0_usize);
    for (place, token) in tokens.iter().enumerate() {
        let fault = |what: &str| format!("move {} {what}", move_number(game.position()));
        match token.kind {
            Kind::StartOfVariation => depth += 1,
            Kind::EndOfVariation => {
                depth = depth.checked_sub(1).ok_or_else(|| fault("has a ) without a ("))?
            }
            Kind::Comment if !token.bytes.ends_with(b"}") => {
                return Err(fault("has a comment that is not closed"));
            }
            Kind::Move if depth == 0 && moves.len() == MOST_PLIES => {
                return Err(format!("more than {MOST_PLIES} plies"));
            }
            Kind::Move if depth == 0 => {
                let text = token.text();
                let illegal =
                    fault(&format!("{:?} is not a legal move", text.chars().take(20).collect::<String>()));
                let played = Played { mv: read_move(game.position(), &text).ok_or(&illegal)?, token: place };
                game.play_uci(&played.to_uci(Variant::Chess960)).map_err(|_| illegal)?;
                moves.push(played);
            }
            _ => {}
        }
    }
    if depth == 0 {
        Ok(moves)
    } else {
        Err(format!("move {} has a ( that is not closed", move_number(game.position())))
    }
}

/// `Some(None)` for a null move.
fn read_move(position: &Position, text: &str) -> Option<Option<Move>> {
    if ["--", "Z0", "0000"].contains(&text.trim_end_matches(['!', '?'])) {
        return Some(None);
    }
    let mv = san::parse(&notation::to_shakmaty(position)?, text)?;
    notation::from_shakmaty_move(position, mv).map(Some)
}
