//! The positions of a plan, and the copy of them that its folder keeps.

use plyscale_notation::{Entry, Suite};
use plyscale_results::SuiteRecord;

use crate::experiment::Value;
use crate::machine::sha256;
use crate::work::FROZEN_SUITE;
use crate::{Error, Experiment};

const DEFAULT_SUITE: &str = "builtin:middlegame";

/// What an experiment searches, or the games that it may play.
pub struct Positions {
    pub entries: Vec<Entry>,
    pub record: SuiteRecord,
    /// The copy to freeze, with its path in the folder.
    pub file: (String, Vec<u8>),
    pub warnings: Vec<String>,
}

impl Positions {
    pub(super) fn of_suite(experiment: &Experiment) -> Result<Self, Error> {
        let keys = &experiment.keys;
        let given = keys.suite.clone().unwrap_or_else(|| Value::one(DEFAULT_SUITE));
        let (name, source) = experiment.source("suite", &given)?;
        let bytes = experiment.interpret("suite", &given, |_| {
            Suite::source_bytes(&source).map_err(|e| e.to_string())
        })?;
        let suite = Suite::from_bytes(&source.display().to_string(), &bytes, keys.skip_bad)
            .map_err(Error::refused)?;
        let skipped = suite.skipped.iter().map(ToString::to_string).collect();
        Ok(Self {
            entries: suite.entries,
            record: SuiteRecord { name: name.to_owned(), sha256: sha256(&bytes), skipped },
            file: (FROZEN_SUITE.to_owned(), bytes),
            warnings: suite.warnings.iter().map(ToString::to_string).collect(),
        })
    }
}
