//! Writing files so that a reader never sees half of one.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use rookery::platform::{self, replace_file};

/// Creates or replaces a file in one step.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    replace_file(path, |file| file.write_all(contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now, rather than after long work, if a file cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    platform::check_writable(path).with_context(|| format!("cannot write {}", path.display()))
}
