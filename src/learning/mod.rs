//! Learning from play: experience from lost games, TD-Leaf for the classical weights, and book expansion.

#[cfg(feature = "cli")]
pub mod checkpoint;
pub(crate) mod experience;
#[cfg(feature = "cli")]
pub(crate) mod growth;
pub(crate) mod review;
#[cfg(feature = "cli")]
pub(crate) mod td_leaf;
