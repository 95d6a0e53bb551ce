//! Where every job of a results folder stands, by the scheduler's word and by the job's own.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::evidence::{Evidence, State};
use super::listing::Entry;
use super::scheduler::{self, Silence};
use super::trace::Trace;
use super::{Batch, Submission};
use crate::{Binary, Error};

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
                "cannot tell whether this folder's cluster jobs have ended: {silence}; try on a login node of their cluster, or work on a copy of the folder"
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

    /// How many submissions had a job run out of time, which only a pilot may do.
    pub fn overruns(&self) -> usize {
        let overran = |job: &&JobView| {
            job.state == State::TimedOut && self.batch_of(job).role != super::Role::Pilot
        };
        self.jobs.iter().filter(overran).map(|job| job.submission).collect::<BTreeSet<_>>().len()
    }

    /// Removes what dry runs and failed attempts have left after the last submission that sent anything.
    /// Returns the folder for the next one.
    pub fn make_room(&self, binary: &Binary) -> Result<PathBuf, Error> {
        let (sent, unsent) =
            self.submissions.split_at(self.latest_sent().map_or(0, |last| last + 1));
        unsent.iter().try_for_each(|submission| submission.discard(sent, binary))?;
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
