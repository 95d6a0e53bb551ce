//! How a run ends: the score check, the report, and the exit status.

use std::collections::HashSet;
use std::path::Path;

use anyhow::bail;
use plyscale_lab::{Task, settle};
use plyscale_results::Folder;

use super::lab_error;
use crate::text::count;

const MISMATCHES_SHOWN: usize = 10;

/// Fails, after writing the report, if any exact score is wrong or any of `tasks` failed.
/// No task may be running.
pub fn conclude(folder: &Folder, tasks: &[Task]) -> anyhow::Result<()> {
    conclude_with(folder, tasks, crate::reports::rebuild)
}

/// [`conclude`], with another way to `report` on the folder.
pub fn conclude_with(
    folder: &Folder,
    tasks: &[Task],
    report: fn(&Path) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mismatches = settle(folder).map_err(lab_error)?;
    for mismatch in mismatches.iter().take(MISMATCHES_SHOWN) {
        eprintln!("wrong score: {mismatch}");
    }
    if let Some(line) = folder.counters_absent() {
        eprintln!("note: {line}");
    }
    // A closed pipe under the report's table must not hide a failed run.
    let reported = report(folder.path());

    let asked: HashSet<_> = tasks.iter().collect();
    let failed =
        folder.failures()?.iter().filter(|&each| asked.contains(&Task::from(each))).count();
    if !mismatches.is_empty() {
        bail!(
            "{} failed the check against the serial score; see `mismatch` in runs.csv",
            count(mismatches.len(), "row")
        );
    }
    if failed > 0 {
        let records = folder.path().join("failures");
        bail!(
            "{failed} of {} failed (see {}); the same command tries again",
            count(tasks.len(), "task"),
            records.display()
        );
    }
    reported
}
