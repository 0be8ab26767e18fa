//! What the engine finds out for itself: lessons from its losses, weights from its games and a deeper book.

pub mod checkpoint;
pub(crate) mod experience;
#[cfg(feature = "cli")]
pub(crate) mod growth;
pub(crate) mod review;
#[cfg(feature = "cli")]
pub(crate) mod td_leaf;
