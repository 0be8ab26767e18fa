//! What the engine finds out for itself: lessons from its losses, weights from its games, and a deeper book.

mod checkpoint;
pub mod experience;
pub mod growth;
pub mod review;
pub mod temporal;
