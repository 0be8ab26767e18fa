use std::collections::HashSet;
use std::path::Path;

use rookery_tools::data::{Chunk, count_records, list_chunks, read_chunk};
use shakmaty::{CastlingMode, Chess, Position};

use crate::lab::{Lab, Run};

const DATAGEN: &str = "datagen --output data --concurrency 2 --engine MOCK";

fn chunks(lab: &Lab) -> Vec<Chunk> {
    list_chunks(&lab.path("data")).unwrap().iter().map(|path| read_chunk(path).unwrap()).collect()
}

#[test]
fn chunks_hold_quiet_positions_and_say_who_labelled_them() {
    let lab = Lab::new();
    lab.run(&format!("{DATAGEN} name=Alias --nodes 50 --chess960-share 0.5 --positions 1000"));
    let chunks = chunks(&lab);
    let labeller = &chunks[0].provenance.labeller;
    assert_eq!([&labeller.name, &labeller.limit, &labeller.options["Hash"]], ["Mock", "nodes 50", "2"]);
    assert!(chunks.iter().map(|chunk| chunk.records.len()).sum::<usize>() >= 1000);
    for record in chunks.iter().flat_map(|chunk| &chunk.records) {
        let position: Chess = record.setup().position(CastlingMode::Chess960).unwrap();
        assert!(!position.is_check());
        // The mock's score after a quiet move is the material on the board.
        let worth = |piece: shakmaty::Piece| [100, 300, 300, 500, 900, 0][usize::from(piece.role) - 1];
        let material: i16 = record.pieces().map(|(_, piece)| worth(piece) * piece.color.fold_wb(1, -1)).sum();
        assert_eq!(record.white_score(), material, "{}", record.fen());
    }
}

#[test]
fn later_and_simultaneous_runs_add_new_games_up_to_the_target() {
    let lab = Lab::new();
    let start = || lab.command(&format!("{DATAGEN} --positions 300")).spawn().unwrap();
    for child in [start(), start()] {
        Run::successful(child.wait_with_output().unwrap());
    }
    let before = chunks(&lab);
    let count = count_records(&lab.path("data")).unwrap();
    assert!(lab.run(&format!("{DATAGEN} --positions {count}")).stdout.contains(" 0 of them new"));

    lab.run(&format!("{DATAGEN} --positions {}", count + 1));
    let after = chunks(&lab);
    assert!(after.len() > before.len() && before.iter().all(|chunk| after.contains(chunk)));
    assert_eq!(after.iter().map(|chunk| chunk.provenance.seed).collect::<HashSet<_>>().len(), after.len());
}

#[test]
fn a_run_that_cannot_yield_positions_says_why() {
    let lab = Lab::new();
    lab.assert_fails(&format!("{DATAGEN} option.Fault=crash --positions 10"), "Mock: exited unexpectedly");
    lab.write("lost.epd", "qq2k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -");
    let lopsided = "--openings lost.epd --chess960-share 0 --random-plies 0";
    lab.assert_fails(&format!("{DATAGEN} {lopsided} --positions 10"), "--max-opening-score");
}

#[test]
fn version_1_chunks_stay_readable() {
    let chunk =
        read_chunk(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-1.chunk")).unwrap();
    assert_eq!((chunk.provenance.labeller.name.as_str(), chunk.records.len()), ("Stockfish 15.1", 69));
    let first = chunk.records[0];
    assert_eq!(first.fen(), "rnb1k1nr/pppp1pbp/5qp1/4P3/7P/5N2/PPPPP1P1/RNBQKB1R b KQkq - 0 5");
    assert_eq!((first.white_score(), first.white_result()), (43, Some(1.0)));
}
