use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rookery::{Position, Variant};

use super::checkpoint;
use super::model::Model;
use super::tile::{Parts, Work};
use crate::data::Record;
use crate::king_buckets;
use crate::sample::Sample;
use crate::sample::tests::random_games;

/// A model some steps into training, so that its king buckets and output buckets differ.
fn trained(records: &[Record], steps: u64) -> (Model, Vec<Sample>) {
    let mut model =
        Model::random(128, king_buckets::parse("4").unwrap(), &mut Xoshiro256PlusPlus::seed_from_u64(2));
    let samples: Vec<_> =
        records.iter().map(|record| Sample::new(record, &model.king_buckets, 0.0)).collect();
    for step in 0..steps {
        model.learn(&samples);
        model.step(0.005, step);
    }
    (model, samples)
}

#[test]
fn the_loss_falls() {
    let [before, after] = [0, 40].map(|steps| {
        let (mut model, samples) = trained(&random_games(5), steps);
        model.loss(&samples)
    });
    assert!(after < before / 20.0, "{before} {after}");
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    let (mut model, samples) = trained(&random_games(3), 3);
    model.learn(&samples);
    let derivative = |model: &mut Model, nudge: &dyn Fn(&mut Model, f32)| {
        let [above, below, _] = [0.004, -0.008, 0.004].map(|amount| {
            nudge(model, amount);
            model.perform(Work::Merge);
            model.loss(&samples)
        });
        ((above - below) / 0.008) as f32
    };
    let check =
        |found: f32, expected: f32| assert!((found / expected - 1.0).abs() < 0.03, "{found} {expected}");
    // In each part of each tile the steepest parameter, where rounding matters least.
    for tile in 0..model.tiles.len() {
        let Parts { bucketed, factoriser, bias, outputs } = Parts::of(&mut model.tiles[tile].gradient);
        let mut start = 0;
        for part in
            [bucketed, factoriser, bias, outputs].map(|rows| bytemuck::cast_slice::<_, f32>(rows).to_vec())
        {
            let steepest = (0..part.len()).max_by(|&a, &b| part[a].abs().total_cmp(&part[b].abs())).unwrap();
            let nudge = |model: &mut Model, amount| model.state()[3 * tile][start + steepest] += amount;
            check(part[steepest], derivative(&mut model, &nudge));
            start += part.len();
        }
    }
    check(
        model.output_bias_gradient[7],
        derivative(&mut model, &|model, amount| model.output_biases[7] += amount),
    );
}

#[test]
fn the_engine_gives_the_model_s_values_and_the_model_can_be_had_back() {
    let records = random_games(5);
    let (mut model, samples) = trained(&records, 20);
    let network = model.quantise(240, String::new()).unwrap();
    let [before, after] =
        [model, Model::from_network(&network).unwrap()].map(|mut model| model.outputs(&samples));
    let mut total_error = 0.0;
    for (index, record) in records.iter().enumerate() {
        let (position, _) = Position::from_fen(&record.fen(), Variant::Standard).unwrap();
        let value = network.evaluate(&position) as f32;
        assert!((value - 240.0 * after[index]).abs() < 1.1, "{position}: {value} {}", after[index]);
        total_error += (value - 240.0 * before[index]).abs();
    }
    assert!(total_error / (records.len() as f32) < 6.0, "{total_error}");
    assert!(before.iter().any(|output| output.abs() > 1.0));
}

#[test]
fn a_blend_goes_from_one_model_to_the_other_as_the_share_grows() {
    let records = random_games(2);
    let (mut other, samples) = trained(&records, 1);
    let [none, half, whole] = [0.0, 0.5, 1.0].map(|share| {
        let mut model = trained(&records, 30).0;
        model.blend(&other, share);
        model.loss(&samples)
    });
    assert_eq!(none, trained(&records, 30).0.loss(&samples));
    assert!(none < half && half < whole, "{none} {half} {whole}");
    assert!((whole / other.loss(&samples) - 1.0).abs() < 1e-4);
}

#[test]
fn a_checkpoint_changes_nothing_about_the_steps_that_follow() {
    let (records, file) = (random_games(2), tempfile::NamedTempFile::new().unwrap());
    let (mut model, samples) = trained(&records, 3);
    let plan = checkpoint::Plan { corpus: 1, goal: 100, rate: 0.005, result_share: 0.0, first_weights: 1 };
    checkpoint::save(file.path(), plan, &mut model, 77).unwrap();
    let mut resumed = Model::zeroed(128, model.king_buckets);
    assert_eq!(checkpoint::load(file.path(), plan, &mut resumed).unwrap(), 77);
    resumed.learn(&samples);
    resumed.step(0.005, 3);
    assert!(resumed.state() == trained(&records, 4).0.state());
    let error = checkpoint::load(file.path(), plan, &mut Model::zeroed(64, model.king_buckets)).unwrap_err();
    assert!(error.to_string().contains("differs in its width"));
}
