//! From a worker count to a partition, nodes and cores.

use plyscale_results::{Family, Point, Series, Source};

use super::{Partition, Shape, Site};
use crate::Error;
use crate::error::suggest;

/// What a process needs beside its share of the table.
const PROCESS_MB: usize = 100;

/// The partitions that one experiment uses.
pub struct Placement<'a> {
    /// Takes every measured task, so that a series and its baseline run on one kind of node.
    pub measuring: &'a Partition,
    /// Takes what no clock watches: simulations and the report.
    pub untimed: &'a Partition,
}

impl<'a> Placement<'a> {
    /// The partition `named`, or else the first of the right kind that holds every series.
    pub fn choose(
        site: &'a Site,
        named: Option<&str>,
        shared: bool,
        all: &[Series],
    ) -> Result<Self, Error> {
        let wanted = |partition: &&Partition| match named {
            Some(name) => partition.name == name && (partition.shared || !shared),
            None => partition.shared == shared,
        };
        let candidates: Vec<_> = site.partitions.iter().filter(wanted).collect();
        let Some(first) = candidates.first() else {
            return Err(no_such_partition(site, named, shared));
        };
        let holds_all = |partition: &Partition| {
            // A refusal should name the largest count.
            let mut points = all
                .iter()
                .flat_map(|series| series.points.iter().rev().map(move |point| (series, point)));
            points.try_for_each(|(series, point)| partition.shape_of_task(series, point).map(drop))
        };
        let measuring =
            *candidates.iter().find(|partition| holds_all(partition).is_ok()).unwrap_or(first);
        holds_all(measuring)?;
        let cheap =
            [measuring].into_iter().chain(&site.partitions).find(|partition| partition.shared);
        Ok(Self { measuring, untimed: cheap.unwrap_or(measuring) })
    }
}

fn no_such_partition(site: &Site, named: Option<&str>, shared: bool) -> Error {
    let names = site.partitions.iter().filter(|partition| partition.shared || !shared);
    let names: Vec<_> =
        names.map(|partition| partition.name.as_str()).filter(|name| !name.is_empty()).collect();
    let kind = if shared { "shared partition" } else { "partition" };
    let cause = match named {
        Some(name) if !names.is_empty() => format!("no {kind} `{name}`; {}", suggest(name, &names)),
        None if !shared => "only shared partitions; pass --shared".into(),
        _ => {
            format!("no such {kind}; add one to a copy of it (`plyscale sites generic` shows how)")
        }
    };
    Error::refused(format!("site {} has {cause}", site.name))
}

impl Partition {
    /// What is assumed where neither the profile nor the scheduler says.
    pub const ASSUMED_CORES: usize = 128;

    pub fn cores(&self) -> usize {
        self.cores_per_node.unwrap_or(Self::ASSUMED_CORES)
    }

    pub(super) fn longest_minutes(&self) -> u64 {
        self.max_minutes.unwrap_or(u64::MAX)
    }

    /// A job of at least `cores` cores on each of `nodes` nodes.
    pub(super) fn shape(&self, nodes: usize, cores: usize) -> Shape {
        let cores = if self.shared { cores.min(self.cores()) } else { self.cores() };
        Shape {
            partition: self.name.clone(),
            nodes,
            cores,
            exclusive: !self.shared,
            su_per_hour: (nodes * cores) as f64 * self.su_per_core_hour,
        }
    }

    /// A job of one core. Outside a shared partition it may still be charged the whole node.
    pub(super) fn one_core(&self) -> Shape {
        Shape { cores: 1, exclusive: false, ..self.shape(1, 1) }
    }

    /// How many cores bring enough memory for the table of `series` in so many processes.
    pub(super) fn cores_for_memory(&self, series: &Series, processes: usize) -> usize {
        self.memory_per_core_mb
            .map_or(1, |each| (table_mb(series) + processes * PROCESS_MB).div_ceil(each))
    }

    /// The smallest job for a search, or for either side of a game. `None` for a simulation.
    pub(super) fn shape_of_task(
        &self,
        series: &Series,
        point: &Point,
    ) -> Result<Option<Shape>, Error> {
        let Some((side, widest)) = series.widest_side(point) else { return Ok(None) };
        let shape = self.shape_for(side, widest)?;
        self.check_game_with_ranks(series, point)?;
        Ok(Some(match shape.nodes {
            1 => self.shape(1, shape.cores.max(series.cores(point))),
            _ => shape,
        }))
    }

    /// The opponent plays on the first node, where ranks may spin while it thinks.
    fn check_game_with_ranks(&self, series: &Series, point: &Point) -> Result<(), Error> {
        let Some(contest) = series.contest.as_ref().filter(|_| series.starts_ranks(point)) else {
            return Ok(());
        };
        let (opponent, cores) = (&contest.opponent, self.cores());
        let for_ranks = point.ranks.div_ceil(nodes_for(point, cores)) * point.threads;
        let for_opponent = opponent.points.first().map_or(1, |theirs| opponent.cores(theirs));
        let cause = if opponent.family == Family::Ranks && opponent.source == Source::Measured {
            "the opponent has MPI ranks; on a cluster only the player may".into()
        } else if for_ranks + for_opponent > cores {
            format!(
                "the ranks take {for_ranks} cores of a node and the opponent {for_opponent} more, but {} has {cores}; give either side fewer workers",
                self.title()
            )
        } else {
            return Ok(());
        };
        Err(Error::refused(format!("in series `{}` {cause}", series.name)))
    }

    /// The smallest job that can measure `point`.
    fn shape_for(&self, series: &Series, point: &Point) -> Result<Shape, Error> {
        let (title, cores) = (self.title(), self.cores());
        let refuse = |cause: String| {
            Err(Error::refused(format!(
                "series `{}` has {} workers, but {cause}",
                series.name, point.workers
            )))
        };
        if self.shared && point.workers > cores {
            return refuse(format!(
                "{title} gives a job at most {cores} cores; use whole nodes, or --max-workers {cores}"
            ));
        }
        if point.threads > cores {
            let remedy = match series.family {
                Family::Ranks => "use fewer threads in each rank".into(),
                _ => format!("use an MPI variant, or --max-workers {cores}"),
            };
            return refuse(format!(
                "threads cannot span nodes, and {title} has {cores} cores a node; {remedy}"
            ));
        }
        let nodes = nodes_for(point, cores);
        if let Some(most) = self.max_nodes.filter(|&most| nodes > most) {
            return refuse(format!(
                "that takes {nodes} nodes, and {title} gives a job at most {most}"
            ));
        }
        let for_memory = self.cores_for_memory(series, point.ranks).div_ceil(nodes);
        if for_memory > cores {
            return refuse(format!(
                "its table needs more memory than {title} gives a job; lower `hash`"
            ));
        }
        // Rounding up lets near worker counts share a job.
        Ok(self.shape(nodes, point.workers.max(for_memory).next_power_of_two()))
    }
}

/// No rank's threads are split between nodes.
pub fn nodes_for(point: &Point, cores_per_node: usize) -> usize {
    point.ranks.div_ceil((cores_per_node / point.threads).max(1))
}

pub fn table_mb(series: &Series) -> usize {
    series.options.get("hash").and_then(|size| size.parse().ok()).unwrap_or(0)
}
