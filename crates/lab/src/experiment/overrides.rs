//! What the command line changes in an experiment.

use toml::Spanned;

use super::{Experiment, ModeKeys, SeriesKeys, Shape, Value};
use crate::Error;

/// Each field that is set replaces the experiment's key of the same name, in every series.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub name: Option<String>,
    pub suite: Option<String>,
    pub skip_bad: bool,
    pub positions: Vec<String>,
    pub repeats: Option<String>,
    /// Of each match.
    pub games: Option<String>,
    pub seed: Option<String>,
    pub timeline: Option<String>,
    pub timeout: Option<String>,
    pub warmup: Option<String>,
    pub launcher: Option<String>,
    pub oversubscribe: bool,
    pub algorithm: Vec<String>,
    pub eval: Vec<String>,
    pub variant: Vec<String>,
    pub workers: Vec<String>,
    /// Any of the three limits replaces all of a series' own.
    pub depth: Vec<String>,
    pub nodes: Vec<String>,
    pub movetime: Vec<String>,
    pub simulate: Vec<String>,
    /// Each is `KEY=VALUE`, or `KEY=A,B` for several series.
    pub set: Vec<String>,
    /// Run the simulated series for real, with the `[measure]` table and each `measured_depth`.
    pub measure: bool,
    /// Take the whole suite, the `[full]` table and each `full_depth`.
    pub full: bool,
    /// Leave larger worker counts out of measured series.
    pub max_workers: Option<usize>,
}

impl Experiment {
    pub fn with(mut self, flags: &Overrides) -> Result<Self, Error> {
        if let Some(mode) = self.keys.measure.take().filter(|_| flags.measure) {
            self.take_mode(mode);
        }
        if flags.full {
            self.take_full();
        }
        let keys = &mut self.keys;
        keys.name = flags.name.clone().or(keys.name.take());
        keys.skip_bad |= flags.skip_bad;
        keys.oversubscribe |= flags.oversubscribe;
        replace(&mut keys.suite, flags.suite.as_slice());
        replace(&mut keys.positions, &flags.positions);
        replace(&mut keys.repeats, flags.repeats.as_slice());
        replace(&mut keys.games, flags.games.as_slice());
        for table in &mut keys.matches {
            table.get_mut().games.take_if(|_| flags.games.is_some());
        }
        replace(&mut keys.seed, flags.seed.as_slice());
        replace(&mut keys.timeline, flags.timeline.as_slice());
        replace(&mut keys.timeout, flags.timeout.as_slice());
        replace(&mut keys.warmup, flags.warmup.as_slice());
        replace(&mut keys.launcher, flags.launcher.as_slice());
        for series in &mut keys.series {
            override_series(series.get_mut(), flags)?;
        }
        if flags.suite.is_some() {
            self.suite_name = None;
        }
        self.max_workers = flags.max_workers;
        self.check_kind(flags)?;
        Ok(self)
    }

    fn take_full(&mut self) {
        self.keys.positions = None;
        for series in self.keys.series.iter_mut().map(Spanned::get_mut) {
            series.depth = series.full_depth.take().or(series.depth.take());
            series.positions.take_if(|positions| is_count(positions));
        }
        let mode = self.keys.full.take();
        self.take_mode(mode.unwrap_or_default());
    }

    fn take_mode(&mut self, mode: ModeKeys) {
        let keys = &mut self.keys;
        for series in keys.series.iter_mut().map(Spanned::get_mut) {
            series.repeats.take_if(|_| mode.repeats.is_some());
            series.positions.take_if(|positions| mode.positions.is_some() && is_count(positions));
        }
        for table in &mut keys.matches {
            table.get_mut().games.take_if(|_| mode.games.is_some());
        }
        keys.games = mode.games.or(keys.games.take());
        keys.suite = mode.suite.or(keys.suite.take());
        keys.positions = mode.positions.or(keys.positions.take());
        keys.repeats = mode.repeats.or(keys.repeats.take());
        keys.timeout = mode.timeout.or(keys.timeout.take());
    }
}

/// A count only keeps a series quick, whereas positions named one by one are what it is about.
fn is_count(positions: &Value) -> bool {
    matches!(&positions.shape, Shape::One(word) if word.parse::<u64>().is_ok())
}

fn replace(key: &mut Option<Value>, words: &[String]) {
    *key = Value::from_words(words).or(key.take());
}

fn override_series(series: &mut SeriesKeys, flags: &Overrides) -> Result<(), Error> {
    if flags.measure {
        series.depth = series.measured_depth.take().or(series.depth.take());
        if series.simulate.take().is_some() {
            series.options.remove("cache_model");
            // So that both can lie in one folder, where the report compares them.
            series.label = series.label.take().or(series.name.clone());
            series.name = series.name.take().map(|name| format!("{name}-measured"));
        }
    }
    if [&flags.algorithm, &flags.eval, &flags.variant].iter().any(|words| !words.is_empty()) {
        // The author's name for it would now mislead.
        (series.name, series.label) = (None, None);
    }
    if [&flags.depth, &flags.nodes, &flags.movetime].iter().any(|words| !words.is_empty()) {
        (series.depth, series.nodes, series.movetime) = (
            Value::from_words(&flags.depth),
            Value::from_words(&flags.nodes),
            Value::from_words(&flags.movetime),
        );
    }
    // Another suite has other ids, but a count suits any.
    series
        .positions
        .take_if(|own| !flags.positions.is_empty() || flags.suite.is_some() && !is_count(own));
    series.repeats.take_if(|_| flags.repeats.is_some());
    series.timeline_workers.take_if(|_| !flags.workers.is_empty());
    replace(&mut series.algorithm, &flags.algorithm);
    replace(&mut series.eval, &flags.eval);
    replace(&mut series.variant, &flags.variant);
    replace(&mut series.workers, &flags.workers);
    replace(&mut series.simulate, &flags.simulate);
    for setting in &flags.set {
        let (key, values) = setting
            .split_once('=')
            .ok_or_else(|| Error::refused(format!("--set {setting}: expected KEY=VALUE")))?;
        let words: Vec<_> = values.split(',').map(str::to_owned).collect();
        series.options.extend(Value::from_words(&words).map(|value| (key.to_owned(), value)));
    }
    Ok(())
}
