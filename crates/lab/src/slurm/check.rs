//! The first job: every series on one shallow search, in a scratch results folder.

use std::fs;
use std::path::Path;

use plyscale_results::{Error as StorageError, Folder, Limits, Manifest, Series};

use crate::matches::openings;
use crate::plan::describe::profile_argument;
use crate::work::FROZEN_SUITE;
use crate::{Error, Task};

const DEPTH: u8 = 3;
const TASK_TIMEOUT_SECONDS: f64 = 90.0;
const SECONDS_FOR_EACH_SERIES: u64 = 15;

/// The time limit of a check of so many series.
pub fn minutes(series: usize) -> u64 {
    (TASK_TIMEOUT_SECONDS as u64 + series as u64 * SECONDS_FOR_EACH_SERIES).div_ceil(60)
}

/// Makes `dir` a results folder like `real`, but with one position and shallow searches, and gives
/// the tasks that stand for `tasks` there.
pub fn scratch_folder(
    real: &Folder,
    dir: &Path,
    tasks: &[Task],
) -> Result<(Folder, Vec<Task>), Error> {
    let mut manifest = Manifest {
        task_timeout_seconds: TASK_TIMEOUT_SECONDS,
        warmup_seconds: 0.0,
        ..real.manifest().clone()
    };
    for series in &mut manifest.series {
        series.positions.truncate(1);
        make_shallow(series, real.path());
    }
    let frozen = if manifest.holds_matches() { openings::FROZEN } else { FROZEN_SUITE };
    let folder = Folder::create(dir, manifest)?;
    fs::copy(real.path().join(frozen), dir.join(frozen)).map_err(StorageError::at(dir))?;
    Ok((folder, tasks.iter().map(|task| Task { repeat: 1, ..task.clone() }).collect()))
}

/// Its profile stays in the `real` folder.
fn make_shallow(series: &mut Series, real: &Path) {
    if let Some(profile) = series.profile.as_mut().filter(|profile| profile.file.is_some()) {
        profile.file = Some(profile_argument(profile, real));
    }
    for point in &mut series.points {
        point.limits = Limits {
            depth: Some(point.limits.depth.unwrap_or(DEPTH).min(DEPTH)),
            ..Limits::default()
        };
    }
    if let Some(contest) = &mut series.contest {
        contest.adjudicate = true;
        make_shallow(&mut contest.opponent, real);
    }
}
