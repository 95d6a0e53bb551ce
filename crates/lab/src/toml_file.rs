//! Reading the TOML files that users write, with errors that name the line.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::Error;
use crate::error::suggest;

const MAX_BYTES: u64 = 1 << 20;

/// Stops early at a file too large to be an experiment or a profile.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= MAX_BYTES => Ok(bytes),
        Ok(_) => Err(format!("{}: the file is over the limit of 1 MiB", path.display())),
        Err(cause) => Err(format!("{}: {cause}", path.display())),
    }
}

pub fn read_text(path: &Path) -> Result<String, Error> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path).map_err(Error::Refused)?).0.into_owned())
}

/// Messages call the text `file`.
pub fn parse<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        refuse_at(file, text, error.span().map_or(0, |span| span.start), explain(error.message()))
    })
}

/// Blames the line that holds the byte at `offset`.
pub fn refuse_at(file: &str, text: &str, offset: usize, cause: impl Display) -> Error {
    let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    Error::refused(format!("{file}:{line}: {cause}"))
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a suggestion.
fn explain(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let Some(key) = quoted.next().filter(|_| message.starts_with("unknown field")) else {
        return message.trim().replace('\n', "; ");
    };
    format!("unknown key `{key}`; {}", suggest(key, &quoted.collect::<Vec<_>>()))
}
