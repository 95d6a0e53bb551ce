//! The `plyscale` command line: it parses, wires and prints, and may depend on every other crate.
//!
//! A program that calls [`main`] has every command, for the variants of its own [`Registry`]. The
//! crates that a variant is written against are here too, as [`runtime`] and [`search`].
//!
//! ```
//! use std::process::ExitCode;
//!
//! use plyscale::Registry;
//! use plyscale::runtime::{SERIAL, Variant};
//!
//! const TWIN: Variant = Variant { name: "twin", about: "serial by another name", ..SERIAL };
//!
//! fn registry() -> Registry {
//!     Registry::standard().with(TWIN)
//! }
//!
//! /// The whole of your own `main`.
//! fn your_main() -> ExitCode {
//!     plyscale::main(registry())
//! }
//!
//! assert_eq!(registry().variant("twin").unwrap().about, TWIN.about);
//! ```

// Unlike the standard macros, these carry on when the reader of the output has gone.
#[macro_use(eprint, eprintln, println)]
extern crate anstream;

mod chess;
mod cluster;
mod completions;
mod core_claim;
mod experiments;
mod failure;
mod reports;
mod searching;
mod text;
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
    Completions(completions::Completions),
}

/// Runs the command line of this process with the variants in `registry`.
pub fn main(registry: Registry) -> ExitCode {
    failure::exit_on_panic();
    failure::exit_status(match Cli::parse().command {
        Command::Searching(command) => command.run(&registry),
        Command::Experiments(command) => command.run(&registry),
        Command::Reports(command) => command.run(),
        Command::Cluster(command) => command.run(&registry),
        Command::Chess(command) => command.run(&registry),
        Command::Train(command) => command.run(),
        Command::Completions(command) => command.run(),
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_an_example_and_every_example_parses() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands().filter(|command| !command.is_hide_set()) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let help = help.replace("\\\n", " ");
            let examples: Vec<Vec<String>> = help
                .lines()
                .filter_map(|line| {
                    shlex::split(
                        &line[line.find("  plyscale ").or(line.find("| plyscale "))? + 2..],
                    )
                })
                .collect();
            assert!(examples.iter().any(|words| words[1] == command.get_name()), "{command}");
            for words in examples {
                let own = words.iter().take_while(|word| !word.starts_with(['>', '|']));
                if let Err(error) = Cli::try_parse_from(own) {
                    panic!("{words:?}: {error}");
                }
            }
        }
    }
}
