//! From an experiment to the checked list of its series. Nothing is run or written here.

mod choices;
pub(crate) mod describe;
pub(crate) mod expand;
pub(crate) mod here;
pub(crate) mod names;
mod positions;
pub(crate) mod roster;
mod size;
pub(crate) mod words;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use choices::OVERSUBSCRIBE;
use expand::{Draft, Expander};
use plyscale_engine::Registry;
use plyscale_notation::Entry;
use plyscale_results::{Family, Manifest, Position, Series, SuiteRecord};
pub(crate) use positions::Positions;
use roster::Roster;
pub(crate) use size::Size;
use size::{MAX_SERIES, MAX_TASKS};

use crate::experiment::{SeriesKeys, Value};
use crate::matches::{self, plan::Matchmaker};
use crate::named_files::Digests;
use crate::{Error, Experiment};

const DEFAULT_REPEATS: u32 = 3;
const DEFAULT_TIMEOUT_SECONDS: f64 = 3600.0;
const DEFAULT_WARMUP_SECONDS: f64 = 0.005;

/// Everything an experiment asks for, checked.
#[derive(Debug)]
pub struct Plan {
    /// As it would be in a new folder, but for the record of the command.
    pub manifest: Manifest,
    pub warnings: Vec<String>,
    pub(crate) suite: Vec<Entry>,
    pub(crate) experiment_text: String,
    /// The suite and profiles to freeze, by their path in the folder.
    pub(crate) files: BTreeMap<String, Vec<u8>>,
}

impl Plan {
    /// `workers = "auto"` counts up to `cores`.
    pub fn new(experiment: &Experiment, registry: &Registry, cores: usize) -> Result<Self, Error> {
        let mut plan = Self::without_series(experiment)?;
        let mut expander = Expander::new(experiment, registry, cores);
        let mut roster = Roster { series: Vec::new(), suite: &plan.suite };
        let (mut drafts, mut size) = (Vec::new(), Size::default());
        for table in &experiment.keys.series {
            let (keys, offset) = (table.get_ref(), table.span().start);
            let expanded = expander.expand(keys, offset)?;
            for mut draft in plan.complete(expanded, keys, experiment, &mut size)? {
                let added = roster.add(draft.series.clone());
                draft.series.name = added.map_err(|cause| experiment.refuse_at(offset, cause))?;
                drafts.push(draft);
            }
            let option =
                keys.options.get(OVERSUBSCRIBE).is_some_and(|value| value.word() == Ok("true"));
            plan.manifest.oversubscribe |= option || keys.oversubscribe == Some(true);
        }
        let mut matchmaker = Matchmaker {
            experiment,
            registry,
            expander: &mut expander,
            size: &mut size,
            games: &plan.suite,
        };
        for table in &experiment.keys.matches {
            let offset = table.span().start;
            for series in matchmaker.series(table.get_ref(), offset)? {
                roster.add(series).map_err(|cause| experiment.refuse_at(offset, cause))?;
            }
        }
        drafts.iter().try_for_each(|draft| roster.add_baselines(draft)).map_err(Error::Refused)?;
        plan.manifest.series = roster.series;
        plan.manifest.series.sort_by_key(|series| !series.automatic);
        let digests = Digests::default();
        plan.manifest.series.iter_mut().for_each(|series| digests.record(series));

        if let Some(most) = experiment.max_workers.filter(|_| !expander.left_out.is_empty()) {
            let counts =
                expander.left_out.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
            if plan.manifest.series.is_empty() {
                return Err(Error::refused(format!(
                    "no series has {most} workers or fewer; choose some with --workers"
                )));
            }
            plan.warnings.push(format!("measuring up to {most} workers, and leaving out {counts}"));
        }
        if experiment.keys.timeout.is_none() {
            plan.manifest.task_timeout_seconds += longest_timed_task(&plan.manifest.series);
        }
        plan.warnings.extend(expander.caveats);
        plan.files.append(&mut expander.files);
        finish_manifest(&mut plan.manifest, &plan.suite);
        Ok(plan)
    }

    fn without_series(experiment: &Experiment) -> Result<Self, Error> {
        let keys = &experiment.keys;
        let seed = experiment
            .optional("seed", &keys.seed, |value| words::number(value.word()?, 0..=u64::MAX))?
            .unwrap_or(1);
        let mut suite = match keys.matches.is_empty() {
            true => Positions::of_suite(experiment)?,
            false => matches::plan::games(experiment, seed)?,
        };
        suite.warnings.extend(suite.record.skipped.iter().map(|line| format!("left out {line}")));
        let name = suite.record.name.clone();
        let suite_stem =
            Path::new(name.trim_start_matches("builtin:")).file_stem().unwrap_or_default();
        let default_name =
            if keys.matches.is_empty() { suite_stem.to_string_lossy() } else { "match".into() };
        let timeline =
            |value: &Value| words::positions_named(&[value.word()?.to_owned()], &suite.entries);
        let timeout = |value| {
            words::seconds(value)
                .and_then(|s| if s > 0.0 { Ok(s) } else { Err("it is zero".into()) })
        };

        let manifest = Manifest {
            name: keys.name.clone().unwrap_or_else(|| default_name.into_owned()),
            description: keys.description.as_deref().unwrap_or_default().trim().to_owned(),
            seed,
            suite: SuiteRecord {
                name: experiment.suite_name.clone().unwrap_or_else(|| name.clone()),
                ..suite.record
            },
            timeline: experiment
                .optional("timeline", &keys.timeline, timeline)?
                .map(|at| suite.entries[at[0]].id.clone()),
            oversubscribe: keys.oversubscribe,
            task_timeout_seconds: experiment
                .optional("timeout", &keys.timeout, timeout)?
                .unwrap_or(DEFAULT_TIMEOUT_SECONDS),
            warmup_seconds: experiment
                .optional("warmup", &keys.warmup, words::seconds)?
                .unwrap_or(DEFAULT_WARMUP_SECONDS),
            launcher: experiment.optional("launcher", &keys.launcher, words::command)?,
            ..Manifest::default()
        };

        Ok(Self {
            manifest,
            warnings: suite.warnings,
            suite: suite.entries,
            experiment_text: experiment.frozen_text(),
            files: [suite.file].into(),
        })
    }

    /// Gives the series of one table their names, repeats, positions and timelines.
    fn complete(
        &self,
        drafts: Vec<Draft>,
        keys: &SeriesKeys,
        experiment: &Experiment,
        size: &mut Size,
    ) -> Result<Vec<Draft>, Error> {
        let repeats = keys.repeats.clone().or_else(|| experiment.keys.repeats.clone());
        let repeats = experiment.optional("repeats", &repeats, |value| {
            words::number(value.word()?, 1..=MAX_TASKS as u64)
        })?;
        let positions = keys.positions.as_ref().or(experiment.keys.positions.as_ref());
        let positions = positions.cloned().unwrap_or_else(|| Value::one("all"));
        let positions = experiment
            .interpret("positions", &positions, |value| words::positions(value, &self.suite))?;
        let timelines =
            experiment.optional("timeline_workers", &keys.timeline_workers, |value| {
                let counts = words::worker_counts(value, 1)?;
                let planned =
                    |&count: &usize| drafts.iter().any(|draft| draft.series.point(count).is_some());
                match counts
                    .iter()
                    .find(|count| !planned(count) && experiment.max_workers.is_none())
                {
                    Some(count) => Err(format!("{count} is not among the series' workers")),
                    None => Ok(counts),
                }
            })?;

        let (mut all, baselines): (Vec<_>, Vec<_>) =
            drafts.into_iter().map(|draft| (draft.series, draft.baseline)).unzip();
        let one_line = |text: &Option<String>| {
            Some(text.as_ref()?.split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let [name, label] =
            [&keys.name, &keys.label].map(|text| one_line(text).filter(|line| !line.is_empty()));
        names::name_together(&mut all, name.as_deref(), label.as_deref());
        for series in &mut all {
            series.repeats = repeats.map_or(DEFAULT_REPEATS, |repeats| repeats as u32);
            size.add(series, positions.len())?;
            series.positions =
                positions.iter().map(|&index| self.suite[index].id.clone()).collect();
            if self.manifest.timeline.is_some()
                && matches!(series.family, Family::Threads | Family::Ranks)
            {
                let largest = series.points.last().map(|point| point.workers);
                let wanted = timelines.as_deref().unwrap_or(largest.as_slice());
                series
                    .points
                    .iter_mut()
                    .for_each(|point| point.timeline = wanted.contains(&point.workers));
            }
        }
        Ok(all
            .into_iter()
            .zip(baselines)
            .map(|(series, baseline)| Draft { series, baseline })
            .collect())
    }
}

/// The seconds that the longest task limited by time is bound to take.
fn longest_timed_task(all: &[Series]) -> f64 {
    let longest = |series: &Series| {
        series.points.iter().filter_map(|point| point.limits.movetime_ms).max().unwrap_or(0)
            * series.positions.len() as u64
    };
    all.iter().map(longest).max().unwrap_or(0) as f64 / 1000.0
}

/// Fills in what follows from the list of series: the labels, and the positions in use.
pub(crate) fn finish_manifest(manifest: &mut Manifest, suite: &[Entry]) {
    names::label(&mut manifest.series);
    let used: HashSet<_> = manifest
        .series
        .iter()
        .flat_map(|series| &series.positions)
        .chain(&manifest.timeline)
        .collect();
    let position = |entry: &Entry| Position {
        id: entry.id.clone(),
        fen: entry.game.fen(),
        root_moves: shakmaty::Position::legal_moves(entry.game.position()).len() as u32,
        max_points: entry.points.values().copied().max(),
    };
    manifest.positions =
        suite.iter().filter(|entry| used.contains(&entry.id)).map(position).collect();
}
