//! `run`, and the pieces of it that `submit` shares.

mod args;
mod conclusion;
mod plan_table;
mod run;
mod shipped;

pub use args::ExperimentArgs;
pub use conclusion::conclude;
use plyscale_engine::Registry;
use plyscale_lab::{Binary, Error, Lock, TASK_COMMAND, Work};
use plyscale_results::{Build, Folder};
pub use run::Execution;

use crate::bad_input;

#[derive(clap::Subcommand)]
pub enum Command {
    Run(Box<run::Run>),
    Experiments(shipped::Shipped),
    #[command(name = TASK_COMMAND, hide = true)]
    Task,
}

impl Command {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        match self {
            Self::Run(command) => command.run(registry),
            Self::Experiments(command) => command.run(),
            Self::Task => plyscale_lab::serve_task(registry).map_err(lab_error),
        }
    }
}

/// Gives a refusal the exit status of bad input.
pub fn lab_error(error: Error) -> anyhow::Error {
    if let Error::Refused(cause) = error { bad_input(cause) } else { error.into() }
}

/// The running program, with what `build.rs` recorded of it.
pub fn this_binary() -> anyhow::Result<Binary> {
    let build = Build {
        version: env!("CARGO_PKG_VERSION").into(),
        commit: Some(env!("PLYSCALE_COMMIT").to_owned()).filter(|commit| !commit.is_empty()),
        dirty: env!("PLYSCALE_DIRTY").parse().ok(),
        compiler: env!("PLYSCALE_COMPILER").into(),
        target: env!("PLYSCALE_TARGET").into(),
        profile: env!("PLYSCALE_PROFILE").into(),
        flags: env!("PLYSCALE_FLAGS").into(),
        mpi: plyscale_engine::mpi_library(),
        ..Build::default()
    };
    Binary::current(build).map_err(lab_error)
}

/// Makes the folder ready for `work`, and says where any redone rows went.
pub fn begin(work: &Work, lock: &Lock, binary: &Binary) -> anyhow::Result<Folder> {
    let (folder, aside) = work.begin(lock, binary).map_err(lab_error)?;
    if let Some(aside) = aside {
        eprintln!("set the old rows of {} aside in {}", work.redo.join(", "), aside.display());
    }
    Ok(folder)
}
