//! An experiment as its author wrote it: a TOML file, flags, or a results folder to repeat.

mod matches;
mod overrides;
mod repeat;
pub mod shipped;
mod value;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

pub use matches::MatchFlags;
pub(crate) use matches::MatchKeys;
pub use overrides::Overrides;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use toml::Spanned;
pub(crate) use value::{Shape, Value};

use crate::{Error, toml_file};

/// What a user asks for, not yet checked. [`Plan::new`](crate::Plan::new) checks it.
#[derive(Debug, Default)]
pub struct Experiment {
    pub(crate) keys: Keys,
    /// The file's name in messages, and its text; both empty without a file.
    file: String,
    text: String,
    /// What relative paths in the file start from.
    dir: PathBuf,
    /// The suite's name, where its path is only that of a copy.
    pub(crate) suite_name: Option<String>,
    /// Worker counts above this are left out of measured series.
    pub(crate) max_workers: Option<usize>,
    /// Keeps a shipped experiment's files on disk.
    _unpacked: Option<TempDir>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Keys {
    pub name: Option<String>,
    pub description: Option<String>,
    pub suite: Option<Value>,
    pub skip_bad: bool,
    pub positions: Option<Value>,
    pub repeats: Option<Value>,
    pub seed: Option<Value>,
    pub timeline: Option<Value>,
    pub timeout: Option<Value>,
    pub warmup: Option<Value>,
    pub launcher: Option<Value>,
    pub oversubscribe: bool,
    pub full: Option<ModeKeys>,
    pub measure: Option<ModeKeys>,
    pub openings: Option<Value>,
    pub opening_plies: Option<Value>,
    pub games: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub series: Vec<Spanned<SeriesKeys>>,
    #[serde(rename = "match", skip_serializing_if = "Vec::is_empty")]
    pub matches: Vec<Spanned<MatchKeys>>,
}

/// What `--full` or `--measure` changes.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ModeKeys {
    pub suite: Option<Value>,
    pub positions: Option<Value>,
    pub repeats: Option<Value>,
    pub games: Option<Value>,
    pub timeout: Option<Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SeriesKeys {
    pub name: Option<String>,
    pub label: Option<String>,
    pub algorithm: Option<Value>,
    pub eval: Option<Value>,
    pub variant: Option<Value>,
    pub workers: Option<Value>,
    pub depth: Option<Value>,
    pub measured_depth: Option<Value>,
    pub full_depth: Option<Value>,
    pub nodes: Option<Value>,
    pub movetime: Option<Value>,
    /// Only a side of a match has one.
    #[serde(skip)]
    pub clock: Option<Value>,
    pub simulate: Option<Value>,
    pub positions: Option<Value>,
    pub repeats: Option<Value>,
    pub timeline_workers: Option<Value>,
    pub oversubscribe: Option<bool>,
    pub options: BTreeMap<String, Value>,
}

impl Experiment {
    /// Reads a TOML file, `builtin:NAME`, or the experiment that a results folder holds.
    pub fn read(source: &Path) -> Result<Self, Error> {
        let shown = source.display().to_string();
        if source.is_dir() {
            return Self::of_folder(source);
        }
        if !shown.starts_with(shipped::PREFIX) {
            return Self::read_file(source, shown).map(Self::with_frozen_suite);
        }
        let (relative, _) = shipped::file(&shown)?;
        let unpacked =
            tempfile::tempdir().map_err(plyscale_results::Error::at(&std::env::temp_dir()))?;
        shipped::unpack(unpacked.path())?;
        let experiment = Self::read_file(&unpacked.path().join(relative), shown)?;
        Ok(Self { _unpacked: Some(unpacked), ..experiment })
    }

    /// One series with nothing set, for flags to fill in.
    pub fn blank() -> Self {
        let keys =
            Keys { series: vec![Spanned::new(0..0, SeriesKeys::default())], ..Keys::default() };
        Self { keys, ..Self::default() }
    }

    fn read_file(path: &Path, file: String) -> Result<Self, Error> {
        let text = toml_file::read_text(path)?;
        let mut keys: Keys = toml_file::parse(&file, &text)?;
        if keys.series.is_empty() && keys.matches.is_empty() {
            let cause = format!("{file}: the experiment has no [[series]] and no [[match]]");
            return Err(Error::Refused(cause));
        }
        keys.name.get_or_insert_with(|| {
            path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        });
        let dir = path.parent().unwrap_or(Path::new("")).to_owned();
        Ok(Self { keys, file, text, dir, ..Self::default() })
    }

    /// The text to freeze: the file as it was written, or else a file that says what the flags said.
    pub(crate) fn frozen_text(&self) -> String {
        if self.text.is_empty() {
            toml::to_string(&self.keys).expect("keys are TOML")
        } else {
            self.text.clone()
        }
    }

    /// A path from the file is relative to the file, and one from a flag to the working directory.
    pub(crate) fn resolve(&self, value: &Value, path: &str) -> PathBuf {
        if value.offset.is_some() { self.dir.join(path) } else { path.into() }
    }

    /// The name that a suite or openings `key` gives, and the `builtin:` name or path to read.
    pub(crate) fn source<'a>(
        &self,
        key: &str,
        value: &'a Value,
    ) -> Result<(&'a str, PathBuf), Error> {
        let name = self.interpret(key, value, Value::word)?;
        let is_built_in = name.starts_with(shipped::PREFIX);
        Ok((name, if is_built_in { name.into() } else { self.resolve(value, name) }))
    }

    pub(crate) fn refuse_at(&self, offset: usize, cause: impl Display) -> Error {
        if self.text.is_empty() {
            return Error::refused(cause);
        }
        toml_file::refuse_at(&self.file, &self.text, offset, cause)
    }

    /// Interprets `value`, and blames its line or its flag for any fault.
    pub(crate) fn interpret<'a, T>(
        &self,
        key: &str,
        value: &'a Value,
        meaning: impl FnOnce(&'a Value) -> Result<T, String>,
    ) -> Result<T, Error> {
        meaning(value).map_err(|cause| match value.offset {
            Some(offset) => self.refuse_at(offset, format!("{key}: {cause}")),
            None => Error::refused(format!("--{}: {cause}", key.replace('_', "-"))),
        })
    }

    /// [`Self::interpret`] for a key that may be absent.
    pub(crate) fn optional<'a, T>(
        &self,
        key: &str,
        value: &'a Option<Value>,
        meaning: impl FnOnce(&'a Value) -> Result<T, String>,
    ) -> Result<Option<T>, Error> {
        value.as_ref().map(|value| self.interpret(key, value, meaning)).transpose()
    }
}
