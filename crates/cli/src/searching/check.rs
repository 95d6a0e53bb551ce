use std::io::{self, Write};
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::bail;
use plyscale_engine::{Checker, Fault, Registry, Source};

use super::engine_error;
use crate::bad_input;

/// Check that a variant keeps the serial search's score on many schedules
///
/// Each seed draws a position, an exact algorithm, options, a worker count and latencies. Simulated
/// schedules come first, then a soak on real threads or ranks. A wrong score, a move that doesn't
/// reach it, a panic or a hang is a failure.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plyscale check --variant ybwc --schedules 2000")]
pub struct Check {
    /// The variant to check; `plyscale variants` lists them
    #[arg(long, value_name = "V")]
    variant: String,
    /// How many simulated schedules to run
    #[arg(long, value_name = "N", default_value_t = 500)]
    schedules: u32,
    /// How many searches to run on real threads or ranks
    #[arg(long, value_name = "N", default_value_t = 30)]
    soak: u32,
    /// The seed to count up from
    #[arg(long, value_name = "S", default_value_t = 0)]
    first_seed: u32,
    /// Replay this one schedule
    #[arg(long, value_name = "S", conflicts_with_all = ["schedules", "soak", "first_seed"])]
    seed: Option<u64>,
    /// Replay the soak's search with that seed, not the simulated one
    #[arg(long, requires = "seed")]
    real: bool,
    /// Call it a hang when one schedule takes longer
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl Check {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        let mut checker = Checker::new(registry, &self.variant).map_err(bad_input)?;
        checker.patience = Duration::from_secs(self.timeout.into());
        let mut out = io::stdout();
        if let Some(seed) = self.seed {
            let source = if self.real { Source::Measured } else { Source::Simulated };
            self.try_seed(&checker, seed, source)?;
            return Ok(writeln!(out, "{}\nseed {seed} passed", checker.schedule(seed, source)?)?);
        }
        let mut passed = 0;
        for (source, count, what) in [
            (Source::Simulated, self.schedules, "simulated schedules"),
            (Source::Measured, self.soak, "searches on real workers"),
        ] {
            let seeds = self.seeds(count);
            if seeds.is_empty() {
                continue;
            }
            if let Err(cause) = checker.schedule(seeds.start, source) {
                eprintln!("warning: the {what} are left out: {cause}");
                continue;
            }
            let (began, first, last) = (Instant::now(), seeds.start, seeds.end - 1);
            seeds.into_iter().try_for_each(|seed| self.try_seed(&checker, seed, source))?;
            let (name, seconds) = (&self.variant, began.elapsed().as_secs_f64());
            // A closed pipe must not end the check early, as if it had passed.
            println!("{name}: {count} {what} passed (seeds {first} to {last}, {seconds:.1} s)");
            passed += 1;
        }
        if passed == 0 { Err(bad_input("nothing was checked")) } else { Ok(()) }
    }

    fn seeds(&self, count: u32) -> Range<u64> {
        let first = u64::from(self.first_seed);
        first..first + u64::from(count)
    }

    fn try_seed(&self, checker: &Checker, seed: u64, source: Source) -> anyhow::Result<()> {
        let schedule = checker.schedule(seed, source).map_err(bad_input)?;
        let fault = match checker.run(&schedule) {
            Ok(()) => return Ok(()),
            Err(Fault::Failed(error @ plyscale_engine::Error::Config(_))) => {
                return Err(engine_error(error));
            }
            Err(fault) => fault,
        };
        let real = if source == Source::Measured { " --real" } else { "" };
        bail!(
            "seed {seed} failed: {fault}\n{schedule}\nreplay it with `check --variant {} --seed {seed}{real}`",
            self.variant
        )
    }
}
