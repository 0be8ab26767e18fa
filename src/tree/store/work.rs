//! The tables that direct the work: steering, pending positions and leases.

use super::Store;
use super::encoding::{MovesColumn, move_bytes};
use crate::chess::Move;
use crate::tree::error::Result;
use crate::tree::node::{Key, NodePosition};
use crate::tree::search::now;

/// A worker renews its lease about once a second.
const LEASE_MICROSECONDS: i64 = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SteeringKind {
    Exclude = 0,
    Try = 1,
    Threat = 2,
}

#[derive(Clone, Debug)]
pub struct SteeringRow {
    pub at: NodePosition,
    pub kind: SteeringKind,
    /// One move for an exclusion, and none for a threat.
    pub line: Vec<Move>,
    /// A released row stays in the file, so that a merge with an older copy does not bring it back.
    pub is_active: bool,
    pub time: i64,
}

/// A position that may need a search before it, or one of its moves, counts.
pub struct Pending {
    pub at: NodePosition,
    pub imported_score: Option<i32>,
}

impl Store {
    pub fn steering(&self) -> Result<Vec<SteeringRow>> {
        self.rows(
            "SELECT fen, kind, line, active, time FROM steering ORDER BY position, kind, line",
            [],
            |row| {
                Ok(SteeringRow {
                    at: NodePosition::from_stored_fen(&row.get::<_, String>(0)?)?,
                    kind: match row.get::<_, u8>(1)? {
                        0 => SteeringKind::Exclude,
                        1 => SteeringKind::Try,
                        _ => SteeringKind::Threat,
                    },
                    line: row.get::<_, MovesColumn>(2)?.0,
                    is_active: row.get(3)?,
                    time: row.get(4)?,
                })
            },
        )
    }

    /// The later of two rows for the same thing wins. Returns whether this one has.
    pub fn put_steering(&self, row: &SteeringRow) -> Result<bool> {
        let sql = "INSERT INTO steering VALUES (?, ?, ?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET active = excluded.active, time = excluded.time
                   WHERE (excluded.time, excluded.active) > (time, active)";
        let (fen, line) = (row.at.canonical().to_string(), move_bytes(&row.line));
        self.execute(sql, (row.at.key(), row.kind as u8, line, fen, row.is_active, row.time))
    }

    pub fn add_pending(&self, at: &NodePosition, imported_score: Option<i32>) -> Result<()> {
        let sql = "INSERT INTO pending VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                   imported_score = coalesce(max(imported_score, ?4), imported_score, ?4)";
        self.execute(sql, (at.key(), at.canonical().to_string(), at.ply(), imported_score)).map(drop)
    }

    pub fn remove_pending(&self, key: Key) -> Result<()> {
        self.execute("DELETE FROM pending WHERE position = ?", [key]).map(drop)
    }

    /// The first `count` pending positions that are `wanted`, latest in the game first.
    pub fn pending(&self, count: usize, wanted: impl Fn(Key) -> bool) -> Result<Vec<Pending>> {
        let sql = "SELECT position, fen, imported_score FROM pending ORDER BY ply DESC, position DESC";
        let mut statement = self.connection.prepare_cached(sql)?;
        let (mut rows, mut found) = (statement.query([])?, Vec::new());
        while found.len() < count
            && let Some(row) = rows.next()?
        {
            if wanted(row.get(0)?) {
                let at = NodePosition::from_stored_fen(&row.get::<_, String>(1)?)?;
                found.push(Pending { at, imported_score: row.get::<_, Option<i16>>(2)?.map(i32::from) });
            }
        }
        Ok(found)
    }

    pub fn imported_score(&self, key: Key) -> Result<Option<i32>> {
        let sql = "SELECT imported_score FROM pending WHERE position = ?";
        Ok(self.row(sql, [key], |row| row.get::<_, Option<i16>>(0))?.flatten().map(i32::from))
    }

    /// The positions that workers are searching. Lapsed leases are removed.
    pub fn leases(&self) -> Result<Vec<Key>> {
        self.execute("DELETE FROM lease WHERE expires < ?", [now()])?;
        self.rows("SELECT position FROM lease", [], |row| Ok(row.get(0)?))
    }

    /// Takes or renews a lease.
    pub fn lease(&self, key: Key) -> Result<()> {
        self.execute("REPLACE INTO lease VALUES (?, ?)", [key, now() + LEASE_MICROSECONDS]).map(drop)
    }

    pub fn end_lease(&self, key: Key) -> Result<()> {
        self.execute("DELETE FROM lease WHERE position = ?", [key]).map(drop)
    }
}
