//! Seeded random games, played on our board and on shakmaty's side by side.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use shakmaty::fen::Fen;
use shakmaty::{Board, CastlingMode, Chess, EnPassantMode, Position as _};

use super::{Position, Variant};

const MAX_PLIES: usize = 200;

/// Calls `visit` for every position of `games` games, every second one of double Chess960.
pub fn for_each_position(games: u64, mut visit: impl FnMut(&Position, &Chess)) {
    for seed in 0..games {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut oracle = if seed % 2 == 0 { Chess::default() } else { double_chess960(&mut random) };
        let mut position = Position::from_fen(&fen_of(&oracle), Variant::Chess960).unwrap().0;
        for _ in 0..MAX_PLIES {
            visit(&position, &oracle);
            let Some(&mv) = oracle.legal_moves().choose(&mut random) else { break };
            position =
                position.after(position.parse_move(&mv.to_uci(CastlingMode::Chess960).to_string()).unwrap());
            oracle.play_unchecked(mv);
        }
    }
}

pub fn fen_of(oracle: &Chess) -> String {
    Fen::from_position(oracle, EnPassantMode::Always).to_string()
}

fn double_chess960(random: &mut Xoshiro256PlusPlus) -> Chess {
    let [white, black] = [0, 1].map(|_| Board::chess960(random.random_range(0..960)).into_iter());
    let board: Board = white
        .filter(|(_, piece)| piece.color.is_white())
        .chain(black.filter(|(_, piece)| piece.color.is_black()))
        .collect();
    let setup = shakmaty::Setup { castling_rights: board.rooks(), board, ..shakmaty::Setup::initial() };
    setup.position(CastlingMode::Chess960).unwrap()
}
