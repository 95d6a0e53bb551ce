//! Experiments: from a TOML file to rows on disk, on this machine or on SLURM.
//!
//! An [`Experiment`] says what is asked. Its [`Plan`] lists every series and baseline. [`Work`] is the
//! part of a plan that a results folder still lacks, and a [`Runner`] does it, a fresh process for each
//! [`Task`]. [`settle`] then checks the scores. This crate may depend on the engine, the notation and
//! the results, and knows nothing of plots.
//!
//! ```
//! use plyscale_engine::Registry;
//! use plyscale_lab::{Experiment, Plan};
//!
//! let text = "[[series]]\nalgorithm = 'alphabeta'\nvariant = 'loop'\nworkers = [1, 2]\ndepth = 4";
//! let scratch = tempfile::tempdir()?;
//! std::fs::write(scratch.path().join("small.toml"), text)?;
//!
//! let plan = Plan::new(&Experiment::read(&scratch.path().join("small.toml"))?, &Registry::standard(), 2)?;
//! let names: Vec<_> = plan.manifest.series.iter().map(|series| &series.name).collect();
//! assert_eq!(names, ["alphabeta-serial-d4", "alphabeta-loop-d4"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Unlike the standard macro, this carries on when the reader of the output has gone.
#[macro_use(eprintln)]
extern crate anstream;

mod error;
mod experiment;
mod interrupt;
mod machine;
mod matches;
mod named_files;
mod plan;
mod runner;
mod settle;
pub mod slurm;
mod task;
mod toml_file;
mod work;

pub use error::Error;
pub use experiment::{Experiment, MatchFlags, Overrides, shipped};
pub use machine::{Binary, this_machine};
pub use matches::{GAMES_FILE, save_games};
pub use plan::Plan;
pub use runner::{Runner, Sink, TASK_COMMAND, serve_task};
pub use settle::{Mismatch, settle};
pub use task::{Assignment, Task};
pub use work::{Ledger, Lock, Work};
