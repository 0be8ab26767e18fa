//! The file of `Save Hash` and `Load Hash`. `docs/formats.md` has its layout.
//!
//! Both directions stream through a small buffer, so there is never a second copy of the table in memory.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use crc32fast::Hasher;

use super::kept_lines::KeptLines;
use super::kept_lines_codec;
use super::table_evaluation::TableEvaluation;
use crate::engine::hash_file_error::{HashFileError, Problem};
use crate::platform::{self, StagedFile};
use crate::search::{ClusterBytes, Line, TranspositionTable};

const MAGIC: [u8; 8] = *b"ROOKHASH";
const VERSION: u32 = 2;
/// Small enough for the buffer to stay in the processor's cache.
const CLUSTERS_PER_CHUNK: usize = 1 << 13;
const CLUSTER_BYTES: u64 = size_of::<ClusterBytes>() as u64;
const CHECKSUM_BYTES: usize = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: [u8; 4],
    table_evaluation: [u8; 4],
    kept_lines_bytes: [u8; 8],
    clusters: [u8; 8],
}

/// Identifies a file's contents by their length and their CRC-32, without reading them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    length: u64,
    checksum: [u8; CHECKSUM_BYTES],
}

impl Fingerprint {
    fn of(mut file: &File) -> io::Result<Self> {
        let mut checksum = [0; CHECKSUM_BYTES];
        let length = file.seek(SeekFrom::End(-(CHECKSUM_BYTES as i64)))? + CHECKSUM_BYTES as u64;
        file.read_exact(&mut checksum)?;
        Ok(Self { length, checksum })
    }
}

/// Writes a hash file that is to replace `path`. A search may be writing to the table meanwhile.
pub fn stage(
    path: &Path,
    table: &TranspositionTable,
    kept_lines: &KeptLines,
    table_evaluation: TableEvaluation,
) -> Result<(StagedFile, Fingerprint), HashFileError> {
    let staged = check_replaceable(path).and_then(|_| {
        let mut staged = StagedFile::new(path)?;
        write(staged.file(), table, &kept_lines_codec::encode(kept_lines), table_evaluation)?;
        // The file is synced before the commit, during which other engines wait.
        platform::sync(staged.file())?;
        let fingerprint = Fingerprint::of(staged.file())?;
        Ok((staged, fingerprint))
    });
    staged.map_err(|problem| HashFileError::new(path, problem))
}

fn write(
    file: &mut File,
    table: &TranspositionTable,
    kept_lines: &[u8],
    evaluation: TableEvaluation,
) -> io::Result<()> {
    let header = Header {
        magic: MAGIC,
        version: VERSION.to_le_bytes(),
        table_evaluation: evaluation.stamp().to_le_bytes(),
        kept_lines_bytes: (kept_lines.len() as u64).to_le_bytes(),
        clusters: (table.cluster_count() as u64).to_le_bytes(),
    };
    let mut checksum = Hasher::new();
    let mut write_part = |bytes: &[u8]| {
        checksum.update(bytes);
        file.write_all(bytes)
    };
    write_part(bytemuck::bytes_of(&header))?;
    write_part(kept_lines)?;
    let mut buffer = vec![ClusterBytes::default(); CLUSTERS_PER_CHUNK];
    for first in (0..table.cluster_count()).step_by(CLUSTERS_PER_CHUNK) {
        let chunk = &mut buffer[..CLUSTERS_PER_CHUNK.min(table.cluster_count() - first)];
        table.export(first, chunk);
        write_part(chunk.as_flattened())?;
    }
    file.write_all(&checksum.finalize().to_le_bytes())
}

/// Fails if a save of `table` to `path` is bound to fail.
pub fn check_saveable(path: &Path, table: &TranspositionTable) -> Result<(), HashFileError> {
    let checked = check_replaceable(path).and_then(|_| {
        platform::check_writable(path)?;
        let needed = table.cluster_count() as u64 * CLUSTER_BYTES;
        match platform::room_for_file(path) {
            Some(free) if free <= needed => Err(Problem::NoRoom { needed, free }),
            _ => Ok(()),
        }
    });
    checked.map_err(|problem| HashFileError::new(path, problem))
}

/// Fails unless `path` is absent, empty or a hash file, whose fingerprint it returns. A mistyped `HashFile`
/// must not overwrite a book or a game, nor an old Rookery the file of a newer one.
pub fn check_replaceable(path: &Path) -> Result<Option<Fingerprint>, Problem> {
    if fs::metadata(path).ok().is_none_or(|file| file.is_file() && file.len() == 0) {
        return Ok(None);
    }
    match read_header(path) {
        Err(Problem::Foreign) => Err(Problem::ForeignTarget),
        Ok(_) | Err(Problem::WrongLength) => Ok(Some(Fingerprint::of(&File::open(path)?)?)),
        Err(problem) => Err(problem),
    }
}

/// The `Hash` that holds every entry of a hash file.
pub fn saved_table_megabytes(path: &Path) -> Result<usize, HashFileError> {
    let (_, header) = read_header(path).map_err(|problem| HashFileError::new(path, problem))?;
    Ok(megabytes(u64::from_le_bytes(header.clusters)))
}

pub fn has_kept_lines(path: &Path) -> bool {
    read_header(path).is_ok_and(|(_, header)| header.kept_lines_bytes != [0; 8])
}

/// The lines in a hash file, each group with the Zobrist key of its position.
pub fn saved_lines(path: &Path) -> Result<Vec<(u64, Vec<Line>)>, HashFileError> {
    let kept_lines = VerifiedFile::open(path)?.kept_lines;
    Ok(kept_lines.iter().map(|(key, found)| (key.position, found.lines.clone())).collect())
}

fn megabytes(clusters: u64) -> usize {
    clusters.div_ceil((1 << 20) / CLUSTER_BYTES) as usize
}

/// Reads the header, and checks that the file has the length that its header states.
fn read_header(path: &Path) -> Result<(File, Header), Problem> {
    // Checked before opening, because opening a named pipe would block.
    if !fs::metadata(path)?.is_file() {
        return Err(Problem::Foreign);
    }
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(size_of::<Header>() as u64).read_to_end(&mut bytes)?;
    if !bytes.starts_with(&MAGIC) {
        return Err(Problem::Foreign);
    }
    let header: Header = bytemuck::try_pod_read_unaligned(&bytes).map_err(|_| Problem::WrongLength)?;
    let [kept_lines_bytes, clusters] =
        [header.kept_lines_bytes, header.clusters].map(u64::from_le_bytes).map(u128::from);
    let length = (size_of::<Header>() + CHECKSUM_BYTES) as u128
        + kept_lines_bytes
        + clusters * u128::from(CLUSTER_BYTES);
    match u32::from_le_bytes(header.version) {
        version if version > VERSION => Err(Problem::Newer { found: version, newest: VERSION }),
        _ if u128::from(file.metadata()?.len()) != length => Err(Problem::WrongLength),
        _ => Ok((file, header)),
    }
}

/// A file whose checksum has been verified, so that the table in memory can be given up for it.
pub struct VerifiedFile {
    pub path: PathBuf,
    pub fingerprint: Fingerprint,
    pub table_evaluation: TableEvaluation,
    pub kept_lines: KeptLines,
    /// Positioned at the first cluster.
    file: File,
    clusters: u64,
}

impl VerifiedFile {
    pub fn open(path: &Path) -> Result<Self, HashFileError> {
        Self::read(path).map_err(|problem| HashFileError::new(path, problem))
    }

    fn read(path: &Path) -> Result<Self, Problem> {
        let (mut file, header) = read_header(path)?;
        let (fingerprint, kept_lines_bytes) =
            (Fingerprint::of(&file)?, u64::from_le_bytes(header.kept_lines_bytes));
        file.rewind()?;
        let checksum = platform::crc32(0, (&file).take(fingerprint.length - CHECKSUM_BYTES as u64))?;
        if checksum.to_le_bytes() != fingerprint.checksum || kept_lines_bytes > kept_lines_codec::MAX_BYTES {
            return Err(Problem::Damaged);
        }
        let mut kept_lines = vec![0; kept_lines_bytes as usize];
        file.seek(SeekFrom::Start(size_of::<Header>() as u64))?;
        file.read_exact(&mut kept_lines)?;
        Ok(Self {
            path: path.into(),
            fingerprint,
            table_evaluation: TableEvaluation::from_stamp(u32::from_le_bytes(header.table_evaluation)),
            kept_lines: kept_lines_codec::decode(&kept_lines, u32::from_le_bytes(header.version))
                .ok_or(Problem::Damaged)?,
            file,
            clusters: u64::from_le_bytes(header.clusters),
        })
    }

    pub fn megabytes(&self) -> usize {
        megabytes(self.clusters)
    }

    /// Fills an empty table of any size. Returns the number of entries that did not fit.
    pub fn load_into(&mut self, table: &TranspositionTable) -> Result<u64, HashFileError> {
        let (mut buffer, mut lost_entries) = (vec![ClusterBytes::default(); CLUSTERS_PER_CHUNK], 0);
        for first in (0..self.clusters).step_by(CLUSTERS_PER_CHUNK) {
            let chunk = &mut buffer[..(self.clusters - first).min(CLUSTERS_PER_CHUNK as u64) as usize];
            let read = self.file.read_exact(chunk.as_flattened_mut());
            read.map_err(|cause| HashFileError::new(&self.path, cause.into()))?;
            lost_entries += table.import(first, self.clusters, chunk);
        }
        Ok(lost_entries)
    }
}
