//! Aligned tables that are also valid Markdown, so that a result can be pasted into the manual.

use std::fmt;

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

    fn width(&self, column: usize) -> usize {
        self.rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    }
}

/// The first column holds names and is set left; the others hold figures and are set right.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let widths: Vec<_> = (0..self.rows[0].len()).map(|column| self.width(column)).collect();
        let rule: Vec<_> = widths.iter().map(|&width| "-".repeat(width)).collect();
        for (index, row) in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]).enumerate() {
            f.write_str(if index == 0 { "|" } else { "\n|" })?;
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                if column == 0 { write!(f, " {cell:<width$} |")? } else { write!(f, " {cell:>width$} |")? }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up() {
        let mut table = Table::new(["Name", "Elo"]);
        table.add_row(["a|b", "5 ± 2"]);
        assert_eq!(table.to_string(), "| Name |   Elo |\n| ---- | ----- |\n| a\\|b | 5 ± 2 |");
    }
}
