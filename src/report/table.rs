//! Plain-text tables for a terminal.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::words::{grouped, printable};

/// The longest that a table gets. The JSON has every row.
pub(super) const MOST_ROWS: usize = 40;

pub struct TextTable {
    right_aligned: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl TextTable {
    /// A heading that starts with `>` has its column aligned to the right.
    pub fn new(headings: &[&str]) -> Self {
        let rows = vec![headings.iter().map(|heading| heading.trim_start_matches('>').to_owned()).collect()];
        Self { right_aligned: headings.iter().map(|heading| heading.starts_with('>')).collect(), rows }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell).into_owned()).collect());
    }

    /// Under a title, for a table that holds the first [`MOST_ROWS`] of `rows`.
    pub(super) fn write_first_of(&self, f: &mut fmt::Formatter<'_>, title: &str, rows: usize) -> fmt::Result {
        write!(f, "\n{title}\n{self}")?;
        match rows.saturating_sub(MOST_ROWS) {
            0 => Ok(()),
            more => writeln!(f, "  and {} more; --json lists all", grouped(more as u64)),
        }
    }
}

impl fmt::Display for TextTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |column: usize| {
            self.rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
        };
        let widths = Vec::from_iter((0..self.right_aligned.len()).map(widest));
        for row in &self.rows {
            let mut line = String::new();
            for ((cell, width), is_right) in row.iter().zip(&widths).zip(&self.right_aligned) {
                let padding = " ".repeat(width - cell.width());
                line.extend(if *is_right { ["  ", &padding, cell] } else { ["  ", cell, &padding] });
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_files_text_stays_text_and_wide_letters_line_up() {
        let mut table = TextTable::new(&["name", ">draws"]);
        table.row(["a\x1b[2J\n".into(), grouped(1234u32)]);
        table.row(["日本".into(), grouped(5u32)]);
        assert_eq!(table.to_string(), "  name          draws\n  a\\u{1b}[2J\\n  1,234\n  日本              5\n");
    }
}
