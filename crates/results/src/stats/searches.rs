//! What is kept of the rows of one series at one worker count.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::bootstrap::median;
use crate::{CacheSource, NodeUse, Row};

/// Scores from here on are mates or tablebase wins.
const WON: f64 = 28_000.0;
/// Where plyscale stops deepening.
const DEEPEST: f64 = 100.0;

/// A figure that every search may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Seconds,
    Nodes,
    Depth,
    Score,
    Solved,
    Points,
    SolutionSeconds,
    WaitingSeconds,
    LockSeconds,
    BusiestNodes,
    CacheMisses,
    ColdMisses,
    CapacityMisses,
    CoherenceMisses,
}

/// One row in about a hundred bytes, since there may be millions. What is unknown is NaN.
#[derive(Clone, Debug)]
pub(super) struct Sample {
    pub position: u32,
    pub repeat: u32,
    values: [f64; Measure::CoherenceMisses as usize + 1],
}

impl Sample {
    fn new(position: u32, row: &Row) -> Self {
        let count = |count: Option<u64>| count.map(|count| count as f64);
        let time = |time: Option<f64>| {
            time.filter(|time| time.is_finite() && *time >= 0.0 && !row.oversubscribed)
        };
        // In the order of `Measure`.
        let values = [
            time(row.seconds),
            count(row.nodes),
            row.depth.map(f64::from),
            row.score.map(f64::from),
            row.solved.map(f64::from),
            row.points.map(f64::from),
            time(row.solution_seconds),
            time(row.waiting_seconds),
            time(row.lock_seconds),
            count(row.busiest_nodes),
            count(row.cache_misses),
            count(row.cold_misses),
            count(row.capacity_misses),
            count(row.coherence_misses),
        ];
        Sample { position, repeat: row.repeat, values: values.map(|v| v.unwrap_or(f64::NAN)) }
    }

    pub fn get(&self, measure: Measure) -> Option<f64> {
        Some(self.values[measure as usize]).filter(|value| !value.is_nan())
    }
}

/// Sums over the searches that finished one depth, for that iteration alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Iteration {
    pub searches: usize,
    pub nodes: f64,
    pub seconds: f64,
}

/// The `ok` rows of one series at one worker count.
#[derive(Clone, Debug, Default)]
pub struct Searches {
    samples: Vec<Sample>,
    pub iterations: BTreeMap<u8, Iteration>,
    /// Nodes of each search's busiest worker, of its second busiest and so on, summed over
    /// searches. Past [`MAX_WORKER_ENTRIES`](crate::MAX_WORKER_ENTRIES) workers, of groups.
    pub load: Vec<f64>,
    pub oversubscribed: bool,
    pub fullest_table: Option<f64>,
    pub cache_sources: BTreeSet<CacheSource>,
    pub node_use: BTreeSet<NodeUse>,
    pub builds: BTreeSet<String>,
    pub cpus: BTreeSet<String>,
    pub hosts: BTreeSet<String>,
}

impl Searches {
    pub(super) fn add(&mut self, position: u32, mut row: Row) {
        self.samples.push(Sample::new(position, &row));
        if row.workers == 1 {
            let iterations = row.iteration_nodes.iter().zip(&row.iteration_micros);
            for (depth, (&nodes, &micros)) in row.iteration_depths.iter().zip(iterations) {
                let sums = self.iterations.entry(*depth).or_default();
                sums.searches += 1;
                sums.nodes += nodes as f64;
                sums.seconds += micros as f64 / 1e6;
            }
        }
        // Sorted first: another worker is the straggler each time, and plain sums would hide that.
        row.worker_nodes.sort_unstable_by(|a, b| b.cmp(a));
        self.load.resize(self.load.len().max(row.worker_nodes.len()), 0.0);
        self.load.iter_mut().zip(&row.worker_nodes).for_each(|(sum, &nodes)| *sum += nodes as f64);

        self.oversubscribed |= row.oversubscribed;
        self.fullest_table = self.fullest_table.into_iter().chain(row.table_fill).reduce(f64::max);
        self.cache_sources.extend(row.cache_source.filter(|_| row.cache_misses.is_some()));
        self.node_use.extend(row.node_use);
        let names = [row.build, row.cpu, row.host];
        for (seen, name) in
            [&mut self.builds, &mut self.cpus, &mut self.hosts].into_iter().zip(names)
        {
            seen.extend((!name.is_empty()).then_some(name));
        }
    }

    /// Call after the last [`add`](Self::add). Returns how many rows repeated an earlier one.
    pub(super) fn finish(&mut self) -> usize {
        let before = self.samples.len();
        self.samples.sort_by_key(|sample| (sample.position, sample.repeat));
        self.samples.dedup_by_key(|sample| (sample.position, sample.repeat));
        self.samples.shrink_to_fit();
        before - self.samples.len()
    }

    /// Takes out the searches of these positions and repeats, which must be in order.
    pub(super) fn remove(&mut self, places: &[(u32, u32)]) {
        self.samples.retain(|s| places.binary_search(&(s.position, s.repeat)).is_err());
    }

    /// The positions where a search saw the game's end, after which further plies cost next to nothing.
    pub(super) fn settled(&self) -> impl Iterator<Item = u32> {
        let settled = |sample: &&Sample| {
            sample.get(Measure::Score).map(f64::abs) >= Some(WON)
                || sample.get(Measure::Depth) >= Some(DEEPEST)
        };
        self.samples.iter().filter(settled).map(|sample| sample.position)
    }

    pub fn count(&self) -> usize {
        self.samples.len()
    }

    /// Every position that has a row.
    pub fn all(&self) -> Selection<'_> {
        Selection(self.samples.chunk_by(|a, b| a.position == b.position).collect())
    }
}

/// Some positions of one [`Searches`], in rising order, each with its repeats.
#[derive(Clone, Debug, Default)]
pub struct Selection<'a>(pub(super) Vec<&'a [Sample]>);

impl Selection<'_> {
    /// Indices into [`Study::positions`](super::Study::positions).
    pub fn positions(&self) -> impl ExactSizeIterator<Item = u32> {
        self.0.iter().map(|repeats| repeats[0].position)
    }

    /// Keeps the positions that `other` has too.
    pub fn within(mut self, other: &Selection) -> Self {
        let mut theirs = other.positions().peekable();
        self.0.retain(|repeats| {
            while theirs.next_if(|&position| position < repeats[0].position).is_some() {}
            theirs.peek() == Some(&repeats[0].position)
        });
        self
    }

    pub(super) fn without(mut self, positions: &HashSet<u32>) -> Self {
        self.0.retain(|repeats| !positions.contains(&repeats[0].position));
        self
    }

    /// Keeps the positions where every repeat finished `depth`.
    pub(super) fn reaching(mut self, depth: u8) -> Self {
        let reached = |sample: &Sample| sample.get(Measure::Depth) >= Some(f64::from(depth));
        self.0.retain(|repeats| repeats.iter().all(reached));
        self
    }

    /// Each position's median, if every position has one.
    pub fn medians(&self, measure: Measure) -> Option<Vec<f64>> {
        let mut values = Vec::new();
        let medians = self.0.iter().map(|repeats| {
            values.clear();
            values.extend(repeats.iter().filter_map(|sample| sample.get(measure)));
            (!values.is_empty()).then(|| median(&mut values))
        });
        medians.collect::<Option<Vec<f64>>>().filter(|medians| !medians.is_empty())
    }

    /// One repeat's worth of `measure`, if every position has it.
    pub fn total(&self, measure: Measure) -> Option<f64> {
        self.medians(measure).map(|medians| medians.iter().sum())
    }

    /// The sum of the means of the positions that have `measure`, and how many those are.
    pub fn sum_of_means(&self, measure: Measure) -> Option<(f64, usize)> {
        let means = self.0.iter().filter_map(|repeats| {
            let known = repeats.iter().filter_map(|sample| sample.get(measure));
            let (sum, count) = known.fold((0.0, 0.0), |(sum, count), v| (sum + v, count + 1.0));
            (count > 0.0).then_some((sum / count, 1))
        });
        means.reduce(|a, b| (a.0 + b.0, a.1 + b.1))
    }

    /// Every known value of `measure`, with the share of a position that its search stands for.
    pub fn weighted(&self, measure: Measure) -> impl Iterator<Item = (f64, f64)> {
        self.0.iter().flat_map(move |repeats| {
            let known = repeats.iter().filter_map(move |sample| sample.get(measure));
            known.map(|value| (value, 1.0 / repeats.len() as f64))
        })
    }

    /// The most repeats that any position has.
    pub fn repeats(&self) -> usize {
        self.0.iter().map(|repeats| repeats.len()).max().unwrap_or(0)
    }
}
