//! Writing a book, and saying what it holds.

use std::io;

use crate::book::Encoded;
use crate::cli::terminal;
use crate::platform::Output;

pub fn save(output: &mut Output, Encoded { bytes, positions, moves }: Encoded) -> io::Result<()> {
    output.write(bytes)?;
    terminal::print(format_args!("{} has {moves} moves in {positions} positions", output.path().display()))
}
