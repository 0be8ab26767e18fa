//! Writing a book, and saying what it holds.

use std::io;

use crate::book::Encoded;
use crate::cli::terminal;
use crate::platform::{Output, is_stream};

pub fn save(output: &mut Output, Encoded { bytes, positions, moves }: Encoded) -> io::Result<()> {
    output.write(bytes)?;
    let summary = format!("{} has {moves} moves in {positions} positions", output.path().display());
    // The stream may be standard output, where the summary would become part of the book.
    if is_stream(output.path()) {
        terminal::inform(summary);
        return Ok(());
    }
    terminal::print(summary)
}
