//! What to run.

use std::collections::BTreeMap;

use plyscale_runtime::{Family, SERIAL, Variant};
use plyscale_search::Algorithm;
use plyscale_sim::Profile;
use serde::{Deserialize, Serialize};

use crate::{ConfigError, Eval};

pub const MOST_WORKERS: usize = 4096;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    pub algorithm: Algorithm,
    /// `None` is the algorithm's default.
    pub eval: Option<Eval>,
    pub variant: String,
    pub workers: usize,
    pub options: BTreeMap<String, String>,
    /// A machine profile, by name or path. `None` measures.
    pub simulate: Option<String>,
    /// Seeds a simulation's jitter.
    pub seed: u64,
    /// The command that starts ranks, without `-n`. `None` is `$PLYSCALE_LAUNCHER`, or else `mpirun`.
    pub launcher: Option<Vec<String>>,
    /// Whether to pin workers to cores. Giving the option `placement` does so too. A serial search
    /// runs on the thread that opens the session, which stays pinned until it is closed.
    pub pin: bool,
    /// Whether to record when each worker was searching.
    pub timeline: bool,
    /// Whether to record every node. Only a simulated search can.
    pub tree: bool,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            algorithm: Algorithm::default(),
            eval: None,
            variant: SERIAL.name.to_owned(),
            workers: 1,
            options: BTreeMap::new(),
            simulate: None,
            seed: 0,
            launcher: None,
            pin: false,
            timeline: false,
            tree: false,
        }
    }
}

impl Config {
    pub fn eval_or_default(&self) -> Eval {
        self.eval.unwrap_or(Eval::default_for(self.algorithm))
    }

    /// Reads an algorithm's name.
    pub fn algorithm_named(word: &str) -> Result<Algorithm, ConfigError> {
        let found = Algorithm::ALL.into_iter().find(|algorithm| algorithm.name() == word);
        found.ok_or_else(|| {
            ConfigError::unknown(
                "algorithm",
                "algorithm",
                word,
                &Algorithm::ALL.map(Algorithm::name),
            )
        })
    }
}

/// A configuration that can run, with its defaults filled in.
#[derive(Clone)]
pub struct Checked {
    pub config: Config,
    pub eval: Eval,
    pub family: Family,
    pub ranks: usize,
    /// In each rank.
    pub threads: usize,
    /// Whether its scores must equal the serial search's.
    pub exact: bool,
    /// Every option that applies and has a value.
    pub options: BTreeMap<String, String>,
    /// Something to tell the user that doesn't prevent the run.
    pub caveat: Option<String>,
    pub(crate) variant: Variant,
    pub(crate) profile: Option<Profile>,
}

impl Checked {
    /// What its speedup is taken against: `serial` with the same tree, table size and source, or an
    /// outside engine on one thread.
    pub fn baseline(&self) -> Config {
        let mut baseline = Config { workers: 1, launcher: None, ..self.config.clone() };
        if self.family != Family::Outside {
            baseline.variant = SERIAL.name.to_owned();
            let is_about_sharing = |key: &str| {
                key == "placement"
                    || self.variant.settings.iter().any(|setting| setting.name == key)
            };
            baseline.options.retain(|key, _| !is_about_sharing(key));
        }
        baseline
    }
}
