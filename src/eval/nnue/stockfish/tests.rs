use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::{Terms, WIDTH};
use crate::chess::{Color, PieceKind, Position, random_games};
use crate::eval::nnue::{Accumulators, Head, Network};
use crate::platform::{Backend, Portable, Simd, SimdTask};

const FEATURES: usize = 32 * 704;

/// The weight at `index` of a section of the test's file: pseudo-random, in `-limit..limit` for a power of two.
fn weight(section: u64, index: usize, limit: i64) -> i64 {
    let hash = (index as u64 + (section << 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((hash ^ hash >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as i64 % (2 * limit) - limit
}

fn accumulator_bias(neuron: usize) -> i64 {
    weight(0, neuron, 128)
}

fn feature_weight(index: usize) -> i64 {
    weight(1, index, 16)
}

fn psqt_weight(index: usize) -> i64 {
    weight(2, index, 32_768)
}

fn layer_bias(bucket: usize, layer: usize, output: usize) -> i64 {
    weight(3, (bucket * 3 + layer) * 32 + output, 2048)
}

fn layer_weight(bucket: usize, layer: usize, output: usize, input: usize) -> i64 {
    weight(4, ((bucket * 3 + layer) * 32 + output) * WIDTH + input, if layer == 0 { 8 } else { 128 })
}

/// A whole file in Stockfish's format.
fn test_file() -> Vec<u8> {
    let mut file = [0x7AF3_2F20_u32, 0x1C10_20F2, 0, 0x7F23_54B8].map(u32::to_le_bytes).concat();
    add_leb128(&mut file, (0..WIDTH).map(accumulator_bias));
    add_leb128(&mut file, (0..FEATURES * WIDTH).map(feature_weight));
    add_leb128(&mut file, (0..FEATURES * 8).map(psqt_weight));
    for bucket in 0..8 {
        file.extend(0x6333_744A_u32.to_le_bytes());
        for (layer, (outputs, inputs)) in [(16, WIDTH), (32, 32), (1, 32)].into_iter().enumerate() {
            file.extend(
                (0..outputs).flat_map(|output| (layer_bias(bucket, layer, output) as i32).to_le_bytes()),
            );
            file.extend(
                (0..outputs * inputs).map(|at| layer_weight(bucket, layer, at / inputs, at % inputs) as u8),
            );
        }
    }
    file
}

fn add_leb128(file: &mut Vec<u8>, numbers: impl Iterator<Item = i64>) {
    file.extend(b"COMPRESSED_LEB128    ");
    let start = file.len();
    for mut number in numbers {
        while !(-64..64).contains(&number) {
            file.push(number as u8 | 128);
            number >>= 7;
        }
        file.push(number as u8 & 127);
    }
    let length = (file.len() - start) as u32;
    file[start - 4..start].copy_from_slice(&length.to_le_bytes());
}

/// One side's features, numbered as the file numbers them.
fn features(position: &Position, side: Color) -> Vec<usize> {
    let king = position.king(side);
    let flip = side.index() * 56 + if king.file() > 3 { 7 } else { 0 };
    let king_bucket = 28 - (king.index() ^ flip) / 8 * 4 + (king.index() ^ flip) % 8;
    let feature = |square| {
        let piece = position.piece_on(square).unwrap();
        let plane = (2 * piece.kind.index() + usize::from(piece.color != side)).min(10);
        king_bucket * 704 + plane * 64 + (square.index() ^ flip ^ 7)
    };
    position.occupied().into_iter().map(feature).collect()
}

/// The test file's arithmetic, one number at a time and in the file's own order.
fn plain_terms(position: &Position) -> Terms {
    let bucket = (position.occupied().count() as usize - 1) / 4;
    let sides = [position.turn(), !position.turn()].map(|side| features(position, side));
    let pairwise = sides.iter().flat_map(|features| {
        let sum =
            |neuron| features.iter().map(|feature| feature_weight(feature * WIDTH + neuron)).sum::<i64>();
        let clipped = move |neuron| (accumulator_bias(neuron) + sum(neuron)).clamp(0, 127);
        (0..WIDTH / 2).map(move |neuron| clipped(neuron) * clipped(WIDTH / 2 + neuron) / 128)
    });
    let affine = |layer, outputs, inputs: Vec<i64>| -> Vec<i64> {
        let dot = |output| -> i64 {
            inputs
                .iter()
                .enumerate()
                .map(|(index, input)| input * layer_weight(bucket, layer, output, index))
                .sum()
        };
        (0..outputs).map(|output| layer_bias(bucket, layer, output) + dot(output)).collect()
    };
    let clipped = |sum: &i64| (sum >> 6).clamp(0, 127);
    let l1 = affine(0, 16, pairwise.collect());
    let squares = l1[..15].iter().map(|sum| ((sum * sum) >> 19).min(127));
    let l2 = affine(1, 32, squares.chain(l1[..15].iter().map(clipped)).collect());
    let output = affine(2, 1, l2.iter().map(clipped).collect())[0] + l1[15] * 9600 / 8128;
    let [own, other] =
        sides.map(|features| features.iter().map(|feature| psqt_weight(feature * 8 + bucket)).sum::<i64>());
    Terms { psqt: (own - other) / 2 / 16, positional: output / 16 }
}

fn terms(network: &Network, position: &Position) -> Terms {
    let Head::Stockfish(head) = &network.head else { panic!("{network:?} is not Stockfish's") };
    let [own, other] =
        [position.turn(), !position.turn()].map(|side| network.transformer.accumulator(position, side));
    head.terms(Portable, position, [&own, &other], &mut bytemuck::zeroed_box())
}

struct Refreshed<'a>(&'a mut Accumulators, &'a Position);

impl SimdTask for Refreshed<'_> {
    type Output = i32;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> i32 {
        self.0.reset();
        self.0.evaluate(simd, self.1)
    }
}

#[test]
fn a_file_gives_its_plain_arithmetic_on_every_back_end_and_damage_is_noticed() {
    let mut file = test_file();
    let network = Arc::new(Network::decode(&file).unwrap());
    let mut accumulators = Accumulators::new(network.clone());
    random_games::for_each_position(2, |position, _| {
        assert_eq!(terms(&network, position), plain_terms(position), "{position}");
        for backend in Backend::available() {
            let value = backend.run_vectorised(Refreshed(&mut accumulators, position));
            assert_eq!(value, network.evaluate(position), "{backend} {position}");
        }
    });

    let error = |bytes: &[u8]| Network::decode(bytes).unwrap_err().to_string();
    for length in [6, 14, 1000, 1 << 20, file.len() - 1] {
        assert!(error(&file[..length]).contains("damaged"), "{length}");
    }
    file[60] ^= 128;
    assert!(error(&file).contains("damaged"));
    file[4] ^= 1;
    assert!(error(&file).contains("another architecture"));
}

/// `eval` prints pawns: the value over a divisor that depends only on the material. So for each amount of
/// material there has to be one divisor that explains every printed value, to its last digit.
#[test]
#[ignore = "needs Stockfish 17.1 in STOCKFISH_17, and its large network in STOCKFISH_17_NETWORK"]
fn the_real_network_gives_the_values_that_stockfish_prints() {
    let [program, file] = ["STOCKFISH_17", "STOCKFISH_17_NETWORK"].map(|name| std::env::var(name).unwrap());
    let network = Network::read(file.as_ref()).unwrap();
    let mut stockfish = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (stockfish.stdin.take().unwrap(), stockfish.stdout.take().unwrap());
    let mut lines = BufReader::new(output).lines().map(Result::unwrap);
    let (mut divisors, mut checked) = ([(0.0_f64, f64::MAX); 256], 0);
    random_games::for_each_position(40, |position, _| {
        if position.in_check() || position.castling_rooks().any() {
            return;
        }
        writeln!(input, "position fen {position}\neval").unwrap();
        let line = lines.find(|line| line.starts_with("NNUE evaluation")).unwrap();
        let pawns: f64 = line.split_whitespace().nth(2).unwrap().parse().unwrap();
        let Terms { psqt, positional } = terms(&network, position);
        let value = ((psqt + positional) * i64::from(position.turn().sign())) as f64;
        let material = PieceKind::ALL
            .into_iter()
            .zip([1, 3, 3, 5, 9])
            .map(|(kind, value)| position.all(kind).count() * value);
        let (low, high) = &mut divisors[material.sum::<i32>() as usize];
        *low = low.max(value.abs() / (pawns.abs() + 0.005_001));
        *high = high.min(
            value.abs() / (pawns.abs() - 0.005_001).max(f64::MIN_POSITIVE) + f64::from(pawns == 0.0) * 1e9,
        );
        assert!(value * pawns >= 0.0 && low <= high, "{position}: {value} against {pawns}");
        checked += 1;
    });
    drop(input);
    stockfish.wait().unwrap();
    assert!(checked > 3000, "{checked}");
}
