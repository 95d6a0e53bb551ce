//! Laying the missing work out as jobs, within the site's limits and the budget.

use std::collections::BTreeMap;

use plyscale_results::{Point, Series, Source};

use super::placement::Placement;
use super::walltime::Estimator;
use super::{Basis, Batch, Partition, Role, Shape, Site, check, clock, packing};
use crate::{Error, Task, Work};

/// For a job to load its modules and read the folder.
const JOB_START_SECONDS: u64 = 45;
const REPORT_MINUTES: u64 = 5;
const REPORT_ROWS_PER_MINUTE: usize = 500_000;

/// How the user wants the work done.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub site: Site,
    pub account: Option<String>,
    pub partition: Option<String>,
    pub shared: bool,
    /// Sends a pilot of this length in place of the work.
    pub pilot_minutes: Option<u64>,
    /// For the experiment as a whole.
    pub max_su: Option<f64>,
    /// By its earlier submissions.
    pub spent_su: f64,
    /// How many of those ran out of time.
    pub overruns: usize,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    /// In the order to send them: the check first, and the report last.
    pub batches: Vec<Batch>,
    /// By series and worker count; empty for a pilot.
    pub shares: Vec<Share>,
    /// How many missing tasks the budget leaves for later.
    pub held_back: usize,
}

/// The time allowed to one series at one worker count, and its price.
#[derive(Clone, Debug)]
pub struct Share {
    pub series: String,
    pub workers: usize,
    pub is_measured: bool,
    pub tasks: usize,
    pub seconds: f64,
    pub su: f64,
    pub basis: Basis,
}

/// A task with its needs.
struct Item<'a> {
    task: &'a Task,
    series: &'a Series,
    point: &'a Point,
    /// `None` for a simulation.
    shape: Option<Shape>,
    seconds: f64,
    basis: Basis,
}

struct Planner<'a> {
    request: &'a Request,
    placement: Placement<'a>,
    work: &'a Work,
}

impl Schedule {
    pub fn most_su(&self) -> f64 {
        self.batches.iter().map(Batch::most_su).sum()
    }

    pub fn job_count(&self) -> usize {
        self.batches.iter().map(|batch| batch.jobs.len()).sum()
    }
}

impl Request {
    /// The cores of a node that measures, which `workers = "auto"` counts up to.
    pub fn cores_per_node(&self) -> Result<usize, Error> {
        Ok(Placement::choose(&self.site, self.partition.as_deref(), self.shared, &[])?
            .measuring
            .cores())
    }

    /// Some of `work` must be missing.
    pub fn schedule(&self, work: &Work) -> Result<Schedule, Error> {
        let series = &work.plan.manifest.series;
        let placement =
            Placement::choose(&self.site, self.partition.as_deref(), self.shared, series)?;
        let planner = Planner { request: self, placement, work };
        let items = planner.items()?;
        match self.pilot_minutes {
            Some(minutes) => planner.pilot(&items, minutes),
            None => planner.whole_repeats_within_budget(&items),
        }
    }

    fn affords(&self, schedule: &Schedule) -> bool {
        self.max_su.is_none_or(|most| self.spent_su + schedule.most_su() <= most)
    }

    fn too_dear(&self, what: &str, schedule: &Schedule, remedy: &str) -> Error {
        let (most, spent, cost) =
            (self.max_su.unwrap_or_default(), self.spent_su, schedule.most_su());
        Error::refused(format!(
            "{what} could cost {cost:.1} SU, and {spent:.1} of the {most} that --max-su allows are spent; {remedy}"
        ))
    }
}

impl<'a> Planner<'a> {
    fn items(&self) -> Result<Vec<Item<'a>>, Error> {
        let Work { manifest, ledger, missing, .. } = self.work;
        let estimator = Estimator { manifest, ledger, overruns: self.request.overruns };
        let mut items = Vec::new();
        for assignment in missing {
            let (series, point) = assignment.task.locate(manifest);
            let measured = series.source == Source::Measured;
            let shape =
                measured.then(|| self.placement.measuring.shape_for(series, point)).transpose()?;
            let (seconds, basis) = estimator.allowance(assignment);
            items.push(Item { task: &assignment.task, series, point, shape, seconds, basis });
        }
        Ok(items)
    }

    fn whole_repeats_within_budget(&self, items: &[Item]) -> Result<Schedule, Error> {
        let repeats = items.chunk_by(|a, b| a.task.repeat == b.task.repeat);
        let ends: Vec<_> = repeats
            .scan(0, |end, repeat| Some(*end + repeat.len()).inspect(|&next| *end = next))
            .collect();
        let up_to = |end: usize| {
            self.within_job_limit(&items[..end])
                .map(|schedule| Schedule { held_back: items.len() - end, ..schedule })
        };
        let all = up_to(items.len())?;
        if self.request.affords(&all) {
            return Ok(all);
        }
        let affordable =
            ends.partition_point(|&end| up_to(end).is_ok_and(|some| self.request.affords(&some)));
        let some = up_to(ends[affordable.saturating_sub(1)])?;
        if self.request.affords(&some) {
            return Ok(some);
        }
        let remedy = match some.shares.iter().any(|share| share.basis == Basis::Timeout) {
            true => {
                "that allows each task its whole --timeout, so state a shorter one, or time the tasks with --pilot"
            }
            false => "raise it, or search fewer positions or less deeply",
        };
        Err(self.request.too_dear("one whole repeat", &some, remedy))
    }

    /// Makes the jobs longer until they are few enough.
    fn within_job_limit(&self, items: &[Item]) -> Result<Schedule, Error> {
        let site = &self.request.site;
        let (mut minutes, mut fewest) = (site.job_minutes, usize::MAX);
        while minutes < u64::from(u32::MAX) {
            let schedule = self.lay_out(items, minutes)?;
            if schedule.job_count() <= site.max_jobs {
                return Ok(schedule);
            }
            (minutes, fewest) = (minutes * 2, schedule.job_count());
        }
        Err(Error::refused(format!(
            "the work takes {fewest} jobs, and site {} queues at most {}; ask for fewer repeats first, or a shorter --timeout",
            site.name, site.max_jobs
        )))
    }

    fn lay_out(&self, items: &[Item], job_minutes: u64) -> Result<Schedule, Error> {
        let Placement { measuring, untimed } = self.placement;
        let (measured, simulated): (Vec<_>, Vec<_>) =
            items.iter().partition(|item| item.shape.is_some());
        let mut batches = Vec::new();
        for ((wave, _), group) in waves_and_shapes(&measured) {
            let shape = group[0].shape.clone().expect("it is measured");
            let first =
                Batch { stage: 1 + wave, ..Batch::new(Role::Measure, shape, 0, Vec::new()) };
            batches.extend(self.arrays(&first, &group, measuring, job_minutes)?);
        }
        if let Some(cores_each) =
            simulated.iter().map(|item| untimed.cores_for_memory(item.series, 1)).max()
        {
            let shape = untimed.shape(1, simulated.len() * cores_each);
            let (lanes, stage) =
                ((shape.cores / cores_each).max(1), batches.last().map_or(1, |last| last.stage));
            let first = Batch { stage, lanes, ..Batch::new(Role::Simulate, shape, 0, Vec::new()) };
            batches.extend(self.arrays(&first, &simulated, untimed, job_minutes)?);
        }
        if measuring.shared {
            // Two of our jobs could land on one node, so they take turns.
            batches.iter_mut().zip(1..).for_each(|(batch, stage)| batch.stage = stage);
        }
        let shares = shares(items, batches.last().filter(|last| last.role == Role::Simulate));
        Ok(Schedule { shares, ..self.between_check_and_report(items, batches) })
    }

    /// Packs `items` into batches like `model`.
    fn arrays(
        &self,
        model: &Batch,
        items: &[&Item],
        partition: &Partition,
        job_minutes: u64,
    ) -> Result<Vec<Batch>, Error> {
        let mut rounds = items.chunks(model.lanes);
        let longest = |round: &[&Item]| {
            round.iter().map(|item| item.seconds.ceil() as u64).max().unwrap_or(0)
        };
        let room =
            (job_minutes.min(partition.longest_minutes()) * 60).saturating_sub(JOB_START_SECONDS);
        let (lengths, seconds) =
            packing::cut(&rounds.clone().map(longest).collect::<Vec<_>>(), room);
        let minutes = (seconds + JOB_START_SECONDS).div_ceil(60);
        if minutes > partition.longest_minutes() {
            return Err(Error::refused(format!(
                "one task may take {}, and {} gives a job at most {}; state a shorter --timeout",
                clock(minutes),
                partition.title(),
                clock(partition.longest_minutes())
            )));
        }
        let job =
            |length| rounds.by_ref().take(length).flatten().map(|item| item.task.clone()).collect();
        let jobs: Vec<Vec<Task>> = lengths.into_iter().map(job).collect();
        let arrays = jobs.chunks(self.request.site.max_array);
        Ok(arrays.map(|jobs| Batch { minutes, jobs: jobs.to_vec(), ..model.clone() }).collect())
    }

    /// One job that tries each measured point of one node, those with most workers first since they are quickest.
    fn pilot(&self, items: &[Item], minutes: u64) -> Result<Schedule, Error> {
        let mut chosen: Vec<_> = points_within(items, 1).into_values().flatten().collect();
        chosen.retain(|item| item.shape.is_some() && !item.task.is_timeline());
        chosen.sort_by_key(|item| std::cmp::Reverse(item.point.workers));
        let shape = largest_shape(&chosen).ok_or_else(|| {
            Error::refused("a pilot times measured series, and none is left to run")
        })?;
        let minutes = minutes.min(self.placement.measuring.longest_minutes());
        let pilot = Batch::new(
            Role::Pilot,
            shape,
            minutes,
            vec![chosen.iter().map(|item| item.task.clone()).collect()],
        );
        let schedule = self.between_check_and_report(items, vec![Batch { stage: 1, ..pilot }]);
        if !self.request.affords(&schedule) {
            return Err(self.request.too_dear(
                "the pilot",
                &schedule,
                "raise it, or shorten the pilot, as in --pilot=2m",
            ));
        }
        Ok(schedule)
    }

    fn between_check_and_report(&self, items: &[Item], mut batches: Vec<Batch>) -> Schedule {
        let Placement { measuring, untimed } = self.placement;
        // Two nodes are enough to show that ranks start on another node. A simulation starts nothing.
        let most_nodes = batches.iter().map(|batch| batch.shape.nodes).max().unwrap_or(1).min(2);
        let chosen = points_within(items, most_nodes).into_values();
        let chosen: Vec<_> = chosen
            .map(|points| points[if points[0].shape.is_some() { points.len() - 1 } else { 0 }])
            .collect();
        let (shape, partition) = largest_shape(&chosen)
            .map_or((untimed.one_core(), untimed), |shape| (shape, measuring));
        let minutes = check::minutes(chosen.len()).min(partition.longest_minutes());
        batches.insert(
            0,
            Batch::new(
                Role::Check,
                shape,
                minutes,
                vec![chosen.iter().map(|item| item.task.clone()).collect()],
            ),
        );

        let rows = |series: &Series| {
            series.points.len() * series.positions.len() * series.repeats as usize
        };
        let minutes = REPORT_MINUTES
            + (self.work.manifest.series.iter().map(rows).sum::<usize>() / REPORT_ROWS_PER_MINUTE)
                as u64;
        let report = Batch::new(
            Role::Report,
            untimed.one_core(),
            minutes.min(untimed.longest_minutes()),
            vec![Vec::new()],
        );
        batches.push(Batch { stage: batches[batches.len() - 1].stage + 1, ..report });

        let tag = fastrand::u32(..);
        for (batch, number) in batches.iter_mut().zip(1..) {
            batch.label = format!("{number}-{}", batch.role.word());
            batch.name = format!("plyscale-{tag:08x}-{}", batch.label);
        }
        Schedule { batches, shares: Vec::new(), held_back: 0 }
    }
}

type Groups<'a, K> = BTreeMap<K, Vec<&'a Item<'a>>>;

/// An array has one shape, and the scheduler would finish one shape's repeats before it began
/// another's. So several shapes go in waves: the first repeat, then two more, then four, and so on.
fn waves_and_shapes<'a>(items: &[&'a Item<'a>]) -> Groups<'a, (usize, Option<(usize, usize)>)> {
    let size = |item: &Item| item.shape.as_ref().map(Shape::size);
    let one_shape = items.iter().all(|item| size(item) == size(items[0]));
    let (mut groups, mut wave) = (Groups::new(), 0);
    for (repeat, number) in items.chunk_by(|a, b| a.task.repeat == b.task.repeat).zip(1_usize..) {
        if !one_shape && !repeat[0].task.is_timeline() {
            wave = number.ilog2() as usize;
        }
        repeat.iter().for_each(|&item| groups.entry((wave, size(item))).or_default().push(item));
    }
    groups
}

/// For each series, the first item of each point that fits on so many nodes, or else of its smallest point.
fn points_within<'a>(items: &'a [Item<'a>], nodes: usize) -> Groups<'a, &'a str> {
    let mut firsts = BTreeMap::new();
    for item in items {
        firsts.entry((item.series.name.as_str(), item.point.workers)).or_insert(item);
    }
    let mut groups = Groups::new();
    for ((series, _), item) in firsts {
        let points = groups.entry(series).or_default();
        if points.is_empty() || item.shape.as_ref().is_none_or(|shape| shape.nodes <= nodes) {
            points.push(item);
        }
    }
    groups
}

fn largest_shape(items: &[&Item]) -> Option<Shape> {
    items.iter().filter_map(|item| item.shape.as_ref()).max_by_key(|shape| shape.size()).cloned()
}

fn shares(items: &[Item], simulations: Option<&Batch>) -> Vec<Share> {
    let mut shares = BTreeMap::new();
    for &Item { task, series, ref shape, seconds, basis, .. } in items {
        let blank = || Share {
            series: task.series.clone(),
            workers: task.workers,
            is_measured: shape.is_some(),
            tasks: 0,
            seconds: 0.0,
            su: 0.0,
            basis,
        };
        let share =
            shares.entry((!series.automatic, &task.series, task.workers)).or_insert_with(blank);
        let in_one_lane = || simulations.map(|batch| batch.shape.su(seconds) / batch.lanes as f64);
        share.su += shape
            .as_ref()
            .map(|shape| shape.su(seconds))
            .or_else(in_one_lane)
            .expect("it is in some batch");
        share.seconds += seconds;
        share.tasks += 1;
        share.basis = share.basis.max(basis);
    }
    shares.into_values().collect()
}
