//! Reading Stockfish's `.nnue` files.

use std::io;

use super::{L1_HIDDEN, L2, LayerStack, StockfishHead, WIDTH, psqt_block};
use crate::eval::nnue::features::{FEATURES_PER_BUCKET, KingBuckets, OUTPUT_BUCKETS};
use crate::eval::nnue::kernels::{GroupWeights, SPARSE_OUTPUTS, SparseLayer};
use crate::eval::nnue::{FeatureTransformer, Head, Network};
use crate::platform::{Block, FileFormat, HugeSlice, take};

/// The format's version, whose three high bytes all of Stockfish's networks have.
const VERSION: u32 = 0x7AF3_2F20;
/// The hashes by which the file names its whole architecture, its feature transformer and a layer stack.
const ARCHITECTURE: u32 = 0x1C10_20F2;
const TRANSFORMER: u32 = 0x7F23_54B8;
const LAYER_STACK: u32 = ARCHITECTURE ^ TRANSFORMER;
const COMPRESSED: &[u8] = b"COMPRESSED_LEB128";

const KING_BUCKETS: usize = 32;
/// HalfKAv2: ten planes of 64 squares, and one that both kings share.
const PLANES: usize = 11;
const FEATURES: usize = KING_BUCKETS * PLANES * 64;
/// The last block of a row has the PSQT weights.
const ROW_BLOCKS: usize = WIDTH / Block::LANES + 1;

pub fn is_stockfish_file(bytes: &[u8]) -> bool {
    bytes.get(1..4) == Some(&VERSION.to_le_bytes()[1..])
}

pub fn decode(bytes: &[u8]) -> io::Result<Network> {
    let mut rest = bytes;
    let header = [word(&mut rest), word(&mut rest)];
    if header[1].is_some() && header != [Some(VERSION), Some(ARCHITECTURE)] {
        return Err(io::Error::other(
            "it is a Stockfish network of another architecture; only Stockfish 17.1's large one can be used",
        ));
    }
    let mut weights = HugeSlice::zeroed(KING_BUCKETS * FEATURES_PER_BUCKET * ROW_BLOCKS)?;
    let (bias, stacks) = read_layers(rest, &mut weights).ok_or_else(FileFormat::damaged)?;
    let king_buckets = KingBuckets(std::array::from_fn(|square| square as u8));
    Ok(Network {
        transformer: FeatureTransformer { king_buckets, bias, weights, threat_weights: None },
        head: Head::Stockfish(StockfishHead { stacks }),
        origin: "Stockfish 17.1's large network".into(),
        checksum: crc32fast::hash(bytes),
    })
}

/// Fills in the feature `weights`, and returns the accumulator's bias and the layer stacks.
fn read_layers(mut rest: &[u8], weights: &mut [Block]) -> Option<(Vec<Block>, Vec<LayerStack>)> {
    let description_bytes = word(&mut rest)?;
    rest.split_off(..description_bytes as usize)?;
    expect(&mut rest, TRANSFORMER)?;
    let mut bias = vec![Block([0; _]); ROW_BLOCKS];
    Leb128::section(&mut rest, |numbers| numbers.read_row(&mut bias))?;
    Leb128::section(&mut rest, |numbers| {
        (0..FEATURES).try_for_each(|feature| numbers.read_row(our_row(weights, feature)))
    })?;
    Leb128::section(&mut rest, |numbers| {
        (0..FEATURES).try_for_each(|feature| {
            let psqt: Vec<_> = (0..OUTPUT_BUCKETS).map(|_| numbers.next()).collect::<Option<_>>()?;
            our_row(weights, feature)[ROW_BLOCKS - 1] = psqt_block(&psqt);
            Some(())
        })
    })?;
    // Stockfish's kings share one plane and ours have one each, so that plane is copied.
    for bucket in weights.chunks_mut(FEATURES_PER_BUCKET * ROW_BLOCKS) {
        let plane = 64 * ROW_BLOCKS;
        bucket.copy_within((PLANES - 1) * plane..PLANES * plane, PLANES * plane);
    }
    let stacks = (0..OUTPUT_BUCKETS).map(|_| read_stack(&mut rest)).collect::<Option<_>>()?;
    rest.is_empty().then_some((bias, stacks))
}

/// Stockfish mirrors its king to the right, not the left, and numbers the king buckets from the far rank.
fn our_row(weights: &mut [Block], feature: usize) -> &mut [Block] {
    let (king_bucket, piece_square) = (feature / (PLANES * 64), feature % (PLANES * 64));
    let ours = (king_bucket ^ 28) * FEATURES_PER_BUCKET + (piece_square ^ 7);
    &mut weights[ours * ROW_BLOCKS..][..ROW_BLOCKS]
}

fn read_stack(rest: &mut &[u8]) -> Option<LayerStack> {
    expect(rest, LAYER_STACK)?;
    let l1_biases = biases(rest)?;
    let l1 = SparseLayer::new(bytemuck::cast_slice(rest.split_off(..SPARSE_OUTPUTS * WIDTH)?));
    let l2_biases = biases(rest)?;
    let mut l2_weights = [[GroupWeights([[0; 4]; _]); 2]; L2 / 4];
    for (output, row) in rest.split_off(..L2 * L2)?.chunks(L2).enumerate() {
        for (input, &weight) in row[..2 * L1_HIDDEN].iter().enumerate() {
            // Our inputs have a gap, of weight zero, where the skip connection's square would be.
            let input = input + usize::from(input >= L1_HIDDEN);
            l2_weights[input / 4][output / SPARSE_OUTPUTS].0[output % SPARSE_OUTPUTS][input % 4] =
                weight as i8;
        }
    }
    let [output_bias] = biases(rest)?;
    let output_weights = take::<L2>(rest)?.map(|weight| i32::from(weight as i8));
    Some(LayerStack { l1, l1_biases, l2_weights, l2_biases, output_weights, output_bias })
}

fn word(rest: &mut &[u8]) -> Option<u32> {
    take(rest).map(u32::from_le_bytes)
}

fn expect(rest: &mut &[u8], hash: u32) -> Option<()> {
    (word(rest)? == hash).then_some(())
}

fn biases<const COUNT: usize>(rest: &mut &[u8]) -> Option<[i32; COUNT]> {
    let words = rest.split_off(..4 * COUNT)?.as_chunks().0;
    Some(std::array::from_fn(|index| i32::from_le_bytes(words[index])))
}

/// Signed LEB128 numbers: seven bits to a byte, the low ones first.
struct Leb128<'a>(std::slice::Iter<'a, u8>);

impl<'a> Leb128<'a> {
    /// Reads a compressed section, which `read` has to use up exactly.
    fn section(rest: &mut &'a [u8], read: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        *rest = rest.strip_prefix(COMPRESSED)?;
        let length = word(rest)?;
        let mut numbers = Self(rest.split_off(..length as usize)?.iter());
        read(&mut numbers).filter(|()| numbers.0.len() == 0)
    }

    /// Reads the accumulator weights of one row, doubled (see `CEILING`).
    fn read_row(&mut self, row: &mut [Block]) -> Option<()> {
        for weight in &mut bytemuck::cast_slice_mut::<_, i16>(row)[..WIDTH] {
            *weight = i16::try_from(self.next()?).ok()?.wrapping_mul(2);
        }
        Some(())
    }

    #[inline]
    fn next(&mut self) -> Option<i32> {
        let mut value = 0;
        for shift in [0, 7, 14, 21] {
            let byte = i32::from(*self.0.next()?);
            if byte < 128 {
                return Some(value | ((byte ^ 64) - 64) << shift);
            }
            value |= (byte & 127) << shift;
        }
        None
    }
}
