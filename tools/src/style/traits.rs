//! The style statistics of one side's play in one game.

use shakmaty::{Bitboard, ByRole, Chess, Color, Move, Position, attacks};

/// Each heading, and its digits after the point.
pub const COLUMNS: [(&str, usize); 7] = [
    ("Sacrifices", 2),
    ("Exchange sacrifices", 2),
    ("Checks", 1),
    ("King attacks", 1),
    ("Early queen trades %", 0),
    ("Locked pawns", 2),
    ("Moves", 0),
];

pub type Figures = [f64; COLUMNS.len()];

const POINTS: ByRole<i32> = ByRole { pawn: 1, knight: 3, bishop: 3, rook: 5, queen: 9, king: 0 };
/// Style shows in the middlegame. A long ending is mostly checks and lost pawns.
const MIDDLEGAME_MOVES: u32 = 40;
const EARLY_MOVES: u32 = 20;
/// Material that is not regained within this many plies counts as sacrificed.
const PLIES_TO_REGAIN: usize = 8;
const ATTACKING_PIECES: usize = 3;

pub fn measure(start: &Chess, moves: &[Move], side: Color) -> Figures {
    let mut positions = vec![start.clone()];
    for &chess_move in moves {
        let mut next = positions[positions.len() - 1].clone();
        next.play_unchecked(chess_move);
        positions.push(next);
    }
    let until =
        |last: u32| &positions[..positions.partition_point(|position| position.fullmoves().get() <= last)];
    let middlegame = until(MIDDLEGAME_MOVES);
    let after_own_moves = || middlegame.iter().skip(1).filter(|position| position.turn() != side);
    let sacrifices = sacrifices(&positions, middlegame.len(), side);
    let has_queens = |position: &Chess| position.board().queens().any();
    let locked = middlegame.iter().map(locked_pawns).sum::<usize>() as f64 / middlegame.len().max(1) as f64;
    [
        sacrifices.len() as f64,
        sacrifices
            .iter()
            .filter(|&&ply| gives_exchange(&positions[ply], &positions[ply + PLIES_TO_REGAIN], side))
            .count() as f64,
        after_own_moves().filter(|position| position.is_check()).count() as f64,
        after_own_moves().filter(|position| king_attackers(position, side) >= ATTACKING_PIECES).count()
            as f64,
        100.0 * f64::from(has_queens(start) && !until(EARLY_MOVES).iter().all(has_queens)),
        locked,
        f64::from(positions[moves.len().saturating_sub(1)].fullmoves().get()),
    ]
}

fn lead(position: &Chess, side: Color) -> i32 {
    position
        .board()
        .iter()
        .map(|(_, piece)| POINTS[piece.role] * if piece.color == side { 1 } else { -1 })
        .sum()
}

/// The plies at which `side` goes from level or ahead in material to behind, and stays behind for
/// `PLIES_TO_REGAIN`.
fn sacrifices(positions: &[Chess], plies: usize, side: Color) -> Vec<usize> {
    let leads: Vec<_> = positions.iter().map(|position| lead(position, side)).collect();
    let (mut found, mut free_from) = (Vec::new(), 0);
    for (ply, window) in leads.windows(PLIES_TO_REGAIN + 1).enumerate().take(plies) {
        let is_level_or_ahead = window[0].max(window[1]) >= 0;
        if ply >= free_from
            && positions[ply].turn() == side
            && is_level_or_ahead
            && window[2..].iter().all(|&lead| lead < window[0].min(0))
        {
            found.push(ply);
            free_from = ply + PLIES_TO_REGAIN;
        }
    }
    found
}

fn gives_exchange(before: &Chess, after: &Chess, side: Color) -> bool {
    let surplus = |position: &Chess, pieces: Bitboard| {
        (pieces & position.board().by_color(side)).count() as i32
            - (pieces & position.board().by_color(!side)).count() as i32
    };
    let balance = |position: &Chess| {
        let board = position.board();
        [board.rooks(), board.knights() | board.bishops()].map(|pieces| surplus(position, pieces))
    };
    let ([rooks, minors], [rooks_after, minors_after]) = (balance(before), balance(after));
    (rooks_after, minors_after) == (rooks - 1, minors + 1)
}

/// The knights, bishops, rooks and queens that attack a square next to the enemy king.
fn king_attackers(position: &Chess, side: Color) -> usize {
    let board = position.board();
    let zone = board.king_of(!side).map_or(Bitboard::EMPTY, attacks::king_attacks);
    let pieces = board.by_color(side) & !board.pawns() & !board.kings();
    pieces.into_iter().filter(|&square| board.attacks_from(square).intersects(zone)).count()
}

/// The pairs of pawns that block each other.
fn locked_pawns(position: &Chess) -> usize {
    let board = position.board();
    ((board.pawns() & board.white()).shift(8) & board.pawns() & board.black()).count()
}

#[cfg(test)]
mod tests {
    use rookery::internal::notation::san;

    use super::*;

    fn figures(line: &str) -> [Figures; 2] {
        let mut position = Chess::default();
        let play = |text| {
            let chess_move = san::parse(&position, text).unwrap();
            position.play_unchecked(chess_move);
            chess_move
        };
        let moves: Vec<_> = line.split(' ').map(play).collect();
        Color::ALL.map(|side| measure(&Chess::default(), &moves, side))
    }

    #[test]
    fn a_gambit_is_a_sacrifice_and_an_exchange_is_not() {
        let [white, black] = figures("e4 e5 Nf3 Nc6 Bc4 Bc5 b4 Bxb4 c3 Ba5 d4 d6 O-O Bb6");
        assert_eq!((white[0], black[0], white[6]), (1.0, 0.0, 7.0));
        let [white, black] =
            figures("e4 e5 Nf3 Nc6 Bb5 Nf6 O-O Nxe4 d4 Nd6 Bxc6 dxc6 dxe5 Nf5 Qxd8+ Kxd8 Nc3 Ke8 h3 h5");
        assert_eq!(white[..5], [0.0, 0.0, 1.0, 0.0, 100.0]);
        assert_eq!(black[..5], [0.0, 0.0, 0.0, 0.0, 100.0]);
    }

    #[test]
    fn a_rook_for_a_bishop_is_an_exchange_sacrifice() {
        let [white, _] = figures("h4 d5 Rh3 Bxh3 Nxh3 e6 a3 a6 b3 b6");
        assert_eq!(white[..2], [1.0, 1.0]);
    }

    #[test]
    fn attackers_and_locked_pawns_are_counted() {
        let [white, black] = figures("e4 e5 Bc4 a6 Qh5 a5 Nf3 a4 Ng5");
        assert_eq!((white[3], black[3], white[5]), (1.0, 0.0, 0.8));
    }
}
