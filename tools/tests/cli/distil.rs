#[path = "../../../tests/support/stockfish_file.rs"]
mod stockfish_file;

use rookery::internal::eval::nnue::{Head, Network};

use crate::lab::Lab;

const TEACHER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/version-1.nnue");
const SMALL: &str = "--width 128 --king-buckets 1 --batch 16384 --buffer 8000 --threads 2 --output new.nnue";

fn lab_with_teacher() -> Lab {
    let lab = Lab::new();
    std::fs::copy(TEACHER, lab.path("teacher.nnue")).unwrap();
    lab
}

fn validation_loss(stdout: &str) -> f64 {
    stdout.split_once("validation loss ").unwrap().1.split(',').next().unwrap().parse().unwrap()
}

/// Returns the labeller's name.
fn assert_datagen_labels_with_the_teacher_s_values(lab: &Lab) -> String {
    lab.run("datagen --teacher teacher.nnue --positions 1000 --concurrency 1 --output data");
    let teacher = Network::read(&lab.path("teacher.nnue")).unwrap();
    let chunk =
        rookery_tools::data::read_chunk(&rookery_tools::data::list_chunks(&lab.path("data")).unwrap()[0])
            .unwrap();
    for record in &chunk.records[..1000] {
        let (position, _) = rookery::Position::from_fen(&record.fen(), rookery::Variant::Chess960).unwrap();
        let value = teacher.evaluate(&position);
        assert_eq!(
            i32::from(record.white_score()),
            record.side_to_move().fold_wb(value, -value),
            "{position}"
        );
    }
    chunk.provenance.labeller.name
}

#[test]
fn datagen_labels_with_the_teacher_s_values() {
    let name = assert_datagen_labels_with_the_teacher_s_values(&lab_with_teacher());
    assert_eq!(name, format!("a Rookery network ({})", Network::read(TEACHER.as_ref()).unwrap().origin));
}

#[test]
fn the_network_of_stockfish_19_teaches() {
    let lab = Lab::new();
    std::fs::write(lab.path("teacher.nnue"), stockfish_file::Version::Stockfish19.file()).unwrap();
    assert_eq!(assert_datagen_labels_with_the_teacher_s_values(&lab), "Stockfish 19's network");
    lab.run(&format!("distil --teacher teacher.nnue --reuse 8 --samples 16384 {SMALL}"));
    let network = Network::read(&lab.path("new.nnue")).unwrap();
    assert_eq!(network.origin, "16384 samples labelled by Stockfish 19's network");
}

#[test]
fn a_network_fits_its_positions_and_a_run_can_be_lengthened() {
    let lab = lab_with_teacher();
    lab.run("datagen --teacher teacher.nnue --positions 1000 --concurrency 1 --output data");
    let distil = format!("distil --data data --validation data --rate 0.05 {SMALL} --samples");
    let first = lab.run(&format!("{distil} 16384")).stdout;
    assert!(lab.run(&format!("{distil} 16384")).stdout.starts_with("Trained on 0 samples"));
    let second = lab.run(&format!("{distil} 655360")).stdout;
    assert!(second.starts_with("Trained on 638976 samples, 655360 in all"), "{second}");
    assert!(validation_loss(&second) < validation_loss(&first) * 0.7, "{first}{second}");
    lab.assert_fails(&format!("{} 1", distil.replace("128", "256")), "another --width");
    lab.run("datagen --teacher new.nnue --positions 1000 --concurrency 1 --output other");
    lab.assert_fails(&format!("{} 1", distil.replace("--data data", "--data other")), "labeller of --data");
}

#[test]
fn a_resumed_run_keeps_its_scale_and_replaces_no_other_network() {
    let lab = lab_with_teacher();
    lab.run("datagen --teacher teacher.nnue --positions 1000 --concurrency 1 --output data");
    let distil = format!("distil --data data --samples 1 {SMALL}");
    let scale_after = |flags: &str| {
        lab.run(&format!("{distil}{flags}"));
        let Head::MultiLayer(head) = Network::read(&lab.path("new.nnue")).unwrap().head else {
            panic!("it has no hidden layers")
        };
        head.scale
    };
    assert_eq!([" --scale 280", "", " --scale 150"].map(scale_after), [280, 280, 150]);

    lab.run(&format!("{} --seed 2", distil.replace("new.nnue", "other.nnue")));
    let read = |name| std::fs::read(lab.path(name)).unwrap();
    for other in ["teacher.nnue", "other.nnue"] {
        std::fs::copy(lab.path(other), lab.path("new.nnue")).unwrap();
        lab.assert_fails(&distil, "is not overwritten");
        assert!(read("new.nnue") == read(other));
    }
    std::fs::remove_file(lab.path("new.nnue")).unwrap();
    assert!(lab.run(&distil).stdout.starts_with("Trained on 0 samples, 16384 in all"));
}

#[test]
fn the_results_of_games_change_what_is_learnt() {
    let lab = Lab::new();
    lab.run("datagen --output data --concurrency 1 --engine MOCK --positions 1000");
    let [without, again, with] = [("a", 0.0), ("b", 0.0), ("c", 0.5)].map(|(name, share)| {
        lab.run(&format!(
            "distil --data data --samples 1 --result-share {share} {}",
            SMALL.replace("new.nnue", name)
        ));
        std::fs::read(lab.path(name)).unwrap()
    });
    assert!(without == again && without != with);
}

#[test]
fn a_run_plays_and_labels_its_own_games() {
    let lab = lab_with_teacher();
    lab.run(&format!("distil --teacher teacher.nnue --reuse 8 --samples 32768 {SMALL}"));
    let [network, teacher] = ["new.nnue", "teacher.nnue"].map(|name| Network::read(&lab.path(name)).unwrap());
    assert_eq!(network.origin, format!("32768 samples labelled by a Rookery network ({})", teacher.origin));
}

#[test]
fn datagen_names_the_flags_that_do_not_go_together() {
    let lab = lab_with_teacher();
    for (flags, cause) in [
        ("--engine x --branches 4", "cannot be used with"),
        ("--engine x --network teacher.nnue", "cannot be used with"),
        ("--teacher teacher.nnue --each option.Hash=1", "cannot be used with"),
        ("--noisy", "not provided:\n  --teacher <FILE>\n\n"),
        ("--concurrency 1", "not provided:\n  --engine"),
    ] {
        let output = lab.command(&format!("datagen {flags} --positions 1 --output data")).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn folders_are_streamed_and_mistakes_are_refused_before_any_work() {
    let lab = lab_with_teacher();
    lab.assert_fails(&format!("distil --data . --samples 1 {SMALL}"), "no positions");
    lab.run("datagen --teacher teacher.nnue --positions 1000 --concurrency 1 --output data");
    lab.write("mine.txt", "notes");
    lab.assert_fails("distil --data data --samples 1 --output mine.txt", "is not overwritten");
    lab.assert_fails(
        "distil --data data --samples 1 --start teacher.nnue --output teacher.nnue",
        "the same file",
    );
    lab.assert_fails("distil --data data --samples 1 --output teacher.nnue", "is not overwritten");
    lab.assert_fails(&format!("distil --data data --validation . --samples 1 {SMALL}"), "in --validation");
    assert!(!lab.path("new.nnue").exists());
    assert!(
        lab.run(&format!("distil --data data --samples 1 {SMALL}")).stdout.starts_with("Trained on 16384")
    );
    lab.run("distil --data data --start new.nnue --samples 1 --batch 256 --buffer 256 --output next.nnue");
    let next = Network::read(&lab.path("next.nnue")).unwrap().transformer;
    assert_eq!((next.width(), next.king_buckets.count()), (128, 1));
    lab.assert_fails(
        "distil --data data --samples 1 --start mine.txt --output other.nnue",
        "not a Rookery network",
    );
}

#[test]
fn average_gives_the_mean_weights_of_related_networks_and_refuses_others() {
    let lab = lab_with_teacher();
    lab.run("datagen --teacher teacher.nnue --positions 1000 --concurrency 1 --output data");
    let train = |name: &str, flags: &str| {
        lab.run(&format!("distil --data data --samples 65536 {flags} {}", SMALL.replace("new", name)));
        Network::read(&lab.path(&format!("{name}.nnue"))).unwrap()
    };
    let (first, second) = (train("first", "--seed 1"), train("second", "--start first.nnue --rate 1"));
    lab.run("average first.nnue second.nnue second.nnue --output mean.nnue");
    let mean = Network::read(&lab.path("mean.nnue")).unwrap();
    assert_eq!(mean.origin, format!("{}, then averaged over 3 networks", second.origin));
    let weights = |network: &Network| -> Vec<_> {
        network.transformer.weights.iter().flat_map(|block| block.0).map(f32::from).collect()
    };
    let thirds =
        weights(&first).into_iter().zip(weights(&second)).map(|(a, b)| ((a + 2.0 * b) / 3.0).round());
    assert!(thirds.eq(weights(&mean)) && weights(&mean) != weights(&second));

    lab.assert_fails("average first.nnue second.nnue --output mean.nnue", "--force would overwrite it");
    train("stranger", "--seed 2");
    lab.assert_fails("average first.nnue stranger.nnue --output no.nnue", "do not descend from one start");
    lab.assert_fails("average teacher.nnue first.nnue --output no.nnue", "their shapes differ");
    lab.assert_fails("average first.nnue teacher.nnue --output no.nnue", "with hidden layers");
}
