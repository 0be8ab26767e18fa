//! Questions about files that many readers have.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path};

/// Refuses folders and devices, and named pipes, which would block.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.is_file() { File::open(path) } else { Err(io::Error::other("not a file")) }
}

/// Whether it is a device or a pipe, which has no contents to keep. So is a descriptor of this process, which the shell
/// may have opened to append.
pub fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|descriptor| path.starts_with(descriptor))
        || fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Neither has to exist yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    // Comparing two files opens them, which would block on a named pipe.
    if first.is_file() && second.is_file() {
        return same_file::is_same_file(first, second).unwrap_or(false);
    }
    path::absolute(first).ok() == path::absolute(second).ok()
}

/// Makes an error name its file.
pub fn named(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |cause| io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
}

/// The same for an error in writing.
pub fn not_written(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |cause| io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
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

/// The CRC-32 of what a reader has left, continuing from `initial`.
pub fn crc32(initial: u32, reader: impl Read) -> io::Result<u32> {
    let mut hasher = crc32fast::Hasher::new_with_initial(initial);
    for_each_block(reader, |block| hasher.update(block))?;
    Ok(hasher.finalize())
}

pub(super) fn for_each_block(mut reader: impl Read, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
    let mut block = vec![0; 1 << 16];
    while let length @ 1.. = reader.read(&mut block)? {
        visit(&block[..length]);
    }
    Ok(())
}
