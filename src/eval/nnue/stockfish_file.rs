//! Reading Stockfish's `.nnue` files into our layout.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use bytemuck::Zeroable;
use sha2::{Digest, Sha256};

use super::features::{FEATURES_PER_BUCKET, KingBuckets, OUTPUT_BUCKETS};
use super::full_threats::{FULL_THREAT_FEATURES, FullThreats};
use super::packed::PackedBlock;
use super::pairing;
use super::pawn_pairs::PAWN_PAIR_FEATURES;
use super::stockfish::StockfishHead;
use super::stockfish::layers::{Stack17, Stack19};
use super::stockfish::sections::{Sections, ensure};
use super::transformer::{Psqt, PsqtWeights};
use super::{FeatureTransformer, Head, Network, ThreatInputs, Threats};
use crate::platform::{Block, HugeSlice, ensure_free_memory};

/// The words by which a file names its format's version, its whole architecture and its feature transformer.
struct Hashes {
    version: u32,
    architecture: u32,
    transformer: u32,
}

const STOCKFISH_17: Hashes =
    Hashes { version: 0x7AF3_2F20, architecture: 0x1C10_20F2, transformer: 0x7F23_54B8 };
const STOCKFISH_19: Hashes =
    Hashes { version: 0x6A44_8AFA, architecture: 0xA85B_2205, transformer: 0xCB68_5313 };

const KING_BUCKETS: usize = 32;
/// HalfKAv2: ten planes of 64 squares, and one that both kings share.
const PLANES: usize = 11;
const PIECE_FEATURES: usize = KING_BUCKETS * PLANES * 64;

/// Whether a file that begins with `start` is a network of any Stockfish. The older ones differ only in the version's low byte.
pub fn is_stockfish_file(start: &[u8]) -> bool {
    [STOCKFISH_17, STOCKFISH_19]
        .iter()
        .any(|known| start.get(1..4) == Some(&known.version.to_le_bytes()[1..]))
}

/// The format has no checksum. But Stockfish names a network by the start of its SHA-256, so a `name` that begins
/// like that is checked.
pub fn read(file: impl Read, name: &str) -> io::Result<Network> {
    let name = name.to_ascii_lowercase();
    let named_digest =
        name.strip_prefix("nn-").and_then(|rest| u64::from_str_radix(rest.get(..12)?, 16).ok());
    let hashing = Hashing { file, crc: crc32fast::Hasher::new(), sha: named_digest.map(|_| Sha256::new()) };
    let mut sections = Sections(BufReader::with_capacity(1 << 16, hashing));
    let (transformer, head) = read_layers(&mut sections).map_err(|error| match error.kind() {
        ErrorKind::InvalidData | ErrorKind::UnexpectedEof => refusal("it is damaged or cut short"),
        _ => error,
    })?;
    let Hashing { crc, sha, .. } = sections.0.into_inner();
    let digest =
        sha.map(|sha| sha.finalize()[..6].iter().fold(0, |digest, &byte| digest << 8 | u64::from(byte)));
    if digest != named_digest {
        return Err(refusal(
            "it is damaged or misnamed, since its SHA-256 does not begin with the digits in its name",
        ));
    }
    let origin = match head {
        StockfishHead::Version17(_) => "Stockfish 17.1's large network",
        StockfishHead::Version19(_) => "Stockfish 19's network",
    };
    Ok(Network { transformer, head: Head::Stockfish(head), origin: origin.into(), checksum: crc.finalize() })
}

fn refusal(cause: &str) -> io::Error {
    io::Error::other(format!("{cause}; {}", Network::ACCEPTED_FILES))
}

/// Passes a file through, and hashes it on the way.
struct Hashing<R> {
    file: R,
    crc: crc32fast::Hasher,
    sha: Option<Sha256>,
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.crc.update(&buffer[..length]);
        self.sha.iter_mut().for_each(|sha| sha.update(&buffer[..length]));
        Ok(length)
    }
}

fn read_layers(file: &mut Sections<impl BufRead>) -> io::Result<(FeatureTransformer, StockfishHead)> {
    let header = [file.word()?, file.word()?];
    if header == [STOCKFISH_17.version, STOCKFISH_17.architecture] {
        let bias = read_bias(file, &STOCKFISH_17, Stack17::WIDTH, Stack17::WEIGHT_FACTOR)?;
        let transformer = read_pieces(file, bias, Stack17::WEIGHT_FACTOR, None, HugeSlice::zeroed(0)?)?;
        Ok((transformer, StockfishHead::Version17(read_stacks(file, &STOCKFISH_17, Stack17::read)?)))
    } else if header == [STOCKFISH_19.version, STOCKFISH_19.architecture] {
        let bias = read_bias(file, &STOCKFISH_19, Stack19::WIDTH, 1)?;
        let (threats, threat_psqt) = read_threats(file, bias.len())?;
        let transformer = read_pieces(file, bias, 1, Some(threats), threat_psqt)?;
        Ok((transformer, StockfishHead::Version19(read_stacks(file, &STOCKFISH_19, Stack19::read)?)))
    } else {
        Err(refusal("it is a Stockfish network of another architecture"))
    }
}

fn read_bias(
    file: &mut Sections<impl BufRead>,
    hashes: &Hashes,
    width: usize,
    factor: i16,
) -> io::Result<Vec<Block>> {
    file.skip_description()?;
    file.expect(hashes.transformer)?;
    let mut bias = vec![Block([0; _]); width / Block::LANES];
    file.compressed_rows(1, width, |_, numbers| set_row(&mut bias, numbers, factor))?;
    Ok(bias)
}

fn table<T: Zeroable>(length: usize) -> io::Result<HugeSlice<T>> {
    ensure_free_memory(length * size_of::<T>())?;
    HugeSlice::zeroed(length)
}

fn set_row(row: &mut [Block], numbers: &[i32], factor: i16) -> io::Result<()> {
    let mut all_fit = true;
    let halves = bytemuck::cast_slice_mut::<_, [i16; Block::LANES / 2]>(row).iter_mut();
    for (half, numbers) in halves.zip(pairing::halves(numbers).flatten()) {
        for (weight, &number) in half.iter_mut().zip(numbers) {
            *weight = (number as i16).wrapping_mul(factor);
            all_fit &= i16::try_from(number).is_ok();
        }
    }
    ensure(all_fit)
}

/// Reads the threats' rows and PSQT weights, and then the pawn pairs'.
fn read_threats(file: &mut Sections<impl BufRead>, blocks: usize) -> io::Result<(Threats, HugeSlice<Psqt>)> {
    let (all, half) = (FULL_THREAT_FEATURES + PAWN_PAIR_FEATURES, blocks / 2);
    let (mut weights, mut psqt) = (table(all * half)?, HugeSlice::<Psqt>::zeroed(all)?);
    for features in [0..FULL_THREAT_FEATURES, FULL_THREAT_FEATURES..all] {
        for row in weights[features.start * half..features.end * half].chunks_mut(half) {
            let bytes = file.weights(blocks * Block::LANES)?;
            let (firsts, seconds) = bytes.as_chunks::<{ Block::LANES }>().0.split_at(half);
            for (packed, (first, second)) in row.iter_mut().zip(firsts.iter().zip(seconds)) {
                *packed = PackedBlock::new([Block(first.map(i16::from)), Block(second.map(i16::from))]);
            }
        }
        file.compressed_rows(features.len(), OUTPUT_BUCKETS, |index, numbers| {
            psqt[features.start + index].copy_from_slice(numbers);
            Ok(())
        })?;
    }
    Ok((Threats { inputs: ThreatInputs::Full(Box::new(FullThreats::new())), weights }, psqt))
}

/// Reads the pieces' rows and PSQT weights, which complete the feature transformer.
fn read_pieces(
    file: &mut Sections<impl BufRead>,
    bias: Vec<Block>,
    factor: i16,
    threats: Option<Threats>,
    threat_psqt: HugeSlice<Psqt>,
) -> io::Result<FeatureTransformer> {
    let (blocks, features) = (bias.len(), KING_BUCKETS * FEATURES_PER_BUCKET);
    let (mut weights, mut psqt) = (table(features * blocks)?, HugeSlice::<Psqt>::zeroed(features)?);
    file.compressed_rows(PIECE_FEATURES, blocks * Block::LANES, |index, numbers| {
        our_features(index)
            .try_for_each(|ours| set_row(&mut weights[ours * blocks..][..blocks], numbers, factor))
    })?;
    file.compressed_rows(PIECE_FEATURES, OUTPUT_BUCKETS, |index, numbers| {
        our_features(index).for_each(|ours| psqt[ours].copy_from_slice(numbers));
        Ok(())
    })?;
    let king_buckets = KingBuckets(std::array::from_fn(|square| square as u8));
    let psqt = Some(PsqtWeights { pieces: psqt, threats: threat_psqt });
    Ok(FeatureTransformer { king_buckets, bias, weights, threats, psqt })
}

/// Stockfish mirrors its king to the right, not the left, and numbers the king buckets from the far rank. Its kings
/// share a plane and ours have one each, so a king's feature becomes two.
fn our_features(feature: usize) -> impl Iterator<Item = usize> {
    let (king_bucket, piece_square) = (feature / (PLANES * 64), feature % (PLANES * 64));
    let ours = (king_bucket ^ 28) * FEATURES_PER_BUCKET + (piece_square ^ 7);
    [ours, ours + 64].into_iter().take(if piece_square / 64 == PLANES - 1 { 2 } else { 1 })
}

fn read_stacks<R: BufRead, Stack>(
    file: &mut Sections<R>,
    hashes: &Hashes,
    read_stack: fn(&mut Sections<R>) -> io::Result<Stack>,
) -> io::Result<Vec<Stack>> {
    let stacks = (0..OUTPUT_BUCKETS).map(|_| {
        file.expect(hashes.architecture ^ hashes.transformer)?;
        read_stack(file)
    });
    let stacks = stacks.collect::<io::Result<_>>()?;
    file.expect_end().map(|()| stacks)
}
