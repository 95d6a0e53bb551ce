//! The evaluators by name, their options, and how each is made.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::str::FromStr;
use std::sync::Arc;

use plyscale_runtime::{Kind, Options, Setting};
use plyscale_search::nnue::{Network, Nnue};
use plyscale_search::{Algorithm, Anneal, Evaluator};
use serde::{Deserialize, Serialize};

use crate::ConfigError;
use crate::settings::number;

const ANNEAL: [Setting; 3] = [
    number("playouts", "playouts for each leaf", 2, 1, 64),
    number("playout_length", "plies in a playout", 2, 1, 32),
    number("temperature", "centipawns of loss that halve a proposed move's chance", 16, 0, 10_000),
];
const NETWORK: Setting = Setting {
    name: "network",
    about: "a network from `plyscale train`, in place of the built-in one",
    kind: Kind::Path,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Eval {
    Heatmap,
    Anneal,
    Nnue,
}

impl Eval {
    /// In the order of their discriminants.
    pub const ALL: [Eval; 3] = [Eval::Heatmap, Eval::Anneal, Eval::Nnue];

    pub const fn name(self) -> &'static str {
        ["heatmap", "anneal", "nnue"][self as usize]
    }

    pub const fn default_for(algorithm: Algorithm) -> Eval {
        if algorithm.is_exact() { Eval::Heatmap } else { Eval::Nnue }
    }

    pub(crate) fn settings(self) -> &'static [Setting] {
        match self {
            Eval::Heatmap => &[],
            Eval::Anneal => &ANNEAL,
            Eval::Nnue => &[NETWORK],
        }
    }

    /// `None` is `heatmap`, which needs no making.
    pub(crate) fn evaluator(
        self,
        options: &Options,
    ) -> Result<Option<Arc<dyn Evaluator>>, ConfigError> {
        Ok(match self {
            Eval::Heatmap => None,
            Eval::Anneal => {
                let [playouts, length, temperature] =
                    ANNEAL.map(|setting| options.number(setting.name));
                Some(Arc::new(Anneal { playouts, length, temperature }))
            }
            Eval::Nnue => {
                let network = options.get(NETWORK.name).map(read_network).transpose()?;
                Some(Arc::new(Nnue::new(network.unwrap_or_else(Network::built_in))))
            }
        })
    }
}

fn read_network(path: &str) -> Result<Arc<Network>, ConfigError> {
    let unusable =
        |cause: &dyn fmt::Display| ConfigError::new(NETWORK.name, format!("{path}: {cause}"));
    let (mut bytes, enough) = (Vec::new(), Network::FILE_BYTES as u64 + 1);
    let read = File::open(path).and_then(|file| file.take(enough).read_to_end(&mut bytes));
    read.map_err(|cause| unusable(&cause))?;
    Network::from_bytes(&bytes).map_err(|cause| unusable(&cause))
}

impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Eval {
    type Err = ConfigError;
    fn from_str(word: &str) -> Result<Eval, ConfigError> {
        let found = Self::ALL.into_iter().find(|eval| eval.name() == word);
        found.ok_or_else(|| {
            ConfigError::unknown("eval", "evaluator", word, &Self::ALL.map(Eval::name))
        })
    }
}
