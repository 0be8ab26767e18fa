use std::sync::Arc;

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::Network;
use super::inputs::{KingBuckets, OUTPUT_BUCKETS, ROWS_PER_ZONE};
use crate::chess::{Position, random_games};
use crate::eval::classical::Weights;
use crate::eval::{Evaluation, Evaluator};
use crate::platform::{Backend, Block, Cpu, CpuTask, Envelope, HugeSlice};

fn random_network(blocks: usize, zones: u8, largest: i16) -> Network {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut rows = |count| {
        let block = |_| Block(std::array::from_fn(|_| rng.random_range(-largest..=largest)));
        (0..count * blocks).map(block).collect::<Vec<_>>()
    };
    Network {
        zones: KingBuckets(std::array::from_fn(|square| square as u8 % zones)),
        scale: 100,
        hidden_bias: rows(1),
        hidden_weights: HugeSlice::collect(rows(usize::from(zones) * ROWS_PER_ZONE).into_iter()).unwrap(),
        output_weights: rows(2 * OUTPUT_BUCKETS),
        output_biases: [-9000, 1, 2, 3, 4, 5, 6, 9000],
        origin: "Random numbers".into(),
        checksum: 0,
    }
}

/// Wanders up and down the tree as a search does, evaluating only now and then.
struct Wander<'a>(&'a Evaluation);

impl CpuTask for Wander<'_> {
    type Output = ();

    fn run<C: Cpu>(self, cpu: C) {
        let (mut evaluator, mut rng) = (Evaluator::new(self.0), Xoshiro256PlusPlus::seed_from_u64(4));
        random_games::for_each_position(16, |root, _| {
            evaluator.restart(self.0);
            let mut path = vec![root.clone()];
            for _ in 0..12 {
                let position = &path[path.len() - 1];
                if rng.random_bool(0.5) {
                    assert_eq!(evaluator.evaluate(cpu, position), self.0.of(position), "{position}");
                }
                let moves = position.legal_moves();
                let rare = moves
                    .iter()
                    .find(|mv| mv.is_castling() || mv.is_en_passant() || mv.promotion().is_some());
                if let Some(&mv) = rare.or(moves.choose(&mut rng)).filter(|_| rng.random_bool(0.7)) {
                    let child = position.after(mv);
                    evaluator.push(position, mv, &child);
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
fn updates_give_what_a_sum_from_scratch_does_on_every_back_end() {
    let with = |network| Evaluation { network: Some(Arc::new(network)), ..Evaluation::default() };
    let styled = Evaluation {
        weights: [Weights::built_in(), Arc::new(Weights::material_only())],
        ..Evaluation::default()
    };
    for evaluation in [styled, with(random_network(3, 5, 60)), with(random_network(1, 32, i16::MAX))] {
        Backend::available().into_iter().for_each(|backend| backend.run(Wander(&evaluation)));
    }
}

#[test]
fn a_mirrored_position_has_the_same_value() {
    let network = random_network(1, 3, 60);
    let value = |fen: &str| network.evaluate(&fen.parse::<Position>().unwrap());
    assert_eq!(value("1k6/2p5/8/8/8/5N2/8/6K1 w - -"), value("6k1/5p2/8/8/8/2N5/8/1K6 w - -"));
    assert_ne!(value("1k6/2p5/8/8/8/5N2/8/6K1 w - -"), value("1k6/2p5/8/8/8/2N5/8/6K1 w - -"));
}

#[test]
fn a_file_reads_back_and_damage_is_noticed() {
    let bytes = random_network(1, 1, 500).encode();
    assert_eq!(Network::decode(&bytes).unwrap().encode(), bytes);
    for index in (0..100).chain((100..bytes.len()).step_by(997)) {
        let mut damaged = bytes.clone();
        damaged[index] ^= 2;
        assert!(Network::decode(&damaged).is_err() && Network::decode(&bytes[..index]).is_err(), "{index}");
    }
}

#[test]
fn a_sound_file_of_an_impossible_shape_is_refused() {
    let bytes = random_network(1, 1, 500).encode();
    for (place, byte) in [(0, 0), (0, 63), (0, 128), (1, 255), (4, 1), (4, 255)] {
        let mut contents = bytes[12..bytes.len() - 4].to_vec();
        contents[place] = byte;
        let sealed = Envelope { magic: *b"ROOKNNUE", version: 1, name: "" }.seal(&[&contents]);
        assert!(Network::decode(&sealed).unwrap_err().to_string().contains("shape"), "{place} {byte}");
    }
}
