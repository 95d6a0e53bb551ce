//! How much time to allow a task.

use plyscale_results::{Family, Limits, Manifest, Point, Series, Source};

use super::placement::table_mb;
use crate::{Assignment, Ledger};

/// Positions differ severalfold in the time they take, and a pilot sees only a few.
const MARGIN: f64 = 3.0;
const START_SECONDS: f64 = 2.0;
/// 128 ranks take up to 10 s to start.
const MPI_START_SECONDS: f64 = 15.0;
const BETWEEN_SEARCHES_SECONDS: f64 = 0.05;
const CLEARED_MB_PER_SECOND: f64 = 1000.0;
/// For the runner to end a task that has timed out.
const ENDING_SECONDS: f64 = 5.0;

/// More than the mean of any match.
const LONG_GAME_MOVES: u64 = 120;

/// What an allowance rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// The times of rows in the folder, from a pilot or an earlier job.
    Rows,
    Movetime,
    /// The experiment's limit for any one task.
    Timeout,
}

pub struct Estimator<'a> {
    pub manifest: &'a Manifest,
    pub ledger: &'a Ledger,
    /// Multiplies every estimate.
    pub caution: f64,
}

impl Estimator<'_> {
    /// The seconds to allow, in a job with so many `cores`.
    pub fn allowance(&self, assignment: &Assignment, cores: usize) -> (f64, Basis) {
        let (series, point) = assignment.task.locate(self.manifest);
        let stated = (self.manifest.task_timeout_seconds + ENDING_SECONDS, Basis::Timeout);
        // The rows of a simulation hold virtual time, which says nothing of how long it takes.
        if series.source_of_games() == Source::Simulated {
            return stated;
        }
        let start = if series.family == Family::Ranks { MPI_START_SECONDS } else { START_SECONDS };
        let between = BETWEEN_SEARCHES_SECONDS + table_mb(series) as f64 / CLEARED_MB_PER_SECOND;
        if series.contest.is_some() {
            let rounds = assignment.positions.len().div_ceil(series.games_at_once(point, cores));
            let from_rows = self
                .ledger
                .nearest_mean_seconds(&series.name, point.workers, |count| count == point.workers)
                .map(|(_, mean)| (MARGIN * mean, Basis::Rows));
            let from_limits = series
                .sides(point)
                .map(|(_, point)| long_game_seconds(point.limits))
                .sum::<Option<f64>>();
            let game = from_limits.map(|seconds| (seconds, Basis::Movetime)).or(from_rows);
            return game.map_or(stated, |(game, basis)| {
                ((start + rounds as f64 * (game + 2.0 * between)) * self.caution, basis)
            });
        }
        let whole = |search: f64| {
            let once = start
                + self.manifest.warmup_seconds
                + assignment.positions.len() as f64 * (search + between);
            once * self.caution
        };
        let from_rows =
            self.mean_seconds(series, point).map(|mean| (whole(MARGIN * mean), Basis::Rows));
        let from_movetime =
            point.limits.movetime_ms.map(|ms| (whole(ms as f64 / 1000.0), Basis::Movetime));
        from_rows
            .into_iter()
            .chain(from_movetime)
            .fold(stated, |best, other| if other.0 < best.0 { other } else { best })
    }

    /// From the nearest worker count that has rows, supposing that more workers gain nothing and
    /// that fewer lose in proportion.
    fn mean_seconds(&self, series: &Series, point: &Point) -> Option<f64> {
        let is_like = |count| series.point(count).is_some_and(|other| other.limits == point.limits);
        let (workers, mean) =
            self.ledger.nearest_mean_seconds(&series.name, point.workers, is_like)?;
        Some(mean * (workers as f64 / point.workers as f64).max(1.0))
    }
}

/// What one side may spend on a long game, if time limits it.
fn long_game_seconds(limits: Limits) -> Option<f64> {
    let on_clock = limits.clock.map(|clock| {
        let periods = clock.moves.map_or(1, |moves| LONG_GAME_MOVES.div_ceil(moves.into()));
        periods * clock.base_micros + LONG_GAME_MOVES * clock.increment_micros
    });
    let by_move = limits.movetime_ms.map(|ms| LONG_GAME_MOVES * ms * 1000);
    on_clock.into_iter().chain(by_move).min().map(|micros| micros as f64 / 1e6)
}
