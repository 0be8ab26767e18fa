//! A file of records: header, provenance, records, checksum.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};

use super::{Provenance, Record};
use crate::files::write_atomically;

const EXTENSION: &str = "chunk";
const MAGIC: [u8; 8] = *b"ROOKDATA";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: [u8; 4],
    provenance_bytes: [u8; 4],
    records: [u8; 8],
}

impl Header {
    fn read(mut source: impl Read) -> Result<Self> {
        let mut header = Self::zeroed();
        source.read_exact(bytemuck::bytes_of_mut(&mut header)).context("cannot read a chunk's header")?;
        ensure!(header.magic == MAGIC, "not a chunk of labelled positions");
        let version = u32::from_le_bytes(header.version);
        ensure!(
            version == VERSION,
            "chunk format version {version}, but this program reads version {VERSION}"
        );
        Ok(header)
    }

    fn file_bytes(&self) -> u128 {
        let records = u128::from(u64::from_le_bytes(self.records)) * size_of::<Record>() as u128;
        (size_of::<Self>() + size_of::<u32>()) as u128
            + u128::from(u32::from_le_bytes(self.provenance_bytes))
            + records
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    pub provenance: Provenance,
    /// Game after game, in the order played, so shuffle before training.
    pub records: Vec<Record>,
}

impl Chunk {
    pub fn path_for_seed(folder: &Path, seed: u64) -> PathBuf {
        folder.join(format!("{seed:016x}.{EXTENSION}"))
    }

    pub fn save_in(&self, folder: &Path) -> Result<()> {
        write_atomically(&Self::path_for_seed(folder, self.provenance.seed), &self.encode()?)
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let provenance = serde_json::to_vec(&self.provenance)?;
        let header = Header {
            magic: MAGIC,
            version: VERSION.to_le_bytes(),
            provenance_bytes: u32::try_from(provenance.len())?.to_le_bytes(),
            records: (self.records.len() as u64).to_le_bytes(),
        };
        let mut bytes =
            [bytemuck::bytes_of(&header), &provenance, bytemuck::cast_slice(&self.records)].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        let header = Header::read(bytes)?;
        let (_, checked) = bytes
            .split_last_chunk()
            .map(|(checked, checksum)| (u32::from_le_bytes(*checksum), checked))
            .filter(|&(checksum, checked)| checksum == crc32fast::hash(checked))
            .context("damaged or cut short: the checksum does not match")?;
        let (provenance, records) = checked
            .get(size_of::<Header>()..)
            .and_then(|body| body.split_at_checked(u32::from_le_bytes(header.provenance_bytes) as usize))
            .context("shorter than its header says")?;
        let records: &[Record] = bytemuck::try_cast_slice(records).ok().context("ends inside a record")?;
        ensure!(records.len() as u64 == u64::from_le_bytes(header.records), "the count of records is wrong");
        ensure!(records.iter().all(Record::is_well_formed), "a record has a field out of range");
        Ok(Self { provenance: serde_json::from_slice(provenance)?, records: records.to_vec() })
    }
}

/// The chunks of a folder, sorted by name. Names are random seeds, so any prefix is a fair sample.
pub fn list_chunks(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>())
        .with_context(|| folder.display().to_string())?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths.sort();
    Ok(paths)
}

/// Reads a chunk and verifies its checksum.
pub fn read_chunk(path: &Path) -> Result<Chunk> {
    let read = || Chunk::decode(&fs::read(path)?);
    read().with_context(|| path.display().to_string())
}

/// A chunk's provenance and its number of records, without reading those.
pub fn read_summary(path: &Path) -> Result<(Provenance, u64)> {
    let read = || {
        let mut file = BufReader::new(File::open(path)?);
        let header = Header::read(&mut file)?;
        ensure!(
            u128::from(path.metadata()?.len()) == header.file_bytes(),
            "cut short or damaged: delete it to go on"
        );
        let provenance = file.take(u32::from_le_bytes(header.provenance_bytes).into());
        Ok((serde_json::from_reader(provenance)?, u64::from_le_bytes(header.records)))
    };
    read().with_context(|| path.display().to_string())
}

/// The number of records in a folder.
pub fn count_records(folder: &Path) -> Result<u64> {
    list_chunks(folder)?
        .iter()
        .try_fold(0, |total: u64, path| Ok(total.saturating_add(read_summary(path)?.1)))
}

#[cfg(test)]
mod tests {
    use shakmaty::Chess;

    use super::*;

    fn chunk() -> Chunk {
        let records = [15, -20].map(|score| Record::new(&Chess::default(), score).unwrap()).to_vec();
        Chunk { provenance: Provenance { seed: u64::MAX, ..Provenance::default() }, records }
    }

    #[test]
    fn a_saved_chunk_is_found_counted_and_read() {
        let folder = tempfile::tempdir().unwrap();
        chunk().save_in(folder.path()).unwrap();
        fs::write(folder.path().join("notes.txt"), "not a chunk").unwrap();
        assert_eq!(count_records(folder.path()).unwrap(), 2);
        assert_eq!(read_chunk(&list_chunks(folder.path()).unwrap()[0]).unwrap(), chunk());
    }

    #[test]
    fn a_cut_chunk_is_not_counted_as_whole() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("cut.chunk"), chunk().encode().unwrap().split_last().unwrap().1)
            .unwrap();
        assert!(format!("{:#}", count_records(folder.path()).unwrap_err()).contains("cut.chunk: cut short"));
    }

    #[test]
    fn any_changed_byte_or_lost_tail_is_noticed() {
        let bytes = chunk().encode().unwrap();
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 1;
            assert!(Chunk::decode(&damaged).is_err() && Chunk::decode(&bytes[..index]).is_err(), "{index}");
        }
    }

    #[test]
    fn a_later_version_is_named() {
        let mut bytes = chunk().encode().unwrap();
        bytes[8] = 2;
        assert!(Chunk::decode(&bytes).unwrap_err().to_string().contains("version 2"));
    }
}
