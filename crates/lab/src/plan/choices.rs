//! Every combination of the lists in one `[[series]]` table.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{self, Path};

use plyscale_engine::{Config, ConfigError, Depth, Kind, Registry, Setting};
use plyscale_results::{Limits, Profile, TimeControl, file_stem};

use super::MAX_SERIES;
use super::words::{self, Limit};
use crate::error::suggest;
use crate::experiment::{Experiment, SeriesKeys, Value};
use crate::machine::sha256;
use crate::{Error, toml_file};

const DEPTHS: RangeInclusive<u64> = 1..=Depth::MAX.0 as u64;
const MOVETIMES: RangeInclusive<u64> = 1..=86_400_000;
/// An option to users, but a matter for the runner.
pub const OVERSUBSCRIBE: &str = "oversubscribe";

/// One combination, before worker counts.
#[derive(Clone, Default)]
pub struct Choice {
    pub config: Config,
    pub profile: Option<Profile>,
    depth: Option<Limit>,
    nodes: Option<Limit>,
    movetime: Option<Limit>,
    clock: Option<TimeControl>,
}

impl Choice {
    /// The worker counts that a table of limits names.
    pub fn tabled_workers(&self) -> Option<Vec<usize>> {
        [&self.depth, &self.nodes, &self.movetime].into_iter().find_map(|limit| match limit {
            Some(Limit::ByWorkers(table)) => Some(table.keys().copied().collect()),
            _ => None,
        })
    }

    pub fn limits(&self, workers: usize) -> Result<Limits, String> {
        let at = |key: &str, limit: &Option<Limit>| match limit {
            None => Ok(None),
            Some(Limit::Fixed(value)) => Ok(Some(*value)),
            Some(Limit::ByWorkers(table)) if table.contains_key(&workers) => {
                Ok(Some(table[&workers]))
            }
            Some(Limit::ByWorkers(_)) => Err(format!("{key} has no entry for {workers} workers")),
        };
        let limits = Limits {
            depth: at("depth", &self.depth)?.map(|depth| depth as u8),
            nodes: at("nodes", &self.nodes)?,
            movetime_ms: at("movetime", &self.movetime)?,
            clock: self.clock,
        };
        if limits == Limits::default() {
            return Err("nothing ends the search: give depth, nodes or movetime".into());
        }
        Ok(limits)
    }
}

/// `offset` is the table's place in the file. Profiles given by path are added to `files`, to be frozen.
pub fn choices(
    experiment: &Experiment,
    registry: &Registry,
    keys: &SeriesKeys,
    offset: usize,
    files: &mut BTreeMap<String, Vec<u8>>,
) -> Result<Vec<Choice>, Error> {
    let limits =
        |key, value, range| experiment.optional(key, value, |value| words::limits(value, range));
    // Unused today, these must still be right before someone spends an allocation on them.
    limits("measured_depth", &keys.measured_depth, DEPTHS)?;
    limits("full_depth", &keys.full_depth, DEPTHS)?;
    let algorithms =
        experiment.optional("algorithm", &keys.algorithm, each(Config::algorithm_named))?;
    let evals = experiment.optional("eval", &keys.eval, each(str::parse))?;
    let variants = experiment.optional(
        "variant",
        &keys.variant,
        each(|name| Ok(registry.variant(name)?.name)),
    )?;
    let machines = experiment.optional("simulate", &keys.simulate, |value| {
        value
            .words()?
            .iter()
            .map(|word| machine(word, &experiment.resolve(value, word), files))
            .collect()
    })?;

    let mut product = Product { choices: vec![Choice::default()], experiment, offset };
    product.times(machines, |choice, machine| {
        (choice.config.simulate, choice.profile) = Option::unzip(machine)
    })?;
    product.times(algorithms, |choice, algorithm| choice.config.algorithm = algorithm)?;
    product.times(evals, |choice, eval| choice.config.eval = Some(eval))?;
    product.times(variants, |choice, variant| choice.config.variant = variant.to_owned())?;
    let settings = |config: &Config| registry.settings(config).unwrap_or_default();
    let known: Vec<Setting> =
        product.choices.iter().flat_map(|choice| settings(&choice.config)).collect();
    for (key, value) in keys.options.iter().filter(|(key, _)| *key != OVERSUBSCRIBE) {
        let setting = known.iter().find(|setting| setting.name == key);
        let mut words = experiment.interpret(&format!("set {key}"), value, Value::words)?.to_vec();
        if setting.is_some_and(|setting| matches!(setting.kind, Kind::Path)) {
            // Made absolute, so that the folder resumes from anywhere. An engine's bare name is left to `PATH`.
            for word in words.iter_mut().filter(|word| key != "engine" || word.contains('/')) {
                let path = experiment.resolve(value, word);
                *word = path::absolute(&path).unwrap_or(path).display().to_string();
            }
        }
        // An option goes to the series that take it. One that none takes goes to all, for the engine to judge.
        product.times(Some(words), |choice, word| {
            if setting.is_none() || settings(&choice.config).iter().any(|own| own.name == key) {
                choice.config.options.insert(key.clone(), word);
            }
        })?;
    }
    product
        .times(limits("depth", &keys.depth, DEPTHS)?, |choice, limit| choice.depth = Some(limit))?;
    product.times(limits("nodes", &keys.nodes, 1..=u64::MAX)?, |choice, limit| {
        choice.nodes = Some(limit)
    })?;
    product.times(limits("movetime", &keys.movetime, MOVETIMES)?, |choice, limit| {
        choice.movetime = Some(limit)
    })?;
    let clocks = experiment.optional("clock", &keys.clock, |value| {
        value.words()?.iter().map(|word| words::clock(word)).collect()
    })?;
    product.times(clocks, |choice, clock| choice.clock = Some(clock))?;
    Ok(product.choices)
}

fn each<T>(
    read: impl Fn(&str) -> Result<T, ConfigError>,
) -> impl Fn(&Value) -> Result<Vec<T>, String> {
    move |value| {
        value.words()?.iter().map(|word| read(word).map_err(|error| error.message)).collect()
    }
}

/// What to tell the engine and what to record, or `None` to measure.
fn machine(
    word: &str,
    path: &Path,
    files: &mut BTreeMap<String, Vec<u8>>,
) -> Result<Option<(String, Profile)>, String> {
    let built_in: Vec<_> = plyscale_sim::Profile::built_in_names().collect();
    if word == "false" {
        return Ok(None);
    }
    if built_in.contains(&word) {
        return Ok(Some((word.to_owned(), Profile { name: word.to_owned(), file: None })));
    }
    let bytes = toml_file::read_bytes(path).map_err(|cause| {
        format!("{cause}; if it is to be built in, {}", suggest(word, &built_in))
    })?;
    let name = file_stem(&path.file_stem().unwrap_or_default().to_string_lossy());
    let file = format!("profiles/{}/{name}.toml", &sha256(&bytes)[..12]);
    files.insert(file.clone(), bytes);
    Ok(Some((path.display().to_string(), Profile { name, file: Some(file) })))
}

struct Product<'a> {
    choices: Vec<Choice>,
    experiment: &'a Experiment,
    offset: usize,
}

impl Product<'_> {
    fn times<T: Clone>(
        &mut self,
        values: Option<Vec<T>>,
        set: impl Fn(&mut Choice, T),
    ) -> Result<(), Error> {
        let Some(values) = values else { return Ok(()) };
        if self.choices.len() * values.len() > MAX_SERIES {
            let cause = format!("the lists multiply to over the limit of {MAX_SERIES} series");
            return Err(self.experiment.refuse_at(self.offset, cause));
        }
        let with = |choice: &Choice, value: &T| {
            let mut choice = choice.clone();
            set(&mut choice, value.clone());
            choice
        };
        self.choices = self
            .choices
            .iter()
            .flat_map(|choice| values.iter().map(|value| with(choice, value)))
            .collect();
        Ok(())
    }
}
