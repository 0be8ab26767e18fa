use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rookery::internal::eval::nnue::Network;
use rookery::{Position, Variant};
use shakmaty::{Chess, Position as _};

use super::batch::Batch;
use super::checkpoint::Sources;
use super::inputs::THREAT_ROWS;
use super::label::SCORE_PER_OUTPUT;
use super::model::{Model, Settings};
use super::parameters::Step;
use super::selection::Sampler;
use super::stream::Source;
use super::{checkpoint, head};
use crate::data::{Chunk, Provenance, Record};
use crate::king_buckets;

/// Random games, labelled with the lead in pieces.
fn random_games(games: usize) -> Vec<Record> {
    let (mut rng, mut records) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
    for _ in 0..games {
        let mut position = Chess::default();
        for _ in 0..200 {
            let Some(&chess_move) = position.legal_moves().choose(&mut rng) else { break };
            position.play_unchecked(chess_move);
            let lead = position.us().count() as i32 - position.them().count() as i32;
            records.extend(Record::new(&position, 60 * lead));
        }
    }
    records
}

fn random_model(width: usize, buckets: &str) -> Model {
    Model::random(width, king_buckets::parse(buckets).unwrap(), &mut Xoshiro256PlusPlus::seed_from_u64(2))
}

fn train(model: &mut Model, batch: &Batch, steps: std::ops::Range<u64>) {
    let settings = Settings { sparsity_penalty: 0.003, backward_share: 0.4 };
    steps.for_each(|steps_taken| _ = model.learn(batch, settings, Step { rate: 0.003, steps_taken }));
}

fn values(network: &Network, records: &[Record]) -> Vec<i32> {
    let position = |record: &Record| Position::from_fen(&record.fen(), Variant::Standard).unwrap().0;
    records.iter().map(|record| network.evaluate(&position(record))).collect()
}

#[test]
fn the_feature_transformer_alone_can_bring_the_loss_down() {
    let mut model = random_model(256, "4");
    let batch = Batch::new(&random_games(8), &model.king_buckets);
    train(&mut model, &batch, 0..10);
    let (before, dense) = (model.loss(&batch), model.dense.values.clone());
    let sparse: Vec<_> = model.tiles.iter().map(|tile| tile.sparse.values.clone()).collect();
    for step in 10..60 {
        train(&mut model, &batch, step..step + 1);
        model.dense.values.clone_from(&dense);
        for (tile, sparse) in model.tiles.iter_mut().zip(&sparse) {
            tile.sparse.values.clone_from(sparse);
            tile.quantise();
        }
    }
    assert!(model.loss(&batch) < before / 5.0, "{before} {}", model.loss(&batch));
}

#[test]
fn the_threat_weights_alone_can_bring_the_loss_down() {
    let mut model = random_model(128, "1");
    let batch = Batch::new(&random_games(2), &model.king_buckets);
    let before = model.loss(&batch);
    for step in 0..40 {
        train(&mut model, &batch, step..step + 1);
        let mut fresh = random_model(128, "1");
        std::mem::swap(&mut fresh.tiles[0].threats, &mut model.tiles[0].threats);
        fresh.tiles[0].quantise();
        model = fresh;
    }
    assert!(model.loss(&batch) < before / 3.0, "{before} {}", model.loss(&batch));
}

#[test]
fn importance_sampling_keeps_the_gradient_and_every_large_derivative() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let derivatives: Vec<_> = (0..100_000).map(|_| rng.random_range(-0.5_f32..1.0).powi(3)).collect();
    let sampled = |share| {
        let mut sampler = Sampler::new(&derivatives, share);
        derivatives.iter().map(|&derivative| sampler.select(derivative)).collect::<Vec<_>>()
    };
    let selected = sampled(0.4);
    let ratio = selected.iter().flatten().sum::<f32>() / derivatives.iter().sum::<f32>();
    assert!((ratio - 1.0).abs() < 0.01, "{ratio}");
    assert!((25_000..=40_000).contains(&selected.iter().flatten().count()));
    assert!(derivatives.iter().zip(&selected).all(|(&all, &kept)| all < 0.6 || kept == Some(all)));
    assert!(sampled(1.0).into_iter().eq(derivatives.iter().copied().map(Some)));
}

#[test]
fn the_dense_gradient_agrees_with_finite_differences() {
    let layers = random_model(128, "1").dense.values[0];
    let sums = std::array::from_fn(|neuron| 650 * neuron as i32 - 4000);
    let mut backpropagation = head::Backpropagation::new(&layers);
    let pass = layers.forward(sums);
    backpropagation.add(&pass, head::loss(pass.output, 2.0).1);
    let gradient: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&backpropagation.gradient));
    for (index, &derivative) in gradient.iter().enumerate() {
        let [above, below] = [0.001, -0.001].map(|nudge| {
            let mut nudged = [layers];
            bytemuck::cast_slice_mut::<_, f32>(&mut nudged)[index] += nudge;
            head::loss(nudged[0].forward(sums).output, 2.0).0
        });
        assert!(((above - below) / 0.002 - derivative).abs() < 3e-4, "{index}: {derivative}");
    }
    assert!(gradient.iter().filter(|derivative| derivative.abs() > 3e-3).count() > 100);
}

#[test]
fn the_engine_computes_what_was_trained() {
    let (mut model, records) = (random_model(256, "8"), random_games(8));
    let batch = Batch::new(&records, &model.king_buckets);
    train(&mut model, &batch, 0..20);
    let network = model.to_network(10_000, String::new()).unwrap();
    let engine_loss = values(&network, &records).into_iter().zip(&records).map(|(value, record)| {
        let label = record.side_to_move().fold_wb(record.white_score(), -record.white_score());
        f64::from(head::loss(value as f32 / 10_000.0, f32::from(label) / f32::from(SCORE_PER_OUTPUT)).0)
    });
    assert!((engine_loss.sum::<f64>() / model.loss(&batch) - 1.0).abs() < 1e-3);
}

#[test]
fn a_wider_model_with_more_king_buckets_starts_with_a_network_s_values() {
    let (mut model, records) = (random_model(128, "4"), random_games(2));
    let batch = Batch::new(&records, &model.king_buckets);
    train(&mut model, &batch, 0..20);
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/version-1.nnue");
    // A single-layer network's activations are rounded more coarsely once they are pairwise.
    let starts =
        [(model.to_network(140, String::new()).unwrap(), 0), (Network::read(fixture.as_ref()).unwrap(), 15)];
    for (start, tolerance) in starts {
        let mut wider = random_model(384, "8");
        wider.start_from(&start, &mut Xoshiro256PlusPlus::seed_from_u64(3)).unwrap();
        let [old, new] =
            [start, wider.to_network(140, String::new()).unwrap()].map(|net| values(&net, &records));
        let error: i32 = old.iter().zip(&new).map(|(old, new)| (old - new).abs()).sum();
        assert!(error <= tolerance * old.len() as i32, "{error} in {}", old.len());
        assert!(old.iter().any(|value| value.abs() > 100));
    }
}

#[test]
fn a_network_without_pawn_pairs_keeps_its_values_when_it_gets_them() {
    let start =
        Network::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../networks/version-2.nnue").as_ref()).unwrap();
    let (mut model, records) = (random_model(512, "8"), random_games(2));
    model.start_from(&start, &mut Xoshiro256PlusPlus::seed_from_u64(3)).unwrap();
    let grown = model.to_network(super::multi_layer_scale(&start).unwrap(), String::new()).unwrap();
    assert_eq!(values(&grown, &records), values(&start, &records));
}

#[test]
fn king_buckets_can_be_divided_but_not_merged() {
    let counts = ["1", "2", "4", "8", "16"];
    for (place, old) in counts.into_iter().enumerate() {
        let start = random_model(128, old).to_network(140, String::new()).unwrap();
        let starts =
            |new| random_model(128, new).start_from(&start, &mut Xoshiro256PlusPlus::seed_from_u64(3));
        assert_eq!(counts.map(|new| starts(new).is_ok()), std::array::from_fn(|new| new >= place), "{old}");
    }
}

#[test]
fn a_resumed_pass_over_folders_goes_on_from_its_place() {
    let (folders, records) = ([(); 2].map(|()| tempfile::tempdir().unwrap()), random_games(1));
    for (seed, records) in (0..).zip(records[..9].chunks(3)) {
        let chunk =
            Chunk { provenance: Provenance { seed, ..Provenance::default() }, records: records.into() };
        chunk.save_in(folders[seed as usize % 2].path()).unwrap();
    }
    let folders = folders.each_ref().map(|folder| folder.path().to_owned());
    for taken in 0..20 {
        let mut source = Source::folders(&folders, taken as u64).unwrap();
        let streamed = (0..5).flat_map(|_| source.next_records().unwrap()).take(12);
        assert!(streamed.eq(records[..9].iter().copied().cycle().skip(taken).take(12)), "{taken}");
    }
}

#[test]
fn added_neurons_differ_from_their_originals_and_outlive_the_sparsity_penalty() {
    let mut model = random_model(128, "1");
    let batch = Batch::new(&random_games(2), &model.king_buckets);
    train(&mut model, &batch, 0..200);
    let (start, mut wider) = (model.to_network(140, String::new()).unwrap(), random_model(256, "1"));
    wider.start_from(&start, &mut Xoshiro256PlusPlus::seed_from_u64(3)).unwrap();
    // Equal outgoing weights would give equal gradients. Rounding alone leaves them at most one apart.
    let [first, second] =
        [0, 1].map(|tile| bytemuck::cast_slice::<_, i8>(&wider.tiles[tile].quantised_sparse));
    let apart = first.iter().zip(second).filter(|&(&a, &b)| a.abs_diff(b) > 1).count();
    assert!(apart > first.len() / 2, "{apart} of {}", first.len());

    let settings = Settings { sparsity_penalty: 0.003, backward_share: 0.4 };
    // At the rates of a warm-up, an outgoing weight that starts at zero is rounded to zero for a long time.
    (0..100).for_each(|steps_taken| _ = wider.learn(&batch, settings, Step { rate: 0.0002, steps_taken }));
    let [original, added] = [&wider.tiles[0], &wider.tiles[1]];
    assert!(added.density() > 0.8 * original.density(), "{} {}", added.density(), original.density());
}

#[test]
fn a_checkpoint_changes_nothing_about_the_steps_that_follow() {
    let (mut model, file) = (random_model(128, "2"), tempfile::NamedTempFile::new().unwrap());
    let batch = Batch::new(&random_games(2), &model.king_buckets);
    train(&mut model, &batch, 0..3);
    checkpoint::save(file.path(), &mut model, Sources::default(), 77).unwrap();
    let mut resumed = random_model(128, "2");
    assert_eq!(checkpoint::load(file.path(), &mut resumed, Sources::default()).unwrap(), 77);
    train(&mut model, &batch, 3..4);
    train(&mut resumed, &batch, 3..4);
    assert!(resumed.state(THREAT_ROWS) == model.state(THREAT_ROWS));
    let error = checkpoint::load(file.path(), &mut random_model(256, "2"), Sources::default()).unwrap_err();
    assert!(error.to_string().contains("another --width"));
    let error = checkpoint::load(file.path(), &mut resumed, Sources { start: 1, teacher: 0 }).unwrap_err();
    assert!(error.to_string().contains("another --start"));
}

/// The smallest checkpoint has 17 MB, so this one is written out here, not kept as a file.
#[test]
fn checkpoint_version_1_loads() {
    let floats =
        (0..667_032 + 3 * 9_472 * 128).map(|index| (index % 1000) as f32 / 1024.0).flat_map(f32::to_le_bytes);
    let header =
        [&b"ROOKDIST\x01\0\0\0\x80\0"[..], &[0; 32], &[7, 0, 0, 0, 9, 0, 0, 0], &55_u64.to_le_bytes()];
    let mut bytes: Vec<u8> = header.concat().into_iter().chain(floats).collect();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let (mut model, file) = (random_model(128, "1"), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(file.path(), bytes).unwrap();
    assert_eq!(checkpoint::load(file.path(), &mut model, Sources { start: 7, teacher: 9 }).unwrap(), 55);
    let tile = &model.tiles[0];
    let rows = [&tile.bucketed[0], &tile.factoriser, &tile.threats].map(|rows| rows.values[0][0]);
    let firsts = [rows[0], rows[1], rows[2], tile.sparse.values[0][0]];
    assert_eq!(firsts.map(|lanes| lanes.0[0] * 1024.0), [672.0, 584.0, 496.0, 128.0]);
    assert_eq!(model.dense.values[0].l1_biases[1], 1.0 / 1024.0);
    assert!(
        bytemuck::cast_slice::<_, f32>(&tile.threats.values[9_472..]).iter().all(|&weight| weight == 0.0)
    );
}
