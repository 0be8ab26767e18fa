//! Whole files in the formats of Stockfish's networks, with pseudo-random weights. Several test crates share this.

use std::ops::Range;

pub const PIECE_FEATURES: usize = 32 * 704;
/// The features are numbered through: pieces, threats, and then pawn pairs.
pub const THREATS: Range<usize> = PIECE_FEATURES..PIECE_FEATURES + 59_808;
pub const PAWN_PAIRS: Range<usize> = THREATS.end..THREATS.end + 4_560;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    Stockfish17,
    Stockfish19,
}

/// The weight at `index` of a section, in `-limit..limit` for a power of two.
fn weight(section: u64, index: usize, limit: i64) -> i64 {
    let hash = (index as u64 + (section << 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (((hash ^ hash >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as i64 & (2 * limit - 1)) - limit
}

pub fn accumulator_bias(neuron: usize) -> i64 {
    weight(0, neuron, 128)
}

/// One weight in 64 spans a whole byte. If all did, nearly every neuron would be clipped.
pub fn feature_weight(feature: usize, neuron: usize) -> i64 {
    weight(1, feature << 12 | neuron, if (feature + neuron).is_multiple_of(64) { 128 } else { 16 })
}

pub fn psqt_weight(feature: usize, bucket: usize) -> i64 {
    weight(2, feature * 8 + bucket, if feature < PIECE_FEATURES { 32_768 } else { 512 })
}

pub fn layer_bias(bucket: usize, layer: usize, output: usize) -> i64 {
    weight(3, (bucket * 3 + layer) * 32 + output, 2048)
}

pub fn layer_weight(bucket: usize, layer: usize, output: usize, input: usize) -> i64 {
    weight(4, ((bucket * 3 + layer) * 32 + output) << 12 | input, if layer == 0 { 16 } else { 128 })
}

impl Version {
    pub fn width(self) -> usize {
        if self == Self::Stockfish17 { 3072 } else { 1024 }
    }

    pub fn file(self) -> Vec<u8> {
        let width = self.width();
        let ([version, architecture, transformer, stack], byte_sections, layers) = match self {
            Self::Stockfish17 => (
                [0x7AF3_2F20, 0x1C10_20F2, 0x7F23_54B8, 0x6333_744A],
                vec![],
                [(16, width), (32, 32), (1, 32)],
            ),
            Self::Stockfish19 => (
                [0x6A44_8AFA, 0xA85B_2205, 0xCB68_5313, 0x6333_7116],
                vec![THREATS, PAWN_PAIRS],
                [(32, width), (32, 64), (1, 128)],
            ),
        };
        let rows = |features: Range<usize>| {
            features.flat_map(move |feature| (0..width).map(move |neuron| feature_weight(feature, neuron)))
        };
        let psqt_rows = |features: Range<usize>| {
            features.flat_map(|feature| (0..8).map(move |bucket| psqt_weight(feature, bucket)))
        };
        let mut file = [version, architecture, 0, transformer].map(u32::to_le_bytes).concat();
        add_leb128(&mut file, (0..width).map(accumulator_bias));
        for features in byte_sections {
            rows(features.clone()).for_each(|weight| file.push(weight as u8));
            add_leb128(&mut file, psqt_rows(features));
        }
        add_leb128(&mut file, rows(0..PIECE_FEATURES));
        add_leb128(&mut file, psqt_rows(0..PIECE_FEATURES));
        for bucket in 0..8 {
            file.extend(u32::to_le_bytes(stack));
            for (layer, (outputs, inputs)) in layers.into_iter().enumerate() {
                file.extend(
                    (0..outputs).flat_map(|output| (layer_bias(bucket, layer, output) as i32).to_le_bytes()),
                );
                file.extend(
                    (0..outputs * inputs)
                        .map(|at| layer_weight(bucket, layer, at / inputs, at % inputs) as u8),
                );
            }
        }
        file
    }
}

fn add_leb128(file: &mut Vec<u8>, numbers: impl Iterator<Item = i64>) {
    file.extend(b"COMPRESSED_LEB128    ");
    let start = file.len();
    numbers.for_each(|mut number| {
        while !(-64..64).contains(&number) {
            file.push(number as u8 | 128);
            number >>= 7;
        }
        file.push(number as u8 & 127);
    });
    let length = (file.len() - start) as u32;
    file[start - 4..start].copy_from_slice(&length.to_le_bytes());
}
