//! Weights as the Rust file that the engine is built with.

use rookery::eval::classical::{Weights, terms};

const MAX_PER_ROW: usize = 8;

pub fn write(weights: &Weights, positions: usize, labellers: &str) -> String {
    let labellers = labellers.escape_debug();
    let mut text = format!(
        "//! The built-in weights, as (middlegame, endgame). `rookery-tools tune` writes this file.\n//!\n\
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
