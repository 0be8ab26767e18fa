//! Writing files so that a reader never sees half of one.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use rookery::platform::replace_file;

/// Creates or replaces a file in one step.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    replace_file(path, |file| file.write_all(contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now, rather than after long work, if a file cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(folder).map(drop).with_context(|| format!("cannot write {}", path.display()))
}
