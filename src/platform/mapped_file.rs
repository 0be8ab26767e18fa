//! Read-only file mapping.

use std::fs::File;
use std::io;

use memmap2::Mmap;

/// Maps a whole file, in a time that does not depend on its size.
pub fn map_file(file: &File) -> io::Result<Mmap> {
    // SAFETY: the map is only read, as plain bytes of which every value is valid. No mapping can guard
    // against another program cutting the file short, so callers map only write-protected files.
    unsafe { Mmap::map(file) }
}
