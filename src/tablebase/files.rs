//! Finding the Syzygy files, and warning of those that are damaged.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{env, fs, io};

use parking_lot::Mutex;
use shakmaty::Chess;
use shakmaty_syzygy::SyzygyError;

use super::reader::Reader;
use crate::platform;

/// The table files in some folders. Two listings differ if a file has come, gone or been rewritten.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Listing {
    /// Each file with its length and the time of its last change.
    files: Vec<(PathBuf, Option<(u64, SystemTime)>)>,
    warnings: Vec<String>,
}

impl Listing {
    /// `folders` are separated as in `PATH`, or by `;`.
    pub fn of(folders: &str) -> Self {
        let mut listing = Self::default();
        let stamp = |file: &Path| fs::metadata(file).and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let folders = folders.split(';').flat_map(|part| env::split_paths(part.trim()).collect::<Vec<_>>());
        for folder in folders.filter(|folder| !folder.as_os_str().is_empty()) {
            match table_files(&folder) {
                Ok(files) if files.is_empty() => {
                    listing.warnings.push(format!("{} has no Syzygy tables", folder.display()))
                }
                Ok(files) => listing.files.extend(files.iter().map(|file| (file.clone(), stamp(file)))),
                Err(cause) => {
                    listing.warnings.push(format!("cannot read the folder {}: {cause}", folder.display()))
                }
            }
        }
        listing
    }
}

pub struct Tables {
    pub(super) syzygy: shakmaty_syzygy::Tablebase<Chess>,
    count: usize,
    has_dtz: bool,
    /// Every warning so far, and those that `take_warnings` has not returned yet.
    warnings: Mutex<(HashSet<String>, Vec<String>)>,
}

impl Tables {
    /// Of several copies of a table the first is used. Tables are opened only when first probed.
    pub fn new(listing: &Listing) -> Self {
        let mut tables = Self {
            syzygy: shakmaty_syzygy::Tablebase::with_filesystem(Arc::new(Reader::default())),
            count: 0,
            has_dtz: false,
            warnings: Mutex::default(),
        };
        listing.warnings.iter().for_each(|warning| tables.warn(warning.clone()));
        let mut added = HashSet::new();
        for (file, _) in &listing.files {
            if added.contains(&file.file_name()) {
                continue;
            }
            match tables.syzygy.add_file(file) {
                Ok(()) => {
                    added.insert(file.file_name());
                    tables.has_dtz |= file.extension().is_some_and(|extension| extension == "rtbz");
                }
                Err(cause) => tables.warn(format!("the table {} is left out: {cause}", file.display())),
            }
        }
        tables.count = added.len();
        platform::allow_open_files(tables.count);
        tables
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn has_dtz(&self) -> bool {
        self.has_dtz
    }

    /// The most pieces, kings included, of any table.
    pub fn max_pieces(&self) -> usize {
        self.syzygy.max_pieces()
    }

    /// The warnings since the last call. Each is given once.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().1)
    }

    /// Turns a failed probe into `None`. A missing table is normal, but a damaged one draws a warning.
    pub(super) fn result_of<T>(&self, probed: Result<T, SyzygyError>) -> Option<T> {
        if let Err(SyzygyError::ProbeFailed { metric, material, .. }) = &probed {
            self.warn(format!("the {metric} table {material} is damaged or unreadable"));
        }
        probed.ok()
    }

    fn warn(&self, warning: String) {
        let (known, fresh) = &mut *self.warnings.lock();
        if known.insert(warning.clone()) {
            fresh.push(warning);
        }
    }
}

fn table_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "rtbw" || extension == "rtbz"));
    files.sort();
    Ok(files)
}
