//! The unit of work, and the order in which units are done.

use std::fmt;

use plyscale_results::{Failure, Manifest, Point, Row, Series};
use serde::{Deserialize, Serialize};

/// One series at one worker count, once over its positions, in a process of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Task {
    pub series: String,
    pub workers: usize,
    /// From 1, or [`Task::TIMELINE`].
    pub repeat: u32,
}

/// A task, and what is left of it.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub task: Task,
    /// Indices into [`Manifest::positions`], in the order to search them.
    pub positions: Vec<usize>,
    /// What starts its MPI ranks; at first, the experiment's launcher.
    pub launcher: Option<Vec<String>>,
}

impl Task {
    /// The repeat of a task that records a timeline and gives no row.
    pub const TIMELINE: u32 = 0;

    pub fn is_timeline(&self) -> bool {
        self.repeat == Self::TIMELINE
    }

    /// # Panics
    /// If the task is not one of this manifest's.
    pub fn locate<'a>(&self, manifest: &'a Manifest) -> (&'a Series, &'a Point) {
        let series =
            manifest.series_named(&self.series).expect("the task is one of this manifest's");
        (series, series.point(self.workers).expect("the task is one of this manifest's"))
    }

    /// Every task of `series`, a whole repeat at a time so that an early stop still plots, and timelines last.
    /// Each repeat is shuffled, so that a machine that drifts favours no series.
    pub fn all_of(series: &[Series], seed: u64) -> Vec<Self> {
        let points = || {
            series.iter().flat_map(|series| series.points.iter().map(move |point| (series, point)))
        };
        let task = |(series, point): (&Series, &Point), repeat| Self {
            series: series.name.clone(),
            workers: point.workers,
            repeat,
        };
        let mut shuffler = fastrand::Rng::with_seed(seed);
        let mut tasks = Vec::new();
        for repeat in 1..=series.iter().map(|series| series.repeats).max().unwrap_or(0) {
            let start = tasks.len();
            tasks.extend(
                points()
                    .filter(|(series, _)| repeat <= series.repeats)
                    .map(|point| task(point, repeat)),
            );
            shuffler.shuffle(&mut tasks[start..]);
        }
        tasks.extend(
            points().filter(|(_, point)| point.timeline).map(|point| task(point, Self::TIMELINE)),
        );
        tasks
    }
}

impl From<&Row> for Task {
    fn from(row: &Row) -> Self {
        Self { series: row.series.clone(), workers: row.workers, repeat: row.repeat }
    }
}

impl From<&Failure> for Task {
    fn from(failure: &Failure) -> Self {
        Self { series: failure.series.clone(), workers: failure.workers, repeat: failure.repeat }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let plural = if self.workers == 1 { "" } else { "s" };
        write!(formatter, "{} at {} worker{plural}, ", self.series, self.workers)?;
        if self.is_timeline() {
            write!(formatter, "timeline")
        } else {
            write!(formatter, "repeat {}", self.repeat)
        }
    }
}
