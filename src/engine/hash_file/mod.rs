//! The file of `Save Hash` and `Load Hash`. `docs/analysis.md` has its layout.
//!
//! Both directions stream through a small buffer, so there is never a second copy of the table.

mod notes;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use crc32fast::Hasher;
use thiserror::Error;

use super::analysis_cache::AnalysisCache;
use crate::platform;
use crate::search::{ClusterBytes, TranspositionTable};

const MAGIC: [u8; 8] = *b"ROOKHASH";
const VERSION: u32 = 1;
/// A buffer that stays in the processor's cache.
const CLUSTERS_AT_A_TIME: usize = 1 << 13;
const CHECKSUM_BYTES: u64 = 4;

/// Why a hash file was not saved or not loaded.
#[derive(Debug, Error)]
#[error("{}: {problem}", path.display())]
pub struct HashFileError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, Error)]
enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a Rookery hash file")]
    Foreign,
    #[error("not a Rookery hash file, so it is not overwritten")]
    InTheWay,
    #[error("format version {0} is newer than this Rookery, which reads up to {VERSION}")]
    Newer(u32),
    #[error("the file is cut short or has the wrong length")]
    WrongLength,
    #[error("the file is damaged")]
    Damaged,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: [u8; 4],
    evaluation: [u8; 4],
    note_bytes: [u8; 8],
    clusters: [u8; 8],
}

/// Replaces the file in one step. The table may be in use.
pub fn save(
    path: &Path,
    table: &TranspositionTable,
    notebook: &AnalysisCache,
    evaluation: u32,
) -> Result<(), HashFileError> {
    let notes = notes::encode(notebook);
    let header = Header {
        magic: MAGIC,
        version: VERSION.to_le_bytes(),
        evaluation: evaluation.to_le_bytes(),
        note_bytes: (notes.len() as u64).to_le_bytes(),
        clusters: (table.cluster_count() as u64).to_le_bytes(),
    };
    let write_all = |file: &mut File| {
        let mut checksum = Hasher::new();
        let mut write = |bytes: &[u8]| {
            checksum.update(bytes);
            file.write_all(bytes)
        };
        write(bytemuck::bytes_of(&header))?;
        write(&notes)?;
        let mut buffer = vec![ClusterBytes::default(); CLUSTERS_AT_A_TIME];
        for first in (0..table.cluster_count()).step_by(CLUSTERS_AT_A_TIME) {
            let part = &mut buffer[..CLUSTERS_AT_A_TIME.min(table.cluster_count() - first)];
            table.export(first, part);
            write(part.as_flattened())?;
        }
        file.write_all(&checksum.finalize().to_le_bytes())
    };
    let saved = check_replaceable(path).and_then(|()| Ok(platform::replace_file(path, write_all)?));
    saved.map_err(|problem| HashFileError { path: path.into(), problem })
}

/// Gives a saved file a second name, under which it outlives the next save. Not every file system can.
pub fn keep_previous(path: &Path) {
    if read_header(path).is_ok() {
        let previous = path.with_added_extension("previous");
        let _ = fs::remove_file(&previous);
        let _ = fs::hard_link(path, previous);
    }
}

/// A mistyped `HashFile` must not cost the user a book or a game, nor an old Rookery a newer one's work.
fn check_replaceable(path: &Path) -> Result<(), Problem> {
    if fs::metadata(path).ok().is_none_or(|file| file.is_file() && file.len() == 0) {
        return Ok(());
    }
    match read_header(path) {
        Err(Problem::Foreign) => Err(Problem::InTheWay),
        Err(problem @ Problem::Newer(_)) => Err(problem),
        _ => Ok(()),
    }
}

fn read_header(path: &Path) -> Result<(File, Header), Problem> {
    // Asked before opening, because opening a named pipe would block.
    if !fs::metadata(path)?.is_file() {
        return Err(Problem::Foreign);
    }
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(size_of::<Header>() as u64).read_to_end(&mut bytes)?;
    if !bytes.starts_with(&MAGIC) {
        return Err(Problem::Foreign);
    }
    let header: Header = bytemuck::try_pod_read_unaligned(&bytes).map_err(|_| Problem::WrongLength)?;
    match u32::from_le_bytes(header.version) {
        version if version > VERSION => Err(Problem::Newer(version)),
        _ => Ok((file, header)),
    }
}

/// A file that has been read through once and found whole, so that loading it risks nothing.
pub struct Verified {
    path: PathBuf,
    /// At the first cluster.
    file: File,
    clusters: u64,
    pub evaluation: u32,
    pub notebook: AnalysisCache,
}

impl Verified {
    pub fn open(path: &Path) -> Result<Self, HashFileError> {
        Self::read(path).map_err(|problem| HashFileError { path: path.into(), problem })
    }

    fn read(path: &Path) -> Result<Self, Problem> {
        let (mut file, header) = read_header(path)?;
        let (note_bytes, clusters) =
            (u64::from_le_bytes(header.note_bytes), u64::from_le_bytes(header.clusters));
        let body = u128::from(note_bytes) + u128::from(clusters) * size_of::<ClusterBytes>() as u128;
        if u128::from(file.metadata()?.len())
            != size_of::<Header>() as u128 + body + u128::from(CHECKSUM_BYTES)
        {
            return Err(Problem::WrongLength);
        }

        let mut checksum = Hasher::new();
        checksum.update(bytemuck::bytes_of(&header));
        let mut buffer = vec![0; CLUSTERS_AT_A_TIME * size_of::<ClusterBytes>()];
        let mut checked = (&file).take(body as u64);
        while let count @ 1.. = checked.read(&mut buffer)? {
            checksum.update(&buffer[..count]);
        }
        let mut stated = [0; CHECKSUM_BYTES as usize];
        file.read_exact(&mut stated)?;
        if checksum.finalize().to_le_bytes() != stated || note_bytes > notes::MOST_BYTES {
            return Err(Problem::Damaged);
        }

        file.seek(SeekFrom::Start(size_of::<Header>() as u64))?;
        buffer.resize(note_bytes as usize, 0);
        file.read_exact(&mut buffer)?;
        let notebook = notes::decode(&buffer).ok_or(Problem::Damaged)?;
        Ok(Self {
            path: path.into(),
            file,
            clusters,
            evaluation: u32::from_le_bytes(header.evaluation),
            notebook,
        })
    }

    /// Fills an empty table of any size, whose engine has `evaluation`.
    pub fn load_into(&mut self, table: &TranspositionTable, evaluation: u32) -> Result<(), HashFileError> {
        let mut buffer = vec![ClusterBytes::default(); CLUSTERS_AT_A_TIME];
        for first in (0..self.clusters).step_by(CLUSTERS_AT_A_TIME) {
            let part = &mut buffer[..(self.clusters - first).min(CLUSTERS_AT_A_TIME as u64) as usize];
            let read = self.file.read_exact(part.as_flattened_mut());
            read.map_err(|cause| HashFileError { path: self.path.clone(), problem: cause.into() })?;
            table.import(first, self.clusters, part, evaluation == self.evaluation);
        }
        Ok(())
    }
}
