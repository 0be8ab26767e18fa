//! Threat inputs: features for which kind of piece attacks or defends what, on which square.
//!
//! A feature leaves out the attacker's own square. That keeps the weights small enough for the cache, and makes
//! a position's features a few bitboards, so that an update needs only their difference from the last position's.

use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Piece, PieceKind, attacks};

/// A set of target squares for each kind and colour of attacker, and then each side's passed pawns.
const SETS: usize = Piece::COUNT + 2;
/// For each kind of attacker and of victim: whether they are on one side, the attacker's colour, and the square.
const FEATURES_PER_PAIRING: usize = 2 * 2 * 64;
/// Passed pawns come last, as a seventh kind of attacker whose only victim is the pawn itself.
pub const THREAT_FEATURES: usize = (6 * 6 + 1) * FEATURES_PER_PAIRING;

/// A threat feature from White's perspective, not mirrored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ThreatFeature(pub(super) u16);

/// The active threat features of one position.
#[derive(Clone, Copy)]
pub struct ThreatMap {
    targets: [Bitboard; SETS],
    /// The three bits of the kind of piece on each square. No king is a victim, so its number means an empty square.
    kind_bits: [Bitboard; 3],
    by_color: [Bitboard; 2],
}

impl ThreatMap {
    pub const EMPTY: Self = Self {
        targets: [Bitboard::EMPTY; _],
        kind_bits: [Bitboard::EMPTY; _],
        by_color: [Bitboard::EMPTY; _],
    };

    /// A target is an attacked piece of either side. An attacked empty square is one only next to the enemy king,
    /// or where the attacker could give check on a square that no enemy attacks. A king has no empty targets, and a
    /// pawn no checks.
    #[inline(always)]
    pub fn new(by_kind: [Bitboard; 6], by_color: [Bitboard; 2]) -> Self {
        let [pawns, knights, bishops, rooks, queens, kings] = by_kind;
        let occupied = by_color[0] | by_color[1];
        let attacked = attacks_by_kind(by_kind, by_color);
        let (victims, mut targets) = (occupied & !kings, [Bitboard::EMPTY; SETS]);
        for us in Color::ALL {
            let (own, enemy) = (us.index(), (!us).index());
            let king = (kings & by_color[enemy]).first();
            let (ring, defended) =
                (attacks::king(king), attacked.iter().fold(Bitboard::EMPTY, |all, kind| all | kind[enemy]));
            let (diagonal, orthogonal) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
            let checks =
                [Bitboard::EMPTY, attacks::knight(king), diagonal, orthogonal, diagonal | orthogonal];
            for (kind, checks) in checks.into_iter().enumerate() {
                let near_king = (ring | (checks & !defended)) & !occupied;
                targets[2 * kind + own] = attacked[kind][own] & (victims | near_king);
            }
            targets[2 * King.index() + own] = attacked[King.index()][own] & victims;
            let their_span = (pawns & by_color[enemy]).front_span(!us);
            targets[Piece::COUNT + own] = pawns & by_color[own] & !(their_span | their_span.beside());
        }
        let kind_bits = [knights | rooks | !victims, bishops | rooks, queens | !victims];
        Self { targets, kind_bits, by_color }
    }

    /// The features that this position has and `other` lacks.
    #[inline(always)]
    pub fn features_not_in(&self, other: &Self) -> Features<'_> {
        let mut changed_victims = self.by_color[0] ^ other.by_color[0];
        for bit in 0..3 {
            changed_victims |= self.kind_bits[bit] ^ other.kind_bits[bit];
        }
        let mut features = Features { map: self, targets: [0; _], sets_left: 0, count: 0 };
        for set in 0..SETS {
            let targets = self.targets[set] & (changed_victims | !other.targets[set]);
            features.targets[set] = targets.0;
            features.sets_left |= u32::from(targets.any()) << set;
            features.count += targets.count() as usize;
        }
        features
    }

    #[inline(always)]
    fn feature(&self, set: usize, square: usize) -> ThreatFeature {
        let bit = |board: Bitboard| (board.0 >> square & 1) as usize;
        let victim = bit(self.kind_bits[0]) + 2 * bit(self.kind_bits[1]) + 4 * bit(self.kind_bits[2]);
        let (attacker, color) = (set / 2, set % 2);
        let placed = bit(self.by_color[color]) << 7 | color << 6 | square;
        ThreatFeature(((6 * attacker + victim) * FEATURES_PER_PAIRING + placed) as u16)
    }
}

/// Walks all the sets in one loop of known length, since the end of each loop is a mispredicted branch.
pub struct Features<'a> {
    map: &'a ThreatMap,
    targets: [u64; SETS.next_power_of_two()],
    /// A bit for each set that still has a target.
    sets_left: u32,
    count: usize,
}

impl Iterator for Features<'_> {
    type Item = ThreatFeature;

    #[inline(always)]
    fn next(&mut self) -> Option<ThreatFeature> {
        self.count = self.count.checked_sub(1)?;
        let set = self.sets_left.trailing_zeros() as usize % self.targets.len();
        let targets = &mut self.targets[set];
        let feature = self.map.feature(set, targets.trailing_zeros() as usize);
        *targets &= *targets - 1;
        self.sets_left &= self.sets_left - u32::from(*targets == 0);
        Some(feature)
    }
}

/// The squares that each kind and colour of piece attacks.
#[inline(always)]
fn attacks_by_kind(by_kind: [Bitboard; 6], by_color: [Bitboard; 2]) -> [[Bitboard; 2]; 6] {
    let (occupied, mut attacked) = (by_color[0] | by_color[1], [[Bitboard::EMPTY; 2]; 6]);
    for color in Color::ALL {
        let own = |kind: PieceKind| by_kind[kind.index()] & by_color[color.index()];
        attacked[Pawn.index()][color.index()] = attacks::pawns(color, own(Pawn));
        attacked[King.index()][color.index()] = attacks::king(own(King).first());
    }
    let mut add =
        |kind: usize, square, squares| attacked[kind][usize::from(by_color[1].contains(square))] |= squares;
    for square in by_kind[Knight.index()] {
        add(Knight.index(), square, attacks::knight(square));
    }
    for square in by_kind[Bishop.index()] {
        add(Bishop.index(), square, attacks::bishop(square, occupied));
    }
    for square in by_kind[Rook.index()] {
        add(Rook.index(), square, attacks::rook(square, occupied));
    }
    for square in by_kind[Queen.index()] {
        add(Queen.index(), square, attacks::bishop(square, occupied) | attacks::rook(square, occupied));
    }
    attacked
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Position, Square};

    /// Each feature as the attacker's letter or `+` for a passed pawn, the victim's or `-`, and the square.
    fn described(fen: &str) -> String {
        let (position, mut names) = (fen.parse::<Position>().unwrap(), Vec::new());
        for ThreatFeature(index) in
            ThreatMap::new(position.by_kind(), position.by_color()).features_not_in(&ThreatMap::EMPTY)
        {
            let (pairing, is_black) = (usize::from(index >> 8), index & 64 != 0);
            let letter = |letters: &[u8], kind: usize, is_black: bool| {
                char::from(if is_black { letters[kind].to_ascii_lowercase() } else { letters[kind] })
            };
            let attacker = letter(b"PNBRQK+", pairing / 6, is_black);
            let victim = letter(b"PNBRQ-", pairing % 6, is_black == (index & 128 != 0));
            names.push(format!("{attacker}{victim}{}", Square::from_index((index % 64) as _)));
        }
        names.join(" ")
    }

    #[test]
    fn the_features_are_attacks_on_pieces_and_near_the_king_safe_checks_and_passed_pawns() {
        assert_eq!(
            described("6k1/5p2/4n3/8/P7/8/8/R3Q1K1 w - -"),
            "pne6 RQe1 RPa4 QRa1 Q-g3 Qne6 kpf7 +Pa4 +pf7"
        );
        assert_eq!(described("6k1/8/8/8/8/8/8/K4R2 w - -"), "R-g1 R-f7 R-f8");
    }
}
