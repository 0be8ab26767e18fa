//! One labelled position in 32 bytes.

use std::num::NonZeroU32;

use bytemuck::{Pod, Zeroable};
use shakmaty::fen::{Fen, LossyFenError};
use shakmaty::{Bitboard, Chess, Color, KnownOutcome, Piece, Position, Role, Setup, Square};

const MAX_PIECES: usize = 32;
/// A piece's code is an index into this, plus `BLACK`. The second rook is one that may still castle.
const ROLES: [Role; 7] =
    [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King, Role::Rook];
const KING: u8 = 5;
const CASTLING_ROOK: u8 = 6;
const BLACK: u8 = 8;
const NO_SQUARE: u8 = 64;
const NO_RESULT: u8 = 3;

/// Numbers are kept as little-endian bytes, so that a record is the same in memory and on every disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    occupied: [u8; 8],
    /// Four bits for each occupied square from a1 to h8, the low half of a byte first.
    piece_codes: [u8; MAX_PIECES / 2],
    white_score: [u8; 2],
    move_number: [u8; 2],
    halfmove_clock: u8,
    black_to_move: u8,
    en_passant: u8,
    white_half_points: u8,
}

impl Record {
    /// A record without a result until [`Self::set_outcome`] gives it one. `score` is in centipawns for
    /// the side to move. A composed position with more than 32 pieces has no record.
    pub fn new(position: &Chess, score: i32) -> Option<Self> {
        let board = position.board();
        let mut piece_codes = [0; MAX_PIECES / 2];
        for (index, (square, piece)) in board.iter().enumerate() {
            let may_castle = position.castles().castling_rights().contains(square);
            let role = if may_castle { CASTLING_ROOK } else { u8::from(piece.role) - 1 };
            *piece_codes.get_mut(index / 2)? |= (role | piece.color.fold_wb(0, BLACK)) << (index % 2 * 4);
        }
        let score = score.clamp((-i16::MAX).into(), i16::MAX.into()) as i16;
        Some(Self {
            occupied: board.occupied().0.to_le_bytes(),
            piece_codes,
            white_score: position.turn().fold_wb(score, -score).to_le_bytes(),
            move_number: u16::try_from(position.fullmoves().get()).unwrap_or(u16::MAX).to_le_bytes(),
            halfmove_clock: u8::try_from(position.halfmoves()).unwrap_or(u8::MAX),
            black_to_move: position.turn().is_black().into(),
            en_passant: position.legal_ep_square().map_or(NO_SQUARE, u8::from),
            white_half_points: NO_RESULT,
        })
    }

    /// The same for a position on the engine's own board.
    pub fn of_position(position: &rookery::Position, score: i32) -> Option<Self> {
        let mut piece_codes = [0; MAX_PIECES / 2];
        for (index, square) in position.occupied().into_iter().enumerate() {
            let piece = position.piece_on(square)?;
            let role =
                if position.castling_rooks().contains(square) { CASTLING_ROOK } else { piece.kind as u8 };
            *piece_codes.get_mut(index / 2)? |= (role | (piece.color as u8 * BLACK)) << (index % 2 * 4);
        }
        let score = score.clamp((-i16::MAX).into(), i16::MAX.into()) as i16;
        let black_to_move = position.turn() == rookery::Color::Black;
        Some(Self {
            occupied: position.occupied().0.to_le_bytes(),
            piece_codes,
            white_score: if black_to_move { -score } else { score }.to_le_bytes(),
            move_number: position.fullmove_number().to_le_bytes(),
            halfmove_clock: u8::try_from(position.halfmove_clock()).unwrap_or(u8::MAX),
            black_to_move: black_to_move.into(),
            en_passant: position.en_passant().map_or(NO_SQUARE, |square| square.index() as u8),
            white_half_points: NO_RESULT,
        })
    }

    pub fn set_outcome(&mut self, outcome: KnownOutcome) {
        self.white_half_points = outcome.winner().map_or(1, |winner| winner.fold_wb(2, 0));
    }

    /// The pieces come in order from a1 to h8.
    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.codes().map(|(square, code)| {
            (square, ROLES[usize::from(code & !BLACK)].of(Color::from_black(code & BLACK != 0)))
        })
    }

    /// The same in the engine's own types.
    #[inline]
    pub fn engine_pieces(&self) -> impl Iterator<Item = (rookery::Piece, rookery::Square)> {
        self.pieces().map(|(square, piece)| {
            let color = piece.color.fold_wb(rookery::Color::White, rookery::Color::Black);
            let kind = rookery::PieceKind::ALL[usize::from(piece.role) - 1];
            (rookery::Piece { color, kind }, rookery::Square::from_index(square.into()))
        })
    }

    pub fn side_to_move(&self) -> Color {
        Color::from_black(self.black_to_move != 0)
    }

    /// The labeller's score for White, in its own centipawns.
    pub fn white_score(&self) -> i16 {
        i16::from_le_bytes(self.white_score)
    }

    pub fn set_white_score(&mut self, score: i16) {
        self.white_score = score.to_le_bytes();
    }

    /// What White scored in the game: 0, 0.5 or 1. `None` for a rollout, whose result says little.
    pub fn white_result(&self) -> Option<f32> {
        (self.white_half_points != NO_RESULT).then(|| f32::from(self.white_half_points) / 2.0)
    }

    /// The points that White is expected to score, if the labeller's score alone says `by_score`.
    pub fn target(&self, by_score: f32, result_share: f32) -> f32 {
        by_score + result_share * (self.white_result().unwrap_or(by_score) - by_score)
    }

    /// The position may be from Chess960, so make it playable with that castling mode.
    pub fn setup(&self) -> Setup {
        let castling_rooks = self.codes().filter(|(_, code)| code & !BLACK == CASTLING_ROOK);
        Setup {
            board: self.pieces().collect(),
            turn: self.side_to_move(),
            castling_rights: castling_rooks.map(|(square, _)| square).collect(),
            ep_square: Square::try_from(self.en_passant).ok(),
            halfmoves: self.halfmove_clock.into(),
            fullmoves: NonZeroU32::new(u16::from_le_bytes(self.move_number).into())
                .unwrap_or(NonZeroU32::MIN),
            ..Setup::empty()
        }
    }

    /// The FEN has X-FEN castling rights.
    pub fn fen(&self) -> String {
        Fen::try_from_setup(self.setup()).unwrap_or_else(LossyFenError::ignore).to_string()
    }

    /// Whether the fields are in range and both kings are there, which the other methods rely on.
    pub(super) fn is_well_formed(&self) -> bool {
        let is_piece = |code: u8| usize::from(code & 7) < ROLES.len();
        let has = |code: u8| {
            self.piece_codes.iter().fold(false, |has, pair| has | (pair & 0xf == code) | (pair >> 4 == code))
        };
        self.occupied().count() <= MAX_PIECES
            && has(KING)
            && has(KING | BLACK)
            && self.white_half_points <= NO_RESULT
            && self.piece_codes.iter().all(|&pair| is_piece(pair) && is_piece(pair >> 4))
    }

    fn occupied(&self) -> Bitboard {
        Bitboard(u64::from_le_bytes(self.occupied))
    }

    fn codes(&self) -> impl Iterator<Item = (Square, u8)> {
        let squares = self.occupied().into_iter().enumerate();
        squares.map(|(index, square)| (square, self.piece_codes[index / 2] >> (index % 2 * 4) & 0xf))
    }
}

#[cfg(test)]
mod tests {
    use rookery::internal::notation::epd::Entry;
    use shakmaty::{CastlingMode, PositionError};

    use super::*;

    fn record(fen: &str, score: i32) -> Option<Record> {
        Record::new(&fen.parse::<Entry>().unwrap().position, score)
    }

    #[test]
    fn positions_survive_packing() {
        for fen in [
            "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w Kq f6 0 3",
            "1rk3r1/8/8/8/8/8/8/RR1K4 b Bk - 57 300",
        ] {
            assert_eq!(record(fen, 0).unwrap().fen(), fen);
            let (position, _) = rookery::Position::from_fen(fen, rookery::Variant::Chess960).unwrap();
            assert_eq!(Record::of_position(&position, 77), record(fen, 77));
        }
        let crowded: Fen = "rnbqkbnr/pppppppp/8/8/4N3/8/PPPPPPPP/RNBQKBNR w - -".parse().unwrap();
        let crowded =
            crowded.into_position(CastlingMode::Standard).or_else(PositionError::ignore_too_much_material);
        assert_eq!(Record::new(&crowded.unwrap(), 0), None);
    }

    #[test]
    fn a_record_without_a_king_is_not_well_formed() {
        let mut record = record("4k3/8/8/8/8/8/8/4K2R b K -", 0).unwrap();
        assert!(record.is_well_formed());
        record.piece_codes[1] = BLACK;
        assert!(!record.is_well_formed());
    }

    #[test]
    fn the_bytes_are_as_documented() {
        let mut record = record("4k3/8/8/8/8/8/8/4K2R b K - 7 258", -300).unwrap();
        record.set_outcome(KnownOutcome::Decisive { winner: Color::White });
        let bytes = bytemuck::bytes_of(&record);
        assert_eq!(bytes[..11], [0x90, 0, 0, 0, 0, 0, 0, 0x10, 0x65, 0x0d, 0]);
        assert_eq!(bytes[24..], [44, 1, 2, 1, 7, 1, 64, 2]);
        assert_eq!((record.white_score(), record.white_result()), (300, Some(1.0)));
    }
}
