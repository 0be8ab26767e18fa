//! Reading `--start`: a network, or a checkpoint that the single-layer trainer of earlier releases left.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use rookery::internal::eval::nnue::features::{FEATURES_PER_BUCKET, KingBuckets, OUTPUT_BUCKETS};
use rookery::internal::eval::nnue::single_layer::{OUTPUT_ONE, SingleLayerHead};
use rookery::internal::eval::nnue::{ACCUMULATOR_ONE, FeatureTransformer, Head, Network};
use rookery::internal::platform::{Block, FileFormat, HugeSlice, take};

use super::label::SCORE_PER_OUTPUT;
use crate::files;

const TRAIN_CHECKPOINT: FileFormat =
    FileFormat { magic: *b"ROOKTRAI", version: 1, name: "training checkpoint" };
/// The bytes of the run's settings, which only resuming it needed.
const SETTINGS_BYTES: usize = 5 * 8;
/// Each list of weights is followed by two of Adam's moments.
const COPIES: usize = 3;

pub fn read(path: &Path) -> Result<Network> {
    let mut magic = [0; 8];
    if File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_err()
        || magic != TRAIN_CHECKPOINT.magic
    {
        return files::read_network(path);
    }
    let network = fs::read(path)
        .and_then(|bytes| network_in(TRAIN_CHECKPOINT.decode(&bytes)?).ok_or_else(FileFormat::damaged));
    network.with_context(|| path.display().to_string())
}

/// The checkpoint has a tile for each block of neurons. A tile's rows are each king bucket's features, the
/// factoriser's, the bias, and two rows for each output bucket. The output's biases come last.
fn network_in(contents: &[u8]) -> Option<Network> {
    let mut rest = contents;
    let width = usize::from(u16::from_le_bytes(take(&mut rest)?));
    let king_buckets = KingBuckets(take(&mut rest)?);
    take::<SETTINGS_BYTES>(&mut rest)?;
    let samples = u64::from_le_bytes(take(&mut rest)?);
    let floats: Vec<_> = rest.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let (tiles, output_biases) = floats.split_last_chunk::<{ COPIES * OUTPUT_BUCKETS }>()?;

    let features = king_buckets.count() * FEATURES_PER_BUCKET;
    let bias_row = features + FEATURES_PER_BUCKET;
    let rows = bias_row + 1 + 2 * OUTPUT_BUCKETS;
    if !Network::allows_width(width) || tiles.len() != COPIES * rows * width {
        return None;
    }
    let tiles: Vec<_> = tiles.as_chunks::<{ Block::LANES }>().0.chunks(COPIES * rows).collect();
    let sum_of = |rows: &[usize], one: i16| -> Vec<Block> {
        let weight =
            |tile: &[[f32; Block::LANES]], lane: usize| rows.iter().map(|&row| tile[row][lane]).sum::<f32>();
        let quantised =
            |tile| std::array::from_fn(|lane| (weight(tile, lane) * f32::from(one)).round() as i16);
        tiles.iter().map(|&tile| Block(quantised(tile))).collect()
    };
    let weights: Vec<_> = (0..features)
        .flat_map(|row| sum_of(&[row, features + row % FEATURES_PER_BUCKET], ACCUMULATOR_ONE))
        .collect();
    let transformer = FeatureTransformer {
        king_buckets,
        bias: sum_of(&[bias_row], ACCUMULATOR_ONE),
        weights: HugeSlice::collect(weights.into_iter()).ok()?,
        threats: None,
        psqt: None,
    };
    let bias_one = f32::from(ACCUMULATOR_ONE * OUTPUT_ONE);
    let head = Head::SingleLayer(SingleLayerHead {
        scale: SCORE_PER_OUTPUT,
        weights: (bias_row + 1..rows).flat_map(|row| sum_of(&[row], OUTPUT_ONE)).collect(),
        biases: std::array::from_fn(|bucket| (output_biases[bucket] * bias_one).round() as i32),
    });
    let origin = format!("{samples} samples in a single-layer network");
    Some(Network { transformer, head, origin, checksum: crc32fast::hash(contents) })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The smallest checkpoint has 1.2 MB of floats, so this one is written out here, not kept as a file.
    #[test]
    fn a_train_checkpoint_of_version_1_gives_its_weights() {
        let (rows, file) = (3 * 768 + 17, tempfile::NamedTempFile::new().unwrap());
        let weight = |tile: usize, row: usize, lane: usize| (tile * 100 + row % 61 + lane) as f32 / 255.0;
        let mut floats = Vec::new();
        for tile in 0..2 {
            floats.extend((0..rows * 64).map(|index| weight(tile, index / 64, index % 64)));
            floats.extend(vec![9.0; 2 * rows * 64]);
        }
        floats.extend([[0.5; 8], [9.0; 8], [9.0; 8]].as_flattened());
        let king_buckets: [u8; 32] = std::array::from_fn(|square| u8::from(square >= 8));
        let floats: Vec<u8> = floats.into_iter().flat_map(f32::to_le_bytes).collect();
        let encode = |floats| {
            TRAIN_CHECKPOINT.encode(&[&[128, 0], &king_buckets, &[7; 40], &55_u64.to_le_bytes(), floats])
        };
        fs::write(file.path(), encode(&floats)).unwrap();

        let Network { transformer, head: Head::SingleLayer(head), origin, .. } = read(file.path()).unwrap()
        else {
            panic!("it has hidden layers")
        };
        assert_eq!(transformer.row(800)[1].0[5], 2 * 105 + 800 % 61 + (1536 + 32) % 61);
        assert_eq!(transformer.bias[0].0[2], 2 + 2304 % 61);
        // The second output row's second block has the weight 149 / 255.
        assert_eq!((head.weights.len(), head.weights[3].0[0], head.biases), (32, 37, [8160; 8]));
        assert!(origin.starts_with("55 samples"));

        fs::write(file.path(), encode(&floats[4..])).unwrap();
        assert!(format!("{:#}", read(file.path()).unwrap_err()).contains("damaged"));
    }
}
