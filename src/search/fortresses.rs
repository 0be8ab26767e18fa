//! Fortresses: sets of positions in which the side that leads can make no progress.
//!
//! The search sees such a draw only at the fifty-move rule, a hundred plies away. A proof sees it by listing the
//! positions. It stands in for the last plies of the search only, so a deeper way to break in can still be found.

use std::sync::OnceLock;

use crate::chess::{Color, Position};

/// A proof searches the exits from its fortress this deep, so it is as good as a search of this depth.
pub const EXIT_DEPTH: i32 = 8;
/// Each fortress takes up to a megabyte, and is looked up at every node.
const MAX_FORTRESSES: usize = 8;

pub struct Fortress {
    pub attacker: Color,
    /// The sorted Zobrist keys of its positions. They hold at any halfmove clock.
    pub keys: Box<[u64]>,
}

/// The proven fortresses. All threads see one as soon as it is added.
#[derive(Default)]
pub struct Fortresses([OnceLock<Fortress>; MAX_FORTRESSES]);

impl Fortresses {
    pub fn is_full(&self) -> bool {
        self.0[MAX_FORTRESSES - 1].get().is_some()
    }

    /// Adds the fortress, if there is room.
    pub(super) fn add(&self, fortress: Fortress) -> Option<&Fortress> {
        Some(self.0.iter().find(|slot| slot.get().is_none())?.get_or_init(|| fortress))
    }

    /// The side that cannot win, if the position is in a fortress.
    #[inline(always)]
    pub(super) fn attacker(&self, position: &Position) -> Option<Color> {
        self.0[0].get().and_then(|_| self.look_up(position.key()))
    }

    #[cold]
    fn look_up(&self, key: u64) -> Option<Color> {
        let has_key = |fortress: &&Fortress| fortress.keys.binary_search(&key).is_ok();
        Some(self.0.iter().map_while(OnceLock::get).find(has_key)?.attacker)
    }
}
