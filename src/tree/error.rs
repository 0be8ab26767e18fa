//! What can go wrong with a tree.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;
use thiserror::Error;

use crate::chess::MoveError;

/// Why a tree could not be read or changed. The step that failed has changed nothing in the file.
#[derive(Debug, Error)]
#[error("{}: {problem}", path.display())]
pub struct TreeError {
    path: PathBuf,
    problem: Problem,
}

impl TreeError {
    pub(crate) fn is_lock(&self) -> bool {
        matches!(self.problem, Problem::Locked)
    }
}

pub type Result<T> = std::result::Result<T, Problem>;

#[derive(Debug, Error)]
pub enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a Rookery tree")]
    Foreign,
    #[error("format version {0} is newer than this Rookery")]
    Newer(i32),
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("the disk is full")]
    DiskFull,
    #[error("{0} (is the disk full?)")]
    WriteFailed(rusqlite::Error),
    #[error("the file or its folder cannot be written")]
    ReadOnly,
    #[error("{} holds the latest searches of a tree that is gone; put that tree back, or delete the file", .0.display())]
    StrayLog(PathBuf),
    #[error("SQLite would take {} for its own and delete it; rename that file or the tree", .0.display())]
    JournalName(PathBuf),
    #[error("another process keeps the file locked")]
    Locked,
    #[error(transparent)]
    Sql(rusqlite::Error),
    #[error(transparent)]
    IllegalMove(#[from] MoveError),
    /// The request makes no sense in its position.
    #[error("{0}")]
    Refused(&'static str),
}

impl Problem {
    pub fn in_file(self, path: &Path) -> TreeError {
        TreeError { path: path.into(), problem: self }
    }
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType};
        match (error.sqlite_error_code(), &error) {
            (Some(ErrorCode::NotADatabase), _) => Self::Foreign,
            (Some(ErrorCode::DiskFull), _) => Self::DiskFull,
            (Some(ErrorCode::SystemIoFailure), _) => Self::WriteFailed(error),
            (Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen), _) => Self::ReadOnly,
            (Some(ErrorCode::DatabaseBusy), _) => Self::Locked,
            (Some(ErrorCode::DatabaseCorrupt), _)
            | (_, FromSqlConversionFailure(..) | IntegralValueOutOfRange(..) | InvalidColumnType(..)) => {
                Self::Damaged(error.to_string())
            }
            _ => Self::Sql(error),
        }
    }
}
