//! What can go wrong with a hash file.

use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

/// Why a hash file was not saved or not loaded.
#[derive(Debug, Error)]
#[error("{}: {problem}", path.display())]
pub struct HashFileError {
    path: PathBuf,
    problem: Problem,
}

impl HashFileError {
    pub(super) fn new(path: &Path, problem: Problem) -> Self {
        Self { path: path.into(), problem }
    }
}

#[derive(Debug, Error)]
pub enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a Rookery hash file")]
    Foreign,
    #[error("not a Rookery hash file, so it is not overwritten")]
    ForeignTarget,
    #[error("it has saved analysis, so it is not overwritten")]
    NotACache,
    #[error("format version {found} is newer than this Rookery, which reads up to {newest}")]
    Newer { found: u32, newest: u32 },
    #[error("the file is cut short or has the wrong length")]
    WrongLength,
    #[error("the file is damaged")]
    Damaged,
    #[error("a save needs {} MB of disk space, but only {} MB are free", needed.div_ceil(1 << 20), free >> 20)]
    NoRoom { needed: u64, free: u64 },
}
