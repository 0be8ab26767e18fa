//! The kinds of node, and the arguments of a node's search.

use crate::chess::Move;

/// Whether a node is on the principal variation, as a type, so that each kind gets its own code.
pub trait NodeKind {
    const IS_PV: bool;
}

/// Searched with an open window, for an exact value and a line.
pub struct Pv;
/// Searched with a zero window, only to learn on which side of it the value lies.
pub struct NonPv;

impl NodeKind for Pv {
    const IS_PV: bool = true;
}

impl NodeKind for NonPv {
    const IS_PV: bool = false;
}

#[derive(Clone, Copy)]
pub struct NodeArgs {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    /// Whether the node is expected to fail high.
    pub cut_node: bool,
    /// The move that a singular search leaves out.
    pub excluded: Option<Move>,
}

impl NodeArgs {
    #[inline(always)]
    pub fn window(alpha: i32, beta: i32, depth: i32) -> Self {
        Self { alpha, beta, depth, cut_node: false, excluded: None }
    }

    /// Asks only whether the position is worth at least `beta`.
    #[inline(always)]
    pub fn zero_window(beta: i32, depth: i32, cut_node: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, cut_node, excluded: None }
    }
}
