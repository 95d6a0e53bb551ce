//! The commands that run one search, or examine the search itself.

mod bench;
mod calibrate;
mod check;
mod flags;
mod search;
mod tree;
mod variants;

use plyscale_engine::{RANK_COMMAND, Registry};

pub use flags::{EngineFlags, LimitFlags, PositionFlags, engine_error};

#[derive(clap::Subcommand)]
pub enum Command {
    Search(search::Search),
    Bench(bench::Bench),
    Calibrate(calibrate::Calibrate),
    Variants(variants::Variants),
    Check(check::Check),
    Tree(tree::Tree),
    /// Serve as one rank of an MPI job. The other commands start this themselves.
    #[command(name = RANK_COMMAND, hide = true)]
    Rank {
        ranks: usize,
    },
}

impl Command {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        match self {
            Command::Search(command) => command.run(registry),
            Command::Calibrate(command) => command.run(registry),
            Command::Bench(command) => command.run(registry),
            Command::Variants(command) => command.run(registry),
            Command::Check(command) => command.run(registry),
            Command::Tree(command) => command.run(registry),
            Command::Rank { ranks } => Ok(plyscale_engine::serve_rank(registry, ranks)?),
        }
    }
}
