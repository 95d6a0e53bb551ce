//! Test suites in EPD, read as their authors meant them.

mod entry;
mod line;
mod operations;

use std::collections::HashSet;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use entry::{Entry, Verdict};

const BUILTIN: [(&str, &str); 4] = [
    ("opening", include_str!("../../suites/opening.epd")),
    ("middlegame", include_str!("../../suites/middlegame.epd")),
    ("endgame", include_str!("../../suites/endgame.epd")),
    ("tactics", include_str!("../../suites/tactics.epd")),
];

/// An error lists this many bad lines, and counts the rest.
const LISTED_BAD_LINES: usize = 100;

/// The positions of an EPD file.
#[derive(Clone, Debug, Default)]
pub struct Suite {
    pub entries: Vec<Entry>,
    /// What was read other than as written.
    pub warnings: Vec<LineNote>,
    /// Lines left out because they are bad. Empty unless that was allowed.
    pub skipped: Vec<LineNote>,
}

/// A remark on one line of a file. It prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct LineNote {
    pub file: String,
    pub line: usize,
    pub cause: String,
}

impl fmt::Display for LineNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.cause)
    }
}

/// Why a suite was refused. All of these are faults of the input.
#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    #[error("cannot read the suite {file}: {cause}")]
    Unreadable { file: String, cause: io::Error },
    #[error("there is no suite builtin:{0}; there are {names}", names = BUILTIN.map(|(name, _)| format!("builtin:{name}")).join(", "))]
    UnknownBuiltin(String),
    #[error("{0} is larger than {mib} MiB, the limit for a suite", mib = Suite::MAX_FILE_BYTES >> 20)]
    TooLarge(String),
    #[error("{0} holds no positions: a suite has one FEN or EPD record on each line")]
    Empty(String),
    #[error("{}", list_bad_lines(.0))]
    BadLines(Vec<LineNote>),
}

fn list_bad_lines(bad: &[LineNote]) -> String {
    let mut text = match bad.len() {
        1 => "1 bad line in the suite; correct it, or leave it out with --skip-bad".into(),
        n => format!("{n} bad lines in the suite; correct them, or leave them out with --skip-bad"),
    };
    text.extend(bad.iter().take(LISTED_BAD_LINES).map(|note| format!("\n{note}")));
    if bad.len() > LISTED_BAD_LINES {
        text += &format!("\nand {} more", bad.len() - LISTED_BAD_LINES);
    }
    text
}

impl Suite {
    pub const MAX_FILE_BYTES: usize = 64 << 20;
    pub const MAX_LINE_BYTES: usize = 16 << 10;

    /// Reads a file, or `builtin:NAME`. Any bad line is an error, unless `skip_bad` is set.
    pub fn read(source: impl AsRef<Path>, skip_bad: bool) -> Result<Self, SuiteError> {
        let source = source.as_ref();
        Self::from_bytes(&source.to_string_lossy(), &Self::source_bytes(source)?, skip_bad)
    }

    /// The bytes of a file or of `builtin:NAME`, for a caller that keeps a copy or a hash.
    pub fn source_bytes(source: impl AsRef<Path>) -> Result<Vec<u8>, SuiteError> {
        let file = source.as_ref().to_string_lossy().into_owned();
        if let Some(wanted) = file.strip_prefix("builtin:") {
            let found = BUILTIN.iter().find(|(name, _)| *name == wanted);
            let (_, text) = found.ok_or_else(|| SuiteError::UnknownBuiltin(wanted.into()))?;
            return Ok(text.as_bytes().to_vec());
        }
        let mut bytes = Vec::new();
        let one_too_many = Self::MAX_FILE_BYTES as u64 + 1;
        match File::open(source).and_then(|open| open.take(one_too_many).read_to_end(&mut bytes)) {
            Err(cause) => Err(SuiteError::Unreadable { file, cause }),
            Ok(size) if size > Self::MAX_FILE_BYTES => Err(SuiteError::TooLarge(file)),
            Ok(_) => Ok(bytes),
        }
    }

    /// Reads the contents of a suite, which messages will call `file`.
    pub fn from_bytes(file: &str, bytes: &[u8], skip_bad: bool) -> Result<Self, SuiteError> {
        let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
        let mut suite = Self::default();
        let mut warn_of_bytes = has_bad_bytes;
        let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
        for (number, text) in (1..).zip(lines) {
            let note = |cause: String| LineNote { file: file.into(), line: number, cause };
            if warn_of_bytes && text.contains(char::REPLACEMENT_CHARACTER) {
                let cause = "replaced bytes that are not UTF-8, here and on any later line";
                suite.warnings.push(note(cause.into()));
                warn_of_bytes = false;
            }
            let mut warnings = Vec::new();
            match line::read(text, number, &mut warnings) {
                Ok(entries) => {
                    suite.entries.extend(entries);
                    suite.warnings.extend(warnings.into_iter().map(note));
                }
                Err(cause) => suite.skipped.push(note(cause)),
            }
        }
        if !suite.skipped.is_empty() && !skip_bad {
            return Err(SuiteError::BadLines(suite.skipped));
        }
        if suite.entries.is_empty() {
            return Err(SuiteError::Empty(file.into()));
        }
        suite.make_ids_distinct();
        Ok(suite)
    }

    /// A missing id becomes the position's number, and a repeated one gains it. Unlike a line
    /// number, it does not change with comments and blank lines.
    fn make_ids_distinct(&mut self) {
        let mut taken = HashSet::with_capacity(self.entries.len());
        let mut renamed = Vec::new();
        for (number, entry) in (1..).zip(&mut self.entries) {
            if entry.id.is_empty() || !taken.insert(entry.id.clone()) {
                renamed.push((number, entry));
            }
        }
        for (number, entry) in renamed {
            while entry.id.is_empty() || taken.contains(&entry.id) {
                entry.id = format!("{} #{number}", entry.id).trim_start().into();
            }
            taken.insert(entry.id.clone());
        }
    }
}
