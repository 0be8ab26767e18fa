//! Read-only file mapping.

use std::fs::File;
use std::io;
use std::sync::Arc;

use memmap2::Mmap;
use shakmaty_syzygy::filesystem::MmapFilesystem;

/// Maps a whole file, in a time that does not depend on its size.
pub fn map_file(file: &File) -> io::Result<Mmap> {
    // SAFETY: the map is only read, as plain bytes of which every value is valid. No mapping can guard
    // against another program cutting the file short, so callers map only write-protected files.
    unsafe { Mmap::map(file) }
}

/// An empty set of Syzygy tables, which maps its files when they are first probed.
///
/// Read-ahead is off: probes are random, so it would multiply the disk traffic and evict useful pages.
pub fn mapped_tablebase() -> shakmaty_syzygy::Tablebase<shakmaty::Chess> {
    // SAFETY: the files must not change while they are mapped. Tables are written once and never edited,
    // and the manual says to leave them alone while the engine runs.
    let filesystem = unsafe { MmapFilesystem::new() };
    shakmaty_syzygy::Tablebase::with_filesystem(Arc::new(filesystem.with_advise_random(true)))
}
