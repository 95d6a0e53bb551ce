//! Naming, listing and replacing files so that a crash or a second machine never sees half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::Error;

/// A short file name for any text. A hash keeps apart texts that lose characters, or differ only in case.
///
/// ```
/// assert_eq!(plyscale_results::file_stem("pvs-loop-d7"), "pvs-loop-d7");
/// assert!(plyscale_results::file_stem("../a b").starts_with("___a_b-"));
/// ```
pub fn file_stem(text: &str) -> String {
    let safe =
        |c: char| if c.is_ascii_alphanumeric() || c == '-' { c.to_ascii_lowercase() } else { '_' };
    let stem: String = text.trim_start_matches('-').chars().take(80).map(safe).collect();
    if stem == text && !stem.is_empty() {
        return stem;
    }
    // FNV-1a, because the standard hasher may change between Rust releases.
    let hash = text
        .bytes()
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{stem}-{hash:08x}")
}

/// Leaves at `path` either what was there or all of `bytes`. Makes its folder if need be.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut draft = draft_of(path)?;
    draft.as_file_mut().write_all(bytes).map_err(Error::at(path))?;
    publish(draft, path)
}

/// A hidden file beside `path`, which is removed unless it is published.
pub(crate) fn draft_of(path: &Path) -> Result<NamedTempFile, Error> {
    let parent = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(parent).map_err(Error::at(parent))?;
    // Unlike tempfile's own, `create_new` leaves permissions to the umask, so colleagues can read results.
    tempfile::Builder::new().make_in(parent, |path| File::create_new(path)).map_err(Error::at(path))
}

pub(crate) fn publish(draft: NamedTempFile, path: &Path) -> Result<(), Error> {
    draft.as_file().sync_data().map_err(Error::at(path))?;
    draft.persist(path).map(drop).map_err(|failed| Error::at(path)(failed.error))
}

/// The visible files in `dir` with one of the `extensions`, by name. A missing folder holds none.
pub(crate) fn files_in(dir: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Error> {
    let entries = match fs::read_dir(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(Error::at(dir))?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        let entry = entry.map_err(Error::at(dir))?;
        let wanted = entry
            .path()
            .extension()
            .is_some_and(|found| extensions.iter().any(|wanted| found == *wanted));
        if wanted && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = fs::read(path).map_err(Error::at(path))?;
    serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
        .map_err(|cause| Error::damaged(path, cause))
}
