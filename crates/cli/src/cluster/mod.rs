//! `submit`, and the commands that go with it on a cluster.

mod cancel;
mod doctor;
mod job_table;
mod sites;
mod status;
mod submit;

use std::path::PathBuf;
use std::time::Duration;

use plyscale_engine::Registry;
use plyscale_lab::slurm::{JOB_COMMAND, Job};

use crate::experiments::{conclude, lab_error, this_binary};

#[derive(clap::Subcommand)]
pub enum Command {
    Submit(Box<submit::Submit>),
    Status(status::Status),
    Cancel(cancel::Cancel),
    Sites(sites::Sites),
    Doctor(doctor::Doctor),
    #[command(name = JOB_COMMAND, hide = true)]
    Job {
        submission: PathBuf,
        name: String,
        index: usize,
    },
}

impl Command {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        match self {
            Self::Submit(command) => command.run(registry),
            Self::Status(command) => command.run(),
            Self::Cancel(command) => command.run(),
            Self::Sites(command) => command.run(),
            Self::Doctor(command) => command.run(registry),
            Self::Job { submission, name, index } => {
                Job::open(&submission, &name, index).map_err(lab_error)?.run(this_binary, conclude)
            }
        }
    }
}

/// How long to leave a busy scheduler in peace, after asking it for so long.
fn pause_after(waited: Duration) -> Duration {
    (Duration::from_millis(500) + waited / 5).min(Duration::from_secs(60))
}
