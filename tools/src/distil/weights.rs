//! Initialising a model, at random or from a network, and exporting it as a network.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rookery::internal::eval::nnue::features::{FEATURES_PER_BUCKET, KingBuckets};
use rookery::internal::eval::nnue::multi_layer::{
    DenseLayers, L1, L1_WEIGHT_ONE, MultiLayerHead, SparseLayer,
};
use rookery::internal::eval::nnue::pairing::{paired, unpaired};
use rookery::internal::eval::nnue::single_layer::{OUTPUT_ONE, SingleLayerHead};
use rookery::internal::eval::nnue::{
    ACCUMULATOR_ONE, FeatureTransformer, Head, Network, ThreatInputs, Threats,
};
use rookery::internal::platform::{Block, HugeSlice};

use super::inputs::THREAT_ROWS;
use super::label::SCORE_PER_OUTPUT;
use super::model::Model;
use super::tile::{Lanes, PAIRS, Row, Tile};

/// Random weights lie within these. A typical position's neurons then start between the clipping points.
const FEATURE_WEIGHT: f32 = 0.06;
const SPARSE_WEIGHT: f32 = 0.15;
const DENSE_WEIGHT: f32 = 0.2;
const BIAS: f32 = 0.2;
/// Two neurons that start as copies of one are pushed this far apart, or they would learn alike for ever.
const SYMMETRY_NOISE: f32 = 0.01;
/// For the same reason, each copy of a split neuron gets half of an outgoing weight, plus or minus up to this amount.
const SPLIT_NOISE: f32 = 0.1;

impl Model {
    /// All output buckets start alike, so that neurons come to mean the same in each.
    pub fn random(width: usize, king_buckets: KingBuckets, rng: &mut impl Rng) -> Self {
        let mut model = Self::zeroed(width, king_buckets);
        for tile in &mut model.tiles {
            randomise(tile.factoriser.floats(), FEATURE_WEIGHT, rng);
            tile.bias.floats().fill(BIAS);
            randomise(tile.sparse.floats(), SPARSE_WEIGHT, rng);
            for set in 2..tile.sparse.values.len() {
                tile.sparse.values[set] = tile.sparse.values[set % 2];
            }
            tile.quantise();
        }
        randomise(model.dense.floats(), DENSE_WEIGHT, rng);
        let layers = DenseLayers { l1_biases: [BIAS; _], l2_biases: [BIAS; _], ..model.dense.values[0] };
        model.dense.values.fill(layers);
        model
    }

    /// A network with hidden layers, in its own shape.
    pub fn of(network: &Network) -> Result<Self> {
        let mut model = Self::zeroed(network.transformer.width(), network.transformer.king_buckets);
        model.start_from(network, &mut Xoshiro256PlusPlus::seed_from_u64(0))?;
        Ok(model)
    }

    /// Makes the model compute what `start` does. It may be wider and have more king buckets.
    pub fn start_from(&mut self, start: &Network, rng: &mut impl Rng) -> Result<()> {
        let blocks = start.transformer.bias.len();
        // A neuron's SCReLU is the pairwise product of two copies of it.
        let (used, partner_offset) = match start.head {
            Head::SingleLayer(_) => (blocks, 0),
            Head::MultiLayer(_) => (blocks / 2, blocks / 2),
            Head::Stockfish(_) => {
                bail!("--start must be a Rookery network: ours hold no other engine's weights")
            }
        };
        ensure!(used <= self.tiles.len(), "this --start needs a --width of at least {}", used * 2 * PAIRS);
        let overlaps: HashSet<_> = self.king_buckets.0.iter().zip(start.transformer.king_buckets.0).collect();
        ensure!(
            overlaps.len() == self.king_buckets.count(),
            "these --king-buckets would merge some of the {} of --start",
            start.transformer.king_buckets.count()
        );
        for (tile, source) in self.tiles.iter_mut().zip((0..used).cycle()) {
            copy_features(tile, &self.king_buckets, start, [source, source + partner_offset]);
        }
        match &start.head {
            Head::SingleLayer(head) => self.copy_single_layer(head, used, rng),
            Head::MultiLayer(head) => self.copy_multi_layer(head, used),
            Head::Stockfish(_) => {}
        }
        for copy in used..self.tiles.len() {
            let [original, copy] = self.tiles.get_disjoint_mut([copy % used, copy])?;
            split_outgoing_weights(original, copy, rng);
        }
        self.tiles.iter_mut().for_each(Tile::quantise);
        Ok(())
    }

    /// The old output becomes the sparse layer's first neuron, and passes through the skip connection.
    fn copy_single_layer(&mut self, head: &SingleLayerHead, used: usize, rng: &mut impl Rng) {
        for (index, tile) in self.tiles[..used].iter_mut().enumerate() {
            for (set, weights) in tile.sparse.values.iter_mut().enumerate() {
                weights[0] = lanes(head.weights[set * used + index], OUTPUT_ONE);
            }
        }
        for [first, second] in self.tiles.iter_mut().flat_map(|tile| &mut tile.factoriser.values) {
            for (first, second) in first.0.iter_mut().zip(&mut second.0) {
                let noise = rng.random_range(-SYMMETRY_NOISE..SYMMETRY_NOISE);
                (*first, *second) = (*first + noise, *second - noise);
            }
        }
        for (layers, bias) in self.dense.values.iter_mut().zip(head.biases) {
            layers.l1_biases[0] = bias as f32 / f32::from(ACCUMULATOR_ONE * OUTPUT_ONE);
            (layers.l1_output_weights, layers.output_bias) = ([0.0; _], 0.0);
            (layers.activated_output_weights, layers.l2_output_weights) = ([0.0; _], [0.0; _]);
            layers.l1_output_weights[0] = f32::from(head.scale) / f32::from(SCORE_PER_OUTPUT);
        }
    }

    fn copy_multi_layer(&mut self, head: &MultiLayerHead, used: usize) {
        for (index, tile) in self.tiles[..used].iter_mut().enumerate() {
            for (set, weights) in tile.sparse.values.iter_mut().enumerate() {
                let (layer, first) = (&head.stacks[set / 2].0, (set % 2 * used + index) * PAIRS);
                let weight = |neuron, pair| f32::from(layer.weight(neuron, first + pair)) / L1_WEIGHT_ONE;
                *weights =
                    std::array::from_fn(|neuron| Lanes(std::array::from_fn(|pair| weight(neuron, pair))));
            }
        }
        self.dense.values = head.stacks.iter().map(|(_, layers)| *layers).collect();
    }

    pub fn to_network(&self, scale: u16, origin: String) -> Result<Network> {
        let features = 0..self.king_buckets.count() * FEATURES_PER_BUCKET;
        let weights: Vec<_> =
            features.flat_map(|feature| self.row(|tile| tile.quantised_rows[feature])).collect();
        let threat_weights: Vec<_> = (0..THREAT_ROWS)
            .flat_map(|feature| self.tiles.iter().map(move |tile| tile.quantised_threats[feature]))
            .collect();
        let transformer = FeatureTransformer {
            king_buckets: self.king_buckets,
            bias: self.row(|tile| tile.quantised_bias),
            weights: HugeSlice::collect(weights.into_iter())?,
            threats: Some(Threats {
                inputs: ThreatInputs::Targets { pawn_pairs: true },
                weights: HugeSlice::collect(threat_weights.into_iter())?,
            }),
            psqt: None,
        };
        let stacks =
            self.dense.values.iter().enumerate().map(|(bucket, &layers)| (self.sparse_layer(bucket), layers));
        Ok(Network {
            transformer,
            head: Head::MultiLayer(MultiLayerHead { scale, stacks: stacks.collect() }),
            origin,
            checksum: 0,
        })
    }

    /// Joins the tiles' parts of a row, in the order of the engine's memory.
    fn row(&self, part: impl Fn(&Tile) -> [Block; 2]) -> Vec<Block> {
        self.tiles.iter().flat_map(|tile| paired(&part(tile)).collect::<Vec<_>>()).collect()
    }

    fn sparse_layer(&self, output_bucket: usize) -> SparseLayer {
        let mut weights = Vec::new();
        for neuron in 0..L1 {
            for set in [2 * output_bucket, 2 * output_bucket + 1] {
                let groups = self.tiles.iter().flat_map(|tile| &tile.quantised_sparse[set]);
                weights.extend(groups.flat_map(|group| group[neuron]));
            }
        }
        SparseLayer::new(&weights)
    }
}

/// Widening by Net2Net: a copy of a neuron takes over part of each of its outgoing weights, which leaves the output
/// as it was. New neurons with outgoing weights of zero would feel only the sparsity penalty, and die of it.
fn split_outgoing_weights(original: &mut Tile, copy: &mut Tile, rng: &mut impl Rng) {
    for (kept, given) in original.sparse.floats().iter_mut().zip(copy.sparse.floats()) {
        let share = *kept / 2.0 + rng.random_range(-SPLIT_NOISE..SPLIT_NOISE);
        // A whole number of quantisation steps, so that the two rounded weights add up to the old one.
        *given = (share * L1_WEIGHT_ONE).round() / L1_WEIGHT_ONE;
        *kept -= *given;
    }
}

fn randomise(weights: &mut [f32], limit: f32, rng: &mut impl Rng) {
    weights.fill_with(|| rng.random_range(-limit..limit));
}

fn lanes(block: Block, one: i16) -> Lanes {
    Lanes(block.0.map(|weight| f32::from(weight) / f32::from(one)))
}

/// Copies two `blocks` of each row. The factoriser becomes the midpoint of the king buckets' weights, which
/// leaves both within their limits.
fn copy_features(
    tile: &mut Tile,
    king_buckets: &KingBuckets,
    Network { transformer: start, head, .. }: &Network,
    blocks: [usize; 2],
) {
    let row_of = |row: &[Block]| -> Row {
        let row = if matches!(head, Head::SingleLayer(_)) { row.to_vec() } else { unpaired(row) };
        blocks.map(|block| lanes(row[block], ACCUMULATOR_ONE))
    };
    tile.bias.values[0] = row_of(&start.bias);
    for (&own, &theirs) in king_buckets.0.iter().zip(&start.king_buckets.0) {
        for (feature, row) in tile.bucketed[usize::from(own)].values.iter_mut().enumerate() {
            *row = row_of(start.row(usize::from(theirs) * FEATURES_PER_BUCKET + feature));
        }
    }
    if let Some(Threats { weights, .. }) = &start.threats {
        for (row, theirs) in tile.threats.values.iter_mut().zip(weights.chunks(start.bias.len() / 2)) {
            *row = theirs[blocks[0]].unpacked().map(|block| lanes(block, ACCUMULATOR_ONE));
        }
    }
    let mut buckets: Vec<_> = tile.bucketed.iter_mut().map(|bucket| bucket.floats()).collect();
    for (place, shared) in tile.factoriser.floats().iter_mut().enumerate() {
        let weights = || buckets.iter().map(|bucket| bucket[place]);
        *shared = weights().fold(f32::MAX, f32::min).midpoint(weights().fold(f32::MIN, f32::max));
        buckets.iter_mut().for_each(|bucket| bucket[place] -= *shared);
    }
}
