//! One attempt at one task: its rows go to disk as they arrive, and a failure goes on record.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use plyscale_results::{Failure, Folder, Row, Source, Status, write_atomically};

use super::Runner;
use super::process::{Heard, TaskProcess, describe_death};
use super::protocol::{Message, Order};
use crate::plan::describe;
use crate::{Assignment, Error};

const LONGEST_CAUSE: usize = 600;

pub struct Attempt<'a> {
    pub runner: &'a Runner,
    pub assignment: &'a Assignment,
    pub build: &'a str,
    pub progress: &'a ProgressBar,
    pub should_stop: &'a dyn Fn() -> bool,
    pub write: &'a mut dyn FnMut(&Row) -> Result<(), Error>,
    /// How many positions have their result; `None` until the workers are up.
    pub finished: Option<usize>,
}

enum Ending {
    /// The process closed its output, whether or not it was through.
    Exited,
    Reported(String),
    TimedOut,
}

impl Attempt<'_> {
    /// Returns the failure of the task, if any. An error is the runner's own, and ends the run.
    pub fn run(mut self) -> Result<Option<Failure>, Error> {
        let Runner { folder, binary, .. } = self.runner;
        let (task, manifest) = (&self.assignment.task, folder.manifest());
        let order = self.order()?;
        binary.check_unchanged()?;
        let mut process = TaskProcess::start(&binary.path, &order)
            .map_err(plyscale_results::Error::at(&binary.path))?;
        let ending = self.follow(&mut process);
        let (exit, log) = process.end(matches!(ending, Ok(Ending::Exited | Ending::Reported(_))));
        let (status, cause) = match ending? {
            _ if self.finished == Some(order.entries.len()) => {
                folder.clear_failure(&task.series, task.workers, task.repeat)?;
                return Ok(None);
            }
            // A scheduler that ends a job signals the task as well as us.
            _ if (self.should_stop)() => return Err(Error::Interrupted),
            Ending::Exited => (Status::Failed, describe_death(exit, &log)),
            Ending::Reported(cause) => (Status::Failed, cause),
            Ending::TimedOut => {
                let limit = humantime::format_duration(Duration::from_secs_f64(
                    manifest.task_timeout_seconds,
                ));
                (
                    Status::Timeout,
                    format!("timed out after {limit}; raise --timeout, or search less deeply"),
                )
            }
        };
        self.fail(&order, status, &cause, &log).map(Some)
    }

    fn order(&self) -> Result<Order, Error> {
        let Runner { folder, entries, .. } = self.runner;
        let Assignment { task, positions, launcher } = self.assignment;
        let (series, point) = task.locate(folder.manifest());
        let measured = series.source == Source::Measured;
        let warmup = Duration::from_secs_f64(folder.manifest().warmup_seconds);
        Ok(Order {
            config: describe::config(series, task, launcher.clone(), folder.path())
                .map_err(Error::refused)?,
            limits: point.limits,
            oversubscribe: folder.manifest().oversubscribe,
            warmup: (measured && !warmup.is_zero()).then_some(warmup),
            entries: positions.iter().map(|&index| entries[index].clone()).collect(),
            blank: self.runner.blank_row(task, self.build),
        })
    }

    fn follow(&mut self, process: &mut TaskProcess) -> Result<Ending, Error> {
        let (folder, start) = (&self.runner.folder, Instant::now());
        loop {
            match process.listen() {
                Heard::Message(Message::Started) => self.finished = Some(0),
                Heard::Message(Message::Row(row)) => (self.write)(&row).map(|()| self.advance())?,
                Heard::Message(Message::Timeline(timeline)) => {
                    folder.save_timeline(&timeline).map(|()| self.advance())?
                }
                Heard::Message(Message::CountersAbsent(line))
                    if folder.counters_absent().as_ref() != Some(&line) =>
                {
                    folder.save_counters_absent(&line)?;
                }
                Heard::Message(Message::Failed(cause)) => return Ok(Ending::Reported(cause)),
                Heard::Exit => return Ok(Ending::Exited),
                Heard::Message(Message::CountersAbsent(_)) | Heard::Nothing => {}
            }
            if (self.should_stop)() {
                return Err(Error::Interrupted);
            }
            if self.finished == Some(self.assignment.positions.len()) {
                return Ok(Ending::Exited);
            }
            if start.elapsed().as_secs_f64() > folder.manifest().task_timeout_seconds {
                return Ok(Ending::TimedOut);
            }
        }
    }

    fn advance(&mut self) {
        self.finished = self.finished.map(|count| count + 1);
        self.progress.inc(1);
    }

    /// The position under way gets a row that says what happened. Those not reached get none.
    fn fail(
        &mut self,
        order: &Order,
        status: Status,
        cause: &str,
        log: &[u8],
    ) -> Result<Failure, Error> {
        let (folder, task) = (&self.runner.folder, &self.assignment.task);
        let words = cause
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|word| !word.is_empty());
        let cause: String =
            words.collect::<Vec<_>>().join(" ").chars().take(LONGEST_CAUSE).collect();
        let position = self.finished.map(|count| order.entries[count].id.clone());
        if let Some(position) = position.clone().filter(|_| !task.is_timeline()) {
            (self.write)(&Row { position, status, error: cause.clone(), ..order.blank.clone() })?;
        }
        let log_file =
            format!("logs/{}.log", Folder::task_stem(&task.series, task.workers, task.repeat));
        if !log.is_empty() {
            write_atomically(&folder.path().join(&log_file), log)?;
        }
        let failure = Failure {
            series: task.series.clone(),
            workers: task.workers,
            repeat: task.repeat,
            position,
            cause,
            host: order.blank.host.clone(),
            log: (!log.is_empty()).then_some(log_file),
        };
        folder.save_failure(&failure)?;
        self.progress.inc((order.entries.len() - self.finished.unwrap_or(0)) as u64);
        Ok(failure)
    }
}
