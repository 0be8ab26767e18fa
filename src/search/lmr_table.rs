//! The part of a late-move reduction that follows from the depth and the move count.

use super::node_state::Node;
use super::params;

const LOGARITHM_ONE: i32 = 256;

/// Natural logarithms, in units of `LOGARITHM_ONE`.
pub struct LmrTable([i32; 64]);

impl LmrTable {
    pub fn new() -> Self {
        Self(std::array::from_fn(|number| ((number.max(1) as f64).ln() * f64::from(LOGARITHM_ONE)) as i32))
    }

    /// The reduction for the depth and the move count alone.
    #[inline(always)]
    pub fn base(&self, node: &Node) -> i32 {
        let logarithm = |number: i32| self.0[(number as usize).min(63)];
        let growth = logarithm(node.depth) * logarithm(node.move_count) / LOGARITHM_ONE;
        params::reduction_base() + growth * params::reduction_growth() / LOGARITHM_ONE
    }
}
