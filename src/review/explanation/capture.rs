//! What kind of capture a marked move is, where the better line does without it.

use crate::chess::Color;
use crate::chess::PieceKind::{self, Pawn};
use crate::review::line::Line;
use crate::review::material::{Gain, points};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    /// The better move takes the same piece with another kind than this.
    WithWrongPiece(PieceKind),
    /// After the recapture only kings and pawns are left.
    IntoPawnEnding,
    /// The first piece is given for the second, which is worth as much.
    Exchange(PieceKind, PieceKind),
    /// The move wins this piece, and the reply does not make up for it.
    Grab(PieceKind),
}

/// That another piece should have taken would give an exercise's solution away.
pub fn find(played: &Line, better: &Line, is_exercise: bool) -> Option<Capture> {
    let (&[mv, reply], before) = (played.moves.first_chunk()?, &played.positions[0]);
    let (taker, taken) = (before.kind_on(mv.from())?, before.captured_kind(mv)?);
    if better.moves[0].is_capture() && better.moves[0].to() == mv.to() {
        let differs = before.kind_on(better.moves[0].from()) != Some(taker);
        return (differs && !is_exercise).then_some(Capture::WithWrongPiece(taker));
    }
    let has_pieces = |side| played.positions[2].non_pawn_pieces(side).any();
    if better.next_moves(0).any(|later| later.is_capture() && later.to() == mv.to()) {
        None
    } else if reply.to() != mv.to() {
        let gains = before.see_ge(mv, 1) && Gain::of_line(played, 2).points() > 0;
        (gains && !better.moves[0].is_capture()).then_some(Capture::Grab(taken))
    } else if taken == Pawn || points(taker) != points(taken) {
        None
    } else if Color::ALL.into_iter().any(has_pieces) {
        Some(Capture::Exchange(taker, taken))
    } else {
        Some(Capture::IntoPawnEnding)
    }
}
