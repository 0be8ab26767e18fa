//! Questions about files that many readers have.

use std::fs::{self, File};
use std::io;
use std::path::{self, Path};

/// Refuses folders and devices, and named pipes, which would block.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.is_file() { File::open(path) } else { Err(io::Error::other("not a file")) }
}

/// Neither has to exist yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let [first, second] =
        [first, second].map(|file| file.canonicalize().or_else(|_| path::absolute(file)).ok());
    first == second
}

/// Fails for a file of our own that a later release has written.
pub fn check_version(found: impl Into<u64>, newest: impl Into<u64>) -> io::Result<()> {
    match found.into() {
        found if found > newest.into() => {
            Err(io::Error::other(format!("format version {found} is newer than this Rookery")))
        }
        _ => Ok(()),
    }
}
