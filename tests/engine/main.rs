//! The real binary and the public API, driven as users drive them.
#![allow(clippy::unwrap_used)]

mod analyse;
mod bench;
mod book;
mod book_making;
mod checkpoint;
mod cli;
mod clients;
mod damage;
mod driver;
mod experience;
mod folder;
mod fortress;
mod fuzz;
mod hash_file;
mod layering;
mod limits;
mod manual;
mod mates;
#[cfg(all(feature = "mpi", target_os = "linux"))]
mod mpi;
mod network;
#[cfg(target_os = "linux")]
mod numa;
mod options;
mod output;
mod overwriting;
mod page;
mod perft;
mod personality_files;
mod play;
mod positions;
mod repertoire;
mod resume;
mod safe_saves;
mod save_model;
mod saved_hash;
#[cfg(target_os = "linux")]
mod scarcity;
mod scheduling;
mod search;
mod serve;
mod solve;
mod stockfish_network;
mod strength;
mod style;
mod syzygy;
mod tree;
mod weights;

fn in_repository(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The folder of public test data, for the tests that are ignored by default.
fn test_data(path: &str) -> std::path::PathBuf {
    std::path::Path::new(
        &std::env::var_os("ROOKERY_TEST_DATA").expect("ROOKERY_TEST_DATA names the data folder"),
    )
    .join(path)
}

/// The network that was built into release 0.1.0.
fn first_network() -> String {
    in_repository("networks/release-0.1.0.nnue").display().to_string()
}

/// For tests that need particular values or searches, which a new built-in network would change.
fn engine_with_fixed_network() -> rookery::Engine {
    let mut engine = rookery::Engine::new().unwrap();
    engine.set_option("EvalFile", &first_network()).unwrap();
    engine
}
