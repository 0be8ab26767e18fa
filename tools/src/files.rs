//! Reading and writing files, with errors that name them.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use rookery::internal::eval::nnue::Network;
use rookery::internal::platform::{not_written, replace_file};

/// Creates or replaces a file in one step.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    Ok(replace_file(path, |file| file.write_all(contents)).map_err(not_written(path))?)
}

pub fn read_network(path: &Path) -> Result<Network> {
    Network::read(path).with_context(|| path.display().to_string())
}
