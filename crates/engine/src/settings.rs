//! The options that don't belong to a variant, and the search set-up that they describe.

use plyscale_runtime::{Kind, Options, Placement, Process, Recording, Setting};
use plyscale_search::{Algorithm, Order, Setup, Switches, Table};

use crate::{Checked, Config, ConfigError, Error, knowledge};

const SMALLEST_TABLE_BYTES: usize = 256 << 10;
const ON: Kind = Kind::Choice(&["true", "false"]);
const OFF: Kind = Kind::Choice(&["false", "true"]);

pub(crate) const fn number(
    name: &'static str,
    about: &'static str,
    default: u32,
    min: u32,
    max: u32,
) -> Setting {
    Setting { name, about, kind: Kind::Number { default, min, max } }
}

pub(crate) const HASH: Setting =
    number("hash", "MiB of transposition table, over all ranks", 64, 1, 1 << 20);
const PLACEMENT: Setting = Setting {
    name: "placement",
    about: "pin workers to neighbouring cores, or as far apart as they go",
    kind: Kind::Choice(&["compact", "spread"]),
};
const CACHE_MODEL: Setting =
    Setting { name: "cache_model", about: "model the caches in a simulation", kind: ON };
const ORDER: Setting = Setting {
    name: "order",
    about: "the order in which alphabeta tries moves",
    kind: Kind::Choice(&["best", "reversed", "random"]),
};

/// The settings that `config` has whatever its variant.
pub(crate) fn general(config: &Config) -> Vec<Setting> {
    let mut settings = vec![HASH, PLACEMENT];
    settings.extend(config.simulate.as_ref().map(|_| CACHE_MODEL));
    settings.extend((config.algorithm == Algorithm::Alphabeta).then_some(ORDER));
    let switches = Switches::ALL.iter().filter(|(_, _, first, _)| config.algorithm >= *first);
    settings.extend(switches.map(|&(name, on, _, about)| Setting {
        name,
        about,
        kind: if on { ON } else { OFF },
    }));
    settings.extend(config.eval_or_default().settings());
    settings.extend(knowledge::SETTINGS);
    settings
}

/// The value to use for a setting, given what the user wrote.
pub(crate) fn value_of(
    setting: &Setting,
    given: Option<&str>,
) -> Result<Option<String>, ConfigError> {
    let name = setting.name;
    Ok(match (setting.kind, given) {
        (Kind::Path, given) => given.map(str::to_owned),
        (Kind::Choice(words), None) => Some(words[0].to_owned()),
        (Kind::Choice(words), Some(word)) if words.contains(&word) => Some(word.to_owned()),
        (Kind::Choice(words), Some(word)) => {
            return Err(ConfigError::unknown(name, &format!("value of {name}"), word, words));
        }
        (Kind::Number { default, .. }, None) => Some(default.to_string()),
        (Kind::Number { min, max, .. }, Some(text)) => {
            let number = text.parse().ok().filter(|number| (min..=max).contains(number));
            let cause = || {
                format!(
                    "{name} must be a whole number from {min} to {max}, not `{}`",
                    text.escape_debug()
                )
            };
            Some(number.ok_or_else(|| ConfigError::new(name, cause()))?.to_string())
        }
    })
}

impl Checked {
    pub(crate) fn values(&self) -> Options {
        Options(self.options.clone())
    }

    pub(crate) fn placement(&self) -> Placement {
        if self.options[PLACEMENT.name] == "spread" {
            Placement::Spread
        } else {
            Placement::Compact
        }
    }

    /// Whether real workers are pinned to cores.
    pub fn pins(&self) -> bool {
        self.config.pin || self.config.options.contains_key(PLACEMENT.name)
    }

    pub(crate) fn models_caches(&self) -> bool {
        self.options[CACHE_MODEL.name] == "true"
    }

    pub(crate) fn setup(&self) -> Result<Setup, Error> {
        let options = self.values();
        Ok(Setup {
            algorithm: self.config.algorithm,
            evaluator: self.eval.evaluator(&options)?,
            order: match options.get(ORDER.name) {
                Some("reversed") => Order::Reversed,
                Some("random") => Order::Random,
                _ => Order::Best,
            },
            switches: Switches::new(|name| options.get(name).map(|value| value == "true")),
            tablebase: knowledge::tablebase(self)?,
        })
    }

    /// The state of one rank.
    pub(crate) fn process(&self, setup: Setup) -> Result<Process, Error> {
        let options = self.values();
        let share = ((options.number(HASH.name) as usize) << 20) / self.ranks;
        let bytes = if setup.algorithm.has_table() { share.max(SMALLEST_TABLE_BYTES) } else { 0 };
        let table = Table::try_new(bytes).map_err(|error| {
            ConfigError::new(
                HASH.name,
                format!("no memory for a table of {} MiB: {error}", bytes >> 20),
            )
        })?;
        let mut process = Process::new(setup, table, self.threads, self.variant, options);
        process.recording = Recording { timeline: self.config.timeline, tree: self.config.tree };
        Ok(process)
    }
}
