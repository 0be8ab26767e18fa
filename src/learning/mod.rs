//! What the engine finds out for itself: lessons from its losses, weights from its games, a deeper book,
//! and the positions that its network should be taught.

pub mod blitz;
pub mod checkpoint;
pub(crate) mod experience;
#[cfg(feature = "cli")]
pub(crate) mod growth;
pub(crate) mod review;
#[cfg(feature = "cli")]
pub(crate) mod td_leaf;
