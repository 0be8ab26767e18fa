//! Writes analysis out, one game or position at a time.

pub mod checksum;
mod html;
pub mod json;
mod pgn;
mod pgn_lines;
mod text;

pub use html::{FindingData, page_data};
pub use text::lines_table;

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;

use super::player::PlayerReport;
use super::reviewed::Review;
use super::{Item, Options, PositionResult};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    #[value(alias = "jsonl")]
    Json,
    Pgn,
    #[value(alias = "htm")]
    Html,
}

pub struct Writer<'a> {
    format: Format,
    output: &'a mut dyn Write,
    writes_exercises: bool,
    /// Whether the place for a checksum has yet to be written.
    needs_checksum: bool,
    player: Option<PlayerReport>,
    /// The exercises so far.
    pub exercises: usize,
}

impl<'a> Writer<'a> {
    /// With `has_checksum`, the output has a place that [`checksum::fill_in`] can fill.
    pub fn start(
        format: Format,
        options: &Options,
        has_checksum: bool,
        output: &'a mut dyn Write,
    ) -> io::Result<Self> {
        if format == Format::Html {
            output.write_all(html::opening(has_checksum).as_bytes())?;
        }
        let player = options.player.clone().map(PlayerReport::new);
        Ok(Self {
            format,
            output,
            writes_exercises: options.exercises,
            needs_checksum: has_checksum,
            player,
            exercises: 0,
        })
    }

    pub fn write(&mut self, item: &Item, results: &[PositionResult]) -> io::Result<()> {
        let bytes = match (item, self.format) {
            (Item::Task(task), _) => self.render(&Review { task, results })?,
            (Item::Broken { number, message, .. }, Format::Html) => html::broken(*number, message)?.into(),
            // The output may replace the input, so nothing is left out of it.
            (Item::Broken { bytes, .. } | Item::Text { bytes, .. }, Format::Pgn)
                if !self.writes_exercises =>
            {
                bytes.clone()
            }
            _ => Vec::new(),
        };
        self.output.write_all(&bytes).and_then(|()| self.output.flush())
    }

    /// Writes a line of JSON that is not about one item.
    pub fn write_json(&mut self, row: &impl Serialize) -> io::Result<()> {
        let line = self.with_checksum(json::line(row)?);
        self.write_text(&line)
    }

    fn with_checksum(&mut self, json: String) -> String {
        if std::mem::take(&mut self.needs_checksum) { checksum::in_first_object(&json) } else { json }
    }

    /// Writes text that is not about one item.
    pub fn write_text(&mut self, text: &str) -> io::Result<()> {
        self.output.write_all(text.as_bytes())
    }

    /// Writes a game of a repertoire into the page, with the findings by their nodes.
    pub fn write_repertoire_page(
        &mut self,
        review: &Review,
        findings: HashMap<usize, FindingData>,
    ) -> io::Result<()> {
        self.write_text(&html::render_repertoire(review, findings)?)
    }

    fn render(&mut self, review: &Review) -> io::Result<Vec<u8>> {
        self.player.iter_mut().for_each(|player| player.add(review));
        self.exercises += review.exercises().count();
        let mut takes_checksum = || std::mem::take(&mut self.needs_checksum);
        Ok(match self.format {
            Format::Text => text::render(review).into(),
            Format::Json => self.with_checksum(json::render(review)?).into(),
            Format::Html => html::render(review)?.into(),
            Format::Pgn if self.writes_exercises => review
                .exercises()
                .flat_map(|mv| pgn_lines::exercise(review.task, &mv, takes_checksum()))
                .collect(),
            Format::Pgn if review.task.is_copied => review.task.original.clone(),
            Format::Pgn => pgn::render(review, takes_checksum()),
        })
    }

    /// The report of `--player` as text, if the format has no place for it.
    pub fn separate_player_report(&self) -> Option<String> {
        self.player_report().filter(|_| self.format == Format::Pgn).map(text::player_report)
    }

    fn player_report(&self) -> Option<&PlayerReport> {
        self.player.as_ref().filter(|report| report.total.tally.moves > 0)
    }

    pub fn finish(self) -> io::Result<()> {
        let report = self.player_report();
        let ending = match self.format {
            Format::Text => {
                let checksum = if self.needs_checksum { checksum::text_line() } else { String::new() };
                report.map(text::player_report).unwrap_or_default() + &checksum
            }
            Format::Json => report.map(json::line).transpose()?.unwrap_or_default(),
            Format::Html => html::closing(report)?,
            Format::Pgn => String::new(),
        };
        self.output.write_all(ending.as_bytes()).and_then(|()| self.output.flush())
    }
}
