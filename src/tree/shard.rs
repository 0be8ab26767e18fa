//! Dividing the work among copies of a tree that cannot see each other.
//!
//! The positions that the copies have in common are divided by their keys. Whatever a copy adds afterwards is
//! its own, so it can follow a line as far as it likes.

use super::error::Result;
use super::graph::Graph;
use super::node::{Key, Node};

/// A smaller tree has too few leaves to divide, so every copy first grows it to this size.
const POSITIONS_PER_SHARD: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Shards are numbered from 1.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub fn has(self, key: Key) -> bool {
        key as u64 % self.count == self.index - 1
    }
}

/// A shard, and the time at which its copy parted from the others.
#[derive(Clone, Copy)]
pub struct Split {
    pub shard: Shard,
    time: i64,
}

impl Split {
    pub fn owns(self, key: Key, node: &Node) -> bool {
        self.shard.has(key) || node.searches.iter().all(|search| search.time > self.time)
    }
}

impl Graph {
    /// The split that earlier runs of this shard have used, or a new one. `None` while the tree is too small.
    pub fn split(&mut self, shard: Shard) -> Result<Option<Split>> {
        let name = format!("{}/{}", shard.index, shard.count);
        if self.store.setting::<String>("shard")?.as_ref() != Some(&name) {
            if self.store.position_count()? < POSITIONS_PER_SHARD.saturating_mul(shard.count) {
                return Ok(None);
            }
            self.store.set_setting("shard", Some(name))?;
            self.store.set_setting("shard_time", Some(self.next_time()?))?;
        }
        Ok(self.store.setting("shard_time")?.map(|time| Split { shard, time }))
    }

    /// After a merge, the copies have all their positions in common again.
    pub fn end_split(&mut self) -> Result<()> {
        ["shard", "shard_time"].into_iter().try_for_each(|name| self.store.set_setting(name, None::<i64>))
    }
}
