//! The starting positions of Chess960.

use shakmaty::{Board, CastlingMode, Chess, Setup};

pub const ARRANGEMENTS: u32 = 960;

/// The position in which each side has the arrangement with its number, which is below [`ARRANGEMENTS`].
pub fn start(white: u32, black: u32) -> Chess {
    let white_pieces = Board::chess960(white).into_iter().filter(|(_, piece)| piece.color.is_white());
    let black_pieces = Board::chess960(black).into_iter().filter(|(_, piece)| piece.color.is_black());
    let board: Board = white_pieces.chain(black_pieces).collect();
    let setup = Setup { castling_rights: board.rooks(), board, ..Setup::initial() };
    setup.position(CastlingMode::Chess960).expect("any two arrangements make a legal position")
}

#[cfg(test)]
mod tests {
    use rookery::internal::notation::fen;

    use super::*;

    #[test]
    fn each_side_has_its_own_back_rank_and_may_castle() {
        assert_eq!(fen(&start(0, 518)), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1");
    }
}
