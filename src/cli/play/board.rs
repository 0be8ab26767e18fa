//! The board as text.

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Style};
use shakmaty::{Chess, Color, File, Move, Position, Rank, Square};

// The colours are from the 256-colour palette.
const LIGHT: u8 = 180;
const DARK: u8 = 137;
const LAST_MOVE: u8 = 107;
const CHECK: u8 = 167;
const WHITE_PIECE: u8 = 231;
const BLACK_PIECE: u8 = 16;

/// Draws the board with `viewer`'s side at the bottom. In colour on a terminal, unless `NO_COLOR` is set.
pub fn draw(position: &Chess, last_move: Option<Move>, viewer: Color) -> String {
    let is_coloured = AutoStream::choice(&std::io::stdout()) != ColorChoice::Never;
    let files = File::ALL.map(|file| viewer.fold_wb(file, file.flip_horizontal()));
    let mut text = String::from("\n");
    for rank in Rank::ALL.map(|rank| viewer.fold_wb(rank.flip_vertical(), rank)) {
        text += &format!(" {rank} ");
        for square in files.map(|file| Square::from_coords(file, rank)) {
            text +=
                &if is_coloured { coloured(position, last_move, square) } else { plain(position, square) };
        }
        text.push('\n');
    }
    text + "   " + &files.map(|file| format!(" {file} ")).concat() + "\n"
}

fn plain(position: &Chess, square: Square) -> String {
    format!(" {} ", position.board().piece_at(square).map_or('.', |piece| piece.char()))
}

fn coloured(position: &Chess, last_move: Option<Move>, square: Square) -> String {
    let background = if position.is_check() && position.board().king_of(position.turn()) == Some(square) {
        CHECK
    } else if last_move.is_some_and(|last| last.from() == Some(square) || last.to() == square) {
        LAST_MOVE
    } else if square.is_light() {
        LIGHT
    } else {
        DARK
    };
    // The Unicode variation selector keeps the pawn from being drawn as an emoji.
    let (ink, figure) = position.board().piece_at(square).map_or((BLACK_PIECE, " "), |piece| {
        let figure = ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"][usize::from(piece.role) - 1];
        (piece.color.fold_wb(WHITE_PIECE, BLACK_PIECE), figure)
    });
    let style =
        Style::new().bg_color(Some(Ansi256Color(background).into())).fg_color(Some(Ansi256Color(ink).into()));
    format!("{style} {figure} {style:#}")
}
