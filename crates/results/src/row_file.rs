//! Reading and writing a CSV file of rows.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use csv::{ByteRecord, ReaderBuilder, WriterBuilder};

use crate::{Error, Row};

/// A file without these is not a file of rows; every other column may be missing.
const REQUIRED_COLUMNS: [&str; 6] = ["series", "source", "workers", "position", "repeat", "status"];

/// Passes each row of the file to `each`. A missing file has no rows, and a last line that a crash
/// cut short is no row.
pub(crate) fn read(
    path: &Path,
    each: &mut dyn FnMut(Row) -> Result<(), Error>,
) -> Result<(), Error> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => file.map_err(Error::at(path))?,
    };
    let damaged = |cause: csv::Error| Error::damaged(path, cause);
    let mut reader = ReaderBuilder::new().flexible(true).buffer_capacity(1 << 16).from_reader(file);
    let header = reader.byte_headers().map_err(damaged)?.clone();
    let missing =
        REQUIRED_COLUMNS.iter().find(|name| !header.iter().any(|column| column == name.as_bytes()));
    let mut record = ByteRecord::new();
    while reader.read_byte_record(&mut record).map_err(damaged)? {
        let line = record.position().map_or(0, csv::Position::line);
        let at_line = |cause: String| Error::damaged(path, format!("line {line}: {cause}"));
        if let Some(name) = missing {
            return Err(Error::damaged(
                path,
                format!("line 1: no column `{name}` among the comma-separated names"),
            ));
        }
        if record.iter().all(<[u8]>::is_empty) {
            continue;
        }
        let parsed = if record.len() == header.len() {
            record.deserialize(Some(&header)).map_err(|error| describe(&error, &header))
        } else {
            Err(format!("{} cells under {} column names", record.len(), header.len()))
        };
        match parsed {
            Ok(row) => each(row)?,
            // Only a line that ends in a newline moves the reader on to the next.
            Err(_)
                if reader.position().line() == line
                    && !reader.read_byte_record(&mut record).map_err(damaged)? => {}
            Err(cause) => return Err(at_line(cause)),
        }
    }
    Ok(())
}

fn describe(error: &csv::Error, header: &ByteRecord) -> String {
    let csv::ErrorKind::Deserialize { err, .. } = error.kind() else { return error.to_string() };
    match err.field().and_then(|index| header.get(index as usize)) {
        Some(column) => format!("column `{}`: {}", String::from_utf8_lossy(column), err.kind()),
        None => err.kind().to_string(),
    }
}

/// The line of column names that this release writes.
pub(crate) fn header() -> Vec<u8> {
    let mut text = encode(&Row::default(), true);
    text.truncate(text.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    text
}

pub(crate) fn encode(row: &Row, with_header: bool) -> Vec<u8> {
    let mut writer =
        WriterBuilder::new().has_headers(with_header).buffer_capacity(1024).from_writer(Vec::new());
    writer.serialize(row).expect("a row is flat");
    writer.into_inner().expect("writing to memory succeeds")
}

/// Appends rows to a file, each in one write, so that killing the process loses none.
#[derive(Debug)]
pub struct RowWriter {
    path: PathBuf,
    file: File,
    length: u64,
}

impl RowWriter {
    /// The file must be new, or hold whole lines under this release's header.
    pub(crate) fn open(path: PathBuf) -> Result<Self, Error> {
        let file =
            File::options().create(true).append(true).open(&path).map_err(Error::at(&path))?;
        let length = file.metadata().map_err(Error::at(&path))?.len();
        let mut writer = Self { path, file, length };
        if length == 0 {
            writer.write_line(&header())?;
        }
        Ok(writer)
    }

    pub fn write(&mut self, row: &Row) -> Result<(), Error> {
        self.write_line(&encode(row, false))
    }

    fn write_line(&mut self, line: &[u8]) -> Result<(), Error> {
        if let Err(cause) = self.file.write_all(line) {
            // A full disk takes part of a line. Should this fail too, readers skip that part.
            let _ = self.file.set_len(self.length);
            return Err(Error::at(&self.path)(cause));
        }
        self.length += line.len() as u64;
        Ok(())
    }

    /// Waits until the rows would survive a power cut.
    pub fn sync(&self) -> Result<(), Error> {
        self.file.sync_data().map_err(Error::at(&self.path))
    }

    /// Syncs, and gives an inbox file the name that says it is complete.
    pub fn finish(self) -> Result<(), Error> {
        self.sync()?;
        std::fs::rename(&self.path, self.path.with_extension("csv")).map_err(Error::at(&self.path))
    }
}
