//! The SQLite file. All of the tree's SQL is in this module.

mod encoding;
mod nodes;
mod work;

use std::fs;
use std::io;
use std::path::{self, Path};
use std::time::Duration;

use rusqlite::types::FromSql;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Row, ToSql};

pub use self::work::{SteeringKind, SteeringRow};
use super::error::{Problem, Result};

/// "Rook" in ASCII.
const APPLICATION_ID: i32 = 0x526F_6F6B;
const VERSION: i32 = 1;
/// This time lets another process merge or import millions of positions.
const LOCK_TIMEOUT: Duration = Duration::from_mins(10);

pub struct Store(Connection);

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        // Asked first, because opening a named pipe would block.
        if !fs::metadata(path)?.is_file() {
            return Err(Problem::Foreign);
        }
        let store = Self::connect(path)?;
        match (store.pragma("application_id")?, store.pragma("user_version")?) {
            (APPLICATION_ID, VERSION) => {}
            (APPLICATION_ID, newer) if newer > VERSION => return Err(Problem::Newer(newer)),
            _ => return Err(Problem::Foreign),
        }
        // With a write-ahead log, NORMAL risks the last commits in a power cut, but never the file.
        // Without `fullfsync`, macOS leaves what was synced in the drive's cache.
        store.0.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON; PRAGMA cache_size = -65536",
        )?;
        store.0.set_prepared_statement_cache_capacity(64);
        Ok(store)
    }

    /// Creates the file in one step, unless there is one that is not empty.
    pub fn create(path: &Path) -> Result<()> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|file| file.len() > 0 || !file.is_file()) {
            return Ok(());
        }
        crate::platform::check_writable(path)?;
        let path = if existing.is_some() { path.canonicalize()? } else { path::absolute(path)? };
        let folder = tempfile::tempdir_in(path.parent().unwrap_or(&path))?;
        let draft = tempfile::TempPath::try_from_path(folder.path().join("tree"))?;
        fs::File::create(&draft)?;
        Self::connect(&draft)?.0.execute_batch(&format!(
            "BEGIN; {} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; COMMIT;
             PRAGMA journal_mode = WAL",
            include_str!("schema.sql")
        ))?;
        match if existing.is_some() { draft.persist(&path) } else { draft.persist_noclobber(&path) } {
            // Another process that was quicker has made the same file.
            Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error.into()),
            _ => Ok(()),
        }
    }

    fn connect(path: &Path) -> Result<Self> {
        // SQLite gives relative names such as `:memory:` and `file:…` a meaning of their own.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let store = Self(Connection::open_with_flags(path::absolute(path)?, flags)?);
        store.set_lock_timeout(LOCK_TIMEOUT)?;
        Ok(store)
    }

    pub fn set_lock_timeout(&self, timeout: Duration) -> Result<()> {
        Ok(self.0.busy_timeout(timeout)?)
    }

    /// Reads every page. With `thorough` it also compares the indexes with their tables.
    pub fn check_integrity(&self, thorough: bool) -> Result<()> {
        match self.pragma::<String>(if thorough { "integrity_check(1)" } else { "quick_check(1)" })? {
            verdict if verdict == "ok" => Ok(()),
            verdict => Err(Problem::Damaged(verdict.lines().last().unwrap_or_default().into())),
        }
    }

    /// Starts a transaction, and returns a number that changes whenever another connection commits.
    pub fn begin(&self, writes: bool) -> Result<i64> {
        self.execute(if writes { "BEGIN IMMEDIATE" } else { "BEGIN" }, [])?;
        self.pragma("data_version")
    }

    pub fn commit(&self) -> Result<()> {
        self.execute("COMMIT", []).map(drop)
    }

    pub fn roll_back(&self) {
        // This fails only if SQLite has rolled back by itself, as it does when the disk is full.
        let _ = self.execute("ROLLBACK", []);
    }

    pub fn setting<T: FromSql>(&self, name: &str) -> Result<Option<T>> {
        self.row("SELECT value FROM setting WHERE name = ?", [name], |row| row.get(0))
    }

    /// `None` removes the setting.
    pub fn set_setting(&self, name: &str, value: Option<impl ToSql>) -> Result<()> {
        match value {
            Some(value) => self.execute("REPLACE INTO setting VALUES (?, ?)", (name, value)).map(drop),
            None => self.execute("DELETE FROM setting WHERE name = ?", [name]).map(drop),
        }
    }

    fn pragma<T: FromSql>(&self, name: &str) -> Result<T> {
        Ok(self.0.prepare_cached(&format!("PRAGMA {name}"))?.query_row([], |row| row.get(0))?)
    }

    /// Returns whether any row has changed.
    fn execute(&self, sql: &str, parameters: impl Params) -> Result<bool> {
        Ok(self.0.prepare_cached(sql)?.execute(parameters)? > 0)
    }

    fn row<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.0.prepare_cached(sql)?.query_row(parameters, read).optional()?)
    }

    fn rows<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.0.prepare_cached(sql)?.query_and_then(parameters, read)?.collect()
    }
}
