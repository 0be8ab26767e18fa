//! The material that a line wins or loses, in players' words.

use std::array;
use std::ops::{Add, Neg, Sub};

use super::line::{Line, can_win_a_piece, changes_material};
use super::wording::{enumeration, with_positions};
use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Move, Position};

/// The values that players count with, by kind. The king is worth more than anything that attacks it.
const POINTS: [i32; 6] = [1, 3, 3, 5, 9, 100];

pub fn points(kind: PieceKind) -> i32 {
    POINTS[kind.index()]
}

pub fn piece_name(kind: PieceKind) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][kind.index()]
}

/// One side's gains less the other's, by kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gain {
    /// A piece that was promoted and then captured counts as the pawn that it was.
    captured: [i32; 6],
    /// The promoted pieces that are still on the board.
    promoted: [i32; 6],
}

impl Gain {
    pub fn of_moves(side: Color, start: &Position, moves: &[Move]) -> Self {
        let (mut gain, mut promoted) = (Self::default(), Bitboard::EMPTY);
        for (position, mv) in with_positions(start, moves) {
            let sign = if position.turn() == side { 1 } else { -1 };
            if let Some(kind) = position.captured_kind(mv) {
                let was_pawn = promoted.contains(mv.to());
                gain.captured[if was_pawn { Pawn } else { kind }.index()] += sign;
                gain.promoted[kind.index()] += sign * i32::from(was_pawn);
                gain = gain.without_even_trades();
            }
            mv.promotion().inspect(|kind| gain.promoted[kind.index()] += sign);
            let arrives_promoted = mv.promotion().is_some() || promoted.contains(mv.from());
            promoted &= !(Bitboard::of(mv.from()) | Bitboard::of(mv.to()));
            if arrives_promoted {
                promoted |= Bitboard::of(mv.to());
            }
        }
        gain
    }

    /// What the first `plies` of a line gain for the side that begins it.
    pub fn of_line(line: &Line, plies: usize) -> Self {
        Self::of_moves(line.positions[0].turn(), &line.positions[0], &line.moves[..plies])
    }

    pub fn of_piece(kind: PieceKind) -> Self {
        Self { captured: array::from_fn(|index| i32::from(index == kind.index())), promoted: [0; 6] }
    }

    /// A bishop for a knight is an even trade.
    fn without_even_trades(mut self) -> Self {
        while self.captured[Knight.index()] * self.captured[Bishop.index()] < 0 {
            for kind in [Knight, Bishop] {
                self.captured[kind.index()] -= self.captured[kind.index()].signum();
            }
        }
        self
    }

    pub fn points(self) -> i32 {
        let of_kind = |kind: PieceKind| {
            self.captured[kind.index()] * points(kind) + self.promoted[kind.index()] * (points(kind) - 1)
        };
        PieceKind::ALL.into_iter().map(of_kind).sum()
    }

    pub fn promotions(self) -> i32 {
        self.promoted.iter().sum()
    }

    pub fn captures(self) -> Self {
        Self { promoted: [0; 6], ..self }
    }

    /// Whether all that is won and given here is won and given in `whole` too.
    pub fn is_part_of(self, whole: Self) -> bool {
        let counts = |gain: Self| gain.captured.into_iter().chain(gain.promoted);
        counts(self).zip(counts(whole)).all(|(part, whole)| (whole.min(0)..=whole.max(0)).contains(&part))
    }

    /// What is won, and for what: `the exchange`, `a rook for two pawns`. Promotions need words of their own.
    pub fn describe(self) -> String {
        if self.promoted != [0; 6] {
            return "material".into();
        }
        if let [pawns, knights, bishops, 1, 0, 0] = self.captured
            && knights + bishops == -1
        {
            return match pawns {
                0 => "the exchange".into(),
                1.. => format!("the exchange and {}", count(pawns, Pawn)),
                _ => format!("the exchange for {}", count(-pawns, Pawn)),
            };
        }
        let list = |sign: i32| {
            let counts =
                [Queen, Rook, Bishop, Knight, Pawn].map(|kind| (sign * self.captured[kind.index()], kind));
            let names = counts.into_iter().filter(|&(number, _)| number > 0);
            enumeration(&names.map(|(number, kind)| count(number, kind)).collect::<Vec<_>>())
        };
        if list(-1).is_empty() { list(1) } else { format!("{} for {}", list(1), list(-1)) }
    }
}

impl Add for Gain {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let captured = array::from_fn(|kind| self.captured[kind] + other.captured[kind]);
        let promoted = array::from_fn(|kind| self.promoted[kind] + other.promoted[kind]);
        Self { captured, promoted }.without_even_trades()
    }
}

impl Neg for Gain {
    type Output = Self;

    fn neg(self) -> Self {
        Self { captured: self.captured.map(Neg::neg), promoted: self.promoted.map(Neg::neg) }
    }
}

impl Sub for Gain {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

fn count(number: i32, kind: PieceKind) -> String {
    match (number, kind) {
        (1, Queen | King) => format!("the {}", piece_name(kind)),
        (1, _) => format!("a {}", piece_name(kind)),
        (2, _) => format!("two {}s", piece_name(kind)),
        (3, _) => format!("three {}s", piece_name(kind)),
        _ => format!("{number} {}s", piece_name(kind)),
    }
}

/// The plies in which a line makes its point: the fewest after which the winner has about what the line wins, and
/// keeps it. Later skirmishes would only blur what the first move did.
pub fn settled_length(line: &Line) -> Option<usize> {
    let end = line.quiet_length()?;
    let balance = |ply| Gain::of_line(line, ply).points();
    let (sign, total) = (balance(end).signum(), balance(end).abs());
    let winner = if sign > 0 { line.positions[0].turn() } else { !line.positions[0].turn() };
    let is_settled = |&ply: &usize| {
        let (won, next) = (sign * balance(ply), ply..line.moves.len().min(ply + 2));
        // A recapture may wait behind an in-between move.
        let takes_back = line.moves[ply].to() == line.moves[ply - 1].to()
            || (line.positions[ply].turn() != winner && can_win_a_piece(&line.positions[ply]));
        let strikes_back =
            |later: usize| line.positions[later].turn() != winner && changes_material(line.moves[later]);
        // Once a piece is won, a third more or less is not worth following the line for.
        let is_near =
            |other: i32| other == won || (won >= points(Knight) && 3 * won.min(other) >= 2 * won.max(other));
        let lasts =
            (ply..end).filter(|&later| line.is_pause(later)).all(|later| is_near(sign * balance(later)));
        is_near(total)
            && lasts
            && (won <= total || line.is_pause(ply))
            && !takes_back
            && !next.into_iter().any(strikes_back)
    };
    let is_level = |&ply: &usize| line.is_pause(ply) && balance(ply) == 0;
    Some(if sign == 0 { (1..end).find(is_level) } else { (1..end).find(is_settled) }.unwrap_or(end))
}
