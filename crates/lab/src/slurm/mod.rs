//! Running a plan on a SLURM cluster.
//!
//! A [`Request`] lays the missing work out as a [`Schedule`] of job arrays, within the limits of a
//! [`Site`]. A [`Submission`] freezes that under `slurm/N/` in the results folder, with the scripts that
//! send it. Each [`Job`] does its share through the same [`Runner`](crate::Runner) as a local run, and a
//! [`Survey`] joins what the scheduler says of the jobs with what they have left in the folder.

mod batch;
mod check;
mod evidence;
mod items;
mod job;
mod launcher;
mod listing;
mod node_use;
mod packing;
mod placement;
mod schedule;
pub mod scheduler;
mod scripts;
mod site;
mod submission;
mod survey;
mod trace;
mod walltime;

use std::path::Path;

pub use batch::{Batch, Role, Shape};
pub use evidence::State;
pub use items::Share;
pub use job::{JOB_COMMAND, Job};
pub use listing::{PartitionFacts, clock};
pub use schedule::{Request, Schedule};
pub use site::{Partition, Site};
pub use submission::Submission;
pub use survey::{JobView, Survey};
pub use walltime::Basis;

use crate::Error;

/// Refuses a results folder that cluster jobs may still write to.
pub fn refuse_if_live(dir: &Path) -> Result<(), Error> {
    match Survey::take(dir)?.live_jobs()? {
        0 => Ok(()),
        _ => Err(Error::refused(format!(
            "cluster jobs are still queued or running for {}; wait for them, or end them with `plyscale cancel`",
            dir.display()
        ))),
    }
}
