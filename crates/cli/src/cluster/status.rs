use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Instant;

use anyhow::bail;
use plyscale_lab::slurm::{JobView, Role, State, Survey};
use plyscale_lab::{Ledger, Task};
use plyscale_results::{Failure, Folder};

use super::job_table::su;
use super::pause_after;
use crate::bad_input;
use crate::experiments::lab_error;
use crate::text::{table, typed};

const FAILURES_SHOWN: usize = 10;
/// Reasons for waiting that no amount of waiting removes, by their beginning.
const HOPELESS: [&str; 9] = [
    "DependencyNeverSatisfied",
    "PartitionTimeLimit",
    "PartitionNodeLimit",
    "PartitionConfig",
    "BadConstraints",
    "InvalidAccount",
    "InvalidQOS",
    "QOSMaxWall",
    "AssocMaxWall",
];

/// Show how far a submitted experiment has come, and what it has cost
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plyscale status runs/scaling
  plyscale status runs/scaling --watch")]
pub struct Status {
    /// The results folder
    dir: PathBuf,
    /// Show each change until no job is left, and fail if a job failed or was cut short
    #[arg(long)]
    watch: bool,
}

/// The folder at one moment.
struct Progress {
    folder: Folder,
    survey: Survey,
    /// Those of the latest submission that sent any.
    jobs: Vec<JobView>,
    total: usize,
    running: usize,
    pending: usize,
    failures: Vec<Failure>,
    /// Neither done nor in a live job, and with no failure on record.
    left: usize,
}

impl Status {
    pub fn run(self) -> anyhow::Result<()> {
        let (start, mut shown) = (Instant::now(), None);
        loop {
            let (progress, is_first) = (Progress::read(&self.dir)?, shown.is_none());
            let news = format!("{}\n{}", progress.task_line(), progress.job_table());
            if shown.as_ref() != Some(&news) {
                if let Some(silence) = progress
                    .survey
                    .silence
                    .as_ref()
                    .filter(|_| progress.survey.latest_sent().is_some())
                {
                    eprintln!(
                        "warning: {silence}; this shows only what the jobs have written down"
                    );
                }
                let gap = if is_first { "" } else { "\n" };
                writeln!(io::stdout(), "{gap}{news}{}", progress.details())?;
                shown = Some(news);
            }
            if !self.watch {
                return Ok(());
            }
            match progress.survey.live_jobs() {
                Ok(0) if progress.jobs.iter().all(|job| job.state == State::Done) => return Ok(()),
                Ok(0) => bail!("not every job did its work"),
                // A busy controller often misses one call, but one that never answered is not worth waiting for.
                Err(doubt) if is_first => return Err(doubt.into()),
                _ => thread::sleep(pause_after(start.elapsed())),
            }
        }
    }
}

impl Progress {
    fn read(dir: &Path) -> anyhow::Result<Self> {
        let folder = Folder::open(dir).map_err(bad_input)?;
        // The queue first: a job that ends between the two readings must not seem to have left work undone.
        let survey = Survey::take(dir).map_err(lab_error)?;
        let manifest = folder.manifest();
        let tasks = Task::all_of(&manifest.series, manifest.seed);
        let total = tasks.len();
        let mut missing: HashSet<_> = Ledger::read(&folder)?
            .missing(manifest, tasks)
            .into_iter()
            .map(|left| left.task)
            .collect();

        let latest = survey.latest_sent();
        let jobs: Vec<_> =
            survey.jobs.iter().filter(|job| Some(job.submission) == latest).cloned().collect();
        let (mut running, mut pending) = (0, 0);
        for job in jobs
            .iter()
            .filter(|job| job.state.is_live() && survey.batch_of(job).role != Role::Check)
        {
            let batch = survey.batch_of(job);
            let held = batch.jobs[job.index].iter().filter(|task| missing.remove(task)).count();
            let active =
                if matches!(job.state, State::Running(_)) { held.min(batch.lanes) } else { 0 };
            (running, pending) = (running + active, pending + held - active);
        }
        let mut failures = folder.failures()?;
        failures.retain(|failure| missing.remove(&Task::from(failure)));
        Ok(Self { folder, survey, jobs, total, running, pending, failures, left: missing.len() })
    }

    fn task_line(&self) -> String {
        let Self { total, running, pending, left, .. } = self;
        let failed = self.failures.len();
        let done = total - running - pending - failed - left;
        let name = &self.folder.manifest().name;
        format!(
            "{name}: {done} of {total} tasks done, {running} running, {pending} pending, {failed} failed, {left} to submit"
        )
    }

    /// A line for each state that the jobs of an array are in.
    fn job_table(&self) -> String {
        let mut rows = Vec::new();
        for array in self.jobs.chunk_by(|a, b| a.batch == b.batch) {
            let (mut order, mut groups) = (Vec::new(), HashMap::<_, Vec<_>>::new());
            for job in array {
                let word = state_word(&job.state);
                groups
                    .entry(word.clone())
                    .or_insert_with(|| {
                        order.push(word);
                        Vec::new()
                    })
                    .push(job);
            }
            for word in order {
                let (jobs, label) = (&groups[&word], self.survey.batch_of(&array[0]).label.clone());
                let nodes = jobs.iter().filter_map(|job| {
                    if let State::Running(nodes) = &job.state { Some(nodes.as_str()) } else { None }
                });
                let state =
                    [word.as_str()].into_iter().chain(nodes.take(4)).collect::<Vec<_>>().join(" ");
                rows.push([
                    label,
                    jobs[0].id.map_or("-".into(), |id| id.to_string()),
                    jobs.len().to_string(),
                    state,
                ]);
            }
        }
        if rows.is_empty() {
            "no job has been sent".into()
        } else {
            table(["script", "id", "jobs", "state"], rows)
        }
    }

    /// Failures with their causes and logs, the cost, and what to do next.
    fn details(&self) -> String {
        let dir = self.folder.path();
        let failed_job = |job: &JobView| {
            let batch = self.survey.batch_of(job);
            let cause = match &job.state {
                State::TimedOut if batch.role == Role::Pilot => {
                    "its time ran out; tasks that it did not reach are allowed their --timeout"
                }
                State::Failed(cause) => cause,
                State::TimedOut => "it reached its time limit; the next submit allows more",
                _ => return None,
            };
            let index = if batch.is_array() { format!("[{}]", job.index) } else { String::new() };
            Some(failure_line(&format!("job {}{index}", batch.label), cause, job.log.clone()))
        };
        let failed_task = |failure: &Failure| {
            failure_line(
                &Task::from(failure).to_string(),
                &failure.cause,
                failure.log.as_ref().map(|log| dir.join(log)),
            )
        };
        let mut lines = Vec::new();
        for mut failed in [
            self.jobs.iter().filter_map(failed_job).collect::<Vec<_>>(),
            self.failures.iter().map(failed_task).collect(),
        ] {
            let more = failed.drain(FAILURES_SHOWN.min(failed.len())..).count();
            lines.extend(failed.into_iter().chain((more > 0).then(|| format!("and {more} more"))));
        }
        lines.push(self.cost_line());
        if !self.jobs.iter().any(|job| job.state.is_live() || job.state == State::Unknown) {
            let report = dir.join("report.html");
            lines.extend(report.exists().then(|| format!("report: {}", typed(&report))));
            lines.extend(
                (self.left + self.failures.len() > 0)
                    .then(|| "submit again sends only what is missing".into()),
            );
        }
        lines.iter().map(|line| format!("\n{line}")).collect()
    }

    fn cost_line(&self) -> String {
        let cap =
            self.survey.max_su().map(|most| format!(" of a cap of {most}")).unwrap_or_default();
        let is_estimate = self.survey.jobs.iter().any(|job| job.self_timed);
        let source = if is_estimate {
            ", estimated from the jobs' own clocks where SLURM has forgotten them"
        } else {
            ""
        };
        format!("spent: {} SU{cap}{source}", su(self.survey.spent_su()))
    }
}

fn failure_line(what: &str, cause: &str, log: Option<PathBuf>) -> String {
    format!(
        "failed: {what}: {cause}{}",
        log.map(|log| format!("\n  log: {}", typed(&log))).unwrap_or_default()
    )
}

fn state_word(state: &State) -> String {
    match state {
        State::Unsent => "not sent".into(),
        State::Pending(reason) if HOPELESS.iter().any(|hopeless| reason.starts_with(hopeless)) => {
            format!(
                "pending ({reason}), and unlikely ever to start; cancel, and check the account and the site's limits"
            )
        }
        State::Pending(reason) if reason == "None" => "pending".into(),
        State::Pending(reason) => format!("pending ({reason})"),
        State::Running(_) => "running on".into(),
        State::Done => "done".into(),
        State::Cancelled => "cancelled".into(),
        State::TimedOut => "timed out".into(),
        State::Failed(_) => "failed".into(),
        State::Unknown => "unknown".into(),
    }
}
