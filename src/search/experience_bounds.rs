//! Lower bounds on positions' values, for the side to move, that learning from lost games has found.
//!
//! In the transposition table such values would be lost: PV nodes do not cut on it, and overwrite it as they go.

use std::collections::HashMap;

use crate::chess::Position;

/// The filter's size for each position, which lets about one node in this many through to the map.
const SPARSENESS: usize = 32;

#[derive(Default)]
pub struct ExperienceBounds {
    values: HashMap<u64, i32>,
    /// The filter is empty, or its length is a power of two.
    filter: Vec<bool>,
}

impl FromIterator<(u64, i32)> for ExperienceBounds {
    fn from_iter<I: IntoIterator<Item = (u64, i32)>>(values: I) -> Self {
        let values = HashMap::from_iter(values);
        let size = (SPARSENESS * values.len()).next_power_of_two();
        let mut filter = vec![false; size];
        values.keys().for_each(|&key| filter[key as usize & (size - 1)] = true);
        Self { values, filter }
    }
}

impl ExperienceBounds {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    #[inline(always)]
    pub(super) fn of(&self, position: &Position) -> Option<i32> {
        let may_have = *self.filter.get(position.key() as usize & self.filter.len().wrapping_sub(1))?;
        if may_have { self.look_up(position.key()) } else { None }
    }

    #[cold]
    fn look_up(&self, key: u64) -> Option<i32> {
        self.values.get(&key).copied()
    }
}
