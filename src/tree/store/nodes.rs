//! The tables of the graph: positions, origins, edges and searches.

use std::sync::Arc;

use super::Store;
use super::encoding::{MoveColumn, checksum, move_bytes, read_search};
use crate::chess::Move;
use crate::tree::error::Result;
use crate::tree::node::{Edge, Key, Node, NodePosition};
use crate::tree::search::Search;
use crate::tree::value::Value;

impl Store {
    /// The node without its excluded moves, which are in the table `steering`.
    pub fn node(&self, key: Key) -> Result<Option<Node>> {
        let found =
            self.row("SELECT legal_moves, score, distance FROM position WHERE key = ?", [key], |row| {
                let (score, distance): (Option<i16>, Option<u32>) = (row.get(1)?, row.get(2)?);
                let value =
                    score.zip(distance).map(|(score, distance)| Value { score: score.into(), distance });
                Ok(Node { legal_moves: row.get(0)?, value, ..Node::default() })
            })?;
        let Some(mut node) = found else { return Ok(None) };
        node.edges =
            self.rows("SELECT move, child, effort FROM edge WHERE parent = ? ORDER BY move", [key], |row| {
                let effort = row.get::<_, i64>(2)?.max(0) as u64;
                Ok(Edge { mv: row.get::<_, MoveColumn>(0)?.0, child: row.get(1)?, effort })
            })?;
        node.searches =
            self.rows("SELECT * FROM search WHERE position = ? ORDER BY checksum", [key], |row| {
                read_search(row).map(Arc::new)
            })?;
        node.sort_searches();
        Ok(Some(node))
    }

    /// The positions that have an edge to `child`, each with its move.
    pub fn parents(&self, child: Key) -> Result<Vec<(Key, Move)>> {
        self.rows("SELECT parent, move FROM edge WHERE child = ? ORDER BY parent, move", [child], |row| {
            Ok((row.get(0)?, row.get::<_, MoveColumn>(1)?.0))
        })
    }

    pub fn all_keys(&self) -> Result<Vec<Key>> {
        self.rows("SELECT key FROM position", [], |row| Ok(row.get(0)?))
    }

    /// Kept as a setting, because counting would read the whole table.
    pub fn position_count(&self) -> Result<u64> {
        Ok(self.setting::<i64>("positions")?.unwrap_or(0) as u64)
    }

    /// The rows of the tables `edge` and `search`.
    pub fn edge_and_search_counts(&self) -> Result<(u64, u64)> {
        let sql = "SELECT (SELECT count(*) FROM edge), (SELECT count(*) FROM search)";
        let counts =
            self.row(sql, [], |row| Ok((row.get::<_, i64>(0)? as u64, row.get::<_, i64>(1)? as u64)));
        Ok(counts?.unwrap_or_default())
    }

    /// Every position in the file is one of these, or can be reached from one.
    pub fn origins(&self) -> Result<Vec<NodePosition>> {
        self.rows("SELECT fen FROM origin ORDER BY position", [], |row| {
            NodePosition::from_stored_fen(&row.get::<_, String>(0)?)
        })
    }

    pub fn insert_origin(&self, at: &NodePosition) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO origin VALUES (?, ?)", (at.key(), at.canonical().to_string()))
            .map(drop)
    }

    pub fn insert_position(&self, key: Key, node: &Node) -> Result<()> {
        let (score, distance) = node.value.map(|value| (value.score, value.distance)).unzip();
        self.execute("INSERT INTO position VALUES (?, ?, ?, ?)", (key, node.legal_moves, score, distance))?;
        self.execute("UPDATE setting SET value = value + 1 WHERE name = 'positions'", []).map(drop)
    }

    pub fn update_value(&self, key: Key, value: Option<Value>) -> Result<()> {
        let (score, distance) = value.map(|value| (value.score, value.distance)).unzip();
        self.execute("UPDATE position SET score = ?, distance = ? WHERE key = ?", (score, distance, key))
            .map(drop)
    }

    pub fn insert_edge(&self, parent: Key, mv: Move, child: Key) -> Result<()> {
        self.execute("INSERT INTO edge VALUES (?, ?, ?, 0)", (parent, mv.bits(), child)).map(drop)
    }

    pub fn update_effort(&self, parent: Key, mv: Move, effort: u64) -> Result<()> {
        let parameters = (effort.min(i64::MAX as u64) as i64, parent, mv.bits());
        self.execute("UPDATE edge SET effort = ? WHERE parent = ? AND move = ?", parameters).map(drop)
    }

    pub fn delete_search(&self, key: Key, search: &Search) -> Result<()> {
        self.execute("DELETE FROM search WHERE position = ? AND checksum = ?", (key, checksum(key, search)))
            .map(drop)
    }

    /// Of two searches that differ only in their time, the earlier is kept. Returns whether the file changed.
    pub fn insert_search(&self, key: Key, search: &Search) -> Result<bool> {
        let sql = "INSERT INTO search VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET time = excluded.time WHERE excluded.time < time";
        let columns = (
            key,
            checksum(key, search),
            move_bytes(&search.left_out),
            move_bytes(&search.line),
            search.score,
            search.is_proven,
            search.nodes as i64,
            search.depth,
            search.evaluation as i32,
            search.source as u8,
            search.time,
            search.clock_limit,
        );
        self.execute(sql, columns)
    }
}
