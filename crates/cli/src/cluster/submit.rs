use std::io::{self, Write};
use std::path::Path;

use anyhow::bail;
use plyscale_engine::Registry;
use plyscale_lab::slurm::{
    Basis, Partition, Request, Schedule, Site, Submission, Survey, scheduler,
};
use plyscale_lab::{Binary, Lock, Plan, Work};
use plyscale_results::Folder;

use super::job_table;
use crate::bad_input;
use crate::experiments::{ExperimentArgs, begin, conclude, lab_error, this_binary};
use crate::text::{count, typed};

const CLUSTER: &str = "Cluster";

/// Run an experiment as SLURM jobs, the last of which builds the report
///
/// It freezes the experiment, the suite and this binary in the results folder. The same command again
/// sends only what is missing, and nothing while jobs are live.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plyscale submit scaling.toml --site bridges2 --account abc123 --timeout 2m --dry-run
  plyscale submit scaling.toml --site bridges2 --account abc123 --pilot
  plyscale submit scaling.toml --site bridges2 --account abc123 --max-su 500")]
pub struct Submit {
    #[command(flatten)]
    experiment: ExperimentArgs,
    /// bridges2, generic, or a profile of your own; see `plyscale sites`
    #[arg(long, value_name = "NAME|FILE", help_heading = CLUSTER)]
    site: String,
    /// The allocation to charge [default: SLURM's choice]
    #[arg(long, value_name = "A", value_parser = plain_line, help_heading = CLUSTER)]
    account: Option<String>,
    /// One of the site's partitions [default: the first exclusive one that fits]
    #[arg(long, value_name = "NAME", help_heading = CLUSTER)]
    partition: Option<String>,
    /// Measure on a shared partition: cheaper, but other people's jobs disturb the times
    #[arg(long, help_heading = CLUSTER)]
    shared: bool,
    /// The most that this experiment may cost over all its submissions; it stays in force
    #[arg(long, value_name = "N", value_parser = service_units, help_heading = CLUSTER)]
    max_su: Option<f64>,
    /// Send only a short job that times a few positions, from which the next submit takes its wall times
    #[arg(long, value_name = "TIME", value_parser = minutes, help_heading = CLUSTER)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "10m")]
    pilot: Option<u64>,
    /// Write the scripts and show the jobs and their cost, but send nothing
    #[arg(long, help_heading = CLUSTER)]
    dry_run: bool,
}

fn plain_line(text: &str) -> Result<String, &'static str> {
    if text.is_empty() || text.contains(char::is_control) {
        Err("it is not one plain line")
    } else {
        Ok(text.into())
    }
}

fn service_units(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|su: &f64| su.is_finite() && *su >= 0.0)
        .ok_or("it is not a number, zero or more")
}

fn minutes(text: &str) -> Result<u64, humantime::DurationError> {
    Ok(humantime::parse_duration(text)?.as_secs().div_ceil(60).max(1))
}

impl Submit {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        let mut request = self.request()?;
        let mut plan =
            self.experiment.plan(registry, request.cores_per_node().map_err(lab_error)?, None)?;
        let (dir, binary) = (self.experiment.out_dir(&plan), this_binary()?);
        Submission::check_path(&dir).map_err(lab_error)?;
        if !dir.exists() {
            // Taking the lock makes the folder, which a refusal should not leave behind.
            let work = Work::new(plan, &dir, &self.experiment.redo).map_err(lab_error)?;
            request
                .schedule(&work)
                .and_then(|_| work.check_like(&binary, None))
                .map_err(lab_error)?;
            plan = work.plan;
        }
        if !self.dry_run {
            scheduler::version().map_err(|silence| {
                anyhow::anyhow!("{silence}; submit from a cluster's login node, or try --dry-run")
            })?;
        }

        let lock = Lock::acquire(&dir).map_err(lab_error)?;
        let survey = Survey::take(&dir).map_err(lab_error)?;
        let live = survey.live_jobs()?;
        let (work, held) = self.work(plan, &dir, !survey.submissions.is_empty() && live == 0)?;
        let adds_nothing = work.redo.is_empty()
            && held.as_ref().is_some_and(|folder| *folder.manifest() == work.manifest);
        if live > 0 {
            return leave_alone(&dir, live, adds_nothing);
        }
        if work.missing.is_empty() {
            eprintln!("nothing to submit: {} already holds every row", dir.display());
            return if self.dry_run {
                Ok(())
            } else {
                conclude(&begin(&work, &lock, &binary)?, &work.tasks)
            };
        }

        (request.spent_su, request.overruns) = (survey.spent_su(), survey.overruns());
        request.max_su = request.max_su.or(survey.max_su());
        let schedule = request.schedule(&work).map_err(lab_error)?;
        check_like(&work, &binary, &survey)?;
        held.iter()
            .try_for_each(|folder| schedule.check_node_use(&work, folder))
            .map_err(lab_error)?;

        // A dry run must leave results as they are.
        let freezes = !self.dry_run || held.is_none();
        if freezes {
            begin(&work, &lock, &binary)?;
        }
        let frozen = freezes || adds_nothing;
        let mut submission = Submission::write(
            survey.make_room(&binary)?,
            &work,
            &request,
            &schedule,
            &binary,
            frozen,
        )?;
        let sent = if self.dry_run { Ok(()) } else { submission.send() };
        if let Err(cause) = sent {
            let (sent, dir) = (submission.ids.len(), typed(&dir));
            if sent == 0 {
                bail!(
                    "{cause}, and nothing was sent; check --account, and try `plyscale doctor --site {}`",
                    typed(self.site.as_ref())
                );
            }
            let all = submission.batches.len();
            bail!(
                "{cause}, and {sent} of {all} scripts were sent; `plyscale status {dir}` shows their jobs, and once they end submit sends the rest"
            );
        }
        writeln!(io::stdout(), "{}", job_table::describe(&schedule, &request, &submission))?;
        self.advise(&schedule, &binary);
        self.say_what_is_next(&dir, &submission, frozen);
        Ok(())
    }

    fn request(&self) -> anyhow::Result<Request> {
        let mut site = Site::read(&self.site).map_err(lab_error)?;
        if site.has_unknown_limits() {
            site.learn(&scheduler::partitions().unwrap_or_default());
        }
        if let Some(partition) =
            site.partitions.iter().find(|partition| partition.cores_per_node.is_none())
        {
            let unknown = format!(
                "neither site {} nor sinfo gives the size of {}",
                site.name,
                partition.title()
            );
            if !self.dry_run {
                return Err(bad_input(format!(
                    "{unknown}; set its `name` and `cores_per_node` in a profile of your own"
                )));
            }
            eprintln!("warning: {unknown}; supposing {} cores a node", Partition::ASSUMED_CORES);
        }
        Ok(Request {
            site,
            account: self.account.clone(),
            partition: self.partition.clone(),
            shared: self.shared,
            pilot_minutes: self.pilot,
            max_su: self.max_su,
            ..Request::default()
        })
    }

    /// The work, and the folder that it extends. A folder that a dry run or a failed check has left
    /// without a row is replaced instead, so that a corrected experiment keeps nothing of the old one.
    fn work(
        &self,
        plan: Plan,
        dir: &Path,
        may_replace: bool,
    ) -> anyhow::Result<(Work, Option<Folder>)> {
        let (held, mut is_empty) = (Folder::open(dir).ok(), true);
        if let Some(folder) =
            held.as_ref().filter(|_| may_replace && self.experiment.redo.is_empty())
        {
            folder.for_each_row(|_| is_empty = false).map_err(bad_input)?;
            if is_empty {
                return Ok((Work::afresh(plan, dir).map_err(lab_error)?, None));
            }
        }
        Ok((Work::new(plan, dir, &self.experiment.redo).map_err(lab_error)?, held))
    }

    fn advise(&self, schedule: &Schedule, binary: &Binary) {
        if binary.build.profile == "debug" {
            eprintln!(
                "warning: this is a debug build, whose times say little; scripts/cluster-build makes a fast one"
            );
        }
        if schedule.held_back > 0 {
            let later = count(schedule.held_back, "task");
            eprintln!(
                "warning: --max-su holds back {later}; jobs seldom use all their time, so submit again when these have ended"
            );
        }
        if schedule.shares.iter().any(|share| share.basis == Basis::Timeout && share.is_measured) {
            eprintln!(
                "note: a task with no rows yet is allowed its whole --timeout; --pilot gives closer limits, and short jobs start sooner"
            );
        }
    }

    fn say_what_is_next(&self, dir: &Path, submission: &Submission, frozen: bool) {
        let (scripts, dir) = (typed(&submission.dir), typed(dir));
        match (self.dry_run, self.pilot) {
            (true, _) if frozen => eprintln!(
                "nothing was sent; the scripts are in {scripts}, and this sends them: bash {}",
                typed(&submission.sending_script())
            ),
            (true, _) => eprintln!(
                "nothing was sent; the scripts in {scripts} are only to read, since a dry run does not change the plan of {dir}"
            ),
            (false, Some(_)) => eprintln!(
                "sent the pilot; wait with `plyscale status {dir} --watch`, then submit without --pilot"
            ),
            (false, None) => eprintln!("sent; follow it with `plyscale status {dir} --watch`"),
        }
    }
}

fn leave_alone(dir: &Path, live: usize, adds_nothing: bool) -> anyhow::Result<()> {
    let message = format!(
        "nothing was sent: this experiment has {} queued or running; see `plyscale status {}`",
        count(live, "job"),
        typed(dir)
    );
    if adds_nothing {
        return Ok(writeln!(io::stdout(), "{message}")?);
    }
    Err(bad_input(format!("{message}, and change the experiment once they have ended")))
}

/// After a rebuild, the binary that made the rows is still in the folder.
fn check_like(work: &Work, binary: &Binary, survey: &Survey) -> anyhow::Result<()> {
    work.check_like(binary, None).map_err(|refusal| {
        let latest = survey.latest_sent().map(|latest| &survey.submissions[latest]);
        match latest
            .filter(|latest| !latest.runs(binary))
            .map(|latest| &latest.binary)
            .filter(|path| path.exists())
        {
            Some(path) => {
                bad_input(format!("{refusal}, or carry on with the frozen binary, {}", typed(path)))
            }
            None => lab_error(refusal),
        }
    })
}
