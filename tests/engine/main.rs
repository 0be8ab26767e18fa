//! The real binary and the public API, driven as users drive them.
#![allow(clippy::unwrap_used)]

mod book;
mod cli;
mod driver;
mod fuzz;
mod layering;
mod limits;
mod mates;
mod options;
mod output;
mod perft;
mod positions;
mod scheduling;

/// The folder of public test data, for the tests that are ignored by default.
fn test_data(path: &str) -> std::path::PathBuf {
    std::path::Path::new(
        &std::env::var_os("ROOKERY_TEST_DATA").expect("ROOKERY_TEST_DATA names the data folder"),
    )
    .join(path)
}
