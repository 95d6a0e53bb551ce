use std::io::{self, Write};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use plyscale_lab::slurm::Survey;
use plyscale_lab::{Lock, settle};
use plyscale_results::Folder;

use super::pause_after;
use crate::bad_input;
use crate::experiments::lab_error;
use crate::text::{count, typed};

/// SLURM usually gives a job 30 s to end before it kills it.
const PATIENCE: Duration = Duration::from_secs(45);

/// End an experiment's SLURM jobs, and no others; finished rows are kept
#[derive(clap::Args)]
#[command(after_help = "Example:
  plyscale cancel runs/scaling")]
pub struct Cancel {
    /// The results folder
    dir: PathBuf,
}

impl Cancel {
    pub fn run(self) -> anyhow::Result<()> {
        let folder = Folder::open(&self.dir).map_err(bad_input)?;
        let survey = Survey::take(&self.dir).map_err(lab_error)?;
        let (live, dir) = (survey.live_jobs()?, typed(&self.dir));
        if live == 0 {
            return Ok(writeln!(io::stdout(), "{dir} has no job queued or running")?);
        }
        survey.cancel()?;
        if self.wait_for_the_jobs()? {
            // The report job would have done this. Whoever holds the lock will.
            if let Ok(_lock) = Lock::acquire(&self.dir) {
                settle(&folder)?;
            }
        } else {
            eprintln!("warning: some jobs are slow to end; see `plyscale status {dir}`");
        }
        let cancelled = count(live, "job");
        Ok(writeln!(
            io::stdout(),
            "cancelled {cancelled}; `plyscale report {dir}` plots what is there, and submit again sends the rest"
        )?)
    }

    fn wait_for_the_jobs(&self) -> anyhow::Result<bool> {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            thread::sleep(pause_after(start.elapsed()));
            if Survey::take(&self.dir)?.live_jobs()? == 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
