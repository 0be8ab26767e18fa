//! The Polyglot Zobrist key, which differs from the search's.

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{CastlingSide, File, Role};

use crate::chess::{Color, Position};

/// Unlike the search's key, this counts the en-passant file even if the pawn that would take is pinned.
pub fn polyglot_key(position: &Position) -> u64 {
    let their_color = |color| shakmaty::Color::from_white(color == Color::White);
    let mut key = Zobrist64::default();
    for square in position.occupied() {
        let Some(piece) = position.piece_on(square) else { continue };
        let their_piece = Role::ALL[piece.kind.index()].of(their_color(piece.color));
        key ^= Zobrist64::zobrist_for_piece(shakmaty::Square::ALL[square.index()], their_piece);
        if position.castling_rooks().contains(square) {
            let wing = CastlingSide::from_king_side(square > position.king(piece.color));
            key ^= Zobrist64::zobrist_for_castling_right(their_piece.color, wing);
        }
    }
    if let Some(square) = position.pseudo_legal_en_passant() {
        key ^= Zobrist64::zobrist_for_en_passant_file(File::ALL[usize::from(square.file())]);
    }
    if position.turn() == Color::White {
        key ^= Zobrist64::zobrist_for_white_turn();
    }
    key.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;

    #[test]
    fn keys_are_those_of_the_format() {
        let cases = [
            ("", 0x463b96181691fc9c),
            ("e2e4", 0x823c9b50fd114196),
            ("e2e4 d7d5 e4e5 f7f5", 0x22a48b5a8e47ff78),
            ("e2e4 d7d5 e4e5 f7f5 e1e2 e8f7", 0x00fdd303c946bdd9),
            ("a2a4 b7b5 h2h4 b5b4 c2c4 b4c3 a1a3", 0x5c3f9b829b279560),
        ];
        for (moves, key) in cases {
            let mut game = Game::default();
            moves.split_whitespace().for_each(|mv| game.play_uci(mv).unwrap());
            assert_eq!(polyglot_key(game.position()), key, "{moves}");
        }
    }

    #[test]
    fn keys_are_shakmatys_in_random_games() {
        use shakmaty::Position as _;
        crate::chess::random_games::for_each_position(100, |position, oracle| {
            let expected: Zobrist64 = oracle.zobrist_hash(shakmaty::EnPassantMode::PseudoLegal);
            assert_eq!(polyglot_key(position), expected.0, "{position}");
        });
    }

    #[test]
    fn a_pinned_pawn_counts_for_en_passant() {
        assert_eq!(polyglot_key(&"k3r3/8/8/3pP3/8/8/8/4K3 w - d6 0 1".parse().unwrap()), 0xfc93a44181d50f4e);
    }
}
