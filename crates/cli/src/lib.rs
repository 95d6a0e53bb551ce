//! The `plyscale` command line: it parses, wires and prints, and may depend on every other crate.

mod chess;
mod cluster;
mod experiments;
mod failure;
mod reports;
mod searching;
mod training;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
pub use failure::bad_input;
pub use plyscale_engine::Registry;
/// Passes, workers, locks and counters: what a variant is written against.
pub use plyscale_runtime as runtime;
/// The node routine and its hooks.
pub use plyscale_search as search;

/// Study parallel chess search: how much faster is it on P cores, and where did the rest go?
#[derive(Parser)]
#[command(name = "plyscale", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Searching(searching::Command),
    #[command(flatten)]
    Experiments(experiments::Command),
    #[command(flatten)]
    Reports(reports::Command),
    #[command(flatten)]
    Cluster(cluster::Command),
    #[command(flatten)]
    Chess(chess::Command),
    Train(training::Train),
}

/// Runs the command line of this process with the variants in `registry`.
pub fn main(registry: Registry) -> ExitCode {
    failure::exit_on_panic();
    failure::exit_status(match Cli::parse().command {
        Command::Searching(command) => command.run(&registry),
        Command::Experiments(command) => command.run(&registry),
        Command::Reports(command) => command.run(&registry),
        Command::Cluster(command) => command.run(&registry),
        Command::Chess(command) => command.run(&registry),
        Command::Train(command) => command.run(),
    })
}
