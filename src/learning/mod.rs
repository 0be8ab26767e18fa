//! What the engine finds out for itself: lessons from its losses, weights from its games, a deeper book,
//! and the positions that its network should be taught.

pub mod blitz;
pub mod checkpoint;
pub(crate) mod experience;
pub(crate) mod growth;
pub(crate) mod review;
pub(crate) mod temporal;
