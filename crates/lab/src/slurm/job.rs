//! What runs on a compute node.

use std::fmt::Display;
use std::path::Path;

use plyscale_results::{Family, Folder, Source};

use super::trace::Trace;
use super::{Batch, Role, Submission, check, launcher};
use crate::{Assignment, Binary, Error, Ledger, Runner, Sink, Task, settle};

/// The hidden subcommand that job scripts run, with the arguments of [`Job::open`].
pub const JOB_COMMAND: &str = "run-job";

/// How far through the suite a pilot's positions lie, round by round.
const PILOT_ROUNDS: [&[f64]; 2] = [&[0.5], &[0.17, 0.83]];

pub struct Job {
    submission: Submission,
    batch: Batch,
    index: usize,
}

impl Job {
    /// The job at `index` of the batch called `name`, in the submission's folder `dir`.
    pub fn open(dir: &Path, name: &str, index: usize) -> Result<Self, Error> {
        let submission = Submission::read(dir)?;
        let batch = submission
            .batches
            .iter()
            .find(|batch| batch.name == name && index < batch.jobs.len())
            .cloned();
        let batch = batch.ok_or_else(|| {
            Error::refused(format!("{} has been replaced since {name} was sent", dir.display()))
        })?;
        Ok(Self { submission, batch, index })
    }

    /// Does the job and leaves a trace of it. `report` is given the folder and every task that was sent.
    pub fn run<E: From<Error> + Display>(
        &self,
        binary: impl FnOnce() -> Result<Binary, E>,
        report: impl FnOnce(&Folder, &[Task]) -> Result<(), E>,
    ) -> Result<(), E> {
        let dir = &self.submission.dir;
        Trace::keep(dir, &self.batch.name, self.index, || {
            let folder =
                Folder::open(dir.ancestors().nth(2).unwrap_or(dir)).map_err(Error::from)?;
            match self.batch.role {
                Role::Check => Ok(self.check(&folder, binary()?)?),
                Role::Pilot | Role::Measure | Role::Simulate => Ok(self.work(&folder, binary()?)?),
                Role::Report => {
                    let working =
                        self.submission.batches.iter().filter(|batch| batch.role != Role::Check);
                    report(
                        &folder,
                        &working.flat_map(|batch| batch.jobs.concat()).collect::<Vec<_>>(),
                    )
                }
            }
        })
    }

    fn check(&self, folder: &Folder, binary: Binary) -> Result<(), Error> {
        let [here, there] = [&binary.build.mpi, &self.submission.mpi_library]
            .map(|mpi| mpi.as_deref().unwrap_or("no MPI"));
        if here != there {
            return Err(Error::Failed(format!(
                "the job has {here}, but it was submitted with {there}; the site's `modules` must load the MPI that plyscale was built with"
            )));
        }
        self.prepare(folder, self.tasks(), binary.clone())?;
        let dir = self.submission.dir.join("check");
        let (scratch, tasks) = check::scratch_folder(folder, &dir, self.tasks())?;
        let (runner, assignments) = self.prepare(&scratch, &tasks, binary)?;
        // One at a time, so that the first failure ends the job and its charge.
        for assignment in assignments.chunks(1) {
            if let Some(failure) = runner.run(assignment, Sink::Inbox)?.pop() {
                return Err(Error::Failed(format!(
                    "series `{}` (workers: {}): {}",
                    failure.series, failure.workers, failure.cause
                )));
            }
        }
        if let Some(mismatch) = settle(&scratch)?.first() {
            return Err(Error::Failed(format!("wrong score: {mismatch}")));
        }
        eprintln!("{} series work on {}", tasks.len(), runner.machine.host);
        Ok(())
    }

    fn work(&self, folder: &Folder, binary: Binary) -> Result<(), Error> {
        let (runner, mut assignments) = self.prepare(folder, self.tasks(), binary)?;
        if self.batch.role == Role::Pilot {
            assignments = pilot_rounds(&assignments);
        }
        eprintln!("tasks to run on {}: {}", runner.machine.host, assignments.len());
        match runner.run(&assignments, Sink::Inbox)?.len() {
            0 => Ok(()),
            failed => {
                Err(Error::Failed(format!("{failed} of its {} tasks failed", assignments.len())))
            }
        }
    }

    fn tasks(&self) -> &[Task] {
        &self.batch.jobs[self.index]
    }

    /// What is left of `tasks`, which is less than was sent if the job has been requeued.
    fn prepare(
        &self,
        folder: &Folder,
        tasks: &[Task],
        binary: Binary,
    ) -> Result<(Runner, Vec<Assignment>), Error> {
        let (manifest, shape) = (folder.manifest(), &self.batch.shape);
        let is_known = |task: &&Task| {
            manifest
                .series_named(&task.series)
                .is_some_and(|series| series.point(task.workers).is_some())
        };
        if let Some(task) = tasks.iter().find(|task| !is_known(task)) {
            return Err(Error::refused(format!(
                "{} does not plan {task}; submit again",
                folder.path().display()
            )));
        }
        let ledger = Ledger::read(folder)?;
        let mut assignments = ledger.missing(manifest, tasks.iter().cloned());
        let library = binary.build.mpi.clone().unwrap_or_default();
        for assignment in &mut assignments {
            let (series, point) = assignment.task.locate(manifest);
            if series.family == Family::Ranks && series.source == Source::Measured {
                assignment.launcher = Some(launcher::command(
                    &self.submission.launcher,
                    &library,
                    point,
                    shape.cores,
                ));
            }
        }
        let mut runner = Runner::new(folder.clone(), binary)?;
        runner.node_use = Some(self.batch.node_use());
        runner.nodes = shape.nodes;
        // A measured match has the job to itself, and fills its cores with games.
        let fills_job = manifest.holds_matches() && self.batch.role != Role::Simulate;
        runner.jobs = runner.jobs.min(if fills_job { shape.cores } else { self.batch.lanes });
        // A node that doesn't confine its jobs shows more cores than this one was given.
        runner.machine.physical_cores = runner.machine.physical_cores.min(Some(shape.cores));
        runner.check_like(&ledger, &assignments)?;
        Ok((runner, assignments))
    }
}

/// Every task gets one position before any gets a second, in case the pilot's time runs out.
fn pilot_rounds(assignments: &[Assignment]) -> Vec<Assignment> {
    let mut rounds = vec![Vec::new(); PILOT_ROUNDS.len()];
    for assignment in assignments {
        let mut left = assignment.positions.clone();
        for (round, fractions) in rounds.iter_mut().zip(PILOT_ROUNDS) {
            let take = |fraction: &f64| {
                (!left.is_empty()).then(|| left.remove((fraction * left.len() as f64) as usize))
            };
            let positions: Vec<_> = fractions.iter().filter_map(take).collect();
            round.extend(
                (!positions.is_empty()).then(|| Assignment { positions, ..assignment.clone() }),
            );
        }
    }
    rounds.concat()
}
