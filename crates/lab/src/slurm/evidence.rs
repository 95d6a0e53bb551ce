//! Judging one job by what the scheduler says of it, and by its traces and its log.

use std::fs;
use std::path::Path;

use super::listing::Entry;
use super::trace::{HEARTBEAT, Trace};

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

/// All that is known of one job.
pub struct Evidence<'a> {
    pub was_sent: bool,
    pub queue_was_read: bool,
    pub queued: Option<&'a Entry>,
    pub accounted: &'a [Entry],
    pub traces: &'a [Trace],
    pub log: Option<&'a Path>,
}

impl Evidence<'_> {
    pub fn state(&self) -> State {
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
    pub fn seconds(&self) -> (f64, bool) {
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
