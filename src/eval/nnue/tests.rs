use std::sync::Arc;

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::features::{FEATURES_PER_BUCKET, KingBuckets, OUTPUT_BUCKETS};
use super::kernels::Activations;
use super::multi_layer::{DenseLayers, L1, MultiLayerHead, SparseLayer};
use super::packed::PackedBlock;
use super::pairing::paired;
use super::pawn_pairs::PAWN_PAIR_FEATURES;
use super::single_layer::SingleLayerHead;
use super::threats::THREAT_FEATURES;
use super::{FeatureTransformer, Head, Network, ThreatInputs, Threats};
use crate::chess::{Position, random_games};
use crate::eval::classical::Weights;
use crate::eval::{Evaluation, Evaluator};
use crate::platform::{Backend, Block, Cpu, CpuTask, FileFormat, HugeSlice, Portable};

const VERSION_1: &[u8] = include_bytes!("../../../tests/fixtures/version-1.nnue");

fn random_blocks(count: usize, largest: i16, rng: &mut impl Rng) -> Vec<Block> {
    (0..count).map(|_| Block(std::array::from_fn(|_| rng.random_range(-largest..=largest)))).collect()
}

fn random_network(blocks: usize, king_buckets: u8, largest: i16) -> Network {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(3);
    let mut rows = |count| random_blocks(count * blocks, largest, rng);
    Network {
        transformer: FeatureTransformer {
            king_buckets: KingBuckets(std::array::from_fn(|square| square as u8 % king_buckets)),
            bias: rows(1),
            weights: HugeSlice::collect(rows(usize::from(king_buckets) * FEATURES_PER_BUCKET).into_iter())
                .unwrap(),
            threats: None,
            psqt: None,
        },
        head: Head::SingleLayer(SingleLayerHead {
            scale: 100,
            weights: rows(2 * OUTPUT_BUCKETS),
            biases: [-9000, 1, 2, 3, 4, 5, 6, 9000],
        }),
        origin: "Random numbers".into(),
        checksum: 0,
    }
}

fn random_multi_layer_network(blocks: usize, king_buckets: u8, largest: i16) -> Network {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(5);
    let stack = |_| {
        let weights: Vec<i8> = (0..L1 * blocks * Block::LANES).map(|_| rng.random()).collect();
        let floats: Vec<f32> =
            (0..size_of::<DenseLayers>() / 4).map(|_| rng.random_range(-0.5..0.5)).collect();
        (SparseLayer::new(&weights), bytemuck::cast_slice(&floats)[0])
    };
    let head =
        Head::MultiLayer(MultiLayerHead { scale: 100, stacks: (0..OUTPUT_BUCKETS).map(stack).collect() });
    let mut network = Network { head, ..random_network(blocks, king_buckets, largest) };
    let weights =
        random_blocks((THREAT_FEATURES + PAWN_PAIR_FEATURES) * blocks, largest.min(i8::MAX.into()), rng);
    let packed = weights.as_chunks().0.iter().copied().map(PackedBlock::new);
    let weights = HugeSlice::collect(packed).unwrap();
    network.transformer.threats =
        Some(Threats { inputs: ThreatInputs::Targets { pawn_pairs: true }, weights });
    network
}

#[test]
fn the_sparse_layer_gives_the_plain_sums_of_the_pairwise_products() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(6);
    let accumulators = [(); 2].map(|()| random_blocks(4, 400, rng));
    let weights: Vec<i8> = (0..L1 * 256).map(|_| rng.random()).collect();
    let products = accumulators.iter().flat_map(|accumulator| {
        let clipped = |neuron: usize| i32::from(accumulator[neuron / 64].0[neuron % 64]).clamp(0, 255);
        (0..128).map(move |neuron| clipped(neuron) * clipped(128 + neuron) / 512)
    });
    let sum = |row: &[i8]| products.clone().zip(row).map(|(input, &weight)| input * i32::from(weight)).sum();
    let mut activations: Box<Activations> = bytemuck::zeroed_box();
    let [own, other] = accumulators.each_ref().map(|accumulator| paired(accumulator).collect::<Vec<_>>());
    activations.compute(Portable, [&own, &other], 255);
    let expected: Vec<i32> = weights.chunks(256).map(sum).collect();
    assert_eq!(SparseLayer::<1>::new(&weights).apply(Portable, &activations, [[0; _]])[0], expected[..]);
}

/// Makes and unmakes random moves as a search does, and evaluates only some of the positions.
pub(super) struct RandomWalk<'a>(pub &'a Evaluation);

impl CpuTask for RandomWalk<'_> {
    type Output = ();

    fn run<C: Cpu>(self, cpu: C) {
        let (mut evaluator, mut rng) = (Evaluator::new(self.0), Xoshiro256PlusPlus::seed_from_u64(4));
        random_games::for_each_position(16, |root, _| {
            evaluator.restart(self.0);
            let mut path = vec![root.clone()];
            for _ in 0..12 {
                if let Some(last) = path.last_mut().filter(|last| !last.in_check() && rng.random_bool(0.1)) {
                    *last = last.after_null_move();
                }
                let position = &path[path.len() - 1];
                if rng.random_bool(0.5) {
                    evaluator.prepare(cpu, position);
                }
                if rng.random_bool(0.5) {
                    assert_eq!(evaluator.evaluate(cpu, position), self.0.of(position), "{position}");
                }
                let moves = position.legal_moves();
                let rare = moves
                    .iter()
                    .find(|mv| mv.is_castling() || mv.is_en_passant() || mv.promotion().is_some());
                if let Some(&mv) = rare.or(moves.choose(&mut rng)).filter(|_| rng.random_bool(0.7)) {
                    let child = position.after(mv);
                    evaluator.push(position, &child);
                    path.push(child);
                } else if path.len() > 1 {
                    evaluator.pop();
                    path.pop();
                }
            }
        });
    }
}

#[test]
fn incremental_updates_equal_a_full_refresh_on_every_back_end() {
    let with = |network| Evaluation { network: Some(Arc::new(network)), ..Evaluation::default() };
    let styled = Evaluation {
        weights: [Weights::built_in(), Arc::new(Weights::material_only())],
        ..Evaluation::default()
    };
    for evaluation in [
        styled,
        with(random_network(3, 5, 60)),
        with(random_network(1, 32, i16::MAX)),
        with(random_multi_layer_network(4, 5, 60)),
        with(random_multi_layer_network(2, 2, i16::MAX)),
    ] {
        Backend::available().into_iter().for_each(|backend| backend.run(RandomWalk(&evaluation)));
    }
}

#[test]
fn a_mirrored_position_has_the_same_value() {
    for network in [random_network(1, 3, 60), random_multi_layer_network(2, 3, 60)] {
        let value = |fen: &str| network.evaluate(&fen.parse::<Position>().unwrap());
        let original = value("1k6/2p5/3r4/4N3/8/3P4/8/6K1 w - -");
        assert_eq!(original, value("6k1/5p2/4r3/3N4/8/4P3/8/1K6 w - -"));
        assert_eq!(original, value("6k1/8/3p4/8/4n3/3R4/2P5/1K6 b - -"));
        assert_ne!(original, value("1k6/2p5/3r4/3N4/8/3P4/8/6K1 w - -"));
    }
}

#[test]
fn a_file_reads_back_and_damage_is_noticed() {
    let (network, start) = (random_multi_layer_network(2, 1, 60), Position::default());
    let bytes = network.encode().unwrap();
    let read = Network::decode(&bytes).unwrap();
    assert_eq!((read.evaluate(&start), read.encode().unwrap()), (network.evaluate(&start), bytes.clone()));
    for bytes in [VERSION_1.to_vec(), bytes] {
        for index in (0..100).chain((100..bytes.len()).step_by(997 * (1 + bytes.len() / 500_000))) {
            let mut damaged = bytes.clone();
            damaged[index] ^= 2;
            assert!(
                Network::decode(&damaged).is_err() && Network::decode(&bytes[..index]).is_err(),
                "{index}"
            );
        }
    }
}

#[test]
fn a_sound_file_of_an_impossible_shape_is_refused() {
    let bytes = VERSION_1;
    for (place, byte) in [(0, 0), (0, 63), (0, 128), (1, 255), (4, 1), (4, 255)] {
        let mut contents = bytes[12..bytes.len() - 4].to_vec();
        contents[place] = byte;
        let sealed = FileFormat { magic: *b"ROOKNNUE", version: 1, name: "" }.encode(&[&contents]);
        assert!(Network::decode(&sealed).unwrap_err().to_string().contains("shape"), "{place} {byte}");
    }
}
