//! Reading and writing files, with errors that name them.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rookery::eval::nnue::{Head, Network};
use rookery::platform::{self, is_same_file, replace_file};

/// Creates or replaces a file in one step.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    replace_file(path, |file| file.write_all(contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now, rather than after long work, if a file cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    platform::check_writable(path).with_context(|| format!("cannot write {}", path.display()))
}

pub fn read_network(path: &Path) -> Result<Network> {
    Network::read(path).with_context(|| path.display().to_string())
}

pub fn write_network(path: &Path, network: &Network) -> Result<()> {
    write_atomically(path, &network.encode().context("a Stockfish network cannot be written")?)
}

/// Fails before any training if its network could not be written, or would replace a file that it must not.
pub fn check_network_output(output: &Path, start: Option<&Path>) -> Result<()> {
    check_writable(output)?;
    ensure!(
        !start.is_some_and(|start| is_same_file(start, output)),
        "--start and --output are the same file, but a run needs its start to go on or to be blended"
    );
    if output.metadata().is_ok_and(|file| file.len() > 0) {
        let network = read_network(output).context("--output replaces nothing but a network")?;
        ensure!(!matches!(network.head, Head::Stockfish(_)), "--output would replace a Stockfish network");
    }
    Ok(())
}
