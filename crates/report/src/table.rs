//! A table of text, for the page or the terminal.

use comfy_table::CellAlignment;
use serde::Serialize;

use crate::text;

#[derive(Serialize)]
pub struct Table {
    pub title: String,
    pub note: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Serialize)]
pub struct Column {
    pub name: &'static str,
    pub numeric: bool,
}

impl Table {
    /// A name that starts with `>` is that of a column of numbers. Columns with nothing in them are left out.
    pub fn new<const N: usize>(
        title: &str,
        names: [&'static str; N],
        rows: impl Iterator<Item = [Option<String>; N]>,
    ) -> Self {
        let rows: Vec<_> = rows.collect();
        let used: Vec<usize> =
            (0..N).filter(|&c| rows.iter().any(|row| row[c].is_some())).collect();
        let column = |&c: &usize| Column {
            name: names[c].trim_start_matches('>'),
            numeric: names[c].starts_with('>'),
        };
        let cells = |row: &[Option<String>; N]| {
            used.iter().map(|&c| text::printable(row[c].as_deref().unwrap_or(""))).collect()
        };
        let (columns, rows) = (used.iter().map(column).collect(), rows.iter().map(cells).collect());
        Table { title: title.into(), note: String::new(), columns, rows }
    }

    pub fn noted(self, note: impl Into<String>) -> Self {
        Table { note: note.into(), ..self }
    }

    /// Keeps the first `most` rows, and says so.
    pub fn shortened(mut self, most: usize) -> Self {
        if self.rows.len() > most {
            let total = text::whole(self.rows.len() as u64);
            self.note = format!("The first {most} of {total} rows. {}", self.note);
            self.rows.truncate(most);
        }
        self
    }

    pub fn for_terminal(&self, most_rows: usize) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::NOTHING);
        table
            .set_header(self.columns.iter().map(|column| column.name))
            .add_rows(self.rows.iter().take(most_rows));
        for (column, ours) in table.column_iter_mut().zip(&self.columns) {
            column.set_padding((0, 2));
            column.set_cell_alignment(if ours.numeric {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        match self.rows.len().saturating_sub(most_rows) {
            0 => table.trim_fmt(),
            more => format!("{}\n… and {}", table.trim_fmt(), text::counted(more, "more row")),
        }
    }
}

/// The cells must already be safe for a spreadsheet.
pub fn csv(rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut out = csv::Writer::from_writer(Vec::new());
    for row in rows {
        out.write_record(row).expect("rows are of one length, and memory takes them");
    }
    out.into_inner().expect("writing to memory succeeds")
}
