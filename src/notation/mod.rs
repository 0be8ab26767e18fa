//! Chess as people write it, through shakmaty: EPD and FEN files, SAN and PGN. Unstable.

mod api;
mod buffer;
pub mod decoder;
#[cfg(feature = "cli")]
pub mod epd;
pub mod games;
mod languages;
mod lexer;
mod move_lists;
pub mod movetext;
pub mod nag;
#[cfg(feature = "cli")]
pub mod pgn;
pub mod records;
pub mod san;
pub mod source;
pub mod tags;
pub mod text_file;
pub mod token;
pub mod words;

pub use api::{PgnError, PgnGame, PgnMove, PgnReader};
pub use move_lists::{UnknownMove, parse_alternatives, parse_move, parse_moves};

use shakmaty::fen::Fen;
use shakmaty::{
    Bitboard, Board, ByColor, ByRole, CastlingMode, Chess, EnPassantMode, Position as _, PositionError,
    Setup, Square,
};

use crate::chess::{Color, FenError, Move, PieceKind, Position, Variant};

/// With more pieces on one side, a position can have more moves than shakmaty has room for.
const MAX_PIECES: usize = 16;

/// The position in FEN, with X-FEN castling rights.
pub fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}

/// `None` for a composed position that shakmaty does not accept.
pub fn to_shakmaty(position: &Position) -> Option<Chess> {
    let our_color = |color: shakmaty::Color| color.fold_wb(Color::White, Color::Black);
    let roles = ByRole::new_with(|role| Bitboard(position.all(PieceKind::ALL[usize::from(role) - 1]).0));
    let colors = ByColor::new_with(|color| Bitboard(position.side(our_color(color)).0));
    let setup = Setup {
        board: Board::try_from_bitboards(roles, colors).ok()?,
        turn: shakmaty::Color::from_white(position.turn() == Color::White),
        castling_rights: Bitboard(position.castling_rooks().0),
        ep_square: position.en_passant().map(|square| Square::ALL[square.index()]),
        halfmoves: position.halfmove_clock().into(),
        fullmoves: u32::from(position.fullmove_number()).try_into().ok()?,
        ..Setup::empty()
    };
    let mode = CastlingMode::detect(&setup);
    let read = setup.position::<Chess>(mode).or_else(PositionError::ignore_too_much_material);
    read.or_else(PositionError::ignore_impossible_check).ok().filter(|position| !is_crowded(position.board()))
}

/// Chess960 if a castling right needs it.
pub fn variant_of(position: &Position) -> Variant {
    let is_chess960 = to_shakmaty(position).is_some_and(|position| position.castles().mode().is_chess960());
    if is_chess960 { Variant::Chess960 } else { Variant::Standard }
}

/// The same move on our own board.
pub fn from_shakmaty_move(position: &Position, chess_move: shakmaty::Move) -> Option<Move> {
    position.legal_move_list().into_iter().find(|&mv| is_same_move(mv, chess_move))
}

/// The same move on shakmaty's board.
pub fn to_shakmaty_move(position: &Chess, mv: Move) -> Option<shakmaty::Move> {
    position.legal_moves().into_iter().find(|&chess_move| is_same_move(mv, chess_move))
}

/// Both boards have castling as the king taking its rook.
fn is_same_move(ours: Move, theirs: shakmaty::Move) -> bool {
    [Some(ours.from().index()), Some(ours.to().index()), ours.promotion().map(PieceKind::index)]
        == [
            theirs.from().map(usize::from),
            Some(theirs.to().into()),
            theirs.promotion().map(|role| usize::from(role) - 1),
        ]
}

/// In SAN, or in coordinates if shakmaty does not accept the position.
pub fn move_name(position: &Position, mv: Move) -> String {
    to_shakmaty(position)
        .and_then(|theirs| Some(san::format(&theirs, to_shakmaty_move(&theirs, mv)?)))
        .unwrap_or_else(|| mv.to_uci(Variant::Chess960))
}

/// The same position on our own board.
pub fn from_shakmaty(position: &Chess) -> Result<Position, FenError> {
    Ok(Position::from_fen(&fen(position), Variant::Chess960)?.0)
}

fn is_crowded(board: &Board) -> bool {
    board.white().count().max(board.black().count()) > MAX_PIECES
}
