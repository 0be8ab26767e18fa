//! Long jobs in which engines teach themselves: book growth, and TD-Leaf for the classical weights.

pub mod checkpoint;
pub(crate) mod growth;
pub(crate) mod td_leaf;
