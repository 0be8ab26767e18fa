//! Opening books in the Polyglot format.

mod builder;
mod built_in;
mod choice;
mod entry;
mod key;
mod reader;
mod writer;

pub use builder::Builder;
pub use built_in::{MAIN, NONE, is_built_in};
pub use choice::{choose_by_weight, drop_rare_moves};
pub use entry::Entry;
pub use key::polyglot_key;
pub use reader::{Book, BookMove};
pub use writer::{Encoded, encode};
