//! The material that a line wins or loses, in players' words.

use super::wording::with_positions;
use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Move, Position};

/// The values that players count with, by kind.
const POINTS: [i32; 6] = [1, 3, 3, 5, 9, 0];
/// This many plies let a threat be made and answered.
const MIN_PLIES: usize = 3;
/// This many plies show a recapture that comes after an in-between move.
const QUIET_PLIES: usize = 3;
/// What is captured later than this is no longer the point of the first move.
const MAX_PLIES: usize = 10;

pub fn points(kind: PieceKind) -> i32 {
    POINTS[kind.index()]
}

pub fn piece_name(kind: PieceKind) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][kind.index()]
}

/// For each kind, the change in the first mover's pieces less the change in the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaterialChange([i32; 6]);

impl MaterialChange {
    pub fn between(start: &Position, end: &Position) -> Self {
        let side = start.turn();
        let lead = |position: &Position, kind| {
            position.pieces(side, kind).count() - position.pieces(!side, kind).count()
        };
        let mut change = PieceKind::ALL.map(|kind| lead(end, kind) - lead(start, kind));
        // A bishop for a knight is an even trade.
        while change[Knight.index()] * change[Bishop.index()] < 0 {
            [Knight, Bishop].iter().for_each(|kind| change[kind.index()] -= change[kind.index()].signum());
        }
        Self(change)
    }

    pub fn points(self) -> i32 {
        self.0.iter().zip(POINTS).map(|(count, points)| count * points).sum()
    }

    /// What the side that comes out ahead gets, and for what: `the exchange`, `a rook for two pawns`.
    pub fn describe(self) -> String {
        let net = self.0.map(|count| count * self.points().signum());
        if let [pawns, knights, bishops, 1, 0, 0] = net
            && knights + bishops == -1
            && pawns >= 0
        {
            return if pawns == 0 {
                "the exchange".into()
            } else {
                format!("the exchange and {}", count(pawns, Pawn))
            };
        }
        let list = |sign: i32| {
            let kinds =
                [Queen, Rook, Bishop, Knight, Pawn].into_iter().filter(|kind| sign * net[kind.index()] > 0);
            kinds.map(|kind| count(net[kind.index()].abs(), kind)).collect::<Vec<_>>().join(" and ")
        };
        if list(-1).is_empty() { list(1) } else { format!("{} for {}", list(1), list(-1)) }
    }
}

fn count(number: i32, kind: PieceKind) -> String {
    match (number, kind) {
        (1, Queen | King) => format!("the {}", piece_name(kind)),
        (1, _) => format!("a {}", piece_name(kind)),
        (2, _) => format!("two {}s", piece_name(kind)),
        _ => format!("{number} {}s", piece_name(kind)),
    }
}

/// The position in which a line has made its point, and the plies to it.
///
/// That is the first pause in the captures at which a side has won material that it stays ahead by. Later
/// skirmishes would only blur what the first move did.
pub fn settled_position(start: &Position, moves: &[Move]) -> (Position, usize) {
    let (end, length) = quiet_position(start, moves);
    let leader = |position: &Position| MaterialChange::between(start, position).points().signum();
    let is_pause = |position: &Position, mv: Move| {
        !position.in_check() && !changes_material(&mv) && !position.after(mv).in_check()
    };
    let mut plies = with_positions(start, &moves[..length]).enumerate().skip(MIN_PLIES);
    let pause = plies.find(|(_, (position, mv))| is_pause(position, *mv) && leader(position) == leader(&end));
    pause.filter(|_| leader(&end) != 0).map_or((end.clone(), length), |(ply, (position, _))| (position, ply))
}

fn changes_material(mv: &Move) -> bool {
    mv.is_capture() || mv.promotion().is_some()
}

/// Follows a line until its exchanges are over: there is no check, and the next moves capture nothing.
fn quiet_position(start: &Position, moves: &[Move]) -> (Position, usize) {
    let (mut position, length) = (start.clone(), moves.len().min(MAX_PLIES));
    for (ply, &mv) in moves[..length].iter().enumerate() {
        let is_quiet = !position.in_check() && !moves[ply..].iter().take(QUIET_PLIES).any(changes_material);
        // A line may be cut off between a capture and the recapture, so SEE decides whether its last move counts.
        let is_cut_off = ply + 1 == length && !position.see_ge(mv, 1);
        let is_recapture = ply > 0 && moves[ply - 1].is_capture() && moves[ply - 1].to() == mv.to();
        if (ply >= MIN_PLIES && is_quiet) || (is_cut_off && !is_recapture) {
            return (position, ply);
        }
        position = position.after(mv);
    }
    (position, length)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::parse_moves;

    #[test]
    fn lines_are_followed_to_the_end_of_their_exchanges() {
        for (fen, line, points, words) in [
            ("r3k3/8/8/3N4/8/8/8/4K3 w - -", "Nc7+ Kd7 Nxa8 Kc6 Ke2", 5, "a rook"),
            ("r3k3/1b6/8/3N4/8/8/8/4K3 w - -", "Nc7+ Kd7 Nxa8 Bxa8", 2, "the exchange"),
            (
                "1r1q1rk1/2p2pp1/p1np3p/3Npb2/2P1n3/P2QBN1P/1PP2PP1/R4RK1 w - -",
                "b3 Ng3 Qd2 Nxf1 Rxf1 Be4 Bxh6 Bxf3 Bg5 Qd7 gxf3 Qxh3",
                -2,
                "the exchange",
            ),
            ("4k3/8/2p5/3p4/8/8/3Q4/4K3 w - -", "Qxd5 cxd5", -8, "the queen for a pawn"),
            ("4k3/1p6/2n5/1B6/8/8/8/4K3 w - -", "Bxc6+ bxc6", 0, ""),
            ("4k3/1p6/2n5/1B6/8/8/8/4K3 w - -", "Bxc6+", 0, ""),
        ] {
            let start: Position = fen.parse().unwrap();
            let (end, _) = settled_position(&start, &parse_moves(&start, line).unwrap());
            let change = MaterialChange::between(&start, &end);
            assert_eq!((change.points(), change.describe().as_str()), (points, words), "{line}");
        }
    }
}
