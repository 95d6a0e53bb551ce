//! The flags that describe an experiment, or change one.

use std::path::{Path, PathBuf};

use plyscale_engine::Registry;
use plyscale_lab::{Experiment, Overrides, Plan};

use super::lab_error;
use crate::bad_input;

const SERIES: &str =
    "Series (a comma-separated list multiplies them; with a file, these replace its values)";
const MEASURING: &str = "Measuring";

#[derive(clap::Args)]
pub struct ExperimentArgs {
    /// A TOML file, builtin:NAME, or a results folder whose experiment to resume or repeat
    #[arg(value_name = "EXPERIMENT")]
    source: Option<PathBuf>,
    /// The results folder [default: runs/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Set aside the rows of this series (or variant) and its baseline, and run only those again
    #[arg(long, value_name = "SERIES")]
    pub redo: Vec<String>,
    /// Run the file's simulated series for real, each at its measured_depth
    #[arg(long, conflicts_with = "simulate")]
    pub measure: bool,
    /// Take the whole suite, the file's `full` table and each series' full_depth
    #[arg(long)]
    full: bool,
    /// The experiment's name, which titles the report
    #[arg(long)]
    name: Option<String>,
    /// An EPD file or builtin:NAME [default: builtin:middlegame]
    #[arg(long, value_name = "FILE")]
    suite: Option<String>,
    /// Leave out the suite's bad lines, and record them
    #[arg(long)]
    skip_bad: bool,
    /// The first N positions of the suite, or a list of ids [default: all]
    #[arg(long, value_name = "N|IDS", value_delimiter = ',')]
    positions: Vec<String>,

    /// minimax, alphabeta, pvs or selective
    #[arg(long, value_name = "A", value_delimiter = ',', help_heading = SERIES)]
    algorithm: Vec<String>,
    /// The evaluator [default: the algorithm's own]
    #[arg(long, value_name = "E", value_delimiter = ',', help_heading = SERIES)]
    eval: Vec<String>,
    /// How workers share the tree; the serial baseline is added for you
    #[arg(long, value_name = "V", value_delimiter = ',', help_heading = SERIES)]
    variant: Vec<String>,
    /// Counts, ranges such as 20..48, or auto: powers of two up to the cores [default: auto]
    #[arg(long, value_name = "P", value_delimiter = ',', help_heading = SERIES)]
    workers: Vec<String>,
    /// Search to this depth
    #[arg(long, value_name = "D", value_delimiter = ',', help_heading = SERIES)]
    depth: Vec<String>,
    /// Search each position for this many milliseconds
    #[arg(long, value_name = "MS", value_delimiter = ',', help_heading = SERIES)]
    movetime: Vec<String>,
    /// Search this many nodes of each position
    #[arg(long, value_name = "N", value_delimiter = ',', help_heading = SERIES)]
    nodes: Vec<String>,
    /// An option, for the series that take it
    #[arg(long, value_name = "KEY=VALUE", help_heading = SERIES)]
    set: Vec<String>,
    /// Simulate on this machine profile, by name or path; `false` measures
    #[arg(long, value_name = "PROFILE", value_delimiter = ',', help_heading = SERIES)]
    simulate: Vec<String>,

    /// How often to search each position [default: 3]
    #[arg(long, value_name = "N", help_heading = MEASURING)]
    repeats: Option<String>,
    /// The games of each match, in an experiment of matches
    #[arg(long, value_name = "N", help_heading = MEASURING)]
    games: Option<String>,
    /// Shuffles the order of tasks [default: 1]
    #[arg(long, value_name = "N", help_heading = MEASURING)]
    seed: Option<String>,
    /// Record what every worker does on this position, in a search of its own
    #[arg(long, value_name = "ID", help_heading = MEASURING)]
    timeline: Option<String>,
    /// The longest that one pass over the positions may take, such as 90s or 2h [default: 1h]
    #[arg(long, value_name = "TIME", help_heading = MEASURING)]
    timeout: Option<String>,
    /// The longest that each task's untimed first search may take [default: 5ms]
    #[arg(long, value_name = "TIME", help_heading = MEASURING)]
    warmup: Option<String>,
    /// The command that starts MPI ranks [default: mpirun]
    #[arg(long, value_name = "COMMAND", help_heading = MEASURING)]
    launcher: Option<String>,
    /// Allow more workers than cores; such rows give node counts and scores, but no speedup
    #[arg(long, help_heading = MEASURING)]
    oversubscribe: bool,
    /// Leave larger worker counts out of measured series
    #[arg(long, value_name = "P", help_heading = MEASURING)]
    max_workers: Option<usize>,
}

impl ExperimentArgs {
    /// `auto` counts up to `cores`. With `--measure`, a file's worker counts above `fit_within` are left
    /// out, since they were chosen for a simulated machine.
    pub fn plan(
        &self,
        registry: &Registry,
        cores: usize,
        fit_within: Option<usize>,
    ) -> anyhow::Result<Plan> {
        let experiment = match &self.source {
            Some(source) => Experiment::read(source).map_err(lab_error)?,
            None if self.depth.is_empty() && self.nodes.is_empty() && self.movetime.is_empty() => {
                return Err(bad_input(
                    "give an experiment file, such as builtin:quick, or else --depth, --nodes or --movetime",
                ));
            }
            None => Experiment::blank(),
        };
        let fit_within =
            fit_within.filter(|_| self.measure && self.workers.is_empty() && !self.oversubscribe);
        let overrides = Overrides {
            name: self.name.clone(),
            suite: self.suite.clone(),
            skip_bad: self.skip_bad,
            positions: self.positions.clone(),
            repeats: self.repeats.clone(),
            games: self.games.clone(),
            seed: self.seed.clone(),
            timeline: self.timeline.clone(),
            timeout: self.timeout.clone(),
            warmup: self.warmup.clone(),
            launcher: self.launcher.clone(),
            oversubscribe: self.oversubscribe,
            algorithm: self.algorithm.clone(),
            eval: self.eval.clone(),
            variant: self.variant.clone(),
            workers: self.workers.clone(),
            depth: self.depth.clone(),
            nodes: self.nodes.clone(),
            movetime: self.movetime.clone(),
            simulate: self.simulate.clone(),
            set: self.set.clone(),
            measure: self.measure,
            full: self.full,
            max_workers: self.max_workers.or(fit_within),
        };
        let plan = experiment
            .with(&overrides)
            .and_then(|experiment| Plan::new(&experiment, registry, cores));
        let plan = plan.map_err(lab_error)?;
        for warning in &plan.warnings {
            eprintln!("warning: {warning}");
        }
        Ok(plan)
    }

    pub fn out_dir(&self, plan: &Plan) -> PathBuf {
        let resumed = self.source.clone().filter(|source| source.is_dir());
        let words = plan.manifest.name.split(|c: char| !c.is_alphanumeric() && c != '_');
        let words: Vec<_> =
            words.filter(|word| !word.is_empty()).chain(self.full.then_some("full")).collect();
        let name = if words.is_empty() { "experiment".into() } else { words.join("-") };
        self.out.clone().or(resumed).unwrap_or_else(|| Path::new("runs").join(name))
    }
}
