//! The figures of one series at one worker count: a line of `summary.csv`.

use std::collections::HashSet;

use super::{Case, Estimate, Losses, Measure, Scope};
use crate::{CacheSource, Source};

/// When measured searches are shorter than this on average, waking threads and the operating
/// system's ticks weigh as much as the search does.
pub const MIN_TIMED_SECONDS: f64 = 0.005;

/// Costs are totals for one repeat, over the positions that the baseline finished too.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// How many positions the costs cover.
    pub positions: usize,
    pub repeats: usize,
    pub seconds: Option<f64>,
    pub baseline_seconds: Option<f64>,
    /// Only at a fixed depth, and never when oversubscribed.
    pub speedup: Option<Estimate>,
    pub efficiency: Option<f64>,
    /// Karp and Flatt's: the share of serial work that would explain the speedup by Amdahl's law.
    pub serial_fraction: Option<f64>,
    pub losses: Option<Losses>,
    pub too_short: bool,

    pub nodes: Option<f64>,
    pub node_ratio: Option<f64>,
    pub nodes_per_second: Option<f64>,
    /// The busiest worker's nodes over an even share.
    pub imbalance: Option<f64>,
    /// Of all the workers' time, locks included.
    pub waiting_share: Option<f64>,
    pub lock_share: Option<f64>,

    pub cache_misses: Option<f64>,
    pub cache_source: Option<CacheSource>,
    /// Cold, capacity and coherence misses.
    pub miss_kinds: Option<[f64; 3]>,

    /// The mean over positions. Under a time or node limit it leaves out those where any such search
    /// in the study saw the game's end, and so deepened for free.
    pub depth: Option<f64>,
    /// How many positions that mean covers.
    pub depth_positions: usize,

    /// Each position counts by the share of its repeats that solved it. This and what follows
    /// cover every finished position.
    pub solved: Option<f64>,
    /// How many positions set a problem.
    pub problems: usize,
    pub points: Option<f64>,
    /// The mean over the positions that were solved.
    pub solution_seconds: Option<f64>,
}

impl Summary {
    pub(super) fn new(case: &Case, baseline: Option<&Case>, settled: &HashSet<u32>) -> Self {
        let workers = case.point.workers as f64;
        let all = case.searches.all();
        let paired = baseline.and_then(|baseline| case.paired(baseline));
        let (ours, theirs) = paired.map_or((all.clone(), None), |(a, b)| (a, Some(b)));
        let timed = !case.searches.oversubscribed;
        let over =
            |top: Option<f64>, bottom: Option<f64>| Some(top? / bottom.filter(|&b| b > 0.0)?);
        let mean = |(sum, count): (f64, usize)| sum / count as f64;

        let seconds = ours.total(Measure::Seconds).filter(|_| timed);
        let nodes = ours.total(Measure::Nodes);
        let of_baseline = |measure| theirs.as_ref()?.total(measure);
        let speedup = match (baseline, &theirs, seconds) {
            (Some(baseline), Some(_), Some(_)) if std::ptr::eq(baseline, case) => {
                Some(Estimate::ONE)
            }
            (Some(baseline), Some(theirs), Some(_)) if !baseline.searches.oversubscribed => {
                Estimate::ratio(theirs, &ours, Measure::Seconds, Scope::Positions)
            }
            _ => None,
        };
        let efficiency = speedup.map(|speedup| speedup.value / workers);
        let node_ratio = over(nodes, of_baseline(Measure::Nodes));
        let share = |measure| over(ours.total(measure), seconds.map(|seconds| seconds * workers));
        let waiting_share = share(Measure::WaitingSeconds);
        // Counted and modelled misses are never added up, and no miss goes without its label.
        let sources = &case.searches.cache_sources;
        let cache_source = sources.first().copied().filter(|_| sources.len() == 1);
        let misses = |measure| cache_source.and(ours.total(measure));
        let solved = all.sum_of_means(Measure::Solved);
        let deepened = if case.has_budget() { &all.clone().without(settled) } else { &all };
        let depths = deepened.sum_of_means(Measure::Depth);

        Summary {
            positions: ours.0.len(),
            repeats: ours.repeats(),
            seconds,
            baseline_seconds: of_baseline(Measure::Seconds),
            speedup,
            efficiency,
            serial_fraction: efficiency
                .filter(|_| workers > 1.0)
                .map(|efficiency| (1.0 / efficiency - 1.0) / (workers - 1.0)),
            losses: efficiency
                .zip(node_ratio)
                .zip(waiting_share)
                .and_then(|((efficiency, nodes), waiting)| Losses::new(efficiency, nodes, waiting)),
            too_short: case.series.source == Source::Measured
                && seconds.is_some_and(|total| total < MIN_TIMED_SECONDS * ours.0.len() as f64),
            nodes,
            node_ratio,
            nodes_per_second: over(nodes, seconds),
            imbalance: over(ours.total(Measure::BusiestNodes), nodes.map(|nodes| nodes / workers)),
            waiting_share,
            lock_share: share(Measure::LockSeconds),
            cache_misses: misses(Measure::CacheMisses),
            cache_source: misses(Measure::CacheMisses).and(cache_source),
            miss_kinds: (|| {
                let kinds =
                    [Measure::ColdMisses, Measure::CapacityMisses, Measure::CoherenceMisses];
                let [cold, capacity, coherence] = kinds.map(misses);
                Some([cold?, capacity?, coherence?])
            })(),
            depth: depths.map(mean),
            depth_positions: depths.map_or(0, |depths| depths.1),
            solved: solved.map(|solved| solved.0),
            problems: solved.map_or(0, |solved| solved.1),
            points: all.sum_of_means(Measure::Points).map(|points| points.0),
            solution_seconds: all
                .sum_of_means(Measure::SolutionSeconds)
                .map(mean)
                .filter(|_| timed),
        }
    }
}
