//! How the Syzygy files are read: by positioned reads, through a cache.
//!
//! They are not mapped into memory, because a mapped file that is cut short or fails to read kills the process.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile, ReadHint};

const PAGE_BYTES: u64 = 1024;
/// A probe reads at three places of a file, and without the cache each would cost a system call.
const CACHED_PAGES: u64 = 16 * 1024;

pub struct Reader {
    files: OsFilesystem,
    opened: Mutex<HashSet<PathBuf>>,
    cache: Arc<[Mutex<Page>]>,
}

#[derive(Default)]
struct Page {
    /// The file's number and the page's, once the bytes have been read.
    place: Option<(u64, u64)>,
    bytes: Vec<u8>,
}

struct CachedFile {
    file: Box<dyn RandomAccessFile>,
    number: u64,
    length: u64,
    cache: Arc<[Mutex<Page>]>,
}

impl Default for Reader {
    /// Read-ahead is off: probes are random, so it would multiply the disk traffic and evict useful pages.
    fn default() -> Self {
        Self {
            files: OsFilesystem::new().with_advise_random(true),
            opened: Mutex::default(),
            cache: (0..CACHED_PAGES).map(|_| Mutex::default()).collect(),
        }
    }
}

impl Filesystem for Reader {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        self.files.regular_file_size(path)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.read_dir(path)
    }

    /// A sound table stays open, so only a damaged one is asked for again, and that at every probe.
    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        let number = {
            let mut opened = self.opened.lock();
            opened.insert(path.into()).then(|| opened.len() as u64).ok_or(io::ErrorKind::InvalidData)?
        };
        let (file, length) = (self.files.open(path)?, self.regular_file_size(path)?);
        Ok(Box::new(CachedFile { file, number, length, cache: self.cache.clone() }))
    }
}

impl RandomAccessFile for CachedFile {
    /// Reads no further than to the end of a page.
    fn read_at(&self, buffer: &mut [u8], offset: u64, hint: ReadHint) -> io::Result<usize> {
        let (index, within) = (offset / PAGE_BYTES, offset % PAGE_BYTES);
        // The factor is near the golden section of the cache, which spreads the files' first pages evenly.
        let mut page = self.cache[((index + self.number * 10_125) % CACHED_PAGES) as usize].lock();
        if page.place != Some((self.number, index)) {
            let start = offset - within;
            page.place = None;
            page.bytes.resize(self.length.saturating_sub(start).min(PAGE_BYTES) as usize, 0);
            self.file.read_exact_at(&mut page.bytes, start, hint)?;
            page.place = Some((self.number, index));
        }
        io::Read::read(&mut page.bytes.get(within as usize..).unwrap_or_default(), buffer)
    }
}
