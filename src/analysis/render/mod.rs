//! Writing analysis out, one study at a time.

mod html;
mod json;
mod pgn;
mod text;
mod words;

pub use text::lines_table;

use std::io::{self, Write};

use super::{Finding, Item, verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    #[value(alias = "jsonl")]
    Json,
    Pgn,
    #[value(alias = "htm")]
    Html,
}

impl Format {
    pub fn opening(self) -> String {
        if self == Self::Html { html::opening() } else { String::new() }
    }

    pub fn write(self, item: &Item, findings: &[Finding], output: &mut dyn Write) -> io::Result<()> {
        match (item, self) {
            (Item::Study(study), _) => {
                let steps = verdict::judge(study, findings);
                match self {
                    Self::Text => output.write_all(text::render(study, &steps).as_bytes()),
                    Self::Json => json::write(study, &steps, output),
                    Self::Pgn => pgn::write_game(&pgn::annotate(study, &steps), output),
                    Self::Html => output.write_all(html::render(study, &steps).as_bytes()),
                }
            }
            // The output may replace the input, so nothing is left out of it.
            (Item::Broken { bytes, .. } | Item::Text(bytes), Self::Pgn) => output.write_all(bytes),
            _ => Ok(()),
        }
    }

    pub fn closing(self) -> String {
        if self == Self::Html { html::closing() } else { String::new() }
    }
}
