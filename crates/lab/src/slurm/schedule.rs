//! Laying the missing work out as jobs, within the site's limits and the budget.

use plyscale_results::Series;

use super::items::{Item, Share, largest_shape, points_within, shares, waves_and_shapes};
use super::placement::Placement;
use super::walltime::Estimator;
use super::{Basis, Batch, Partition, Role, Site, check, clock, packing};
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

    /// Each submission that ran out of time doubles what is allowed for anything estimated.
    fn caution(&self) -> u64 {
        1 << self.overruns.min(6)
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
        let estimator = Estimator { manifest, ledger, caution: self.request.caution() as f64 };
        let mut items = Vec::new();
        for assignment in missing {
            let (series, point) = assignment.task.locate(manifest);
            let shape = self.placement.measuring.shape_of_task(series, point)?;
            let (seconds, basis) =
                estimator.allowance(assignment, shape.as_ref().map_or(1, |shape| shape.cores));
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
        let start = JOB_START_SECONDS * self.request.caution();
        let room = (job_minutes.min(partition.longest_minutes()) * 60).saturating_sub(start);
        let (lengths, seconds) =
            packing::cut(&rounds.clone().map(longest).collect::<Vec<_>>(), room);
        let minutes = (seconds + start).div_ceil(60);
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
        let limit = |minutes: u64, partition: &Partition| {
            (minutes * self.request.caution()).min(partition.longest_minutes())
        };
        let minutes = limit(check::minutes(chosen.len()), partition);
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
        let report =
            Batch::new(Role::Report, untimed.one_core(), limit(minutes, untimed), vec![Vec::new()]);
        batches.push(Batch { stage: batches[batches.len() - 1].stage + 1, ..report });

        let tag = fastrand::u32(..);
        for (batch, number) in batches.iter_mut().zip(1..) {
            batch.label = format!("{number}-{}", batch.role.word());
            batch.name = format!("plyscale-{tag:08x}-{}", batch.label);
        }
        Schedule { batches, shares: Vec::new(), held_back: 0 }
    }
}
