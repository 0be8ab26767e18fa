//! The test files' arithmetic, one number at a time, in the file's own order and on shakmaty's board.

use std::collections::HashMap;
use std::sync::LazyLock;

use shakmaty::Role::{Bishop, Knight, Pawn, Queen, Rook};
use shakmaty::{Bitboard, Board, Color, Piece, Role, Square, attacks};

use super::Terms;
use super::stockfish_file::{self as file, PAWN_PAIRS, THREATS, Version};

/// The number of each attacker, victim, origin and target.
static THREAT_NUMBERS: LazyLock<HashMap<(Piece, Piece, Square, Square), usize>> = LazyLock::new(|| {
    let pieces = |roles: &[Role]| {
        [Color::White, Color::Black]
            .map(|color| roles.iter().map(|role| role.of(color)).collect::<Vec<_>>())
            .concat()
    };
    let (all, mut threats) = ([Pawn, Knight, Bishop, Rook, Queen], Vec::new());
    for attacker in pieces(&all) {
        let (victims, origins) = match attacker.role {
            Pawn => (pieces(&[Knight, Rook]), !Bitboard::BACKRANKS),
            Bishop | Rook => (pieces(&all[..4]), Bitboard::FULL),
            _ => (pieces(&all), Bitboard::FULL),
        };
        for victim in victims {
            for from in origins {
                let targets = attacks::attacks(from, attacker, Bitboard::EMPTY).into_iter();
                threats.extend(targets.map(|to| (attacker, victim, from, to)));
            }
        }
    }
    assert_eq!(threats.len(), THREATS.len());
    threats.into_iter().zip(THREATS).collect()
});

fn features(version: Version, board: &Board, side: Color) -> Vec<usize> {
    let mut board = if side.is_white() { board.clone() } else { board.clone().into_mirrored() };
    if board.king_of(Color::White).unwrap().to_usize() % 8 > 3 {
        board.flip_horizontal();
    }
    let (king, mut features) = (board.king_of(Color::White).unwrap().to_usize(), Vec::new());
    let pawn_number =
        |square: Square| square.to_usize() - 8 + 48 * usize::from(board.black().contains(square));
    for (square, piece) in board.iter() {
        let plane = (2 * (usize::from(piece.role) - 1) + usize::from(piece.color.is_black())).min(10);
        features.push((28 - king / 8 * 4 + king % 8) * 704 + plane * 64 + (square.to_usize() ^ 7));
        if version == Version::Stockfish17 {
            continue;
        }
        for (other, victim) in board.iter() {
            if board.attacks_from(square).contains(other) && (piece.role != victim.role || square > other) {
                features.extend(THREAT_NUMBERS.get(&(piece, victim, square, other)));
            }
            if [piece.role, victim.role] == [Pawn; 2] && square.file().distance(other.file()) < 2 {
                let (high, low) = (pawn_number(square), pawn_number(other));
                features.extend((high > low).then(|| PAWN_PAIRS.start + high * (high - 1) / 2 + low));
            }
        }
    }
    features
}

pub fn terms(version: Version, board: &Board, turn: Color) -> Terms {
    let bucket = ((board.occupied().count() - 1) / 4).min(7);
    let sides = [turn, !turn].map(|side| features(version, board, side));
    let (half, ceiling, divisor) = if version == Version::Stockfish17 {
        (version.width() / 2, 127, 128)
    } else {
        (version.width() / 2, 255, 512)
    };
    let pairwise = sides.iter().flat_map(|features| {
        let sum = |neuron| features.iter().map(|&feature| file::feature_weight(feature, neuron)).sum::<i64>();
        let clipped = move |neuron| (file::accumulator_bias(neuron) + sum(neuron)).clamp(0, ceiling);
        (0..half).map(move |neuron| clipped(neuron) * clipped(half + neuron) / divisor)
    });
    let affine = |layer, outputs, inputs: &[i64]| -> Vec<i64> {
        let product = |output, index: usize| inputs[index] * file::layer_weight(bucket, layer, output, index);
        let dot = |output| (0..inputs.len()).map(|index| product(output, index)).sum::<i64>();
        (0..outputs).map(|output| file::layer_bias(bucket, layer, output) + dot(output)).collect()
    };
    let activated = |sums: &[i64], shift: i64| -> Vec<i64> {
        let squares = sums.iter().map(|sum| ((sum * sum) >> (2 * shift + 7)).min(127));
        squares.chain(sums.iter().map(|sum| (sum >> shift).clamp(0, 127))).collect()
    };
    let pairwise: Vec<_> = pairwise.collect();
    let output = if version == Version::Stockfish17 {
        let l1 = affine(0, 16, &pairwise);
        let l2 = affine(1, 32, &activated(&l1[..15], 6));
        affine(2, 1, &activated(&l2, 6)[32..])[0] + l1[15] * 9600 / 8128
    } else {
        let l1 = affine(0, 32, &pairwise);
        let l2 = affine(1, 32, &activated(&l1, 7));
        (affine(2, 1, &[activated(&l1, 7), activated(&l2, 6)].concat())[0] + l1[30] - l1[31]) * 9600 / 16_384
    };
    let [own, other] =
        sides.map(|features| features.iter().map(|&feature| file::psqt_weight(feature, bucket)).sum::<i64>());
    Terms { psqt: (own - other) / 2 / 16, positional: output / 16 }
}

/// The two terms blended, in our units.
pub fn value(version: Version, board: &Board, Terms { psqt, positional }: Terms) -> i64 {
    let (sum, pawn, damping, doubling) = match version {
        Version::Stockfish17 => ((125 * psqt + 131 * positional) / 128, 535, 18_000, 77_777),
        Version::Stockfish19 => (psqt + positional, 534, 18_236, 77_871),
    };
    let material: i64 =
        board.iter().map(|(_, piece)| [pawn, 781, 825, 1276, 2538, 0][usize::from(piece.role) - 1]).sum();
    let damped = sum - sum * (psqt - positional).abs().min(damping) / damping;
    damped * (doubling + material) * 31 / (doubling * 100)
}
