//! Lasting drawbacks other than material that a line leaves a side with.

use crate::chess::PieceKind::{Bishop, Pawn};
use crate::chess::{Color, Position, Square};

/// Counts one kind of drawback for a side.
type Counter = fn(&Position, Color) -> usize;

/// The most telling first. Each text continues a sentence about the side's move.
const CONCESSIONS: [(Counter, &str); 4] = [
    (enemy_passed_pawns, "gives the opponent a passed pawn"),
    (lacks_bishop_pair, "gives up the bishop pair"),
    (doubled_pawns, "is left with doubled pawns"),
    (isolated_pawns, "is left with an isolated pawn"),
];

/// A drawback that the played line brings about and the best line does not, given where each of them ends.
pub fn find(start: &Position, played: &Position, best: &Position) -> Option<&'static str> {
    let side = start.turn();
    if can_castle(start, side) && is_stranded(played, side) && !is_stranded(best, side) {
        return Some("loses the right to castle");
    }
    let is_new = |count: Counter| count(played, side) > count(start, side).max(count(best, side));
    CONCESSIONS.into_iter().find(|&(count, _)| is_new(count)).map(|(_, text)| text)
}

fn pawns(position: &Position, side: Color) -> impl Iterator<Item = Square> {
    position.pieces(side, Pawn).into_iter()
}

fn enemy_passed_pawns(position: &Position, side: Color) -> usize {
    let stops = |own: Square, enemy: Square| {
        own.file().abs_diff(enemy.file()) <= 1
            && own.relative_to(side).rank() < enemy.relative_to(side).rank()
    };
    pawns(position, !side).filter(|&enemy| !pawns(position, side).any(|own| stops(own, enemy))).count()
}

fn can_castle(position: &Position, side: Color) -> bool {
    position.castling_rooks().intersects(position.side(side))
}

/// Whether the king is on the d, e or f file and can no longer castle.
fn is_stranded(position: &Position, side: Color) -> bool {
    !can_castle(position, side) && (3..=5).contains(&position.king(side).file())
}

fn lacks_bishop_pair(position: &Position, side: Color) -> usize {
    usize::from(!position.pieces(side, Bishop).more_than_one())
}

fn doubled_pawns(position: &Position, side: Color) -> usize {
    let is_behind = |pawn: Square, other: Square| other.file() == pawn.file() && other.rank() > pawn.rank();
    pawns(position, side).filter(|&pawn| pawns(position, side).any(|other| is_behind(pawn, other))).count()
}

fn isolated_pawns(position: &Position, side: Color) -> usize {
    let has_neighbour =
        |pawn: Square| pawns(position, side).any(|other| other.file().abs_diff(pawn.file()) == 1);
    pawns(position, side).filter(|&pawn| !has_neighbour(pawn)).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::parse_moves;

    #[test]
    fn only_what_the_best_line_avoids_is_named() {
        let after = |start: &Position, line| {
            parse_moves(start, line)
                .unwrap()
                .into_iter()
                .fold(start.clone(), |position, mv| position.after(mv))
        };
        for (opening, played, best, expected) in [
            ("e4 e5 Nf3 Nc6 Bb5 a6", "Bxc6 dxc6", "Ba4 Nf6", Some("gives up the bishop pair")),
            ("e4 e5 Nf3 Nc6 Bb5 a6", "Bxc6 dxc6", "Bxc6 bxc6", None),
            ("e4 e5 Nf3 Nf6 Be2 Be7 O-O O-O Re1 Re8", "Kf1 h6", "d3 h6", None),
            ("e4 e5", "Ke2 Nf6", "Nf3 Nf6", Some("loses the right to castle")),
            ("e4 e5 Nf3 d6 d4 Bg4", "a3 Bxf3 gxf3", "Be2 Bxf3 Bxf3", Some("is left with doubled pawns")),
            ("d4 d5 c4 e6 cxd5 exd5 e4 dxe4 f3 e3", "f4 Nf6", "Bxe3 Nf6", None),
            ("d4 d5 c4 e6 cxd5 exd5 e4 dxe4", "f4 Nf6", "Nc3 Nf6", Some("gives the opponent a passed pawn")),
        ] {
            let start = after(&Position::default(), opening);
            assert_eq!(find(&start, &after(&start, played), &after(&start, best)), expected, "{played}");
        }
    }
}
