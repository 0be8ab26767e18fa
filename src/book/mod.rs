//! Opening books in the Polyglot format.

mod choice;
mod key;
mod reader;

pub use choice::{draw_by_weight, drop_rare_moves};
pub use reader::{Book, BookMove};
