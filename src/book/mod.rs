//! Opening books in the Polyglot format.

#[cfg(feature = "cli")]
mod builder;
mod built_in;
mod choice;
mod entry;
mod key;
mod reader;
#[cfg(feature = "cli")]
mod writer;

#[cfg(feature = "cli")]
pub use builder::Builder;
pub use built_in::{MAIN, NONE, is_built_in};
pub use choice::{choose_by_weight, drop_rare_moves};
#[cfg(feature = "cli")]
pub use entry::Entry;
pub use key::polyglot_key;
pub use reader::{Book, BookMove};
#[cfg(feature = "cli")]
pub use writer::{Encoded, encode};
