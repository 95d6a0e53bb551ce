//! Where every job of a results folder stands, by the scheduler's word and by the job's own.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use super::listing::Entry;
use super::scheduler::{self, Silence};
use super::trace::{HEARTBEAT, Trace};
use super::{Batch, Submission};
use crate::Error;

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Unsent,
    /// With SLURM's reason.
    Pending(String),
    /// With its nodes.
    Running(String),
    Done,
    Cancelled,
    TimedOut,
    Failed(String),
    /// It was sent and has not said that it ended, and the scheduler can't be asked.
    Unknown,
}

impl State {
    pub fn is_live(&self) -> bool {
        matches!(self, Self::Pending(_) | Self::Running(_))
    }
}

/// One job, or one element of an array.
#[derive(Clone, Debug)]
pub struct JobView {
    /// Indices into [`Survey::submissions`], its batches and their jobs.
    pub submission: usize,
    pub batch: usize,
    pub index: usize,
    pub id: Option<u64>,
    pub state: State,
    pub su: f64,
    /// Whether `su` rests on the job's own clock, the scheduler having forgotten it.
    pub self_timed: bool,
    pub log: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Survey {
    /// Oldest first.
    pub submissions: Vec<Submission>,
    pub jobs: Vec<JobView>,
    /// Why the queue could not be read.
    pub silence: Option<Silence>,
    next_dir: PathBuf,
}

/// All that is known of one job.
struct Evidence<'a> {
    was_sent: bool,
    queue_was_read: bool,
    queued: Option<&'a Entry>,
    accounted: &'a [Entry],
    traces: &'a [Trace],
    log: Option<&'a Path>,
}

fn by_job<T>(
    items: Vec<T>,
    key: impl Fn(&T) -> (String, Option<usize>),
) -> HashMap<(String, Option<usize>), Vec<T>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups
}

/// The job's own items, or else those that stand for the rest of its array.
fn of_job<'a, T>(
    groups: &'a HashMap<(String, Option<usize>), Vec<T>>,
    batch: &Batch,
    index: usize,
) -> &'a [T] {
    [Some(index), None]
        .into_iter()
        .find_map(|index| groups.get(&(batch.name.clone(), index)))
        .map_or(&[], Vec::as_slice)
}

impl Survey {
    /// Calls `squeue` and `sacct` once each, or not at all for a folder that was never submitted.
    pub fn take(results: &Path) -> Result<Self, Error> {
        let (submissions, next_dir) = Submission::read_all(results)?;
        let mut survey = Self { submissions, next_dir, ..Self::default() };
        if survey.submissions.is_empty() {
            return Ok(survey);
        }
        let names: Vec<_> = survey
            .submissions
            .iter()
            .flat_map(|each| &each.batches)
            .map(|batch| batch.name.as_str())
            .collect();
        let ids: Vec<_> =
            survey.submissions.iter().flat_map(|each| each.ids.values().copied()).collect();
        let queue = scheduler::queue(survey.cluster(), &names);
        let accounts = (queue.is_ok() && !ids.is_empty())
            .then(|| scheduler::accounts(survey.cluster(), &ids).ok());
        survey.silence = queue.as_ref().err().cloned();
        let key = |entry: &Entry| (entry.name.clone(), entry.index);
        let (queue, accounts) = (
            by_job(queue.unwrap_or_default(), key),
            by_job(accounts.flatten().unwrap_or_default(), key),
        );

        for (submission_index, submission) in survey.submissions.iter().enumerate() {
            let traces = by_job(Trace::read_all(&submission.dir), |trace| {
                (trace.name.clone(), Some(trace.index))
            });
            let is_original = submission.is_original();
            for (batch_index, batch) in submission.batches.iter().enumerate() {
                for index in 0..batch.jobs.len() {
                    // The live jobs of a copied folder are the original's. A script sent twice by hand has two entries.
                    let queued = of_job(&queue, batch, index)
                        .iter()
                        .filter(|entry| is_original || !entry.is_live());
                    let queued = queued.max_by_key(|entry| (entry.is_live(), entry.id));
                    let id =
                        queued.map(|entry| entry.id).or(submission.ids.get(&batch.label).copied());
                    let log =
                        Some(submission.dir.join(batch.log(index))).filter(|log| log.exists());
                    let evidence = Evidence {
                        was_sent: id.is_some() || log.is_some(),
                        queue_was_read: survey.silence.is_none() && is_original,
                        queued,
                        accounted: of_job(&accounts, batch, index),
                        traces: of_job(&traces, batch, index),
                        log: log.as_deref(),
                    };
                    let (state, (seconds, self_timed)) = (evidence.state(), evidence.seconds());
                    let su = batch.shape.su(seconds);
                    survey.jobs.push(JobView {
                        submission: submission_index,
                        batch: batch_index,
                        index,
                        id,
                        state,
                        su,
                        self_timed,
                        log,
                    });
                }
            }
        }
        Ok(survey)
    }

    fn cluster(&self) -> Option<&str> {
        self.submissions.iter().rev().find(|each| !each.ids.is_empty())?.cluster.as_deref()
    }

    pub fn batch_of(&self, job: &JobView) -> &Batch {
        &self.submissions[job.submission].batches[job.batch]
    }

    /// How many jobs may still write to the folder. It fails where that can't be told.
    pub fn live_jobs(&self) -> Result<usize, Error> {
        let in_doubt = |job: &JobView| {
            job.state == State::Unknown && self.submissions[job.submission].is_original()
        };
        match &self.silence {
            Some(silence) if self.jobs.iter().any(in_doubt) => Err(Error::Failed(format!(
                "cannot tell whether this folder's cluster jobs have ended: {silence}"
            ))),
            _ => Ok(self.jobs.iter().filter(|job| job.state.is_live()).count()),
        }
    }

    pub fn spent_su(&self) -> f64 {
        self.jobs.iter().fold(0.0, |sum, job| sum + job.su)
    }

    /// The index of the last submission that sent anything.
    pub fn latest_sent(&self) -> Option<usize> {
        self.jobs.iter().rfind(|job| job.state != State::Unsent).map(|job| job.submission)
    }

    /// The cap that was last in force.
    pub fn max_su(&self) -> Option<f64> {
        self.submissions[self.latest_sent()?].max_su
    }

    /// How many submissions had a measuring job run out of time.
    pub fn overruns(&self) -> usize {
        let overran = |job: &&JobView| {
            job.state == State::TimedOut && self.batch_of(job).role == super::Role::Measure
        };
        self.jobs.iter().filter(overran).map(|job| job.submission).collect::<BTreeSet<_>>().len()
    }

    /// Removes what dry runs and failed attempts have left after the last submission that sent anything.
    /// Returns the folder for the next one.
    pub fn make_room(&self) -> Result<PathBuf, Error> {
        let (sent, unsent) =
            self.submissions.split_at(self.latest_sent().map_or(0, |last| last + 1));
        unsent.iter().try_for_each(|submission| submission.discard(sent))?;
        Ok(unsent.first().map_or(&self.next_dir, |first| &first.dir).clone())
    }

    /// Ends the live jobs, the last first so that none starts because another has ended.
    pub fn cancel(&self) -> Result<(), Error> {
        let mut ids: Vec<_> = self
            .jobs
            .iter()
            .rev()
            .filter(|job| job.state.is_live())
            .filter_map(|job| job.id)
            .collect();
        ids.dedup();
        if ids.is_empty() {
            return Ok(());
        }
        scheduler::cancel(self.cluster(), &ids)
            .map_err(|silence| Error::Failed(silence.to_string()))
    }
}

impl Evidence<'_> {
    fn state(&self) -> State {
        match self.queued {
            Some(entry) if entry.state == "PENDING" || entry.state.starts_with("REQUEUE") => {
                return State::Pending(entry.reason.clone());
            }
            Some(entry) if entry.is_live() => return State::Running(entry.nodes.clone()),
            _ => {}
        }
        let ending = self.traces.last().and_then(|trace| trace.ending.clone());
        let verdict = self
            .queued
            .or(self.accounted.last())
            .filter(|entry| !entry.is_live())
            .map(|entry| entry.state.as_str());
        if verdict == Some("COMPLETED") || ending == Some(Ok(())) {
            return State::Done;
        }
        let log = self.log.and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let failed = |cause: &str| State::Failed(cause.to_owned());
        match (verdict.or_else(|| verdict_in(&log)), ending) {
            (Some("CANCELLED"), _) => State::Cancelled,
            (Some("TIMEOUT" | "DEADLINE"), _) => State::TimedOut,
            (Some("NODE_FAIL" | "BOOT_FAIL"), _) => failed("its node failed"),
            (Some("OUT_OF_MEMORY"), _) => failed("it ran out of memory"),
            (Some("PREEMPTED"), _) => failed("another job took its place"),
            (_, Some(Err(cause))) => State::Failed(cause),
            (None, _) if !self.was_sent => State::Unsent,
            (None, _) if !self.queue_was_read => State::Unknown,
            _ if !self.traces.is_empty() => failed("it was killed, or its node died"),
            (None, _) if self.log.is_none() => State::Cancelled,
            _ => failed(
                log.lines()
                    .rfind(|line| !line.trim().is_empty())
                    .unwrap_or("it could not start, and left no log"),
            ),
        }
    }

    /// How long it has run, and whether that is by its own clock alone.
    fn seconds(&self) -> (f64, bool) {
        let traced: f64 = self.traces.iter().map(|trace| trace.seconds).sum();
        // Accounting lags, and the queue knows only the latest run of a requeued job.
        let accounted = self.accounted.iter().map(|entry| entry.seconds).sum();
        if self.queued.is_some() || !self.accounted.is_empty() {
            return (
                traced.max(self.queued.map_or(0, |entry| entry.seconds).max(accounted) as f64),
                false,
            );
        }
        let unfinished = self.traces.iter().filter(|trace| trace.ending.is_none()).count();
        (traced + unfinished as f64 * HEARTBEAT.as_secs_f64(), !self.traces.is_empty())
    }
}

/// SLURM's last word in a log, such as `*** JOB 7 ON r1 CANCELLED AT 2025-01-31T10:00:00 DUE TO TIME LIMIT ***`.
fn verdict_in(log: &str) -> Option<&'static str> {
    let line =
        log.lines().rfind(|line| line.contains("*** JOB ") && line.contains(" CANCELLED AT "))?;
    let causes =
        [("TIME LIMIT", "TIMEOUT"), ("NODE FAILURE", "NODE_FAIL"), ("PREEMPTION", "PREEMPTED")];
    match causes.into_iter().find(|(cause, _)| line.contains(cause)) {
        Some((_, verdict)) => Some(verdict),
        None => (!line.contains("REQUEUE")).then_some("CANCELLED"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forgotten_job_is_judged_by_its_log_and_charged_to_its_next_heartbeat() {
        let log = tempfile::NamedTempFile::new().unwrap();
        let traces =
            [Trace { name: String::new(), index: 0, restarts: 0, seconds: 60.0, ending: None }];
        let evidence = Evidence {
            was_sent: true,
            queue_was_read: true,
            queued: None,
            accounted: &[],
            traces: &traces,
            log: Some(log.path()),
        };
        assert_eq!(evidence.state(), State::Failed("it was killed, or its node died".into()));
        assert_eq!(Evidence { queue_was_read: false, ..evidence }.state(), State::Unknown);
        assert_eq!(evidence.seconds(), (90.0, true));

        let line = "slurmstepd-r1: error: *** JOB 7 ON r1 CANCELLED AT 2025-01-31T10:00:00 DUE TO TIME LIMIT ***";
        fs::write(log.path(), line).unwrap();
        assert_eq!(evidence.state(), State::TimedOut);
    }
}
