//! One `[[series]]` table becomes series, each checked by the engine at every worker count.

use std::collections::{BTreeMap, BTreeSet};

use plyscale_engine::{Config, ConfigError, Registry};
use plyscale_results::{Point, Series};

use super::choices::{Choice, choices};
use super::{MAX_TASKS, describe, words};
use crate::Error;
use crate::experiment::{Experiment, SeriesKeys, Value};

/// A series that still lacks its name, positions and baseline.
pub struct Draft {
    pub series: Series,
    /// The search it is compared with, which has no points yet.
    pub baseline: Series,
}

pub struct Expander<'a> {
    experiment: &'a Experiment,
    registry: &'a Registry,
    /// What `auto` counts up to.
    cores: usize,
    /// Profiles to freeze, by their path in the results folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The worker counts that `max_workers` kept out.
    pub left_out: BTreeSet<usize>,
    /// The engine's last word of caution on each series that has one.
    pub caveats: BTreeSet<String>,
}

impl<'a> Expander<'a> {
    pub fn new(experiment: &'a Experiment, registry: &'a Registry, cores: usize) -> Self {
        Self {
            experiment,
            registry,
            cores,
            files: [].into(),
            left_out: [].into(),
            caveats: [].into(),
        }
    }

    /// `offset` is the table's place in the file.
    pub fn expand(&mut self, keys: &SeriesKeys, offset: usize) -> Result<Vec<Draft>, Error> {
        let (experiment, cores) = (self.experiment, self.cores);
        let choices = choices(experiment, self.registry, keys, offset, &mut self.files)?;
        let given = experiment
            .optional("workers", &keys.workers, |value| words::worker_counts(value, cores))?;
        if choices.len() * given.as_ref().map_or(1, Vec::len) > MAX_TASKS {
            return Err(experiment
                .refuse_at(offset, format!("the plan is over the limit of {MAX_TASKS} tasks")));
        }
        let is_serial = |choice: &Choice| choice.config.variant == "serial";
        // Among other variants, the worker counts are meant for them.
        let counts_are_for_serial = given.is_some() && choices.iter().all(is_serial);
        let mut drafts = Vec::new();
        for choice in &choices {
            let counts = if is_serial(choice) && !counts_are_for_serial {
                vec![1]
            } else {
                given
                    .clone()
                    .or_else(|| choice.tabled_workers())
                    .unwrap_or_else(|| words::powers_of_two(cores).collect())
            };
            let blame = |error: ConfigError| match value_at_fault(keys, &error.key) {
                Some(Value { offset: None, .. }) => Error::refused(error),
                value => experiment
                    .refuse_at(value.and_then(|value| value.offset).unwrap_or(offset), error),
            };
            drafts.extend(self.draft(choice, &counts).map_err(blame)?);
        }
        Ok(drafts)
    }

    /// `None` if `max_workers` leaves nothing of the series.
    fn draft(&mut self, choice: &Choice, counts: &[usize]) -> Result<Option<Draft>, ConfigError> {
        let (mut points, mut last) = (Vec::new(), None);
        // Only a real side of a match is left unpinned unless it names a placement.
        let pin = self.experiment.keys.matches.is_empty() || choice.profile.is_some();
        for &workers in counts {
            if choice.profile.is_none()
                && self.experiment.max_workers.is_some_and(|most| workers > most)
            {
                self.left_out.insert(workers);
                continue;
            }
            let checked = self.registry.check(&Config { workers, pin, ..choice.config.clone() })?;
            let limits = choice
                .limits(workers)
                .map_err(|message| ConfigError { key: String::new(), message })?;
            points.push(Point {
                workers,
                ranks: checked.ranks,
                threads: checked.threads,
                limits,
                ..Point::default()
            });
            last = Some(checked);
        }
        let Some(checked) = last else { return Ok(None) };
        self.caveats.extend(checked.caveat.clone());
        Ok(Some(Draft {
            series: Series { points, ..describe::series(self.registry, &checked, &choice.profile) },
            baseline: describe::series(
                self.registry,
                &self.registry.check(&checked.baseline())?,
                &choice.profile,
            ),
        }))
    }
}

fn value_at_fault<'a>(keys: &'a SeriesKeys, key: &str) -> Option<&'a Value> {
    match key {
        "algorithm" => keys.algorithm.as_ref(),
        "eval" => keys.eval.as_ref(),
        "variant" => keys.variant.as_ref(),
        "workers" => keys.workers.as_ref(),
        "simulate" => keys.simulate.as_ref(),
        option => keys.options.get(option),
    }
}
