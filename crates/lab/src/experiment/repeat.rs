//! The experiment that a results folder holds, with all that later commands added to it.

use std::path::Path;

use plyscale_results::{Folder, Limits, Manifest, Series};
use toml::Spanned;

use super::{Experiment, Keys, SeriesKeys, Shape, Value, matches};
use crate::Error;
use crate::matches::openings;
use crate::plan::describe::profile_argument;
use crate::work::FROZEN_SUITE;

impl Experiment {
    pub(super) fn of_folder(dir: &Path) -> Result<Self, Error> {
        let folder = Folder::open(dir).map_err(Error::refused)?;
        let manifest = folder.manifest();
        let asked = manifest.series.iter().filter(|series| !series.automatic);
        let mut keys = Keys {
            name: Some(manifest.name.clone()),
            description: Some(manifest.description.clone()),
            skip_bad: !manifest.suite.skipped.is_empty(),
            seed: Some(Value::one(manifest.seed)),
            timeline: manifest.timeline.as_ref().map(Value::one),
            timeout: Some(Value::one(manifest.task_timeout_seconds)),
            warmup: Some(Value::one(manifest.warmup_seconds)),
            launcher: manifest.launcher.as_ref().map(|words| list(words.iter())),
            oversubscribe: manifest.oversubscribe,
            ..Keys::default()
        };
        if manifest.holds_matches() {
            keys.openings = Some(Value::one(dir.join(openings::FROZEN).display()));
            let tables = asked.filter_map(|series| matches::keys_of(series, dir));
            keys.matches = tables.map(|table| Spanned::new(0..0, table)).collect();
        } else {
            keys.suite = Some(Value::one(dir.join(FROZEN_SUITE).display()));
            keys.positions = Some(list(manifest.positions.iter().map(|position| &position.id)));
            keys.series =
                asked.map(|series| Spanned::new(0..0, keys_of(series, manifest, dir))).collect();
        }
        Ok(Self { keys, suite_name: Some(manifest.suite.name.clone()), ..Self::default() })
    }

    /// A frozen experiment file names the suite as it lay beside the original, so it gets the folder's copy.
    pub(super) fn with_frozen_suite(mut self) -> Self {
        let frozen =
            Folder::open(&self.dir).ok().map(|folder| folder.manifest().suite.name.clone());
        let (key, copy) = match self.keys.matches.is_empty() {
            true => (&mut self.keys.suite, FROZEN_SUITE),
            false => (&mut self.keys.openings, openings::FROZEN),
        };
        let named = key.as_ref().and_then(|suite| suite.word().ok());
        if frozen.is_some() && frozen.as_deref() == named {
            *key = Some(Value::one(self.dir.join(copy).display()));
            self.suite_name = frozen;
        }
        self
    }
}

fn list(items: impl Iterator<Item = impl ToString>) -> Value {
    Shape::List(items.map(|item| item.to_string()).collect()).into()
}

fn keys_of(series: &Series, manifest: &Manifest, dir: &Path) -> SeriesKeys {
    let unless_empty = |word: &String| (!word.is_empty()).then(|| Value::one(word));
    let limit = |of: fn(&Limits) -> Option<u64>| {
        let first = of(&series.points.first()?.limits)?;
        if series.points.iter().all(|point| of(&point.limits) == Some(first)) {
            return Some(Value::one(first));
        }
        let each = series
            .points
            .iter()
            .filter_map(|at| Some((at.workers.to_string(), of(&at.limits)?.to_string())));
        Some(Shape::Table(each.collect()).into())
    };
    let timelines =
        || series.points.iter().filter(|point| point.timeline).map(|point| point.workers);
    SeriesKeys {
        name: series.named.then(|| series.name.clone()),
        label: series.labelled.then(|| series.label.clone()),
        algorithm: unless_empty(&series.algorithm),
        eval: unless_empty(&series.eval),
        variant: unless_empty(&series.variant),
        workers: Some(list(series.points.iter().map(|point| point.workers))),
        depth: limit(|limits| limits.depth.map(u64::from)),
        nodes: limit(|limits| limits.nodes),
        movetime: limit(|limits| limits.movetime_ms),
        simulate: series.profile.as_ref().map(|profile| Value::one(profile_argument(profile, dir))),
        positions: (series.positions.len() < manifest.positions.len())
            .then(|| list(series.positions.iter())),
        repeats: Some(Value::one(series.repeats)),
        timeline_workers: timelines().next().map(|_| list(timelines())),
        options: series
            .chosen_options
            .iter()
            .map(|(key, value)| (key.clone(), Value::one(value)))
            .collect(),
        ..SeriesKeys::default()
    }
}
