use rookery::eval::nnue::Network;

use crate::lab::Lab;

const TRAIN: &str = "train --data data --threads 1 --rate 0.02";

#[test]
fn a_network_learns_from_a_labeller_that_counts_material_and_can_be_trained_further() {
    let lab = Lab::new();
    lab.run("datagen --output data --concurrency 1 --engine MOCK --positions 8000");
    let first = format!("{TRAIN} --width 64 --king-zones 1 --epochs 150 --output first.nnue");
    lab.run(&first);
    assert!(lab.run(&first).stdout.starts_with("Trained on 0 samples"));
    for changed in [first.replace("64", "128"), first.replace("150", "151")] {
        lab.assert_fails(&changed, "other positions or settings");
    }

    let second = format!("{TRAIN} --start first.nnue --epochs 1 --output second.nnue");
    let read = |name| Network::read(&lab.path(name)).unwrap();
    lab.run(&format!("{second} --start-share 1"));
    assert_eq!(read("second.nnue").output_biases, read("first.nnue").output_biases);
    assert!(lab.run(&second).stdout.starts_with("Trained on 0 samples"));
    let network = read("second.nnue");
    assert_ne!(network.output_biases, read("first.nnue").output_biases);
    assert_eq!((network.width(), network.origin.matches("labelled by Mock").count()), (64, 2));
    let value = |turn| {
        let fen = format!("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR {turn} - -");
        network.evaluate(&fen.parse().unwrap())
    };
    assert!(value("w") > 100 && value("b") < -100, "{} {}", value("w"), value("b"));
}

#[test]
fn without_positions_or_with_a_bad_start_nothing_is_written() {
    let lab = Lab::new();
    lab.assert_fails("train --data . --output new.nnue", "too few");
    lab.write("old.nnue", "1. e4 *");
    lab.assert_fails(
        "train --data . --start old.nnue --output new.nnue",
        "old.nnue: it is not a Rookery network",
    );
    assert!(!lab.path("new.nnue").exists());
}
