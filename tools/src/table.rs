//! Aligned tables that are also valid Markdown, so that a result can be pasted into the manual.

use std::fmt;

use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Style};

pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut table = Self { rows: Vec::new() };
        table.add_row(headings);
        table
    }

    pub fn add_row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.rows.push(cells.into_iter().map(|cell| cell.to_string().replace('|', r"\|")).collect());
    }
}

/// The first column holds names and is set left; the others hold figures and are set right.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table = Builder::from(self.rows.clone()).build();
        table.with(Style::markdown()).modify(Columns::new(1..), Alignment::right()).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up() {
        let mut table = Table::new(["Name", "Elo"]);
        table.add_row(["a|b", "5 ± 2"]);
        assert_eq!(table.to_string(), "| Name |   Elo |\n|------|-------|\n| a\\|b | 5 ± 2 |");
    }
}
