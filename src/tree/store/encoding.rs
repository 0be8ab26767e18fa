//! Moves and searches as columns.

use rusqlite::Row;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};

use crate::chess::Move;
use crate::tree::error::{Problem, Result};
use crate::tree::node::Key;
use crate::tree::search::{Search, Source};

pub struct MoveColumn(pub Move);

impl FromSql for MoveColumn {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        Move::from_bits(u16::column_result(value)?).map(Self).ok_or(FromSqlError::OutOfRange(0))
    }
}

pub struct MovesColumn(pub Vec<Move>);

impl FromSql for MovesColumn {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let moves =
            value.as_blob()?.as_chunks().0.iter().map(|&bytes| Move::from_bits(u16::from_le_bytes(bytes)));
        moves.collect::<Option<_>>().map(Self).ok_or(FromSqlError::OutOfRange(0))
    }
}

pub fn move_bytes(moves: &[Move]) -> Vec<u8> {
    moves.iter().flat_map(|mv| mv.bits().to_le_bytes()).collect()
}

/// Covers all but the time, so that it both detects damage and identifies the search in a merge.
pub fn checksum(key: Key, search: &Search) -> i32 {
    let numbers = [
        key,
        search.left_out.len() as i64,
        search.score.into(),
        search.is_proven.into(),
        search.nodes as i64,
        search.depth.into(),
        search.evaluation.into(),
        search.source as i64,
    ];
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(numbers.map(i64::to_le_bytes).as_flattened());
    hasher.update(&move_bytes(&search.left_out));
    hasher.update(&move_bytes(&search.line));
    hasher.update(search.clock_limit.as_slice());
    hasher.finalize() as i32
}

/// Reads a whole row of the table `search`.
pub fn read_search(row: &Row) -> Result<Search> {
    let search = Search {
        left_out: row.get::<_, MovesColumn>(2)?.0,
        line: row.get::<_, MovesColumn>(3)?.0,
        score: row.get::<_, i16>(4)?.into(),
        is_proven: row.get(5)?,
        nodes: row.get::<_, i64>(6)? as u64,
        depth: row.get(7)?,
        evaluation: row.get::<_, i32>(8)? as u32,
        source: match row.get::<_, u8>(9)? {
            0 => Source::Grow,
            1 => Source::TreeFile,
            2 => Source::Inherited,
            _ => Source::Unfinished,
        },
        time: row.get(10)?,
        clock_limit: row.get(11)?,
    };
    let is_whole = !search.line.is_empty() && checksum(row.get(0)?, &search) == row.get::<_, i32>(1)?;
    is_whole.then_some(search).ok_or_else(|| Problem::Damaged("a search does not match its checksum".into()))
}
