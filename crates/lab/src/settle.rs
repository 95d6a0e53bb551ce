//! The last step of a run: check every exact score, and leave `runs.csv` whole and in order.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use plyscale_results::{Folder, Manifest, Row, Source, Status};

use crate::{Error, Ledger, Task, save_games};

/// An exact search that disagreed with the serial one.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub task: Task,
    pub position: String,
    pub cause: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, position {}: {}", self.task, self.position, self.cause)
    }
}

/// Takes the inbox into `runs.csv`, and marks and returns the exact rows whose score differs from
/// their baseline's. Simulations finish in any order, so their rows are sorted, after the measured ones.
///
/// No task may be running.
pub fn settle(folder: &Folder) -> Result<Vec<Mismatch>, Error> {
    clear_stale_failures(folder)?;
    let referee = Referee::read(folder)?;
    let (mut mismatches, mut changed, mut previous) = (Vec::new(), !folder.is_tidy()?, None);
    folder.for_each_row(|mut row| {
        let before = row.status;
        referee.judge(&mut row);
        let rank = referee.rank(&row);
        changed |= row.status != before || rank < previous;
        previous = rank;
        if row.status == Status::Mismatch {
            let task = Task::from(&row);
            mismatches.push(Mismatch { task, position: row.position, cause: row.error });
        }
    })?;
    if changed {
        let simulated = RefCell::new(Vec::new());
        let keep_measured = |mut row: Row| {
            referee.judge(&mut row);
            if row.source == Source::Measured {
                return Some(row);
            }
            simulated.borrow_mut().push(row);
            None
        };
        let sorted = || {
            let mut rows = simulated.take();
            rows.sort_by_cached_key(|row| referee.rank(row));
            rows
        };
        folder.rewrite(keep_measured, sorted)?;
    }
    if folder.manifest().holds_matches() {
        save_games(folder)?;
    }
    Ok(mismatches)
}

/// A run may be killed between a task's last row and the clearing of its earlier failure.
fn clear_stale_failures(folder: &Folder) -> Result<(), Error> {
    let (failures, manifest) = (folder.failures()?, folder.manifest());
    if failures.is_empty() {
        return Ok(());
    }
    let missing =
        Ledger::read(folder)?.missing(manifest, Task::all_of(&manifest.series, manifest.seed));
    let unfinished: HashSet<_> = missing.into_iter().map(|assignment| assignment.task).collect();
    for task in failures.iter().map(Task::from).filter(|task| !unfinished.contains(task)) {
        folder.clear_failure(&task.series, task.workers, task.repeat)?;
    }
    Ok(())
}

struct Referee<'a> {
    manifest: &'a Manifest,
    series_indices: HashMap<&'a str, usize>,
    position_indices: HashMap<&'a str, usize>,
    /// By baseline and position, the score at each depth.
    serial_scores: HashMap<(usize, usize), BTreeMap<u8, i32>>,
}

impl<'a> Referee<'a> {
    fn read(folder: &'a Folder) -> Result<Self, Error> {
        let manifest = folder.manifest();
        let mut referee = Self {
            manifest,
            series_indices: manifest
                .series
                .iter()
                .map(|series| series.name.as_str())
                .zip(0..)
                .collect(),
            position_indices: manifest
                .positions
                .iter()
                .map(|position| position.id.as_str())
                .zip(0..)
                .collect(),
            serial_scores: HashMap::new(),
        };
        folder.for_each_row(|row| {
            let Some(key) = referee.reference_of(&row) else { return };
            if manifest.series[key.0].name == row.series {
                let known = referee.serial_scores.entry(key).or_default();
                scores(&row).for_each(|(depth, score)| _ = known.entry(depth).or_insert(score));
            }
        })?;
        Ok(referee)
    }

    /// Where the serial scores for a finished exact row are kept.
    fn reference_of(&self, row: &Row) -> Option<(usize, usize)> {
        let series = &self.manifest.series[*self.series_indices.get(row.series.as_str())?];
        let baseline = &series
            .point(row.workers)
            .filter(|_| series.exact && row.status.is_finished())?
            .baseline;
        Some((
            *self.series_indices.get(baseline.as_str())?,
            *self.position_indices.get(row.position.as_str())?,
        ))
    }

    /// Under a time or node limit two searches end at different depths, so the deepest that both finished decides.
    fn judge(&self, row: &mut Row) {
        let Some(serial) = self.reference_of(row).and_then(|key| self.serial_scores.get(&key))
        else {
            return;
        };
        let Some((depth, score)) = scores(row).find(|(depth, _)| serial.contains_key(depth)) else {
            return;
        };
        (row.status, row.error) = match serial[&depth] {
            expected if expected == score => (Status::Ok, String::new()),
            expected => (
                Status::Mismatch,
                format!("score {score} at depth {depth}, but the serial search has {expected}"),
            ),
        };
    }

    /// A simulated row's place in the file. Measured rows have none: they keep the order in which they ran.
    fn rank(&self, row: &Row) -> Option<(u32, Option<usize>, usize, Option<usize>)> {
        let series = self.series_indices.get(row.series.as_str()).copied();
        let position = self.position_indices.get(row.position.as_str()).copied();
        (row.source == Source::Simulated).then_some((row.repeat, series, row.workers, position))
    }
}

/// The row's own score, then each iteration's, deepest first.
fn scores(row: &Row) -> impl Iterator<Item = (u8, i32)> {
    let iterations = row.iteration_depths.iter().copied().zip(row.iteration_scores.iter().copied());
    row.depth.zip(row.score).into_iter().chain(iterations.rev()).filter(|&(depth, _)| depth > 0)
}
