//! Weights as the Rust file that the engine is built with.

use std::path::Path;
use std::{fs, io};

use rookery::internal::eval::classical::{Weights, terms};
use rookery::internal::platform::Existing;

const MAX_PER_ROW: usize = 8;
const FIRST_LINE: &str =
    "//! The built-in weights, as (middlegame, endgame). `rookery-tools tune` writes this file.";

/// The same positions and flags always give the same weights.
pub fn judge(path: &Path) -> io::Result<Existing> {
    Ok(if fs::read(path)?.starts_with(FIRST_LINE.as_bytes()) {
        Existing::OwnIfEqual
    } else {
        Existing::Foreign
    })
}

pub fn write(weights: &Weights, positions: usize, labellers: &str) -> String {
    let labellers = labellers.escape_debug();
    let mut text = format!(
        "{FIRST_LINE}\n//!\n\
         //! Fitted to {positions} positions labelled by {labellers}.\n\n\
         #[rustfmt::skip]\npub const WEIGHTS: &[(&str, &[(i32, i32)])] = &[\n"
    );
    for term in terms::ALL {
        let pair = |index| format!("({:4}, {:4}),", weights[index].middlegame(), weights[index].endgame());
        let pairs: Vec<_> = term.indices.clone().map(pair).collect();
        let row_length = term.shape.last().map_or(1, |&length| length.min(MAX_PER_ROW));
        text += &format!("    ({:?}, &[\n", term.name);
        for row in pairs.chunks(row_length) {
            text += &format!("        {}\n", row.join(" "));
        }
        text += "    ]),\n";
    }
    text + "];\n"
}
