//! The experiments that travel in the binary.

use std::fs;
use std::path::Path;

use plyscale_results::Error as StorageError;

use crate::Error;
use crate::error::suggest;

pub(super) const PREFIX: &str = "builtin:";

/// Every file under `experiments/`, by relative path.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// The name and description of each shipped experiment.
pub fn list() -> Vec<(&'static str, String)> {
    let describe = |&(path, bytes): &(&'static str, &[u8])| {
        let table: toml::Table = toml::from_slice(bytes).ok()?;
        let description =
            table.get("description").and_then(toml::Value::as_str).unwrap_or_default();
        // Other TOML files there are machine profiles.
        (table.contains_key("series") || table.contains_key("match"))
            .then_some((path.strip_suffix(".toml")?, description.trim().to_owned()))
    };
    FILES.iter().filter_map(describe).collect()
}

/// The relative path and contents of the file with this name, given with or without `builtin:` and `.toml`.
pub fn file(name: &str) -> Result<(&'static str, &'static [u8]), Error> {
    let name = name.strip_prefix(PREFIX).unwrap_or(name);
    let found =
        FILES.iter().find(|(path, _)| *path == name || path.strip_suffix(".toml") == Some(name));
    found.copied().ok_or_else(|| {
        let names: Vec<_> = list().into_iter().map(|(name, _)| name).collect();
        Error::refused(format!(
            "no shipped experiment is named `{name}`; {}",
            suggest(name, &names)
        ))
    })
}

/// Writes out the suites and profiles beside the experiments, so that relative paths work as in a checkout.
pub(super) fn unpack(dir: &Path) -> Result<(), Error> {
    for (relative, bytes) in FILES {
        let path = dir.join(relative);
        let written =
            fs::create_dir_all(path.parent().unwrap_or(dir)).and_then(|()| fs::write(&path, bytes));
        written.map_err(StorageError::at(&path))?;
    }
    Ok(())
}
