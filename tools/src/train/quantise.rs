//! Quantisation: converting between the trainer's floats and the engine's integers.

use anyhow::{Result, bail};
use rookery::eval::nnue::features::FEATURES_PER_BUCKET;
use rookery::eval::nnue::single_layer::{OUTPUT_ONE, SingleLayerHead};
use rookery::eval::nnue::{ACCUMULATOR_ONE, FeatureTransformer, Head, Network};
use rookery::platform::{Block, HugeSlice};

use super::model::Model;
use super::tile::{Parts, Row, Work};

const OUTPUT_BIAS_ONE: f32 = ACCUMULATOR_ONE as f32 * OUTPUT_ONE as f32;

impl Model {
    pub fn quantise(&mut self, scale: u16, origin: String) -> std::io::Result<Network> {
        let (mut biases, mut inputs, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for tile in &mut self.tiles {
            let parts = Parts::of(&mut tile.parameters);
            biases.push(&*parts.bias);
            inputs.push(&tile.merged[..]);
            outputs.push(&*parts.outputs);
        }
        Ok(Network {
            transformer: FeatureTransformer {
                threats: None,
                psqt: None,
                king_buckets: self.king_buckets,
                bias: joined(&biases, ACCUMULATOR_ONE),
                weights: HugeSlice::collect(joined(&inputs, ACCUMULATOR_ONE).into_iter())?,
            },
            head: Head::SingleLayer(SingleLayerHead {
                scale,
                weights: joined(&outputs, OUTPUT_ONE),
                biases: self.output_biases.map(|bias| (bias * OUTPUT_BIAS_ONE).round() as i32),
            }),
            origin,
            checksum: 0,
        })
    }

    /// The factoriser becomes the midpoint of the king buckets' weights, which leaves both within their limits.
    pub fn from_network(network: &Network) -> Result<Self> {
        let Network { transformer, head: Head::SingleLayer(head), .. } = network else {
            bail!("--start must be a single-layer network; `distil` trains those with hidden layers")
        };
        let mut model = Self::zeroed(transformer.width(), transformer.king_buckets);
        let tiles = model.tiles.len();
        for (index, tile) in model.tiles.iter_mut().enumerate() {
            let take = |rows: &mut [Row], blocks: &[Block], one: i16| {
                for (row, block) in rows.iter_mut().zip(blocks[index..].iter().step_by(tiles)) {
                    *row = Row(block.0.map(|weight| f32::from(weight) / f32::from(one)));
                }
            };
            let Parts { bucketed, factoriser, bias, outputs } = Parts::of(&mut tile.parameters);
            take(bucketed, &transformer.weights, ACCUMULATOR_ONE);
            take(bias, &transformer.bias, ACCUMULATOR_ONE);
            take(outputs, &head.weights, OUTPUT_ONE);
            let (bucketed, factoriser): (&mut [f32], &mut [f32]) =
                (bytemuck::cast_slice_mut(bucketed), bytemuck::cast_slice_mut(factoriser));
            for (place, factoriser) in factoriser.iter_mut().enumerate() {
                let places = (place..bucketed.len()).step_by(FEATURES_PER_BUCKET * Block::LANES);
                let weights = || places.clone().map(|place| bucketed[place]);
                *factoriser = weights().fold(f32::MAX, f32::min).midpoint(weights().fold(f32::MIN, f32::max));
                places.for_each(|place| bucketed[place] -= *factoriser);
            }
        }
        model.output_biases = head.biases.map(|bias| bias as f32 / OUTPUT_BIAS_ONE);
        model.perform(Work::Merge);
        Ok(model)
    }
}

/// Puts each row's parts from all the tiles side by side.
fn joined(tiles: &[&[Row]], one: i16) -> Vec<Block> {
    let rows = (0..tiles[0].len()).flat_map(|row| tiles.iter().map(move |tile| tile[row]));
    rows.map(|row| Block(row.0.map(|weight| (weight * f32::from(one)).round() as i16))).collect()
}
