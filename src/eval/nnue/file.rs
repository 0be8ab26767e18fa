//! Networks as files. `docs/network.md` has the layout.

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::Network;
use super::inputs::{KingBuckets, OUTPUT_BUCKETS, ROWS_PER_ZONE};
use crate::platform::{self, Block, Envelope, HugeSlice, take};

pub const WIDEST: usize = 4096;

const ENVELOPE: Envelope = Envelope { magic: *b"ROOKNNUE", version: 1, name: "network" };
/// Above the widest network with a zone for every square.
const MOST_BYTES: usize = 256 << 20;

impl Network {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let bytes = include_bytes!(env!("EMBEDDED_NETWORK"));
            Arc::new(Network::decode(bytes).expect("the built-in network is sound"))
        });
        BUILT_IN.clone()
    }

    pub fn allows_width(width: usize) -> bool {
        (1..=WIDEST).contains(&width) && width.is_multiple_of(Block::LANES)
    }

    pub fn read(path: &Path) -> io::Result<Self> {
        let bytes = platform::map_file(path)?;
        if bytes.len() > MOST_BYTES { Err(ENVELOPE.foreign()) } else { Self::decode(&bytes) }
    }

    pub fn encode(&self) -> Vec<u8> {
        let blocks =
            [&self.hidden_bias[..], &self.hidden_weights, &self.output_weights].into_iter().flatten();
        let weights: Vec<_> = blocks.map(|block| block.0.map(i16::to_le_bytes)).collect();
        ENVELOPE.seal(&[
            &(self.width() as u16).to_le_bytes(),
            &self.scale.to_le_bytes(),
            &self.zones.0,
            self.output_biases.map(i32::to_le_bytes).as_flattened(),
            bytemuck::cast_slice(&weights),
            self.origin.as_bytes(),
        ])
    }

    pub(super) fn decode(bytes: &[u8]) -> io::Result<Self> {
        let contents = ENVELOPE.open(bytes)?;
        let checksum = bytes.last_chunk().copied().map_or(0, u32::from_le_bytes);
        let misshapen = || io::Error::other("its weights do not fit the shape that it states");
        let (header, mut rest) = Header::parse(contents).ok_or_else(misshapen)?;
        let mut rows = |count: usize| {
            let bytes = rest.split_off(..2 * count * header.width).ok_or_else(misshapen)?;
            let blocks: &[[[u8; 2]; Block::LANES]] = bytemuck::cast_slice(bytes);
            io::Result::Ok(blocks.iter().map(|block| Block(block.map(i16::from_le_bytes))))
        };
        Ok(Self {
            zones: header.zones,
            scale: header.scale,
            hidden_bias: rows(1)?.collect(),
            hidden_weights: HugeSlice::collect(rows(header.zones.count() * ROWS_PER_ZONE)?)?,
            output_weights: rows(2 * OUTPUT_BUCKETS)?.collect(),
            output_biases: header.output_biases,
            origin: String::from_utf8_lossy(rest).into_owned(),
            checksum,
        })
    }
}

/// What comes before the rows.
struct Header {
    width: usize,
    scale: u16,
    zones: KingBuckets,
    output_biases: [i32; OUTPUT_BUCKETS],
}

impl Header {
    fn parse(mut rest: &[u8]) -> Option<(Self, &[u8])> {
        let width = usize::from(u16::from_le_bytes(take(&mut rest)?));
        let scale = u16::from_le_bytes(take(&mut rest)?);
        let zones = KingBuckets(take(&mut rest)?);
        let biases: [[u8; 4]; OUTPUT_BUCKETS] = bytemuck::cast(take::<{ 4 * OUTPUT_BUCKETS }>(&mut rest)?);
        let is_possible = Network::allows_width(width) && zones.count() <= zones.0.len();
        is_possible
            .then_some((Self { width, scale, zones, output_biases: biases.map(i32::from_le_bytes) }, rest))
    }
}
