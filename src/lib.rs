//! Rookery, a UCI chess analysis engine.

#[doc(hidden)]
pub mod client;
#[doc(hidden)]
pub mod notation;
