//! A map of positions that is cheap enough to ask at every node.

use std::collections::HashMap;

/// The filter has at least this many flags for each position, so about one node in this many gets through to the map.
const SPARSENESS: usize = 64;

/// A Zobrist key and a halfmove clock.
pub type PositionKey = (u64, u16);

#[derive(Clone)]
pub struct FilteredMap<V> {
    values: HashMap<PositionKey, V>,
    /// A flag for each value of a key's low bits. Its length is zero or a power of two.
    filter: Vec<bool>,
}

impl<V> Default for FilteredMap<V> {
    fn default() -> Self {
        Self { values: HashMap::new(), filter: Vec::new() }
    }
}

impl<V: Default> FilteredMap<V> {
    pub fn get_or_default(&mut self, key: PositionKey) -> &mut V {
        let size = (SPARSENESS * (self.values.len() + 1)).next_power_of_two();
        if size > self.filter.len() {
            self.filter = vec![false; size];
            self.values.keys().for_each(|&(known, _)| self.filter[known as usize & (size - 1)] = true);
        }
        let index = self.filter_index(key.0);
        self.filter[index] = true;
        self.values.entry(key).or_default()
    }
}

impl<V> FilteredMap<V> {
    #[inline(always)]
    pub fn may_have(&self, key: u64) -> bool {
        self.filter.get(self.filter_index(key)) == Some(&true)
    }

    #[cold]
    pub fn get(&self, key: PositionKey) -> Option<&V> {
        self.values.get(&key)
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.values.values()
    }

    #[inline(always)]
    fn filter_index(&self, key: u64) -> usize {
        key as usize & self.filter.len().wrapping_sub(1)
    }
}
