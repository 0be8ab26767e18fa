//! The output folder, and the chunks on their way to it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::data::{Chunk, Provenance, Record, count_records};

pub struct Store {
    folder: PathBuf,
    provenance: Provenance,
    unsaved_by_seed: HashMap<u64, Vec<Record>>,
    on_disk: u64,
    added: u64,
}

impl Store {
    pub fn open(folder: &Path, provenance: Provenance) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create the folder {}", folder.display()))?;
        let on_disk = count_records(folder)?;
        Ok(Self { folder: folder.into(), provenance, unsaved_by_seed: HashMap::new(), on_disk, added: 0 })
    }

    /// Saved or soon to be.
    pub fn positions(&self) -> u64 {
        self.on_disk + self.unsaved_by_seed.values().map(|records| records.len() as u64).sum::<u64>()
    }

    /// The positions that this run has added.
    pub fn added(&self) -> u64 {
        self.added
    }

    pub fn add(&mut self, seed: u64, records: Vec<Record>) {
        self.added += records.len() as u64;
        self.unsaved_by_seed.entry(seed).or_default().extend(records);
    }

    pub fn save(&mut self, seed: u64) -> Result<()> {
        let Some(records) = self.unsaved_by_seed.remove(&seed) else { return Ok(()) };
        let path = Chunk::path_for_seed(&self.folder, seed);
        ensure!(!path.exists(), "{} exists: the system's random seeds repeat", path.display());
        Chunk { provenance: Provenance { seed, ..self.provenance.clone() }, records }
            .save_in(&self.folder)?;
        // Counted afresh, because another process may be adding to the folder too.
        self.on_disk = count_records(&self.folder)?;
        Ok(())
    }
}
