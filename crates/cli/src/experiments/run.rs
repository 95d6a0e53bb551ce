use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;

use plyscale_engine::Registry;
use plyscale_lab::{
    Binary, Error, Lock, Plan, Runner, Sink, Work, save_games, slurm, this_machine,
};
use plyscale_results::Folder;

use super::conclusion::conclude_with;
use super::{ExperimentArgs, begin, lab_error, plan_table, this_binary};
use crate::core_claim::{CoreClaim, CoreUse};
use crate::reports;
use crate::text::count;

/// Run an experiment on this machine, and report its speedups
///
/// Rows reach disk as they finish. The same command again does only what is missing, and more
/// workers, series, positions or repeats extend the folder.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plyscale run builtin:quick
  plyscale run --algorithm alphabeta --variant loop,fork-join --workers 1,2 --depth 6 --out runs/first
  plyscale run --variant mpi-split --workers 1,16,128 --depth 6 --positions 4 --simulate bridges2
  plyscale run runs/first --out runs/again")]
pub struct Run {
    /// Show the plan, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// How many simulations or games run side by side [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    experiment: ExperimentArgs,
}

impl Run {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        let machine = this_machine();
        let plan = self.experiment.plan(
            registry,
            plyscale_engine::physical_cores(),
            Some(machine.granted_cores),
        )?;
        let dir = self.experiment.out_dir(&plan);
        let Self { dry_run, jobs, .. } = self;
        Execution { dry_run, jobs, redo: &self.experiment.redo, json: false }.run(plan, &dir)
    }
}

/// How a plan is run on this machine.
pub struct Execution<'a> {
    pub dry_run: bool,
    pub jobs: Option<NonZeroUsize>,
    pub redo: &'a [String],
    /// Whether to print the standings of matches as JSON, in place of the table.
    pub json: bool,
}

impl Execution<'_> {
    pub fn run(&self, plan: Plan, dir: &Path) -> anyhow::Result<()> {
        let (machine, binary) = (this_machine(), this_binary()?);
        let runnable = plan.check_here(&binary, machine.granted_cores);
        if self.dry_run {
            let work = Work::new(plan, dir, self.redo).map_err(lab_error)?;
            writeln!(io::stdout(), "{}", plan_table::describe(&work, dir))?;
            if let Err(refusal) =
                runnable.and_then(|()| work.check_like(&binary, Some(&machine.cpu)))
            {
                eprintln!("warning: this would be refused here: {refusal}");
            }
            return Ok(());
        }
        runnable.map_err(lab_error)?;

        let lock = Lock::acquire(dir).map_err(lab_error)?;
        slurm::refuse_if_live(dir).map_err(lab_error)?;
        let work = Work::new(plan, dir, self.redo).map_err(lab_error)?;
        work.check_like(&binary, Some(&machine.cpu)).map_err(lab_error)?;
        let purpose = if work.measures() { CoreUse::Timing } else { CoreUse::Loading };
        // Held to the end, since building the report would disturb the next run too.
        let _cores = (!work.missing.is_empty()).then(|| CoreClaim::take(purpose));
        let folder = begin(&work, &lock, &binary)?;
        announce(&work, &folder, &binary);
        self.execute(&work, &folder, binary).map_err(|error| match error {
            Error::Refused(_) => lab_error(error),
            _ if work.redo.is_empty() => anyhow::anyhow!(
                "{error}; finished rows are kept, and the same command does the rest"
            ),
            _ => anyhow::anyhow!(
                "{error}; finished rows are kept, and the same command without --redo does the rest"
            ),
        })?;
        conclude_with(
            &folder,
            &work.tasks,
            if self.json { reports::rebuild_as_json } else { reports::rebuild },
        )
    }

    fn execute(&self, work: &Work, folder: &Folder, binary: Binary) -> Result<(), Error> {
        let mut runner = Runner::new(folder.clone(), binary)?;
        runner.jobs = self.jobs.map_or(runner.jobs, NonZeroUsize::get);
        let outcome = runner.run(&work.missing, Sink::Runs).map(drop);
        if matches!(outcome, Err(Error::Interrupted)) && folder.manifest().holds_matches() {
            save_games(folder)?;
        }
        outcome
    }
}

fn announce(work: &Work, folder: &Folder, binary: &Binary) {
    let (dir, all) = (folder.path().display(), count(work.tasks.len(), "task"));
    match work.missing.len() {
        0 => eprintln!("nothing to run: {dir} already holds every row"),
        left if left == work.tasks.len() => eprintln!("running {all} into {dir}"),
        left => eprintln!("running the missing {left} of {all} into {dir}"),
    }
    let stale: Vec<_> =
        work.series_of_other_builds(binary).iter().map(|series| series.name.as_str()).collect();
    if !stale.is_empty() && work.redo.is_empty() {
        eprintln!(
            "warning: another binary made the rows of {}; --redo SERIES runs one again",
            stale.join(", ")
        );
    }
}
