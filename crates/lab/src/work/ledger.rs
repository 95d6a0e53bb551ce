//! Which rows a folder already holds.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use plyscale_results::stats::Standings;
use plyscale_results::{Folder, Manifest, Row, Status};

use crate::{Assignment, Error, Task};

/// What a series' rows were made with.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Maker {
    pub build: String,
    pub cpu: String,
}

#[derive(Debug, Default)]
pub struct Ledger {
    /// By index into [`Manifest::positions`].
    statuses: HashMap<Task, Vec<Option<Status>>>,
    indices: HashMap<String, usize>,
    /// By series and worker count, the total seconds and the number of finished rows.
    times: HashMap<String, BTreeMap<usize, (f64, usize)>>,
    makers: HashMap<String, BTreeSet<Maker>>,
    recorded_timelines: BTreeSet<(String, usize)>,
    standings: Standings,
}

impl Ledger {
    /// Reads every row of the folder, those that cluster jobs are still writing included.
    pub fn read(folder: &Folder) -> Result<Self, Error> {
        Self::read_for(folder.manifest(), Some(folder), &[])
    }

    /// As if the folder had this manifest, and no rows of the `ignored` series.
    pub(super) fn read_for(
        manifest: &Manifest,
        folder: Option<&Folder>,
        ignored: &[String],
    ) -> Result<Self, Error> {
        let indices = manifest
            .positions
            .iter()
            .enumerate()
            .map(|(index, position)| (position.id.clone(), index));
        let mut ledger = Self {
            indices: indices.collect(),
            standings: Standings::new(manifest),
            ..Self::default()
        };
        let Some(folder) = folder else { return Ok(ledger) };
        folder.for_each_row(|row| {
            if !ignored.contains(&row.series) {
                ledger.enter(row);
            }
        })?;
        for series in manifest.series.iter().filter(|series| !ignored.contains(&series.name)) {
            for point in series.points.iter().filter(|point| point.timeline) {
                if manifest
                    .timeline
                    .iter()
                    .any(|id| folder.timeline_path(&series.name, point.workers, id).exists())
                {
                    ledger.recorded_timelines.insert((series.name.clone(), point.workers));
                }
            }
        }
        Ok(ledger)
    }

    fn enter(&mut self, row: Row) {
        let Some(&index) = self.indices.get(&row.position) else { return };
        self.standings.add(&row);
        if row.status.is_finished() {
            let spent = row.seconds.unwrap_or(0.0) + row.opponent_seconds.unwrap_or(0.0);
            let (seconds, rows) =
                self.times.entry(row.series.clone()).or_default().entry(row.workers).or_default();
            (*seconds, *rows) = (*seconds + spent, *rows + 1);
            self.makers
                .entry(row.series.clone())
                .or_default()
                .insert(Maker { build: row.build, cpu: row.cpu });
        }
        let statuses = self
            .statuses
            .entry(Task { series: row.series, workers: row.workers, repeat: row.repeat })
            .or_default();
        statuses.resize(statuses.len().max(index + 1), None);
        statuses[index] = Some(row.status);
    }

    /// What is left of `tasks`, in their order. Finished tasks are left out.
    pub fn missing(
        &self,
        manifest: &Manifest,
        tasks: impl IntoIterator<Item = Task>,
    ) -> Vec<Assignment> {
        let assign = |task: Task| {
            let positions = self.missing_positions(
                &task,
                task.locate(manifest).0.positions.as_slice(),
                manifest,
            );
            (!positions.is_empty()).then(|| Assignment {
                task,
                positions,
                launcher: manifest.launcher.clone(),
            })
        };
        tasks.into_iter().filter_map(assign).collect()
    }

    fn missing_positions(&self, task: &Task, ids: &[String], manifest: &Manifest) -> Vec<usize> {
        if task.is_timeline() {
            let recorded = self.recorded_timelines.contains(&(task.series.clone(), task.workers));
            return manifest
                .timeline
                .iter()
                .filter(|_| !recorded)
                .filter_map(|id| self.index_of(id))
                .collect();
        }
        if self
            .standings
            .of(&task.series, task.workers)
            .is_some_and(|standing| standing.is_decided())
        {
            return Vec::new();
        }
        let statuses = self.statuses.get(task).map_or(&[][..], Vec::as_slice);
        let status = |index: usize| statuses.get(index).copied().flatten();
        let all = ids.iter().filter_map(|id| self.index_of(id));
        let mut missing: Vec<_> =
            all.filter(|&index| !status(index).is_some_and(Status::is_finished)).collect();
        // A position that crashes every time must not keep the others from their turn.
        missing.sort_by_key(|&index| status(index).is_some());
        missing
    }

    fn index_of(&self, id: &str) -> Option<usize> {
        self.indices.get(id).copied()
    }

    /// Whether the task has a row of a search that failed.
    pub(super) fn has_failed_row(&self, task: &Task) -> bool {
        self.statuses
            .get(task)
            .is_some_and(|statuses| statuses.iter().flatten().any(|status| !status.is_finished()))
    }

    /// The worker count nearest to `workers` that has finished rows and `is_like` it, and the mean of
    /// their `seconds`.
    pub(crate) fn nearest_mean_seconds(
        &self,
        series: &str,
        workers: usize,
        is_like: impl Fn(usize) -> bool,
    ) -> Option<(usize, f64)> {
        let times = self.times.get(series)?;
        let below = times.range(..=workers).rfind(|(count, _)| is_like(**count));
        let above = times.range(workers..).find(|(count, _)| is_like(**count));
        let nearest =
            below.into_iter().chain(above).min_by_key(|(count, _)| count.abs_diff(workers));
        nearest.map(|(&count, &(seconds, rows))| (count, seconds / rows as f64))
    }

    pub(crate) fn makers(&self, series: &str) -> impl Iterator<Item = &Maker> {
        self.makers.get(series).into_iter().flatten()
    }
}
