//! Networks as files. `docs/formats.md` has the layouts.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::features::{FEATURES_PER_BUCKET, KingBuckets, OUTPUT_BUCKETS};
use super::multi_layer::{DenseLayers, L1, MultiLayerHead, SparseLayer};
use super::packed::PackedBlock;
use super::pairing::{paired, unpaired};
use super::pawn_pairs::PAWN_PAIR_FEATURES;
use super::single_layer::SingleLayerHead;
use super::threats::THREAT_FEATURES;
use super::{FeatureTransformer, Head, MAX_WIDTH, Network, ThreatInputs, Threats, stockfish_file};
use crate::platform::{self, Block, FileFormat, HugeSlice, take};

const FORMAT: FileFormat = FileFormat { magic: *b"ROOKNNUE", version: 3, name: "network" };
/// This size is above that of the widest network with a king bucket for every square.
const MAX_BYTES: u64 = 256 << 20;

impl Network {
    /// Ends the error for a file that is not ours.
    pub(super) const ACCEPTED_FILES: &str = "Rookery takes its own networks, Stockfish 19's (nn-1a298aa575a0.nnue) and Stockfish 17.1's large one (nn-1c0000000000.nnue)";

    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let bytes = include_bytes!(env!("EMBEDDED_NETWORK"));
            Arc::new(Network::decode(bytes).expect("the built-in network is sound"))
        });
        BUILT_IN.clone()
    }

    pub fn allows_width(width: usize) -> bool {
        (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(Block::LANES)
    }

    /// Reads one of our networks, or one of Stockfish's.
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut file = BufReader::new(platform::open_regular(path)?);
        let (length, start) = (file.get_ref().metadata()?.len(), file.fill_buf()?);
        if stockfish_file::is_stockfish_file(start) {
            stockfish_file::read(
                file,
                &path.canonicalize()?.file_name().unwrap_or_default().to_string_lossy(),
            )
        } else if start.starts_with(&FORMAT.magic) && length <= MAX_BYTES {
            // The weights are copied out of the whole file.
            platform::ensure_free_memory(2 * length as usize)?;
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            Self::decode(&bytes)
        } else {
            Err(io::Error::other(format!(
                "it is not a Rookery network or a Stockfish network of a known version; {}",
                Self::ACCEPTED_FILES
            )))
        }
    }

    /// The network's file, if it is of the newest format version. No other is written.
    pub fn encode(&self) -> Option<Vec<u8>> {
        let FeatureTransformer { king_buckets, bias, weights, threats, .. } = &self.transformer;
        let (Head::MultiLayer(head), Some(threats)) = (&self.head, threats) else { return None };
        if !self.transformer.has_own_pawn_pairs() {
            return None;
        }
        let width = self.transformer.width();
        let header = [width as u16, head.scale].map(u16::to_le_bytes);
        let rows = [&bias[..]].into_iter().chain(weights.chunks(bias.len()));
        let rows: Vec<_> = rows.flat_map(|row| block_bytes(&unpaired(row))).collect();
        let threats = block_bytes(bytemuck::cast_slice(&threats.weights));
        let stacks: Vec<_> =
            head.stacks.iter().flat_map(|(sparse, dense)| stack_bytes(sparse, dense, width)).collect();
        let origin = self.origin.as_bytes();
        Some(FORMAT.encode(&[header.as_flattened(), &king_buckets.0, &rows, &threats, &stacks, origin]))
    }

    pub(super) fn decode(bytes: &[u8]) -> io::Result<Self> {
        let mut reader = Reader::new(FORMAT.decode(bytes)?).ok_or_else(wrong_shape)?;
        let (transformer, head) = match FORMAT.version_of(bytes)? {
            1 => reader.single_layer(),
            version => reader.multi_layer(version > 2),
        }?;
        Ok(Self {
            transformer,
            head,
            origin: String::from_utf8_lossy(reader.rest).into_owned(),
            checksum: bytes.last_chunk().copied().map_or(0, u32::from_le_bytes),
        })
    }
}

fn block_bytes(blocks: &[Block]) -> Vec<u8> {
    blocks.iter().flat_map(|block| block.0).flat_map(i16::to_le_bytes).collect()
}

fn stack_bytes(sparse: &SparseLayer, dense: &DenseLayers, width: usize) -> Vec<u8> {
    let weights = (0..L1 * width).map(|index| sparse.weight(index / width, index % width) as u8);
    let floats: &[f32] = bytemuck::cast_slice(std::slice::from_ref(dense));
    weights.chain(floats.iter().flat_map(|float| float.to_le_bytes())).collect()
}

fn wrong_shape() -> io::Error {
    io::Error::other("its weights do not fit the shape that it states")
}

/// A file's header, and the bytes that have not been read yet.
struct Reader<'a> {
    width: usize,
    scale: u16,
    king_buckets: KingBuckets,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    fn new(mut rest: &'a [u8]) -> Option<Self> {
        let width = usize::from(u16::from_le_bytes(take(&mut rest)?));
        let scale = u16::from_le_bytes(take(&mut rest)?);
        let king_buckets = KingBuckets(take(&mut rest)?);
        let is_possible = Network::allows_width(width) && king_buckets.count() <= king_buckets.0.len();
        is_possible.then_some(Self { width, scale, king_buckets, rest })
    }

    fn single_layer(&mut self) -> io::Result<(FeatureTransformer, Head)> {
        let biases = self.bytes(4 * OUTPUT_BUCKETS)?.as_chunks().0;
        let biases = std::array::from_fn(|bucket| i32::from_le_bytes(biases[bucket]));
        let transformer = self.transformer(|stored, row| row.copy_from_slice(stored))?;
        let weights = self.rows(2 * OUTPUT_BUCKETS)?.collect();
        Ok((transformer, Head::SingleLayer(SingleLayerHead { scale: self.scale, weights, biases })))
    }

    fn multi_layer(&mut self, pawn_pairs: bool) -> io::Result<(FeatureTransformer, Head)> {
        // Each half of an accumulator has to be whole blocks.
        if !self.width.is_multiple_of(2 * Block::LANES) {
            return Err(wrong_shape());
        }
        let mut transformer = self.transformer(|stored, row| {
            row.iter_mut().zip(paired(stored)).for_each(|(to, from)| *to = from)
        })?;
        let features = THREAT_FEATURES + if pawn_pairs { PAWN_PAIR_FEATURES } else { 0 };
        // Two packed rows are as long as one of the others.
        let weights = HugeSlice::collect(self.rows(features / 2)?.map(PackedBlock))?;
        transformer.threats = Some(Threats { inputs: ThreatInputs::Targets { pawn_pairs }, weights });
        let stacks = (0..OUTPUT_BUCKETS).map(|_| self.stack()).collect::<io::Result<_>>()?;
        Ok((transformer, Head::MultiLayer(MultiLayerHead { scale: self.scale, stacks })))
    }

    /// `arrange` puts a row into the order of memory.
    fn transformer(&mut self, arrange: fn(&[Block], &mut [Block])) -> io::Result<FeatureTransformer> {
        let (blocks, features) = (self.width / Block::LANES, self.king_buckets.count() * FEATURES_PER_BUCKET);
        let mut stored = self.rows(1 + features)?;
        let (mut bias, mut weights) = (bytemuck::zeroed_vec(blocks), HugeSlice::zeroed(features * blocks)?);
        let mut buffer = Vec::new();
        for row in [&mut bias[..]].into_iter().chain(weights.chunks_mut(blocks)) {
            buffer.clear();
            buffer.extend(stored.by_ref().take(blocks));
            arrange(&buffer, row);
        }
        Ok(FeatureTransformer { king_buckets: self.king_buckets, bias, weights, threats: None, psqt: None })
    }

    fn stack(&mut self) -> io::Result<(SparseLayer, DenseLayers)> {
        let sparse = SparseLayer::new(bytemuck::cast_slice(self.bytes(L1 * self.width)?));
        let words = self.bytes(size_of::<DenseLayers>())?.as_chunks().0;
        let floats: Vec<_> = words.iter().copied().map(f32::from_le_bytes).collect();
        if !floats.iter().all(|float| float.is_finite()) {
            return Err(io::Error::other("one of its weights is not a finite number"));
        }
        Ok((sparse, bytemuck::cast_slice(&floats)[0]))
    }

    fn rows(&mut self, count: usize) -> io::Result<impl ExactSizeIterator<Item = Block> + use<'a>> {
        let blocks: &[[[u8; 2]; Block::LANES]] = bytemuck::cast_slice(self.bytes(2 * count * self.width)?);
        Ok(blocks.iter().map(|block| Block(block.map(i16::from_le_bytes))))
    }

    fn bytes(&mut self, count: usize) -> io::Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(wrong_shape)
    }
}
