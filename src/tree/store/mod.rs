//! The SQLite file. All of the tree's SQL is in this module.

mod encoding;
mod nodes;
mod open;
mod work;

use std::time::{Duration, Instant};

use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Row, ToSql};

pub use self::open::{beside, refuse_as_output};
pub use self::work::{SteeringKind, SteeringRow};
use super::error::{Problem, Result};
use crate::search::Control;

/// This time lets another process merge or import millions of positions.
pub const LOCK_TIMEOUT: Duration = Duration::from_mins(10);
/// One attempt to get the lock takes this long. It outlasts another worker's transaction, so a last iteration is still
/// written after a stop.
const LOCK_ATTEMPT: Duration = Duration::from_secs(2);

pub struct Store {
    connection: Connection,
    pub patience: Patience,
}

/// How long a write waits for the lock.
#[derive(Clone)]
pub struct Patience {
    pub timeout: Duration,
    pub control: Control,
}

impl Store {
    fn new(connection: Connection) -> Result<Self> {
        connection.busy_timeout(LOCK_ATTEMPT)?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self { connection, patience: Patience { timeout: LOCK_TIMEOUT, control: Control::new() } })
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
        let (started, Patience { timeout, control }) = (Instant::now(), &self.patience);
        loop {
            match self.execute(if writes { "BEGIN IMMEDIATE" } else { "BEGIN" }, []) {
                Err(Problem::Locked) if started.elapsed() < *timeout && !control.is_stopped() => {}
                begun => return begun.and_then(|_| self.pragma("data_version")),
            }
        }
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
        Ok(self.connection.prepare_cached(&format!("PRAGMA {name}"))?.query_row([], |row| row.get(0))?)
    }

    /// Returns whether any row has changed.
    fn execute(&self, sql: &str, parameters: impl Params) -> Result<bool> {
        Ok(self.connection.prepare_cached(sql)?.execute(parameters)? > 0)
    }

    fn row<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(parameters, read).optional()?)
    }

    fn rows<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.connection.prepare_cached(sql)?.query_and_then(parameters, read)?.collect()
    }
}
