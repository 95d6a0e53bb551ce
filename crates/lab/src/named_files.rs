//! The files that options name, such as books and engines. They may be huge, so a results folder
//! keeps their digests rather than copies, and takes no row once one has changed.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Mutex;

use plyscale_results::Series;

use crate::Error;
use crate::machine::{Stamp, sha256, stamp};

const MOST_HASHED_BYTES: u64 = 1 << 30;

/// Remembers each digest for as long as the file's time and size stay the same.
#[derive(Debug, Default)]
pub struct Digests(Mutex<HashMap<(String, Stamp), String>>);

impl Digests {
    /// Fills in the digests of the series' files. One that is absent is left to the engine to refuse.
    pub fn record(&self, series: &mut Series) {
        series.files.retain(|path, digest| self.of(path).map(|now| *digest = now).is_some());
        series.contest.iter_mut().for_each(|contest| self.record(&mut contest.opponent));
    }

    pub fn check_unchanged(&self, series: &Series) -> Result<(), Error> {
        let theirs = series.contest.iter().flat_map(|contest| &contest.opponent.files);
        match series
            .files
            .iter()
            .chain(theirs)
            .find(|(path, digest)| self.of(path).as_ref() != Some(digest))
        {
            None => Ok(()),
            Some((path, _)) => Err(Error::refused(format!(
                "{path} has changed or gone since series `{}` was planned; put it back, or use --redo",
                series.name
            ))),
        }
    }

    fn of(&self, path: &str) -> Option<String> {
        let key = (path.to_owned(), stamp(Path::new(path))?);
        let mut known = self.0.lock().expect("no holder panics");
        if !known.contains_key(&key) {
            known.insert(key.clone(), digest(Path::new(path))?);
        }
        known.get(&key).cloned()
    }
}

/// A folder counts by the names and sizes of its files, since tablebases run to terabytes.
fn digest(path: &Path) -> Option<String> {
    let metadata = fs::metadata(path).ok()?;
    let bytes = if metadata.is_dir() {
        let describe = |entry: fs::DirEntry| {
            let size = fs::metadata(entry.path()).ok()?.len();
            Some(format!("{} {size}\n", entry.file_name().display()))
        };
        let mut lines: Vec<_> = fs::read_dir(path).ok()?.flatten().filter_map(describe).collect();
        lines.sort();
        lines.concat().into_bytes()
    } else if metadata.is_file() && metadata.len() <= MOST_HASHED_BYTES {
        fs::read(path).ok()?
    } else {
        metadata.len().to_string().into_bytes()
    };
    Some(sha256(&bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_changes_with_the_files_in_it() {
        let folder = tempfile::tempdir().unwrap();
        let with = |name: &str, text: &str| {
            fs::write(folder.path().join(name), text).unwrap();
            digest(folder.path()).unwrap()
        };
        let [first, again, longer, more] =
            [with("a", "1"), with("a", "1"), with("a", "12"), with("b", "")];
        assert!(first == again && again != longer && longer != more);
    }
}
