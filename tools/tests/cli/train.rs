use rookery::eval::nnue::single_layer::SingleLayerHead;
use rookery::eval::nnue::{Head, Network};

use crate::lab::Lab;

const TRAIN: &str = "train --data data --threads 1 --rate 0.02";

fn head(network: &Network) -> &SingleLayerHead {
    let Head::SingleLayer(head) = &network.head else { panic!("{network:?} has hidden layers") };
    head
}

#[test]
fn a_network_learns_from_a_labeller_that_counts_material_and_can_be_trained_further() {
    let lab = Lab::new();
    lab.run("datagen --output data --concurrency 1 --engine MOCK --positions 8000");
    let first = format!("{TRAIN} --width 64 --king-zones 1 --epochs 150 --scale 170 --output first.nnue");
    lab.run(&first);
    assert!(lab.run(&first).stdout.starts_with("Trained on 0 samples"));
    for (changed, cause) in [
        (first.replace("64", "128"), "differs in its width"),
        (first.replace("zones 1", "zones 2"), "differs in its king buckets"),
        (first.replace("150", "151"), "differs in --epochs"),
        (first.replace("0.02", "0.01"), "differs in --rate"),
        (format!("{first} --result-share 0.5"), "differs in --result-share"),
        (format!("{first} --seed 2"), "differs in --start or --seed"),
    ] {
        lab.assert_fails(&changed, cause);
    }

    let second = format!("{TRAIN} --start first.nnue --epochs 1 --output second.nnue");
    let read = |name| Network::read(&lab.path(name)).unwrap();
    lab.run(&format!("{second} --start-share 1"));
    let [kept, start] = ["second.nnue", "first.nnue"].map(read);
    assert_eq!((head(&kept).scale, head(&kept).biases), (170, head(&start).biases));
    assert!(kept.transformer.weights[..] == start.transformer.weights[..]);
    assert!(lab.run(&second).stdout.starts_with("Trained on 0 samples"));
    let network = read("second.nnue");
    assert_ne!(head(&network).biases, head(&start).biases);
    assert_eq!((network.transformer.width(), network.origin.matches("labelled by Mock").count()), (64, 2));
    let value = |turn| {
        let fen = format!("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR {turn} - -");
        network.evaluate(&fen.parse().unwrap())
    };
    assert!(value("w") > 100 && value("b") < -100, "{} {}", value("w"), value("b"));
}

#[test]
fn a_run_does_not_go_on_with_its_positions_reordered_or_doubled() {
    let lab = Lab::new();
    for folder in ["a", "b"] {
        lab.run(&format!("datagen --output {folder} --concurrency 1 --engine MOCK --positions 200"));
    }
    let train = "train --width 64 --epochs 1 --output new.nnue --data";
    lab.run(&format!("{train} a b"));
    lab.assert_fails(&format!("{train} b a"), "differs in its positions or their order");
    lab.assert_fails(&format!("{train} a a"), "the same chunk");
}

#[test]
fn without_positions_or_with_bad_flags_nothing_is_written() {
    let lab = Lab::new();
    lab.assert_fails("train --data . --output new.nnue", "too few");
    lab.write("old.nnue", "1. e4 *");
    lab.assert_fails(
        "train --data . --start old.nnue --output new.nnue",
        "old.nnue: it is not a Rookery network",
    );
    for (flags, cause) in [
        ("--output old.nnue", "nothing but a network"),
        ("--output old.nnue --start old.nnue", "the same file"),
    ] {
        lab.assert_fails(&format!("train --data . {flags}"), cause);
    }
    assert!(!lab.path("new.nnue").exists());
}

#[test]
fn flags_that_would_do_nothing_are_refused() {
    for (flags, cause) in
        [("--rate 0", "a rate above 0"), ("--start-share 0.5 --width 64", "cannot be used with")]
    {
        let output =
            Lab::new().command(&format!("train --data . --output new.nnue {flags}")).output().unwrap();
        assert!(String::from_utf8(output.stderr).unwrap().contains(cause), "{flags}");
    }
}
