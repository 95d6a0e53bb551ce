//! Doing tasks, each in a fresh process: on a laptop, or inside a cluster job.

mod attempt;
mod child;
mod games;
mod lanes;
mod process;
mod protocol;
mod rows;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use attempt::Attempt;
pub use child::serve_task;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use lanes::Lanes;
use plyscale_notation::{Entry, Suite};
use plyscale_results::{Failure, Folder, Machine, NodeUse, Row, RowWriter, Source};
pub use protocol::TASK_COMMAND;

use crate::machine::sha256;
use crate::matches::openings;
use crate::named_files::Digests;
use crate::work::FROZEN_SUITE;
use crate::{Assignment, Binary, Error, Ledger, Task, interrupt, this_machine};

/// A task that took longer is made safe from a power cut before the next begins.
const WORTH_SYNCING: Duration = Duration::from_secs(1);

/// Where rows go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    /// Straight into `runs.csv`, for the holder of the [`Lock`](crate::Lock).
    Runs,
    /// Into a file for each task, for jobs on many machines. [`settle`](crate::settle()) takes them in.
    Inbox,
}

/// Runs tasks from nothing but what is frozen in a results folder.
#[derive(Debug)]
pub struct Runner {
    pub machine: Machine,
    pub node_use: Option<NodeUse>,
    /// How many machines like this one the ranks of a game may use; at first, one.
    pub(crate) nodes: usize,
    /// How many simulations or games may run at once; at first, one for each granted core.
    pub jobs: usize,
    folder: Folder,
    binary: Binary,
    digests: Digests,
    /// One for each of the manifest's positions.
    entries: Vec<Entry>,
}

/// What the threads of one [`Runner::run`] share.
struct Shift<'a> {
    runs: Option<Mutex<RowWriter>>,
    builds: BTreeMap<&'a str, String>,
    progress: ProgressBar,
    failures: Mutex<Vec<Failure>>,
}

impl Runner {
    pub fn new(folder: Folder, binary: Binary) -> Result<Self, Error> {
        let entries = match folder.manifest().holds_matches() {
            true => openings::of_folder(&folder)?,
            false => frozen_suite(&folder)?,
        };
        let machine = this_machine();
        Ok(Self {
            jobs: machine.granted_cores,
            machine,
            node_use: None,
            nodes: 1,
            folder,
            binary,
            digests: Digests::default(),
            entries,
        })
    }

    /// Refuses assignments whose rows would join those of another binary or CPU model.
    pub fn check_like(&self, ledger: &Ledger, assignments: &[Assignment]) -> Result<(), Error> {
        ledger.check_like(
            self.folder.manifest(),
            assignments,
            &self.binary,
            Some(&self.machine.cpu),
        )
    }

    /// Does the measured assignments one at a time, in order, and then the simulated ones side by side.
    /// A task that fails is recorded in the folder and returned, and the others go on.
    /// Ctrl-C or SIGTERM ends the running tasks and gives [`Error::Interrupted`].
    pub fn run(&self, assignments: &[Assignment], sink: Sink) -> Result<Vec<Failure>, Error> {
        let _deferral = interrupt::Deferral::begin();
        if self.folder.manifest().holds_matches() {
            return self.play_all(assignments, sink);
        }
        let series_of = |assignment: &Assignment| assignment.task.locate(self.folder.manifest()).0;
        let all: BTreeMap<_, _> = assignments
            .iter()
            .map(series_of)
            .map(|series| (series.name.as_str(), series))
            .collect();
        let builds =
            all.into_iter().map(|(name, series)| Ok((name, self.binary.build_of(series)?)));
        let shift = Shift {
            builds: builds.collect::<Result<_, Error>>()?,
            runs: (sink == Sink::Runs).then(|| self.folder.append()).transpose()?.map(Mutex::new),
            progress: progress_bar(
                assignments.iter().map(|assignment| assignment.positions.len() as u64).sum(),
                "searches",
            ),
            failures: Mutex::default(),
        };
        let (measured, simulated): (Vec<_>, Vec<_>) = assignments
            .iter()
            .partition(|assignment| series_of(assignment).source == Source::Measured);
        let outcome = self
            .share(&measured, 1, &shift)
            .and_then(|()| self.share(&simulated, self.jobs, &shift));
        shift.progress.finish_and_clear();
        let synced =
            shift.runs.map_or(Ok(()), |runs| runs.into_inner().expect("no holder panics").sync());
        outcome.and(synced.map_err(Error::from))?;
        Ok(shift.failures.into_inner().expect("no holder panics"))
    }

    /// What all the rows of a task have in common.
    fn blank_row(&self, task: &Task, build: &str) -> Row {
        let Self { folder, machine, node_use, .. } = self;
        let (series, point) = task.locate(folder.manifest());
        let measured = series.source == Source::Measured;
        let options: Vec<_> =
            series.chosen_options.iter().map(|(key, value)| format!("{key}={value}")).collect();
        Row {
            series: series.name.clone(),
            algorithm: series.algorithm.clone(),
            eval: series.eval.clone(),
            variant: series.variant.clone(),
            source: series.source,
            workers: task.workers,
            repeat: task.repeat,
            limit_depth: point.limits.depth,
            limit_nodes: point.limits.nodes,
            limit_ms: point.limits.movetime_ms,
            options: options.join(" "),
            profile: series
                .profile
                .as_ref()
                .map(|profile| profile.name.clone())
                .unwrap_or_default(),
            host: machine.host.clone(),
            build: build.to_owned(),
            cpu: machine.cpu.clone(),
            node_use: node_use.filter(|_| measured),
            ..Row::default()
        }
    }

    fn share(&self, assignments: &[&Assignment], jobs: usize, shift: &Shift) -> Result<(), Error> {
        Lanes::run(assignments, jobs, |lanes| {
            while let Some(assignment) = lanes.take()? {
                self.attempt(assignment, shift, &|| lanes.should_stop())?;
            }
            Ok(())
        })
    }

    fn attempt(
        &self,
        assignment: &Assignment,
        shift: &Shift,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<(), Error> {
        let (task, mut inbox) = (&assignment.task, None);
        self.digests.check_unchanged(task.locate(self.folder.manifest()).0)?;
        let mut write = |row: &Row| {
            Ok(match (&shift.runs, &mut inbox) {
                (Some(runs), _) => runs.lock().expect("no holder panics").write(row),
                (None, Some(inbox)) => RowWriter::write(inbox, row),
                (None, None) => inbox
                    .insert(self.folder.inbox_writer(&task.series, task.workers, task.repeat)?)
                    .write(row),
            }?)
        };
        shift.progress.set_message(task.to_string());
        let attempt = Attempt {
            runner: self,
            assignment,
            build: &shift.builds[task.series.as_str()],
            progress: &shift.progress,
            should_stop,
            write: &mut write,
            finished: None,
        };
        let start = Instant::now();
        let failure = attempt.run()?;
        if let Some(runs) = shift.runs.as_ref().filter(|_| start.elapsed() > WORTH_SYNCING) {
            runs.lock().expect("no holder panics").sync()?;
        }
        inbox.map(RowWriter::finish).transpose()?;
        if let Some(failure) = failure {
            shift.progress.suspend(|| eprintln!("failed: {task}: {}", failure.cause));
            shift.failures.lock().expect("no holder panics").push(failure);
        }
        Ok(())
    }
}

/// It draws only on a terminal, and only when a result arrives, so it takes no time from a search.
fn progress_bar(count: u64, noun: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {prefix}{left}  {wide_msg}");
    let left = |state: &ProgressState, out: &mut dyn fmt::Write| {
        if state.pos() > 0 {
            let _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
        }
    };
    ProgressBar::new(count)
        .with_prefix(noun)
        .with_style(style.expect("the template is valid").with_key("left", left))
}

/// One entry for each of the manifest's positions.
fn frozen_suite(folder: &Folder) -> Result<Vec<Entry>, Error> {
    let (path, manifest) = (folder.path().join(FROZEN_SUITE), folder.manifest());
    let bytes = Suite::source_bytes(&path).map_err(Error::refused)?;
    let suite =
        Suite::from_bytes(&path.display().to_string(), &bytes, true).map_err(Error::refused)?;
    let mut wanted = manifest.positions.iter().peekable();
    let entries = suite
        .entries
        .into_iter()
        .filter(|entry| wanted.next_if(|next| next.id == entry.id).is_some());
    let entries: Vec<_> = entries.collect();
    if sha256(&bytes) != manifest.suite.sha256 || entries.len() != manifest.positions.len() {
        return Err(Error::refused(format!(
            "{} has changed since the experiment was frozen",
            path.display()
        )));
    }
    Ok(entries)
}
