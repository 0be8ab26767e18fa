//! Between the trainer's floats and the engine's whole numbers.

use rookery::eval::nnue::inputs::ROWS_PER_ZONE;
use rookery::eval::nnue::{HIDDEN_ONE, Network, OUTPUT_ONE};
use rookery::platform::{Block, HugeSlice};

use super::model::Model;
use super::tile::{Parts, Row, Work};

const OUTPUT_BIAS_ONE: f32 = HIDDEN_ONE as f32 * OUTPUT_ONE as f32;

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
            zones: self.zones,
            scale,
            hidden_bias: joined(&biases, HIDDEN_ONE),
            hidden_weights: HugeSlice::collect(joined(&inputs, HIDDEN_ONE).into_iter())?,
            output_weights: joined(&outputs, OUTPUT_ONE),
            output_biases: self.output_biases.map(|bias| (bias * OUTPUT_BIAS_ONE).round() as i32),
            origin,
            checksum: 0,
        })
    }

    /// The shared weights become the midpoint of the zones', which leaves both within their limits.
    pub fn from_network(network: &Network) -> Self {
        let mut model = Self::zeroed(network.width(), network.zones);
        let tiles = model.tiles.len();
        for (index, tile) in model.tiles.iter_mut().enumerate() {
            let take = |rows: &mut [Row], blocks: &[Block], one: i16| {
                for (row, block) in rows.iter_mut().zip(blocks[index..].iter().step_by(tiles)) {
                    *row = Row(block.0.map(|weight| f32::from(weight) / f32::from(one)));
                }
            };
            let Parts { zoned, shared, bias, outputs } = Parts::of(&mut tile.parameters);
            take(zoned, &network.hidden_weights, HIDDEN_ONE);
            take(bias, &network.hidden_bias, HIDDEN_ONE);
            take(outputs, &network.output_weights, OUTPUT_ONE);
            let (zoned, shared): (&mut [f32], &mut [f32]) =
                (bytemuck::cast_slice_mut(zoned), bytemuck::cast_slice_mut(shared));
            for (place, shared) in shared.iter_mut().enumerate() {
                let places = (place..zoned.len()).step_by(ROWS_PER_ZONE * Block::LANES);
                let weights = || places.clone().map(|place| zoned[place]);
                *shared = weights().fold(f32::MAX, f32::min).midpoint(weights().fold(f32::MIN, f32::max));
                places.for_each(|place| zoned[place] -= *shared);
            }
        }
        model.output_biases = network.output_biases.map(|bias| bias as f32 / OUTPUT_BIAS_ONE);
        model.perform(Work::Merge);
        model
    }
}

/// Puts each row's parts from all the tiles side by side.
fn joined(tiles: &[&[Row]], one: i16) -> Vec<Block> {
    let rows = (0..tiles[0].len()).flat_map(|row| tiles.iter().map(move |tile| tile[row]));
    rows.map(|row| Block(row.0.map(|weight| (weight * f32::from(one)).round() as i16))).collect()
}
